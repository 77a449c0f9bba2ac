# SPDX-License-Identifier: GPL-3.0-or-later
"""What became of each host in one of our playbooks."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..module_utils._model.objects import Obj, text
from ..module_utils._model.result import Result
from ..module_utils._model.text import masked_line
from ..module_utils._report.closing import CLUSTER, Cause, Entry, Standing, entries_of
from . import scratch
from .ending_file import EndingFile, has_report_here
from .variables import AROUND_UPSTREAM


@dataclass
class HostState:
    last_task: str = ""
    result: Obj | None = None  # the latest verdict of a job of ours
    failed_on_result: bool = False
    failure: Cause | None = None  # in a task that gave no verdict

    @property
    def trouble(self) -> str:
        if self.result and self.failed_on_result:
            return str(self.result["msg"])
        return self.failure.words if self.failure else ""


class PlaybookEnding:
    def __init__(self, playbook: str, hosts: list[str]) -> None:
        self.playbook = playbook
        self.hosts = {host: HostState() for host in hosts}

    def note_task(self, host: str, task: str) -> None:
        if host in self.hosts:
            self.hosts[host].last_task = task

    def note_result(self, host: str, result: Obj) -> None:
        state = self.hosts.setdefault(host, HostState())
        if result["passed"] and not result.get("nodes") and self.playbook in AROUND_UPSTREAM:
            return  # the preflight has passed, and the node has yet to be gated
        state.result = result
        if result["passed"]:
            state.failure, state.failed_on_result = None, False

    def note_failure(self, host: str, task: str, message: str, is_ours: bool, is_last_word: bool) -> None:
        """`is_last_word`: a `fail` task, which after another failure is a rescue's fixed message."""
        state = self.hosts.setdefault(host, HostState())
        if is_ours and state.result and not state.result["passed"]:
            state.failed_on_result = True
        elif not state.failed_on_result and not (state.failure and is_last_word):
            said = masked_line(message, 500)
            state.failure = Cause((task, said), said if is_ours else f'in the task "{task}": {said}')

    def failure_of(self, host: str) -> Mapping[str, Any]:
        """In the shape of a job's result."""
        state = self.hosts[host]
        if state.result and state.failed_on_result:
            return state.result
        return {"passed": False, "msg": f"{host}: {state.trouble}"}

    def troubles(self, failed: Collection[str], otherwise: str) -> dict[str, str]:
        """For each host why it failed, or how far it came; and nothing for one that passed."""
        found = {}
        for host, state in self.hosts.items():
            if state.trouble and host in failed:
                found[host] = state.trouble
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

    def pages(self, failed: Collection[str]) -> list[str]:
        states = [state for host, state in self.hosts.items() if host in failed or not failed]
        return list(dict.fromkeys(filter(None, (text(state.result, "report", "page") for state in states))))

    def entries(self, failed: Collection[str]) -> Iterator[Entry]:
        for host, state in self.hosts.items():
            name = CLUSTER if host == "localhost" else host
            if host in failed and state.failure and not state.failed_on_result:
                yield Entry(name, Standing.FAILED, (state.failure,))
            elif state.result is None:
                yield Entry(name, Standing.NOT_GATED)
            else:
                bad = Standing.FAILED if host in failed else Standing.NOT_USABLE
                for entry in entries_of(Result.from_dict(state.result), bad, name):
                    # A host's own node goes by the host's name. Others were named by an option.
                    is_own = entry.name == state.result.get("node") and host != "localhost"
                    yield entry._replace(name=host) if is_own else entry


def leave_for_callback(host: str, result: Obj) -> None:
    """For a task that fails, and must return too little since Ansible prints it all."""
    if EndingFile.kept_by_callback:
        _slot_of(host).write(result)


def left_for_callback(host: str) -> Obj | None:
    result: Obj | None = _slot_of(host).take()
    return result


def _slot_of(host: str) -> scratch.Slot:
    return scratch.Slot(scratch.folder("results") / scratch.fingerprint(host))
