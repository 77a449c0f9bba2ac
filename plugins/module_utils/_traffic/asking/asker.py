# SPDX-License-Identifier: GPL-3.0-or-later
"""Has the API server ask a pod that the node already has. Peers are asked only where the node does not answer."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from ..._checks.peers import peers_to_try
from ..._model.gaps import Gap
from ..._model.messages import Replied
from ..._model.nodes import is_control_plane
from ..._model.objects import key_of, text
from ..._rules.conversations import SharedResults, Steps
from ..._rules.effect import EffectContext
from ..losses import TO_THE_NODE, Aspect
from ..trial import TRAFFIC, Trial
from ..trial_effect import TrialEffect
from . import comparison
from .comparison import Subject, Witnesses, aspects_of, has_large_body, not_asked
from .odds import chance_of_luck
from .questions import Question, Reply, askable_pods, classify, is_answer, questions
from .requests import FIRST_TRY, SECOND_TRY, for_no_pod, for_the_version, full, reaches_the_api_server


class TrafficAsker(TrialEffect):
    purposes = (TRAFFIC,)

    def __init__(self, context: EffectContext) -> None:
        super().__init__(context)
        self._replies_of_peers: SharedResults[Replied] = SharedResults(self.conversations, self.now)

    def applies_to(self, name: str) -> bool:
        return bool(askable_pods(self.facts, name))

    def conditions(self, name: str) -> Hashable:
        pods = askable_pods(self.facts, name).values()
        return super().conditions(name), tuple((key_of(pod), text(pod, "status", "podIP")) for pod in pods)

    def run_trial(self, name: str) -> Steps[Trial]:
        began, pods = self.now(), {key: key_of(pod) for key, pod in askable_pods(self.facts, name).items()}
        possible = [each for each in questions(self.facts) if each.daemonset in pods]
        if not possible:
            return Trial(gap=Gap.NO_POD_TO_ASK)
        # An answer to this one proves all that any could.
        first = self._subject(name, pods, possible[0])
        if first.question.brings_certificates and (proof := (yield from comparison.ask_alone(first))):
            return proof
        usable = yield from _questions_that_get_through(possible)
        if isinstance(usable, Trial):
            return usable
        own = dict(zip(usable, (yield [full(each, pods[each.daemonset], FIRST_TRY) for each in usable])))
        unanswered = [each for each in usable if not is_answer(own[each])]
        heard = yield from self._ask_peers(name, unanswered, began)
        if busy := next(filter(comparison.is_busy, (*own.values(), *heard.values())), None):
            return not_asked(busy)
        if all(classify(each.error) in (Reply.NOT_ASKED, Reply.DENIED) for each in own.values()):
            return not_asked(own[usable[0]])
        return (yield from self._try_the_best(name, pods, own, heard))

    def _try_the_best(
        self,
        name: str,
        pods: dict[str, str],
        own: dict[Question, Replied],
        heard: dict[tuple[Question, str], Replied],
    ) -> Steps[Trial]:
        """Of the questions that the node or a peer answers, those that prove most."""
        witnesses = {each: self._witnesses(name, each, heard) for each in own}
        proves = {
            each: aspects_of(each, witnesses[each].reply_is_large or has_large_body([own[each]]))
            for each in own
            if is_answer(own[each]) or witnesses[each].pods
        }
        has_peers = any(self._pods_of_peers(name, each) for each in own)
        so_far = Trial(
            gap=Gap.WORKS_ON_NO_NODE if has_peers else Gap.NO_PEER, detail=str(next(iter(own.values())).error)
        )
        has_new_route = False
        for question in sorted(proves, key=lambda each: (-len(proves[each]), not each.new_connection)):
            if proves[question] <= so_far.proven and (has_new_route or not question.new_connection):
                continue
            subject = self._subject(name, pods, question)
            trial = (yield from comparison.ask_alone(subject)) if is_answer(own[question]) else None
            if trial is None:
                chosen = witnesses[question] if witnesses[question].pods else self._any_workers(name, question)
                trial = yield from comparison.compare(subject, chosen)
            if trial.losses:
                return (yield from self._described(name, subject, trial))
            if trial.proven:
                so_far = trial._replace(proven=trial.proven | so_far.proven)
                has_new_route |= question.new_connection
            elif trial.gap is not Gap.WORKS_ON_NO_NODE:
                return trial
        return so_far

    def _subject(self, name: str, pods: dict[str, str], question: Question) -> Subject:
        earlier = self.last_trial(name)
        has_failed = bool(earlier and earlier.losses)
        return Subject(pods[question.daemonset], question, chance_of_luck(self.facts, name), has_failed)

    def _pods_of_peers(self, name: str, question: Question) -> dict[str, str]:
        def pod_on(other: str) -> str:
            return key_of(askable_pods(self.facts, other).get(question.daemonset))

        return {other: pod_on(other) for other in peers_to_try(self.facts, name, pod_on)}

    def _ask_peers(
        self, name: str, asked: Iterable[Question], since: float
    ) -> Steps[dict[tuple[Question, str], Replied]]:
        """Each reply by its question and the peer's name."""
        wanted = {
            (question, other): _ask_once(question, pod)
            for question in asked
            for other, pod in self._pods_of_peers(name, question).items()
        }
        return (yield from self._replies_of_peers.gather(wanted, since))

    def _witnesses(self, name: str, question: Question, heard: dict[tuple[Question, str], Replied]) -> Witnesses:
        """Workers that answered, or else two masters that did."""
        pods = self._pods_of_peers(name, question)
        answers = {other: each for other in pods if (each := heard.get((question, other))) and is_answer(each)}
        masters = [other for other in answers if is_control_plane(self.facts.node(other))]
        workers = [other for other in answers if other not in masters]
        chosen = workers or (masters if len(masters) >= 2 else [])
        return Witnesses({other: pods[other] for other in chosen[:2]}, not workers, has_large_body(answers.values()))

    def _any_workers(self, name: str, question: Question) -> Witnesses:
        """For a node that answered once, so that no peer was asked."""
        pods = self._pods_of_peers(name, question).items()
        return Witnesses({other: pod for other, pod in pods if not is_control_plane(self.facts.node(other))})

    def _described(self, name: str, subject: Subject, trial: Trial) -> Steps[Trial]:
        """With the cluster's settings, and the size that still passes."""
        (loss,) = yield from self.with_settings(trial.losses)
        if loss.direction == TO_THE_NODE:
            earlier = self.last_trial(name) or Trial()
            known = [each.passes for each in earlier.losses if each.aspect is Aspect.FULL_SIZE_TO and each.passes]
            if not known:  # the verdict need not wait for the size
                self.record(name, trial._replace(losses=(loss,)))
            loss = loss._replace(passes=known[0] if known else (yield from comparison.largest_packet_to(subject)))
        return trial._replace(losses=(loss,))


def _ask_once(question: Question, pod: str) -> Steps[Replied]:
    (replied,) = yield [full(question, pod, SECOND_TRY)]
    return replied


def _questions_that_get_through(possible: list[Question]) -> Steps[list[Question] | Trial]:
    """A gateway before the API server may refuse an upgrade or large headers, and answer in the pod's place."""
    small = [each._replace(padded=False) for each in possible]
    for asked in (possible, small):
        version, *controls = yield [for_the_version(), *map(for_no_pod, asked)]
        for each in controls:
            is_the_servers_word = each.error and (each.error.from_api or each.error.status == 429)
            if is_the_servers_word and not reaches_the_api_server(each):
                return not_asked(each)
        if usable := [question for question, each in zip(asked, controls) if reaches_the_api_server(each)]:
            return usable
        if version.error and not (version.error.from_api and version.error.status in (403, 404)):
            return Trial(detail=f"its pod could not be asked: {version.error}")
    return Trial(gap=Gap.GATEWAY, detail=str(controls[0].error or "HTTP 200"))
