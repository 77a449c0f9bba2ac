# SPDX-License-Identifier: GPL-3.0-or-later
"""What logs, events and conditions add to the findings of a node that has joined.

A finding's own text or log sharpens that finding. A known failure in any other place is a finding of its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._logs.node_logs import KUBELET
from .._logs.reading import SHORTEST_QUOTE, Clue, Weight, best_first, found_in, known_clues, tell
from .._logs.shorten import shortened
from .._model.finding import Finding, Outlook, Rank, Stage
from .._model.known_failure import Where
from .._model.objects import describe_condition, dicts
from .._model.streams import NODES
from .._rules.case import Case
from .._rules.registry import On, refinement, rule
from . import log_sources as sources
from .log_sources import NOT_JOINED, ROOM

_QUOTING_AN_ERROR = ("image-pull-failing", "pod-mount-failing", "pod-sandbox-failing", "machine-config-degraded")
_WITH_A_REASON = (*_QUOTING_AN_ERROR, "node-tainted")
# These quote the cluster's own words, which the catalogue may know.
_QUOTING = (
    *_QUOTING_AN_ERROR,
    "pod-not-ready",
    "pod-missing",
    "node-not-ready",
    "node-pressure",
    "kubelet-unreachable",
)


def own_clues(case: Case, finding: Finding) -> list[Clue]:
    if _is_about_a_container(finding):
        return sources.container_logs(case, finding).clues(sources.all_entries(case))
    if finding.code in _QUOTING:
        return known_clues(" ".join(finding.message.split()), Where.EVENT | Where.NODE, sources.all_entries(case))
    return []


def _is_about_a_container(finding: Finding) -> bool:
    return bool(finding.container) and finding.code.startswith("pod-")


def _quoting_its_container(finding: Finding, clues: list[Clue]) -> Finding:
    """Of several containers in the same state, the one that says why leads."""
    if not clues:
        return replace(finding, explained=len(Weight))
    best = clues[0]
    if best.origin.startswith("container "):
        lead, weight = f"{finding.message}: {best.origin} says: ", Weight.FAINT_LINE
    else:
        lead, weight = f"{finding.message}: ", best.weight
    return replace(finding, message=lead + tell(clues, _room_after(lead)), evidence=best.around, explained=weight)


@refinement()
def with_its_own_words(case: Case, finding: Finding) -> Finding:
    if not case.facts.status(NODES).was_seen:  # the host task, whose findings have been through this
        return finding
    if finding.quote:
        finding = replace(finding, message=f"{finding.message}: {finding.quote}", quote="")
    clues = own_clues(case, finding)
    if _is_about_a_container(finding):
        finding = _quoting_its_container(finding, clues)
    elif finding.code in _QUOTING:
        meaning = f" ({clues[0].entry.meaning})" if clues and clues[0].entry else ""
        finding = replace(finding, message=shortened(finding.message, _room_after(meaning)) + meaning)
    if not clues:
        return finding
    best = clues[0]
    if best.entry:
        finding = replace(finding, hint=f"{best.entry.advice.rstrip('.')}. See: {finding.hint}")
    # A pod that starts well fails its first probes too, so a probe's words alone raise no suspicion.
    is_suspect = best.weight <= Weight.KNOWN_LINK or (best.weight is Weight.ERROR_LINE and not best.origin)
    if is_suspect and finding.outlook is not Outlook.LASTING:
        finding = replace(finding, outlook=sources.outlook_of(best, finding))
    return finding


def clues_elsewhere(case: Case, finding: Finding) -> list[Clue]:
    """Known failures that can lie behind a finding, in all that the node shows besides."""
    entries = sources.entries_behind(case, finding)
    logs = sources.node_logs(case, entries, finding.pod)
    conditions = "\n".join(
        " ".join(describe_condition(each).split()) for each in dicts(case.node, "status", "conditions")
    )
    texts = [
        ("the Node", conditions, Where.NODE),
        ("an event", "\n".join(sources.events_about(case, "Node", case.node)), Where.EVENT),
    ]
    if not finding.container:  # else its own log and its pod's events have been read, and say more
        texts += [(origin, log, Where.CONTAINER) for origin, log in sources.logs_on_node(case).items()]
        if finding.pod:
            events = sources.events_about(case, "Pod", sources.pod_named(case, finding.pod))
            texts.append(("an event", "\n".join(events), Where.EVENT))
    found = [clue for clue in (*logs.clues(logs.runtime), *logs.clues(KUBELET)) if clue.entry]
    for origin, text, place in texts:
        found += found_in(known_clues(text, place, entries, has_ended=False), origin)
    return best_first([*found, *logs.known_of_the_host()])


@rule(On.EVIDENCE)
def known_failure(case: Case) -> Iterator[Finding]:
    finding = sources.symptom(case)
    if not finding or finding.code in NOT_JOINED:
        return
    own = own_clues(case, finding)
    if own and own[0].entry and own[0].entry.is_users:  # so that the user's own code is among the findings
        yield finding_of([replace(own[0], origin=own[0].origin or finding.object)], Rank(Stage.ROOT), finding)
        return
    if finding.code in _WITH_A_REASON:
        own = best_first([*own, Clue(finding.message, Weight.ERROR_LINE, finding.evidence)])
    explained = min((clue.weight for clue in own), default=Weight.FAINT_LINE)
    told = {clue.entry.code for clue in own if clue.entry}
    others = [
        clue
        for clue in clues_elsewhere(case, finding)
        # A long message may have lost the matching words, and kept their meaning.
        if clue.entry and clue.entry.code not in told and clue.entry.meaning not in finding.message
    ]
    for best in others[:1]:
        # What a finding says itself is nearer to the failure than anything but a known cause.
        if best.weight < explained and (best.weight is Weight.KNOWN_CAUSE or explained > Weight.ERROR_LINE):
            if best.weight <= Weight.KNOWN_LINK:
                yield finding_of(
                    [best, *found_in(own[:1], finding.pod or finding.code)], Rank(Stage.ROOT, best.weight), finding
                )
        elif best.weight is Weight.KNOWN_CAUSE:
            yield replace(finding_of([best], finding.rank, finding), outlook=Outlook.MAY_HEAL, explained=len(Weight))


def finding_of(clues: list[Clue], rank: Rank | None, behind: Finding, note: str = "") -> Finding:
    """The finding of the best clue, under its entry's code where it has one."""
    best = clues[0]
    ending = f"{note} (from {best.origin})" if best.entry else note
    lead = "" if best.entry else f"{best.origin} logs: "
    return Finding(
        lead + tell(clues, _room_after(lead + ending)) + ending,
        best.entry.advice if best.entry else "",
        behind.object if behind.pod else "",
        best.around,
        code=best.entry.code if best.entry else "",
        rank=rank,
        check=behind.check,
        outlook=sources.outlook_of(best, behind),
        files=(best.file,) if best.file else (),
    )


def _room_after(text: str) -> int:
    return max(ROOM - len(text), 2 * SHORTEST_QUOTE)
