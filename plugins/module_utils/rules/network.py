# SPDX-License-Identifier: GPL-3.0-or-later
"""The `network` check: every network DaemonSet that should run on a node has a Ready pod there."""

from __future__ import annotations

from typing import NamedTuple

from ..text import some
from .daemonsets import pods_of, should_run
from .node import is_windows
from .objects import Obj, dicts, key_of, text
from .plan import Plan
from .pods import is_serving
from .snapshot import DAEMONSETS, OPERATORS, Snapshot, Stream
from .verdict import HOLDS, Verdict, fails, skip

# DaemonSet name -> the network type that it stands for ("" for a helper), and the namespaces it is installed in.
WELL_KNOWN: dict[str, tuple[str, tuple[str, ...]]] = {
    "sdn": ("OpenShiftSDN", ("openshift-sdn",)),
    "ovs": ("", ("openshift-sdn",)),
    "ovnkube-node": ("OVNKubernetes", ("openshift-ovn-kubernetes", "ovn-kubernetes")),
    "ovs-node": ("", ("openshift-ovn-kubernetes", "ovn-kubernetes")),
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
PLACEMENT = ("nodes", "pods", "daemonsets", "namespaces")  # the kinds that decide which pod a node has or lacks
_KNOWN_KEYS = {f"{space}/{name}": kind for name, (kind, spaces) in WELL_KNOWN.items() for space in spaces}
_NO_PLUGIN = "no network plugin's DaemonSet was found, so it is not checked; name yours in `daemonsets`"


class Need(NamedTuple):
    """One DaemonSet that a node needs, and its pods there."""

    key: str
    daemonset: Obj  # empty where it does not exist
    pods: list[Obj]

    @property
    def met(self) -> bool:
        return any(is_serving(pod) for pod in self.pods)


def network(snap: Snapshot, plan: Plan, name: str) -> Verdict:
    if blind := snap.blind(DAEMONSETS):
        return blind
    found = needs(snap, plan, name)
    unseen = {need.key: snap.blind(pod_stream(need.key)) for need in found}
    if snap.partial:
        unseen.update({need.key: snap.missing(f"there is no {need.key}") for need in found if not need.daemonset})
    if unmet := [need.key for need in found if not need.met and not unseen[need.key]]:
        return fails(f"no Ready pod of {some(unmet)}")
    if blind := snap.blind(OPERATORS) or next(filter(None, unseen.values()), None):
        return blind
    if snap.partial and not network_daemonsets(snap, plan):
        return snap.missing("there is no network DaemonSet")
    if not network_daemonsets(snap, plan):
        return skip("no network DaemonSet is known", _NO_PLUGIN)
    if not found:
        warning = "no network DaemonSet selects the node, so its network is not checked; name one in `daemonsets`"
        return skip("no network DaemonSet selects the node", "" if is_windows(snap.node(name)) else warning)
    # kube-proxy or multus alone says nothing about the plugin itself.
    return HOLDS if plan.daemonsets or network_type(snap) else Verdict(True, warning=_NO_PLUGIN)


def needs(snap: Snapshot, plan: Plan, name: str) -> list[Need]:
    node, keys = snap.node(name), network_daemonsets(snap, plan)

    def find() -> list[Need]:
        found = []
        for key in keys:
            daemonset = snap.all(DAEMONSETS).get(key, {})
            # One that the user named is needed even before the node has the labels that it selects.
            insisted = (key in plan.daemonsets or not daemonset) and not is_windows(node)
            if insisted or (daemonset and should_run(snap, daemonset, node)):
                found.append(Need(key, daemonset, pods_of(snap, daemonset, name) if daemonset else []))
        return found

    return snap.memo(("needs", name, plan.daemonsets, *keys), PLACEMENT, find)


def network_daemonsets(snap: Snapshot, plan: Plan) -> list[str]:
    return sorted(snap.daemonsets_seen | snap.related_daemonsets | set(plan.daemonsets))


def remember_daemonsets(snap: Snapshot) -> None:
    """Notes the network's DaemonSets, so that one which vanishes is missed rather than skipped."""
    snap.daemonsets_seen |= {key_of(each) for each in snap.all(DAEMONSETS).values() if key_of(each) in _KNOWN_KEYS}
    related = frozenset(
        f"{text(entry, 'namespace')}/{text(entry, 'name')}"
        for entry in dicts(snap.all(OPERATORS).get("network"), "status", "relatedObjects")
        if entry.get("resource") == "daemonsets" and text(entry, "namespace") and text(entry, "name")
    )
    snap.related_daemonsets = related or snap.related_daemonsets


def network_type(snap: Snapshot) -> str:
    return "+".join(sorted({_KNOWN_KEYS[key] for key in snap.daemonsets_seen} - {""}))


def pod_stream(daemonset_key: str) -> Stream:
    return Stream("pods", daemonset_key.partition("/")[0])
