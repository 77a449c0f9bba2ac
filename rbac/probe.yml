---
# For probe_pod, in addition to nodegate-gate.
# Written by `make generate` from the needs declared in plugins/module_utils/. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodegate-probe
rules:
  # To run the probe pod, and to remove it and what a killed run has left.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, create, delete]
  # To run the probe pod, and to remove it and what a killed run has left.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, create, delete]
