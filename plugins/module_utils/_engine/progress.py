# SPDX-License-Identifier: GPL-3.0-or-later
"""What counts as progress of one node, and when its stall clock starts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from .._approval.policy import Ruling
from .._checks.machine_config.pools import update_target
from .._model.facts import Facts
from .._model.nodes import boot_id, has_fresh_lease, is_silent
from .._model.objects import is_true
from .._model.plan import CLUSTER, Plan
from .._model.result import Decision
from .._model.streams import CSRS, LEASES, NODES
from .._model.verdict import Verdict
from .._rules.registry import CHECKS, Scope


class StepsTaken:
    """A step is progress when it becomes true, once for each config or image that the node is told to take."""

    def __init__(self, facts: Facts, plan: Plan, name: str) -> None:
        self._facts, self._plan, self._name = facts, plan, name
        self._checks = [CHECKS[check] for check in plan.checks]
        self._true: set[str] = set()
        self._taken: set[tuple[str, str]] = set()
        self._target = ""
        self._boots: dict[str, str] = {}  # by target, the boot in which the node was told of it
        self._leftovers: set[str] | None = None  # the CSRs that were there before the run
        self._was_absent = self._has_asked = False

    def is_under_way(self, rulings: list[Ruling]) -> bool:
        """Whether the host does anything now. A CSR or a dead Node from an earlier try says nothing of that."""
        facts, node = self._facts, self._facts.node(self._name)
        self._was_absent |= not node and not facts.unseen(NODES)
        has_no_leases = facts.lacks(LEASES) or facts.status(LEASES).http_status == 403
        is_alive = (
            is_true(node, "Ready") or has_fresh_lease(facts, self._name) or (has_no_leases and not is_silent(node))
        )
        is_up = self._plan.hosts_are_up or bool(self._plan.machinesets) or self._name == CLUSTER
        return is_up or bool(self._new(rulings)) or (bool(node) and (is_alive or self._was_absent))

    def new_steps(self, rulings: list[Ruling], verdicts: Mapping[str, Verdict]) -> list[str]:
        fresh = list(csr_milestones(self._new(rulings)))
        if "client_csr_filed" in fresh and not self._has_asked:
            self._has_asked = True
            self._taken.clear()  # what an earlier try showed was not this host's doing
        self._target = update_target(self._facts.node(self._name)) or self._target
        earlier = [f"earlier {step}" for step in csr_milestones(rulings)]
        early = [step.replace("_", " ") for step in self.before_the_node()]
        now_true = {*fresh, *earlier, *early, f"it is to take {self._target}", *self._of_checks(verdicts)}
        # A step that was taken between a new config and its reboot must be taken again after that reboot.
        stage = f"{self._target} after the reboot" if "it rebooted" in now_true else self._target
        new = sorted(step for step in now_true - self._true if (stage, step) not in self._taken)
        self._true = {step for step in now_true if not step.startswith("it is to take")}
        self._taken.update((stage, step) for step in new)
        return [step.removeprefix("earlier ").replace("_csr_", " CSR ") for step in new]

    def before_the_node(self) -> Iterator[str]:
        for each in self._checks:
            if each.before_the_node:
                yield from each.before_the_node(self._facts, self._plan, self._name)

    def is_hopeless(self, verdicts: Mapping[str, Verdict]) -> bool:
        return any(
            each.is_hopeless and verdicts[each.name].fails and each.is_hopeless(self._facts, self._plan, self._name)
            for each in self._checks
        )

    def is_excused(self, verdicts: Mapping[str, Verdict]) -> bool:
        """Whether a check that fails waits for something that is slow by nature."""
        has_node = bool(self._facts.node(self._name))
        return any(
            each.excused and verdicts[each.name].fails and each.excused(self._facts, self._plan, self._name)
            for each in self._checks
            if has_node or each.before_the_node
        )

    def _of_checks(self, verdicts: Mapping[str, Verdict]) -> Iterator[str]:
        node = self._facts.node(self._name)
        if not node and self._name != CLUSTER:
            return
        yield from (f"the check {check} held" for check, each in verdicts.items() if each.holds_so_far)
        for each in self._checks:
            if each.steps and (node or each.scope is Scope.CLUSTER):
                yield from each.steps(self._facts, self._plan, self._name)
        if boot_id(node) and self._boots.setdefault(self._target, boot_id(node)) != boot_id(node):
            yield "it rebooted"

    def _new(self, rulings: list[Ruling]) -> list[Ruling]:
        if self._leftovers is None and not self._facts.unseen(CSRS):
            self._leftovers = {each.csr.name for each in rulings if each.csr.created < self._facts.epoch + 1}
        return [each for each in rulings if each.csr.name not in (self._leftovers or ())]


def csr_milestones(rulings: Iterable[Ruling]) -> Iterator[str]:
    for each in rulings:
        if each.decision in (Decision.VALID, Decision.ALREADY_APPROVED):
            yield f"{each.csr.kind}_csr_filed"
        if each.decision is Decision.ALREADY_APPROVED:
            yield f"{each.csr.kind}_csr_approved"
        if each.csr.issued:
            yield f"{each.csr.kind}_csr_issued"
