# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the reports of earlier runs in folders and archives, and takes each join from them once."""

from __future__ import annotations

import json
import os
import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from .._audit.baseline import server_of
from .._engine.replay import Recording, read_recording
from .._model.errors import InputError
from .._model.objects import Obj, dicts, mapping, parse_time, text
from .._model.text import one_line, plural, some
from .._report import report as reports
from .._report.folder import ARCHIVE
from .._sources.files.archives import open_archive
from .._sources.files.limits import Unreadable, Usage
from .._sources.files.tree import DAMAGED, Tree
from .._state import timeline as timelines
from .joins import Join, joins_in, versions_in

_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2", ".tar.zst")


class EarlierRun(NamedTuple):
    name: str  # of its folder
    started_at: float
    joins: dict[str, Join]  # by node
    versions: dict[str, str]
    recording: Recording | None  # None where its timeline is missing, damaged or not needed


def read_runs(place: Path, with_timelines: bool, notices: list[str]) -> list[EarlierRun]:
    """The runs that watched a join, oldest first."""
    found = _Found(with_timelines)
    found.search(place)
    runs: list[EarlierRun] = []
    seen: set[str] = set()
    unfinished: set[tuple[str, str]] = set()
    copies = unreached = 0
    # Of several copies of a run, one that has its timeline is taken.
    for path, report in sorted(found.reports.items(), key=lambda pair: _order(pair[0], pair[1], found.recordings)):
        if not _is_of_joins(report):
            continue
        identity = json.dumps([report.get("started_at"), text(report, "report", "path"), report.get("nodes")])
        if identity in seen:
            copies += 1
        elif any(each.get("code") == "api-unreachable" for each in dicts(report, "findings")[:1]):
            unreached += 1
        else:
            try:
                joins = _new_joins(report, unfinished)
            except (KeyError, TypeError, ValueError, AttributeError):
                found.unread.append(f"{path} is damaged")
                continue
            if joins:
                folder = posixpath.dirname(path)
                name, recording = posixpath.basename(folder), found.recordings.get(folder)
                runs.append(EarlierRun(name, _start_of(report), joins, versions_in(report), recording))
        seen.add(identity)
    if found.unread:
        notices.append(f"left out {plural(len(found.unread), 'report')}: {some(found.unread)}")
    if unreached:
        notices.append(f"left out {plural(unreached, 'run')} that could not reach the API server")
    if copies:
        notices.append(f"left out {plural(copies, 'duplicate report')}")
    return runs


def _start_of(report: Obj) -> float:
    return parse_time(text(report, "started_at")) or 0.0


def _order(path: str, report: Obj, with_timeline: Collection[str]) -> tuple[float, bool, str]:
    return _start_of(report), posixpath.dirname(path) not in with_timeline, path


def _is_of_joins(report: Obj) -> bool:
    is_a_wait = report["kind"] in ("node_gate", "node_wait") and not report.get("check_mode")
    return is_a_wait and not mapping(report, "options").get("upgrading")


def _new_joins(report: Obj, unfinished: set[tuple[str, str]]) -> dict[str, Join]:
    """A resumed run sees only the end of a join that an earlier run gave up on, and would make it look quick."""
    cluster = text(report, "cluster", "id") or server_of(report)
    let_in = {
        each["node"] for each in dicts(report, "csrs") if (each["kind"], each["decision"]) == ("client", "approved")
    }
    joins = {
        name: join for name, join in joins_in(report).items() if name in let_in or (cluster, name) not in unfinished
    }
    for name, node in mapping(report, "nodes").items():
        if node["ready"]:
            unfinished.discard((cluster, name))
        elif "registered" in node["milestones"]:
            unfinished.add((cluster, name))
    return joins


class _Found:
    def __init__(self, with_timelines: bool) -> None:
        self._names = {reports.FILE_NAME, timelines.FILE_NAME} if with_timelines else {reports.FILE_NAME}
        self.reports: dict[str, Obj] = {}  # by path
        self.recordings: dict[str, Recording] = {}  # by folder
        self.unread: list[str] = []

    def search(self, place: Path) -> None:
        if place.is_file():
            self._take_file(place)
            if self.reports and timelines.FILE_NAME in self._names and place.with_name(timelines.FILE_NAME).is_file():
                self._take_file(place.with_name(timelines.FILE_NAME))
        for folder, _, names in os.walk(place):
            for name in names:
                is_second_copy = name == ARCHIVE and reports.FILE_NAME in names
                if name in self._names or (name.lower().endswith(_ARCHIVES) and not is_second_copy):
                    self._take_file(Path(folder, name))

    def _take_file(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                usage = Usage()
                usage.packed = path.stat().st_size
                archive = None if path.name in self._names else open_archive(file, str(path), usage)
                if archive:
                    archive.index(lambda name: posixpath.basename(name) in self._names)
                    self._take_archive(archive)
                else:
                    file.seek(0)
                    self._take(str(path), file)
        except (InputError, Unreadable, *DAMAGED) as error:
            self.unread.append(str(error) if isinstance(error, InputError) else f"{path}: {one_line(error)}")

    def _take_archive(self, archive: Tree) -> None:
        for path in archive.in_order(each for each in _paths(archive) if posixpath.basename(each) in self._names):
            with archive.open(path) as file:
                self._take(f"{archive.where}/{path}", file)
        self.unread += archive.problems

    def _take(self, path: str, file: IO[bytes]) -> None:
        folder, name = posixpath.split(path)
        if name == timelines.FILE_NAME:
            with suppress(ValueError, KeyError, TypeError):  # the replay says that it has no timeline
                self.recordings[folder] = read_recording(file)
            return
        try:
            self.reports[path] = _what_budgets_need(reports.parse_report(file, path))
        except InputError as error:
            self.unread.append(str(error))


def _paths(tree: Tree) -> Iterator[str]:
    waiting = [""]
    while waiting:
        path = waiting.pop()
        yield path
        waiting += [posixpath.join(path, name) for name in tree.children(path)]


def _what_budgets_need(report: Obj) -> Obj:
    """All reports are in memory at once."""
    kept = {key: value for key, value in report.items() if key not in ("lanes", "table")}
    return {**kept, "findings": dicts(report, "findings")[:1]}
