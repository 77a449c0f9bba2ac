apiVersion: v1
items:
- action: Binding
  apiVersion: v1
  eventTime: '2026-12-25T06:58:57.725884Z'
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: network-check-target-8d48l
    namespace: openshift-network-diagnostics
    resourceVersion: '305'
    uid: de34dfef-30d6-49db-b1d6-a2bcb9ace610
  kind: Event
  lastTimestamp: null
  message: Successfully assigned openshift-network-diagnostics/network-check-target-8d48l to broken
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-check-target-8d48l.18f46cf1f7acfb0c
    namespace: openshift-network-diagnostics
    resourceVersion: '323'
    uid: 934b153d-92ab-47be-bc0e-1e8a79cae433
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:57Z'
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: network-check-target-8d48l
    namespace: openshift-network-diagnostics
    uid: de34dfef-30d6-49db-b1d6-a2bcb9ace610
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'network is not ready: container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: No CNI configuration file in /etc/kubernetes/cni/net.d/. Has your network provider started?'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-check-target-8d48l.18f46cf1f7dbfc99
    namespace: openshift-network-diagnostics
    resourceVersion: '322'
    uid: f92938c8-bc2e-403a-89eb-cbf1cfd1f26b
  reason: NetworkNotReady
  reportingComponent: ''
  reportingInstance: ''
  source:
    component: kubelet
    host: broken
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:57Z'
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{network-check-target-container}
    kind: Pod
    name: network-check-target-8d48l
    namespace: openshift-network-diagnostics
    uid: de34dfef-30d6-49db-b1d6-a2bcb9ace610
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: Pulling image "registry.lab.test/openshift-network-diagnostics/network-check-target:1"
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-check-target-8d48l.18f46cf1f9cf6911
    namespace: openshift-network-diagnostics
    resourceVersion: '331'
    uid: da40b1fa-cfe0-4fad-b823-2c1b9cb45ae6
  reason: Pulling
  reportingComponent: ''
  reportingInstance: ''
  source:
    component: kubelet
    host: broken
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:57Z'
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{network-check-target-container}
    kind: Pod
    name: network-check-target-8d48l
    namespace: openshift-network-diagnostics
    uid: de34dfef-30d6-49db-b1d6-a2bcb9ace610
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: Successfully pulled image "registry.lab.test/openshift-network-diagnostics/network-check-target:1" in 1.2s
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-check-target-8d48l.18f46cf1fb8cc7a2
    namespace: openshift-network-diagnostics
    resourceVersion: '334'
    uid: a73aedeb-7902-43f1-b46d-30da2196ad51
  reason: Pulled
  reportingComponent: ''
  reportingInstance: ''
  source:
    component: kubelet
    host: broken
  type: Normal
- action: Binding
  apiVersion: v1
  eventTime: '2026-12-25T06:58:57.692223Z'
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: network-check-target-c7z7q
    namespace: openshift-network-diagnostics
    resourceVersion: '304'
    uid: 4741ace4-2bdb-4c98-addb-8ca47cfd1592
  kind: Event
  lastTimestamp: null
  message: Successfully assigned openshift-network-diagnostics/network-check-target-c7z7q to quick
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-check-target-c7z7q.18f46cf1f5ab5d03
    namespace: openshift-network-diagnostics
    resourceVersion: '318'
    uid: 491c74b9-9ed2-4285-9851-6741e95a86ac
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:57Z'
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: network-check-target-c7z7q
    namespace: openshift-network-diagnostics
    uid: 4741ace4-2bdb-4c98-addb-8ca47cfd1592
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'network is not ready: container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: No CNI configuration file in /etc/kubernetes/cni/net.d/. Has your network provider started?'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-check-target-c7z7q.18f46cf1f60aef30
    namespace: openshift-network-diagnostics
    resourceVersion: '324'
    uid: 3cde7ef0-d089-484d-a324-3d7dc8511236
  reason: NetworkNotReady
  reportingComponent: ''
  reportingInstance: ''
  source:
    component: kubelet
    host: quick
  type: Warning
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:59Z'
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{network-check-target-container}
    kind: Pod
    name: network-check-target-c7z7q
    namespace: openshift-network-diagnostics
    uid: 4741ace4-2bdb-4c98-addb-8ca47cfd1592
  kind: Event
  lastTimestamp: '2026-12-25T06:58:59Z'
  message: Pulling image "registry.lab.test/openshift-network-diagnostics/network-check-target:1"
  metadata:
    creationTimestamp: '2026-12-25T06:58:59Z'
    name: network-check-target-c7z7q.18f46cf260d4d709
    namespace: openshift-network-diagnostics
    resourceVersion: '380'
    uid: f02bac53-91a3-4065-8c98-ede1a01c161c
  reason: Pulling
  reportingComponent: ''
  reportingInstance: ''
  source:
    component: kubelet
    host: quick
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:59Z'
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{network-check-target-container}
    kind: Pod
    name: network-check-target-c7z7q
    namespace: openshift-network-diagnostics
    uid: 4741ace4-2bdb-4c98-addb-8ca47cfd1592
  kind: Event
  lastTimestamp: '2026-12-25T06:58:59Z'
  message: Successfully pulled image "registry.lab.test/openshift-network-diagnostics/network-check-target:1" in 1.2s
  metadata:
    creationTimestamp: '2026-12-25T06:58:59Z'
    name: network-check-target-c7z7q.18f46cf261250215
    namespace: openshift-network-diagnostics
    resourceVersion: '382'
    uid: 06f774da-4f3e-4a85-be51-8feb2dfb9924
  reason: Pulled
  reportingComponent: ''
  reportingInstance: ''
  source:
    component: kubelet
    host: quick
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:57Z'
  involvedObject:
    apiVersion: apps/v1
    kind: DaemonSet
    name: network-check-target
    namespace: openshift-network-diagnostics
    resourceVersion: '257'
    uid: d99ad76b-d1ee-4f78-8c37-7575474e4afe
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'Created pod: network-check-target-c7z7q'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-check-target.18f46cf1f356cdf9
    namespace: openshift-network-diagnostics
    resourceVersion: '310'
    uid: 55a9abc5-01f5-4f4c-a1f0-5c3bac994d45
  reason: SuccessfulCreate
  reportingComponent: daemonset-controller
  reportingInstance: ''
  source:
    component: daemonset-controller
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:57Z'
  involvedObject:
    apiVersion: apps/v1
    kind: DaemonSet
    name: network-check-target
    namespace: openshift-network-diagnostics
    resourceVersion: '257'
    uid: d99ad76b-d1ee-4f78-8c37-7575474e4afe
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'Created pod: network-check-target-8d48l'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-check-target.18f46cf1f5e7186d
    namespace: openshift-network-diagnostics
    resourceVersion: '330'
    uid: c0ea0908-cf5b-4bb6-a8b9-f85f5654b0dd
  reason: SuccessfulCreate
  reportingComponent: daemonset-controller
  reportingInstance: ''
  source:
    component: daemonset-controller
  type: Normal
kind: EventList
metadata: {}
