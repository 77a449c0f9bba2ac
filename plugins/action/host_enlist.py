# SPDX-License-Identifier: GPL-3.0-or-later
"""Notes that a host has come to a role, and as which node."""

from __future__ import annotations

import uuid
from typing import Any

from ..plugin_utils.action import JobAction
from ..plugin_utils.inputs import check_inputs
from ..plugin_utils.internals import TaskResult
from ..plugin_utils.scratch import fingerprint


class ActionModule(JobAction):
    allows_async = False

    def act(self, args: dict[str, Any]) -> TaskResult:
        check_inputs(self)
        return {
            "changed": False,
            "node": self.variables.node(),
            "batch": self.task_id,
            "ticket": uuid.uuid4().hex,
            # An include's variables can differ from host to host, and only this host's own task sees them.
            "settings": fingerprint(self.variables.options("node_gate")),
        }
