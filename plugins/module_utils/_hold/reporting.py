# SPDX-License-Identifier: GPL-3.0-or-later
"""What the cluster and the result are told about holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from .._model.facts import Facts
from .._model.holds import HOLDING, has_own_cordon, is_held, release_command
from .._model.messages import Request
from .._model.objects import Obj, dicts, key_of, labels_of, name_of, text
from .._model.plan import Plan
from .._model.result import NodeResult
from .._model.streams import OPERATORS
from .._model.text import some, timestamp
from .._rules.conversations import Steps, json_of
from .held_node import HeldNode
from .rights import EVENTS_NAMESPACE

MOST_NODES_IN_NOTICES = 10


def by_hand(facts: Facts, node: Obj) -> str:
    return release_command(name_of(node), bool(facts.all(OPERATORS)), has_own_cordon(node))


def failure_event(facts: Facts, name: str, held: HeldNode) -> Request:
    """Its name is the same each time, so one whose reply was lost can be sent again."""
    now = timestamp(facts.now)
    event = {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"name": f"nodegate-hold-{held.uid}-{held.failed_at:.0f}"},
        # A kubelet gives the name as the uid too, and every version of `describe node` looks for that.
        "involvedObject": {"apiVersion": "v1", "kind": "Node", "name": name, "uid": name},
        "type": "Warning",
        "reason": "NodeHeld",
        "message": held.cause,
        "source": {"component": "nodegate"},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
    return Request(HOLDING, name, f"/api/v1/namespaces/{EVENTS_NAMESPACE}/events", method="POST", body=event)


def ordinary_pods(name: str) -> Steps[list[str] | None]:
    """Those that a hold would have kept off the node. None where they cannot be listed."""
    (replied,) = yield [Request(HOLDING, name, "/api/v1/pods", query={"fieldSelector": f"spec.nodeName={name}"})]
    return None if replied.error else sorted(map(key_of, filter(_is_ordinary, dicts(json_of(replied), "items"))))


def _is_ordinary(pod: Obj) -> bool:
    owners = {text(owner, "kind") for owner in dicts(pod, "metadata", "ownerReferences")}
    return not owners & {"DaemonSet", "Node"} and labels_of(pod).get("app.kubernetes.io/managed-by") != "nodegate"


def notices_of_holds(
    facts: Facts, plan: Plan, known: Mapping[str, HeldNode], nodes: Mapping[str, Obj], results: Mapping[str, NodeResult]
) -> Iterator[str]:
    """`nodes` has each Node of `known` as the run left it."""
    late = [name for name, held in known.items() if held.is_late and held.early_pods != []]
    for name in late[:MOST_NODES_IN_NOTICES]:
        pods = known[name].early_pods
        took = f"it had taken {some(pods, 10)}" if pods else "it may have taken pods"
        not_held = "" if known[name].is_ours_to_hold else ". It was in service before this run, and is not held"
        yield f"{name}: the hold came too late, and {took}{not_held}"
    if others := late[MOST_NODES_IN_NOTICES:]:
        yield f"the hold came too late for {some(others)} too; nodes.NAME.pods_before_hold names the pods"
    spared = [name for name, held in known.items() if plan.hold and not held.is_ours_to_hold and name not in late]
    # A selector takes in old nodes, and `release` is meant for them. Only one that fails is then worth a word.
    worth_saying = (name for name in spared if name in results and not results[name].ready)
    if names := spared if plan.selector is None and not plan.release else list(worth_saying):
        yield f"{some(names)}: in service before this run, and so not held"
    if names := [name for name in known if name not in results and plan.hold and is_held(nodes[name])]:
        yield f"{some(names)}: no longer a node of this run, and still held: {by_hand(facts, nodes[names[0]])}"
    open_nodes = [name for name, held in known.items() if held.is_ours_to_hold and not is_held(nodes[name])]
    if names := [name for name in open_nodes if nodes[name] and name in results and not results[name].ready]:
        yield f"{some(names)}: not usable, and not held either, so it may take pods"
