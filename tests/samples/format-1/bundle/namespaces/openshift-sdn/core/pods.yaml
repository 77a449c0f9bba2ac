apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    generateName: sdn-
    generation: 1
    labels:
      app: sdn
      component: network
      controller-revision-hash: 844df5f6fd
      pod-template-generation: '1'
    name: sdn-6w4qv
    namespace: openshift-sdn
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: sdn
      uid: c848226a-5e4f-40e6-8cf2-a4d4c3bcf9af
    resourceVersion: '394'
    uid: 6dc3d657-a2b4-4d4b-86db-922659a9e37d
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
    - image: registry.lab.test/openshift-sdn/sdn:1
      imagePullPolicy: IfNotPresent
      name: sdn
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    - image: registry.lab.test/openshift-sdn/sdn:1
      imagePullPolicy: IfNotPresent
      name: kube-rbac-proxy
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostNetwork: true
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
      lastTransitionTime: '2026-12-25T06:59:03Z'
      status: 'True'
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:59:03Z'
      status: 'False'
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:59:03Z'
      status: 'False'
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: '2026-12-25T06:59:03Z'
      status: 'True'
      type: PodScheduled
    containerStatuses:
    - image: registry.lab.test/openshift-sdn/sdn:1
      imageID: registry.lab.test/openshift-sdn/sdn:1@sha256:0000000000000000000000000000000000000000000000000000000000000000
      lastState:
        terminated:
          exitCode: 1
          finishedAt: '2026-12-25T06:59:03Z'
          reason: Error
          startedAt: '2026-12-25T06:59:03Z'
      name: sdn
      ready: false
      restartCount: 6
      started: false
      state:
        waiting:
          message: back-off 40s restarting failed container=sdn pod=sdn-6w4qv
          reason: CrashLoopBackOff
    - image: registry.lab.test/openshift-sdn/sdn:1
      imageID: registry.lab.test/openshift-sdn/sdn:1@sha256:0000000000000000000000000000000000000000000000000000000000000000
      lastState: {}
      name: kube-rbac-proxy
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: '2026-12-25T06:59:03Z'
    hostIP: 192.0.2.11
    phase: Running
    qosClass: BestEffort
    startTime: '2026-12-25T06:58:57Z'
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    labels:
      app: sdn
      component: network
      controller-revision-hash: 844df5f6fd
      pod-template-generation: '1'
    name: sdn-hjdvj
    namespace: openshift-sdn
    ownerReferences:
    - kind: DaemonSet
      name: sdn
    resourceVersion: '389'
    uid: 36d61749-d59a-44ed-be2f-3f06327bedc0
  spec:
    hostNetwork: true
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
