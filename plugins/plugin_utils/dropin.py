# SPDX-License-Identifier: GPL-3.0-or-later
"""The gate in the place of openshift-ansible's `oc_csr_approve`."""

from __future__ import annotations

import logging
from typing import Any

from ..module_utils._model.errors import InputError
from ..module_utils._model.names import node_name
from ..module_utils._model.objects import dicts
from ..module_utils._model.text import span
from .batch import BatchAction, Request
from .ending import leave_for_callback
from .inputs import check_inputs
from .internals import TaskResult
from .stats import host_stats
from .variables import NODE_OPTIONS, PREFIX
from .views import TaskView

_UPSTREAM_ARGUMENTS = {"kubeconfig", "nodename", "oc_bin", "run_attempts"}
_BRIEF_KEYS = ("changed", "failed", "passed", "ended_by", "node", "msg", "rc", "state")


class DropIn(BatchAction):
    def act(self, args: dict[str, Any]) -> TaskResult:
        if not self.variables.switch("dropin", default=True):
            return self.execute_module("oc_csr_approve")
        check_inputs(self)
        result = self.share_or_refusal(args)
        result = {**result, **_upstream_keys(result)}
        stats = host_stats(self, "gate", result)
        if not result.get("failed"):
            return {**result, **stats}
        # Ansible prints all of a failed result. Where nobody registers it, the log is its only reader.
        if self.task.register:
            return result
        leave_for_callback(self.host, result)
        return {**_brief(result), "msg": self.failure_message(result)}

    def caller(self) -> dict[str, Any]:
        # No task of ours runs before upstream's install. But Ansible loads `logging` first, and that notes the time.
        seconds = round(logging.makeLogRecord({}).relativeCreated / 1000, 1)
        self.say(f"[nodegate] the install took {span(seconds)}")
        return {**super().caller(), "install_seconds": seconds}

    def request_of(self, view: TaskView) -> Request | None:
        args, variables = view.args, view.variables
        if not variables.switch("dropin", default=True):
            return None
        if unknown := set(args) - _UPSTREAM_ARGUMENTS:
            raise InputError(f"oc_csr_approve has no option {', '.join(sorted(unknown))}")
        if not args.get("nodename") or not args.get("kubeconfig"):
            raise InputError("oc_csr_approve needs `kubeconfig` and `nodename`")
        options = {"hosts_are_up": True, **variables.options("node_gate")}
        if variables.get(PREFIX + "kubeconfig") is None:
            options["kubeconfig"] = args["kubeconfig"]
        for key in (*NODE_OPTIONS, "count"):
            options.pop(key, None)
        name = node_name(variables.get(PREFIX + "node_name") or args["nodename"])
        return Request({**variables.node(), "name": name}, options)


def _upstream_keys(result: TaskResult) -> TaskResult:
    keys: TaskResult = {"rc": int(bool(result.get("failed")))}
    for ours, theirs in (("client", "client"), ("serving", "server")):
        keys[f"{theirs}_approve_results"] = [
            f"{entry['node']}: certificatesigningrequest.certificates.k8s.io/{entry['name']} {entry['decision']}"
            for entry in result.get("csrs", ())
            if entry["kind"] == ours
        ]
    if result.get("failed"):
        keys["state"] = "unknown"
        keys["oc_describe_csr"] = "\n".join(
            f"{each['name']} {each['decision']}: {each['reason']}" for each in result.get("csrs", ())
        )
    return keys


def _brief(result: TaskResult) -> TaskResult:
    """The rest is in the report."""
    return {
        **{key: result[key] for key in _BRIEF_KEYS if key in result},
        **{key: result[key][-1:] for key in ("client_approve_results", "server_approve_results")},
        "findings": [{"code": code} for code in dict.fromkeys(each["code"] for each in dicts(result, "findings"))],
        "report": {key: result["report"][key] for key in ("path", "page")},
    }
