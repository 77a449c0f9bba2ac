# SPDX-License-Identifier: GPL-3.0-or-later
"""The one way into every job, for a module and for an action plugin alike."""

from __future__ import annotations

import gc
import importlib
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .._model.errors import InputError
from .._model.evidence import RunOnHost
from .._model.masking.text import hide_secrets_of
from .._model.result import Ending, Result
from .._model.text import one_line, printable_tree
from .table import JOBS

LIBRARIES = {"urllib3": "urllib3", "yaml": "PyYAML", "cryptography": "cryptography", "jmespath": "jmespath"}


def run(
    module: str,
    params: Mapping[str, Any],
    environ: Mapping[str, str],
    check_mode: bool,
    say: Callable[[str], None] | None,
    guard: Callable[[], None],
    run_on_host: RunOnHost | None = None,
) -> dict[str, Any]:
    try:
        if missing := missing_libraries():
            raise InputError(
                f"{sys.executable} lacks a library; run: {sys.executable} -m pip install {' '.join(missing)}"
            )
        # Imported only now, so that a missing library is a message and not a traceback.
        from .context import Job

        with _fewer_garbage_collections():
            return for_ansible(JOBS[module].run(Job(module, params, environ, check_mode, say, guard, run_on_host)))
    except InputError as error:
        return refusal(hide_secrets_of(dict(params), str(error)))


@contextmanager
def _fewer_garbage_collections() -> Iterator[None]:
    """A job keeps very many small objects and makes few cycles. By default Python would search them again and again."""
    before = gc.get_threshold()
    gc.set_threshold(50_000, *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


def for_ansible(result: Result) -> dict[str, Any]:
    """Where a result stops being typed."""
    data = result.as_dict()
    return {**printable_tree(data), "report": data["report"], "failed": result.failed}


def refusal(message: str) -> dict[str, Any]:
    """The result of a task that could not start, in the shape of any other."""
    return for_ansible(Result(one_line(message, 1000), passed=False, ended_by=Ending.ERROR, failed=True))


def missing_libraries() -> list[str]:
    missing = [package for name, package in LIBRARIES.items() if not _is_installed(name)]
    if not missing:
        import urllib3

        missing = [] if hasattr(urllib3.HTTPResponse, "read1") else ["'urllib3>=2.2'"]
    return missing


def _is_installed(name: str) -> bool:
    try:
        importlib.import_module(name)
    except ImportError:
        return False
    return True
