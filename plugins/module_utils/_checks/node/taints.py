# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `schedulable`, and the taints that are not the user's own."""

from __future__ import annotations

from collections.abc import Iterator
from enum import auto
from fnmatch import fnmatchcase
from functools import lru_cache

from ..._model.facts import Facts
from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.holds import CORDON, HOLD, HOLD_CAUSE, UNSCHEDULABLE, has_own_cordon, is_held, own_taint, release_command
from ..._model.join_steps import Step
from ..._model.nodes import is_cordoned
from ..._model.objects import Obj, annotation, dicts, text, time_at
from ..._model.plan import Plan
from ..._model.streams import OPERATORS
from ..._model.text import masked_line, span
from ..._model.verdict import Problem, Reason, Verdict, holds_unless
from ..._rules.case import Case
from ..._rules.registry import cause, check
from ..machine_config.pools import is_updating

KUBERNETES, CLOUD, NETWORK_MTU = "kube-controller-manager", "the cloud controller manager", "the network plugin"
_OF_KUBERNETES = (
    "not-ready",
    "unreachable",
    "network-unavailable",
    "unschedulable",
    "memory-pressure",
    "disk-pressure",
    "pid-pressure",
    "out-of-service",
)
# A glob over the key of a start-up or removal taint -> who removes it.
_OWNERS = {
    **{f"node.kubernetes.io/{name}": KUBERNETES for name in _OF_KUBERNETES},
    "node.cloudprovider.kubernetes.io/*": CLOUD,
    HOLD: "a gate with `hold`",
    "node.cilium.io/agent-not-ready": "Cilium",
    "node.cluster.x-k8s.io/uninitialized": "Cluster API",
    "karpenter.sh/unregistered": "Karpenter",
    "karpenter.sh/not-ready": "Karpenter",
    "karpenter.sh/disrupt*": "Karpenter",
    "ToBeDeletedByClusterAutoscaler": "the cluster autoscaler",
    "startup-taint.cluster-autoscaler.kubernetes.io/*": "the component that the key names",
    "ignore-taint.cluster-autoscaler.kubernetes.io/*": "the component that the key names",
    "*.csi.*/agent-not-ready": "its CSI driver",
    "readiness.k8s.io/*": "the node readiness controller",
    "node.gardener.cloud/critical-components-not-ready": "Gardener",
    "node.machine.sapcloud.io/instance-not-ready": "Gardener",
    "nidhogg.uswitch.com/*": "nidhogg",
    "cni.istio.io/not-ready": "Istio",
    "k8s.ovn.org/mtu-too-small": NETWORK_MTU,
    "network.openshift.io/mtu-too-small": NETWORK_MTU,
}


class Why(Reason):
    CORDONED = auto()
    TAINTED = auto()  # the subject is the taint
    HELD = auto()


@check(
    "schedulable",
    70,
    "It is not cordoned, and has no start-up or removal taint of Kubernetes, the cloud provider, Cilium, Cluster API, "
    "Karpenter, Gardener, nidhogg, the node readiness controller, the autoscaler, a CSI driver or the network plugin. "
    "Other taints are yours: they pass, and `nodes.NAME.taints` lists them. "
    "A [held](holding.md) node fails, unless this run is to release it.",
)
def schedulable(facts: Facts, plan: Plan, name: str) -> Verdict:
    node = facts.node(name)
    may_uncordon = CORDON in plan.release or has_own_cordon(node)
    passed_over = {HOLD, *plan.release, *([UNSCHEDULABLE] if is_cordoned(node) or plan.holds else [])}
    taints = [taint for taint in blocking_taints(node) if owner_of(taint) and taint["key"] not in passed_over]
    problems = [Problem(Why.TAINTED, f"tainted {describe_taint(taint)}", taint) for taint in taints]
    if is_held(node) and not plan.hold:
        return holds_unless([Problem(Why.HELD, "the node is held"), *problems])
    if is_cordoned(node) and not may_uncordon:
        return holds_unless([Problem(Why.CORDONED, "the node is cordoned"), *problems])
    return holds_unless(problems, "tainted " + ", ".join(map(describe_taint, taints)))


