# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes objects in must-gather's layout, so that `omc` reads them."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import yaml

from .._model import layout
from .._model.evidence import Evidence, LogKey, log_keys
from .._model.facts import KUBELET, Facts
from .._model.finding import Finding
from .._model.kinds import KINDS, Kind
from .._model.masking.objects import mask_object
from .._model.objects import Obj, key_of, name_of, namespace_of, text
from .._model.pods import event_subject, node_of
from .._model.streams import Stream
from .._model.text import printable_tree, timestamp
from .folder import BUNDLE, RunFolder

_SHORT_NAMES = {"clusteroperators": "co", "machineconfigpools": "mcp"}
_CONDITION_COLUMNS = {
    "clusteroperators": ("Available", "Progressing", "Degraded"),
    "clusterversions": ("Available", "Progressing"),
    "machineconfigpools": ("Updated", "Updating", "Degraded"),
}


class Subjects(NamedTuple):
    whole: list[str]  # the nodes whose objects and logs are kept whole
    failed: list[str]  # those that the run failed, though they may never have registered
    wait: Obj  # what a wait asked of them, as its timeline begins; empty for any other run


def write(
    folder: RunFolder, facts: Facts, evidence: Evidence, subjects: Subjects, findings: list[Finding]
) -> list[Finding]:
    """Writes the objects and journals, and gives the findings with their files named."""
    absent = {stream for stream in facts.statuses if facts.lacks(stream)}
    absent |= {stream for stream in evidence.absent if not facts.status(stream).was_seen}
    seen = {stream for stream, status in facts.statuses.items() if status.was_seen}
    complete = {stream for stream in seen | set(evidence.lists) if not stream.field}
    files = _write_objects(folder, facts, _objects(facts, evidence), subjects, complete, absent)
    for node, journals in evidence.journals.items():
        for unit, journal in journals.items():
            folder.write((BUNDLE, "host_service_logs", node, f"{unit}_service.log"), journal)
    _write_journals_for_omc(folder, evidence.journals)
    files.update({key: "/".join(_log_path(key)) for key in evidence.logs})

    def files_of(finding: Finding) -> tuple[str, ...]:
        named = (files.get(key, "") for key in (*log_keys(finding), finding.object))
        return tuple(dict.fromkeys(path for path in (*finding.files, *named) if path and folder.has(path)))

    return [replace(each, files=files_of(each)) for each in findings]


def write_log(folder: RunFolder, key: LogKey, log: str) -> None:
    folder.write(_log_path(key), log, spare=0.25)


def _log_path(key: LogKey) -> tuple[str, ...]:
    namespace, _, pod = key.pod.partition("/")
    return (BUNDLE, *layout.log_file(namespace, pod, key.container, key.previous))


def _objects(facts: Facts, evidence: Evidence) -> dict[str, dict[str, Obj]]:
    """Fresh lists where they came, else the last state seen."""
    objects: dict[str, dict[str, Obj]] = defaultdict(dict)
    fresh = {(stream.kind, stream.namespace) for stream in evidence.lists if not stream.field}
    for kind, known in facts.objects.items():
        if kind not in ("services", "endpoints"):
            stale = {key: obj for key, obj in known.items() if not {(kind, ""), (kind, namespace_of(obj))} & fresh}
            objects[KINDS[kind].plural].update(stale)
    # A node's own pods come last, as they were when the gate gave up on it.
    for stream, found in sorted(evidence.lists.items(), key=lambda pair: pair[0].kind == "nodepods"):
        objects[KINDS[stream.kind].plural].update({key_of(obj): obj for obj in found})
    subjects = {f"Pod/{key}" for key in objects["pods"]}
    objects["events"] = {
        key: event
        for key, event in objects["events"].items()
        if event_subject(event) in subjects
        or ("pods", namespace_of(event)) in fresh
        or Stream("pods", namespace_of(event)) in facts.statuses
        or text(event, "involvedObject", "kind") == "Node"
    }
    return objects


