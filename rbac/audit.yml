---
# For readiness_info and budget_info. It only reads, and lacks nodes/proxy, which would permit exec.
# Written by `make generate` from the needs declared in plugins/module_utils/. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodegate-audit
rules:
  - apiGroups: [""]
    resources: [events, namespaces, nodes, pods]
    verbs: [list]
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [list]
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests]
    verbs: [list]
  - apiGroups: [config.openshift.io]
    resources: [clusteroperators, clusterversions]
    verbs: [list]
  - apiGroups: [controlplane.operator.openshift.io]
    resources: [podnetworkconnectivitychecks]
    verbs: [list]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list]
  - apiGroups: [machine.openshift.io]
    resources: [machines, machinesets]
    verbs: [list]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [list]
  - apiGroups: [metal3.io]
    resources: [baremetalhosts]
    verbs: [list]
  # To ask a pod on each node for an answer. It permits a GET to any port of any pod. Without it `traffic` is not
  # proven.
  - apiGroups: [""]
    resources: [pods/proxy]
    verbs: [get]
  # To name the overlay's port.
  - apiGroups: [operator.openshift.io]
    resources: [networks]
    resourceNames: [cluster]
    verbs: [get]
  # To name the pod network's MTU.
  - apiGroups: [config.openshift.io]
    resources: [networks]
    resourceNames: [cluster]
    verbs: [get]
  # To quote and keep containers' logs.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # To see a Lease move when a clock is off.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [watch]
