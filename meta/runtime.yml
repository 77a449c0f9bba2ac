---
requires_ansible: ">=2.15.0"
action_groups:
  cluster:
    - budget_info
    - csr_approve
    - dead_node_delete
    - diagnostics
    - host_gate
    - node_gate
    - node_wait
    - operator_wait
    - preflight_info
    - readiness_info
plugin_routing:
  modules:  # one action plugin runs all the plain modules
    budget_info:
      action_plugin: nodegate.scaleup.node_gate
    csr_approve:
      action_plugin: nodegate.scaleup.node_gate
    dead_node_delete:
      action_plugin: nodegate.scaleup.node_gate
    diagnostics:
      action_plugin: nodegate.scaleup.node_gate
    node_wait:
      action_plugin: nodegate.scaleup.node_gate
    operator_wait:
      action_plugin: nodegate.scaleup.node_gate
