# SPDX-License-Identifier: GPL-3.0-or-later
"""The short result that the roles hand to `set_stats`, for AWX and ansible-runner."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..module_utils._model.finding import root_causes
from ..module_utils._model.objects import text
from ..module_utils._model.result import Result
from . import scratch
from .internals import AnsibleAction, TaskResult
from .variables import AROUND_UPSTREAM, PLAYBOOK


def as_stats(data: dict[str, Any]) -> TaskResult:
    """The result of a `set_stats` task, without the cost of one. Ansible merges the data of all hosts."""
    return {"ansible_stats": {"data": {"nodegate": data}, "per_host": False, "aggregate": True}}


def short_result(host: str, share: Mapping[str, Any]) -> dict[str, Any]:
    """An entry for the host, or for each node where an option named them. A failure also speaks for the whole run."""
    result, own = Result.from_dict(dict(share)), share.get("node", "")
    verdict = {"passed": result.passed, "msg": result.msg, "report": result.report.path or ""}
    roots = root_causes(result.findings, result.failed_nodes)
    hosts = {
        host if name == own and host != "localhost" else name: {
            **verdict,
            "passed": node.ready,
            "msg": node.msg,
            "node": name,
            "code": roots[name].code if name in roots else "",
            "unproven": node.unproven,
        }
        for name, node in result.nodes.items()
    }
    if not hosts and host != "localhost":
        codes = [] if result.passed else [each.code for each in result.findings]
        hosts[host] = {**verdict, "node": own, "code": "".join(codes[:1]), "unproven": {}}
    return {"hosts": hosts} if result.passed else {**verdict, "hosts": hosts}


def host_stats(action: AnsibleAction, role: str, share: TaskResult) -> TaskResult:
    if action.task.no_log:
        return {}
    data = {"role": role, **short_result(action.host, share)}
    any_failed = _note_verdict(action.host, share["passed"])
    if not share["passed"]:
        return as_stats(data)
    if action.variables.get(PLAYBOOK) in AROUND_UPSTREAM:  # more is to come, and their last play tells
        return {} if role == "preflight" else as_stats(data)
    if not any_failed:
        data.update(passed=True, msg="every host passed", report=text(share, "report", "path"))
    return as_stats(data)


def _note_verdict(host: str, passed: bool) -> bool:
    """Gives whether any host stands failed, so that a later batch's pass does not hide it."""
    failures = scratch.folder("failed-hosts")
    with suppress(OSError):
        if passed:
            (failures / scratch.fingerprint(host)).unlink(missing_ok=True)
        else:
            (failures / scratch.fingerprint(host)).touch()
    with suppress(OSError):
        return any(failures.iterdir())
    return not passed
