apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  creationTimestamp: '2026-12-25T06:58:56Z'
  generation: 1
  name: dns
  resourceVersion: '262'
  uid: c5454c17-3114-4e8d-a210-b188c7ac0994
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
