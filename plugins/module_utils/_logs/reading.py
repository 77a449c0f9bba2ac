# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads a text with the catalogue and with the general methods, and says how much each line explains."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

from .._model.known_failure import Depth, KnownFailure, Where
from .catalogue.matching import Match, scan
from .healing import Healing
from .lines import Level, read_line
from .shorten import abridged, shortened
from .telling import Telling, lines_around, telling_lines

SHORTEST_QUOTE = 120


class Weight(IntEnum):
    """How much a clue explains. The lowest leads."""

    KNOWN_CAUSE = 0
    FATAL_LINE = 1
    KNOWN_LINK = 2
    ERROR_LINE = 3
    KNOWN_SYMPTOM = 4
    WARNING_LINE = 5
    REMARK = 6  # it speaks of a failure, and is not marked as grave
    FAINT_LINE = 7  # closing words, or merely the last ones


_KNOWN = {Depth.ROOT: Weight.KNOWN_CAUSE, Depth.LINK: Weight.KNOWN_LINK, Depth.SYMPTOM: Weight.KNOWN_SYMPTOM}
_UNKNOWN = {Level.FATAL: Weight.FATAL_LINE, Level.ERROR: Weight.ERROR_LINE, Level.WARNING: Weight.WARNING_LINE}


@dataclass(frozen=True)
class Clue:
    """A line that may explain a failure."""

    text: str
    weight: Weight
    around: str
    origin: str = ""  # the log that it is from, as a message would name it
    file: str = ""  # among the host's files
    match: Match | None = None

    @property
    def entry(self) -> KnownFailure | None:
        return self.match.entry if self.match else None

    def quote(self, limit: int) -> str:
        """Only a known cause is its own reason. Any other line has its reason at its end."""
        if self.match and self.weight is Weight.KNOWN_CAUSE and len(line := abridged(self.text, limit)) > limit:
            return replace(self.match, line=line).quote(limit)
        return shortened(self.text, limit)

    def told(self, limit: int) -> str:
        """The line, after its meaning where that is known."""
        lead = f"{self.entry.meaning}: " if self.entry else ""
        return lead + self.quote(max(limit - len(lead), SHORTEST_QUOTE))


def known_clues(text: str, place: Where, entries: Sequence[KnownFailure], has_ended: bool = True) -> list[Clue]:
    """What the catalogue finds and has not healed, the best first."""
    if not text:
        return []
    healing = Healing(text)

    def stands(match: Match) -> bool:
        is_old = not has_ended and not match.entry.permanent and healing.has_stopped(match.last)
        return not is_old and not healing.was_answered(match.last)

    return [
        Clue(read_line(each.line).text, _KNOWN[each.entry.depth], lines_around(healing.lines, each.first), match=each)
        for each in scan(text, place, entries)
        if stands(each)
    ]


def read_log(
    log: str,
    place: Where,
    entries: Sequence[KnownFailure],
    has_ended: bool,
    peer: frozenset[str] = frozenset(),
    names: Iterable[str] = (),
) -> list[Clue]:
    """All clues of a log, the best first. A line that the catalogue knows has the weight that it gives."""
    return list(_read_log(log, place, tuple(entries), has_ended, peer, tuple(names)))


@lru_cache(maxsize=32)  # several rules read the same logs of a node, one after the other
def _read_log(
    log: str,
    place: Where,
    entries: tuple[KnownFailure, ...],
    has_ended: bool,
    peer: frozenset[str],
    names: tuple[str, ...],
) -> list[Clue]:
    known = known_clues(log, place, entries, has_ended)
    taken = {clue.match.first for clue in known if clue.match}
    unknown = [as_clue(each) for each in telling_lines(log, has_ended, peer, names) if each.number not in taken]
    return best_first([*known, *unknown])


def as_clue(telling: Telling) -> Clue:
    weight = _UNKNOWN.get(telling.level, Weight.REMARK) if telling.gives_reason else Weight.FAINT_LINE
    return Clue(telling.text, weight, telling.around)


def best_first(clues: Iterable[Clue]) -> list[Clue]:
    """A user knows the site, so a user's entry leads among equals. Otherwise the order given stands."""
    return sorted(clues, key=lambda clue: (clue.weight, not (clue.entry and clue.entry.is_users)))


def found_in(clues: Iterable[Clue], origin: str, file: str = "") -> list[Clue]:
    return [replace(clue, origin=origin, file=file) for clue in clues]


def tell(clues: Sequence[Clue], limit: int) -> str:
    """The best clue. Unless that is a known cause, it is a guess, so the next is given too where there is room."""
    best = clues[0]
    other = next((clue for clue in clues[1:] if _adds_to(best, clue)), None)
    if other is None or limit < 2 * SHORTEST_QUOTE:
        return best.told(limit)
    joint = f"; also, from {other.origin}: " if other.origin not in ("", best.origin) else "; also: "
    room = limit - len(joint)
    second = other.quote(max(room - len(best.told(room)), SHORTEST_QUOTE))
    return f"{best.told(room - len(second))}{joint}{second}"


def _adds_to(best: Clue, other: Clue) -> bool:
    if other.text[-60:] in best.text or (other.entry and best.entry and other.entry.code == best.entry.code):
        return False
    if best.weight is Weight.KNOWN_CAUSE:  # only what a program died of, or what another one says
        return other.weight is Weight.FATAL_LINE or (other.weight is Weight.ERROR_LINE and other.origin != best.origin)
    # Beside an event, even a warning is worth its room: it is the program's own word.
    weakest = Weight.ERROR_LINE if other.origin == best.origin else Weight.WARNING_LINE
    return other.weight <= max(best.weight, weakest)
