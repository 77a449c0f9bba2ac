# SPDX-License-Identifier: GPL-3.0-or-later
"""HTML in which every plain string is text. A bastion may have no Jinja2, so the pages are built with this."""

from __future__ import annotations

from html import escape
from typing import Any


class Markup(str):
    """Already escaped."""


def el(tag: str, *children: Any, **attributes: Any) -> Markup:
    """`class_` is written `class`, and other underscores as dashes."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(f"{value:.1f}" if isinstance(value, float) else str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{tag}{written}>{_joined(children)}</{tag}>")


def table(header: list[str], lines: list[list[Any]], class_: str | None = None) -> Markup:
    body = [
        el(
            "tr",
            [cell if str(cell).startswith("<td") and isinstance(cell, Markup) else el("td", cell) for cell in line],
        )
        for line in lines
    ]
    head = el("thead", el("tr", [el("th", name, scope="col") for name in header]))
    return el("div", el("table", head, el("tbody", body), class_=class_), class_="scroll")


def bullets(items: list[str]) -> Markup | None:
    return el("ul", [el("li", item) for item in items]) if items else None


def _joined(child: Any) -> str:
    if isinstance(child, Markup):
        return child
    if isinstance(child, (list, tuple)):
        return "".join(map(_joined, child))
    return "" if child is None else escape(str(child), quote=False)
