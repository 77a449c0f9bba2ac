# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs preflight_info. With `from_variables`, the names to check are by default those of the play's hosts."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.action import JobAction
from ..plugin_utils.batch import nodes_that_are_to_join
from ..plugin_utils.internals import TaskResult


class ActionModule(JobAction):
    module = "preflight_info"

    def act(self, args: dict[str, Any]) -> TaskResult:
        if args.get("from_variables") and "nodes" not in args and self.variables.get("nodegate_nodes") is None:
            args["nodes"] = nodes_that_are_to_join(self, self.task_vars["ansible_play_batch"]) or None
        return super().act(args)
