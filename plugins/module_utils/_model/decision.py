# SPDX-License-Identifier: GPL-3.0-or-later
"""The one place that makes a pass: the gate's, the audit's and the preflight's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from .gaps import Gap
from .plan import Plan
from .verdict import Verdict


class Usable(NamedTuple):
    unproven: Mapping[str, Gap]  # by check; the verdict's line must name each


class Waiting(NamedTuple):
    failing: tuple[str, ...]  # checks; with none, the node could not be judged
    awaited: str  # the first check that keeps the stable window shut; empty where only trials are under way


def decide(verdicts: Mapping[str, Verdict], plan: Plan) -> Usable | Waiting:
    unproven = gaps_in(verdicts)
    failing = tuple(check for check, each in verdicts.items() if each.fails or (plan.require_proof and each.gap))
    open_checks = [check for check, each in verdicts.items() if check in failing or each.is_unknown]
    if verdicts and not open_checks:
        return Usable(unproven)
    return Waiting(failing, next((check for check in open_checks if not verdicts[check].under_way), ""))


def gaps_in(verdicts: Mapping[str, Verdict]) -> dict[str, Gap]:
    return {check: each.gap for check, each in verdicts.items() if each.gap}


def failing_checks(decision: Usable | Waiting) -> tuple[str, ...]:
    return decision.failing if isinstance(decision, Waiting) else ()
