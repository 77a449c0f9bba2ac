# SPDX-License-Identifier: GPL-3.0-or-later
"""The text of a file as the JSON and YAML parsers get it: without what else `oc` printed, and within a limit."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from typing import IO, NamedTuple

from .limits import MAX_OBJECT, Unreadable, refused

LOG_MARKER = re.compile(r"==== (START|END) logs for container (\S+) of pod (\S+) ====\s*$")
# A comment, a shell's prompt, and what oc and kubectl say on stderr when all goes well.
_REMARK = re.compile(r"#|\$ |Warning: |No resources found|Cluster info dumped to |[IWE]\d{4} \d\d:\d\d")
_LONGEST_READ = 1 << 20


class End(NamedTuple):
    """A parser gives this after the items of a list, and after any other document."""

    list_kind: str = ""  # such as NodeList. The items of such a list need not say what they are.
    may_be_cut: bool = False  # YAML that is cut at the end of a line still parses


class BadSyntax(ValueError):
    def __init__(self, line: int = 0) -> None:
        super().__init__(line)
        self.line = line  # 0 where it is not known


class ObjectText:
    def __init__(self, content: IO[str], name: str) -> None:
        self.name = name
        self.has_all_lines = True  # so that a parser's line numbers are the file's
        self._lines = self._lines_of_objects(content)
        self._start: list[str] | None = []  # all that was read before the first object, for a second parser
        self._again: deque[str] = deque()
        self._since_last_object = 0

    @property
    def can_rewind(self) -> bool:
        return self._start is not None

    def rewind(self) -> None:
        self._again, self._start = deque(self._start or ()), None

    def note_object(self) -> None:
        self._start, self._since_last_object = None, 0

    def read(self, size: int) -> str:
        """About so many characters, or none at the end."""
        if self._again:
            return self._again.popleft()
        if self._since_last_object > MAX_OBJECT:
            raise refused(self.name, f"one object in it is larger than {MAX_OBJECT >> 20} MiB")
        lines = []
        for line in self._lines:
            lines.append(line)
            size -= len(line)
            if size <= 0:
                break
        text = "".join(lines)
        self._since_last_object += len(text)
        if self._start is not None and text:
            self._start.append(text)
        return text

    def _lines_of_objects(self, content: IO[str]) -> Iterator[str]:
        """`kubectl cluster-info dump` prints each container's log between the lists."""
        previous, open_log = "\n", None
        while line := content.readline(_LONGEST_READ):
            if open_log:
                if "==== " in line and (marker := LOG_MARKER.search(line)) and marker.groups() == ("END", *open_log):
                    open_log = None
            elif line[0] == " " or previous[-1] != "\n":
                yield line
            elif (marker := LOG_MARKER.match(line)) and marker[1] == "START":
                open_log, self.has_all_lines = marker.groups()[1:], False
            else:
                yield "\n" if _REMARK.match(line) else line
            previous = line
        if open_log:
            raise Unreadable("it is cut short")
