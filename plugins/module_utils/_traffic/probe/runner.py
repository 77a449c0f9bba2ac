# SPDX-License-Identifier: GPL-3.0-or-later
"""Tries a node from inside a pod. A loss counts only where a control run on another node does not have it."""

from __future__ import annotations

from collections.abc import Callable

from ..._checks.peers import peers_to_try
from ..._model.errors import ApiError
from ..._model.gaps import Gap
from ..._rules.access_review import lacking
from ..._rules.conversations import Pause, SharedResults, Steps, Until
from ..._rules.effect import FRESH_FOR, EffectContext
from ..._rules.workspace import Workspace, is_a_refusal, rights_for
from ..._state.permissions import Halt
from ..asking.questions import pod_streams
from ..losses import Aspect, Loss, Why
from ..trial import PROBE, Trial
from ..trial_effect import TrialEffect
from .pod import PROBE_PODS, NotRun, PodLauncher
from .script import Report
from .targets import Targets, dns_streams, image_for, targets, targets_for, why_no_probe

PODS_AT_ONCE = 40
_REQUEST = "run the probe pod"
FIRST_CONTROLS = 2  # the other peers get a pod only where these share the loss


class ProbePods(TrialEffect):
    purposes = (PROBE,)

    def __init__(self, context: EffectContext) -> None:
        super().__init__(context)
        wanted = self.plan.probe_pod
        self._is_required = bool(wanted and wanted.is_required)
        self._namespace = wanted.namespace if wanted else ""
        self._workspace = Workspace(self.source, PROBE_PODS, self._namespace)
        self._starting: set[str] = set()  # the nodes that have one of the PODS_AT_ONCE
        self._launcher = PodLauncher(self._workspace, self.now, lambda: len(self._starting))
        self._rights: SharedResults[NotRun | None] = SharedResults(self.conversations, self.now)
        self._has_rights = self._is_required  # the user has then said so, and a refusal ends the run
        self._controls: SharedResults[Report | NotRun] = SharedResults(self.conversations, self.now)

    def applies_to(self, name: str) -> bool:
        return why_no_probe(self.facts, self.plan, name) is None

    def time_to_confirm(self, name: str) -> float:
        return super().time_to_confirm(name) * (1 + len(self.facts.subjects) // PODS_AT_ONCE)

    def clean_up(self) -> None:
        if left := self._workspace.clean_up():
            raise ApiError(0, f"of the probe, {', '.join(left)} could not be removed")

    def run_trial(self, name: str) -> Steps[Trial]:
        streams = [*pod_streams(self.facts, self.plan), *dns_streams(self.facts, self.plan)]
        while any(stream not in self.facts.statuses for stream in streams):
            yield Pause(0.1)
        if not self._has_rights:
            asked = yield from self._rights.gather({"": self._ask_for_rights()}, self.now() - FRESH_FOR)
            if obstacle := asked[""]:
                return self._not_run(obstacle)
        if self._is_required and not targets_for(self.facts, name).core:
            return self._not_run(NotRun("no other node has a Ready pod that speaks plain HTTP", Gap.NO_PEER))
        report = yield from self._run_in_turn(name)
        return self._not_run(report) if isinstance(report, NotRun) else (yield from self._weigh(name, report))

    def _ask_for_rights(self) -> Steps[NotRun | None]:
        denied = yield from lacking(PROBE, rights_for(self._namespace))
        if isinstance(denied, ApiError):
            return NotRun(denied.message, Gap.PROBE_NO_RIGHT if is_a_refusal(denied) else None)
        self._has_rights = not denied
        return NotRun(f"this user may not {', '.join(map(str, denied))}", Gap.PROBE_NO_RIGHT) if denied else None

    def _run_in_turn(self, name: str) -> Steps[Report | NotRun]:
        def wait_on(why: str) -> bool:
            self._starting.discard(name)  # a pull may take minutes, and must not hold up the other nodes
            self.record(name, Trial(losses=(Loss(Why.NO_PROBE.name, why),)))
            return True

        while len(self._starting) >= PODS_AT_ONCE:
            yield Until(lambda: len(self._starting) < PODS_AT_ONCE)
        self._starting.add(name)
        self.note_start(name)
        try:
            return (yield from self._run(name, targets_for(self.facts, name), wait_on))
        finally:
            self._starting.discard(name)

    def _run(self, node: str, others: Targets, when_stuck: Callable[[str], bool]) -> Steps[Report | NotRun]:
        return (yield from self._launcher.run(node, image_for(self.facts, self.plan), others, when_stuck))

    def _not_run(self, not_run: NotRun) -> Trial:
        if self._is_required and not_run.error and self.permissions.is_hopeless(_REQUEST, not_run.error, self.now()):
            raise Halt(_REQUEST, not_run.error)
        if not_run.is_the_nodes_fault or (self._is_required and not_run.gap):
            return Trial(losses=(Loss(Why.NO_PROBE.name, not_run.why),))
        return Trial(gap=not_run.gap, detail=not_run.why)

    def _weigh(self, name: str, report: Report) -> Steps[Trial]:
        self.permissions.granted(_REQUEST)
        since, seen = self.now(), list(report.losses())
        standing = {(each.aspect, each.between_workers) for each in (self.last_trial(name) or Trial()).losses}
        doubtful = [each for each in seen if (each.aspect, each.between_workers) not in standing]
        peers = peers_to_try(self.facts, name) if doubtful else []
        controls: list[Report | NotRun] = []
        for nodes in (peers[:FIRST_CONTROLS], peers[FIRST_CONTROLS:]):
            if not doubtful:
                break
            runs = {node: self._run(node, targets(self.facts), lambda why: False) for node in nodes}
            found = yield from self._controls.gather(runs, since)
            controls += found.values()
            doubtful = [
                each for each in doubtful if not any(_works(each, report.targets, node, found[node]) for node in nodes)
            ]
            if certain := [each for each in seen if each not in doubtful]:
                self.record(name, Trial(losses=(yield from self.with_settings(certain))))
        if certain := [each for each in seen if each not in doubtful]:
            proven = report.proven - {each.aspect for each in certain}
            return Trial(proven, (yield from self.with_settings(certain)))
        return _without_a_loss(report, [each for each in doubtful if not each.between_workers], controls)


def _works(loss: Loss, tried: Targets, node: str, control: Report | NotRun) -> bool:
    """Whether a control run on `node` got through what was lost on the way to the pods that were `tried`.

    Towards the core its own node's pod will do: it shows that no policy is in the way. Towards the workers it must come
    from outside and reach the core itself, or else nodes that are cut off together would convict a healthy one.
    """
    if isinstance(control, NotRun) or loss.aspect not in control.proven:
        return False
    if loss.aspect in (Aspect.SERVICE, Aspect.DNS):
        return True
    group = [each for each in (tried.workers if loss.between_workers else tried.core) if each in control.targets.all]
    is_inside = any(each.node == node for each in group)
    return loss.aspect in control.proven_towards(tuple(group)) and not (loss.between_workers and is_inside)


def _without_a_loss(report: Report, lost_everywhere: list[Loss], controls: list[Report | NotRun]) -> Trial:
    if not lost_everywhere:
        is_whole = Aspect.FULL_SIZE_TO in report.proven
        return Trial(report.proven, gap=None if is_whole else Gap.SHORT_REPLIES if report.targets.core else Gap.NO_PEER)
    for each in controls:
        if isinstance(each, NotRun) and not each.gap and not each.is_the_nodes_fault:
            return Trial(detail=f"the control run on another node failed: {each.why}")
    has_run = any(isinstance(each, Report) for each in controls)
    return Trial(report.proven, gap=Gap.WORKS_ON_NO_NODE if has_run else Gap.NO_PEER, detail=lost_everywhere[0].seen)
