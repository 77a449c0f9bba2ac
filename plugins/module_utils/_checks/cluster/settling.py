# SPDX-License-Identifier: GPL-3.0-or-later
"""The checks of the cluster as a whole that an option asks for: its version, its pools, and nodes that must go."""

from __future__ import annotations

from collections.abc import Iterator
from enum import auto

from ..._model.facts import Facts
from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.labels import matches_all
from ..._model.objects import (
    Obj,
    condition,
    describe_condition,
    is_terminating,
    is_true,
    labels_of,
    name_of,
    number,
    text,
)
from ..._model.operators import complaints
from ..._model.plan import Plan
from ..._model.streams import NODES, OPERATORS, POOLS, VERSIONS
from ..._model.text import some
from ..._model.verdict import HOLDS, Problem, Reason, Verdict, fails, holds_unless, holds_with, not_applicable
from ..._rules.case import Case, changed_at
from ..._rules.registry import Needs, Scope, cause, check, lead, rule
from ..machine_config import drain
from ..machine_config.config import pool_steps, stuck_updates
from ..machine_config.pools import holders, is_paused, pool_config
from ..node import joining  # noqa: F401  (it declares node-name-mismatch)
from .operators import nodes_in_update


class Why(Reason):
    VERSION_UNSETTLED = auto()  # the subject is the condition
    POOL_DEGRADED = auto()  # the subject of this and the next is the pool's name
    POOL_UPDATING = auto()
    NODES_REMAIN = auto()
    NAME_DIFFERS = auto()  # the subject is the Node's name


@check(
    "cluster_version",
    110,
    "With `cluster_version`: the ClusterVersion is Available, not Progressing and not Failing.",
    scope=Scope.CLUSTER,
    only_if=lambda plan: plan.cluster_version,
    needs=Needs(vital=(VERSIONS,)),
)
def cluster_version(facts: Facts, plan: Plan, name: str) -> Verdict:
    version = facts.all(VERSIONS).get("version")
    if version is None and facts.lacks(VERSIONS) and facts.lacks(OPERATORS):
        return not_applicable("the cluster has no ClusterVersion")
    if version is None:
        return fails(Why.VERSION_UNSETTLED, "there is no ClusterVersion", {})
    return holds_unless(
        Problem(Why.VERSION_UNSETTLED, describe_condition(each), each) for each in complaints(version)[:1]
    )


@check(
    "pools",
    120,
    "With `pools`: each MachineConfigPool is updated, with all its machines ready. A paused one holds, with a notice.",
    scope=Scope.CLUSTER,
    only_if=lambda plan: plan.pools,
    needs=Needs(vital=(POOLS,), helpful=(drain.DRAINING_PODS,)),
    steps=lambda facts, plan, name: [step for pool in facts.all(POOLS).values() for step in pool_steps(facts, pool)],
)
def pools(facts: Facts, plan: Plan, name: str) -> Verdict:
    if facts.lacks(POOLS) and plan.pools == ("all",):
        return facts.for_lack_of(POOLS, "MachineConfigPools")
    found = facts.all(POOLS)
    wanted = sorted(found) if plan.pools == ("all",) else plan.pools
    if not wanted:
        return fails(Why.POOL_UPDATING, "the cluster lists no MachineConfigPool", "")
    verdicts = [
        _pool_health(found[each]) if each in found else fails(Why.POOL_UPDATING, f"{each}: there is no such pool", each)
        for each in wanted
    ]
    if problems := [problem for verdict in verdicts for problem in verdict.problems]:
        return holds_unless(problems)
    return holds_with("; ".join(verdict.notice for verdict in verdicts if verdict.notice))


def _pool_health(pool: Obj) -> Verdict:
    name = name_of(pool)
    if is_true(pool, "Degraded"):
        kind = next(kind for kind in ("NodeDegraded", "RenderDegraded", "Degraded") if is_true(pool, kind))
        return fails(Why.POOL_DEGRADED, f"{name}: {describe_condition(condition(pool, kind))}", name)
    if number(pool, "status", "observedGeneration") < number(pool, "metadata", "generation"):
        return fails(Why.POOL_UPDATING, f"{name}: its controller has yet to see its latest change", name)
    total, ready, updated = (
        number(pool, "status", f"{what}Count") for what in ("machine", "readyMachine", "updatedMachine")
    )
    rolled_out = text(pool, "status", "configuration", "name") == pool_config(pool)
    if is_true(pool, "Updated") and rolled_out and not is_true(pool, "Updating") and ready == total:
        return HOLDS
    if is_paused(pool) and not number(pool, "status", "unavailableMachineCount"):
        return holds_with(f"the pool {name} is paused with {updated} of {total} machines updated")
    return fails(Why.POOL_UPDATING, f"{name}: {ready} of {total} machines ready, {updated} updated", name)


