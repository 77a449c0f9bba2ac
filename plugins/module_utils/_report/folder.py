# SPDX-License-Identifier: GPL-3.0-or-later
"""One run's folder. All its files have one mode, and no trouble with it ever raises."""

from __future__ import annotations

import hashlib
import os
import re
import stat
import tarfile
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timezone
from pathlib import Path
from typing import IO

from .._model.text import one_line
from .settings import OWNER_ONLY, Settings, umask

BUNDLE = "bundle"
ARCHIVE = "bundle.tar.gz"
LEAST_ROOM = 16 << 10  # bytes, for the JUnit file and the summary


def safe_name(name: str) -> str:
    """One path segment for any name. Names that had to change stay distinct."""
    if re.fullmatch(r"[A-Za-z0-9_][\w.-]{0,199}", name, re.ASCII):
        return name
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return f"{re.sub(r'[^a-z0-9]+', '-', name.lower()).strip('-')[:100] or 'x'}-{digest}"


class RunFolder:
    def __init__(self, path: Path | None, mode: int = OWNER_ONLY) -> None:
        self.path, self.mode = path, mode
        self.missing: list[str] = []
        self.moved_because = ""  # why it is not in the place that was asked for
        self._room = self._cap = float("inf")
        self._lock = threading.Lock()

    @classmethod
    def create(cls, settings: Settings, label: str) -> RunFolder:
        """In the first place that can be written, and has room."""
        # Names sort by time, which is how the newest run is found.
        stamp = datetime.now(timezone.utc).strftime("%Y%m%dT%H%M%S.%f")[:-3]
        trouble = ""
        for place, prefix in _places(settings):
            try:
                mode = settings.mode_in(place)
                _make_folders(place, _folder_mode(mode) | 0o777 & ~umask())
                with tempfile.TemporaryFile(dir=place) as trial:  # a full disk may still take a folder
                    trial.write(bytes(LEAST_ROOM))
                folder = cls(Path(tempfile.mkdtemp(prefix=f"{prefix}{stamp}Z-{label}-", dir=place)), mode)
            except (OSError, ValueError) as error:
                trouble = trouble or f"cannot write in {place}: {getattr(error, 'strerror', error)}"
                continue
            _set_folder_mode(Path(str(folder.path)), _folder_mode(mode))
            folder.moved_because = one_line(trouble)
            return folder
        folder = cls(None)
        folder.missing.append(f"the whole report: {trouble}")
        return folder

    @property
    def notices(self) -> list[str]:
        return [f"{self.moved_because}; the report is in {self.path} instead"] if self.moved_because else []

    def cap(self, size: float) -> None:
        """Limits what `write` takes from now on."""
        self._room = self._cap = size

    def has(self, relative: str) -> bool:
        return self.path is not None and os.path.exists(self.path / relative)

    def remove(self, name: str) -> None:
        with suppress(OSError):
            if self.path:
                (self.path / name).unlink()

    def open(self, name: str) -> IO[bytes] | None:
        if self.path is None:
            return None
        try:
            return _create(self.path / name, self.mode)
        except OSError as error:
            self.missing.append(f"{name}: {error.strerror}")
            return None

    def write(self, parts: tuple[str, ...], content: str, capped: bool = True, spare: float = 0.0) -> str:
        """Gives the file's path from the run's folder, or nothing where it could not be written.

        `spare` is the share of the cap to leave for what is written later and matters more.
        """
        relative, data = "/".join(map(safe_name, parts)), content.encode(errors="replace")
        with self._lock:
            if self.path is None:
                return ""
            if capped and len(data) > self._room - (self._cap * spare if spare else 0):
                self.missing.append(f"{relative}: over bundle_max_mb")
                return ""
            if capped:
                self._room -= len(data)
            target = self.path / relative
            try:
                _make_folders(target.parent, _folder_mode(self.mode))
                with _replacing(target, self.mode) as sink:
                    sink.write(data)
            except OSError as error:
                self.missing.append(f"{relative}: {error.strerror}")
                return ""
        return relative

    def archive(self) -> None:
        if self.path is None:
            return
        try:
            entries = [each for each in self.path.iterdir() if each.name != ARCHIVE and not each.name.startswith(".")]
            packed = _replacing(self.path / ARCHIVE, self.mode)
            with packed as sink, tarfile.open(ARCHIVE, "w:gz", sink, compresslevel=3) as tar:
                for entry in sorted(entries):
                    tar.add(entry, f"{self.path.name}/{entry.name}")
        except OSError as error:
            self.missing.append(f"{ARCHIVE}: {error.strerror}")


def _places(settings: Settings) -> Iterator[tuple[Path, str]]:
    """Each with what starts the name of a run's folder there."""
    yield settings.root, ""
    if settings.artifact_dir:
        yield settings.artifact_dir, ""
    with suppress(OSError):  # there is none that can be written
        yield Path(tempfile.gettempdir()), "nodegate-"
    with suppress(RuntimeError, KeyError):  # a user with no home
        yield Path.home() / "nodegate-reports", ""


def _folder_mode(file_mode: int) -> int:
    """Whoever may read the files may enter the folders."""
    return 0o700 | file_mode | (file_mode & 0o444) >> 2


def _make_folders(path: Path, mode: int) -> None:
    """Those that exist stay as they are."""
    if path.is_dir():
        return
    if path.parent != path:
        _make_folders(path.parent, mode)
    path.mkdir(mode=0o700, exist_ok=True)
    _set_folder_mode(path, mode)


def _set_folder_mode(path: Path, mode: int) -> None:
    with suppress(OSError):  # some mounts have no modes
        path.chmod(mode | path.stat().st_mode & stat.S_ISGID)  # a shared folder hands down its group by that bit


@contextmanager
def _replacing(target: Path, mode: int) -> Iterator[IO[bytes]]:
    """A reader, or a kill, finds the old file or the new one, and never half of one."""
    draft = target.with_name(f".{target.name}.draft")
    try:
        with _create(draft, mode) as sink:
            yield sink
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _create(path: Path, mode: int) -> IO[bytes]:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW, OWNER_ONLY)
    with suppress(OSError):  # some mounts have no modes
        os.fchmod(descriptor, mode)
    return os.fdopen(descriptor, "wb")
