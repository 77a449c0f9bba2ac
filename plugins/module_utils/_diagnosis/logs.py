# SPDX-License-Identifier: GPL-3.0-or-later
"""What logs, events and conditions add to the findings of a node that has joined.

What the failing object says itself becomes the clues of its finding. A known failure in any other place is a finding of
its own, which leads if something ties it to the symptom, and is else a warning.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from .._logs import chain, unit_chain
from .._logs.node_logs import KUBELET
from .._logs.reading import clue_of, found_in, known_clues, repeats, worth_quoting
from .._model.clue import Clue, Weight, best_first
from .._model.finding import Finding, Outlook, Rank, Severity, Stage
from .._model.join_steps import Step
from .._model.known_failure import Where
from .._model.objects import describe_condition, dicts
from .._rules.case import Case
from .._rules.registry import CAUSES, On, refinement, rule
from . import log_sources as sources


@refinement()
def with_its_own_clues(case: Case, finding: Finding) -> Finding:
    clues = _own_clues(case, finding)
    if not clues:
        return finding
    best = clues[0]
    finding = replace(finding, clues=worth_quoting(clues))
    if finding.container:
        finding = replace(finding, evidence=best.around)
    if best.known:
        finding = replace(finding, hint=f"{best.known.advice.rstrip('.')}. See: {finding.hint}")
    # A pod that starts well fails its first probes too, so a probe's words alone raise no suspicion.
    is_in_its_log = bool(finding.container) and not best.origin
    is_suspect = best.weight <= Weight.KNOWN_LINK or (best.weight is Weight.ERROR_LINE and is_in_its_log)
    if is_suspect and finding.outlook is not Outlook.LASTING:
        finding = replace(finding, outlook=outlook_of(best, finding, is_its_own=not best.is_indirect))
    return finding


def _own_clues(case: Case, finding: Finding) -> list[Clue]:
    entries, found = sources.all_entries(case), []
    if finding.quote:
        said = " ".join(finding.quote.split())
        weight = Weight.ERROR_LINE if CAUSES[finding.code].says_why else Weight.FAINT_LINE
        found = known_clues(said, Where.EVENT | Where.NODE, entries)[:1] or [clue_of(said, weight)]
    if finding.container and sources.steps_of(finding):
        found += sources.container_logs(case, finding).clues(entries)
    return best_first(found)


@rule(On.EVIDENCE)
def known_failure(case: Case) -> Iterator[Finding]:
    finding = sources.symptom(case)
    if not finding or sources.has_not_joined(finding):
        return
    own = best_first(finding.clues)[:1]
    if own and own[0].is_users:  # so that the user's own code is among the findings
        found = finding_of(found_in(own, own[0].origin or finding.object), finding)
        yield replace(found, outlook=outlook_of(own[0], finding, is_its_own=not own[0].is_indirect))
        return
    others = known_elsewhere(case, finding)
    if leading := leading_clue(case, finding, others):
        said = found_in(own, finding.pod or "the Node") if own and own[0].weight <= Weight.ERROR_LINE else []
        yield finding_of(worth_quoting([leading, *said]), finding)
    elif others and others[0].weight is Weight.KNOWN_CAUSE:
        yield replace(finding_of(others[:1], finding), severity=Severity.WARNING, outlook=Outlook.MAY_HEAL)


def known_elsewhere(case: Case, finding: Finding) -> list[Clue]:
    """Known failures that can lie behind a finding, in all that the node shows besides. The best comes first."""
    entries = sources.entries_behind(case, finding)
    logs = sources.node_logs(case, entries, finding)
    conditions = [" ".join(describe_condition(each).split()) for each in dicts(case.node, "status", "conditions")]
    texts = [("the Node", conditions, Where.NODE), ("an event", sources.node_events(case, finding), Where.EVENT)]
    found = [*logs.clues(logs.runtime), *logs.clues(KUBELET)]
    if not finding.container:  # else its own log and its pod's events have been read, and say more
        found += [clue for clues in sources.clues_of_other_containers(case, finding).values() for clue in clues]
        if finding.pod:
            texts.append(("an event", sources.pod_events(case, sources.pod_named(case, finding.pod)), Where.EVENT))
    for origin, lines, where in texts:
        found += found_in(known_clues("\n".join(lines), where, entries, has_ended=False), origin)
    kubelet = unit_chain.read_unit(logs, KUBELET).failure
    known = [clue for clue in (*found, *filter(kubelet.is_of_its_time, logs.known_of_the_host())) if clue.known]
    return best_first(clue for clue in known if not any(each.known and repeats(clue, each) for each in finding.clues))


def leading_clue(case: Case, finding: Finding, others: Sequence[Clue]) -> Clue | None:
    """The known failure that goes before the finding. A cause that gives a reason yields only to a known cause."""
    weakest = Weight.KNOWN_CAUSE if CAUSES[finding.code].says_why else Weight.KNOWN_LINK
    tied = sources.failure_of(case, finding).explained_by(others)
    return tied[0] if tied and tied[0].weight <= weakest else None


def finding_of(clues: Sequence[Clue], symptom: Finding) -> Finding:
    """The finding of the first clue, under its entry's code where it has one."""
    best = clues[0]
    is_about_the_node = not symptom.pod and not chain.is_about_a_container(best.text)
    return Finding(
        "",
        best.known.advice if best.known else "",
        symptom.object if symptom.pod else "",
        best.around,
        code=best.known.code if best.known else "",
        clues=tuple(clues),
        rank=Rank(Stage.ROOT),
        check=symptom.check,
        outlook=outlook_of(best, symptom, is_its_own=is_about_the_node),
        files=(best.file,) if best.file else (),
    )


def outlook_of(clue: Clue, symptom: Finding, is_its_own: bool = True) -> Outlook:
    """Only the failing object's own line shows that it cannot heal. A pull never does: it is tried again and again."""
    if not clue.known or not clue.known.permanent or not is_its_own:
        return Outlook.MAY_HEAL
    is_a_pull = clue.known.stops is Step.IMAGES or sources.steps_of(symptom) == (Step.IMAGES,)
    return Outlook.MAY_HEAL if is_a_pull else Outlook.LASTING
