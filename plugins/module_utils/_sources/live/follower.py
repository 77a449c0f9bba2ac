# SPDX-License-Identifier: GPL-3.0-or-later
"""Follows one stream in a thread: lists, then watches, and polls where watches are refused.

A watch that has died looks like one with nothing to report. So before a pass the engine asks to `verify` the stream,
and a fresh list is then compared with what the watch has delivered.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from ..._model.errors import ApiError
from ..._model.messages import Changed, Failed, Listed, Message, Verified
from ..._model.objects import Obj, key_of, mapping, number, text
from .lister import Keep, Lister

# The server ends each watch after this long, so one that outlasts it has gone silent.
WATCH_SECONDS = 15
WATCH_GRACE = 3.0
POLL_SECONDS = 1.0
ABSENT_SECONDS = 10.0
CATCH_UP_SECONDS = 2.0
_BETWEEN_WATCHES = 0.25  # so that a server which ends each watch at once is not flooded


class Follower:
    def __init__(self, lister: Lister, keep: Keep, tell: Callable[[Message], None], watch: bool) -> None:
        self._lister, self._keep, self._tell, self._wants_watch = lister, keep, tell, watch
        self._stream, self._closed = lister.stream, lister.api.closed
        self._delivery = threading.Condition()  # held while a change goes to the engine, and notified after it
        self._versions: dict[str, str] = {}  # the resourceVersion of each object, as the engine has it
        self._position = ""  # the resourceVersion from which a watch resumes
        self._newest = ""  # the highest one seen. A list that is older comes from a server that lags.
        self._watch: object | None = None  # stands for the current watch. A thread that holds another was replaced.
        self._failures = 0
        self._verifying = threading.Lock()
        self._asked_at: float | None = None  # a request to verify, which the next list answers
        self._wake = threading.Event()
        self._poll_until = 0.0  # after a refused watch, when to try another
        self._poll_for = 5.0
        self.pause = 0.0  # seconds to let events gather after a quiet spell, since reading them one by one costs more
        self._start()

    def verify(self, asked_at: float) -> None:
        if self._watch is None:
            self._asked_at = asked_at
            self.wake()
        elif self._verifying.acquire(blocking=False):
            threading.Thread(target=self._verify_watch, args=(self._watch, asked_at), daemon=True).start()

    def wake(self) -> None:
        self._wake.set()

    def _start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        while not self._closed.is_set():
            self._wake.clear()
            asked_at, self._asked_at = self._asked_at, None
            try:
                watch = self._list(asked_at)
                if watch is None:
                    self._wake.wait(POLL_SECONDS if self._wants_watch else None)
                elif not self._keep_watching(watch):
                    return
            except ApiError as error:
                self._fail(error, asked_at)
            except Exception as error:  # a thread that died would leave the gate trusting an old state
                self._fail(ApiError(0, f"{type(error).__name__}: {error}"), None)

    def _list(self, asked_at: float | None) -> object | None:
        objects, position = self._fresh_list(self._keep)
        with self._delivery:
            self._tell(Listed(self._stream, objects))
            self._versions = {key_of(obj): _version(obj) for obj in objects}
            self._position = self._newest = position
            self._failures = 0
            self._watch = object() if self._wants_watch and time.monotonic() >= self._poll_until else None
        if asked_at is not None:
            self._tell(Verified(self._stream, asked_at))
        return self._watch

    def _fail(self, error: ApiError, asked_at: float | None) -> None:
        self._watch = None
        self._tell(Failed(self._stream, error))
        if error.status == 404 and self._lister.kind.optional and not self._newest:
            if asked_at is not None:
                self._tell(Verified(self._stream, asked_at))
            self._wake.wait(ABSENT_SECONDS)
        else:
            self._failures += 1
            longest = 10.0 if error.status == 403 else 2.0
            self._closed.wait(max(error.retry_after, min(0.1 * 2 ** min(self._failures, 8), longest)))

    def _keep_watching(self, watch: object) -> bool:
        """Resumes the watch until a list is needed. False where another thread has taken over."""
        has_ever_opened = last_failed_to_open = False
        while self._watch is watch and not self._closed.is_set():
            began, opened = time.monotonic(), threading.Event()
            try:
                self._watch_once(watch, opened.set)
            except ApiError as error:
                if self._watch is not watch:
                    break
                was_open = opened.is_set()
                if error.status == 410 or not (was_open or has_ever_opened or error.retry_after):
                    self._give_up_watch(error, failed_at_once=time.monotonic() - began < POLL_SECONDS)
                    return True
                # A watch that resumes at once from its position misses nothing.
                if error.timed_out and not (was_open and self._has_caught_up()):
                    raise ApiError(0, "the watch went silent", timed_out=True) from None
                if (last_failed_to_open and not was_open) or error.retry_after > POLL_SECONDS or error.permanent:
                    raise
                last_failed_to_open = not was_open
                self._closed.wait(error.retry_after)
            else:
                last_failed_to_open = False
            has_ever_opened |= opened.is_set()
            self._closed.wait(_BETWEEN_WATCHES - (time.monotonic() - began))
        return False

    def _give_up_watch(self, error: ApiError, failed_at_once: bool) -> None:
        self._watch = None
        if error.status != 410:
            self._poll_until = time.monotonic() + self._poll_for
            self._poll_for = min(self._poll_for * 4, 600.0)
        if error.timed_out:
            raise error
        if failed_at_once:
            self._closed.wait(_BETWEEN_WATCHES)

    def _watch_once(self, watch: object, on_open: Callable[[], None]) -> None:
        seconds = WATCH_SECONDS * (4 if self._stream.kind == "events" else 1)
        query = {"watch": "true", "allowWatchBookmarks": "true", "timeoutSeconds": seconds}
        query.update(self._lister.query, resourceVersion=self._position)
        idle_since = time.monotonic()
        for event in self._lister.api.watch(self._lister.path, query, seconds + WATCH_GRACE, on_open):
            had_to_wait = time.monotonic() - idle_since > 0.01
            kind, obj = text(event, "type"), mapping(event, "object")
            if kind not in ("ADDED", "MODIFIED", "DELETED", "BOOKMARK"):
                # Whatever the error, the position can no longer be trusted.
                raise ApiError(410, f"watch error {number(obj, 'code')}: {text(obj, 'message')}")
            kept = None if kind == "BOOKMARK" else self._keep(self._lister.with_api_version(obj))
            with self._delivery:
                if self._watch is not watch:
                    return
                self._position = _version(obj) or self._position
                self._newest = self._newest if _is_older(self._position, self._newest) else self._position
                if kept is not None:
                    self._tell(Changed(self._stream, kept, deleted=kind == "DELETED"))
                    if kind == "DELETED":
                        self._versions.pop(key_of(obj), None)
                    else:
                        self._versions[key_of(obj)] = _version(obj)
                self._delivery.notify_all()
            if had_to_wait and self.pause:
                time.sleep(self.pause)
            idle_since = time.monotonic()

    def _verify_watch(self, watch: object, asked_at: float) -> None:
        try:
            if not self._has_caught_up():
                raise ApiError(0, "the watch fell behind the server", timed_out=True)
            self._tell(Verified(self._stream, asked_at))
        except ApiError as error:
            if error.timed_out or error.status in (401, 403, 404):
                self._take_over(watch, error)
            else:
                self._closed.wait(error.retry_after)  # the gate asks again
        finally:
            self._verifying.release()

    def _take_over(self, watch: object, error: ApiError) -> None:
        """Starts afresh, and leaves the thread that is stuck in the silent watch to its deadline."""
        with self._delivery:
            if self._watch is watch:
                self._watch = None
                self._tell(Failed(self._stream, error))
                self._start()

    def _has_caught_up(self) -> bool:
        """Whether the watch delivers, within a moment, all that a fresh list shows."""
        listed, position = self._fresh_list(lambda obj: {"metadata": _identity(obj)}, metadata_only=True)
        fresh = {key_of(obj): _version(obj) for obj in listed}

        def agrees() -> bool:
            if position.isdigit() and self._position.isdigit() and not _is_older(self._position, position):
                return True
            return self._versions == fresh

        with self._delivery:
            return self._delivery.wait_for(agrees, CATCH_UP_SECONDS)

    def _fresh_list(self, keep: Keep, metadata_only: bool = False) -> tuple[list[Obj], str]:
        seen = self._newest
        objects, position = self._lister.fetch(keep, metadata_only)
        if _is_older(position, seen):
            raise ApiError(0, f"a stale server answered with version {position}, after {seen} had been seen")
        return objects, position


def _identity(obj: Obj) -> Obj:
    return {key: text(obj, "metadata", key) for key in ("name", "namespace", "resourceVersion")}


def _version(obj: Obj) -> str:
    return text(obj, "metadata", "resourceVersion")


def _is_older(version: str, other: str) -> bool:
    """Versions are numbers on every known server. Where they are not, nothing is called older."""
    return version.isdecimal() and other.isdecimal() and int(version) < int(other)
