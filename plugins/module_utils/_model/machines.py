# SPDX-License-Identifier: GPL-3.0-or-later
"""Facts about the Machines and MachineSets of OpenShift's Machine API."""

from __future__ import annotations

from collections.abc import Mapping

from .csr_request import canonical
from .facts import Facts
from .objects import Obj, created, dicts, is_terminating, name_of, number, text
from .streams import Stream

MACHINE_API = "openshift-machine-api"
MACHINES = Stream("machines", MACHINE_API)
MACHINESETS = Stream("machinesets", MACHINE_API)
BARE_METAL_HOSTS = Stream("baremetalhosts", MACHINE_API)


def phase_of(machine: Obj) -> str:
    return text(machine, "status", "phase")


def linked_node(machine: Obj) -> str:
    """The cluster links a Node to a Machine by its provider ID or its internal address."""
    return text(machine, "status", "nodeRef", "name")


def dns_names(machine: Obj) -> list[str]:
    """The names under which its kubelet may ask to join."""
    entries = dicts(machine, "status", "addresses")
    return [canonical(text(entry, "address")) for entry in entries if entry.get("type") == "InternalDNS"]


def machine_of(facts: Facts, name: str) -> Obj:
    """The Machine that is linked to this name, or else the newest that may ask for it, or else the one so named."""

    def by_name() -> dict[str, Obj]:
        machines = sorted(_kept(facts), key=lambda machine: created(machine) or 0.0)
        return {
            **{name_of(machine): machine for machine in machines},
            **{each: machine for machine in machines for each in dns_names(machine)},
            **{linked_node(machine): machine for machine in machines if linked_node(machine)},
        }

    return facts.memo("machines by name", (MACHINES.kind,), by_name).get(name, {})


def machineset(facts: Facts, name: str) -> Obj:
    return facts.all(MACHINESETS).get(f"{MACHINE_API}/{name}", {})


def replicas_of(found: Obj) -> int:
    return number(found, "spec", "replicas")


def machines_by_set(facts: Facts) -> Mapping[str, list[Obj]]:
    def group() -> dict[str, list[Obj]]:
        found: dict[str, list[Obj]] = {}
        for machine in sorted(_kept(facts), key=name_of):
            for owner in dicts(machine, "metadata", "ownerReferences"):
                if owner.get("kind") == "MachineSet":
                    found.setdefault(text(owner, "name"), []).append(machine)
        return found

    return facts.memo("machines by set", (MACHINES.kind,), group)


def _kept(facts: Facts) -> list[Obj]:
    """A set no longer counts a Machine that is being deleted, and makes another at once."""
    return [machine for machine in facts.all(MACHINES).values() if not is_terminating(machine)]
