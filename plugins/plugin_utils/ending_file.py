# SPDX-License-Identifier: GPL-3.0-or-later
"""A folder with the JUnit file and the summary, for the endings that have no report of a job."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible.utils.display import Display

from ..module_utils._jobs import dispatch
from ..module_utils._jobs.table import JOBS
from ..module_utils._model.errors import InputError
from ..module_utils._model.objects import mapping, text
from ..module_utils._model.result import Ending, NodeResult, Result, Timing
from ..module_utils._model.text import timestamp
from ..module_utils._report import junit, summary
from ..module_utils._report.ending import write_ending
from ..module_utils._report.folder import RunFolder
from ..module_utils._report.run import Run
from ..module_utils._report.settings import usable_settings
from .internals import AnsibleAction, TaskResult
from .variables import PREFIX
from .versions import versions

REPORT_OPTIONS = ("report_dir", "report_mode", "junit_cases")


class EndingFile:
    # True while a play of our playbooks runs, whose callback then keeps one for all hosts and prints the closing lines.
    # It is set in the main process, from which the workers are forked.
    kept_by_callback = False

    def __init__(self, kind: str, options: Mapping[str, Any], environ: Mapping[str, str]) -> None:
        """`options` are the REPORT_OPTIONS, and `versions`."""
        settings = usable_settings(options, environ)
        self._kind, self._started_at = kind, time.time()
        self._cases, self._versions = settings.cases, mapping(options, "versions")
        self._folder = RunFolder.create(settings, kind)
        if self._folder.path and self._folder.moved_because:
            Display().warning(f"{self._folder.moved_because}; reports go to {self._folder.path.parent} instead")

    @property
    def summary(self) -> str:
        """Its path, where it could be written."""
        return f"{self._folder.path}/{summary.FILE_NAME}" if self._folder.has(summary.FILE_NAME) else ""

    def write_ahead(self, message: str, hosts: Mapping[str, str]) -> None:
        """`hosts` has how far each has come, and nothing for one that has passed."""
        write_ending(RunFolder(self._folder.path, self._folder.mode), self._run(Result(message, False), hosts))

    def write(self, result: Result, hosts: Mapping[str, str]) -> None:
        """`hosts` has why each failed, and nothing for one that passed."""
        write_ending(self._folder, self._run(result, hosts))
        if self._folder.missing:
            Display().warning(f"could not write {self._folder.missing[0]}")

    def remove(self) -> None:
        if self._folder.path:
            shutil.rmtree(self._folder.path, ignore_errors=True)

    def _run(self, known: Result, hosts: Mapping[str, str]) -> Run:
        elapsed = time.time() - self._started_at
        nodes = {
            host: NodeResult(not trouble, trouble, timing=Timing(Ending.ERROR if trouble else Ending.PASSED, elapsed))
            for host, trouble in hosts.items()
        }
        result = Result(
            known.msg, bool(known.passed), elapsed=elapsed, nodes=nodes, findings=known.findings, cluster=known.cluster
        )
        return Run(self._kind, timestamp(self._started_at), result, cases=self._cases, versions=self._versions)


def has_report_here(result: Mapping[str, Any]) -> bool:
    path = text(result, "report", "path")
    return bool(path) and Path(path, junit.FILE_NAME).is_file()


def recorded(
    action: AnsibleAction,
    module: str,
    args: Mapping[str, Any],
    run: Callable[[], TaskResult],
    hosts: Sequence[str] = (),
) -> TaskResult:
    """Runs a job, and sees to it that a failure leaves a JUnit file on the controller."""
    if EndingFile.kept_by_callback:
        return _result_of(run)
    file = None
    if not JOBS[module].reports and not action.task.check_mode:  # the others write ahead in their own folders
        file, message = _new_file(action, module, args), "cut off during the preflight"
        file.write_ahead(message, dict.fromkeys(hosts, message))
    result = _result_of(run)
    if result.get("failed") and not has_report_here(result):
        failure = Result.from_dict({"msg": "failed", **result, "passed": False})
        (file or _new_file(action, module, args)).write(failure, dict.fromkeys(hosts, failure.msg))
    elif file:
        file.remove()
    return result


def _result_of(run: Callable[[], TaskResult]) -> TaskResult:
    try:
        return run()
    except InputError as error:
        return dispatch.refusal(str(error))


def _new_file(action: AnsibleAction, module: str, args: Mapping[str, Any]) -> EndingFile:
    options = {}
    for name in REPORT_OPTIONS if args.get("from_variables") else ():
        with suppress(InputError):
            options[name] = action.variables.get(PREFIX + name)
    options.update(args, versions=versions(action.variables))
    return EndingFile(module, options, {**os.environ, **action.task_environment()})
