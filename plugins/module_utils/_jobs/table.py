# SPDX-License-Identifier: GPL-3.0-or-later
"""Every job, by the name of its module. Its options are in options/specs.py, under the same name.

A job's code is imported only when it runs: Ansible compiles a collection's files anew in every process, and a missing
library must be a message and not a traceback. The imports are written out, since a bastion gets only what they name.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from .._model.result import Result

if TYPE_CHECKING:
    from .context import Job


class JobKind(NamedTuple):
    run: Callable[[Job], Result]
    waits: bool = False  # it follows its nodes until they pass or time runs out
    gathers: bool = False  # it keeps a bundle however the nodes are, and its result is no verdict on them
    reports: bool = True  # it has a folder of reports, and a verdict for each node


def _wait(job: Job) -> Result:
    from .wait import run

    return run(job)


def _diagnostics(job: Job) -> Result:
    from .diagnostics import run

    return run(job)


def _audit(job: Job) -> Result:
    from .audit import run

    return run(job)


def _preflight(job: Job) -> Result:
    from .preflight import run

    return run(job)


def _budget(job: Job) -> Result:
    from .budget import run

    return run(job)


def _dead_node_delete(job: Job) -> Result:
    from .dead_node_delete import run

    return run(job)


JOBS = {
    "node_gate": JobKind(_wait, waits=True),
    "csr_approve": JobKind(_wait, waits=True),
    "node_wait": JobKind(_wait, waits=True),
    "operator_wait": JobKind(_wait, waits=True),
    "diagnostics": JobKind(_diagnostics, gathers=True),
    "readiness_info": JobKind(_audit),
    "preflight_info": JobKind(_preflight, reports=False),
    "budget_info": JobKind(_budget),
    "dead_node_delete": JobKind(_dead_node_delete),
}
