# SPDX-License-Identifier: GPL-3.0-or-later
"""Which nodes a run is about."""

from __future__ import annotations

from collections.abc import Collection

from .._approval.approver import Approver
from .._approval.places import Places
from .._machines.sets import SetMembers
from .._model.errors import InputError
from .._model.plan import CLUSTER, MAX_NODES, Plan
from .._state.store import Store


class Subjects:
    def __init__(self, facts: Store, plan: Plan, approver: Approver) -> None:
        self._facts, self._plan = facts, plan
        self._places = Places(facts, plan, plan.new_nodes, approver) if plan.new_nodes else None
        self.machines = SetMembers(facts, plan)

    def names(self, given_up: Collection[str] = ()) -> list[str]:
        """Asked in every turn that brought news."""
        facts, plan = self._facts, self._plan
        if plan.machinesets:
            return self.machines.names(given_up)
        if self._places:
            return [*plan.nodes, *self._places.assign()]
        if plan.selector is None:
            return list(plan.nodes) or [CLUSTER]
        names = sorted(facts.for_each_node("selected", (), lambda name: plan.selects(facts.node(name))))
        if len(names) > MAX_NODES:
            raise InputError(
                f"{len(names)} nodes are selected, and one run takes at most {MAX_NODES}; narrow `selector`"
            )
        return names
