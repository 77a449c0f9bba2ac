---
# Cilium.

- code: cilium-device-undetected
  meaning: Cilium cannot tell which of the host's interfaces (devices) to use
  advice: Set devices or direct-routing-device in Cilium's config.
  pattern:
    - unable to determine direct routing device
    - failed to detect devices
  sample: 'level=fatal msg="failed to detect devices: unable to determine direct routing device. Use --direct-routing-device
    to specify it"'
  source: cilium/cilium#30746
  where: container
  stops: network
  must_last: true

- code: cilium-api-unreachable
  meaning: 'Cilium cannot reach the API server: without kube-proxy, it needs k8sServiceHost'
  advice: Set k8sServiceHost and k8sServicePort to an address that this host reaches.
  pattern: unable to contact k8s api-server
  healed_by:
    - datastore connection verified
    - connected to apiserver
  sample: level=error msg="Unable to contact k8s api-server" ipAddr="https://192.0.2.10:6443" subsys=k8s-client
  source: cilium/cilium#20679
  where: container
  stops: network
  depth: link
  must_last: true

- code: cilium-pool-empty
  meaning: Cilium's operator has given the node no IP addresses
  advice: Read the log of cilium-operator, and check its cloud permissions and the subnet's free addresses.
  pattern: waiting for IPs to become available in CRD-backed allocation pool
  healed_by:
    - received own node information from API server
    - all required IPs are available
    - successfully copied CNI plugin binary and config file
  sample: level=info msg="Waiting for IPs to become available in CRD-backed allocation pool" available=0 required=8
  source: cilium/cilium#28242
  where: container
  stops: network
  depth: link
  must_last: true

- code: bpf-program-too-large
  meaning: the kernel's verifier rejects the network plugin's BPF program as too large for this kernel version
  advice: Use a kernel and a Cilium version that go together, or turn off features of the datapath.
  pattern:
    - BPF program is too large
    - 'prog section * rejected: argument list too long'
    - 'load program: argument list too long'
  sample: 'Verifier error: program tail_nodeport_nat_ingress_ipv4: load program: argument list too long'
  source: cilium/cilium#18591
  where: [container, event]
  stops: network

- code: bpf-not-permitted
  meaning: 'the network plugin may not load BPF programs: it lacks the privilege, or the kernel lacks BPF'
  advice: Check the agent's capabilities, RLIMIT_MEMLOCK, the kernel's lockdown mode and CONFIG_BPF_SYSCALL.
  pattern:
    - couldn't load trivial BPF program
    - failed to set memlock rlimit
  sample: 'libbpf: Error in bpf_object__probe_loading():Operation not permitted(1). Couldn''t load trivial BPF
    program.'
  source: cilium/cilium#20724
  where: container
  stops: network
  must_last: true

- code: bpf-load-failing
  meaning: the kernel or its verifier rejects the network plugin's eBPF program
  advice: Compare the host's kernel version and options with a healthy node's, and with the plugin's needs.
  pattern:
    - 'libbpf: load bpf program failed'
    - 'prog section * rejected: '
    - 'verifier error: program'
    - error loading eBPF collection into the kernel
  sample: 'level=warning msg="libbpf: load bpf program failed: Permission denied" subsys=datapath-loader'
  source: cilium/cilium#18680
  where: [container, event]
  stops: network
  depth: link
