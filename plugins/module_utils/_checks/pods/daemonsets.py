# SPDX-License-Identifier: GPL-3.0-or-later
"""Which nodes a DaemonSet should run on, and which pods are its own."""

from __future__ import annotations

from ..._model.facts import DAEMONSET_SPECS, Facts
from ..._model.labels import has_labels, matches_all, selects
from ..._model.objects import Obj, annotation, dicts, labels_of, mapping, name_of, namespace_of, text
from ..._model.pods import is_serving, required_terms
from ..._model.streams import DAEMONSETS, NODES, Stream
from ..node.taints import blocking_taints, owner_of

PLACEMENT = (DAEMONSET_SPECS, "namespaces")  # with the Node, what decides which pods it should have
# The DaemonSet controller adds these tolerations to each pod.
_ALWAYS_TOLERATED = [
    *(
        {"key": f"node.kubernetes.io/{key}", "operator": "Exists", "effect": "NoExecute"}
        for key in ("not-ready", "unreachable")
    ),
    *(
        {"key": f"node.kubernetes.io/{key}", "operator": "Exists", "effect": "NoSchedule"}
        for key in ("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")
    ),
]


class RequiredPod:
    """A DaemonSet that a node needs, and its pods there."""

    def __init__(self, key: str, daemonset: Obj, pods: list[Obj]) -> None:
        self.key, self.pods = key, pods
        self.daemonset = daemonset  # empty where it does not exist
        self.met = any(map(is_serving, pods))


def pod_stream(daemonset_key: str) -> Stream:
    return Stream("pods", daemonset_key.partition("/")[0])


def pod_spec(daemonset: Obj | None) -> Obj:
    return mapping(daemonset, "spec", "template", "spec")


def uses_host_network(daemonset: Obj | None) -> bool:
    return bool(pod_spec(daemonset).get("hostNetwork"))


def daemonsets_for(facts: Facts, name: str, keys: tuple[str, ...]) -> set[str]:
    """Those of these DaemonSets that should run on a node. Its pods change far more often than this does."""

    def find() -> set[str]:
        present = facts.all(DAEMONSETS)
        return {key for key in keys if key in present and should_run(facts, present[key], facts.node(name))}

    return facts.memo(("daemonsets for", name, keys), (*PLACEMENT, (NODES.kind, name)), find)


def should_run(facts: Facts, daemonset: Obj, node: Obj) -> bool:
    """Start-up taints are left out: they pass, and the pod is needed once they have."""
    spec, labels = pod_spec(daemonset), labels_of(node)
    terms = required_terms(spec)
    return (
        text(spec, "nodeName") in ("", name_of(node))
        and has_labels(mapping(spec, "nodeSelector"), labels)
        and has_labels(_project_selector(facts, namespace_of(daemonset)), labels)
        and (not terms or any(_term_matches(term, node) for term in terms))
        and all(owner_of(taint) for taint in untolerated_taints(daemonset, node))
    )


def untolerated_taints(daemonset: Obj, node: Obj) -> list[Obj]:
    tolerations = dicts(pod_spec(daemonset), "tolerations") + _ALWAYS_TOLERATED
    if uses_host_network(daemonset):
        tolerations.append({"key": "node.kubernetes.io/network-unavailable", "operator": "Exists"})
    return [taint for taint in blocking_taints(node) if not any(_tolerates(each, taint) for each in tolerations)]


def pods_of(facts: Facts, daemonset: Obj, node: str) -> list[Obj]:
    """A pod that names no owner is the DaemonSet's if that selects it."""
    namespace = namespace_of(daemonset)
    by_owner = facts.memo(("pods by owner", node), (("pods", node),), lambda: _by_owner(facts, node))
    orphans = by_owner.get((namespace, None), ())
    selected = [pod for pod in orphans if selects(mapping(daemonset, "spec", "selector"), labels_of(pod))]
    return [*by_owner.get((namespace, name_of(daemonset)), ()), *selected]


def is_current(daemonset: Obj, pod: Obj) -> bool:
    generation = annotation(daemonset, "deprecated.daemonset.template.generation")
    return bool(generation) and labels_of(pod).get("pod-template-generation") == generation


def _by_owner(facts: Facts, node: str) -> dict[tuple[str, str | None], list[Obj]]:
    """By namespace and DaemonSet, with None for no owner at all."""
    found: dict[tuple[str, str | None], list[Obj]] = {}
    for pod in facts.namespace_pods_on(node):
        owners = dicts(pod, "metadata", "ownerReferences")
        names = {text(owner, "name") for owner in owners if owner.get("kind") == "DaemonSet"}
        for name in names if owners else [None]:
            found.setdefault((namespace_of(pod), name), []).append(pod)
    return found


def _project_selector(facts: Facts, namespace: str) -> Obj:
    selector = annotation(facts.objects["namespaces"].get(namespace), "openshift.io/node-selector")
    pairs = (term.partition("=") for term in selector.split(",") if "=" in term)
    return {key.strip(): value.strip() for key, _, value in pairs}


def _term_matches(term: Obj, node: Obj) -> bool:
    expressions, fields = dicts(term, "matchExpressions"), dicts(term, "matchFields")
    return (
        bool(expressions or fields)
        and matches_all(expressions, labels_of(node))
        and matches_all(fields, {"metadata.name": name_of(node)})
    )


def _tolerates(toleration: Obj, taint: Obj) -> bool:
    if text(toleration, "effect") not in ("", text(taint, "effect")):
        return False
    if toleration.get("operator") == "Exists":
        return text(toleration, "key") in ("", text(taint, "key"))
    return text(toleration, "key") == text(taint, "key") and text(toleration, "value") == text(taint, "value")
