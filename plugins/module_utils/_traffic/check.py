# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `traffic`: packets cross the pod network to the node and back. The engine asks, and this judges."""

from __future__ import annotations

from collections.abc import Iterator

from .._model.facts import Answer, Facts
from .._model.gaps import Gap
from .._model.nodes import is_windows
from .._model.objects import dicts, text
from .._model.plan import Plan
from .._model.streams import DAEMONSETS, Stream
from .._model.verdict import Problem, State, Verdict, holds_unless, unknown, unproven
from .._rules.registry import Needs, Right, Role, Streams, check
from .losses import Loss, Why
from .probe.script import CLUSTER_DNS
from .questions import askable_pods, peers, pod_streams, questions

# The questions, as Facts keeps their answers. An answer's data may hold "losses", "skipped" and "warning".
TRAFFIC, PROBE = "traffic", "probe pod"

_ASKERS = (Role.GATE, Role.AUDIT)
_TO_PROBE = "To run the probe pod, and to remove it and what a killed run has left."
_NEEDS = Needs(
    helpful=(
        DAEMONSETS,
        Streams("pods", pod_streams),
        Streams("pods", lambda facts, plan: [CLUSTER_DNS] if plan.probe_pod else []),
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
            "is skipped, with a notice.",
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
    "Packets cross the pod network to the node and back, full-size ones too: a pod that the node has answers through "
    "the API server, if an older node's does. With `probe_pod`, a pod on the node also reaches another node, a "
    "Service and DNS. See [Traffic](traffic.md).",
    needs=_NEEDS,
    skipped_with=("network", "ready"),
)
def traffic(facts: Facts, plan: Plan, name: str) -> Verdict:
    answer = facts.answer(TRAFFIC, name)
    # Files hold an answer where they come from a run of the gate. A loss stands although the older nodes go away.
    stands = answer and (facts.partial or dicts(answer.data, "losses"))
    not_asked = None if stands else why_not_asked(facts, plan, name)
    verdicts = [not_asked or _verdict(answer, "its pod")]
    if plan.probe_pod or facts.answer(PROBE, name):
        verdicts.append(_probe_verdict(facts, name))
    if problems := list(_merged([problem for each in verdicts for problem in each.problems])):
        return holds_unless(problems)
    for state in (State.UNKNOWN, State.HOLDS):
        # The probe pod shows all that the API server's question does, and more.
        if found := [each for each in verdicts if each.state is state]:
            return found[-1]
    return verdicts[0]


def why_not_asked(facts: Facts, plan: Plan, name: str) -> Verdict | None:
    """The verdict on a node whose pods cannot be asked now."""
    if facts.partial:
        return unproven(Gap.NOT_IN_FILES)
    if TRAFFIC in facts.cannot_ask:
        return unproven(Gap.NO_RIGHT_TO_PODS)
    readable: list[Stream] = [
        stream for stream in (DAEMONSETS, *pod_streams(facts, plan)) if facts.status(stream).http_status != 403
    ]
    if unseen := facts.unseen(*readable):
        return unseen
    own = askable_pods(facts, name)
    if not own:
        if questions(facts):
            return unproven(Gap.NO_POD_TO_ASK)
        return unproven(Gap.NO_POD_TO_ASK)
    if not any(peers(facts, plan, name, daemonset) for daemonset in own):
        return unproven(Gap.NO_PEER)
    return None


def _probe_verdict(facts: Facts, name: str) -> Verdict:
    if PROBE in facts.cannot_ask:
        return unproven(Gap.PROBE_NOT_IN_A_LOOK)
    if is_windows(facts.node(name)):
        reason = "it needs Linux"
        return holds_unless([Problem(Why.NO_PROBE, reason, [Loss(Why.NO_PROBE.name, reason)])])
    return _verdict(facts.answer(PROBE, name), "the probe pod")


def _verdict(answer: Answer | None, who: str) -> Verdict:
    if answer is None:
        return unknown(f"{who} has not answered yet")
    if losses := [Loss(**each) for each in dicts(answer.data, "losses")]:
        return holds_unless(Problem(Why[each.why], each.seen, [each]) for each in losses)
    if not answer.ok:
        return unknown(answer.detail)
    if answer.data and answer.data.get("skipped"):
        return unproven(Gap.WORKS_ON_NO_NODE, notice=answer.detail)
    return Verdict(State.HOLDS, answer.detail, notice=text(answer.data, "warning"))


def _merged(problems: list[Problem]) -> Iterator[Problem]:
    """One problem for each reason, with all that was seen of it."""
    for why in Why:
        if losses := [loss for each in problems if each.reason is why for loss in each.subject]:
            yield Problem(why, ", and ".join(each.seen for each in losses), losses)
