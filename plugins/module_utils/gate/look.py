# SPDX-License-Identifier: GPL-3.0-or-later
"""One look at a cluster, for check mode, the audit, the preflight and diagnostics. It approves nothing."""

from __future__ import annotations

import math
from collections.abc import Collection

from ..rules.checks import judge
from ..rules.node import live, renewal_gap
from ..rules.objects import is_true
from ..rules.plan import CLUSTER, Plan
from ..rules.snapshot import Stream
from ..rules.verdict import Verdict
from .messages import Source
from .permissions import Halt
from .session import Session
from .timeline import Timeline

# A look rides out a few failed requests, but not an outage.
PATIENCE = 5.0


class Look(Session):
    def __init__(self, source: Source, plan: Plan, timeline: Timeline, halts: bool = True) -> None:
        """Without `halts`, a missing permission is a gap and the look goes on."""
        super().__init__(source, plan, timeline, waits=False)
        self._halts = halts
        self.verdicts: dict[str, dict[str, Verdict]] = {}
        self._looked_at = math.inf

    def run(
        self, seconds: float, more: Collection[Stream] = (), await_leases: bool = False, patient: bool = True
    ) -> None:
        try:
            self._gather(seconds, more, await_leases, patient)
        except Halt as halt:
            self.halt = halt
        for name in self.subjects():
            if name != CLUSTER:
                self.approver.review(name, may_approve=False)
            self.verdicts[name] = judge(self.snap, self.plan, name)
        self.timeline.add(self.snap.elapsed, "end", ended_by="error" if self.halt else "looked")

    def _gather(self, seconds: float, more: Collection[Stream], await_leases: bool, patient: bool) -> None:
        while True:
            names = self.subjects()
            self.observer.follow(set(names), more)
            for name in names:
                self.prober.review(name)
            self.prober.send_unanswered()
            if self.snap.elapsed >= seconds or self._has_seen_all(names, await_leases, patient):
                return
            messages = self.source.wait(min(seconds - self.source.now(), 0.5))
            self.tick()
            for message in messages:
                try:
                    self.take(message)
                except Halt as halt:
                    if self._halts or halt.error.status != 403:
                        raise

    def _has_seen_all(self, names: list[str], await_leases: bool, patient: bool) -> bool:
        snap = self.snap
        if not self.observer.has_looked:
            return False
        self._looked_at = min(self._looked_at, snap.elapsed)
        if lost := {stream: each for stream, each in self.observer.lost().items() if each.status != 403}:
            if patient:
                return snap.elapsed - min(sight.since for sight in lost.values()) >= PATIENCE
        elif self.prober.has_unanswered:
            return False
        return not (await_leases and any(self._lease_may_move(name) for name in names))

    def _lease_may_move(self, name: str) -> bool:
        """A Ready node whose Lease looks old is dead, or has a wrong clock. Only a renewal can tell."""
        snap = self.snap
        doubtful = is_true(snap.node(name), "Ready") and snap.lease(name) and live(snap, self.plan, name).holds is False
        return bool(doubtful) and snap.elapsed - self._looked_at < renewal_gap(snap.lease(name)) + 1
