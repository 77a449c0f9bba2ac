# SPDX-License-Identifier: GPL-3.0-or-later
"""Has the source collect the evidence for some cases, and the rules read it."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from .._model.evidence import Evidence, EvidenceNeeded, LogKey
from .._model.facts import Facts
from .._model.finding import Finding
from .._model.messages import Collected, Source
from .._model.plan import Plan
from .._model.text import masked_line, some
from .._rulebook import evidence_needed
from .._rulebook.diagnose import read_evidence
from .._rules.case import Case
from .._state.timeline import Timeline

MOST_WHOLE_NODES = 20  # whose every pod, log and journal is taken; of the rest, what their findings name
# A host's script gives each of its commands 10 s, and a source runs it on so many hosts at a time.
HOST_SECONDS, HOSTS_AT_ONCE = 120.0, 16
WithFindings = Callable[[Case, list[Finding]], None]


class EvidenceLimits(NamedTuple):
    seconds: float = 10.0
    bundle: bool = False
    hosts: Collection[str] = ()  # the nodes whose hosts may be looked at


class _Open(NamedTuple):
    needed: EvidenceNeeded
    cases: Sequence[Case]
    peers: Evidence  # says only who they are
    then: WithFindings | None  # None for the findings that count


class Investigator:
    def __init__(self, source: Source, facts: Facts, plan: Plan, timeline: Timeline, limits: EvidenceLimits) -> None:
        self.limits = limits
        self.evidence = Evidence()  # all that was collected for the findings that count
        self.findings: dict[str, list[Finding]] = {}
        self.whole_nodes: list[str] = []
        self._source, self._facts, self._plan, self._timeline = source, facts, plan, timeline
        self._open: list[_Open] = []
        self._hosts = Evidence().hosts  # as they were last seen while the gate waited
        self._left_out: list[str] = []
        self._has_cluster = False

    @property
    def is_busy(self) -> bool:
        return any(each.then is None for each in self._open)

    def explain(self, cases: Sequence[Case], is_last: bool, can_reach: bool, more_nodes: Sequence[str] = ()) -> None:
        """Each case has its causes so far in `known`. With the last ones, a bundle takes the cluster's objects too."""
        self.findings.update({case.name: list(case.known) for case in cases})
        if not cases and not (is_last and self.limits.bundle and not self._has_cluster):
            return
        named = [
            *(each.node or "" for case in cases for each in case.known),
            *(case.name for case in cases),
            *more_nodes,
        ]
        nodes = [name for name in dict.fromkeys(named) if self._facts.node(name) and name not in self.whole_nodes]
        room = MOST_WHOLE_NODES - len(self.whole_nodes)
        self.whole_nodes += nodes[:room]
        self._left_out += nodes[room:]
        self._has_cluster = is_last
        if not can_reach:
            if self.limits.bundle:
                self.evidence.gaps.append(
                    "logs, journals and fresh objects: the API server gave no access; "
                    "the bundle holds the last state seen"
                )
            self.look_at_hosts(cases)
            return
        with_journals = [
            name
            for name in nodes[:room]
            if self.limits.bundle or not self._source.is_live or evidence_needed.gives_logs(self._facts, name)
        ]
        needed, peers = self._needed(cases, with_journals, self.limits.seconds * 0.85)  # the rest is for writing
        # A bundle brings the network's logs and the causes read them, so they too need a healthy node's beside them.
        of_the_network = evidence_needed.network_pods(self._facts, self._plan, nodes[:room])
        peers.peer_of.update(evidence_needed.peer_pods(self._facts, of_the_network))
        if self.limits.bundle:
            needed = replace(needed, nodes=tuple(nodes), peer_of=peers.peer_of)
            needed = evidence_needed.for_bundle(needed, self._facts, self._plan, self.whole_nodes, is_last)
        if any(case.name in self.limits.hosts for case in cases):
            others = (name for name in self.limits.hosts if name not in self.findings)
            peers.peer_host = evidence_needed.peer_host(self._facts, self._plan, others)
        self._ask(_Open(self._with_hosts(needed, cases, peers.peer_host), cases, peers, None))

    def look_at_hosts(self, cases: Sequence[Case]) -> None:
        """Explains these by their hosts alone, and asks the cluster for nothing."""
        asked = _Open(self._with_hosts(EvidenceNeeded(0), cases), cases, Evidence(), None)
        if asked.needed.hosts:
            self._ask(asked)
        else:
            self._read(asked, Evidence())

    def look_early(self, cases: Sequence[Case], journals: list[str], hosts: list[str], then: WithFindings) -> None:
        """For nodes that are still awaited. Nothing of it is kept but what the hosts showed."""
        needed, peers = self._needed(cases, journals, 10.0)
        allowed = tuple(name for name in hosts if name in self.limits.hosts)
        self._ask(_Open(replace(needed, hosts=allowed, host_seconds=40.0), cases, peers, then))

    def take(self, collected: Collected) -> None:
        for each in [each for each in self._open if each.needed is collected.needed]:
            self._open = [other for other in self._open if other is not each]
            self._read(each, collected.evidence)

    def finish(self) -> None:
        """Waits for what is still being collected. The facts stay as they were when the run ended."""
        for_hosts = max((each.needed.host_seconds + 1 for each in self._open if each.needed.hosts), default=0)
        deadline = self._source.now() + max(self.limits.seconds, for_hosts)
        while self.is_busy and self._source.now() < deadline:
            for message in self._source.wait(0.2):
                if isinstance(message, Collected):
                    self.take(message)
        if self._left_out and self.limits.bundle:
            self.evidence.gaps.append(
                f"all pods, logs and journals of {some(self._left_out)}: past the first {MOST_WHOLE_NODES} nodes"
            )

    def _needed(self, cases: Sequence[Case], journals: list[str], seconds: float) -> tuple[EvidenceNeeded, Evidence]:
        facts = self._facts
        logs = evidence_needed.logs_of(facts, [each for case in cases for each in case.known])
        peers = Evidence(peer_of=evidence_needed.peer_pods(facts, (key.pod for key in logs)))
        of_peers = (LogKey(peers.peer_of[key.pod], key.container) for key in logs if key.pod in peers.peer_of)
        if journals or any(case.name in self.limits.hosts for case in cases):
            peers.peer_node = evidence_needed.peer_node(facts, [case.name for case in cases])
        needed = EvidenceNeeded(
            seconds,
            tuple(case.name for case in cases),
            {**dict.fromkeys(of_peers, ""), **logs},
            evidence_needed.journals_of(facts, journals),
            without_certificate=evidence_needed.why_no_certificate(facts, {*journals, *logs.values()}),
            peer_journals=evidence_needed.journals_of(facts, [peers.peer_node]),
        )
        return needed, peers

    def _with_hosts(self, needed: EvidenceNeeded, cases: Sequence[Case], peer: str = "") -> EvidenceNeeded:
        hosts = tuple(name for name in (*(case.name for case in cases), peer) if name in self.limits.hosts)
        return replace(needed, hosts=hosts, host_seconds=HOST_SECONDS * math.ceil(len(hosts) / HOSTS_AT_ONCE))

    def _ask(self, asked: _Open) -> None:
        self._open.append(asked)
        try:
            self._source.collect(asked.needed)
        except OSError as error:  # trouble with the evidence never changes a verdict
            self.take(Collected(asked.needed, Evidence(gaps=[f"the evidence: {masked_line(error)}"])))

    def _read(self, asked: _Open, evidence: Evidence) -> None:
        facts = self._facts
        evidence.add(asked.peers)
        evidence.clock_offset = round(facts.epoch - self._source.epoch, 1) + evidence.clock_offset
        self._hosts.update({name: host for name, host in evidence.hosts.items() if host.commands})
        if asked.then is None:
            # A host that no longer answers is explained by what it showed before.
            silent = [
                case.name
                for case in asked.cases
                if case.name in self._hosts and evidence_needed.is_silent_host(facts, case.name)
            ]
            evidence.hosts.update({name: self._hosts[name] for name in silent})
            if not asked.needed.keep:
                evidence.gaps.clear()  # nobody asked for these logs to be kept
            self._timeline.add_evidence(facts.elapsed, evidence)
            self.evidence.add(evidence)
        for case in asked.cases:
            found = read_evidence(replace(case, evidence=evidence))
            if asked.then:
                asked.then(case, found)
            else:
                self.findings[case.name] = found
