apiVersion: v1
items: []
kind: PodList
metadata: {}