def _write_objects(
    folder: RunFolder,
    facts: Facts,
    objects: dict[str, dict[str, Obj]],
    subjects: Subjects,
    complete: set[Stream],
    absent: set[Stream],
) -> dict[Any, str]:
    """Gives the file of each object, by the name that findings use for it."""
    files: dict[Any, str] = {}
    lists: dict[tuple[str, str], list[Obj]] = defaultdict(
        list, {(each.kind, each.namespace): [] for each in complete if each.namespace}
    )
    written_before = len(folder.missing)
    for plural in sorted(objects, key=lambda each: each != "nodes"):
        kind = KINDS[plural]
        label = "csr" if plural == "certificatesigningrequests" else kind.name.lower()
        for key, bare in objects[plural].items():
            obj, namespace = {"apiVersion": kind.api_version(), **bare, "kind": kind.name}, namespace_of(bare)
            if kind.namespaced:
                lists[plural, namespace].append(obj)
                if plural == "pods" and node_of(obj) in subjects.whole:
                    files[f"pod/{key}"] = _dump(
                        folder, (*layout.pod_folder(namespace, name_of(obj)), name_of(obj)), obj
                    )
            elif plural != "namespaces":
                files[f"{label}/{key}"] = _dump(folder, (*layout.collection(plural), key), obj)
        if plural in _CONDITION_COLUMNS and objects[plural]:
            place = (
                layout.CLUSTER_SCOPED,
                "apiextensions.k8s.io",
                "customresourcedefinitions",
                f"{plural}.{kind.group}",
            )
            _dump(folder, place, _definition(kind))
    for (plural, namespace), items in lists.items():
        kind = KINDS[plural]
        listing = {"apiVersion": kind.api_version(), "items": items, "kind": f"{kind.name}List", "metadata": {}}
        path = _dump(folder, layout.collection(plural, namespace), listing)
        for obj in items if plural != "events" else ():
            files.setdefault(f"{kind.name.lower()}/{namespace}/{name_of(obj)}", path)
    for namespace in {namespace for _, namespace in lists}:
        known = objects.get("namespaces", {}).get(namespace, {"metadata": {"name": namespace}})
        _dump(folder, ("namespaces", namespace, namespace), {**known, "apiVersion": "v1", "kind": "Namespace"})
    _write_manifest(folder, facts, subjects, complete if len(folder.missing) == written_before else set(), absent)
    return files


def _write_journals_for_omc(folder: RunFolder, journals: dict[str, dict[str, str]]) -> None:
    """`omc node-logs` reads masters/ alone, where must-gather also puts several hosts' lines in one file."""
    for unit in {unit for units in journals.values() for unit in units}:
        joined = "\n".join(units[unit].rstrip("\n") for units in journals.values() if unit in units)
        folder.write((BUNDLE, "host_service_logs", "masters", f"{unit}_service.log"), joined + "\n")


def _write_manifest(
    folder: RunFolder, facts: Facts, subjects: Subjects, complete: set[Stream], absent: set[Stream]
) -> None:
    manifest = {
        "format_version": layout.FORMAT_VERSION,
        "taken_at": timestamp(facts.now),
        "nodes": subjects.whole,
        "failed_nodes": subjects.failed,
        "subjects": sorted(facts.subjects),
        "wait": subjects.wait,
        "complete": sorted([each.kind, each.namespace] for each in complete),
        "absent": sorted(each.kind for each in absent),
        "probes": {name: each.detail for (question, name), each in facts.answers.items() if question == KUBELET},
        "answers": [[*key, each.ok, each.detail, each.data] for key, each in facts.answers.items()],
        "lease_moved_ago": {name: round(facts.elapsed - at, 1) for name, at in facts.lease_moved.items()},
    }
    folder.write((BUNDLE, layout.MANIFEST), json.dumps(mask_object(manifest), indent=1, default=str), capped=False)
    folder.write((BUNDLE, "timestamp"), f"{timestamp(facts.now)[:-1].replace('T', ' ')} +0000 UTC\n" * 2, capped=False)


def _dump(folder: RunFolder, parts: tuple[str, ...], obj: Obj) -> str:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    content = yaml.dump(printable_tree(mask_object(obj)), Dumper=dumper, width=1000)
    return folder.write((BUNDLE, *parts[:-1], f"{parts[-1]}.yaml"), content)


def _definition(kind: Kind) -> Obj:
    """As much of a CRD as `omc` needs. Made here, so that it takes no permission and no live server."""
    columns = [
        {"name": name, "type": "string", "jsonPath": f'.status.conditions[?(@.type=="{name}")].status'}
        for name in _CONDITION_COLUMNS[kind.plural]
    ]
    names: Obj = {"kind": kind.name, "plural": kind.plural, "singular": kind.name.lower()}
    if kind.plural in _SHORT_NAMES:
        names["shortNames"] = [_SHORT_NAMES[kind.plural]]
    version = {"name": kind.versions[0], "served": True, "storage": True, "additionalPrinterColumns": columns}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.plural}.{kind.group}"},
        "spec": {"group": kind.group, "names": names, "scope": "Cluster", "versions": [version]},
    }
