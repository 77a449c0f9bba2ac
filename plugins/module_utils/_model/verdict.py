# SPDX-License-Identifier: GPL-3.0-or-later
"""What a check says."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import Any, NamedTuple

from .gaps import Gap


class Reason(Enum):
    """Why a check fails, for code to read. Each file of rules lists its own reasons in a subclass."""

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


class Problem(NamedTuple):
    reason: Reason
    message: str
    subject: Any = None  # what is at fault, such as a condition, a taint or a pod
    stands_as: str = ""  # with this, Facts.seen_against remembers it until the check no longer raises it


class State(Enum):
    HOLDS = auto()  # there is proof
    FAILS = auto()
    UNKNOWN = auto()  # it could not be looked at, or its answer is still to come
    NOT_APPLICABLE = auto()  # the cluster or the node lacks the feature, so there is nothing to prove
    UNPROVEN = auto()  # nothing was seen against the node, and a Gap stands in the way of proof


class Verdict(NamedTuple):
    """What this means for the node is for `decision.decide` to say."""

    state: State
    message: str = ""
    problems: tuple[Problem, ...] = ()
    notice: str = ""  # for the reader; it changes nothing
    gap: Gap | None = None
    in_part: bool = False  # for UNPROVEN: the rest of the check was proven
    under_way: bool = False  # for UNKNOWN: a trial is running, and the stable window need not wait for it
    of_others: bool = False  # what it found wrong is not on this node; it FAILS where no other node explains that

    @property
    def holds(self) -> bool:
        return self.state is State.HOLDS

    @property
    def holds_so_far(self) -> bool:
        """As far as it could be tried."""
        return self.holds or self.in_part

    @property
    def fails(self) -> bool:
        return self.state is State.FAILS

    @property
    def is_unknown(self) -> bool:
        return self.state is State.UNKNOWN

    @property
    def is_skipped(self) -> bool:
        """Nothing of it was tried."""
        return self.state in (State.NOT_APPLICABLE, State.UNPROVEN) and not self.in_part

    @property
    def reason(self) -> Reason | None:
        return self.problems[0].reason if self.problems else None


HOLDS = Verdict(State.HOLDS)


def holds_with(notice: str) -> Verdict:
    """The check is proven, and there is something to know beside it."""
    return Verdict(State.HOLDS, notice=notice)


def fails(reason: Reason, message: str, subject: Any = None) -> Verdict:
    return Verdict(State.FAILS, message, (Problem(reason, message, subject),))


def holds_unless(problems: Iterable[Problem], summary: str = "") -> Verdict:
    found = tuple(problems)
    return Verdict(State.FAILS, summary or found[0].message, found) if found else HOLDS


def unknown(message: str, under_way: bool = False) -> Verdict:
    return Verdict(State.UNKNOWN, message, under_way=under_way)


def not_applicable(message: str) -> Verdict:
    return Verdict(State.NOT_APPLICABLE, message)


def unproven(gap: Gap, message: str = "", in_part: bool = False, notice: str = "") -> Verdict:
    """`message` takes the place of the gap's own words in the verdict's line, so it is short."""
    return Verdict(State.UNPROVEN, message or gap.words, notice=notice, gap=gap, in_part=in_part)
