# SPDX-License-Identifier: GPL-3.0-or-later
"""What the two kinds of trial share: when a node is tried, and what is kept of the result.

A node is tried when its network is up, again and again while it fails, and once more just as the run is to end.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

from .._checks.pods.network import lacks_a_pod
from .._model.messages import Replied, Request
from .._model.nodes import boot_id
from .._model.objects import Obj, is_true, mapping, number, text
from .._model.verdict import Verdict
from .._rules.conversations import Conversations, Steps, json_of
from .._rules.effect import Effect, EffectContext
from .losses import Loss
from .trial import Trial

LONGEST_PAUSE = 8.0  # between two trials of a node that fails
FRESH_FOR = 2.0  # a trial that ended this shortly before a pass still speaks for it
HEAD_START = 0.7  # the last trial is timed to end this long before the stable window does
LONGEST_TRIAL = 60.0  # with every comparison or control run that it may need


@dataclass
class _Tried:
    conditions: Hashable
    ended_at: float = -math.inf  # of the last trial that came to something
    began_at: float = 0.0
    took: float = 0.0
    setbacks: int = 0  # trials in a row that must be repeated


class TrialEffect(Effect):
    """Has one conversation with each node, under the node's name."""

    def __init__(self, context: EffectContext) -> None:
        super().__init__(context)
        self.question = self.purposes[0]
        self.conversations = Conversations(self.source)
        self._nodes: dict[str, _Tried] = {}
        self._retries: dict[str, float] = {}  # when to try each node again
        self._uids: dict[str, str] = {}
        self._changed: set[str] = set()
        self._ends_at = math.inf
        self._settings: tuple[int, int] | None = None

    def applies_to(self, name: str) -> bool:
        raise NotImplementedError

    def run_trial(self, name: str) -> Steps[Trial]:
        raise NotImplementedError

    def conditions(self, name: str) -> Hashable:
        """Proof lapses when these change."""
        return boot_id(self.facts.node(name))

    def now(self) -> float:
        return self.facts.elapsed

    def note_start(self, name: str) -> None:
        """A trial that had to wait its turn calls this again, since the next one may not have to."""
        self._nodes[name].began_at = self.now()

    def last_trial(self, name: str) -> Trial | None:
        return Trial.of(self.facts.answer(self.question, name))

    def record(self, name: str, trial: Trial) -> None:
        """An earlier loss stands until it is overturned, and a trial that came to nothing replaces no other."""
        earlier = self.last_trial(name)
        if not (trial.came_to_nothing and earlier and not earlier.came_to_nothing):
            self.facts.set_answer(self.question, name, trial.after(earlier).as_answer(self.now()))
            self._changed.add(name)

    def with_settings(self, losses: Iterable[Loss]) -> Steps[tuple[Loss, ...]]:
        """Adds the MTU and the overlay's port, where OpenShift tells them. They are read at the first loss."""
        if self._settings is None:
            paths = (f"/apis/{group}.openshift.io/v1/networks/cluster" for group in ("config", "operator"))
            config, operator = map(json_of, (yield [Request(self.question, "", path, seconds=2) for path in paths]))
            self._settings = number(config, "status", "clusterNetworkMTU"), _overlay_port(operator)
        mtu, port = self._settings
        return tuple(each._replace(mtu=mtu or each.mtu, port=port) for each in losses)

    @property
    def next_due(self) -> float:
        return min([self.conversations.next_due, *self._retries.values(), *self._last_trials_due().values()])

    @property
    def awaits_answers(self) -> bool:
        return bool(self._retries) or any(name in self.conversations for name in self._nodes)

    def before_judging(self, name: str) -> None:
        if "traffic" not in self.plan.checks:
            return
        node = self.facts.node(name)
        if node and self._uids.get(name) != (uid := text(node, "metadata", "uid")):
            self._uids[name] = uid
            self.forget(name)
            self.facts.set_answer(self.question, name, None)  # what another machine of this name lost is not ours
        # Traffic to a node whose network is still coming up fails, and that would tell nothing new.
        is_due = is_true(node, "Ready") and self.applies_to(name) and not lacks_a_pod(self.facts, self.plan, name)
        if name in self._nodes and (not is_due or self._nodes[name].conditions != self.conditions(name)):
            self.forget(name)
        if is_due and name not in self._nodes:
            self._nodes[name] = _Tried(self.conditions(name))
            self._start(name)

    def after_judging(self, name: str, verdicts: Mapping[str, Verdict]) -> None:
        """With `require_proof` a gap keeps the stable window shut, so no last trial would try it again."""
        if self._is_idle(name) and self.waits and self.plan.require_proof and verdicts["traffic"].gap:
            self._retries[name] = self.now() + LONGEST_PAUSE

    def forget(self, name: str) -> None:
        """Its proof lapses. Its losses do not."""
        if self._nodes.pop(name, None):
            self.conversations.cancel(name)
            self._retries.pop(name, None)
            trial = self.last_trial(name)
            kept = Trial(losses=trial.losses).as_answer(self.now()) if trial and trial.losses else None
            self.facts.set_answer(self.question, name, kept)

    def expect_end(self, at: float) -> None:
        self._ends_at = at

    def confirms(self, name: str, held_since: float, as_of: float) -> bool:
        return name not in self._nodes or self._nodes[name].ended_at >= as_of - FRESH_FOR

    def time_to_confirm(self, name: str) -> float:
        """None is granted to an API server that keeps failing."""
        return LONGEST_TRIAL if name in self._nodes and self._nodes[name].setbacks < 3 else 0.0

    def ask_again(self, name: str) -> None:
        if self._is_idle(name):
            self._start(name)

    def send_due(self) -> None:
        for name, due in [*self._retries.items(), *self._last_trials_due().items()]:
            if due <= self.now() and name not in self.conversations:
                self._start(name)
        self.conversations.resume_due()

    def take(self, replied: Replied) -> set[str]:
        self.conversations.take(replied)
        changed, self._changed = self._changed, set()
        return changed

    def _last_trials_due(self) -> dict[str, float]:
        """When to begin each, so that it ends with the stable window and adds no time to a healthy join."""
        return {
            name: self._ends_at - each.took - HEAD_START
            for name, each in (self._nodes.items() if self._ends_at < math.inf else ())
            if self._is_idle(name) and not self.confirms(name, 0.0, self._ends_at)
        }

    def _is_idle(self, name: str) -> bool:
        return name in self._nodes and name not in self.conversations and name not in self._retries

    def _start(self, name: str) -> None:
        self._retries.pop(name, None)
        self.conversations.start(name, self._try(name))

    def _try(self, name: str) -> Steps[None]:
        self.note_start(name)
        tried, trial = self._nodes[name], (yield from self.run_trial(name))
        self.record(name, trial)
        if not trial.came_to_nothing:
            tried.ended_at, tried.took = self.now(), self.now() - tried.began_at
        tried.setbacks = tried.setbacks + 1 if self._must_repeat(name, trial) else 0
        if tried.setbacks:
            self._retries[name] = self.now() + min(0.25 * 2 ** min(tried.setbacks, 10), LONGEST_PAUSE)

    def _must_repeat(self, name: str, trial: Trial) -> bool:
        if not self.waits:
            return trial.came_to_nothing and self._nodes[name].setbacks < 2
        return trial.came_to_nothing or bool((self.last_trial(name) or trial).losses)


def _overlay_port(operator: Obj) -> int:
    network = mapping(operator, "spec", "defaultNetwork")
    if text(network, "type") == "OpenShiftSDN":
        return number(network, "openshiftSDNConfig", "vxlanPort")
    return number(network, "ovnKubernetesConfig", "genevePort")
