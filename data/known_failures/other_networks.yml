---
# Flannel and Amazon's VPC CNI.

- code: cni-install-denied
  meaning: 'the pod may not write its CNI binary or config on the host: the directory''s owner, SELinux or a read-only
    mount'
  advice: Give /opt/cni/bin and /etc/cni/net.d to root, and check their SELinux labels.
  pattern:
    - cannot create regular file /host*permission denied
    - /opt/cni/bin*permission denied
    - /etc/cni/net.d*permission denied
    - found no writeable directory
    - /opt/cni/bin*read-only file system
  sample: 'cp: cannot create regular file ''/hostbin/cilium-mount'': Permission denied'
  source: 'projectcalico/calico: cni-plugin/pkg/install/install.go'
  where: container
  stops: network

- code: flannel-cidr-mismatch
  meaning: flannel's network does not contain the node's pod CIDR
  advice: Make Network in the ConfigMap kube-flannel-cfg the cluster's pod network.
  pattern: specified in the flannel net config doesn't contain
  sample: subnet "10.244.0.0/16" specified in the flannel net config doesn't contain "192.168.1.0/24" PodCIDR
    of the "w1" node
  source: 'flannel-io/flannel: pkg/subnet/kube/kube.go'
  where: container
  stops: network
  permanent: true

- code: flannel-interface-missing
  meaning: 'flannel finds no interface to use: the host has no default route, or lacks the one that --iface names'
  advice: Give the host a default route, or set --iface to an interface that it has.
  pattern:
    - failed to get default interface
    - failed to find any valid interface to use
    - could not find valid interface matching
    - failed to find interface to use that matches
  sample: 'Failed to find any valid interface to use: failed to get default interface: Unable to find default
    route'
  source: 'flannel-io/flannel: pkg/ipmatch/match.go'
  where: container
  stops: network
  must_last: true

- code: flannel-not-started
  meaning: 'flannel has not written /run/flannel/subnet.env: its pod has not started on the node, or was removed'
  advice: Read the log of kube-flannel. If flannel is gone, remove its file from /etc/cni/net.d.
  pattern: '/run/flannel/subnet.env: no such file or directory'
  sample: 'plugin type="flannel" failed (add): loadFlannelSubnetEnv failed: open /run/flannel/subnet.env: no such
    file or directory'
  source: 'flannel-io/flannel: Documentation/running.md'
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods
  depth: symptom
  must_last: true

- code: vpc-cni-not-started
  meaning: 'the VPC CNI''s ipamd does not start: it often lacks IAM permissions, or cannot reach the API server
    or EC2'
  advice: Read /var/log/aws-routed-eni/ipamd.log on the host, and check AmazonEKS_CNI_Policy and kube-proxy.
  pattern:
    - failed to connect service :50051
    - timed out waiting for IPAM daemon to start
    - '127.0.0.1:50051: connect: connection refused'
    - retrying waiting for IPAM-D
  healed_by:
    - received own node information from API server
    - all required IPs are available
    - successfully copied CNI plugin binary and config file
  sample: 'Readiness probe failed: timeout: failed to connect service ":50051" within 5s'
  source: 'aws/amazon-vpc-cni-k8s: cmd/aws-vpc-cni/main.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  stops: network
  depth: symptom
  must_last: true

- code: vpc-cni-misconfigured
  meaning: the VPC CNI lacks an IAM permission, an ENIConfig, or knowledge of this instance type
  advice: Attach AmazonEKS_CNI_Policy, make an ENIConfig for the node's zone, or update the VPC CNI.
  pattern:
    - MissingIAMPermissions
    - 'unauthorized operation: failed to call'
    - eniconfig* not found
    - unknown instance type
  sample: 'Warning MissingIAMPermissions Unauthorized operation: failed to call ec2:DescribeNetworkInterfaces
    due to missing permissions'
  source: 'aws/amazon-vpc-cni-k8s: pkg/awsutils/awsutils.go'
  where: [container, event]
  stops: network
  must_last: true
