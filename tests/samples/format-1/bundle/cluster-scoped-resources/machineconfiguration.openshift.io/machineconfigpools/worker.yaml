apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  creationTimestamp: '2026-12-25T06:58:56Z'
  generation: 1
  name: worker
  resourceVersion: '266'
  uid: b049120a-4c9d-48bc-aa9f-e9a1c7a9e2ad
spec:
  configuration:
    name: rendered-worker-1
  nodeSelector:
    matchLabels:
      node-role.kubernetes.io/worker: ''
  paused: false
status:
  conditions:
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'True'
    type: Updated
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'False'
    type: Updating
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'False'
    type: NodeDegraded
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'False'
    type: RenderDegraded
  - lastTransitionTime: '2026-12-25T06:58:56Z'
    status: 'False'
    type: Degraded
  configuration:
    name: rendered-worker-1
  degradedMachineCount: 0
  machineCount: 0
  observedGeneration: 1
  readyMachineCount: 0
  unavailableMachineCount: 0
  updatedMachineCount: 0
