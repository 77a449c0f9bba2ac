# SPDX-License-Identifier: GPL-3.0-or-later
"""A JUnit file for the endings that no job reports. It is written ahead as a failure, since SIGKILL leaves no time."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ansible.utils.display import Display

from ..module_utils._jobs import dispatch
from ..module_utils._model.errors import InputError
from ..module_utils._model.objects import mapping, text
from ..module_utils._model.result import Ending, NodeResult, Result, Timing
from ..module_utils._model.text import timestamp
from ..module_utils._report import junit
from ..module_utils._report.ending import write_ending
from ..module_utils._report.folder import RunFolder
from ..module_utils._report.run import Run
from ..module_utils._report.settings import usable_settings
from .internals import AnsibleAction, TaskResult
from .variables import PLAYBOOK
from .versions import versions

REPORT_OPTIONS = ("report_dir", "report_mode", "junit_cases")


class EndingFile:
    kept_by_callback = False  # set in the main process, from which the workers are forked

    def __init__(self, kind: str, options: Mapping[str, Any], environ: Mapping[str, str]) -> None:
        """`options` are the REPORT_OPTIONS, and `versions`."""
        settings = usable_settings(options, environ)
        self._kind, self._started_at = kind, time.time()
        self._cases, self._versions = settings.cases, mapping(options, "versions")
        self._folder = RunFolder.create(settings, kind)
        if self._folder.path and self._folder.moved_because:
            Display().warning(f"{self._folder.moved_because}; reports go to {self._folder.path.parent} instead")

    def write(self, passed: bool, message: str, hosts: Mapping[str, str], of_job: TaskResult | None = None) -> None:
        """`hosts` has, for each, why it failed or how far it came; and nothing for one that passed."""
        known, elapsed = Result.from_dict(of_job or {}), time.time() - self._started_at
        nodes = {
            host: NodeResult(not trouble, trouble, timing=Timing(Ending.ERROR if trouble else Ending.PASSED, elapsed))
            for host, trouble in hosts.items()
        }
        result = Result(message, passed, elapsed=elapsed, nodes=nodes, findings=known.findings, cluster=known.cluster)
        run = Run(self._kind, timestamp(self._started_at), result, cases=self._cases, versions=self._versions)
        write_ending(self._folder, run)

    def remove(self) -> None:
        if self._folder.path:
            shutil.rmtree(self._folder.path, ignore_errors=True)


def has_report_here(result: Mapping[str, Any]) -> bool:
    path = text(result, "report", "path")
    return bool(path) and Path(path, junit.FILE_NAME).is_file()


@contextmanager
def record_of_job(
    action: AnsibleAction, module: str, options: Mapping[str, Any], hosts: list[str]
) -> Iterator[Callable[[TaskResult], None]]:
    """For a role in a playbook of the user's. Gives the function to call with the job's result."""
    if EndingFile.kept_by_callback and action.variables.get(PLAYBOOK):
        yield lambda result: None
        return

    def new_file() -> EndingFile:
        return EndingFile(
            module, {**options, "versions": versions(action.variables)}, {**os.environ, **action.task_environment()}
        )

    ahead = None
    if module == "preflight_info" and not action.task.check_mode:  # a gate writes ahead in its own folder
        ahead = new_file()
        ahead.write(False, "cut off during the preflight", dict.fromkeys(hosts, "cut off during the preflight"))

    def finish(result: TaskResult) -> None:
        if result.get("failed") and not has_report_here(result):
            message = str(result.get("msg", "failed"))
            (ahead or new_file()).write(False, message, dict.fromkeys(hosts, message), result)
        elif ahead:
            ahead.remove()

    yield finish


def recorded(action: AnsibleAction, module: str, args: Mapping[str, Any], run: Callable[[], TaskResult]) -> TaskResult:
    """Runs a plain module's job. A refusal or a failed preflight has no report, and so leaves an ending."""
    options = dict(args)
    with suppress(InputError):
        if args.get("from_variables"):
            options = {**action.variables.options(module), **args}
    with record_of_job(action, module, options, []) as finish:
        try:
            result = run()
        except InputError as error:
            result = dispatch.refusal(str(error))
        finish(result)
    return result
