apiVersion: config.openshift.io/v1
kind: ClusterOperator
metadata:
  creationTimestamp: '2026-12-25T06:58:56Z'
  generation: 1
  name: network
  resourceVersion: '391'
  uid: 7ea3c5c6-bdea-4e99-987e-55cb3d114bbe
spec: {}
status:
  conditions:
  - lastTransitionTime: '2026-12-25T06:58:57Z'
    message: DaemonSet "openshift-sdn/sdn" rollout is not making progress - pod sdn-6w4qv is in CrashLoopBackOff State
    reason: RolloutHung
    status: 'True'
    type: Degraded
  - lastTransitionTime: '2026-12-25T06:58:57Z'
    message: DaemonSet "openshift-sdn/sdn" is not available (awaiting 1 nodes)
    reason: Deploying
    status: 'True'
    type: Progressing
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'True'
    type: Available
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'True'
    type: Upgradeable
  relatedObjects:
  - group: apps
    name: sdn
    namespace: openshift-sdn
    resource: daemonsets
  - group: apps
    name: sdn-controller
    namespace: openshift-sdn
    resource: daemonsets
  - group: apps
    name: multus
    namespace: openshift-multus
    resource: daemonsets
  - group: apps
    name: network-metrics-daemon
    namespace: openshift-multus
    resource: daemonsets
  - group: apps
    name: network-check-target
    namespace: openshift-network-diagnostics
    resource: daemonsets
  - group: ''
    name: openshift-multus
    resource: namespaces
  - group: ''
    name: openshift-network-diagnostics
    resource: namespaces
  - group: ''
    name: openshift-sdn
    resource: namespaces
  versions:
  - name: operator
    version: 4.7.0
