# SPDX-License-Identifier: GPL-3.0-or-later
"""Gathered files as a source, judged as of the time when they were taken."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable

from ..._model.errors import ApiError, InputError
from ..._model.evidence import Evidence, Wanted
from ..._model.facts import KUBELET, Answer
from ..._model.kinds import KINDS
from ..._model.masking.objects import mask_object
from ..._model.masking.text import mask_text
from ..._model.messages import Collected, Failed, Listed, Message, Recorded
from ..._model.objects import Obj, created, dicts, dig, labels_of, mapping, texts, time_at
from ..._model.pods import node_of
from ..._model.streams import CSRS, LEASES, NODES, Stream
from ..recorded import RecordedSource
from .form import Form

_ON_NODE = "spec.nodeName="


class FileSource(RecordedSource):
    def __init__(self, form: Form) -> None:
        self.form, self.where = form, form.where
        # Without these pods no node can be called ready. The job knows which they are, once it has the DaemonSets.
        self.is_network_namespace: Callable[[str], bool] = lambda _: True
        self._inbox: list[Message] = []
        self._pods_by_node: dict[str, list[Obj]] | None = None
        if form.objects(NODES.kind) is None:
            problems = "".join(f"; {problem}" for problem in form.tree.problems[:3])
            raise InputError(f"source {form.where} holds no Node that can be read{problems}")
        self.epoch = self._taken_at()
        self._inbox.append(self._recorded())

    def now(self) -> float:
        return 0.0

    def wait(self, seconds: float, linger: float = 0.0) -> list[Message]:
        messages, self._inbox = self._inbox, []
        return messages

    def follow(self, stream: Stream, watch: bool) -> None:
        found, kind = self._of_stream(stream), KINDS[stream.kind].plural
        is_dispensable = kind == "pods" and stream.namespace and not self.is_network_namespace(stream.namespace)
        if is_dispensable and self.form.left_out_pods_of(stream.namespace):
            self._inbox.append(Failed(stream, ApiError(0, "not in the source"), never_held=True))
        elif found is not None:
            self._inbox.append(Listed(stream, found))
        elif kind in self.form.damaged_kinds or self.form.tree.cut_short:
            self._inbox.append(Failed(stream, ApiError(0, "not in the source, which is damaged")))
        elif self._cluster_lacks(kind):
            self._inbox.append(Failed(stream, ApiError(404, "the cluster had none")))
        else:
            self._inbox.append(Failed(stream, ApiError(0, "not in the source"), self.form.never_holds(kind)))

    def collect(self, wanted: Wanted) -> None:
        evidence, journals = Evidence(), {*wanted.journals, *wanted.peer_journals}
        evidence.logs = {key: mask_text(log) for key, log in self.form.logs(wanted.logs).items()}
        if journals:
            found = self.form.journals({node for node, _ in journals}, {unit for _, unit in journals})
            for node, units in found.items():
                evidence.journals[node] = {unit: mask_text(journal) for unit, journal in units.items()}
        self._inbox.append(Collected(wanted, evidence))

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
        )

    def _of_stream(self, stream: Stream) -> list[Obj] | None:
        found = self.form.objects(KINDS[stream.kind].plural, stream.namespace)
        if found is None or not stream.field:
            return found
        if stream.field.startswith(_ON_NODE) and not stream.namespace and "," not in stream.field:
            if self._pods_by_node is None:
                self._pods_by_node = defaultdict(list)
                for pod in found:
                    self._pods_by_node[node_of(pod)].append(pod)
            return self._pods_by_node[stream.field.removeprefix(_ON_NODE)]
        return [obj for obj in found if all(_has_field(obj, term) for term in stream.field.split(","))]

    def _cluster_lacks(self, kind: str) -> bool:
        if self.form.manifest:
            return kind in texts(self.form.manifest, "absent")
        return KINDS[kind].optional and not any(map(_is_openshift, self.form.objects(NODES.kind) or ()))

    def _taken_at(self) -> float:
        if (noted := time_at(self.form.manifest, "taken_at")) is not None:
            return noted
        renewals = [at for lease in self._of_stream(LEASES) or () if (at := time_at(lease, "spec", "renewTime"))]
        if period := self.form.period():
            # Gathering takes minutes. The newest renewal within it shows when the Leases were read.
            return max(
                (at for at in renewals if period[0] <= at <= period[1]), default=period[0] if renewals else period[1]
            )
        nodes = self._of_stream(NODES) or []
        stamps = [time_at(each, "lastHeartbeatTime") for node in nodes for each in dicts(node, "status", "conditions")]
        others = [*(self._of_stream(CSRS) or ()), *(self.form.objects("events") or ())]
        self.form.notices.append("the source does not say when it was taken, so its newest timestamp stands for that")
        return max(filter(None, [*renewals, *stamps, *map(created, [*nodes, *others])]), default=time.time())


def _has_field(obj: Obj, term: str) -> bool:
    path, _, value = term.partition("=")
    is_equal = (dig(obj, *path.rstrip("!").split(".")) or "") == value.lstrip("=")
    return is_equal != path.endswith("!")


def _is_openshift(node: Obj) -> bool:
    return any("openshift.io/" in key for key in (*labels_of(node), *mapping(node, "metadata", "annotations")))
