# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `traffic`: packets cross the pod network to the node and back. It judges what the two trials showed."""

from __future__ import annotations

from collections.abc import Iterator

from .._model.facts import Facts
from .._model.gaps import Gap
from .._model.plan import Plan
from .._model.streams import DAEMONSETS
from .._model.verdict import HOLDS, Problem, Verdict, holds_unless, unknown, unproven
from .._rules.registry import Needs, Right, Role, Streams, check
from .asking.questions import askable_pods, pod_streams
from .losses import Aspect, Loss, Why
from .probe.targets import dns_streams, why_no_probe
from .trial import PROBE, TRAFFIC, Trial

# All that the check must prove, in the words that say what is left out.
_WORDS = {
    Aspect.REACH: "the way between nodes",
    Aspect.FULL_SIZE_TO: "full-size packets to it",
    Aspect.FULL_SIZE_FROM: "full-size packets from it",
    Aspect.SERVICE: "Services",
    Aspect.DNS: "DNS",
}
_ASKERS = (Role.GATE, Role.AUDIT)
_TO_PROBE = "To run the probe pod, and to remove it and what a killed run has left."
_NEEDS = Needs(
    helpful=(
        DAEMONSETS,
        Streams("pods", pod_streams),
        Streams("pods", dns_streams),
    ),
    fields={
        "pods": ("status.podIP",),
        "daemonsets": tuple(
            f"spec.template.spec.containers.{field}"
            for field in ("image", "ports", "readinessProbe.httpGet", "livenessProbe.httpGet")
        ),
    },
    rights=(
        Right(
            "get",
            "",
            "pods/proxy",
            "To ask a pod on each node for an answer. It permits a GET to any port of any pod. Without it `traffic` "
            "is not proven.",
            _ASKERS,
        ),
        Right("get", "config.openshift.io", "networks", "To name the pod network's MTU.", _ASKERS, ("cluster",)),
        Right("get", "operator.openshift.io", "networks", "To name the overlay's port.", _ASKERS, ("cluster",)),
        *(Right(verb, "", "namespaces", _TO_PROBE, (Role.PROBE,)) for verb in ("list", "create", "delete")),
        *(Right(verb, "", "pods", _TO_PROBE, (Role.PROBE,)) for verb in ("get", "list", "create", "delete")),
    ),
)


@check(
    "traffic",
    57,
    "Packets cross the pod network to the node and back, full-size ones too, and a pod on the node reaches another "
    "node, a Service and DNS. See [Traffic](traffic.md).",
    needs=_NEEDS,
    skipped_with=("network", "ready"),
)
def traffic(facts: Facts, plan: Plan, name: str) -> Verdict:
    asked, probed = _asked(facts, plan, name), _probed(facts, plan, name)
    trials = [each for each in (asked, probed) if each]
    if losses := [loss for each in trials for loss in each.losses]:
        return holds_unless(_problems(losses))
    if unseen := _unseen(facts, plan):
        return unseen
    proven = {aspect for each in trials for aspect in each.proven}
    missing = [aspect for aspect in _WORDS if aspect not in proven]
    for each in trials if missing else ():
        if each.came_to_nothing:
            return unknown(each.detail)
    if not asked or not probed:
        return unknown(f"{'the probe pod' if asked else 'its pod'} has not answered yet", under_way=True)
    return _not_proven(asked, probed, missing) if missing else HOLDS


def _asked(facts: Facts, plan: Plan, name: str) -> Trial | None:
    """None while the answer is to come."""
    if trial := Trial.of(facts.answer(TRAFFIC, name)):
        return trial
    if facts.from_files or TRAFFIC in facts.cannot_ask:
        return Trial(gap=Gap.NOT_IN_FILES)
    if askable_pods(facts, name):
        return None
    is_forbidden = any(facts.status(each).http_status == 403 for each in (DAEMONSETS, *pod_streams(facts, plan)))
    return Trial(gap=Gap.NO_RIGHT_TO_LIST if is_forbidden else Gap.NO_POD_TO_ASK)


def _probed(facts: Facts, plan: Plan, name: str) -> Trial | None:
    if trial := Trial.of(facts.answer(PROBE, name)):
        return trial
    gap = why_no_probe(facts, plan, name)
    if gap and plan.probe_pod and plan.probe_pod.is_required and not facts.is_one_look and not _unseen(facts, plan):
        return Trial(losses=(Loss(Why.NO_PROBE.name, f"{gap.words}. {gap.remedy}"),))
    return Trial(gap=gap) if gap else None


def _unseen(facts: Facts, plan: Plan) -> Verdict | None:
    """Until these are read, it is not known whether there is a pod to ask."""
    streams = [] if facts.from_files else [DAEMONSETS, *pod_streams(facts, plan)]
    return facts.unseen(*(each for each in streams if facts.status(each).http_status != 403))


def _not_proven(asked: Trial, probed: Trial, missing: list[Aspect]) -> Verdict:
    has_nothing = len(missing) == len(_WORDS)
    # The probe pod can prove everything, so its reason is the one to give, unless it was never sent.
    reason = asked if has_nothing and not probed.proven and probed.gap is not Gap.PROBE_REFUSED else probed
    gap = reason.gap or Gap.SHORT_REPLIES
    if has_nothing:
        return unproven(gap, notice=reason.detail)
    *others, last = (_WORDS[each] for each in missing)
    what = f"{', '.join(others)} and {last}" if others else last
    return unproven(gap, f"{what}: {gap.words}", in_part=True, notice=reason.detail)


def _problems(losses: list[Loss]) -> Iterator[Problem]:
    """One for each reason, with all that was seen of it."""
    for why in Why:
        if found := [each for each in losses if each.why == why.name]:
            yield Problem(why, ", and ".join(each.seen for each in found), found)
