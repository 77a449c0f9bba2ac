# SPDX-License-Identifier: GPL-3.0-or-later
"""A join as a set of measured phases."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from .._model.objects import Obj, mapping, text

# Each phase runs from the latest earlier milestone that was reached, to its own.
PHASES = {
    "machine_request": "machine_provisioning",
    "provisioning": "machine_provisioned",
    "first_csr": "client_csr_filed",
    "registration": "registered",
    "ready": "ready",
    "network": "network",
    "settling": "usable",
}
_OF_MACHINES = ("machine_provisioning", "machine_provisioned")
ALL_PHASES = ("install", *PHASES, "total", "longest_stall")


class Sample(NamedTuple):
    seconds: float
    finished: bool = True  # else the run gave up, and the phase took at least this long


class Join(NamedTuple):
    group: tuple[str, str, str]  # OS, version, network type
    phases: dict[str, Sample]


def joins_in(report: Obj) -> dict[str, Join]:
    """By node. One that was usable from the start is no join, and one that an error cut off measures nothing."""
    nodes = {
        name: node for name, node in mapping(report, "nodes").items() if node["joined"] and node["ended_by"] != "error"
    }
    known: Obj = next((node for node in nodes.values() if node["os"]), {})
    cluster = mapping(report, "cluster")
    # The install comes before the gate, so it is no part of `total`.
    install = {"install": Sample(float(report["install_seconds"]))} if report.get("install_seconds") else {}
    return {
        name: Join(
            # A host that never registered is taken to be like the others of its run.
            group_of(node if node["os"] else known, text(cluster, "openshift"), text(cluster, "network_type")),
            {**install, **_phases(node, report["options"]["checks"])},
        )
        for name, node in nodes.items()
    }


def versions_in(report: Obj) -> dict[str, str]:
    """All that a run knew of the software that took part. Of the nodes' own versions, the commonest."""
    found = {key: text(report, "cluster", key) for key in ("openshift", "kubernetes", "network_type", "platform")}
    for key in ("os", "kernel", "kubelet_version", "runtime"):
        counts = Counter(text(node, key) for node in mapping(report, "nodes").values() if text(node, key))
        found[key] = max(sorted(counts), key=counts.__getitem__, default="")
    found.update({name: str(version) for name, version in mapping(report, "versions").items()})
    return {name: version for name, version in found.items() if version}


def group_of(node: Obj, openshift: str, network: str) -> tuple[str, str, str]:
    version = ".".join((openshift or text(node, "kubelet_version")).split(".")[:2])
    return text(node, "os") or "unknown OS", version or "unknown version", network or "unknown network"


def _phases(node: Obj, checks: list[str]) -> dict[str, Sample]:
    reached, late = dict(node["milestones"]), node["late_by"]
    # observe_after turns "at least this long" into a measurement.
    end = reached["usable"] if node["ready"] else node["ended_at"] + (late or 0)
    phases = {
        "total": Sample(end, node["ready"] or late is not None),
        "longest_stall": Sample(node["longest_stall"], node["ready"]),
    }
    previous, milestones = reached.get("machine_created", 0.0), list(PHASES.values())
    for position, (phase, milestone) in enumerate(PHASES.items()):
        if milestone in reached:
            phases[phase] = Sample(max(reached[milestone] - previous, 0.0))
            previous = max(previous, reached[milestone])
            continue
        # Before its Node exists, a join may pass a milestone unseen.
        was_passed = position < milestones.index("registered") and bool(reached.keys() & milestones[position:])
        if not was_passed and _applies(milestone, node, checks):
            phases[phase] = Sample(max(node["ended_at"] - previous, 0.0), finished=False)
            break
    return phases


def _applies(milestone: str, node: Obj, checks: list[str]) -> bool:
    if milestone in _OF_MACHINES:
        return "machine_created" in node["milestones"]
    return milestone not in node["skipped_checks"] and (milestone in checks or milestone not in ("ready", "network"))
