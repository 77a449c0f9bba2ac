# SPDX-License-Identifier: GPL-3.0-or-later
"""The page's causes: a line for each at the top, and a box for each with its consequences folded away."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from ..._model.finding import Finding
from ..._model.text import plural, some
from ..causes import Group, standing
from .markup import Markup, el

MOST_HEADLINES = 6


def headlines(causes: list[Group]) -> Markup:
    lines = [
        el(
            "li",
            el("b", group.count),
            el("a", group.first.code, href=f"#cause-{number}"),
            el("span", _gist(group.first), title=group.first.sentence),
        )
        for number, group in enumerate(causes[:MOST_HEADLINES], 1)
    ]
    if len(causes) > MOST_HEADLINES:
        rest = plural(len(causes) - MOST_HEADLINES, "more cause")
        lines.append(el("li", el("b"), el("a", f"and {rest}", href=f"#cause-{MOST_HEADLINES + 1}"), el("span")))
    return el("ul", lines, class_="causes")


def articles(groups: list[Group], labels: Mapping[str, str], anchor: str) -> list[Markup]:
    return [
        el(
            "article",
            el("h3", group.first.code, " ", _about(group, labels)),
            el("p", group.first.sentence),
            _body(group, labels),
            _consequences(group.consequences, labels),
            id=f"{anchor}-{number}",
            class_="settled" if group.first.counts is False else group.first.severity,
        )
        for number, group in enumerate(groups, 1)
    ]


def _gist(finding: Finding) -> str:
    """One pod's long name would push what went wrong off the line."""
    if finding.container and finding.deciding_line:
        return f"container {finding.container}: {finding.deciding_line}"
    return finding.sentence


def _about(group: Group, labels: Mapping[str, str]) -> list[Any]:
    names = some(labels.get(name, name) for name in group.nodes)
    where = el("span", f"{group.count}: {names}" if len(group.nodes) > 1 else some(group.nodes), class_="muted")
    status = standing(group.first)
    mood = "tag new" if group.first.new and not group.first.accepted else "tag"
    return [where, " ", el("span", status, class_=mood) if status else None]


def _body(group: Group, labels: Mapping[str, str]) -> list[Any]:
    first, *others = group.findings
    source = [first.object, f"since {first.since}" if first.since else "", *_links(first)]
    alike = [el("li", _node_of(each, labels), _dotted([each.sentence, *_links(each)])) for each in others]
    return [
        el("pre", first.evidence) if first.evidence and first.evidence not in first.message else None,
        el("p", _dotted(source), class_="muted"),
        el("p", "Next: ", el("code", first.hint)) if first.hint else None,
        el("details", el("summary", f"{len(alike)} more like it"), el("ul", alike)) if alike else None,
    ]


def _consequences(groups: list[Group], labels: Mapping[str, str]) -> Markup | None:
    if not groups:
        return None
    codes = some(dict.fromkeys(group.first.code for group in groups))
    boxes = [
        el(
            "div",
            el("h4", group.first.code, " ", _about(group, labels)),
            el("p", group.first.sentence),
            _body(group, labels),
        )
        for group in groups
    ]
    return el("details", el("summary", f"What follows from it, or came with it: {codes}"), boxes, class_="follows")


def _node_of(finding: Finding, labels: Mapping[str, str]) -> list[Any]:
    return [el("b", labels.get(finding.node, finding.node), title=finding.node), ": "] if finding.node else []


def _links(finding: Finding) -> list[Markup]:
    return [el("a", path.rpartition("/")[2], href=f"./{quote(path)}") for path in finding.files]


def _dotted(parts: list[Any]) -> list[Any]:
    return [piece for part in parts if part for piece in (" \u00b7 ", part)][1:]
