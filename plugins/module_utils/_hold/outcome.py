# SPDX-License-Identifier: GPL-3.0-or-later
"""Adds the holds to a result."""

from __future__ import annotations

from .._model.finding import LONGEST_HEADLINE, root_causes
from .._model.holds import HOLD, holds_among, is_held
from .._model.result import Result
from .._model.text import one_line
from .holder import Holder
from .reporting import by_hand, notices_of_holds


def conclude_wait(holder: Holder, result: Result) -> None:
    """Leaves its cause on each node that stays held. The result has its findings and its messages."""
    plan = holder.plan
    for name, root in root_causes(result.findings, result.failed_nodes).items():
        holder.explain(name, root)
    holder.clean_up()
    nodes = {name: holder.node(name) for name in holder.nodes}
    for name in holder.nodes.keys() & result.nodes.keys():
        held, node = holder.nodes[name], result.nodes[name]
        node.held = is_held(nodes[name]) or bool(holds_among(nodes[name], plan.release))
        node.hold_changed, node.pods_before_hold = held.writes > 0, held.early_pods or []
        node.release_command = by_hand(holder.facts, nodes[name]) if plan.hold and is_held(nodes[name]) else ""
        if node.held and not node.ready:
            node.msg = _ending_with(node.msg, "; it stays held")
    failed = [result.nodes[name] for name in result.failed_nodes]
    if count := sum(node.held for node in failed if plan.holds):
        which = "it stays" if len(failed) == 1 else "they stay" if count == len(failed) else f"{count} of them stay"
        result.msg = _ending_with(result.msg, f"; {which} held")
    result.changed |= any(held.writes for held in holder.nodes.values())
    result.notices += notices_of_holds(holder.facts, plan, holder.nodes, nodes, result.nodes)


def conclude_check_mode(holder: Holder, result: Result) -> None:
    """Says which holds a real run would set or lift."""
    for name, each in result.nodes.items():
        node = holder.facts.node(name)
        would_hold = holder.may_hold(node) and not holds_among(node, [HOLD])
        each.hold_changed = would_hold or (each.ready and bool(holds_among(node, holder.plan.holds)))
        result.changed |= each.hold_changed


def _ending_with(line: str, ending: str) -> str:
    return one_line(line, LONGEST_HEADLINE - len(ending)) + ending
