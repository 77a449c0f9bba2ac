# SPDX-License-Identifier: GPL-3.0-or-later
"""A tar or zip archive as a tree of files.

It is never unpacked to disk, so no name and no link in it can lead anywhere else.
"""

from __future__ import annotations

import gzip
import io
import posixpath
import stat
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

from .compressed import decompressed
from .limits import Usage, refused
from .tree import DAMAGED, Tree

_MOST_CACHED = 32 << 20
_CACHE_RATIO = 10  # how much smaller YAML and JSON become when they are compressed
# About how many bytes of memory each takes, without its name.
_FILE_COST, _FOLDER_COST, _ZIP_ENTRY_COST = 200, 240, 550
_ZIP_ENTRY = b"PK\x01\x02"


class _File(NamedTuple):
    size: int
    offset: int
    header: Any = None  # the library's own record, where size and offset are not enough to read the file


class _Link(NamedTuple):
    target: str


_BROKEN_LINK = _File(0, -1)


class Archive(Tree):
    def __init__(self, where: str, usage: Usage) -> None:
        super().__init__(where, usage)
        self._top: dict[str, Any] = {}  # folders inside each other, which takes a fifth of the memory of whole paths
        self._cache: dict[int, bytes] = {}  # by offset
        self._room_in_cache = _MOST_CACHED

    def index(self, likely: Callable[[str], bool]) -> None:
        """Files that are `likely` to be needed are kept on the way, since going back means decompressing anew."""
        try:
            for name, entry in self._listing():
                self.usage.add_member(entry.size if isinstance(entry, _File) else 0)
                if entry is not None:
                    self._add(name, entry)
                if isinstance(entry, _File) and entry.size < self._room_in_cache * _CACHE_RATIO and likely(name):
                    self._keep(entry)
        except DAMAGED:
            self.note_damage(f"{posixpath.basename(self.where)}: the archive is cut short or damaged")

    def children(self, folder: str) -> list[str]:
        found = self._at(folder)
        return sorted(found) if isinstance(found, dict) else []

    def size(self, path: str) -> int | None:
        found = self._at(path)
        return found.size if isinstance(found, _File) else None

    def open(self, path: str) -> IO[bytes]:
        file = self._at(path)
        if file is _BROKEN_LINK:
            raise OSError(0, "it is a link to a file that is not in the archive")
        if file.offset in self._cache:
            return gzip.open(io.BytesIO(self._cache[file.offset]))  # type: ignore[return-value]
        return self._extract(file)

    def in_order(self, paths: Iterable[str]) -> list[str]:
        return sorted(super().in_order(paths), key=lambda path: self._at(path).offset)

    def _listing(self) -> Iterator[tuple[str, _File | _Link | None]]:
        """None stands for a folder or a device."""
        raise NotImplementedError

    def _extract(self, file: _File) -> IO[bytes]:
        raise NotImplementedError

    def _at(self, path: str) -> Any:
        found = self._entry(path)
        if isinstance(found, _Link):
            target = self._entry(found.target)
            return target if isinstance(target, _File) else _BROKEN_LINK
        return found

    def _entry(self, path: str) -> Any:
        found: Any = self._top
        for part in _parts(path):
            found = found.get(part) if isinstance(found, dict) else None
        return found

    def _add(self, name: str, entry: _File | _Link) -> None:
        *parents, last = _parts(name) or [""]
        folder = self._top
        for part in parents:
            if not isinstance(folder.get(part), dict):
                self.usage.add_memory(_FOLDER_COST + len(part))
                folder[sys.intern(part)] = {}
            folder = folder[part]
        self.usage.add_memory(_FILE_COST + len(last) + (len(entry.target) if isinstance(entry, _Link) else 0))
        if last:
            folder[sys.intern(last)] = entry

    def _keep(self, file: _File) -> None:
        packer, parts = zlib.compressobj(1, wbits=16 + zlib.MAX_WBITS), []
        with self._extract(file) as content:
            for chunk in iter(lambda: content.read(1 << 20), b""):
                parts.append(packer.compress(chunk))
                self._room_in_cache -= len(parts[-1])
                if self._room_in_cache < 0:
                    return
        parts.append(packer.flush())
        self._room_in_cache -= len(parts[-1])
        self._cache[file.offset] = b"".join(parts)


