# SPDX-License-Identifier: GPL-3.0-or-later
"""An audit's one verdict. The exit code, the table, the page, JUnit, `set_stats` and the metrics all read it."""

from __future__ import annotations

from .._model.finding import Severity, root_causes
from .._model.objects import Obj
from .._model.result import Ending, Result
from .._model.text import Named

FAILING_SEVERITIES = {
    "never": (),
    "error": (Severity.ERROR,),
    "warning": (Severity.ERROR, Severity.WARNING),
    "info": tuple(Severity),
}


class Outcome(Named):
    """The worst first."""

    NOT_AUDITED = "not_audited"
    FAILED = "failed"
    PASSED = "passed"


def decide_outcome(result: Result, fail_on: str) -> Outcome:
    """Its findings must have been through `triage`."""
    if result.ended_by is Ending.ERROR:
        return Outcome.NOT_AUDITED
    severities = FAILING_SEVERITIES[fail_on]
    if any(each.counts and each.severity in severities for each in result.findings):
        return Outcome.FAILED
    # Only an error that does not count excuses a node. One that is not ready for no known cause has no excuse.
    errors = [each for each in result.findings if each.severity is Severity.ERROR]
    unexplained = set(result.failed_nodes) - root_causes(errors, result.failed_nodes).keys()
    return Outcome.FAILED if unexplained and severities else Outcome.PASSED


def outcome_of(audit: Obj) -> Outcome:
    """Of the module's result. One that was refused has none."""
    return Outcome(audit.get("outcome", Outcome.NOT_AUDITED))
