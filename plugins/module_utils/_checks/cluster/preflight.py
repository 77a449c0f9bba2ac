# SPDX-License-Identifier: GPL-3.0-or-later
"""What would fail a scaleup, and can be known before any host is touched."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ..._model.finding import Finding, Rank, Severity, Stage
from ..._model.identity import is_same_machine, machine_id
from ..._model.names import is_valid_name, short_name
from ..._model.nodes import boot_id, is_control_plane, is_cordoned, is_dead
from ..._model.objects import condition, is_true, labels_of, parse_time, text
from ..._model.streams import NODES, OPERATORS
from ..._rules.case import Case
from ..._rules.registry import On, cause
from . import network_complaints

# Hosts take minutes to install, so an operator that has only just begun Progressing is no reason to stop.
SETTLING_TIME = 600.0
_RENAME = "Give the host a name of its own, or set nodegate_node_name to the name that its kubelet uses"


@cause(
    "node-name-duplicate",
    Rank(Stage.NAMES, 1),
    On.PREFLIGHT,
    means="Preflight: several hosts would join under one name.",
    advice="Give each host its own name.",
)
def node_name_duplicate(case: Case) -> Iterator[Finding]:
    for name, count in Counter(filter(_is_possible, case.run.new_names)).items():
        if count > 1:
            yield Finding(f"{count} hosts would join as {name}", _RENAME, f"node/{name}", node=name)


@cause(
    "node-name-invalid",
    Rank(Stage.NAMES, 2),
    On.PREFLIGHT,
    means="Preflight: the name is no DNS name, or is `localhost`.",
    advice="Set the host's name, or `nodegate_node_name`.",
)
def node_name_invalid(case: Case) -> Iterator[Finding]:
    for name in case.run.new_names:
        if not _is_possible(name):
            yield Finding(f"{name!r} cannot be a node's name", _RENAME, f"node/{name}", node=name)


@cause(
    "node-already-live",
    Rank(Stage.NAMES, 3),
    On.PREFLIGHT,
    means="Preflight: a live Node has this name. The message says whether it is this host's.",
    advice="If it is, set `nodegate_resume`. If not, give the host another name.",
)
def node_already_live(case: Case) -> Iterator[Finding]:
    for name in _names_of_live_nodes(case):
        host, node = case.plan.target(name), case.facts.node(name)
        if is_same_machine(case.facts, name, host):
            if case.plan.resume:
                continue
            message = f"this host has joined already, as the Node {name}"
            hint = "To gate it and install only the other hosts, add -e nodegate_resume=true"
        elif (host.boot_id and boot_id(node)) or (host.machine_id and machine_id(node)):
            message, hint = f"the Node {name} is alive and is another machine, so its name is not handed out", _RENAME
        else:
            message = f"the Node {name} is alive, and no machine ID or boot ID shows that it is this host's"
            hint = "If it is, make the host answer over SSH and add -e nodegate_resume=true. If not, rename the host"
        yield Finding(message, hint, f"node/{name}", node=name)


def joined(case: Case) -> list[str]:
    """The names under which their own hosts have joined already."""
    return [name for name in _names_of_live_nodes(case) if is_same_machine(case.facts, name, case.plan.target(name))]


def _names_of_live_nodes(case: Case) -> list[str]:
    names = filter(_is_possible, dict.fromkeys(case.run.new_names))
    return [name for name in names if case.facts.node(name) and not is_dead(case.facts, name)]


def softened(case: Case, finding: Finding) -> Finding:
    """An operator's trouble is only a warning where the gate would excuse it, or where the scaleup cures it."""
    if finding.topic == "network" and (others := network_complaints.other_nodes(case.facts, case.plan, case.name)):
        note = f" (the network operator is unhealthy only because of other nodes: {others})"
    elif finding.code != "operator-progressing":
        return finding
    elif _waits_for_a_worker(case, finding.topic):
        note = " (the cluster has no worker to run it on yet)"
    elif case.facts.now - (parse_time(finding.since or "") or 0) < SETTLING_TIME:
        note = ""
    else:
        return finding
    return replace(finding, severity=Severity.WARNING, message=finding.message + note)


def _waits_for_a_worker(case: Case, operator: str) -> bool:
    has_worker = any(
        (not is_control_plane(node) or "node-role.kubernetes.io/worker" in labels_of(node))
        and is_true(node, "Ready")
        and not is_cordoned(node)
        for node in case.facts.all(NODES).values()
    )
    lines = text(condition(case.facts.all(OPERATORS).get(operator), "Progressing"), "message").splitlines()
    return not has_worker and bool(lines) and all(line.startswith('Deployment "') for line in lines)


def _is_possible(name: str) -> bool:
    return is_valid_name(name) and short_name(name) != "localhost"
