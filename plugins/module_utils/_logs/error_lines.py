# SPDX-License-Identifier: GPL-3.0-or-later
"""Picks the lines of a log that say why a program fails, with no knowledge of the failure.

What a healthy peer logs too is left out. Of the rest, a line that gives a reason beats closing words, a graver line
beats a milder one, a rare line beats the flood that follows from it, and then the earliest wins.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from .._model.shorten import both_ends
from .chain import gives_only_the_exit
from .healing import Healing
from .lines import LONGEST_LINE, Level, read_line
from .noise import is_closing, is_filler, is_routine
from .templates import LineKind, kinds_of_line, template

LAST_LINES = 100
LINES_BEFORE, LINES_AFTER = 9, 2
# A kind of line is a flood when it comes this many times as often as the rarest of its level.
FLOOD = 4
_GO_FRAME = re.compile(r"(?!runtime\.|panic\()(?:[\w.@%-]+/)*([\w-]+\.[\w.]*(?:\(\*\w+\)\.[\w.]+)?)\(.*\)$")
LINES_TO_THE_FRAME = 12


@dataclass(frozen=True)
class ErrorLine:
    text: str
    level: Level
    number: int  # of its first line in the log
    gives_reason: bool  # it speaks of a failure, and is more than closing words
    logged: str  # the latest line of its kind, as the log has it
    around: str  # the lines next to it


def error_lines(
    log: str, has_ended: bool, peer: frozenset[str] = frozenset(), names: Iterable[str] = (), with_routine: bool = False
) -> list[ErrorLine]:
    """The best line, and perhaps a second that tells something else. `peer` holds a healthy node's templates."""
    healing = Healing(log)

    def counts(kind: LineKind) -> bool:
        # What a program dies of is never noise, though a peer may once have died of the same.
        if kind.line.level is Level.FATAL:
            return True
        return not (kind.template in peer or is_filler(kind.line) or (is_routine(kind.line) and not with_routine))

    kinds = [kind for kind in kinds_of_line(log, names=names) if counts(kind) and not healing.was_answered(kind.last)]
    standing = [kind for kind in kinds if not healing.has_stopped(kind.last)]
    ordered = _best_first(standing or (kinds if has_ended else []))
    picked = ordered[:1] + _second(ordered)
    if picked and is_closing(picked[0].line):
        # It gave up without a reason, so the reason is likely what it said just before.
        before = _last_own_line(healing.lines, picked[0].first)
        if before and before.line.level < Level.PLAIN:
            is_noise = template(before.line.text, names) in peer or (is_routine(before.line) and not has_ended)
            if not is_noise:
                picked = [before, picked[0]]
        elif before and has_ended and len(picked) == 1:
            picked.append(before)  # at least what it was doing
    return [_error_line(kind, healing.lines) for kind in picked]


def last_words(log: str) -> list[ErrorLine]:
    """For a program that ended or hangs, and logged nothing grave."""
    lines = log.rstrip().split("\n")
    return [_error_line(kind, lines) for kind in [_last_own_line(lines, len(lines)) or _how_it_ended(lines)] if kind]


def _how_it_ended(lines: list[str]) -> LineKind | None:
    """Where the program said nothing, systemd still knows its exit status or signal."""
    for number in reversed(range(max(len(lines) - LAST_LINES, 0), len(lines))):
        line = read_line(lines[number])
        if line.is_systemds and gives_only_the_exit(line.text):
            return LineKind("", line._replace(level=Level.PLAIN), number, number, 1)
    return None


def _last_own_line(lines: list[str], before: int) -> LineKind | None:
    for number in reversed(range(max(before - LAST_LINES, 0), before)):
        line = read_line(lines[number])
        if not (line.is_systemds or is_filler(line) or is_closing(line)):
            return LineKind("", line, number, number, 1)
    return None


def lines_around(lines: list[str], number: int) -> str:
    return "\n".join(
        both_ends(line, 2000) for line in lines[max(number - LINES_BEFORE, 0) : number + LINES_AFTER + 1]
    ).strip()


def _best_first(kinds: list[LineKind]) -> list[LineKind]:
    rarest: dict[Level, int] = {}
    for kind in kinds:
        rarest[kind.line.level] = min(kind.count, rarest.get(kind.line.level, kind.count))

    def order(kind: LineKind) -> tuple[int, int, bool, int]:
        # Closing words come after a warning that gives a reason, and before a mere remark.
        level = max(kind.line.level, Level.WARNING) if is_closing(kind.line) else kind.line.level
        gives_no_reason = is_closing(kind.line) or not kind.line.speaks_of_failure
        return level, gives_no_reason, kind.count >= FLOOD * rarest[kind.line.level], kind.first

    return sorted(kinds, key=order)


def _second(ordered: list[LineKind]) -> list[LineKind]:
    """Beside a fatal line, the best error before it. Beside any other, the latest error."""
    others = [kind for kind in ordered[1:] if kind.line.level <= Level.ERROR and not _repeats(kind, ordered[0])]
    if others and ordered[0].line.level is not Level.FATAL:
        return [max(others, key=lambda kind: (not is_closing(kind.line), kind.last))]
    return [kind for kind in others if not is_closing(kind.line)][:1]


def _repeats(kind: LineKind, best: LineKind) -> bool:
    """One error is often logged by each caller in turn, with the same last clause."""
    ours, theirs = (each.template.rpartition(": ")[2].partition('"')[0].strip() for each in (kind, best))
    return bool(ours and theirs) and (ours in best.template or theirs in kind.template)


def _error_line(kind: LineKind, lines: list[str]) -> ErrorLine:
    text = kind.line.text
    if text.endswith(("=<", ":")):  # the reason is on the lines that follow
        text = " ".join([text, *(read_line(line).text for line in lines[kind.first + 1 : kind.first + 4])])
    elif text.startswith("panic: runtime error"):  # only the function tells one such panic from another
        below = (read_line(line).text for line in lines[kind.first + 1 : kind.first + LINES_TO_THE_FRAME])
        text += next((f", in {frame[1]}" for line in below if (frame := _GO_FRAME.match(line))), "")
    gives_reason = kind.line.speaks_of_failure and not is_closing(kind.line)
    logged = both_ends(lines[kind.last], LONGEST_LINE)
    return ErrorLine(text, kind.line.level, kind.first, gives_reason, logged, lines_around(lines, kind.first))
