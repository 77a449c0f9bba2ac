# SPDX-License-Identifier: GPL-3.0-or-later
"""A kubelet on another minor version than the control plane."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.facts import SERVER_VERSION, Facts
from ..._model.finding import Finding, Rank, Severity, Stage
from ..._model.nodes import is_control_plane, node_info
from ..._model.plan import CLUSTER
from ..._model.streams import NODES
from ..._model.text import plural
from ..._rules.case import Case
from ..._rules.registry import On, cause


@cause(
    "kubelet-version-skew",
    Rank(Stage.AHEAD, 3),
    On.ALWAYS,
    means="The kubelet's minor version is not the control plane's. A wait warns of it too.",
    advice="Upgrade the node.",
    severity=Severity.WARNING,
)
def kubelet_version_skew(case: Case) -> Iterator[Finding]:
    kubelet, server = node_info(case.node, "kubeletVersion"), _control_plane_version(case.facts)
    ours, theirs = _minor(kubelet), _minor(server)
    if ours and theirs and ours != theirs:
        gap = f"{plural(abs(theirs - ours), 'minor version')} {'behind' if ours < theirs else 'ahead of'}"
        yield Finding(
            f"its kubelet {kubelet} is {gap} the control plane's {server}",
            command=case.command("get", "nodes", "-o", "wide"),
            topic=kubelet,
        )


def _control_plane_version(facts: Facts) -> str:
    """Files do not hold the API server's, so there the masters' kubelets stand for it."""
    if (answer := facts.answer(SERVER_VERSION, CLUSTER)) and answer.detail:
        return answer.detail

    def of_masters() -> str:
        masters = filter(is_control_plane, facts.all(NODES).values())
        return max((node_info(node, "kubeletVersion") for node in masters), key=_minor, default="")

    return facts.memo("the masters' version", (NODES.kind,), of_masters)


def _minor(version: str) -> int:
    match = re.match(r"v?1\.([0-9]{1,3})", version)
    return int(match[1]) if match else 0
