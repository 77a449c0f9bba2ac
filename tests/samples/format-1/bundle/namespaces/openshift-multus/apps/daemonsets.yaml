apiVersion: apps/v1
items:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: '1'
    creationTimestamp: '2026-12-25T06:58:56Z'
    generation: 1
    name: multus
    namespace: openshift-multus
    resourceVersion: '381'
    uid: 19cae1c5-1dab-43d8-ad63-6db3a80eac42
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: multus
    template:
      metadata:
        labels:
          app: multus
          component: network
      spec:
        containers:
        - image: registry.lab.test/openshift-multus/multus:1
          imagePullPolicy: IfNotPresent
          name: kube-multus
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        hostNetwork: true
        initContainers:
        - image: registry.lab.test/openshift-multus/multus:1
          imagePullPolicy: IfNotPresent
          name: install-cni-plugins
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        nodeSelector:
          kubernetes.io/os: linux
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        tolerations:
        - operator: Exists
    updateStrategy:
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 1
      type: RollingUpdate
  status:
    currentNumberScheduled: 2
    desiredNumberScheduled: 2
    numberAvailable: 2
    numberMisscheduled: 0
    numberReady: 2
    observedGeneration: 1
    updatedNumberScheduled: 2
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: '1'
      networkoperator.openshift.io/non-critical: ''
    creationTimestamp: '2026-12-25T06:58:56Z'
    generation: 1
    name: network-metrics-daemon
    namespace: openshift-multus
    resourceVersion: '377'
    uid: 3c31154f-e990-4399-b9ba-34bfc54dad18
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: network-metrics-daemon
    template:
      metadata:
        labels:
          app: network-metrics-daemon
          component: network
      spec:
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
        nodeSelector:
          kubernetes.io/os: linux
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
        tolerations:
        - operator: Exists
    updateStrategy:
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 1
      type: RollingUpdate
  status:
    currentNumberScheduled: 2
    desiredNumberScheduled: 2
    numberAvailable: 2
    numberMisscheduled: 0
    numberReady: 2
    observedGeneration: 1
    updatedNumberScheduled: 2
kind: DaemonSetList
metadata: {}
