apiVersion: v1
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
