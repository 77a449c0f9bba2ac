apiVersion: v1
items:
- action: Binding
  apiVersion: v1
  eventTime: '2026-12-25T06:58:57.576325Z'
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: multus-q9z6v
    namespace: openshift-multus
    resourceVersion: '283'
    uid: c4958d11-3b84-47bd-9012-1cdef1736f31
  kind: Event
  lastTimestamp: null
  message: Successfully assigned openshift-multus/multus-q9z6v to quick
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: multus-q9z6v.18f46cf1eec2f67b
    namespace: openshift-multus
    resourceVersion: '294'
    uid: d6f56483-ec1d-4f43-86cb-5f412d70c609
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
    fieldPath: spec.initContainers{install-cni-plugins}
    kind: Pod
    name: multus-q9z6v
    namespace: openshift-multus
    uid: c4958d11-3b84-47bd-9012-1cdef1736f31
  kind: Event
  lastTimestamp: '2026-12-25T06:58:59Z'
  message: Pulling image "registry.lab.test/openshift-multus/multus:1"
  metadata:
    creationTimestamp: '2026-12-25T06:58:59Z'
    name: multus-q9z6v.18f46cf25f8dd08d
    namespace: openshift-multus
    resourceVersion: '375'
    uid: b82d3530-1bb0-43a3-afbf-4d0e79869647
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
    fieldPath: spec.initContainers{install-cni-plugins}
    kind: Pod
    name: multus-q9z6v
    namespace: openshift-multus
    uid: c4958d11-3b84-47bd-9012-1cdef1736f31
  kind: Event
  lastTimestamp: '2026-12-25T06:58:59Z'
  message: Successfully pulled image "registry.lab.test/openshift-multus/multus:1" in 1.2s
  metadata:
    creationTimestamp: '2026-12-25T06:58:59Z'
    name: multus-q9z6v.18f46cf25fddff6e
    namespace: openshift-multus
    resourceVersion: '376'
    uid: 2250976c-71fc-4b50-b101-bed99c72af8e
  reason: Pulled
  reportingComponent: ''
  reportingInstance: ''
  source:
    component: kubelet
    host: quick
  type: Normal
- action: Binding
  apiVersion: v1
  eventTime: '2026-12-25T06:58:57.855738Z'
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: multus-txtc5
    namespace: openshift-multus
    resourceVersion: '327'
    uid: 97d723e1-084e-4fc3-841e-c6c8e93db178
  kind: Event
  lastTimestamp: null
  message: Successfully assigned openshift-multus/multus-txtc5 to broken
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: multus-txtc5.18f46cf1ff6a69dc
    namespace: openshift-multus
    resourceVersion: '350'
    uid: 7b0e329d-08bd-4fa9-925d-61a677db5659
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
    fieldPath: spec.initContainers{install-cni-plugins}
    kind: Pod
    name: multus-txtc5
    namespace: openshift-multus
    uid: 97d723e1-084e-4fc3-841e-c6c8e93db178
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: Pulling image "registry.lab.test/openshift-multus/multus:1"
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: multus-txtc5.18f46cf202290599
    namespace: openshift-multus
    resourceVersion: '357'
    uid: a0f2786a-7752-4d31-9a44-8674e42afe4f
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
    fieldPath: spec.initContainers{install-cni-plugins}
    kind: Pod
    name: multus-txtc5
    namespace: openshift-multus
    uid: 97d723e1-084e-4fc3-841e-c6c8e93db178
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: Successfully pulled image "registry.lab.test/openshift-multus/multus:1" in 1.2s
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: multus-txtc5.18f46cf2026cb146
    namespace: openshift-multus
    resourceVersion: '359'
    uid: d66c60eb-8594-4da8-ae40-a9f45c5e00a6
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
    apiVersion: apps/v1
    kind: DaemonSet
    name: multus
    namespace: openshift-multus
    resourceVersion: '249'
    uid: 19cae1c5-1dab-43d8-ad63-6db3a80eac42
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'Created pod: multus-q9z6v'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: multus.18f46cf1eacbd81e
    namespace: openshift-multus
    resourceVersion: '301'
    uid: b0538106-01f8-4669-a2bb-eeaeb626eaae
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
    name: multus
    namespace: openshift-multus
    resourceVersion: '287'
    uid: 19cae1c5-1dab-43d8-ad63-6db3a80eac42
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'Created pod: multus-txtc5'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: multus.18f46cf1fbce37a5
    namespace: openshift-multus
    resourceVersion: '340'
    uid: fee6a8c5-3c5f-43d4-bead-e09e696ff7f8
  reason: SuccessfulCreate
  reportingComponent: daemonset-controller
  reportingInstance: ''
  source:
    component: daemonset-controller
  type: Normal
