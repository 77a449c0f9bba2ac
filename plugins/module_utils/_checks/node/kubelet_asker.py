# SPDX-License-Identifier: GPL-3.0-or-later
"""Asks kubelets whether they answer: as soon as that can succeed, and no more often than it must."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

from ..._model.facts import KUBELET, Answer
from ..._model.kinds import segment
from ..._model.messages import Replied, Request
from ..._model.nodes import boot_id, has_fresh_lease, lease_duration
from ..._model.objects import text
from ..._model.verdict import Verdict
from ..._rules.effect import EVERYONE, FRESH_FOR, Effect, EffectContext
from .serving import has_just_bootstrapped, newest_serving_csr

_ASK_WHILE_DENIED_EVERY = 10.0  # one kubelet, since a restarting API server refuses for a while too
_FIRST_DELAY, _LONGEST_DELAY = 0.1, 5.0
# A kubelet loads a certificate within this time of its issue, so until then it is asked at this shorter delay.
_LOADING_TIME, _DELAY_WHILE_LOADING = 60.0, 0.25
# All nodes share an allowance of questions that come to nothing. An answer pays its question back, and one more.
_VAIN_PER_SECOND, _MOST_ALLOWANCE = 5.0, 64.0


@dataclass
class Schedule:
    boot: tuple[str, str]
    since: float
    due: float
    soonest: float  # when to ask instead, once the node waits for nothing else
    certificate: str = ""
    certified_at: float = math.inf
    asked_at: float = -math.inf
    delay: float = _FIRST_DELAY
    is_out: bool = False
    was_slow: bool = False


class KubeletProber(Effect):
    purposes = (KUBELET,)

    def __init__(self, context: EffectContext) -> None:
        super().__init__(context)
        self._schedules: dict[str, Schedule] = {}
        self._allowance, self._allowance_at = 16.0, 0.0
        self._sent = 0
        self._denied_at = -math.inf

    @property
    def _is_on(self) -> bool:
        return "serving" in self.plan.checks and not self._is_denied

    @property
    def _is_denied(self) -> bool:
        return KUBELET in self.facts.cannot_ask

    @property
    def next_due(self) -> float:
        due = min((each.due for each in self._schedules.values() if not each.is_out), default=math.inf)
        return max(due, self._allowance_at + (1 - self._allowance) / _VAIN_PER_SECOND) if self._is_on else math.inf

    @property
    def awaits_answers(self) -> bool:
        return self._is_on and bool(self._unanswered())

    def before_judging(self, name: str) -> None:
        """Forgets an answer from an earlier boot, and asks anew when a certificate is issued."""
        facts, now, node = self.facts, self.facts.elapsed, self.facts.node(name)
        boot = (text(node, "metadata", "uid"), boot_id(node))
        if name in self._schedules and self._schedules[name].boot != boot:
            self.forget(name)
        if not node or "serving" not in self.plan.checks or self._answers(name):
            return
        csr = newest_serving_csr(facts, name)
        certificate = csr.name if csr and csr.issued else ""
        if name not in self._schedules:
            head_start = 3.0 if not certificate and has_just_bootstrapped(facts, name) else 0.0
            self._schedules[name] = Schedule(boot, now, now + head_start, now)
        schedule = self._schedules[name]
        if certificate and certificate != schedule.certificate:
            schedule.certificate, schedule.certified_at, schedule.delay = certificate, now, _FIRST_DELAY
            schedule.due = schedule.soonest = now if schedule.since == now else now + 0.05

    def after_judging(self, name: str, verdicts: Mapping[str, Verdict]) -> None:
        schedule = self._schedules.get(name)
        if schedule and schedule.soonest < schedule.due < math.inf:
            csr = newest_serving_csr(self.facts, name)
            if (not csr or csr.issued) and not any(
                each.fails for check, each in verdicts.items() if check != "serving"
            ):
                schedule.due = schedule.soonest

    def forget(self, name: str) -> None:
        self._schedules.pop(name, None)
        self.facts.set_answer(KUBELET, name, None)

    def confirms(self, name: str, held_since: float, as_of: float) -> bool:
        """A dead kubelet's Lease looks live for longer than a default window lasts, so a pass needs a fresh sign."""
        facts, plan = self.facts, self.plan
        if self._is_denied:
            lease = facts.lease(name)
            must_move = lease and "live" in plan.checks and plan.limits.stable_for >= lease_duration(lease) / 2
            has_moved = facts.lease_moved.get(name, -math.inf) >= held_since
            return self._denied_at >= as_of - FRESH_FOR and (has_moved or not must_move)
        answer = facts.answer(KUBELET, name)
        return not self._is_on or bool(answer and answer.asked_at >= as_of - FRESH_FOR)

    def ask_again(self, name: str) -> None:
        if self._is_denied:
            self._ask_whether_still_denied(FRESH_FOR)
        elif name in self._schedules and self._schedules[name].due == math.inf:
            self._send(name)

    def send_due(self) -> None:
        now = self.facts.elapsed
        if self._is_denied:
            self._ask_whether_still_denied(_ASK_WHILE_DENIED_EVERY if self.waits else math.inf)
            return
        if not self.waits:
            # A few kubelets first: without the right to ask, hundreds would be refused alike.
            names = self._unanswered()
            for name in names if len(names) < len(self._schedules) else names[:8]:
                if self._schedules[name].asked_at == -math.inf or self._schedules[name].due <= now:
                    self._send(name)
            return
        self._allowance = min(self._allowance + (now - self._allowance_at) * _VAIN_PER_SECOND, _MOST_ALLOWANCE)
        self._allowance_at = now
        due = {name: each for name, each in self._schedules.items() if each.due <= now and not each.is_out}
        while due and self._allowance >= 1:
            # The oldest certificate is the likeliest to be loaded. Every third question goes to who waited longest.
            is_fair_turn = self._sent % 3 == 2
            name = min(due, key=lambda each: due[each].due if is_fair_turn else due[each].certified_at)
            del due[name]
            self._allowance, self._sent = self._allowance - 1, self._sent + 1
            self._send(name)

    def take(self, replied: Replied) -> set[str]:
        name, error, now = replied.request.subject, replied.error, self.facts.elapsed
        schedule = self._schedules.get(name)
        if not schedule or replied.request.asked_at < schedule.since:
            return set()
        schedule.is_out = False
        if error and error.status == 403 and error.from_api:
            return self._take_denial(schedule)
        if was_denied := self._is_denied:
            self._take_back_denial()
        if error and error.timed_out and not self.waits and not schedule.was_slow and has_fresh_lease(self.facts, name):
            schedule.was_slow, schedule.due = True, now  # in a single look, one slow answer would be the last word
            return set()
        if error:
            is_loading = 0 <= now - schedule.certified_at < _LOADING_TIME
            schedule.soonest = now + max(schedule.delay, error.retry_after)
            schedule.due = min(schedule.due, schedule.soonest)
            schedule.delay = min(schedule.delay * 2.5, _DELAY_WHILE_LOADING if is_loading else _LONGEST_DELAY)
            if error.status == 429:  # says nothing about the kubelet
                return set()
        else:
            schedule.delay, schedule.due = _FIRST_DELAY, math.inf
            self._allowance += 2
        before = self.facts.answer(KUBELET, name)
        answer = Answer(not error, error.message if error else "", replied.request.asked_at)
        self.facts.set_answer(KUBELET, name, answer)
        if was_denied:
            return {EVERYONE}
        return set() if before and (before.ok, before.detail) == (answer.ok, answer.detail) else {name}

    def _take_denial(self, schedule: Schedule) -> set[str]:
        """It is no answer of the kubelet's, and overturns none."""
        was_denied, self._denied_at = self._is_denied, self.facts.elapsed
        schedule.due = self.facts.elapsed
        self.facts.set_cannot_ask(KUBELET, "this user may not get nodes/proxy")
        return set() if was_denied else {EVERYONE}

    def _take_back_denial(self) -> None:
        self.facts.set_cannot_ask(KUBELET, "")
        for schedule in self._schedules.values():
            schedule.due = min(schedule.due, self.facts.elapsed)

    def _ask_whether_still_denied(self, after: float) -> None:
        if self.facts.elapsed - self._denied_at > after and not any(each.is_out for each in self._schedules.values()):
            for name in list(self._schedules)[:1]:
                self._send(name)

    def _answers(self, name: str) -> bool:
        answer = self.facts.answer(KUBELET, name)
        return bool(answer and answer.ok)

    def _unanswered(self) -> list[str]:
        return [name for name in self._schedules if not self.facts.answer(KUBELET, name)]

    def _send(self, name: str) -> None:
        schedule, now = self._schedules[name], self.facts.elapsed
        if not schedule.is_out:
            schedule.is_out, schedule.asked_at, schedule.due = True, now, math.inf
            self.source.send(Request(KUBELET, name, f"/api/v1/nodes/{segment(name)}/proxy/healthz", now, seconds=5))
