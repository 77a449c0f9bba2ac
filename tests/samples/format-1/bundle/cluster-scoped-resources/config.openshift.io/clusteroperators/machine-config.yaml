apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  creationTimestamp: '2026-12-25T06:58:56Z'
  generation: 1
  name: machine-config
  resourceVersion: '260'
  uid: 1ae651f8-22b6-4892-9471-dda25e5240b7
spec: {}
status:
  conditions:
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'False'
    type: Degraded
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'False'
    type: Progressing
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'True'
    type: Available
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'True'
    type: Upgradeable
  versions:
  - name: operator
    version: 4.7.0
