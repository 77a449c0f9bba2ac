# SPDX-License-Identifier: GPL-3.0-or-later
"""Hands a case's logs, events and host output to the readers, with the entries of the catalogue that can apply."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .._logs.catalogue.built_in import BUILT_IN
from .._logs.container_logs import ContainerLogs
from .._logs.healing import QUIET_SECONDS
from .._logs.node_logs import NodeLogs
from .._logs.reading import Clue
from .._model.evidence import log_keys
from .._model.finding import Finding, Outlook, Severity, ranked
from .._model.join_steps import Step
from .._model.known_failure import KnownFailure
from .._model.objects import Obj, key_of, mapping, number, text
from .._model.pods import event_subject, event_time, node_of, statuses
from .._rules.case import Case
from .._rules.registry import CAUSES

# Of a finding's message. The first line also holds the node's name, the code and the report's path.
ROOM = 380
NOT_JOINED = ("csr-never-filed", "node-not-registered", "heartbeat-stale", "node-not-rebooted")
TRAFFIC = ("traffic-blocked", "traffic-mtu", "service-unreachable", "dns-failing")


def symptom(case: Case) -> Finding | None:
    """The node's first error, if it is of a kind that logs can explain."""
    own = (each for each in case.known if each.node == case.name and not each.elsewhere)
    errors = ranked(each for each in own if each.severity is Severity.ERROR and _is_from_the_facts(each))
    return errors[0] if errors and steps_of(errors[0]) else None


def steps_of(finding: Finding) -> tuple[Step, ...]:
    return CAUSES[finding.code].steps if finding.code in CAUSES else ()


def _is_from_the_facts(finding: Finding) -> bool:
    return finding.code in CAUSES and finding.code != "still-progressing" and not finding.object.startswith("host/")


def all_entries(case: Case) -> tuple[KnownFailure, ...]:
    return (*case.plan.known_failures, *BUILT_IN)


def entries_behind(case: Case, finding: Finding, *more: Step) -> list[KnownFailure]:
    steps = (Step.ANY, *steps_of(finding), *more)
    return [entry for entry in all_entries(case) if entry.stops in steps]


def outlook_of(clue: Clue, behind: Finding) -> Outlook:
    """A pull never lasts: it is tried again and again, and a registry may come back or be given the image."""
    if not clue.entry or clue.entry.stops is Step.IMAGES or behind.code == "image-pull-failing":
        return Outlook.MAY_HEAL
    return Outlook.LASTING if clue.entry.permanent else Outlook.MAY_HEAL


def node_logs(case: Case, entries: Sequence[KnownFailure], only_pod: str = "") -> NodeLogs:
    host = case.evidence.hosts.get(case.name)
    return NodeLogs(
        case.name,
        entries,
        outputs={name: each.output for name, each in host.commands.items() if each.code != 127} if host else {},
        journals=case.evidence.journals.get(case.name, {}),
        peer_journals=case.evidence.journals.get(case.evidence.peer_node, {}),
        only_pod=only_pod,
    )


def pod_named(case: Case, key: str) -> Obj:
    listed = (each for stream, found in case.evidence.lists.items() if "pods" in stream.kind for each in found)
    return case.facts.objects["pods"].get(key) or next((each for each in listed if key_of(each) == key), {})


def container_logs(case: Case, finding: Finding) -> ContainerLogs:
    keys, logs = log_keys(finding), case.evidence.logs
    pod = pod_named(case, keys[0].pod)
    status = next((each for each, _ in statuses(pod) if text(each, "name") == finding.container), {})
    ended = mapping(status, "state", "terminated") or mapping(status, "lastState", "terminated")
    has_ended = finding.code == "pod-crash-looping"
    peer = next((case.evidence.peer_of[key] for key in keys if case.evidence.peer_log(key)), None)
    # The host task has the finding and not its logs, so it reads the lines that the finding has kept.
    own = [logs[key] for key in keys if key in logs and not _is_gone(logs[key])] if pod else [finding.evidence]
    return ContainerLogs(
        logs=[*own, text(ended, "message")] if has_ended else own,
        has_ended=has_ended,
        exit_code=number(ended, "exitCode"),
        exit_reason=text(ended, "reason"),
        events=events_about(case, "Pod", pod, finding.container),
        siblings={
            key.container: log
            for key, log in logs.items()
            if key.pod == keys[0].pod and key.container != finding.container and not key.previous
        },
        peer_log=logs[peer] if peer else "",
        names=[case.name, node_of(pod_named(case, peer.pod)) if peer else ""],
    )


def _is_gone(log: str) -> bool:
    """For a container that it has removed, the kubelet answers with a note in place of the log."""
    return log.startswith("unable to retrieve container logs for ")


def logs_on_node(case: Case) -> dict[str, str]:
    """The current logs of its containers, by pod and container."""
    return {
        f"{key.pod}, container {key.container}": log
        for key, log in case.evidence.logs.items()
        if not key.previous and node_of(pod_named(case, key.pod)) == case.name
    }


def events_about(case: Case, kind: str, obj: Obj, container: str = "") -> list[str]:
    """Its recent events as "reason: message", the oldest first, without those about another container."""
    listed = (each for stream, found in case.evidence.lists.items() if stream.kind == "events" for each in found)
    subject = f"{kind}/{key_of(obj)}"
    events = [*case.facts.events_about(kind, obj), *(each for each in listed if event_subject(each) == subject)]
    said = (f"{text(each, 'reason')}: {text(each, 'message')}" for each in _recent(case, events, container))
    return list(dict.fromkeys(" ".join(each.split()) for each in said))


def _recent(case: Case, events: Iterable[Obj], container: str) -> list[Obj]:
    def is_about_it(event: Obj) -> bool:
        part = text(event, "involvedObject", "fieldPath")
        return not (part and container) or part.endswith(f"{{{container}}}")

    own = sorted(filter(is_about_it, events), key=event_time)
    # An event is dated by the node's clock, so its age is taken from the newest one.
    newest = event_time(own[-1]) if own else 0.0
    return [each for each in own[-200:] if newest - event_time(each) <= 2 * QUIET_SECONDS]
