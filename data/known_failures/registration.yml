---
# The Node object, its name and its addresses.

- code: node-name-not-in-certificate
  meaning: the kubelet registers under another node name than the one in its certificate (hostname mismatch)
  advice: Make the hostname, --hostname-override and the cloud provider's name agree, remove /var/lib/kubelet/pki,
    and restart the kubelet.
  pattern:
    - 'is forbidden: node * cannot modify node'
    - is not allowed to modify node
  healed_by: &registered
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'nodes "w1.region.example.test" is forbidden: node "w1" cannot modify node "w1.region.example.test"'
  source: kubernetes/kubernetes#54482
  where: kubelet
  stops: registration
  permanent: true

- code: node-name-not-in-certificate
  meaning: 'the kubelet''s node name is not the one in its certificate: the hostname has changed'
  advice: Restore the hostname, or remove /var/lib/kubelet/pki and let the kubelet bootstrap again.
  pattern:
    - can only access node lease with the same name as the requesting node
    - can only access CSINode with the same name as the requesting node
  healed_by: *registered
  sample: 'leases.coordination.k8s.io "w1.example.test" is forbidden: User "system:node:w1" cannot get resource
    "leases": can only access node lease with the same name as the requesting node'
  source: 'kubernetes/kubernetes: plugin/pkg/admission/noderestriction/admission.go'
  where: kubelet
  stops: registration
  depth: link
  must_last: true

- code: node-name-rejected
  meaning: the hostname is not a valid node name
  advice: Give the host a lower-case DNS name of at most 63 characters, or set --hostname-override.
  pattern:
    - 'unable to register node*is invalid: metadata.name'
    - unable to register node*must be no more than 63
    - 'nodeRegistration.name: invalid value'
  healed_by: *registered
  sample: 'Unable to register node with API server: Node "w_1" is invalid: metadata.name: Invalid value: "w_1":
    a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters'
  source: 'kubernetes/kubernetes: pkg/kubelet/kubelet_node_status.go'
  where: [kubelet, runtime, unit, command]
  stops: registration
  permanent: true

- code: hostname-is-localhost
  meaning: 'the hostname is localhost: DHCP or reverse DNS gave the host no name'
  advice: Set the name with hostnamectl set-hostname, or add the host to DHCP and reverse DNS.
  pattern:
    - node localhost not found
    - node localhost.localdomain not found
    - attempting to register node node=localhost
    - attempting to register node localhost
    - node-valid-hostname.service*failed
    - node-valid-hostname.service*timed out
    - waiting for non-localhost hostname
  sample: kubelet.go:2424] "Error getting node" err="node \"localhost.localdomain\" not found"
  source: 'openshift/machine-config-operator: templates/common/_base/files/usr-local-bin-mco-hostname.yaml'
  where: [kubelet, runtime, unit, command]
  stops: registration
  must_last: true

- code: node-name-taken
  meaning: a Node with this name already exists in the cluster (duplicate hostname)
  advice: Delete the old Node, or give this host a name of its own.
  pattern: a Node with name * already exists in the cluster
  healed_by: *registered
  sample: a Node with name "w1" and status "Ready" already exists in the cluster
  source: 'kubernetes/kubernetes: cmd/kubeadm/app/cmd/phases/join/kubelet.go'
  where: [kubelet, runtime, unit, command]
  stops: registration

- code: node-label-forbidden
  meaning: the kubelet may not set a label that --node-labels gives it
  advice: Take the kubernetes.io label out of --node-labels, and set it with kubectl label after the join.
  pattern:
    - labels specified with --node-labels
    - invalid node labels
  healed_by:
    # systemd says "Started kubelet" too, before each failure. Only the kubelet's own line counts.
    - server.go:*] started kubelet
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'failed to validate kubelet flags: unknown ''kubernetes.io'' or ''k8s.io'' labels specified with --node-labels:
    [node-role.kubernetes.io/worker]'
  source: 'kubernetes/kubernetes: cmd/kubelet/app/options/options.go'
  where: [kubelet, runtime, unit, command]
  stops: registration
  permanent: true

