# SPDX-License-Identifier: GPL-3.0-or-later
"""Every use of Ansible's private names, so that a new ansible-core can break only this file."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError
from ansible.executor.stats import AggregateStats
from ansible.playbook.task import Task
from ansible.plugins.action import ActionBase
from ansible.plugins.loader import become_loader, connection_loader
from ansible.utils.display import Display

from .variables import Variables, plain

TaskResult = dict[str, Any]


class AnsibleAction(ActionBase):  # type: ignore[misc]
    allows_async = False
    _supports_check_mode = True

    def run(self, tmp: Any = None, task_vars: dict[str, Any] | None = None) -> TaskResult:
        self._supports_async = self.allows_async
        super().run(tmp, task_vars)
        self.task_vars = task_vars or {}
        self.variables = Variables(self.task_vars, self._templar)
        return self.start()

    def start(self) -> TaskResult:
        raise NotImplementedError

    @property
    def host(self) -> str:
        return str(self.task_vars["inventory_hostname"])

    @property
    def task(self) -> Any:
        return self._task

    @property
    def loader(self) -> Any:
        return self._loader

    @property
    def task_id(self) -> str:
        return str(self._task._uuid)

    @property
    def play_id(self) -> str:
        return str(self._task.get_play()._uuid)

    def is_local(self) -> bool:
        return self._connection.transport in ("local", "ansible.builtin.local")

    def task_environment(self) -> dict[str, str]:
        environment: dict[str, Any] = {}
        self._compute_environment_string(environment)
        return {str(key): str(value) for key, value in plain(environment).items()}

    def find_file(self, relative: str) -> str:
        return str(self._find_needle("files", relative))

    def decrypt(self, vaulted: bytes) -> bytes:
        """In memory, where the loader's own get_real_file writes a copy."""
        return bytes(self._loader._vault.decrypt(vaulted))

    def execute_module(self, name: str, args: dict[str, Any] | None = None) -> TaskResult:
        in_background = bool(self._task.async_val)
        result: TaskResult = self._execute_module(
            module_name=name, module_args=args, task_vars=self.task_vars, wrap_async=in_background
        )
        if not in_background:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        return result

    def run_script(self, script: str, with_environment: bool = False) -> tuple[str, str]:
        """Gives the output and the errors of /bin/sh on the action's host, which is tried once."""
        with suppress(AnsibleError, KeyError):
            self._connection.set_option("reconnection_retries", 0)  # openshift-ansible sets 15
        if with_environment and (assignments := self._compute_environment_string()):
            script = f"export {assignments}\n{script}"
        display = Display()
        display.verbosity = min(display.verbosity, 2)  # from -vvv on, ssh prints the answer before it can be masked
        answer = self._low_level_execute_command(script, executable="/bin/sh")
        return str(answer["stdout"]), str(answer["stderr"])

    def enclosing(self) -> Iterator[Any]:
        """The blocks and includes around the task, from the inside out."""
        parent = self._task._parent
        while parent is not None:
            yield parent
            parent = parent._parent

    def role(self) -> tuple[str, list[str]]:
        """The full name of the task's role, and the names of the variables that were given to that role alone."""
        role = self._task._role
        return (str(role.get_name()), [*role._role_params, *role.vars]) if role else ("", [])

    def task_as_written(self) -> Any:
        """The worker's own task has been templated for its host, and tells nothing of the others."""
        return self._task_here(self._task.get_ds())

    def tags_select_the_other_tasks(self) -> bool:
        """Whether a task beside ours, with no tags of its own, runs under the command's --tags and --skip-tags."""
        play, beside = self._task.get_play(), self._task_here({"ansible.builtin.raw": "true"})
        return bool(beside.evaluate_tags(play.only_tags, play.skip_tags, self.task_vars))

    def variables_of(self, host: str | None, task: Any = None) -> Variables:
        """What that host sees in the task. Without a host and a task, what a play's `hosts:` sees."""
        manager = self._task.get_variable_manager()
        found = manager.get_vars(
            play=self._task.get_play(),
            host=manager._inventory.get_host(host) if host else None,
            task=task,
            _hosts=self.task_vars.get("ansible_play_batch"),
            _hosts_all=self.task_vars.get("ansible_play_hosts_all"),
        )
        return self.templated(found)

    def templated(self, variables: dict[str, Any]) -> Variables:
        return Variables(variables, self._templar.copy_with_new_env(available_variables=variables))

    def hosts_matching(self, pattern: Any, within_limit: bool) -> list[str]:
        inventory = self._task.get_variable_manager()._inventory
        hosts = inventory.get_hosts(pattern, ignore_limits=not within_limit, ignore_restrictions=True)
        return [str(host.name) for host in hosts]

    def reach(self, host: str) -> AnsibleAction:
        """An action on any inventory host, set up as Ansible would for a task beside ours that is not delegated."""
        task = self._task_here({"ansible.builtin.raw": "true"})
        variables = self.variables_of(host, task)

        def setting(variable: str, keyword: Any = None) -> Any:
            found = variables.get(variable)
            return variables.render(keyword) if found is None else found

        context = self._play_context.copy()
        context.remote_addr = setting("ansible_host") or host
        context.remote_user = setting("ansible_user", task.remote_user)
        context.port = setting("ansible_port", task.port)
        context.become = str(setting("ansible_become", task.become)).lower() in ("true", "yes", "1")
        keywords = {
            key: variables.render(getattr(task, key))
            for key in ("remote_user", "port", "become_user", "become_flags", "become_exe")
            if getattr(task, key)
        }
        passwords = self._prompted_passwords()
        context.password, context.become_pass = passwords.get("password"), passwords.get("become_pass")
        name = setting("ansible_connection", task.connection) or "ssh"
        connection = connection_loader.get("ssh" if name == "smart" else name, context, new_stdin=None)
        _configure(connection, "connection", {**keywords, **passwords}, variables.get)
        _configure(connection._shell, "shell", {}, variables.get)
        if context.become:
            become = become_loader.get(setting("ansible_become_method", task.become_method) or "sudo")
            _configure(become, "become", {**keywords, **passwords}, variables.get)
            connection.set_become_plugin(become)
        action = AnsibleAction(task, connection, context, self._loader, variables.templar, self._shared_loader_obj)
        action.variables = variables
        return action

    def _prompted_passwords(self) -> dict[str, Any]:
        """Those of -k and -K. The play context's own may be the delegate's, which no other host may be sent."""
        context = self._play_context
        delegate = self.task_vars.get("ansible_delegated_vars", {}).get(self._task.delegate_to) or self.task_vars
        return {
            key: getattr(context, key)
            for key in ("password", "become_pass")
            if getattr(context, key) and not any(name in delegate for name in constants.MAGIC_VARIABLE_MAPPING[key])
        }

    def _task_here(self, written: Any) -> Any:
        task = self._task
        return Task.load(
            written,
            block=task._parent,
            role=task._role,
            variable_manager=task.get_variable_manager(),
            loader=self._loader,
        )


def _configure(plugin: Any, kind: str, keywords: dict[str, Any], variable: Callable[[str], Any]) -> None:
    if plugin is None:
        raise AnsibleError(f"its {kind} plugin cannot be loaded")
    values = {name: variable(name) for name in constants.config.get_plugin_vars(kind, plugin._load_name)}
    given = {name: value for name, value in values.items() if value is not None}
    plugin.set_options(task_keys=keywords, var_options=given)


def parts_of(outcome: Any) -> tuple[str, Any, TaskResult]:
    """The host's name, the task and the result of what a callback is given. They are public from ansible-core 2.19."""
    if hasattr(outcome, "host"):
        return str(outcome.host.name), outcome.task, outcome.result
    return str(outcome._host.name), outcome._task, outcome._result


def statistics_of_run() -> list[Any]:
    """For a callback, which Ansible hands them only after AWX has read them. A command has one such object."""
    return [each for each in gc.get_referrers(AggregateStats) if isinstance(each, AggregateStats)]
