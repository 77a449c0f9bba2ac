# SPDX-License-Identifier: GPL-3.0-or-later
"""Pods of any kind that are failing to get a sandbox, which shows that the node's network set-up is broken."""

from __future__ import annotations

from ..._model.facts import Facts
from ..._model.objects import Obj, dicts, is_terminating, namespace_of, text
from ..._model.plan import Plan
from ..._model.pods import event_time, statuses
from ..._model.streams import Stream, node_pods_stream

SANDBOX_FAILURE = "FailedCreatePodSandBox"
SANDBOX_EVENTS = Stream("events", field=f"reason={SANDBOX_FAILURE}")
MOST_NAMESPACES = 20  # followed for the sake of events that name no node


def suspects(facts: Facts) -> dict[str, set[str]]:
    """By node, the namespaces in which a pod has failed to get a sandbox. An event may name no node."""

    def find() -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for event in facts.objects["events"].values():
            if event.get("reason") == SANDBOX_FAILURE:
                node = text(event, "source", "host") or text(event, "reportingInstance")
                found.setdefault(node, set()).add(text(event, "involvedObject", "namespace") or namespace_of(event))
        return found

    return facts.memo("sandbox suspects", ("events",), find)


def pod_streams_for(facts: Facts, name: str) -> list[Stream]:
    """An event outlasts the trouble, so only the pod can tell. It is looked for where it is not seen already."""
    found = suspects(facts)
    streams = [Stream("pods", each) for each in sorted(found.get("", ()))[:MOST_NAMESPACES]]
    if any(Stream("pods", each) not in facts.statuses for each in found.get(name, ())):
        streams.append(node_pods_stream(name))
    return streams


def pod_streams(facts: Facts, plan: Plan) -> list[Stream]:
    names = ["", *sorted(suspects(facts).keys() & facts.subjects)]
    return [stream for name in names for stream in pod_streams_for(facts, name)]


def event_streams(facts: Facts, plan: Plan) -> list[Stream]:
    """For the events that show that a pod has got its sandbox after all."""
    names = facts.subjects if "" in suspects(facts) else suspects(facts).keys() & facts.subjects
    return [Stream("events", namespace_of(pod)) for name in sorted(names) for pod in pods_without_one(facts, name)]


def pods_without_one(facts: Facts, name: str) -> list[Obj]:
    is_suspect = name in suspects(facts) or "" in suspects(facts)
    return [pod for pod in facts.pods_on(name) if _lacks_sandbox(facts, pod)] if is_suspect else []


def _lacks_sandbox(facts: Facts, pod: Obj) -> bool:
    if text(pod, "status", "phase") in ("Succeeded", "Failed") or is_terminating(pod):
        return False
    failed_at = _times_of(facts, pod, SANDBOX_FAILURE)
    # The kubelet posts no status while it pulls an image, and pulls only for a pod that has its sandbox.
    if not failed_at or max(_times_of(facts, pod, "Pulling", "Pulled"), default=-1.0) >= max(failed_at):
        return False
    conditions = {text(each, "type"): text(each, "status") for each in dicts(pod, "status", "conditions")}
    if "True" in (conditions.get("Ready"), conditions.get("PodReadyToStartContainers")):
        return False
    waiting = {text(each, "state", "waiting", "reason") for each, _ in statuses(pod)}
    return waiting <= {"ContainerCreating", "PodInitializing"}


def _times_of(facts: Facts, pod: Obj, *reasons: str) -> list[float]:
    """Of events about this very pod, and not about an earlier one of its name."""
    return [
        event_time(each)
        for each in facts.events_about("Pod", pod)
        if each.get("reason") in reasons and text(each, "involvedObject", "uid") in ("", text(pod, "metadata", "uid"))
    ]
