"""Seeded random joins and troubles against the real engine, judged by what truly happened.

truth.py says what happened, and oracle.py holds the promises. A failing seed is reduced to the troubles that it needs,
and printed as a story. To run one seed again: `python -m tests.support.simulation joins 1 --first SEED`.
"""

import traceback

from .oracle import Breach, breaches
from .scenario import Scenario
from .shortcuts import no_shortcuts
from .troubles import TROUBLES

__all__ = ["TROUBLES", "reduce", "scenario_of", "simulate"]


def scenario_of(seed, without=()):
    scenario = Scenario(seed, without)
    for trouble in TROUBLES:
        scenario.maybe_add(trouble)
    return scenario


def simulate(seed, without=()):
    """Gives the scenario, each node's outcome, and the promises that the run broke."""
    scenario = scenario_of(seed, without)
    try:
        result = scenario.run()
        found = list(breaches(scenario, result))
        if seed % 4 == 0:  # it takes several times as long
            found += _differences_without_shortcuts(scenario_of(seed, without), result)
    except Exception as error:
        return scenario, [], [Breach(f"it raised {type(error).__name__}", traceback.format_exc())]
    return scenario, [node["ended_by"] for node in result["nodes"].values()], found


def _differences_without_shortcuts(scenario, result):
    with no_shortcuts():
        plain = scenario.run()
    usual, other = ({name: node["ready"] for name, node in each["nodes"].items()} for each in (result, plain))
    return [Breach("the verdict differs without shortcuts", f"{other} for {usual}")] if usual != other else []


def reduce(simulate, seed, kind):
    """Leaves out each trouble that a breach of this kind does not need. Gives the scenario and the breach."""
    without = set()
    for name in simulate(seed)[0].troubles:
        if any(breach.kind == kind for breach in simulate(seed, without | {name})[2]):
            without.add(name)
    scenario, _, found = simulate(seed, without)
    return scenario, next(breach for breach in found if breach.kind == kind)
