"""Faults of the pod network under which the Node stays Ready: `with overlay_port_dropped(node): ...`"""

import contextlib
import secrets

from ..network import SERVICES
from . import programs
from .switch import PODS

LARGE = "ip length gt 1450"


@contextlib.contextmanager
def _changed(run, change, undo):
    run(change)
    try:
        yield
    finally:
        run(undo)


def _filtered(run, family, hook, rule):
    chain = f"chain faulty {{ type filter hook {hook} priority -300; {rule}; }}"  # Before any address is translated.
    table = f"table {family} fault{secrets.token_hex(4)}"
    return _changed(run, f"nft '{table} {{ {chain}; }}'", f"nft delete {table}")


def _overlay_of(node):
    return f"udp dport {node.lab.overlay.port}"


def _dropped_on_the_way_to(node, packets):
    """In the switch, where no node can see it."""
    return _filtered(programs.run, "bridge", "postrouting", f"oifname {node.switch_port} {packets} drop")


def overlay_port_dropped(node):
    return _dropped_on_the_way_to(node, _overlay_of(node))


def large_packets_dropped_inbound(node):
    return _dropped_on_the_way_to(node, f"{_overlay_of(node)} {LARGE}")


def large_packets_dropped_outbound(node):
    packets = f"iifname {node.switch_port} {_overlay_of(node)} {LARGE}"
    return _filtered(programs.run, "bridge", "prerouting", f"{packets} drop")


def switch_port_mtu_too_small(node):
    change = f"ip link set {node.switch_port} mtu"
    return _changed(programs.run, f"{change} 1400", f"{change} 1500")


def nic_mtu_too_small(node):
    # The host and its pods remember a smaller MTU for ten minutes, which would hide the next test's fault.
    forget = "ip route flush cache; ip -all netns exec ip route flush cache"
    return _changed(node.run, "ip link set eth0 mtu 1400", f"ip link set eth0 mtu 1500; {forget}")


def dns_dropped(node):
    return _filtered(node.run, "ip", "prerouting", "udp dport 53 drop")


def service_addresses_dropped(node):
    return _filtered(node.run, "ip", "prerouting", f"ip daddr {SERVICES} drop")


def overlay_port_rejected(node):
    """As firewalld's default zone does. Only for VXLAN: the userspace datapath passes by the node's netfilter."""
    return _filtered(node.run, "ip", "input", f"{_overlay_of(node)} reject with icmp type admin-prohibited")


def only_tcp_dropped(node):
    """What broken checksum offload comes to: ping works and TCP hangs. A user namespace may not corrupt packets."""
    return _filtered(node.run, "ip", "postrouting", "oifname overlay meta l4proto tcp drop")


def stale_bridge_address(node):
    """As on a host that was in a cluster before. New pods get no sandbox, and the old ones lose their gateway."""
    own, stale = f"10.128.{node.number}.1/24", "10.244.81.1/24"
    swap = "ip address delete {} dev cni0; ip address add {} dev cni0"
    return _changed(node.run, swap.format(own, stale), swap.format(stale, own))


def wrong_tunnel_address(node):
    """Only for OVN: its peers are told to send to an address that the node does not have, as with a second NIC."""
    change = "ovs-vsctl set Open_vSwitch . external_ids:ovn-encap-ip="
    return _changed(node.run, f"{change}10.0.0.250", f"{change}{node.address}")


def tcp_denied_by_an_acl(node):
    """Only for OVN. Like a NetworkPolicy, it spares what comes from the node itself."""
    switch, subnet = f"host{node.number}", f"10.128.{node.number}.0/24"
    rule = f"to-lport 1000 'tcp && ip4.dst == {subnet} && ip4.src != {subnet}'"
    nbctl = node.lab.overlay.nbctl
    return _changed(nbctl, f"--wait=sb acl-add {switch} {rule} drop", f"--wait=sb acl-del {switch} {rule}")


def control_plane_cut_off_from_pods():
    """No fault of any node: many hosted control planes are like this."""
    return _filtered(programs.run, "ip", "output", f"ip daddr {PODS} drop")
