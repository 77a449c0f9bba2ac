# SPDX-License-Identifier: GPL-3.0-or-later
"""The preflight's check `hosts`, over the host's own connection."""

from __future__ import annotations

import time
from contextlib import suppress
from functools import partial
from typing import Any

from ansible.errors import AnsibleError
from ansible.release import __version__ as ansible_version

from ..module_utils._model.errors import InputError
from ..plugin_utils.action import JobAction, shareable
from ..plugin_utils.ending_file import recorded
from ..plugin_utils.internals import TaskResult
from ..plugin_utils.stats import host_stats


class ActionModule(JobAction):
    allows_async = False
    module = "preflight_info"

    def act(self, args: dict[str, Any]) -> TaskResult:
        if not isinstance(args.get("result"), dict) or "passed" not in args["result"]:
            raise InputError("host_preflight needs `result`: what preflight_info returned")
        before = {key: value for key, value in shareable(args["result"]).items() if key != "ansible_stats"}
        name = before.get("node") or self.variables.node()["name"]
        is_to_join = self.host != "localhost" and name not in before.get("joined", ())
        if not (before["passed"] and "host_requirements" in before and is_to_join):
            return before
        check = partial(self._check, name, before["host_requirements"])
        found = recorded(self, self.module, {"from_variables": True}, check, [self.host])
        for notice in found["notices"]:
            self.warn(notice)
        result = {
            **before,
            "passed": found["passed"],
            "msg": before["msg"] if found["passed"] else found["msg"],
            "findings": [*found["findings"], *before["findings"]],
            "notices": [*before["notices"], *found["notices"]],
        }
        if not result["passed"]:
            result.update(gave_up=True, fail_msg=self.failure_message(result))
            self.close("host_preflight", {**result, "failed": True})
        return {**result, **host_stats(self, "preflight", result)}

    def _check(self, name: str, requirements: dict[str, Any]) -> TaskResult:
        # Imported only now, so that a missing library is the preflight's message and not a traceback.
        from ..module_utils._jobs.host_preflight import UPSTREAM_VARIABLES, HostCheck

        interpreter = str(self.variables.get("ansible_python_interpreter") or "")
        check = HostCheck(name, requirements, ansible_version, interpreter, self._readable(UPSTREAM_VARIABLES))
        try:
            output, errors = self.run_script(check.script(), with_environment=True)
        except AnsibleError as error:
            return check.unreached(f"unreachable: {error.message}")
        return check.result(output or errors, answered_at=time.time())

    def _readable(self, names: tuple[str, ...]) -> dict[str, Any]:
        """One may be built from upstream's defaults, which only its own role can see."""
        found = {}
        for name in names:
            with suppress(InputError):
                found[name] = self.variables.get(name)
        return found
