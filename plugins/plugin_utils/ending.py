# SPDX-License-Identifier: GPL-3.0-or-later
"""What became of each host in one of our playbooks, and the table that says so."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from ..module_utils._model.objects import dicts, mapping, text
from ..module_utils._model.text import aligned, masked_line, natural, one_line, plural
from .ending_file import has_report_here

ROWS_FOR_A_CAUSE = 5


class Outcome(Enum):
    """In the order of the table."""

    FAILED = "failed"
    NOT_USABLE = "not usable"  # and not failed for it, as in check mode
    NOT_GATED = "not gated"
    PASSED = "passed"


class Row(NamedTuple):
    host: str
    outcome: Outcome
    kind: str = ""  # rows of one kind count as one cause
    cause: str = ""


@dataclass
class HostState:
    last_task: str = ""
    result: Mapping[str, Any] | None = None  # the latest verdict of a job of ours
    failure: Row | None = None
    failed_on_result: bool = False


class PlaybookEnding:
    def __init__(self, playbook: str, hosts: list[str]) -> None:
        self.playbook = playbook
        self.hosts = {host: HostState() for host in hosts}

    def note_task(self, host: str, task: str) -> None:
        if host in self.hosts:
            self.hosts[host].last_task = task

    def note_result(self, host: str, result: Mapping[str, Any], is_preflight: bool) -> None:
        state = self.hosts.setdefault(host, HostState())
        if is_preflight and result["passed"] and self.playbook != "preflight":
            return  # a node has yet to be gated
        state.result = result
        if result["passed"]:
            state.failure, state.failed_on_result = None, False

    def note_failure(self, host: str, task: str, message: str, is_ours: bool, is_last_word: bool) -> None:
        """`is_last_word`: a `fail` task, which after another failure is a rescue's fixed message."""
        state = self.hosts.setdefault(host, HostState())
        if is_ours and state.result and not state.result["passed"]:
            state.failure, state.failed_on_result = _row_of(host, state.result, Outcome.FAILED), True
        elif not state.failure or not (is_last_word or state.failed_on_result):
            state.failure = Row(host, Outcome.FAILED, task, f'in the task "{task}": {masked_line(message, 500)}')

    def failure_of(self, host: str) -> Mapping[str, Any]:
        """In the shape of a job's result."""
        state = self.hosts[host]
        if state.result and state.failed_on_result:
            return state.result
        return {"passed": False, "msg": f"{host}: {state.failure.cause if state.failure else 'failed'}"}

    def troubles(self, failed: Collection[str], otherwise: str) -> dict[str, str]:
        """For each host why it failed, or how far it came; and nothing for one that passed."""
        found = {}
        for host, state in self.hosts.items():
            if state.failure and host in failed:
                found[host] = state.failure.cause
            elif not otherwise:
                found[host] = ""
            elif state.result:
                found[host] = "" if state.result["passed"] else str(state.result["msg"])
            else:
                found[host] = f'{otherwise} after the task "{state.last_task}"' if state.last_task else otherwise
        return found

    def is_told_by_reports(self, failed: Collection[str]) -> bool:
        """Whether the jobs' own JUnit files hold all that there is to say."""
        return all(
            state.result and has_report_here(state.result) and (host not in failed or state.failed_on_result)
            for host, state in self.hosts.items()
        )

    def reports(self, failed: Collection[str]) -> list[str]:
        states = [state for host, state in self.hosts.items() if host in failed or not failed]
        return list(dict.fromkeys(filter(None, (text(state.result, "report", "page") for state in states))))

    def rows(self, failed: Collection[str]) -> list[Row]:
        return list(dict.fromkeys(row for host in self.hosts for row in self._rows_of(host, host in failed)))

    def _rows_of(self, host: str, has_failed: bool) -> Iterator[Row]:
        state = self.hosts[host]
        if has_failed and state.failure and not state.failed_on_result:
            yield state.failure
        elif state.result is None:
            yield Row(host, Outcome.NOT_GATED)
        else:
            bad, nodes = Outcome.FAILED if has_failed else Outcome.NOT_USABLE, mapping(state.result, "nodes")
            if not nodes or list(nodes) == [state.result.get("node")]:
                yield _row_of(host, state.result, bad)
                return
            # The nodes were named by an option, and are not the play's hosts.
            for name, node in nodes.items():
                yield _row_of(name, {**state.result, **node, "node": name, "passed": node["ready"]}, bad)
            if not state.result["passed"] and all(node["ready"] for node in nodes.values()):
                yield _row_of(host, state.result, bad)


def _row_of(host: str, result: Mapping[str, Any], bad: Outcome) -> Row:
    name = "cluster" if host == "localhost" else host
    if result["passed"]:
        return Row(name, Outcome.PASSED)
    cause = one_line(str(result["msg"]).removeprefix(f"{result.get('node')}: ").partition("\n")[0], 600)
    codes = [each["code"] for each in dicts(result, "findings") if each.get("node") in (None, "", result.get("node"))]
    return Row(name, bad, codes[0] if codes else cause, cause)


def table(playbook: str, rows: list[Row]) -> list[str]:
    """The commonest cause first."""
    groups: dict[tuple[Outcome, str], list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: natural(row.host)):
        groups[row.outcome, row.kind].append(row)
    cells = [("HOST", "VERDICT", "CAUSE")]
    for group in sorted(groups.values(), key=lambda group: (list(Outcome).index(group[0].outcome), -len(group))):
        first, *others = group
        verdict = first.outcome.value
        cells.append((first.host, verdict, first.cause))
        for row in others[: ROWS_FOR_A_CAUSE - 1]:
            cells.append((row.host, verdict, one_line(row.cause, 100)))
        if len(group) > ROWS_FOR_A_CAUSE:
            cells.append((f"and {len(group) - ROWS_FOR_A_CAUSE} more", verdict, one_line(first.kind, 100)))
    counts = {outcome: sum(row.outcome is outcome for row in rows) for outcome in Outcome}
    tally = ", ".join(f"{count} {outcome.value}" for outcome, count in counts.items() if count)
    return [
        f"nodegate.scaleup.{playbook}, {plural(len(rows), 'host')}: {tally}",
        *aligned([(one_line(host), verdict, cause) for host, verdict, cause in cells]),
    ]
