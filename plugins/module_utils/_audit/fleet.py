# SPDX-License-Identifier: GPL-3.0-or-later
"""Several clusters' audits as one table."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from .._model.objects import Obj, dicts, mapping, text
from .._model.text import natural, one_line, plural, some
from .baseline import server_of
from .metrics import finding_status
from .terminal import table
from .verdict import Outcome, outcome_of

HEADER = ("Cluster", "Verdict", "Ready", "Errors", "Warnings", "Known", "Version", "Cause")
_WORDS = {Outcome.NOT_AUDITED: "NOT AUDITED", Outcome.FAILED: "FAILED", Outcome.PASSED: "passed"}


class Row(NamedTuple):
    name: str
    outcome: Outcome
    cause: str
    report: str = ""  # the folder of the cluster's own report
    server: str = ""
    version: str = ""
    ready: int = 0
    nodes: int = 0
    errors: int = 0
    warnings: int = 0
    known: int = 0  # findings that are accepted, or with fail_on_new in the baseline

    not_proven: tuple[str, ...] = ()  # the checks that are not proven on some node

    def cells(self) -> list[str]:
        counts = [f"{self.ready}/{self.nodes}", *map(str, (self.errors, self.warnings, self.known))]
        if self.outcome is Outcome.NOT_AUDITED:
            counts = ["-"] * len(counts)
        return [self.name, _WORDS[self.outcome], *counts, self.version.partition("-")[0] or "-", self.cause]

    def as_dict(self) -> Obj:
        return {
            **self._asdict(),
            "outcome": self.outcome.value,
            "passed": self.outcome is Outcome.PASSED,
            "not_proven": list(self.not_proven),
        }


def row_of(name: str, audit: Obj) -> Row:
    report, server = text(audit, "report", "path"), server_of(audit)
    findings, outcome = dicts(audit, "findings"), outcome_of(audit)
    if outcome is Outcome.NOT_AUDITED:
        return Row(name, outcome, one_line(text(audit, "msg") or "the audit gave no result", 1000), report, server)
    counting = [each for each in findings if finding_status(each) == "open"]
    severities = Counter(each["severity"] for each in counting)
    failed = outcome is Outcome.FAILED
    nodes = mapping(audit, "nodes").values()
    kubelets = Counter(text(node, "kubelet_version").partition("+")[0] for node in nodes)
    return Row(
        name,
        outcome,
        _cause([each for each in counting if failed or each["severity"] != "info"]) or _excused(findings),
        report,
        server,
        version=text(audit, "cluster", "openshift") or max(kubelets, key=kubelets.__getitem__, default=""),
        ready=sum(node["ready"] for node in nodes),
        nodes=len(nodes),
        errors=severities["error"],
        warnings=severities["warning"],
        known=len(findings) - len(counting),
        not_proven=tuple(dict.fromkeys(check for node in nodes for check in mapping(node, "unproven"))),
    )


def in_order(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (list(Outcome).index(row.outcome), not row.cause, natural(row.name)))


def summary(rows: list[Row]) -> str:
    names = {outcome: [row.name for row in rows if row.outcome is outcome] for outcome in Outcome}
    parts = [f"{len(names[Outcome.PASSED])} of {plural(len(rows), 'cluster')} passed"]
    for outcome in (Outcome.FAILED, Outcome.NOT_AUDITED):
        if names[outcome]:
            parts.append(f"{_WORDS[outcome].lower()}: {some(names[outcome])}")
    checks = dict.fromkeys(check for row in rows for check in row.not_proven)
    unproven = [f"{check} ({some((row.name for row in rows if check in row.not_proven), 2)})" for check in checks]
    if unproven:
        parts.append(f"not proven: {', '.join(unproven)}")
    return "; ".join(parts)


def terminal_table(rows: list[Row]) -> list[str]:
    return table([name.upper() for name in HEADER], [(row.cells()[:-1], [row.cause]) for row in rows])


def _excused(findings: list[Obj]) -> str:
    grave = [each for each in findings if each["severity"] != "info"]
    return f"{finding_status(grave[0])}: {_cause(grave)}" if grave else ""


def _cause(findings: list[Obj]) -> str:
    if not findings:
        return ""
    first = findings[0]
    nodes = {each["node"] for each in findings if each["code"] == first["code"] and each["node"]}
    said = f"{first['code']}: {first['message']}"
    if len(nodes) > 1 and first["node"]:
        return f"{first['node']} and {len(nodes) - 1} more: {said}"
    return f"{first['node']}: {said}" if first["node"] else said
