# SPDX-License-Identifier: GPL-3.0-or-later
"""A must-gather, and the two forms that share its layout: `oc adm inspect` and our own bundle."""

from __future__ import annotations

import posixpath
from collections.abc import Collection

from ..._model import layout
from ..._model.errors import InputError
from ..._model.evidence import LogKey
from ..._model.objects import mapping, number, parse_time
from ..._model.streams import LEASE_NAMESPACE
from .documents import read_items
from .form import Form, Found, joined
from .limits import Unreadable
from .lists import ESSENTIAL
from .logs import JournalReader, Journals, hosts_of, tail_of
from .tree import Tree

CSRS, CONNECTIVITY = "certificatesigningrequests", "podnetworkconnectivitychecks"
CONNECTIVITY_FOLDER = "pod_network_connectivity_check"
JOURNALS = "host_service_logs"


class MustGather(Form):
    title = "the must-gather"

    def namespaces(self) -> list[str]:
        return self.tree.children(self._path("namespaces"))

    def never_holds(self, kind: str) -> bool:
        """must-gather asks for Leases from OpenShift 4.14 on, and even then does not always get them."""
        if kind == "leases":
            group = layout.collection(kind, LEASE_NAMESPACE)[-2]
            return group not in self.tree.children(self._path("namespaces", LEASE_NAMESPACE))
        return kind == CONNECTIVITY

    def remedy(self, kind: str) -> str:
        return "gather it again with `oc adm must-gather`"

    def period(self) -> tuple[float, float] | None:
        return self._period_in(self.root) or self._period_in(posixpath.dirname(self.root))

    def began(self) -> float:
        """Each image of one must-gather has a folder, and they share the timestamp above them."""
        period = self._period_in(posixpath.dirname(self.root))
        return period[0] if period else super().began()

    def journals(self, nodes: Collection[str], units: Collection[str]) -> Journals:
        reader, hosts = JournalReader(self.tree, nodes, units), hosts_of(self.objects("nodes"))
        own = {self._path(JOURNALS, node, f"{unit}_service.log"): (node, unit) for node in nodes for unit in units}
        own.update({self._path("nodes", node, f"{node}_logs_kubelet.gz"): (node, "kubelet") for node in nodes})
        for path in self.tree.in_order(own):
            reader.read(path, *own[path])
        shared = {
            self._path(JOURNALS, role, f"{unit}_service.log"): unit
            for role in ("masters", "workers")
            for unit in units
            if not all(reader.has(node, unit) for node in nodes)
        }
        for path in self.tree.in_order(shared):
            reader.read(path, unit=shared[path], hosts=hosts)
        return reader.journals()

    def _log_paths(self, key: LogKey) -> list[str]:
        namespace, _, pod = key.pod.partition("/")
        path = self._path(*layout.log_file(namespace, pod, key.container, key.previous))
        # Where the kubelet's certificate does not verify, `oc` tries once more without checking it.
        return [path, path.removesuffix(".log") + ".insecure.log", path + ".gz"]

    def _period_in(self, folder: str) -> tuple[float, float] | None:
        try:
            lines = tail_of(self.tree, posixpath.join(folder, "timestamp")).splitlines()
        except Unreadable:
            return None
        times = [found for line in lines if (found := parse_time(line.strip())) is not None]
        return (min(times), max(times)) if times else None

    def _read(self, kind: str, namespace: str) -> Found:
        if kind == "namespaces":
            return joined([self._list_at(kind, self._path("namespaces", name, name)) for name in self.namespaces()])
        place = self._path(*layout.collection(kind, namespace))
        other_places = [self._path(CONNECTIVITY_FOLDER, kind)] if kind == CONNECTIVITY else []
        listed = self._list_at(kind, *other_places, place)
        if listed.objects is not None:
            return listed
        pods = self._path("namespaces", namespace, "pods")
        pod_folders = [posixpath.join(pods, pod) for pod in self.tree.children(pods)] if kind == "pods" else []
        single = self._single_files(kind, place, *pod_folders)
        if single.objects is not None:
            return single
        damage = listed.damage or single.damage
        return Found([] if not damage and self._had_none(kind, namespace) else None, damage)

    def _had_none(self, kind: str, namespace: str) -> bool:
        """Whether no file means no object. Kubernetes removes issued CSRs after an hour, which leaves no folder."""
        return kind == CSRS


class Inspect(MustGather):
    """It holds what it was asked for."""

    title = "the output of `oc adm inspect`"
    asked_for_all_namespaces = False

    def never_holds(self, kind: str) -> bool:
        return kind not in ESSENTIAL

    def left_out_pods_of(self, namespace: str) -> bool:
        return self.find("pods", namespace) == Found()

    def remedy(self, kind: str) -> str:
        return "make it again with `oc adm inspect nodes,clusteroperators,clusterversions,machineconfigpools,csr`"

    def _had_none(self, kind: str, namespace: str) -> bool:
        return False


class Bundle(MustGather):
    title = "the bundle"

    def __init__(self, tree: Tree, root: str, whole_objects: bool) -> None:
        super().__init__(tree, root, whole_objects)
        path = self._path(layout.MANIFEST)
        try:
            with tree.document(path) as content:
                self.manifest = mapping(next(read_items(content, path), None))
            if not self.manifest:
                raise Unreadable("it is empty")
        except Unreadable as error:
            tree.note_damage(f"{path}: {error}")
        if number(self.manifest, "format_version") > layout.FORMAT_VERSION:
            raise InputError(f"the bundle {self.where} needs a newer nodegate.scaleup")

    def is_complete(self, kind: str, namespace: str) -> bool:
        complete = self.manifest.get("complete")
        return isinstance(complete, list) and [kind, namespace] in complete

    def never_holds(self, kind: str) -> bool:
        return kind == CONNECTIVITY

    def left_out_pods_of(self, namespace: str) -> bool:
        """Of most namespaces it has only the failed nodes' pods."""
        return not self.is_complete("pods", namespace)

    def remedy(self, kind: str) -> str:
        return "take a new bundle with the playbook `diagnose`"

    def _had_none(self, kind: str, namespace: str) -> bool:
        return self.is_complete(kind, namespace)
