# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads the Kubernetes objects of a YAML or JSON file, and notices one that is cut short."""

from __future__ import annotations

import marshal
import zlib
from collections.abc import Iterator
from typing import IO, Any

from ..._model.kinds import KINDS
from ..._model.objects import Obj, dicts, dig, mapping, name_of, text
from .json_items import json_items
from .limits import Unreadable, Usage
from .object_text import BadSyntax, End, ObjectText
from .yaml_items import yaml_items

_BY_NAME = {kind.name: kind for kind in KINDS.values()}
_FORMER_GROUPS = ("extensions", "events.k8s.io")  # which serve, or served, a kind of ours too
_POD_PHASES = {"Pending", "Running", "Succeeded", "Failed", "Unknown"}
_OPERATOR_CONDITIONS = {"Available", "Progressing", "Degraded", "Failing"}
_CSR_CONDITIONS = {"Approved", "Denied", "Failed"}


def read_items(content: IO[str], name: str) -> Iterator[Obj | End]:
    """One at a time: each document's items, or else the document itself, and then an End."""
    source = ObjectText(content, name)
    for parse in (json_items, yaml_items):  # JSON first, whose parser is ten times as fast
        try:
            for item in parse(source):
                source.note_object()
                yield item if isinstance(item, End) else mapping(item)
            return
        except BadSyntax as error:
            if not source.can_rewind:
                where = f" at line {error.line}" if error.line and source.has_all_lines else ""
                raise Unreadable(f"it is cut short, or neither YAML nor JSON{where}") from None
            source.rewind()


def objects_of_kind(content: IO[str], name: str, kind: str) -> Iterator[Obj]:
    """For a file whose name says what it holds. Items that say that they are something else are left out."""
    last, end = None, None
    for item in read_items(content, name):
        if isinstance(item, End):
            end = item
        elif not name_of(last := item) or "kind" not in item or _kind_of(item) == kind:
            yield item
    if end is None:
        raise Unreadable("it is empty")
    if last is not None and not name_of(last):
        raise Unreadable("it is cut short, or holds something else than Kubernetes objects")
    if last is not None and end.may_be_cut and not _is_whole(last, kind):
        raise Unreadable("it is cut short")


def objects_of_any_kind(content: IO[str], name: str, usage: Usage) -> Iterator[tuple[str, Obj | None]]:
    """Each object that we have a use for, with its kind. A list that names its kind also gives that with None."""
    waiting: list[bytes] = []  # items that do not say what they are. In YAML their list says so only after them.
    last: tuple[str, Obj] | None = None
    end = End()
    for item in read_items(content, name):
        if isinstance(item, End):
            end = item
            if kind := _kind_of({"kind": end.list_kind.removesuffix("List")}):
                yield kind, None
                yield from ((kind, marshal.loads(zlib.decompress(each))) for each in waiting)
            usage.add_memory(-sum(map(len, waiting)))
            waiting.clear()
        elif "kind" not in item:
            last = "", item
            waiting.append(zlib.compress(marshal.dumps(item), 1))
            usage.add_memory(len(waiting[-1]))
        else:
            last = _kind_of(item), item
            if last[0]:
                yield last
    if last and end.may_be_cut and not (name_of(last[1]) and _is_whole(last[1], last[0])):
        raise Unreadable("it is cut short")


def _kind_of(obj: Obj) -> str:
    """Its plural, or nothing for a kind that is not ours. OpenShift and Longhorn each have a Node of their own."""
    kind, version = _BY_NAME.get(text(obj, "kind")), text(obj, "apiVersion")
    if kind and (not version or version.rpartition("/")[0] in (kind.group, *_FORMER_GROUPS)):
        return kind.plural
    return ""


def _is_whole(obj: Obj, kind: str) -> bool:
    """Whether the object reaches as far as the last thing that a rule reads of its kind. Keys come sorted."""
    status: Any = obj.get("status")
    conditions = [text(each, "type") for each in dicts(status, "conditions")]
    if kind == "nodes":
        return bool(dig(status, "nodeInfo"))
    if kind == "pods":
        return text(status, "phase") in _POD_PHASES or ("Ready" in conditions and "initContainerStatuses" in status)
    if kind == "clusteroperators":
        return "versions" in mapping(status) or len(_OPERATOR_CONDITIONS.intersection(conditions)) >= 3
    if kind == "certificatesigningrequests":
        return status in ({}, {"conditions": []}) or bool(conditions and conditions[-1] in _CSR_CONDITIONS)
    if kind == "machineconfigpools":
        return bool(dig(status, "machineCount") is not None or dig(status, "observedGeneration"))
    return kind in ("", "events", "namespaces", "podnetworkconnectivitychecks") or "spec" in obj
