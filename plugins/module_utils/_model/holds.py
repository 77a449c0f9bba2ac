# SPDX-License-Identifier: GPL-3.0-or-later
"""How a hold shows on a Node.

Ours is the taint HOLD with the effect NoSchedule. That also keeps off the DaemonSets that do not tolerate it, whereas
every DaemonSet tolerates a cordon. So while those pods are proven the node is cordoned instead, and the taint stays as
a mark, with the effect PreferNoSchedule.
"""

from __future__ import annotations

import shlex
from collections.abc import Collection

from .nodes import is_cordoned
from .objects import Obj, dicts, text

HOLD = "nodegate.scaleup/hold"  # the key of our taint, and of the annotation that says how to lift it
HOLD_CAUSE = "nodegate.scaleup/hold-cause"  # the annotation that says why the node failed
HOLDING = "holding"  # the purpose of the requests, and the question under which Facts keeps what came of the last patch
CORDON = "cordon"  # stands for the cordon among the taint keys of `release`
UNSCHEDULABLE = "node.kubernetes.io/unschedulable"  # the node controller keeps this taint in step with the cordon
OWN_CORDON = "cordoned"  # the value of our taint while the cordon is ours too
# A Node is made with these, and without a time. The node controller gives a time to each taint that it adds later.
_OF_A_NEW_NODE = ("node.kubernetes.io/not-ready", "node.cloudprovider.kubernetes.io/uninitialized")


def taints_of(node: Obj) -> list[Obj]:
    return dicts(node, "spec", "taints")


def own_taint(node: Obj) -> Obj:
    return next((taint for taint in taints_of(node) if taint.get("key") == HOLD), {})


def is_held(node: Obj) -> bool:
    taint = own_taint(node)
    return bool(taint) and (taint.get("effect") != "PreferNoSchedule" or is_cordoned(node))


def has_own_cordon(node: Obj) -> bool:
    return is_cordoned(node) and own_taint(node).get("value") == OWN_CORDON


def holds_among(node: Obj, keys: Collection[str]) -> list[str]:
    """Those of these taint keys, and of CORDON, that the node has."""
    present = {text(taint, "key") for taint in taints_of(node)}
    if is_cordoned(node) and not has_own_cordon(node):
        present.add(CORDON)
    return [key for key in keys if key in present]


def is_still_starting(node: Obj) -> bool:
    """It has been closed to ordinary pods ever since it registered."""
    return any(
        taint.get("key") in _OF_A_NEW_NODE and taint.get("effect") == "NoSchedule" and not taint.get("timeAdded")
        for taint in taints_of(node)
    )


def release_command(name: str, on_openshift: bool, with_uncordon: bool) -> str:
    """Lifts our hold by hand."""
    program = ["oc", "adm"] if on_openshift else ["kubectl"]
    command = shlex.join([*program, "taint", "node", name, f"{HOLD}-"])
    return f"{command} && {shlex.join([*program, 'uncordon', name])}" if with_uncordon else command


def is_at_least(node: Obj, version: str) -> bool:
    """Whether this is the Node of that resourceVersion, or a later one. For one kind, they count upwards."""
    own = text(node, "metadata", "resourceVersion")
    return (len(own), own) >= (len(version), version)
