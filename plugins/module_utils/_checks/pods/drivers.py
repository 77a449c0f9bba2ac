# SPDX-License-Identifier: GPL-3.0-or-later
"""The CSI drivers and device resources that a node's peers have, and that a DaemonSet should bring to it too.

A node's drivers are read from an annotation, and its devices are the allocatable resources that have a domain. One that
every other node of its kind has is awaited. A peer that does without it shows that it is not needed.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import auto
from typing import NamedTuple

from ..._model.facts import DAEMONSET_SPECS, Facts
from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.join_steps import Step
from ..._model.objects import Obj, annotation, created, dicts, labels_of, mapping, text
from ..._model.streams import DAEMONSETS, NODES
from ..._model.text import some
from ..._model.verdict import Problem, Reason
from ..._rules.case import Case
from ..._rules.registry import cause, lead
from ..peers import is_peer, peers
from .daemonsets import RequiredPod, daemonsets_for
from .pod_causes import pod_problems

FIELDS = ("spec.template.spec.volumes.hostPath.path",)  # of DaemonSets
# The kubelet lists the registered drivers here too, which spares a right to CSINodes.
REGISTERED_DRIVERS = "csi.volume.kubernetes.io/nodeid"
JOINED_TOGETHER = 900.0
USUAL_START = 120.0  # from the node's registration
_CSI, _DEVICE = "CSI driver", "device resource"
# A DaemonSet that may bring one has such a word in its name, or in a path that it mounts from the host.
_SIGNS = {_CSI: ("csi", "plugins_registry"), _DEVICE: ("device-plugin",)}


class Why(Reason):
    DRIVER_MISSING = auto()  # the subject is a Missing


class Driver(NamedTuple):
    type: str
    name: str
    hardware: tuple[str, ...] = ()  # a device is expected only on machines that are alike


class Missing(NamedTuple):
    driver: Driver
    peer: str  # the oldest that has it
    brought_by: list[RequiredPod]


def missing_drivers(facts: Facts, name: str, expected: Mapping[str, RequiredPod]) -> Iterator[Missing]:
    """`expected` has the DaemonSets that should run on the node."""
    if not any(key in expected for found in _candidates(facts).values() for key in found):
        return
    hardware = _hardware(facts.node(name))
    for driver in sorted(_all_drivers(facts) - _by_node(facts).get(name, frozenset())):
        if driver.hardware not in ((), hardware):
            continue
        peer = next((other for other in peers(facts, name) if driver in _by_node(facts).get(other, ())), "")
        keys = _daemonsets_that_bring(facts, driver, peer) if peer else ()
        if keys and all(key in expected for key in keys) and not _peers_differ(facts, name, driver, peer, keys):
            yield Missing(driver, peer, [expected[key] for key in keys])


def as_problem(missing: Missing) -> Problem:
    driver = missing.driver
    state = "registered" if driver.type == _CSI else "allocatable"
    return Problem(Why.DRIVER_MISSING, f"the {driver.type} {driver.name} is not {state}", missing)


@lead(Why.DRIVER_MISSING)
def to_the_pods_that_bring_it(case: Case, problem: Problem) -> Iterator[tuple[str, Problem]]:
    unready = [each for each in problem.subject.brought_by if each.pods and not each.met]
    return ((case.name, each) for each in pod_problems((), unready))


@cause(
    "driver-missing",
    Rank(Stage.TRAFFIC, 60),
    Why.DRIVER_MISSING,
    means="Every other node of its kind has a CSI driver or a device resource, and the DaemonSet that brings it runs "
    "here too, but this node lacks it.",
    advice="Read the log of that DaemonSet's pod. For a node of another kind, name the DaemonSet in `skip_daemonsets`.",
    steps=(Step.PODS,),
    says_why=True,
)
def driver_missing(case: Case, problem: Problem) -> Iterator[Finding]:
    driver, peer, brought_by = problem.subject
    is_early = case.facts.now - (created(case.node) or 0.0) < USUAL_START
    yield Finding(
        f"{problem.message}, as it is on {peer} and the other nodes of its kind; "
        f"{some(each.key for each in brought_by)} should bring it",
        "Read the log of that DaemonSet's pod on the node. If the node is of another kind, use skip_daemonsets",
        f"daemonset/{brought_by[0].key}",
        topic=driver.name,
        outlook=Outlook.NORMAL if is_early else None,
    )


def _peers_differ(facts: Facts, name: str, driver: Driver, oldest: str, keys: tuple[str, ...]) -> bool:
    """Whether a peer of the same kind does without it.

    One that joined with this node, rather than with those that have it, may be broken alike and so shows nothing.
    """
    drivers = _by_node(facts)
    our_join, their_join = (created(facts.node(each)) or 0.0 for each in (name, oldest))
    for other, node in facts.all(NODES).items():
        if driver in drivers.get(other, ()):
            continue
        joined = created(node) or 0.0
        if (
            abs(joined - our_join) >= min(JOINED_TOGETHER, abs(joined - their_join))
            and is_peer(facts, name, other)
            and driver.hardware in ((), _hardware(node))
            and len(daemonsets_for(facts, other, keys)) == len(keys)
        ):
            return True
    return False


def _daemonsets_that_bring(facts: Facts, driver: Driver, peer: str) -> tuple[str, ...]:
    """The one that names it. Else all that may bring it to the peer, since nothing tells which does."""
    candidates = _candidates(facts)[driver.type]
    keys = sorted(daemonsets_for(facts, peer, tuple(candidates)))
    if naming := [key for key in keys if driver.name in candidates[key]]:
        return tuple(naming)
    return tuple(key for key in keys if not any(other.name in candidates[key] for other in _all_drivers(facts)))


def _candidates(facts: Facts) -> dict[str, dict[str, str]]:
    """By type of driver and DaemonSet, its name and its host paths as one text."""

    def described(key: str, daemonset: Obj) -> str:
        volumes = dicts(daemonset, "spec", "template", "spec", "volumes")
        return " ".join([key, *(text(each, "hostPath", "path") for each in volumes)])

    def find() -> dict[str, dict[str, str]]:
        every = {key: described(key, each) for key, each in facts.all(DAEMONSETS).items()}
        return {
            kind: {key: words for key, words in every.items() if any(sign in words for sign in signs)}
            for kind, signs in _SIGNS.items()
        }

    return facts.memo("daemonsets that may bring drivers", (DAEMONSET_SPECS,), find)


def _all_drivers(facts: Facts) -> set[Driver]:
    return facts.memo("all drivers", (NODES.kind,), lambda: set[Driver]().union(*set(_by_node(facts).values())))


def _by_node(facts: Facts) -> Mapping[str, frozenset[Driver]]:
    return facts.for_each_node("drivers of nodes", (), lambda name: _drivers_of(facts.node(name)))


def _drivers_of(node: Obj) -> frozenset[Driver]:
    found = [
        Driver(_DEVICE, name, _hardware(node))
        for name, amount in mapping(node, "status", "allocatable").items()
        if "/" in name and str(amount) != "0"
    ]
    with suppress(ValueError, RecursionError):
        found += [Driver(_CSI, name) for name in mapping(json.loads(annotation(node, REGISTERED_DRIVERS) or "{}"))]
    return frozenset(found)


def _hardware(node: Obj) -> tuple[str, ...]:
    """Its instance type, or on bare metal its number of CPUs; its architecture; and its roles."""
    labels = labels_of(node)
    size = text(labels, "node.kubernetes.io/instance-type") or text(node, "status", "capacity", "cpu")
    roles = sorted(key for key in labels if key.startswith("node-role.kubernetes.io/"))
    return size, text(labels, "kubernetes.io/arch"), *roles
