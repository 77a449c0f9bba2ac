# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the entries that a text holds."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from ..._model.known_failure import KnownFailure, Where
from ..._model.text import masked_line, one_line
from .built_in import BUILT_IN
from .pattern import Pattern, compiled, normalise, outline

LAST_LINES = 100  # "the end of a log", for an entry that must last
LONGEST_QUOTED_LINE = 8000
SHORT_TEXT = 2000


@dataclass(frozen=True)
class Match:
    entry: KnownFailure
    line: str  # the first that matches
    first: int  # line numbers, from 0
    last: int
    count: int
    total: int  # of lines in the text

    def quote(self, limit: int = 300) -> str:
        """The line, masked. Of a long one, the part around the matching words: errors are wrapped from the left."""
        line = masked_line(self.line, LONGEST_QUOTED_LINE)
        if len(line) <= limit:
            return line
        normalised = normalise(line)
        found = (compiled(text).find(normalised) for text in self.entry.patterns)
        offset = next((each for each in found if each is not None), len(normalised))
        # Normalising drops characters, so the offset is taken back to a position in the line.
        position = bisect(list(accumulate(len(normalise(character)) for character in line)), offset)
        start = min(position - limit // 2, len(line) - limit)
        if start <= 0:
            return one_line(line, limit)
        return "..." + one_line(line[start + 3 :], limit - 3)


class _Log:
    """A text, indexed by its lines' outlines. A log repeats itself, so its distinct outlines and words are few."""

    def __init__(self, text: str) -> None:
        normalised = normalise(text)
        self.lines = normalised.split(b"\n")
        self._numbers: dict[bytes, list[int]] = {}
        for number, line in enumerate(outline(normalised).split(b"\n")):
            self._numbers.setdefault(line, []).append(number)
        self._outlines = b"\n".join(self._numbers) + b"\n"
        self._excerpt = b"\n".join(list(self._numbers)[::50])  # enough to tell what is common
        self._words = set(self._outlines.split())
        self._vocabulary = b" ".join(self._words)

    def matching(self, patterns: Iterable[str]) -> set[int]:
        numbers: set[int] = set()
        for text in patterns:
            pattern = compiled(text)
            if pattern.whole_words <= self._words and all(edge in self._vocabulary for edge in pattern.edges):
                numbers.update(each for each in self._candidates(pattern) if pattern.find(self.lines[each]) is not None)
        return numbers

    def _candidates(self, pattern: Pattern) -> Iterator[int]:
        rarest = min(pattern.outlines, key=self._excerpt.count, default=b"")
        position = self._outlines.find(rarest)
        while 0 <= position < len(self._outlines):
            start, end = self._outlines.rfind(b"\n", 0, position) + 1, self._outlines.index(b"\n", position)
            yield from self._numbers[self._outlines[start:end]]
            position = self._outlines.find(rarest, end + 1)


def scan(text: str, place: Where, entries: Iterable[KnownFailure] = BUILT_IN) -> list[Match]:
    """The deepest first, and of equally deep ones the earliest. What has healed is left out."""
    search = _remembered if len(text) < SHORT_TEXT else _search
    return list(search(text.rstrip(), place, tuple(entries)))


def _search(text: str, place: Where, entries: tuple[KnownFailure, ...]) -> tuple[Match, ...]:
    log = _Log(text)
    standing = [(entry, numbers) for entry in _at(place, entries) if (numbers := _standing_lines(log, entry))]
    if not standing:
        return ()
    lines = text.split("\n")
    matches = (
        Match(entry, lines[min(numbers)], min(numbers), max(numbers), len(numbers), len(lines))
        for entry, numbers in standing
    )
    return tuple(sorted(matches, key=lambda match: (match.entry.depth, not match.entry.is_users, match.first)))


# While a run waits, it reads the same conditions and events again and again.
_remembered = lru_cache(maxsize=4096)(_search)


@lru_cache(maxsize=64)
def _at(place: Where, entries: tuple[KnownFailure, ...]) -> list[KnownFailure]:
    return [entry for entry in entries if place & entry.where]


def _standing_lines(log: _Log, entry: KnownFailure) -> set[int]:
    numbers = log.matching(entry.patterns)
    if not numbers:
        return numbers
    for excuse in map(compiled, entry.unless):
        numbers = {number for number in numbers if excuse.find(log.lines[number]) is None}
    healed = max(log.matching(entry.healed_by), default=-1)
    numbers = {number for number in numbers if number >= healed}
    if entry.must_last and max(numbers, default=0) < len(log.lines) - LAST_LINES:
        return set()
    return numbers
