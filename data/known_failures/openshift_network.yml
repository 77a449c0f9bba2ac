---
# OVN-Kubernetes, OpenShift SDN and Multus.

- code: mtu-too-small
  meaning: the MTU of the host's interface is too small for the cluster's overlay MTU
  advice: Raise the interface's MTU to that of the other nodes.
  pattern: is too small for specified overlay MTU
  sample: MTU (1400) of network interface br-ex is too small for specified overlay MTU (1500)
  source: 'ovn-org/ovn-kubernetes: go-controller/pkg/node/default_node_network_controller.go'
  where: [container, event, node]
  stops: network
  permanent: true

- code: ovn-gateway-missing
  meaning: 'OVN finds no gateway bridge br-ex, default route or address on the host: ovs-configuration did not
    finish'
  advice: 'On the host: journalctl -u ovs-configuration; ip route'
  pattern:
    - error looking up gw interface
    - unable to find default gateway and none provided
    - failed to get default gateway interface
    - failed to find IPv4 address on interface
    - failed to find IPv6 address on interface
    - br-ex*link not found
    - no bridge named br-ex
    - multiple gateway interfaces detected
  sample: 'failed to run ovnkube: error looking up gw interface: "br-ex", error: Link not found'
  source: 'ovn-org/ovn-kubernetes: go-controller/pkg/node/helper_linux.go'
  where: container
  stops: network
  must_last: true

- code: ovn-subnet-missing
  meaning: OVN's control plane has given the node no subnet (k8s.ovn.org/node-subnets)
  advice: Read the log of ovnkube-control-plane or ovnkube-master, and check that the cluster network has room.
  pattern: 'timed out waiting for node''s: * logical switch'
  sample: 'timed out waiting for node''s: "w1" logical switch: could not find "k8s.ovn.org/node-subnets" annotation'
  source: 'ovn-org/ovn-kubernetes: go-controller/pkg/node/default_node_network_controller.go'
  where: container
  stops: network
  depth: link
  must_last: true

- code: ovn-database-unreachable
  meaning: the node cannot reach OVN's southbound database
  advice: Open TCP ports 9641 and 9642 to the control plane, and read the log of the sbdb container.
  pattern:
    - ':9642: connection attempt failed'
    - ':9642: connection attempt timed out'
    - :9642*database connection failed
    - failed to get the zone name from the OVN Southbound db server
    - timed out waiting for the node zone
  sample: 'timed out waiting for the node zone w1 to match the OVN Southbound db zone, err: context canceled'
  source: 'ovn-org/ovn-kubernetes: go-controller/pkg/node/default_node_network_controller.go'
  where: container
  stops: network
  depth: link
  must_last: true

- code: ovn-chassis-conflict
  meaning: 'OVN knows this node under another chassis ID: the host was cloned, or joined before'
  advice: Remove /etc/openvswitch/system-id.conf on a clone, delete the stale chassis or the Node, and reboot.
  pattern:
    - identical values*for index on columns type and ip
    - k8s.ovn.org/node-chassis-id cannot be changed once set
  sample: Transaction causes multiple rows in "Encap" table to have identical values (geneve and "192.0.2.21")
    for index on columns "type" and "ip"
  source: 'ovn-org/ovn-kubernetes: go-controller/pkg/ovnwebhook/nodeadmission.go'
  where: [container, event]
  stops: network
  must_last: true

- code: ovn-certificate-pending
  meaning: 'the OVN or Multus pod gets no client certificate: its own CSR is not approved'
  advice: Read the log of network-node-identity, which approves the CSRs of system:ovn-node and system:multus.
  pattern:
    - failed to start the node certificate manager
    - failed to start the certificate manager
  sample: 'failed to start the node certificate manager: certificate was not signed: context deadline exceeded'
  source: 'ovn-org/ovn-kubernetes: go-controller/cmd/ovnkube/ovnkube.go'
  where: container
  stops: network
  depth: link
  must_last: true

- code: ovn-webhook-failing
  meaning: the webhook network-node-identity refuses the node's annotations, or does not answer
  advice: Check the pods in openshift-network-node-identity.
  pattern: webhook node.network-node-identity.openshift.io
  sample: 'failed to set node w1 annotations: Internal error occurred: failed calling webhook "node.network-node-identity.openshift.io"'
  source: 'ovn-org/ovn-kubernetes: go-controller/pkg/ovnwebhook/nodeadmission.go'
  where: container
  stops: network
  depth: link
  must_last: true

- code: ovn-port-binding-timeout
  meaning: ovn-controller does not set up the pod's port in time
  advice: Read the log of ovn-controller on the node, and check its connection to the southbound database.
  pattern:
    - timed out waiting for OVS port binding
    - timed out waiting for pod flows
    - timed out waiting for OVS flows
  sample: 'failed to configure pod interface: timed out waiting for OVS port binding (ovn-installed) for 0a:58:0a:80:02:05'
  source: 'ovn-org/ovn-kubernetes: go-controller/pkg/cni/ovs.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods
  depth: link
  must_last: true

- code: sdn-subnet-missing
  meaning: the SDN controller has given the node no HostSubnet
  advice: Run oc get hostsubnet, and read the log of sdn-controller. The cluster network may have no room left.
  pattern: failed to get subnet for this host
  sample: 'Failed to start sdn: failed to get subnet for this host: w1, error: timed out waiting for the condition'
  source: 'openshift/sdn: pkg/network/node/subnets.go'
  where: container
  stops: network
  depth: link
  must_last: true

- code: sdn-node-ip-wrong
  meaning: the node's IP is not an address of the host, so the SDN cannot use it
  advice: Correct the kubelet's --node-ip, or the host's name in DNS.
  pattern: is not a local/private address
  sample: node IP "203.0.113.7" is not a local/private address (hostname "w1")
  source: 'openshift/sdn: pkg/network/node/node.go'
  where: container
  stops: network

- code: default-network-not-ready
  meaning: Multus waits for the default network plugin (OVN or SDN), which has not written its CNI file
  advice: Read the log of ovnkube-node or sdn on the node.
  pattern:
    - have you checked that your default network is ready
    - timed out waiting for the readiness indicator
  sample: have you checked that your default network is ready? still waiting for readinessindicatorfile @ /var/run/multus/cni/net.d/10-ovn-kubernetes.conf
  source: 'k8snetworkplumbingwg/multus-cni: cmd/multus-daemon/main.go'
  where: [kubelet, container, event]
  stops: network
  depth: symptom
  must_last: true

- code: sdn-tunnel-failing
  meaning: Open vSwitch cannot create the SDN's VXLAN port, as when IPv6 is disabled in the kernel
  advice: Read the journal of ovs-vswitchd. Take ipv6.disable=1 off the kernel's command line.
  pattern: allocated ofport (-1) did not match request (1)
  sample: 'SDN node startup failed: Allocated ofport (-1) did not match request (1)'
  source: openshift/origin#14708
  where: container
  stops: network
  depth: link
