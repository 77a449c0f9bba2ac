# SPDX-License-Identifier: GPL-3.0-or-later
"""A live cluster as the engine's source."""

from __future__ import annotations

import queue
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from ..._model.errors import ApiError
from ..._model.evidence import Evidence, EvidenceNeeded
from ..._model.messages import Collected, Message, Replied, Request, Server
from ..._model.streams import Stream
from ..._model.text import masked_line
from ..trimming import trim, whole
from .api import Api
from .collector import Collector, KeepLog, LookAtHost
from .follower import Follower
from .lister import Lister
from .workers import Workers

MOST_MESSAGES = 5000  # in one turn
# Half of all events say only that a pod was made, placed and started, which the pod itself shows.
_NO_ROUTINE_EVENTS = "reason!=SuccessfulCreate,reason!=Scheduled,reason!=Created,reason!=Started"


class LiveSource:
    is_live = True

    def __init__(self, api: Api, whole_objects: bool = False, look_at_host: LookAtHost | None = None) -> None:
        self.where, self.epoch = api.where, time.time()
        self.keep_log: KeepLog | None = None
        self._api, self._began, self._look_at_host = api, time.monotonic(), look_at_host
        self._whole = ("nodes", "nodepods") if whole_objects else ()
        self._inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
        self._followers: dict[Stream, Follower] = {}
        # Each purpose has threads of its own, so that kubelets or pods which hang delay no approval.
        self._workers: dict[str, Workers] = defaultdict(lambda: Workers(48))
        self._server_epoch = float("-inf")
        api.on_date = self._note_date

    def now(self) -> float:
        return time.monotonic() - self._began

    def wait(self, seconds: float, linger: float = 0.0) -> list[Message]:
        messages = []
        for follower in self._followers.values():
            follower.pause = linger / 2 if linger > 0.1 else 0.0
        with suppress(queue.Empty):
            messages.append(self._inbox.get(timeout=max(seconds, 0.001)))
            if linger > 0.005:
                time.sleep(linger)
            while len(messages) < MOST_MESSAGES:
                messages.append(self._inbox.get_nowait())
        return messages

    def follow(self, stream: Stream, watch: bool) -> None:
        cut = whole if stream.kind in self._whole else trim
        lister = Lister(self._api, stream, _NO_ROUTINE_EVENTS if stream.kind == "events" else "")
        self._followers[stream] = Follower(lister, lambda obj: cut(stream.kind, obj), self._inbox.put, watch)

    def verify(self, streams: Iterable[Stream], asked_at: float) -> None:
        for stream in streams:
            self._followers[stream].verify(asked_at)

    def send(self, request: Request) -> None:
        self._workers[request.purpose].submit(lambda: self._inbox.put(self.send_and_wait(request)))

    def send_and_wait(self, request: Request) -> Replied:
        try:
            body = self._api.request(
                request.method,
                request.path,
                query=request.query,
                body=request.body,
                headers=request.headers,
                accept="*/*" if "/proxy" in request.path else "application/json",
                seconds=request.seconds,
            )
            return Replied(request, None, body)
        except ApiError as error:
            return Replied(request, error)

    def collect(self, needed: EvidenceNeeded) -> None:
        def run() -> None:
            try:
                evidence = Collector(self._api, needed, self.keep_log, self._look_at_host).collect()
            except Exception as error:  # trouble with the evidence never changes a verdict
                evidence = Evidence(gaps=[f"the evidence: {masked_line(repr(error))}"])
            self._inbox.put(Collected(needed, evidence))

        threading.Thread(target=run, daemon=True).start()

    def close(self) -> None:
        self._api.close()
        for workers in self._workers.values():
            workers.close()
        for follower in self._followers.values():
            follower.wake()

    def _note_date(self, date: float) -> None:
        epoch = date - self.now()
        if abs(epoch - self._server_epoch) > 2:
            # Told before it is noted, so that no other thread's list gets ahead of it.
            self._inbox.put(Server(epoch, self._api.names))
            self._server_epoch = epoch
