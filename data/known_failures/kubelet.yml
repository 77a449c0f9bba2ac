---
# What keeps the kubelet from starting: its flags, its config and its state.

- code: swap-enabled
  meaning: swap is on, and the kubelet refuses to run with it
  advice: 'Run swapoff -a, and take swap out of /etc/fstab and zram. Or set failSwapOn: false.'
  pattern: running with swap on is not supported
  healed_by: &kubelet-started
    # systemd says "Started kubelet" too, before each failure. Only the kubelet's own line counts.
    - server.go:*] started kubelet
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: '"command failed" err="failed to run Kubelet: running with swap on is not supported, please disable
    swap'
  source: Azure/AKSFlexNode#67
  where: [kubelet, runtime, unit, command]
  stops: start
  permanent: true

- code: kubelet-flag-unknown
  meaning: the kubelet is given a flag that its version does not know or accept
  advice: Take the flag out of the unit's drop-ins and kubeadm-flags.env, or install the kubelet version that
    the cluster expects.
  pattern:
    - failed to parse kubelet flag
    - 'unknown flag: --'
    - invalid argument * for --* flag
    - flag provided but not defined
  unless: probe
  healed_by: *kubelet-started
  sample: '"command failed" err="failed to parse kubelet flag: unknown flag: --network-plugin"'
  source: 'kubernetes/kubernetes: cmd/kubelet/app/server.go'
  where: kubelet
  stops: start
  permanent: true

- code: kubelet-feature-gate-unknown
  meaning: a feature gate is unknown to this version, or can no longer be changed
  advice: Remove the feature gate from the config, or install the version that the cluster expects.
  pattern:
    - unrecognized feature gate
    - cannot set feature gate*locked to
  unless:
    - 'feature_gate.go:'
    - '] unrecognized feature gate'
  healed_by: *kubelet-started
  sample: 'failed to set feature gates from initial flags-based config: unrecognized feature gate: CSIMigrationAWS'
  source: 'kubernetes/kubernetes: cmd/kubelet/app/server.go'
  where: [kubelet, container]
  stops: start
  permanent: true

- code: kubelet-config-missing
  meaning: 'the kubelet''s config file is missing: kubeadm join or the install did not get as far as writing it'
  advice: Read the output of the join or the install on the host.
  pattern: failed to load kubelet config file*no such file or directory
  healed_by: *kubelet-started
  sample: 'failed to load kubelet config file, path: /var/lib/kubelet/config.yaml, error: open /var/lib/kubelet/config.yaml:
    no such file or directory'
  source: 'kubernetes/kubernetes: cmd/kubelet/app/server.go'
  where: kubelet
  stops: start
  depth: link
  must_last: true

- code: kubelet-config-invalid
  meaning: the kubelet's configuration is invalid
  advice: Correct the field that the line names, in the config file or in the KubeletConfig that it comes from.
  pattern:
    - failed to validate kubelet configuration
    - failed to load kubelet config file*failed to decode
    - failed to load kubelet config file*was empty
    - failed to merge kubelet configs
    - -reserved value failed to parse
    - is not a subset of online-cpus
    - failed to run kubelet*unsupported eviction signal
    - failed to run kubelet*invalid eviction threshold
    - 'failed to construct kubelet dependencies: cipher suite'
    - 'failed to construct kubelet dependencies: unknown tls version'
  healed_by: *kubelet-started
  sample: 'failed to validate kubelet configuration, error: invalid configuration: imageGCLowThresholdPercent
    (--image-gc-low-threshold) 90 must be less than imageGCHighThresholdPercent'
  source: 'kubernetes/kubernetes: cmd/kubelet/app/server.go'
  where: kubelet
  stops: start
  permanent: true

- code: kubelet-reserves-too-much
  meaning: the kubelet is told to reserve more memory, CPU or disk than the host has
  advice: Lower systemReserved, kubeReserved and the eviction thresholds, or use a larger host.
  pattern:
    - invalid Node Allocatable configuration
    - is not equal to the value * determined by Node Allocatable
  sample: 'Failed to start ContainerManager: invalid Node Allocatable configuration. Resource "memory" has a reservation
    of 4Gi but capacity of 2Gi'
  source: 'kubernetes/kubernetes: pkg/kubelet/cm/node_container_manager_linux.go'
  where: kubelet
  stops: start
  permanent: true

- code: kubelet-checkpoint-stale
  meaning: the CPU or memory manager's state file (checkpoint) is of another policy or other hardware
  advice: Remove /var/lib/kubelet/cpu_manager_state and memory_manager_state, and restart the kubelet.
  pattern:
    - could not restore state from checkpoint
    - doesn't match with CPUs in state
    - the expected machine state is different from the real one
    - please drain node and remove policy state file
  sample: 'start cpu manager error: could not restore state from checkpoint: configured policy "static" differs
    from state checkpoint policy "none"'
  source: 'kubernetes/kubernetes: pkg/kubelet/cm/cpumanager/state/state_checkpoint.go'
  where: kubelet
  stops: start
  permanent: true

