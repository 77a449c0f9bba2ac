# SPDX-License-Identifier: GPL-3.0-or-later
"""Gives the places of `new_nodes` to the names that ask to join.

A name holds its place for good once its client CSR is approved. Until then it has it only while all names that ask
fit in. So over a whole run no more than `count` names are approved, and the gate never chooses among them.
"""

from __future__ import annotations

from typing import NamedTuple

from .._model.csr_request import Csr
from .._model.facts import Answer
from .._model.objects import created, text
from .._model.plan import CLUSTER, NewNodes, Plan
from .._model.result import Decision
from .._model.streams import CSRS, NODES
from .._model.text import plural, some
from .._state.store import Store
from .approver import OUR_REASON, Approver
from .cluster_network import is_openshift
from .new_nodes import NO_PLACE, PLACES, NoPlace, matches
from .policy import BOOTSTRAP_REFUSALS, Ruling, refusal_of, rule_on
from .refusals import REFILING_TIME

# A running kubelet has replaced its CSR by then.
ABANDONED_AFTER = REFILING_TIME + 60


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
            return sorted(facts.subjects - self._plan.nodes.keys())
        start = self._at_start = self._at_start or Start(
            nodes=set(facts.all(NODES)), approved={csr.name for csr in facts.all_csrs() if csr.approval}
        )
        others = (self._matching_names() | self._asking.keys()) - self._holders
        turned_away: dict[str, NoPlace] = {}
        self._asking = {name: csrs for name in others if (csrs := self._csrs_that_count(name, start, turned_away))}
        places = self._wanted.count - len(self._holders)
        all_fit = len(self._asking) <= places
        for name, csrs in list(self._asking.items()):
            if any(csr.approval and (all_fit or self._approver.has_tried(csr)) for csr in csrs):
                self._holders.add(name)
                del self._asking[name]
        placed = self._holders | self._asking.keys() if all_fit else self._holders
        self._record(others - placed, [] if all_fit else sorted(self._asking), turned_away)
        return sorted(placed)

    def _matching_names(self) -> set[str]:
        def find() -> set[str]:
            names = {csr.node for csr in self._facts.all_csrs()} - self._plan.nodes.keys()
            return {name for name in names if matches(self._wanted, name)}

        return self._facts.memo("names that match new_nodes", (CSRS.kind,), find)

    def _csrs_that_count(self, name: str, start: Start, turned_away: dict[str, NoPlace]) -> list[Csr]:
        """Where a name has good CSRs and none of them counts, `turned_away` gets the reason."""
        facts, has_tried = self._facts, self._approver.has_tried
        present = {csr.name for csr in facts.csrs_for(name)}
        # An approval whose reply was lost may have got its certificate before the CSR was deleted.
        found = [csr for csr in self._asking.get(name, ()) if csr.name not in present and has_tried(csr)]
        rulings, why_not = rule_on(facts, self._plan, name), None
        for csr, decision, _ in rulings:
            if has_tried(csr) and (csr.pending or text(csr.approval, "reason") == OUR_REASON):
                found.append(csr)
            elif self._is_a_join(csr, decision, start):
                if why_not := self._why_no_place(csr, rulings, start):
                    continue
                found.append(csr)
        if why_not and not found:
            turned_away[name] = why_not
        return found

    def _is_a_join(self, csr: Csr, decision: Decision, start: Start) -> bool:
        if decision is not Decision.ALREADY_APPROVED:
            return decision is Decision.VALID and csr.kind == "client"
        # One that was approved before the run may be a leftover, until its Node shows otherwise.
        may_be_left_over = csr.name in start.approved and not self._facts.node(csr.node)
        return not may_be_left_over and not refusal_of(self._facts, self._plan, csr, only=BOOTSTRAP_REFUSALS)

    def _why_no_place(self, csr: Csr, rulings: list[Ruling], start: Start) -> NoPlace | None:
        facts, node = self._facts, self._facts.node(csr.node)
        # An old machine that comes back files the same CSR as a new one that was given its name.
        if node and (csr.pending or (created(node) or 0.0) < csr.created):
            return NoPlace.HAS_A_NODE
        if csr.pending:
            return NoPlace.ABANDONED if facts.now - csr.created > ABANDONED_AFTER else None
        is_an_earlier_runs = csr.name in start.approved and text(csr.approval, "reason") == OUR_REASON
        if csr.name in start.approved and csr.node in start.nodes:
            return None if is_an_earlier_runs and _awaits_first_serving_certificate(rulings) else NoPlace.JOINED_BEFORE
        # kubeadm approves every client CSR by itself. On OpenShift, what another approves is another's node.
        if is_openshift(facts) and "client" in self._plan.approves and not is_an_earlier_runs:
            return NoPlace.ANOTHER_APPROVER
        return None

    def _record(self, left_out: set[str], waiting: list[str], turned_away: dict[str, NoPlace]) -> None:
        """Says why the others' CSRs stay pending."""
        count, places = self._wanted.count, self._wanted.count - len(self._holders)
        crowded = (
            f"new_nodes has {plural(places, 'place')} left of {count}, and {plural(len(waiting), 'name')} "
            f"asked: {some(waiting, 8)}; none of them is approved"
        )
        crowd = Answer(False, crowded, data={"names": waiting, "places": places}) if waiting else None
        self._facts.set_answer(PLACES, CLUSTER, crowd)
        codes = {name: why.value for name, why in sorted(turned_away.items())}
        self._facts.set_answer(NO_PLACE, CLUSTER, Answer(False, data=codes) if codes else None)
        for name in sorted(left_out):
            why = turned_away[name].explain([name]) if name in turned_away else "new_nodes did not take its name"
            for ruling in rule_on(self._facts, self._plan, name):
                is_noted = ruling.csr.name in self._approver.ledger
                if is_noted or (ruling.csr.kind == "client" and ruling.decision in (Decision.VALID, Decision.REFUSED)):
                    self._approver.pass_over(ruling, crowded if name in waiting else why)


def _awaits_first_serving_certificate(rulings: list[Ruling]) -> bool:
    """As a node does whose run was killed between its two CSRs."""
    serving = [each for each in rulings if each.csr.kind == "serving"]
    is_waiting = any(each.decision is Decision.VALID for each in serving)
    return is_waiting and not any(each.csr.approval for each in serving)
