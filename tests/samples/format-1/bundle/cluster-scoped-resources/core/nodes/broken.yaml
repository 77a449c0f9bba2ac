apiVersion: v1
kind: Node
metadata:
  annotations:
    machineconfiguration.openshift.io/currentConfig: rendered-worker-1
    machineconfiguration.openshift.io/desiredConfig: rendered-worker-1
    machineconfiguration.openshift.io/reason: ''
    machineconfiguration.openshift.io/state: Done
  creationTimestamp: '2026-12-25T06:58:57Z'
  labels:
    beta.kubernetes.io/arch: amd64
    beta.kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: broken
    kubernetes.io/os: linux
    node-role.kubernetes.io/worker: ''
  name: broken
  resourceVersion: '313'
  uid: 4632af39-5948-4ef8-81bf-e7131a86d139
spec: {}
status:
  addresses:
  - address: 192.0.2.11
    type: InternalIP
  - address: broken
    type: Hostname
  allocatable:
    cpu: '8'
    ephemeral-storage: 120Gi
    memory: 32Gi
    pods: '250'
  capacity:
    cpu: '8'
    ephemeral-storage: 120Gi
    memory: 32Gi
    pods: '250'
  conditions:
  - lastHeartbeatTime: '2026-12-25T06:58:57Z'
    lastTransitionTime: '2026-12-25T06:58:57Z'
    reason: KubeletHasSufficientMemory
    status: 'False'
    type: MemoryPressure
  - lastHeartbeatTime: '2026-12-25T06:58:57Z'
    lastTransitionTime: '2026-12-25T06:58:57Z'
    reason: KubeletHasNoDiskPressure
    status: 'False'
    type: DiskPressure
  - lastHeartbeatTime: '2026-12-25T06:58:57Z'
    lastTransitionTime: '2026-12-25T06:58:57Z'
    reason: KubeletHasSufficientPID
    status: 'False'
    type: PIDPressure
  - lastHeartbeatTime: '2026-12-25T06:58:57Z'
    lastTransitionTime: '2026-12-25T06:58:57Z'
    message: kubelet is posting ready status
    reason: KubeletReady
    status: 'True'
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 12504
  nodeInfo:
    architecture: amd64
    bootID: bb61a9a3-9610-4b1b-b235-555082c3e975
    containerRuntimeVersion: cri-o://1.34.0
    kernelVersion: 3.10.0-1160.el7.x86_64
    kubeProxyVersion: ''
    kubeletVersion: v1.34.0
    machineID: ''
    operatingSystem: linux
    osImage: Red Hat Enterprise Linux Server 7.9 (Maipo)
    systemUUID: ''
