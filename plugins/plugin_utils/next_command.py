# SPDX-License-Identifier: GPL-3.0-or-later
"""The command that goes on from a failed run. It ends up in CI logs, so it holds only what is known to be no secret."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

import yaml
from ansible import constants
from ansible.errors import AnsibleError
from ansible.parsing.splitter import parse_kv

from ..module_utils._jobs.options.specs import SPECS
from ..module_utils._model.masking.text import mask_text
from ..module_utils._model.text import printable
from .variables import PREFIX

_RESUME = PREFIX + "resume"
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
    r"nodegate_(hosts|node_name|node_addresses|delegate_to|host_diagnostics|dropin)"
    r"|openshift_(ansible_dir|kubeconfig_path|node_kubeconfig_path|node_machineconfigpool|node_\w+_hook)"
    r"|ansible_(user|port|become|connection|python_interpreter|ssh_private_key_file)"
)
_MAY_HOLD_SECRETS = ("proxy_headers", "username")


def next_command(arguments: Mapping[str, Any], playbook: str, unfinished: list[str]) -> list[str]:
    """`arguments` are those of ansible-playbook, as it parsed them."""
    if playbook == "upgrade" and "localhost" not in unfinished:  # those that are done must not be drained again
        arguments = {**arguments, "subset": ",".join(unfinished)}
    words = ["ansible-playbook", *arguments.get("args", ()), *_flags(arguments)]
    left_out = ["--" + key.replace("_", "-") for key in _FREE_TEXT_FLAGS if arguments.get(key)]
    for given in arguments.get("extra_vars") or ():
        kept, dropped = _extra_vars(str(given))
        left_out += dropped
        if kept:
            words += ["-e", kept]
    heading = "To try again:"
    if playbook == "scaleup":
        words += ["-e", f"{_RESUME}=true"]
        heading = "To go on from here (a host whose Node is live is then gated, and not installed again):"
    lines = [heading, "  " + shlex.join(map(str, words))]
    if left_out:
        lines.append(f"Add what is left out here, as it may hold a secret: {', '.join(left_out)}")
    return [printable(line) for line in lines]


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


def _extra_vars(given: str) -> tuple[str, list[str]]:
    """Gives what may be shown of one -e, and the names of the rest."""
    if given.startswith("@"):
        return given, []
    is_document = given.startswith(("{", "["))
    try:
        variables = dict(yaml.safe_load(given) if is_document else parse_kv(given))
    except (yaml.YAMLError, AnsibleError, TypeError, ValueError):
        return "", ["one -e"]
    variables.pop(_RESUME, None)
    kept = {name: value for name, value in variables.items() if _is_harmless(str(name), value)}
    dropped = [f"-e {name}" for name in variables if name not in kept]
    if kept and (is_document or any(re.search(r"[\s'\"\\]", value) for value in kept.values())):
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
