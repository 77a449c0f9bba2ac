# SPDX-License-Identifier: GPL-3.0-or-later
"""A host's interfaces and firewall, against the pod network."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from .._diagnosis.log_sources import is_of_traffic, steps_of, symptom
from .._logs import host_output
from .._model.finding import Finding, Rank, Severity, Stage
from .._model.install import Install
from .._model.join_steps import Step
from .._model.nodes import internal_addresses
from .._rules.case import Case
from .._rules.registry import Needs, On, cause, refinement
from .common import BEFORE_AND_AFTER, machine_config_may_set, of_host, output, unless, warning

# The bytes that an overlay adds to a packet. The plugins insist on these, and OVN's documentation asks for more.
VXLAN, GENEVE, GENEVE_WITH_IPV6, ADVISED_FOR_OVN = 50, 58, 78, 100
_TUNNELS = ("tun0", "ovn-k8s-mp0", "flannel.1", "vxlan.calico")
_OVERLAY_DEVICES = ("ovn-k8s-", "tun0", "cni", "flannel", "cilium", "tunl", "vxlan")
_CNI_FOLDERS = "/etc/kubernetes/cni/net.d /etc/cni/net.d /var/run/multus/cni/net.d /var/lib/cni/bin /opt/cni/bin"
_FIREWALLD = {"firewalld-state": "systemctl is-active firewalld"}


@cause(
    "host-mtu-too-small",
    Rank(Stage.HOST, 4),
    *BEFORE_AND_AFTER,
    means="Host: the interface of the node's address cannot carry a full packet of the pod network.",
    advice="Raise the MTU of the interface, and of the network that it is on.",
    needs=Needs(
        host_commands={
            "links": "ip -d link show",
            "routes": "ip route show table all",
            "addresses": "ip address show",
            "node-ip-hint": "sed -n /NODEIP_HINT=/p /etc/default/nodeip-configuration",
        }
    ),
)
def host_mtu_too_small(case: Case) -> Iterator[Finding]:
    mtus = host_output.mtus(output(case, "links"))
    if case.install:
        yield from _against_the_clusters_mtu(case, case.install, mtus)
    else:
        yield from _against_its_own_tunnel(case, mtus)


def _against_the_clusters_mtu(case: Case, install: Install, mtus: dict[str, int]) -> Iterator[Finding]:
    # The node's address is on the subnet of the hint, else on that of the API's address, else on the default route.
    hints = host_output.variables(output(case, "node-ip-hint"))
    chosen = _device_near(
        case, [hints.get("NODEIP_HINT") or hints.get("KUBELET_NODEIP_HINT", ""), *install.api_addresses]
    )
    as_other_nodes, default = _device_near(case, install.node_addresses), _default_device(case)
    device = chosen or as_other_nodes or default
    least, advised = (install.pod_mtu + each for each in _overheads(install))
    if not install.pod_mtu or mtus.get(device, advised) >= advised:
        return
    finding = _too_small(case, device, mtus[device], f"the cluster's pod network (MTU {install.pod_mtu})", advised)
    # SDN looks only at an interface that has a default route. Of other plugins we know no rule.
    is_refused = install.network_type == "OVNKubernetes" or (
        install.network_type == "OpenShiftSDN" and device == default
    )
    if mtus[device] >= least or not is_refused:
        yield warning(finding)
        return
    larger = [other for other, _ in _own_addresses(case) if mtus.get(other, 0) >= least]
    is_settled = bool(chosen) or as_other_nodes == default or not larger
    doubt = machine_config_may_set("MTU", install) if is_settled else f"the node may take its address from {larger[0]}"
    yield unless(doubt, finding)


def _overheads(install: Install) -> tuple[int, int]:
    if install.network_type == "OVNKubernetes":
        return GENEVE_WITH_IPV6 if any(":" in each for each in install.networks) else GENEVE, ADVISED_FOR_OVN
    return (VXLAN, VXLAN) if install.network_type == "OpenShiftSDN" else (0, 0)


def _against_its_own_tunnel(case: Case, mtus: dict[str, int]) -> Iterator[Finding]:
    device, seen = _device_near(case, internal_addresses(case.node)) or _default_device(case), symptom(case)
    for tunnel in _TUNNELS if device in mtus and device not in _TUNNELS else ():
        if (needed := mtus.get(tunnel, 0) + VXLAN) > mtus[device]:
            finding = _too_small(case, device, mtus[device], f"the pod network's {tunnel} (MTU {mtus[tunnel]})", needed)
            yield replace(finding, severity=Severity.ERROR if is_of_traffic(seen) else Severity.WARNING)


def _too_small(case: Case, device: str, mtu: int, network: str, needed: int) -> Finding:
    message = f"the MTU of {device} is {mtu}, and {network} needs {needed} or more"
    return of_host(case, message, f"Raise the MTU of {device}, and of the network that it is on", "links")


def _default_device(case: Case) -> str:
    return host_output.default_device(output(case, "routes"))


def _own_addresses(case: Case) -> list[tuple[str, host_output.Address]]:
    """Those that could be the node's, each with its interface."""
    return [
        (device, address)
        for device, address in host_output.addresses(output(case, "addresses"))
        if not (device.startswith(_OVERLAY_DEVICES) or address.is_loopback or address.is_link_local)
    ]


