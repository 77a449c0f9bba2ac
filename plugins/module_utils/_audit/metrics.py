# SPDX-License-Identifier: GPL-3.0-or-later
"""Audits in Prometheus' text format, for node_exporter's textfile collector."""

from __future__ import annotations

import os
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress

from .._model.objects import Obj, dicts, mapping
from .._model.text import printable

_HELP = {
    "audit_success": "1 if the audit could look at the cluster, whatever it found there.",
    "audit_timestamp_seconds": "When the audit ended.",
    "audit_duration_seconds": "How long the look took.",
    "nodes": "Nodes by state.",
    "node_ready": "1 if every check holds on the node.",
    "node_check_ok": "1 if the check holds on the node, 0 if it fails. No sample where it is unknown or skipped.",
    "findings": "Findings by severity and status. Only open ones can fail the play.",
    "finding": "Findings by code and node.",
}
_SEVERITIES = ("error", "warning", "info")
_STATUSES = ("open", "accepted", "known")
Sample = tuple[str, dict[str, str], float]


def render_metrics(audits: Mapping[str, Obj], now: float) -> str:
    """`audits` has each cluster's result under its name."""
    lines: dict[str, list[str]] = {name: [] for name in _HELP}
    for cluster, audit in audits.items():
        for name, labels, value in _samples(audit, now):
            written = ",".join(f'{key}="{_escaped(each)}"' for key, each in {"cluster": cluster, **labels}.items())
            lines[name].append(f"nodegate_{name}{{{written}}} {value}\n")
    return "".join(
        f"# HELP nodegate_{name} {_HELP[name]}\n# TYPE nodegate_{name} gauge\n{''.join(found)}"
        for name, found in lines.items()
        if found
    )


def write_metrics(path: str, content: str) -> list[str]:
    """Gives a notice where it cannot. The collector never sees half a file, and usually runs as another user."""
    draft = ""
    try:
        folder = os.path.dirname(os.path.abspath(path))
        os.makedirs(folder, exist_ok=True)
        if os.path.lexists(path) and not os.path.isfile(path):
            return [f"metrics_file {path} was not written: it is no regular file"]
        descriptor, draft = tempfile.mkstemp(prefix=".nodegate-", suffix=".draft", dir=folder)
        with open(descriptor, "w", encoding="utf-8") as file:
            os.fchmod(descriptor, 0o644)
            file.write(content)
        os.replace(draft, path)
    except (OSError, ValueError) as error:
        with suppress(OSError):
            os.unlink(draft)
        return [f"metrics_file {path} was not written: {getattr(error, 'strerror', None) or error}"]
    return []


def node_state(node: Obj) -> str:
    if node.get("ready"):
        return "ready"
    return "not_ready" if False in mapping(node, "checks").values() else "unknown"


def finding_status(finding: Obj) -> str:
    if finding.get("accepted"):
        return "accepted"
    return "open" if finding.get("counts", True) else "known"


def has_looked(audit: Obj) -> bool:
    return "severities" in audit and audit.get("ended_by") != "error"


def _samples(audit: Obj, now: float) -> Iterator[Sample]:
    yield "audit_success", {}, int(has_looked(audit))
    yield "audit_timestamp_seconds", {}, round(now)
    if not has_looked(audit):
        return  # zero findings would read as a healthy cluster
    yield "audit_duration_seconds", {}, round(audit["elapsed"], 3)
    nodes, findings = mapping(audit, "nodes"), dicts(audit, "findings")
    states = Counter(map(node_state, nodes.values()))
    for state in ("ready", "not_ready", "unknown"):
        yield "nodes", {"state": state}, states[state]
    for name, node in nodes.items():
        yield "node_ready", {"node": name}, int(node["ready"])
        for check, holds in node["checks"].items():
            if holds is not None:
                yield "node_check_ok", {"node": name, "check": check}, int(holds)
    totals = Counter((each["severity"], finding_status(each)) for each in findings)
    for severity in _SEVERITIES:
        for status in _STATUSES:
            yield "findings", {"severity": severity, "status": status}, totals[severity, status]
    kinds = Counter((each["code"], each["node"] or "", each["severity"], finding_status(each)) for each in findings)
    for labels, count in kinds.items():
        yield "finding", dict(zip(("code", "node", "severity", "status"), labels)), count


def _escaped(value: str) -> str:
    return printable(value).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
