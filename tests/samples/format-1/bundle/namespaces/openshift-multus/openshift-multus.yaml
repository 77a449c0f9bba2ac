apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-12-25T06:58:56Z'
  labels:
    kubernetes.io/metadata.name: openshift-multus
  name: openshift-multus
  resourceVersion: '245'
  uid: 3a14611b-0f97-4e32-860f-e7aa1c1aa8ec
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
