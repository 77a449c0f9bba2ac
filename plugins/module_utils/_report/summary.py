# SPDX-License-Identifier: GPL-3.0-or-later
"""summary.md: a bug report to paste."""

from __future__ import annotations

from collections import Counter

from .._model.objects import dicts
from .._model.result import Cluster, NodeResult, Result
from .._model.text import natural, plural, some, span
from .._model.version import VERSION
from .causes import Causes, Group, sort_by_cause, standing
from .joins import join_table, slowdown_line
from .markdown import code, fenced, table
from .run import Run
from .steps import steps_of

FILE_NAME = "summary.md"
MOST_BYTES = 60_000  # a GitHub comment takes 65,536 characters, and its writer has something to say too
ROOM_FOR_CAUSES = 20_000
ROOM_FOR_A_LIST = 4_000
MOST_CONSEQUENCES = 5


def render_summary(run: Run) -> str:
    result, causes = run.result, sort_by_cause(run.result)
    about = [code(run.kind), f"started {run.started_at}", run.duration, *run.budgets]
    slowdowns = dicts(result.details, "slowdowns")
    sections = {
        "Causes": _within(ROOM_FOR_CAUSES, [_cause(group) for group in causes.roots], "\n\n"),
        "Other findings": _within(ROOM_FOR_A_LIST, [_one_line(group) for group in causes.others]),
        "Steps": _steps(result),
        "Joins": _joins(result),
        "What grew slower": "\n".join(f"- {code(slowdown_line(each), 600)}" for each in slowdowns),
        "Versions": _versions(run),
        "Notices": _within(ROOM_FOR_A_LIST, [f"- {code(each, 600)}" for each in result.notices]),
        "Missing from the evidence": _within(ROOM_FOR_A_LIST, [f"- {code(each)}" for each in result.report.missing]),
    }
    parts = [f"## nodegate: {run.verdict}", code(result.msg, 1000), ", ".join(about)]
    parts += [f"### {title}\n\n{content}" for title, content in sections.items() if content]
    room = MOST_BYTES - sum(len(part.encode()) for part in parts) - 200
    if any(node.checks for node in result.nodes.values()):
        parts.append(f"### Nodes\n\n{_nodes(result, causes, room)}")
    elif result.nodes:
        parts.append(f"### Hosts\n\n{_hosts(result, room)}")
    return "\n\n".join(parts) + "\n"


def _cause(group: Group) -> str:
    first = group.first
    parts = [f"#### {code(first.code)} ({group.count})", code(first.sentence, 800)]
    details = {
        "On": some(group.nodes),
        "Object": first.object,
        "Since": first.since,
        "Status": standing(first),
        "Next": first.hint,
        "Files": ", ".join(first.files[:3]),
    }
    parts.append("\n".join(f"- {label}: {code(value, 600)}" for label, value in details.items() if value))
    if first.evidence:
        parts.append(fenced(first.evidence))
    if group.consequences:
        lines = [_one_line(each) for each in group.consequences[:MOST_CONSEQUENCES]]
        if len(group.consequences) > MOST_CONSEQUENCES:
            lines.append(f"- and {len(group.consequences) - MOST_CONSEQUENCES} more")
        parts += ["What follows from it, or came with it:", "\n".join(lines)]
    return "\n\n".join(filter(None, parts))


def _one_line(group: Group) -> str:
    first = group.first
    about = [code(group.nodes[0]) if len(group.nodes) == 1 else group.count, code(standing(first))]
    return f"- {code(first.code)} ({', '.join(filter(None, about))}): {code(first.sentence, 200)}"


def _steps(result: Result) -> str:
    steps = steps_of(result)
    if not steps:
        return ""
    if len(result.nodes) <= 1:
        header, rows = ["Step", "Reached at", "Took"], [[code(s.name), span(s.reached), span(s.took)] for s in steps]
    else:
        header = ["Step", "Nodes", "Reached at (median)", "Took (median)", "Took (longest)"]
        rows = [[code(s.name), str(s.count_of_nodes), *map(span, (s.reached, s.took, s.longest))] for s in steps]
    return table(header, rows, ROOM_FOR_A_LIST)


def _joins(result: Result) -> str:
    header, rows = join_table(result.details)
    return table(header, ([code(cell) for cell in row] for row in rows), MOST_BYTES // 2) if rows else ""


def _versions(run: Run) -> str:
    cluster = run.result.cluster or Cluster()
    versions = {
        "OpenShift": cluster.openshift,
        "Kubernetes": cluster.kubernetes,
        "Platform": cluster.platform,
        "Network type": cluster.network_type,
        "ansible-core": run.versions.get("ansible"),
        "openshift-ansible": run.versions.get("openshift-ansible"),
        "nodegate.scaleup": run.versions.get("nodegate.scaleup", VERSION),
    }
    listing = "\n".join(f"- {label}: {code(version, 200)}" for label, version in versions.items() if version)
    software = Counter(_software(node) for node in run.result.nodes.values() if any(_software(node)))
    if not software:
        return listing
    rows = [[plural(count, "node"), *(code(each, 120) for each in parts)] for parts, count in software.most_common()]
    return f"{listing}\n\n{table(['On', 'OS', 'Kernel', 'Kubelet', 'Runtime'], rows, ROOM_FOR_A_LIST)}"


def _software(node: NodeResult) -> tuple[str, ...]:
    return node.os, node.kernel, node.kubelet_version, node.runtime


def _nodes(result: Result, causes: Causes, room: int) -> str:
    cause_of = {name: group.first.code for group in reversed(causes.roots) for name in group.nodes}
    is_mixed = len({_software(node) for node in result.nodes.values() if node.os}) > 1
    rows = []
    for name, node in _failed_first(result):
        cause = "" if node.ready else cause_of.get(name) or node.msg.removeprefix(f"{name}: ")
        row = {
            "Node": code(name),
            "Inventory host": code(node.inventory_host),
            "Verdict": "usable" if node.ready else "unknown" if node.is_unknown else "not usable",
            "After": span(node.timing.ended_at) if node.timing else "",
            "Cause": code(cause, 200),
            "OS and kubelet": code(f"{node.os} {node.kubelet_version}", 100) if is_mixed else "",
        }
        rows.append(row)
    header = [column for column in rows[0] if any(row[column] for row in rows)]
    return table(header, ([row[column] for column in header] for row in rows), room)


def _hosts(result: Result, room: int) -> str:
    """For a run that ended before any check was judged, or outside the gate."""
    rows = ([code(name), "passed" if each.ready else code(each.msg, 200)] for name, each in _failed_first(result))
    return table(["Host", "How it ended"], rows, room)


def _failed_first(result: Result) -> list[tuple[str, NodeResult]]:
    """So that they are the last to be left out."""
    return sorted(result.nodes.items(), key=lambda pair: (pair[1].ready, natural(pair[0])))


def _within(room: int, parts: list[str], separator: str = "\n") -> str:
    """The first always stays."""
    for position, part in enumerate(parts):
        room -= len(part.encode()) + len(separator)
        if room < 0 and position:
            return f"{separator.join(parts[:position])}\n\nAnd {len(parts) - position} more."
    return separator.join(parts)
