# SPDX-License-Identifier: GPL-3.0-or-later
"""A finding, the order of several, and the one line that sums them up."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from .objects import Obj, text
from .text import Named, natural, one_line, some

BEFORE_RUN = " (began before this run)"
LONGEST_HEADLINE = 599


class Stage(IntEnum):
    """Root causes come before their consequences. The values leave room for a hundred places in each stage."""

    ACCESS = 100
    NAMES = 200
    ROOT = 300  # what a log shows to lie behind the rest
    HOST = 400
    JOINING = 500
    NODE = 600
    PODS = 700
    READINESS = 800
    TRAFFIC = 900
    ELSEWHERE = 1000  # all trouble on other nodes
    CLUSTER = 1100
    RUN = 1200
    AHEAD = 1300  # trouble to come, on a node that may be usable now


class Rank(NamedTuple):
    """Where a cause stands among the others. Ranks compare as tuples."""

    stage: Stage
    place: int = 0  # within the stage

    @property
    def number(self) -> int:
        """As a report writes it."""
        return self.stage + self.place

    @classmethod
    def of(cls, number: int) -> Rank:
        stage = max((each for each in Stage if each <= number), default=Stage.ACCESS)
        return cls(stage, number - stage)


class Severity(Named):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Outlook(Named):
    NORMAL = "normal"  # a healthy join goes through this too
    MAY_HEAL = "may-heal"  # the gate says that it suspects this, and waits on
    LASTING = "lasting"  # it needs a person, so `fail_fast` gives up on it


_SEVERITY_ORDER = {severity: position for position, severity in enumerate(Severity)}


@dataclass(frozen=True)
class Finding:
    """A rule gives what it found. What it leaves out, such as the code and the rank, comes from its declaration."""

    message: str
    hint: str = ""
    object: str = ""
    evidence: str = ""
    since: str | None = None
    code: str = ""
    command: str = ""  # the next one to run. The diagnosis ends the hint with it
    quote: str = ""  # the cluster's own words, such as an event's, which follow the message
    notes: tuple[str, ...] = ()  # further clauses, which end the sentence
    rank: Rank | None = None
    explained: int = 0  # how well its log explains it, which orders findings of one rank; the lowest leads
    node: str | None = None
    check: str = ""
    severity: Severity = Severity.ERROR
    outlook: Outlook | None = None
    variant: str = ""  # one of the variants that its cause declares, which has a rank of its own
    topic: str = ""  # findings of one code and topic are one cause, on however many nodes
    pod: str = ""  # with `container`, whose log explains it, as namespace/name
    container: str = ""
    has_crashed: bool = False  # the container has, so the log of its previous run says why
    elsewhere: bool = False
    before_run: bool = False
    files: tuple[str, ...] = ()  # evidence in the bundle, from the run's folder
    # Only an audit sets these:
    accepted: Obj | None = None  # its reason, and until when
    new: bool | None = None  # whether the baseline lacks it
    counts: bool | None = None  # whether it can fail the play

    @classmethod
    def of(cls, data: Obj) -> Finding:
        known = {name: data[name] for name in (*_WRITTEN_AS_THEY_ARE, *_OF_AUDITS) if name in data}
        known["rank"], known["variant"] = Rank.of(data.get("rank", 0)), text(data, "variety")
        known["severity"] = Severity(data.get("severity", "error"))
        known["outlook"] = Outlook(data["outlook"]) if data.get("outlook") else None
        known["files"] = tuple(data.get("files", ()))
        # `sentence` adds this note again, behind whatever a rule appends.
        known["message"] = text(data, "message").removesuffix(BEFORE_RUN)
        return cls(**known)

    def as_dict(self) -> Obj:
        return {
            **{name: getattr(self, name) for name in _WRITTEN_AS_THEY_ARE},
            **{name: getattr(self, name) for name in _OF_AUDITS if getattr(self, name) is not None},
            "message": self.sentence,
            "rank": self.rank.number if self.rank else 0,
            "variety": self.variant,
            "severity": self.severity.value,
            "outlook": self.outlook.value if self.outlook else None,
            "files": list(self.files),
        }

    @property
    def wording(self) -> str:
        said = f"{self.message}: {self.quote}" if self.quote else self.message
        return one_line("; ".join([said, *self.notes]), 700)

    @property
    def sentence(self) -> str:
        return self.wording + BEFORE_RUN if self.before_run else self.wording

    @property
    def stage(self) -> Stage:
        return self.rank.stage if self.rank else Stage.RUN

    @property
    def is_of_access(self) -> bool:
        return self.stage is Stage.ACCESS

    @property
    def position(self) -> tuple[int, Stage, Rank, int, str]:
        """The key by which findings are ordered."""
        stage, rank = Stage.ELSEWHERE if self.elsewhere else self.stage, self.rank or Rank(self.stage)
        return _SEVERITY_ORDER[self.severity], stage, rank, self.explained, natural(self.node or "")


_WRITTEN_AS_THEY_ARE = (
    "code",
    "hint",
    "command",
    "object",
    "evidence",
    "since",
    "node",
    "check",
    "topic",
    "pod",
    "container",
    "elsewhere",
    "before_run",
)
_OF_AUDITS = ("accepted", "new", "counts")


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """In order, and each once. What is a node's own trouble is not listed again as another's `elsewhere`."""
    unique: dict[tuple[object, ...], Finding] = {}
    for each in sorted(findings, key=lambda finding: finding.position):
        unique.setdefault((each.code, each.node, each.object, each.container, each.topic), each)
    return list(unique.values())


def grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    groups: dict[tuple[object, ...], list[Finding]] = {}
    for each in findings:
        groups.setdefault(_cause_of(each), []).append(each)
    return list(groups.values())


def concerning(findings: list[Finding], node: str) -> list[Finding]:
    """A node's own findings, and those of the cluster around it."""
    return [each for each in findings if each.node in (node, None) or each.elsewhere]


def root_causes(findings: list[Finding], nodes: Iterable[str]) -> dict[str, Finding]:
    """The first finding that concerns each node, in one pass over ranked findings."""
    first: dict[str | None, int] = {}
    for position, each in enumerate(findings):
        first.setdefault(None if each.elsewhere else each.node, position)
    positions = {name: min(first.get(name, len(findings)), first.get(None, len(findings))) for name in nodes}
    return {name: findings[position] for name, position in positions.items() if position < len(findings)}


def headline(findings: list[Finding], failed: Iterable[str], ending: str = "") -> str:
    """The root cause of each failed node, on one short line however many nodes there are."""
    groups: dict[tuple[object, ...], tuple[Finding, list[str]]] = {}
    for name, root in sorted(root_causes(findings, failed).items(), key=lambda pair: pair[1].position):
        groups.setdefault(_cause_of(root), (root, []))[1].append(name)
    causes = list(groups.values()) or [(each, []) for each in findings[:1]]
    parts = [f"{root.code}: {root.sentence}" for root, _ in causes[:3]]
    for position, (_, names) in enumerate(causes[:3]):
        if names:
            parts[position] = f"{some(names, 1 if len(some(names)) > 120 else 3)}: {parts[position]}"
    while True:
        left_out = len(causes) - len(parts)
        more = f"; and {left_out} more {'cause' if left_out == 1 else 'causes'}" if left_out else ""
        room = LONGEST_HEADLINE - len(more + ending)
        if len(parts) <= 1 or len("; ".join(parts)) <= room:
            return one_line("; ".join(parts), room) + more + ending
        parts.pop()


def _cause_of(finding: Finding) -> tuple[object, ...]:
    return finding.code, finding.topic, finding.severity, finding.elsewhere
