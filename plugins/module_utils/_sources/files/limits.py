# SPDX-License-Identifier: GPL-3.0-or-later
"""The limits past which a source is refused, and how much of them one source has used."""

from __future__ import annotations

from ..._model.errors import InputError
from ..._model.text import one_line

# Lists of 500 nodes, with 17,000 pods and 100,000 events, are 0.9 GiB to read and 89 MiB once trimmed.
MAX_READ = 4 << 30
MAX_MEMORY = 160 << 20
MAX_MEMORY_OF_EVENTS = 40 << 20  # past it only warnings are kept
MAX_OBJECT = 8 << 20  # etcd takes no object over 1.5 MiB, which leaves room for indentation
MAX_DEPTH = 100
MAX_ALIASED_VALUES = 500_000
MAX_LOG = 512 << 20
MAX_MEMBERS = 500_000  # a must-gather of 500 nodes has about 100,000
MAX_UNPACKED = 32 << 30
MAX_RATIO, RATIO_FROM = 200, 3 << 30
MAX_NESTING = 3


class Unreadable(Exception):
    """One file is damaged. The rest of the source can still be read."""


def refused(name: str, why: str) -> InputError:
    return InputError(f"{one_line(name)} is refused: {why}")


def too_deep(name: str) -> InputError:
    return refused(name, f"it nests deeper than {MAX_DEPTH} levels")


class Usage:
    """Archives inside a source share one, so that nesting multiplies no limit."""

    def __init__(self) -> None:
        self.packed = 0  # the size on disk of the archives that were opened
        self._members = self._unpacked = self._read = self._memory = 0

    def add_member(self, size: int) -> None:
        self._members += 1
        self._unpacked += size
        if self._members > MAX_MEMBERS:
            raise refused("the archive", f"it holds more than {MAX_MEMBERS} files")
        if self._unpacked > min(MAX_UNPACKED, max(RATIO_FROM, self.packed * MAX_RATIO)):
            raise refused("the archive", f"it unpacks to over {self._unpacked >> 20} MiB, past the limit for its size")

    def check_room_to_read(self, size: int) -> None:
        if self._read + size > MAX_READ:
            raise refused("the source", f"what an audit needs of it exceeds {MAX_READ >> 20} MiB")

    def add_read(self, size: int) -> None:
        self.check_room_to_read(size)
        self._read += size

    def add_memory(self, size: int) -> None:
        """A negative size gives memory back."""
        self._memory += size
        if self._memory > MAX_MEMORY:
            raise refused("the source", f"its objects and file names would take over {MAX_MEMORY >> 20} MiB of memory")
