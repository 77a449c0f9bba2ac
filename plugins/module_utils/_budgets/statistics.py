# SPDX-License-Identifier: GPL-3.0-or-later
"""Statistics of joins, and the budgets that follow from them."""

from __future__ import annotations

import math
from collections import defaultdict

from .._model.objects import Obj
from .._model.text import plural, span
from .joins import ALL_PHASES, Join, Sample

MARGIN = 1.5
_FLOORS = {"timeout": 120, "stall_timeout": 60}


def summary(samples: list[Sample]) -> Obj:
    """Nearest-rank percentiles. An unfinished sample stands at its lower bound, and so does each figure above it."""
    ordered = sorted(samples, key=lambda sample: (sample.seconds, not sample.finished))
    found: Obj = {"count": len(ordered), "unfinished": sum(not sample.finished for sample in ordered), "at_least": []}
    for key, share in (("median", 0.5), ("p95", 0.95), ("worst", 1.0)):
        rank = math.ceil(round(len(ordered) * share, 6))
        found[key] = round(ordered[rank - 1].seconds, 1)
        if not all(sample.finished for sample in ordered[:rank]):
            found["at_least"].append(key)
    return found


def phase_summaries(joins: list[Join]) -> Obj:
    samples = {phase: [join.phases[phase] for join in joins if phase in join.phases] for phase in ALL_PHASES}
    return {phase: summary(found) for phase, found in samples.items() if found}


def groups(joins: list[Join]) -> list[Obj]:
    members: dict[tuple[str, str, str], list[Join]] = defaultdict(list)
    for join in joins:
        members[join.group].append(join)
    return [
        {"os": os, "version": version, "network_type": network, "joins": len(found), "phases": phase_summaries(found)}
        for (os, version, network), found in sorted(members.items())
    ]


def recommend(joins: list[Join], runs: int, min_runs: int, estimate: bool) -> Obj:
    joins = [join for join in joins if "total" in join.phases]
    basis = (
        f"the timestamps of {plural(len(joins), 'worker')}"
        if estimate
        else f"{plural(len(joins), 'join')} in {plural(runs, 'run')}"
    )
    found: Obj = {
        "timeout": None,
        "stall_timeout": None,
        "runs": runs,
        "joins": len(joins),
        "at_least": False,
        "enough": False,
    }
    if estimate and not joins:
        return {
            **found,
            "rule": "no budget is recommended: the timestamps show no finished join of a worker",
        }
    if not joins or (not estimate and runs < min_runs):
        return {**found, "rule": f"too few runs to recommend a budget: {basis}, and min_runs is {min_runs}"}
    for option, phase in (("timeout", "total"), ("stall_timeout", "longest_stall")):
        samples = [join.phases[phase] for join in joins]
        stats = summary(samples)
        slowest = max((sample.seconds for sample in samples if sample.finished), default=0.0)
        found[option] = max(math.ceil(MARGIN * max(stats["p95"], slowest) / 60) * 60, _FLOORS[option])
        found["at_least"] |= "p95" in stats["at_least"]
    found["stall_timeout"] = min(found["stall_timeout"], found["timeout"])
    rule = (
        f"from {basis}: {MARGIN:g} times the 95th percentile or the slowest finished join, whichever is longer, "
        f"rounded up to a minute; timeout from the total (at least {span(_FLOORS['timeout'])}), stall_timeout from "
        f"the longest time without progress (at least {span(_FLOORS['stall_timeout'])})"
    )
    if found["at_least"]:
        rule += ". Joins that were given up on count as at least that long, so these are lower bounds"
    if estimate:
        rule += ". This is an estimate: timestamps leave out the time before a host asks to join, and the operators"
    return {**found, "enough": not estimate, "rule": rule}
