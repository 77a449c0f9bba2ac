# SPDX-License-Identifier: GPL-3.0-or-later
"""What a wait and a single look have in common: a source, the facts from it, and the way to findings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from .._approval.approver import APPROVAL, Approver
from .._hold.holder import Holder
from .._model.finding import Finding, ranked
from .._model.messages import Collected, Message, Replied, Source
from .._model.plan import CLUSTER, Plan
from .._model.text import masked_line
from .._model.verdict import Verdict
from .._rulebook.diagnose import find
from .._rulebook.effects import EFFECTS
from .._rulebook.rulebook import judge
from .._rules.case import Case, RunState
from .._rules.effect import EffectContext
from .._rules.registry import On
from .._state.permissions import Halt
from .._state.timeline import Timeline
from .investigator import EvidenceLimits, Investigator
from .observer import Observer
from .subjects import Subjects


class Session:
    def __init__(self, source: Source, plan: Plan, timeline: Timeline, limits: EvidenceLimits, waits: bool) -> None:
        self.source, self.plan, self.timeline = source, plan, timeline
        self.observer = Observer(source, plan, timeline, watch=waits)
        self.facts = self.observer.facts
        self.facts.is_one_look = not waits
        self.approver = Approver(source, self.facts, self.observer.permissions, plan, timeline, dry_run=not waits)
        self.subjects = Subjects(self.facts, plan, self.approver)
        context = EffectContext(source, self.facts, plan, self.observer.permissions, waits)
        self.holder = Holder(context)
        self.effects = [self.holder, *(effect(context) for effect in EFFECTS)] if source.is_live else []
        self.investigator = Investigator(source, self.facts, plan, timeline, limits)
        self.verdicts: dict[str, Mapping[str, Verdict]] = {}  # of each subject, once the run has ended
        self.halt: Halt | None = None
        self.gaps: list[str] = []

    def tick(self) -> float:
        # Rounded as the timeline writes it, so that a replay computes with the very same numbers.
        self.facts.elapsed = round(self.source.now(), 3)
        return self.facts.elapsed

    def take(self, message: Message) -> set[str]:
        """The nodes that a message concerns, or EVERYONE."""
        if isinstance(message, Collected):
            self.investigator.take(message)
            return set()
        if not isinstance(message, Replied):
            return self.observer.apply(message)
        if message.request.purpose == APPROVAL:
            return {self.approver.take(message)}
        return next(each for each in self.effects if message.request.purpose in each.purposes).take(message)

    def judge(self, name: str) -> dict[str, Verdict]:
        effects = self.effects if name != CLUSTER else ()
        for effect in effects:
            effect.before_judging(name)
        verdicts = judge(self.facts, self.plan, name)
        self.facts.remember_problems(name, verdicts.values())
        for effect in effects:
            effect.after_judging(name, verdicts)
        return verdicts

    def run_state(self) -> RunState:
        denied = (self.halt.request, self.halt.error) if self.halt else None
        # What files lack makes a check unknown, and is no trouble with an API server.
        lost = {} if self.facts.from_files else self.observer.lost()
        return RunState(self.source.where, lost, denied, self.approver.ledger, gaps=self.gaps)

    def case(self, name: str, run: RunState | None = None) -> Case:
        return Case(self.facts, self.plan, name, self.verdicts.get(name, {}), run or self.run_state())

    def run_findings(self) -> list[Finding]:
        """What is wrong with the run as a whole."""
        return ranked(find(replace(self.case(CLUSTER), verdicts={}), On.RUN))

    def note_preparation(self) -> None:
        self.facts.is_prepared = all(effect.is_prepared for effect in self.effects)

    def send_due(self) -> None:
        self.timeline.flush()
        self.note_preparation()
        for effect in self.effects:
            effect.send_due()

    def end(self, ended_by: str) -> None:
        self.timeline.add(self.facts.elapsed, "end", ended_by=ended_by)
        self.timeline.flush()

    def clean_up(self) -> None:
        for effect in self.effects:
            try:
                effect.clean_up()
            except Exception as error:  # the others must still have their turn
                self.gaps.append(f"cleaning up: {masked_line(repr(error))}")
