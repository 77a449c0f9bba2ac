---
# The node's range of pod addresses.

- code: cni-bridge-stale
  meaning: the CNI bridge still has the subnet of an earlier join, or of another CNI config
  advice: Delete the bridge (ip link delete cni0) and any stray file in /etc/cni/net.d, or reboot the host.
  pattern: already has an IP address different from
  sample: 'failed to set bridge addr: "cni0" already has an IP address different from 10.244.97.1/24'
  source: deckhouse/deckhouse#1793
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods
  permanent: true

- code: pod-addresses-exhausted
  meaning: 'the node''s pod range has no free IP address: it is exhausted, or IPAM holds leaked leases'
  advice: Remove stale leases in /var/lib/cni/networks, or enlarge the pool.
  pattern:
    - no IP addresses available in range set
    - no IP addresses available in network
    - range is full
    - 'AllocateIPConfig failed: not enough IPs available'
    - assigned 0 out of * requested
    - no more free affine blocks
    - no IPs available in pools
    - all CIDR ranges are exhausted
    - No more IPs available
  sample: 'failed to allocate for range 0: no IP addresses available in range set: 10.244.1.1-10.244.1.254'
  source: 'containernetworking/plugins: plugins/ipam/host-local/backend/allocator/allocator.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods
  must_last: true

- code: pod-cidr-exhausted
  meaning: 'the cluster''s pod network has no subnet (pod CIDR) left for this node: its range is exhausted'
  advice: Enlarge the cluster network, or delete Nodes that are gone.
  pattern:
    - CIDRNotAvailable
    - there are no remaining CIDRs left
    - no subnets available
    - error allocating network for node
  sample: 'Node w1 status is now: CIDRNotAvailable'
  source: 'kubernetes/kubernetes: pkg/controller/nodeipam/ipam/range_allocator.go'
  where: [container, event, node]
  stops: network
  must_last: true

- code: pod-cidr-missing
  meaning: 'the node has no pod CIDR (PodCIDR): the cluster''s range is exhausted, or the controller manager allocates
    none'
  advice: Check --allocate-node-cidrs and --cluster-cidr of kube-controller-manager, and that the range has room
    for another node.
  pattern:
    - pod cidr not assigned
    - required IPv4 PodCIDR not available
    - required IPv6 PodCIDR not available
    - no podCidr for node
    - kubenet does not have netConfig
    - pod CIDR not present in node resource
  healed_by:
    - received own node information from API server
    - all required IPs are available
    - successfully copied CNI plugin binary and config file
  sample: level=warning msg="Waiting for k8s node information" error="required IPv4 PodCIDR not available" subsys=daemon
  source: canonical/k8s-snap#1762
  where: [kubelet, container, event, node]
  stops: network
  must_last: true

- code: network-ranges-overlap
  meaning: the host's own network overlaps the cluster's pod or service CIDR
  advice: Move the host to another network, or remove the interface or route that conflicts.
  pattern:
    - conflicts with host network
    - node IP * conflicts with cluster network
    - node IP * conflicts with service network
    - overlaps with existing route
  sample: 'Local networks conflict with SDN; this will eventually cause problems: cluster IP: 10.128.0.0 conflicts
    with host network: 10.128.0.0/16'
  source: 'openshift/sdn: pkg/network/common/common.go'
  where: container
  stops: network
  depth: link

- code: vpc-addresses-exhausted
  meaning: 'the VPC CNI has no IP address for the pod: the subnet is exhausted, or the instance is at its ENI
    limit'
  advice: Check the subnet's free addresses and the instance type's limits, and read ipamd.log on the host.
  pattern:
    - failed to assign an IP address to container
    - InsufficientFreeAddressesInSubnet
    - InsufficientCidrBlocks
  sample: 'plugin type="aws-cni" name="aws-cni" failed (add): add cmd: failed to assign an IP address to container'
  source: 'aws/amazon-vpc-cni-k8s: cmd/routed-eni-cni-plugin/cni.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: pods
  must_last: true
