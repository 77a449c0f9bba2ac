# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds the earlier report of this cluster, and says what changed since."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from .._model.errors import InputError
from .._model.objects import Obj, dicts, mapping, text, texts
from .._model.text import natural, some
from .._report.report import find_reports, read_report

_WORDS = {True: "ok", False: "fails", None: "unknown"}
FindingKey = tuple[str, ...]


class Baseline(NamedTuple):
    path: Path
    report: Obj


class Baselines:
    """The reports that were there before the audit began."""

    def __init__(self, place: str) -> None:
        self._place = Path(place)
        self.notices: list[str] = []
        if self._place.is_file():
            read_report(self._place)  # a file that was named must be a report
        paths = find_reports(self._place)[::-1]
        self._paths = sorted(paths, key=lambda path: "-readiness_info-" not in path.parent.name)

    def match(self, audit: Obj) -> Baseline | None:
        """The newest audit of the same nodes, else the newest of the same cluster, else its newest other report."""
        found, unread, others = None, [], 0
        for path in self._paths:
            try:
                report = read_report(path)
            except InputError:
                unread.append(str(path))
                continue
            if report.get("ended_by") == "error" or "cluster" not in report:
                continue  # it saw no cluster, so everything would be new beside it
            if not is_same_cluster(report, audit):
                others += 1
            elif report["kind"] == "readiness_info" and _scope(report) == _scope(audit):
                found = Baseline(path, report)
                break
            else:
                found = found or Baseline(path, report)
        if unread:
            self.notices.append(f"left out of the baseline, as unreadable: {some(unread)}")
        if not found:
            self.notices.append(f"no baseline yet, so nothing is compared: {self._why_none(others)}")
        return found

    def _why_none(self, others: int) -> str:
        if not self._place.exists():
            return f"{self._place} does not exist"
        if self._place.is_file():
            return f"{self._place} is a report of {'another cluster' if others else 'a run that saw no cluster'}"
        only = ", only of other clusters" if others else ""
        return f"{self._place} holds no report of this cluster{only}"


def is_same_cluster(one: Obj, other: Obj) -> bool:
    """By the surest sign that both reports have. Those of release 1.0 have only the last two."""
    ids = [text(each, "cluster", "id") for each in (one, other)]
    if all(ids):
        return ids[0] == ids[1]
    uids = [set(texts(each, "cluster", "node_uids")) for each in (one, other)]
    if uids[0] & uids[1]:
        return True
    servers = [server_of(each).rstrip("/") for each in (one, other)]
    if all("://" in server for server in servers):
        return servers[0] == servers[1]
    if all(uids):
        return False
    names = [set(mapping(each, "nodes")) for each in (one, other)]
    return 2 * len(names[0] & names[1]) > min(map(len, names))


def server_of(report: Obj) -> str:
    """Without the context and the proxy, which are only the way there."""
    return text(report, "cluster", "server").partition(" (context ")[0]


def _scope(report: Obj) -> tuple[str, list[str]]:
    return text(report, "options", "selector"), sorted(texts(report, "options", "nodes"))


def finding_key(finding: Obj) -> FindingKey:
    """What stays the same from night to night, while pods are replaced and messages count on."""
    return tuple(text(finding, key) for key in ("code", "node", "topic", "severity"))


def known_findings(report: Obj) -> set[FindingKey]:
    """Without those that were only accepted, which must fail once their acceptance is taken away."""
    return {finding_key(each) for each in dicts(report, "findings") if not each.get("accepted")}


def changes(before: Obj, after: Obj) -> list[Obj]:
    old, new = _facts(before), _facts(after)
    found: list[Obj] = []
    for node in sorted(old.keys() | new.keys(), key=natural):
        if node and (node not in old or node not in new):
            was, now = (facts[node].get("state", "absent") if node in facts else "absent" for facts in (old, new))
            if was != now:
                found.append({"node": node, "what": "state", "before": was, "after": now})
                continue
        earlier, later = old.get(node, {}), new.get(node, {})
        for what in dict.fromkeys([*later, *earlier]):
            if earlier.get(what) != later.get(what):
                found.append(
                    {
                        "node": node or None,
                        "what": what,
                        "before": earlier.get(what, "absent"),
                        "after": later.get(what, "absent"),
                    }
                )
    return found


def _facts(report: Obj) -> dict[str, dict[str, str]]:
    facts: dict[str, dict[str, str]] = {}
    for name, node in mapping(report, "nodes").items():
        facts[name] = {"state": "ready" if mapping(node).get("ready") else "not ready"}
        facts[name].update(
            {
                f"check {check}": _WORDS[holds if holds is None else bool(holds)]
                for check, holds in mapping(node, "checks").items()
            }
        )
        facts[name]["kubelet_version"] = text(node, "kubelet_version")
    for name, operator in mapping(report, "operators").items():
        facts.setdefault("", {})[f"operator {name}"] = "healthy" if mapping(operator).get("healthy") else "unhealthy"
    for finding in dicts(report, "findings"):
        facts.setdefault(text(finding, "node"), {})[f"finding {text(finding, 'code')}"] = "present"
    return facts
