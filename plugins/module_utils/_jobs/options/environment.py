# SPDX-License-Identifier: GPL-3.0-or-later
"""kubernetes.core's K8S_AUTH_* variables. They are read here, as a task's `environment:` is not the process's own."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible.module_utils.common.parameters import DEFAULT_TYPE_VALIDATORS

from ..._model.errors import InputError
from .specs import CONNECTION


def connection_options(params: Mapping[str, Any], environ: Mapping[str, str]) -> dict[str, Any]:
    options = {name: params.get(name) for name in CONNECTION}
    for name, spec in CONNECTION.items():
        for variable in (f"K8S_AUTH_{each.upper()}" for each in (name, *spec.get("aliases", ()))):
            if options[name] is None and environ.get(variable, "").strip():
                options[name] = _typed(variable, environ[variable].strip(), spec["type"])
    options["proxy_headers"] = {
        key: (options["proxy_headers"] or {}).get(key) or environ.get(f"K8S_AUTH_PROXY_HEADERS_{key.upper()}")
        for key in CONNECTION["proxy_headers"]["options"]
    }
    return options


def _typed(variable: str, value: str, kind: str) -> Any:
    if kind == "list":
        return [item.strip() for item in value.split(",") if item.strip()]
    try:
        return None if kind == "dict" else DEFAULT_TYPE_VALIDATORS[kind](value)
    except TypeError:  # any text will do for the other types
        raise InputError(f"{variable} must be true or false") from None
