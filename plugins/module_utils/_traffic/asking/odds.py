# SPDX-License-Identifier: GPL-3.0-or-later
"""Tells answers from luck.

With a tunnel such as Konnectivity, the API server dials from a node that it picks at random. A dial that starts on the
pod's own node crosses no overlay, so even a node that is cut off answers one request in N. In the same way a dial that
starts on a node that is cut off reaches no healthy one.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..._model.facts import Facts
from ..._model.nodes import is_control_plane
from ..._model.objects import is_true

BY_CHANCE = 2e-4  # how often luck alone may give what is taken for proof
CLEAR_LEAD = 3.0  # in standard errors


class Tally(NamedTuple):
    asked: int = 0
    answered: int = 0

    def plus(self, answers: list[bool]) -> Tally:
        return Tally(self.asked + len(answers), self.answered + sum(answers))


def chance_of_luck(facts: Facts, name: str) -> float:
    """That a dial starts on the node itself. A tunnel may end on few nodes, so many workers count as twenty."""

    def is_a_worker(each: str) -> bool:
        return is_true(facts.node(each), "Ready") and not is_control_plane(facts.node(each))

    workers = 0 if is_control_plane(facts.node(name)) else len(facts.for_each_node("ready workers", (), is_a_worker))
    return 1 / min(max(workers, 2), 20)


def answers_needed(chance: float) -> int:
    """So many in a row are no luck."""
    return math.ceil(math.log(BY_CHANCE) / math.log(chance))


def is_beyond_luck(tally: Tally, chance: float) -> bool:
    asked = tally.asked
    as_good = (math.comb(asked, k) * chance**k * (1 - chance) ** (asked - k) for k in range(tally.answered, asked + 1))
    return sum(as_good) <= BY_CHANCE


def is_clearly_worse(own: Tally, other: Tally) -> bool:
    """Both were asked equally often."""
    share = (own.answered + other.answered) / (2 * own.asked)
    lead = other.answered - own.answered
    return lead > 0 and lead >= CLEAR_LEAD * math.sqrt(2 * own.asked * share * (1 - share))
