# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `machine_config`: the node runs the config that its pool wants, and no drain is coming."""

from __future__ import annotations

from collections.abc import Iterator
from enum import auto

from ..._model.facts import Facts
from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.gaps import Gap
from ..._model.join_steps import Step
from ..._model.nodes import boot_id, is_cordoned
from ..._model.objects import Obj, is_true, name_of, number
from ..._model.plan import Plan
from ..._model.streams import DAEMONSETS, POOLS, Stream, Visibility
from ..._model.text import natural, some
from ..._model.verdict import (
    HOLDS,
    Problem,
    Reason,
    Verdict,
    fails,
    holds_unless,
    holds_with,
    not_applicable,
    unknown,
    unproven,
)
from ..._rules.case import Case
from ..._rules.registry import Needs, Streams, cause, check, lead
from ..node.health import live
from ..node.taints import schedulable
from ..pods.daemonsets import RequiredPod, pods_of
from ..pods.pod_causes import pod_problems
from ..pods.pod_progress import is_pulling, pod_steps
from . import drain, pools
from .pools import noted

_READ_THE_DAEMON = "Read the log of the pod that this shows"
MOST_OTHER_NODES = 5


class Why(Reason):
    NO_POOL = auto()
    SEVERAL_POOLS = auto()
    DAEMON_NOT_RUN = auto()
    UPDATING = auto()
    DEGRADED = auto()
    WAITS_ITS_TURN = auto()  # the subject is the pool


def _of_the_daemon(kind: str) -> Streams:
    stream = Stream(kind, pools.NAMESPACE)
    return Streams(kind, lambda facts, plan: [stream] if pools.DAEMON in facts.all(DAEMONSETS) else [])


def _daemon(facts: Facts, name: str) -> list[RequiredPod]:
    daemonset = facts.all(DAEMONSETS).get(pools.DAEMON)
    return [RequiredPod(pools.DAEMON, daemonset, pods_of(facts, daemonset, name))] if daemonset else []


def steps(facts: Facts, plan: Plan, name: str) -> Iterator[str]:
    """Its own update and, while it waits its turn, that of the nodes ahead of it."""
    yield from pools.update_steps(facts.node(name))
    yield from pod_steps(facts, _daemon(facts, name))
    verdict = machine_config(facts, plan, name)
    if verdict.reason is Why.WAITS_ITS_TURN:
        yield from pool_steps(facts, verdict.problems[0].subject)


def pool_steps(facts: Facts, pool: Obj) -> list[str]:
    def find() -> list[str]:
        # With the total, a count that fell when a Node was deleted is new again when it rises.
        updated, total = (number(pool, "status", key) for key in ("updatedMachineCount", "machineCount"))
        found = [f"the pool {name_of(pool)} has {updated} of {total} machines on {pools.pool_config(pool)}"]
        for name in pools.holders(facts, pool):
            node = facts.node(name)
            if pools.is_updating(node) or is_cordoned(node):
                target = pools.update_target(node)
                found += [f"{name}, on its way to {target}: {step}" for step in pools.update_steps(node)]
        return found

    return facts.memo(("pool steps", name_of(pool)), ("nodes", POOLS.kind), find)


@check(
    "machine_config",
    60,
    "Its current config, its desired config and its pool's agree, the state is `Done`, and it has no "
    "`UpdateInProgress` taint. Its pool is not building a first OS image. Behind a paused pool, or with `upgrading`, "
    "`Done` on its desired config holds, with a notice.",
    needs=Needs(vital=(POOLS,), helpful=(_of_the_daemon("pods"), _of_the_daemon("events"), drain.DRAINING_PODS)),
    steps=steps,
    excused=lambda facts, plan, name: is_pulling(facts, _daemon(facts, name)),
)
def machine_config(facts: Facts, plan: Plan, name: str) -> Verdict:
    node = facts.node(name)
    if facts.status(POOLS).state is Visibility.NEVER_HELD and noted(node, "currentConfig"):
        return _without_its_pool(node)
    if facts.lacks(POOLS):
        return facts.for_lack_of(POOLS, "MachineConfigPools")
    own = pools.pools_of(facts, name)
    if not own and facts.from_files and noted(node, "currentConfig"):
        return unknown("there is no pool for it in the source")
    if not own and name in facts.was_in_pool:
        return fails(Why.NO_POOL, "its pool no longer selects it")
    if not own:
        return not_applicable("no pool selects the node")
    if len(own) > 1:
        return fails(Why.SEVERAL_POOLS, f"several custom pools select it: {some(map(name_of, own))}")
    if problems := list(_own_problems(node)):
        return holds_unless(problems)
    pool, current, wanted = own[0], noted(node, "currentConfig"), pools.pool_config(own[0])
    awaits_image = pools.is_building_an_image(pool) and not noted(node, "currentImage")
    if current == wanted and not pools.is_marked_for_update(node) and not awaits_image:
        return HOLDS
    if pools.is_paused(pool):
        return holds_with(f"behind the paused pool {name_of(pool)}, which wants {wanted}")
    if plan.upgrading:
        return holds_with(f"upgraded, and yet to take {wanted} when its turn in the pool {name_of(pool)} comes")
    if current == wanted and awaits_image:
        message = f"the pool {name_of(pool)} is building its first OS image, and will then drain the node for it"
    elif current == wanted:
        message = f"it is tainted UpdateInProgress, so the pool {name_of(pool)} is about to drain it"
    else:
        message = f"it has {current}, and the pool {name_of(pool)} wants {wanted}"
    return fails(Why.WAITS_ITS_TURN, message, pool)


