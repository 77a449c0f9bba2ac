# SPDX-License-Identifier: GPL-3.0-or-later
"""Takes what a host shows, and keeps it in the bundle. Ansible only carries the script there and the output back."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import replace

from .._host import script
from .._host.clock import clock_offset
from .._model.evidence import NOT_INSTALLED, Evidence, HostEvidence, RunOnHost
from .._model.finding import Finding
from .._model.objects import Obj
from .._report.folder import BUNDLE, RunFolder


def look_at_host(run_on_host: RunOnHost | None, server: str, node: str) -> HostEvidence:
    if run_on_host is None:
        return HostEvidence({}, time.time(), "a job on a bastion cannot reach the hosts")
    mark = script.new_mark()
    output, errors = run_on_host(node, script.script(mark, server))
    return script.read_answer(mark, output, errors, time.time())


def keep_hosts(folder: RunFolder, evidence: Evidence, findings: list[Finding]) -> tuple[Obj, list[Finding]]:
    """Writes each host's files. Gives the result's key `hosts`, and the findings with those files' paths."""
    paths = {name: _write(folder, name, host) for name, host in evidence.hosts.items()}
    hosts = {
        name: {
            "reached": bool(host.commands),
            "clock_offset": clock_offset(host, evidence.clock_offset),
            "files": sorted(filter(None, paths[name].values())),
        }
        for name, host in evidence.hosts.items()
    }
    return hosts, [_with_paths(each, paths[each.node]) if each.node in paths else each for each in findings]


def _write(folder: RunFolder, name: str, host: HostEvidence) -> dict[str, str]:
    gaps = script.gaps(host.commands) if host.commands else [host.problem]
    folder.missing += [f"host of {name}: {gap}" for gap in gaps]
    return {
        file: folder.write((BUNDLE, "hosts", name, file), each.output + "\n", spare=0.1)
        for file, each in host.commands.items()
        if each.code != NOT_INSTALLED
    }


def _with_paths(finding: Finding, paths: Mapping[str, str]) -> Finding:
    """A rule names a host's file, and a report links to its path."""
    return replace(finding, files=tuple(paths[file] for file in finding.files if paths.get(file)))
