# SPDX-License-Identifier: GPL-3.0-or-later
"""The matrix of nodes and checks that the CSV and the HTML page show."""

from __future__ import annotations

from typing import NamedTuple

from .._model.result import NodeResult, Result
from .._model.text import Named, natural
from .._rulebook.rulebook import checks as all_checks


class State(Named):
    """In the order of the table."""

    NOT_READY = "NOT READY"
    UNKNOWN = "unknown"
    READY = "ready"


class Cell(Named):
    OK = "ok"
    FAIL = "FAIL"
    UNKNOWN = "unknown"
    SKIPPED = "skipped"


_CELLS = {True: Cell.OK, False: Cell.FAIL, None: Cell.UNKNOWN}


class Row(NamedTuple):
    node: str
    state: State
    cells: list[Cell]
    cause: str

    @property
    def words(self) -> list[str]:
        return [self.node, self.state.value, *(cell.value for cell in self.cells)]


def columns(result: Result) -> list[str]:
    used = {check for node in result.nodes.values() for check in node.checks}
    known = [each.name for each in all_checks()]
    return [check for check in known if check in used] + sorted(used - set(known))


def rows(result: Result) -> list[Row]:
    """The nodes in trouble first."""
    checks, found = columns(result), []
    warnings: dict[str | None, str] = {}
    for finding in result.findings:
        warnings.setdefault(finding.node, f"{finding.code}: {finding.sentence}")
    for name, node in result.nodes.items():
        cells = [_CELLS[node.checks[check]] if check in node.checks else Cell.SKIPPED for check in checks]
        cause = warnings.get(name, "") if node.ready else node.msg.removeprefix(f"{name}: ")
        found.append(Row(name, _state(node), cells, cause))
    return sorted(found, key=lambda row: (list(State).index(row.state), not row.cause, natural(row.node)))


def _state(node: NodeResult) -> State:
    if node.ready:
        return State.READY
    return State.UNKNOWN if node.is_unknown else State.NOT_READY
