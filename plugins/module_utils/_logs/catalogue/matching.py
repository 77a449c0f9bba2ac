# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the entries that a text holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..._model.known_failure import KnownFailure, Where
from ..error_tree import deciding_part
from ..lines import LONGEST_LINE, last_time_in, seconds_between, time_of
from .built_in import BUILT_IN
from .pattern import Pattern, compiled, normalise, outline

LAST_LINES, LAST_SECONDS = 100, 60.0  # either is "the end of a log", for an entry that must last
SHORT_TEXT = 2000


@dataclass(frozen=True)
class Match:
    entry: KnownFailure
    line: str  # the first that matches
    first: int  # line numbers, from 0
    last: int

    def words(self) -> str:
        """The part of the line at which the pattern ends, as the line spells it."""
        found = (compiled(text).last_piece_in(self.line) for text in self.entry.patterns)
        return next(filter(None, found), "")


class _Log:
    """A text, indexed by its lines' outlines. A log repeats itself, so its distinct outlines and words are few."""

    def __init__(self, text: str) -> None:
        self._text, normalised = text, normalise(text)
        self.lines = normalised.split(b"\n")
        self._numbers: dict[bytes, list[int]] = {}
        for number, line in enumerate(outline(normalised).split(b"\n")):
            self._numbers.setdefault(line, []).append(number)
        self._outlines = b"\n".join(self._numbers) + b"\n"
        self._excerpt = b"\n".join(list(self._numbers)[::50])  # enough to tell what is common
        self._words = set(self._outlines.split())
        self._vocabulary = b" ".join(self._words)

    @cached_property
    def raw_lines(self) -> list[str]:
        return self._text.split("\n")

    def deciding(self, number: int) -> bytes:
        """A line without the branches of its error that explain nothing."""
        raw = self.raw_lines[number]
        return normalise(deciding_part(raw)) if len(raw) <= 4 * LONGEST_LINE else self.lines[number]

    def is_at_the_end(self, number: int) -> bool:
        if number >= len(self.lines) - LAST_LINES:
            return True
        age = seconds_between(time_of(self.raw_lines[number]), last_time_in(self._text))
        return age is not None and age <= LAST_SECONDS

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


def scan(text: str, where: Where, entries: Iterable[KnownFailure] = BUILT_IN) -> list[Match]:
    """The deepest first, and of equally deep ones the earliest. What has healed is left out."""
    search = _remembered if len(text) < SHORT_TEXT else _search
    return list(search(text.rstrip(), where, tuple(entries)))


def _search(text: str, where: Where, entries: tuple[KnownFailure, ...]) -> tuple[Match, ...]:
    log = _Log(text)
    matches = filter(None, (_match(log, entry) for entry in _at(where, entries)))
    return tuple(sorted(matches, key=lambda match: (match.entry.depth, not match.entry.is_users, match.first)))


# While a run waits, it reads the same conditions and events again and again.
_remembered = lru_cache(maxsize=4096)(_search)


@lru_cache(maxsize=64)
def _at(where: Where, entries: tuple[KnownFailure, ...]) -> list[KnownFailure]:
    return [entry for entry in entries if where & entry.where]


def _match(log: _Log, entry: KnownFailure) -> Match | None:
    numbers = log.matching(entry.patterns)
    healed = max(log.matching(entry.healed_by), default=-1) if numbers else -1
    unhealed = sorted(number for number in numbers if number >= healed)
    first = next((number for number in unhealed if _holds(entry, log.deciding(number))), None)
    if first is None:
        return None
    last = next(number for number in reversed(unhealed) if _holds(entry, log.deciding(number)))
    return None if entry.must_last and not log.is_at_the_end(last) else Match(entry, log.raw_lines[first], first, last)


def _holds(entry: KnownFailure, line: bytes) -> bool:
    def has_any(patterns: tuple[str, ...]) -> bool:
        return any(compiled(text).find(line) is not None for text in patterns)

    return has_any(entry.patterns) and not has_any(entry.unless)
