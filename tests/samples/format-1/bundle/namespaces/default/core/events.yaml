apiVersion: v1
items:
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:57Z'
  involvedObject:
    apiVersion: v1
    kind: Node
    name: broken
    uid: 4632af39-5948-4ef8-81bf-e7131a86d139
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'Node broken event: Registered Node broken in Controller'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: broken.18f46cf1f0e1445f
    namespace: default
    resourceVersion: '300'
    uid: d0ca87aa-45f2-467c-9272-6234536afd5b
  reason: RegisteredNode
  reportingComponent: node-controller
  reportingInstance: ''
  source:
    component: node-controller
  type: Normal
- apiVersion: v1
  count: 1
  eventTime: null
  firstTimestamp: '2026-12-25T06:58:57Z'
  involvedObject:
    apiVersion: v1
    kind: Node
    name: quick
    uid: e193c5f9-cd09-449c-8a69-3392e441e329
  kind: Event
  lastTimestamp: '2026-12-25T06:58:57Z'
  message: 'Node quick event: Registered Node quick in Controller'
  metadata:
    creationTimestamp: '2026-12-25T06:58:57Z'
    name: quick.18f46cf1f0e351c6
    namespace: default
    resourceVersion: '311'
    uid: 1ed1aa97-8b24-43ad-a2b5-dfa50b7d22fa
  reason: RegisteredNode
  reportingComponent: node-controller
  reportingInstance: ''
  source:
    component: node-controller
  type: Normal
kind: EventList
metadata: {}
