# SPDX-License-Identifier: GPL-3.0-or-later
"""A run as the renderers take it: its result, and what only the files hold."""

from __future__ import annotations

from dataclasses import dataclass, field

from .._model.objects import Obj, mapping, text
from .._model.result import Ending, Result
from .._model.text import plural, span
from .settings import Cases, parse_cases

_LOOKS = {"readiness_info": "Audit", "diagnostics": "Diagnostics"}
_BUDGETS = {Ending.STALLED: "stall_timeout", Ending.TIMEOUT: "timeout"}


@dataclass
class Run:
    kind: str  # the module, or the playbook
    started_at: str
    result: Result
    options: Obj = field(default_factory=dict)
    cases: tuple[Cases, ...] = tuple(Cases)
    versions: Obj = field(default_factory=dict)
    lanes: Obj = field(default_factory=dict)  # only a wait has them
    install_seconds: float = 0.0  # only the drop-in has it
    check_mode: bool = False
    cut_off: bool = False  # it is written ahead, and read only if the run never ends by itself

    @classmethod
    def of(cls, report: Obj) -> Run:
        """From a report.json, of this release or an earlier one."""
        return cls(
            kind=text(report, "kind"),
            started_at=text(report, "started_at"),
            result=Result.from_dict(report),
            options=mapping(report, "options"),
            cases=parse_cases(report.get("junit_cases")),
            versions=mapping(report, "versions"),
            lanes=mapping(report, "lanes"),
            install_seconds=report.get("install_seconds", 0.0),
            check_mode=bool(report.get("check_mode")),
        )

    @property
    def is_a_look(self) -> bool:
        return self.check_mode or self.kind in _LOOKS

    @property
    def passed(self) -> bool | None:
        """An audit passes or fails by its own rules, which is not the same as whether every check held."""
        outcome = self.result.details.get("outcome")
        return outcome == "passed" if outcome else self.result.passed

    @property
    def verdict(self) -> str:
        result = self.result
        count = f"{len(result.nodes) - len(result.failed_nodes)} of {plural(len(result.nodes), 'node')} usable"
        if unknown := sum(node.is_unknown for node in result.nodes.values()):
            count += f", {unknown} could not be judged"
        if result.passed is None:
            return "Budgets"
        if self.cut_off:
            title = "Failed: cut off"
        elif self.is_a_look and result.ended_by is not Ending.ERROR:
            name = f"{_LOOKS.get(self.kind, 'Check mode')} {result.details.get('outcome', '')}".rstrip()
            return f"{name}: {count}" if result.nodes else name
        elif result.ended_by in _BUDGETS:  # which says when the gate gave up, and is not the cause
            return f"Failed: {count if result.nodes else 'still waiting'} when {_BUDGETS[result.ended_by]} ran out"
        else:
            title = "Passed" if result.passed else "Failed: the run could not go on"
        return f"{title} ({count})" if any(node.checks for node in result.nodes.values()) else title

    @property
    def duration(self) -> str:
        install = f" after an install of {span(self.install_seconds)}" if self.install_seconds else ""
        return f"took {span(self.result.elapsed)}{install}"

    @property
    def budgets(self) -> list[str]:
        if self.is_a_look or not self.options:
            return []
        return [f"{key} {span(self.options[key])}" for key in ("timeout", "stall_timeout", "stable_for")]
