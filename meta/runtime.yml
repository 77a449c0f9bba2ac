---
requires_ansible: ">=2.15.0"
action_groups:
  cluster:
    - budget_info
    - csr_approve
    - diagnostics
    - host_gate
    - node_gate
    - node_wait
    - operator_wait
    - preflight_info
    - readiness_info
