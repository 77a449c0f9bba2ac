# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads JSON one list item at a time, through a window that slides over the file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from .limits import too_deep
from .object_text import BadSyntax, End, ObjectText

_WINDOW = 1 << 18
_NOT_SPACE = re.compile(r"[^ \t\n\r]")
_DECODER = json.JSONDecoder()


def json_items(text: ObjectText) -> Iterator[Any]:
    """Each document's items, or else the document itself, and then an End. Raises BadSyntax for what is not JSON."""
    window = _Window(text)
    while start := window.peek():
        if start == "{":
            yield from _document(window)
        elif start == "[":  # as `jq .items` prints a list
            yield from (window.value() for _ in window.entries("]"))
            yield End()
        elif window.value() is None:  # as Go prints an empty one
            yield End()
        else:
            raise window.bad_syntax()


def _document(window: _Window) -> Iterator[Any]:
    rest: dict[str, Any] = {}
    for _ in window.entries("}"):
        key = window.value()
        if not isinstance(key, str):
            raise window.bad_syntax()
        window.take(":")
        if key == "items" and window.peek() == "[":
            rest[key] = None
            yield from (window.value() for _ in window.entries("]"))
        else:
            rest[key] = window.value()
    if "items" in rest:
        yield End(str(rest.get("kind", "")))
    else:
        yield from (rest, End())


class _Window:
    def __init__(self, source: ObjectText) -> None:
        self._source = source
        self._text, self._at = "", 0
        self._lines_behind = 0

    def bad_syntax(self, at: int | None = None) -> BadSyntax:
        return BadSyntax(self._lines_behind + self._text.count("\n", 0, self._at if at is None else at) + 1)

    def peek(self) -> str:
        """The next character but for spaces, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._widen():
                return ""
        self._at = found.start()
        return found[0]

    def take(self, wanted: str) -> None:
        if self.peek() != wanted:
            raise self.bad_syntax()
        self._at += 1

    def entries(self, closing: str) -> Iterator[None]:
        """Stops before each entry of the object or array that opens here."""
        self._at += 1
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._at += 1
                yield
        self.take(closing)

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise too_deep(self._source.name) from None
            except json.JSONDecodeError as error:
                at_edge = error.msg.startswith("Unterminated string") or error.pos > len(self._text) - 16
                if not at_edge or not self._widen():
                    raise self.bad_syntax(error.pos) from None
                continue
            except ValueError:  # a number with too many digits
                raise self.bad_syntax() from None
            # A number at the window's edge may go on beyond it.
            if end < len(self._text) - 16 or not self._widen():
                self._at = end
                return value

    def _widen(self) -> bool:
        more = self._source.read(max(_WINDOW, (len(self._text) - self._at) // 4))
        if more:
            self._lines_behind += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
