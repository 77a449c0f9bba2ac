# SPDX-License-Identifier: GPL-3.0-or-later
"""Hands a case's logs, events and host output to the readers, with the entries of the catalogue that can apply."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .._checks.pods.network import network_daemonsets
from .._logs.catalogue.built_in import BUILT_IN
from .._logs.container_logs import ContainerLogs
from .._logs.healing import QUIET_SECONDS, written_since
from .._logs.lines import time_of
from .._logs.node_logs import NodeLogs
from .._logs.reading import found_in, read_log
from .._logs.ties import Failure
from .._model.clue import Clue, Weight, best_first
from .._model.evidence import NOT_INSTALLED, LogKey, log_keys
from .._model.finding import Finding, Severity, ranked
from .._model.join_steps import Step
from .._model.known_failure import KnownFailure, Where
from .._model.objects import Obj, dicts, key_of, mapping, number, parse_time, text, time_at
from .._model.pods import event_subject, event_time, node_of, statuses
from .._rules.case import Case
from .._rules.registry import CAUSES

# Events about getting a pod as far as its containers.
_BEFORE_A_CONTAINER_RUNS = ("FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "NetworkNotReady")
_MOST_EVENTS = 200


def symptom(case: Case) -> Finding | None:
    """The node's first error, if it is of a kind that logs can explain."""
    own = (each for each in case.known if each.node == case.name and not each.elsewhere)
    errors = ranked(each for each in own if each.severity is Severity.ERROR)
    return errors[0] if errors and steps_of(errors[0]) else None


def steps_of(finding: Finding | None) -> tuple[Step, ...]:
    """Where the join may be stuck, as the finding's cause declares."""
    return CAUSES[finding.code].steps if finding and finding.code in CAUSES else ()


def has_not_joined(finding: Finding | None) -> bool:
    return Step.REGISTRATION in steps_of(finding)


def is_of_traffic(finding: Finding | None) -> bool:
    return Step.TRAFFIC in steps_of(finding)


def all_entries(case: Case) -> tuple[KnownFailure, ...]:
    return (*case.plan.known_failures, *BUILT_IN)


def entries_behind(case: Case, finding: Finding, *more: Step) -> list[KnownFailure]:
    """A failed pull in a journal does not explain a taint."""
    steps = (Step.ANY, *steps_of(finding), *more)
    return [entry for entry in all_entries(case) if entry.stops in steps]


def failure_of(case: Case, finding: Finding) -> Failure:
    """What ties another line to a finding's pod, or to its node."""
    not_guessed = (clue for clue in finding.clues if not clue.is_indirect or clue.weight is Weight.KNOWN_CAUSE)
    own = next(iter(best_first(not_guessed)), None)
    names = [_name_without_suffix(case, finding.pod), finding.container] if finding.pod else []
    return Failure(own, names, failed_at=time_of(own.logged) if own else None)


def node_logs(case: Case, entries: Sequence[KnownFailure], finding: Finding | None = None) -> NodeLogs:
    """Of the lines about pods, only those about the finding's own count or, where it has none, the network's."""
    evidence = case.evidence
    if finding and finding.pod:
        pods = [_name_without_suffix(case, finding.pod)]
    elif Step.NETWORK in steps_of(finding) or is_of_traffic(finding):
        pods = [key.partition("/")[2] for key in network_daemonsets(case.facts, case.plan)]
    else:
        pods = []
    return NodeLogs(
        case.name,
        entries,
        outputs=_outputs_of(case, case.name),
        journals=evidence.journals.get(case.name, {}),
        peers=(evidence.peer_node, evidence.peer_host),
        peer_outputs=_outputs_of(case, evidence.peer_host),
        peer_journals=evidence.journals.get(evidence.peer_node, {}),
        pods=tuple(pods),
    )


def _outputs_of(case: Case, node: str) -> dict[str, str]:
    host = case.evidence.hosts.get(node)
    return {name: each.output for name, each in host.commands.items() if each.code != NOT_INSTALLED} if host else {}


def pod_named(case: Case, key: str) -> Obj:
    listed = (each for stream, found in case.evidence.lists.items() if "pods" in stream.kind for each in found)
    return case.facts.objects["pods"].get(key) or next((each for each in listed if key_of(each) == key), {})


