# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `pods`: the platform's DaemonSets run on the node, and its pods get their sandboxes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..._model.facts import DAEMONSET_SPECS, Facts
from ..._model.objects import Obj, annotation, dicts, is_terminating, key_of, mapping, namespace_of, number, text
from ..._model.plan import Plan
from ..._model.pods import statuses
from ..._model.streams import DAEMONSETS, OPERATORS, Stream, node_pods_stream
from ..._model.text import some
from ..._model.verdict import Problem, State, Verdict, holds_unless, skip
from ..._rules.registry import Needs, Streams, check
from ..peers import is_established
from .daemonsets import PLACEMENT, RequiredPod, pod_stream, pods_of, should_run, untolerated_taints
from .network import network_daemonsets
from .pod_causes import OwnedPod, Why, pod_problems
from .pod_progress import is_pulling, pod_steps, restart_counts

SANDBOX_FAILURE = "FailedCreatePodSandBox"
SANDBOX_EVENTS = Stream("events", field=f"reason={SANDBOX_FAILURE}")
MOST_OTHER_NAMESPACES = 20  # followed for the sake of a warning


def is_required(plan: Plan, key: str) -> bool:
    return plan.all_daemonsets or key.startswith(("openshift-", "kube-system/"))


def _daemonsets(facts: Facts, plan: Plan) -> list[str]:
    """All but the network's, which the check `network` has."""
    network = network_daemonsets(facts, plan)
    return facts.memo(
        ("other daemonsets", *network), (DAEMONSET_SPECS,), lambda: sorted(facts.all(DAEMONSETS).keys() - set(network))
    )


def _expected_pods(facts: Facts, plan: Plan, name: str) -> list[RequiredPod]:
    def find() -> list[RequiredPod]:
        node, every = facts.node(name), facts.all(DAEMONSETS)
        wanted = [key for key in keys if should_run(facts, every[key], node)]
        found = [RequiredPod(key, every[key], pods_of(facts, every[key], name)) for key in wanted]
        # A start-up taint that keeps a pod off is told of by `schedulable`, and the pod is expected once it is gone.
        return [each for each in found if each.pods or not untolerated_taints(each.daemonset, node)]

    keys = _daemonsets(facts, plan)
    return facts.memo(("expected pods", name, len(keys)), (*PLACEMENT, ("node", name)), find)


def _required_pods(facts: Facts, plan: Plan, name: str) -> list[RequiredPod]:
    expected = (each for each in _expected_pods(facts, plan, name) if is_required(plan, each.key))
    return [each for each in expected if not _is_broken_on_most(facts, plan, each.key, name)]


def _tally(facts: Facts, plan: Plan) -> Counter[tuple[str, bool]]:
    """On how many established nodes each DaemonSet has a Ready pod, and on how many it lacks one."""

    def states(name: str) -> list[tuple[str, bool]]:
        established = is_established(facts, plan, name)
        return [(each.key, each.met) for each in _expected_pods(facts, plan, name)] if established else []

    def count() -> Counter[tuple[str, bool]]:
        by_node = facts.for_each_node("daemonset states", (*PLACEMENT, "subjects"), states)
        return Counter(state for found in by_node.values() for state in found)

    return facts.memo("daemonset tally", (*PLACEMENT, "subjects", "nodes", "pods"), count)


def _is_broken_on_most(facts: Facts, plan: Plan, key: str, name: str) -> bool:
    tally = _tally(facts, plan)
    broken = tally[key, False]
    if broken and is_established(facts, plan, name):  # a node is no excuse for itself
        broken -= sum(each.key == key and not each.met for each in _expected_pods(facts, plan, name))
    return broken > tally[key, True]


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

    def find() -> list[str]:
        required, troubled = set(), set()
        for key in _daemonsets(facts, plan):
            daemonset = facts.all(DAEMONSETS)[key]
            if is_required(plan, key):
                required.add(namespace_of(daemonset))
            elif number(daemonset, "status", "numberReady") < number(daemonset, "status", "desiredNumberScheduled"):
                troubled.add(namespace_of(daemonset))
        return [*sorted(required), *sorted(troubled - required)[:MOST_OTHER_NAMESPACES]]

    return facts.memo("namespaces of daemonsets", (DAEMONSETS.kind,), find)


def _in_those_namespaces(kind: str) -> Streams:
    return Streams(kind, lambda facts, plan: [Stream(kind, each) for each in _namespaces(facts, plan)])


def _projects(facts: Facts, plan: Plan) -> Iterator[Stream]:
    for namespace in _namespaces(facts, plan) if facts.all(OPERATORS) else ():
        yield Stream("namespaces", field=f"metadata.name={namespace}")


def _sandbox_suspects(facts: Facts) -> dict[str, set[str]]:
    """By node, the namespaces in which a pod has failed to get a sandbox. An event may name no node."""

    def find() -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for event in facts.objects["events"].values():
            if event.get("reason") == SANDBOX_FAILURE:
                node = text(event, "source", "host") or text(event, "reportingInstance")
                found.setdefault(node, set()).add(text(event, "involvedObject", "namespace") or namespace_of(event))
        return found

    return facts.memo("sandbox suspects", ("events",), find)


def _suspects_streams(facts: Facts, name: str) -> list[Stream]:
    """An event outlasts the trouble, so only the pod can tell. It is looked for where it is not seen already."""
    suspects = _sandbox_suspects(facts)
    streams = [Stream("pods", each) for each in sorted(suspects.get("", ()))[:MOST_OTHER_NAMESPACES]]
    if any(Stream("pods", each) not in facts.statuses for each in suspects.get(name, ())):
        streams.append(node_pods_stream(name))
    return streams


