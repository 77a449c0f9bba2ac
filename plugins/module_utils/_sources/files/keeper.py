# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeps what the rules need of each object that is read, in little memory, and counts that memory."""

from __future__ import annotations

import sys
from typing import Any

from ..._model.objects import Obj
from ..trimming import trim, whole
from .limits import MAX_DEPTH, MAX_MEMORY_OF_EVENTS, Usage, too_deep

_ONLY_WARNINGS = "the source has so many events that some of the type Normal were left out; every warning was read"
_TABLE_ENTRY = 50  # bytes


class Keeper:
    def __init__(self, usage: Usage, whole_objects: bool, notices: list[str]) -> None:
        self._usage, self._whole_objects, self._notices = usage, whole_objects, notices
        self._texts: dict[str, str] = {}  # most keys and values occur in thousands of objects
        self._size = self._size_of_events = 0

    def add(self, kept: list[Obj], obj: Obj, kind: str, path: str) -> None:
        if kind == "events" and self._size_of_events > MAX_MEMORY_OF_EVENTS and obj.get("type") == "Normal":
            if _ONLY_WARNINGS not in self._notices:
                self._notices.append(_ONLY_WARNINGS)
            return
        cut = whole if self._whole_objects and kind in ("nodes", "pods") else trim
        self._size = 0
        try:
            kept.append(self._shared(cut(kind, obj), MAX_DEPTH))
        except RecursionError:
            raise too_deep(path) from None
        self._usage.add_memory(self._size)
        self._size_of_events += self._size if kind == "events" else 0

    def _shared(self, value: Any, levels_left: int) -> Any:
        """A copy whose texts are those of earlier objects, wherever they are equal."""
        if isinstance(value, str):
            if value not in self._texts:
                self._texts[value] = value
                self._size += sys.getsizeof(value) + _TABLE_ENTRY
            return self._texts[value]
        if not levels_left:
            raise RecursionError
        if isinstance(value, dict):
            value = {self._shared(key, 1): self._shared(item, levels_left - 1) for key, item in value.items()}
        elif isinstance(value, list):
            value = [self._shared(item, levels_left - 1) for item in value]
        self._size += sys.getsizeof(value)
        return value