def _remaining(facts: Facts, plan: Plan) -> list[str]:
    return [
        name
        for name, node in facts.all(NODES).items()
        if name in plan.nodes_gone
        or (plan.selector_gone is not None and matches_all(plan.selector_gone, labels_of(node)))
    ]


@check(
    "nodes_gone",
    130,
    "With `nodes_gone` or `selector_gone`: no such Node is left, under the short or the long form of its name.",
    scope=Scope.CLUSTER,
    only_if=lambda plan: plan.nodes_gone or plan.selector_gone is not None,
    needs=Needs(vital=(NODES,)),
    steps=lambda facts, plan, name: [f"{len(_remaining(facts, plan))} nodes are left to go"],
)
def nodes_gone(facts: Facts, plan: Plan, name: str) -> Verdict:
    remaining = _remaining(facts, plan)
    if remaining:
        return fails(Why.NODES_REMAIN, f"these Nodes are still there: {some(remaining)}", remaining)
    return holds_unless(
        Problem(Why.NAME_DIFFERS, f"{given} is to be gone, and a Node is registered as {name}", name)
        for name in facts.all(NODES)
        for given in plan.nodes_gone
        if name.startswith(f"{given}.") or given.startswith(f"{name}.")
    )


@rule(Why.NAME_DIFFERS, code="node-name-mismatch")
def is_there_under_another_name(case: Case, problem: Problem) -> Iterator[Finding]:
    yield Finding(
        problem.message,
        "Give nodes_gone the names that the Nodes have",
        f"node/{problem.subject}",
        command=case.command("get", "nodes"),
        topic=problem.subject,
    )


@lead(Why.POOL_DEGRADED, Why.POOL_UPDATING)
def to_the_nodes_that_hold_it(case: Case, problem: Problem) -> Iterator[tuple[str, Problem]]:
    return stuck_updates(case, nodes_in_update(case.facts) | set(_holders(case, problem.subject)))


@cause(
    "pool-degraded",
    Rank(Stage.CLUSTER, 2),
    Why.POOL_DEGRADED,
    means="A MachineConfigPool is Degraded.",
    advice="Look at the node that it names.",
    of_cluster=True,
)
def pool_degraded(case: Case, problem: Problem) -> Iterator[Finding]:
    yield _about_pool(case, problem.subject, problem.message)


@cause(
    "pool-updating",
    Rank(Stage.CLUSTER, 7),
    Why.POOL_UPDATING,
    means="A pool has machines left to update. The message names those that hold it up.",
    advice="Look at those nodes, or allow more time.",
    of_cluster=True,
    outlook=Outlook.NORMAL,
)
def pool_updating(case: Case, problem: Problem) -> Iterator[Finding]:
    held = some(f"{name} ({why})" for name, why in _holders(case, problem.subject).items())
    yield _about_pool(case, problem.subject, f"{problem.message}; it is held by {held}" if held else problem.message)


@cause(
    "cluster-version-unsettled",
    Rank(Stage.CLUSTER, 8),
    Why.VERSION_UNSETTLED,
    means="The ClusterVersion is Progressing or Failing.",
    advice="Run `oc adm upgrade`.",
    of_cluster=True,
    outlook=Outlook.NORMAL,
)
def cluster_version_unsettled(case: Case, problem: Problem) -> Iterator[Finding]:
    said = problem.message
    yield Finding(
        said,
        command="oc adm upgrade",
        object="clusterversion/version",
        evidence=said,
        since=changed_at(problem.subject),
    )


@cause(
    "node-not-gone",
    Rank(Stage.CLUSTER, 9),
    Why.NODES_REMAIN,
    means="A Node that must be gone is still there.",
    advice="Look at its Machine, its drain and its finalizers.",
    of_cluster=True,
    outlook=Outlook.NORMAL,
)
def node_not_gone(case: Case, problem: Problem) -> Iterator[Finding]:
    deleting = [name for name in problem.subject if is_terminating(case.facts.node(name))]
    message = f"{problem.message}; being deleted: {some(deleting)}" if deleting else problem.message
    yield Finding(message, command=case.command("describe", "node", problem.subject[0]), object="nodes")


def _holders(case: Case, name: str) -> dict[str, str]:
    pool = case.facts.all(POOLS).get(name)
    return holders(case.facts, pool) if pool else {}


def _about_pool(case: Case, name: str, message: str) -> Finding:
    return Finding(
        message,
        command=case.command("describe", "machineconfigpool", name),
        object=f"machineconfigpool/{name}",
        evidence=message.removeprefix(f"{name}: "),
        topic=name,
    )
