# SPDX-License-Identifier: GPL-3.0-or-later
"""The line that says what the gate awaits, and how much budget is left."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping

from .._approval.new_nodes import PLACES
from .._model.facts import Facts
from .._model.plan import CLUSTER, Plan
from .._model.text import some, span
from .tracker import Tracker


def status_line(facts: Facts, plan: Plan, trackers: Mapping[str, Tracker]) -> str:
    now, limits = facts.elapsed, plan.limits
    undecided = [each for each in trackers.values() if not each.wait.outcome]
    groups: dict[str, list[Tracker]] = defaultdict(list)
    for tracker in undecided or [each for each in trackers.values() if each.wait.failed]:
        groups[tracker.awaited].append(tracker)
    parts = []
    for check, group in groups.items():
        what = (
            f"{check} ({group[0].verdicts[check].message[:120]})" if check else f"stable for {span(limits.stable_for)}"
        )
        parts.append(f"{some(each.name for each in group)}: {what}")
    if crowd := facts.answer(PLACES, CLUSTER):
        parts.append(crowd.detail)
    elif len(trackers) < plan.needed:
        parts.append(f"{plan.needed - len(trackers)} more matching {plan.awaited}")
    left = f"{span(max(limits.timeout - now, 0))} left"
    stalls_at = min((each.wait.gives_up_at for each in undecided), default=math.inf)
    if stalls_at < limits.timeout:
        left += f", or {span(stalls_at - now)} if nothing progresses"
    return f"{left}; waiting for {'; '.join(parts) or 'the last confirmation'}"
