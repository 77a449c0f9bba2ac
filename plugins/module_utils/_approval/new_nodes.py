# SPDX-License-Identifier: GPL-3.0-or-later
"""Why names that match `new_nodes` got no place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from .._model.finding import Finding, Rank, Severity, Stage
from .._model.names import is_valid_name
from .._model.objects import created
from .._model.plan import CLUSTER, NewNodes
from .._model.streams import NODES
from .._model.text import Named, some
from .._rules.case import Case
from .._rules.registry import On, cause

PLACES = "places"  # the question whether all names that ask fit in; it has an answer only while they do not
NO_PLACE = "no place"  # the question which names asked and do not count; its answer gives each a NoPlace
RECENT = 3600.0


class NoPlace(Named):
    HAS_A_NODE = "has-a-node"
    ABANDONED = "abandoned"
    JOINED_BEFORE = "joined-before"
    ANOTHER_APPROVER = "another-approver"

    def explain(self, names: Iterable[str]) -> str:
        return f"{some(names)} took no place: {_WHY_AND_WHAT_TO_DO[self]}"


_WHY_AND_WHAT_TO_DO = {
    NoPlace.HAS_A_NODE: "a Node has that name. For a new host, delete that Node or give the name in `nodes`",
    NoPlace.ABANDONED: "a running kubelet would have filed a newer CSR. Restart it, or give the name in `nodes`",
    NoPlace.JOINED_BEFORE: "it joined before this run. If it is yours, give it in `nodes` and lower count",
    NoPlace.ANOTHER_APPROVER: "another approver let it in. If it is yours, give it in `nodes` and lower count",
}


def matches(wanted: NewNodes, name: str) -> bool:
    return is_valid_name(name) and any(fnmatchcase(name, pattern) for pattern in wanted.patterns)


def why_names_took_no_place(case: Case) -> tuple[str, ...]:
    answer = case.facts.answer(NO_PLACE, CLUSTER)
    reasons = answer.data if answer else {}
    names = {why: [name for name, reason in reasons.items() if reason == why.value] for why in NoPlace}
    return tuple(why.explain(found) for why, found in names.items() if found)


def who_waits_for_its_place(case: Case) -> tuple[str, ...]:
    """For a name that got a client certificate and never registered, as one does whose CSR was left by a dead host."""
    answer = case.facts.answer(PLACES, CLUSTER)
    if not answer or case.name in case.plan.nodes:
        return ()
    return (f"it holds the place of new_nodes that {some(answer.data['names'])} asked for; run again to free that",)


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
            command=case.command("get", "csr"),
            object="csr",
            evidence=some(answer.data["names"], 200),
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
    if not wanted or len(facts.subjects) >= case.plan.needed:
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
