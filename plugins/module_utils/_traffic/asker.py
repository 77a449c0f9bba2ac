# SPDX-License-Identifier: GPL-3.0-or-later
"""Has the API server ask a pod that each node already has. A healthy node costs two requests at most."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import count

from .._model.facts import Answer
from .._model.messages import Replied
from .._model.objects import key_of, text
from .._rules.conversations import Pause, Steps, Until
from .._rules.effect import Surroundings
from .check import TRAFFIC, why_not_asked
from .losses import FROM_THE_NODE, PACKET_SIZES, TO_THE_NODE, Loss, Why, largest_passing
from .questions import FULL_SIZE, Question, Reply, askable_pods, classify, may_be_a_gateways, peers, questions
from .requests import FIRST_TRY, FULL_PADDING, SECOND_TRY, control, full, is_up, short_reply
from .survey import Survey
from .trials import LONGEST_PAUSE, TrafficEffect

FRESH_FOR = 5.0  # an older answer is asked for again before the run returns with a pass
MOST_DOUBTS = 2  # so often, neither the node nor an older one answers before the question is dropped
_LOST = (Reply.SILENCE, Reply.UNREACHED)


class TrafficAsker(TrafficEffect):
    purposes = (TRAFFIC,)

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self._survey = Survey(self.conversations, self._is_denied)

    @property
    def awaits_answers(self) -> bool:
        return any(name in self.conversations for name in self.facts.subjects)

    def applies_to(self, name: str) -> bool:
        return why_not_asked(self.facts, self.plan, name) is None

    def circumstances(self, name: str) -> Hashable:
        pods = askable_pods(self.facts, name).values()
        return super().circumstances(name), tuple((key_of(pod), text(pod, "status", "podIP")) for pod in pods)

    def confirms(self, name: str, held_since: float, as_of: float) -> bool:
        answer = self.facts.answer(TRAFFIC, name)
        if answer is None or answer.data.get("skipped") or not self.applies_to(name):
            return True
        return answer.ok and answer.asked_at >= as_of - FRESH_FOR

    def ask_again(self, name: str) -> None:
        if name not in self.conversations:
            self.conversations.start(name, self.examine(name))

    def examine(self, name: str) -> Steps[None]:
        doubts: list[Question] = []
        question = None
        for attempt in count():
            # A node that has failed must answer, whatever becomes of the older ones.
            if question is None or not self._has_losses(name):
                question = yield from self._choose(name, doubts)
            if question is None or (yield from self._try(name, question, doubts)):
                return
            if not self.waits and self._has_losses(name):
                return
            yield Pause(min(0.25 * 2 ** min(attempt, 10), LONGEST_PAUSE))

    def _has_losses(self, name: str) -> bool:
        answer = self.facts.answer(TRAFFIC, name)
        return bool(answer and answer.data.get("losses"))

    def _choose(self, name: str, doubts: list[Question]) -> Steps[Question | None]:
        """The question that proves most, of those that older nodes answer. Without one, the node is skipped."""
        survey, own = self._survey, askable_pods(self.facts, name)
        possible = [each for each in questions(self.facts) if each.daemonset in own]
        older = {each: tuple(peers(self.facts, self.plan, name, each.daemonset).values()) for each in possible}
        open_ones = [each for each in possible if older[each] and doubts.count(each) < MOST_DOUBTS]

        def is_decided() -> bool:
            if TRAFFIC in self.facts.cannot_ask or survey.gets_large_reply(survey.best(open_ones)):
                return True
            return all(survey.knows(each, older[each]) for each in open_ones)

        if not is_decided():
            for each in open_ones:
                survey.begin(each, older[each])
            yield Until(is_decided)
        if TRAFFIC in self.facts.cannot_ask:
            return None
        if best := survey.best(open_ones):
            return best
        said = survey.why_unanswered(open_ones[0], older[open_ones[0]]) if open_ones else "no answer in time"
        why = "the API server gets no answer from the pods of older nodes either"
        data = {"skipped": True, "warning": f"`traffic` is not checked: {why}; `probe_pod` does without that"}
        self.record(name, Answer(True, f"{why} ({said})", self.facts.elapsed, data))
        return None

    def _try(self, name: str, question: Question, doubts: list[Question]) -> Steps[bool]:
        """True once there is nothing left to ask."""
        pod, asked_at = key_of(askable_pods(self.facts, name).get(question.daemonset)), self.facts.elapsed
        (first,) = yield [full(question, pod, FIRST_TRY)]
        is_settled = None if may_be_a_gateways(first.error) else self._settled_by(first, name, question, asked_at)
        if is_settled is not None:
            return is_settled
        # Once more, so that one lost packet fails nobody; beside older nodes, and beside questions with short replies.
        older, asked_at = peers(self.facts, self.plan, name, question.daemonset), self.facts.elapsed
        own, again, small, large, *others = yield [
            control(),
            full(question, pod, SECOND_TRY),
            short_reply(question, pod, 0),
            short_reply(question, pod, FULL_PADDING),
            *(full(question, each, SECOND_TRY) for each in older.values()),
        ]
        if may_be_a_gateways(again.error) and not is_up(own):
            return self._could_not_ask(name, own)
        if (is_settled := self._settled_by(again, name, question, asked_at)) is not None:
            return is_settled
        if not is_up(own):
            return self._could_not_ask(name, own)
        if turned_away := [each for each in (small, large) if _was_turned_away(each)]:
            return self._could_not_ask(name, turned_away[0])
        answering = [node for node, each in zip(older, others) if classify(each.error) is Reply.ANSWERED]
        if not answering:
            if all(classify(each.error) is not Reply.NOT_ASKED for each in others):
                doubts.append(question)
            return False
        doubts.clear()
        yield from self._note_loss(name, question, pod, answering[0], (again, small, large))
        return False

    def _settled_by(self, replied: Replied, name: str, question: Question, asked_at: float) -> bool | None:
        """None where the node did not answer, and False where it was not asked."""
        kind = classify(replied.error)
        if kind is Reply.ANSWERED:
            data = {"pod": replied.request.subject}
            if not question.new_connection and len(replied.body) < FULL_SIZE:
                data["warning"] = "full-size packets from the node were not tried, since no pod gives a long reply"
            self.record(name, Answer(True, "", asked_at, data))
        elif kind is Reply.DENIED:
            self._is_denied()
        else:
            return self._could_not_ask(name, replied) if kind is Reply.NOT_ASKED else None
        return True

    def _could_not_ask(self, name: str, replied: Replied) -> bool:
        """Keeps the reason, in case the wait ends so. What is already known of the node stands."""
        if replied.error and self.facts.answer(TRAFFIC, name) is None:
            why = f"its pod could not be asked: {replied.error.message}"
            self.record(name, Answer(False, why, self.facts.elapsed, {}))
        return False

    def _note_loss(
        self, name: str, question: Question, pod: str, older: str, replies: tuple[Replied, Replied, Replied]
    ) -> Steps[None]:
        again, small, large = (classify(each.error) for each in replies)
        but = f"while the one on {older} does"
        if small not in _LOST and large in _LOST:
            seen = f"{pod} answers a small request of the API server and no large one, {but}"
            loss = Loss(Why.TOO_LARGE.name, seen, TO_THE_NODE)
        elif small not in _LOST and again in _LOST and self._survey.gets_large_reply(question):
            seen = f"{pod} gets a short reply through to the API server and no long one, {but}"
            loss = Loss(Why.TOO_LARGE.name, seen, FROM_THE_NODE)
        else:
            said = "" if again is Reply.SILENCE or not replies[0].error else f" ({_gist(replies[0].error.message)})"
            loss = Loss(Why.BLOCKED.name, f"towards the node, the API server gets no answer from {pod}{said}, {but}")
        known = self.facts.answer(TRAFFIC, name)
        if known and [each["seen"] for each in known.data.get("losses", ())] == [loss.seen]:
            return
        (loss,) = yield from self.with_settings([loss])
        self.record_losses(name, [loss])
        if loss.direction == TO_THE_NODE:
            sized = yield [short_reply(question, pod, size) for size in PACKET_SIZES]
            passed = {size for size, each in zip(PACKET_SIZES, sized) if classify(each.error) not in _LOST}
            self.record_losses(name, [loss._replace(passes=largest_passing(passed))])

    def _is_denied(self) -> None:
        self.give_up("the user may not get pods/proxy; apply the ClusterRoles of this release")


def _was_turned_away(replied: Replied) -> bool:
    """By the API server, and in words. It also hangs up without any, where a pod's reply breaks off."""
    return bool(replied.error and replied.error.status) and classify(replied.error) is Reply.NOT_ASKED


def _gist(message: str) -> str:
    """Go's errors end with their cause."""
    return message.rpartition(": ")[2]
