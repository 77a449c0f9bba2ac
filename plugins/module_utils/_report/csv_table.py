# SPDX-License-Identifier: GPL-3.0-or-later
"""The audit as CSV."""

from __future__ import annotations

import csv
import io

from .._model.text import one_line
from .matrix import columns, rows
from .run import Run


def render_csv(run: Run) -> str:
    sink = io.StringIO()
    writer = csv.writer(sink, quoting=csv.QUOTE_ALL)
    writer.writerow(
        map(_inert, ["node", "state", *columns(run.result), "os", "kubelet_version", "not_proven", "cause"])
    )
    for row in rows(run.result):
        node = run.result.nodes[row.node]
        writer.writerow(map(_inert, [*row.words, node.os, node.kubelet_version, " ".join(node.unproven), row.cause]))
    return sink.getvalue()


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts with one of these signs, also after a `;` where that is its separator."""
    return ";".join(
        f"'{part}" if part.lstrip(' "')[:1] in tuple("=+-@\uff1d\uff0b\uff0d\uff20") else part
        for part in one_line(cell, 1000).split(";")
    )
