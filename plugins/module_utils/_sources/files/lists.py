# SPDX-License-Identifier: GPL-3.0-or-later
"""A folder with one list for each kind, as `oc get` by hand or the step gather-extra of OpenShift CI leaves it."""

from __future__ import annotations

from collections.abc import Collection

from ..._model.evidence import LogKey
from ..._model.kinds import KINDS
from .form import Form, Found
from .logs import JournalReader, Journals

_SHORT_NAMES = {
    "certificatesigningrequests": ("csr", "csrs"),
    "clusteroperators": ("co",),
    "daemonsets": ("ds",),
    "machineconfigpools": ("mcp",),
}
ESSENTIAL = ("nodes", "daemonsets", "pods")
_OF_THE_CLUSTER = ("certificatesigningrequests", "clusteroperators", "clusterversions", "machineconfigpools")


def file_names(kind: str) -> tuple[str, ...]:
    """Without their endings: what people type after `oc get`."""
    return (kind, KINDS[kind].name.lower(), *_SHORT_NAMES.get(kind, ()))


class Lists(Form):
    title = "the folder of lists"
    has_one_list_per_kind = True

    def never_holds(self, kind: str) -> bool:
        """Whoever saved one of the cluster's other lists meant to save them all."""
        if kind in _OF_THE_CLUSTER:
            return all(self.find(each) == Found() for each in _OF_THE_CLUSTER)
        return kind not in ESSENTIAL

    def remedy(self, kind: str) -> str:
        return f"save the list with `oc get {kind} -A -o json > {kind}.json`"

    def journals(self, nodes: Collection[str], units: Collection[str]) -> Journals:
        reader = JournalReader(self.tree, nodes, units)
        paths = {self._path("nodes", node, name): node for node in nodes for name in ("journal", "journal.gz")}
        for path in self.tree.in_order(paths):
            reader.read(path, node=paths[path])
        return reader.journals()

    def _log_paths(self, key: LogKey) -> list[str]:
        pod, container, previous = key
        name = f"{pod.replace('/', '_')}_{container}{'_previous' if previous else ''}.log"
        return [self._path("pods", name + ".gz"), self._path("pods", name)]

    def _read(self, kind: str, namespace: str) -> Found:
        return self._list_at(kind, *map(self._path, file_names(kind)))
