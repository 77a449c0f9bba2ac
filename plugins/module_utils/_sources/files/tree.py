# SPDX-License-Identifier: GPL-3.0-or-later
"""A tree of files to read as streams, and a folder as such a tree."""

from __future__ import annotations

import io
import os
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..._model.text import encoding_of
from . import compressed
from .limits import MAX_LOG, Unreadable, Usage

DAMAGED = (tarfile.TarError, zipfile.BadZipFile, *compressed.ERRORS)
_CHUNK = 1 << 16


class Tree:
    def __init__(self, where: str, usage: Usage) -> None:
        self.where, self.usage = where, usage
        self.problems: list[str] = []
        self.damage = ""  # the problem for which a file that is not here may have been here

    def children(self, folder: str) -> list[str]:
        raise NotImplementedError

    def size(self, path: str) -> int | None:
        """None for what is no file."""
        raise NotImplementedError

    def open(self, path: str) -> IO[bytes]:
        """The bytes as they are stored."""
        raise NotImplementedError

    def in_order(self, paths: Iterable[str]) -> list[str]:
        """The files among these, in the order that is quickest to read."""
        return sorted(path for path in set(paths) if self.size(path) is not None)

    def note_damage(self, problem: str) -> None:
        self.problems.append(problem)
        self.damage = self.damage or problem

    @contextmanager
    def document(self, path: str) -> Iterator[IO[str]]:
        """A file that a verdict rests on. Past the limit the whole source is refused."""
        self.usage.check_room_to_read(self.size(path) or 0)
        with self._text(path, lambda size, total: self.usage.add_read(size)) as content:
            yield content

    @contextmanager
    def log(self, path: str, tail: int = 0) -> Iterator[IO[str]]:
        """A file that only explains, from about `tail` bytes before its end. Past the limit it is Unreadable."""

        def count(size: int, total: int) -> None:
            if total > MAX_LOG:
                raise Unreadable(f"it is larger than {MAX_LOG >> 20} MiB")

        with self._text(path, count, tail) as content:
            yield content

    @contextmanager
    def _text(self, path: str, count: Callable[[int, int], None], tail: int = 0) -> Iterator[IO[str]]:
        size = self.size(path)
        if size is None:
            raise Unreadable("it is no regular file")
        try:
            with self.open(path) as stored:
                file = compressed.decompressed(stored)
                encoding = encoding_of(file.peek(1))
                skips = 0 < tail < size and file is stored and encoding == "utf-8"
                if skips:
                    file.seek(size - tail)
                content = io.TextIOWrapper(io.BufferedReader(_Counted(file, count), _CHUNK), encoding, errors="replace")
                if skips:
                    content.readline()  # the rest of a line
                yield content
        except DAMAGED as error:
            raise Unreadable(getattr(error, "strerror", None) or "it is cut short or damaged") from None


class _Counted(io.RawIOBase):
    def __init__(self, file: Any, count: Callable[[int, int], None]) -> None:
        self._file, self._count, self._total = file, count, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(len(buffer))
        self._total += len(data)
        self._count(len(data), self._total)
        buffer[: len(data)] = data
        return len(data)


class Folder(Tree):
    def __init__(self, root: Path, usage: Usage) -> None:
        super().__init__(str(root), usage)
        self._root = os.path.realpath(root)
        self._sizes: dict[str, int | None] = {}  # resolving a path costs more than reading a small file

    def children(self, folder: str) -> list[str]:
        place = os.path.join(self._root, folder)
        try:
            return sorted(os.listdir(place)) if os.path.isdir(place) and self._is_inside(folder) else []
        except OSError as error:
            self.note_damage(f"{folder or self.where}: {error.strerror}")
            return []

    def size(self, path: str) -> int | None:
        if path not in self._sizes:
            place = os.path.join(self._root, path)
            self._sizes[path] = os.path.getsize(place) if os.path.isfile(place) and self._is_inside(path) else None
        return self._sizes[path]

    def open(self, path: str) -> IO[bytes]:
        return open(os.path.join(self._root, path), "rb")

    def _is_inside(self, path: str) -> bool:
        inside = os.path.commonpath([os.path.realpath(os.path.join(self._root, path)), self._root]) == self._root
        if not inside:
            self.problems.append(f"{path}: not read, since it leads outside the source")
        return inside
