# SPDX-License-Identifier: GPL-3.0-or-later
"""Reasons to refuse a CSR that does not fit its Machine. Each gives its sentence, or None.

The cloud writes a Machine's addresses, and no kubelet can. With `machinesets` they are all that says which names are
ours, so every condition of OpenShift's own approver applies. Where the user names the nodes, only the addresses do.
"""

from __future__ import annotations

from .._model.facts import Facts
from .._model.machines import MACHINES, dns_names, linked_node, machine_of
from .._model.nodes import addresses_of
from .._model.objects import annotation, created, name_of
from .._model.plan import Plan
from .._model.streams import Stream
from .._model.text import some
from .._rules.registry import Needs, Role, Streams
from .refusals import OPENSHIFT_BOOTSTRAPPER, Candidate

_BOOTSTRAPPERS_GROUPS = {
    "system:authenticated",
    "system:serviceaccounts",
    "system:serviceaccounts:openshift-machine-config-operator",
}
_EARLIEST, _LATEST = -10.0, 7200.0  # a client CSR's date, from its Machine's


def machines_to_read(facts: Facts, plan: Plan) -> list[Stream]:
    """Only a cluster that has a Machine's Node is asked for its Machines."""
    linked = facts.for_each_node(
        "nodes of machines", (), lambda name: annotation(facts.node(name), "machine.openshift.io/machine")
    )
    return [MACHINES] if plan.machinesets or (linked and "serving" in plan.approves) else []


NEEDS = Needs(helpful=(Streams(MACHINES.kind, machines_to_read),), role=Role.MACHINES)


def addresses_from_machine(facts: Facts, node: str) -> set[str]:
    """Empty for a node that is no Machine's."""
    machine = machine_of(facts, node)
    return addresses_of(machine) if node in (linked_node(machine), *dns_names(machine)) else set()


def not_a_new_machines(asked: Candidate) -> str | None:
    if not asked.plan.machinesets:
        return None
    csr, machine = asked.csr, machine_of(asked.facts, asked.csr.node)
    if csr.requester != OPENSHIFT_BOOTSTRAPPER or set(csr.groups) != _BOOTSTRAPPERS_GROUPS:
        return f"it was filed by {csr.requester}, and a Machine asks as OpenShift's bootstrapper, in just its groups"
    if csr.node not in dns_names(machine):
        return f"no Machine has {csr.node} as an InternalDNS name"
    if linked_node(machine):
        return f"the Machine {name_of(machine)} has had its Node already, {linked_node(machine)}"
    if asked.facts.node(csr.node):
        return "a Node of this name exists; if it is a former Machine's, delete it"
    if not _EARLIEST < csr.created - (created(machine) or 0.0) < _LATEST:
        return f"it was not filed in the 2 hours after the Machine {name_of(machine)} was made"
    return None


def not_linked_yet(asked: Candidate) -> str | None:
    if asked.plan.machinesets and linked_node(machine_of(asked.facts, asked.csr.node)) != asked.csr.node:
        return "the cluster has not linked its Node to its Machine"
    return None


def not_the_machines_address(asked: Candidate) -> str | None:
    node = asked.csr.node
    known = addresses_from_machine(asked.facts, node)
    foreign = set(asked.contents.addresses) - known - asked.plan.target(node).addresses
    if foreign and (known or asked.plan.machinesets):
        return f"{some(foreign)} is not among the addresses of the Machine {name_of(machine_of(asked.facts, node))}"
    return None
