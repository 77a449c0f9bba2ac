---
# The units and programs on the host.

- code: host-tool-missing
  meaning: a tool that the node needs is not installed on the host
  advice: Install the package that holds the program that the line names.
  pattern:
    - 'exec: iptables: executable file not found'
    - 'exec: conntrack: executable file not found'
    - 'exec: ipset: executable file not found'
    - 'exec: mount: executable file not found'
    - 'exec: nft: executable file not found'
    - '[ERROR FileExisting-'
  unless: level=warning
  sample: '[ERROR FileExisting-conntrack]: conntrack not found in system path'
  source: 'kubernetes/kubernetes: cmd/kubeadm/app/preflight/checks.go'
  where: [kubelet, runtime, unit, container, event, node, command]
  must_last: true

- code: program-denied
  meaning: 'systemd is denied running the program: by SELinux, its file mode or a noexec mount'
  advice: 'On the host: ausearch -m avc, and ls -lZ on the program. Mend its label with restorecon.'
  pattern:
    - failed at step EXEC spawning*permission denied
    - failed to locate executable*permission denied
    - 'failed to execute *: permission denied'
  healed_by: &kubelet-started
    # systemd says "Started kubelet" too, before each failure. Only the kubelet's own line counts.
    - server.go:*] started kubelet
    - successfully registered node
    - node was previously registered
    - node * was previously registered
  sample: 'kubelet.service: Failed at step EXEC spawning /usr/bin/hyperkube: Permission denied'
  source: okd-project/okd#1285
  where: [kubelet, runtime, unit, command]
  stops: start
  permanent: true

- code: program-missing
  meaning: the program (binary) that the unit runs is not installed, or not at that path
  advice: Install its package, or correct ExecStart.
  pattern:
    - failed at step EXEC spawning*no such file or directory
    - failed to locate executable*no such file or directory
    - 'kubelet: command not found'
    - 'bin/kubelet: no such file or directory'
  unless: failed at step CHDIR
  healed_by: *kubelet-started
  sample: 'kubelet.service: Failed at step EXEC spawning /usr/bin/kubelet: No such file or directory'
  source: 'systemd/systemd-stable: src/core/executor.c'
  where: [kubelet, runtime, unit, command]
  stops: start
  must_last: true

- code: library-missing
  meaning: a program needs a shared library, or a version of it, that the host lacks
  advice: Update the library that the line names, such as glibc or libseccomp, or use a build for this OS.
  pattern:
    - error while loading shared libraries
    - version GLIBC_* not found
    - symbol lookup error
    - 'undefined symbol: seccomp'
  healed_by: *kubelet-started
  sample: '/usr/bin/kubelet: /lib64/libc.so.6: version `GLIBC_2.34'' not found (required by /usr/bin/kubelet)'
  source: kubernetes/kubernetes#119416
  where: [kubelet, runtime, unit, container, command]
  permanent: true

- code: environment-file-missing
  meaning: an environment file that the unit needs is missing, so an earlier step of the host's set-up did not
    run
  advice: 'On the host: systemctl cat UNIT, and find which step writes its EnvironmentFile.'
  pattern: failed to load environment files
  healed_by: *kubelet-started
  sample: 'kubelet.service: Failed to load environment files: No such file or directory'
  source: 'systemd/systemd-stable: src/core/execute.c'
  where: [kubelet, runtime, unit, command]
  stops: start
  depth: link
  must_last: true

- code: unit-masked
  meaning: a unit that the node needs is masked or not installed
  advice: Install or unmask the unit that the line names.
  pattern:
    - unit kubelet.service is masked
    - unit kubelet.service not found
    - unit crio.service not found
    - unit crio.service is masked
    - unit containerd.service not found
    - unit containerd.service is masked
    - unit docker.service not found
    - unit openvswitch.service not found
  sample: 'Failed to start kubelet.service: Unit docker.service not found.'
  source: 'systemd/systemd-stable: src/core/dbus-unit.c'
  where: [kubelet, runtime, unit, command]
  stops: start

- code: fips-mismatch
  meaning: the host's FIPS mode does not fit the cluster or the program
  advice: Install the host in the same FIPS mode as the cluster.
  pattern:
    - detected change to FIPS flag
    - FIPS mode is enabled, but
    - FIPS mode requested * but not available
  sample: detected change to FIPS flag; refusing to modify FIPS on a running cluster
  source: 'openshift/machine-config-operator: pkg/daemon/update.go'
  permanent: true

- code: unit-file-invalid
  meaning: systemd refuses a unit's file or drop-in, which has a bad setting
  advice: 'On the host: systemd-analyze verify UNIT. Correct the file, or the MachineConfig that writes it.'
  pattern:
    - '.service: Service has *. Refusing.'
    - has a bad unit file setting
    - unit configuration has fatal error
    - '.service:*executable path is not absolute:'
  healed_by:
    - 'systemd[1]: Started '
    - 'systemd[1]: Finished '
  sample: 'ovs-configuration.service: Service has Restart= setting other than no, which isn''t allowed for Type=oneshot
    services. Refusing.'
  source: openshift/machine-config-operator#2309
  where: [kubelet, runtime, unit, command]
  stops: start
  must_last: true

- code: program-cannot-run
  meaning: 'systemd cannot run the unit''s program: it is not installed at that path, or may not be executed'
  advice: Compare the unit's ExecStart with where the program is, and check its mode and SELinux label.
  pattern: code=exited, status=203/EXEC
  healed_by: *kubelet-started
  sample: 'containerd.service: Main process exited, code=exited, status=203/EXEC'
  source: cby-chen/Kubernetes#8
  where: [kubelet, runtime, unit, command]
  stops: start
  depth: symptom
  must_last: true

- code: working-directory-missing
  meaning: the unit's working directory does not exist
  advice: Create the folder that WorkingDirectory names in the unit, which is often /var/lib/kubelet.
  pattern:
    - failed at step CHDIR
    - code=exited, status=200/CHDIR
  healed_by: *kubelet-started
  sample: 'Failed at step CHDIR spawning /usr/local/bin/kubelet: No such file or directory'
  source: rootsongjc/kubernetes-handbook#31
  where: [kubelet, runtime, unit, command]
  stops: start
  must_last: true
