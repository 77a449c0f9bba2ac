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
# Kubernetes gives these dicts their keys, and an empty value means something there.
_FREE_FORM = (*CONNECTION, "selector", "selector_gone", "test_pods")


def validated(module: str, args: Mapping[str, Any]) -> dict[str, Any]:
    """Gives every option of the module, with its type or its default."""
    spec = SPECS[module]
    # A name wins over its alias, so a task's own argument must not sit beside a variable's under the other name.
    names = {alias: name for name, option in spec.items() for alias in option.get("aliases", ())}
    given = {names.get(key, key): value for key, value in args.items() if value is not None}
    try:
        for name, value in given.items():
            _refuse_empty(name, value)
        given = {name: value for name, value in given.items() if not is_blank(value) or name in CONNECTION}
        for name in given.keys() & spec.keys() - CONNECTION.keys():
            _refuse_another_shape(name, given[name], spec[name])
        checked = ArgumentSpecValidator(spec).validate(given)
        paths = (key if isinstance(key, tuple) else (key,) for key in checked.unsupported_parameters)
        if unknown := ", ".join(sorted(".".join(map(str, path)) for path in paths)):
            raise InputError(f"{module}: there is no option {unknown}; see: ansible-doc nodegate.scaleup.{module}")
        if checked.error_messages:
            raise InputError(f"{module}: {checked.error_messages[0]}")
    except InputError as error:
        raise InputError(hide_secrets_of(dict(args), str(error))) from None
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
    # An option's entries, such as those of `accept`, narrow something by each key that they have.
    for entry in _listed(value) if name not in _FREE_FORM else ():
        for key, item in entry.items() if isinstance(entry, Mapping) else ():
            if is_blank(item) or item in ([], "[]"):
                raise empty_value(f"{name}: {one_line(key, 60)}")


def _refuse_another_shape(name: str, value: Any, option: Mapping[str, Any]) -> None:
    """Ansible would cut a text into keys and values, and would make a text of a list."""
    if "options" not in option:
        return
    keys, is_list = option["options"], option["type"] == "list"
    if isinstance(value, list) != is_list or not all(isinstance(entry, Mapping) for entry in _listed(value)):
        raise InputError(
            f"{name} is {'a list of dicts' if is_list else 'a dict'} with the keys {', '.join(keys)}. "
            f"""On the command line, write the whole -e as JSON: -e '{{"nodegate_{name}": ...}}'"""
        )
    for key, item in (pair for entry in _listed(value) for pair in entry.items()):
        if key in keys and keys[key]["type"] == "str" and isinstance(item, (list, Mapping)):
            raise InputError(f"{name}: {key} must be one text; write one entry for each")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
