# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `pods`: DaemonSets run on the node as they do on its peers, and its pods get their sandboxes.

It never lists all pods of the cluster: only those in these DaemonSets' namespaces, and a node's other pods after a
FailedCreatePodSandBox event.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from fnmatch import fnmatchcase

from ..._model.facts import DAEMONSET_SPECS, Facts
from ..._model.gaps import Gap
from ..._model.names import is_platform_namespace
from ..._model.objects import Obj, annotation, created, dicts, key_of, mapping, namespace_of, number, text
from ..._model.plan import Plan
from ..._model.pods import restarts
from ..._model.streams import DAEMONSETS, OPERATORS, Stream
from ..._model.text import some
from ..._model.verdict import HOLDS, Problem, Verdict, holds_unless, unproven
from ..._rules.registry import Needs, Streams, check
from ..peers import is_peer, peers
from . import drivers, sandboxes
from .daemonsets import PLACEMENT, RequiredPod, pod_stream, pods_of, should_run, untolerated_taints
from .network import network_daemonsets
from .pod_causes import OwnedPod, Why, is_failing, pod_problems
from .pod_progress import is_pulling, pod_steps, restart_counts

STARTING_TIME = 300.0  # a peer's pod that is not Ready after this long is no longer taken to be starting


class OnPeers(Enum):
    """How a DaemonSet does on the other nodes."""

    WORKS = auto()  # on one at least
    BROKEN = auto()  # it works on none, and has had its chance on one at least
    UNTRIED = auto()


def is_required(plan: Plan, key: str) -> bool:
    return plan.all_daemonsets or is_platform_namespace(key.partition("/")[0])


def _is_left_out(plan: Plan, key: str) -> bool:
    return any(fnmatchcase(key, glob) for glob in plan.skip_daemonsets)


def other_daemonsets(facts: Facts, plan: Plan) -> tuple[str, ...]:
    """All but the network's, which the check `network` has."""
    network = network_daemonsets(facts, plan)

    def find() -> tuple[str, ...]:
        return tuple(key for key in sorted(facts.all(DAEMONSETS).keys() - set(network)) if not _is_left_out(plan, key))

    return facts.memo(("other daemonsets", *network), (DAEMONSET_SPECS,), find)


def _expected_pods(facts: Facts, plan: Plan, name: str) -> dict[str, RequiredPod]:
    def find() -> dict[str, RequiredPod]:
        node, every = facts.node(name), facts.all(DAEMONSETS)
        wanted = [key for key in keys if should_run(facts, every[key], node)]
        found = [RequiredPod(key, every[key], pods_of(facts, every[key], name)) for key in wanted]
        # A start-up taint that keeps a pod off is told of by `schedulable`, and the pod is expected once it is gone.
        return {each.key: each for each in found if each.pods or not untolerated_taints(each.daemonset, node)}

    keys = other_daemonsets(facts, plan)
    return facts.memo(("expected pods", name, keys), (*PLACEMENT, ("node", name)), find)


def _on_peers(facts: Facts, plan: Plan, key: str, name: str) -> OnPeers:
    def state_on(other: str) -> OnPeers | None:
        each = _expected_pods(facts, plan, other).get(key)
        return None if each is None else OnPeers.WORKS if each.met else OnPeers.UNTRIED

    states = facts.for_each_node(("state of", key, other_daemonsets(facts, plan)), PLACEMENT, state_on)
    if any(state is OnPeers.WORKS and is_peer(facts, name, other) for other, state in states.items()):
        return OnPeers.WORKS
    tried = (other for other in peers(facts, name) if other in states)
    is_broken = any(_has_had_its_chance(facts, _expected_pods(facts, plan, other)[key], other) for other in tried)
    return OnPeers.BROKEN if is_broken else OnPeers.UNTRIED


def _has_had_its_chance(facts: Facts, each: RequiredPod, name: str) -> bool:
    began = max(created(obj) or 0.0 for obj in (facts.node(name), each.daemonset, *each.pods))
    return _has_a_failing_pod(facts, each) or facts.now - began > STARTING_TIME


