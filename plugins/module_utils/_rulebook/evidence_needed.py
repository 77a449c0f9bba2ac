# SPDX-License-Identifier: GPL-3.0-or-later
"""Which logs and journals can explain some findings, and which healthy ones to hold them against."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .._checks.machine_config.pools import DAEMON
from .._checks.node.serving import newest_serving_csr
from .._checks.peers import peers
from .._checks.pods.daemonsets import pods_of
from .._checks.pods.network import network_daemonsets
from .._diagnosis.log_sources import steps_of
from .._machines import cluster_logs
from .._model.decision import Usable, decide
from .._model.evidence import EvidenceNeeded, LogKey, log_keys
from .._model.facts import KUBELET, Facts
from .._model.finding import Finding
from .._model.join_steps import Step
from .._model.machines import BARE_METAL_HOSTS, MACHINES, MACHINESETS
from .._model.nodes import has_fresh_lease, is_control_plane, node_info
from .._model.objects import Obj, created, dicts, key_of, namespace_of
from .._model.plan import CLUSTER, Plan
from .._model.pods import is_serving, node_of
from .._model.streams import CSRS, DAEMONSETS, LEASES, NODES, OPERATORS, POOLS, VERSIONS, Stream, node_pods_stream
from .rulebook import all_needs, judge

NETWORK_OPERATOR = Stream("pods", "openshift-network-operator")
NODE_EVENTS = Stream("events", "default", "involvedObject.kind=Node")


def logs_of(facts: Facts, findings: Iterable[Finding]) -> dict[LogKey, str]:
    """Each log with its node."""
    pods = facts.objects["pods"]
    return {
        key: node_of(pods.get(key.pod)) or each.node or ""
        for each in findings
        for key in (*log_keys(each), *_config_daemons_log(facts, each), *cluster_logs.logs_for(facts, each))
    }


def _config_daemons_log(facts: Facts, finding: Finding) -> list[LogKey]:
    daemonset = facts.all(DAEMONSETS).get(DAEMON)
    if not daemonset or not finding.node or Step.MACHINE_CONFIG not in steps_of(finding):
        return []
    pods = pods_of(facts, daemonset, finding.node)
    return [LogKey(key_of(pod), "machine-config-daemon") for pod in pods if is_serving(pod)]


def network_pods(facts: Facts, plan: Plan, nodes: Iterable[str]) -> list[str]:
    present = facts.all(DAEMONSETS)
    daemonsets = [present[key] for key in network_daemonsets(facts, plan) if key in present]
    return [key_of(pod) for name in nodes for daemonset in daemonsets for pod in pods_of(facts, daemonset, name)]


def journals_of(facts: Facts, nodes: Iterable[str]) -> tuple[tuple[str, str], ...]:
    units = dict.fromkeys(["kubelet", "runtime", *(unit for needs in all_needs() for unit in needs.journals)])
    return tuple((name, _unit_on(facts.node(name), unit)) for name in nodes if facts.node(name) for unit in units)


def gives_logs(facts: Facts, name: str) -> bool:
    answer = facts.answer(KUBELET, name)
    return bool(answer and answer.ok)


def is_silent_host(facts: Facts, name: str) -> bool:
    """The cluster has no sign of life from it, so only the host can tell why."""
    return name != CLUSTER and not (facts.node(name) and has_fresh_lease(facts, name))


def why_no_certificate(facts: Facts, nodes: Iterable[str]) -> dict[str, str]:
    newest = {name: newest_serving_csr(facts, name) for name in nodes}
    return {name: f"its serving CSR {csr.name} is pending" for name, csr in newest.items() if csr and not csr.issued}


def peer_pods(facts: Facts, pods: Iterable[str]) -> dict[str, str]:
    """For each pod, a Ready pod of the same owner."""

    def fitness(pod: Obj) -> tuple[bool, float]:
        """Best on a node that this run does not doubt, and young, so that its start is still in its log."""
        return node_of(pod) not in facts.subjects, created(pod) or 0.0

    def ready_pods() -> dict[object, str]:
        serving = (pod for pod in facts.objects["pods"].values() if _owner(pod) and is_serving(pod))
        return {_owner(pod): key_of(pod) for pod in sorted(serving, key=fitness)}

    ready = facts.memo("a ready pod of each owner", ("pods", "subjects"), ready_pods)
    peers = {key: ready.get(_owner(facts.objects["pods"].get(key, {}))) for key in pods}
    return {key: peer for key, peer in peers.items() if peer and peer != key}


def peer_node(facts: Facts, troubled: Sequence[str]) -> str:
    """A peer whose journals are to be held against theirs: a worker if there is one, and the youngest."""
    avoided = set(troubled)
    alive = [
        name
        for name in peers(facts, troubled[0] if troubled else "")
        if name not in avoided and (facts.from_files or has_fresh_lease(facts, name))
    ]
    return min(reversed(alive), key=lambda name: is_control_plane(facts.node(name)), default="")


def peer_host(facts: Facts, plan: Plan, reachable: Iterable[str]) -> str:
    """A node that is usable now, of those whose hosts can be asked."""
    usable = (
        name for name in reachable if facts.node(name) and isinstance(decide(judge(facts, plan, name), plan), Usable)
    )
    return next(usable, "")


def for_bundle(
    needed: EvidenceNeeded, facts: Facts, plan: Plan, whole_nodes: list[str], with_cluster: bool
) -> EvidenceNeeded:
    """The same, and the objects and further logs that a bundle keeps."""
    network = sorted({key.partition("/")[0] for key in network_daemonsets(facts, plan)})
    lists = [node_pods_stream(name) for name in needed.nodes if name in whole_nodes]
    lists.append(NODE_EVENTS)
    if with_cluster:
        lists += [NODES, LEASES, CSRS, DAEMONSETS, OPERATORS, VERSIONS, POOLS]
        lists += [Stream(kind, namespace) for namespace in network for kind in ("pods", "events")]
        lists += [stream for stream in (MACHINES, MACHINESETS, BARE_METAL_HOSTS) if facts.all(stream)]
        if facts.all(OPERATORS):
            lists.append(NETWORK_OPERATOR)
    return replace(needed, keep=True, lists=tuple(lists), whole_nodes=tuple(whole_nodes), namespaces=frozenset(network))


def _unit_on(node: Obj, unit: str) -> str:
    if unit != "runtime":
        return unit
    return "containerd" if node_info(node, "containerRuntimeVersion").startswith("containerd") else "crio"


def _owner(pod: Obj) -> tuple[str, ...]:
    owners = dicts(pod, "metadata", "ownerReferences")
    return (namespace_of(pod), str(owners[0].get("name"))) if owners else ()
