# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `network`: every network DaemonSet that should run on a node has a Ready pod there."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.facts import DAEMONSET_SPECS, Facts
from ..._model.gaps import Gap
from ..._model.nodes import is_windows
from ..._model.objects import Obj, dicts, text
from ..._model.plan import Plan
from ..._model.streams import DAEMONSETS, OPERATORS, Stream
from ..._model.text import some
from ..._model.verdict import HOLDS, Verdict, holds_unless, not_applicable, unknown, unproven
from ..._rules.registry import Needs, Streams, check
from .daemonsets import PLACEMENT, RequiredPod, daemonsets_for, pod_stream, pods_of, untolerated_taints
from .pod_causes import pod_problems
from .pod_progress import is_pulling, pod_steps, restart_counts

# DaemonSet name -> the network type that it stands for ("" for a helper), and the namespaces it is installed in.
WELL_KNOWN: dict[str, tuple[str, tuple[str, ...]]] = {
    "sdn": ("OpenShiftSDN", ("openshift-sdn",)),
    "ovs": ("", ("openshift-sdn",)),
    "ovnkube-node": ("OVNKubernetes", ("openshift-ovn-kubernetes", "ovn-kubernetes")),
    "ovs-node": ("", ("openshift-ovn-kubernetes", "ovn-kubernetes")),
    "kuryr-cni": ("Kuryr", ("openshift-kuryr",)),
    "multus": ("", ("openshift-multus",)),
    "multus-additional-cni-plugins": ("", ("openshift-multus",)),
    "network-metrics-daemon": ("", ("openshift-multus",)),
    "network-check-target": ("", ("openshift-network-diagnostics",)),
    "iptables-alerter": ("", ("openshift-network-operator",)),
    "openshift-kube-proxy": ("", ("openshift-kube-proxy",)),
    "kube-proxy": ("", ("kube-system",)),
    "kube-multus-ds": ("", ("kube-system",)),
    "calico-node": ("Calico", ("calico-system", "kube-system")),
    "canal": ("Canal", ("kube-system",)),
    "rke2-canal": ("Canal", ("kube-system",)),
    "cilium": ("Cilium", ("cilium", "kube-system", "cilium-system")),
    "kube-flannel-ds": ("Flannel", ("kube-flannel", "kube-system")),
    "antrea-agent": ("Antrea", ("kube-system",)),
    "weave-net": ("Weave", ("kube-system",)),
    "kube-router": ("KubeRouter", ("kube-system",)),
    "kube-ovn-cni": ("KubeOVN", ("kube-system",)),
    "aws-node": ("AmazonVPC", ("kube-system",)),
    "kindnet": ("Kindnet", ("kube-system",)),
}
KNOWN_KEYS = {f"{space}/{name}": kind for name, (kind, spaces) in WELL_KNOWN.items() for space in spaces}


def network_daemonsets(facts: Facts, plan: Plan) -> tuple[str, ...]:
    """One that is not there is listed only while it ought to be, so that it is missed and not skipped."""

    def find() -> tuple[str, ...]:
        present = facts.all(DAEMONSETS)
        listed = (facts.daemonsets_seen & KNOWN_KEYS.keys()) | facts.related_daemonsets
        needed = {key for key in listed if key in present or _ought_to_exist(facts, key)}
        return tuple(sorted({*needed, *plan.daemonsets}))

    return facts.memo(("network daemonsets", plan.daemonsets), (DAEMONSET_SPECS, (OPERATORS.kind, "network")), find)


def _ought_to_exist(facts: Facts, key: str) -> bool:
    """The network operator drops what it has deleted from its list, and lists some that it never makes."""
    if key not in facts.related_daemonsets:
        return not (facts.related_daemonsets and key.startswith("openshift-"))
    if key in KNOWN_KEYS and (key in facts.daemonsets_seen or facts.from_files):
        return True
    if KNOWN_KEYS.get(key) and not any(KNOWN_KEYS.get(other) for other in facts.all(DAEMONSETS)):
        return True
    said = (text(each, "message") for each in dicts(facts.all(OPERATORS).get("network"), "status", "conditions"))
    return any(f'{key}"' in message for message in said)


def network_type(facts: Facts) -> str:
    return "+".join(sorted({KNOWN_KEYS.get(key, "") for key in facts.daemonsets_seen} - {""}))


