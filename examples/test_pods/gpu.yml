---
# Succeeds where the node can hand a GPU to a pod, and the driver answers in it.
apiVersion: v1
kind: Pod
metadata:
  name: gpu
spec:
  containers:
    - name: main
      image: registry.access.redhat.com/ubi9/ubi-minimal
      command: [nvidia-smi, --list-gpus]  # NVIDIA's runtime puts it into the container
      env:
        - name: NVIDIA_DRIVER_CAPABILITIES
          value: utility
      resources:
        limits:
          nvidia.com/gpu: 1
