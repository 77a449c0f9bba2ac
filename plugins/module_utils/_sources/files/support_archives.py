# SPDX-License-Identifier: GPL-3.0-or-later
"""What two other programs gather for support: Red Hat's Insights operator, and troubleshoot.sh."""

from __future__ import annotations

from ..._model.evidence import LogKey
from ..._model.kinds import KINDS
from .form import Form, Found

TROUBLESHOOT_FOLDER = "cluster-resources"
INSIGHTS_FOLDERS = {
    "nodes": "config/node",
    "clusteroperators": "config/clusteroperator",
    "machineconfigpools": "config/machineconfigpools",
}


class Insights(Form):
    """It has no DaemonSets, and only the pods that are unhealthy. Its CSRs and events are in a form of its own."""

    title = "the Insights archive"

    def namespaces(self) -> list[str]:
        return self.tree.children(self._path("config/pod"))

    def never_holds(self, kind: str) -> bool:
        return kind not in INSIGHTS_FOLDERS

    def left_out_pods_of(self, namespace: str) -> bool:
        return True

    def remedy(self, kind: str) -> str:
        return "gather the cluster with `oc adm must-gather`"

    def _read(self, kind: str, namespace: str) -> Found:
        if kind == "pods":
            return self._single_files(kind, self._path("config/pod", namespace))
        if kind == "clusterversions":
            return self._list_at(kind, self._path("config/version"))
        return self._single_files(kind, self._path(INSIGHTS_FOLDERS[kind])) if kind in INSIGHTS_FOLDERS else Found()


class Troubleshoot(Form):
    """It has a list for each kind and namespace. Older releases gather no DaemonSets, Leases or CSRs."""

    title = "the troubleshoot.sh bundle"

    def namespaces(self) -> list[str]:
        names = (name for kind in ("pods", "daemonsets") for name in self.tree.children(self._place(kind)))
        return sorted({name.removesuffix(".json") for name in names if name.endswith(".json")})

    def never_holds(self, kind: str) -> bool:
        return kind not in ("nodes", "pods") and not self.tree.children(self._place(kind))

    def remedy(self, kind: str) -> str:
        return "collect a new bundle with the collector clusterResources and no `namespaces`"

    def _read(self, kind: str, namespace: str) -> Found:
        return self._list_at(kind, f"{self._place(kind)}/{namespace}".rstrip("/"))

    def _log_paths(self, key: LogKey) -> list[str]:
        return [f"{self._place('pods')}/logs/{key.pod}/{key.container}{'-previous' if key.previous else ''}.log"]

    def _place(self, kind: str) -> str:
        name = f"custom-resources/{kind}.{KINDS[kind].group}" if KINDS[kind].optional else kind
        return self._path(TROUBLESHOOT_FOLDER, name)