def _device_near(case: Case, others: Iterable[str]) -> str:
    """The interface that shares a subnet with the first of these addresses that any does."""
    own = _own_addresses(case)
    for other in others:
        with suppress(ValueError):
            for device, address in own:
                if ipaddress.ip_address(other) in address.network:
                    return device
    return ""


@cause(
    "host-subnet-overlaps",
    Rank(Stage.HOST, 53),
    On.BEFORE_INSTALL,
    means="Preflight, of a host: its subnet overlaps the pod or service network.",
    advice="Move that interface to another subnet.",
    severity=Severity.WARNING,
)
def host_subnet_overlaps(case: Case) -> Iterator[Finding]:
    for device, address in _own_addresses(case):
        for network in case.install.networks if case.install else ():
            with suppress(ValueError):
                if address.network.overlaps(ipaddress.ip_network(network, strict=False)):
                    message = f"the address {address} of {device} overlaps the cluster's network {network}"
                    yield replace(of_host(case, message, ""), topic=device)


@cause(
    "host-firewall-on",
    Rank(Stage.HOST, 57),
    On.BEFORE_INSTALL,
    means="Preflight, of a host: firewalld is active.",
    advice="Open port 10250 and the network plugin's ports, or stop firewalld.",
    needs=Needs(host_commands=_FIREWALLD),
    severity=Severity.WARNING,
)
def host_firewall_on(case: Case) -> Iterator[Finding]:
    """openshift-ansible turns it off by itself. kubeadm does not."""
    if case.install and not case.install.is_openshift and output(case, "firewalld-state") == "active":
        yield of_host(case, "firewalld is active, and by default it blocks the kubelet's port and the pod network", "")


@refinement(
    Needs(
        host_commands={
            **_FIREWALLD,
            "ufw": "ufw status",
            "forwarding": "cat /proc/sys/net/ipv4/ip_forward",
        }
    )
)
def with_the_hosts_settings(case: Case, finding: Finding) -> Finding:
    """Settings that are harmless on many hosts, and are the first thing to look at beside this finding."""
    notes = []
    if {Step.TRAFFIC, Step.SERVING} & set(steps_of(finding)):
        if output(case, "firewalld-state") == "active":
            notes.append("the host's firewall (firewalld) is active")
        if output(case, "ufw").startswith("Status: active"):
            notes.append("the host's firewall (ufw) is active")
    if is_of_traffic(finding) and output(case, "forwarding") == "0":
        notes.append("the host does not forward packets (net.ipv4.ip_forward is 0)")
    return replace(finding, notes=(*finding.notes, *notes))


@refinement(Needs(host_commands={"cni-folders": f"ls -la {_CNI_FOLDERS}"}), of="cni-not-configured")
def with_the_file_that_is_there(case: Case, finding: Finding) -> Finding:
    path = _cni_file(output(case, "cni-folders"))
    note = f"the host has {path}, so restart the container runtime, or check which folder it reads"
    return replace(finding, notes=(*finding.notes, note)) if path else finding


def _cni_file(listing: str) -> str:
    for folder, files in re.findall(r"^(/etc/\S*cni/net\.d):\n(.*?)(?:\n\n|\Z)", listing, re.M | re.S):
        if found := re.search(r" (\S+\.conf(?:list)?)$", files, re.M):
            return f"{folder}/{found[1]}"
    return ""
