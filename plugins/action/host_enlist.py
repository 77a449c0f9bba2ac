# SPDX-License-Identifier: GPL-3.0-or-later
"""Notes a host's node and options, as only that host's own task can see them."""

from __future__ import annotations

import uuid
from typing import Any

from ..plugin_utils.action import JobAction, Result
from ..plugin_utils.batch import fingerprint


class ActionModule(JobAction):
    _supports_async = False

    def act(self, args: dict[str, Any]) -> Result:
        batch = fingerprint(self._task._uuid, self.variables.options("node_gate"))
        return {"changed": False, "node": self.variables.node(), "batch": batch, "ticket": uuid.uuid4().hex}
