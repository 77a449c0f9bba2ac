# SPDX-License-Identifier: GPL-3.0-or-later
"""Sorts a result's findings into causes, what follows from each, and the rest. It takes one pass, however many."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from .._model.finding import Finding, Severity, Stage, grouped, root_causes
from .._model.result import Result
from .._model.text import natural, plural


@dataclass
class Group:
    """Findings that say the same, on however many nodes."""

    findings: list[Finding]
    nodes: list[str]  # for a root cause, those that failed of it, which need not be where it lies
    consequences: list[Group] = field(default_factory=list)

    @classmethod
    def of(cls, findings: list[Finding]) -> Group:
        return cls(findings, sorted({each.node for each in findings if each.node}, key=natural))

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def count(self) -> str:
        return plural(len(self.nodes), "node") if self.nodes else "cluster"


class Causes(NamedTuple):
    roots: list[Group]  # the commonest first
    others: list[Group]  # warnings, and errors that fail nothing here


def sort_by_cause(result: Result) -> Causes:
    errors = [each for each in result.findings if is_failing(each)]
    root_of = root_causes(errors, result.failed_nodes)
    is_root = {id(each) for each in root_of.values()}
    roots = [Group(group, []) for group in grouped(each for each in errors if id(each) in is_root)]
    group_of = {id(each): group for group in roots for each in group.findings}
    for name in sorted(root_of, key=natural):
        group_of[id(root_of[name])].nodes.append(name)
    roots.sort(key=lambda group: -len(group.nodes))

    following: dict[int, list[Finding]] = {id(group): [] for group in roots}
    apart: list[Finding] = []
    others: list[Finding] = []
    for each in errors:
        if id(each) in is_root:
            continue
        if each.node in root_of:
            following[id(group_of[id(root_of[each.node or ""])])].append(each)
        elif roots and _follows_from_a_join(each, result):
            following[id(roots[0])].append(each)
        elif roots and each.elsewhere:
            others.append(each)
        else:
            apart.append(each)
    for group in roots:
        group.consequences = _groups(following[id(group)])
    others += [each for each in result.findings if not is_failing(each)]
    return Causes(roots + _groups(apart), _groups(others))


def is_failing(finding: Finding) -> bool:
    return finding.severity is Severity.ERROR and finding.counts is not False


def standing(finding: Finding) -> str:
    """What an audit's baseline and acceptances say of it."""
    if finding.accepted:
        return f"accepted until {finding.accepted.get('until')}: {finding.accepted.get('reason')}"
    if finding.new:
        return "new since the baseline"
    return "known from the baseline" if finding.counts is False else ""


def _follows_from_a_join(finding: Finding, result: Result) -> bool:
    """An operator or a pool that turned unhappy during a wait is waiting for the broken nodes."""
    is_a_wait = next(iter(result.nodes.values())).timing is not None
    of_cluster = finding.node is None and finding.stage is Stage.CLUSTER
    return is_a_wait and of_cluster and not finding.before_run


def _groups(findings: list[Finding]) -> list[Group]:
    by_standing: dict[str, list[Finding]] = {}
    for each in findings:
        by_standing.setdefault(standing(each), []).append(each)
    return [Group.of(group) for alike in by_standing.values() for group in grouped(alike)]
