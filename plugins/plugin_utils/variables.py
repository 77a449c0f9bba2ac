# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads the `nodegate_*` variables, and an openshift-ansible inventory as it is."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.module_utils.parsing.convert_bool import boolean

from ..module_utils._jobs.options.specs import SPECS
from ..module_utils._jobs.options.validation import MAY_BE_EMPTY, empty_value, is_blank
from ..module_utils._jobs.options.values import entries
from ..module_utils._model.errors import InputError
from ..module_utils._model.names import node_name

PREFIX = "nodegate_"
ENLISTED = "nodegate_enlisted"
PLAYBOOK = "nodegate_playbook"  # set on each play of our playbooks, to the playbook's name
AROUND_UPSTREAM = ("scaleup", "upgrade")
NODE_OPTIONS = ("nodes", "selector", "new_nodes", "machinesets", "nodes_config")
_NO_VARIABLES = ("from_variables", "caller", "persist_config", "name")
_MACHINE_ID_FILE = "/etc/machine-id"
_BOOT_ID_FILE = "/proc/sys/kernel/random/boot_id"
_FILE_AND_ID = re.compile(r"(/\S+):([0-9a-f-]{32,})")


class Variables:
    def __init__(self, variables: Mapping[str, Any], templar: Any = None) -> None:
        """Without a templar they are taken as templated already, as `hostvars` are."""
        self._variables, self.templar = variables, templar

    def __contains__(self, name: str) -> bool:
        return name in self._variables

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def get(self, name: str) -> Any:
        try:
            return self.render(self._variables.get(name))
        except AnsibleError as error:
            raise InputError(f"the variable {name} cannot be read: {error.message}") from None

    def render(self, value: Any) -> Any:
        """Gives None for `omit`."""
        try:
            if self.templar and value is not None and not (isinstance(value, str) and "{" not in value):
                value = self.templar.template(value)
            value = plain(value)
        except AnsibleError as error:
            if type(error).__name__ == "AnsibleValueOmittedError":
                return None
            raise
        return None if is_omitted(value) else value

    def holds(self, condition: Any) -> bool:
        """Evaluates one entry of a `when`."""
        if isinstance(condition, bool):
            return condition
        if hasattr(self.templar, "evaluate_conditional"):  # from ansible-core 2.19
            return bool(self.templar.evaluate_conditional(condition))
        return bool(self.render(f"{{% if {condition} %}}yes{{% endif %}}") == "yes")

    def switch(self, name: str, default: bool) -> bool:
        value = self.get(PREFIX + name)
        try:
            return default if value is None else bool(boolean(value))
        except TypeError:
            raise InputError(f"{PREFIX}{name} must be true or false") from None

    def unless_empty(self, name: str) -> Any:
        """None for a variable that is not set or is `omit`. One that is set to nothing is refused."""
        value = self.get(name)
        if name in self and (self._variables[name] is None or (value is not None and is_blank(value))):
            raise empty_value(name)
        return value

    def options(self, module: str) -> dict[str, Any]:
        playbook, options = self.get(PLAYBOOK), dict[str, Any]()
        for option, spec in options_of(module).items():
            if playbook in AROUND_UPSTREAM and option in (*NODE_OPTIONS, "count"):
                continue  # an inventory may have them for other playbooks; here each host answers for its own node
            read = self.get if option in MAY_BE_EMPTY else self.unless_empty
            for name in (option, *spec.get("aliases", ())):
                if option not in options and (value := read(PREFIX + name)) is not None:
                    options[option] = value
        if "kubeconfig" not in options and (path := self._upstreams_kubeconfig(options)):
            options["kubeconfig"] = path
        if module == "preflight_info" and self._is_beside_upstream():
            options.setdefault("replace", False)  # it refuses a host whose name a Node has, even a dead one
        if module == "node_gate" and names_its_own_nodes(options) and (conditions := self._conditions_on_the_node()):
            options["nodes"] = [{**_only_node(options, conditions), **conditions}]
        return options

    def node(self) -> dict[str, Any]:
        """The host as an entry of `nodes`."""
        facts, said = self._variables.get("ansible_facts") or {}, self._what_the_host_said()
        name = self.get(PREFIX + "node_name") or self.get("ansible_nodename") or facts.get("nodename")
        machine_id = said.get(_MACHINE_ID_FILE) or self.get("ansible_machine_id") or plain(facts.get("machine_id"))
        ids = {
            # A host with a local connection only stands for its node, and has the controller's facts.
            "machine_id": None if not machine_id or machine_id == _controllers_machine_id() else machine_id,
            "boot_id": said.get(_BOOT_ID_FILE),
        }
        return {
            "name": node_name(name or said.get("name") or self.get("inventory_hostname")),
            **{key: value for key, value in ids.items() if value},
            **self._conditions_on_the_node(),
        }

    def _conditions_on_the_node(self) -> dict[str, Any]:
        given = {
            "addresses": self.unless_empty(PREFIX + "node_addresses"),
            "previous_boot_id": self.unless_empty(PREFIX + "previous_boot_id"),
        }
        return {key: value for key, value in given.items() if value is not None}

    def _is_beside_upstream(self) -> bool:
        playbook = self.get(PLAYBOOK)
        return playbook in AROUND_UPSTREAM or (playbook == "preflight" and bool(self.get("openshift_ansible_dir")))

    def _upstreams_kubeconfig(self, options: Mapping[str, Any]) -> Any:
        """Beside openshift-ansible we must judge the cluster that it works on, and it ignores KUBECONFIG."""
        path = self.unless_empty("openshift_kubeconfig_path")
        if self._is_beside_upstream() and not {"host", "kubeconfig_content"} & set(options):
            return self.unless_empty("openshift_node_kubeconfig_path") or path or "~/.kube/config"
        return path

    def _what_the_host_said(self) -> dict[str, str]:
        """Its name, and its IDs by their files, where playbooks/tasks/node_name.yml asked. A banner may come first."""
        answer = self.get(PREFIX + "uname") or {}
        output = str(answer.get("stdout", "")) if answer.get("rc") == 0 else ""
        return {**dict(_FILE_AND_ID.findall(output)), "name": "".join(output.split()[-1:])}


