---
# For machinesets, in addition to nodegate-gate. Only `replicas` needs its last rule.
# Written by `make generate` from the needs declared in plugins/module_utils/. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodegate-machines
rules:
  - apiGroups: [machine.openshift.io]
    resources: [machines, machinesets]
    verbs: [list, watch]
  - apiGroups: [metal3.io]
    resources: [baremetalhosts]
    verbs: [list, watch]
  # To scale a set up.
  - apiGroups: [machine.openshift.io]
    resources: [machinesets/scale]
    verbs: [update]
