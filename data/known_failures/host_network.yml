---
# The host's own network: addresses, ports, firewalls and iptables.

- code: iptables-unusable
  meaning: 'iptables does not work on the host: a kernel module is missing, or the legacy and nftables modes are
    mixed'
  advice: Load ip_tables, iptable_nat and the xt_ modules, or use the iptables mode (nft or legacy) that the kernel
    has.
  pattern:
    - can't initialize iptables table
    - table * is incompatible, use nft tool
    - could not fetch rule set generation id
    - iptables*failed to initialize nft
    - iptables*couldn't load match
    - iptables*not supported, missing kernel module
    - iptables*unknown option --
    - iptables is not available on this host
    - iptables is not supported for primary IP family
    - no iptables support for primary IP family
  unless: ip6tables
  sample: 'iptables v1.8.4 (legacy): can''t initialize iptables table `nat'': Table does not exist (do you need
    to insmod?)'
  source: 'kubernetes/kubernetes: cmd/kube-proxy/app/server_linux.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: network
  must_last: true

- code: conntrack-sysctl-denied
  meaning: kube-proxy may not set the kernel's conntrack size, as on a node that is a container
  advice: Set conntrack.maxPerCore to 0 in kube-proxy's config.
  pattern:
    - 'nf_conntrack_max: permission denied'
    - 'nf_conntrack/parameters/hashsize: '
  sample: 'open /proc/sys/net/netfilter/nf_conntrack_max: permission denied'
  source: 'kubernetes/kubernetes: pkg/proxy/conntrack/sysctls.go'
  where: container
  stops: network
  permanent: true

