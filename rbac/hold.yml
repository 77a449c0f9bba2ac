---
# For hold, release, test_pods and nodegate_replace, in addition to nodegate-gate.
# Written by `make generate` from the needs declared in plugins/module_utils/. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodegate-hold
rules:
  # For hold and release: to change a Node's taints, its cordon and two annotations.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, patch]
  # For hold: to say why a node stays held.
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # For nodegate_replace, to delete a dead Node.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [delete]
  # For test_pods: to run them, and to remove them and what a killed run has left.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, create, delete]
  # For test_pods: to run them, and to remove them and what a killed run has left.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, create, delete]
