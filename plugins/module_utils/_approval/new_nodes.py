# SPDX-License-Identifier: GPL-3.0-or-later
"""Why names that match `new_nodes` got no place."""

from __future__ import annotations

from collections.abc import Iterator
from fnmatch import fnmatchcase

from .._model.finding import Finding, Rank, Severity, Stage
from .._model.names import is_valid_name
from .._model.objects import created
from .._model.plan import CLUSTER, NewNodes
from .._model.streams import NODES
from .._model.text import some
from .._rules.case import Case
from .._rules.registry import On, cause

PLACES = "places"  # the question whether all names that ask fit in; it has an answer only while they do not
RECENT = 3600.0


def matches(wanted: NewNodes, name: str) -> bool:
    return is_valid_name(name) and any(fnmatchcase(name, pattern) for pattern in wanted.patterns)


@cause(
    "too-many-nodes",
    Rank(Stage.NAMES, 10),
    On.RUN,
    means="More names ask to join than `new_nodes` has places left, so none of them is approved.",
    advice="Deny the CSRs that are not your hosts', narrow `pattern`, or raise `count`.",
    of_cluster=True,
)
def too_many_nodes(case: Case) -> Iterator[Finding]:
    answer = case.facts.answer(PLACES, CLUSTER)
    if answer and answer.data["places"]:
        yield Finding(
            f"{answer.detail}. Deny the CSRs that are not your hosts', narrow the pattern, or raise count",
            case.command("get", "csr"),
            "csr",
            some(answer.data["names"], 200),
        )


@cause(
    "places-taken",
    Rank(Stage.AHEAD, 90),
    On.ALWAYS,
    means="All places of `new_nodes` are taken, and more matching names ask to join.",
    advice="Check that the nodes that got in are your hosts.",
    severity=Severity.WARNING,
)
def places_taken(case: Case) -> Iterator[Finding]:
    answer = case.facts.answer(PLACES, CLUSTER)
    if answer and not answer.data["places"]:
        yield Finding(
            f"{some(answer.data['names'], 8)} also asked, when no place of new_nodes was left; "
            "check that the nodes that got in are your hosts"
        )


@cause(
    "joined-before",
    Rank(Stage.AHEAD, 91),
    On.RUN,
    means="`new_nodes` came up short, and matching Nodes joined in the hour before the run. They take no place.",
    advice="Name them in `nodes`, or lower `count` to the hosts that are still to come.",
    severity=Severity.WARNING,
    of_cluster=True,
)
def joined_before(case: Case) -> Iterator[Finding]:
    facts, wanted = case.facts, case.plan.new_nodes
    if not wanted or len(facts.subjects) >= wanted.count:
        return
    names = [
        name
        for name, node in facts.all(NODES).items()
        if matches(wanted, name) and name not in facts.subjects and -RECENT <= (created(node) or 0) - facts.epoch <= 1
    ]
    if names:
        yield Finding(
            f"{some(names, 8)} joined before this run, and new_nodes takes only names that ask now; "
            "name those in `nodes`, or lower count to the hosts that are still to come",
            object="nodes",
        )
