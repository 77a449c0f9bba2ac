# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads the user's manifests, and makes from each the pod that runs on one node."""

from __future__ import annotations

import json
import math
from typing import Any

import yaml

from .._model.errors import InputError
from .._model.names import is_valid_name
from .._model.objects import Obj, dicts, labels_of, mapping, name_of, namespace_of, number, text
from .._model.plan import UsersPod
from .._model.pods import required_terms
from .._model.text import masked_line

MOST_PODS = 20
LONGEST_NAME = 30  # of the part that goes into a pod's name


def read_test_pods(value: Any, usual_namespace: str) -> tuple[UsersPod, ...]:
    """Each entry is a manifest, or YAML text with any number of them."""
    entries = value if isinstance(value, list) else [] if value is None else [value]
    manifests = [each for position, entry in enumerate(entries, 1) for each in _documents(position, entry)]
    if len(manifests) > MOST_PODS:
        raise InputError(f"test_pods has {len(manifests)} pods, and one run takes at most {MOST_PODS}")
    found: dict[str, UsersPod] = {}
    for position, manifest in enumerate(manifests, 1):
        name = name_of(manifest) or text(manifest, "metadata", "generateName").rstrip("-") or f"pod-{position}"
        if fault := "has the name of another" if name in found else _fault_of(name, manifest):
            raise InputError(f"test_pods: {masked_line(name, 80)} {fault}")
        found[name] = UsersPod(name, namespace_of(manifest) or usual_namespace, manifest)
    return tuple(found.values())


def pod_for(test: UsersPod, node: str, seconds: float, metadata: Obj) -> Obj:
    """`metadata` is the workspace's, by which it knows its pods. The kubelet ends the pod after `seconds`."""
    theirs, spec = mapping(test.manifest, "metadata"), mapping(test.manifest, "spec")
    start, _, end = text(metadata, "name").rpartition("-")
    metadata = {
        "name": f"{start}-{test.name[:LONGEST_NAME].rstrip('.-')}-{end}",
        "labels": {**labels_of(test.manifest), **metadata["labels"]},
        "annotations": {**mapping(theirs, "annotations"), **metadata["annotations"]},
    }
    spec = {
        **spec,
        "affinity": _pinned(spec, node),
        "tolerations": [{"operator": "Exists"}],
        "restartPolicy": "Never",
        "activeDeadlineSeconds": min(number(spec, "activeDeadlineSeconds") or math.inf, math.ceil(seconds)),
    }
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def _pinned(spec: Obj, node: str) -> Obj:
    """By affinity and not by nodeName, since only the scheduler binds a volume or a claim that waits for its pod."""
    pin = {"key": "metadata.name", "operator": "In", "values": [node]}
    terms = [{**term, "matchFields": [*dicts(term, "matchFields"), pin]} for term in required_terms(spec) or [{}]]
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
    return {**mapping(spec, "affinity"), "nodeAffinity": {**mapping(spec, "affinity", "nodeAffinity"), **required}}


def _documents(position: int, entry: Any) -> list[Obj]:
    try:
        parsed = list(yaml.safe_load_all(entry.removeprefix("\ufeff"))) if isinstance(entry, str) else [entry]
        found: list[Any] = json.loads(json.dumps([each for each in parsed if each is not None], default=str))
    except (yaml.YAMLError, TypeError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)  # the error's own text quotes the line, which may hold a secret
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"test_pods: entry {position} is not valid YAML{where}") from None
    if found == [[]]:  # -e nodegate_test_pods=[]
        return []
    if not found or not all(isinstance(each, dict) for each in found):
        raise InputError(
            f"test_pods: entry {position} is no manifest. Give a dict, or a file's text as lookup('file', 'pod.yml')"
        )
    return found


def _fault_of(name: str, manifest: Obj) -> str:
    """Only what the API server would not see, once the pod is pinned. It is asked about the rest."""
    if manifest.get("kind", "Pod") != "Pod" or manifest.get("apiVersion", "v1") != "v1":
        return "is no Pod of apiVersion v1"
    if unknown := manifest.keys() - {"apiVersion", "kind", "metadata", "spec", "status"}:
        return f"has the unknown field {masked_line(min(unknown), 60)}"
    if not is_valid_name(name):
        return "is not a valid name"
    if namespace_of(manifest) and not is_valid_name(namespace_of(manifest)):
        return "has a namespace that is not a valid name"
    containers = dicts(manifest, "spec", "containers")
    if not containers or not all(text(each, "name") and text(each, "image") for each in containers):
        return "needs spec.containers, each with a name and an image"
    if text(manifest, "spec", "nodeName"):
        return "has a nodeName. Leave it out, since the gate pins the pod to each node"
    return ""
