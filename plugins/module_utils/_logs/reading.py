# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads a text with the catalogue and with the general methods, and gives its clues."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from .._model.clue import Clue, Weight, best_first
from .._model.known_failure import Depth, KnownFailure, Where
from .._model.shorten import both_ends
from .catalogue.matching import Match, scan
from .error_lines import ErrorLine, error_lines, lines_around
from .error_tree import deciding_part, reason_in, with_causes_joined
from .healing import Healing
from .lines import LONGEST_LINE, Level, read_line
from .templates import template, templates_of

_KNOWN = {Depth.ROOT: Weight.KNOWN_CAUSE, Depth.LINK: Weight.KNOWN_LINK, Depth.SYMPTOM: Weight.KNOWN_SYMPTOM}
_UNKNOWN = {Level.FATAL: Weight.FATAL_LINE, Level.ERROR: Weight.ERROR_LINE, Level.WARNING: Weight.WARNING_LINE}
_FITS_WHOLE = 240  # a line this short is quoted with all of its branches
_SAME_ENDING = 40  # characters


def read_log(
    log: str, where: Where, entries: Sequence[KnownFailure], has_ended: bool, peer: str = "", names: Iterable[str] = ()
) -> list[Clue]:
    """All clues of a log, the best first. `peer` is the same log of a healthy node, and `names` are both nodes'."""
    return list(_read_log(log, where, tuple(entries), has_ended, peer, tuple(names)))


@lru_cache(maxsize=32)  # several rules read the same logs of a node, one after the other
def _read_log(
    log: str, where: Where, entries: tuple[KnownFailure, ...], has_ended: bool, peer: str, names: tuple[str, ...]
) -> list[Clue]:
    log = with_causes_joined(log)
    lines, matches = log.split("\n"), _unlike_the_peer(log, where, entries, has_ended, peer, names)
    taken = {match.first for match in matches}
    unknown = [
        each for each in error_lines(log, has_ended, templates_of(peer, names), names) if each.number not in taken
    ]
    return best_first([*(_known_clue(match, lines) for match in matches), *map(as_clue, unknown)])


def known_clues(
    text: str,
    where: Where,
    entries: Sequence[KnownFailure],
    has_ended: bool = True,
    peer: str = "",
    names: Iterable[str] = (),
) -> list[Clue]:
    """What the catalogue finds and has not healed, the best first."""
    lines = text.split("\n")
    return [_known_clue(match, lines) for match in _unlike_the_peer(text, where, entries, has_ended, peer, names)]


def _unlike_the_peer(
    text: str, where: Where, entries: Sequence[KnownFailure], has_ended: bool, peer: str, names: Iterable[str]
) -> list[Match]:
    """What the peer has overcome may be just where this node is stuck, so only what it still logs is harmless."""
    matches = _standing(text, where, entries, has_ended)
    alike = _standing(peer, where, [match.entry for match in matches], has_ended=False) if matches else []
    harmless = {template(read_line(match.line).text, names) for match in alike}

    def counts(match: Match) -> bool:
        line = read_line(match.line)
        return line.level is Level.FATAL or template(line.text, names) not in harmless

    return list(filter(counts, matches)) if harmless else matches


def _standing(text: str, where: Where, entries: Sequence[KnownFailure], has_ended: bool) -> list[Match]:
    healing = Healing(text)

    def stands(match: Match) -> bool:
        is_old = not has_ended and not match.entry.permanent and healing.has_stopped(match.last)
        return not is_old and not healing.was_answered(match.last)

    return list(filter(stands, scan(text, where, entries))) if text else []


def _known_clue(match: Match, lines: list[str]) -> Clue:
    words, text = match.words(), read_line(match.line).text
    if words not in text and len(match.line) > LONGEST_LINE:  # they stood in the middle, which reading drops
        start = match.line.find(words)
        text = f"{text[:200]} ... {match.line[max(start - 200, 0) : start + len(words) + 200]}"
    clue = clue_of(text, _KNOWN[match.entry.depth])
    return replace(
        clue,
        reason=words if match.entry.depth is Depth.ROOT else clue.reason,  # any other line has its reason further on
        known=match.entry,
        logged=both_ends(lines[match.last], LONGEST_LINE),
        around=lines_around(lines, match.first),
    )


def as_clue(line: ErrorLine) -> Clue:
    weight = _UNKNOWN.get(line.level, Weight.REMARK) if line.gives_reason else Weight.FAINT_LINE
    return replace(clue_of(line.text, weight), logged=line.logged, around=line.around)


def clue_of(text: str, weight: Weight, origin: str = "") -> Clue:
    text = both_ends(text, 2 * LONGEST_LINE)
    deciding = deciding_part(text)
    shown = text if len(text) <= _FITS_WHOLE else deciding
    return Clue(shown, weight, reason_in(deciding), logged=text, around=text, origin=origin)


def found_in(clues: Iterable[Clue], origin: str, file: str = "") -> list[Clue]:
    return [replace(clue, origin=origin, file=file) for clue in clues]


def indirect(clues: Iterable[Clue]) -> list[Clue]:
    return [replace(clue, is_indirect=True) for clue in clues]


def worth_quoting(clues: Sequence[Clue]) -> tuple[Clue, ...]:
    """The best clue. Unless that is a known cause it is a guess, so the next one that adds to it is given too."""
    second = [clue for clue in clues[1:] if _adds_to(clues[0], clue)][:1]
    return (*clues[:1], *second)


def repeats(clue: Clue, other: Clue) -> bool:
    """The kubelet copies one error into a status, an event and its journal, each time behind other words."""
    is_same_failure = bool(clue.known and other.known and clue.known.code == other.known.code)
    return is_same_failure or clue.text.rstrip('"')[-_SAME_ENDING:] in other.text


def _adds_to(best: Clue, other: Clue) -> bool:
    if repeats(other, best):
        return False
    if best.weight is Weight.KNOWN_CAUSE:  # only what a program died of, or what another one says
        return other.weight is Weight.FATAL_LINE or (other.weight is Weight.ERROR_LINE and other.origin != best.origin)
    # Beside an event, even a warning is worth its room: it is the program's own word.
    weakest = Weight.ERROR_LINE if other.origin == best.origin else Weight.WARNING_LINE
    return other.weight <= max(best.weight, weakest)
