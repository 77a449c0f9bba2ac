apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-12-25T06:58:56Z'
  labels:
    kubernetes.io/metadata.name: openshift-network-diagnostics
  name: openshift-network-diagnostics
  resourceVersion: '251'
  uid: 781d89f3-70be-4d88-9b81-995dbe38b394
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