@cause(
    "node-held",
    Rank(Stage.TRAFFIC, 90),
    Why.HELD,
    means="A gate [holds](holding.md) the node, since it has not passed. The message says since when, and why.",
    advice="Mend it and gate it again with `hold`, or release it by hand.",
    outlook=Outlook.LASTING,
)
def node_held(case: Case, problem: Problem) -> Iterator[Finding]:
    taint = own_taint(case.node)
    since, began = text(taint, "timeAdded"), time_at(taint, "timeAdded")
    yield Finding(
        f"it has been held since {since}, for {span(max(case.facts.now - began, 0))}" if began else "it is held",
        "Gate it again with hold once it is mended, or release it by hand",
        evidence=masked_line(annotation(case.node, HOLD), 1000),
        command=release_command(case.name, bool(case.facts.all(OPERATORS)), has_own_cordon(case.node)),
        quote=masked_line(annotation(case.node, HOLD_CAUSE)),
    )


@cause(
    "node-cordoned",
    Rank(Stage.READINESS, 6),
    Why.CORDONED,
    means="The node is cordoned.",
    advice="Uncordon it, unless an update is under way.",
)
def node_cordoned(case: Case, problem: Problem) -> Iterator[Finding]:
    evidence = "spec.unschedulable: true"
    if is_updating(case.node):
        message = "the node is cordoned for a machine config update"
        yield Finding(message, command=case.describe_node, evidence=evidence, outlook=Outlook.NORMAL)
    else:
        patch = case.command("patch", "node", case.name, "-p", '{"spec":{"unschedulable":false}}')
        yield Finding(problem.message, "If that is not intended", command=patch, evidence=evidence)


@cause(
    "node-tainted",
    Rank(Stage.READINESS, 7),
    Why.TAINTED,
    means="It has a start-up or removal taint. The cloud provider's, and one for a small MTU, rank before all pods.",
    advice="Check the component that the message names.",
    outlook=Outlook.NORMAL,
    variants={"cloud": Rank(Stage.NODE, 8), "mtu": Rank(Stage.NODE, 8)},
    steps=(Step.READY,),
    says_why=True,
)
def node_tainted(case: Case, problem: Problem) -> Iterator[Finding]:
    taint, owner = problem.subject, owner_of(problem.subject)
    variant = {CLOUD: "cloud", NETWORK_MTU: "mtu"}.get(owner, "")
    why = (
        "as its interface's MTU is too small for the overlay" if variant == "mtu" else f"which is for {owner} to remove"
    )
    yield Finding(
        f"{problem.message}, {why}",
        command=case.describe_node,
        evidence=describe_taint(taint),
        since=text(taint, "timeAdded") or None,
        variant=variant,
        outlook=Outlook.MAY_HEAL if variant == "mtu" else None,
        topic=text(taint, "key"),
    )


def blocking_taints(node: Obj) -> list[Obj]:
    return [taint for taint in dicts(node, "spec", "taints") if taint.get("effect") in ("NoSchedule", "NoExecute")]


def users_taints(node: Obj) -> list[str]:
    return [describe_taint(taint) for taint in blocking_taints(node) if not owner_of(taint)]


def owner_of(taint: Obj) -> str:
    """Who removes it, or nothing for a taint of the user's."""
    return _owner_of_key(text(taint, "key"))


def describe_taint(taint: Obj) -> str:
    return f"{text(taint, 'key')}:{text(taint, 'effect')}"


@lru_cache(maxsize=256)
def _owner_of_key(key: str) -> str:
    return next((owner for glob, owner in _OWNERS.items() if fnmatchcase(key, glob)), "")
