# SPDX-License-Identifier: GPL-3.0-or-later
"""The fleet's folder: one page that links to each cluster's report, and the same table for programs and for CI."""

from __future__ import annotations

import json
import os
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .._model.objects import Obj
from .._model.text import plural, printable, printable_tree, timestamp
from .._report import markdown
from .._report.folder import RunFolder
from .._report.html.markup import el, table
from .._report.html.page import document
from .._report.settings import usable_settings
from .._report.summary import FILE_NAME, MOST_BYTES
from .fleet import HEADER, Row, summary
from .verdict import Outcome

FORMAT_VERSION = 1
PAGE = "fleet.html"
_CLASSES = {Outcome.NOT_AUDITED: "unknown", Outcome.FAILED: "FAIL", Outcome.PASSED: "ok"}


def write_fleet(rows: list[Row], options: Obj) -> RunFolder:
    settings = usable_settings(options, {"ARTIFACT_DIR": options.get("artifact_dir") or ""})
    folder = RunFolder.create(settings, "fleet")
    links = {row.name: _link(folder.path, row.report) for row in rows}
    data = {
        "format_version": FORMAT_VERSION,
        "kind": "fleet",
        "ended_at": timestamp(time.time()),
        "msg": summary(rows),
        "passed": all(row.outcome is Outcome.PASSED for row in rows),
        "clusters": [row.as_dict() for row in rows],
    }
    folder.write((PAGE,), printable(_page(data, rows, links)))
    folder.write(("fleet.json",), json.dumps(printable_tree(data), indent=1) + "\n")
    folder.write((FILE_NAME,), _summary(data, rows))
    return folder


def _summary(data: Obj, rows: list[Row]) -> str:
    listing = markdown.table(
        list(HEADER), ([markdown.code(cell, 1000) for cell in row.cells()] for row in rows), MOST_BYTES
    )
    return f"## nodegate: Fleet audit\n\n{markdown.code(data['msg'], 1000)}\n\n{listing}\n"


def _link(folder: Path | None, report: str) -> str | None:
    """Relative, so that it holds wherever the reports are copied together. None for a report on a bastion."""
    page = os.path.join(report, "report.html")
    return (
        quote(os.path.relpath(page, folder), errors="replace") if folder and report and os.path.isfile(page) else None
    )


def _page(data: Obj, rows: list[Row], links: dict[str, str | None]) -> str:
    title = f"Fleet audit: {data['msg'].partition(';')[0]}"
    audited = [row for row in rows if row.outcome is not Outcome.NOT_AUDITED]
    nodes = f"{sum(row.ready for row in audited)} of {plural(sum(row.nodes for row in audited), 'node')} ready"
    header = el(
        "header",
        el("h1", title),
        el("p", data["msg"].partition("; ")[2], class_="cause"),
        el("p", f"{nodes} in the audited clusters \u00b7 {data['ended_at']}", class_="muted"),
        class_="good" if data["passed"] else "bad",
    )
    listing = table(list(HEADER), [_cells(row, links[row.name]) for row in rows], "wide")
    note = el(
        "p", "Known findings are accepted, or in the baseline under fail_on_new. They fail nothing.", class_="muted"
    )
    return document(title, header, el("h2", "Clusters"), listing, note)


def _cells(row: Row, link: str | None) -> list[Any]:
    name, verdict, ready, *figures, cause = row.cells()
    where = row.server if len(row.server) <= 36 else f"{row.server[:20]}\u2026{row.server[-15:]}"
    elsewhere = f"Its report is on the delegate: {row.report}" if row.report and not link else ""
    unproven = f"Not proven: {', '.join(row.not_proven)}" if row.not_proven else ""
    return [
        [el("a", name, href=link) if link else name, el("div", where, class_="muted", title=row.server)],
        el("td", verdict, class_=_CLASSES[row.outcome]),
        el("td", ready, class_="ok" if 0 < row.ready == row.nodes else "unknown"),
        *(el("td", each, style="white-space: nowrap") for each in figures),
        [cause, el("div", unproven, class_="muted"), el("div", elsewhere, class_="muted")],
    ]
