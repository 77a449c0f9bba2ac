---
# Calico.

- code: bgp-not-established
  meaning: 'Calico has no BGP session with its peers: it detected the wrong interface or IP address, or a firewall
    blocks port 179'
  advice: Check IP_AUTODETECTION_METHOD against the host's interfaces, and open TCP port 179 between the nodes.
  pattern: BGP not established with
  sample: 'calico/node is not ready: BIRD is not ready: BGP not established with 192.0.2.172,192.0.2.8'
  source: projectcalico/calico#3541
  where: [kubelet, container, event]
  stops: network
  depth: link
  must_last: true

- code: calico-address-conflict
  meaning: 'another Calico node already uses this IP address: a stale node, or the wrong interface was detected'
  advice: Delete the stale node, or set IP_AUTODETECTION_METHOD.
  pattern:
    - is already using the IPv4 address
    - is already using the IPv6 address
  sample: Calico node 'w0' is already using the IPv4 address 172.17.0.1.
  source: 'projectcalico/calico: node/pkg/lifecycle/startup/startup.go'
  where: container
  stops: network

- code: calico-address-undetected
  meaning: Calico's IP autodetection finds no address on the host's interfaces
  advice: Set IP_AUTODETECTION_METHOD to an interface that this host has.
  pattern:
    - couldn't autodetect an IPv4 address
    - unable to auto-detect an IPv4 address
    - couldn't autodetect an IPv6 address
  sample: Couldn't autodetect an IPv4 address. If auto-detecting, choose a different autodetection method.
  source: 'projectcalico/calico: node/pkg/lifecycle/startup/startup.go'
  where: container
  stops: network

- code: calico-typha-unreachable
  meaning: Calico's Felix cannot reach Typha
  advice: Open TCP port 5473 between the nodes, and check that a Typha pod is ready.
  pattern:
    - failed to connect to Typha
    - didn't find any ready Typha instances
  healed_by: connected to typha
  sample: 'Failed to connect to Typha. error=dial tcp 192.0.2.8:5473: i/o timeout'
  source: 'projectcalico/calico: felix/daemon/daemon.go'
  where: container
  stops: network
  depth: link
  must_last: true

- code: calico-datastore-unreachable
  meaning: Calico cannot reach its datastore, the API server or etcd
  advice: Check kube-proxy on the node, and the datastore's address in Calico's config.
  pattern:
    - hit error connecting to datastore
    - connection to the datastore is unauthorized
    - unable to access datastore to query node configuration
  healed_by:
    - datastore connection verified
    - connected to apiserver
  sample: Hit error connecting to datastore - retry error=context deadline exceeded
  source: 'projectcalico/calico: node/pkg/lifecycle/startup/startup.go'
  where: container
  stops: network
  depth: link
  must_last: true

- code: calico-ipset-incompatible
  meaning: 'ipset does not work for Calico: the kernel lacks its modules, or has a newer ipset revision'
  advice: Load ip_set and xt_set, or upgrade Calico to a version that knows this kernel.
  pattern:
    - kernel and userspace incompatible
    - 'ipset v*: kernel error received'
    - failed to update IP sets after multiple retries
  sample: 'ipset v7.1: Kernel and userspace incompatible: settype hash:ip,port with revision 6 not supported by
    userspace.'
  source: projectcalico/calico#4739
  where: container
  stops: network

- code: calico-rp-filter
  meaning: the host's reverse path filter (rp_filter) is loose, which Calico's Felix refuses
  advice: Set net.ipv4.conf.all.rp_filter=1.
  pattern: RPF check is set to loose
  unless: IgnoreLooseRPF set to true
  sample: Kernel's RPF check is set to 'loose'.  This would allow endpoints to spoof their IP address.
  source: projectcalico/calicoctl#1082
  where: container
  stops: network

- code: calico-not-started
  meaning: Calico's CNI file is on the host, and calico-node has not started there or was removed
  advice: Read the log of calico-node. If Calico is gone, remove its files from /etc/cni/net.d.
  pattern: '/var/lib/calico/nodename: no such file or directory'
  sample: 'plugin type="calico" failed (add): stat /var/lib/calico/nodename: no such file or directory'
  source: 'projectcalico/calico: cni-plugin/pkg/plugin/plugin.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods
  depth: symptom
  must_last: true

- code: calico-felix-restarting
  meaning: Calico's Felix keeps restarting, as it finds its configuration changed each time
  advice: Look for what keeps changing the FelixConfiguration, the Node's addresses or the host's MTU.
  pattern: Felix is shutting down reason=config changed
  sample: '[WARNING][1132] felix/daemon.go 719: Felix is shutting down reason="config changed"'
  source: projectcalico/calico#6442
  where: container
  stops: network
  depth: symptom
  must_last: true