def options_of(module: str) -> dict[str, dict[str, Any]]:
    """The options of a module that are variables too."""
    return {name: spec for name, spec in SPECS[module].items() if name not in _NO_VARIABLES}


def _only_node(options: Mapping[str, Any], conditions: Mapping[str, Any]) -> dict[str, Any]:
    """Addresses and a boot ID belong to one machine."""
    nodes = entries("nodes", options.get("nodes"))
    if len(nodes) != 1 or set(options) & set(NODE_OPTIONS) != {"nodes"}:
        variable = "previous_boot_id" if "previous_boot_id" in conditions else "node_addresses"
        raise InputError(
            f"{PREFIX}{variable} is about one node, and this gate is not for one named node. "
            f"Give each entry of {PREFIX}nodes as a dict with its name and its {variable.removeprefix('node_')}"
        )
    return dict(nodes[0]) if isinstance(nodes[0], Mapping) else {"name": nodes[0]}


@cache
def _controllers_machine_id() -> str:
    with suppress(OSError):
        return Path(_MACHINE_ID_FILE).read_text("ascii", "replace").strip()
    return ""


def names_its_own_nodes(options: Mapping[str, Any]) -> bool:
    """Whether the nodes are given by an option, and are not the play's hosts."""
    return any(name in options for name in NODE_OPTIONS)


def is_omitted(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("__omit_place_holder__")


def plain(value: Any) -> Any:
    """Without Ansible's lazy, tagged and vaulted types, which neither JSON nor a thread can take."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, (int, float)):
        return int(value) if isinstance(value, int) else float(value)
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return "".join(character for character in str(value))
