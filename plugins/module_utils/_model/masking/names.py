# SPDX-License-Identifier: GPL-3.0-or-later
"""Tells which names of fields, flags and variables stand for a secret, and which values are none even so."""

from __future__ import annotations

import re
from functools import lru_cache

MASK = "[masked]"
# Every secret name holds one of these, so a text is searched for nothing else.
NAME_PARTS = ("pass", "pw", "secret", "token", "cred", "auth", "key", "psk", "dockerc")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_NAME = re.compile(
    r"(pass(word|wd|phrase|code)|secret|token|credentials?|docker ?config ?json|dockercfg|\b(pass|pwd|creds|auth|psk)"
    r"|(require|store|key)pass|masterauth|(bind|root)pw"
    r"|(api|access|private|secret|client|account|license|signing|encryption|certificate|shared|activation|auth"
    r"|subscription|registration) ?key)( ?data)?$"
)
_SECRET_IN_CAPITALS = re.compile(r"\b(password|passwd|secret|token)\b| key$")
_SECRET_VARIABLE = re.compile(r"pass|pwd|secret|token|cred|auth|key|psk|cookie|dsn|private")
_ONLY_POINTS_TO_ONE = re.compile(r" (file|path|dir|name|namespace|image|port|ttl|timeout|mode|type)$")
_NO_SECRET = re.compile(
    rf"(?i:|true|false|null|none|<?nil>?|\*+|<?redacted>?)|{re.escape(MASK)}"
    r"|/(etc|var|run|home|root|tmp|opt|usr)/[\w./-]*"
    r"|\$[({]?[A-Z][A-Z_]*[)}]?|\$\(cat\b[\w ./${}-]*\)?"
)


def _words(name: str) -> str:
    """DB_PASS, db-pass and dbPass are all "db pass"."""
    return " ".join(_WORD.findall(name)).lower()


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    words = _words(name)
    if _SECRET_NAME.search(words):
        return True
    return name.isupper() and bool(_SECRET_IN_CAPITALS.search(words)) and not _ONLY_POINTS_TO_ONE.search(words)


@lru_cache(maxsize=4096)
def is_secret_variable(name: str) -> bool:
    """Wider than `is_secret_name`: a container's variable or header is never part of a sentence."""
    return bool(_SECRET_VARIABLE.search(name.lower())) and not _ONLY_POINTS_TO_ONE.search(_words(name))


def can_be_secret(value: str) -> bool:
    """Not a switch, a file's path, a placeholder or a script's reference to a secret."""
    return not _NO_SECRET.fullmatch(value)
