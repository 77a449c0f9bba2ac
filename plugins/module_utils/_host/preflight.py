# SPDX-License-Identifier: GPL-3.0-or-later
"""What a host shows before its install. Only what is certain to stop the join is an error; the rest are warnings."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

from .._logs import host_output
from .._logs.host_output import GIBIBYTE
from .._model.finding import Finding, Severity
from .._model.text import timestamp
from .._rules.registry import CAUSES
from . import preflight_causes  # noqa: F401
from .state import CLOCK_TOLERANCE, IMAGE_STORE, describe_clock, describe_disk

LONGEST_CERTIFICATE_LIFE = 366 * 86400
# The bytes that the overlay adds to a packet: what the plugin insists on, and what its documentation asks for.
OVERHEADS = {"OVNKubernetes": (58, 100), "OpenShiftSDN": (50, 50)}
LEAST_FREE, ADVISED_FREE = 1 * GIBIBYTE, 15 * GIBIBYTE
KUBELET_EVICTS_BELOW = 0.15
# OpenShift asks for 8 GB, and the kernel keeps part of that for itself.
ADVISED_CPUS, ADVISED_MEMORY = 2, 7 * GIBIBYTE
# From this ansible-core on, a host needs this Python.
OLDEST_PYTHONS = (((2, 20), (3, 9)), ((2, 18), (3, 8)), ((2, 17), (3, 7)))
_OVERLAY_DEVICES = ("ovn-k8s-", "tun0", "cni", "flannel", "cilium", "tunl", "vxlan")


@dataclass(frozen=True)
class Requirements:
    """What the cluster asks of a new host. It holds no secret, and travels in a task's result."""

    api_url: str = ""
    api_url_is_the_clusters: bool = False  # read from the cluster, and not derived from our own way to it
    is_openshift: bool = False
    clock_offset: float = 0.0  # of the cluster's clock from ours
    proxy: str = ""
    no_proxy: str = ""
    proxy_is_known: bool = False
    registry: str = ""
    network_type: str = ""
    pod_mtu: int = 0
    networks: list[str] = field(default_factory=list)  # of pods and of services


class Route(NamedTuple):
    """A server that the host must reach."""

    name: str  # of its sections in the script's output
    code: str
    what: str
    url: str
    host: str
    proxy: str | None  # None: whatever the host's own environment says
    is_certain: bool  # the host will take this very route
    is_ours: bool  # the address is the one that we use, which may be a tunnel on this machine


@dataclass(frozen=True)
class Candidate:
    """A host that is about to be installed."""

    requirements: Requirements
    routes: list[Route]
    codes: Mapping[str, int]  # each command's exit code
    outputs: Mapping[str, str]
    cluster_time: float
    ansible_version: str

    def said(self, name: str) -> str:
        return self.outputs.get(name, "")


def preflight_findings(host: Candidate) -> Iterator[Finding]:
    for route in host.routes:
        yield from _unreachable(host, route)
    for check in (_clock, _mtu, _disk, _python, _subnets, _size, _leftovers, _left_to_the_user):
        yield from check(host)


def _finding(code: str, message: str, hint: str, is_certain: bool = False) -> Finding:
    severity = Severity.ERROR if is_certain else Severity.WARNING
    return Finding(message, hint, evidence=message, code=code, rank=CAUSES[code].rank, severity=severity)


def _unreachable(host: Candidate, route: Route) -> Iterator[Finding]:
    code, said = host.codes.get(route.name, 127), host_output.curl_error(host.said(route.name))
    # Without curl only the name can be tried. getent also fails for an address that has no name.
    unresolved = host.codes.get(f"{route.name}-name") == host_output.GETENT_NOT_FOUND
    if code == 127 and unresolved and not route.proxy and not host_output.is_address(route.host):
        said = f"the name {route.host} does not resolve"
    elif code not in host_output.CURL_FAILURES or re.search(r"\b407\b", said):
        return
    is_local = route.host in ("localhost", "::1") or route.host.startswith("127.")
    may_be_a_tunnel = route.is_ours and is_local and code == host_output.CURL_REFUSED
    way = f" through the cluster's proxy {route.proxy}" if route.proxy else ""
    if route.proxy:
        hint = "Check that the host reaches the proxy and that the proxy allows this address, or add it to noProxy"
    elif code in (127, host_output.CURL_UNRESOLVED):
        hint = f"Add {route.host} to the DNS that the host uses; on the host: cat /etc/resolv.conf"
    else:
        hint = "Check the host's routes, the firewalls on the way, and that the load balancer serves this port"
    message = f"the host cannot reach {route.what} {route.url}{way}: {said}"
    yield _finding(route.code, message, hint, route.is_certain and not may_be_a_tunnel)


def _clock(host: Candidate) -> Iterator[Finding]:
    now = host_output.clock_seconds(host.said("clock"))
    if now is None or abs(now - host.cluster_time) <= CLOCK_TOLERANCE:
        return
    start, end = (_certificate_date(host.said("api"), which) for which in ("start", "expire"))
    if start and now < start:
        effect = f"to it the API server's certificate is not valid until {timestamp(start)}"
    elif end and now > end:
        effect = f"to it the API server's certificate expired at {timestamp(end)}"
    elif not start and abs(now - host.cluster_time) > LONGEST_CERTIFICATE_LIFE:
        effect = "to it no certificate of the cluster is valid"
    else:
        effect = ""
    message = f"{describe_clock(now - host.cluster_time)}, so {effect or 'certificates can look invalid'}"
    yield _finding("host-clock-off", message, "On the host: chronyc tracking; chronyc makestep", bool(effect))


