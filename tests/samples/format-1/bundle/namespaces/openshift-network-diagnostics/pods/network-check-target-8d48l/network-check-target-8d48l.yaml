apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: '2026-12-25T06:58:57Z'
  generateName: network-check-target-
  generation: 1
  labels:
    app: network-check-target
    component: network
    controller-revision-hash: 86dff8cfc6
    pod-template-generation: '1'
  name: network-check-target-8d48l
  namespace: openshift-network-diagnostics
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: DaemonSet
    name: network-check-target
    uid: d99ad76b-d1ee-4f78-8c37-7575474e4afe
  resourceVersion: '339'
  uid: de34dfef-30d6-49db-b1d6-a2bcb9ace610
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
  - image: registry.lab.test/openshift-network-diagnostics/network-check-target:1
    imagePullPolicy: IfNotPresent
    name: network-check-target-container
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
  - image: registry.lab.test/openshift-network-diagnostics/network-check-target:1
    imageID: registry.lab.test/openshift-network-diagnostics/network-check-target:1@sha256:0000000000000000000000000000000000000000000000000000000000000000
    lastState: {}
    name: network-check-target-container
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
