# SPDX-License-Identifier: GPL-3.0-or-later
"""A finding, the order of several, and the one line that sums them up."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from .clue import Clue, Weight, best_first, best_weight
from .objects import Obj, text
from .shorten import shortened
from .text import Named, natural, one_line, some
from .wording import worded

BEFORE_RUN = " (began before this run)"
LONGEST_HEADLINE, LONGEST_SENTENCE, LONGEST_QUOTE = 599, 725, 240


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
    """A cause (its code), its subject (node, object, pod and container) and its clues. `sentence` words them.

    A rule gives what it found. What it leaves out, such as the code and the rank, comes from its declaration.
    """

    message: str
    hint: str = ""
    object: str = ""
    evidence: str = ""
    since: str | None = None
    code: str = ""
    command: str = ""  # the next one to run. The diagnosis ends the hint with it
    quote: str = ""  # the cluster's own words, such as an event's, which follow the message
    clues: tuple[Clue, ...] = ()  # the lines that explain it, which the diagnosis adds; `quote` is among them
    notes: tuple[str, ...] = ()  # further clauses, which end the sentence
    rank: Rank | None = None
    node: str | None = None
    check: str = ""
    severity: Severity = Severity.ERROR
    outlook: Outlook | None = None
    variant: str = ""  # one of the variants that its cause declares, which has a rank of its own
    topic: str = ""  # findings of one code and topic are one cause, on however many nodes
    signature: str = ""  # the same where the lines that decide are alike; it splits a topic, for the reader only
    pod: str = ""  # with `container`, whose log explains it, as namespace/name
    container: str = ""
    has_crashed: bool = False  # the container has, so the log of its previous run says why
    elsewhere: bool = False
    before_run: bool = False
    files: tuple[str, ...] = ()  # evidence in the bundle, from the run's folder
    is_worded: bool = False  # it was read from a report, whose message is the whole sentence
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
        return cls(text(data, "message"), quote=text(data, "quote"), is_worded=True, **known)

    def as_dict(self) -> Obj:
        return {
            **{name: getattr(self, name) for name in _WRITTEN_AS_THEY_ARE},
            **{name: getattr(self, name) for name in _OF_AUDITS if getattr(self, name) is not None},
            "message": self.sentence,
            "quote": self.deciding_line,
            "rank": self.rank.number if self.rank else 0,
            "variety": self.variant,
            "severity": self.severity.value,
            "outlook": self.outlook.value if self.outlook else None,
            "files": list(self.files),
        }

    @property
    def sentence(self) -> str:
        return self.sentence_within(LONGEST_SENTENCE)

    def sentence_within(self, limit: int) -> str:
        if self.is_worded:
            return shortened(self.message, limit)
        ending = BEFORE_RUN if self.before_run else ""
        return worded(self.message, self._quoted, self.notes, limit - len(ending)) + ending

    @property
    def deciding_line(self) -> str:
        return next((shortened(clue.text, LONGEST_QUOTE, clue.reason) for clue in best_first(self._quoted)), "")

    @property
    def _quoted(self) -> tuple[Clue, ...]:
        return self.clues or ((Clue(self.quote),) if self.quote else ())

    @property
    def stage(self) -> Stage:
        return self.rank.stage if self.rank else Stage.RUN

    @property
    def is_of_access(self) -> bool:
        return self.stage is Stage.ACCESS

    @property
    def position(self) -> tuple[int, Stage, Rank, Weight, str]:
        """The key by which findings are ordered. Of two with one rank, the one that says why leads."""
        stage, rank = Stage.ELSEWHERE if self.elsewhere else self.stage, self.rank or Rank(self.stage)
        weight = best_weight(clue for clue in self.clues if not clue.is_indirect)
        return _SEVERITY_ORDER[self.severity], stage, rank, weight, natural(self.node or "")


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
    "signature",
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
    shown = causes[:3]
    while True:
        left_out = len(causes) - len(shown)
        more = f"; and {left_out} more {'cause' if left_out == 1 else 'causes'}" if left_out else ""
        room = LONGEST_HEADLINE - len(more + ending)
        line = "; ".join(_line_of(root, names, room) for root, names in shown)
        if len(shown) <= 1 or len(line) <= room:
            return line + more + ending
        shown.pop()


def _line_of(root: Finding, names: list[str], room: int) -> str:
    whose = f"{one_line(some(names, 1 if len(some(names)) > 120 else 3), room // 2)}: " if names else ""
    lead = f"{whose}{root.code}: "
    return lead + root.sentence_within(room - len(lead))


def _cause_of(finding: Finding) -> tuple[object, ...]:
    return finding.code, finding.topic, finding.signature, finding.severity, finding.elsewhere
