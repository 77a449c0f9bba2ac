# SPDX-License-Identifier: GPL-3.0-or-later
"""Why a container keeps ending or is not ready, from its logs, its status and its pod's events."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from .._model.clue import Clue, Weight, best_first
from .._model.known_failure import KnownFailure, Where
from . import chain
from .error_lines import error_lines, last_words
from .reading import as_clue, clue_of, found_in, indirect, known_clues, read_log
from .templates import templates_of

KILLED_BY_SIGNAL = (137, 143)  # SIGKILL and SIGTERM, as exit codes
# A probe that only found the door closed. The container's log may say why.
_BARE_PROBE = re.compile(
    r"probe (?:failed|errored):?\s*$|exit status \d+\s*$|(?:statuscode:|reporting) \d+\s*$|connection refused"
    r"|context deadline exceeded|Client\.Timeout|timed out\s*$"
)
_WHY_IT_WAS_STOPPED = re.compile(r"(?:Liveness|Startup) probe (?:failed|errored)|sandbox changed|Evicted|Preempt")
_SANDBOX_CHANGED = "(where that goes on, the kubelet and the runtime often use different cgroup drivers)"


@dataclass(frozen=True)
class ContainerLogs:
    logs: Sequence[str]  # the run that failed first
    has_ended: bool
    exit_code: int = 0
    exit_reason: str = ""
    events: Sequence[str] = ()  # the pod's, as "reason: message", the oldest first
    siblings: Mapping[str, str] = field(default_factory=dict)  # the logs of the pod's other containers
    peer_log: str = ""  # of the same container on a healthy node
    peer_siblings: Mapping[str, str] = field(default_factory=dict)
    names: tuple[str, ...] = ()  # of the two nodes

    def clues(self, entries: Sequence[KnownFailure]) -> list[Clue]:
        """The best first."""
        readings = (
            read_log(log, Where.CONTAINER, entries, self.has_ended, self.peer_log, self.names) for log in self.logs
        )
        own = next((found for found in readings if found), [])
        events = found_in(known_clues("\n".join(self.events), Where.EVENT, entries), "an event")
        outside = self._why_it_was_stopped() if self.has_ended else self._why_it_is_not_ready()
        found = best_first([*own, *events, *outside])
        if found and chain.gives_a_reason(found[0]):
            return found
        beside = self._beside(entries)
        found = best_first([*found, *(clue for clue in beside if clue.weight is Weight.KNOWN_CAUSE)])
        if found and found[0].weight <= Weight.WARNING_LINE:
            return found
        errors_beside = [clue for clue in beside if clue.weight <= Weight.ERROR_LINE]
        last = (
            [as_clue(each) for log in self.logs for each in last_words(log)][:1] if self.has_ended and not own else []
        )
        stuck = self._where_all_wait()
        return best_first([*errors_beside, *stuck, *found, *([] if stuck else last)])

    def _beside(self, entries: Sequence[KnownFailure]) -> list[Clue]:
        """What the pod's other events and containers say. The back-off and the probes only follow from a failure."""
        others = "\n".join(event for event in self.events if not event.startswith(("BackOff: ", "Unhealthy: ")))
        found = found_in(read_log(others, Where.EVENT, (), has_ended=False), "an event")
        for name, log in self.siblings.items():
            clues = read_log(log, Where.CONTAINER, entries, False, self.peer_siblings.get(name, ""), self.names)
            found += indirect(found_in(clues, f"container {name}"))
        return found

    def _where_all_wait(self) -> list[Clue]:
        """What every container logs for a while can still be where this one is stuck."""
        peer = templates_of(self.peer_log, self.names)
        for log in self.logs:
            lines = error_lines(log, self.has_ended, peer, self.names, with_routine=True)
            if found := [each for each in lines if each.gives_reason]:
                return [replace(clue, weight=max(clue.weight, Weight.REMARK)) for clue in map(as_clue, found[:1])]
        return []

    def _why_it_was_stopped(self) -> list[Clue]:
        if self.exit_reason == "OOMKilled":
            return [clue_of("the kernel killed it for want of memory (OOMKilled)", Weight.FATAL_LINE, "its status")]
        was_told = self.exit_code in KILLED_BY_SIGNAL or any(map(chain.was_told_to_stop, self.logs[:1]))
        reasons = [event for event in self.events if _WHY_IT_WAS_STOPPED.search(event)]
        # A program that ends by itself also fails its probes and has its sandbox made anew.
        weight = Weight.FATAL_LINE if was_told else Weight.FAINT_LINE
        latest = [f"{event} {_SANDBOX_CHANGED}" if "sandbox changed" in event else event for event in reasons[-1:]]
        return [replace(clue_of(event, weight, "an event"), around="\n".join(reasons[-5:])) for event in latest]

    def _why_it_is_not_ready(self) -> list[Clue]:
        probes = [event.removeprefix("Unhealthy: ") for event in self.events if event.startswith("Unhealthy: ")]
        with_reason = [probe for probe in probes if not _BARE_PROBE.search(probe)]
        weight = Weight.ERROR_LINE if with_reason else Weight.FAINT_LINE
        latest = (with_reason or probes)[-1:]
        return [replace(clue_of(probe, weight, "an event"), around="\n".join(probes[-5:])) for probe in latest]
