# SPDX-License-Identifier: GPL-3.0-or-later
"""Lets an exchange of many requests be written from top to bottom, although the loop never waits for a reply.

A conversation is a generator. It yields a list of requests and is given their replies, or it yields a wait.
"""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Generator, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, NamedTuple, TypeVar, Union

from .._model.messages import Replied, Request, Source
from .._model.objects import Obj

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class Pause(NamedTuple):
    seconds: float


class Until(NamedTuple):
    """Waits for another conversation to bring something about."""

    holds: Callable[[], object]


Steps = Generator[Union[list[Request], Pause, Until], list[Replied], T]


@dataclass
class _Conversation:
    steps: Steps[None]
    requests: list[Request] = field(default_factory=list)
    replies: dict[int, Replied] = field(default_factory=dict)  # by the id of the request
    resumes_at: float = math.inf
    until: Until | None = None


class Conversations:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._open: dict[Hashable, _Conversation] = {}
        self._asker: dict[int, Hashable] = {}  # by the id of a request

    def __contains__(self, key: Hashable) -> bool:
        return key in self._open

    @property
    def next_due(self) -> float:
        return min((each.resumes_at for each in self._open.values()), default=math.inf)

    def start(self, key: Hashable, steps: Steps[None]) -> None:
        self.cancel(key)
        self._open[key] = _Conversation(steps)
        self._resume(key)

    def cancel(self, key: Hashable) -> None:
        """Replies that are still to come are dropped."""
        if conversation := self._open.pop(key, None):
            for request in conversation.requests:
                self._asker.pop(id(request), None)

    def take(self, replied: Replied) -> None:
        if (key := self._asker.pop(id(replied.request), None)) is not None:
            conversation = self._open[key]
            conversation.replies[id(replied.request)] = replied
            if len(conversation.replies) == len(conversation.requests):
                self._resume(key)
                self.resume_due()

    def resume_due(self) -> None:
        """Until none is due, since one may bring about what another waits for."""
        now, has_resumed = self._source.now(), True
        while has_resumed:
            has_resumed = False
            for key, each in list(self._open.items()):
                if self._open.get(key) is each and (each.resumes_at <= now or (each.until and each.until.holds())):
                    self._resume(key)
                    has_resumed = True

    def _resume(self, key: Hashable) -> None:
        before = self._open[key]
        replies = [before.replies[id(request)] for request in before.requests]
        try:
            step = before.steps.send(replies) if replies else next(before.steps)
        except StopIteration:
            del self._open[key]
            return
        after = self._open[key] = _Conversation(before.steps)
        if isinstance(step, Pause):
            after.resumes_at = self._source.now() + step.seconds
        elif isinstance(step, Until):
            after.until = step
        else:
            after.requests = step
            for request in step:
                self._asker[id(request)] = key
                self._source.send(request)


class SharedResults(Generic[T]):
    """Runs an exchange once for all the conversations that need its result at about the same time."""

    def __init__(self, conversations: Conversations, now: Callable[[], float]) -> None:
        self._conversations, self._now = conversations, now
        self._results: dict[Hashable, tuple[float, T]] = {}  # each with the time at which it came

    def begin(self, key: Hashable, steps: Steps[T], since: float) -> None:
        """Unless it is running, or has ended since then."""
        is_recent = key in self._results and self._results[key][0] >= since
        if not is_recent and (self, key) not in self._conversations:
            self._conversations.start((self, key), self._keep(key, steps))

    def gather(self, wanted: Mapping[K, Steps[T]], since: float) -> Steps[dict[K, T]]:
        for key, steps in wanted.items():
            self.begin(key, steps, since)
        for key in wanted:
            if (self, key) in self._conversations:
                yield Until(partial(self._has_result, key, self._results.get(key)))
        return {key: self._results[key][1] for key in wanted}

    def _has_result(self, key: Hashable, earlier: object) -> bool:
        return self._results.get(key) is not earlier

    def _keep(self, key: Hashable, steps: Steps[T]) -> Steps[None]:
        result = yield from steps
        self._results[key] = self._now(), result


def run_to_its_end(source: Source, steps: Steps[T]) -> T:
    """For when no turn of the loop will follow. The conversation may only send requests."""
    try:
        requests = next(steps)
        while True:
            if not isinstance(requests, list):
                raise TypeError("a conversation that is run to its end cannot wait")
            requests = steps.send([source.send_and_wait(request) for request in requests])
    except StopIteration as ended:
        result: T = ended.value
        return result


def json_of(replied: Replied) -> Obj:
    """Empty where the request failed."""
    with suppress(ValueError, RecursionError):
        if not replied.error and isinstance(found := json.loads(replied.body), dict):
            return found
    return {}
