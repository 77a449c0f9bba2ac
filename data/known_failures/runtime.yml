---
# The container runtime: CRI-O, containerd, and runc or crun below them.

- code: oci-runtime-missing
  meaning: 'the container runtime lacks a program that it is set to use: runc, crun, conmon or its shim is not
    installed'
  advice: Install the package that the line names, and restart the runtime.
  pattern:
    - runtime validation*not found in $PATH
    - invalid runtime_path for runtime
    - 'exec: runc: executable file not found'
    - 'exec: crun: executable file not found'
    - 'exec: conmon: executable file not found'
    - 'exec: pinns: executable file not found'
    - binary not installed containerd-shim
    - monitor fields translation
    - conmon validation
  unless:
    - level=warning
    - is being ignored due to
  sample: 'validating runtime config: runtime validation: "crun" not found in $PATH: exec: "crun": executable
    file not found in $PATH'
  source: openshift/openshift-ansible#12527
  where: [kubelet, runtime, unit, event, node, command]
  permanent: true

- code: runtime-config-invalid
  meaning: the container runtime's config file is invalid, so CRI-O or containerd does not start
  advice: Correct the file that the line names, under /etc/crio or /etc/containerd.
  pattern:
    - level=fatal*validating * config
    - level=fatal*invalid hooks_dir
    - runroot must be set
    - unable to decode configuration
    - failed to load TOML
    - invalid plugin config
    - 'containerd: *invalid disabled plugin URI'
    - 'containerd: *invalid plugin key URI'
    - failed to unmarshal TOML
  healed_by:
    - containerd successfully booted
    - started container runtime interface for OCI
  sample: 'containerd: failed to load TOML: /etc/containerd/config.toml: (12, 2): duplicated tables'
  source: 'cri-o/cri-o: pkg/config/config.go'
  where: [runtime, unit, command]
  stops: start
  depth: link

- code: registries-config-invalid
  meaning: the host's registry and mirror configuration (registries.conf or hosts.toml) is invalid
  advice: Correct /etc/containers/registries.conf, or the mirror rules that it is made from.
  pattern:
    - error loading registries
    - loading registries configuration
    - mixing sysregistry v1/v2 is not supported
    - 'invalid registries:'
    - mirrors cannot be set when config_path is provided
  sample: 'loading registries configuration "/etc/containers/registries.conf": mixing sysregistry v1/v2 is not
    supported'
  source: 'cri-o/cri-o: server/server.go'
  where: [kubelet, runtime, unit, event, node, command]
  permanent: true

- code: cri-api-unavailable
  meaning: 'the container runtime does not serve this kubelet''s CRI API: containerd''s cri plugin is off, or
    its version is too old'
  advice: Take cri out of disabled_plugins in /etc/containerd/config.toml, or upgrade the runtime. Then restart
    it.
  pattern:
    - unknown service runtime.v1
    - CRI v1 runtime API is not implemented
  healed_by: &kubelet-started
    # systemd says "Started kubelet" too, before each failure. Only the kubelet's own line counts.
    - server.go:*] started kubelet
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'validate service connection: CRI v1 runtime API is not implemented for endpoint "unix:///run/containerd/containerd.sock":
    rpc error: code = Unimplemented desc = unknown service runtime.v1.RuntimeService'
  source: kubernetes/kubernetes#131164
  where: [kubelet, runtime, unit, command]
  stops: start

- code: cri-plugin-failed
  meaning: containerd's cri plugin failed to load
  advice: Mend what the line names, and restart containerd.
  pattern:
    - failed to load plugin*io.containerd.grpc.v1.cri
    - failed to run CRI service
  sample: 'level=warning msg="failed to load plugin io.containerd.grpc.v1.cri" error="failed to create CRI service:
    failed to find snapshotter \"overlayfs\""'
  source: 'containerd/containerd: cmd/containerd/server/config/config.go'
  where: runtime
  stops: start
  depth: link

- code: runtime-socket-unreachable
  meaning: 'the kubelet cannot reach the container runtime''s socket: the runtime is not running, or the endpoint
    is wrong'
  advice: 'On the host: systemctl status crio containerd. Check the kubelet''s containerRuntimeEndpoint.'
  pattern:
    - 'dial unix *.sock: connect: no such file or directory'
    - 'dial unix *.sock: connect: connection refused'
    - 'dial unix: missing address'
    - cannot connect to the Docker daemon
    - the container runtime endpoint address was not specified
    - '[ERROR CRI]: container runtime is not running'
    - get remote runtime typed version failed*context deadline exceeded
  unless:
    - factory
    - plugins
    - csi.sock
    - multus.sock
    - cilium.sock
    - ovn-cni-server
  healed_by: *kubelet-started
  sample: 'validate service connection: dial unix /var/run/crio/crio.sock: connect: no such file or directory'
  source: kubernetes/kubernetes#112541
  where: [kubelet, unit, node, command]
  stops: start
  depth: link
  must_last: true

