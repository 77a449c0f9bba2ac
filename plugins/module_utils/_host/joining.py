# SPDX-License-Identifier: GPL-3.0-or-later
"""Why a kubelet that runs has not joined, from its journal and from what that points to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._diagnosis import log_sources as sources
from .._diagnosis.logs import finding_of
from .._logs import chain, unit_chain
from .._logs.node_logs import DOWN, KUBELET, NodeLogs
from .._logs.reading import indirect, worth_quoting
from .._logs.ties import has_word
from .._model.clue import Clue, Weight
from .._model.finding import Finding, Rank, Stage
from .._model.join_steps import Step
from .._model.names import node_name
from .._rules.case import Case
from .._rules.registry import On, cause, refinement
from .clock import clock_is_far_off
from .reach import kubelets_proxy
from .units import AFTER_THE_HOSTS_OWN_TROUBLE

_BEFORE_THE_HOSTS_OWN_TROUBLE = Rank(Stage.HOST, 1)


@cause(
    "kubelet-logs-error",
    Rank(Stage.JOINING),
    On.EVIDENCE,
    means="The kubelet has not joined, and logs an error that healthy ones do not, and that is no known failure.",
    advice="Read the lines around it in the kubelet's journal, which is in the bundle.",
)
def kubelet_logs_error(case: Case) -> Iterator[Finding]:
    """A known failure goes by its own code."""
    symptom = sources.symptom(case)
    if not symptom or not sources.has_not_joined(symptom):
        return
    logs = sources.node_logs(case, sources.entries_behind(case, symptom))
    if logs.state(KUBELET) in DOWN:
        return
    clues = _why_it_has_not_joined(logs)
    if not clues or (clues[0].weight is not Weight.KNOWN_CAUSE and chain.asks_this_host(clues[0].text)):
        # A static pod may be the kubelet's way to the API server.
        entries = sources.entries_behind(case, symptom, Step.IMAGES, Step.PODS)
        clues = _why_it_has_not_joined(replace(logs, entries=entries))
    if not clues:
        return
    best, notes, behind = clues[0], _route_notes(logs, clues[0]), logs.of_the_daemon_behind(clues[0])
    is_the_clocks = chain.doubts_the_time(best.text) and clock_is_far_off(case)
    leads = (best.weight is Weight.KNOWN_CAUSE or notes) and not is_the_clocks
    yield replace(
        finding_of([best, *behind] if behind else worth_quoting(clues), symptom),
        object=f"host/{case.name}",
        notes=notes,
        rank=_BEFORE_THE_HOSTS_OWN_TROUBLE if leads else AFTER_THE_HOSTS_OWN_TROUBLE,
    )


def _why_it_has_not_joined(logs: NodeLogs) -> list[Clue]:
    """The kubelet's own errors, behind any known failure that is tied to them."""
    kubelet = unit_chain.read_unit(logs, KUBELET)
    own = [clue for clue in kubelet.own if clue.weight <= Weight.WARNING_LINE]
    others = logs.known_of_the_host()
    if not own or chain.blames_the_runtime(own[0].text) or chain.asks_this_host(own[0].text):
        others += [clue for clue in logs.clues(logs.runtime) if clue.known]
    return [*replace(kubelet.failure, own=own[0] if own else None).explained_by(others)[:1], *own]


@refinement()
def with_what_its_kubelet_does(case: Case, finding: Finding) -> Finding:
    """For a kubelet that runs, has no Node, and logs no error that healthy ones do not."""
    if case.node or not sources.has_not_joined(finding):
        return finding
    logs = sources.node_logs(case, sources.entries_behind(case, finding))
    if logs.state(KUBELET) != "active" or _why_it_has_not_joined(logs):
        return finding
    name, journal = node_name(logs.kubelets_name() or logs.said("hostname")), logs.latest_start(KUBELET).log.rstrip()
    if name not in ("", case.name):
        return replace(finding, notes=(*finding.notes, f"its kubelet goes by the name {name}"))
    # A line that is not marked as grave counts only if it is about the node, or is where the kubelet has stopped.
    remarks = [
        clue
        for clue in logs.clues(KUBELET)
        if clue.weight is Weight.REMARK and (has_word(clue.text, [case.name]) or journal.endswith(clue.logged))
    ]
    if remarks:
        return replace(finding, clues=tuple(indirect(remarks[:1])))
    has_a_certificate = any(csr.kind == "client" and csr.issued for csr in case.facts.csrs_for(case.name))
    if "system:anonymous" in journal and not has_a_certificate:
        note = "its kubelet reaches the API server only as system:anonymous, so it may lack its bootstrap credentials"
        return replace(finding, notes=(*finding.notes, note))
    return finding


def _route_notes(logs: NodeLogs, clue: Clue) -> tuple[str, ...]:
    url = chain.asked_in_vain(clue.text)
    proxy = kubelets_proxy(logs.said("kubelet-proxy"), url) if url else ""
    return (f"the kubelet sends this through the proxy {proxy}, as its NO_PROXY lacks that host",) if proxy else ()
