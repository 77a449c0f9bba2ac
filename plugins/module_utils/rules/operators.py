# SPDX-License-Identifier: GPL-3.0-or-later
"""The `operators` check, and whose fault it is when the network operator complains."""

from __future__ import annotations

import re

from ..text import some
from .daemonsets import is_current, pods_of, should_run
from .machine_config import pool_health
from .network import PLACEMENT, pod_stream
from .objects import Obj, condition, describe_condition, is_true, text
from .plan import CLUSTER, Plan
from .pods import is_serving
from .snapshot import DAEMONSETS, NODES, OPERATORS, POOLS, VERSIONS, Snapshot
from .verdict import HOLDS, Verdict, fails, holds_with, skip

# The name has a leading slash from OpenShift 4.11 on.
_NAMED_DAEMONSET = re.compile(r'DaemonSet "/?([^"/]+/[^"/]+)"')


def operators(snap: Snapshot, plan: Plan, name: str) -> Verdict:
    if plan.operators == ():
        return skip("no operator was asked for")
    if snap.lacks(OPERATORS) and plan.operators in (None, ("all",)):
        return skip("the cluster has no ClusterOperators")
    if blind := snap.blind(OPERATORS):
        return blind
    wanted, verdict = wanted_operators(snap, plan), HOLDS
    if not wanted:
        return fails("the cluster lists no ClusterOperator")
    for operator in wanted:
        obj = snap.all(OPERATORS).get(operator)
        if obj is None:
            return snap.missing(f"there is no ClusterOperator {operator}")
        if found := complaints(obj):
            others = others_to_blame(snap, obj, name) if operator == "network" and name != CLUSTER else None
            if not others:
                return fails(f"{operator}: {describe_condition(found[0])}")
            verdict = holds_with(f"the network operator is unhealthy only because of other nodes: {some(others)}")
    return verdict


def cluster_version(snap: Snapshot, plan: Plan, name: str) -> Verdict:
    if blind := snap.blind(VERSIONS):
        return blind
    version = snap.all(VERSIONS).get("version")
    if version is None:
        return (
            skip("the cluster has no ClusterVersion")
            if snap.lacks(VERSIONS) and snap.lacks(OPERATORS)
            else fails("there is no ClusterVersion")
        )
    found = complaints(version)
    return fails(describe_condition(found[0])) if found else HOLDS


def pools(snap: Snapshot, plan: Plan, name: str) -> Verdict:
    if snap.lacks(POOLS) and plan.pools == ("all",):
        return skip("the cluster has no MachineConfigPools")
    if blind := snap.blind(POOLS):
        return blind
    verdicts = pool_verdicts(snap, plan)
    for pool, verdict in verdicts.items():
        if not verdict.holds:
            return fails(f"{pool}: {verdict.reason}")
    if not verdicts:
        return fails("the cluster lists no MachineConfigPool")
    return holds_with("; ".join(verdict.warning for verdict in verdicts.values() if verdict.warning))


def pool_verdicts(snap: Snapshot, plan: Plan) -> dict[str, Verdict]:
    found = snap.all(POOLS)
    wanted = sorted(found) if plan.pools == ("all",) else plan.pools
    return {pool: pool_health(found[pool]) if pool in found else fails("there is no such pool") for pool in wanted}


def wanted_operators(snap: Snapshot, plan: Plan) -> list[str]:
    if "operators" not in plan.checks:
        return []
    if plan.operators is None:
        return ["network"] if snap.all(OPERATORS) or snap.sight(OPERATORS).state == "current" else []
    return sorted({*snap.all(OPERATORS), *snap.operator_flips}) if plan.operators == ("all",) else list(plan.operators)


def complaints(operator: Obj) -> list[Obj]:
    """The conditions that make an operator or the ClusterVersion unhealthy, gravest first."""
    found = []
    # `Failing` is the old name of Degraded, and still the ClusterVersion's.
    degraded = condition(operator, "Failing") if is_true(operator, "Failing") else condition(operator, "Degraded")
    for kind, healthy, seen in (
        ("Degraded", "False", degraded or condition(operator, "Failing")),
        ("Available", "True", condition(operator, "Available")),
        ("Progressing", "False", condition(operator, "Progressing")),
    ):
        if seen.get("status") != healthy:
            found.append(seen or {"type": kind, "status": "Unknown", "message": "the condition is missing"})
    return sorted(found, key=lambda each: each.get("status") not in ("True", "False"))


def others_to_blame(snap: Snapshot, operator: Obj, name: str) -> set[str] | None:
    """The other nodes that explain every line of the operator's complaint, or None where they do not."""
    if snap.blind(NODES, DAEMONSETS):
        return None
    blamed: set[str] = set()
    for complaint in complaints(operator):
        lines = [line for line in text(complaint, "message").splitlines() if line.strip()]
        if complaint.get("status") != "True" or not lines:
            return None
        for line in lines:
            match = _NAMED_DAEMONSET.search(line)
            daemonset = snap.all(DAEMONSETS).get(match[1]) if match else None
            if not match or not daemonset or snap.blind(pod_stream(match[1])):
                return None
            lagging = lagging_nodes(snap, match[1])
            if (
                not lagging
                or name in lagging
                or not all(is_current(daemonset, pod) for pod in pods_of(snap, daemonset, name))
            ):
                return None
            blamed |= lagging
    return blamed


def lagging_nodes(snap: Snapshot, key: str) -> frozenset[str]:
    """The nodes on which a DaemonSet has a missing or unready pod."""

    def find() -> frozenset[str]:
        daemonset, lagging = snap.all(DAEMONSETS).get(key, {}), set()
        for name, node in snap.all(NODES).items():
            pods = pods_of(snap, daemonset, name)
            if not all(map(is_serving, pods)) or (not pods and should_run(snap, daemonset, node)):
                lagging.add(name)
        return frozenset(lagging)

    return snap.memo(("lagging", key), PLACEMENT, find)
