---
# The host's kernel: cgroups, SELinux, AppArmor and modules.

- code: cgroup-driver-mismatch
  meaning: the kubelet and the container runtime use different cgroup drivers (systemd and cgroupfs)
  advice: 'Set both to systemd: cgroupDriver in the kubelet''s config, and SystemdCgroup or cgroup_manager in
    the runtime''s.'
  pattern:
    - 'cgroup driver: * is different from'
    - expected cgroupsPath to be of format
    - did not receive slice as parent
    - cgroupfs manager conmon cgroup
    - cgroup-parent for systemd cgroup should be a valid slice
    - cri-o configured with cgroupfs cgroup manager, but received systemd slice
  sample: 'failed to run Kubelet: misconfiguration: kubelet cgroup driver: "systemd" is different from docker
    cgroup driver: "cgroupfs"'
  source: 'cri-o/cri-o: internal/config/cgmgr/systemd_linux.go'
  where: [kubelet, runtime, unit, event, node, command]
  permanent: true

- code: cgroup-version-unsupported
  meaning: the host's cgroup version (v1 or v2) is not the one that this kubelet needs
  advice: 'Boot with the right systemd.unified_cgroup_hierarchy. Kubernetes 1.35 needs cgroup v2, or failCgroupV1:
    false.'
  pattern:
    - kubelet is configured to not run on a host using cgroup v1
    - failed to run kubelet*mountpoint for cpu not found
    - 'cgroups: cgroup mountpoint does not exist'
    - 'cgroups: cannot found cgroup mount destination'
  healed_by:
    # systemd says "Started kubelet" too, before each failure. Only the kubelet's own line counts.
    - server.go:*] started kubelet
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'failed to validate kubelet configuration, error: kubelet is configured to not run on a host using cgroup
    v1'
  source: 'kubernetes/kubernetes: pkg/kubelet/apis/config/validation/validation_linux.go'
  where: [kubelet, runtime, unit, command]
  stops: start
  permanent: true

- code: cgroup-controller-missing
  meaning: a cgroup controller that the kubelet needs (memory, cpu, cpuset or pids) is not enabled in the kernel
  advice: Enable it on the kernel's command line, such as cgroup_enable=memory, and reboot.
  pattern:
    - following Cgroup subsystem not mounted
    - failed to find memory cgroup
    - failed to find cpuset cgroup
    - missing required cgroups
    - 'CGROUPS_MEMORY: missing'
    - failed to start ContainerManager*missing controllers
    - failed to find subsystem mount for required subsystem
  unless: level=warning
  sample: 'Failed to start ContainerManager: system validation failed - Following Cgroup subsystem not mounted:
    [memory]'
  source: 'kubernetes/kubernetes: pkg/kubelet/cm/container_manager_linux.go'
  where: [kubelet, runtime, unit, event, node, command]
  permanent: true

- code: cgroup-setup-failing
  meaning: the kubelet cannot set up the pods' cgroups
  advice: Check the cgroup driver, the reserved cgroups in the kubelet's config, and systemd's version.
  pattern:
    - failed to start ContainerManager*cgroup
    - failed to initialize top level QOS containers
    - failed to start ContainerManager*cannot set property
    - 'invalid configuration: cgroup-root'
    - failed to initialise top level QOS containers
  sample: 'Failed to start ContainerManager: failed to initialize top level QOS containers: root container [kubepods]
    doesn''t exist'
  source: 'kubernetes/kubernetes: pkg/kubelet/kubelet.go'
  where: [kubelet, event, node]
  stops: start
  depth: link
  must_last: true

- code: selinux-denial
  meaning: SELinux denies the kubelet, the runtime or the network an action
  advice: 'On the host: ausearch -m avc -ts boot. Update container-selinux, and run restorecon on the path.'
  pattern:
    - 'avc: * denied * comm=kubelet* permissive=0'
    - 'avc: * denied * name=kubelet* permissive=0'
    - 'avc: * denied * name=hyperkube* permissive=0'
    - 'avc: * denied * name=kubens* permissive=0'
    - 'avc: * denied * comm=crio* permissive=0'
    - 'avc: * denied * comm=runc* permissive=0'
    - 'avc: * denied * comm=crun* permissive=0'
    - 'avc: * denied * comm=containerd* permissive=0'
    - 'avc: * denied * comm=conmon* permissive=0'
    - 'avc: * denied * comm=ovs* permissive=0'
    - 'avc: * denied * comm=NetworkManager* permissive=0'
    - 'avc: * denied * comm=nm-dispatcher* permissive=0'
  sample: 'audit: type=1400 avc:  denied  { execute } for  pid=4040 comm="(kubelet)" name="kubelet" tclass=file
    permissive=0'
  source: openshift/ovn-kubernetes#458
  where: [unit, kernel, command]
  depth: link

- code: selinux-policy-stale
  meaning: the host's SELinux policy lacks a type that the kubelet or the containers are labelled with
  advice: Update container-selinux and rebuild the policy with semodule -B. Local changes can keep an old policy
    in use.
  pattern:
    - 'SELinux: *context *kubelet_exec_t* is not valid'
    - 'SELinux: *context *container_runtime_exec_t* is not valid'
    - '/proc/self/attr/keycreate: invalid argument'
    - '/proc/self/attr/keycreate: permission denied'
    - '/proc/thread-self/attr/exec: invalid argument'
  sample: 'SELinux:  Context system_u:object_r:kubelet_exec_t:s0 is not valid (left unmapped).'
  source: okd-project/okd#1285
  where: [kubelet, runtime, unit, kernel, event, node, command]

- code: apparmor-failing
  meaning: AppArmor is on, and its parser or a profile is missing or fails
  advice: Install the apparmor package on the host, and restart the runtime.
  pattern:
    - apparmor_parser*executable file not found
    - apparmor failed to apply profile
    - apparmor profile not found
    - cannot enforce AppArmor
  sample: 'get apparmor_parser version: exec: "apparmor_parser": executable file not found in $PATH'
  source: 'cri-o/cri-o: vendor/go.podman.io/common/pkg/apparmor/apparmor_linux.go'
  where: [kubelet, runtime, unit, event, node, command]
  stops: pods

- code: kernel-module-missing
  meaning: a kernel module that is needed is not installed, or not built for the running kernel
  advice: Install the kernel's extra modules, and reboot into the kernel that they are for.
  pattern:
    - 'modprobe: FATAL: Module * not found'
    - 'modprobe: ERROR: could not insert'
    - generic netlink family ovs_datapath does not exist
  unless:
    - nf_conntrack_ipv4
    - module configs
    - module aufs
    - module ip_vs
  sample: 'modprobe: FATAL: Module openvswitch not found in directory /lib/modules/5.14.0'
  source: lxc/cluster-api-provider-incus#220
  where: [kubelet, runtime, unit, container, command]
  depth: link
  must_last: true

- code: kernel-unsupported
  meaning: the host's kernel is too old, or lacks a feature that is needed
  advice: Boot a newer kernel.
  pattern:
    - 'kernel version: NOT OK'
    - minimal supported kernel version is
    - requirements failed*require support for
    - 'BPF system config check: NOT OK'
    - 'FATAL: kernel too old'
    - '[ERROR SystemVerification]: unsupported kernel release'
  unless: level=warning
  sample: 'level=fatal msg="kernel version: NOT OK: minimal supported kernel version is >= 4.8.0; kernel version
    that is running is: 3.10.0"'
  source: rancher/rke2#3571
  where: [kubelet, runtime, unit, container, command]
  permanent: true
