# SPDX-License-Identifier: GPL-3.0-or-later
"""For a symptom that gives no reason, the best guess from the rest of the node's logs.

A healthy node logs errors too. So a guess must concern the failing object or what it waits for, and be newer than its
last progress; else there is none. It is only quoted: it is no finding, and raises no suspicion.
"""

from __future__ import annotations

from dataclasses import replace

from .._checks.machine_config.pools import DAEMON
from .._checks.pods.daemonsets import uses_host_network
from .._checks.pods.network import network_daemonsets
from .._logs import chain
from .._logs.node_logs import KUBELET
from .._logs.reading import found_in, indirect, read_log, repeats, worth_quoting
from .._model.clue import Clue, Weight, best_first, best_weight
from .._model.finding import Finding
from .._model.join_steps import Step
from .._model.known_failure import Where
from .._model.streams import DAEMONSETS
from .._rules.case import Case
from .._rules.registry import CAUSES, refinement
from . import log_sources as sources
from .logs import known_elsewhere, leading_clue

_SELINUX_TYPES_OF_CONTAINERS = ("container_t", "spc_t")


@refinement()
def with_a_guess(case: Case, finding: Finding) -> Finding:
    if not _lacks_a_reason(finding) or finding is not sources.symptom(case):
        return finding
    guesses = [clue for clue in _guesses(case, finding) if not any(repeats(clue, each) for each in finding.clues)]
    # A condition such as "container runtime is down" is known and still no reason, so a real error goes beside it.
    if best_weight(finding.clues) is Weight.KNOWN_SYMPTOM:
        guesses = [clue for clue in guesses if clue.weight < Weight.KNOWN_SYMPTOM]
    if not guesses or leading_clue(case, finding, known_elsewhere(case, finding)):
        return finding
    own = finding.clues[:1]
    added = indirect(guesses[:1] if own else worth_quoting(guesses))
    return replace(finding, clues=(*own, *added), evidence=f"{finding.evidence}\n{guesses[0].around}".strip())


@refinement(of="machine-config-degraded")
def with_the_daemons_details(case: Case, finding: Finding) -> Finding:
    """The Node's annotation sums a known failure up. The daemon's own line of it names the file or the unit."""
    if len(finding.clues) != 1 or not (known := finding.clues[0].known):
        return finding
    alike = (clue for clue in _of_daemonsets(case, finding, (DAEMON,)) if clue.known and clue.known.code == known.code)
    details = [replace(clue, origin="the daemon") for clue in alike if finding.quote.strip() not in clue.text]
    return replace(finding, clues=(*finding.clues, *indirect(details[:1])))


def _lacks_a_reason(finding: Finding) -> bool:
    steps, own = sources.steps_of(finding), best_weight(finding.clues)
    if not steps or sources.has_not_joined(finding):
        return False
    if CAUSES[finding.code].says_why:
        # Only the config daemon, the runtime and the network have more to say than the cluster has shown.
        can_say_more = not {Step.MACHINE_CONFIG, Step.NETWORK, Step.TRAFFIC}.isdisjoint(steps)
        return can_say_more and all(not clue.known and chain.is_vague(clue.text) for clue in finding.clues)
    if finding.container:
        return own > Weight.WARNING_LINE or all(chain.was_denied(clue.text) for clue in finding.clues[:1])
    return own >= Weight.KNOWN_SYMPTOM


def _guesses(case: Case, finding: Finding) -> list[Clue]:
    if Step.MACHINE_CONFIG in sources.steps_of(finding):
        found = [clue for clue in _of_daemonsets(case, finding, (DAEMON,)) if clue.weight <= Weight.REMARK]
    elif sources.is_of_traffic(finding):
        found = _about_traffic(case, finding)
    elif finding.container:
        found = _about_a_container(case, finding)
    else:
        found = _about_a_pod(case, finding) if finding.pod else _about_the_node(case, finding)
    return best_first(found)


def _about_traffic(case: Case, finding: Finding) -> list[Clue]:
    """Traffic is tried once pods run, so the kubelet and the runtime have done their part.

    What carries it runs on the host's network. A pod on the pod network only suffers from the fault.
    """
    present = case.facts.all(DAEMONSETS)
    carriers = tuple(key for key in network_daemonsets(case.facts, case.plan) if uses_host_network(present.get(key)))
    return [clue for clue in _of_daemonsets(case, finding, carriers) if clue.weight <= Weight.WARNING_LINE]


def _about_a_container(case: Case, finding: Finding) -> list[Clue]:
    """The runtime has started it, so only a line that names it has to do with it."""
    logs = sources.node_logs(case, sources.entries_behind(case, finding), finding)
    failure = sources.failure_of(case, finding)
    failure = replace(failure, names=[*failure.names, *_SELINUX_TYPES_OF_CONTAINERS])
    found = [*logs.recent_clues(logs.runtime), *logs.recent_clues(KUBELET), *logs.complaints_of_the_host()]
    named = [clue for clue in found if clue.weight <= Weight.ERROR_LINE and failure.is_named_in(clue)]
    return [*(logs.of_the_daemon_behind(failure.own) if failure.own else ()), *named]


def _about_a_pod(case: Case, finding: Finding) -> list[Clue]:
    """A pod waits for its sandbox, and that for the runtime and the network plugin."""
    logs = sources.node_logs(case, sources.entries_behind(case, finding), finding)
    failure = sources.failure_of(case, finding)
    events = [] if CAUSES[finding.code].says_why else sources.pod_events(case, sources.pod_named(case, finding.pod))
    awaited = [*_of_events(events), *logs.recent_clues(logs.runtime)]
    if CAUSES[finding.code].says_why:
        awaited += _of_the_network(case, finding)
    named = [clue for clue in (*awaited, *logs.recent_clues(KUBELET)) if failure.is_named_in(clue)]
    grave = [clue for clue in awaited if clue.weight <= Weight.WARNING_LINE]
    return [*(clue for clue in named if clue.weight <= Weight.REMARK), *grave]


def _about_the_node(case: Case, finding: Finding) -> list[Clue]:
    logs = sources.node_logs(case, sources.entries_behind(case, finding), finding)
    found = [
        *_of_events(sources.node_events(case, finding)),
        *logs.recent_clues(logs.runtime),
        *logs.recent_clues(KUBELET),
    ]
    if Step.PODS in sources.steps_of(finding):  # it waits for the network plugin
        found += _of_the_network(case, finding)
    return [clue for clue in found if clue.weight <= Weight.WARNING_LINE]


def _of_events(events: list[str]) -> list[Clue]:
    return found_in(read_log("\n".join(events), Where.EVENT, (), has_ended=False), "an event")


def _of_the_network(case: Case, finding: Finding) -> list[Clue]:
    return _of_daemonsets(case, finding, network_daemonsets(case.facts, case.plan))


def _of_daemonsets(case: Case, finding: Finding, daemonsets: tuple[str, ...]) -> list[Clue]:
    by_log = sources.clues_of_other_containers(case, finding)
    return [clue for key, clues in by_log.items() if key.pod.startswith(daemonsets) for clue in clues]
