# SPDX-License-Identifier: GPL-3.0-or-later
"""What the machine config operator notes on Nodes and MachineConfigPools."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.facts import POOL_SPECS, Facts
from ..._model.labels import selects
from ..._model.nodes import is_cordoned, is_windows
from ..._model.objects import Obj, annotation, condition, dicts, dig, is_true, labels_of, mapping, name_of, text
from ..._model.streams import NODES, POOLS

NAMESPACE = "openshift-machine-config-operator"
DAEMON = f"{NAMESPACE}/machine-config-daemon"


def noted(node: Obj | None, key: str) -> str:
    return annotation(node, f"machineconfiguration.openshift.io/{key}")


def update_target(node: Obj) -> str:
    """The config, and with on-cluster layering the image, that the node was told to take."""
    return " ".join(filter(None, (noted(node, "desiredConfig"), noted(node, "desiredImage"))))


def is_updating(node: Obj) -> bool:
    return any(noted(node, f"current{what}") != noted(node, f"desired{what}") for what in ("Config", "Image"))


def is_degraded(node: Obj) -> bool:
    return noted(node, "state") in ("Degraded", "Unreconcilable")


def is_marked_for_update(node: Obj) -> bool:
    """With on-cluster layering this taint is the only sign that a drain is coming."""
    return any(taint.get("key") == "UpdateInProgress" for taint in dicts(node, "spec", "taints"))


def awaits_drain(node: Obj) -> bool:
    desired = noted(node, "desiredDrain")
    return desired.startswith("drain-") and desired != noted(node, "lastAppliedDrain")


def update_steps(node: Obj) -> Iterator[str]:
    if is_updating(node):
        yield "it began its update"
        if is_cordoned(node):
            yield "it was cordoned for its update"
        if noted(node, "lastAppliedDrain").startswith("drain-"):
            yield "it was drained"
            if not is_true(node, "Ready"):
                yield "it went down to reboot"
    elif noted(node, "currentConfig"):
        yield "it has its desired config"


def is_paused(pool: Obj) -> bool:
    return dig(pool, "spec", "paused") is True


def is_building_an_image(pool: Obj) -> bool:
    """Until the build is done the operator marks no node, and only the pool's conditions tell of what is coming."""
    said = text(condition(pool, "Updating"), "message")
    return is_true(pool, "Building") or (said.startswith("Pool is waiting for") and "OS image build" in said)


def pool_config(pool: Obj) -> str:
    return text(pool, "spec", "configuration", "name")


def pools_of(facts: Facts, name: str) -> list[Obj]:
    """A node's pools. More than one is an error in the cluster."""
    names = facts.memo(
        ("pools of", name), (POOL_SPECS, (NODES.kind, name)), lambda: _pool_names(facts, facts.node(name))
    )
    return [facts.all(POOLS)[each] for each in names]


def _pool_names(facts: Facts, node: Obj) -> list[str]:
    """`master` beats a custom pool, which beats `worker`."""
    if is_windows(node):
        return []
    labels = labels_of(node)
    found = [name for name, pool in facts.all(POOLS).items() if selects(mapping(pool, "spec", "nodeSelector"), labels)]
    return ["master"] if "master" in found else [name for name in found if name != "worker"] or found


def holders(facts: Facts, pool: Obj) -> dict[str, str]:
    """The nodes that count against the pool's `maxUnavailable`, each with why."""

    def why_unavailable(name: str) -> str:
        node = facts.node(name)
        if name_of(pool) not in map(name_of, pools_of(facts, name)):
            return ""
        if is_degraded(node):
            return noted(node, "state")
        if not is_true(node, "Ready"):
            return "NotReady"
        if is_updating(node):
            return "being drained" if awaits_drain(node) else "updating"
        if blocking := [kind for kind in ("DiskPressure", "NetworkUnavailable") if is_true(node, kind)]:
            return blocking[0]
        if is_cordoned(node):
            return "cordoned"
        return "" if noted(node, "state") == "Done" else "not done with its config"

    return dict(facts.for_each_node(("holders", name_of(pool)), (POOL_SPECS,), why_unavailable))
