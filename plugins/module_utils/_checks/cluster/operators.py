# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `operators`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import auto
from typing import NamedTuple

from ..._model.facts import Facts
from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.gaps import Gap
from ..._model.holds import HOLDING, holds_among
from ..._model.nodes import is_control_plane, is_cordoned
from ..._model.objects import Obj, condition, describe_condition, dicts, is_true, labels_of, text
from ..._model.operators import complaints
from ..._model.plan import CLUSTER, Plan
from ..._model.streams import DAEMONSETS, NODES, OPERATORS, Visibility
from ..._model.text import natural
from ..._model.verdict import HOLDS, Problem, Reason, Verdict, fails, holds_unless, holds_with, not_applicable, unproven
from ..._rules.case import Case, changed_at
from ..._rules.registry import Needs, Scope, Streams, cause, check, lead
from ..machine_config import drain, pools
from ..machine_config.config import MOST_OTHER_NODES, stuck_updates
from ..node.health import live
from ..pods import network
from ..pods.pod_causes import pod_problems
from . import network_complaints

FLAPPING_FLIPS = 3


class Why(Reason):
    NO_OPERATOR = auto()  # the subject is its name
    UNHEALTHY = auto()  # the subject is a Complaints


class Complaints(NamedTuple):
    operator: str
    conditions: list[Obj]


def wanted_operators(facts: Facts, plan: Plan) -> list[str]:
    if "operators" not in plan.checks:
        return []
    if plan.operators is None:
        return ["network"] if facts.all(OPERATORS) or facts.status(OPERATORS).state is Visibility.CURRENT else []
    return (
        sorted({*facts.all(OPERATORS), *facts.operator_flips}) if plan.operators == ("all",) else list(plan.operators)
    )


def steps(facts: Facts, plan: Plan, name: str) -> Iterator[str]:
    """For a wait on the cluster alone. An upgrade moves through all operators, whichever of them are awaited."""
    wanted = wanted_operators(facts, plan)
    for each, operator in facts.all(OPERATORS).items() if name == CLUSTER else ():
        if each in wanted and not complaints(operator):
            yield f"operator {each} healthy"
        for version in dicts(operator, "status", "versions") if plan.cluster_version or each in wanted else ():
            yield f"operator {each} has {text(version, 'name')} {text(version, 'version')}"


@check(
    "operators",
    100,
    "Each is Available, not Progressing and not Degraded.",
    scope=Scope.CLUSTER,
    needs=Needs(
        vital=(Streams(OPERATORS.kind, lambda facts, plan: [OPERATORS] if plan.operators != () else []),),
        helpful=(DAEMONSETS, Streams("pods", network.pod_streams), network.POD_EVENTS, drain.DRAINING_PODS),
        once=(network.PROJECTS,),
    ),
    steps=steps,
    shared_state=lambda facts, plan: network_complaints.lagging_daemonsets(facts, plan),
)
def operators(facts: Facts, plan: Plan, name: str) -> Verdict:
    if plan.operators == ():
        return not_applicable("no operator was asked for")
    if facts.lacks(OPERATORS) and plan.operators in (None, ("all",)):
        return facts.for_lack_of(OPERATORS, "ClusterOperators")
    if unseen := facts.unseen(OPERATORS):
        return unseen
    if not (wanted := wanted_operators(facts, plan)):
        return fails(Why.NO_OPERATOR, "the cluster lists no ClusterOperator", "")
    verdicts = [_of_one_operator(facts, plan, name, each) for each in wanted]
    if problems := [problem for each in verdicts for problem in each.problems]:
        return holds_unless(problems)._replace(of_others=all(each.of_others or each.holds_so_far for each in verdicts))
    weakest = max(verdicts, key=lambda each: (each.is_unknown, each.in_part, each.of_others))
    return weakest._replace(of_others=any(each.of_others for each in verdicts))


def _of_one_operator(facts: Facts, plan: Plan, name: str, operator: str) -> Verdict:
    if operator not in facts.all(OPERATORS):
        return facts.missing(Why.NO_OPERATOR, f"there is no ClusterOperator {operator}", operator)
    if _waits_for_a_release(facts, plan, name, operator):
        return unproven(Gap.WORKERS_HELD, in_part=True)
    if not (found := complaints(facts.all(OPERATORS)[operator])):
        return HOLDS
    verdict = fails(Why.UNHEALTHY, f"{operator}: {describe_condition(found[0])}", Complaints(operator, found))
    if operator != "network" or name == CLUSTER or not network_complaints.is_blameless(facts, name):
        return verdict
    if others := network_complaints.blamed_nodes(facts, plan):
        verdict = holds_with(f"the network operator is unhealthy only because of other nodes: {others}")
    return verdict._replace(of_others=True)


def waits_for_a_worker(facts: Facts, operator: str, is_held: Callable[[str], bool] = lambda name: False) -> bool:
    """It is Progressing only for Deployments, and there is no worker that may run them."""
    lines = text(condition(facts.all(OPERATORS).get(operator), "Progressing"), "message").splitlines()
    if not lines or not all(line.startswith('Deployment "') for line in lines):
        return False
    return not any(
        (not is_control_plane(node) or "node-role.kubernetes.io/worker" in labels_of(node))
        and is_true(node, "Ready")
        and not is_cordoned(node)
        and not is_held(name)
        for name, node in facts.all(NODES).items()
    )


