---
# OpenShift's first boot and its machine config daemon.

- code: rendered-config-missing
  meaning: the rendered MachineConfig that the node refers to is not found in the cluster
  advice: Set the node's currentConfig and desiredConfig annotations to the pool's config, and touch /run/machine-config-daemon-force
    on the host.
  pattern:
    - machineconfig* rendered-* not found
    - missing MachineConfig rendered-
  unless:
    - render_controller
    - node_controller
    - status.go
  healed_by: &config-valid
    - validated on-disk state
    - in desired config
    - completing update to target
  sample: machineconfig.machineconfiguration.openshift.io "rendered-worker-b9b68ece3045f2312d3d8c77bd520822" not
    found
  source: openshift/machine-config-operator#2010
  where: [unit, container, event, node]
  stops: machine_config
  must_last: true

- code: machine-config-drift
  meaning: a file on the host differs from its MachineConfig (config drift)
  advice: Restore the file that the line names, or touch /run/machine-config-daemon-force on the host.
  pattern:
    - content mismatch for file
    - mode mismatch for file
    - unexpected on-disk state validating against
  unless: expected target osImageURL
  healed_by: *config-valid
  sample: 'unexpected on-disk state validating against rendered-worker-0a1b: content mismatch for file "/etc/containers/registries.conf"'
  source: 'openshift/machine-config-operator: pkg/daemon/on_disk_validation.go'
  where: [unit, container, event, node]
  stops: machine_config

- code: os-image-mismatch
  meaning: 'the host runs another OS image than its MachineConfig names (osImageURL): the OS update did not apply,
    or was rolled back'
  advice: 'On the host: rpm-ostree status; journalctl -b -1 -u ostree-finalize-staged'
  pattern: expected target osImageURL
  healed_by: *config-valid
  sample: 'unexpected on-disk state validating against rendered-worker-0a1b: expected target osImageURL "quay.io/example@sha256:0a",
    have "quay.io/example@sha256:1b"'
  source: 'openshift/machine-config-operator: pkg/daemon/daemon.go'
  where: [unit, container, event, node]
  stops: machine_config

- code: os-update-failing
  meaning: the host cannot fetch or apply its OS image or kernel arguments with rpm-ostree
  advice: 'On the host: journalctl -u machine-config-daemon-firstboot -u rpm-ostreed. Check the pull secret, the
    proxy and the boot image''s age.'
  pattern:
    - failed to update OS to
    - error running rpm-ostree
    - error running*rpm-ostree rebase
    - failed to run command oc*image extract
    - failed to extract*os image
    - ostree-finalize-staged*error
    - ostree-finalize-staged.service failed
  healed_by: *config-valid
  sample: 'failed to update OS to quay.io/example@sha256:0a1b: error running rpm-ostree rebase: exit status 1'
  source: 'openshift/machine-config-operator: pkg/daemon/update.go'
  where: [unit, container, event, node]
  depth: link

- code: os-packages-conflict
  meaning: rpm-ostree cannot resolve the packages or extensions that it must install
  advice: Disable the host's extra yum repositories, and remove layered packages that conflict.
  pattern:
    - could not depsolve transaction
    - 'error: packages not found'
    - 'error: updating rpm-md repo'
  healed_by: *config-valid
  sample: 'error: Could not depsolve transaction; 1 problem detected:'
  source: 'coreos/rpm-ostree: src/libpriv/rpmostree-core.cxx'
  where: [unit, container, event, node]

- code: node-annotations-missing
  meaning: 'the machine config daemon finds no initial config: the Node was made again, or not set up from the
    config server'
  advice: Set the node's currentConfig, desiredConfig and state annotations, or install the host again.
  pattern: 'node-annotations.json: no such file or directory'
  healed_by: *config-valid
  sample: 'failed to read initial annotations from "/etc/machine-config-daemon/node-annotations.json": open /etc/machine-config-daemon/node-annotations.json:
    no such file or directory'
  source: 'openshift/machine-config-operator: pkg/daemon/constants/constants.go'
  where: [unit, container, node]
  stops: machine_config

- code: machine-config-unreconcilable
  meaning: the MachineConfig changes something that the daemon cannot change on a running host
  advice: Undo that change in the MachineConfig, or install the host again.
  pattern: can't reconcile config
  healed_by: *config-valid
  sample: 'can''t reconcile config rendered-worker-0a with rendered-worker-1b: ignition disks section contains
    changes: unreconcilable'
  source: 'openshift/machine-config-operator: pkg/daemon/update.go'
  where: [unit, container, event, node]
  stops: machine_config

- code: machine-config-unit-failing
  meaning: the machine config daemon cannot enable a systemd unit, as when its package is not installed
  advice: Install the unit that the line names, or take it out of the MachineConfig.
  pattern:
    - error enabling unit
    - 'failed to enable unit: unit file * does not exist'
  healed_by: *config-valid
  sample: 'error enabling units: Failed to enable unit: Unit file openvswitch.service does not exist.'
  source: 'openshift/machine-config-operator: pkg/daemon/update.go'
  where: [unit, container, event, node]
