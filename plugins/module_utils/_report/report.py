# SPDX-License-Identifier: GPL-3.0-or-later
"""Writes a run's reports, and finds and reads earlier ones."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import IO

from .._model.errors import InputError
from .._model.objects import Obj, mapping, number
from .._model.result import ReportPaths, Result
from .._model.text import decode, one_line, plural, printable_tree
from . import junit, summary
from .csv_table import render_csv
from .ending import write_ending, write_rendered
from .folder import ARCHIVE, BUNDLE, RunFolder
from .html.page import render_html
from .run import Run

FORMAT_VERSION = 1
FILE_NAME = "report.json"
PAGE = "report.html"
MOST_GAPS = 200
MOST_NODES_INDENTED = 50  # Python indents JSON several times as slowly as it writes it
MAX_BYTES = 64 << 20


def publish(folder: RunFolder, result: Result, extra: Obj, archive: bool = False) -> None:
    """Writes every format, and sets `report` in the result. `extra` is what only the files hold."""
    result.notices += [notice for notice in folder.notices if notice not in result.notices]
    report = printable_tree({"format_version": FORMAT_VERSION, **extra, **result.as_dict()})
    run = Run.of(report)
    run.result.report = _whereabouts(folder, archive)
    write_ending(folder, run)
    renderers: dict[str, Callable[[Run], str]] = {PAGE: render_html}
    if run.kind == "readiness_info":
        renderers["report.csv"] = render_csv
    indent = 1 if len(result.nodes) <= MOST_NODES_INDENTED else None
    renderers[FILE_NAME] = lambda run: json.dumps({**report, "report": asdict(run.result.report)}, indent=indent) + "\n"
    for name, render in renderers.items():
        run.result.report = _whereabouts(folder, archive)
        write_rendered(folder, name, render, run)
    if archive and folder.has(BUNDLE):
        folder.archive()
    result.report = _whereabouts(folder, archive and folder.has(ARCHIVE))
    if not folder.path:
        result.notices.append(f"no report was written: {folder.missing[0]}")
    elif unwritten := [name for name in (junit.FILE_NAME, summary.FILE_NAME, *renderers) if not folder.has(name)]:
        result.notices.append(f"{folder.path} lacks {', '.join(unwritten)} ({folder.missing[-1]})")


def _whereabouts(folder: RunFolder, archived: bool) -> ReportPaths:
    gaps = [one_line(gap, 500) for gap in dict.fromkeys(folder.missing)]
    if len(gaps) > MOST_GAPS:
        gaps[MOST_GAPS:] = [f"and {plural(len(gaps) - MOST_GAPS, 'more gap')}"]
    path, bundled = folder.path, folder.has(BUNDLE)
    return ReportPaths(
        path=str(path) if path else None,
        page=str(path / PAGE) if path and folder.has(PAGE) else None,
        bundle=str(path / BUNDLE) if path and bundled else None,
        archive=str(path / ARCHIVE) if path and bundled and archived else None,
        missing=gaps,
    )


def read_report(path: Path) -> Obj:
    try:
        with path.open("rb") as file:
            return parse_report(file, str(path))
    except OSError as error:
        raise InputError(f"cannot read the report {path}: {error.strerror}") from None


def parse_report(file: IO[bytes], path: str) -> Obj:
    try:
        content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is larger than {MAX_BYTES >> 20} MiB")
        report = mapping(json.loads(decode(content)))
    except (ValueError, RecursionError) as error:
        raise InputError(f"cannot read the report {path}: {one_line(error)}") from None
    if not number(report, "format_version") or not isinstance(report.get("kind"), str):
        raise InputError(f"{path} is not a nodegate report")
    if report["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} has format version {report['format_version']}, which needs a newer nodegate.scaleup")
    return report


def find_reports(place: Path) -> list[Path]:
    """Oldest first."""
    return [place] if place.is_file() else sorted(place.rglob(FILE_NAME), key=lambda path: (path.parent.name, path))
