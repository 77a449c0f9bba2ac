# SPDX-License-Identifier: GPL-3.0-or-later
"""Which of an audit's findings count: not those that are accepted, nor with `fail_on_new` those that are known."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from .._model.finding import Finding, Severity
from .._model.result import Result
from .acceptances import Acceptance
from .baseline import FindingKey, finding_key

COULD_NOT_JUDGE = "check-unknown"


def triage(
    result: Result, accepted: list[Acceptance], today: date, known: set[FindingKey] | None, fail_on_new: bool
) -> None:
    """Marks each finding and counts them. `known` is None where there is no baseline."""
    coverage = _Coverage(result, accepted)
    expired: dict[Acceptance, None] = {}
    for position, finding in enumerate(result.findings):
        acceptance = coverage.of(finding)
        is_new = None if known is None else finding_key(finding.as_dict()) not in known
        if acceptance and acceptance.until >= today:
            said = {"reason": acceptance.reason, "until": acceptance.until.isoformat()}
            result.findings[position] = replace(finding, accepted=said, new=is_new, counts=False)
            continue
        if acceptance:
            expired[acceptance] = None
        # Behind what could not be judged last night, new trouble may lie tonight.
        is_excused = fail_on_new and is_new is False and not acceptance and finding.code != COULD_NOT_JUDGE
        result.findings[position] = replace(finding, new=is_new, counts=not is_excused)
    result.notices += [f"the acceptance of {each} expired on {each.until}: {each.reason}" for each in expired]
    result.details["severities"] = _by_severity(result.findings)
    result.details["failing"] = _by_severity(each for each in result.findings if each.counts)


class _Coverage:
    """Finds the acceptance that covers a finding for longest."""

    def __init__(self, result: Result, accepted: list[Acceptance]) -> None:
        self._nodes, self._accepted = result.nodes, accepted
        self._errors: dict[str | None, list[Finding]] = defaultdict(list)
        for each in result.findings:
            if each.severity is Severity.ERROR:
                self._errors[each.node].append(each)

    def of(self, finding: Finding) -> Acceptance | None:
        if finding.is_of_access:
            return None
        found = [self._named(finding.code, finding.node)]
        if finding.node is None:
            found += self._through_nodes(finding)
        return max(filter(None, found), key=lambda each: each.until, default=None)

    def _named(self, code: str, node: str | None) -> Acceptance | None:
        covering = [each for each in self._accepted if each.covers(code, node)]
        return max(covering, key=lambda each: each.until, default=None)

    def _through_nodes(self, finding: Finding) -> list[Acceptance | None]:
        """A finding of the cluster, such as a Progressing operator, bears on the nodes whose check it fails."""
        checks = {name: node.checks.get(finding.check) for name, node in self._nodes.items()}
        failing = [name for name, holds in checks.items() if holds is False]
        found = [_first_to_end([self._named(finding.code, name) for name in failing])]
        # Where the check holds for other nodes, the finding follows from these nodes' own trouble.
        if True in checks.values() and all(self._errors.get(name) for name in failing):
            causes = [each for name in failing for each in self._errors[name]]
            found.append(_first_to_end([self._named(each.code, each.node) for each in causes]))
        return found


def _first_to_end(needed: list[Acceptance | None]) -> Acceptance | None:
    """None unless all are there."""
    return None if None in needed else min(filter(None, needed), key=lambda each: each.until, default=None)


def _by_severity(findings: Iterable[Finding]) -> dict[str, int]:
    counts = Counter(finding.severity for finding in findings)
    return {severity.value: counts[severity] for severity in Severity}
