# SPDX-License-Identifier: GPL-3.0-or-later
"""The fixed API paths of what we read, so that no discovery is needed."""

from __future__ import annotations

from typing import NamedTuple
from urllib.parse import quote

from .streams import Stream


class Kind(NamedTuple):
    group: str
    name: str
    plural: str
    versions: tuple[str, ...] = ("v1",)
    namespaced: bool = False
    optional: bool = False  # a cluster may lack it altogether

    def api_version(self, version: str = "") -> str:
        return f"{self.group}/{version or self.versions[0]}".lstrip("/")

    def root(self, version: str = "") -> str:
        return f"/{'apis' if self.group else 'api'}/{self.api_version(version)}"


_ALL = (
    Kind("", "Node", "nodes"),
    Kind("", "Namespace", "namespaces"),
    Kind("", "Pod", "pods", namespaced=True),
    Kind("", "Event", "events", namespaced=True),
    Kind("", "Service", "services", namespaced=True),
    Kind("", "Endpoints", "endpoints", namespaced=True),
    Kind("apps", "DaemonSet", "daemonsets", namespaced=True),
    Kind("coordination.k8s.io", "Lease", "leases", ("v1", "v1beta1"), namespaced=True),
    Kind("certificates.k8s.io", "CertificateSigningRequest", "certificatesigningrequests", ("v1", "v1beta1")),
    Kind("config.openshift.io", "ClusterOperator", "clusteroperators", optional=True),
    Kind("config.openshift.io", "ClusterVersion", "clusterversions", optional=True),
    Kind("machineconfiguration.openshift.io", "MachineConfigPool", "machineconfigpools", optional=True),
    Kind("machine.openshift.io", "Machine", "machines", ("v1beta1",), namespaced=True, optional=True),
    Kind("machine.openshift.io", "MachineSet", "machinesets", ("v1beta1",), namespaced=True, optional=True),
    Kind("metal3.io", "BareMetalHost", "baremetalhosts", ("v1alpha1",), namespaced=True, optional=True),
    Kind(
        "controlplane.operator.openshift.io",
        "PodNetworkConnectivityCheck",
        "podnetworkconnectivitychecks",
        ("v1alpha1",),
        namespaced=True,
        optional=True,
    ),
)
KINDS = {kind.plural: kind for kind in _ALL}
KINDS["nodepods"] = KINDS["pods"]


def segment(name: str) -> str:
    """A name as one path segment, whatever it holds."""
    return quote(name, safe="") if name.strip(".") else name.replace(".", "%2E")


def list_path(stream: Stream, version: str = "") -> str:
    kind = KINDS[stream.kind]
    scope = f"/namespaces/{segment(stream.namespace)}" if stream.namespace else ""
    return f"{kind.root(version)}{scope}/{kind.plural}"
