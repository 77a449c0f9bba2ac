# SPDX-License-Identifier: GPL-3.0-or-later
"""Gives each Node of a run the holds that it should have. Nothing else in the gate writes to a Node."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

from .._checks.machine_config.pools import noted
from .._model.errors import ApiError
from .._model.facts import Answer
from .._model.finding import Finding, headline
from .._model.holds import CORDON, HOLD, HOLDING, has_own_cordon, is_at_least, is_held, is_still_starting, own_taint
from .._model.kinds import segment
from .._model.messages import Replied, Request
from .._model.nodes import is_cordoned
from .._model.objects import Obj, created, text
from .._model.result import Ending
from .._model.streams import NODES
from .._model.text import masked_line
from .._model.verdict import Verdict
from .._rules.conversations import Conversations, Pause, Steps, json_of, run_to_its_end
from .._rules.effect import Effect, EffectContext
from .._state.permissions import Halt
from .held_node import HeldNode, Standing
from .patches import CONTENT_TYPE, marks_of, patch
from .reporting import by_hand, failure_event, ordinary_pods

TRIES_AT_ONCE = 4  # of a patch that another writer got ahead of
LONGEST_PAUSE = 5.0
USUAL_WRITES = 10  # after so many, somebody is undoing them, and we slow down
MACHINE_API_TIME = 2.0  # within this it has put a Machine's own taint back
BINDING_TIME = 1.0  # a pod that the scheduler had chosen the node for is bound within this
JUST_JOINED = 600.0  # for a node in service that is younger than this, the run was started too late
MOST_UNANSWERED = 2  # nodes at the end; the API server is then taken to be gone
_REQUEST = "patch nodes"


class Holder(Effect):
    purposes = (HOLDING,)

    def __init__(self, context: EffectContext) -> None:
        super().__init__(context)
        self.nodes: dict[str, HeldNode] = {}
        self.announce: Callable[[str, str, str], None] = lambda name, what, detail: None
        self._conversations = Conversations(self.source)
        self._in_service: set[str] | None = None  # the uids of the Nodes that were, when the run first saw them
        self._may_be_cordoned: dict[str, bool] = {}
        self._to_judge: set[str] = set()
        self._has_ended = False

    @property
    def next_due(self) -> float:
        retries = (each.next_try for each in self.nodes.values() if each.next_try > self.facts.elapsed)
        return min(self._conversations.next_due, min(retries, default=math.inf))

    def node(self, name: str) -> Obj:
        """As the watch shows it, or as our own patch left it where the watch has yet to bring that."""
        seen = self.facts.node(name)
        return self.nodes[name].written if seen and not self._has_seen_own_patch(name) else seen

    def may_hold(self, node: Obj) -> bool:
        return self.plan.hold and text(node, "metadata", "uid") not in (self._in_service or ())

    def after_judging(self, name: str, verdicts: Mapping[str, Verdict]) -> None:
        """The machine config daemon lifts any cordon, when it first runs and after each update."""
        config, node = verdicts.get("machine_config"), self.facts.node(name)
        if self.plan.hold and not (config and config.is_unknown):
            is_done = noted(node, "desiredDrain") == noted(node, "lastAppliedDrain")
            self._may_be_cordoned[name] = is_done and not (config and config.fails)

    def send_due(self) -> None:
        self._note_who_is_in_service()
        self._conversations.resume_due()

    def take(self, replied: Replied) -> set[str]:
        self._conversations.take(replied)
        changed, self._to_judge = self._to_judge, set()
        return changed

    def turn(self, outcomes: Mapping[str, Ending | None]) -> None:
        """Takes how each node's wait stands, once the nodes have been judged on all news."""
        self._note_who_is_in_service()
        for name, outcome in outcomes.items() if self._in_service is not None else ():
            if held := self._held_node(name):
                self._note_outcome(name, held, outcome)
                # Each step of a release is judged before the next is taken.
                is_due = held.standing is not Standing.PROVEN or self._has_seen_own_patch(name)
                is_free = name not in self._conversations and held.next_try <= self.facts.elapsed
                if is_due and is_free and self._patch_for(held, self.node(name)):
                    self._conversations.start(name, self._write(name, held))

    def release(self, name: str) -> None:
        """For a node that has passed, and whose every proof is fresh."""
        if name in self.nodes:
            self.nodes[name].standing = Standing.PROVEN

    def is_released(self, name: str) -> bool:
        """Whether the facts show the node without its holds. True in a run that lifts none."""
        held = self.nodes.get(name)
        if not held:
            return not self.plan.holds
        may_come_back = held.lifted - {HOLD, CORDON} and self.facts.elapsed < held.written_at + MACHINE_API_TIME
        is_busy = name in self._conversations or (HOLDING, name) in self._conversations
        is_seen = held.standing is Standing.PROVEN and self._has_seen_own_patch(name)
        return is_seen and not (may_come_back or is_busy or self._patch_for(held, self.facts.node(name)))

    def awaits_cause(self, name: str) -> bool:
        return name in self.nodes and self.nodes[name].is_ours_to_hold and not self.nodes[name].cause

    def explain(self, name: str, root: Finding) -> None:
        """For a node that has failed. The first cause stands."""
        if self.awaits_cause(name):
            self.nodes[name].cause, self.nodes[name].failed_at = headline([root], []), self.facts.now

    def end(self, not_passed: set[str]) -> None:
        """No turn will follow. These are to stay held, and so is each node whose release is not done."""
        for name, held in self.nodes.items() if not self._has_ended else ():
            if name in not_passed or not self.is_released(name):
                held.standing = Standing.FAILED
        self._has_ended = True

    def clean_up(self) -> None:
        unanswered = 0
        for name, held in self.nodes.items():
            if held.standing is Standing.FAILED and self.facts.node(name) and unanswered < MOST_UNANSWERED:
                error = run_to_its_end(self.source, self._finish(name, held))
                unanswered = unanswered + 1 if error and not error.status else 0

    def _note_who_is_in_service(self) -> None:
        if self.plan.holds and self._in_service is None and not self.facts.unseen(NODES):
            nodes = self.facts.all(NODES).values()
            self._in_service = {
                text(node, "metadata", "uid") for node in nodes if not is_held(node) and not is_still_starting(node)
            }

    def _held_node(self, name: str) -> HeldNode | None:
        node = self.facts.node(name)
        if not node:
            return None
        uid = text(node, "metadata", "uid")
        if name not in self.nodes or self.nodes[name].uid != uid:
            self._conversations.cancel(name)
            self.facts.set_answer(HOLDING, name, None)
            held = self.nodes[name] = HeldNode(uid, self.may_hold(node))
            if self.plan.hold and not held.is_ours_to_hold and self.facts.now - (created(node) or 0.0) < JUST_JOINED:
                self._note_lateness(name, held, 0.0)
        return self.nodes[name]

    def _note_outcome(self, name: str, held: HeldNode, outcome: Ending | None) -> None:
        if outcome is not Ending.PASSED:
            held.standing = Standing.FAILED if outcome else Standing.AWAITED
        held.may_be_cordoned = self._may_be_cordoned.get(name, False)
        if own_taint(self.node(name)).get("effect") != "PreferNoSchedule":
            held.cordoned_at = None
        elif held.cordoned_at is None:
            held.cordoned_at = self.facts.elapsed

    def _has_seen_own_patch(self, name: str) -> bool:
        written = self.nodes[name].written if name in self.nodes else {}
        return is_at_least(self.facts.node(name), text(written, "metadata", "resourceVersion"))

    def _patch_for(self, held: HeldNode, node: Obj) -> list[Obj]:
        return patch(node, marks_of(node, self.plan.holds), held.wanted(self.facts, self.plan, node))

    def _write(self, name: str, held: HeldNode) -> Steps[None]:
        error, now = (yield from self._patch(name, held, self.node(name))), self.facts.elapsed
        self._to_judge.add(name)
        if error:
            held.failures += 1
            held.next_try = now + max(min(0.1 * 2 ** min(held.failures, 10), LONGEST_PAUSE), error.retry_after)
            if error.from_api and "webhook" not in error.message and self.permissions.is_hopeless(_REQUEST, error, now):
                raise Halt(_REQUEST, error)
        else:
            held.failures, held.next_try = 0, now + (LONGEST_PAUSE if held.writes > USUAL_WRITES else 0.0)
            self.permissions.granted(_REQUEST)
            yield from self._send_event(name, held)

    def _finish(self, name: str, held: HeldNode) -> Steps[ApiError | None]:
        node = self.node(name)
        if name in self._conversations:  # a request is on its way, and nobody will take its reply
            self._conversations.cancel(name)
            held.writes += 1
            (replied,) = yield [Request(HOLDING, name, _path(name))]
            node = json_of(replied) or node
        for _ in range(TRIES_AT_ONCE):  # no later turn will try again
            error = yield from self._patch(name, held, node)
            if not error or error.status < 500:
                break
        return error or (yield from self._send_event(name, held))

    def _send_event(self, name: str, held: HeldNode) -> Steps[ApiError | None]:
        if held.has_event or not held.is_explained:
            return None
        (replied,) = yield [failure_event(self.facts, name, held)]
        held.has_event = not replied.error or bool(replied.error.status)
        return replied.error

    def _patch(self, name: str, held: HeldNode, node: Obj) -> Steps[ApiError | None]:
        error = None
        for _ in range(TRIES_AT_ONCE):
            before, after = marks_of(node, self.plan.holds), held.wanted(self.facts, self.plan, node)
            if text(node, "metadata", "uid") != held.uid:
                return None
            has_cause = bool(held.cause)
            if not (steps := patch(node, before, after)):  # as after a patch whose reply was lost
                held.is_explained = has_cause
                return None
            held.note_attempt(self.plan, node, after)
            (replied,) = yield [Request(HOLDING, name, _path(name), method="PATCH", body=steps, headers=CONTENT_TYPE)]
            if not (error := replied.error):
                self._note_patch(name, held, node, json_of(replied))
                held.is_explained = has_cause
                return None
            held.writes += error.status == 0  # it may have been applied all the same
            if error.status not in (409, 422):
                break
            (replied,) = yield [Request(HOLDING, name, _path(name))]
            if not (node := json_of(replied)):
                break
        if error:
            self.facts.set_answer(HOLDING, name, Answer(False, masked_line(error.message), self.facts.elapsed))
        return error

    def _note_patch(self, name: str, held: HeldNode, before: Obj, after: Obj) -> None:
        was_open = not (is_held(before) or is_cordoned(before) or is_still_starting(after) or HOLD in held.lifted)
        held.note_patch(self.plan, before, after, self.facts.elapsed)
        data = {"lifted": sorted(held.lifted), "version": text(after, "metadata", "resourceVersion")}
        self.facts.set_answer(HOLDING, name, Answer(True, "", self.facts.elapsed, data))
        if is_held(after) and own_taint(after) != own_taint(before):
            what = "cordoned while its DaemonSets start" if has_own_cordon(after) else "held"
            self.announce(name, what, f"to release it by hand: {by_hand(self.facts, after)}")
        elif held.standing is Standing.PROVEN and not self._patch_for(held, after):
            self.announce(name, "released", "")
        if was_open and is_held(after):
            self._note_lateness(name, held, BINDING_TIME)

    def _note_lateness(self, name: str, held: HeldNode, after: float) -> None:
        def ask() -> Steps[None]:
            yield Pause(after)
            held.early_pods = yield from ordinary_pods(name)

        held.is_late, held.early_pods = True, None
        self._conversations.start((HOLDING, name), ask())


def _path(name: str) -> str:
    return f"/api/v1/nodes/{segment(name)}"
