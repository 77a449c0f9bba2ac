# SPDX-License-Identifier: GPL-3.0-or-later
"""The one writer of the JUnit file and the summary, for every way in which a run can end.

SIGKILL leaves no time to write, so they are written ahead as a failure, and replaced at the end. This needs no library
beyond Python's own, since a missing library is one of the endings.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .._model.result import Result
from . import junit, summary
from .folder import RunFolder
from .run import Run
from .settings import Cases


def write_ending(folder: RunFolder, run: Run) -> None:
    """What was written ahead never outlives this. On a full disk, the room that it took goes to the JUnit file."""
    attempt = RunFolder(folder.path, folder.mode)  # its gaps are dropped, since another attempt follows
    if not write_rendered(attempt, junit.FILE_NAME, junit.render_junit, run):
        folder.remove(junit.FILE_NAME)
        folder.remove(summary.FILE_NAME)
        if not write_rendered(attempt, junit.FILE_NAME, junit.render_junit, run):
            write_rendered(folder, junit.FILE_NAME, junit.render_junit, _verdict_alone(run, attempt.missing[-1]))
    if not write_rendered(folder, summary.FILE_NAME, summary.render_summary, run):
        folder.remove(summary.FILE_NAME)


def write_rendered(folder: RunFolder, name: str, render: Callable[[Run], str], run: Run) -> bool:
    try:
        return bool(folder.write((name,), render(run), capped=False))
    except Exception as error:  # a report's own trouble never replaces the verdict
        folder.missing.append(f"{name}: {error!r}")
        return False


def _verdict_alone(run: Run, why: str) -> Run:
    whole = run.result
    result = Result(f"{whole.msg} (the other cases are left out; {why})", whole.passed, whole.ended_by)
    return replace(run, result=replace(result, elapsed=whole.elapsed), options={}, cases=(Cases.CHECKS,))
