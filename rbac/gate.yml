---
# For the waiting modules, diagnostics, the preflight, the roles and the drop-in.
# Written by `make generate` from the needs declared in plugins/module_utils/. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nodegate-gate
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list]
  - apiGroups: [""]
    resources: [events, nodes, pods]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [endpoints, services]
    resourceNames: [kubernetes]
    verbs: [list]
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [list, watch]
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests]
    verbs: [list, watch]
  - apiGroups: [config.openshift.io]
    resources: [clusteroperators, clusterversions]
    verbs: [list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch]
  - apiGroups: [machineconfiguration.openshift.io]
    resources: [machineconfigpools]
    verbs: [list, watch]
  # For the preflight's check `hosts`.
  - apiGroups: [config.openshift.io]
    resources: [imagedigestmirrorsets]
    verbs: [list]
  # For the preflight's check `hosts`.
  - apiGroups: [config.openshift.io]
    resources: [proxies]
    resourceNames: [cluster]
    verbs: [get]
  # For the preflight's check `hosts`.
  - apiGroups: [operator.openshift.io]
    resources: [imagecontentsourcepolicies]
    verbs: [list]
  # Only CSRs of kubelets.
  - apiGroups: [certificates.k8s.io]
    resources: [signers]
    resourceNames: [kubernetes.io/kube-apiserver-client-kubelet, kubernetes.io/kubelet-serving]
    verbs: [approve]
  # To approve CSRs.
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests/approval]
    verbs: [update]
  # To ask a pod on each node for an answer. It permits a GET to any port of any pod. Without it `traffic` is not
  # proven.
  - apiGroups: [""]
    resources: [pods/proxy]
    verbs: [get]
  # To ask kubelets whether they serve, and for their journals. It also permits exec in any pod. Without it the
  # gate checks only CSRs, and `serving` is not proven.
  - apiGroups: [""]
    resources: [nodes/proxy]
    verbs: [get]
  # To keep the cluster's own addresses out of certificates.
  - apiGroups: [config.openshift.io]
    resources: [infrastructures, networks]
    resourceNames: [cluster]
    verbs: [get]
  # To name the overlay's port.
  - apiGroups: [operator.openshift.io]
    resources: [networks]
    resourceNames: [cluster]
    verbs: [get]
  # To quote and keep containers' logs.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
