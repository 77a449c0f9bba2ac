# SPDX-License-Identifier: GPL-3.0-or-later
"""Which trouble of an operator is no reason for the preflight to stop a scaleup."""

from __future__ import annotations

from dataclasses import replace

from ..._model.finding import Finding, Severity
from ..._model.objects import parse_time
from ..._rules.case import Case
from . import network_complaints
from .operators import waits_for_a_worker

# Hosts take minutes to install, so an operator that has only just begun Progressing is no reason to stop.
SETTLING_TIME = 600.0


def softened(case: Case, finding: Finding) -> Finding:
    """An operator's trouble is only a warning where the gate would excuse it, or where the scaleup cures it."""
    is_blameless = finding.topic == "network" and network_complaints.is_blameless(case.facts, case.name)
    if is_blameless and (others := network_complaints.blamed_nodes(case.facts, case.plan)):
        note = f" (the network operator is unhealthy only because of other nodes: {others})"
    elif finding.code != "operator-progressing":
        return finding
    elif waits_for_a_worker(case.facts, finding.topic):
        note = " (the cluster has no worker to run it on yet)"
    elif case.facts.now - (parse_time(finding.since or "") or 0) < SETTLING_TIME:
        note = ""
    else:
        return finding
    return replace(finding, severity=Severity.WARNING, message=finding.message + note)
