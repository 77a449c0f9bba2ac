# SPDX-License-Identifier: GPL-3.0-or-later
"""The user's own checks, in JMESPath."""

from __future__ import annotations

from collections.abc import Iterator
from enum import auto

from ..._model.facts import Facts
from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.plan import CLUSTER, Plan, Requirement
from ..._model.streams import OPERATORS, Stream, node_pods_stream
from ..._model.verdict import HOLDS, Problem, Reason, Verdict, fails
from ..._rules.case import Case
from ..._rules.registry import Needs, Streams, cause

PREFIX = "require:"


class Why(Reason):
    QUERY_FALSE = auto()  # the subject is the requirement's name


def _pods_of_each_node(facts: Facts, plan: Plan) -> list[Stream]:
    """A query sees all pods of a node, and the API can select those for only one node at a time."""
    return [node_pods_stream(name) for name in facts.subjects if name != CLUSTER]


NEEDS = Needs(vital=(OPERATORS, Streams("nodepods", _pods_of_each_node)))


def judge(facts: Facts, requirement: Requirement, name: str) -> Verdict:
    if unseen := facts.unseen(OPERATORS) or (name != CLUSTER and facts.unseen(node_pods_stream(name))):
        return unseen
    data = {
        "node": facts.node(name) or None,
        "pods": facts.whole_pods_on(name),
        "operators": dict(facts.all(OPERATORS)),
    }
    expression = requirement.query.expression
    try:
        value = requirement.query.search(data)
    except (ValueError, TypeError) as error:  # such as a function given a field that is not there yet
        return fails(
            Why.QUERY_FALSE, f"{expression} cannot be evaluated: {str(error).partition(':')[0]}", requirement.name
        )
    # JMESPath calls 0 and the text "False" true, which would pass `length()` of nothing and a condition's status.
    if value and not (isinstance(value, str) and value.lower() == "false"):
        return HOLDS
    return fails(Why.QUERY_FALSE, f"{expression} gives {value!r}", requirement.name)


@cause(
    "requirement-unmet",
    Rank(Stage.READINESS, 9),
    Why.QUERY_FALSE,
    means="A query of `require` is not true.",
    advice="Hold the query against the object.",
    outlook=Outlook.NORMAL,
)
def requirement_unmet(case: Case, problem: Problem) -> Iterator[Finding]:
    listing = case.command("get", *(("node", case.name) if case.node else ("clusteroperators",)), "-o", "json")
    message = f"{problem.subject}: {problem.message}"
    yield Finding(message, "Hold the query against", command=listing, evidence=problem.message, topic=problem.subject)
