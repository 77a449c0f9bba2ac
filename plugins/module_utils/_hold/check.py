# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `hold`: a hold hides nothing from the other checks, and one that was lifted stays away."""

from __future__ import annotations

from collections.abc import Iterator
from enum import auto

from .._checks.pods.daemonsets import PLACEMENT, daemonsets_for, pods_of, untolerated_taints
from .._checks.pods.network import network_daemonsets
from .._checks.pods.platform_pods import other_daemonsets
from .._model.facts import Facts
from .._model.finding import Finding, Outlook, Rank, Stage
from .._model.holds import HOLD, HOLDING, holds_among, is_at_least, own_taint, taints_of
from .._model.objects import mapping, text, texts
from .._model.plan import Plan
from .._model.streams import DAEMONSETS
from .._model.text import some
from .._model.verdict import HOLDS, Problem, Reason, Verdict, fails
from .._rules.case import Case
from .._rules.registry import Needs, On, Right, Role, cause, check

_TO_HOLD = "For hold and release: to change a Node's taints, its cordon and two annotations."
_NEEDS = Needs(
    rights=(
        *(Right(verb, "", "nodes", _TO_HOLD, (Role.HOLD,)) for verb in ("get", "patch")),
        Right("create", "", "events", "For hold: to say why a node stays held.", (Role.HOLD,)),
    )
)


class Why(Reason):
    KEPT_OFF = auto()
    CAME_BACK = auto()


def kept_off(facts: Facts, plan: Plan, name: str) -> list[str]:
    """The DaemonSets that have no pod on the node, and that nothing but our taint would keep from it."""

    def find() -> list[str]:
        node = facts.node(name)
        others = [taint for taint in taints_of(node) if taint.get("key") != HOLD]
        tainted = {"spec": {**mapping(node, "spec"), "taints": [*others, {"key": HOLD, "effect": "NoSchedule"}]}}
        return [
            key
            for key in sorted(daemonsets_for(facts, name, keys))
            if [taint["key"] for taint in untolerated_taints(facts.all(DAEMONSETS)[key], tainted)] == [HOLD]
            and not any(text(pod, "spec", "nodeName") for pod in pods_of(facts, facts.all(DAEMONSETS)[key], name))
        ]

    keys = network_daemonsets(facts, plan) if "network" in plan.checks else ()
    keys += other_daemonsets(facts, plan) if "pods" in plan.checks else ()
    return facts.memo(("kept off", name, keys), (*PLACEMENT, ("node", name)), find)


@check(
    "hold",
    75,
    "With `hold` or `release`: the [hold](holding.md) keeps no DaemonSet's pod off the node, and nobody has put back "
    "what the gate lifted.",
    needs=_NEEDS,
    only_if=lambda plan: plan.holds,
)
def hold(facts: Facts, plan: Plan, name: str) -> Verdict:
    node, answer = facts.node(name), facts.answer(HOLDING, name)
    is_seen = answer and is_at_least(node, text(answer.data, "version"))
    if answer and is_seen and (back := holds_among(node, texts(answer.data, "lifted"))):
        return fails(Why.CAME_BACK, f"the gate lifted {some(back)}, and somebody has put it back")
    if plan.hold and own_taint(node).get("effect") == "NoSchedule" and (keys := kept_off(facts, plan, name)):
        return fails(Why.KEPT_OFF, f"the hold still keeps {some(keys)} off the node")
    return HOLDS


@cause(
    "hold-came-back",
    Rank(Stage.TRAFFIC, 80),
    Why.CAME_BACK,
    means="The gate lifted a taint or a cordon, and it is there again.",
    advice="The Machine API puts a Machine's own taints back: remove it from the Machine. Else ask who else holds it.",
    outlook=Outlook.LASTING,
)
def hold_came_back(case: Case, problem: Problem) -> Iterator[Finding]:
    yield Finding(problem.message)


@cause(
    "hold-keeps-pods-off",
    Rank(Stage.TRAFFIC, 86),
    Why.KEPT_OFF,
    means="A DaemonSet does not tolerate the hold. Its pod is let in once the node is done with its machine config.",
    advice="Look at the findings above this one, and at the node's machine config annotations.",
    outlook=Outlook.NORMAL,
)
def hold_keeps_pods_off(case: Case, problem: Problem) -> Iterator[Finding]:
    yield Finding(problem.message)


@cause(
    "hold-not-changed",
    Rank(Stage.TRAFFIC, 85),
    On.FAILURE,
    means="The API server does not take the patch that holds or releases the node.",
    advice="Read its answer in the message, and look for an admission policy on Nodes.",
)
def hold_not_changed(case: Case) -> Iterator[Finding]:
    answer = case.facts.answer(HOLDING, case.name)
    if answer and not answer.ok and not case.run.lost:
        yield Finding("its hold could not be changed", quote=answer.detail, check="hold")
