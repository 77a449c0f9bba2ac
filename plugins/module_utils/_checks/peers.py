# SPDX-License-Identifier: GPL-3.0-or-later
"""The nodes that a node is held against.

A peer is any other Ready node with the same operating system. Neither the run's batch nor the clock has a say, so a
node's verdict is the same however it is gated. One peer on which a thing works shows that its failure here is this
node's own. Peers on which it fails excuse nothing while there is one such.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from .._model.facts import Facts
from .._model.nodes import is_control_plane, is_windows
from .._model.objects import created, is_true


def is_peer(facts: Facts, name: str, other: str) -> bool:
    node = facts.node(other)
    return other != name and is_true(node, "Ready") and is_windows(node) == is_windows(facts.node(name))


def peers(facts: Facts, name: str) -> Iterator[str]:
    """The oldest first."""

    def by_age() -> list[str]:
        ages = facts.for_each_node("ages of nodes", (), lambda each: (created(facts.node(each)) or 0.0, each))
        return sorted(ages, key=ages.__getitem__)

    return (other for other in facts.memo("nodes by age", ("nodes",), by_age) if is_peer(facts, name, other))


def peers_to_try(facts: Facts, name: str, can_be_tried: Callable[[str], object] = lambda other: True) -> list[str]:
    """For trials that cost a request or a pod: five workers of all ages, and three nodes of the control plane.

    The oldest of each kind come first.
    """
    found = [other for other in peers(facts, name) if can_be_tried(other)]
    masters = [other for other in found if is_control_plane(facts.node(other))][:3]
    workers = [other for other in found if not is_control_plane(facts.node(other))]
    if len(workers) > 5:
        workers = [*workers[:3], workers[len(workers) // 2], workers[-1]]
    return list(dict.fromkeys([*workers[:1], *masters[:1], *workers, *masters]))
