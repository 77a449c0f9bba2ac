# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs readiness_info. In the role `audit` it takes the result of the audit that audit_fleet has started."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Any

from ..module_utils._jobs import dispatch
from ..module_utils._model.errors import InputError
from ..module_utils._model.objects import text
from ..plugin_utils import head_start, scratch
from ..plugin_utils.action import JobAction
from ..plugin_utils.ending_file import recorded
from ..plugin_utils.fleet import MODULE, HostJob, round_folder
from ..plugin_utils.internals import TaskResult


class ActionModule(JobAction):
    def act(self, args: dict[str, Any]) -> TaskResult:
        round_id = text(args, "caller", "audit_round")
        if not round_id:
            return super().act(args)
        try:
            job = HostJob(self, args)
            result: TaskResult = head_start.collect(job.place(round_id), job.run)
            key = job.key
        except InputError as error:
            result, key = dispatch.refusal(str(error)), str(error)
        host = str(self.task_vars["inventory_hostname"])
        if scratch.claim(scratch.fingerprint(round_id, key), host) == host:  # once for the hosts that share it
            if not text(result, "report", "path"):
                recorded(self, MODULE, args, lambda: result)
            if _audits_in(round_id) <= 1:  # else the fleet's table stands for it
                self.show(result)
        return result


def _audits_in(round_id: str) -> int:
    with suppress(OSError):
        return len(os.listdir(round_folder(round_id)))
    return 1
