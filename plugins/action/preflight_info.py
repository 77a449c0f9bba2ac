# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs preflight_info. For the role, the names are those of the play's hosts."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.action import JobAction, Result
from ..plugin_utils.variables import ENLISTED, Variables


class ActionModule(JobAction):
    module = "preflight_info"

    def act(self, args: dict[str, Any]) -> Result:
        if args.get("from_variables") and "nodes" not in args and self.variables.get("nodegate_nodes") is None:
            hosts = [host for host in self.task_vars["ansible_play_batch"] if host != "localhost"]
            hosts = hosts or self.task_vars["groups"].get(self.variables.get("nodegate_hosts") or "new_workers", [])
            variables = [Variables(self.task_vars["hostvars"][host]) for host in hosts]
            args["nodes"] = [(each.get(ENLISTED) or {}).get("node") or each.node() for each in variables] or None
        return super().act(args)