- code: node-label-forbidden
  meaning: NodeRestriction forbids a label or taint that the kubelet sets on its Node
  advice: Take it out of the kubelet's flags, and set it with kubectl after the join.
  pattern:
    - is not allowed to set the following labels
    - is not allowed to modify labels
    - is not allowed to modify taints
  healed_by: *registered
  sample: 'nodes "w1" is forbidden: node "w1" is not allowed to set the following labels: node-restriction.kubernetes.io/team'
  source: 'kubernetes/kubernetes: plugin/pkg/admission/noderestriction/admission.go'
  where: kubelet
  stops: registration
  permanent: true

- code: node-refused-by-webhook
  meaning: an admission webhook or policy refuses the node's request, or does not answer
  advice: Mend the webhook that the line names, or exempt nodes and CSRs from it.
  pattern:
    - unable to register node*webhook
    - unable to register node*ValidatingAdmissionPolicy
    - cannot create certificate signing request*webhook
    - lease*failed calling webhook
  healed_by: *registered
  sample: 'Unable to register node with API server: Internal error occurred: failed calling webhook "nodes.example.test":
    context deadline exceeded'
  source: 'kubernetes/kubernetes: pkg/kubelet/kubelet_node_status.go'
  where: kubelet
  stops: registration

- code: node-forbidden
  meaning: RBAC or the Node authorizer forbids the kubelet's user to create or read its Node
  advice: The user must be system:node:NAME in the group system:nodes. On EKS, check the role's mapping in aws-auth.
  pattern:
    - 'nodes is forbidden: user * cannot create'
    - could not determine node from user
    - unknown node for user
    - 'nodes is forbidden: user system:node:* cannot list nodes at'
  unless: system:anonymous
  healed_by: *registered
  sample: 'Unable to register node "w1" with API server: nodes is forbidden: User "kubelet" cannot create resource
    "nodes" in API group "" at the cluster scope'
  source: 'kubernetes/kubernetes: pkg/kubelet/kubelet_node_status.go'
  where: kubelet
  stops: registration
  depth: link
  must_last: true

- code: node-rejected
  meaning: the API server refuses the Node object as invalid
  advice: Correct the kubelet's flag for the field that the line names.
  pattern: 'unable to register node* is invalid: '
  healed_by: *registered
  sample: 'Unable to register node with API server: Node "w1" is invalid: metadata.labels: Invalid value: "a b"'
  source: 'kubernetes/kubernetes: pkg/kubelet/kubelet_node_status.go'
  where: kubelet
  stops: registration
  depth: link

- code: node-ip-wrong
  meaning: the kubelet's node IP (--node-ip) is not an address of this host
  advice: Correct --node-ip. On OpenShift, see nodeip-configuration.service and NODEIP_HINT.
  pattern:
    - not found in the host's network interfaces
    - failed to validate nodeIP
    - bad --node-ip
    - failed to get node address from cloud provider that matches ip
  sample: '"Failed to set some node status fields" err="failed to validate nodeIP: node IP: \"192.0.2.99\" not
    found in the host''s network interfaces"'
  source: 'kubernetes/kubernetes: pkg/kubelet/kubelet_node_status.go'
  where: [kubelet, runtime, unit, command]
  stops: registration
  must_last: true

- code: node-ip-missing
  meaning: the host has no default route, or no address that can be the node IP
  advice: Give the host a default gateway, or name the address with --node-ip.
  pattern:
    - can't get ip address of node
    - no default routes found
    - unable to select an IP from default routes
    - failed to find node IP
    - no suitable node IP
    - failed to select a host interface
  sample: 'can''t get ip address of node w1. error: no default routes found in "/proc/net/route" or "/proc/net/ipv6_route"'
  source: 'kubernetes/kubernetes: pkg/kubelet/nodestatus/setters.go'
  where: [kubelet, runtime, unit, container, command]
  must_last: true
