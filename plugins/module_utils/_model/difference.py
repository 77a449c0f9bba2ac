# SPDX-License-Identifier: GPL-3.0-or-later
"""One thing in which a node differs from the healthy nodes of its pool, and the notices that tell of these."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .text import plural, some

MOST_NOTICES = 5
MOST_IN_A_NOTICE = 6


class Difference(NamedTuple):
    what: str
    here: str | None  # None where the node lacks it
    usual: str | None  # the commonest among the healthy nodes
    agreeing: int  # how many of them have that
    peers: int

    @property
    def words(self) -> str:
        if self.here is None:
            return f"lacks {self.what}"
        if self.usual is None:
            return f"has {self.what}"
        where = "" if self.agreeing == self.peers else f" as on {self.agreeing} of them"
        return f"{self.what} is {self.here or 'empty'}, not {self.usual or 'empty'}{where}"


def notices_of(differences: Mapping[str, Sequence[Difference]]) -> list[str]:
    """One for all the nodes that differ alike."""
    alike: dict[tuple[Difference, ...], list[str]] = defaultdict(list)
    for name, found in differences.items():
        alike[tuple(found)].append(name)
    notices = []
    for found, names in alike.items():
        words = [each.words for each in found[:MOST_IN_A_NOTICE]]
        if len(found) > MOST_IN_A_NOTICE:
            words.append(f"and {len(found) - MOST_IN_A_NOTICE} more")
        verb, whose = ("differs", "its") if len(names) == 1 else ("differ", "their")
        peers = plural(found[0].peers, "healthy node")
        notices.append(f"{some(names)} {verb} from the {peers} of {whose} pool: {'; '.join(words)}")
    if rest := [name for names in list(alike.values())[MOST_NOTICES:] for name in names]:
        notices[MOST_NOTICES:] = [f"the report has what differs on {some(rest)}"]
    return notices
