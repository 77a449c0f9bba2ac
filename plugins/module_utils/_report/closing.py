# SPDX-License-Identifier: GPL-3.0-or-later
"""The lines that a run ends on: each cause once, its nodes, what to do, and where the report is."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from .._model.finding import Finding, Severity, root_causes
from .._model.gaps import Gap
from .._model.result import NodeResult, Result
from .._model.text import natural, one_line, plural, printable, some, span
from .._model.wrapping import WIDTH, wrapped

MOST_CAUSES, MOST_CAUSES_OF_ONE, MOST_NAMES = 10, 5, 20
CLUSTER = "the cluster"
INDENT = 2


class Standing(Enum):
    """In the order in which they are shown."""

    FAILED = "failed"
    NOT_USABLE = "not usable"  # and not failed for it, as in check mode
    NOT_GATED = "not gated"
    PASSED = "passed"


class Cause(NamedTuple):
    key: tuple[str, str]  # causes with one key are told once, in the words of the first
    words: str
    advice: str = ""
    command: str = ""

    @classmethod
    def of(cls, finding: Finding) -> Cause:
        advice = finding.hint.removesuffix(finding.command).rstrip()
        return cls(
            (finding.code, finding.topic + finding.signature),
            f"{finding.code}: {finding.sentence}",
            advice,
            finding.command,
        )


class Entry(NamedTuple):
    """What became of one host or node."""

    name: str
    standing: Standing
    causes: tuple[Cause, ...] = ()
    unproven: tuple[tuple[str, str, str], ...] = ()  # each check, why, and the code of its Gap
    late_by: float | None = None
    release_command: str = ""  # of a node that stays held


def entries_of(result: Result, bad: Standing, otherwise: str = CLUSTER) -> list[Entry]:
    """One for each node. A verdict that is no node's goes by the name `otherwise`."""
    roots = root_causes(result.findings, result.failed_nodes)
    entries = [_of_node(name, node, roots.get(name), bad) for name, node in result.nodes.items()]
    if result.passed:
        return entries or [Entry(otherwise, Standing.PASSED)]
    if result.failed_nodes:
        return entries
    return [*entries, Entry(otherwise, bad, _causes_of_the_run(result))]


def closing(title: str, entries: Iterable[Entry], reports: Iterable[str] = ()) -> list[str]:
    """Only a command or a path makes a line longer than a terminal."""
    ordered = sorted(dict.fromkeys(entries), key=lambda entry: natural(entry.name))
    counts = Counter(entry.standing for entry in ordered)
    tally = ", ".join(f"{counts[each]} {each.value}" for each in Standing if counts[each])
    lines = wrapped(f"{title}: {tally}")
    for standing in Standing:
        alike = [entry for entry in ordered if entry.standing is standing]
        lines += _passed(alike) if standing is Standing.PASSED else _by_cause(standing, alike)
    if held := [entry for entry in ordered if entry.release_command]:
        names, first = some((entry.name for entry in held), MOST_NAMES), held[0]
        lines += wrapped(f"Held until a run passes: {names}. To release {first.name} by hand:")
        lines.append(" " * INDENT + first.release_command)
    return [printable(line) for line in (*lines, *(f"Report: {each}" for each in reports))]


def _of_node(name: str, node: NodeResult, root: Finding | None, bad: Standing) -> Entry:
    if node.ready:
        unproven = tuple((check, node.unproven_reasons.get(check, ""), gap) for check, gap in node.unproven.items())
        return Entry(name, Standing.PASSED, unproven=unproven)
    late_by = node.timing.late_by if node.timing else None
    return Entry(name, bad, (Cause.of(root),) if root else (), late_by=late_by, release_command=node.release_command)


def _causes_of_the_run(result: Result) -> tuple[Cause, ...]:
    """Of a preflight, which fails its hosts together, a host's own errors stand for the rest."""
    errors = [each for each in result.findings if each.severity is Severity.ERROR]
    own = [each for each in errors if each.node in (None, result.details.get("node"))]
    message = one_line(result.msg, 1000)
    return tuple(map(Cause.of, (own or errors)[:MOST_CAUSES_OF_ONE])) or (Cause(("", message), message),)


def _by_cause(standing: Standing, entries: list[Entry]) -> Iterator[str]:
    """The commonest cause first."""
    told: dict[tuple[str, str], Cause] = {}
    groups: dict[tuple[str, str], dict[Entry, None]] = defaultdict(dict)
    for entry in entries:
        for cause in entry.causes or (Cause(("", ""), ""),):
            told.setdefault(cause.key, cause)
            groups[cause.key][entry] = None
    keys = sorted(groups, key=lambda key: -len(groups[key]))
    for key in keys[:MOST_CAUSES]:
        yield from _names(standing, groups[key])
        yield from wrapped(told[key].words, INDENT)
        if late := [entry.late_by for entry in groups[key] if entry.late_by is not None]:
            yield from wrapped(f"{plural(len(late), 'node')} became usable up to {span(max(late))} too late.", INDENT)
        yield from _advice("What to do:", told[key].advice, told[key].command)
    if rest := keys[MOST_CAUSES:]:
        yield from _names(standing, {entry for key in rest for entry in groups[key]})
        yield from wrapped(f"{plural(len(rest), 'more cause')}, which the report has.", INDENT)


def _passed(entries: list[Entry]) -> Iterator[str]:
    groups: dict[tuple[tuple[str, str, str], ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[entry.unproven].append(entry)
    remedied: set[str] = set()
    for unproven, group in groups.items():
        reasons = ", ".join(f"{check} ({why})" for check, why, _ in unproven)
        yield from _names(Standing.PASSED, group, f"; not proven: {reasons}" if reasons else "")
        for remedy in dict.fromkeys(Gap.of(code).remedy for _, _, code in unproven):
            yield from () if remedy in remedied else _advice("To prove it:", remedy)
            remedied.add(remedy)


def _names(standing: Standing, entries: Iterable[Entry], ending: str = "") -> list[str]:
    names = some((one_line(entry.name) for entry in entries), MOST_NAMES)
    return wrapped(f"{standing.value.capitalize()}: {names}{ending}")


def _advice(label: str, advice: str, command: str = "") -> list[str]:
    """A line ends where a clause does if it can, which also keeps whole a command that a user's own advice names."""
    lines: list[str] = []
    for clause in re.split(r"(?<=[.:;]) ", f"{label} {advice}".strip()) if advice or command else ():
        if lines and (len(lines[-1]) + len(clause) < WIDTH or lines[-1].strip() == label):
            clause = f"{lines.pop().strip()} {clause}"
        lines += wrapped(clause, INDENT)
    return [*lines, " " * 2 * INDENT + command] if command else lines
