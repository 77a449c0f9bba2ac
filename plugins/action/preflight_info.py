# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs preflight_info. For the role it runs once for each cluster, with the names of that cluster's hosts."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.batch import BatchAction, Member, Request
from ..plugin_utils.ending_file import recorded
from ..plugin_utils.internals import TaskResult
from ..plugin_utils.stats import host_stats
from ..plugin_utils.variables import ENLISTED, Variables
from ..plugin_utils.views import TaskView


class ActionModule(BatchAction):
    module = "preflight_info"
    allows_async = True

    def act(self, args: dict[str, Any]) -> TaskResult:
        if self.variables.get("nodegate_in_preflight_role"):
            share = self.share_or_refusal(args)
            # The role fails the host itself, with the message alone.
            return {**share, **host_stats(self, "preflight", share), "failed": False}
        if args.get("from_variables") and "nodes" not in args and self.variables.get("nodegate_nodes") is None:
            args["nodes"] = self._nodes_of(self.task_vars["ansible_play_batch"]) or None
        return recorded(self, self.module, args, lambda: self.run_job(self.module, args))

    def request_of(self, view: TaskView) -> Request | None:
        return self.enlisted_request(view, {**view.variables.options(self.module), **view.args})

    def run_job_for(self, members: list[Member], options: dict[str, Any]) -> TaskResult:
        if "nodes" in options:
            return self.run_job(self.module, options)
        nodes = [each.node for each in members if each.host != "localhost"] or self._nodes_of([])
        return self.run_job(self.module, {**options, "nodes": nodes or None})

    def _nodes_of(self, hosts: list[str]) -> list[dict[str, Any]]:
        """A play on localhost checks the names of the group that is to join."""
        hosts = [host for host in hosts if host != "localhost"]
        hosts = hosts or self.task_vars["groups"].get(str(self.variables.get("nodegate_hosts") or "new_workers"), [])
        variables = [Variables(self.task_vars["hostvars"][host]) for host in hosts]
        return [(each.get(ENLISTED) or {}).get("node") or each.node() for each in variables]