def _waits_for_a_release(facts: Facts, plan: Plan, name: str, operator: str) -> bool:
    """A pass that waited for it would never come. Once released, a node must not be held again for it either."""

    def was_held(node: str) -> bool:
        return bool(holds_among(facts.node(node), plan.holds) or facts.answer(HOLDING, node))

    if not plan.holds or not was_held(name):
        return False
    kinds = [each["type"] for each in complaints(facts.all(OPERATORS)[operator])]
    return kinds == ["Progressing"] and waits_for_a_worker(facts, operator, was_held)


@lead(Why.UNHEALTHY)
def to_the_nodes_that_upset_it(case: Case, problem: Problem) -> Iterator[tuple[str, Problem]]:
    """An operator names no node, so look for the one that it is waiting on."""
    facts, plan = case.facts, case.plan
    if problem.subject.operator == "machine-config":
        yield from stuck_updates(case, nodes_in_update(facts))
    if problem.subject.operator != "network" or facts.unseen(NODES, DAEMONSETS):
        return
    if case.node:
        yield from ((case.name, each) for each in pod_problems(network.required_pods(facts, plan, case.name)))
    for name in _lagging_bystanders(facts, plan):
        found = live(facts, plan, name).problems if not is_true(facts.node(name), "Ready") else ()
        required = network.required_pods(facts, plan, name)
        for each in found or network.network(facts, plan, name).problems or pod_problems(required):
            yield name, each


def _lagging_bystanders(facts: Facts, plan: Plan) -> list[str]:
    """The run's own nodes have findings of their own."""

    def find() -> list[str]:
        lagging = {
            name
            for key in network.network_daemonsets(facts, plan)
            for name in network_complaints.lagging_nodes(facts, key)
        }
        return sorted(lagging - facts.subjects, key=natural)[:MOST_OTHER_NODES]

    return facts.memo("lagging bystanders", (*network_complaints.INPUTS, "subjects"), find)


def nodes_in_update(facts: Facts) -> set[str]:
    def is_in_update(name: str) -> bool:
        node = facts.node(name)
        return is_cordoned(node) or pools.is_degraded(node) or pools.awaits_drain(node)

    return set(facts.for_each_node("in update", (), is_in_update))


@cause(
    "operator-missing",
    Rank(Stage.CLUSTER, 1),
    Why.NO_OPERATOR,
    means="A ClusterOperator does not exist.",
    advice="Check its name in `operators`.",
    of_cluster=True,
)
def operator_missing(case: Case, problem: Problem) -> Iterator[Finding]:
    name = problem.subject
    yield Finding(problem.message, command="oc get clusteroperators", object=f"clusteroperator/{name}", topic=name)


@cause(
    "operator-flapping",
    Rank(Stage.CLUSTER, 3),
    Why.UNHEALTHY,
    means="An operator flipped three times or more.",
    advice="Read the flips in the timeline, and the findings above this one.",
    of_cluster=True,
)
def operator_flapping(case: Case, problem: Problem) -> Iterator[Finding]:
    name = problem.subject.operator
    if (flips := case.facts.operator_flips.get(name, 0)) >= FLAPPING_FLIPS:
        said = case.facts.last_complaint[name]
        yield _about(case, name, f"{name} flipped {flips} times; lately {said}", said)


@cause(
    "operator-degraded",
    Rank(Stage.CLUSTER, 4),
    Why.UNHEALTHY,
    means="An operator is Degraded, or Failing.",
    advice="Read its message and its log.",
    of_cluster=True,
)
def operator_degraded(case: Case, problem: Problem) -> Iterator[Finding]:
    return _conditions(case, problem.subject, "Degraded", "Failing")


@cause(
    "operator-unavailable",
    Rank(Stage.CLUSTER, 5),
    Why.UNHEALTHY,
    means="An operator is not Available.",
    advice="Read its message and its log.",
    of_cluster=True,
)
def operator_unavailable(case: Case, problem: Problem) -> Iterator[Finding]:
    return _conditions(case, problem.subject, "Available")


@cause(
    "operator-progressing",
    Rank(Stage.CLUSTER, 6),
    Why.UNHEALTHY,
    means="An operator is still rolling something out.",
    advice="Look at what its message names.",
    of_cluster=True,
    outlook=Outlook.NORMAL,
)
def operator_progressing(case: Case, problem: Problem) -> Iterator[Finding]:
    return _conditions(case, problem.subject, "Progressing")


def _conditions(case: Case, unhealthy: Complaints, *kinds: str) -> Iterator[Finding]:
    for found in unhealthy.conditions:
        if text(found, "type") in kinds:
            said = describe_condition(found)
            yield _about(case, unhealthy.operator, f"{unhealthy.operator}: {said}", said, changed_at(found))


def _about(case: Case, name: str, message: str, said: str, since: str | None = None) -> Finding:
    return Finding(
        message,
        command=case.command("describe", "clusteroperator", name),
        object=f"clusteroperator/{name}",
        evidence=said,
        since=since,
        topic=name,
    )
