apiVersion: apps/v1
items:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: '1'
    creationTimestamp: '2026-12-25T06:58:56Z'
    generation: 1
    name: sdn
    namespace: openshift-sdn
    resourceVersion: '390'
    uid: c848226a-5e4f-40e6-8cf2-a4d4c3bcf9af
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: sdn
    template:
      metadata:
        labels:
          app: sdn
          component: network
      spec:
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
        hostNetwork: true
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
    numberAvailable: 1
    numberMisscheduled: 0
    numberReady: 1
    numberUnavailable: 1
    observedGeneration: 1
    updatedNumberScheduled: 2
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: '1'
    creationTimestamp: '2026-12-25T06:58:56Z'
    generation: 1
    name: sdn-controller
    namespace: openshift-sdn
    resourceVersion: '246'
    uid: adcac186-790b-48ec-bb6f-8cce6169351a
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: sdn-controller
    template:
      metadata:
        labels:
          app: sdn-controller
          component: network
      spec:
        containers:
        - image: registry.lab.test/openshift-sdn/sdn-controller:1
          imagePullPolicy: IfNotPresent
          name: sdn-controller
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        hostNetwork: true
        nodeSelector:
          kubernetes.io/os: linux
          node-role.kubernetes.io/master: ''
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
    currentNumberScheduled: 0
    desiredNumberScheduled: 0
    numberMisscheduled: 0
    numberReady: 0
    observedGeneration: 1
kind: DaemonSetList
metadata: {}
