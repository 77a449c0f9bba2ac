major_changes:
  - The option ``machinesets`` scales MachineSets up and gates their nodes, with causes from before the Node. It needs the
    new ClusterRole in ``rbac/machines.yml``.
  - The option ``nodes_config`` gates the hosts in the ``nodes-config.yaml`` of ``oc adm node-image create``.
minor_changes:
  - readiness_info - warn of Machines without a Node, of MachineSets that are short, and on 4.18 of RHEL workers. Apply
    ``rbac/audit.yml`` again for the right to list Machines.
breaking_changes:
  - node_gate, csr_approve - where the user may list Machines, the serving CSR of a Machine's node must stay within that
    Machine's addresses. If a node has further addresses, list all of them in its ``addresses``.
