# SPDX-License-Identifier: GPL-3.0-or-later
"""Facts about one Node and its Lease."""

from __future__ import annotations

from .csr_request import canonical
from .facts import Facts
from .objects import Obj, condition, created, dicts, dig, is_true, labels_of, number, text, time_at

DEAD_AFTER = 300.0


def is_dead(facts: Facts, name: str) -> bool:
    """Not Ready, and silent for longer than a reboot takes."""
    node, lease = facts.node(name), facts.lease(name)
    if is_true(node, "Ready") or lease_moved_within(facts, name, DEAD_AFTER):
        return False
    found = condition(node, "Ready")
    last_sign = last_sign_of_life(facts, name)
    if last_sign is None:
        return False
    watched = 0.0 if facts.leases_watched_since is None else facts.elapsed - facts.leases_watched_since
    if facts.now - last_sign < DEAD_AFTER:
        # A time in the future, from a clock that is ahead, never grows old. Then only watching can tell.
        return watched >= DEAD_AFTER and last_sign > facts.now
    # Only a kubelet posts Ready=False. Its Lease may merely look old, on a clock that is behind.
    if lease and found.get("status") == "False" and facts.leases_watched_since is not None:
        return watched >= renewal_gap(lease)
    return True


def has_stopped(facts: Facts, name: str) -> bool:
    """Not Ready, and its kubelet no longer renews its Lease. It may only be rebooting."""
    return not is_true(facts.node(name), "Ready") and not has_fresh_lease(facts, name)


def last_sign_of_life(facts: Facts, name: str) -> float | None:
    node, renewed = facts.node(name), time_at(facts.lease(name), "spec", "renewTime")
    return renewed or time_at(condition(node, "Ready"), "lastHeartbeatTime") or created(node)


def has_fresh_lease(facts: Facts, name: str) -> bool:
    """By the API server's clock, or because it was seen to move, whatever the node's clock says."""
    lease = facts.lease(name)
    renewed, duration = time_at(lease, "spec", "renewTime"), lease_duration(lease)
    return renewed is not None and (abs(facts.now - renewed) <= duration or lease_moved_within(facts, name, duration))


def lease_moved_within(facts: Facts, name: str, seconds: float) -> bool:
    return name in facts.lease_moved and facts.elapsed - facts.lease_moved[name] <= seconds


def lease_duration(lease: Obj) -> float:
    return number(lease, "spec", "leaseDurationSeconds") or 40


def renewal_gap(lease: Obj) -> float:
    """The longest that a running kubelet leaves its Lease alone: a quarter of its duration, plus jitter."""
    return min(lease_duration(lease), 40) / 4 + 1


def is_silent(node: Obj) -> bool:
    """The control plane has noticed that its kubelet stopped."""
    return condition(node, "Ready").get("status") not in ("True", "False")


def node_info(node: Obj | None, key: str) -> str:
    return text(node, "status", "nodeInfo", key)


def boot_id(node: Obj | None) -> str:
    return node_info(node, "bootID")


def is_cordoned(node: Obj) -> bool:
    return dig(node, "spec", "unschedulable") is True


def is_control_plane(node: Obj) -> bool:
    return any(f"node-role.kubernetes.io/{role}" in labels_of(node) for role in ("master", "control-plane"))


def is_windows(node: Obj) -> bool:
    return "windows" in (labels_of(node).get("kubernetes.io/os"), node_info(node, "operatingSystem"))


def addresses_of(node: Obj) -> set[str]:
    return {canonical(text(entry, "address")) for entry in dicts(node, "status", "addresses")} - {""}


def internal_addresses(node: Obj) -> list[str]:
    return [text(each, "address") for each in dicts(node, "status", "addresses") if each.get("type") == "InternalIP"]