- code: storage-driver-unsupported
  meaning: the runtime's overlay storage does not work on this filesystem or kernel
  advice: Put the runtime's directory on ext4, or on xfs with ftype=1, and load the overlay module.
  pattern:
    - level=fatal*is not supported over
    - kernel does not support overlay fs
    - does not support d_type
    - 'failed to mount rootfs component*fstype: overlay*invalid argument'
    - snapshotter cannot be enabled for
    - 'failed to start daemon: error initializing graphdriver'
  unless: skip
  sample: 'level=fatal msg="kernel does not support overlay fs: ''overlay'' is not supported over xfs at \"/var/lib/containers/storage/overlay\":
    backing file system is unsupported for this graph driver"'
  source: 'cri-o/cri-o: vendor/go.podman.io/storage/drivers/overlay/overlay.go'
  where: [kubelet, runtime, unit, event, node, command]
  permanent: true

- code: runtime-storage-corrupt
  meaning: the container runtime's image storage is corrupt, as after a power loss
  advice: Stop the kubelet and the runtime, wipe the storage (crio wipe -f, or /var/lib/containerd), and start
    them again.
  pattern:
    - readlink /var/lib/containers/storage/overlay*invalid argument
    - readlink /var/lib/containers/storage/overlay*no such file or directory
    - error creating read-write layer*no such file or directory
    - 'creat*: layer not known'
    - 'error creating pod sandbox*: image not known'
    - failed to recover state
    - parent snapshot * does not exist
    - failed to get reader from content store*not found
    - 'panic: *invalid freelist page'
    - 'blob not found: not found'
  sample: 'error creating pod sandbox with name "k8s_sdn": readlink /var/lib/containers/storage/overlay/l/ABC:
    invalid argument'
  source: 'containerd/containerd: internal/cri/server/service.go'
  where: [kubelet, runtime, unit, event, node, command]

- code: runtime-handler-missing
  meaning: the container runtime has no handler, or no program, for the pod's RuntimeClass or default runtime
  advice: Add the handler to the runtime's config, or correct default_runtime_name.
  pattern:
    - no runtime for * is configured
    - failed to find runtime handler
    - no corresponding runtime configured
    - 'nvidia-container-runtime: no such file or directory'
    - 'nvidia-container-runtime: executable file not found'
  unless: level=warning
  sample: 'failed to get sandbox runtime: no runtime for "nvidia" is configured'
  source: 'containerd/containerd: internal/cri/config/config.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods

- code: oci-runtime-incompatible
  meaning: 'runc or crun does not fit the container runtime or the kernel: a version, seccomp or cgroup mismatch'
  advice: Update runc, crun and libseccomp to the versions that go with the runtime.
  pattern:
    - unknown version specified
    - error loading seccomp filter
    - error adding seccomp filter rule
    - seccomp is not supported
    - 'seccomp: config provided but seccomp not supported'
    - bpf_prog_query(BPF_CGROUP_DEVICE) failed
    - unsupported shim version
    - can't get final child's PID from pipe
    - 'devices.allow: operation not permitted'
    - 'apply caps: operation not permitted'
    - 'open /dev/stderr: no such device or address'
    - unable to apply caps
  sample: 'container create failed: unknown version specified'
  source: cri-o/cri-o#8914
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods

- code: systemd-unresponsive
  meaning: systemd or D-Bus on the host does not answer, so no container gets its cgroup
  advice: 'On the host: systemctl daemon-reexec, or reboot.'
  pattern:
    - unable to apply cgroup configuration*timeout waiting for systemd
    - failed to activate service org.freedesktop.systemd1
    - 'dbus: connection closed by user'
    - maximum number of active connections for UID
  sample: 'unable to apply cgroup configuration: Failed to activate service ''org.freedesktop.systemd1'': timed
    out'
  source: 'opencontainers/cgroups: systemd/common.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods
  depth: link
  must_last: true

- code: runtime-stalled
  meaning: the container runtime (CRI-O, containerd or Docker) hangs or is overloaded, so the kubelet's PLEG is
    not healthy
  advice: 'On the host: time crictl ps. Read the runtime''s journal, and check the disk''s latency.'
  pattern: 'PLEG is not healthy: pleg was last seen active'
  unless: active 2562047h
  sample: 'skipping pod synchronization - PLEG is not healthy: pleg was last seen active 3m5s ago; threshold is
    3m0s'
  source: 'kubernetes/kubernetes: pkg/kubelet/pleg/generic.go'
  where: [kubelet, event, node]
  stops: ready
  depth: symptom
  must_last: true

- code: runtime-program-moved
  meaning: 'the running container runtime no longer finds conmon, runc or crun: an update has moved or removed
    it'
  advice: Restart the runtime, and check the paths in its config.
  pattern:
    - 'fork/exec *conmon: no such file or directory'
    - 'fork/exec *runc: no such file or directory'
    - 'fork/exec *crun: no such file or directory'
  sample: 'Error: fork/exec /usr/bin/crio-conmon: no such file or directory'
  source: cri-o/cri-o#8385
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods
