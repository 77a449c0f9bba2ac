# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads option values as people type them."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any

from ..._model.errors import InputError
from ..._model.text import masked_line

_UNITS = {
    **dict.fromkeys(("ms", "msec"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600.0),
    **dict.fromkeys(("d", "day", "days"), 86400.0),
}
_NUMBER = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_PART = re.compile(rf"({_NUMBER})\s*([a-z]+)\s*")
LONGEST_DURATION = 30 * 86400.0


def duration(option: str, value: Any) -> float:
    typed = str(value).strip().lower()
    if typed.startswith("-"):
        raise InputError(f"{option} cannot be negative: {shown(value)}")
    parts = _PART.findall(typed) if len(typed) < 100 else []
    if isinstance(value, float) or re.fullmatch(_NUMBER, typed[:100]):
        seconds = float(typed) if len(typed) < 100 else math.inf
    elif parts and not _PART.sub("", typed) and all(unit in _UNITS for _, unit in parts):
        seconds = sum(float(amount) * _UNITS[unit] for amount, unit in parts)
    else:
        raise InputError(
            f"{option} must be a number of seconds or a text such as 90s, 10m or 1h30m, not {shown(value)}"
        )
    if not seconds <= LONGEST_DURATION:
        raise InputError(f"{option} must be at most 30 days, not {shown(value)}")
    return seconds


def entries(option: str, value: Any) -> list[Any]:
    """A list, or one text with commas or white space between its items. `-e name=[]` arrives as a text too."""
    found: list[Any] = []
    for item in value if isinstance(value, (list, tuple)) else [] if value is None else [value]:
        if isinstance(item, Mapping):
            found.append(item)
        elif isinstance(item, (str, int)) and not isinstance(item, bool):
            found += str(item).replace(",", " ").replace("\ufeff", "").split() if item != "[]" else []
        else:
            raise InputError(f"{option} cannot hold {shown(item)}")
    return found


def words(option: str, value: Any) -> tuple[str, ...]:
    found = entries(option, value)
    if not all(isinstance(item, str) for item in found):
        raise InputError(f"{option} must be a list of names")
    return tuple(dict.fromkeys(item.lower() for item in found))


def shown(value: Any) -> str:
    return repr(masked_line(value, 80))
