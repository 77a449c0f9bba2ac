---
# The host's limits, memory and disks.

- code: inotify-exhausted
  meaning: the host has run out of inotify watches or instances
  advice: Raise fs.inotify.max_user_instances and fs.inotify.max_user_watches in /etc/sysctl.d.
  pattern:
    - inotify*too many open files
    - inotify_add_watch*no space left on device
    - watcher*too many open files
    - fsnotify*no space left on device
    - 'failed to allocate directory watch: too many open files'
    - 'failed complete: too many open files'
  sample: 'Failed to start cAdvisor: inotify_init: too many open files'
  source: 'kubernetes-sigs/kind: site/content/docs/user/known-issues.md'
  where: [kubelet, runtime, unit, container, event, node, command]

- code: open-files-exhausted
  meaning: a process has reached its limit of open files or inotify instances
  advice: Raise LimitNOFILE for the unit, fs.file-max and fs.inotify.max_user_instances.
  pattern: too many open files
  sample: 'accept4: too many open files'
  source: 'kubernetes-sigs/kind: site/content/docs/user/known-issues.md'
  where: [kubelet, runtime, unit, container, event, node, command]
  depth: link
  must_last: true

- code: processes-exhausted
  meaning: the host or a cgroup has run out of processes or threads (PID limit)
  advice: Find what leaks processes, and raise kernel.pid_max, TasksMax or podPidsLimit.
  pattern:
    - fork/exec *resource temporarily unavailable
    - failed to create new OS thread
    - 'pthread_create failed: Resource temporarily unavailable'
    - fork rejected by pids controller
  sample: 'fork/exec /usr/bin/conmon: resource temporarily unavailable'
  source: 'aws/eks-node-monitoring-agent: monitors/kernel/monitor.go'
  depth: link
  must_last: true

- code: disk-full
  meaning: a disk of the host is full, or out of inodes
  advice: 'On the host: df -h; df -i. Free or grow /var.'
  pattern:
    - no space left on device
    - disk quota exceeded
  unless:
    - inotify
    - fsnotify
    - watch
    - /sys/fs/cgroup
    - keyring
    - session key
    - bpf
  sample: 'write /var/lib/containers/storage/overlay/l/file: no space left on device'
  source: 'openshift/machine-config-operator: pkg/daemon/pinned_image_set.go'

- code: disk-low
  meaning: the disk for images and pods is nearly full (disk pressure), and the kubelet cannot free enough
  advice: 'On the host: df -h /var/lib/containers /var/lib/kubelet. Grow the disk.'
  pattern:
    - failed to garbage collect required amount of images
    - attempting to reclaim ephemeral-storage
    - must evict pod(s) to reclaim*ephemeral-storage
    - 'the node was low on resource: ephemeral-storage'
    - insufficient free disk space on the node
  sample: failed to garbage collect required amount of images. Attempted to free 1073741824 bytes, but only found
    0 bytes eligible to free
  source: 'kubernetes/kubernetes: pkg/kubelet/images/image_gc_manager.go'
  where: [kubelet, event]
  stops: ready
  depth: link
  must_last: true

- code: disk-failing
  meaning: a disk or filesystem of the host has I/O errors, or is corrupt
  advice: Read dmesg on the host, and repair or replace the disk.
  pattern:
    - EXT4-fs error
    - remounting filesystem read-only
    - XFS *corruption
    - XFS *shutting down filesystem
    - '/var/lib/*: input/output error'
    - structure needs cleaning
  sample: 'EXT4-fs error (device sda1): ext4_find_entry:1455: inode #2: comm kubelet: reading directory lblock
    0'
  source: 'kubernetes/node-problem-detector: config/kernel-monitor.json'
  where: [kubelet, runtime, unit, kernel, event, node, command]

- code: filesystem-read-only
  meaning: a directory that must be written is on a read-only filesystem
  advice: Check the mount of that path. On CoreOS and Flatcar, /usr is read-only.
  pattern:
    - 'mkdir /*: read-only file system'
    - 'open /var/*: read-only file system'
    - 'open /etc/*: read-only file system'
  unless:
    - driver directory
    - dynamic plugin prober
    - flexvolume
  sample: 'mkdir /usr/libexec/kubernetes: read-only file system'
  source: kubernetes/kops#7931
  where: [kubelet, runtime, unit, event, node, command]
  must_last: true

- code: out-of-memory
  meaning: the host ran out of memory, and the kernel's OOM killer ended a process
  advice: Use a host with more memory, or reserve more for the system.
  pattern:
    - 'out of memory: kill'
    - system OOM encountered
    - killed by the OOM killer
    - 'runtime: out of memory'
  unless: memory cgroup out of memory
  sample: 'Out of memory: Killed process 1200 (kubelet) total-vm:2000000kB'
  source: 'kubernetes/kubernetes: pkg/kubelet/oom/oom_watcher_linux.go'
  where: [kubelet, kernel, event]
  depth: link
  must_last: true

- code: kernel-stalled
  meaning: 'the kernel reports a hung task or a locked-up CPU: slow storage, an overloaded hypervisor or a kernel
    bug'
  advice: Read dmesg on the host, and check its disk latency.
  pattern:
    - blocked for more than * seconds
    - soft lockup - CPU
    - 'unregister_netdevice: waiting for'
  sample: 'INFO: task containerd:1324 blocked for more than 120 seconds.'
  source: 'kubernetes/node-problem-detector: config/kernel-monitor.json'
  where: kernel
  depth: link
  must_last: true

- code: pod-not-admitted
  meaning: 'the node is too small for the platform''s pods: it lacks CPU, memory or pod slots'
  advice: Use a larger host, or raise maxPods and lower the reserved resources.
  pattern: node didn't have enough resource
  sample: 'Pod was rejected: Node didn''t have enough resource: memory, requested: 314572800, used: 900000000,
    capacity: 1000000000'
  source: 'kubernetes/kubernetes: pkg/kubelet/lifecycle/predicate.go'
  where: [kubelet, event, node]
  stops: pods
  depth: link
  must_last: true
