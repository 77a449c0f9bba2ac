# SPDX-License-Identifier: GPL-3.0-or-later
"""Takes diagnostics from a host over its own connection."""

from __future__ import annotations

import contextvars
import os
import secrets
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError

from ..module_utils._host import script as host_script
from ..module_utils._jobs.host import add_host
from ..module_utils._jobs.options.environment import connection_options
from ..module_utils._model.evidence import HostEvidence
from ..module_utils._model.objects import text
from ..module_utils._model.text import masked_line
from ..module_utils._report.baseline import server_of
from ..module_utils._sources.live.kubeconfig import connect
from .internals import AnsibleAction, TaskResult
from .variables import PREFIX


def diagnose_host(action: AnsibleAction, result: TaskResult, name: str) -> TaskResult:
    """Gives the result with what the host showed. A host that cannot be reached is a listed gap."""
    path = text(result, "report", "path")
    if not path or not Path(path).is_dir():
        gap = f"host of {name}: the run has no folder on the controller to add to"
        return {
            **result,
            "report": {**result.get("report", {}), "missing": [*result.get("report", {}).get("missing", ()), gap]},
        }
    shown = _look(action, server_of(result))
    given = action.variables.get(PREFIX + "known_failures")
    known_failures = os.path.abspath(os.path.expanduser(given)) if given else ""
    return add_host(result, name, shown.commands, shown.problem, shown.answered_at, known_failures)


class HostLooker:
    """Reaches any host of a shared wait, from the job's threads. Their own workers are blocked, or not yet forked."""

    def __init__(self, action: AnsibleAction, params: Mapping[str, Any], environ: Mapping[str, str]) -> None:
        self._action, self._params, self._environ = action, params, environ
        self._context = contextvars.copy_context()  # Ansible keeps the running task there
        self._one_at_a_time = threading.Lock()  # its variables and plugin loaders are not made for threads

    def __call__(self, node: str) -> HostEvidence | None:
        return self._context.copy().run(self._look_at, node)

    def _look_at(self, node: str) -> HostEvidence | None:
        host = self._params["caller"]["inventory_hosts"].get(node)
        with self._one_at_a_time:
            if not host or not self._action.variables_of(host, self._action.task).switch("host_diagnostics", True):
                return None
            on_host = self._action.reach(host)
        return _look(on_host, connect(connection_options(self._params, self._environ), self._environ).server)


def _look(action: AnsibleAction, server: str) -> HostEvidence:
    mark = f"nodegate-{secrets.token_hex(8)}"
    try:
        output, errors = action.run_script(host_script.script(mark, server))
    except AnsibleError as error:
        return HostEvidence({}, time.time(), masked_line(f"unreachable: {error.message}"))
    answered_at = time.time()
    commands = host_script.sections(mark, output)
    problem = "" if commands else masked_line(f"the script did not run: {errors or output}")
    return HostEvidence(commands, answered_at, problem)
