# SPDX-License-Identifier: GPL-3.0-or-later
"""The sections that only the page of budget_info has."""

from __future__ import annotations

from typing import Any

from ..._model.details import Details
from ..._model.objects import Obj, dicts, mapping
from ..._model.text import plural, span
from ..joins import join_table
from . import charts
from .history import plots
from .markup import Markup, bullets, el, table


def sections(details: Details) -> list[tuple[str, Any]]:
    """Each with its title. Earlier releases wrote no `history` and no `slowdowns`."""
    slowdowns = dicts(details, "slowdowns")
    found: list[tuple[str, Any]] = [
        ("What grew slower", _slowdowns(slowdowns) if slowdowns else None),
        ("Each phase by date", plots(mapping(details, "history"), slowdowns)),
        ("Rule", el("p", details["recommendation"]["rule"])),
        ("Joins", table(*join_table(details), "wide joins") if details.get("join_times") else None),
        ("Under other budgets", bullets([each["msg"] for each in details["replays"]])),
    ]
    for group in details["groups"]:
        title = f"{group['os']}, {group['version']}, {group['network_type']}: {plural(group['joins'], 'join')}"
        found.append((title, _statistics(group["phases"]) if group["phases"] else None))
    return found


def headline(details: Details) -> str:
    """Empty where no budget is recommended and nothing grew."""
    advice, parts = details["recommendation"], []
    if advice["timeout"]:
        budgets = f"timeout: {span(advice['timeout'])}, stall_timeout: {span(advice['stall_timeout'])}"
        parts.append(f"An estimate: {budgets}" if details["estimate"] else budgets)
    if slower := dict.fromkeys(each["phase"] for each in dicts(details, "slowdowns")):
        parts.append(f"grew slower: {', '.join(slower)}")
    return "; ".join(parts)


def _slowdowns(slowdowns: list[Obj]) -> Markup:
    rows = [
        [each["phase"], each["since"], span(each["before"]), span(each["after"]), _changes(each["differs"])]
        for each in slowdowns
    ]
    return table(["phase", "since", "median before", "median after", "versions that changed then"], rows, "wide")


def _changes(differs: Obj) -> Any:
    return [el("div", f"{name}: {each['before']} \u2192 {each['after']}") for name, each in differs.items()] or "none"


def _statistics(phases: Obj) -> list[Any]:
    header = ["phase", "count", "unfinished", "median", "95th percentile", "worst"]
    rows = [
        [name, each["count"], each["unfinished"], *(charts.figure(each, key) for key in ("median", "p95", "worst"))]
        for name, each in phases.items()
    ]
    return [charts.phases(phases), table(header, rows, "wide")]
