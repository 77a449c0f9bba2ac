# SPDX-License-Identifier: GPL-3.0-or-later
"""Which `nodegate_*` variables each playbook and role reads, and the refusal of one that would have no effect.

A variable is refused where it was given to this playbook or role alone. An inventory serves many playbooks, and so
does the -e of a playbook of the user's, so what they hold may be meant for another step.
"""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible import context
from ansible.utils.display import Display

from ..module_utils._jobs import dispatch
from ..module_utils._jobs.options.validation import validated
from ..module_utils._model.errors import InputError
from ..module_utils._model.text import one_line, some
from . import command_line, scratch
from .internals import AnsibleAction
from .variables import NODE_OPTIONS, PLAYBOOK, PREFIX, Variables, names_its_own_nodes, options_of

_COLLECTION = Path(__file__).parents[2]


def _names(module: str, *more: str) -> frozenset[str]:
    options = (name for option, spec in options_of(module).items() for name in (option, *spec.get("aliases", ())))
    return frozenset({*options, *more, "delegate_to"})


_GATE = _names("node_gate", "node_name", "node_addresses", "previous_boot_id", "host_diagnostics")
_PREFLIGHT = _names("preflight_info", "node_name")
_DIAGNOSTICS = _names("diagnostics", "node_name", "host_diagnostics")
_AUDIT = _names("readiness_info")
_OF_HOSTS = _GATE - {*NODE_OPTIONS, "count"}  # beside openshift-ansible the nodes are always the play's hosts

READS: dict[str, frozenset[str]] = {
    "role gate": _GATE,
    "role preflight": _PREFLIGHT,
    "role diagnostics": _DIAGNOSTICS,
    "role audit": _AUDIT,
    "playbook gate": _GATE | {"hosts"},
    # It tries the gate's options too, so that one command line serves before a scaleup and for it.
    "playbook preflight": _PREFLIGHT | _names("node_gate", "hosts"),
    "playbook diagnose": _DIAGNOSTICS | {"hosts"},
    "playbook audit": _AUDIT | {"hosts"},
    "playbook settle": _names("operator_wait"),
    "playbook budget": _names("budget_info"),
    "playbook scaleup": _OF_HOSTS | (_PREFLIGHT - {"nodes"}) | {"dropin"},
    "playbook upgrade": _OF_HOSTS - {"previous_boot_id", "upgrading"},  # it sets these two itself
    "drop-in": _OF_HOSTS | {"dropin"},
}
KNOWN = frozenset[str]().union(*READS.values(), ("from_variables", "persist_config"))

# How long to wait, and what to keep of a failure. One file of variables may carry these to every step of a pipeline.
LIMITS_OF_A_WAIT = frozenset(
    {
        *("timeout", "stall_timeout", "stable_for", "observe_after", "fail_fast", "progress"),
        *("bundle", "bundle_timeout", "bundle_max_mb", "archive", "host_diagnostics"),
    }
)


def check_inputs(action: AnsibleAction) -> None:
    """For the first task of a role, for the drop-in, and for a module with `from_variables`."""
    _warn_once(_misspelt(action.task_vars))
    action.variables.unless_empty(PREFIX + "delegate_to")
    if action.variables.get(PLAYBOOK):  # check_playbook_inputs has done the rest
        return
    refuse_cut_values(context.CLIARGS)
    role, role_arguments = action.role()
    if action.task.action == "oc_csr_approve":
        _warn_once(_without_effect(action, "drop-in"))
    elif (reader := role.replace("nodegate.scaleup.", "role ")) in READS:
        refuse_unread(_short(role_arguments), [reader])
        _warn_once(_without_effect(action, reader))


def check_playbook_inputs(action: AnsibleAction, playbook: str) -> None:
    """For the first task of one of our playbooks."""
    reader = f"playbook {playbook}"
    refuse_cut_values(context.CLIARGS)
    refuse_unread(_short(action.task.get_play().vars) - LIMITS_OF_A_WAIT, [reader])  # those of import_playbook
    if commands_playbooks := command_line.our_playbooks(context.CLIARGS):
        typed = [command_line.variables_in(given) or {} for given in command_line.extra_vars(context.CLIARGS)]
        given = _short(name for each in typed for name in each) | (_extra_vars(action) - LIMITS_OF_A_WAIT)
        refuse_unread(given, [f"playbook {name}" for name in commands_playbooks])
    else:
        _warn_once(_without_effect(action, reader))
    check_inputs(action)
    if playbook in ("preflight", "scaleup", "upgrade"):
        try_options_of_the_gate(action.variables, reader)


