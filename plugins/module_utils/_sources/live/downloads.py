# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs requests for evidence side by side, within one deadline, and lists those that brought nothing."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from ..._model.errors import ApiError
from ..._model.text import masked_line
from .workers import Workers

REQUEST_SECONDS = 15.0


class Downloads:
    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.gaps: list[str] = []
        self._unfinished: set[str] = set()
        self._added: set[str] = set()
        self.lock = threading.Condition()
        self._workers: dict[bool, Workers] = {False: Workers(8), True: Workers(16)}
        self.over = False

    @property
    def seconds_for_one(self) -> float:
        return max(min(REQUEST_SECONDS, self.deadline - time.monotonic()), 0.05)

    def add(self, what: str, download: Callable[[], None], via_kubelet: bool = False) -> None:
        """Downloads through a kubelet have threads of their own, so that a kubelet which hangs holds up no list."""
        with self.lock:
            if what not in self._added and not self.over:
                self._added.add(what)
                self._unfinished.add(what)
                self._workers[via_kubelet].submit(lambda: self._run(what, download))

    def finish(self) -> None:
        with self.lock:
            self.lock.wait_for(lambda: not self._unfinished, self.deadline - time.monotonic())
            self.over = True
            self.gaps += [f"{what}: no answer within bundle_timeout" for what in sorted(self._unfinished)]
        for workers in self._workers.values():
            workers.close()

    def _run(self, what: str, download: Callable[[], None]) -> None:
        gap = ""
        try:
            if not self.over:
                download()
        except Exception as error:  # a failure to collect evidence must not hide the verdict
            gap = f"{what}: {error.message if isinstance(error, ApiError) else masked_line(repr(error))}"
        with self.lock:
            if gap and not self.over:
                self.gaps.append(gap)
            self._unfinished.discard(what)
            self.lock.notify_all()
