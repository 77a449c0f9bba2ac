# SPDX-License-Identifier: GPL-3.0-or-later
"""Holds a pass back until fresh reads agree with it, since a dead watch looks like a quiet one.

A node whose window ends while others are awaited passes on fresh lists alone. Before the run returns, every node that
passed is confirmed once more, by fresh lists, by its kubelet and by every check. A hold is lifted only on such a full
confirmation, and the run returns only once it is seen to be gone.
"""

from __future__ import annotations

import math

from .._diagnosis.run import UNCONFIRMED
from .._model.decision import failing_checks
from .._model.plan import CLUSTER
from .._rules.effect import Effect
from .session import Session
from .tracker import Tracker

ASK_AGAIN_AFTER = 0.3
PATIENCE = 25.0
PATIENCE_PAST_TIMEOUT = 3.0
PATIENCE_FOR_EACH_NODE = 0.05
# A release waits a little for the rest of a large batch, since the run's last confirmation then serves for it too.
RELEASE_DELAY_FOR_EACH_NODE, LONGEST_RELEASE_DELAY = 0.25, 60.0


class Confirmer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._asked_at = -math.inf
        self._releasing: dict[Tracker, float] = {}  # each with the moment as of which it is being confirmed
        self.closing_since: float | None = None  # when nothing but this confirmation was left to wait for

    def settle(self, trackers: list[Tracker], may_close: bool) -> bool:
        """True once the run may return."""
        now = self._session.facts.elapsed
        undecided = [each for each in trackers if not each.wait.outcome]
        finished = [each for each in undecided if each.wait.window_ends_at <= now]
        if not may_close or len(finished) < len(undecided) or self._is_approving(trackers):
            self.closing_since = None
            self._expect_end(max((each.wait.window_ends_at for each in undecided), default=math.inf))
            self._releasing = {each: self._releasing.get(each, now) for each in self._due_for_release(trackers)}
            self._confirm({**{each: each.wait.window_ends_at for each in finished}, **self._releasing}, len(trackers))
            return False
        if self.closing_since is None:
            self.closing_since, self._releasing = now, {}
            self._expect_end(math.inf)
        passed = [each for each in trackers if each.wait.passed]
        for each in passed:
            if failing_checks(each.decision):
                each.interrupt("")
        candidates = [each for each in passed if each.wait.passed] + finished
        return self._confirm(dict.fromkeys(candidates, self.closing_since), len(trackers))

    def _is_approving(self, trackers: list[Tracker]) -> bool:
        """Where `serving` is skipped, no check waits for an approval that this run has yet to make."""
        facts = self._session.facts
        waits = (each.wait for each in trackers if each.name in facts.unapproved and not each.wait.failed)
        return any(facts.elapsed < wait.window_ends_at + PATIENCE < math.inf for wait in waits)

    def _due_for_release(self, trackers: list[Tracker]) -> list[Tracker]:
        session, delay = self._session, min(len(trackers) * RELEASE_DELAY_FOR_EACH_NODE, LONGEST_RELEASE_DELAY)
        passed = (each for each in trackers if each.wait.passed and each.wait.ended_at + delay <= session.facts.elapsed)
        return [each for each in passed if each.is_usable and not session.holder.is_released(each.name)]

    def _is_thorough_about(self, tracker: Tracker) -> bool:
        return tracker.name != CLUSTER and (self.closing_since is not None or tracker in self._releasing)

    def _expect_end(self, at: float) -> None:
        for effect in self._session.effects:
            effect.expect_end(at)

    def _confirm(self, as_of: dict[Tracker, float], count: int) -> bool:
        session, now, timeout = self._session, self._session.facts.elapsed, self._session.plan.limits.timeout
        streams, verified = session.observer.to_confirm if as_of else [], session.observer.verified
        verified_at = min((verified[stream] for stream in streams), default=now)
        unconfirmed = {}
        for tracker, moment in as_of.items():
            patience = min(PATIENCE, max(timeout - moment, 0) + PATIENCE_PAST_TIMEOUT) + count * PATIENCE_FOR_EACH_NODE
            patience += max((each.time_to_confirm(tracker.name) for each in session.effects), default=0.0)
            if verified_at >= moment and tracker.is_usable and not self._doubting(tracker, moment):
                if not tracker.wait.passed:
                    tracker.confirm()
                if not self._is_thorough_about(tracker) or self._release(tracker):
                    continue
            if now > moment + patience:
                tracker.interrupt(UNCONFIRMED, unseen=True)
            else:
                unconfirmed[tracker] = moment
        if unconfirmed:
            self._ask(unconfirmed, count)
        return not unconfirmed

    def _release(self, tracker: Tracker) -> bool:
        """Whether that is done."""
        self._session.holder.release(tracker.name)
        return self._session.holder.is_released(tracker.name)

    def _ask(self, unconfirmed: dict[Tracker, float], count: int) -> None:
        session, now, needed = self._session, self._session.facts.elapsed, max(unconfirmed.values())
        if self.closing_since is None and now < session.plan.limits.timeout:
            # While others are still awaited nobody is in a hurry, so many nodes share one round of reads.
            pause = min(max(count / 20, 1), 10)
        else:
            pause = ASK_AGAIN_AFTER if self._asked_at >= needed else 0.0
        if now - self._asked_at < pause:
            return
        self._asked_at = now
        session.source.verify(
            [each for each in session.observer.to_confirm if session.observer.verified[each] < needed], now
        )
        for tracker, moment in unconfirmed.items():
            for effect in self._doubting(tracker, moment):
                effect.ask_again(tracker.name)

    def _doubting(self, tracker: Tracker, moment: float) -> list[Effect]:
        effects = self._session.effects if self._is_thorough_about(tracker) else []
        return [each for each in effects if not each.confirms(tracker.name, tracker.wait.holding_since or 0.0, moment)]
