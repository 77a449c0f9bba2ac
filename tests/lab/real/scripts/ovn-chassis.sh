# Makes this host an OVN chassis, with Open vSwitch's userspace datapath. Reads CHASSIS, ADDRESS, CENTRAL and SCHEMA.
mkdir -p /run/openvswitch /run/ovn
ln -s "$CENTRAL/ovnnb_db.sock" /run/ovn
detached='--detach --no-chdir --pidfile -vconsole:off'

ovsdb-tool create /run/openvswitch/conf.db "$SCHEMA"
# It wants to write to /tmp, which a node may not.
unshare --mount sh -ec 'mount -t tmpfs lab /tmp; exec "$@"' - \
    ovsdb-server $detached --remote=punix:/run/openvswitch/db.sock /run/openvswitch/conf.db
ovs-vsctl --no-wait init -- set Open_vSwitch . \
    external_ids:system-id="$CHASSIS" \
    external_ids:ovn-remote="unix:$CENTRAL/ovnsb_db.sock" \
    external_ids:ovn-encap-type=geneve \
    external_ids:ovn-encap-ip="$ADDRESS" \
    external_ids:ovn-bridge-datapath-type=netdev
ovs-vswitchd $detached --log-file=/run/ovs-vswitchd.log --disable-system

ovs-vsctl add-br br-ex -- set bridge br-ex datapath_type=netdev -- add-port br-ex eth0
# This datapath only copies what comes in on eth0, so the kernel would see each packet twice.
ip link set eth0 arp off
nft 'table inet uplink { chain copies { type filter hook prerouting priority -500; iifname eth0 drop; }; }'

ovn-controller $detached --log-file=/run/ovn-controller.log
ovs-vsctl --timeout=120 wait-until bridge br-int
