# SPDX-License-Identifier: GPL-3.0-or-later
"""A line of a log, an event or a status that may explain a failure."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from .known_failure import KnownFailure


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
    NOTHING = 8  # what is left where there is no clue


@dataclass(frozen=True)
class Clue:
    text: str  # without the log's prefixes
    weight: Weight = Weight.FAINT_LINE
    reason: str = ""  # the words of `text` that decide, which shortening keeps
    known: KnownFailure | None = None
    logged: str = ""  # the latest line of its kind, with its time and its process
    around: str = ""  # the lines next to it
    origin: str = ""  # the log that it is from, as a sentence would name it
    file: str = ""  # among the host's files
    is_indirect: bool = False  # it is not the failing object's own word, so a sentence says whose it is

    @property
    def is_users(self) -> bool:
        return bool(self.known and self.known.is_users)


def best_first(clues: Iterable[Clue]) -> list[Clue]:
    """A user knows the site, so a user's entry leads among equals. Otherwise the order given stands."""
    return sorted(clues, key=lambda clue: (clue.weight, not clue.is_users))


def best_weight(clues: Iterable[Clue]) -> Weight:
    return min((clue.weight for clue in clues), default=Weight.NOTHING)
