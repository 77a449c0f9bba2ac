# SPDX-License-Identifier: GPL-3.0-or-later
"""The writable side of the facts. Only the engine has one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable
from typing import Any

from .._model.csr_request import Csr
from .._model.facts import ANYTHING, DAEMONSET_SPECS, POOL_SPECS, Answer, Facts
from .._model.objects import Obj, dig, key_of
from .._model.pods import event_subject, node_of
from .._model.streams import CSRS, Stream, StreamStatus
from .._model.verdict import Verdict
from .timeline import Timeline

_SPECS = {"daemonsets": DAEMONSET_SPECS, "machineconfigpools": POOL_SPECS}


class Store(Facts):
    statuses: dict[Stream, StreamStatus]
    objects: defaultdict[str, dict[str, Obj]]
    answers: dict[tuple[str, str], Answer]
    cannot_ask: dict[str, str]
    unapproved: dict[str, str]
    lease_moved: dict[str, float]
    reboots: dict[str, int]
    operator_flips: dict[str, int]
    last_complaint: dict[str, str]
    was_in_pool: dict[str, bool]
    seen_against: dict[str, frozenset[str]]

    def __init__(self, timeline: Timeline | None = None) -> None:
        super().__init__()
        self._timeline = timeline or Timeline()
        self._owners: dict[tuple[str, str], str] = {}  # by kind and key; finding a CSR's anew means parsing it

    def put(self, kind: str, obj: Obj) -> None:
        key = key_of(obj)
        self._forget(kind, key, obj)
        self.objects[kind][key] = obj
        entry = Csr(obj) if kind == CSRS.kind else obj
        if (owner := _owner(kind, entry)) is not None:
            self._index.setdefault((kind, owner), {})[key] = entry
            self._owners[kind, key] = owner
            self._touch_owner(kind, owner)

    def remove(self, kind: str, key: str) -> None:
        self._forget(kind, key, None)
        self.objects[kind].pop(key, None)

    def owner_of(self, kind: str, key: str) -> str:
        """The node of a CSR or a pod, or the subject of an event."""
        return self._owners.get((kind, key), "")

    def touch(self, what: Hashable) -> None:
        """Makes stale whatever was memoized from this input."""
        self._versions[what] = self._versions[ANYTHING] = self._versions.get(ANYTHING, 0) + 1

    def set_subjects(self, names: list[str]) -> None:
        if self.subjects != frozenset(names):
            self.subjects = frozenset(names)
            self.touch("subjects")

    def remember_problems(self, node: str, verdicts: Collection[Verdict]) -> None:
        """A check that could not look has overturned nothing."""
        raised = frozenset(each.stands_as for verdict in verdicts for each in verdict.problems if each.stands_as)
        is_blind = any(verdict.is_unknown and not verdict.under_way for verdict in verdicts)
        self.seen_against[node] = raised | self.seen_against.get(node, frozenset()) if is_blind else raised

    def set_answer(self, question: str, node: str, answer: Answer | None) -> None:
        """None forgets it. The timeline takes each answer that differs from the last."""
        before = self.answers.pop((question, node), None)
        if answer:
            self.answers[question, node] = answer
        if (before and (before.ok, before.data)) != (answer and (answer.ok, answer.data)):
            said = {"ok": answer.ok, "detail": answer.detail, "data": answer.data} if answer else {"ok": None}
            self._timeline.add(self.elapsed, "probe", question=question, node=node, **said)

    def set_cannot_ask(self, question: str, why: str) -> None:
        """Good answers lapse, since they can no longer be confirmed. Bad ones stand. An empty `why` takes it back."""
        if self.cannot_ask.pop(question, "") != why:
            self._timeline.add(self.elapsed, "cannot-ask", question=question, why=why)
        if why:
            self.cannot_ask[question] = why
            for key in [key for key, answer in self.answers.items() if key[0] == question and answer.ok]:
                self.set_answer(*key, None)

    def _forget(self, kind: str, key: str, new: Obj | None) -> None:
        old = self.objects[kind].get(key)
        self.touch(kind)
        if kind in _SPECS and (_placement(old) != _placement(new)):
            self.touch(_SPECS[kind])
        if kind in ("nodes", "clusteroperators"):
            self._touch_owner(kind, key)
        if (owner := self._owners.pop((kind, key), None)) is not None:
            self._touch_owner(kind, owner)
            del self._index[kind, owner][key]
            if not self._index[kind, owner]:
                del self._index[kind, owner]

    def _touch_owner(self, kind: str, owner: str) -> None:
        if kind in ("nodes", "pods", "nodepods"):
            self.touch(("node", owner))
            self._changed_nodes.append(owner)
        self.touch((kind, owner))


def _owner(kind: str, entry: Any) -> str | None:
    if isinstance(entry, Csr):
        return entry.node
    if kind in ("pods", "nodepods"):
        return node_of(entry)
    return event_subject(entry) if kind == "events" else None


def _placement(obj: Obj | None) -> object:
    return obj and (obj.get("spec"), dig(obj, "metadata", "annotations"))
