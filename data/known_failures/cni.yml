---
# What every pod network needs: CNI files, an overlay and the way to the API's Service.

- code: cni-directory-removed
  meaning: /etc/cni/net.d was removed under a running containerd, which no longer sees new CNI files
  advice: Restart containerd.
  pattern:
    - failed to reload cni configuration*remove*/etc/cni/net.d)
    - cni conf dir is removed
  healed_by:
    - containerd successfully booted
    - started container runtime interface for OCI
  sample: failed to reload cni configuration after receiving fs change event(REMOVE        "/etc/cni/net.d")
  source: flannel-io/flannel#2039
  where: runtime
  stops: network

- code: cni-plugin-missing
  meaning: a CNI plugin's binary is not in the directory where the runtime looks
  advice: Install the CNI plugins in /opt/cni/bin, or point the runtime's bin_dir at them.
  pattern: failed to find plugin * in path
  sample: 'failed to setup network for sandbox "0a1b": plugin type="loopback" failed (add): failed to find plugin
    "loopback" in path [/opt/cni/bin]'
  source: 'cri-o/cri-o: vendor/github.com/containernetworking/cni/pkg/invoke/find.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: network
  must_last: true

- code: cni-config-invalid
  meaning: a CNI config file is invalid, or its cniVersion does not fit the plugins
  advice: Correct or remove the file in /etc/cni/net.d, or update the CNI plugins.
  pattern:
    - incompatible CNI versions
    - does not support config version
    - failed to load CNI config list file
    - error loading CNI config
    - unsupported CNI result version
    - error parsing configuration*unexpected end of JSON input
    - cannot convert version
  unless: fs change event*unexpected end of JSON input
  sample: incompatible CNI versions; config is "1.0.0", plugin supports ["0.1.0" "0.2.0" "0.3.0" "0.3.1" "0.4.0"]
  source: 'cri-o/cri-o: vendor/github.com/containernetworking/cni/pkg/version/reconcile.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: network
  must_last: true

- code: api-service-unreachable
  meaning: 'the node''s pods cannot reach the API server at its Service address: kube-proxy, a firewall or a route
    is at fault'
  advice: Read the log of kube-proxy on the node, and check the host's firewall and default route.
  pattern:
    - '.0.1:443: i/o timeout'
    - '.0.1:443: connect: no route to host'
    - '.0.1:443: connect: network is unreachable'
    - '.0.1:443: connect: connection timed out'
    - '10.96.0.1:443: connect: connection refused'
    - '10.43.0.1:443: connect: connection refused'
    - '10.233.0.1:443: connect: connection refused'
  unless:
    - 127.0.0.1:443
    - reflector.go
    - provider.go
  healed_by:
    - datastore connection verified
    - connected to apiserver
  sample: 'Failed to create SubnetManager: error retrieving pod spec for ''kube-flannel/kube-flannel-ds-x'': Get
    "https://10.96.0.1:443/api/v1/namespaces/kube-flannel/pods/kube-flannel-ds-x": dial tcp 10.96.0.1:443: i/o
    timeout'
  source: flannel-io/flannel#1409
  where: [kubelet, container, event, node]
  stops: network
  depth: link
  must_last: true

- code: overlay-unsupported
  meaning: 'the kernel cannot make the network''s device: the vxlan, veth, wireguard or ipip module is missing'
  advice: Install the kernel's extra modules (linux-modules-extra), and reboot.
  pattern:
    - 'error registering network: operation not supported'
    - 'failed to register flannel network: operation not supported'
    - 'vxlan*: operation not supported'
    - failed to make veth pair*operation not supported
    - 'could not add cni0: operation not supported'
  unless:
    - level=warning
    - '[WARNING]'
  sample: 'Error registering network: operation not supported'
  source: 'flannel-io/flannel: main.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: network

- code: overlay-device-conflict
  meaning: the overlay's device or port is taken by what another network plugin left on the host
  advice: Delete the old vxlan device (ip -d link), or reboot the host.
  pattern:
    - vxlan*address already in use
    - flannel.1*address already in use
    - has incompatible addresses. Remove additional addresses
  sample: 'failed to set interface flannel.1 to UP state: address already in use'
  source: 'flannel-io/flannel: pkg/backend/vxlan/device.go'
  where: container
  stops: network
  depth: link
  must_last: true

