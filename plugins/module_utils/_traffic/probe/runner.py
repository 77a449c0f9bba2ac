# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a probe pod on each node, and another after a while where that one finds a fault."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count

from ..._model.errors import ApiError
from ..._model.facts import Answer
from ..._model.messages import Request
from ..._model.nodes import is_windows
from ..._model.objects import Obj
from ..._rules.conversations import Pause, Steps, json_of
from ..._rules.effect import Surroundings
from ..._state.permissions import Halt
from ..check import PROBE
from ..losses import Loss, Why
from ..questions import pod_streams
from ..trials import LONGEST_PAUSE, TrafficEffect
from .script import (
    CLUSTER_DNS,
    SECURITY_CONTEXTS,
    Peer,
    has_ended,
    probe_image,
    probe_manifest,
    probe_peers,
    read_probe,
    why_not_started,
)
from .signals import before_ending
from .workspace import Place

# A new namespace takes pods only once it has a service account and, on OpenShift, a range of user ids.
ADMISSION_SECONDS = 15.0
SLOW_START = 20.0


class ProbePods(TrafficEffect):
    purposes = (PROBE,)

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self._place = Place(self.source, self.plan.probe_pod.namespace if self.plan.probe_pod else "")
        self._security = 0  # which of SECURITY_CONTEXTS the cluster admits
        self._restore_signals: Callable[[], None] | None = None
        if self.plan.probe_pod and not self.waits:
            self.give_up("check mode and audits start nothing")

    def applies_to(self, name: str) -> bool:
        return bool(self.plan.probe_pod) and self.waits and not is_windows(self.facts.node(name))

    def clean_up(self) -> None:
        left = self._place.clean_up()
        if self._restore_signals:
            self._restore_signals()
        if left:
            raise ApiError(0, f"of the probe, {', '.join(left)} could not be removed")

    def examine(self, name: str) -> Steps[None]:
        for attempt in count():
            if (yield from self._try(name)):
                break
            yield Pause(min(0.5 * 2 ** min(attempt, 10), LONGEST_PAUSE))
        if not any(other in self.conversations for other in self.facts.subjects - {name}):
            yield from self._place.vacate()

    def _try(self, name: str) -> Steps[bool]:
        streams = [*pod_streams(self.facts, self.plan), CLUSTER_DNS]
        while any(stream not in self.facts.statuses for stream in streams):
            yield Pause(0.1)
        image, others = probe_image(self.facts, self.plan), probe_peers(self.facts, self.plan, name)
        if not image:
            return self._cannot(
                name, "the cluster has no network-check-target to take an image from; set `probe_image`"
            )
        if not others:
            return self._cannot(name, "no older node has a Ready pod that speaks plain HTTP, for it to talk to")
        path = yield from self._create(name, image, others)
        if not path:
            return False
        pod = yield from self._await_end(name, path)
        losses, warning = read_probe(pod, others) if pod else ([], "")
        if losses:
            self.record_losses(name, (yield from self.with_settings(losses)))
        elif pod:
            self.record(name, Answer(True, "", self.facts.elapsed, {"warning": warning} if warning else {}))
        yield from self._place.remove(path)
        return bool(pod) and not losses

    def _create(self, name: str, image: str, others: list[Peer]) -> Steps[str]:
        """The pod's path, or nothing where it could not be made."""
        began = self.facts.elapsed
        self._restore_signals = self._restore_signals or before_ending(self._place.clean_up)
        while True:
            if error := (yield from self._place.prepare()):
                self._halt_if_denied("create namespaces", error)
                break
            collection, metadata, security = self._place.pods_path(), self._place.metadata(), self._security
            manifest = probe_manifest(metadata, name, image, others, SECURITY_CONTEXTS[security])
            if not (error := (yield from self._place.create(collection, manifest))):
                return f"{collection}/{metadata['name']}"
            self._halt_if_denied("create pods", error)
            is_early = "serviceaccount" in error.message or "uid-range" in error.message
            if "security context constraint" in error.message and not is_early:
                self._security = (security + 1) % len(SECURITY_CONTEXTS)
                is_early = bool(self._security)
            elif error.status == 404 or "being terminated" in error.message:
                yield from self._place.vacate()
            if not is_early or self.facts.elapsed - began > ADMISSION_SECONDS:
                break
            yield Pause(0.2)
        self._cannot(name, error.message)
        return ""

    def _await_end(self, name: str, path: str) -> Steps[Obj]:
        """Empty where the pod has vanished."""
        began = self.facts.elapsed
        while True:
            waited = self.facts.elapsed - began
            yield Pause(min(max(0.25, waited / 10, len(self.facts.subjects) / 50), 5.0))
            (replied,) = yield [Request(PROBE, name, path)]
            if replied.error and replied.error.status == 404:
                return {}
            if replied.error:
                self._halt_if_denied("get pods", replied.error)
            elif has_ended(pod := json_of(replied)):
                return pod
            elif why := why_not_started(pod):
                self._cannot(name, why)
            elif waited > SLOW_START and not self.facts.answer(PROBE, name):
                self._cannot(name, f"{path.removeprefix('/api/v1/')} has not started")

    def _cannot(self, name: str, why: str) -> bool:
        self.record_losses(name, [Loss(Why.NO_PROBE.name, why)])
        return False

    def _halt_if_denied(self, request: str, error: ApiError) -> None:
        """Admission refuses with 403 too, and that may pass."""
        lacks_the_right = error.status == 403 and f"cannot {request.split()[0]} resource" in error.message
        if lacks_the_right and self.permissions.is_hopeless(request, error, self.facts.elapsed):
            raise Halt(request, error)
