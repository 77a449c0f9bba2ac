# SPDX-License-Identifier: GPL-3.0-or-later
"""Ends each request at its deadline. A socket timeout cannot: it starts again with every byte that drips in."""

from __future__ import annotations

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_local = threading.local()


class Call:
    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.socket: Any = None
        self.cut = False

    def abort(self) -> None:
        self.cut = True
        if held := self.socket:
            # On a copy of the descriptor, since the TLS socket belongs to the thread that reads it.
            with (
                suppress(OSError, ValueError),
                socket.fromfd(held.fileno(), socket.AF_INET, socket.SOCK_STREAM) as duplicate,
            ):
                duplicate.shutdown(socket.SHUT_RDWR)


class Watched:
    """Mixed into urllib3's connection class, to learn which socket a call waits on."""

    sock: Any

    def getresponse(self, *args: Any, **kwargs: Any) -> Any:
        _local.call.socket = self.sock
        return super().getresponse(*args, **kwargs)  # type: ignore[misc]


class Watchdog:
    def __init__(self) -> None:
        self._calls: set[Call] = set()
        self._lock = threading.Lock()
        self.closed = threading.Event()
        threading.Thread(target=self._abort_overdue_calls, daemon=True).start()

    @contextmanager
    def call(self, seconds: float) -> Iterator[Call]:
        call = _local.call = Call(seconds)
        with self._lock:
            self._calls.add(call)
        try:
            yield call
        finally:
            with self._lock:
                self._calls.discard(call)

    def close(self) -> None:
        self.closed.set()
        self._abort(until=float("inf"))

    def _abort_overdue_calls(self) -> None:
        while not self.closed.wait(0.5):
            self._abort(until=time.monotonic())

    def _abort(self, until: float) -> None:
        with self._lock:
            for call in self._calls:
                if call.deadline <= until:
                    call.abort()
