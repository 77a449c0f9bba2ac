# SPDX-License-Identifier: GPL-3.0-or-later
"""What an audit says of Machines and their sets, and of workers that are not RHCOS."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._model.finding import Finding, Outlook, Rank, Severity, Stage
from .._model.machines import (
    BARE_METAL_HOSTS,
    MACHINES,
    MACHINESETS,
    linked_node,
    machines_by_set,
    phase_of,
    replicas_of,
)
from .._model.nodes import node_info
from .._model.objects import Obj, is_terminating, name_of, number, text
from .._model.plan import CLUSTER
from .._model.streams import NODES, VERSIONS, Stream
from .._model.text import plural
from .._rules.case import Case
from .._rules.registry import Needs, On, Streams, cause, rule
from . import provider
from .causes import about_set, failure_of, why_no_node


def _for_a_whole_cluster(stream: Stream) -> Streams:
    return Streams(stream.kind, lambda facts, plan: [stream] if plan.selector == [] else [])


def _to_explain(stream: Stream) -> Streams:
    return Streams(stream.kind, lambda facts, plan: provider.streams_to_explain(stream, facts.all(MACHINES).values()))


@rule(
    On.AUDIT,
    needs=Needs(
        once=(
            *map(_for_a_whole_cluster, (MACHINES, MACHINESETS)),
            *map(_to_explain, (BARE_METAL_HOSTS, provider.MACHINE_EVENTS)),
        )
    ),
)
def machines_without_nodes(case: Case) -> Iterator[Finding]:
    for machine in case.facts.all(MACHINES).values() if case.name == CLUSTER else ():
        if finding := _trouble_of(case, machine):
            severity = Severity.INFO if finding.outlook is Outlook.NORMAL else Severity.WARNING
            yield replace(finding, severity=severity, topic=name_of(machine))


@rule(On.AUDIT, code="machineset-short")
def short_sets(case: Case) -> Iterator[Finding]:
    facts = case.facts
    for found in facts.all(MACHINESETS).values() if case.name == CLUSTER and not facts.unseen(MACHINES) else ():
        name, wanted = name_of(found), replicas_of(found)
        machines = machines_by_set(facts).get(name, [])
        troubles = list(filter(None, (_trouble_of(case, machine) for machine in machines)))
        # Files may lack a Machine that the cluster had, which the set's own count shows.
        joined = max(len(machines) - len(troubles), number(found, "status", "readyReplicas") if facts.from_files else 0)
        if joined < wanted:
            is_growing = len(machines) >= wanted and all(each.outlook is Outlook.NORMAL for each in troubles)
            finding = about_set(case, name, f"the MachineSet {name} has {joined} of {plural(wanted, 'node')}")
            yield replace(finding, severity=Severity.INFO if is_growing else Severity.WARNING)


@cause(
    "rhel-worker-blocks-upgrade",
    Rank(Stage.AHEAD, 20),
    On.AUDIT,
    means="Audit: on 4.18, a worker runs RHEL. 4.19 takes only RHCOS.",
    advice="Add an RHCOS worker with a MachineSet or `oc adm node-image`, then drain and delete this node.",
    severity=Severity.WARNING,
)
def rhel_worker_blocks_upgrade(case: Case) -> Iterator[Finding]:
    version = text(case.facts.all(VERSIONS).get("version"), "status", "desired", "version")
    system = node_info(case.node, "osImage")
    if version.startswith("4.18.") and system.startswith("Red Hat Enterprise Linux") and "CoreOS" not in system:
        yield Finding(f"it runs {system}, and must be replaced by an RHCOS worker before 4.19", evidence=system)


def _trouble_of(case: Case, machine: Obj) -> Finding | None:
    facts, node = case.facts, linked_node(machine)
    if is_terminating(machine):
        return None
    if phase_of(machine) == "Failed":
        return replace(failure_of(case, machine), code="machine-failed")
    if not node:
        return replace(why_no_node(case, machine), code="machine-not-joining")
    if facts.node(node) or facts.from_files or facts.unseen(NODES):
        return None
    message = f"the Machine {name_of(machine)} has lost its Node {node}"
    hint = "Restart its kubelet, or delete the Machine so that its set makes another"
    return Finding(message, hint, f"machine/{name_of(machine)}", code="machine-not-joining")
