# SPDX-License-Identifier: GPL-3.0-or-later
"""How checks and causes declare themselves.

The watches, the kept fields, the host's commands, the ClusterRoles, the options' choices and the tables in the docs
all follow from these declarations. Read them through `rulebook`, which loads every file of rules first.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar, Union

from .._model.facts import Facts
from .._model.finding import Finding, Outlook, Rank, Severity
from .._model.join_steps import Step
from .._model.plan import Plan
from .._model.streams import Stream
from .._model.verdict import Problem, Reason, Verdict
from .case import Case

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
OfNode = Callable[[Facts, Plan, str], T]


class Streams(NamedTuple):
    """Streams of one kind that depend on the options or on what the run has seen."""

    kind: str
    find: Callable[[Facts, Plan], Iterable[Stream]]


class Role(Enum):
    """The ClusterRoles."""

    GATE = "gate"
    AUDIT = "audit"
    PROBE = "probe"
    HOLD = "hold"
    MACHINES = "machines"


class Right(NamedTuple):
    """A permission besides listing and watching streams."""

    verb: str
    group: str
    resource: str  # with its subresource after a slash
    why: str
    roles: tuple[Role, ...] = (Role.GATE,)
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Needs:
    vital: tuple[Stream | Streams, ...] = ()  # a check is unknown while a plain Stream among these is unseen
    helpful: tuple[Stream | Streams, ...] = ()
    once: tuple[Stream | Streams, ...] = ()
    fields: Mapping[str, Collection[str]] = field(default_factory=dict)  # a kind -> dotted paths to keep
    rights: tuple[Right, ...] = ()
    journals: tuple[str, ...] = ()  # units; "runtime" stands for CRI-O or containerd
    host_commands: Mapping[str, str] = field(default_factory=dict)  # a file name -> a shell command
    role: Role | None = None  # the one ClusterRole that may read its streams, where it is not the usual ones


NOTHING = Needs()


class Scope(Enum):
    NODE = auto()  # it is about one Node, and fails while there is none
    CLUSTER = auto()


@dataclass(frozen=True)
class Check:
    name: str
    order: int
    holds_when: str  # for the docs, in Markdown
    judge: OfNode[Verdict]
    needs: Needs = NOTHING
    scope: Scope = Scope.NODE
    only_if: Callable[[Plan], object] | None = None  # for a check that an option switches on
    skipped_with: tuple[str, ...] = ()  # skipping one of these skips this too
    steps: OfNode[Iterable[str]] | None = None  # good things on the way to holding; a new one is progress
    excused: OfNode[bool] | None = None  # it waits for something that is slow by nature, so the stall clock stops
    is_hopeless: OfNode[bool] | None = None  # it fails for good, which ends the node's wait at once
    # With this it is judged while there is no Node too. It gives the milestones that lead up to one.
    before_the_node: OfNode[Iterable[str]] | None = None
    must_not_change: OfNode[Mapping[str, object]] | None = None  # in the stable window; each by what a change means
    shared_state: Callable[[Facts, Plan], Hashable] | None = None  # when it changes, the check is judged again


class On(Enum):
    """When a cause is looked for, if not for a check's Reason."""

    FAILURE = auto()  # for each node that is not usable
    LOOK = auto()  # the same, in a single look only
    UNEXPLAINED = auto()  # the gate gave up on a node, and no cause was found
    GIVE_UP = auto()  # the gate gave up on a node; `case.known` has its causes
    EVIDENCE = auto()  # logs have been collected; `case.known` has the causes so far
    RUN = auto()  # once, for a run that did not pass
    ALWAYS = auto()  # for each node; a wait shows these as notices
    AUDIT = auto()
    PREFLIGHT = auto()
    BEFORE_INSTALL = auto()  # for each host of a preflight; `case.install` and its output are there


Trigger = Union[Reason, On]


@dataclass(frozen=True)
class Cause:
    code: str
    rank: Rank
    means: str  # for the docs, in Markdown
    advice: str  # for the docs, and the hint of a finding that gives none
    outlook: Outlook = Outlook.MAY_HEAL
    severity: Severity = Severity.ERROR
    of_cluster: bool = False  # it belongs to no one node
    variants: Mapping[str, Rank] = field(default_factory=dict)  # forms of it that stand elsewhere in the order
    steps: tuple[Step, ...] = ()  # where the join may be stuck. With these, logs are read for what lies behind it
    says_why: bool = False  # its findings give their own reason, so none is guessed from the node's other logs


class Rule(NamedTuple):
    detect: Callable[..., Iterable[Finding]]  # takes the Case, and for a Reason the Problem too
    cause: Cause | None  # None where its findings bring their own codes
    needs: Needs
    last_resort: bool = False  # only where no other rule explains the problem


Lead = Callable[[Case, Problem], Iterable[tuple[str, Problem]]]
Refinement = Callable[[Case, Finding], Finding]


class Refiner(NamedTuple):
    refine: Refinement
    needs: Needs
    code: str  # empty for all


CHECKS: dict[str, Check] = {}
CAUSES: dict[str, Cause] = {}
RULES: dict[Trigger, list[Rule]] = {}
LEADS: dict[Reason, list[Lead]] = {}
REFINEMENTS: list[Refiner] = []


def check(name: str, order: int, holds_when: str, **more: Any) -> Callable[[OfNode[Verdict]], OfNode[Verdict]]:
    """Declares a check. `more` are the other fields of Check."""

    def declare(judge: OfNode[Verdict]) -> OfNode[Verdict]:
        CHECKS[name] = Check(name, order, holds_when, judge, **more)
        return judge

    return declare


def cause(
    code: str,
    rank: Rank,
    *when: Trigger,
    means: str,
    advice: str,
    needs: Needs = NOTHING,
    last_resort: bool = False,
    **more: Any,
) -> Callable[[F], F]:
    """Declares a finding code, and the function that detects it. `more` are the other fields of Cause."""
    if code in CAUSES:
        raise ValueError(f"the finding code {code} is declared twice")
    CAUSES[code] = Cause(code, rank, means, advice, **more)
    return rule(*when, code=code, needs=needs, last_resort=last_resort)


def rule(*when: Trigger, code: str = "", needs: Needs = NOTHING, last_resort: bool = False) -> Callable[[F], F]:
    """One more way to detect a declared code. Without `code`, each finding names its own."""

    def declare(detect: F) -> F:
        for trigger in when:
            RULES.setdefault(trigger, []).append(Rule(detect, CAUSES[code] if code else None, needs, last_resort))
        return detect

    return declare


def lead(*when: Reason) -> Callable[[Lead], Lead]:
    """Follows a problem to further ones, each with its node, whose causes are then looked for too."""

    def declare(follow: Lead) -> Lead:
        for reason in when:
            LEADS.setdefault(reason, []).append(follow)
        return follow

    return declare


def refinement(needs: Needs = NOTHING, of: str = "") -> Callable[[Refinement], Refinement]:
    """Adds to a finding from `case.evidence`, or gives it back as it is. With `of`, it sees only that code's."""

    def declare(refine: Refinement) -> Refinement:
        REFINEMENTS.append(Refiner(refine, needs, of))
        return refine

    return declare


def host_commands(when: On) -> dict[str, str]:
    """What the rules of that time want run on a host, by the name of its output."""
    declared = [each.needs for each in RULES.get(when, ())]
    if when is On.EVIDENCE:
        declared += [each.needs for each in REFINEMENTS]
    return {name: command for needs in declared for name, command in needs.host_commands.items()}
