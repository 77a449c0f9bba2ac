# SPDX-License-Identifier: GPL-3.0-or-later
"""The command that goes on from a failed run. It ends up in CI logs, so it holds only what is known to be no secret."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from ansible import constants

from ..module_utils._jobs.options.specs import SPECS
from ..module_utils._jobs.options.values import entries
from ..module_utils._model.masking.text import mask_text
from ..module_utils._model.names import node_name
from ..module_utils._model.objects import Obj, dig, mapping, texts
from ..module_utils._model.text import printable, some
from . import command_line
from .variables import PREFIX

_AGAIN = "Once that is mended, run it again:"
# The parsed argument -> its flag, and the setting that holds its default.
_FLAGS = {
    "inventory": ("-i", "DEFAULT_HOST_LIST"),
    "subset": ("--limit", ""),
    "forks": ("--forks", "DEFAULT_FORKS"),
    "connection": ("--connection", "DEFAULT_TRANSPORT"),
    "remote_user": ("--user", "DEFAULT_REMOTE_USER"),
    "private_key_file": ("--private-key", "DEFAULT_PRIVATE_KEY_FILE"),
    "ask_pass": ("--ask-pass", ""),
    "connection_password_file": ("--connection-password-file", ""),
    "become": ("--become", "DEFAULT_BECOME"),
    "become_method": ("--become-method", "DEFAULT_BECOME_METHOD"),
    "become_user": ("--become-user", ""),
    "become_ask_pass": ("--ask-become-pass", ""),
    "become_password_file": ("--become-password-file", ""),
    "vault_ids": ("--vault-id", ""),
    "vault_password_files": ("--vault-password-file", ""),
    "ask_vault_pass": ("--ask-vault-pass", ""),
    "skip_tags": ("--skip-tags", "TAGS_SKIP"),
    "check": ("--check", ""),
}
_FREE_TEXT_FLAGS = ("ssh_common_args", "ssh_extra_args", "sftp_extra_args", "scp_extra_args")
_HARMLESS_NAME = re.compile(
    r"nodegate_(hosts|node_name|node_addresses|previous_boot_id|delegate_to|host_diagnostics|dropin|fail_on)"
    r"|openshift_(ansible_dir|kubeconfig_path|node_kubeconfig_path|node_machineconfigpool|node_\w+_hook)"
    r"|ansible_(user|port|become|connection|python_interpreter|ssh_private_key_file)"
)
_MAY_HOLD_SECRETS = ("proxy_headers", "username", "test_pods")


def next_command(
    arguments: Mapping[str, Any], started: Obj, results: Mapping[str, Mapping[str, Any]], unfinished: list[str]
) -> list[str]:
    """The lines to print. `arguments` are those of ansible-playbook, and `started` is what playbook_start returned.

    `results` has each host's last result of a job, or an empty one where it failed in a task that is not ours.
    """
    if not started["hosts"]:
        return []  # the command itself was refused
    heading, changes = _AGAIN, dict[str, Any]()
    if started["playbook"] == "scaleup":
        heading, changes = _after_a_scaleup(results)
    elif started["playbook"] == "upgrade" and "localhost" not in unfinished:
        heading = "Once that is mended, go on with the workers that are not done:"
        arguments = {**arguments, "subset": ",".join(unfinished)}
    elif joined := _took_a_place(started, results):
        changes = _with_fewer_places(started, joined)
        heading = f"Once that is mended, go on with this. It names {some(joined)}, and lowers the count to the rest:"
    words = ["ansible-playbook", *arguments.get("args", ()), *_flags(arguments)]
    left_out = ["--" + key.replace("_", "-") for key in _FREE_TEXT_FLAGS if arguments.get(key)]
    for given in command_line.extra_vars(arguments):
        kept, dropped = _extra_vars(given, changes)
        left_out += dropped
        words += ["-e", kept] if kept else []
    for name, value in changes.items():
        words += ["-e", f"{name}=true" if value is True else json.dumps({name: value})]
    lines = [heading, "  " + shlex.join(map(str, words))]
    if left_out:
        lines.append(f"Add what is left out here, as it may hold a secret: {', '.join(left_out)}")
    return [printable(line) for line in lines]


def _after_a_scaleup(results: Mapping[str, Mapping[str, Any]]) -> tuple[str, dict[str, Any]]:
    """The heading, and the variables to add. Only a preflight's result has the keys `joined` and `dead`."""
    heading, changes = _AGAIN, {}
    if any(result.get("joined") != [] for result in results.values()):
        heading = "Once that is mended, go on with this. A host that has joined is gated, and not installed again:"
        changes[PREFIX + "resume"] = True
    if dead := sorted({name for result in results.values() for name in result.get("dead", ())}):
        heading = f"To delete the Node of {some(dead)} once it is dead, and go on with the scaleup:"
        changes[PREFIX + "replace"] = True
    return heading, changes


