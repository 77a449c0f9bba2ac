# SPDX-License-Identifier: GPL-3.0-or-later
"""The preflight's check `hosts`."""

from __future__ import annotations

from enum import auto

from .._model.evidence import NOT_INSTALLED
from .._model.finding import Finding, Severity
from .._model.gaps import Gap
from .._model.verdict import HOLDS, Problem, Reason, Verdict, holds_unless, unproven
from .._rules.case import Case
from .common import command

_PROGRAM_OF = {"api-reach": "curl", "links": "ip", "image-disk": "df", "clock": "date"}


class Why(Reason):
    CANNOT_JOIN = auto()  # the subject is the finding


def hosts(case: Case, findings: list[Finding]) -> Verdict:
    """A host that cannot be reached does not fail here. Whatever installs it will say so."""
    host = case.evidence.hosts[case.name]
    if errors := [each for each in findings if each.severity is Severity.ERROR]:
        return holds_unless(Problem(Why.CANNOT_JOIN, each.sentence, each) for each in errors)
    if not host.commands:
        return unproven(Gap.HOST_NOT_REACHED, notice=f"the check `hosts` is skipped: {host.problem}")
    if missing := [program for name, program in _PROGRAM_OF.items() if command(case, name).code == NOT_INSTALLED]:
        lacks = f"the host lacks {', '.join(missing)}"
        return unproven(Gap.HOST_LACKS_A_PROGRAM, lacks, True, f"the check `hosts` is incomplete, as {lacks}")
    return HOLDS
