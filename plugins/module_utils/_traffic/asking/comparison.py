# SPDX-License-Identifier: GPL-3.0-or-later
"""Puts one question to a node and to its peers side by side, until it is clear whose fault the silence is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..._model.gaps import Gap
from ..._model.messages import Replied
from ..._rules.conversations import Steps
from ..losses import FROM_THE_NODE, PACKET_SIZES, TO_THE_NODE, Aspect, Loss, Why, largest_passing
from ..trial import Trial
from .odds import Tally, answers_needed, is_beyond_luck, is_clearly_worse
from .questions import FULL_SIZE, Question, Reply, classify, is_answer
from .requests import FIRST_TRY, FULL_PADDING, SECOND_TRY, for_no_pod, full, reaches_the_api_server, short_reply

ROUNDS = (6, 24, 24, 24, 24)  # requests to each pod; all but the first are only for routes that vary
TRIES_OF_A_SIZE = 3
_LOST = (Reply.SILENCE, Reply.UNREACHED)


class Witnesses(NamedTuple):
    """Peers that a node is held against."""

    pods: Mapping[str, str]  # by node, as namespace/name
    are_masters: bool = False
    reply_is_large: bool = False

    def best(self, tallies: Mapping[str, Tally]) -> str:
        """An API server reaches the pods on its own host whatever is wrong. So two masters must both always answer."""
        if self.are_masters and any(each.answered < each.asked for each in tallies.values()):
            return ""
        return max((node for node in tallies if tallies[node].answered), key=tallies.__getitem__, default="")


class Subject(NamedTuple):
    pod: str
    question: Question
    chance_of_luck: float
    has_failed: bool  # it is then tried again and again, so luck gets many chances

    @property
    def answers_needed(self) -> int:
        return answers_needed(self.chance_of_luck) * (2 if self.has_failed else 1)


def ask_alone(subject: Subject) -> Steps[Trial | None]:
    """The proof, if the pod answers every time."""
    asking = [full(subject.question, subject.pod, FIRST_TRY) for _ in range(subject.answers_needed)]
    control, *replies = yield [for_no_pod(subject.question), *asking]
    is_proof = reaches_the_api_server(control) and all(map(is_answer, replies))
    return _proof(subject.question, replies) if is_proof else None


def compare(subject: Subject, witnesses: Witnesses) -> Steps[Trial]:
    question, own, theirs = subject.question, Tally(), dict.fromkeys(witnesses.pods, Tally())
    heard: list[Replied] = []
    for size in ROUNDS:
        pods = [subject.pod, *witnesses.pods.values()]
        sizes = [short_reply(question, subject.pod, each) for each in (0, FULL_PADDING) for _ in range(TRIES_OF_A_SIZE)]
        asking = [full(question, pod, SECOND_TRY) for _ in range(size) for pod in pods]
        control, *replies = yield [for_no_pod(question), *sizes, *asking]
        by_size, ours = replies[: len(sizes)], replies[len(sizes) :: len(pods)]
        if not reaches_the_api_server(control):
            return not_asked(control)
        if turned_away := next(filter(_was_turned_away, [*ours, *by_size]), None):
            return not_asked(turned_away)
        if all(classify(each.error) is Reply.NOT_ASKED for each in ours):
            return not_asked(ours[0])
        own, heard = own.plus([is_answer(each) for each in ours]), [*heard, *filter(is_answer, ours)]
        for position, node in enumerate(witnesses.pods, len(sizes) + 1):
            if busy := next(filter(is_busy, replies[position :: len(pods)]), None):
                return not_asked(busy)
            theirs[node] = theirs[node].plus([is_answer(each) for each in replies[position :: len(pods)]])
        best = witnesses.best(theirs)
        if own.answered == own.asked >= subject.answers_needed:
            return _proof(question, heard)
        if best and is_clearly_worse(own, theirs[best]):
            return _loss(subject, best, witnesses.reply_is_large, ours, by_size)
        if not own.answered and not best:
            return Trial(gap=Gap.WORKS_ON_NO_NODE, detail=str(ours[0].error))
    if is_beyond_luck(own, subject.chance_of_luck):
        return _proof(question, heard)
    return Trial(gap=Gap.ROUTE_VARIES, detail=f"its pod answered {own.answered} of {own.asked} requests")


def largest_packet_to(subject: Subject) -> Steps[int]:
    replies = yield [short_reply(subject.question, subject.pod, size) for size in PACKET_SIZES]
    return largest_passing({size for size, each in zip(PACKET_SIZES, replies) if classify(each.error) not in _LOST})


def not_asked(replied: Replied) -> Trial:
    if classify(replied.error) is Reply.DENIED:
        return Trial(gap=Gap.NO_RIGHT_TO_PODS)
    return Trial(detail=f"its pod could not be asked: {replied.error or 'a gateway answered'}")


def aspects_of(question: Question, reply_is_large: bool) -> frozenset[Aspect]:
    """What an answer proves."""
    shown = {
        Aspect.REACH: True,
        Aspect.FULL_SIZE_TO: question.padded,
        Aspect.FULL_SIZE_FROM: question.brings_certificates or reply_is_large,
    }
    return frozenset(aspect for aspect, is_shown in shown.items() if is_shown)


def has_large_body(replies: Iterable[Replied]) -> bool:
    return any(len(each.body) >= FULL_SIZE for each in replies)


def _proof(question: Question, answers: list[Replied]) -> Trial:
    return Trial(aspects_of(question, has_large_body(answers)), gap=None if question.padded else Gap.GATEWAY)


def is_busy(replied: Replied) -> bool:
    """The API server did not ask, so this is no sign that the question fails on a peer too."""
    return bool(replied.error and replied.error.status == 429)


def _was_turned_away(replied: Replied) -> bool:
    """By the API server, and in words. It also hangs up without any, where a pod's reply breaks off."""
    return bool(replied.error and replied.error.status) and classify(replied.error) in (Reply.NOT_ASKED, Reply.DENIED)


def _loss(subject: Subject, peer: str, reply_is_large: bool, ours: list[Replied], by_size: list[Replied]) -> Trial:
    """Requests of two sizes with a short reply tell a blocked network from an MTU, and give the direction."""
    is_lost = [classify(each.error) in _LOST for each in by_size]
    small_pass, large_are_lost = not any(is_lost[:TRIES_OF_A_SIZE]), all(is_lost[TRIES_OF_A_SIZE:])
    error = next((each.error for each in ours if not is_answer(each)), None)
    pod, but = subject.pod, f"while the one on {peer} does"
    if small_pass and large_are_lost:
        seen = f"{pod} answers a small request of the API server and no large one, {but}"
        return Trial(frozenset({Aspect.REACH}), (Loss(Why.TOO_LARGE.name, seen, TO_THE_NODE),))
    if small_pass and classify(error) in _LOST and (reply_is_large or subject.question.brings_certificates):
        seen = f"{pod} gets a short reply through to the API server and no long one, {but}"
        return Trial(frozenset({Aspect.REACH}), (Loss(Why.TOO_LARGE.name, seen, FROM_THE_NODE),))
    # Go's errors end with their cause.
    said = f" ({error.message.rpartition(': ')[2]})" if error and not error.timed_out else ""
    seen = f"towards the node, the API server gets no answer from {pod}{said}, {but}"
    return Trial(losses=(Loss(Why.BLOCKED.name, seen),))
