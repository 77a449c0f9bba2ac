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
    if not message and clues[0].known:
        ending = f" (from {clues[0].origin}){ending}"
    best = best_first(clues)[0]
    leads = [
        _joint(message, clues[:position], clue) + (f"{clue.known.meaning}: " if clue is best and clue.known else "")
        for position, clue in enumerate(clues)
    ]
    fixed = len(message + "".join(leads) + ending)
    room = min(max(USUAL_LENGTH - fixed, _USUAL_QUOTES), limit - fixed)
    quotes = _quotes(clues, room)
    sentence = message + "".join(lead + quote for lead, quote in zip(leads, quotes)) + ending
    return shortened(sentence, limit, best.reason)


def _joint(message: str, earlier: Sequence[Clue], clue: Clue) -> str:
    """The words before a quote, which say whose it is."""
    if not earlier and not message:
        return "" if clue.known else f"{clue.origin} logs: "
    if clue.is_indirect and not any(each.is_indirect for each in earlier):
        return f"; {clue.origin} logs: "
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
