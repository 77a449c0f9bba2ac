apiVersion: v1
kind: Namespace
metadata:
  name: openshift-network-operator
