# SPDX-License-Identifier: GPL-3.0-or-later
"""The option `accept`: known trouble that fails nothing until a date."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from datetime import date
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from .._model.errors import InputError
from .._model.text import one_line, some

_SHAPE = "{code, node, reason, until}"
_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:[T ]\d\d:\d\d.*)?")


class Acceptance(NamedTuple):
    code: str
    node: str  # empty for any node, and for the cluster itself
    reason: str
    until: date  # the last day on which it holds

    def covers(self, code: str, node: str | None) -> bool:
        return fnmatchcase(code, self.code) and (not self.node or fnmatchcase(node or "", self.node))

    def __str__(self) -> str:
        return f"{self.code} on {self.node}" if self.node else self.code


def acceptances(given: Any) -> list[Acceptance]:
    if isinstance(given, str):  # as `-e name=value` gives it
        try:
            given = json.loads(given) if given.strip() else []
        except (ValueError, RecursionError):
            raise InputError(f"accept must be a list of {_SHAPE}; on the command line, give it as JSON") from None
    entries = given if isinstance(given, list) else [] if given is None else [given]
    return [_acceptance(entry, f"accept, entry {count}") for count, entry in enumerate(entries, 1)]


def _acceptance(entry: Any, where: str) -> Acceptance:
    if not isinstance(entry, Mapping):
        raise InputError(f"{where} must be a dict {_SHAPE}, not {one_line(entry, 60)}")
    if unknown := set(map(str, entry)) - set(Acceptance._fields):
        raise InputError(f"{where}: there is no key {one_line(some(unknown), 100)}; the keys are {_SHAPE}")
    values = {}
    for key in Acceptance._fields:
        value = entry.get(key)
        if isinstance(value, (list, Mapping, bool)):
            raise InputError(f"{where}: {key} must be one text; write one entry for each, or use * in it")
        values[key] = "" if value is None else str(value).strip()
        if not values[key] and key != "node":
            raise InputError(f"{where} needs `{key}`")
    return Acceptance(
        values["code"].lower(), values["node"].lower(), one_line(values["reason"]), _date(values["until"], where)
    )


def _date(value: str, where: str) -> date:
    found = _DATE.fullmatch(value)
    try:
        if found:
            return date(*map(int, found.groups()))
    except ValueError:
        pass
    raise InputError(f"{where}: until must be a date as YYYY-MM-DD, not {one_line(value, 60)}")
