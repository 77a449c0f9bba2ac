# SPDX-License-Identifier: GPL-3.0-or-later
"""The rights that `hold`, `release` and `test_pods` need. A run that lacks one ends before it approves anything."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from .._model.errors import ApiError, LackingRights
from .._model.facts import Answer, Facts
from .._model.messages import Replied
from .._model.permission import Permission
from .._model.plan import CLUSTER, Plan
from .._model.streams import NODES
from .._rules.access_review import lacking
from .._rules.conversations import Conversations, Pause, Steps
from .._rules.effect import EVERYONE, Effect, EffectContext
from .._rules.registry import Role
from .._rules.workspace import is_a_refusal, rights_for
from .._state.permissions import GRACE, Halt

RIGHTS = "rights to hold"
EVENTS_NAMESPACE = "default"  # where a Node's events lie
RETRY_AFTER = 2.0
T = TypeVar("T")


def needed_rights(plan: Plan) -> list[Permission]:
    needed = [Permission(verb, "", "nodes") for verb in ("get", "patch") if plan.holds]
    if plan.hold:
        needed += [Permission("create", "", "events", EVENTS_NAMESPACE), Permission("list", "", "pods")]
    return list(dict.fromkeys([*needed, *(right for each in plan.test_pods for right in rights_for(each.namespace))]))


def patiently(facts: Facts, ask: Callable[[], Steps[T | ApiError]]) -> Steps[T | ApiError]:
    """Asks until there is an answer or a refusal. It waits out an API server that is away, as the gate does."""
    patience = GRACE
    while isinstance(answer := (yield from ask()), ApiError) and not is_a_refusal(answer) and patience > 0:
        yield Pause(RETRY_AFTER)
        patience -= 0.0 if facts.unseen(NODES) else RETRY_AFTER
    return answer


class RightsCheck(Effect):
    purposes = (RIGHTS,)

    def __init__(self, context: EffectContext) -> None:
        super().__init__(context)
        self._needed = needed_rights(self.plan)
        self._conversations = Conversations(self.source)
        self._has_begun = self._has_ended = False

    @property
    def is_prepared(self) -> bool:
        return not self._needed or self.facts.answer(RIGHTS, CLUSTER) is not None

    @property
    def next_due(self) -> float:
        return self._conversations.next_due

    @property
    def awaits_answers(self) -> bool:
        return self._has_begun and not self._has_ended

    def send_due(self) -> None:
        if self._needed and not self._has_begun and not self.facts.unseen(NODES):
            self._has_begun = True
            self._conversations.start(RIGHTS, self._ask())
        self._conversations.resume_due()

    def take(self, replied: Replied) -> set[str]:
        self._conversations.take(replied)
        return {EVERYONE} if self.is_prepared else set()

    def _ask(self) -> Steps[None]:
        denied = yield from patiently(self.facts, lambda: lacking(RIGHTS, self._needed))
        self._has_ended = True
        if isinstance(denied, ApiError):
            raise Halt("create selfsubjectaccessreviews", denied)
        if denied:
            raise Halt(", ".join(map(str, denied)), LackingRights(Role.HOLD.value))
        self.facts.set_answer(RIGHTS, CLUSTER, Answer(True))