def refuse_unread(names: Collection[str], readers: list[str]) -> None:
    """`names` lack the prefix. One that is like none of ours may be the user's own."""
    read = frozenset[str]().union(*(READS.get(reader, KNOWN) for reader in readers))
    for name in sorted(set(names) - read):
        if name in KNOWN:
            others = [reader for reader, reads in READS.items() if name in reads and reader.startswith("playbook")]
            use = f"; it is for the {', the '.join(others)}" if others else ""
            raise InputError(f"{PREFIX}{name} would have no effect on the {some(readers)}{use}. Leave it out")
        if (nearest := _nearest(name, cutoff=0.8)) and name not in _SET_BY_THE_COLLECTION:
            raise InputError(f"there is no variable {PREFIX}{name}; the nearest name is {PREFIX}{nearest}")


def refuse_cut_values(arguments: Mapping[str, Any]) -> None:
    """Ansible ends the value of `-e name=value` at a space or a new line, and says nothing of the rest."""
    for given in command_line.extra_vars(arguments):
        found = {} if command_line.is_document(given) else command_line.variables_in(given) or {}
        ours = [name for name in found if name.startswith(PREFIX)]
        followed = list(found)[:-1]
        cut = [name for name in ours if name in followed and found[name].endswith(",")]
        if cut or (ours and command_line.LOOSE_WORDS in found):
            raise InputError(
                f"Ansible cuts -e {some(cut or ours)} at a space or a new line, and drops the rest. Write the value "
                f"without spaces, or in quotes of its own: -e \"{(cut or ours)[-1]}='a, b'\""
            )


def try_options_of_the_gate(variables: Variables, reader: str) -> None:
    """A wrong one would otherwise be refused only once the hosts are installed or drained."""
    options = {}
    for name in (options_of("node_gate").keys() & READS[reader]) - {"nodes"}:
        with suppress(InputError):  # it may be made of facts that are yet to be gathered
            if (value := variables.get(PREFIX + name)) is not None:
                options[name] = value
    params = validated("node_gate", options if names_its_own_nodes(options) else {**options, "nodes": "any"})
    # On a bastion, the files that the options name are there and not here.
    if variables.get(PREFIX + "delegate_to") in (None, "localhost") and not dispatch.missing_libraries():
        from ..module_utils._jobs.options.planning import plan_for

        plan_for("node_gate", params)


def _without_effect(action: AnsibleAction, reader: str) -> list[str]:
    unread = (_extra_vars(action) & KNOWN) - READS[reader] - LIMITS_OF_A_WAIT
    return [f"-e {PREFIX}{name} has no effect on the {reader}" for name in sorted(unread)]


def _misspelt(variables: Mapping[str, Any]) -> list[str]:
    """A result that the user has registered may carry the prefix too."""
    unknown = _short(variables) - KNOWN
    return [
        f"nodegate.scaleup does not read the variable {PREFIX}{name}; the nearest name is {PREFIX}{_nearest(name)}"
        for name in sorted(unknown - _SET_BY_THE_COLLECTION)
        if not (isinstance(variables[PREFIX + name], Mapping) and "changed" in variables[PREFIX + name])
    ]


def _warn_once(warnings: list[str]) -> None:
    """Once in a run, though each host comes here in a process of its own."""
    worker = str(os.getpid())
    for warning in warnings:
        if scratch.claim(scratch.fingerprint(warning), worker) == worker:
            Display().warning(one_line(warning))


def _extra_vars(action: AnsibleAction) -> set[str]:
    return _short(action.task.get_variable_manager().extra_vars)


def _short(names: Iterable[str]) -> set[str]:
    return {name.removeprefix(PREFIX) for name in map(str, names) if name.startswith(PREFIX)}


def _nearest(name: str, cutoff: float = 0.0) -> str:
    return "".join(difflib.get_close_matches(name.lower(), sorted(KNOWN), 1, cutoff))


def _set_by_the_collection() -> set[str]:
    """Such as nodegate_result."""
    files = [*_COLLECTION.glob("roles/**/*.yml"), *_COLLECTION.glob("playbooks/**/*.yml")]
    return _short(name for path in files for name in re.findall(rf"\b{PREFIX}\w+", path.read_text("utf-8")))


_SET_BY_THE_COLLECTION = _set_by_the_collection()  # once, before Ansible forks a worker for each host
