# SPDX-License-Identifier: GPL-3.0-or-later
"""Which subjects the option `machinesets` stands for.

Each Machine is one subject. It goes by its own name until a CSR or a Node shows which name its node has. A set that
lacks Machines is a subject too, so that no run passes on fewer nodes than were asked for.
"""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterator

from .._model.errors import InputError
from .._model.facts import Facts
from .._model.machines import (
    MACHINE_API,
    MACHINES,
    MACHINESETS,
    dns_names,
    linked_node,
    machine_of,
    machines_by_set,
    machineset,
    phase_of,
    replicas_of,
)
from .._model.objects import Obj, annotation, created, name_of
from .._model.plan import MAX_NODES, Plan
from .._model.text import plural, some
from .provider import retried_error

SET_PREFIX = "machineset/"  # no Node can have such a name
_AUTOSCALER = "machine.openshift.io/cluster-api-autoscaler-node-group-"


def wanted_replicas(facts: Facts, plan: Plan, name: str) -> int:
    return max(plan.machinesets[name] or 0, replicas_of(machineset(facts, name)))


def members(facts: Facts, plan: Plan) -> list[Obj]:
    return [machine for name in plan.machinesets for machine in machines_by_set(facts).get(name, ())]


def autoscaler_note(found: Obj) -> str:
    least, most = (annotation(found, f"{_AUTOSCALER}{end}-size") for end in ("min", "max"))
    if not (least and most):
        return ""
    return f"an autoscaler owns the count of the MachineSet {name_of(found)} ({least} to {most}), and may change it"


def refuse_wrong_sets(facts: Facts, plan: Plan) -> None:
    if facts.lacks(MACHINESETS):
        raise InputError("machinesets: this cluster has no Machine API; give `nodes`, `nodes_config` or `new_nodes`")
    known = [name_of(each) for each in facts.all(MACHINESETS).values()]
    for name, replicas in plan.machinesets.items():
        if name not in known:
            nearest = ", ".join(difflib.get_close_matches(name, known, 3, 0.0))
            advice = f"; the nearest names are {nearest}" if nearest else ", nor any other"
            raise InputError(f"machinesets: there is no MachineSet {name} in {MACHINE_API}{advice}")
        has = replicas_of(machineset(facts, name))
        if plan.scales and replicas is not None and replicas < has:
            raise InputError(
                f"machinesets: {name} has {plural(has, 'replica')}, and the gate never scales down to {replicas}; "
                "leave out `replicas` to gate the set as it is"
            )
    total = sum(wanted_replicas(facts, plan, name) for name in plan.machinesets)
    if not total:
        raise InputError(f"machinesets: there is no node to gate in {some(plan.machinesets)}; give `replicas` above 0")
    if total > MAX_NODES:
        raise InputError(f"machinesets: these sets have {total} replicas, and one run takes at most {MAX_NODES}")


class SetMembers:
    def __init__(self, facts: Facts, plan: Plan) -> None:
        self.former_names: dict[str, str] = {}  # of the subjects that changed their name in the last `names`
        self.notices: list[str] = []
        self._facts, self._plan = facts, plan
        self._had_errors: set[str] = set()
        self._names: dict[str, str] | None = None  # by the Machine's own; None until the sets were seen

    def names(self, given_up: Collection[str]) -> list[str]:
        """A Machine that was given up on keeps its name, so that it gets no second wait under another."""
        facts, plan = self._facts, self._plan
        if self._names is None:
            if facts.unseen(MACHINESETS, MACHINES):
                return [SET_PREFIX + name for name in plan.machinesets]
            refuse_wrong_sets(facts, plan)
            self.notices += filter(None, (autoscaler_note(machineset(facts, name)) for name in plan.machinesets))
        before = self._names or {}
        machines = {name_of(machine): machine for machine in members(facts, plan)}
        now = self._names = {
            own: before[own] if before.get(own) in given_up else _node_name(facts, machine)
            for own, machine in machines.items()
        }
        self.former_names = {name: before[own] for own, name in now.items() if before.get(own, name) != name}
        if gone := before.keys() - now.keys():
            self.notices.append(f"{some(gone)}: deleted during the wait, which goes on with the set's other Machines")
        short = [
            SET_PREFIX + name
            for name in plan.machinesets
            if len(machines_by_set(facts).get(name, ())) < wanted_replicas(facts, plan, name)
        ]
        return [*dict.fromkeys(now.values()), *short]

    def new_errors(self) -> Iterator[tuple[str, str]]:
        """Each Machine once, when its controller first fails at something that it will try again."""
        for machine in members(self._facts, self._plan):
            name = name_of(machine)
            is_of_interest = name not in self._had_errors and not linked_node(machine) and phase_of(machine) != "Failed"
            if is_of_interest and (error := retried_error(self._facts, machine)):
                self._had_errors.add(name)
                yield name, error


def _node_name(facts: Facts, machine: Obj) -> str:
    """A Machine can have several InternalDNS names, and only its kubelet knows which of them it uses."""
    made = created(machine) or 0.0
    own = [name for name in (linked_node(machine), *dns_names(machine)) if machine_of(facts, name) is machine]
    registered = [name for name in own if name == linked_node(machine) or (created(facts.node(name)) or 0.0) > made]
    if registered:
        return registered[0]
    asked = [csr for name in own for csr in facts.csrs_for(name) if csr.is_bootstrap and csr.created >= made]
    return max(asked, key=lambda csr: (bool(csr.approval), csr.created)).node if asked else name_of(machine)
