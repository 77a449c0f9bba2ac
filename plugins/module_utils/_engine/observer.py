# SPDX-License-Identifier: GPL-3.0-or-later
"""Keeps the facts in step with a source, and says whom each change concerns."""

from __future__ import annotations

import math
import re
from collections import defaultdict

from .._model.kinds import KINDS
from .._model.machines import dns_names, linked_node
from .._model.messages import Changed, Failed, Listed, Message, Recorded, Server, Source, Verified
from .._model.nodes import boot_id, has_fresh_lease
from .._model.objects import Obj, condition, describe_condition, dicts, dig, is_true, key_of, name_of, text
from .._model.operators import complaints
from .._model.plan import CLUSTER, Plan
from .._model.pods import is_serving
from .._model.streams import CURRENT, LEASES, OPERATORS, Stream, StreamStatus, Use, Visibility
from .._rulebook.rulebook import wanted_streams
from .._rules.effect import EVERYONE
from .._rules.registry import Trigger
from .._state.permissions import Halt, Permissions
from .._state.store import Store
from .._state.timeline import Timeline
from .lanes import Lane

# The nodes that have no trouble of their own. Others cannot pass by such a change, and are judged again soon anyway.
OTHERWISE_WELL = "+"


class Observer:
    def __init__(self, source: Source, plan: Plan, timeline: Timeline, watch: bool) -> None:
        self.facts = Store(timeline)
        self.facts.epoch = source.epoch
        self.permissions = Permissions()
        self.streams: dict[Stream, Use] = {}
        self.vital: list[Stream] = []
        self.verified: dict[Stream, float] = defaultdict(lambda: -math.inf)
        self.operator_lanes: dict[str, Lane] = defaultdict(Lane)
        self.missed_flips: set[str] = set()  # nodes whose Ready flipped and came back between two lists
        self._source, self._plan, self._timeline, self._watch = source, plan, timeline, watch
        self._keys: dict[Stream, set[str]] = defaultdict(set)

    @property
    def has_looked(self) -> bool:
        return all(stream in self.facts.statuses for stream in self.streams)

    @property
    def to_confirm(self) -> list[Stream]:
        """A check can do without pods that it may not list. Those that it does see must be fresh for a pass."""
        helpful = [each for each, use in self.streams.items() if use is Use.HELPFUL and each.kind == "pods"]
        return [*self.vital, *(each for each in helpful if self.facts.status(each) == CURRENT)]

    def lost(self) -> dict[Stream, StreamStatus]:
        return {stream: self.facts.status(stream) for stream in self.vital if self.facts.unseen(stream)}

    def follow(self, *occasions: Trigger) -> None:
        """Starts the streams that the rules now need."""
        wanted = wanted_streams(self.facts, self._plan, *occasions)
        for stream, use in wanted.items():
            if stream not in self.streams:
                self._timeline.flush()
                self._source.follow(stream, watch=use is not Use.ONCE and (self._watch or stream == LEASES))
        self.streams = {**dict.fromkeys(self.streams, Use.HELPFUL), **wanted}
        self.vital = [stream for stream, use in wanted.items() if use is Use.VITAL]

    def is_detail(self, message: Message) -> bool:
        """Whether it can make no check hold: an event, or a change that leaves a pod as ready as it was."""
        if not isinstance(message, Changed) or message.deleted or self._plan.require:
            return False
        kind = message.stream.kind
        old = self.facts.objects[kind].get(key_of(message.obj), {})
        return kind == "events" or (kind == "pods" and is_serving(old) == is_serving(message.obj))

    def apply(self, message: Listed | Changed | Failed | Verified | Server | Recorded) -> set[str]:
        """The nodes to judge again, or EVERYONE."""
        facts = self.facts
        if isinstance(message, Changed):
            return self._change(message.stream, key_of(message.obj), None if message.deleted else message.obj, True)
        if isinstance(message, Verified):
            self.verified[message.stream] = max(self.verified[message.stream], message.asked_at)
            return set()
        if isinstance(message, Listed):
            return self._replace(message)
        if isinstance(message, Failed):
            return self._lose(message)
        if isinstance(message, Server):
            facts.epoch, facts.api_names = message.epoch, facts.api_names | message.names
            facts.touch("server")
            self._timeline.add(facts.elapsed, "server", epoch=round(message.epoch, 3), names=sorted(facts.api_names))
        else:
            facts.from_files, facts.lists_are_whole = message.from_files, message.lists_are_whole
            for question, why in message.cannot_ask.items():
                facts.set_cannot_ask(question, why)
            facts.lease_moved.update(message.lease_moved)
            for (question, node), answer in message.answers.items():
                facts.set_answer(question, node, answer)
        return {EVERYONE}

    def _replace(self, listed: Listed) -> set[str]:
        stream, facts = listed.stream, self.facts
        polling = facts.status(stream) == CURRENT
        fresh = {key_of(obj): obj for obj in listed.objects}
        concerned: set[str] = set()
        for key in [*(self._keys[stream] - set(fresh)), *fresh]:
            if stream.kind == "nodes" and _ready_since(facts.node(key)) != _ready_since(fresh.get(key)):
                self.missed_flips.add(key)
            concerned |= self._change(stream, key, fresh.get(key), polling)
        self.permissions.granted(f"list {stream}")
        if polling:
            return concerned
        if stream == LEASES and self._watch:
            facts.leases_watched_since = facts.elapsed
        self._set_status(stream, CURRENT)
        return {stream.field.partition("=")[2]} if stream.kind == "nodepods" else {EVERYONE}

    def _lose(self, failed: Failed) -> set[str]:
        stream, error, before = failed.stream, failed.error, self.facts.status(failed.stream)
        may_lack = KINDS[stream.kind].optional or stream == LEASES
        state = Visibility.ABSENT if error.status == 404 and may_lack and not before.was_seen else Visibility.LOST
        if failed.never_held:
            state = Visibility.NEVER_HELD
        since = before.since if before.state is state else self.facts.elapsed
        self._set_status(stream, StreamStatus(state, error.message, error.status, since, before.was_seen))
        request = f"list {stream}"
        if self.streams.get(stream) is Use.VITAL and self.permissions.is_hopeless(request, error, self.facts.elapsed):
            raise Halt(request, error)
        return {EVERYONE} if before.state is not state else set()

    def _set_status(self, stream: Stream, status: StreamStatus) -> None:
        if self.facts.statuses.get(stream) != status:
            self.facts.statuses[stream] = status
            said = {"state": status.state, "reason": status.reason, "http_status": status.http_status}
            self._timeline.add(self.facts.elapsed, "stream", stream=list(stream), **said)

    def _change(self, stream: Stream, key: str, new: Obj | None, just_now: bool) -> set[str]:
        facts, kind = self.facts, stream.kind
        old = facts.objects[kind].get(key)
        if old == new:
            return set()
        obj, owner = new or old or {}, facts.owner_of(kind, key)
        was_fresh = kind == "leases" and has_fresh_lease(facts, name_of(obj))
        if new is None:
            facts.remove(kind, key)
            self._keys[stream].discard(key)
        else:
            facts.put(kind, new)
            self._keys[stream].add(key)
        # No rule reads the Lease of a Ready bystander, and each is renewed every ten seconds.
        if (
            kind != "leases"
            or name_of(obj) in facts.subjects
            or not (old and is_true(facts.node(name_of(obj)), "Ready"))
        ):
            event = "DELETED" if new is None else "MODIFIED" if old else "ADDED"
            self._timeline.add_object(facts.elapsed, stream, event, obj)
        if kind == "leases":
            if new and just_now and dig(old, "spec", "renewTime") != dig(new, "spec", "renewTime"):
                facts.lease_moved[name_of(new)] = facts.elapsed
            return set() if was_fresh and has_fresh_lease(facts, name_of(obj)) else {name_of(obj)}
        return self._note(kind, key, old, new, owner or facts.owner_of(kind, key))

    def _note(self, kind: str, key: str, old: Obj | None, new: Obj | None, owner: str) -> set[str]:
        """Notes what only watching can tell, and gives whom the change concerns."""
        facts = self.facts
        if kind == "nodes":
            if boot_id(old) and boot_id(new) and boot_id(old) != boot_id(new):
                facts.reboots[key] = facts.reboots.get(key, 0) + 1
            return {key, CLUSTER}
        if kind == "events":
            return {facts.owner_of("pods", owner.removeprefix("Pod/"))}
        if kind in ("pods", "nodepods", "certificatesigningrequests"):
            return {owner}
        if kind == "machines":
            return {
                name for each in (old, new) if each for name in (name_of(each), linked_node(each), *dns_names(each))
            }
        if kind in ("machinesets", "baremetalhosts"):
            return {CLUSTER}
        if kind == "clusteroperators":
            self._note_operator(key, old, new)
            if not (old and new) or self._plan.require or _related(old) != _related(new):
                return {EVERYONE}
            return {CLUSTER} if _outline(old) == _outline(new) else {CLUSTER, OTHERWISE_WELL}
        if kind == "daemonsets":
            facts.daemonsets_seen |= {key}
        # Their counts change all through a join, and no check of a node rests on them.
        if kind in ("daemonsets", "machineconfigpools") and old and new and old.get("spec") == new.get("spec"):
            return {CLUSTER}
        return {EVERYONE}

    def _note_operator(self, name: str, old: Obj | None, new: Obj | None) -> None:
        facts, found = self.facts, complaints(new or {})
        flipped = old is not None and bool(complaints(old)) != bool(found)
        facts.operator_flips[name] = facts.operator_flips.get(name, 0) + flipped
        if found:
            facts.last_complaint[name] = describe_condition(found[0])
        state = "healthy" if not found else "progressing" if text(found[0], "type") == "Progressing" else "degraded"
        self.operator_lanes[name].enter(facts.elapsed, state)
        related = frozenset(
            f"{text(entry, 'namespace')}/{text(entry, 'name')}"
            for entry in dicts(facts.all(OPERATORS).get("network"), "status", "relatedObjects")
            if entry.get("resource") == "daemonsets" and text(entry, "namespace") and text(entry, "name")
        )
        facts.related_daemonsets = related or facts.related_daemonsets


def _ready_since(node: Obj | None) -> str:
    return text(condition(node, "Ready"), "lastTransitionTime")


def _related(operator: Obj) -> object:
    return dig(operator, "status", "relatedObjects")


def _outline(operator: Obj) -> object:
    """Its conditions without the counts in their messages, which change with each node that joins."""
    return [
        (each.get("type"), each.get("status"), re.sub(r"\(awaiting [0-9]+ ", "", text(each, "message")))
        for each in dicts(operator, "status", "conditions")
    ]
