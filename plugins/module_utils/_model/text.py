# SPDX-License-Identifier: GPL-3.0-or-later
"""Turns what the cluster or a user said into text that is safe to show."""

from __future__ import annotations

import heapq
import json
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timezone
from enum import Enum
from functools import lru_cache
from typing import Any

from .masking.text import COLOUR, mask_text

# Control characters, text-direction overrides, and what XML and UTF-8 cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Named(str, Enum):
    """A state that is written, in a text and in JSON, as its value."""

    def __str__(self) -> str:
        return str(self.value)


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub("\ufffd", COLOUR.sub("", text.replace("\r\n", "\n")))


def printable_tree(value: Any) -> Any:
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, (list, tuple)):
        return [printable_tree(item) for item in value]
    if isinstance(value, dict):
        return {printable_tree(key): printable_tree(item) for key, item in value.items()}
    return value


def one_line(text: object, limit: int = 400) -> str:
    line = printable(" ".join(COLOUR.sub("", str(text)[: limit * 20]).split()))
    return line if len(line) <= limit else line[: limit - 3] + "..."


def masked_line(text: object, limit: int = 400) -> str:
    """For text that comes from outside. It masks before it cuts, since half a secret no longer looks like one."""
    return one_line(mask_text(COLOUR.sub("", str(text)[: limit * 20])), limit)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table for a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip() for row in rows]


def some(names: Iterable[str], shown: int = 3) -> str:
    listed = list(names)
    first = heapq.nsmallest(shown + 1, listed, key=natural)
    if len(listed) <= shown + 1:
        return ", ".join(first)
    return f"{', '.join(first[:shown])} and {len(listed) - shown} more"


@lru_cache(maxsize=8192)
def natural(name: str) -> str:
    """A sort key that puts w2 before w10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), name)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def span(seconds: float) -> str:
    """A duration in the form that the options accept."""
    if seconds < 10:
        return f"{round(seconds, 1):g}s"
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return "".join(f"{count}{unit}" for count, unit in ((hours, "h"), (minutes, "m"), (rest, "s")) if count)


def timestamp(epoch: float) -> str:
    return datetime.fromtimestamp(epoch, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def encoding_of(start: bytes) -> str:
    """What a file's byte order mark says, and else UTF-8. From more bytes json would also guess by their zeros."""
    return json.detect_encoding(start[:3])


def decode(raw: bytes) -> str:
    """The text of a file as any editor saves it: UTF-8 or UTF-16, with a BOM or CRLF or neither."""
    return raw.decode(encoding_of(raw), "replace").replace("\r\n", "\n").replace("\r", "\n")
