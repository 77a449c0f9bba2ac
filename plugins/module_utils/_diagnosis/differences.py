# SPDX-License-Identifier: GPL-3.0-or-later
"""What sets a node apart from the healthy nodes of its pool. It helps where no rule knows the fault."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress

from .._checks.machine_config.pools import pools_of
from .._checks.peers import is_peer
from .._model.difference import Difference
from .._model.facts import Facts
from .._model.nodes import is_control_plane, is_windows, node_info
from .._model.objects import Obj, labels_of, mapping, name_of, text
from .._model.streams import NODES
from .._model.text import masked_line

Traits = Mapping[str, str]  # such as "kernel" or "CSI driver ebs.csi.aws.com", each with its value, which may be empty

ODD_AMONG = 0.8  # a usable node is odd where this share of the others, and at least two, agree against it
_VERSIONS = {
    "OS image": "osImage",
    "kernel": "kernelVersion",
    "runtime": "containerRuntimeVersion",
    "kubelet": "kubeletVersion",
    "architecture": "architecture",
}
_ROLE = "node-role.kubernetes.io/"
_POOL_LABELS = (
    "hypershift.openshift.io/nodePool",
    "eks.amazonaws.com/nodegroup",
    "karpenter.sh/nodepool",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "worker.gardener.cloud/pool",
)
# These tell where a node stands, or repeat another trait.
_IGNORED_LABELS = (
    "kubernetes.io/hostname",
    "kubernetes.io/arch",
    "node.openshift.io/os_id",
    "beta.kubernetes.io/",
    "failure-domain.",
    "topology.",
)
_LABEL = "label "


def differences(facts: Facts, failed: Collection[str], usable: Collection[str] = ()) -> dict[str, list[Difference]]:
    """For each of these nodes that differs. The peers of each pool are counted once, however many nodes ask."""
    unfit, pools = set(failed), defaultdict(list)
    for name in facts.all(NODES).keys() - unfit:
        pools[_pool_of(facts, name)].append(name)
    tallies: dict[tuple[object, ...], Tally] = {}
    found = {}
    for name in filter(facts.node, (*failed, *usable)):
        node, pool = facts.node(name), _pool_of(facts, name)
        key = (pool, is_windows(node))
        if key not in tallies:
            # A node that is in no pool may lack just the label that would put it in one.
            members = pools.get(pool) or ([] if pool else _workers(facts, pools.values()))
            tallies[key] = Tally(
                {each: traits_of(facts.node(each)) for each in members if each == name or is_peer(facts, name, each)}
            )
        tally = tallies[key]
        found[name] = list(tally.against_failed(traits_of(node)) if name in unfit else tally.against_usable(name))
    return {name: each for name, each in found.items() if each}


def of_hosts(hosts: Mapping[str, Traits], peer: str, failed: Collection[str]) -> dict[str, list[Difference]]:
    """Only the hosts of a run can be asked, so one that has passed stands for the healthy ones."""
    tally = Tally({peer: hosts[peer]} if peer in hosts else {})
    found = {name: list(tally.against_failed(hosts[name])) for name in failed if name in hosts}
    return {name: each for name, each in found.items() if each}


def traits_of(node: Obj) -> dict[str, str]:
    traits = {what: node_info(node, key) for what, key in _VERSIONS.items() if node_info(node, key)}
    for resource, amount in sorted(mapping(node, "status", "allocatable").items()):
        if ("/" in resource or resource.startswith("hugepages-")) and str(amount) != "0":
            traits[f"device {resource}"] = str(amount)
    with suppress(ValueError, RecursionError):
        drivers = json.loads(text(node, "metadata", "annotations", "csi.volume.kubernetes.io/nodeid") or "{}")
        traits.update({f"CSI driver {driver}": "" for driver in sorted(mapping(drivers))})
    for label, value in sorted(labels_of(node).items()):
        if not label.startswith(_IGNORED_LABELS):
            traits[_LABEL + label] = str(value)
    return traits


class Tally:
    """How many healthy nodes have each value of each trait."""

    def __init__(self, healthy: Mapping[str, Traits]) -> None:
        self._healthy = healthy
        self._counts: dict[str, Counter[str | None]] = defaultdict(Counter)
        for name in sorted(healthy):
            for what, value in healthy[name].items():
                self._counts[what][value] += 1
        for counts in self._counts.values():
            counts[None] = len(healthy) - sum(counts.values())
        self._shared = [what for what, counts in self._counts.items() if counts[None] <= len(healthy) / 2]

    def against_failed(self, own: Traits) -> Iterator[Difference]:
        """One healthy node with the same value shows that the value does no harm."""
        for what in dict.fromkeys([*own, *self._shared]) if self._healthy else ():
            counts, here = self._counts.get(what) or Counter({None: len(self._healthy)}), own.get(what)
            if counts[here]:
                continue
            usual, count = counts.most_common(1)[0]
            # A label may hold a node's own ID. Only where several nodes agree does another value say something.
            is_own_id = what.startswith(_LABEL) and here is not None and usual is not None and count < 2
            if not is_own_id:
                yield _difference(what, here, usual, count, len(self._healthy))

    def against_usable(self, name: str) -> Iterator[Difference]:
        """A label that only this node has was put there on purpose."""
        others = len(self._healthy) - 1
        if name not in self._healthy or others < 2:
            return
        own = self._healthy[name]
        for what in dict.fromkeys([*own, *self._shared]):
            here = own.get(what)
            usual, count = self._counts[what].most_common(1)[0]
            if usual != here and count >= ODD_AMONG * others and not (usual is None and what.startswith(_LABEL)):
                yield _difference(what, here, usual, count, others)


def _difference(what: str, here: str | None, usual: str | None, count: int, peers: int) -> Difference:
    def shown(value: str | None) -> str | None:
        return None if value is None else masked_line(value, 200)

    return Difference(masked_line(what, 200), shown(here), shown(usual), count, peers)


def _pool_of(facts: Facts, name: str) -> tuple[str, ...]:
    """Its MachineConfigPool, its roles, and its node pool at a provider."""
    labels = labels_of(facts.node(name))
    return (
        *map(name_of, pools_of(facts, name)),
        *sorted(label for label in labels if label.startswith(_ROLE)),
        *(f"{label}={labels[label]}" for label in _POOL_LABELS if label in labels),
    )


def _workers(facts: Facts, pools: Iterable[list[str]]) -> list[str]:
    return [name for members in pools for name in members if not is_control_plane(facts.node(name))]
