# SPDX-License-Identifier: GPL-3.0-or-later
"""Makes a finding's one sentence of its message, its clues and its notes. Nothing reads such a sentence again."""

from __future__ import annotations

from collections.abc import Sequence

from .clue import Clue, best_first
from .shorten import shortened, without_filler

USUAL_LENGTH = 400  # the first line also holds the node's name, the code and the report's path
_USUAL_QUOTES, _SHORTEST_QUOTE = 240, 60  # for all of a sentence's quotes, and for one where room is scarce
_LONG_MESSAGE = 150


def worded(message: str, clues: Sequence[Clue], notes: Sequence[str], limit: int) -> str:
    ending = "".join(f"; {note}" for note in notes)
    if not clues:
        return shortened(message + ending, limit)
    message = without_filler(message, _LONG_MESSAGE)
    best = best_first(clues)[0]
    leads = [_lead(message, clues[:position], clue, clue is best) for position, clue in enumerate(clues)]
    fixed = len(message + "".join(leads) + ending)
    room = min(max(USUAL_LENGTH - fixed, _USUAL_QUOTES), limit - fixed)
    quotes = _quotes(clues, room)
    sentence = message + "".join(lead + quote for lead, quote in zip(leads, quotes)) + ending
    return shortened(sentence, limit, best.reason)


def _lead(message: str, earlier: Sequence[Clue], clue: Clue, is_best: bool) -> str:
    """The words before a quote: what it means, where that is known, and whose it is."""
    joint = "; " if message or earlier else ""
    speaker = f"{clue.origin} logs: " if clue.origin else "it says: "
    if is_best and clue.known:
        return f"{joint}{clue.known.meaning}; {speaker}"
    if not joint or (clue.is_indirect and not any(each.is_indirect for each in earlier)):
        return joint + speaker
    if not earlier:
        return ": "
    return f"; also, from {clue.origin}: " if clue.origin not in ("", earlier[-1].origin) else "; also: "


def _quotes(clues: Sequence[Clue], room: int) -> list[str]:
    """Each gets an equal share, and what a short one leaves goes to the longer ones."""
    quotes = [""] * len(clues)
    by_length = sorted(range(len(clues)), key=lambda position: len(clues[position].text))
    for done, position in enumerate(by_length):
        share = max(room // (len(clues) - done), _SHORTEST_QUOTE)
        quotes[position] = shortened(clues[position].text, share, clues[position].reason)
        room -= len(quotes[position])
    return quotes
