# SPDX-License-Identifier: GPL-3.0-or-later
"""The JSON patch that changes a Node's holds.

Taints are one list, which a merge patch would replace as a whole. This adds and removes single entries, so it loses
nothing that another writer has just added. It also does not conflict with each unrelated write, as a resourceVersion
would, and a new Node has many of those.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, NamedTuple

from .._model.holds import HOLD, HOLD_CAUSE, UNSCHEDULABLE, taints_of
from .._model.nodes import is_cordoned
from .._model.objects import Obj, annotation, mapping, text

CONTENT_TYPE = {"Content-Type": "application/json-patch+json"}
_TAINTS, _ANNOTATIONS = "/spec/taints", "/metadata/annotations"


class Marks(NamedTuple):
    """All that a run may change on a Node."""

    taints: tuple[Obj, ...]
    is_cordoned: bool
    notes: Obj  # our annotations


def marks_of(node: Obj, keys: Collection[str]) -> Marks:
    """With only the taints of these keys."""
    taints = tuple(taint for taint in taints_of(node) if taint.get("key") in keys)
    notes = {key: note for key in (HOLD, HOLD_CAUSE) if (note := annotation(node, key))}
    return Marks(taints, is_cordoned(node), notes)


def patch(node: Obj, before: Marks, after: Marks) -> list[Obj]:
    """Empty where nothing is to change."""
    changes = [*_of_taints(node, before, after), *_of_notes(node, before.notes, after.notes)]
    if after.is_cordoned != before.is_cordoned:
        changes.append(_step("add", "/spec/unschedulable", after.is_cordoned))
    return [_step("test", "/metadata/uid", text(node, "metadata", "uid")), *changes] if changes else []


def _of_taints(node: Obj, before: Marks, after: Marks) -> list[Obj]:
    steps, present = [], taints_of(node)
    for position, taint in reversed(list(enumerate(present))):
        # Left to the node controller, the cordon's taint would outlast a run that has reported the node released.
        goes_with_cordon = taint.get("key") == UNSCHEDULABLE and before.is_cordoned and not after.is_cordoned
        if goes_with_cordon or (taint in before.taints and taint not in after.taints):
            steps += [_step("test", f"{_TAINTS}/{position}/{field}", taint[field]) for field in ("key", "effect")]
            steps.append({"op": "remove", "path": f"{_TAINTS}/{position}"})
    added = [taint for taint in after.taints if taint not in before.taints]
    if added and not present:
        steps += _making(_TAINTS, [])
    return steps + [_step("add", f"{_TAINTS}/-", taint) for taint in added]


def _of_notes(node: Obj, before: Obj, after: Obj) -> list[Obj]:
    steps = _making(_ANNOTATIONS, {}) if after and not mapping(node, "metadata", "annotations") else []
    for key in {**before, **after}:
        path = f"{_ANNOTATIONS}/{key.replace('/', '~1')}"
        if key not in after:
            steps.append({"op": "remove", "path": path})
        elif after[key] != before.get(key):
            steps.append(_step("add", path, after[key]))
    return steps


def _making(path: str, empty: Any) -> list[Obj]:
    """It fails if somebody else has made it meanwhile."""
    return [_step("test", path, None), _step("add", path, empty)]


def _step(operation: str, path: str, value: Any) -> Obj:
    return {"op": operation, "path": path, "value": value}
