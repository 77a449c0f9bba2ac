# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeps a failing result on disk while a wait runs, with how far it has come. SIGKILL leaves no time to write one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from .._engine.announcer import Announcer
from .._engine.loop import Gate
from .._engine.outcome import cluster_of, node_result
from .._engine.tracker import Tracker
from .._model.details import Details
from .._model.plan import CLUSTER
from .._model.result import Ending, NodeResult, Result, Timing
from .._model.text import one_line, some, span
from .._report.steps import step_name
from .context import Job

REFRESH_EVERY = 10.0  # even where nothing changes, for the time that the result states
NODES_A_SECOND = 10  # the more nodes there are, the less often it is written


class WritingAhead(Announcer):
    """The gate calls its announcer at the end of each turn, which is when the result on disk may be out of date."""

    gate: Gate

    def __init__(self, job: Job) -> None:
        super().__init__(job.say if job.params["progress"] else None)
        self._job = job
        self._written_at = 0.0
        self._written: object = None

    def turn(self, now: float, total: int, status: Callable[[], str]) -> None:
        if self._job.folder.path and now - self._written_at >= (total - 5) / NODES_A_SECOND:
            state = [(each.awaited, len(each.milestones), each.wait.outcome) for each in self.gate.trackers.values()]
            if state != self._written or now - self._written_at >= max(REFRESH_EVERY, total / 10):
                self._written_at, self._written = now, state
                self._job.write_ahead(how_far(self.gate))
        super().turn(now, total, status)


def how_far(gate: Gate) -> Result:
    facts, plan = gate.facts, gate.plan
    result = Result(passed=False, elapsed=facts.elapsed, cluster=cluster_of(facts, gate.source.where))
    waiting: dict[str, list[str]] = defaultdict(list)
    parts: list[str] = []
    for name, tracker in gate.trackers.items():
        node = _node(gate, tracker)
        if name == CLUSTER:
            result.details.update(Details(checks=node.checks, milestones=node.milestones))
            parts.append(node.msg.removeprefix(f"{CLUSTER}: "))
        else:
            result.nodes[name] = node
            waiting[_state(tracker)].append(name)
    parts += [f"{some(names)}: {state}" for state, names in waiting.items()]
    if len(gate.trackers) < plan.needed:
        parts.append(f"waiting for {plan.needed - len(gate.trackers)} more matching {plan.awaited}")
    result.msg = one_line(f"the run was cut off after {span(facts.elapsed)} or more; {'; '.join(parts)}", 599)
    return result


def _state(tracker: Tracker) -> str:
    if tracker.wait.passed:
        return "passed"
    awaited = tracker.awaited or "stable_for"
    return f"{tracker.wait.outcome} while waiting for {awaited}" if tracker.wait.failed else f"waiting for {awaited}"


def _node(gate: Gate, tracker: Tracker) -> NodeResult:
    facts, wait = gate.facts, tracker.wait
    node = node_result(facts.node(tracker.name), tracker.verdicts, False, gate.plan)
    node.ready, node.milestones, node.msg = wait.passed, tracker.milestones, f"{tracker.name}: {_state(tracker)}"
    node.timing = Timing(wait.outcome or Ending.ERROR, wait.ended_at if wait.outcome else facts.elapsed)
    if tracker.awaited in node.reasons:
        node.msg += f" ({node.reasons[tracker.awaited]})"
    if reached := [f"{step_name(name)} +{span(at)}" for name, at in tracker.milestones.items()]:
        node.msg += f"; reached {', '.join(reached)}"
    return node
