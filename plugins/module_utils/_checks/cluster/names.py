# SPDX-License-Identifier: GPL-3.0-or-later
"""The preflight's check `names`: whether each host can join under its name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..._model.finding import Finding, Rank, Stage
from ..._model.identity import is_same_machine, machine_id
from ..._model.names import is_valid_name, short_name
from ..._model.nodes import DEAD_AFTER, boot_id, has_stopped, is_control_plane, is_dead, last_sign_of_life
from ..._model.text import span
from ..._rules.case import Case
from ..._rules.registry import Needs, On, Right, Role, cause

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
    for name in _taken_names(case):
        host, node = case.plan.target(name), case.facts.node(name)
        if has_stopped(case.facts, name) or _is_resumed(case, name):
            continue
        if is_same_machine(case.facts, name, host):
            message = f"this host has joined already, as the Node {name}"
            hint = "To gate it and install only the other hosts, add -e nodegate_resume=true"
        elif (host.boot_id and boot_id(node)) or (host.machine_id and machine_id(node)):
            message, hint = f"the Node {name} is alive and is another machine, so its name is not handed out", _RENAME
        else:
            message = f"the Node {name} is alive, and no machine ID or boot ID shows that it is this host's"
            hint = "If it is, make the host answer over SSH and add -e nodegate_resume=true. If not, rename the host"
        yield Finding(message, hint, f"node/{name}", node=name)


@cause(
    "node-dead",
    Rank(Stage.NAMES, 4),
    On.PREFLIGHT,
    means="Preflight: the Node of this name has stopped, and is in the way of the install.",
    advice="Run `scaleup` with `nodegate_replace`, which deletes it.",
    needs=Needs(rights=(Right("delete", "", "nodes", "For nodegate_replace, to delete a dead Node.", (Role.HOLD,)),)),
)
def node_dead(case: Case) -> Iterator[Finding]:
    facts = case.facts
    for name in _stopped_in_the_way(case):
        silence = span(max(facts.now - (last_sign_of_life(facts, name) or facts.now), 0))
        message = f"the Node {name} is dead: it has been silent for {silence}"
        if not is_dead(facts, name):
            message = f"the Node {name} has been silent for {silence}, and counts as dead after {span(DEAD_AFTER)}"
        if is_control_plane(facts.node(name)):
            message += "; it belongs to the control plane, and is never deleted"
            yield Finding(
                message, "Follow your platform's steps for a control-plane machine", f"node/{name}", node=name
            )
        elif not case.plan.replace:
            hint = "To delete it once it is dead and install its host, run the scaleup with -e nodegate_replace=true"
            yield Finding(message, hint, f"node/{name}", node=name)


def joined(case: Case) -> list[str]:
    """The names under which their own hosts have joined, so that these need no install."""

    def has_joined(name: str) -> bool:
        if has_stopped(case.facts, name):  # it may be rebooting
            return _is_resumed(case, name) and not is_dead(case.facts, name)
        return is_same_machine(case.facts, name, case.plan.target(name))

    return list(filter(has_joined, _taken_names(case)))


def dead(case: Case) -> list[str]:
    """The Nodes that `replace` deletes, each once it is dead."""
    return [name for name in _stopped_in_the_way(case) if not is_control_plane(case.facts.node(name))]


def _stopped_in_the_way(case: Case) -> Iterator[str]:
    """The gate lets a host take over a dead Node. Only openshift-ansible refuses that, and then `replace` is set."""
    for name in _taken_names(case):
        may_be_taken_over = case.plan.replace is None and is_dead(case.facts, name)
        if has_stopped(case.facts, name) and not may_be_taken_over and not _is_resumed(case, name):
            yield name


def _is_resumed(case: Case, name: str) -> bool:
    is_replaced = case.plan.replace and has_stopped(case.facts, name)
    return case.plan.resume and not is_replaced and is_same_machine(case.facts, name, case.plan.target(name))


def _taken_names(case: Case) -> list[str]:
    return [name for name in dict.fromkeys(case.run.new_names) if _is_possible(name) and case.facts.node(name)]


def _is_possible(name: str) -> bool:
    return is_valid_name(name) and short_name(name) != "localhost"