def required_pods(facts: Facts, plan: Plan, name: str) -> list[RequiredPod]:
    def find() -> list[RequiredPod]:
        node, selecting, found = facts.node(name), daemonsets_for(facts, name, keys), []
        for key in keys:
            daemonset = facts.all(DAEMONSETS).get(key, {})
            # One that the user named is needed even before the node has the labels that it selects.
            insisted = (key in plan.daemonsets or not daemonset) and not is_windows(node)
            pods = pods_of(facts, daemonset, name) if daemonset and (insisted or key in selecting) else []
            if pods or ((insisted or key in selecting) and not _waits_for_release(plan, daemonset, node)):
                found.append(RequiredPod(key, daemonset, pods))
        return found

    keys = network_daemonsets(facts, plan)
    return facts.memo(("required pods", name, plan.daemonsets, keys), (*PLACEMENT, ("node", name)), find)


def _waits_for_release(plan: Plan, daemonset: Obj, node: Obj) -> bool:
    """The user's own hold is lifted only at a pass, so the pod that it keeps off can only be proven after one."""
    taints = untolerated_taints(daemonset, node) if daemonset and plan.release else ()
    return any(taint.get("key") in plan.release for taint in taints)


def lacks_a_pod(facts: Facts, plan: Plan, name: str) -> bool:
    """Whether the check `network` fails on a live cluster, without the cost of saying why."""
    return any(not each.met and not facts.unseen(pod_stream(each.key)) for each in required_pods(facts, plan, name))


def pod_streams(facts: Facts, plan: Plan) -> list[Stream]:
    return [pod_stream(key) for key in network_daemonsets(facts, plan)]


def _event_streams(facts: Facts, plan: Plan) -> list[Stream]:
    return [Stream("events", each.namespace) for each in pod_streams(facts, plan)]


def _project_streams(facts: Facts, plan: Plan) -> Iterator[Stream]:
    """An OpenShift project can have a node selector of its own."""
    for each in pod_streams(facts, plan) if facts.all(OPERATORS) else ():
        yield Stream("namespaces", field=f"metadata.name={each.namespace}")


POD_EVENTS, PROJECTS = Streams("events", _event_streams), Streams("namespaces", _project_streams)


@check(
    "network",
    50,
    "Each network DaemonSet that should run on the node has a Ready pod there that is not terminating. They come from "
    "the network operator's `relatedObjects`, the well-known plugins, and `daemonsets`. One that you name is required "
    "even before it selects the node.",
    needs=Needs(
        vital=(DAEMONSETS, Streams(OPERATORS.kind, lambda facts, plan: [OPERATORS]), Streams("pods", pod_streams)),
        helpful=(POD_EVENTS,),
        once=(PROJECTS,),
    ),
    steps=lambda facts, plan, name: pod_steps(facts, required_pods(facts, plan, name)),
    excused=lambda facts, plan, name: is_pulling(facts, required_pods(facts, plan, name)),
    must_not_change=lambda facts, plan, name: {
        "a network pod restarted": restart_counts(required_pods(facts, plan, name))
    },
)
def network(facts: Facts, plan: Plan, name: str) -> Verdict:
    if facts.lacks(DAEMONSETS) and not facts.all(DAEMONSETS):
        return facts.for_lack_of(DAEMONSETS, "DaemonSets")
    required, unmet, doubt = required_pods(facts, plan, name), [], facts.unseen(OPERATORS)
    for each in required:
        if facts.from_files and not each.daemonset:
            doubt = doubt or unknown(f"there is no {each.key} in the source")
        elif unseen := facts.unseen(pod_stream(each.key)):
            doubt = doubt or unseen
        elif facts.lacks(pod_stream(each.key)) and not each.pods:
            doubt = doubt or facts.for_lack_of(pod_stream(each.key), "network pods")
        elif not each.met:
            unmet.append(each)
    if unmet:
        return holds_unless(pod_problems(required, unmet), f"no Ready pod of {some(each.key for each in unmet)}")
    if doubt:
        return doubt
    if facts.from_files and not network_daemonsets(facts, plan):
        return unknown("there is no network DaemonSet in the source")
    if not required and is_windows(facts.node(name)):
        return not_applicable("a Windows node runs no network DaemonSet")
    # kube-proxy or multus alone says nothing about the plugin itself.
    has_plugin = facts.memo("network type", (DAEMONSET_SPECS,), lambda: network_type(facts))
    if required and (plan.daemonsets or has_plugin):
        return HOLDS
    return unproven(Gap.NO_NETWORK_PLUGIN, in_part=bool(required))
