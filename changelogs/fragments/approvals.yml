security_fixes:
  - node_gate, csr_approve - refuse a serving CSR that a former machine of the same name left behind.
  - node_gate, csr_approve - refuse a serving CSR for the name or address of a Service or a pod, for a name under the
    ingress domain, or for a virtual IP of the cluster, even where the Node lists it.
breaking_changes:
  - node_gate, csr_approve - each DNS name in a serving CSR must begin with the node's host name, or be AWS's name for one
    of its addresses. If your nodes have other names, list them in the node's ``addresses``.
  - new_nodes - a name that has a Node, even a dead one, takes no place. To replace such a node, delete the Node or give
    the name in ``nodes``.
  - new_nodes - on OpenShift, a node that another approver lets in takes no place. To wait for such nodes, use
    ``node_wait``, or ``approve=serving``.
minor_changes:
  - new_nodes - may be given together with ``nodes``.
bugfixes:
  - new_nodes - take up a node whose run was killed between its two CSRs, and give no place to a CSR that its kubelet has
    abandoned. Where a name took no place, the message says why and what to do.
