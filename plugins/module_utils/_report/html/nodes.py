# SPDX-License-Identifier: GPL-3.0-or-later
"""The page's table of nodes and checks. For a wait, each cell says when the node reached that milestone."""

from __future__ import annotations

from collections.abc import Mapping

from ..._model.result import NodeResult, Result
from ..._model.text import span
from .. import matrix
from ..matrix import Cell, State
from ..steps import step_name
from .markup import Markup, el, table

LEAST_SHOWN, MOST_SHOWN = 25, 60
_CLASSES = {State.READY: Cell.OK, State.NOT_READY: Cell.FAIL, State.UNKNOWN: Cell.UNKNOWN}
_BEFORE_THE_CHECKS = ("client_csr_approved", "serving_csr_approved")


def node_table(result: Result, labels: Mapping[str, str]) -> list[Markup]:
    reached = {milestone for node in result.nodes.values() for milestone in node.milestones}
    checks, rows = matrix.columns(result), matrix.rows(result)
    before = [milestone for milestone in _BEFORE_THE_CHECKS if milestone in reached]
    is_a_wait = any(node.timing for node in result.nodes.values())
    lines = []
    for row in rows:
        node = result.nodes[row.node]
        lines.append(
            [
                _name(row.node, labels[row.node], node),
                _ending(node) if is_a_wait else el("td", row.state, class_=_CLASSES[row.state]),
                *(el("td", _time(node, milestone), class_="ok") for milestone in before),
                *(_check(node, check, cell) for check, cell in zip(checks, row.cells)),
                el("td", row.cause.partition(": ")[0], title=row.cause or None),
            ]
        )
    header = ["node", "state", *(step_name(name).replace("_", " ") for name in (*before, *checks)), "cause"]
    in_trouble = sum(row.state is not State.READY or bool(row.cause) for row in rows)
    shown = min(max(in_trouble, LEAST_SHOWN), MOST_SHOWN)
    parts = [table(header, lines[:shown], "nodes")]
    if len(lines) > shown:
        rest = f"{len(lines) - shown} more" if in_trouble > shown else f"{len(lines) - shown} more that are ready"
        parts.append(el("details", el("summary", rest), table(header, lines[shown:], "nodes")))
    if reached:
        parts.insert(0, el("p", "When each node first reached each milestone, from the start.", class_="muted"))
    return parts


def _name(name: str, label: str, node: NodeResult) -> Markup:
    host = node.inventory_host
    about = [name, f"inventory host {host}" if host else "", node.os, node.kernel, node.kubelet_version, node.runtime]
    return el("td", label, title="\n".join(filter(None, about)))


def _ending(node: NodeResult) -> Markup:
    said = f"{node.timing.ended_by} {span(node.timing.ended_at)}" if node.timing else ""
    times = "\n".join(f"{step_name(name)}: {span(at)}" for name, at in node.milestones.items())
    return el("td", said, title=times or None, class_=Cell.OK if node.ready else Cell.FAIL)


def _check(node: NodeResult, check: str, cell: Cell) -> Markup:
    time, reason = _time(node, check), node.reasons.get(check) or node.skipped_checks.get(check)
    if check in node.unproven and cell is not Cell.FAIL:
        said = f"{time} in part".strip() if cell is Cell.OK else "not proven"
        return el("td", said, title=f"not proven: {node.unproven_reasons[check]}", class_=Cell.SKIPPED)
    if node.never_reached(check):
        return el("td", "not reached", title=reason, class_=Cell.SKIPPED)
    if cell is Cell.OK:
        return el("td", time or cell, class_=cell)
    return el("td", cell, title=f"held at {time}, but then: {reason}" if time and reason else reason, class_=cell)


def _time(node: NodeResult, milestone: str) -> str:
    return span(node.milestones[milestone]) if milestone in node.milestones else ""
