# SPDX-License-Identifier: GPL-3.0-or-later
"""Logs, journals and what a host showed: what is collected to explain a failure. All text in it is masked."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .finding import Finding
from .objects import Obj
from .streams import Stream

# Runs a shell script on the host of a node, from any thread, and gives its output and its errors.
RunOnHost = Callable[[str, str], "tuple[str, str]"]


class LogKey(NamedTuple):
    pod: str  # namespace/name
    container: str
    previous: bool = False


class CommandOutput(NamedTuple):
    code: int
    output: str


NOT_INSTALLED = 127  # a shell's exit code
NOT_RUN = CommandOutput(NOT_INSTALLED, "")


class HostEvidence(NamedTuple):
    commands: Mapping[str, CommandOutput]  # by the name that a rule gave in `Needs.host_commands`
    answered_at: float  # on the controller's clock
    problem: str = ""  # why there are no commands


@dataclass(frozen=True)
class EvidenceNeeded:
    """What to collect."""

    seconds: float
    nodes: tuple[str, ...] = ()  # whom it is about
    logs: Mapping[LogKey, str] = field(default_factory=dict)  # each with its node
    journals: tuple[tuple[str, str], ...] = ()  # node and unit
    peer_journals: tuple[tuple[str, str], ...] = ()
    hosts: tuple[str, ...] = ()
    host_seconds: float = 0.0  # for all of `hosts`, side by side with the rest
    without_certificate: Mapping[str, str] = field(default_factory=dict)  # a node -> why it may give no logs
    # For the bundle:
    keep: bool = False
    lists: tuple[Stream, ...] = ()
    whole_nodes: tuple[str, ...] = ()  # whose objects are kept whole, with the logs of their unwell and network pods
    namespaces: frozenset[str] = frozenset()  # the network's
    peer_of: Mapping[str, str] = field(default_factory=dict)  # for such a pod, one whose logs to take beside its own


@dataclass
class Evidence:
    logs: dict[LogKey, str] = field(default_factory=dict)
    journals: dict[str, dict[str, str]] = field(default_factory=dict)  # by node and unit
    hosts: dict[str, HostEvidence] = field(default_factory=dict)
    peer_of: dict[str, str] = field(default_factory=dict)  # a pod -> its like on a healthy node
    peer_node: str = ""  # a healthy node, whose journals are among `journals`
    peer_host: str = ""  # a usable node of this run, whose host is among `hosts`
    clock_offset: float = 0.0  # the API server's clock less the controller's
    lists: dict[Stream, list[Obj]] = field(default_factory=dict)
    absent: set[Stream] = field(default_factory=set)
    gaps: list[str] = field(default_factory=list)  # each as "what: why"

    def peer_log(self, key: LogKey) -> str:
        return self.logs.get(LogKey(self.peer_of.get(key.pod, ""), key.container), "")

    def add(self, other: Evidence) -> None:
        self.logs.update(other.logs)
        for node, units in other.journals.items():
            self.journals.setdefault(node, {}).update(units)
        self.hosts.update(other.hosts)
        self.peer_of.update(other.peer_of)
        self.peer_node = other.peer_node or self.peer_node
        self.peer_host = other.peer_host or self.peer_host
        self.lists.update(other.lists)
        self.absent |= other.absent
        self.gaps += other.gaps


def log_keys(finding: Finding) -> list[LogKey]:
    """The logs that can explain a finding, the one to prefer first."""
    if not finding.container:
        return []
    current = LogKey(finding.pod or finding.object.removeprefix("pod/"), finding.container)
    return [current._replace(previous=True), current] if finding.has_crashed else [current]
