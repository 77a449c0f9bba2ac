# SPDX-License-Identifier: GPL-3.0-or-later
"""The nodes that a node is held against, so that trouble of the whole cluster is not blamed on it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._model.facts import Facts
from .._model.nodes import is_control_plane, is_windows
from .._model.objects import created, is_true
from .._model.plan import Plan

SETTLED_AFTER = 3600.0


def is_established(facts: Facts, plan: Plan, name: str) -> bool:
    """Ready, and not one of the nodes that are joining: those lack the same pods, and must not excuse each other."""
    node = facts.node(name)
    if not is_true(node, "Ready"):
        return False
    looks_at_every_node = plan.selector == []
    return name not in facts.subjects or looks_at_every_node or facts.epoch - (created(node) or 0.0) > SETTLED_AFTER


def older_nodes(facts: Facts, plan: Plan, name: str) -> Iterator[str]:
    """Established nodes, and Ready ones that joined before this one. The best to compare with come first."""

    def rank(other: str) -> tuple[bool, bool, float, str] | None:
        node = facts.node(other)
        if not is_true(node, "Ready") or is_windows(node):
            return None
        # An API server reaches the pods of its own node even where it reaches no others, so workers tell more.
        return is_control_plane(node), not is_established(facts, plan, other), created(node) or 0.0, other

    def in_order() -> list[Any]:
        return sorted(facts.for_each_node("ranks of ready nodes", ("subjects",), rank).values())

    joined_at = created(facts.node(name)) or 0.0
    for _, is_joining, since, other in facts.memo("ready nodes in order", ("nodes", "subjects"), in_order):
        if other != name and (not is_joining or since <= joined_at):
            yield other
