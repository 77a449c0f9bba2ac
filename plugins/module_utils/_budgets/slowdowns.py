# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the run from which a phase of the join has been slower, and the versions that changed there.

Durations have a long tail, so this uses medians and counts, and assumes no distribution.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from .._model.objects import Obj
from .._model.text import timestamp
from .joins import ALL_PHASES
from .runs import EarlierRun

LATEST_RUNS = 200
FEWEST_RUNS = 3  # on each side of a step
LEAST_FACTOR, LEAST_SECONDS = 1.25, 1.0
LEAST_SPREADS = 4.0  # a step's height, in median distances of a run from the median of its side
# Among n runs there are about n * n ways to choose a step's place and height. The chance that one of them looks real
# by luck must be below this number divided by those ways. The tests measure the false alarms that it gives.
MOST_CHANCE = 0.36


class Point(NamedTuple):
    run: EarlierRun
    seconds: float  # the median of the run's joins
    finished: bool  # else it is a lower bound


class Step(NamedTuple):
    position: int  # of the first slow run
    before: float
    after: float


def history(runs: list[EarlierRun]) -> dict[str, list[Point]]:
    """For each phase, one point for each run. The joins of one run share their luck, so they count as one."""
    found: dict[str, list[Point]] = {phase: [] for phase in ALL_PHASES if phase != "longest_stall"}
    for run in runs[-LATEST_RUNS:]:
        for phase, points in found.items():
            if samples := sorted(join.phases[phase] for join in run.joins.values() if phase in join.phases):
                seconds = median(sample.seconds for sample in samples)
                points.append(Point(run, seconds, all(each.finished for each in samples[: len(samples) // 2 + 1])))
    return {phase: points for phase, points in found.items() if points}


def slowdowns(phases: dict[str, list[Point]]) -> list[Obj]:
    """The one that costs most first. `total` is named only where no single phase explains it."""
    found = [
        {
            "phase": phase,
            "since": timestamp(points[step.position].run.started_at),
            "before": round(step.before, 1),
            "after": round(step.after, 1),
            "differs": _changed_versions([point.run.versions for point in points], step.position),
        }
        for phase, points in phases.items()
        for step in steps_up([point.seconds for point in points])
    ]
    if any(each["phase"] not in ("install", "total") for each in found):
        found = [each for each in found if each["phase"] != "total"]
    return sorted(found, key=lambda each: each["before"] - each["after"])


def steps_up(seconds: Sequence[float]) -> list[Step]:
    """The steps up that still stand: the latest runs have not come down again."""
    # On this scale a doubling is the same step for a short phase and for a long one. A phase may take no time.
    logs = [math.log(each + 0.1) for each in seconds]
    edges, found = [0, *_breaks(logs, MOST_CHANCE / len(logs) ** 2), len(logs)], []
    for start, position, end in zip(edges, edges[1:], edges[2:]):
        before, after = median(seconds[start:position]), median(seconds[position:end])
        halfway = (median(logs[start:position]) + median(logs[position:end])) / 2
        stands = min(median(logs[-FEWEST_RUNS:]), median(logs[edges[-2] :])) > halfway
        if stands and after >= max(before * LEAST_FACTOR, before + LEAST_SECONDS):
            found.append(Step(position, before, after))
    return found


def _breaks(values: list[float], most_chance: float) -> list[int]:
    """Cuts the series where two levels fit it best, and each side again. A cut stays if its neighbours differ."""
    if 1 / math.comb(len(values), len(values) // 2) > most_chance or len(values) < 2 * FEWEST_RUNS:
        return []  # too short for any step to be beyond luck
    places = range(FEWEST_RUNS, len(values) - FEWEST_RUNS + 1)
    cut = min(places, key=lambda place: sum(_distances(values[:place])) + sum(_distances(values[place:])))
    earlier = _breaks(values[:cut], most_chance)
    later = [cut + each for each in _breaks(values[cut:], most_chance)]
    before, after = values[max(earlier, default=0) : cut], values[cut : min(later, default=len(values))]
    return [*earlier, cut, *later] if _chance(before, after) <= most_chance else [*earlier, *later]


def _distances(values: list[float]) -> list[float]:
    middle = median(values)
    return [abs(each - middle) for each in values]


def _chance(one: list[float], other: list[float]) -> float:
    """By Fisher's exact test: how likely is it that so many of the slow runs fall on one side by luck?"""
    low, high = sorted((one, other), key=median)
    if median(high) - median(low) <= LEAST_SPREADS * median(_distances(low) + _distances(high)):
        return 1.0
    halfway, count = (median(low) + median(high)) / 2, len(low) + len(high)
    slow, slow_on_its_side = (sum(each > halfway for each in values) for values in (low + high, high))
    ways = sum(
        math.comb(slow, hits) * math.comb(count - slow, len(high) - hits)
        for hits in range(slow_on_its_side, min(slow, len(high)) + 1)
    )
    return ways / math.comb(count, len(high))


def _changed_versions(versions: list[dict[str, str]], position: int) -> Obj:
    """One odd run beside a step can move it by one, so a change in the run before or after counts too."""
    for place in (position, position + 1, position - 1):
        changed = {
            name: {"before": versions[place - 1][name], "after": now}
            for name, now in versions[place].items()
            # A version that the runs before had too, as when two jobs take turns, explains nothing.
            if name in versions[place - 1] and all(each.get(name) != now for each in versions[:place][-FEWEST_RUNS:])
        }
        if changed:
            return changed
    return {}
