# SPDX-License-Identifier: GPL-3.0-or-later
"""The one action base: runs a job in this process where it can, with live progress, and else as a module."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, redirect_stderr, suppress
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.utils.display import Display

from ..module_utils._jobs import dispatch
from ..module_utils._jobs.options.validation import validated
from ..module_utils._model.errors import Abandoned, InputError
from ..module_utils._model.objects import text
from ..module_utils._model.result import Result
from ..module_utils._model.text import decode
from ..module_utils._report.closing import Standing, closing, entries_of
from ..module_utils._report.settings import report_root
from . import scratch, terminal
from .ending_file import EndingFile, recorded
from .host import HostRunner, served
from .inputs import check_inputs
from .internals import AnsibleAction, TaskResult
from .orphan import check_parent, exit_with_parent
from .variables import Variables, plain
from .versions import versions

_ANSIBLES_KEYS = ("exception", "invocation", "warnings", "deprecations", "ansible_facts")


class JobAction(AnsibleAction):
    allows_async = True
    module = "node_gate"  # under whose name a refusal is recorded

    def start(self) -> TaskResult:
        try:
            return self.act(plain(self.task.args))
        except InputError as error:
            return self.refuse(str(error))
        except Abandoned:
            os._exit(1)

    def act(self, args: dict[str, Any]) -> TaskResult:
        module = str(self.task.action).rpartition(".")[2]
        return recorded(self, module, args, lambda: self.run_job(module, args))

    def refuse(self, message: str) -> TaskResult:
        """Fails this host alone."""
        return recorded(self, self.module, {"from_variables": True}, lambda: dispatch.refusal(message), [self.host])

    def say(self, line: str) -> None:
        if not self.task.no_log:
            terminal.show(line)

    def warn(self, notice: str) -> None:
        if not self.task.no_log:
            Display().warning(notice)

    def run_job(self, module: str, args: dict[str, Any], caller: Mapping[str, Any] | None = None) -> TaskResult:
        """`caller` adds to what `self.caller` gives."""
        check_parent()
        params, environ = self.prepare(module, args)
        params["caller"].update(caller or {})
        result = self.execute(module, params, environ)
        self.show(result)
        if params.get("progress", True):
            self.close(module, result)
        return result

    def prepare(self, module: str, args: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
        """Gives the job's options and its environment."""
        params = validated(module, args)
        if params["from_variables"]:
            check_inputs(self)
            params = validated(module, {**self.variables.options(module), **args, "from_variables": False})
        params["caller"] = self.caller()
        environ = {**os.environ, **self.task_environment()}
        if self.is_local():
            self._localize(params, environ)
        return params, environ

    def caller(self) -> dict[str, Any]:
        """What the job's report is to say of the playbook around it."""
        return {"inventory_hosts": {}, "versions": versions(self.variables)}

    def execute(
        self, module: str, params: dict[str, Any], environ: dict[str, str], guard: Callable[[], None] = check_parent
    ) -> TaskResult:
        """`guard` raises Abandoned once ansible-playbook is gone."""
        hosts = HostRunner(self, params["caller"]["inventory_hosts"])
        if not self._can_run_here():
            with exit_with_parent(guard), ExitStack() as stack:
                if params["caller"].get("hosts_to_reach") and self.is_local():
                    params["caller"]["host_socket"] = stack.enter_context(served(hosts))
                return self._run_as_module(module, params)
        # Ansible forks while it holds the lock of sys.stderr, so a library's warning would hang any other thread.
        with open(2, "w", buffering=1, errors="replace", closefd=False) as unlocked, redirect_stderr(unlocked):
            return dispatch.run(module, params, environ, bool(self.task.check_mode), self.say, guard, hosts)

    def show(self, result: TaskResult) -> None:
        for line in result.get("table", ()):
            self.say(line)
        for notice in result.get("notices", ()):
            self.warn(notice)

    def close(self, module: str, result: TaskResult) -> None:
        """Tells the causes of a job that failed. One of our playbooks tells them at its own end."""
        if result.get("failed") and result.get("findings") and not EndingFile.kept_by_callback:
            failure = Result.from_dict(result)
            pages = [failure.report.page] if failure.report.page else []
            self.say("\n".join(closing(f"[nodegate] {module}", entries_of(failure, Standing.FAILED), pages)))

    def failure_message(self, share: TaskResult) -> str:
        """What Ansible is to print. A playbook of ours ends on every cause, so there one host speaks for each."""
        if not EndingFile.kept_by_callback:
            path = text(share, "report", "path")
            return f"{share['msg']} (report: {path})" if path else str(share["msg"])
        causes = [(each["code"], each["topic"], each.get("signature")) for each in share["findings"]]
        first = scratch.claim(scratch.fingerprint(self.task_id, causes[:1] or share["msg"]), self.host)
        if first == self.host:
            return str(share["msg"])
        name = share["node"] or self.host
        return f"{name}: {causes[0][0]}: as on {first}" if causes else f"{name}: failed as {first} did"

    def _run_as_module(self, module: str, params: dict[str, Any]) -> TaskResult:
        given = params["kubeconfig"]
        inline = given if isinstance(given, list) else [given]
        if any(isinstance(each, dict) or "\n" in str(each) for each in inline):
            # As one no_log text. A no_log dict would have each of its words masked all through the result.
            params = {**params, "kubeconfig": None, "kubeconfig_content": json.dumps({"merge": inline})}
        args = {key: value for key, value in params.items() if value is not None}
        return self.execute_module(f"nodegate.scaleup.{module}", args)

    def _can_run_here(self) -> bool:
        """`ansible_become` in an inventory reaches a delegated localhost by accident, so only the keyword counts."""
        if not self.is_local() or self.task.async_val or (self.task.become and os.geteuid() != 0):
            return False
        delegated = self.task_vars.get("ansible_delegated_vars", {}).get(self.task.delegate_to)
        variables = Variables(delegated or self.task_vars, self.variables.templar)
        interpreter = str(variables.get("ansible_python_interpreter") or "auto")
        # A virtualenv's python is a link to the system's, so the folder must agree too.
        theirs, ours = Path(interpreter), Path(sys.executable)
        return interpreter.startswith("auto") or (theirs.parent == ours.parent and theirs.resolve() == ours.resolve())

    def _localize(self, params: dict[str, Any], environ: dict[str, str]) -> None:
        """Paths count from where ansible-playbook was started, wherever the job runs; and a vault is opened here."""
        if "report_dir" in params:
            params["report_dir"] = str(report_root(params["report_dir"], environ))
        for key in ("source", "baseline", "metrics_file", "known_failures", "ca_cert", "client_cert", "client_key"):
            if params.get(key):
                params[key] = os.path.abspath(params[key])
        given = params["kubeconfig"] or environ.get("K8S_AUTH_KUBECONFIG") or environ.get("KUBECONFIG")
        if given and not params["kubeconfig_content"] and not dispatch.missing_libraries():
            from ..module_utils._sources.live.kubeconfig import sources

            found = [each if isinstance(each, dict) else self._opened(each) for each in sources(given)]
            if params["kubeconfig"] or any(isinstance(each, dict) for each in found):
                params["kubeconfig"] = found or given

    def _opened(self, path: str) -> Any:
        from ..module_utils._sources.live.kubeconfig import parse

        if not os.path.exists(path):  # like any file of a play, it may lie beside the playbook or in a role's files/
            with suppress(AnsibleError):
                path = self.find_file(os.path.relpath(path))
        raw = Path(path).read_bytes() if os.path.isfile(path) and os.access(path, os.R_OK) else b""
        if not raw.startswith(b"$ANSIBLE_VAULT"):
            return path
        try:
            content = self.decrypt(raw)
        except AnsibleError as error:
            raise InputError(f"kubeconfig {path} is vault-encrypted and cannot be opened: {error.message}") from None
        return parse(decode(content), path, os.path.dirname(path))


def shareable(result: TaskResult) -> TaskResult:
    """Without what Ansible adds to a module's result, which belongs to one worker alone and is not all JSON."""
    return {key: value for key, value in result.items() if key not in _ANSIBLES_KEYS and not key.startswith("_")}