def _has_a_failing_pod(facts: Facts, each: RequiredPod) -> bool:
    return any(is_failing(pod, facts.now) for pod in each.pods)


def _is_kept_off_by_default_selector(facts: Facts, each: RequiredPod) -> bool:
    """OpenShift's default node selector, which we cannot read, binds a project that has none of its own."""
    project = facts.objects["namespaces"].get(namespace_of(each.daemonset))
    if each.pods or not project or "openshift.io/node-selector" in mapping(project, "metadata", "annotations"):
        return False
    status = mapping(facts.all(DAEMONSETS).get(each.key), "status")
    is_a_project = bool(annotation(project, "openshift.io/sa.scc.uid-range"))
    return is_a_project and number(status, "desiredNumberScheduled") <= number(status, "currentNumberScheduled")


def _namespaces(facts: Facts, plan: Plan) -> list[str]:
    """Those of the required DaemonSets, and of others while they have a pod that is not Ready."""

    def is_followed(key: str) -> bool:
        status = mapping(facts.all(DAEMONSETS)[key], "status")
        return is_required(plan, key) or number(status, "numberReady") < number(status, "desiredNumberScheduled")

    def find() -> list[str]:
        return sorted({pod_stream(key).namespace for key in keys if is_followed(key)})

    keys = other_daemonsets(facts, plan)
    return facts.memo(("namespaces of daemonsets", keys), (DAEMONSETS.kind,), find)


def _in_those_namespaces(kind: str) -> Streams:
    return Streams(kind, lambda facts, plan: [Stream(kind, each) for each in _namespaces(facts, plan)])


def _projects(facts: Facts, plan: Plan) -> Iterator[Stream]:
    for namespace in _namespaces(facts, plan) if facts.all(OPERATORS) else ():
        yield Stream("namespaces", field=f"metadata.name={namespace}")


def _awaited_pods(facts: Facts, plan: Plan, name: str) -> list[RequiredPod]:
    """Those whose progress is the node's."""
    awaited = {each.key for missing in _missing_drivers(facts, plan, name) for each in missing.brought_by}
    awaited.update(facts.seen_against.get(name, ()))
    return [each for key, each in _expected_pods(facts, plan, name).items() if is_required(plan, key) or key in awaited]


def _missing_drivers(facts: Facts, plan: Plan, name: str) -> list[drivers.Missing]:
    return list(drivers.missing_drivers(facts, name, _expected_pods(facts, plan, name)))


def _restarts(facts: Facts, plan: Plan, name: str) -> dict[str, object]:
    """A pod with no readiness probe looks Ready between two crashes, so a restart opens the stable window anew."""
    expected = _expected_pods(facts, plan, name).values()
    counted = (each for each in expected if is_required(plan, each.key) or any(map(restarts, each.pods)))
    return {"a DaemonSet's pod restarted": restart_counts(counted)}


def _owner(pod: Obj) -> str:
    owners = [each for each in dicts(pod, "metadata", "ownerReferences") if each.get("kind") == "DaemonSet"]
    return f"{namespace_of(pod)}/{text(owners[0], 'name')}" if owners else ""