def container_logs(case: Case, finding: Finding) -> ContainerLogs:
    keys, logs = log_keys(finding), case.evidence.logs
    pod = pod_named(case, keys[0].pod)
    status = next((each for each, _ in statuses(pod) if text(each, "name") == finding.container), {})
    ended = mapping(status, "state", "terminated") or mapping(status, "lastState", "terminated")
    peer = case.evidence.peer_of.get(keys[0].pod, "")
    own = [logs[key] for key in keys if key in logs and not _is_gone(logs[key])]
    siblings = _logs_of_pod(case, keys[0].pod)
    siblings.pop(finding.container, None)
    return ContainerLogs(
        logs=[*own, text(ended, "message")] if finding.has_crashed else own,
        has_ended=finding.has_crashed,
        exit_code=number(ended, "exitCode"),
        exit_reason=text(ended, "reason"),
        events=pod_events(case, pod, finding.container),
        siblings={name: written_since(log, _earliest_cause(finding)) for name, log in siblings.items()},
        peer_log=case.evidence.peer_log(keys[0]),
        peer_siblings=_logs_of_pod(case, peer),
        names=(case.name, node_of(pod_named(case, peer)) if peer else ""),
    )


def clues_of_other_containers(case: Case, finding: Finding) -> dict[LogKey, list[Clue]]:
    """What the current log of each container on the node says, since the finding's trouble began."""
    entries, found = entries_behind(case, finding), {}
    for key, log in case.evidence.logs.items():
        if not key.previous and node_of(pod_named(case, key.pod)) == case.name:
            recent, peer = written_since(log, _earliest_cause(finding)), case.evidence.peer_log(key)
            clues = read_log(recent, Where.CONTAINER, entries, False, peer, [case.name, case.evidence.peer_node])
            found[key] = found_in(clues, f"{key.pod}, container {key.container}")
    return found


def pod_events(case: Case, pod: Obj, container: str = "") -> list[str]:
    """Without those about another container, or about a step that the pod has passed since."""
    states = [mapping(status, "state", "running") for status, _ in statuses(pod)]
    states += [mapping(status, "lastState", "terminated") for status, _ in statuses(pod)]
    last_ran = max((time_at(state, "startedAt") or 0.0 for state in states), default=0.0)

    def stands(event: Obj) -> bool:
        reason, part = text(event, "reason"), text(event, "involvedObject", "fieldPath")
        if part and container and not part.endswith(f"{{{container}}}"):
            return False
        if reason == "FailedScheduling":
            return not text(pod, "spec", "nodeName")
        return reason not in _BEFORE_A_CONTAINER_RUNS or event_time(event) > last_ran

    return _recent(filter(stands, _events_about(case, "Pod", pod)))


def node_events(case: Case, finding: Finding) -> list[str]:
    """Those since it last became Ready, and since the finding's trouble began."""
    events = _events_about(case, "Node", case.node)
    ready_at = max((event_time(each) for each in events if each.get("reason") == "NodeReady"), default=0.0)
    return _recent(each for each in events if event_time(each) >= max(ready_at, _earliest_cause(finding)))


def _events_about(case: Case, kind: str, obj: Obj) -> list[Obj]:
    listed = (each for stream, found in case.evidence.lists.items() if stream.kind == "events" for each in found)
    subject = f"{kind}/{key_of(obj)}"
    return [*case.facts.events_about(kind, obj), *(each for each in listed if event_subject(each) == subject)]


def _recent(events: Iterable[Obj]) -> list[str]:
    """Each as "reason: message", the oldest first. The node's clock dates them, so the newest one stands for now."""
    ordered = sorted(events, key=event_time)[-_MOST_EVENTS:]
    recent = (each for each in ordered if event_time(ordered[-1]) - event_time(each) <= 2 * QUIET_SECONDS)
    return list(dict.fromkeys(" ".join(f"{text(each, 'reason')}: {text(each, 'message')}".split()) for each in recent))


def _earliest_cause(finding: Finding) -> float:
    """A cause comes a little before its symptom. What was said long before that did no harm."""
    return (parse_time(finding.since or "") or 0.0) - QUIET_SECONDS


def _logs_of_pod(case: Case, pod: str) -> dict[str, str]:
    return {key.container: log for key, log in case.evidence.logs.items() if key.pod == pod and not key.previous}


def _name_without_suffix(case: Case, key: str) -> str:
    """Its owner's name, which the pods that it replaced had too."""
    owners = dicts(pod_named(case, key), "metadata", "ownerReferences")
    return text(owners[0], "name") if owners else key.partition("/")[2]


def _is_gone(log: str) -> bool:
    """For a container that it has removed, the kubelet answers with a note in place of the log."""
    return log.startswith("unable to retrieve container logs for ")
