# SPDX-License-Identifier: GPL-3.0-or-later
"""Gathered files as a source, judged as of the time when they were taken."""

from __future__ import annotations

import statistics
import time
from collections import defaultdict
from collections.abc import Callable

from ..._checks.machine_config.pools import noted
from ..._model.errors import ApiError, InputError
from ..._model.evidence import Evidence, EvidenceNeeded
from ..._model.facts import KUBELET, Answer
from ..._model.kinds import KINDS
from ..._model.masking.objects import mask_object
from ..._model.masking.text import mask_text
from ..._model.messages import Collected, Failed, Listed, Message, Recorded
from ..._model.objects import Obj, created, dicts, dig, is_true, labels_of, mapping, name_of, texts, time_at
from ..._model.pods import node_of
from ..._model.streams import CSRS, LEASES, NODES, OPERATORS, Stream
from ..._model.text import plural, some
from ..recorded import RecordedSource
from . import gaps
from .form import Form
from .must_gather import Bundle

_ON_NODE = "spec.nodeName="
# A rule notices the Node or the Lease that is not there, so the others can be judged as usual.
_JUDGED_ONE_BY_ONE = ("nodes", "leases")
# Some of these can show a fault. With only some CSRs, pools or pods of a namespace, a rule would see one that is none.
_USEFUL_IN_PART = (*_JUDGED_ONE_BY_ONE, "daemonsets", "clusteroperators", "events", "namespaces", "nodepods")
_LEASES_AGREE_WITHIN = 60.0
_NO_TIME = "the source does not say when it was taken, so its newest timestamp stands for that"


