# SPDX-License-Identifier: GPL-3.0-or-later
"""What one cluster's audit prints: a row for each node, each cause once and whole, and the verdict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from .._model.finding import Finding, Severity, grouped, headline, root_causes
from .._model.objects import Obj
from .._model.result import NodeResult, Result, not_proven
from .._model.text import aligned, one_line, plural
from .._model.wrapping import WIDTH, wrapped
from .._report.causes import standing
from .._report.closing import Cause
from .._report.matrix import State, rows
from .acceptances import Acceptance
from .triage import COULD_NOT_JUDGE
from .verdict import FAILING_SEVERITIES, Outcome

MOST_HEALTHY_SHOWN = 30
MOST_ALIKE_SHOWN = 5
MOST_LINES_SHOWN = 40
NARROWEST_COLUMN = 60
INDENT = 4

Row = tuple[Sequence[str], Sequence[str]]  # its short cells, and the paragraphs of its last column


class Command(str):
    """A paragraph that must stay on one line, to be pasted."""


def table(header: Sequence[str], body: list[Row]) -> list[str]:
    """The last column is wrapped, and never cut. Beside long names it goes below its row."""
    starts = aligned([[*map(one_line, cells), "|"] for cells in (header[:-1], *(cells for cells, _ in body))])
    column = len(starts[0]) - 1
    is_beside = WIDTH - column >= NARROWEST_COLUMN
    lines = [starts[0][:column] + header[-1] if is_beside else starts[0][:column].rstrip()]
    for start, (_, paragraphs) in zip(starts[1:], body):
        last = [line for each in paragraphs for line in _lines_of(each, column if is_beside else INDENT)]
        if last and is_beside:
            lines += [start[:column] + last[0][column:], *last[1:]]
        else:
            lines += [start[:column].rstrip(), *last]
    return lines


def _lines_of(paragraph: str, indent: int) -> list[str]:
    line = one_line(paragraph, 2000)
    if isinstance(paragraph, Command):
        return [" " * max(min(indent + 2, WIDTH - len(line)), INDENT) + line]
    return wrapped(line, indent)


def node_lines(result: Result, fail_on: str) -> list[str]:
    """The nodes in trouble first, and then the findings that belong to no node of the audit."""
    errors = sorted((each for each in result.findings if each.severity is Severity.ERROR), key=lambda x: not x.counts)
    roots = root_causes(errors, result.failed_nodes)
    is_root = set(map(id, roots.values()))
    lesser: dict[str | None, list[Finding]] = defaultdict(list)
    for each in result.findings:
        # A node's further errors mostly follow from its first, and are left to the page. All that is missing is said.
        follows = each.severity is Severity.ERROR and each.node in result.nodes and each.code != COULD_NOT_JUDGE
        if id(each) not in is_root and not follows:
            lesser[each.node].append(each)
    causes = _Causes(result.findings, fail_on)
    alike: dict[tuple[State, tuple[str, ...]], list[str]] = defaultdict(list)
    for row in rows(result):
        said = causes.tell(roots[row.node], row.node) if row.node in roots else []
        said += _checks(result.nodes[row.node])
        # Several findings may come to the same short line.
        further = dict.fromkeys(tuple(causes.tell(each, row.node)) for each in lesser.pop(row.node, ()))
        said += [line for lines in further for line in lines if lines != tuple(said[:1])]
        alike[row.state, tuple(said)].append(row.node)
    body: list[Row] = []
    for (state, paragraphs), names in alike.items():
        most = MOST_ALIKE_SHOWN if paragraphs else MOST_HEALTHY_SHOWN
        shown = names if len(names) <= most + 1 else [*names[:most], f"and {len(names) - most} more"]
        body += [([name, state.value], paragraphs) for name in shown]
    for node, findings in lesser.items():
        name = node or "cluster"
        body.append(([name, "-"], [line for each in findings for line in causes.tell(each, name)]))
    return table(["NODE", "STATE", "CAUSE"], body) if body else []


class _Causes:
    """Tells a cause in full for its first node, and points there for the others."""

    def __init__(self, findings: list[Finding], fail_on: str) -> None:
        self._tells_info = Severity.INFO in FAILING_SEVERITIES[fail_on]
        self._group_of = {id(each): number for number, group in enumerate(grouped(findings)) for each in group}
        self._told_for: dict[int, str] = {}

    def tell(self, finding: Finding, name: str) -> list[str]:
        remarks = [] if finding.severity is Severity.ERROR else [finding.severity.value]
        remarks += ["accepted"] if finding.accepted else filter(None, [standing(finding)])
        code = f"{finding.code} ({', '.join(remarks)})" if remarks else finding.code
        if finding.severity is Severity.INFO and not self._tells_info:
            return [code]
        first = self._told_for.setdefault(self._group_of[id(finding)], name)
        if first != name:
            return [f"{code}, as for {first}"]
        said, cause = [f"{code}: {finding.sentence}"], Cause.of(finding)
        if finding.hint and finding.counts:
            said.append(f"What to do: {cause.advice}")
            said += [Command(cause.command)] if cause.command else []
        return said


def _checks(node: NodeResult) -> list[str]:
    names = [check for check, holds in node.checks.items() if holds is False]
    return [f"Checks that fail: {', '.join(names)}"] if names else []


def acceptance_lines(findings: list[Finding], accepted: list[Acceptance]) -> list[str]:
    """What was accepted, and which acceptances can go."""
    lines = [
        f"accepted until {each.accepted['until']}: {each.node or 'cluster'}: {each.code}: {each.accepted['reason']}"
        for each in findings
        if each.accepted
    ]
    unused = [each for each in accepted if not any(each.covers(found.code, found.node) for found in findings)]
    return _at_most([*dict.fromkeys(lines), *(f"the acceptance of {each} matches no finding" for each in unused)])


def change_lines(changes: list[Obj], since: str) -> list[str]:
    lines = [f"{each['node'] or 'cluster'}: {each['what']}: {each['before']} -> {each['after']}" for each in changes]
    return [f"{plural(len(changes), 'change')} since {one_line(since)}", *_at_most(lines, indent=2)]


def _at_most(lines: list[str], indent: int = 0) -> list[str]:
    rest = [f"and {len(lines) - MOST_LINES_SHOWN} more"] if len(lines) > MOST_LINES_SHOWN else []
    return [part for line in (*lines[:MOST_LINES_SHOWN], *rest) for part in wrapped(one_line(line), indent)]


def verdict_lines(result: Result, outcome: Outcome, fail_on: str) -> list[str]:
    setting = "" if fail_on == "error" else f" (fail_on is {fail_on})"
    return wrapped(f"The audit {outcome}{setting}: {_counts(result)}{not_proven(result.nodes.values())}")


def message(result: Result) -> str:
    """The result's `msg`. It names only the causes that count."""
    findings = [each for each in result.findings if each.counts]
    # A node whose own findings are all excused is not named again for what it does to the cluster.
    excused = {each.node for each in result.findings} - {each.node for each in findings}
    failed = [name for name in result.failed_nodes if name not in excused]
    has_cause = findings and findings[0].severity is not Severity.INFO
    cause = f"; {headline(findings, failed)}" if has_cause else ""
    has_error = has_cause and findings[0].severity is Severity.ERROR
    return _counts(result) + cause + ("" if has_error else not_proven(result.nodes.values()))


def _counts(result: Result) -> str:
    nodes, findings = result.nodes, result.findings
    parts = [f"{len(nodes) - len(result.failed_nodes)} of {plural(len(nodes), 'node')} ready"]
    if unknown := sum(node.is_unknown for node in nodes.values()):
        parts.append(f"{unknown} could not be judged")
    if warnings := sum(bool(each.counts) and each.severity is Severity.WARNING for each in findings):
        parts.append(plural(warnings, "warning"))
    if accepted := sum(bool(each.accepted) for each in findings):
        parts.append(f"{plural(accepted, 'finding')} accepted")
    if known := sum(not each.counts and not each.accepted for each in findings):
        parts.append(f"{plural(known, 'finding')} known from the baseline")
    return ", ".join(parts)
