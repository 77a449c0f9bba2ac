# SPDX-License-Identifier: GPL-3.0-or-later
"""Cuts objects down to what the rules read, so that memory follows the cluster's trouble and not its size."""

from __future__ import annotations

from functools import cache
from typing import Any

from .._model.masking.objects import mask_messages
from .._model.objects import Obj, condition, dicts, mapping, text
from .._model.pods import is_serving, restarts
from .._rulebook.rulebook import all_needs

_METADATA = ("name", "namespace", "uid", "resourceVersion", "creationTimestamp", "deletionTimestamp")
_PLACEMENT = ("nodeName", "nodeSelector", "affinity", "tolerations", "hostNetwork")
# events.k8s.io/v1 names, as core/v1 has them.
_EVENT_NAMES = {
    "regarding": "involvedObject",
    "note": "message",
    "deprecatedCount": "count",
    "deprecatedFirstTimestamp": "firstTimestamp",
    "deprecatedLastTimestamp": "lastTimestamp",
}


def trim(kind: str, obj: Obj) -> Obj:
    """What every run keeps of a kind, and the fields that rules declare. Its free text is masked here, once."""
    kept = _core(kind, obj)
    if declared := _declared_fields("pods" if kind == "nodepods" else kind):
        kept = _with_fields(kept, obj, declared)
    masked: Obj = mask_messages(kept)
    return masked


@cache
def _declared_fields(kind: str) -> Obj:
    """Dotted paths as a tree, in which an empty branch stands for all that lies below."""
    tree: Obj = {}
    for path in {path for needs in all_needs() for path in needs.fields.get(kind, ())}:
        branch = tree
        for key in path.split("."):
            branch = branch.setdefault(key, {})
    return tree


def _with_fields(kept: Any, source: Any, tree: Obj) -> Any:
    if not tree or not isinstance(source, (dict, list)):
        return source
    if isinstance(source, list):
        items = kept if isinstance(kept, list) and len(kept) == len(source) else [None] * len(source)
        return [_with_fields(item, each, tree) for item, each in zip(items, source)]
    kept = kept if isinstance(kept, dict) else {}
    return kept | {key: _with_fields(kept.get(key), source[key], tree[key]) for key in tree if key in source}


def _core(kind: str, obj: Obj) -> Obj:
    if kind in ("pods", "nodepods"):
        return _pod(obj)
    if kind == "events":
        return _event(obj)
    if kind == "leases":
        return {"metadata": _metadata(obj), "spec": mapping(obj, "spec")}
    if kind in ("machines", "machinesets", "baremetalhosts"):
        return {"metadata": _metadata(obj)}
    kept = _plain(obj)
    if kind == "nodes":
        kept["status"] = _without(mapping(obj, "status"), "images", "volumesInUse", "volumesAttached")
    if kind == "daemonsets":
        template = {"spec": _pick(mapping(obj, "spec", "template", "spec"), *_PLACEMENT)}
        kept["spec"] = {"selector": mapping(obj, "spec", "selector"), "template": template}
    return kept


def listable(kind: str, obj: Obj) -> Obj:
    """Trimmed, but with enough of a pod's containers that a listing shows it as 2/2 and not as 0/0."""
    kept = trim(kind, obj)
    if kind == "pods":
        kept["spec"], kept["status"] = dict(kept["spec"]), dict(kept["status"])
        for group in ("container", "initContainer"):
            kept["spec"][f"{group}s"] = [_pick(each, "name", "image") for each in dicts(obj, "spec", f"{group}s")]
            kept["status"][f"{group}Statuses"] = [
                _without(each, "image", "imageID", "containerID", "volumeMounts", "resources")
                for each in dicts(obj, "status", f"{group}Statuses")
            ]
    return kept


def whole(kind: str, obj: Obj) -> Obj:
    masked: Obj = mask_messages(_plain(obj))
    return masked


def _plain(obj: Obj) -> Obj:
    return _without(obj, "kind") | {"metadata": _without(mapping(obj, "metadata"), "managedFields")}


def _pod(pod: Obj) -> Obj:
    metadata = _metadata(pod, "labels", "deletionGracePeriodSeconds", "finalizers")
    metadata["ownerReferences"] = [_pick(owner, "kind", "name") for owner in dicts(pod, "metadata", "ownerReferences")]
    spec, status = mapping(pod, "spec"), mapping(pod, "status")
    placement = _pick(spec, "hostNetwork", "nodeName" if spec.get("nodeName") else "affinity")
    if is_serving(pod) and not restarts(pod):
        status = {
            "phase": status.get("phase"),
            "conditions": [_pick(condition(pod, "Ready"), "type", "status", "lastTransitionTime")],
            "initContainerStatuses": [
                {"name": text(each, "name"), "state": {"terminated": {"exitCode": 0}}}
                for each in dicts(status, "initContainerStatuses")
            ],
        }
    return {"metadata": metadata, "spec": placement, "status": status}


def _event(event: Obj) -> Obj:
    named = {_EVENT_NAMES.get(key, key): value for key, value in event.items()}
    kept = _pick(named, "reason", "type", "series", "eventTime", *_EVENT_NAMES.values())
    return {"metadata": _metadata(event), **kept}


def _metadata(obj: Obj, *more: str) -> Obj:
    return _pick(mapping(obj, "metadata"), *_METADATA, *more)


def _pick(source: Obj, *keys: str) -> dict[str, Any]:
    return {key: source[key] for key in keys if source.get(key) is not None}


def _without(source: Obj, *keys: str) -> dict[str, Any]:
    return {key: value for key, value in source.items() if key not in keys}