class FileSource(RecordedSource):
    def __init__(self, form: Form) -> None:
        self.form, self.where = form, form.where
        # Without these pods no node can be called ready. The job knows which they are, once it has the DaemonSets.
        self.is_network_namespace: Callable[[str], bool] = lambda _: True
        self._inbox: list[Message] = []
        self._pods_by_node: dict[str, list[Obj]] | None = None
        if form.find(NODES.kind).objects is None:
            problems = "".join(f"; {problem}" for problem in form.tree.problems[:3])
            raise InputError(f"source {form.where} holds no Node that can be read{problems}; {form.remedy(NODES.kind)}")
        self._note_what_is_absent()
        self.epoch = self._taken_at()
        self._inbox.append(self._recorded())

    def now(self) -> float:
        return 0.0

    def wait(self, seconds: float, linger: float = 0.0) -> list[Message]:
        messages, self._inbox = self._inbox, []
        return messages

    def follow(self, stream: Stream, watch: bool) -> None:
        """What the source has of it, and then, where that is not all, why not."""
        form, kind = self.form, KINDS[stream.kind].plural
        is_dispensable = kind == "pods" and stream.namespace and not self.is_network_namespace(stream.namespace)
        if is_dispensable and form.left_out_pods_of(stream.namespace):
            self._inbox.append(self._never_held(stream, f"does not hold all pods of {stream.namespace}"))
            return
        found, gap = self._of_stream(stream), self._gap_in(kind, stream.namespace)
        if found is not None and (not gap or stream.kind in _USEFUL_IN_PART):
            self._inbox.append(Listed(stream, found))
        if gap and not (found and kind in _JUDGED_ONE_BY_ONE):
            self._inbox.append(self._lost(stream, gap))
        elif found is None:
            self._inbox.append(self._without_a_file(stream))
        elif kind == "daemonsets" and self._covers_only_some_namespaces():
            self._inbox.append(self._never_held(stream, "covers only some namespaces"))

    def collect(self, needed: EvidenceNeeded) -> None:
        evidence, journals = Evidence(), {*needed.journals, *needed.peer_journals}
        evidence.logs = {key: mask_text(log) for key, log in self.form.logs(needed.logs).items()}
        if journals:
            found = self.form.journals({node for node, _ in journals}, {unit for _, unit in journals})
            for node, units in found.items():
                evidence.journals[node] = {unit: mask_text(journal) for unit, journal in units.items()}
        self._inbox.append(Collected(needed, evidence))

    def _recorded(self) -> Recorded:
        """What a bundle knows beyond its objects."""
        manifest = mask_object(self.form.manifest)
        answers = {(KUBELET, name): Answer(not said, str(said)) for name, said in mapping(manifest, "probes").items()}
        for entry in manifest["answers"] if isinstance(manifest.get("answers"), list) else ():
            if isinstance(entry, list) and len(entry) == 5:
                question, node, is_ok, detail, data = entry
                answers[str(question), str(node)] = Answer(is_ok is True, str(detail), data=data)
        moved = mapping(manifest, "lease_moved_ago")
        return Recorded(
            answers,
            {KUBELET: "the source holds no answer of theirs"},
            {name: -ago for name, ago in moved.items() if isinstance(ago, (int, float))},
            lists_are_whole=self._has_every_node(),
        )

    def _has_every_node(self) -> bool:
        """Only a bundle says that it does. A Node that is not there then did not exist."""
        form = self.form
        if not isinstance(form, Bundle) or not form.is_complete(NODES.kind, ""):
            return False
        return not (form.damaged_nodes or form.find(OPERATORS.kind).damage or form.damage)

    def _of_stream(self, stream: Stream) -> list[Obj] | None:
        found = self.form.find(KINDS[stream.kind].plural, stream.namespace).objects
        if found is None or not stream.field:
            return found
        if stream.field.startswith(_ON_NODE) and not stream.namespace and "," not in stream.field:
            if self._pods_by_node is None:
                self._pods_by_node = defaultdict(list)
                for pod in found:
                    self._pods_by_node[node_of(pod)].append(pod)
            return self._pods_by_node[stream.field.removeprefix(_ON_NODE)]
        return [obj for obj in found if all(_has_field(obj, term) for term in stream.field.split(","))]

    def _note_what_is_absent(self) -> None:
        form = self.form
        for name in gaps.missing_nodes(form):
            if name not in form.damaged_nodes:
                form.damaged_nodes.append(name)
                form.tree.problems.append(f"the Node {name}: it has pods, but no file")
        if absent := gaps.absent_namespaces(form):
            count = plural(len(absent), "namespace")
            form.notices.append(f"no DaemonSet was checked in {count} that {form.title} lacks: {some(absent)}")

    def _gap_in(self, kind: str, namespace: str) -> str:
        """Why the source may lack objects that it ought to hold."""
        form, found = self.form, self.form.find(kind, namespace)
        if found.damage:
            return found.damage
        # A cut may have taken whole namespaces or Nodes. Every node needs the DaemonSets, so none passes then.
        if form.damage and (found.objects is None or kind == "daemonsets"):
            return form.damage
        if kind == "daemonsets":
            return gaps.missing_daemonsets(form)
        if kind == "pods" and namespace:
            return gaps.missing_pods(form, namespace)
        return gaps.missing_pools(form) if kind == "machineconfigpools" else ""

    def _covers_only_some_namespaces(self) -> bool:
        """An inspect of all operators has all namespaces that a must-gather has."""
        form = self.form
        has_all = form.objects("clusteroperators") and not set(gaps.absent_namespaces(form)) & gaps.WITH_DAEMONSETS
        return not (form.asked_for_all_namespaces or has_all)

    def _without_a_file(self, stream: Stream) -> Failed:
        form, kind = self.form, KINDS[stream.kind].plural
        if self._cluster_lacks(kind):
            return Failed(stream, ApiError(404, "the cluster had none"))
        what = f"has no {KINDS[kind].name}s" + (f" of {stream.namespace}" if stream.namespace else "")
        # A hosted cluster's Nodes may name a config though it has no pools. Without `dns`, operators were lost.
        is_hosted = kind == "machineconfigpools" and self._operators() & {"dns", "machine-config"} == {"dns"}
        if form.never_holds(kind) or is_hosted:
            return self._never_held(stream, what)
        return self._lost(stream, f"{form.title} {what}")

    def _never_held(self, stream: Stream, what: str) -> Failed:
        return Failed(stream, ApiError(0, f"{self.form.title} {what}"), never_held=True)

    def _lost(self, stream: Stream, gap: str) -> Failed:
        return Failed(stream, ApiError(0, f"{gap}; {self.form.remedy(KINDS[stream.kind].plural)}"))

    def _cluster_lacks(self, kind: str) -> bool:
        if self.form.manifest:
            return kind in texts(self.form.manifest, "absent")
        nodes = self.form.objects(NODES.kind)
        if kind == "machineconfigpools" and self._operators() and "machine-config" not in self._operators():
            return not any(noted(node, "currentConfig") for node in nodes)
        return KINDS[kind].optional and not any(map(_is_openshift, nodes))

    def _operators(self) -> set[str]:
        """Their names, or none where some may be lost."""
        found = self.form.find("clusteroperators")
        return set() if found.damage else set(map(name_of, found.objects or ()))

    def _taken_at(self) -> float:
        """Gathering takes minutes. The moment that counts is when the Leases were read, as only they age so fast."""
        if (noted_at := time_at(self.form.manifest, "taken_at")) is not None:
            return noted_at
        period, nodes = self.form.period(), self.form.objects(NODES.kind)
        if not period:
            self.form.notices.append(_NO_TIME)
        if (renewed := self._last_renewal(nodes)) is not None:
            return max(renewed, period[0]) if period else renewed
        if period:
            return period[1]
        stamps = [time_at(each, "lastHeartbeatTime") for node in nodes for each in dicts(node, "status", "conditions")]
        others = [*self.form.objects(CSRS.kind), *self.form.objects("events")]
        return max(filter(None, [*stamps, *map(created, [*nodes, *others])]), default=time.time())

    def _last_renewal(self, nodes: list[Obj]) -> float | None:
        """Of a Ready node's Lease. One that lies far ahead of most comes from a wrong clock."""
        ready = {name_of(node) for node in nodes if is_true(node, "Ready")}
        leases = (lease for lease in self._of_stream(LEASES) or () if name_of(lease) in ready)
        renewals = [at for lease in leases if (at := time_at(lease, "spec", "renewTime"))]
        latest = statistics.median_high(renewals) + _LEASES_AGREE_WITHIN if renewals else 0.0
        return max((at for at in renewals if at <= latest), default=None)


def _has_field(obj: Obj, term: str) -> bool:
    path, _, value = term.partition("=")
    is_equal = (dig(obj, *path.rstrip("!").split(".")) or "") == value.lstrip("=")
    return is_equal != path.endswith("!")


def _is_openshift(node: Obj) -> bool:
    return any("openshift.io/" in key for key in (*labels_of(node), *mapping(node, "metadata", "annotations")))
