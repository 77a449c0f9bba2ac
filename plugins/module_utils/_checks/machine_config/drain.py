# SPDX-License-Identifier: GPL-3.0-or-later
"""A drain for a new machine config that does not finish."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import auto

from ..._model.clue import Clue
from ..._model.evidence import log_keys
from ..._model.facts import Facts
from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.nodes import is_cordoned
from ..._model.objects import Obj, key_of, name_of, namespace_of, text, time_at
from ..._model.plan import Plan
from ..._model.pods import is_serving, is_stuck_terminating
from ..._model.streams import Stream, node_pods_stream
from ..._model.text import span
from ..._model.verdict import Problem, Reason
from ..._rules.case import Case
from ..._rules.registry import Streams, cause, refinement
from ..pods import pod_causes
from . import pools

MOST_DRAINS_FOLLOWED = 20
CONTROLLER = "machine-config-controller"
_EVICTION_REFUSED = re.compile(r'error when evicting pods?/?\s?"([^"]+)"(?: -n "([^"]+)")?.*')


class Why(Reason):
    DRAIN_UNFINISHED = auto()  # the subject is the pods that are stuck terminating


def _is_draining(node: Obj) -> bool:
    return pools.awaits_drain(node) or (is_cordoned(node) and pools.is_updating(node))


def _draining_pods(facts: Facts, plan: Plan) -> list[Stream]:
    draining = facts.for_each_node("draining", (), lambda name: _is_draining(facts.node(name)))
    return [node_pods_stream(name) for name in list(draining)[:MOST_DRAINS_FOLLOWED]]


DRAINING_PODS = Streams("nodepods", _draining_pods)


def problems(facts: Facts, name: str) -> Iterator[Problem]:
    if _is_draining(facts.node(name)):
        stuck = [pod for pod in facts.pods_on(name) if is_stuck_terminating(pod, facts.now)]
        stuck.sort(key=lambda pod: text(pod, "metadata", "deletionTimestamp"))
        yield Problem(Why.DRAIN_UNFINISHED, f"the drain for {pools.noted(facts.node(name), 'desiredConfig')}", stuck)
        for pod in stuck[:5]:
            yield Problem(pod_causes.Why.POD_NOT_READY, f"{key_of(pod)} is terminating", pod_causes.OwnedPod(pod))


@cause(
    "drain-blocked",
    Rank(Stage.NODE, 5),
    Why.DRAIN_UNFINISHED,
    means="The drain for a new machine config waits on a pod, or a PodDisruptionBudget refuses it.",
    advice="Look at that pod, or at the PodDisruptionBudgets.",
)
def drain_blocked(case: Case, problem: Problem) -> Iterator[Finding]:
    reason, budgets = pools.noted(case.node, "reason"), case.command("get", "pdb", "-A")
    if problem.subject:
        pod = problem.subject[0]
        due = text(pod, "metadata", "deletionTimestamp")
        waited = span(case.facts.now - (time_at(pod, "metadata", "deletionTimestamp") or 0))
        yield Finding(
            f"{problem.message} waits on pod {key_of(pod)}, terminating for {waited} past its grace period",
            command=case.command("describe", "pod", "-n", namespace_of(pod), name_of(pod)),
            object=f"pod/{key_of(pod)}",
            evidence=reason or f"deletionTimestamp: {due}",
            since=due,
        )
    elif pools.is_degraded(case.node) and "drain" in reason.lower():
        yield Finding(f"{problem.message} fails: {reason}", command=budgets, evidence=reason, **_controller_log(case))
    elif pools.awaits_drain(case.node):
        # The daemon turns Degraded only after an hour, and until then only the controller's log tells.
        yield Finding(
            f"{problem.message} was asked for and has not finished",
            command=budgets,
            evidence=f"desiredDrain: {pools.noted(case.node, 'desiredDrain')}",
            outlook=Outlook.NORMAL,
            **_controller_log(case),
        )


@refinement(of="drain-blocked")
def with_the_refused_eviction(case: Case, finding: Finding) -> Finding:
    if not finding.container:
        return finding
    on_node = {name_of(pod) for pod in case.facts.whole_pods_on(finding.node or "")}
    refusals = list(_EVICTION_REFUSED.finditer(case.evidence.logs.get(log_keys(finding)[0], "")))
    # The controller drains every node, so the refusals for pods that are known to be on this one come first.
    for refusal in ([each for each in refusals if each[1] in on_node] or refusals)[-1:]:
        return replace(finding, clues=(Clue(refusal[0]),), evidence=refusal[0], outlook=Outlook.MAY_HEAL)
    return finding


def _controller_log(case: Case) -> Obj:
    pods = [pod for key, pod in case.facts.objects["pods"].items() if key.startswith(f"{pools.NAMESPACE}/{CONTROLLER}")]
    return {"pod": key_of(max(pods, key=is_serving)), "container": CONTROLLER} if pods else {}