def _all_suspects_streams(facts: Facts, plan: Plan) -> list[Stream]:
    names = ["", *sorted(_sandbox_suspects(facts).keys() & facts.subjects)]
    return [stream for name in names for stream in _suspects_streams(facts, name)]


def _lacks_sandbox(facts: Facts, pod: Obj) -> bool:
    if text(pod, "status", "phase") in ("Succeeded", "Failed") or is_terminating(pod):
        return False
    events = [each for each in facts.events_about("Pod", pod) if each.get("reason") == SANDBOX_FAILURE]
    if not any(text(each, "involvedObject", "uid") in ("", text(pod, "metadata", "uid")) for each in events):
        return False
    conditions = {text(each, "type"): text(each, "status") for each in dicts(pod, "status", "conditions")}
    if "True" in (conditions.get("Ready"), conditions.get("PodReadyToStartContainers")):
        return False
    # Only with a sandbox does a container get any further, be it to the pull of its image.
    waiting = {text(each, "state", "waiting", "reason") for each, _ in statuses(pod)}
    return waiting <= {"ContainerCreating", "PodInitializing"}


def _owner(pod: Obj) -> str:
    owners = [each for each in dicts(pod, "metadata", "ownerReferences") if each.get("kind") == "DaemonSet"]
    return f"{namespace_of(pod)}/{text(owners[0], 'name')}" if owners else ""


def _sandbox_problems(facts: Facts, plan: Plan, name: str) -> Iterator[Problem]:
    suspects = _sandbox_suspects(facts)
    for pod in facts.pods_on(name) if name in suspects or "" in suspects else ():
        if _lacks_sandbox(facts, pod) and _owner(pod) not in network_daemonsets(facts, plan):
            owner = _owner(pod)
            is_excused = owner and not facts.unseen(pod_stream(owner)) and _is_broken_on_most(facts, plan, owner, name)
            if not is_excused:
                yield Problem(Why.POD_NOT_READY, f"{key_of(pod)} gets no sandbox", OwnedPod(pod, owner))


@check(
    "pods",
    55,
    "The platform's DaemonSets (in `openshift-*` and `kube-system`) have a Ready pod on the node, and no pod there is "
    "failing to get a sandbox. One that is as broken on most older nodes gives a warning instead, and so does any "
    "other DaemonSet. `daemonsets: all` requires every one.",
    # Only helpful, because the lack of a right to these must not end the run. The check waits for them by itself.
    needs=Needs(
        helpful=(
            DAEMONSETS,
            SANDBOX_EVENTS,
            _in_those_namespaces("pods"),
            _in_those_namespaces("events"),
            Streams("pods", _all_suspects_streams),
        ),
        once=(Streams("namespaces", _projects),),
        fields={"events": ("source.host", "reportingInstance")},
    ),
    skipped_with=("network", "ready"),
    steps=lambda facts, plan, name: pod_steps(facts, _required_pods(facts, plan, name)),
    excused=lambda facts, plan, name: is_pulling(facts, _required_pods(facts, plan, name)),
    must_not_change=lambda facts, plan, name: {
        "a pod of the platform restarted": restart_counts(_required_pods(facts, plan, name))
    },
    shared_state=lambda facts, plan: (
        frozenset(key for key, _ in _tally(facts, plan) if _is_broken_on_most(facts, plan, key, "")),
        frozenset(_sandbox_suspects(facts).keys() & facts.subjects),
    ),
)
def pods(facts: Facts, plan: Plan, name: str) -> Verdict:
    if _is_out_of_reach(facts, DAEMONSETS):
        return skip("DaemonSets cannot be listed", "`pods` is not checked, since DaemonSets cannot be listed")
    unmet, warnings, needed = [], [], [DAEMONSETS]
    for each in _expected_pods(facts, plan, name):
        stream, required = pod_stream(each.key), is_required(plan, each.key)
        if required or (not facts.partial and stream.namespace in _namespaces(facts, plan)):
            needed.append(stream)
        if facts.unseen(stream) or facts.lacks(stream) or each.met or _is_kept_off_by_default_selector(facts, each):
            continue
        if _is_broken_on_most(facts, plan, each.key, name):
            warnings.append(f"{each.key} has no Ready pod on the node, nor on most older nodes")
        elif required:
            unmet.append(each)
        else:
            warnings.append(f"{each.key} has no Ready pod on the node; `daemonsets: all` would require one")
    problems = [*pod_problems((), unmet), *_sandbox_problems(facts, plan, name)]
    if problems:
        return holds_unless(problems, f"no Ready pod of {some(each.key for each in unmet)}" if unmet else "")
    if not facts.partial:
        needed += [SANDBOX_EVENTS, *_suspects_streams(facts, name)]
    out_of_reach = [stream for stream in needed if _is_out_of_reach(facts, stream)]
    if out_of_reach:
        warnings.append(
            f"`pods` is checked without {some(map(str, dict.fromkeys(out_of_reach)))}, which cannot be read"
        )
    doubt = facts.unseen(*(stream for stream in needed if stream not in out_of_reach))
    return doubt or Verdict(State.HOLDS, warning="; ".join(warnings))


def _is_out_of_reach(facts: Facts, stream: Stream) -> bool:
    return facts.lacks(stream) or facts.status(stream).http_status == 403