- code: kernel-defaults-differ
  meaning: the kubelet has protectKernelDefaults, and a sysctl of the host has another value than it needs
  advice: Set the sysctl that the line names in /etc/sysctl.d, and run sysctl --system.
  pattern: invalid kernel flag
  sample: 'Failed to start ContainerManager: invalid kernel flag: vm/overcommit_memory, expected value: 1, actual
    value: 0'
  source: 'kubernetes/kubernetes: pkg/kubelet/cm/container_manager_linux.go'
  where: kubelet
  stops: start
  permanent: true

- code: credential-provider-missing
  meaning: the kubelet's image credential provider, or its config, is not on the host
  advice: Install the provider's package, such as ecr-credential-provider, or remove the --image-credential-provider
    flags.
  pattern:
    - failed to register CRI auth plugins
    - plugin binary directory * did not exist
    - plugin binary executable * did not exist
  healed_by: *kubelet-started
  sample: '"Failed to register CRI auth plugins" err="plugin binary executable /usr/libexec/kubelet-image-credential-provider-plugins/ecr-credential-provider
    did not exist"'
  source: 'kubernetes/kubernetes: pkg/kubelet/kuberuntime/kuberuntime_manager.go'
  where: kubelet
  stops: start
  permanent: true

- code: resolv-conf-missing
  meaning: the DNS file (resolv.conf) that the kubelet is set to use does not exist, as when systemd-resolved
    is off
  advice: Start systemd-resolved, or set resolvConf in the kubelet's config to /etc/resolv.conf.
  pattern: 'open /*resolv.conf: no such file or directory'
  unless:
    - /var/lib/docker/containers/
    - /sandboxes/
  sample: 'Failed to create pod sandbox: open /run/systemd/resolve/resolv.conf: no such file or directory'
  source: 'kubernetes/kubernetes: pkg/kubelet/network/dns/dns.go'
  where: [kubelet, runtime, unit, event, node, command]
  must_last: true

- code: wrong-architecture
  meaning: a program is built for another CPU architecture or level, or is damaged
  advice: Use the build for the host's architecture. In a VM, pass the host's CPU model through.
  pattern:
    - exec format error
    - cannot execute binary file
    - CPU does not support x86-64-v
    - can only be run on AMD64 processors with v
  unless:
    - modprobe
    - insmod
  sample: 'kubelet.service: Failed at step EXEC spawning /usr/bin/kubelet: Exec format error'
  source: 'systemd/systemd-stable: src/core/executor.c'
  must_last: true

- code: kubelet-filesystem-unknown
  meaning: the kubelet cannot find the device or filesystem of its root directory, as on btrfs, ZFS, tmpfs or
    overlay
  advice: Put /var/lib/kubelet on ext4 or xfs.
  pattern: failed to get rootfs info
  unless: unable to find data
  sample: 'Failed to start ContainerManager: failed to get rootfs info: failed to get device for dir "/var/lib/kubelet":
    could not find device with major: 0, minor: 27 in cached partitions map'
  source: 'kubernetes/kubernetes: pkg/kubelet/cm/container_manager_linux.go'
  where: kubelet
  stops: start
  depth: link
  must_last: true

- code: kubelet-in-container
  meaning: the kubelet is denied /dev/kmsg or /proc/sys, as in an LXC or other unprivileged container
  advice: Give the container /dev/kmsg and a writable /proc/sys, or use the feature gate KubeletInUserNamespace.
  pattern:
    - failed to run kubelet*open /dev/kmsg
    - failed to start OOM watcher
    - failed to start ContainerManager*open /proc/sys/
  sample: 'failed to run Kubelet: failed to create kubelet: open /dev/kmsg: no such file or directory'
  source: 'kubernetes/kubernetes: cmd/kubelet/app/server.go'
  where: kubelet
  stops: start
  permanent: true

- code: kubelet-metrics-failing
  meaning: the kubelet's cAdvisor cannot read the host's cgroups or filesystems, so the kubelet does not become
    ready
  advice: Check that the kubelet's version knows this kernel and its cgroup version.
  pattern:
    - failed to start cAdvisor
    - 'failed to get rootfs info: unable to find data'
  sample: '"Failed to start cAdvisor" err="mountpoint for cpuacct not found"'
  source: 'kubernetes/kubernetes: pkg/kubelet/kubelet.go'
  where: kubelet
  stops: start
  depth: link
  must_last: true