def _without_its_pool(node: Obj) -> Verdict:
    if problems := list(_own_problems(node)):
        return holds_unless(problems)
    if pools.is_marked_for_update(node):
        return fails(Why.UPDATING, "it is tainted UpdateInProgress, so its pool is about to drain it")
    return unproven(Gap.NOT_IN_FILES, "these files hold the Node's config, and not its pool's", in_part=True)


def _own_problems(node: Obj) -> Iterator[Problem]:
    current, desired, state = (noted(node, key) for key in ("currentConfig", "desiredConfig", "state"))
    reason = Why.DEGRADED if pools.is_degraded(node) else Why.UPDATING
    if not current or not desired:
        yield Problem(
            reason if pools.is_degraded(node) else Why.DAEMON_NOT_RUN, "the machine config daemon has not run on it yet"
        )
    elif pools.is_updating(node):
        target = noted(node, "desiredImage") or desired
        yield Problem(reason, f"it is moving from {current} to {target}, state {state or 'unset'}")
    elif state != "Done":
        yield Problem(reason, f"its state is {state or 'unset'}")


@lead(Why.DAEMON_NOT_RUN, Why.UPDATING, Why.DEGRADED)
def to_the_daemon_and_the_drain(case: Case, problem: Problem) -> Iterator[tuple[str, Problem]]:
    unready = [each for each in _daemon(case.facts, case.name) if each.pods and not each.met]
    for found in (*pod_problems([], unready), *drain.problems(case.facts, case.name)):
        yield case.name, found


@lead(Why.WAITS_ITS_TURN)
def to_the_nodes_ahead(case: Case, problem: Problem) -> Iterator[tuple[str, Problem]]:
    return stuck_updates(case, pools.holders(case.facts, problem.subject).keys() - case.facts.subjects)


def stuck_updates(case: Case, names: set[str]) -> Iterator[tuple[str, Problem]]:
    """What is wrong with the update of other nodes."""
    for name in sorted(names - {case.name}, key=natural)[:MOST_OTHER_NODES]:
        node = case.facts.node(name)
        found = [
            *drain.problems(case.facts, name),
            *(each for each in _own_problems(node) if each.reason is Why.DEGRADED),
        ]
        if not is_true(node, "Ready") and boot_id(node):
            found += live(case.facts, case.plan, name).problems
        if found and is_cordoned(node):
            found += schedulable(case.facts, case.plan, name).problems[:1]
        yield from ((name, each) for each in found)


@cause(
    "machine-config-degraded",
    Rank(Stage.READINESS, 4),
    Why.DEGRADED,
    Why.SEVERAL_POOLS,
    means="The machine config daemon gave up, or several custom pools select the node.",
    advice="Read the daemon's log, or correct the node's labels.",
    steps=(Step.MACHINE_CONFIG, Step.IMAGES),
    says_why=True,
)
def machine_config_degraded(case: Case, problem: Problem) -> Iterator[Finding]:
    state, reason = noted(case.node, "state"), noted(case.node, "reason")
    if problem.reason is Why.SEVERAL_POOLS:
        yield Finding(
            problem.message,
            _READ_THE_DAEMON,
            command=_pods_of_the_daemon(case),
            evidence=problem.message,
            outlook=Outlook.LASTING,
        )
    else:
        # The daemon tries again after Degraded, and never after Unreconcilable.
        outlook = Outlook.LASTING if state == "Unreconcilable" else None
        yield Finding(
            f"its config state is {state}",
            _READ_THE_DAEMON,
            command=_pods_of_the_daemon(case),
            evidence=reason,
            quote=reason,
            outlook=outlook,
        )


@cause(
    "machine-config-pending",
    Rank(Stage.READINESS, 5),
    Why.NO_POOL,
    Why.DAEMON_NOT_RUN,
    Why.UPDATING,
    Why.WAITS_ITS_TURN,
    means="The node does not have its pool's config yet. The message names the node that holds the pool up.",
    advice="Look at that node, or read the daemon's log.",
    outlook=Outlook.NORMAL,
    steps=(Step.MACHINE_CONFIG,),
)
def machine_config_pending(case: Case, problem: Problem) -> Iterator[Finding]:
    ahead = pools.holders(case.facts, problem.subject) if problem.reason is Why.WAITS_ITS_TURN else {}
    ahead.pop(case.name, None)
    if ahead:
        message = f"{problem.message}; the pool is held by {some(f'{name} ({why})' for name, why in ahead.items())}"
        yield Finding(
            message, command=case.command("describe", "node", min(ahead, key=natural)), evidence=problem.message
        )
    else:
        yield Finding(problem.message, _READ_THE_DAEMON, command=_pods_of_the_daemon(case), evidence=problem.message)


def _pods_of_the_daemon(case: Case) -> str:
    return case.command("get", "pods", "-n", pools.NAMESPACE, "--field-selector", f"spec.nodeName={case.name}")
