# SPDX-License-Identifier: GPL-3.0-or-later
"""What counts as progress of the pods that a node needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..._model.facts import Facts
from ..._model.objects import Obj, dicts, key_of, text
from ..._model.pods import event_count, event_image, event_time, has_completed, is_serving, restarts
from .daemonsets import RequiredPod


class Pulls(NamedTuple):
    running: frozenset[str]  # images whose first pull has had no outcome
    done: frozenset[str]
    failed: frozenset[str]


def pod_steps(facts: Facts, required: Iterable[RequiredPod]) -> Iterator[str]:
    """Steps are named for the DaemonSet, so a pod that is made again repeats them and is no progress."""
    for each in required:
        if each.met:
            yield f"pod {each.key} ready"
        for pod in each.pods:
            yield from (f"pulled {image}" for image in _pulls(facts, pod).done)
            for status in dicts(pod, "status", "initContainerStatuses"):
                if has_completed(status):
                    yield f"init container {text(status, 'name')} of {each.key} finished"


def is_pulling(facts: Facts, required: Iterable[RequiredPod]) -> bool:
    """Whether an image is in its first pull, which takes as long as it takes."""
    pods = [pod for each in required for pod in each.pods]
    running = {image for pod in pods if not is_serving(pod) for image in _pulls(facts, pod).running}
    for pod in pods if running else ():
        running -= _pulls(facts, pod).done | _pulls(facts, pod).failed
    return bool(running)


def restart_counts(required: Iterable[RequiredPod]) -> list[tuple[str, int]]:
    return sorted((key_of(pod), restarts(pod)) for each in required for pod in each.pods if is_serving(pod))


def _pulls(facts: Facts, pod: Obj) -> Pulls:
    subject = f"Pod/{key_of(pod)}"
    return facts.memo(("pulls", subject), (("events", subject),), lambda: _read_pulls(facts.events_about("Pod", pod)))


def _read_pulls(events: list[Obj]) -> Pulls:
    done: set[str] = set()
    failed: set[str] = set()
    begun = []
    # An outcome that names no image, such as `Error: ErrImagePull`, ends the pull of its container.
    ended_at: dict[str, float] = defaultdict(lambda: -1.0)
    for event in events:
        reason = text(event, "reason")
        if reason not in ("Pulling", "Pulled", "Failed", "BackOff"):
            continue
        image, container = event_image(event), text(event, "involvedObject", "fieldPath")
        if reason == "Pulling" and event_count(event) == 1:
            begun.append((image, container, event_time(event)))
        elif image:
            (done if reason == "Pulled" else failed).add(image)
        elif reason in ("Pulled", "Failed"):
            ended_at[container] = max(ended_at[container], event_time(event))
    running = frozenset(image for image, container, at in begun if ended_at[container] < at)
    return Pulls(running, frozenset(done), frozenset(failed))
