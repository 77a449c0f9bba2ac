apiVersion: coordination.k8s.io/v1
items:
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: broken
    namespace: kube-node-lease
    resourceVersion: '293'
    uid: a7c44f16-7ea9-40eb-aaea-0c0082a2c9d5
  spec:
    holderIdentity: broken
    leaseDurationSeconds: 40
    renewTime: '2026-12-25T06:58:57.505649Z'
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: quick
    namespace: kube-node-lease
    resourceVersion: '285'
    uid: aac29d5f-b7aa-4343-a543-d871326c331e
  spec:
    holderIdentity: quick
    leaseDurationSeconds: 40
    renewTime: '2026-12-25T06:58:57.484620Z'
kind: LeaseList
metadata: {}
