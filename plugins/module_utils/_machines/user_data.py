# SPDX-License-Identifier: GPL-3.0-or-later
"""Asks whether the Secret with a Machine's user data exists. Its content is never requested."""

from __future__ import annotations

import math

from .._model.facts import Answer
from .._model.kinds import segment
from .._model.machines import MACHINE_API, machine_of, phase_of
from .._model.messages import Replied, Request
from .._rules.effect import Effect, EffectContext
from .provider import user_data_secret

USER_DATA = "user data"  # the question whether a Secret exists; without the right to ask, it has no answer
_METADATA_ONLY = {"Accept": "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}
_EVERY = 60.0


class UserDataAsker(Effect):
    purposes = (USER_DATA,)

    def __init__(self, context: EffectContext) -> None:
        super().__init__(context)
        self._due: dict[str, float] = {}  # by the Secret's name
        self._open: set[str] = set()

    @property
    def awaits_answers(self) -> bool:
        return bool(self._open)

    def before_judging(self, name: str) -> None:
        if not self.plan.machinesets or self.facts.node(name):
            return
        machine, now = machine_of(self.facts, name), self.facts.elapsed
        secret = user_data_secret(machine)
        if secret and phase_of(machine) != "Failed" and self._due.get(secret, -math.inf) <= now:
            self._due[secret] = now + _EVERY
            self._open.add(secret)
            path = f"/api/v1/namespaces/{MACHINE_API}/secrets/{segment(secret)}"
            self.source.send(Request(USER_DATA, secret, path, now, headers=_METADATA_ONLY))

    def take(self, replied: Replied) -> set[str]:
        secret, status = replied.request.subject, replied.error.status if replied.error else 200
        self._open.discard(secret)
        if status in (200, 404):
            self.facts.set_answer(USER_DATA, secret, Answer(status == 200))
        elif status == 403:
            self._due[secret] = math.inf
        return set()
