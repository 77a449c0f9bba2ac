# SPDX-License-Identifier: GPL-3.0-or-later
"""Causes in a host's own state: its way to the API server, its clock, its name and its network."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from .._checks.node.joining import mismatch
from .._diagnosis import log_sources as sources
from .._diagnosis.log_sources import NOT_JOINED, TRAFFIC
from .._logs import chain, host_output
from .._model.evidence import CommandOutput, HostEvidence
from .._model.finding import Finding, Rank, Severity, Stage
from .._model.names import node_name
from .._model.no_proxy import host_and_port, proxy_to, without_login
from .._model.text import span
from .._rules.case import Case
from .._rules.registry import Needs, On, cause, refinement

CLOCK_TOLERANCE = 60.0
# The signer dates a certificate five minutes back, so a smaller error does not stop a join.
CLOCK_STOPS_A_JOIN = 300.0
VXLAN_OVERHEAD = 50
IMAGE_STORE = "/var/lib/containers"
DISK_COMMAND = f"df -Pk / /var /var/lib {IMAGE_STORE}"
FULL_DISK = 100 << 20  # bytes free
_NOT_RUN = CommandOutput(127, "")
_CNI_FOLDERS = "/etc/kubernetes/cni/net.d /etc/cni/net.d /var/run/multus/cni/net.d /var/lib/cni/bin /opt/cni/bin"
_TUNNELS = ("tun0", "ovn-k8s-mp0", "flannel.1", "vxlan.calico")


def _command(case: Case, name: str) -> CommandOutput:
    host = case.evidence.hosts.get(case.name)
    return host.commands.get(name, _NOT_RUN) if host else _NOT_RUN


def _of_host(case: Case, message: str, hint: str, evidence: str, *files: str) -> Finding:
    """Of a node whose kubelet is known to be talking to the cluster, these are remarks and not causes."""
    live = case.verdicts.get("live")
    severity = Severity.WARNING if live and live.holds else Severity.ERROR
    return Finding(message, hint, f"host/{case.name}", evidence, severity=severity, files=files)


def kubelets_proxy(environment: str, url: str) -> str:
    """The proxy through which the kubelet reaches a URL, if any."""
    found = host_output.variables(environment)
    proxy, no_proxy = (found.get(name.upper()) or found.get(name, "") for name in ("https_proxy", "no_proxy"))
    return without_login(proxy_to(url, proxy, no_proxy))


@cause(
    "host-api-unreachable",
    Rank(Stage.HOST, 2),
    On.EVIDENCE,
    means="Host: it cannot resolve or reach the API server, by the route that its kubelet takes.",
    advice="Check its DNS, routes, firewall and proxy.",
)
def host_api_unreachable(case: Case) -> Iterator[Finding]:
    url = _command(case, "api-url").output
    proxy = kubelets_proxy(_command(case, "kubelet-proxy").output, url)
    direct, by_proxy = _command(case, "api-reach"), _command(case, "api-reach-by-proxy")
    if proxy:
        if by_proxy.code in host_output.CURL_FAILURES:
            said = host_output.curl_error(by_proxy.output)
            message = f"the host cannot reach the API server {url} through the kubelet's proxy {proxy}: {said}"
            hint = "Check that the proxy is up and allows this address"
            if direct.code == 0:
                message += "; without the proxy it can"
                hint = f"Add {host_and_port(url)[0]} to the kubelet's NO_PROXY"
            yield _of_host(case, message, hint, said, "api-reach-by-proxy", "kubelet-proxy")
        return
    # Without curl only the name can be tried. getent also fails for an address that has no name.
    is_unresolved = (
        direct.code == 127
        and _command(case, "api-resolve").code == host_output.GETENT_NOT_FOUND
        and not host_output.is_address(host_and_port(url)[0])
    )
    if url and (direct.code in host_output.CURL_FAILURES or is_unresolved):
        said = host_output.curl_error(direct.output) or "its name does not resolve"
        hint = "On the host, check DNS, routes and the firewall with: ip route; cat /etc/resolv.conf"
        yield _of_host(case, f"the host cannot reach the API server {url}: {said}", hint, said, "api-reach", "routes")


def clock_offset(host: HostEvidence | None, cluster_offset: float) -> float | None:
    """The host's clock less the API server's."""
    now = host_output.clock_seconds(host.commands.get("clock", _NOT_RUN).output) if host else None
    return round(now - host.answered_at - cluster_offset, 1) if host and now is not None else None


def clock_is_far_off(case: Case) -> bool:
    return abs(clock_offset(case.evidence.hosts.get(case.name), case.evidence.clock_offset) or 0) > CLOCK_STOPS_A_JOIN


def describe_clock(offset: float) -> str:
    return f"the host's clock is {span(abs(offset))} {'ahead of' if offset > 0 else 'behind'} the cluster's"


@cause(
    "host-clock-off",
    Rank(Stage.HOST, 3),
    On.EVIDENCE,
    means="Host: its clock is over a minute off, so certificates can look invalid.",
    advice="Check chrony.",
)
def host_clock_off(case: Case) -> Iterator[Finding]:
    offset = clock_offset(case.evidence.hosts.get(case.name), case.evidence.clock_offset)
    if offset is None or abs(offset) <= CLOCK_TOLERANCE:
        return
    message = f"{describe_clock(offset)}, so certificates can look invalid"
    finding = _of_host(case, message, "On the host: chronyc tracking", f"{offset:+g} s", "clock")
    if any(chain.doubts_the_time(each.message) for each in case.known if each.node == case.name):
        yield replace(finding, severity=Severity.ERROR)
    else:
        yield finding if clock_is_far_off(case) else replace(finding, rank=Rank(Stage.JOINING))


@cause(
    "host-name-differs",
    Rank(Stage.JOINING, 6),
    On.EVIDENCE,
    means="Host: it has another name than the one awaited.",
    advice="As for `node-name-mismatch`.",
    needs=Needs(host_commands={"hostname": "uname -n"}),
)
def host_name_differs(case: Case) -> Iterator[Finding]:
    said = _command(case, "hostname")
    actual = node_name(said.output)
    # Where the node did ask under our name, its kubelet overrides the host's name, and that is fine.
    absent = [each for each in case.known if each.code in ("csr-never-filed", "node-not-registered")]
    if said.code != 0 or actual == case.name or not absent:
        return
    if any(each.code == "csr-never-filed" and actual in each.evidence.split(", ") for each in absent):
        found = replace(
            mismatch(case.name, actual, "the host calls itself, and a CSR asks for,"), code="node-name-mismatch"
        )
    else:
        found = mismatch(case.name, actual, "the host calls itself")
    yield replace(found, object=f"host/{case.name}", files=("hostname",))


@cause(
    "host-mtu-too-small",
    Rank(Stage.HOST, 4),
    On.EVIDENCE,
    means="Host: its interface cannot carry a full packet of the pod network.",
    advice="Raise the MTU of the interface, and of the network that it is on.",
    needs=Needs(host_commands={"links": "ip -d link show", "routes": "ip route show table all"}),
)
def host_mtu_too_small(case: Case) -> Iterator[Finding]:
    symptom, mtus = sources.symptom(case), host_output.mtus(_command(case, "links").output)
    device = host_output.default_device(_command(case, "routes").output)
    for tunnel in _TUNNELS if device in mtus and device not in _TUNNELS else ():
        if mtus.get(tunnel, 0) + VXLAN_OVERHEAD > mtus[device]:
            message = (
                f"the MTU of {device} is {mtus[device]}, and the pod network's {tunnel} (MTU {mtus[tunnel]}) "
                f"needs {mtus[tunnel] + VXLAN_OVERHEAD} or more"
            )
            severity = Severity.ERROR if symptom and symptom.code in TRAFFIC else Severity.WARNING
            yield replace(_of_host(case, message, "", message, "links"), severity=severity)


@cause(
    "host-disk-low",
    Rank(Stage.HOST, 5),
    On.EVIDENCE,
    means="Host: it has little or no space for images.",
    advice="Free or add space under `/var`.",
    needs=Needs(host_commands={"image-disk": DISK_COMMAND}),
)
def host_disk_low(case: Case) -> Iterator[Finding]:
    disk = host_output.disk_of(_command(case, "image-disk").output, IMAGE_STORE)
    if disk and disk.size and disk.free < FULL_DISK:
        symptom = sources.symptom(case)
        is_the_cause = symptom is not None and (symptom.code in NOT_JOINED or "DiskPressure" in symptom.message)
        finding = _of_host(case, describe_disk(disk), "", "", "image-disk")
        yield replace(finding, severity=Severity.ERROR if is_the_cause else Severity.WARNING)


def describe_disk(disk: host_output.Disk) -> str:
    free, size = (f"{amount / host_output.GIBIBYTE:.1f} GiB" for amount in (disk.free, disk.size))
    return f"the disk that holds {IMAGE_STORE} ({disk.mount}) has {free} of {size} free"


@refinement(
    Needs(
        host_commands={
            "firewalld-state": "systemctl is-active firewalld",
            "ufw": "ufw status",
            "forwarding": "cat /proc/sys/net/ipv4/ip_forward",
            "cni-folders": f"ls -la {_CNI_FOLDERS}",
        }
    )
)
def with_the_hosts_state(case: Case, finding: Finding) -> Finding:
    """Settings that are harmless on many hosts, and are the first thing to look at beside this finding."""
    notes = []
    if finding.code in (*TRAFFIC, "kubelet-unreachable") and finding.code != "traffic-mtu":
        if _command(case, "firewalld-state").output == "active":
            notes.append("the host's firewall (firewalld) is active")
        if _command(case, "ufw").output.startswith("Status: active"):
            notes.append("the host's firewall (ufw) is active")
    if finding.code in TRAFFIC and _command(case, "forwarding").output == "0":
        notes.append("the host does not forward packets (net.ipv4.ip_forward is 0)")
    if finding.code == "cni-not-configured" and (path := _cni_file(_command(case, "cni-folders").output)):
        notes.append(f"the host has {path}, so restart the container runtime, or check which folder it reads")
    return replace(finding, notes=(*finding.notes, *(each for each in notes if each not in finding.wording)))


def _cni_file(listing: str) -> str:
    for folder, files in re.findall(r"^(/etc/\S*cni/net\.d):\n(.*?)(?:\n\n|\Z)", listing, re.M | re.S):
        if found := re.search(r" (\S+\.conf(?:list)?)$", files, re.M):
            return f"{folder}/{found[1]}"
    return ""
