# SPDX-License-Identifier: GPL-3.0-or-later
"""Whether a Node is a host's own. Any machine can ask for a name, so only the IDs that a kubelet reports tell."""

from __future__ import annotations

from .facts import Facts
from .nodes import boot_id, has_fresh_lease, node_info
from .objects import Obj
from .plan import Target


def machine_id(node: Obj) -> str:
    return node_info(node, "machineID")


def is_same_machine(facts: Facts, name: str, host: Target) -> bool:
    """Proof that the Node is the host's, from IDs that the host has only just told."""
    node = facts.node(name)
    if host.boot_id and boot_id(node) and (host.boot_id == boot_id(node) or has_fresh_lease(facts, name)):
        # A running kubelet reports the present boot. That tells apart the clones of an image, which share a machine ID.
        return host.boot_id == boot_id(node)
    return bool(host.machine_id) and host.machine_id == machine_id(node)


def is_another_machine(node: Obj, host: Target) -> bool:
    """Proof that it is not. Another boot ID is no proof during a wait, since a host reboots while it joins."""
    if host.boot_id and host.boot_id == boot_id(node):
        return False
    return bool(host.machine_id and machine_id(node)) and host.machine_id != machine_id(node)
