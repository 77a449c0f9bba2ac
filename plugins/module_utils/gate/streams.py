# SPDX-License-Identifier: GPL-3.0-or-later
"""Which lists and watches a run needs. Their number does not grow with the number of nodes."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum

from ..rules import machine_config
from ..rules.network import network_daemonsets, pod_stream
from ..rules.node import is_cordoned
from ..rules.plan import CLUSTER, Plan
from ..rules.snapshot import (
    API_ENDPOINTS,
    API_SERVICE,
    CSRS,
    DAEMONSETS,
    LEASES,
    NODES,
    OPERATORS,
    POOLS,
    VERSIONS,
    Snapshot,
    Stream,
    node_pods_stream,
)

MOST_DRAINS_FOLLOWED = 20


class Use(Enum):
    VITAL = "a verdict rests on it"
    HELPFUL = "it shows progress or explains a failure"
    ONCE = "one list is enough, and none will do"


def wanted_streams(snap: Snapshot, plan: Plan, names: Iterable[str]) -> dict[Stream, Use]:
    wanted: dict[Stream, Use] = {VERSIONS: Use.VITAL if plan.cluster_version else Use.ONCE}
    nodes, checks = plan.waits_for_nodes, plan.checks
    operators = "operators" in checks and plan.operators != ()

    def want(stream: Stream, vital: object, helpful: object = False) -> None:
        if vital or helpful:
            wanted[stream] = Use.VITAL if vital else Use.HELPFUL

    want(NODES, nodes, True)
    want(LEASES, "live" in checks or plan.approves, nodes)
    want(CSRS, plan.approves or (snap.cannot_probe and "serving" in checks), nodes)
    want(OPERATORS, operators or "network" in checks or plan.require)
    want(POOLS, "machine_config" in checks or plan.pools)
    want(DAEMONSETS, "network" in checks, operators)
    if plan.approves:
        wanted.update({API_SERVICE: Use.ONCE, API_ENDPOINTS: Use.ONCE})
    if "machine_config" in checks and machine_config.DAEMON in snap.all(DAEMONSETS):
        want(pod_stream(machine_config.DAEMON), False, True)
        want(Stream("events", machine_config.NAMESPACE), False, True)
    for pods in map(pod_stream, network_daemonsets(snap, plan) if DAEMONSETS in wanted else ()):
        want(pods, "network" in checks, True)
        want(Stream("events", pods.namespace), False, True)
        if snap.all(OPERATORS):
            wanted[Stream("namespaces", field=f"metadata.name={pods.namespace}")] = Use.ONCE
    for name in draining_nodes(snap)[:MOST_DRAINS_FOLLOWED]:
        want(node_pods_stream(name), False, True)
    # `require` sees all pods of a node, and the API can select those for only one node at a time.
    for name in names if plan.require else ():
        want(node_pods_stream(name), name != CLUSTER)
    return wanted


def draining_nodes(snap: Snapshot) -> list[str]:
    return [name for name, node in snap.all(NODES).items() if is_cordoned(node) and machine_config.is_updating(node)]
