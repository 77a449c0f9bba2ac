# SPDX-License-Identifier: GPL-3.0-or-later
"""Tells a lasting 401 or 403 from the brief ones that a restarting server gives."""

from __future__ import annotations

import math

from .._model.errors import ApiError

GRACE = 60.0


class Halt(Exception):
    """Waiting cannot mend this."""

    def __init__(self, request: str, error: ApiError) -> None:
        super().__init__(request, error.message)
        self.request, self.error = request, error


class Permissions:
    def __init__(self) -> None:
        self._granted: set[str] = set()
        self._denied_since: dict[str, float] = {}
        self._last_outage = -math.inf

    def granted(self, request: str) -> None:
        self._granted.add(request)
        self._denied_since.pop(request, None)

    def is_hopeless(self, request: str, error: ApiError, now: float) -> bool:
        if error.status not in (401, 403):
            if error.status == 0 or error.status >= 500:
                self._last_outage = now
            return error.permanent and not self._granted
        # A 401 is about who we are, so any success speaks against it.
        worked = bool(self._granted) if error.status == 401 else request in self._granted
        if not worked and now - self._last_outage > GRACE:
            return True
        return now - self._denied_since.setdefault(request, now) >= GRACE