@check(
    "pods",
    55,
    "The platform's DaemonSets (in `openshift-*` and `kube-system`) have a Ready pod on the node. No other DaemonSet's "
    "pod is failing there while it is Ready on another node, and no pod is failing to get a sandbox. "
    "It has each CSI driver and device resource [that its peers have](#what-its-peers-have). "
    "`daemonsets: all` waits for every DaemonSet, and `skip_daemonsets` leaves some out.",
    # Only helpful, because the lack of a right to these must not end the run. The check waits for them by itself.
    needs=Needs(
        helpful=(
            DAEMONSETS,
            sandboxes.SANDBOX_EVENTS,
            _in_those_namespaces("pods"),
            _in_those_namespaces("events"),
            Streams("pods", sandboxes.pod_streams),
            Streams("events", sandboxes.event_streams),
        ),
        once=(Streams("namespaces", _projects),),
        fields={"events": ("source.host", "reportingInstance"), "daemonsets": drivers.FIELDS},
    ),
    skipped_with=("network", "ready"),
    steps=lambda facts, plan, name: pod_steps(facts, _awaited_pods(facts, plan, name)),
    excused=lambda facts, plan, name: is_pulling(facts, _awaited_pods(facts, plan, name)),
    must_not_change=_restarts,
    shared_state=lambda facts, plan: frozenset(sandboxes.suspects(facts).keys() & facts.subjects),
)
def pods(facts: Facts, plan: Plan, name: str) -> Verdict:
    problems, unmet, broken_everywhere = list[Problem](), list[str](), list[str]()
    for each in _without_a_ready_pod(facts, plan, name):
        on_peers, required = _on_peers(facts, plan, each.key, name), is_required(plan, each.key)
        is_own_fault = on_peers is OnPeers.WORKS and _has_a_failing_pod(facts, each)
        if is_own_fault or each.key in facts.seen_against.get(name, ()):
            problems += [problem._replace(stands_as=each.key) for problem in pod_problems((), [each])]
            unmet.append(each.key)
        elif on_peers is OnPeers.BROKEN:
            broken_everywhere += [each.key] if required or _has_a_failing_pod(facts, each) else []
        elif required:
            problems += pod_problems((), [each])
            unmet.append(each.key)
    problems += _sandbox_problems(facts, plan, name)
    problems += map(drivers.as_problem, _missing_drivers(facts, plan, name))
    if problems:
        return holds_unless(problems, f"no Ready pod of {some(unmet)}" if unmet else "")
    if unread := _for_what_is_unread(facts, plan, name):
        return unread
    if broken_everywhere:
        return unproven(Gap.WORKS_ON_NO_NODE, f"{some(broken_everywhere)} works on no node", in_part=True)
    return HOLDS


def _without_a_ready_pod(facts: Facts, plan: Plan, name: str) -> Iterator[RequiredPod]:
    for each in _expected_pods(facts, plan, name).values():
        if each.met or _is_kept_off_by_default_selector(facts, each):
            continue
        # Where its pods cannot be seen now, only a failure that was seen still counts.
        stream = pod_stream(each.key)
        was_seen_failing = each.key in facts.seen_against.get(name, ()) or _has_a_failing_pod(facts, each)
        if was_seen_failing or not (facts.unseen(stream) or facts.lacks(stream)):
            yield each


def _sandbox_problems(facts: Facts, plan: Plan, name: str) -> Iterator[Problem]:
    for pod in sandboxes.pods_without_one(facts, name):
        owner = _owner(pod)
        if owner and (owner in network_daemonsets(facts, plan) or _is_left_out(plan, owner)):
            continue
        if not owner or facts.unseen(pod_stream(owner)) or _on_peers(facts, plan, owner, name) is not OnPeers.BROKEN:
            yield Problem(Why.POD_NOT_READY, f"{key_of(pod)} gets no sandbox", OwnedPod(pod, owner))


def _for_what_is_unread(facts: Facts, plan: Plan, name: str) -> Verdict | None:
    followed = _namespaces(facts, plan)
    needed = [DAEMONSETS, *(pod_stream(key) for key in _expected_pods(facts, plan, name))]
    needed = [each for each in dict.fromkeys(needed) if each == DAEMONSETS or each.namespace in followed]
    if not facts.from_files:
        needed += [sandboxes.SANDBOX_EVENTS, *sandboxes.pod_streams_for(facts, name)]
    forbidden = [each for each in needed if facts.status(each).http_status == 403]
    if unseen := facts.unseen(*(each for each in needed if each not in forbidden)):
        return unseen
    lacking = [each for each in needed if facts.lacks(each)]
    in_part = DAEMONSETS not in (*forbidden, *lacking)
    if forbidden:
        return unproven(Gap.NO_RIGHT_TO_LIST, f"no right to list {some(map(str, forbidden))}", in_part)
    if lacking:
        return unproven(Gap.NOT_IN_FILES, f"these files hold no {some(map(str, lacking))}", in_part)
    return None
