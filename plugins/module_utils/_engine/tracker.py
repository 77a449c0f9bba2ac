# SPDX-License-Identifier: GPL-3.0-or-later
"""Follows one node through a run: turns its verdicts into milestones, and into signals for its budget."""

from __future__ import annotations

from collections.abc import Mapping

from .._approval.policy import Ruling
from .._checks.machine_config.pools import pools_of
from .._model.decision import Usable, Waiting, decide, failing_checks
from .._model.plan import CLUSTER
from .._model.result import Decision
from .._model.verdict import Verdict
from .._rules.case import Progress
from .._rules.registry import CHECKS, Scope
from .announcer import Announcer
from .budget import Signal, Waits
from .lanes import Lane
from .progress import StepsTaken, csr_milestones
from .session import Session
from .window import Window

_SAID = {
    "machine_provisioning": "Machine Provisioning",
    "machine_provisioned": "Machine Provisioned",
    "registered": "registered",
    "serving": "kubelet serving",
    "ready": "Ready",
    "network": "network pods ready",
}


class Tracker:
    def __init__(self, name: str, session: Session, waits: Waits, announcer: Announcer) -> None:
        self.name, self._session, self._facts, self._plan = name, session, session.facts, session.plan
        self._waits, self._announcer = waits, announcer
        self._signal(Signal.ENTER)
        self.wait = waits.each[name]
        self.verdicts: Mapping[str, Verdict] = {}
        self.decision = decide({}, self._plan)
        self.judged_at = 0.0
        self.verdicts_at_give_up: Mapping[str, Verdict] | None = None
        self.milestones: dict[str, float] = {}
        self.last_progress = Progress(0.0, "the start")
        self.lane = Lane()
        self.last_break = ""  # why a window closed while every check held
        self.joined = False  # it was seen unusable, so its milestones measure a join
        self.is_excused = self.has_lost_a_window = False
        self._steps = StepsTaken(self._facts, self._plan, name)
        self._started = self._paused = False
        self._window: Window | None = None
        self._approvals_said: set[str] = set()

    @property
    def is_usable(self) -> bool:
        return isinstance(self.decision, Usable)

    @property
    def awaited(self) -> str:
        """The first check that keeps its stable window shut."""
        return self.decision.awaited if isinstance(self.decision, Waiting) else ""

    @property
    def has_own_trouble(self) -> bool:
        """It waits for a check that neither the operators nor the other nodes can make hold."""
        check = CHECKS.get(self.awaited)
        return bool(check and check.scope is Scope.NODE and not check.shared_state)

    def review(self, rulings: list[Ruling] | None, is_cut_off: bool) -> None:
        """Without `rulings` it only minds the window, as more news of the same moment is to come."""
        self.wait.advance(self._facts.elapsed)
        self._judge()
        if rulings is not None and not self.wait.outcome:
            self._note_progress(rulings)
            # Not before the cluster is in sight, or what is still unread would be taken for the cause.
            if not is_cut_off and self._steps.is_hopeless(self.verdicts):
                self.give_up()
        self._move_window()
        if (is_cut_off or self.is_excused) != self._paused:
            self._paused = not self._paused
            self._signal(Signal.PAUSE if self._paused else Signal.RESUME)
        self.lane.enter(self._facts.elapsed, "passed" if self.wait.passed else self.awaited or "stable_for")

    def go_on_from(self, former: Tracker) -> None:
        """For a Machine whose node's name has just become known."""
        self.milestones, self.lane, self.joined = former.milestones, former.lane, former.joined
        former.wait.signal(self._facts.elapsed, Signal.PROGRESS)  # which ends its last quiet stretch
        self.wait.longest_quiet = former.wait.longest_quiet
        self._announcer.milestone(self.name, "is the node of a Machine", former.name)

    def interrupt(self, reason: str, unseen: bool = False) -> None:
        if self.wait.holding_since is not None:
            self.last_break, had_failed = reason, self.wait.failed
            self.has_lost_a_window = True
            self._signal(Signal.UNSEEN if unseen else Signal.BREAK)
            if not had_failed:
                self.milestones.pop("passed", None)
                self.milestones.pop("usable", None)

    def confirm(self) -> None:
        self._signal(Signal.PASS)
        self.milestones["passed"] = round(self.wait.ended_at, 3)
        self._announcer.milestone(self.name, "passed")
        self.lane.enter(self.wait.ended_at, "passed")

    def give_up(self) -> None:
        if not self.wait.outcome:
            self._signal(Signal.GIVE_UP)

    def _signal(self, signal: Signal) -> None:
        self._waits.signal(self._facts.elapsed, self.name, signal)

    def _judge(self) -> None:
        facts, before = self._facts, self.verdicts
        if self.name not in facts.was_in_pool and pools_of(facts, self.name):
            facts.was_in_pool[self.name] = True
        self.verdicts, self.judged_at = self._session.judge(self.name), facts.elapsed
        if self._window and self.wait.holding_since is not None:
            self.verdicts = self._window.allowing_for_lag(before, self.verdicts)
        self.decision = decide(self.verdicts, self._plan)
        for check, verdict in self.verdicts.items():
            if check not in before or (before[check].state, before[check].gap) != (verdict.state, verdict.gap):
                holds = None if verdict.is_unknown else check not in failing_checks(self.decision)
                said = {"holds": holds, "state": verdict.state.name.lower(), "reason": verdict.message[:1000]}
                self._session.timeline.add(facts.elapsed, "check", node=self.name, check=check, **said)
                self.joined |= verdict.fails and check in ("registered", "ready", "network")

    def _move_window(self) -> None:
        failing = failing_checks(self.decision)
        if self.wait.passed:
            # Nodes that are still joining stir up the operators. Those count again when the run is about to return.
            own = [check for check in failing if check not in CHECKS or CHECKS[check].scope is Scope.NODE]
            if (changed := self._changed()) or own:
                self.interrupt(changed)
        elif self.awaited:
            self.interrupt("", unseen=not failing)
        elif changed := self._changed():
            self.interrupt(changed)
        if not self.awaited and self.wait.holding_since is None:
            self._window = Window(self._facts, self._plan, self.name, self.verdicts)
            self._signal(Signal.HOLD)
            if not self.wait.outcome:
                self.milestones["usable"] = self._facts.elapsed

    def _changed(self) -> str:
        """Why the open window must start again although every check may still hold."""
        is_open = self.wait.holding_since is not None
        return self._window.why_broken(self.verdicts) if is_open and self._window else ""

    def _note_progress(self, rulings: list[Ruling]) -> None:
        if not self._started and self._steps.is_under_way(rulings):
            self._started = True
            self._signal(Signal.START)
        milestones = [*self._steps.before_the_node(), *csr_milestones(rulings)]
        if self._facts.node(self.name) or self.name == CLUSTER:
            milestones += [check for check, each in self.verdicts.items() if each.holds_so_far]
        self._say_approvals(rulings)
        for milestone in milestones:
            self._reach(milestone)
        if new := self._steps.new_steps(rulings, self.verdicts):
            self.last_progress = Progress(self._facts.elapsed, new[-1])
            self._signal(Signal.PROGRESS)
        self.is_excused = self._steps.is_excused(self.verdicts)

    def _say_approvals(self, rulings: list[Ruling]) -> None:
        for csr in (each.csr for each in rulings if each.csr.kind not in self._approvals_said):
            if self._session.approver.ledger[csr.name].decision is Decision.APPROVED:
                self._approvals_said.add(csr.kind)
                self._announcer.milestone(self.name, f"{csr.kind} CSR approved")

    def _reach(self, milestone: str) -> None:
        # An all-clear from before the node's pods are up is not yet the operator's word on this node.
        network = self.verdicts.get("network")
        early = milestone == "operators" and network and (network.fails or network.is_unknown)
        if milestone not in self.milestones and not early:
            self.milestones[milestone] = self._facts.elapsed
            if milestone in _SAID:
                self._announcer.milestone(self.name, _SAID[milestone])
