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
    kubernetes.io/hostname: quick
    kubernetes.io/os: linux
    node-role.kubernetes.io/worker: ''
  name: quick
  resourceVersion: '371'
  uid: e193c5f9-cd09-449c-8a69-3392e441e329
spec: {}
status:
  addresses:
  - address: 192.0.2.10
    type: InternalIP
  - address: quick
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
  - lastHeartbeatTime: '2026-12-25T06:58:58Z'
    lastTransitionTime: '2026-12-25T06:58:58Z'
    reason: KubeletHasSufficientMemory
    status: 'False'
    type: MemoryPressure
  - lastHeartbeatTime: '2026-12-25T06:58:58Z'
    lastTransitionTime: '2026-12-25T06:58:58Z'
    reason: KubeletHasNoDiskPressure
    status: 'False'
    type: DiskPressure
  - lastHeartbeatTime: '2026-12-25T06:58:58Z'
    lastTransitionTime: '2026-12-25T06:58:58Z'
    reason: KubeletHasSufficientPID
    status: 'False'
    type: PIDPressure
  - lastHeartbeatTime: '2026-12-25T06:58:58Z'
    lastTransitionTime: '2026-12-25T06:58:58Z'
    message: kubelet is posting ready status
    reason: KubeletReady
    status: 'True'
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 13851
  nodeInfo:
    architecture: amd64
    bootID: 52b50741-d31c-42a2-99f2-b86d0c6d4840
    containerRuntimeVersion: cri-o://1.34.0
    kernelVersion: 3.10.0-1160.el7.x86_64
    kubeProxyVersion: ''
    kubeletVersion: v1.34.0
    machineID: ''
    operatingSystem: linux
    osImage: Red Hat Enterprise Linux Server 7.9 (Maipo)
    systemUUID: ''
