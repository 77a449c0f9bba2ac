apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    generateName: multus-
    generation: 1
    labels:
      app: multus
      component: network
      controller-revision-hash: 8bc97665
      pod-template-generation: '1'
    name: multus-txtc5
    namespace: openshift-multus
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: multus
      uid: 19cae1c5-1dab-43d8-ad63-6db3a80eac42
    resourceVersion: '360'
    uid: 97d723e1-084e-4fc3-841e-c6c8e93db178
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - broken
    containers:
    - image: registry.lab.test/openshift-multus/multus:1
      imagePullPolicy: IfNotPresent
      name: kube-multus
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostNetwork: true
    initContainers:
    - image: registry.lab.test/openshift-multus/multus:1
      imagePullPolicy: IfNotPresent
      name: install-cni-plugins
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    nodeName: broken
    nodeSelector:
      kubernetes.io/os: linux
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - operator: Exists
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/disk-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/memory-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/pid-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/network-unavailable
      operator: Exists
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:58:57Z'
      status: 'True'
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:58:57Z'
      status: 'True'
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:58:57Z'
      status: 'True'
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:58:57Z'
      status: 'True'
      type: PodScheduled
    containerStatuses:
    - image: registry.lab.test/openshift-multus/multus:1
      imageID: registry.lab.test/openshift-multus/multus:1@sha256:0000000000000000000000000000000000000000000000000000000000000000
      lastState: {}
      name: kube-multus
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: '2026-12-25T06:58:57Z'
    hostIP: 192.0.2.11
    initContainerStatuses:
    - image: registry.lab.test/openshift-multus/multus:1
      imageID: registry.lab.test/openshift-multus/multus:1@sha256:0000000000000000000000000000000000000000000000000000000000000000
      lastState: {}
      name: install-cni-plugins
      ready: true
      restartCount: 0
      state:
        terminated:
          exitCode: 0
          finishedAt: '2026-12-25T06:58:57Z'
          reason: Completed
          startedAt: '2026-12-25T06:58:57Z'
    phase: Running
    qosClass: BestEffort
    startTime: '2026-12-25T06:58:57Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    generateName: network-metrics-daemon-
    generation: 1
    labels:
      app: network-metrics-daemon
      component: network
      controller-revision-hash: 9c45ffdf
      pod-template-generation: '1'
    name: network-metrics-daemon-9x9z9
    namespace: openshift-multus
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: network-metrics-daemon
      uid: 3c31154f-e990-4399-b9ba-34bfc54dad18
    resourceVersion: '367'
    uid: 7e121ffa-1e80-4ccb-b6cb-77d061a59587
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - broken
    containers:
    - image: registry.lab.test/openshift-multus/network-metrics-daemon:1
      imagePullPolicy: IfNotPresent
      name: network-metrics-daemon
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    - image: registry.lab.test/openshift-multus/network-metrics-daemon:1
      imagePullPolicy: IfNotPresent
      name: kube-rbac-proxy
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: broken
    nodeSelector:
      kubernetes.io/os: linux
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - operator: Exists
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/disk-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/memory-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/pid-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      operator: Exists
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:58:57Z'
      status: 'True'
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:58:57Z'
      status: 'True'
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:58:57Z'
      status: 'True'
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:58:57Z'
      status: 'True'
      type: PodScheduled
    containerStatuses:
    - image: registry.lab.test/openshift-multus/network-metrics-daemon:1
      imageID: registry.lab.test/openshift-multus/network-metrics-daemon:1@sha256:0000000000000000000000000000000000000000000000000000000000000000
      lastState: {}
      name: network-metrics-daemon
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: '2026-12-25T06:58:57Z'
    - image: registry.lab.test/openshift-multus/network-metrics-daemon:1
      imageID: registry.lab.test/openshift-multus/network-metrics-daemon:1@sha256:0000000000000000000000000000000000000000000000000000000000000000
      lastState: {}
      name: kube-rbac-proxy
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: '2026-12-25T06:58:57Z'
    hostIP: 192.0.2.11
    phase: Running
    qosClass: BestEffort
    startTime: '2026-12-25T06:58:57Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    labels:
      app: multus
      component: network
      controller-revision-hash: 8bc97665
      pod-template-generation: '1'
    name: multus-q9z6v
    namespace: openshift-multus
    ownerReferences:
    - kind: DaemonSet
      name: multus
    resourceVersion: '379'
    uid: c4958d11-3b84-47bd-9012-1cdef1736f31
  spec:
    hostNetwork: true
    nodeName: quick
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T06:58:59Z'
      status: 'True'
      type: Ready
    initContainerStatuses:
    - name: install-cni-plugins
      state:
        terminated:
          exitCode: 0
    phase: Running
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    labels:
      app: network-metrics-daemon
      component: network
      controller-revision-hash: 9c45ffdf
      pod-template-generation: '1'
    name: network-metrics-daemon-zhgww
    namespace: openshift-multus
    ownerReferences:
    - kind: DaemonSet
      name: network-metrics-daemon
    resourceVersion: '374'
    uid: 61417568-417d-4845-a9de-8abb317d4cde
  spec:
    nodeName: quick
  status:
    conditions:
    - lastTransitionTime: '2026-12-25T06:58:59Z'
      status: 'True'
      type: Ready
    initContainerStatuses: []
    phase: Running
kind: PodList
metadata: {}