- code: ipv6-disabled
  meaning: IPv6 is disabled on the host, and the network plugin needs it
  advice: Take ipv6.disable=1 off the kernel's command line, or turn IPv6 off in the plugin.
  pattern:
    - 'socket: address family not supported by protocol'
    - ip6tables*address family not supported by protocol
    - /proc/sys/net/ipv6/*no such file or directory
  unless: level=warning
  sample: 'failed to set up pod network: open /proc/sys/net/ipv6/conf/eth0/accept_dad: no such file or directory'
  source: containernetworking/cni#532
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: pods
  depth: link
  must_last: true

- code: ipvs-unusable
  meaning: 'kube-proxy cannot use IPVS: the ip_vs kernel modules or ipset are missing'
  advice: Load ip_vs, ip_vs_rr and nf_conntrack, or use the iptables mode.
  pattern:
    - can't use the IPVS proxier
    - IPVS proxier will not be used because
  sample: '"Error running ProxyServer" err="can''t use the IPVS proxier: Ipvs not supported"'
  source: 'kubernetes/kubernetes: cmd/kube-proxy/app/server_linux.go'
  where: container
  stops: network

- code: bridge-netfilter-missing
  meaning: the kernel module br_netfilter is not loaded, so bridged traffic bypasses iptables
  advice: Run modprobe br_netfilter, add it to /etc/modules-load.d, and set net.bridge.bridge-nf-call-iptables=1.
  pattern:
    - failed to check br_netfilter
    - 'FileContent--proc-sys-net-bridge-bridge-nf-call-iptables]: *'
  unless: '[WARNING'
  sample: 'Failed to check br_netfilter: stat /proc/sys/net/bridge/bridge-nf-call-iptables: no such file or directory'
  source: 'flannel-io/flannel: main.go'
  where: [kubelet, runtime, unit, container, command]
  stops: network
  permanent: true

- code: ip-forwarding-off
  meaning: IP forwarding is off on the host (net.ipv4.ip_forward)
  advice: Set net.ipv4.ip_forward=1 in /etc/sysctl.d, and run sysctl --system.
  pattern:
    - ip_forward contents are not set to 1
    - net/ipv4/ip_forward=0, it must be set to 1
    - cannot enable IP Forwarding via sysctl
  sample: '[ERROR FileContent--proc-sys-net-ipv4-ip_forward]: /proc/sys/net/ipv4/ip_forward contents are not set
    to 1'
  source: 'openshift/sdn: pkg/network/node/sdn_controller.go'
  where: [kubelet, runtime, unit, container, command]
  stops: network

- code: conntrack-full
  meaning: the kernel's conntrack table is full, so packets are dropped
  advice: Raise net.netfilter.nf_conntrack_max.
  pattern: 'nf_conntrack: table full'
  sample: 'nf_conntrack: nf_conntrack: table full, dropping packet'
  source: 'aws/eks-node-monitoring-agent: monitors/kernel/monitor.go'
  where: kernel
  stops: traffic
  must_last: true

- code: firewall-rejects-pods
  meaning: the host's firewall (firewalld or ufw) rejects traffic of the pod network or its overlay
  advice: Trust the pod network's interfaces, and open the overlay's UDP port (4789, 8472 or 6081).
  pattern:
    - '_REJECT: IN=flannel'
    - '_REJECT: IN=cni'
    - '_REJECT: IN=cali'
    - '_REJECT: IN=vxlan'
    - '_REJECT: IN=tun'
    - '_REJECT: IN=ovn'
    - '_REJECT: *DPT=4789'
    - '_REJECT: *DPT=8472'
    - '_REJECT: *DPT=6081'
    - '[UFW BLOCK] IN=flannel'
    - '[UFW BLOCK] IN=cni'
    - '[UFW BLOCK] IN=cali'
    - '[UFW BLOCK] *DPT=4789'
    - '[UFW BLOCK] *DPT=8472'
  sample: 'filter_FWD_public_REJECT: IN=flannel.1 OUT=cni0 SRC=10.244.1.0 DST=10.244.0.2 LEN=69'
  source: flannel-io/flannel#2055
  where: kernel
  stops: traffic

- code: firewall-rejects-kubelet
  meaning: the host's firewall rejects connections to the kubelet's port 10250
  advice: Open TCP port 10250 to the control plane.
  pattern:
    - '_REJECT: *DPT=10250'
    - '[UFW BLOCK] *DPT=10250'
  sample: 'filter_IN_public_REJECT: IN=eth0 OUT= SRC=192.0.2.10 DST=192.0.2.21 PROTO=TCP SPT=51234 DPT=10250'
  source: flannel-io/flannel#2055
  where: kernel
  stops: serving

- code: port-in-use
  meaning: another process already listens on a port that is needed
  advice: 'On the host: ss -ltnp. Stop the other program, such as a second kubelet, k3s or microk8s.'
  pattern:
    - 'bind: address already in use'
    - '[ERROR Port-'
  unless:
    - can't open port
    - skipping this nodePort
  sample: '"Failed to listen and serve" err="listen tcp 0.0.0.0:10250: bind: address already in use"'
  source: 'kubernetes/kubernetes: pkg/kubelet/server/server.go'
  where: [kubelet, runtime, unit, container, command]
  must_last: true

- code: localhost-unresolved
  meaning: 'the host cannot resolve the name localhost: /etc/hosts lacks it'
  advice: Add "127.0.0.1 localhost" to /etc/hosts.
  pattern: lookup localhost*no such host
  sample: 'Streaming server stopped unexpectedly: listen tcp: lookup localhost on 192.0.2.53:53: no such host'
  source: kubernetes/minikube#5186
  where: [kubelet, runtime, unit, container, command]

- code: dhcp-failing
  meaning: an interface of the host gets no address from DHCP
  advice: Check the DHCP server and the VLAN, or give the interface a static address.
  pattern: IP configuration could not be reserved
  sample: 'Error: Connection activation failed: IP configuration could not be reserved (no available address,
    timeout, etc.)'
  source: 'NetworkManager/NetworkManager: src/libnmc-base/nm-client-utils.c'
  where: unit
  stops: start
  depth: link
  must_last: true

- code: address-duplicate
  meaning: another machine already uses the host's IP address (duplicate address)
  advice: Give each machine an address of its own.
  pattern:
    - cannot be configured because it is already in use in the network by host
    - IPv6 duplicate address * detected
  unless: 'eth0: IPv6 duplicate address fe80'
  sample: 'device (ens192): IP address 192.0.2.21 cannot be configured because it is already in use in the network
    by host 52:54:00:00:00:01'
  source: 'NetworkManager/NetworkManager: src/core/devices/nm-device.c'
  where: [unit, kernel, command]
