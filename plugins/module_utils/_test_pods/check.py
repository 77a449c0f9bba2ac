# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `test_pods`: the user's own pods have succeeded on the node."""

from __future__ import annotations

from collections.abc import Iterator
from enum import auto
from typing import NamedTuple

from .._model.facts import Answer, Facts
from .._model.finding import Finding, Outlook, Rank, Stage
from .._model.gaps import Gap
from .._model.plan import Plan
from .._model.text import one_line
from .._model.verdict import HOLDS, Problem, Reason, Verdict, fails, unknown, unproven
from .._rules.case import Case
from .._rules.registry import Needs, Right, Role, cause, check

CHECK = "test_pods"  # also the purpose of its requests, and the question under which Facts keeps a node's Progress
QUOTED_LINES, LONGEST_QUOTE = 3, 300
_TO_TEST = "For test_pods: to run them, and to remove them and what a killed run has left."
_NEEDS = Needs(
    rights=(
        *(Right(verb, "", "namespaces", _TO_TEST, (Role.HOLD,)) for verb in ("list", "create", "delete")),
        *(Right(verb, "", "pods", _TO_TEST, (Role.HOLD,)) for verb in ("get", "list", "create", "delete")),
    )
)


class Why(Reason):
    TEST_POD_RUNNING = auto()  # the subject of both is the Progress
    TEST_POD_FAILED = auto()


class Progress(NamedTuple):
    """How far a node has come through the pods, which run one after another."""

    succeeded: int = 0
    pod: str = ""  # the name of the one that has yet to succeed; empty once all have
    state: str = ""  # what it does or did, as the end of a sentence
    log: str = ""  # before it has started, its last warning
    has_started: bool = False
    has_failed: bool = False

    def as_answer(self, now: float) -> Answer:
        return Answer(not self.pod, "", now, self._asdict())

    @classmethod
    def of(cls, facts: Facts, name: str) -> Progress | None:
        answer = facts.answer(CHECK, name)
        return cls(**answer.data) if answer else None


def _steps(facts: Facts, plan: Plan, name: str) -> Iterator[str]:
    progress = Progress.of(facts, name) or Progress()
    yield from (f"the test pod {each.name} succeeded" for each in plan.test_pods[: progress.succeeded])
    if progress.has_started:
        yield f"the test pod {progress.pod} started"


@check(
    CHECK,
    80,
    "With `test_pods`: each of [those pods](holding.md#test-pods) has succeeded on the node since it last booted.",
    needs=_NEEDS,
    only_if=lambda plan: plan.test_pods,
    steps=_steps,
)
def users_pods_succeed(facts: Facts, plan: Plan, name: str) -> Verdict:
    progress = Progress.of(facts, name)
    if progress is None:
        return (
            unproven(Gap.PROBE_NOT_IN_A_LOOK) if facts.is_one_look else unknown("they run once the other checks hold")
        )
    if not progress.pod:
        return HOLDS
    why = Why.TEST_POD_FAILED if progress.has_failed else Why.TEST_POD_RUNNING
    return fails(why, f"the test pod {progress.pod} {progress.state}", progress)


@cause(
    "test-pod-failed",
    Rank(Stage.TRAFFIC, 70),
    Why.TEST_POD_RUNNING,
    Why.TEST_POD_FAILED,
    means="One of `test_pods` failed on the node, could not start, or had not ended. The message quotes its log.",
    advice="Read the log in the evidence, and try the pod on a healthy node.",
)
def users_pod_failed(case: Case, problem: Problem) -> Iterator[Finding]:
    progress: Progress = problem.subject
    last_lines = " | ".join(one_line(line, LONGEST_QUOTE) for line in progress.log.splitlines()[-QUOTED_LINES:])
    ended = Outlook.LASTING if progress.has_started else Outlook.MAY_HEAL
    yield Finding(
        problem.message,
        evidence=progress.log,
        quote=last_lines if len(last_lines) <= LONGEST_QUOTE else f"...{last_lines[-LONGEST_QUOTE:]}",
        topic=progress.pod,
        outlook=ended if progress.has_failed else Outlook.NORMAL,
    )
