# SPDX-License-Identifier: GPL-3.0-or-later
"""What budget_info found, in the words that the terminal, the page and the summary share."""

from __future__ import annotations

from .._model.details import Details
from .._model.objects import Obj, dicts, mapping, text
from .._model.text import span


def join_table(details: Details) -> tuple[list[str], list[list[str]]]:
    """The header and the rows."""
    joins = dicts(details, "join_times")
    phases = list(dict.fromkeys(phase for join in joins for phase in mapping(join, "phases")))
    header = ["node", "started", "total", *(phase.replace("_", " ") for phase in phases), "note"]
    return header, [_row(join, phases) for join in joins]


def slowdown_line(slowdown: Obj) -> str:
    changes = [f"{name} from {each['before']} to {each['after']}" for name, each in slowdown["differs"].items()]
    return (
        f"{slowdown['phase']} grew from {span(slowdown['before'])} to {span(slowdown['after'])} "
        f"since {slowdown['since']}; {'changed then: ' + ', '.join(changes) if changes else 'no version changed then'}"
    )


def _row(join: Obj, phases: list[str]) -> list[str]:
    total = "" if join["total"] is None else span(join["total"])
    notes = []
    if not join["finished"]:
        total = f"\u2265 {total}" if total else ""
        notes.append(f"still waits for {join['waits_for']}")
    if pull := join["slowest_pull"]:
        notes.append(f"slowest pull {span(pull['seconds'])}: {_short(text(pull, 'image'))}")
    times = [span(join["phases"][phase]) if phase in join["phases"] else "" for phase in phases]
    return [join["node"], join["started_at"], total, *times, "; ".join(notes)]


def _short(image: str) -> str:
    name, at, digest = image.rpartition("/")[2].partition("@")
    return name + at + digest[:19]