- code: cni-unauthorized
  meaning: the CNI plugin's token for the API server has expired or is refused (Unauthorized)
  advice: Restart the network plugin's pod on the node, which writes a new token, and check the host's clock.
  pattern:
    - 'error getting ClusterInformation: connection is unauthorized'
    - 'multus*error getting pod: unauthorized'
    - 'multus*error waiting for pod: unauthorized'
  sample: 'plugin type="calico" failed (add): error getting ClusterInformation: connection is unauthorized: Unauthorized'
  source: 'projectcalico/calico: libcalico-go/lib/errors/errors.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods
  must_last: true

- code: network-pod-forbidden
  meaning: RBAC forbids the pod's service account a request that it needs
  advice: Apply the plugin's ClusterRole and binding of the same version as its image.
  pattern:
    - 'is forbidden: User system:serviceaccount:kube-system:'
    - 'is forbidden: User system:serviceaccount:kube-flannel:'
    - 'is forbidden: User system:serviceaccount:calico-system:'
    - error retrieving pod spec*does not allow access to the requested resource
    - failed to acquire lease*does not allow access to the requested resource
  sample: 'error retrieving pod spec: pods "kube-flannel-ds-x" is forbidden: User "system:serviceaccount:kube-system:flannel"
    cannot get resource "pods"'
  source: flannel-io/flannel#671
  where: container
  stops: network
  depth: link
  must_last: true

- code: dns-loop
  meaning: 'CoreDNS forwards to itself: the host''s resolv.conf names a local stub such as 127.0.0.53'
  advice: Set the kubelet's resolvConf to /run/systemd/resolve/resolv.conf.
  pattern: 'plugin/loop: Loop * detected'
  sample: '[FATAL] plugin/loop: Loop (127.0.0.1:55953 -> :53) detected for zone "."'
  source: 'coredns/coredns: plugin/loop/loop.go'
  where: container
  stops: pods
  permanent: true

- code: network-pod-unauthorized
  meaning: the API server rejects the network pod's service account token (Unauthorized)
  advice: Check the clocks of the host and the control plane, and delete the pod so that it gets a new token.
  pattern:
    - 'error retrieving pod spec*: unauthorized'
    - error retrieving pod spec*asked for the client to provide credentials
  sample: 'Failed to create SubnetManager: error retrieving pod spec for ''kube-flannel/kube-flannel-ds-x'': Unauthorized'
  source: flannel-io/flannel#1547
  where: container
  stops: network
  depth: link
  must_last: true

- code: cni-api-unreachable
  meaning: the CNI plugin cannot reach the API server at the address in its kubeconfig
  advice: Check the server in the plugin's kubeconfig in /etc/cni/net.d, and kube-proxy or the local load balancer.
  pattern:
    - error getting ClusterInformation*dial tcp
    - multus*error getting pod*dial tcp
  unless: '.0.1:443: '
  sample: 'error getting ClusterInformation: Get https://127.0.0.1:6443/apis/crd.projectcalico.org/v1/clusterinformations/default:
    dial tcp 127.0.0.1:6443: connect: connection refused'
  source: githubixx/ansible-role-kubernetes-worker#16
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods
  depth: link
  must_last: true

- code: cni-agent-down
  meaning: 'the network plugin''s agent does not answer its CNI plugin: it is not running, or was removed'
  advice: Read the log of the plugin's pod on the node. If the plugin is gone, remove its file from /etc/cni/net.d.
  pattern:
    - '127.0.0.1:6784: connect: connection refused'
    - '127.0.0.1:10090: connect: connection refused'
    - unable to connect to Cilium daemon
    - unable to connect to Cilium agent
  sample: 'plugin type="weave-net" name="weave" failed (add): unable to allocate IP address: Post "http://127.0.0.1:6784/ip/0a1b":
    dial tcp 127.0.0.1:6784: connect: connection refused'
  source: weaveworks/weave#3998
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods
  depth: symptom
  must_last: true

- code: network-state-stale
  meaning: a route, rule or interface that the network plugin must add exists already, left by an earlier run
    or another plugin
  advice: Remove it, or reboot the host.
  pattern: 'RTNETLINK answers: File exists'
  sample: 'level=warning msg="RTNETLINK answers: File exists"'
  source: cilium/cilium#4254
  where: container
  stops: network
  depth: link
  must_last: true

- code: cni-binary-busy
  meaning: the network pod cannot replace a CNI plugin's binary, because the runtime is running it
  advice: On the host, remove the file that the line names. The pod then writes it anew.
  pattern: cni/bin/*text file busy
  sample: 'cp: cannot create regular file ''/host/opt/cni/bin/multus-shim'': Text file busy'
  source: k8snetworkplumbingwg/multus-cni#1221
  where: container
  stops: network
