# SPDX-License-Identifier: GPL-3.0-or-later
"""Holds a task's arguments against its module's options, and refuses empty values."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ..._model.errors import InputError
from ..._model.masking.text import hide_secrets_of
from ..._model.text import one_line
from .specs import CONNECTION, SPECS

# An empty value mostly comes from a variable that was not set. Taken as "left out", it would mean another cluster,
# every node or one check less. For these options it can only mean "none" or the usual place, and passes nothing more.
MAY_BE_EMPTY = frozenset(
    {
        *("accept", "baseline", "bootstrap_identities", "known_failures", "release", "replay"),
        *("skip_checks", "skip_daemonsets", "metrics_file", "report_dir", "report_mode", "probe_image"),
        *("proxy", "no_proxy"),
    }
)
# Their entries are dicts in which each key narrows something.
_WITH_ENTRIES = ("nodes", "new_nodes", "accept", "machinesets")


def validated(module: str, args: Mapping[str, Any]) -> dict[str, Any]:
    """Gives every option of the module, with its type or its default."""
    spec = SPECS[module]
    # A name wins over its alias, so a task's own argument must not sit beside a variable's under the other name.
    names = {alias: name for name, option in spec.items() for alias in option.get("aliases", ())}
    given = {names.get(key, key): value for key, value in args.items() if value is not None}
    if unknown := ", ".join(sorted(map(str, given.keys() - spec.keys()))):
        raise InputError(f"{module}: there is no option {unknown}; see: ansible-doc nodegate.scaleup.{module}")
    for name, value in given.items():
        _refuse_empty(name, value)
    given = {name: value for name, value in given.items() if not is_blank(value) or name in CONNECTION}
    checked = ArgumentSpecValidator(spec).validate(given)
    if checked.error_messages:
        raise InputError(hide_secrets_of(given, f"{module}: {checked.error_messages[0]}"))
    return dict(checked.validated_parameters)


def is_blank(value: Any) -> bool:
    """A text with nothing but separators in it, or a list of such texts. An empty list is a value: it says "none"."""
    if isinstance(value, list):
        return bool(value) and all(map(is_blank, value))
    return value is None or (isinstance(value, str) and not value.strip(" \t\r\n\ufeff,:"))


def empty_value(name: str) -> InputError:
    return InputError(f"{name} is empty; give it a value, or leave it out")


def _refuse_empty(name: str, value: Any) -> None:
    if (is_blank(value) and name not in MAY_BE_EMPTY) or (name == "kubeconfig" and not value):
        raise empty_value(name)
    if name in _WITH_ENTRIES:
        for entry in value if isinstance(value, list) else [value]:
            for key, item in entry.items() if isinstance(entry, Mapping) else ():
                if is_blank(item) or item in ([], "[]"):
                    raise InputError(hide_secrets_of(entry, str(empty_value(f"{name}: {one_line(key, 60)}"))))
