# SPDX-License-Identifier: GPL-3.0-or-later
"""What is known of a cluster at one moment. Rules read it, and only the engine's Store writes it."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from .csr_request import Csr
from .gaps import Gap
from .objects import Obj, key_of
from .streams import CSRS, CURRENT, LEASE_NAMESPACE, UNREAD, Stream, StreamStatus, Visibility
from .verdict import Reason, Verdict, fails, not_applicable, unknown, unproven

T = TypeVar("T")

# For `memo`: DaemonSets' counts change all through a join, and this changes only with what decides where they run.
DAEMONSET_SPECS = "daemonset specs"
POOL_SPECS = "pool specs"

ANYTHING = "anything"  # it changes with each of the other inputs
KUBELET = "kubelet"  # the question whether a node's kubelet answers
SERVER_VERSION = "server version"


class Answer(NamedTuple):
    """The last answer to a question that the engine put to a node."""

    ok: bool
    detail: str = ""
    asked_at: float = 0.0
    data: Any = None  # more of it, in JSON's types


@dataclass
class _Kept:
    value: Any
    versions: list[int]  # of its inputs
    checked_at: int = 0  # the version of ANYTHING at which they were last compared


class Facts:
    def __init__(self) -> None:
        self.elapsed = 0.0  # on the run's monotonic clock
        self.epoch = 0.0  # the API server's time at elapsed 0
        self.from_files = False  # then a missing object may just not have been gathered
        self.lists_are_whole = False  # though from files: a bundle has every Node, Lease and operator
        self.is_one_look = False  # an audit, a preflight or check mode, which waits for nothing and starts nothing
        self.is_prepared = False  # no effect can still refuse the run, so it may change the cluster
        self.api_names: frozenset[str] = frozenset()
        self.subjects: frozenset[str] = frozenset()  # the nodes of this run
        self.statuses: Mapping[Stream, StreamStatus] = {}
        self.objects: Mapping[str, Mapping[str, Obj]] = defaultdict(dict)  # by kind and key
        self.answers: Mapping[tuple[str, str], Answer] = {}  # by question and node
        self.cannot_ask: Mapping[str, str] = {}  # a question -> why it cannot be put
        self.unapproved: Mapping[str, str] = {}  # a node -> the serving CSR that this run has yet to approve
        # What only watching can tell:
        self.lease_moved: Mapping[str, float] = {}
        self.leases_watched_since: float | None = None
        self.reboots: Mapping[str, int] = {}
        self.operator_flips: Mapping[str, int] = {}
        self.last_complaint: Mapping[str, str] = {}
        self.daemonsets_seen: frozenset[str] = frozenset()
        self.related_daemonsets: frozenset[str] = frozenset()  # those that the network operator lists
        self.was_in_pool: Mapping[str, bool] = {}
        self.seen_against: Mapping[str, frozenset[str]] = {}  # by node, each problem that awaits newer proof
        self._index: dict[tuple[str, str], dict[str, Any]] = {}  # by kind and owner
        self._versions: dict[Hashable, int] = {}
        self._changed_nodes: list[str] = []  # one entry for each change to a Node or to its pods
        self._memo: dict[Hashable, _Kept] = {}

    @property
    def now(self) -> float:
        """The API server's time, so that a wrong clock on the controller changes nothing."""
        return self.epoch + self.elapsed

    def all(self, stream: Stream) -> Mapping[str, Obj]:
        return self.objects[stream.kind]

    def node(self, name: str) -> Obj:
        return self.objects["nodes"].get(name, {})

    def lease(self, name: str) -> Obj:
        return self.objects["leases"].get(f"{LEASE_NAMESPACE}/{name}", {})

    def answer(self, question: str, node: str) -> Answer | None:
        return self.answers.get((question, node))

    def csrs_for(self, node: str) -> list[Csr]:
        return self._owned(CSRS.kind, node)

    def all_csrs(self) -> list[Csr]:
        return [csr for (kind, _), owned in self._index.items() if kind == CSRS.kind for csr in owned.values()]

    def namespace_pods_on(self, node: str) -> list[Obj]:
        """Its pods in the namespaces that are followed."""
        return self._owned("pods", node)

    def whole_pods_on(self, node: str) -> list[Obj]:
        """Its pods in all namespaces, where `node_pods_stream` is followed."""
        return self._owned("nodepods", node)

    def pods_on(self, node: str) -> list[Obj]:
        """Every pod that is known on it, in either way."""
        return list({**self._index.get(("nodepods", node), {}), **self._index.get(("pods", node), {})}.values())

    def events_about(self, kind: str, obj: Obj) -> list[Obj]:
        return self._owned("events", f"{kind}/{key_of(obj)}")

    def _owned(self, kind: str, owner: str) -> list[Any]:
        return list(self._index.get((kind, owner), {}).values())

    def status(self, stream: Stream) -> StreamStatus:
        return self.statuses.get(stream, UNREAD)

    def lacks(self, stream: Stream) -> bool:
        """The cluster has no such kind, or files of this form never hold it."""
        return self.status(stream).state in (Visibility.ABSENT, Visibility.NEVER_HELD)

    def for_lack_of(self, stream: Stream, what: str) -> Verdict:
        if self.status(stream).state is Visibility.ABSENT:
            return not_applicable(f"the cluster has no {what}")
        return unproven(Gap.NOT_IN_FILES, f"these files hold no {what}")

    def unseen(self, *streams: Stream) -> Verdict | None:
        """The verdict of a check that needs these streams, if one of them cannot be seen."""
        for stream in streams:
            status = self.statuses.get(stream, UNREAD)
            if status.state in (Visibility.LOST, Visibility.UNREAD):
                # Files say in a whole sentence what they lack.
                return unknown(
                    status.reason
                    if self.from_files and status.state is Visibility.LOST
                    else f"{stream}: {status.reason}"
                )
        return None

    def missing(self, reason: Reason, message: str, subject: Any = None) -> Verdict:
        """The verdict on an object that is not there."""
        if self.from_files and not self.lists_are_whole:
            return unknown(f"{message} in the source")
        return fails(reason, message, subject)

    def memo(self, key: Hashable, inputs: Sequence[Hashable], compute: Callable[[], T]) -> T:
        """Computes again only after an input changed: a kind, (KIND, OWNER), or ("node", NAME) with its pods."""
        kept, now = self._memo.get(key), self._versions.get(ANYTHING, 0)
        if kept is None or kept.checked_at != now:
            versions = [self._versions.get(each, 0) for each in inputs]
            if kept is None or kept.versions != versions:
                kept = self._memo[key] = _Kept(compute(), versions)
            kept.checked_at = now
        value: T = kept.value
        return value

    def for_each_node(
        self, key: Hashable, inputs: Sequence[Hashable], compute: Callable[[str], T | None]
    ) -> Mapping[str, T]:
        """The nodes for which `compute` gives something. Until an input changes, only changed nodes are asked again."""
        state: dict[str, Any] = self.memo(key, inputs, lambda: {"found": {}, "read": None})
        found: dict[str, T] = state["found"]
        for name in self.objects["nodes"] if state["read"] is None else set(self._changed_nodes[state["read"] :]):
            if self.node(name) and (value := compute(name)):
                found[name] = value
            else:
                found.pop(name, None)
        state["read"] = len(self._changed_nodes)
        return found

    def as_last_seen(self) -> Facts:
        """A view in which streams that were lost count as seen, to tell how things stood before."""
        view = copy.copy(self)
        view.statuses = {stream: CURRENT if status.was_seen else status for stream, status in self.statuses.items()}
        return view
