apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-12-25T06:58:56Z'
  labels:
    kubernetes.io/metadata.name: openshift-sdn
  name: openshift-sdn
  resourceVersion: '239'
  uid: c60077ab-f8ac-4a3d-ab10-27060c073928
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
