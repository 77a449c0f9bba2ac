# SPDX-License-Identifier: GPL-3.0-or-later
"""Fits a long line into a sentence. It cuts between words, and keeps the part that says why."""

from __future__ import annotations

import re

from .text import one_line

GAP = " ... "
_LONGEST, _SHORTEST_STRETCH = 8000, 30
# Where a cut may fall, the best first. The second serves a stretch that is all one word, such as a URL.
_BETWEEN_WORDS = (re.compile(" "), re.compile(r'[/@=,:"]'))
# What a reader misses least, first.
_FILLERS = (
    (re.compile(r"'?: StdinData: \{.*\}|StdinData:\[[\d ]+\]"), ""),  # Multus wraps its error in the whole request
    (re.compile(r"ContainerID:.*? ERRORED: "), ""),
    (re.compile(r";? goroutine \d+ \[running\]:.*"), ""),
    (re.compile(r',?"(?:stacktrace|stack)": ?"(?:[^"\\]|\\.)*"|"(?:ts|time|caller)": ?(?:"[^"]*"|[\d.]+),'), ""),
    (re.compile(r' logger="[^"]*"| reflector="[^"]*"'), ""),
    (re.compile(r"(?<![0-9a-f])([0-9a-f]{12})[0-9a-f]{20,}"), r"\1"),
    (re.compile(r"rpc error: code = \w+ desc = |\(combined from similar events\): "), ""),
    (re.compile(r'( err(?:or)?="(?:[^"\\]|\\.)*") .*'), r"\1"),  # the fields after the error
    (re.compile(r"\\+(?=\")"), ""),
    (re.compile(r"(https?://[^\s/\"]+)/[^\s\"]{20,}"), r"\1/..."),
    (re.compile(r"\[(/\S+) [^\]]{60,}\]"), r"[\1 ...]"),  # a command's arguments
)


def both_ends(text: str, limit: int) -> str:
    """Errors are wrapped from the left: the start says what was tried, and the end why it failed."""
    return text if len(text) <= limit else text[: limit // 2] + GAP + text[-(limit // 2 - len(GAP)) :]


def without_filler(text: str, limit: int) -> str:
    """Without as much of the filler as must go. It may still be over the limit."""
    line = one_line(both_ends(text, _LONGEST), _LONGEST)
    for pattern, replacement in _FILLERS:
        if len(line) > limit:
            line = pattern.sub(replacement, line)
    return line


def shortened(text: str, limit: int, reason: str = "") -> str:
    """Its start, its end, and `reason` wherever that stands."""
    line = without_filler(text, limit)
    if len(line) <= limit:
        return line
    reason = without_filler(reason, 0)[: limit // 2]
    found = line.rfind(reason) if reason else -1
    if found < 0:
        found, reason = len(line), ""
    kept = range(found, found + len(reason))
    parts = [_at_words(line, start, end, kept) for start, end in _stretches(len(line), limit, kept)]
    return GAP.join(part for part in parts if part)


def _stretches(length: int, limit: int, kept: range) -> list[tuple[int, int]]:
    """Which parts of a line stay, each from its start to its end."""
    room = limit - len(GAP)
    if kept.start <= limit // 3:
        head = max(limit // 3, kept.stop)
        return [(0, head), (length - (room - head), length)]
    if length - kept.start <= room - limit // 5:
        head = min(limit // 3, room - (length - kept.start))
        return [(0, head), (length - (room - head), length)]
    quarter = (room - len(GAP) - len(kept)) // 4
    return [(0, quarter), (kept.start - quarter, kept.stop + quarter), (length - quarter, length)]


def _at_words(line: str, start: int, end: int, kept: range) -> str:
    """Drops the half words at both edges, unless they belong to what must be kept."""
    if end - start < _SHORTEST_STRETCH and " " not in line[start:end] and not start <= kept.start < end:
        return ""
    holds_the_reason = bool(kept) and start <= kept.start < end
    if start > 0:
        cuts = _cuts(line, start - 1, kept.start if holds_the_reason else end)
        start = cuts[0] + 1 if cuts else kept.start if holds_the_reason else start
    if end < len(line):
        cuts = _cuts(line, kept.stop if holds_the_reason else start, end + 1)
        end = cuts[-1] if cuts else kept.stop if holds_the_reason else end
    return line[start:end].strip()


def _cuts(line: str, start: int, end: int) -> list[int]:
    found = ([each.start() for each in pattern.finditer(line, start, end)] for pattern in _BETWEEN_WORDS)
    return next(filter(None, found), [])
