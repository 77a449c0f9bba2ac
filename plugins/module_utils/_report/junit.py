# SPDX-License-Identifier: GPL-3.0-or-later
"""JUnit XML: a case for the run and for each check, and one for each node and check."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple
from xml.etree import ElementTree

from .._model.finding import Finding, Severity, grouped
from .._model.objects import mapping
from .._model.result import Ending, NodeResult
from .._model.text import natural, printable, some
from .causes import standing
from .run import Run
from .settings import Cases

FILE_NAME = "junit_nodegate.xml"
MOST_FINDINGS = 20  # in the text of one case
MOST_SHARED = 5  # of the cluster's findings, which the case of every failed node repeats
MOST_NODES = 50


class Outcome(Enum):
    """Each by its element."""

    PASSED = ""
    FAILED = "failure"
    SKIPPED = "skipped"


class Case(NamedTuple):
    subject: str
    what: str
    outcome: Outcome = Outcome.PASSED
    message: str = ""
    details: str = ""
    seconds: float = 0.0


def render_junit(run: Run) -> str:
    cases = _Cases(run).all()
    counts = Counter(case.outcome for case in cases)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=f"nodegate.{run.kind}", timestamp=run.started_at[:-1])
    suite.attrib.update(failures=str(counts[Outcome.FAILED]), skipped=str(counts[Outcome.SKIPPED]), errors="0")
    suite.attrib.update(tests=str(len(cases)), time=f"{run.result.elapsed:.3f}")
    for case in cases:
        # Prow shows the name alone, and Jenkins splits a class name at its dots.
        names = {"classname": "nodegate." + case.subject.replace(".", "_"), "name": f"{case.subject} {case.what}"}
        element = ElementTree.SubElement(suite, "testcase", names, time=f"{case.seconds:.3f}")
        if case.outcome is not Outcome.PASSED:
            detail = ElementTree.SubElement(element, case.outcome.value, message=case.message)
            if case.outcome is Outcome.FAILED:
                detail.text = case.details or case.message  # Prow shows the text, and not the message
    ElementTree.indent(root)
    return printable(f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n')


class _Cases:
    def __init__(self, run: Run) -> None:
        self._run, self._result = run, run.result
        self._names = sorted(run.result.nodes, key=natural)
        self._cluster_checks = mapping(run.result.details, "checks")
        self._by_node: dict[str | None, list[tuple[int, Finding]]] = defaultdict(list)
        for position, each in enumerate(run.result.findings):
            self._by_node[None if each.elsewhere else each.node].append((position, each))

    def all(self) -> list[Case]:
        cases: list[Case] = []
        if Cases.CHECKS in self._run.cases:
            cases += [self._whole_run(self._run.kind), *map(self._of_check, self._check_names())]
        if Cases.NODES in self._run.cases:
            cases += self._named_after_nodes()
        return cases

    def _whole_run(self, subject: str) -> Case:
        result = self._result
        case = Case(subject, "run", seconds=result.elapsed)
        if self._run.passed is not False:
            return case
        failed = [result.nodes[name].msg for name in self._names if not result.nodes[name].ready]
        parts = [result.msg, _described([group[0] for group in grouped(result.findings)]), _listed(failed)]
        outcome = Outcome.SKIPPED if self._run.check_mode and result.ended_by is not Ending.ERROR else Outcome.FAILED
        return case._replace(outcome=outcome, message=result.msg, details="\n\n".join(filter(None, parts)))

    def _check_names(self) -> list[str]:
        """From the options, so that the cases are the same however the run went."""
        names = [*self._run.options.get("checks", ()), *self._cluster_checks, *self._result.skipped_checks]
        return list(dict.fromkeys([*names, *(check for node in self._result.nodes.values() for check in node.checks)]))

    def _of_check(self, check: str) -> Case:
        nodes, case = self._result.nodes, Case(self._run.kind, f"check {check}")
        if check in self._cluster_checks:
            return self._of_cluster(case, check)
        judged = [name for name in self._names if check in nodes[name].checks]
        case = case._replace(seconds=max((nodes[name].milestones.get(check, 0) for name in judged), default=0))
        open_for = {name: why for name in self._names if (why := self._why_open(name, check))}
        if failing := [name for name in judged if nodes[name].checks[check] is False and name not in open_for]:
            behind = {name: self._behind(name, check) for name in failing}
            said = {name: _reason(nodes[name], check, behind[name]) for name in failing}
            findings = [each for found in behind.values() for each in found]
            parts = [_listed([f"{name}: {reason}" for name, reason in said.items()])]
            parts.append(_described([group[0] for group in grouped(findings)]))
            return self._not_holding(case, f"{some(failing)}: {said[failing[0]]}", findings, "\n\n".join(parts))
        if open_for:
            why = next(iter(open_for.values()))
            return case._replace(outcome=Outcome.SKIPPED, message=f"{some(open_for)}: {why}")
        if not judged:
            reason = self._result.skipped_checks.get(check, "it was not judged")
            return case._replace(outcome=Outcome.SKIPPED, message=reason)
        return case

    def _why_open(self, name: str, check: str) -> str:
        """Why the check neither passed nor failed on the node. Nothing where it did one of the two."""
        node = self._result.nodes[name]
        holds, reason = node.checks.get(check, True), node.reasons.get(check, "")
        if holds:
            return f"not proven: {node.unproven_reasons[check]}" if check in node.unproven else ""
        if node.never_reached(check):
            return f"not reached: {reason}"
        # A wait writes false for a check that it could not judge. It has failed only if a finding says so.
        is_unjudged = check not in node.reason_codes and all(each.check != check for _, each in self._by_node[name])
        return f"not judged: {reason}" if holds is None or is_unjudged else ""

    def _of_cluster(self, case: Case, check: str) -> Case:
        if self._cluster_checks[check]:
            return case
        findings = self._result.findings
        return self._not_holding(case, self._result.msg, findings, _described(findings))

    def _named_after_nodes(self) -> list[Case]:
        cases = [case for name, node in self._result.nodes.items() for case in self._of_node(name, node)]
        cases += [self._of_cluster(Case("cluster", check), check) for check in self._cluster_checks]
        # Whatever the cases say, a run that failed must not look green.
        whole = self._whole_run("cluster")
        is_unexplained = whole.outcome is Outcome.FAILED and all(case.outcome is not Outcome.FAILED for case in cases)
        return [*cases, whole] if is_unexplained or not cases else cases

    def _of_node(self, name: str, node: NodeResult) -> Iterator[Case]:
        for check, holds in node.checks.items():
            case = Case(name, check, seconds=node.milestones.get(check, 0))
            if why := self._why_open(name, check):
                case = case._replace(outcome=Outcome.SKIPPED, message=why)
            elif not holds:
                behind = self._behind(name, check)
                case = self._not_holding(case, _reason(node, check, behind), behind, _described(behind))
            yield case
        skipped = {check: reason for check, reason in self._result.skipped_checks.items() if check not in node.checks}
        for check, reason in {**skipped, **node.skipped_checks}.items():
            yield Case(name, check, Outcome.SKIPPED, self._why_open(name, check) or reason)
        if node.timing:
            case = Case(name, "stable", seconds=node.timing.ended_at)
            yield case if node.ready else self._not_holding(case, node.msg, [], _described(self._concerning(name)))

    def _not_holding(self, case: Case, message: str, behind: list[Finding], details: str) -> Case:
        """A failure, but for check mode, an audit that passed, and what an audit has accepted."""
        errors = [each for each in behind if each.severity is Severity.ERROR]
        if errors and all(each.counts is False for each in errors):
            return case._replace(outcome=Outcome.SKIPPED, message=f"{message} ({standing(errors[0])})")
        outcome = Outcome.SKIPPED if self._run.check_mode or self._run.passed else Outcome.FAILED
        return case._replace(outcome=outcome, message=message, details=details)

    def _concerning(self, name: str) -> list[Finding]:
        found = self._by_node[name] + self._by_node[None][:MOST_SHARED]
        return [each for _, each in sorted(found, key=lambda pair: pair[0])]

    def _behind(self, name: str, check: str) -> list[Finding]:
        concerning = self._concerning(name)
        return [each for each in concerning if each.check == check] or concerning[:1]


def _reason(node: NodeResult, check: str, behind: list[Finding]) -> str:
    if behind and behind[0].check == check:
        return f"{behind[0].code}: {behind[0].sentence}"
    return node.reasons.get(check, "")


def _described(findings: list[Finding]) -> str:
    shown = findings[:MOST_FINDINGS]
    return "\n\n".join(f"{each.code}: {each.sentence}\n{each.evidence}\nNext: {each.hint}" for each in shown)


def _listed(lines: list[str]) -> str:
    if len(lines) > MOST_NODES:
        lines = [*lines[:MOST_NODES], f"and {len(lines) - MOST_NODES} more"]
    return "\n".join(lines)
