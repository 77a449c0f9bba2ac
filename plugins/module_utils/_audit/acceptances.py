# SPDX-License-Identifier: GPL-3.0-or-later
"""The option `accept`: known trouble that fails nothing until a date."""

from __future__ import annotations

import re
from datetime import date
from fnmatch import fnmatchcase
from typing import NamedTuple

from .._model.errors import InputError
from .._model.objects import Obj
from .._model.text import one_line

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


def acceptances(entries: list[Obj]) -> list[Acceptance]:
    return [
        Acceptance(
            entry["code"].strip().lower(),
            (entry.get("node") or "").strip().lower(),
            one_line(entry["reason"]),
            _date(str(entry["until"]).strip(), f"accept, entry {count}"),
        )
        for count, entry in enumerate(entries, 1)
    ]


def _date(value: str, where: str) -> date:
    found = _DATE.fullmatch(value)
    try:
        if found:
            return date(*map(int, found.groups()))
    except ValueError:
        pass
    raise InputError(f"{where}: until must be a date as YYYY-MM-DD, not {one_line(value, 60)}")
