---
# For the options that change Nodes, in addition to nodegate-gate.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodegate-hold
rules:
  # For nodegate_replace, to delete a dead Node.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [delete]
