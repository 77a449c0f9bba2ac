# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs one job for a batch of hosts, and gives each its own result."""

from __future__ import annotations

from typing import Any

from ..module_utils._jobs.options.values import words
from ..module_utils._model.errors import InputError
from ..plugin_utils.batch import BatchAction, Request
from ..plugin_utils.inputs import check_inputs
from ..plugin_utils.internals import TaskResult
from ..plugin_utils.stats import as_stats, host_stats
from ..plugin_utils.variables import ENLISTED
from ..plugin_utils.views import TaskView

_ROLES = {"node_gate": "gate", "diagnostics": "diagnostics", "preflight_info": "preflight"}
_OWN_OPTIONS = ("job", "enlisted", "step", "upgrade")  # the others are the job's


class ActionModule(BatchAction):
    @property
    def wait_id(self) -> str:
        return self.play_id if self.task.args.get("step") else self.task_id

    def act(self, args: dict[str, Any]) -> TaskResult:
        self.module = args.get("job", self.module)
        if self.module not in _ROLES:
            raise InputError(f"host_gate: job is one of {', '.join(_ROLES)}")
        if not args.get("enlisted", True):
            check_inputs(self)
        elif "ticket" not in (mine := self.variables.get(ENLISTED) or {}):
            raise InputError(mine.get("msg") or f"host_gate needs the result of host_enlist, registered as {ENLISTED}")
        if args.get("step") == "ahead":
            self.run_ahead(args)
            return {"changed": False}
        share = self.share_or_refusal(args)
        if self.kind.gathers:  # it often runs in a rescue, and must leave the gate's verdict as it is
            stats = as_stats({"diagnostics": share["report"]["path"]})
        else:
            stats = host_stats(self, _ROLES[self.module], share)
        # A later task fails the host. Ansible would print all of a failed result, and take no stats from it.
        failure = {"fail_msg": self.failure_message(share)} if share.get("failed") else {}
        return {**share, **stats, **failure, "failed": False, "gave_up": bool(failure)}

    def request_of(self, view: TaskView) -> Request | None:
        options = {**view.variables.options(self.module), **view.args}
        enlisted, upgrade = options.get("enlisted", True), options.get("upgrade")
        options = {name: value for name, value in options.items() if name not in _OWN_OPTIONS}
        if upgrade:  # set here and not as variables, which -e would override
            options["upgrading"] = True
            options["approve"] = [
                kind for kind in words("approve", options.get("approve", "serving")) if kind != "client"
            ]
            options["skip_checks"] = list(words("skip_checks", options.get("skip_checks")))
            if upgrade == "cordoned":
                options["skip_checks"].append("schedulable")
        return self.enlisted_request(view, options) if enlisted else Request(view.variables.node(), options)
