# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds what is missing from a source though no file of it is damaged.

A file that was removed, or a list that was taken without -A, leaves no mark of its own. But objects name each other:
an operator its namespaces, a pod its DaemonSet and its Node, a Node its pool. Each function gives a phrase, or nothing.
"""

from __future__ import annotations

import re
from collections import defaultdict

from ..._checks.machine_config.pools import noted
from ..._checks.pods.network import KNOWN_KEYS
from ..._model.names import is_platform_namespace
from ..._model.objects import Obj, dicts, dig, is_terminating, key_of, name_of, namespace_of, number, text
from ..._model.pods import is_serving, node_of
from ..._model.text import some
from .form import Form
from .must_gather import Bundle, MustGather

# Where OpenShift runs a pod on every node, as long as the operator that names the namespace is installed.
WITH_DAEMONSETS = {
    "openshift-cluster-node-tuning-operator",
    "openshift-dns",
    "openshift-image-registry",
    "openshift-ingress-canary",
    "openshift-machine-config-operator",
    "openshift-monitoring",
}
_STORAGE_DRIVERS = "openshift-cluster-csi-drivers"  # it is empty on some platforms
_RENDERED_CONFIG = re.compile(r"rendered-(.+)-[0-9a-f]{32}")


def missing_daemonsets(form: Form) -> str:
    present = {key_of(each) for each in form.objects("daemonsets")}
    if not present and form.never_holds("daemonsets"):
        # Without its DaemonSet the pod cannot be judged, and it must not pass either.
        unready = [key_of(pod) for pod in form.objects("pods") if _daemonset_of(pod) and not is_serving(pod)]
        return f"{form.title} has no DaemonSets, and their pod {some(unready)} is not Ready" if unready else ""
    if namespaces := _namespaces_without_their_daemonsets(form):
        return f"{form.title} lacks the DaemonSets of {some(namespaces)}"
    # Other programs also call their kind DaemonSet, so a user's healthy pod is no witness.
    witnesses = (pod for pod in _pods_that_may_lack_an_owner(form) if _is_of_the_platform(pod) or not is_serving(pod))
    if unowned := {_daemonset_of(pod) for pod in witnesses} - present - {""}:
        return f"{form.title} has pods of {some(unowned)}, and no such DaemonSet"
    if not form.asked_for_all_namespaces and not any(map(KNOWN_KEYS.get, present)):
        return f"{form.title} covers only some namespaces, and no network plugin that we know is in them"
    return ""


def missing_pods(form: Form, namespace: str) -> str:
    found = form.find("pods", namespace)
    for daemonset in form.objects("daemonsets", namespace):
        key, scheduled = key_of(daemonset), dig(daemonset, "status", "currentNumberScheduled")
        if found.objects == [] and scheduled != 0:
            return f"{form.title} has no pod in {namespace}, where {key} runs, as if it was taken without -A"
        if found.from_single_files and len(_nodes_with_a_pod(form, daemonset)) < _scheduled(daemonset):
            return f"{form.title} has no list of the pods in {namespace}, and lacks some pods of {key}"
    return ""


def missing_pools(form: Form) -> str:
    """Without its own pool, a node would be held against the pool `worker`."""
    found = form.find("machineconfigpools")
    configs = (_RENDERED_CONFIG.fullmatch(noted(node, "desiredConfig")) for node in form.objects("nodes"))
    missing = {each[1] for each in configs if each} - set(map(name_of, found.objects or ()))
    return f"{form.title} lacks the pool {some(missing)}" if missing and found.from_single_files else ""


def missing_nodes(form: Form) -> list[str]:
    """A pod outlasts its deleted Node for a while, but its DaemonSet stops counting it at once."""
    if type(form) not in (MustGather, Bundle) or not form.find("nodes").from_single_files:
        return []
    known, named = set(map(name_of, form.objects("nodes"))), set()
    for daemonset in form.objects("daemonsets"):
        if _scheduled(daemonset) and len(nodes := _nodes_with_a_pod(form, daemonset)) <= _scheduled(daemonset):
            named |= nodes
    return sorted(named - known - {""})


def absent_namespaces(form: Form) -> list[str]:
    """Those that an operator names, and of which a form that keeps namespaces apart has no file."""
    if form.has_one_list_per_kind or isinstance(form, Bundle) or form.never_holds("daemonsets"):
        return []
    return sorted(_named_by_operators(form)["namespaces"] - set(form.namespaces()))


def _namespaces_without_their_daemonsets(form: Form) -> list[str]:
    if isinstance(form, Bundle):  # it was made from one list of them all
        return []
    named = _named_by_operators(form)
    expected = named["namespaces"] & WITH_DAEMONSETS
    # People cut a must-gather down to what nodes need before they share it. Monitoring is the first thing to go.
    if len(absent_namespaces(form)) > len(named["namespaces"]) / 2:
        expected.discard("openshift-monitoring")
    if not form.objects("clusteroperators") and any(map(_runs_openshift, form.objects("nodes"))):
        expected.add("openshift-dns")
    if not form.asked_for_all_namespaces:
        expected.intersection_update(form.namespaces())
    missing = {each for each in expected if not form.objects("daemonsets", each)}
    if form.asked_for_all_namespaces:
        may_have_some = named["namespaces"] & {_STORAGE_DRIVERS, *named["daemonsets"]}
        missing |= {each for each in may_have_some if form.find("daemonsets", each).objects is None}
    return sorted(missing)


def _named_by_operators(form: Form) -> dict[str, set[str]]:
    """The namespaces in the operators' relatedObjects, by the resource that is named."""
    named = defaultdict(set)
    for operator in form.objects("clusteroperators"):
        for each in dicts(operator, "status", "relatedObjects"):
            resource = text(each, "resource")
            named[resource].add(text(each, "name" if resource == "namespaces" else "namespace"))
    return named


def _pods_that_may_lack_an_owner(form: Form) -> list[Obj]:
    """To read the pods of every namespace would take long, and a list of DaemonSets that is there is whole."""
    if form.has_one_list_per_kind:
        return form.objects("pods")
    unlisted = (each for each in form.namespaces() if form.find("daemonsets", each).objects is None)
    return [pod for each in unlisted for pod in form.objects("pods", each)]


def _nodes_with_a_pod(form: Form, daemonset: Obj) -> set[str]:
    key = key_of(daemonset)
    return {node_of(pod) for pod in form.objects("pods", namespace_of(daemonset)) if _daemonset_of(pod) == key}


def _daemonset_of(pod: Obj) -> str:
    owners = [each for each in dicts(pod, "metadata", "ownerReferences") if each.get("kind") == "DaemonSet"]
    return f"{namespace_of(pod)}/{text(owners[0], 'name')}" if owners and not is_terminating(pod) else ""


def _scheduled(daemonset: Obj) -> float:
    return number(daemonset, "status", "currentNumberScheduled")


def _is_of_the_platform(pod: Obj) -> bool:
    return is_platform_namespace(namespace_of(pod)) or _daemonset_of(pod) in KNOWN_KEYS


def _runs_openshift(node: Obj) -> bool:
    return bool(dig(node, "metadata", "labels", "node.openshift.io/os_id"))
