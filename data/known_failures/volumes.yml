---
# Volumes and CSI drivers.

- code: csi-node-uninitialized
  meaning: the kubelet cannot create its CSINode object, and stays not ready
  advice: Check that the kubelet's name is its certificate's, and that it is not newer than the API server.
  pattern:
    - failed to initialize CSINode after retrying
    - failed to initialize CSINodeInfo
  sample: 'Failed to initialize CSINodeInfo: error updating CSINode annotation: timed out waiting for the condition'
  source: 'kubernetes/kubernetes: pkg/volume/csi/csi_plugin.go'
  where: [kubelet, node]
  stops: ready
  depth: symptom
  must_last: true

- code: mount-not-shared
  meaning: a host path is not on a shared mount, which the pod's mount propagation needs
  advice: 'On the host: mount --make-rshared /'
  pattern:
    - but it is not a shared mount
    - but it is not a shared or slave mount
  sample: path "/sys/fs/bpf" is mounted on "/sys" but it is not a shared mount
  source: 'containerd/containerd: internal/cri/opts/spec_linux_opts.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods

- code: host-path-missing
  meaning: a path that the pod mounts from the host is missing there, or is of another type
  advice: Create the path on the host, or install what provides it.
  pattern: hostPath type check failed
  sample: 'MountVolume.SetUp failed for volume "xtables-lock" : hostPath type check failed: /run/xtables.lock
    is not a file'
  source: 'kubernetes/kubernetes: pkg/volume/hostpath/host_path.go'
  where: [kubelet, event]
  stops: pods
  depth: link
  must_last: true

- code: csi-registration-failing
  meaning: a CSI driver cannot register the node
  advice: Read the log of the driver's node pod. On vSphere, check the VM's UUID and disk.EnableUUID.
  pattern:
    - RegisterPlugin error
    - registration process failed with error
  sample: 'Registration process failed with error: RegisterPlugin error -- plugin registration failed with err:
    rpc error: code = Internal desc = failed to get node info'
  source: 'kubernetes/kubernetes: pkg/kubelet/pluginmanager/operationexecutor/operation_generator.go'
  where: [kubelet, container]
  stops: pods
  depth: link
  must_last: true
