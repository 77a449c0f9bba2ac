# SPDX-License-Identifier: GPL-3.0-or-later
"""One look at a cluster, for check mode, the audit, the preflight and diagnostics. It approves nothing."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from .._model.decision import Waiting, decide
from .._model.finding import Finding, ranked
from .._model.messages import Source
from .._model.nodes import has_fresh_lease, renewal_gap
from .._model.objects import is_true
from .._model.plan import CLUSTER, Plan
from .._model.result import Ending
from .._rulebook.diagnose import causes_of, find
from .._rules.effect import EVERYONE
from .._rules.registry import On
from .._state.permissions import Halt
from .._state.timeline import Timeline
from .investigator import EvidenceLimits
from .session import Session

SECONDS = 15.0
# A look rides out a few failed requests, but not an outage.
PATIENCE = 5.0


class Inspection(Session):
    def __init__(
        self,
        source: Source,
        plan: Plan,
        timeline: Timeline,
        *occasions: On,
        halts: bool = True,
        limits: EvidenceLimits | None = None,
    ) -> None:
        """`occasions` switch on more rules. Without `halts`, a missing permission is a gap and the look goes on."""
        super().__init__(source, plan, timeline, limits or EvidenceLimits(), waits=False)
        self._occasions, self._halts = occasions, halts
        self._looked_at = math.inf

    @property
    def unusable(self) -> list[str]:
        return [name for name, verdicts in self.verdicts.items() if isinstance(decide(verdicts, self.plan), Waiting)]

    @property
    def ended_by(self) -> Ending:
        run = self.run_state()
        if run.denied or run.lost:
            return Ending.ERROR
        # Nothing was waited for, so whatever does not hold has run out of its time.
        return Ending.TIMEOUT if self.unusable or len(self.verdicts) < self.plan.needed else Ending.PASSED

    def run(self, seconds: float = SECONDS, await_leases: bool = False, patient: bool = True) -> None:
        try:
            self._gather(seconds, await_leases, patient)
        except Halt as halt:
            self.halt = halt
        finally:
            self.clean_up()
        self.include(self.subjects.names())
        self.end("error" if self.halt else "looked")

    def include(self, names: Sequence[str]) -> None:
        """Judges these as subjects of the look."""
        self.facts.set_subjects([*self.verdicts, *names])
        for name in names:
            if name != CLUSTER:
                self.approver.review(name, may_approve=False)
            self.verdicts[name] = self.judge(name)

    def explain(self, keep_nodes: Sequence[str] = ()) -> list[Finding]:
        """Why it did not pass, and what its occasions ask for. A bundle also takes `keep_nodes` whole."""
        run = self.run_state()
        cases = [self.case(name, run) for name in self.unusable]
        cases = [replace(case, known=causes_of(case) + find(case, On.LOOK)) for case in cases]
        self.investigator.explain(cases, True, run.can_reach, keep_nodes)
        self.investigator.finish()
        found = [*self.run_findings(), *(each for known in self.investigator.findings.values() for each in known)]
        for occasion in self._occasions:
            names = [*self.verdicts, CLUSTER] if occasion is On.AUDIT else self.verdicts
            found += [each for name in names for each in find(self.case(name, run), occasion)]
        return ranked(found)

    def _gather(self, seconds: float, await_leases: bool, patient: bool) -> None:
        changed = {EVERYONE}
        while True:
            names, before = self.subjects.names(), self.facts.subjects
            self.facts.set_subjects(names)
            self.observer.follow(*self._occasions)
            # Effects decide what to ask from the verdicts, once there is something to judge.
            if self.effects and self.observer.has_looked:
                for name in names if EVERYONE in changed else (changed | (self.facts.subjects - before)) & set(names):
                    self.judge(name)
                changed.clear()
            self.send_due()
            is_done = self._has_seen_all(names, await_leases, patient)
            if self.source.is_live and (self.facts.elapsed >= seconds or is_done):
                return
            messages = self.source.wait(min(seconds - self.source.now(), 0.5), min(len(names) / 4000, 0.2))
            if not messages and not self.source.is_live:
                return
            self.tick()
            for message in messages:
                try:
                    changed |= self.take(message)
                except Halt as halt:
                    if self._halts or halt.error.status != 403:
                        raise

    def _has_seen_all(self, names: list[str], await_leases: bool, patient: bool) -> bool:
        facts = self.facts
        if not self.observer.has_looked:
            return False
        self._looked_at = min(self._looked_at, facts.elapsed)
        if lost := [status for status in self.observer.lost().values() if status.http_status != 403]:
            if patient:
                return facts.elapsed - min(status.since for status in lost) >= PATIENCE
        elif any(effect.awaits_answers for effect in self.effects):
            return False
        return not (await_leases and any(self._lease_may_move(name) for name in names))

    def _lease_may_move(self, name: str) -> bool:
        """A Ready node whose Lease looks old is dead, or has a wrong clock. Only a renewal can tell."""
        facts, lease = self.facts, self.facts.lease(name)
        is_doubtful = bool(lease) and is_true(facts.node(name), "Ready") and not has_fresh_lease(facts, name)
        return is_doubtful and facts.elapsed - self._looked_at < renewal_gap(lease) + 1
