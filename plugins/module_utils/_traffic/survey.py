# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds out, once for all nodes, which questions the pods of older nodes answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from .._rules.conversations import Conversations, Pause, Steps
from .questions import FULL_SIZE, Question, Reply, classify
from .requests import FIRST_TRY, SECOND_TRY, control, full, is_up

MOST_REFUSALS = 4  # as by a proxy in front of the API server that lets no upgrade through


class Survey:
    def __init__(self, conversations: Conversations, on_denial: Callable[[], None]) -> None:
        self._conversations, self._on_denial = conversations, on_denial
        self._reply_is_large: dict[Question, bool] = {}  # for each question that was answered
        self._unanswered: dict[tuple[Question, tuple[str, ...]], str] = {}  # with these pods, and what came instead

    def begin(self, question: Question, pods: tuple[str, ...]) -> None:
        if not self.knows(question, pods) and (question, pods) not in self._conversations:
            self._conversations.start((question, pods), self._ask(question, pods))

    def knows(self, question: Question, pods: tuple[str, ...]) -> bool:
        return question in self._reply_is_large or (question, pods) in self._unanswered

    def best(self, questions: Iterable[Question]) -> Question | None:
        answered = (each for each in questions if each in self._reply_is_large)
        return max(answered, key=self.gets_large_reply, default=None)

    def gets_large_reply(self, question: Question | None) -> bool:
        return question is not None and self._reply_is_large.get(question, False)

    def why_unanswered(self, question: Question, pods: tuple[str, ...]) -> str:
        return self._unanswered.get((question, pods), "no answer in time")

    def _ask(self, question: Question, pods: tuple[str, ...]) -> Steps[None]:
        requests = [full(question, pod, FIRST_TRY) for pod in pods]
        refusals = 0
        while True:
            replies = yield requests
            errors = [each.error for each in replies[: len(pods)] if each.error]
            kinds = [classify(each.error) for each in replies[: len(pods)]]
            if Reply.ANSWERED in kinds:
                size = max(len(each.body) for each in replies[: len(pods)])
                self._reply_is_large[question] = question.new_connection or size >= FULL_SIZE
                return
            if Reply.DENIED in kinds:
                self._on_denial()
                return
            # Only an API server that is up and not busy shows that the question itself fails.
            counts = len(replies) > len(pods) and is_up(replies[-1]) and all(each.status != 429 for each in errors)
            if counts:
                refusals += 1
            is_certain = Reply.SILENCE not in kinds and Reply.NOT_ASKED not in kinds
            if is_certain or (counts and (Reply.NOT_ASKED not in kinds or refusals >= MOST_REFUSALS)):
                self._unanswered[question, pods] = errors[0].message
                return
            if Reply.NOT_ASKED in kinds:
                yield Pause(max(1.0, *(each.retry_after for each in errors)))
            requests = [*(full(question, pod, SECOND_TRY) for pod in pods), control()]
