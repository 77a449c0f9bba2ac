# SPDX-License-Identifier: GPL-3.0-or-later
"""What a run was asked to do, after its options were read and checked."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from ipaddress import IPv4Network, IPv6Network
from typing import Any, NamedTuple

from .holds import HOLD
from .labels import matches_all
from .objects import Obj, labels_of

MAX_NODES = 2000
CLUSTER = "(cluster)"  # the one subject of a run that waits for no node; no Node can have this name
NEW_NODE = "(new node)"  # the subject of a preflight


class Limits(NamedTuple):
    timeout: float = 1800.0
    stall_timeout: float = 600.0
    stable_for: float = 30.0
    observe_after: float = 0.0


class Target(NamedTuple):
    addresses: frozenset[str] = frozenset()
    previous_boot_id: str = ""
    machine_id: str = ""  # this and the next are what the host itself says
    boot_id: str = ""
    dynamic_ip_versions: frozenset[int] = frozenset()  # in these it has addresses that `addresses` cannot list


class Requirement(NamedTuple):
    name: str
    query: Any  # compiled JMESPath


@dataclass(frozen=True)
class NewNodes:
    """Hosts whose names are not known."""

    patterns: tuple[str, ...]
    count: int
    networks: tuple[IPv4Network | IPv6Network, ...] = ()


class ProbePod(NamedTuple):
    image: str = ""
    namespace: str = ""
    is_required: bool = False  # else it runs only where it may


class UsersPod(NamedTuple):
    """One of `test_pods`."""

    name: str
    namespace: str  # empty for one that the run makes
    manifest: Obj


@dataclass(frozen=True)
class Plan:
    nodes: dict[str, Target] = field(default_factory=dict)
    selector: list[Obj] | None = None  # an empty list matches every node
    selector_text: str = ""
    count: int = 1
    new_nodes: NewNodes | None = None
    machinesets: dict[str, int | None] = field(default_factory=dict)  # each with its replicas, if they were given
    scales: bool = False  # else those replicas are only what the sets are held against
    checks: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    approves: frozenset[str] = frozenset()  # of "client" and "serving"
    bootstrap_identities: frozenset[str] = frozenset()
    operators: tuple[str, ...] | None = None  # None: `network`, where the cluster has ClusterOperators
    cluster_version: bool = False
    pools: tuple[str, ...] = ()
    nodes_gone: tuple[str, ...] = ()
    selector_gone: list[Obj] | None = None
    daemonsets: tuple[str, ...] = ()
    all_daemonsets: bool = False
    skip_daemonsets: tuple[str, ...] = ()  # globs over namespace/name
    require_proof: bool = False
    require: tuple[Requirement, ...] = ()
    limits: Limits = field(default_factory=Limits)
    hosts_are_up: bool = False
    upgrading: bool = False
    resume: bool = False
    replace: bool | None = None  # None: nothing refuses a dead Node's name, so it need not be deleted
    fail_fast: bool = False
    probe_pod: ProbePod | None = None
    hold: bool = False
    release: tuple[str, ...] = ()  # taint keys, and the word for the cordon
    test_pods: tuple[UsersPod, ...] = ()
    known_failures: tuple[Any, ...] = ()  # the user's own entries of the catalogue

    @property
    def waits_for_nodes(self) -> bool:
        return bool(self.nodes or self.new_nodes or self.machinesets) or self.selector is not None

    @property
    def needed(self) -> int:
        """How many subjects must pass."""
        if self.new_nodes:
            return len(self.nodes) + self.new_nodes.count
        return self.count if self.selector is not None else len(self.nodes) or 1

    @property
    def awaited(self) -> str:
        """What unnamed nodes must match, in the user's words."""
        if self.machinesets:
            return f"the Machines of {', '.join(self.machinesets)}"
        return ", ".join(self.new_nodes.patterns) if self.new_nodes else self.selector_text

    @property
    def holds(self) -> tuple[str, ...]:
        """All that is lifted at a pass."""
        return (HOLD, *self.release) if self.hold else self.release

    @cached_property
    def pinned_addresses(self) -> frozenset[str]:
        return frozenset(address for target in self.nodes.values() for address in target.addresses)

    def selects(self, node: Obj) -> bool:
        return bool(node) and self.selector is not None and matches_all(self.selector, labels_of(node))

    def target(self, name: str) -> Target:
        return self.nodes.get(name, Target())
