# SPDX-License-Identifier: GPL-3.0-or-later
"""Which of an audit's findings count: not those that are accepted, nor with `fail_on_new` those that are known."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from .._model.finding import Finding, Severity
from .._model.result import Result
from .acceptances import Acceptance
from .baseline import FindingKey, finding_key


def triage(
    result: Result, accepted: list[Acceptance], today: date, known: set[FindingKey] | None, fail_on_new: bool
) -> None:
    """Marks each finding and counts them. `known` is None where there is no baseline."""
    expired: dict[Acceptance, None] = {}
    for position, finding in enumerate(result.findings):
        covering = [each for each in accepted if each.covers(finding.code, finding.node)]
        latest = max(covering, key=lambda each: each.until, default=None) if not finding.is_of_access else None
        is_new = None if known is None else finding_key(finding.as_dict()) not in known
        if latest and latest.until >= today:
            acceptance = {"reason": latest.reason, "until": latest.until.isoformat()}
            result.findings[position] = replace(finding, accepted=acceptance, new=is_new, counts=False)
            continue
        if latest:
            expired[latest] = None
        is_excused = fail_on_new and is_new is False and not latest
        result.findings[position] = replace(finding, new=is_new, counts=not is_excused)
    result.notices += [f"the acceptance of {each} expired on {each.until}: {each.reason}" for each in expired]
    result.details["severities"] = _by_severity(result.findings)
    result.details["failing"] = _by_severity(each for each in result.findings if each.counts)


def acceptance_lines(findings: list[Finding], accepted: list[Acceptance]) -> list[str]:
    """For the terminal: what was accepted, and which acceptances can go."""
    lines = [
        f"accepted until {each.accepted['until']}: {each.node or 'cluster'}: {each.code}: {each.accepted['reason']}"
        for each in findings
        if each.accepted
    ]
    unused = [each for each in accepted if not any(each.covers(found.code, found.node) for found in findings)]
    return [*dict.fromkeys(lines), *(f"the acceptance of {each} matches no finding" for each in unused)]


def _by_severity(findings: Iterable[Finding]) -> dict[str, int]:
    counts = Counter(finding.severity for finding in findings)
    return {severity.value: counts[severity] for severity in Severity}
