# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `machine`, with which a wait begins before any CSR."""

from __future__ import annotations

from collections.abc import Iterator
from enum import auto

from .._model.facts import Facts
from .._model.machines import (
    BARE_METAL_HOSTS,
    MACHINES,
    MACHINESETS,
    linked_node,
    machine_of,
    machines_by_set,
    phase_of,
)
from .._model.objects import name_of
from .._model.plan import Plan
from .._model.text import plural
from .._model.verdict import HOLDS, Reason, Verdict, fails
from .._rules.registry import Needs, Role, Streams, check
from . import provider, scaler
from .sets import SET_PREFIX, members, wanted_replicas

_PHASES = ("Provisioning", "Provisioned", "Running")


class Why(Reason):
    SET_SHORT = auto()
    MACHINE_FAILED = auto()
    MACHINE_WITHOUT_NODE = auto()


def phases_reached(facts: Facts, plan: Plan, name: str) -> Iterator[str]:
    """A phase that passed between two looks counts as reached with the next."""
    if machine := machine_of(facts, name):
        yield "machine_created"
        reached = _PHASES.index(phase_of(machine)) + 1 if phase_of(machine) in _PHASES else 0
        yield from (f"machine_{phase.lower()}" for phase in _PHASES[:reached])


def is_a_server_starting(facts: Facts, plan: Plan, name: str) -> bool:
    """Writing a server's disk and booting it twice shows no progress for longer than a stall takes."""
    host = provider.host_of(facts, machine_of(facts, name))
    return bool(host) and not provider.host_error(host) and not facts.node(name)


@check(
    "machine",
    5,
    "With `machinesets`: the set has all its Machines, and the cluster has linked this one to its Node.",
    needs=Needs(
        vital=(MACHINESETS, MACHINES),
        helpful=(
            Streams(
                BARE_METAL_HOSTS.kind,
                lambda facts, plan: provider.streams_to_explain(BARE_METAL_HOSTS, members(facts, plan)),
            ),
        ),
        fields=provider.FIELDS,
        rights=(scaler.RIGHT,),
        role=Role.MACHINES,
    ),
    only_if=lambda plan: plan.machinesets,
    before_the_node=phases_reached,
    excused=is_a_server_starting,
    is_hopeless=lambda facts, plan, name: phase_of(machine_of(facts, name)) == "Failed",
)
def machine(facts: Facts, plan: Plan, name: str) -> Verdict:
    if name.startswith(SET_PREFIX):
        name = name.removeprefix(SET_PREFIX)
        has, wanted = len(machines_by_set(facts).get(name, ())), wanted_replicas(facts, plan, name)
        return fails(Why.SET_SHORT, f"the MachineSet {name} has {has} of {plural(wanted, 'Machine')}", name)
    found = machine_of(facts, name)
    if not found:
        return fails(Why.MACHINE_WITHOUT_NODE, "its Machine is being deleted")
    state = f"the Machine {name_of(found)} is {phase_of(found) or 'new'}"
    if phase_of(found) == "Failed":
        return fails(Why.MACHINE_FAILED, state, found)
    return HOLDS if linked_node(found) == name else fails(Why.MACHINE_WITHOUT_NODE, state, found)
