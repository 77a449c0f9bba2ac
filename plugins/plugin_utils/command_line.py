# SPDX-License-Identifier: GPL-3.0-or-later
"""What the user typed after ansible-playbook. `arguments` are those words as Ansible parsed them."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from ansible.errors import AnsibleError
from ansible.parsing.splitter import parse_kv

LOOSE_WORDS = "_raw_params"  # where Ansible puts the words of a -e that are no name=value
_COLLECTION = "nodegate.scaleup."
_OUR_PLAYBOOKS = Path(__file__).resolve().parents[2] / "playbooks"


def our_playbooks(arguments: Mapping[str, Any]) -> list[str]:
    """The short names of the command's playbooks if all of them are ours, and else nothing."""
    names = []
    for playbook in map(str, arguments.get("args") or ()):
        if not playbook.startswith(_COLLECTION) and Path(playbook).resolve().parent != _OUR_PLAYBOOKS:
            return []
        names.append(Path(playbook.removeprefix(_COLLECTION)).stem)
    return names


def extra_vars(arguments: Mapping[str, Any]) -> list[str]:
    return [str(given) for given in arguments.get("extra_vars") or ()]


def is_file(given: str) -> bool:
    return given.startswith("@")


def is_document(given: str) -> bool:
    return given.startswith(("{", "["))


def variables_in(given: str) -> dict[str, Any] | None:
    """The variables that one -e spells out. None where only Ansible can read it, as with a vaulted value."""
    if is_file(given):
        return {}
    try:
        variables = dict(yaml.safe_load(given) if is_document(given) else parse_kv(given))
    except (yaml.YAMLError, AnsibleError, TypeError, ValueError):
        return None
    return {str(name): value for name, value in variables.items()}