def _parts(path: str) -> list[str]:
    """Without a leading / or ../, as tar itself would unpack it."""
    return [part for part in posixpath.normpath(path).split("/") if part not in ("", ".", "..")]


class _TarHeader(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        # tarfile reads a long name or a pax header into memory, whatever size it claims.
        if not self.isreg() and self.size > 1 << 20:
            raise refused("the archive", "it has a header of more than 1 MiB")
        return super()._proc_member(archive)  # type: ignore[misc]


class _Tar(Archive):
    def __init__(self, file: IO[bytes], where: str, usage: Usage) -> None:
        super().__init__(where, usage)
        self._content = decompressed(file)
        self._tar: Any = tarfile.TarFile(fileobj=self._content, tarinfo=_TarHeader)

    def _listing(self) -> Iterator[tuple[str, _File | _Link | None]]:
        while each := self._tar.next():
            self._tar.members.clear()  # tarfile would keep a kilobyte for each
            if each.isreg():
                yield each.name, _File(each.size, each.offset_data, each if each.sparse else None)
            elif each.issym() or each.islnk():
                start = posixpath.dirname(each.name) if each.issym() else ""
                yield each.name, _Link(posixpath.join(start, each.linkname))
            else:
                yield each.name, None
        # tarfile takes a header that is cut or garbled for the end. A whole archive has only zeros from there on.
        is_cut = self._content.tell() - self._tar.offset < tarfile.BLOCKSIZE
        if is_cut or self._content.read(1 << 20).strip(b"\0"):
            raise EOFError

    def _extract(self, file: _File) -> IO[bytes]:
        header = tarfile.TarInfo()
        header.size, header.offset_data = file.size, file.offset
        content: IO[bytes] = self._tar.extractfile(file.header or header)
        return content


class _ZipInput:
    """zipfile reads its directory in one piece and makes an object of each entry, before anyone can count them."""

    def __init__(self, file: IO[bytes], usage: Usage) -> None:
        self._file, self._usage = file, usage
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable
        self.is_listed = False

    def read(self, size: int = -1) -> bytes:
        if self.is_listed:
            return self._file.read(size)
        self._usage.add_memory(2 * max(size, 0))
        directory = self._file.read(size)
        self._usage.add_memory(directory.count(_ZIP_ENTRY) * _ZIP_ENTRY_COST - max(size, 0))
        return directory


class _Zip(Archive):
    def __init__(self, file: IO[bytes], where: str, usage: Usage) -> None:
        super().__init__(where, usage)
        counted: Any = _ZipInput(file, usage)
        self._zip = zipfile.ZipFile(counted)
        counted.is_listed = True

    def _listing(self) -> Iterator[tuple[str, _File | _Link | None]]:
        entries = sorted(self._zip.infolist(), key=lambda entry: entry.header_offset)
        self._zip.filelist, self._zip.NameToInfo = [], {}  # most of a must-gather's entries are folders, of no use
        for each in entries:
            if each.flag_bits & 1:
                raise refused("the archive", "it is encrypted; unpack it first")
            name = each.filename.replace("\\", "/")  # as Windows PowerShell writes names
            file = _File(each.file_size, each.header_offset, each)
            if stat.S_ISLNK(each.external_attr >> 16):
                with self._extract(file) as content:
                    target = content.read(4096).decode(errors="replace")
                yield name, _Link(posixpath.join(posixpath.dirname(name), target))
            elif name.endswith("/"):
                self.usage.add_memory(-_ZIP_ENTRY_COST - len(name))
                yield name, None
            else:
                yield name, file

    def _extract(self, file: _File) -> IO[bytes]:
        # zipfile unpacks bzip2 and LZMA without a bound on what one read gives.
        if file.header.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise refused("the archive", "it is not packed with zip's usual method, deflate; unpack it first")
        try:
            return self._zip.open(file.header)
        except (ValueError, NotImplementedError):
            raise zipfile.BadZipFile from None


def open_archive(file: IO[bytes], where: str, usage: Usage) -> Archive | None:
    """None where neither library takes the file. The name says nothing: CI's `must-gather.tar` is gzipped."""
    # zipfile looks at the end, so it would also take a tar whose last file is a zip.
    for archive in (_Tar, _Zip):
        with suppress(*DAMAGED, ValueError, NotImplementedError):
            file.seek(0)
            return archive(file, where, usage)
    return None
