apiVersion: v1
items:
- action: Binding
  apiVersion: v1
  eventTime: '2026-12-25T06:58:57.765691Z'
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: sdn-6w4qv
    namespace: openshift-sdn
    resourceVersion: '308'
    uid: 6dc3d657-a2b4-4d4b-86db-922659a9e37d
  kind: Event
  lastTimestamp: null
  message: Successfully assigned openshift-sdn/sdn-6w4qv to broken
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: sdn-6w4qv.18f46cf1fa0c698d
    namespace: openshift-sdn
    resourceVersion: '338'
    uid: 475a0fb6-10d1-4df2-859e-45f4941aaf5b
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
    fieldPath: spec.containers{sdn}
    kind: Pod
    name: sdn-6w4qv
    namespace: openshift-sdn
    uid: 6dc3d657-a2b4-4d4b-86db-922659a9e37d
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: Pulling image "registry.lab.test/openshift-sdn/sdn:1"
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: sdn-6w4qv.18f46cf1fe71cfdd
    namespace: openshift-sdn
    resourceVersion: '347'
    uid: 76919aed-0ae1-48f7-ae37-32eb06701458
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
    fieldPath: spec.containers{sdn}
    kind: Pod
    name: sdn-6w4qv
    namespace: openshift-sdn
    uid: 6dc3d657-a2b4-4d4b-86db-922659a9e37d
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: Successfully pulled image "registry.lab.test/openshift-sdn/sdn:1" in 1.2s
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: sdn-6w4qv.18f46cf1ff44b281
    namespace: openshift-sdn
    resourceVersion: '348'
    uid: bd966991-cefd-469a-8b14-0dcadf185690
  reason: Pulled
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
    fieldPath: spec.containers{sdn}
    kind: Pod
    name: sdn-6w4qv
    namespace: openshift-sdn
    uid: 6dc3d657-a2b4-4d4b-86db-922659a9e37d
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: Back-off restarting failed container
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: sdn-6w4qv.18f46cf20058127e
    namespace: openshift-sdn
    resourceVersion: '354'
    uid: db4e9abe-a584-49e2-8be8-e6d6b0c89c22
  reason: BackOff
  reportingComponent: ''
  reportingInstance: ''
  source:
    component: kubelet
    host: broken
  type: Warning
- action: Binding
  apiVersion: v1
  eventTime: '2026-12-25T06:58:57.742754Z'
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: sdn-hjdvj
    namespace: openshift-sdn
    resourceVersion: '316'
    uid: 36d61749-d59a-44ed-be2f-3f06327bedc0
  kind: Event
  lastTimestamp: null
  message: Successfully assigned openshift-sdn/sdn-hjdvj to quick
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: sdn-hjdvj.18f46cf1f8ae664a
    namespace: openshift-sdn
    resourceVersion: '329'
    uid: a4729a54-f43b-49bd-a073-b5e0672f9a92
  reason: Scheduled
  reportingComponent: default-scheduler
  reportingInstance: default-scheduler-vm
  source: {}
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:59Z'
  involvedObject:
    apiVersion: v1
    fieldPath: spec.containers{sdn}
    kind: Pod
    name: sdn-hjdvj
    namespace: openshift-sdn
    uid: 36d61749-d59a-44ed-be2f-3f06327bedc0
  kind: Event
  lastTimestamp: '2026-12-25T06:58:59Z'
  message: Pulling image "registry.lab.test/openshift-sdn/sdn:1"
  metadata:
    creationTimestamp: '2026-12-25T06:58:59Z'
    name: sdn-hjdvj.18f46cf261f53e1c
    namespace: openshift-sdn
    resourceVersion: '385'
    uid: 119da7af-d14a-4f94-ace4-8eb224faa0c1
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
    fieldPath: spec.containers{sdn}
    kind: Pod
    name: sdn-hjdvj
    namespace: openshift-sdn
    uid: 36d61749-d59a-44ed-be2f-3f06327bedc0
  kind: Event
  lastTimestamp: '2026-12-25T06:58:59Z'
  message: Successfully pulled image "registry.lab.test/openshift-sdn/sdn:1" in 1.2s
  metadata:
    creationTimestamp: '2026-12-25T06:58:59Z'
    name: sdn-hjdvj.18f46cf26258f196
    namespace: openshift-sdn
    resourceVersion: '387'
    uid: cb82f450-a81d-492b-ba99-c93bbb5f7011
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
    name: sdn
    namespace: openshift-sdn
    resourceVersion: '243'
    uid: c848226a-5e4f-40e6-8cf2-a4d4c3bcf9af
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'Created pod: sdn-6w4qv'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: sdn.18f46cf1f5e033c3
    namespace: openshift-sdn
    resourceVersion: '321'
    uid: f42d0d0f-0281-4eef-bd0c-6ee85d5f5986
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
    name: sdn
    namespace: openshift-sdn
    resourceVersion: '243'
    uid: c848226a-5e4f-40e6-8cf2-a4d4c3bcf9af
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'Created pod: sdn-hjdvj'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: sdn.18f46cf1f7b32f58
    namespace: openshift-sdn
    resourceVersion: '337'
    uid: 1a9fc2a2-fbe1-4700-9735-9c0c3eb3b3c4
  reason: SuccessfulCreate
  reportingComponent: daemonset-controller
  reportingInstance: ''
  source:
    component: daemonset-controller
  type: Normal
kind: EventList
metadata: {}
