---
# Succeeds where a new volume of the default StorageClass can be attached to the node, mounted and written.
# The claim belongs to the pod, and is removed with it.
apiVersion: v1
kind: Pod
metadata:
  name: volume
spec:
  containers:
    - name: main
      image: registry.access.redhat.com/ubi9/ubi-minimal
      command: [sh, -ec, "echo written > /data/test; sync; cat /data/test"]
      volumeMounts:
        - name: data
          mountPath: /data
  volumes:
    - name: data
      ephemeral:
        volumeClaimTemplate:
          spec:
            accessModes: [ReadWriteOnce]
            resources:
              requests:
                storage: 1Gi
