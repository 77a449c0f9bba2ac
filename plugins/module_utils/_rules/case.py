# SPDX-License-Identifier: GPL-3.0-or-later
"""What a cause is given."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .._model.errors import ApiError
from .._model.evidence import Evidence
from .._model.facts import Facts
from .._model.finding import Finding
from .._model.install import Install
from .._model.objects import Obj, text
from .._model.plan import Plan
from .._model.result import CsrEntry
from .._model.streams import OPERATORS, Stream, StreamStatus
from .._model.verdict import Verdict


class Progress(NamedTuple):
    at: float
    what: str


@dataclass(frozen=True)
class RunState:
    """How the run itself went."""

    where: str = ""  # the API server, in words
    lost: Mapping[Stream, StreamStatus] = field(default_factory=dict)  # vital streams that cannot be seen
    denied: tuple[str, ApiError] | None = None  # the request, in words, that ended the run
    ledger: Mapping[str, CsrEntry] = field(default_factory=dict)
    last_break: str = ""  # why the node's stable window closed while every check held
    progress_at_timeout: Progress | None = None  # the node's last, where `timeout` ended its wait
    new_names: Sequence[str] = ()  # what a preflight is asked about
    gaps: list[str] = field(default_factory=list)  # a rule that raises is noted here

    @property
    def can_reach(self) -> bool:
        """Whether the API server answers us, if only to refuse something."""
        statuses = [self.denied[1].status] if self.denied else [each.http_status for each in self.lost.values()]
        return all(status in (403, 404) for status in statuses)


@dataclass(frozen=True)
class Case:
    facts: Facts
    plan: Plan
    name: str
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    run: RunState = field(default_factory=RunState)
    known: Sequence[Finding] = ()
    evidence: Evidence = field(default_factory=Evidence)
    install: Install | None = None  # for a host that is still to be installed

    @property
    def node(self) -> Obj:
        return self.facts.node(self.name)

    def command(self, *words: str) -> str:
        """A command to paste. The names in it come from the cluster, so they are quoted."""
        return shlex.join(["oc" if self.facts.all(OPERATORS) else "kubectl", *words])

    @property
    def describe_node(self) -> str:
        return self.command("describe", "node", self.name)


def changed_at(found: Obj) -> str | None:
    return text(found, "lastTransitionTime") or None


def created_at(obj: Obj) -> str | None:
    return text(obj, "metadata", "creationTimestamp") or None
