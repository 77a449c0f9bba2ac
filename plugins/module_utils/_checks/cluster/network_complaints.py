# SPDX-License-Identifier: GPL-3.0-or-later
"""Whether the network operator complains only of other nodes. One broken node keeps it Progressing for everybody."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..._model.facts import Facts
from ..._model.nodes import is_control_plane
from ..._model.objects import text
from ..._model.operators import complaints
from ..._model.plan import NEW_NODE, Plan
from ..._model.pods import is_serving
from ..._model.streams import DAEMONSETS, NODES, OPERATORS
from ..._model.text import some
from ..peers import peers
from ..pods.daemonsets import PLACEMENT, daemonsets_for, is_current, pod_stream, pods_of, should_run

INPUTS = (*PLACEMENT, "nodes", "pods", (OPERATORS.kind, "network"))
# The name has a leading slash from OpenShift 4.11 on.
_NAMED_DAEMONSET = re.compile(r'DaemonSet "/?([^"/]+/[^"/]+)"')
_A_NEW_WORKER = {
    "metadata": {
        "labels": {"kubernetes.io/os": "linux", "beta.kubernetes.io/os": "linux", "node-role.kubernetes.io/worker": ""}
    }
}


def blamed_nodes(facts: Facts, plan: Plan) -> str:
    """The nodes that explain every line of the complaint, in words. Empty where none do."""
    keys = lagging_daemonsets(facts, plan)
    if not keys:
        return ""
    return facts.memo(
        ("blamed", keys), INPUTS, lambda: some({other for key in keys for other in lagging_nodes(facts, key)})
    )


def is_blameless(facts: Facts, name: str) -> bool:
    """The complaint is only of DaemonSets, and each of them works on this node."""
    keys, node = _daemonsets_in_sight(facts), _A_NEW_WORKER if name == NEW_NODE else facts.node(name)
    for key in keys:
        daemonset = facts.all(DAEMONSETS)[key]
        pods = pods_of(facts, daemonset, name)
        # A DaemonSet that does not run here, such as the masters' own, is one that this node depends on.
        runs_here = bool(pods) or should_run(facts, daemonset, node or _A_NEW_WORKER)
        if (
            not runs_here
            or _is_the_clusters_trouble(facts, key, name)
            or name in lagging_nodes(facts, key)
            or not all(is_current(daemonset, pod) for pod in pods)
        ):
            return False
    return bool(keys)


def lagging_daemonsets(facts: Facts, plan: Plan) -> tuple[str, ...]:
    """The DaemonSets of the complaint, if it is about nothing else and each lags on some node."""
    keys = _daemonsets_in_sight(facts)
    return keys if all(lagging_nodes(facts, key) for key in keys) else ()


def lagging_nodes(facts: Facts, key: str) -> Mapping[str, bool]:
    """The nodes on which a DaemonSet has a missing or unready pod."""

    def lags(name: str) -> bool:
        daemonset = facts.all(DAEMONSETS).get(key)
        if not daemonset:
            return False
        pods = pods_of(facts, daemonset, name)
        return not all(map(is_serving, pods)) if pods else bool(daemonsets_for(facts, name, (key,)))

    return facts.for_each_node(("lagging", key), PLACEMENT, lags)


def _is_the_clusters_trouble(facts: Facts, key: str, name: str) -> bool:
    """It works on no peer: on none of the control plane's either, or this node is yet to show that it can work."""
    daemonset, down = facts.all(DAEMONSETS)[key], []
    for other in peers(facts, name):
        if other in lagging_nodes(facts, key):
            down.append(facts.node(other))
        elif pods_of(facts, daemonset, other):
            return False
    return any(map(is_control_plane, down)) or (len(down) >= 2 and not pods_of(facts, daemonset, name))


def _daemonsets_in_sight(facts: Facts) -> tuple[str, ...]:
    """Those of the complaint, if it is about nothing else and all of them can be seen."""
    keys = facts.memo("complained of", ((OPERATORS.kind, "network"),), lambda: _complained_of(facts))
    if not keys or facts.unseen(NODES, DAEMONSETS, *map(pod_stream, keys)):
        return ()
    return keys if all(key in facts.all(DAEMONSETS) for key in keys) else ()


def _complained_of(facts: Facts) -> tuple[str, ...]:
    keys = set()
    for complaint in complaints(facts.all(OPERATORS).get("network", {})):
        lines = {line for line in text(complaint, "message").splitlines() if line.strip()}
        named = [_NAMED_DAEMONSET.search(line) for line in lines]
        if complaint.get("status") != "True" or not named or not all(named):
            return ()
        keys |= {match[1] for match in named if match}
    return tuple(sorted(keys))
