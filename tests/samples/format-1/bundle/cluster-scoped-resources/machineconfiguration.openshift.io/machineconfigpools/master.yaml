apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata:
  creationTimestamp: '2026-12-25T06:58:56Z'
  generation: 1
  name: master
  resourceVersion: '268'
  uid: 527c50b4-ffe1-4f2c-a830-ba88b748084f
spec:
  configuration:
    name: rendered-master-1
  nodeSelector:
    matchLabels:
      node-role.kubernetes.io/master: ''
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
    name: rendered-master-1
  degradedMachineCount: 0
  machineCount: 0
  observedGeneration: 1
  readyMachineCount: 0
  unavailableMachineCount: 0
  updatedMachineCount: 0