def _took_a_place(started: Obj, results: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """The nodes that joined under `new_nodes`. With the same count again, strangers could take their places."""
    if not dig(started, "awaited", "new_nodes"):
        return []
    named = {node_name(each["name"] if isinstance(each, Mapping) else each) for each in _named(started)}
    nodes = mapping(dict(results.get(started["hosts"][0], {})), "nodes")
    return [name for name, node in nodes.items() if dig(node, "checks", "registered") and name not in named]


def _with_fewer_places(started: Obj, joined: list[str]) -> dict[str, Any]:
    new_nodes = started["awaited"]["new_nodes"]
    changes = {
        PREFIX + "nodes": [*_named(started), *joined],
        PREFIX + "new_nodes": {**new_nodes, "count": int(new_nodes["count"]) - len(joined)},
    }
    if started["hosts"] != ["localhost"]:  # nodegate_nodes would move the play away from these hosts' variables
        changes[PREFIX + "hosts"] = texts(started, "hosts")
    return changes


def _named(started: Obj) -> list[Any]:
    return entries("nodes", dig(started, "awaited", "nodes"))


def _flags(arguments: Mapping[str, Any]) -> Iterator[str]:
    for key, (flag, setting) in _FLAGS.items():
        values = _listed(arguments.get(key))
        if setting and values == _listed(getattr(constants, setting, None)):
            continue
        for value in values:
            yield from [flag] if value is True else [flag, str(value)]


def _listed(value: Any) -> list[Any]:
    if isinstance(value, (list, tuple)):
        return list(value)
    return [value] if value else []


def _extra_vars(given: str, replaced: Mapping[str, Any]) -> tuple[str, list[str]]:
    """Gives what may be shown of one -e, and the names of the rest."""
    if command_line.is_file(given):
        return given, []
    variables = command_line.variables_in(given)
    if variables is None:
        return "", ["one -e"]
    names = [name for name in variables if name not in replaced]
    kept = {name: variables[name] for name in names if _is_harmless(name, variables[name])}
    dropped = [f"-e {name}" for name in names if name not in kept]
    if kept and (command_line.is_document(given) or any(re.search(r"[\s'\"\\]", value) for value in kept.values())):
        return json.dumps(kept, default=str), dropped
    return " ".join(f"{name}={value}" for name, value in kept.items()), dropped


def _is_harmless(name: str, value: Any) -> bool:
    option = name.removeprefix(PREFIX)
    specs = [spec[option] for spec in SPECS.values() if option in spec and name.startswith(PREFIX)]
    if not specs and not _HARMLESS_NAME.fullmatch(name):
        return False
    if option in _MAY_HOLD_SECRETS or any(spec.get("no_log") for spec in specs):
        return False
    written = value if isinstance(value, str) else json.dumps(value, default=str)
    is_inline_kubeconfig = "kubeconfig" in name and re.search(r"[{\n]|\\n", written)
    return not is_inline_kubeconfig and mask_text(written) == written
