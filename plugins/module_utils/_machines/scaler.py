# SPDX-License-Identifier: GPL-3.0-or-later
"""Scales the sets up, once. If somebody lowers the count afterwards, the run says so and does not fight back."""

from __future__ import annotations

from .._model.errors import InputError
from .._model.facts import Answer, Facts
from .._model.kinds import list_path, segment
from .._model.machines import MACHINE_API, MACHINES, MACHINESETS, machineset, replicas_of
from .._model.messages import Replied, Request
from .._model.objects import text
from .._model.plan import Plan
from .._model.streams import NODES
from .._rules.conversations import Conversations, Pause, Steps
from .._rules.effect import Effect, EffectContext
from .._rules.registry import Right, Role
from .._state.permissions import Halt
from .sets import SET_PREFIX, refuse_wrong_sets

SCALING = "scaling"  # the question whether a set was scaled; its answer says how, or why not
RIGHT = Right("update", "machine.openshift.io", "machinesets/scale", "To scale a set up.", (Role.MACHINES,))
_REQUEST = "update machinesets/scale"


def scalings(facts: Facts, plan: Plan) -> list[str]:
    """What was scaled, or would have been outside check mode."""
    return [answer.detail for name in plan.machinesets if (answer := facts.answer(SCALING, name)) and answer.ok]


class Scaler(Effect):
    purposes = (SCALING,)

    def __init__(self, context: EffectContext) -> None:
        super().__init__(context)
        self._scaling = Conversations(self.source)
        self._has_begun = False

    @property
    def next_due(self) -> float:
        return self._scaling.next_due

    def send_due(self) -> None:
        is_due = self.plan.scales and self.facts.is_prepared and not self._has_begun
        if is_due and not self.facts.unseen(MACHINESETS, MACHINES, NODES):
            self._has_begun = True
            refuse_wrong_sets(self.facts, self.plan)  # all of them, before any is changed
            for name, replicas in self.plan.machinesets.items():
                self._scaling.start(name, self._scale(name, replicas or 0))
        self._scaling.resume_due()

    def take(self, replied: Replied) -> set[str]:
        self._scaling.take(replied)
        return {SET_PREFIX + replied.request.subject}

    def _scale(self, name: str, replicas: int) -> Steps[None]:
        before = replicas_of(machineset(self.facts, name))
        change = f"the MachineSet {name} from {before} to {replicas}"
        if before < replicas and not self.waits:
            self.facts.set_answer(SCALING, name, Answer(True, f"would scale {change}"))
            return
        has_scaled = False
        while machineset(self.facts, name) and replicas_of(machineset(self.facts, name)) < replicas:
            (reply,) = yield [self._request(name, replicas)]
            # Where the reply was lost, the set itself shows whether the request worked.
            has_scaled |= not reply.error or reply.error.status != 409
            if not reply.error:
                break
            if self.permissions.is_hopeless(_REQUEST, reply.error, self.facts.elapsed):
                raise Halt(_REQUEST, reply.error)
            if reply.error.status in (400, 422):
                raise InputError(f"machinesets: the cluster refuses to scale {change}: {reply.error.message}")
            self.facts.set_answer(SCALING, name, Answer(False, f"scaling it failed: {reply.error.message}"))
            yield Pause(max(reply.error.retry_after, 1.0))
        has_scaled &= bool(machineset(self.facts, name))
        self.facts.set_answer(SCALING, name, Answer(True, f"scaled {change}") if has_scaled else None)

    def _request(self, name: str, replicas: int) -> Request:
        # With the version that was judged, a count that somebody has just raised further is a conflict, and stays.
        version = text(machineset(self.facts, name), "metadata", "resourceVersion")
        metadata = {"name": name, "namespace": MACHINE_API, "resourceVersion": version}
        body = {"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": metadata, "spec": {"replicas": replicas}}
        path = f"{list_path(MACHINESETS)}/{segment(name)}/scale"
        return Request(SCALING, name, path, self.facts.elapsed, "PUT", body)
