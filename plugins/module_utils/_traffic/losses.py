# SPDX-License-Identifier: GPL-3.0-or-later
"""What was found not to cross the pod network, and the findings that tell of it."""

from __future__ import annotations

from collections.abc import Iterator
from enum import auto
from typing import NamedTuple

from .._checks.pods.network import network_type
from .._model.finding import Finding, Outlook, Rank, Stage
from .._model.join_steps import Step
from .._model.text import Named
from .._model.verdict import Problem, Reason
from .._rules.case import Case
from .._rules.registry import cause

# Where full-size packets are lost, these sizes of an IP packet are tried.
PACKET_SIZES = (1000, 1200, 1250, 1300, 1350, 1400, 1450, 1500)
TO_THE_NODE, FROM_THE_NODE = "to", "from"

# By network type: what its overlay needs between the nodes, and the UDP port that it uses by default.
_OVERLAYS = {
    "OVNKubernetes": ("Geneve", 6081),
    "OpenShiftSDN": ("VXLAN", 4789),
    "Antrea": ("Geneve", 6081),
    "Calico": ("VXLAN; or else IP protocol 4 and BGP", 4789),
    "Canal": ("VXLAN", 8472),
    "Cilium": ("VXLAN", 8472),
    "Flannel": ("VXLAN", 8472),
    "KubeOVN": ("Geneve", 6081),
    "Weave": ("fast datapath", 6784),
}


class Why(Reason):
    """In the order in which they are told. The subject of each is a list of Losses."""

    BLOCKED = auto()
    TOO_LARGE = auto()
    NO_SERVICE = auto()
    NO_DNS = auto()
    NO_PROBE = auto()


class Aspect(Named):
    """What a trial can prove, and a loss can speak against."""

    REACH = "reach"
    FULL_SIZE_TO = "full size to"
    FULL_SIZE_FROM = "full size from"
    SERVICE = "service"
    DNS = "dns"
    PROBE_RUNS = "probe runs"


_ASPECTS = {
    (Why.BLOCKED.name, ""): Aspect.REACH,
    (Why.TOO_LARGE.name, TO_THE_NODE): Aspect.FULL_SIZE_TO,
    (Why.TOO_LARGE.name, FROM_THE_NODE): Aspect.FULL_SIZE_FROM,
    (Why.NO_SERVICE.name, ""): Aspect.SERVICE,
    (Why.NO_DNS.name, ""): Aspect.DNS,
    (Why.NO_PROBE.name, ""): Aspect.PROBE_RUNS,
}


class Loss(NamedTuple):
    """It is kept in an Answer as a dict, so its fields have JSON's types."""

    why: str  # the name of a Why
    seen: str  # what was tried, and what came of it
    direction: str = ""
    passes: int = 0  # the largest packet that is known to pass
    mtu: int = 0  # of the pod network
    port: int = 0  # the overlay's, where the cluster has set one
    between_workers: bool = False  # the way to the control plane's nodes is sound

    @property
    def aspect(self) -> Aspect:
        return _ASPECTS[self.why, self.direction]


def largest_passing(passed: set[int]) -> int:
    """Below the first size that was lost."""
    largest = 0
    for size in PACKET_SIZES:
        if size not in passed:
            break
        largest = size
    return largest


def _evidence(problem: Problem) -> str:
    return "\n".join(each.seen for each in problem.subject)


@cause(
    "traffic-blocked",
    Rank(Stage.TRAFFIC, 10),
    Why.BLOCKED,
    means="No packet crosses the pod network to the node and back, while another node's do.",
    advice="Let the overlay's UDP port through the host's firewall and the network, both ways. If it is open, try "
    "without checksum offload: `ethtool -K INTERFACE tx off`.",
    steps=(Step.TRAFFIC,),
    says_why=True,
)
def traffic_blocked(case: Case, problem: Problem) -> Iterator[Finding]:
    kind = network_type(case.facts)
    if kind in _OVERLAYS:
        protocol, default_port = _OVERLAYS[kind]
        port = max(each.port for each in problem.subject) or default_port
        needed = f"UDP port {port} ({kind}, {protocol})"
    else:
        needed = "the overlay's port (UDP 4789 or 8472 for VXLAN, 6081 for Geneve) or the routes to pods"
    message = f"the pod network is blocked: {problem.message}; look at firewalls for {needed}, then at checksum offload"
    yield Finding(message, evidence=_evidence(problem))


@cause(
    "traffic-mtu",
    Rank(Stage.TRAFFIC, 20),
    Why.TOO_LARGE,
    means="Small packets cross the pod network, and full-size ones are lost. TLS handshakes and downloads hang.",
    advice="The node's interface and every hop to the other nodes must carry the pod network's MTU plus the overlay's "
    "header: 50 bytes for VXLAN, 100 for OVN-Kubernetes. Compare `ip link` with another node's, and the switch ports.",
    steps=(Step.TRAFFIC,),
    says_why=True,
)
def traffic_mtu(case: Case, problem: Problem) -> Iterator[Finding]:
    losses: list[Loss] = problem.subject
    directions = [each for each in (TO_THE_NODE, FROM_THE_NODE) if any(loss.direction == each for loss in losses)]
    passes = min((each.passes for each in losses if each.passes), default=0)
    mtu = max(each.mtu for each in losses)
    if mtu and passes >= mtu:  # sizes are estimates, and a packet of the MTU's size was lost
        passes = largest_passing({size for size in PACKET_SIZES if size < mtu})
    passing = f"packets of about {passes} bytes pass" if passes else "only small ones are known to pass"
    expected = f"the cluster expects an MTU of {mtu}" if mtu else "an MTU on the way is too small"
    yield Finding(
        f"full-size packets {' and '.join(directions)} the node are lost on the pod network: {passing}, and {expected}",
        evidence=_evidence(problem),
        topic=" ".join(directions),
    )


@cause(
    "service-unreachable",
    Rank(Stage.TRAFFIC, 30),
    Why.NO_SERVICE,
    means="The probe pod cannot connect to the Service `kubernetes`.",
    advice="Read the log of the node's kube-proxy, or of the network plugin that does its work. Check the host's "
    "firewall and routes for the Service network.",
    steps=(Step.TRAFFIC,),
    says_why=True,
)
def service_unreachable(case: Case, problem: Problem) -> Iterator[Finding]:
    yield Finding(problem.message, evidence=_evidence(problem))


@cause(
    "dns-failing",
    Rank(Stage.TRAFFIC, 40),
    Why.NO_DNS,
    means="The probe pod cannot resolve a Service's name.",
    advice="Check port 53 from the node's pods to the cluster's DNS, the node's DNS cache if it has one, and the "
    "kubelet's `clusterDNS`.",
    steps=(Step.TRAFFIC,),
    says_why=True,
)
def dns_failing(case: Case, problem: Problem) -> Iterator[Finding]:
    yield Finding(problem.message, evidence=_evidence(problem))


@cause(
    "probe-not-possible",
    Rank(Stage.TRAFFIC, 50),
    Why.NO_PROBE,
    means="The probe pod was admitted and does not run on the node, or `probe_pod` is true and it cannot be started.",
    advice="Bind the ClusterRole `nodegate-probe`. Give a `probe_image` with bash that the node can pull, or a "
    "`probe_namespace` where pods may be made.",
)
def probe_not_possible(case: Case, problem: Problem) -> Iterator[Finding]:
    yield Finding(f"the probe pod cannot run: {problem.message}", evidence=_evidence(problem), outlook=Outlook.MAY_HEAL)
