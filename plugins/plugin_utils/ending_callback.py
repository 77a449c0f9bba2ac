# SPDX-License-Identifier: GPL-3.0-or-later
"""The callback that our playbooks bring along. No task runs once all hosts have failed, but a callback still does."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from ansible import constants, context
from ansible.plugins.callback import CallbackBase
from ansible.utils.display import Display

from ..module_utils._model.text import masked_line, some
from .ending import PlaybookEnding, table
from .ending_file import EndingFile
from .internals import parts_of, statistics_of_run
from .next_command import next_command
from .stats import short_result
from .variables import AROUND_UPSTREAM, PLAYBOOK, plain

_OURS = "nodegate.scaleup."
_WITH_THEIR_OWN_TABLE = ("audit", "budget")


class EndingCallback(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "nodegate_ending"
    CALLBACK_NEEDS_ENABLED = False

    def __init__(self) -> None:
        super().__init__()
        self._runs: list[tuple[PlaybookEnding, EndingFile]] = []  # a playbook of the user's may import several of ours
        self._started: dict[PlaybookEnding, dict[str, Any]] = {}
        self._is_our_play = False
        EndingFile.kept_by_callback = True

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._is_our_play = PLAYBOOK in play.get_vars()

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self._write_ahead(f'cut off in the task "{_name(task)}"')

    def v2_runner_on_ok(self, result: Any) -> None:
        self._note(result, has_failed=False)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self._note(result, has_failed=not ignore_errors)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self._note(result, has_failed=not parts_of(result)[1].ignore_unreachable)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        for ending, file in self._runs:
            failed = [
                host
                for host, state in ending.hosts.items()
                if state.failure and (stats.failures.get(host) or stats.dark.get(host))
            ]
            if ending.is_told_by_reports(failed) or (ending.playbook in _WITH_THEIR_OWN_TABLE and not failed):
                file.remove()
            else:
                troubles = ending.troubles(failed, "stopped" if failed else "")
                file.write(not failed, f"{some(failed)}: {troubles[failed[0]]}" if failed else "passed", troubles)
            if ending.playbook not in _WITH_THEIR_OWN_TABLE:
                _show_closing(ending, self._started[ending], failed)

    def _note(self, outcome: Any, has_failed: bool) -> None:
        if not self._is_our_play:
            return
        host, task, result = parts_of(outcome)
        action = str(task.action)
        if action == _OURS + "playbook_start" and "playbook" in result:
            self._start(plain(result))
        if not self._runs:
            return
        ending, _ = self._runs[-1]
        is_our_action = action.startswith(_OURS) or action == "oc_csr_approve"
        verdict = result["result"] if isinstance(result.get("result"), Mapping) else result
        if is_our_action and "passed" in verdict and "msg" in verdict:
            ending.note_result(host, plain(verdict), is_preflight="preflight" in action)
        if has_failed:
            is_ours = is_our_action or str(task.get_name()).startswith(_OURS)
            ending.note_failure(host, _name(task), _message(result), is_ours, action.rpartition(".")[2] == "fail")
            # Ansible takes no stats from a failed task, and we can add no task to upstream's.
            if ending.playbook in AROUND_UPSTREAM and (statistics := statistics_of_run()):
                statistics.update_custom_stats("nodegate", short_result(host, ending.failure_of(host)))
        else:
            ending.note_task(host, _name(task))

    def _start(self, started: dict[str, Any]) -> None:
        playbook = started["playbook"]
        self._runs.append(
            (PlaybookEnding(playbook, started["hosts"]), EndingFile(playbook, started["reporting"], os.environ))
        )
        self._started[self._runs[-1][0]] = started
        self._write_ahead("cut off at its start")

    def _write_ahead(self, message: str) -> None:
        if self._is_our_play and self._runs:
            ending, file = self._runs[-1]
            file.write(False, f"the run was {message}", ending.troubles(ending.hosts, "cut off"))


def _show_closing(ending: PlaybookEnding, started: dict[str, Any], failed: list[str]) -> None:
    _show(*table(ending.playbook, ending.rows(failed)))
    _show(*(f"Report: {page}" for page in ending.reports(failed)[-3:]))
    if failed:
        unfinished = [host for host, trouble in ending.troubles(failed, "stopped").items() if trouble]
        results = {host: state.result or {} for host, state in ending.hosts.items()}
        _show(*next_command(context.CLIARGS, started, results, unfinished))


def _name(task: Any) -> str:
    return masked_line(task.name or task.action, 200)


def _message(result: Mapping[str, Any]) -> str:
    """A loop's own message says only that an item failed."""
    items = [each for each in result.get("results") or () if isinstance(each, Mapping) and each.get("failed")]
    source = items[0] if items else result
    last_error = str(source.get("stderr") or "").strip().rpartition("\n")[2]
    return ": ".join(str(part) for part in (source.get("msg") or source.get("censored"), last_error) if part)


def _show(*lines: str) -> None:
    for line in lines:
        # A program reads the output of a JSON callback, and must find nothing else there.
        Display().display(line, stderr="json" in str(constants.DEFAULT_STDOUT_CALLBACK))
