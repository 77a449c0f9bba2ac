# SPDX-License-Identifier: GPL-3.0-or-later
"""Gives the places of `new_nodes` to the names that ask to join.

A name holds its place for good once its client CSR is approved. Until then it has it only while all names that ask
fit in. So over a whole run no more than `count` names are approved, and the gate never chooses among them.
"""

from __future__ import annotations

from typing import NamedTuple

from .._model.csr_request import Csr
from .._model.facts import Answer
from .._model.plan import CLUSTER, NewNodes, Plan
from .._model.result import Decision
from .._model.streams import CSRS, NODES
from .._model.text import plural, some
from .._state.store import Store
from .approver import Approver
from .new_nodes import PLACES, matches
from .policy import BOOTSTRAP_REFUSALS, refusal_of, rule_on


class Start(NamedTuple):
    """The names of the Nodes and of the approved CSRs at the first look."""

    nodes: set[str]
    approved: set[str]


class Places:
    def __init__(self, facts: Store, plan: Plan, wanted: NewNodes, approver: Approver) -> None:
        self._facts, self._plan, self._wanted, self._approver = facts, plan, wanted, approver
        self._holders: set[str] = set()
        self._asking: dict[str, list[Csr]] = {}  # a name that holds no place -> its CSRs that count, as last seen
        self._at_start: Start | None = None

    def assign(self) -> list[str]:
        """The names that have a place now."""
        facts = self._facts
        if facts.unseen(NODES, CSRS):
            return sorted(facts.subjects)
        start = self._at_start = self._at_start or Start(
            nodes=set(facts.all(NODES)), approved={csr.name for csr in facts.all_csrs() if csr.approval}
        )
        others = (self._matching_names() | self._asking.keys()) - self._holders
        self._asking = {name: csrs for name in others if (csrs := self._csrs_that_count(name, start))}
        places = self._wanted.count - len(self._holders)
        all_fit = len(self._asking) <= places
        for name, csrs in list(self._asking.items()):
            if any(csr.approval and (all_fit or self._approver.has_tried(csr)) for csr in csrs):
                self._holders.add(name)
                del self._asking[name]
        placed = self._holders | self._asking.keys() if all_fit else self._holders
        self._record(others - placed, [] if all_fit else sorted(self._asking))
        return sorted(placed)

    def _matching_names(self) -> set[str]:
        def find() -> set[str]:
            names = {csr.node for csr in self._facts.all_csrs()}
            return {name for name in names if matches(self._wanted, name)}

        return self._facts.memo("names that match new_nodes", (CSRS.kind,), find)

    def _csrs_that_count(self, name: str, start: Start) -> list[Csr]:
        facts, before = self._facts, {csr.name: csr for csr in self._asking.get(name, ())}
        present = {csr.name for csr in facts.csrs_for(name)}
        # An approval whose reply was lost may have got its certificate before the CSR was deleted.
        found = [csr for csr in before.values() if csr.name not in present and self._approver.has_tried(csr)]
        for csr, decision, _ in rule_on(facts, self._plan, name):
            is_valid = decision is Decision.VALID and csr.kind == "client"
            is_let_in = decision is Decision.ALREADY_APPROVED and (csr.name in before or self._is_new(csr, start))
            may_be_approved = csr.pending and self._approver.has_tried(csr)
            if is_valid or is_let_in or may_be_approved:
                found.append(csr)
        return found

    def _is_new(self, csr: Csr, start: Start) -> bool:
        """For a CSR that was approved before we saw it, as kubeadm's are. One from before the run may be a leftover."""
        is_leftover = csr.name in start.approved and not self._facts.node(csr.node)
        is_new = csr.node not in start.nodes and not is_leftover
        return is_new and not refusal_of(self._facts, self._plan, csr, only=BOOTSTRAP_REFUSALS)

    def _record(self, left_out: set[str], without_place: list[str]) -> None:
        """Says why the others' CSRs stay pending."""
        count, places = self._wanted.count, self._wanted.count - len(self._holders)
        why = (
            f"new_nodes has {plural(places, 'place')} left of {count}, and {plural(len(without_place), 'name')} "
            f"asked: {some(without_place, 8)}; none of them is approved"
        )
        answer = Answer(False, why, data={"names": without_place, "places": places}) if without_place else None
        self._facts.set_answer(PLACES, CLUSTER, answer)
        for name in sorted(left_out):
            for ruling in rule_on(self._facts, self._plan, name):
                is_noted = ruling.csr.name in self._approver.ledger
                if is_noted or (ruling.csr.kind == "client" and ruling.decision in (Decision.VALID, Decision.REFUSED)):
                    self._approver.pass_over(
                        ruling, why if name in without_place else "new_nodes did not take its name"
                    )
