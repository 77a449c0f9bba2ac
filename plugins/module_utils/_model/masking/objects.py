# SPDX-License-Identifier: GPL-3.0-or-later
"""Masks secrets in Kubernetes objects."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from .names import MASK, can_be_secret, is_secret_name, is_secret_variable
from .text import mask_text
from .users_pods import is_of_the_platform, with_allowed_fields, without_probe_commands

_SHORT = 400  # such texts recur in object after object, so their masks are remembered

# Names and selectors are never secret, and masking one would change what an object means.
_NAMES = frozenset({"name", "node", "namespace", "nodeName", "uid", "address", "username"})
_SELECTORS = frozenset({"labels", "matchLabels", "nodeSelector"})
_DROPPED = frozenset({"managedFields", "kubectl.kubernetes.io/last-applied-configuration"})
_FREE_TEXT = frozenset({"message", "errorMessage", "note", "annotations", "image", "imageID"})
_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")


_mask_short = lru_cache(maxsize=4096)(mask_text)


def mask_object(value: Any) -> Any:
    """A copy of a JSON value that is safe to write down."""
    if isinstance(value, str):
        return _mask_short(value) if len(value) < _SHORT else mask_text(value)
    if isinstance(value, list):
        return [MASK if _is_secret_argument(value, index) else mask_object(item) for index, item in enumerate(value)]
    if isinstance(value, dict):
        kept = with_allowed_fields(value)
        return {key: _mask_field(kept, key) for key in kept if key not in _DROPPED}
    return value


def _is_secret_argument(arguments: list[Any], index: int) -> bool:
    flag, argument = arguments[index - 1], arguments[index]
    if not (index and isinstance(flag, str) and isinstance(argument, str) and flag.startswith("-")):
        return False
    if flag == "-p":
        return "login" in arguments[:50] or "sshpass" in arguments[:50]
    if flag in ("-u", "-U", "--user", "--proxy-user"):
        return ":" in argument and not argument.replace(":", "").isdigit()
    return "=" not in flag and is_secret_name(flag) and not argument.startswith("--") and can_be_secret(argument)


def _mask_field(parent: dict[str, Any], key: str) -> Any:
    value = parent[key]
    if key in _SELECTORS:
        return value
    if not isinstance(value, str):
        return mask_object(value)
    if key in _NAMES:
        return value
    name = str(parent.get("name", "")) if key == "value" else str(key)
    return (_mask_short_field if len(value) < _SHORT else _mask_text_field)(key, name, value)


def _mask_text_field(key: str, name: str, value: str) -> str:
    """`name` is the key, or for a `value` the name that stands beside it."""
    if key in ("request", "certificate") and _BASE64.fullmatch(value):
        return MASK if _holds_private_key(value) else value
    if (is_secret_variable(name) if key == "value" else is_secret_name(name)) and can_be_secret(value):
        return MASK
    if "@" in value and "proxy" in name.lower():  # its login needs no scheme and no port
        return mask_text(f"proxy {value}").removeprefix("proxy ")
    return mask_text(value)


_mask_short_field = lru_cache(maxsize=8192)(_mask_text_field)


def _holds_private_key(encoded: str) -> bool:
    try:
        return b"PRIVATE KEY" in base64.b64decode(encoded)
    except ValueError:
        return True


def mask_messages(obj: dict[str, Any]) -> dict[str, Any]:
    """Masks the free text from which findings are built. What holds no secret is shared with `obj`, not copied."""
    spec = obj.get("spec")
    if isinstance(spec, dict) and "request" in spec:
        # An approval sends the CSR back, and the policy must judge what the signer will read.
        status = _mask_free_text(obj.get("status"), mask_object)
        return obj if status is obj.get("status") else {**obj, "status": status}
    masked: dict[str, Any] = _mask_free_text(obj, mask_object if is_of_the_platform(obj) else _mask_users_text)
    return masked


def _mask_users_text(text: str) -> Any:
    return mask_object(without_probe_commands(text))


def _mask_free_text(value: Any, mask: Callable[[str], Any], is_free_text: bool = False) -> Any:
    if isinstance(value, str):
        masked = mask(value) if is_free_text else value
        return value if masked == value else masked
    if not isinstance(value, (dict, list)):
        return value
    copy = value
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        is_wanted = is_free_text or key in _FREE_TEXT
        if is_wanted or isinstance(item, (dict, list)):
            masked = _mask_free_text(item, mask, is_wanted)
            if masked is not item:
                if copy is value:
                    copy = value.copy()
                copy[key] = masked
    return copy
