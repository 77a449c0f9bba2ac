# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs the preflight's check `hosts` for one host. Ansible only carries the script there and the output back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from .._host import script
from .._host.preflight import hosts
from .._model.decision import Usable, decide
from .._model.evidence import Evidence, HostEvidence
from .._model.facts import Facts
from .._model.finding import Finding, Severity, ranked
from .._model.install import Install
from .._model.objects import Obj
from .._model.plan import Plan
from .._model.text import masked_line, one_line
from .._rulebook.diagnose import find
from .._rules.case import Case
from .._rules.registry import On
from .._sources import host_requirements
from .._sources.live.api import Api

# With these, openshift-ansible fetches its config from another address.
UPSTREAM_VARIABLES = (
    "openshift_node_bootstrap_endpoint",
    "openshift_node_bootstrap_server",
    "openshift_node_bootstrap_port",
)


def read_requirements(api: Api) -> tuple[Obj, list[str]]:
    """What HostCheck needs, as plain data, and notices of what could not be read."""
    install, unread = host_requirements.read_requirements(api)
    return asdict(install), [f"hosts: {each}" for each in unread]


class HostCheck:
    def __init__(
        self,
        name: str,
        requirements: Obj,
        ansible_version: str,
        interpreter: str = "",
        variables: Mapping[str, Any] | None = None,
    ) -> None:
        endpoint, server, port = (str((variables or {}).get(each) or "") for each in UPSTREAM_VARIABLES)
        self._name, self._mark = name, script.new_mark()
        self._install = replace(
            Install(**{each.name: requirements[each.name] for each in fields(Install) if each.name in requirements}),
            ansible_version=ansible_version,
            interpreter=interpreter,
            config_server="/".join((endpoint or server).split("/")[:3]),  # without the path: the config holds secrets
            config_server_port=port,
        )

    def script(self) -> str:
        return script.script(self._mark, "", self._install)

    def result(self, output: str, answered_at: float) -> Obj:
        return self._judged(script.read_answer(self._mark, output, "", answered_at))

    def unreached(self, reason: str) -> Obj:
        return self._judged(HostEvidence({}, 0.0, masked_line(reason)))

    def _judged(self, shown: HostEvidence) -> Obj:
        evidence = Evidence(hosts={self._name: shown}, clock_offset=self._install.clock_offset)
        case = Case(Facts(), Plan(), self._name, evidence=evidence, install=self._install)
        found = ranked(replace(each, check="hosts") for each in find(case, On.BEFORE_INSTALL))
        verdict = hosts(case, found)
        passed = isinstance(decide({"hosts": verdict}, case.plan), Usable)
        if not passed:
            message = _why_not([problem.subject for problem in verdict.problems])
        else:
            message = "nothing on the host is certain to stop its join"
            message += f"; not proven: hosts ({verdict.message})" if verdict.gap else ""
        warnings = [f"{each.code}: {each.sentence}" for each in found if each.severity is not Severity.ERROR]
        return {
            "changed": False,
            "passed": passed,
            "failed": not passed,
            "msg": f"{self._name}: {message}",
            "findings": [each.as_dict() for each in found],
            "notices": [f"{self._name}: {each}" for each in (*warnings, *case.run.gaps, verdict.notice) if each],
        }


def _why_not(errors: list[Finding]) -> str:
    first, *others = errors
    also = f"; also {', '.join(each.code for each in others)}" if others else ""
    lines = [f"{first.code}: {one_line(first.sentence, 400)}{also}"]
    return "\n".join([*lines, *(f"{each.code}: {each.sentence}" for each in others), f"What to do: {first.hint}"])
