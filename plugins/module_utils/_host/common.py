# SPDX-License-Identifier: GPL-3.0-or-later
"""What the rules about a host share.

A rule runs before the host's install (`case.install` is set), after a failed join, or at both times. Before the
install, only what is certain to stop the join is an error.
"""

from __future__ import annotations

from dataclasses import replace

from .._model.evidence import NOT_RUN, CommandOutput
from .._model.finding import Finding, Severity
from .._model.install import Install
from .._model.text import some
from .._rules.case import Case
from .._rules.registry import On

BEFORE_AND_AFTER = (On.BEFORE_INSTALL, On.EVIDENCE)


def command(case: Case, name: str) -> CommandOutput:
    host = case.evidence.hosts.get(case.name)
    return host.commands.get(name, NOT_RUN) if host else NOT_RUN


def output(case: Case, name: str) -> str:
    return command(case, name).output


def of_host(case: Case, message: str, hint: str, *files: str, quote: str = "") -> Finding:
    """Of a node whose kubelet is known to be talking to the cluster, it is a remark and not a cause."""
    live = case.verdicts.get("live")
    severity = Severity.WARNING if live and live.holds else Severity.ERROR
    files = () if case.install else files  # a preflight writes no bundle
    return Finding(message, hint, f"host/{case.name}", quote or message, quote=quote, severity=severity, files=files)


def warning(finding: Finding) -> Finding:
    return replace(finding, severity=Severity.WARNING)


def unless(doubt: str, finding: Finding) -> Finding:
    """With a doubt, the finding stops no host, and says why."""
    return replace(warning(finding), notes=(*finding.notes, doubt)) if doubt else finding


def machine_config_may_set(what: str, install: Install) -> str:
    """A doubt. Only the configs' names are read, since their content holds secrets."""
    if install.own_machine_configs is None:
        return f"a MachineConfig may yet set its {what}"
    names = install.own_machine_configs
    return f"a MachineConfig may yet set its {what} ({some(names)})" if names else ""
