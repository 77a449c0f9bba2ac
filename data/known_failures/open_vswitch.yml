---
# Open vSwitch, and the unit ovs-configuration that builds br-ex.

- code: ovs-no-default-route
  meaning: ovs-configuration finds no interface with a default route (gateway), so it cannot build br-ex
  advice: Give the host a default gateway, and restart ovs-configuration.
  pattern: 'ERROR: Unable to find default gateway interface'
  healed_by: &ovs-configured
    - finished configures OVS
    - started configures OVS
    - 'ovs-configuration.service: succeeded'
  sample: 'configure-ovs.sh[1500]: ERROR: Unable to find default gateway interface'
  source: 'openshift/machine-config-operator: templates/common/_base/files/configure-ovs-network.yaml'
  where: unit
  stops: start
  must_last: true

- code: ovs-connection-failing
  meaning: 'ovs-configuration cannot move the host''s interface to br-ex: NetworkManager lacks its connection,
    or cannot bring it up'
  advice: 'On the host: nmcli connection; journalctl -u NetworkManager. Check DHCP, bonds and VLANs on that interface.'
  pattern:
    - 'ERROR: Cannot bring up connection'
    - 'ERROR: cannot find connection for interface'
    - 'ERROR: Cannot bring up any slave interface'
    - 'ERROR: unable to determine vlan'
    - 'ERROR: Failed to activate ovs-if-br-ex'
    - conn file after cloning from
  unless: + echo
  healed_by: *ovs-configured
  sample: 'configure-ovs.sh[1500]: ERROR: Cannot bring up connection ovs-if-br-ex after 10 attempts'
  source: 'openshift/machine-config-operator: templates/common/_base/files/configure-ovs-network.yaml'
  where: unit
  stops: start

- code: ovs-configuration-failed
  meaning: ovs-configuration failed, so the bridge br-ex is missing and the kubelet does not start
  advice: 'On the host: journalctl -u ovs-configuration'
  pattern:
    - configure-ovs exited with error
    - 'ovs-configuration.service: Failed with result'
  healed_by: *ovs-configured
  sample: 'configure-ovs.sh[1500]: ERROR: configure-ovs exited with error: 1'
  source: 'openshift/machine-config-operator: templates/common/_base/files/configure-ovs-network.yaml'
  where: unit
  stops: start
  depth: symptom

- code: ovs-plugin-missing
  meaning: NetworkManager lacks its Open vSwitch plugin (NetworkManager-ovs), or is not running
  advice: Install NetworkManager-ovs, and restart NetworkManager.
  pattern:
    - NetworkManager plugin for ovs-* unavailable
    - 'Error: NetworkManager is not running'
  sample: 'Error: Connection activation failed: NetworkManager plugin for ''ovs-bridge'' unavailable'
  source: 'NetworkManager/NetworkManager: src/core/nm-manager.c'
  where: unit
  stops: start

- code: ovs-not-running
  meaning: Open vSwitch (ovsdb-server or ovs-vswitchd) is not running on the host
  advice: 'On the host: systemctl status openvswitch ovsdb-server ovs-vswitchd'
  pattern:
    - 'openvswitch/db.sock: database connection failed'
    - 'openvswitch/db.sock: connect: no such file'
    - 'openvswitch/db.sock: connect: connection refused'
    - 'ovsdb-server.service: Failed with result'
    - 'ovs-vswitchd.service: Failed with result'
  sample: 'ovs-vsctl: unix:/var/run/openvswitch/db.sock: database connection failed (No such file or directory)'
  source: 'openvswitch/ovs: utilities/ovs-vsctl.c'
  where: [kubelet, runtime, unit, container, command]
  stops: network
  depth: link
  must_last: true

- code: ovs-permission-denied
  meaning: 'Open vSwitch cannot use its own files: their owner or its user is wrong'
  advice: Give /etc/openvswitch and /var/run/openvswitch to the user openvswitch, and restart it.
  pattern:
    - /etc/openvswitch/*permission denied
    - 'chown: invalid user: openvswitch'
    - 'chown: invalid group: openvswitch'
    - invalid --user option openvswitch
    - /run/openvswitch/*permission denied
  sample: 'ovsdb-tool: I/O error: /etc/openvswitch/conf.db: open failed (Permission denied)'
  source: openshift/installer#5685
  where: [kubelet, runtime, unit, container, command]
  stops: network
