# SPDX-License-Identifier: GPL-3.0-or-later
"""The one loop for all nodes."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from .._approval.new_nodes import PLACES
from .._machines.scaler import scalings
from .._model.finding import Finding, ranked
from .._model.messages import Source
from .._model.plan import CLUSTER, Plan
from .._model.result import Ending
from .._model.streams import NODES
from .._model.text import some, span
from .._rulebook.diagnose import why_given_up, with_causes
from .._rulebook.rulebook import judge
from .._rules.case import Case, Progress
from .._rules.effect import EVERYONE
from .._rules.registry import CHECKS
from .._state.permissions import Halt
from .._state.timeline import Timeline
from .announcer import Announcer
from .budget import Signal, Waits
from .confirmer import ASK_AGAIN_AFTER, Confirmer
from .investigator import EvidenceLimits
from .observer import OTHERWISE_WELL
from .session import Session
from .signals import before_ending
from .status import status_line
from .suspicions import Suspicions
from .tracker import Tracker

TICK = 1.0
FEW_NODES = 20  # so many are judged at every tick, and at every change


class Gate(Session):
    def __init__(
        self,
        source: Source,
        plan: Plan,
        timeline: Timeline,
        announcer: Announcer,
        guard: Callable[[], None] = lambda: None,
        limits: EvidenceLimits | None = None,
        reach_hosts: bool = False,
    ) -> None:
        """`guard` is called before anything is done in a turn, and ends the run by raising."""
        super().__init__(source, plan, timeline, limits or EvidenceLimits(), waits=True)
        self.waits = Waits(
            plan.limits, plan.needed, lambda now, name, signal: timeline.add(now, "signal", node=name, signal=signal)
        )
        self.trackers: dict[str, Tracker] = {}
        self.ended_by: Ending | None = None
        self.selected_at_start: int | None = None
        self._announcer, self._guard = announcer, guard
        self.holder.announce = announcer.milestone
        self._confirmer = Confirmer(self)
        self._suspicions = Suspicions(self, self.trackers, announcer, reach_hosts)
        self._ticked_at = -math.inf
        self._observe_until: float | None = None
        self._said: set[str] = set()
        self._shared_states: list[Hashable] = []
        self._cases: dict[str, Case] = {}  # of the nodes that were given up on

    def run(self) -> None:
        awaited = self.plan.awaited or some(self.plan.nodes) or "the cluster's operators"
        self._announcer.line(0, f"waiting for {awaited}, for up to {span(self.plan.limits.timeout)}")
        restore_signals = before_ending(self.clean_up)
        try:
            self._enlist()
            while not self.ended_by:
                self._turn()
        except Halt as halt:
            self._end_by_error(halt)
        finally:
            self.clean_up()
            restore_signals()
            self._announcer.flush(self.facts.elapsed, len(self.trackers))
            self.end(self.ended_by or "interrupted")
        self.verdicts = {name: each.verdicts_at_give_up or each.verdicts for name, each in self.trackers.items()}

    def clean_up(self) -> None:
        self.holder.end({name for name, each in self.trackers.items() if not each.wait.passed})
        super().clean_up()

    def explain(self) -> list[Finding]:
        """Why the run did not pass."""
        if self.ended_by is Ending.PASSED:
            return []
        run = self.run_state()
        unfinished = [name for name, each in self.trackers.items() if not each.wait.outcome]
        self.investigator.explain([], True, run.can_reach, unfinished)
        self.investigator.finish()
        found = [
            each
            for name, known in self.investigator.findings.items()
            for each in why_given_up(replace(self._cases[name], known=known))
        ]
        return ranked(
            [*found, *(each for each in self.run_findings() if self.halt or not found or not each.is_of_access)]
        )

    def _turn(self) -> None:
        retries = self.approver.retries()
        messages = self.source.wait(self._next_alarm(retries.values()) - self.source.now(), self._linger())
        self._guard()
        now = self.tick()
        # Budgets run out before the news is read, so what comes too late is explained as it stood.
        self._give_up()
        changed = {name for name, due in retries.items() if due <= now}
        for message in messages:
            is_detail = len(self.trackers) > FEW_NODES and self.observer.is_detail(message)
            concerned = self.take(message)
            changed |= {name for name in concerned if not (is_detail and self._has_own_trouble(name))}
            # An open window is judged after every change, since a flip and its return can arrive together.
            self._review([each for each in self._trackers_of(concerned) if each.wait.holding_since is not None], False)
        if now - self._ticked_at >= TICK:
            self._ticked_at = now
            changed |= self._not_judged_lately()
        if changed:
            changed |= self._enlist() | self._by_shared_states()
        self.note_preparation()
        self._review(self._trackers_of(changed), may_act=self.facts.is_prepared)
        self.observer.missed_flips.clear()
        self._suspicions.turn()
        self._give_up()
        self._settle()
        if self.plan.holds and self.facts.is_prepared and not self.ended_by:
            self._keep_holds()
        self.send_due()
        self._announcer.turn(now, len(self.trackers), lambda: status_line(self.facts, self.plan, self.trackers))

    def _keep_holds(self) -> None:
        """A node that has failed gets its cause as soon as the evidence is read, since the run may yet be killed."""
        for name, known in self.investigator.findings.items() if not self.investigator.is_busy else ():
            if self.holder.awaits_cause(name) and (found := why_given_up(replace(self._cases[name], known=known))):
                self.holder.explain(name, ranked(found)[0])
        self.holder.turn({name: each.wait.outcome for name, each in self.trackers.items()})

    def _linger(self) -> float:
        """A turn over many nodes costs more, so it should take more news. For the last few it is quick again."""
        joining = sum(not wait.outcome and wait.holding_since is None for wait in self.waits.each.values())
        return min(max(joining / 400, len(self.trackers) / 10_000), 0.5)

    def _settle(self) -> None:
        """Ends the run, once every node is decided and every pass is confirmed as of now."""
        trackers, now = list(self.trackers.values()), self.facts.elapsed
        has_failures = any(each.wait.failed for each in trackers)
        is_complete = has_failures or len(trackers) >= self.plan.needed or now >= self.plan.limits.timeout
        # Where some have passed, the evidence is awaited first, so that nothing slow comes after their confirmation.
        is_collecting = self.investigator.is_busy and not all(each.wait.failed for each in trackers)
        may_close = is_complete and not is_collecting and not self._is_observing()
        if self._confirmer.settle(trackers, may_close):
            self._review([each for each in trackers if each.wait.passed and each.judged_at < now], False)
            if not any(each.wait.passed and not each.is_usable for each in trackers):
                self.ended_by = self.waits.ended_by(now)
        self._give_up()

    def _is_observing(self) -> bool:
        now, observe_after = self.facts.elapsed, self.plan.limits.observe_after
        failed = [wait for wait in self.waits.each.values() if wait.failed]
        if not failed or not observe_after:
            return False
        if self._observe_until is None and self.waits.ended_by(now):
            self._observe_until = now + observe_after
            self._announcer.line(now, f"failed; looking on for {span(observe_after)} to see how late")
        return now < (self._observe_until or math.inf) and any(wait.window_ends_at > now for wait in failed)

    def _next_alarm(self, retries: Iterable[float]) -> float:
        now = self.facts.elapsed
        alarms = [*retries, self._ticked_at + TICK, *(effect.next_due for effect in self.effects)]
        alarms += [at for at in (self.plan.limits.timeout, self._observe_until or 0.0) if at > now]
        if self._confirmer.closing_since is not None:
            alarms.append(now + ASK_AGAIN_AFTER)
        windows = (wait.window_ends_at for wait in self.waits.each.values() if not wait.outcome)
        alarms += [self.waits.next_due, *(ends_at if ends_at > now else now + ASK_AGAIN_AFTER for ends_at in windows)]
        return max(min(alarms), now) + 0.001

    def _not_judged_lately(self) -> set[str]:
        """For what changes with time alone, such as the age of a Lease. Of many nodes, each is judged less often."""
        oldest = self.facts.elapsed - min(len(self.trackers) / FEW_NODES, 10.0)
        return {CLUSTER, *(name for name, each in self.trackers.items() if each.judged_at <= oldest)}

    def _has_own_trouble(self, name: str) -> bool:
        return name in self.trackers and self.trackers[name].has_own_trouble

    def _by_shared_states(self) -> set[str]:
        before = self._shared_states
        self._shared_states = [
            state(self.facts, self.plan) for check in self.plan.checks if (state := CHECKS[check].shared_state)
        ]
        return set() if self._shared_states == before else {OTHERWISE_WELL}

    def _enlist(self) -> set[str]:
        """Gives each subject a tracker, and follows the streams that they need. Returns the new ones."""
        crowd = self.facts.answer(PLACES, CLUSTER)
        given_up = {name for name, each in self.trackers.items() if each.wait.failed}
        names = self.subjects.names(given_up) if self._observe_until is None else list(self.trackers)
        if not crowd and (crowd := self.facts.answer(PLACES, CLUSTER)):
            self._announcer.line(self.facts.elapsed, crowd.detail)
        # A failure stands, unless it was a Machine's and the cluster has deleted that Machine since.
        standing = set() if self.plan.machinesets and not self.investigator.is_busy else given_up
        left = {name: self._dismiss(name) for name in self.trackers.keys() - names - standing}
        new = [name for name in names if name not in self.trackers]
        for name in new:
            self.trackers[name] = Tracker(name, self, self.waits, self._announcer)
            if former := left.get(self.subjects.machines.former_names.get(name, "")):
                self.trackers[name].go_on_from(former)
        self._tell_of_machines()
        self.facts.set_subjects(list(self.trackers))
        if self.selected_at_start is None and not self.facts.unseen(NODES):
            self.selected_at_start = len(self.trackers)
        self.observer.follow()
        return set(new)

    def _dismiss(self, name: str) -> Tracker:
        for effect in self.effects:
            effect.forget(name)
        self._cases.pop(name, None)
        self.investigator.findings.pop(name, None)
        self.waits.signal(self.facts.elapsed, name, Signal.LEAVE)
        return self.trackers.pop(name)

    def _tell_of_machines(self) -> None:
        machines = self.subjects.machines
        for line in (*scalings(self.facts, self.plan), *machines.notices):
            if line not in self._said:
                self._said.add(line)
                self._announcer.line(self.facts.elapsed, line)
        for name, error in machines.new_errors():
            self._announcer.milestone(name, "its Machine has an error, which is being retried", error)

    def _trackers_of(self, names: set[str]) -> list[Tracker]:
        if EVERYONE in names:
            return list(self.trackers.values())
        if OTHERWISE_WELL in names:
            return [each for name, each in self.trackers.items() if name in names or not each.has_own_trouble]
        return [self.trackers[name] for name in sorted(names) if name in self.trackers]

    def _review(self, trackers: list[Tracker], may_act: bool) -> None:
        """It may act only once all news of a turn is in."""
        is_cut_off = bool(trackers and self.observer.lost())
        for tracker in trackers:
            name, rulings = tracker.name, None
            if name in self.observer.missed_flips:
                self.observer.missed_flips.discard(name)
                tracker.interrupt("its Ready condition flipped between two looks")
            if may_act:
                rulings = self.approver.review(name, may_approve=not tracker.wait.failed) if name != CLUSTER else []
            tracker.review(rulings, is_cut_off)
            self._find_causes_if_failed(tracker)

    def _give_up(self) -> None:
        """Has the evidence collected at once for each node whose budget has run out."""
        self.waits.advance(self.facts.elapsed)
        for tracker in self.trackers.values():
            if tracker.wait.outcome:
                self._find_causes_if_failed(tracker)
        if len(self._cases) > len(self.investigator.findings):
            cases = [case for name, case in self._cases.items() if name not in self.investigator.findings]
            is_last = self.waits.ended_by(self.facts.elapsed) is not None
            self.investigator.explain(cases, is_last, cases[0].run.can_reach)

    def _find_causes_if_failed(self, tracker: Tracker) -> None:
        name = tracker.name
        if name in self._cases or not tracker.wait.failed:
            return
        tracker.verdicts_at_give_up = tracker.verdicts
        progress = Progress(tracker.wait.ended_at, "an image pull") if tracker.is_excused else tracker.last_progress
        timed_out = tracker.wait.outcome is Ending.TIMEOUT and not tracker.has_lost_a_window
        run = replace(
            self.run_state(), last_break=tracker.last_break, progress_at_timeout=progress if timed_out else None
        )
        seen = self.facts.as_last_seen()
        case = self._cases[name] = with_causes(Case(seen, self.plan, name, judge(seen, self.plan, name), run))
        cause = ranked(case.known)[0].code if case.known else "no cause was found"
        self._announcer.milestone(name, f"gave up ({tracker.wait.outcome}): {cause}")

    def _end_by_error(self, halt: Halt) -> None:
        if self._observe_until is not None and all(wait.failed for wait in self.waits.each.values()):
            self.ended_by = self.waits.ended_by(self.facts.elapsed)
            return
        self.halt, self.ended_by = halt, Ending.ERROR
        for tracker in self.trackers.values():
            if tracker.wait.passed:  # it can no longer be confirmed
                tracker.interrupt("", unseen=True)
