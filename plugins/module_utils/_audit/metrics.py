# SPDX-License-Identifier: GPL-3.0-or-later
"""Audits in Prometheus' text format, for node_exporter's textfile collector."""

from __future__ import annotations

import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress

from .._model.objects import Obj, dicts, mapping
from .._model.text import printable
from .triage import COULD_NOT_JUDGE
from .verdict import Outcome, outcome_of

_HELP = {
    "audit_success": "1 if the audit could judge every node, whatever it found.",
    "audit_passed": "1 if the audit passed, as its exit code says.",
    "audit_timestamp_seconds": "When the audit ended.",
    "audit_duration_seconds": "How long the look took.",
    "nodes": "Nodes by state.",
    "node_ready": "1 if every check holds on the node.",
    "node_check_ok": "1 if the check holds on the node, 0 if it fails. No sample where it is unknown or skipped.",
    "node_check_unproven": "1 for each check that is not proven on the node.",
    "findings": "Findings by severity and status. Only open ones can fail the play, and known ones are still there.",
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


def last_cluster(path: str) -> str:
    """The label for an audit that cannot tell its cluster: that of the audit before, so that its series go on."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            with open(path, encoding="utf-8") as file:
                labels = re.findall(r'^nodegate_audit_success\{cluster=(".*")\} ', file.read(), re.MULTILINE)
            if len(labels) == 1:
                return str(json.loads(labels[0], strict=False))
    return "unknown"


def node_state(node: Obj) -> str:
    if node.get("ready"):
        return "ready"
    return "not_ready" if False in mapping(node, "checks").values() else "unknown"


def finding_status(finding: Obj) -> str:
    if finding.get("accepted"):
        return "accepted"
    return "open" if finding.get("counts", True) else "known"


def _samples(audit: Obj, now: float) -> Iterator[Sample]:
    outcome, nodes, findings = outcome_of(audit), mapping(audit, "nodes"), dicts(audit, "findings")
    has_gaps = any(each["code"] == COULD_NOT_JUDGE and each["counts"] for each in findings if "counts" in each)
    yield "audit_success", {}, int(outcome is not Outcome.NOT_AUDITED and not has_gaps)
    yield "audit_passed", {}, int(outcome is Outcome.PASSED)
    yield "audit_timestamp_seconds", {}, round(now)
    if outcome is Outcome.NOT_AUDITED:
        return  # zero findings would read as a healthy cluster
    yield "audit_duration_seconds", {}, round(audit["elapsed"], 3)
    states = Counter(map(node_state, nodes.values()))
    for state in ("ready", "not_ready", "unknown"):
        yield "nodes", {"state": state}, states[state]
    for name, node in nodes.items():
        yield "node_ready", {"node": name}, int(node["ready"])
        for check, holds in node["checks"].items():
            if holds is not None:
                yield "node_check_ok", {"node": name, "check": check}, int(holds)
        for check, reason in node["unproven"].items():
            yield "node_check_unproven", {"node": name, "check": check, "reason": reason}, 1
    totals = Counter((each["severity"], finding_status(each)) for each in findings)
    for severity in _SEVERITIES:
        for status in _STATUSES:
            yield "findings", {"severity": severity, "status": status}, totals[severity, status]
    kinds = Counter((each["code"], each["node"] or "", each["severity"], finding_status(each)) for each in findings)
    for labels, count in kinds.items():
        yield "finding", dict(zip(("code", "node", "severity", "status"), labels)), count


def _escaped(value: str) -> str:
    return printable(value).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
