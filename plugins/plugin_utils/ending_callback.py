# SPDX-License-Identifier: GPL-3.0-or-later
"""The callback that our playbooks bring along. No task runs once all hosts have failed, but a callback still does."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ansible import context
from ansible.plugins.callback import CallbackBase

from ..module_utils._model.objects import Obj
from ..module_utils._model.result import Result
from ..module_utils._model.text import masked_line, some
from ..module_utils._report.closing import closing
from . import terminal
from .ending import PlaybookEnding, left_for_callback
from .ending_file import EndingFile
from .internals import parts_of, statistics_of_run
from .next_command import next_command
from .stats import short_result
from .variables import PLAYBOOK, plain

_OURS = "nodegate.scaleup."
_COLLECTION = Path(__file__).resolve().parents[2]
_WITH_THEIR_OWN_TABLE = ("audit", "budget")
MOST_REPORTS = MOST_TROUBLES = 3


class _Playbook(NamedTuple):
    started: Obj  # the result of playbook_start
    ending: PlaybookEnding
    file: EndingFile


class EndingCallback(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "nodegate_ending"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        self._playbooks: list[_Playbook] = []  # a playbook of the user's may import several of ours

    def v2_playbook_on_play_start(self, play: Any) -> None:
        EndingFile.kept_by_callback = PLAYBOOK in play.get_vars()

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self._write_ahead(f'cut off in the task "{_name(task)}"')

    def v2_runner_on_ok(self, result: Any) -> None:
        self._note(result, has_failed=False)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self._note(result, has_failed=not ignore_errors)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self._note(result, has_failed=not parts_of(result)[1].ignore_unreachable)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        for playbook in self._playbooks:
            hosts = playbook.ending.hosts
            _end(playbook, [host for host in hosts if hosts[host].trouble and _has_failed(stats, host)])

    def _note(self, outcome: Any, has_failed: bool) -> None:
        if not EndingFile.kept_by_callback:
            return
        host, task, result = parts_of(outcome)
        action = str(task.action)
        if action == _OURS + "playbook_start" and "playbook" in result:
            self._start(plain(result))
        if not self._playbooks:
            return
        ending = self._playbooks[-1].ending
        is_our_action = action.startswith(_OURS) or action == "oc_csr_approve"
        if is_our_action and "passed" in result and "msg" in result:
            verdict = (has_failed and left_for_callback(host)) or plain(result)
            if "outcome" in verdict:  # an audit may fail on a warning, while every check holds
                verdict["passed"] = verdict["outcome"] == "passed"
            ending.note_result(host, verdict)
        if not has_failed:
            ending.note_task(host, _name(task))
            return
        is_ours = is_our_action or _COLLECTION in Path(task.get_path()).resolve().parents
        ending.note_failure(host, _name(task), _message(result), is_ours, action.rpartition(".")[2] == "fail")
        if ending.playbook not in _WITH_THEIR_OWN_TABLE:
            # Ansible takes no stats from a failed task, and we can add no task to upstream's.
            for statistics in self._statistics:
                statistics.update_custom_stats("nodegate", short_result(host, ending.failure_of(host)))

    @cached_property
    def _statistics(self) -> list[Any]:
        return statistics_of_run()

    def _start(self, started: Obj) -> None:
        ending = PlaybookEnding(started["playbook"], started["hosts"])
        self._playbooks.append(
            _Playbook(started, ending, EndingFile(ending.playbook, started["reporting"], os.environ))
        )
        self._write_ahead("cut off at its start")

    def _write_ahead(self, message: str) -> None:
        if EndingFile.kept_by_callback and self._playbooks:
            _, ending, file = self._playbooks[-1]
            file.write_ahead(f"the run was {message}", ending.troubles(ending.hosts, "cut off"))


def _has_failed(stats: Any, host: str) -> bool:
    return bool(stats.failures.get(host) or stats.dark.get(host))


def _end(playbook: _Playbook, failed: list[str]) -> None:
    started, ending, file = playbook
    has_own_table, troubles = ending.playbook in _WITH_THEIR_OWN_TABLE, ending.troubles(failed, "stopped")
    if ending.is_told_by_reports(failed) or (has_own_table and not failed):
        file.remove()
    elif failed:
        first = Result.from_dict(dict(ending.failure_of(failed[0])))
        file.write(replace(first, msg=_headline(failed, troubles), passed=False), troubles)
    else:
        file.write(Result("passed", True), ending.troubles((), ""))
    if has_own_table:
        return
    reports = [*ending.pages(failed)[-MOST_REPORTS:], *([file.summary] if failed and file.summary else [])]
    lines = closing(_OURS + ending.playbook, ending.entries(failed), reports)
    if failed:
        results = {host: state.result or {} for host, state in ending.hosts.items()}
        lines += next_command(context.CLIARGS, started, results, [host for host in troubles if troubles[host]])
    terminal.show("\n".join(lines))


def _headline(failed: list[str], troubles: Mapping[str, str]) -> str:
    hosts_with: dict[str, list[str]] = {}
    for host in failed:
        hosts_with.setdefault(troubles[host], []).append(host)
    return "; ".join(f"{some(hosts)}: {trouble}" for trouble, hosts in list(hosts_with.items())[:MOST_TROUBLES])


def _name(task: Any) -> str:
    return masked_line(task.name or task.action, 200)


def _message(result: Mapping[str, Any]) -> str:
    """A loop's own message says only that an item failed."""
    items = [each for each in result.get("results") or () if isinstance(each, Mapping) and each.get("failed")]
    source = items[0] if items else result
    last_error = str(source.get("stderr") or "").strip().rpartition("\n")[2]
    return ": ".join(str(part) for part in (source.get("msg") or source.get("censored"), last_error) if part)
