# SPDX-License-Identifier: GPL-3.0-or-later
"""Adds what a host showed to a run's bundle, findings and reports."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from .._host.script import gaps
from .._host.state import clock_offset
from .._logs.catalogue.user_file import load_entries
from .._model.errors import InputError
from .._model.evidence import CommandOutput, Evidence, HostEvidence
from .._model.facts import Facts
from .._model.finding import LONGEST_HEADLINE, Finding, Outlook, Severity, concerning, ranked
from .._model.objects import Obj, mapping
from .._model.plan import Plan
from .._model.result import Result
from .._model.text import one_line
from .._model.verdict import HOLDS
from .._report import report as reports
from .._report.folder import ARCHIVE, BUNDLE, RunFolder
from .._rulebook.diagnose import read_evidence
from .._rules.case import Case
from .._state import timeline as timelines
from .dispatch import for_ansible

SHORTEST_CONSEQUENCE = 60  # with less room, only its code is given


def add_host(
    share: Obj,
    name: str,
    taken: Mapping[str, CommandOutput],
    problem: str,
    answered_at: float,
    known_failures: str = "",
) -> Obj:
    """`share` is the host's own share of a run, and is given back with what the host showed."""
    result, shown = Result.from_dict(share), HostEvidence(taken, answered_at, problem)
    path = Path(result.report.path or "")
    folder = RunFolder(path)
    with _one_at_a_time(path):
        try:
            report = reports.read_report(path / reports.FILE_NAME)
        except InputError:  # a full disk: the host's findings still reach the task
            report = {}
        evidence = Evidence(hosts={name: shown}, clock_offset=report.get("clock_offset", 0.0))
        files = {
            file: folder.write((BUNDLE, "hosts", name, file), each.output + "\n")
            for file, each in taken.items()
            if each.code != 127
        }
        folder.missing[:0] = [f"host of {name}: {gap}" for gap in (gaps(taken) if taken else [problem])]
        before = [each for each in result.findings if each.node == name]
        after = _read(result, name, evidence, known_failures, folder.missing) if taken else before
        after = [_with_paths(each, files, folder) for each in after]
        host = {
            "reached": bool(taken),
            "clock_offset": clock_offset(shown, evidence.clock_offset),
            "files": sorted(filter(None, files.values())),
        }
        _add_to_timeline(path, result.elapsed, evidence)
        result.report.missing += folder.missing
        if report:
            _republish(folder, Result.from_dict(report), name, host, before, after)
    result.details["hosts"] = {name: host}
    _conclude(result, name, before, after, _observed(report))
    return for_ansible(result)


def _read(result: Result, name: str, evidence: Evidence, known_failures: str, missing: list[str]) -> list[Finding]:
    """The node's findings anew. What an earlier look at the host found gives way to this one."""
    try:
        plan = Plan(known_failures=load_entries(known_failures) if known_failures else ())
    except InputError as error:
        plan = Plan()
        missing.append(str(error))
    checks = result.nodes[name].checks if name in result.nodes else {}
    verdicts = {check: HOLDS for check, holds in checks.items() if holds}
    known = [each for each in result.findings if each.node == name and each.object != f"host/{name}"]
    case = Case(Facts(), plan, name, verdicts, known=known, evidence=evidence)
    found = read_evidence(case)
    missing += case.run.gaps
    if any(each.severity is Severity.ERROR and each.outlook is not Outlook.NORMAL for each in found):
        return [each for each in found if each.code != "still-progressing"]
    return found


def _with_paths(finding: Finding, written: Mapping[str, str], folder: RunFolder) -> Finding:
    """A rule names a host's file, and a report links to its path."""
    paths = (written.get(file, file) for file in finding.files)
    return replace(finding, files=tuple(path for path in paths if path and folder.has(path)))


def _replaced(findings: list[Finding], before: list[Finding], after: list[Finding]) -> list[Finding]:
    return ranked([*after, *(each for each in findings if each not in before)])


def _conclude(result: Result, name: str, before: list[Finding], after: list[Finding], observed: float) -> None:
    """Where the host shows the root cause, the first line goes on to what the cluster saw of it."""
    findings = _replaced(result.findings, before, after)
    if result.passed or after == before:
        result.findings = findings
        return
    result.conclude(findings, observed)
    ours = concerning(findings, name)
    seen = next((each for each in ours if not each.object.startswith("host/")), None)
    room = LONGEST_HEADLINE - len(f"{result.msg}; hence  (report: {result.report.path})")
    if seen and seen is not ours[0] and room >= len(seen.code):
        whole = f"{seen.code}: {seen.sentence}"
        result.msg += f"; hence {one_line(whole, room) if room > SHORTEST_CONSEQUENCE else seen.code}"


def _observed(report: Obj) -> float:
    return float(report["options"]["observe_after"]) if "lanes" in report else 0.0


def _add_to_timeline(path: Path, now: float, evidence: Evidence) -> None:
    file = path / timelines.FILE_NAME
    with suppress(OSError):
        if file.is_file() and any(host.commands for host in evidence.hosts.values()):
            timeline = timelines.Timeline(file.open("ab"))
            timeline.add_evidence(now, evidence)
            timeline.close()


def _republish(
    folder: RunFolder, whole: Result, name: str, host: Obj, before: list[Finding], after: list[Finding]
) -> None:
    details = whole.details
    folder.missing[:0] = whole.report.missing
    details["hosts"] = {**mapping(details, "hosts"), name: host}
    whole.conclude(_replaced(whole.findings, before, after), _observed(details))
    reports.publish(folder, whole, {"kind": details["kind"]}, archive=folder.has(ARCHIVE))


@contextmanager
def _one_at_a_time(path: Path) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
