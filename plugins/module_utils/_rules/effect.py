# SPDX-License-Identifier: GPL-3.0-or-later
"""An effect sends requests to the cluster on behalf of a check, and writes the answers into the facts."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from .._model.messages import Replied, Source
from .._model.plan import Plan
from .._model.verdict import Verdict
from .._state.permissions import Permissions
from .._state.store import Store

EVERYONE = "*"  # among the nodes that a change concerns
# An answer that was asked for this shortly before a pass still speaks for it.
FRESH_FOR = 1.0


class EffectContext(NamedTuple):
    source: Source
    facts: Store
    plan: Plan
    permissions: Permissions
    waits: bool  # else it is a single look: an audit, a preflight or check mode, which must change nothing


class Effect:
    """Each method may be left as it is."""

    purposes: tuple[str, ...] = ()  # of the requests whose replies it takes

    def __init__(self, context: EffectContext) -> None:
        self.source, self.facts, self.plan, self.permissions, self.waits = context

    @property
    def next_due(self) -> float:
        """When `send_due` has something to do."""
        return math.inf

    @property
    def is_prepared(self) -> bool:
        """Until then the run approves, scales and holds nothing, since it may still be refused."""
        return True

    @property
    def awaits_answers(self) -> bool:
        """A single look goes on while this is true."""
        return False

    def before_judging(self, name: str) -> None:
        """Something of the node has changed, or some time has passed."""

    def after_judging(self, name: str, verdicts: Mapping[str, Verdict]) -> None: ...

    def forget(self, name: str) -> None:
        """The node is no longer a subject of the run."""

    def send_due(self) -> None:
        """Called once in each turn."""

    def take(self, replied: Replied) -> set[str]:
        """Gives the nodes to judge again, or EVERYONE."""
        return set()

    def confirms(self, name: str, held_since: float, as_of: float) -> bool:
        """Whether its answers are fresh enough for the run to return with a pass for this node."""
        return True

    def expect_end(self, at: float) -> None:
        """The run will want its confirmation then, if nothing breaks. Infinite while that cannot be foreseen."""

    def time_to_confirm(self, name: str) -> float:
        """How long a confirmation may take, where that is more than a request does."""
        return 0.0

    def ask_again(self, name: str) -> None:
        """Called every little while for a node that it does not confirm."""

    def clean_up(self) -> None:
        """Removes what it made, through `source.send_and_wait`. Called however the run ends, short of SIGKILL."""
