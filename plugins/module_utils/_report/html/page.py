# SPDX-License-Identifier: GPL-3.0-or-later
"""report.html: one file, with no script and nothing to load."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from ..._model.details import Details
from ..._model.difference import Difference
from ..._model.gaps import Gap
from ..._model.objects import Obj
from ..._model.result import Cluster, CsrEntry, Result
from ..._model.text import plural, some, span
from ..causes import Group, sort_by_cause
from ..run import Run
from . import budget, findings
from .labels import short_labels
from .markup import Markup, bullets, el, table
from .nodes import node_table
from .style import CSS
from .timeline import timeline

_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)
_MOODS = {True: "good", False: "bad", None: "neutral"}
MOST_CSRS = 500
MOST_DIFFERENCES = 200


def document(title: str, *body: Any) -> str:
    head = el("head", _HEAD, el("title", f"nodegate: {title}"), el("style", Markup(CSS)))
    return "<!DOCTYPE html>\n" + el("html", head, el("body", *body), lang="en")


def render_html(run: Run) -> str:
    result, details = run.result, run.result.details
    causes, labels = sort_by_cause(result), short_labels(result.nodes)
    sections = [
        ("Timeline", timeline(run, causes.roots, labels) if run.lanes else None),
        ("Changes since the baseline", _changes(details["changes"]) if _has_baseline(details) else None),
        ("Causes", findings.articles(causes.roots, labels, "cause")),
        ("What differs from the healthy nodes of the pool", _differences(result, labels)),
        ("Other findings" if causes.roots else "Findings", findings.articles(causes.others, labels, "finding")),
        ("Nodes", node_table(result, labels) if result.nodes else None),
        *(budget.sections(details) if run.kind == "budget_info" else ()),
        ("CSRs", _csrs(result.csrs) if result.csrs else None),
        ("Not proven", bullets(_not_proven(result))),
        ("Notices", bullets(result.notices)),
        ("Skipped checks", bullets([f"{check}: {why}" for check, why in result.skipped_checks.items()])),
        ("Missing from the evidence", bullets(result.report.missing)),
    ]
    body = [el("section", el("h2", name), content) for name, content in sections if content]
    return document(run.verdict, _header(run, causes.roots), body)


def _header(run: Run, causes: list[Group]) -> Markup:
    result, cluster = run.result, run.result.cluster or Cluster()
    late = [node.timing.late_by for node in result.nodes.values() if node.timing and node.timing.late_by is not None]
    facts = [run.kind, run.started_at, run.duration, cluster.server]
    facts += [f"OpenShift {cluster.openshift}" if cluster.openshift else cluster.kubernetes, cluster.network_type]
    return el(
        "header",
        el("h1", run.verdict),
        findings.headlines(causes) if causes else el("p", _headline(run), class_="cause"),
        el("p", f"{plural(len(late), 'node')} became usable up to {span(max(late))} too late.") if late else None,
        el("p", " \u00b7 ".join(filter(None, [*facts, *run.budgets])), class_="muted"),
        class_=_MOODS[run.passed],
    )


def _headline(run: Run) -> str:
    """A budget's message goes on to its rule and its replays, which have sections of their own."""
    return (budget.headline(run.result.details) if run.kind == "budget_info" else "") or run.result.msg


def _differences(result: Result, labels: Mapping[str, str]) -> Markup | None:
    def shown(value: str | None) -> str:
        return "missing" if value is None else value or "present"

    nodes: dict[Difference, list[str]] = defaultdict(list)
    for name, node in result.nodes.items():
        for each in node.differs:
            nodes[each].append(labels[name])
    rows = [
        [some(names), each.what, shown(each.here), f"{shown(each.usual)} ({each.agreeing} of {each.peers})"]
        for each, names in list(nodes.items())[:MOST_DIFFERENCES]
    ]
    return table(["nodes", "what", "there", "on healthy nodes"], rows, "wide") if rows else None


def _not_proven(result: Result) -> list[str]:
    nodes: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for name, node in result.nodes.items():
        for check, code in node.unproven.items():
            nodes[check, node.unproven_reasons[check], Gap.of(code).remedy].append(name)
    return [
        f"{check}, on {'every node' if 1 < len(names) == len(result.nodes) else some(names)}: {why}. {remedy}"
        for (check, why, remedy), names in nodes.items()
    ]


def _csrs(csrs: list[CsrEntry]) -> Markup:
    keys = ["name", "node", "kind", "decision", "requester", "reason"]
    # Of very many, those that were not simply approved are the ones to keep.
    kept = csrs if len(csrs) <= MOST_CSRS else sorted(csrs, key=lambda entry: entry.is_a_change)[:MOST_CSRS]
    listing = table(keys, [[getattr(entry, key) for key in keys] for entry in kept], "wide")
    count = plural(len(csrs), "CSR") if kept is csrs else f"{len(kept)} of {len(csrs)} CSRs"
    decisions = Counter(str(entry.decision) for entry in csrs)
    tally = ", ".join(f"{number} {decision}" for decision, number in decisions.most_common())
    is_notable = len(csrs) <= 12 and not decisions.keys() <= {"approved", "already-approved"}
    return el("details", el("summary", f"{count}: {tally}"), listing, open="" if is_notable else None)


def _has_baseline(details: Details) -> bool:
    """`baseline` is null where none was of this cluster, and earlier releases lack the key."""
    return "changes" in details and details.get("baseline", True) is not None


def _changes(changes: list[Obj]) -> Markup:
    keys = ["node", "what", "before", "after"]
    return table(keys, [[each[key] for key in keys] for each in changes], "wide") if changes else el("p", "None.")