def _certificate_date(trace: str, which: str) -> float | None:
    dates = re.findall(rf"^\*\s+{which} date: (.*)", trace, re.M)
    parsed = parsedate_tz(dates[-1]) if dates else None
    return mktime_tz(parsed) if parsed else None


def _mtu(host: Candidate) -> Iterator[Finding]:
    device, needs = host_output.default_device(host.said("routes")), host.requirements
    mtu = host_output.mtus(host.said("links")).get(device)
    least, advised = OVERHEADS.get(needs.network_type, (0, 0))
    if mtu and needs.pod_mtu and mtu < needs.pod_mtu + advised:
        yield _finding(
            "host-mtu-too-small",
            f"the MTU of {device} is {mtu}, and the cluster's pod network (MTU {needs.pod_mtu}) "
            f"needs {needs.pod_mtu + advised}",
            f"Raise the MTU of {device}, and of the network that it is on",
            is_certain=bool(least) and mtu < needs.pod_mtu + least,
        )


def _disk(host: Candidate) -> Iterator[Finding]:
    disk = host_output.disk_of(host.said("disk"), IMAGE_STORE)
    if not disk or not disk.size:
        return
    if disk.free < LEAST_FREE:
        effect = "too little for the node's images"
    elif disk.free < KUBELET_EVICTS_BELOW * disk.size:
        effect = f"and by default the kubelet reports DiskPressure below {KUBELET_EVICTS_BELOW:.0%}"
    elif disk.free < ADVISED_FREE and host.requirements.is_openshift:
        effect = f"and OpenShift asks for {ADVISED_FREE // GIBIBYTE} GB"
    else:
        return
    message = f"{describe_disk(disk)}, {effect}"
    yield _finding("host-disk-low", message, f"Free or add space under {disk.mount}", disk.free < LEAST_FREE)


def _python(host: Candidate) -> Iterator[Finding]:
    core = tuple(int(part) for part in re.findall(r"\d+", host.ansible_version)[:2])
    oldest = next((python for since, python in OLDEST_PYTHONS if core >= since), None)
    versions = {name: host_output.python_version(said) for name, said in host.outputs.items()}
    found = {name: version for name, version in versions.items() if version and name.startswith("python")}
    # RHEL's dnf and SELinux modules work only with the system's own Python, whichever others are installed.
    for name in ("python-chosen", "python-platform", "python-default"):
        if oldest and found.get(name, oldest) < oldest:
            has_another = max(found.values()) >= oldest
            is_overruled = name != "python-chosen" and found.get("python-chosen", (0, 0)) >= oldest
            is_certain = not is_overruled and (name != "python-default" or not has_another)
            have, need = (".".join(map(str, each)) for each in (found[name], oldest))
            yield _finding(
                "host-python-too-old",
                f"ansible-core {host.ansible_version} needs Python {need} on a host, and this one's is {have}, "
                "so the install's modules cannot run",
                "Run the playbook with ansible-core 2.16: pip install 'ansible-core>=2.16,<2.17'",
                is_certain and host.requirements.is_openshift,
            )
            return


def _subnets(host: Candidate) -> Iterator[Finding]:
    for device, address in host_output.addresses(host.said("addresses")):
        for network in host.requirements.networks if not device.startswith(_OVERLAY_DEVICES) else ():
            with suppress(ValueError):
                if address.network.overlaps(ipaddress.ip_network(network, strict=False)):
                    message = f"the address {address} of {device} overlaps the cluster's network {network}"
                    yield _finding("host-subnet-overlaps", message, "Move that interface to another subnet")


def _size(host: Candidate) -> Iterator[Finding]:
    cpus, memory = host.said("cpus"), re.search(r"MemTotal: +(\d{1,15}) kB", host.said("memory"))
    lacks = []
    if re.fullmatch(r"[0-9]{1,6}", cpus) and int(cpus) < ADVISED_CPUS:
        lacks.append(f"{cpus} CPU")
    if memory and int(memory[1]) * 1024 < ADVISED_MEMORY:
        lacks.append(f"{int(memory[1]) * 1024 / GIBIBYTE:.1f} GiB of memory")
    if lacks and host.requirements.is_openshift:
        message = f"the host has {' and '.join(lacks)}, and OpenShift asks for {ADVISED_CPUS} CPUs and 8 GB"
        yield _finding("host-too-small", message, "Give the host more, or expect the platform's pods to fill it")


def _leftovers(host: Candidate) -> Iterator[Finding]:
    if host.codes.get("old-certificate") == 0 and host.said("old-certificate").endswith(".pem"):
        yield _finding(
            "host-joined-before",
            "the host has a kubelet certificate from an earlier join, and files no client CSR while that is valid",
            "If it is from another cluster or name, stop the kubelet and remove /var/lib/kubelet/pki",
        )


def _left_to_the_user(host: Candidate) -> Iterator[Finding]:
    """openshift-ansible turns swap and firewalld off by itself. kubeadm does not."""
    if host.requirements.is_openshift:
        return
    if devices := host_output.swap_devices(host.said("swap")):
        message = f"swap is on ({', '.join(devices)}), and by default the kubelet refuses to start with it"
        yield _finding("host-swap-on", message, "On the host: swapoff -a, and take it out of /etc/fstab")
    if host.said("firewalld-state") == "active":
        message = "firewalld is active, and by default it blocks the kubelet's port and the pod network"
        yield _finding("host-firewall-on", message, "Open port 10250 and the network plugin's ports, or stop firewalld")
