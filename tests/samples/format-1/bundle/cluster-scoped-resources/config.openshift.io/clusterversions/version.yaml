apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata:
  creationTimestamp: '2026-12-25T06:58:56Z'
  generation: 1
  name: version
  resourceVersion: '264'
  uid: 85374049-56ee-4ffb-964e-580376527c82
spec:
  clusterID: 00000000-0000-4000-8000-000000000000
status:
  conditions:
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    message: Done applying 4.7.0
    reason: AsExpected
    status: 'True'
    type: Available
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'False'
    type: Failing
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    message: Cluster version is 4.7.0
    reason: AsExpected
    status: 'False'
    type: Progressing
  desired:
    version: 4.7.0
  history:
  - startedTime: '2026-12-25T05:58:56Z'
    state: Completed
    version: 4.7.0
  observedGeneration: 1
