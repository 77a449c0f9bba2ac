# SPDX-License-Identifier: GPL-3.0-or-later
"""Reduces a log to the kinds of line that it holds, so that they can be counted and compared between nodes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from .lines import Level, Line, read_line

_VARYING_BYTES = b"0123456789abcdef"
_WORD = re.compile(r"[^\s\"'\\=,:;()\[\]{}<>]+")
# A number, an address, a host's full name, or a pod's name with its random end.
_VARIES = re.compile(r"\d|\w\.\w+\.\w|-[b-df-hj-np-tv-z]{5}(?![a-z])")
_KEPT_NUMBERS = re.compile(r"[45][0-9][0-9]|x509")  # an HTTP status tells one error from another


@dataclass
class LineKind:
    """All the lines of a log that have one template."""

    template: str
    line: Line  # the first of them
    first: int  # line numbers, from 0
    last: int
    count: int


def template(text: str, names: Iterable[str] = ()) -> str:
    """The line without what differs from node to node. `names` are the node's own."""
    own = set(names)

    def blank(found: re.Match[str]) -> str:
        word = found[0]
        return "#" if word in own or (_VARIES.search(word) and not _KEPT_NUMBERS.fullmatch(word)) else word

    return _WORD.sub(blank, text)


def kinds_of_line(log: str, up_to: Level = Level.REMARK, names: Iterable[str] = ()) -> list[LineKind]:
    """The kinds of line that are at least as grave as `up_to`, in the order of their first lines."""
    # A log repeats itself. Dropping its digits in one pass finds the repeats, so that few lines need parsing.
    repeats: dict[bytes, list[int]] = {}
    for number, outline in enumerate(log.encode(errors="replace").translate(None, _VARYING_BYTES).split(b"\n")):
        repeats.setdefault(outline, []).append(number)
    raw, own = log.split("\n"), tuple(names)
    kinds: dict[str, LineKind] = {}
    for numbers in repeats.values():
        line = read_line(raw[numbers[0]])
        if line.level <= up_to and line.text:
            shape = template(line.text, own)
            kind = kinds.setdefault(shape, LineKind(shape, line, numbers[0], numbers[-1], 0))
            kind.last, kind.count = max(kind.last, numbers[-1]), kind.count + len(numbers)
    return list(kinds.values())


@lru_cache(maxsize=32)  # one peer serves many nodes
def _complaints(log: str) -> list[str]:
    return [kind.line.text for kind in kinds_of_line(log)]


def templates_of(log: str, names: Iterable[str] = ()) -> frozenset[str]:
    """What a healthy peer complains of, to hold against another node's log."""
    return frozenset(template(text, names) for text in _complaints(log))
