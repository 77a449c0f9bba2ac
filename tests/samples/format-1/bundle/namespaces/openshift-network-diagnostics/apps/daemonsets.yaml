apiVersion: apps/v1
items:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: '1'
    creationTimestamp: '2026-12-25T06:58:56Z'
    generation: 1
    name: network-check-target
    namespace: openshift-network-diagnostics
    resourceVersion: '386'
    uid: d99ad76b-d1ee-4f78-8c37-7575474e4afe
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: network-check-target
    template:
      metadata:
        labels:
          app: network-check-target
          component: network
      spec:
        containers:
        - image: registry.lab.test/openshift-network-diagnostics/network-check-target:1
          imagePullPolicy: IfNotPresent
          name: network-check-target-container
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
