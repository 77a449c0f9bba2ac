# SPDX-License-Identifier: GPL-3.0-or-later
"""Chooses the hosts of one of our playbooks, and fails where there are none: Ansible would call that a success."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ansible import constants, context

from ..module_utils._jobs.options.validation import empty_value
from ..module_utils._model.errors import InputError
from ..module_utils._model.text import one_line
from ..plugin_utils.action import JobAction
from ..plugin_utils.command_line import our_playbooks
from ..plugin_utils.ending_file import REPORT_OPTIONS
from ..plugin_utils.inputs import check_playbook_inputs
from ..plugin_utils.internals import TaskResult
from ..plugin_utils.stats import as_stats
from ..plugin_utils.variables import AROUND_UPSTREAM, NODE_OPTIONS, PLAYBOOK, PREFIX, Variables
from ..plugin_utils.versions import versions

_FIXED_HOSTS = {"scaleup": "new_workers", "upgrade": "workers", "budget": "localhost", "settle": "localhost"}


class ActionModule(JobAction):
    allows_async = False

    def act(self, args: dict[str, Any]) -> TaskResult:
        # A playbook of the user's that imports ours may give it tags, and may leave it out by them.
        is_left_out = not self.tags_select_the_other_tasks()
        if is_left_out and not our_playbooks(context.CLIARGS):
            return {"changed": False}
        playbook = self.variables.get(PLAYBOOK)
        result: TaskResult = {"changed": False, "playbook": playbook, "hosts": []}
        try:
            if is_left_out:
                raise InputError("--tags or --skip-tags leaves no task to run, since this playbook has no tags.")
            check_playbook_inputs(self, playbook)
            result["hosts"] = self._hosts(playbook)
        except InputError as error:
            result.update(failed=True, msg=one_line(error, 1000))
        variables = self.variables_of(result["hosts"][0], self.task) if result["hosts"] else self.variables
        result["reporting"] = {"versions": versions(self.variables)}
        with suppress(InputError):
            given = {name: variables.get(PREFIX + name) for name in REPORT_OPTIONS}
            result["reporting"].update({name: value for name, value in given.items() if value is not None})
        with suppress(InputError):  # for the command that goes on
            result["awaited"] = {name: variables.get(PREFIX + name) for name in ("nodes", "new_nodes")}
        if playbook in AROUND_UPSTREAM and result["hosts"]:  # upstream's tasks may fail every host, and end the run
            result.update(as_stats({"passed": False, "msg": f"the {playbook} did not reach its end"}))
        return result

    def _hosts(self, playbook: str) -> list[str]:
        patterns = [_FIXED_HOSTS[playbook]] if playbook in _FIXED_HOSTS else self._patterns(playbook)
        hosts = [host for each in patterns for host in self.hosts_matching(each, within_limit=True)]
        if hosts:
            return list(dict.fromkeys(hosts))
        wanted, limit = ", ".join(map(str, patterns)), self.variables.get("ansible_limit")
        if not any(self.hosts_matching(each, within_limit=False) for each in patterns):
            advice = "" if playbook in _FIXED_HOSTS else ", or name another group in nodegate_hosts"
            raise InputError(f"No host matches {wanted}. Give an inventory with -i{advice}.")
        if patterns == ["localhost"]:
            raise InputError(f"--limit {limit} leaves out localhost, where this runs. Add it, or drop the limit.")
        raise InputError(f"--limit {limit} leaves no host of {wanted}, so nothing would be done.")

    def _patterns(self, playbook: str) -> list[Any]:
        """A play's `hosts:` sees no inventory variable, so they are looked up here."""
        given = self.variables_of(None)
        if pattern := _hosts_in(given):
            return [pattern]
        hosts = dict.fromkeys(["localhost", *self.hosts_matching("all", within_limit=False)])
        inventory = {host: self.variables_of(host) for host in hosts}
        if patterns := {str(each): each for each in map(_hosts_in, inventory.values()) if each}:
            return list(patterns.values())
        # For diagnose the hosts are worth having even beside nodegate_nodes: they hold the journals.
        if playbook == "audit" or (_names_nodes(given) and playbook != "diagnose"):
            return ["localhost"]
        if self.task_vars["groups"].get("new_workers"):
            return ["new_workers"]
        naming = [host for host, variables in inventory.items() if _names_nodes(variables)]
        has_no_inventory = len(hosts) == 1 and (
            list(self.task_vars.get("ansible_inventory_sources", ())) == list(constants.DEFAULT_HOST_LIST)
        )
        if "localhost" in naming or (playbook == "preflight" and has_no_inventory):
            return ["localhost"]
        return naming or ["new_workers"]


def _hosts_in(variables: Variables) -> Any:
    pattern = variables.unless_empty("nodegate_hosts")
    if pattern == []:
        raise empty_value("nodegate_hosts")
    return pattern


def _names_nodes(variables: Variables) -> bool:
    return any(PREFIX + option in variables for option in NODE_OPTIONS)