- action: Binding
  apiVersion: v1
  eventTime: '2026-12-25T06:58:57.859675Z'
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: network-metrics-daemon-9x9z9
    namespace: openshift-multus
    resourceVersion: '328'
    uid: 7e121ffa-1e80-4ccb-b6cb-77d061a59587
  kind: Event
  lastTimestamp: null
  message: Successfully assigned openshift-multus/network-metrics-daemon-9x9z9 to broken
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-metrics-daemon-9x9z9.18f46cf1ffa66d39
    namespace: openshift-multus
    resourceVersion: '349'
    uid: 4f7768b7-79dc-4664-981d-43184c0a97ca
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
    name: network-metrics-daemon-9x9z9
    namespace: openshift-multus
    uid: 7e121ffa-1e80-4ccb-b6cb-77d061a59587
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'network is not ready: container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: No CNI configuration file in /etc/kubernetes/cni/net.d/. Has your network provider started?'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-metrics-daemon-9x9z9.18f46cf2035c8853
    namespace: openshift-multus
    resourceVersion: '362'
    uid: 60188dd7-90d1-4dc8-b533-8c7cc77c668a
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
    fieldPath: spec.containers{network-metrics-daemon}
    kind: Pod
    name: network-metrics-daemon-9x9z9
    namespace: openshift-multus
    uid: 7e121ffa-1e80-4ccb-b6cb-77d061a59587
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: Pulling image "registry.lab.test/openshift-multus/network-metrics-daemon:1"
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-metrics-daemon-9x9z9.18f46cf203e53d63
    namespace: openshift-multus
    resourceVersion: '364'
    uid: c4c8f790-c719-4514-9f74-0d6a2dc4c1fd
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
    fieldPath: spec.containers{network-metrics-daemon}
    kind: Pod
    name: network-metrics-daemon-9x9z9
    namespace: openshift-multus
    uid: 7e121ffa-1e80-4ccb-b6cb-77d061a59587
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: Successfully pulled image "registry.lab.test/openshift-multus/network-metrics-daemon:1" in 1.2s
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-metrics-daemon-9x9z9.18f46cf204cbafb3
    namespace: openshift-multus
    resourceVersion: '365'
    uid: 88fac226-df94-4a05-b598-6e2b0e2acb7f
  reason: Pulled
  reportingComponent: ''
  reportingInstance: ''
  source:
    component: kubelet
    host: broken
  type: Normal
- action: Binding
  apiVersion: v1
  eventTime: '2026-12-25T06:58:57.520168Z'
  firstTimestamp: null
  involvedObject:
    apiVersion: v1
    kind: Pod
    name: network-metrics-daemon-zhgww
    namespace: openshift-multus
    resourceVersion: '280'
    uid: 61417568-417d-4845-a9de-8abb317d4cde
  kind: Event
  lastTimestamp: null
  message: Successfully assigned openshift-multus/network-metrics-daemon-zhgww to quick
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-metrics-daemon-zhgww.18f46cf1eb6a42e1
    namespace: openshift-multus
    resourceVersion: '295'
    uid: 9680f879-0397-4971-b4cf-f1d21156f0c0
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
    name: network-metrics-daemon-zhgww
    namespace: openshift-multus
    uid: 61417568-417d-4845-a9de-8abb317d4cde
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'network is not ready: container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:Network plugin returns error: No CNI configuration file in /etc/kubernetes/cni/net.d/. Has your network provider started?'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-metrics-daemon-zhgww.18f46cf1ef672c30
    namespace: openshift-multus
    resourceVersion: '296'
    uid: 5d5fec78-41f6-4bd7-8ebb-a23ff858ef30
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
    fieldPath: spec.containers{network-metrics-daemon}
    kind: Pod
    name: network-metrics-daemon-zhgww
    namespace: openshift-multus
    uid: 61417568-417d-4845-a9de-8abb317d4cde
  kind: Event
  lastTimestamp: '2026-12-25T06:58:59Z'
  message: Pulling image "registry.lab.test/openshift-multus/network-metrics-daemon:1"
  metadata:
    creationTimestamp: '2026-12-25T06:58:59Z'
    name: network-metrics-daemon-zhgww.18f46cf25eac8cfc
    namespace: openshift-multus
    resourceVersion: '372'
    uid: 7c8ee16d-083d-4a38-950e-8808e5de239c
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
    fieldPath: spec.containers{network-metrics-daemon}
    kind: Pod
    name: network-metrics-daemon-zhgww
    namespace: openshift-multus
    uid: 61417568-417d-4845-a9de-8abb317d4cde
  kind: Event
  lastTimestamp: '2026-12-25T06:58:59Z'
  message: Successfully pulled image "registry.lab.test/openshift-multus/network-metrics-daemon:1" in 1.2s
  metadata:
    creationTimestamp: '2026-12-25T06:58:59Z'
    name: network-metrics-daemon-zhgww.18f46cf25ee131df
    namespace: openshift-multus
    resourceVersion: '373'
    uid: 6a7703db-7679-4f98-837e-081e2a143a4a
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
    name: network-metrics-daemon
    namespace: openshift-multus
    resourceVersion: '254'
    uid: 3c31154f-e990-4399-b9ba-34bfc54dad18
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'Created pod: network-metrics-daemon-zhgww'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-metrics-daemon.18f46cf1eabed6aa
    namespace: openshift-multus
    resourceVersion: '290'
    uid: a4441383-23b6-4c88-b6bf-347e7a09359a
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
    name: network-metrics-daemon
    namespace: openshift-multus
    resourceVersion: '291'
    uid: 3c31154f-e990-4399-b9ba-34bfc54dad18
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'Created pod: network-metrics-daemon-9x9z9'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: network-metrics-daemon.18f46cf1fbef3412
    namespace: openshift-multus
    resourceVersion: '346'
    uid: 555c1065-02ee-49ab-90fa-32d288cfd71c
  reason: SuccessfulCreate
  reportingComponent: daemonset-controller
  reportingInstance: ''
  source:
    component: daemonset-controller
  type: Normal
kind: EventList
metadata: {}
