# SPDX-License-Identifier: GPL-3.0-or-later
"""Joins that no gate watched, read from the times that a cluster's own objects hold.

The CSR milestones come from the host's last CSRs, `registered` from the Node's creation, `ready` from the last change
of its Ready condition, `network` from the last network pod to turn Ready, and `machine_config` from the first NodeDone
event. `usable` is the latest of them. Kubernetes removes a CSR an hour after its issue, and the join then starts at
`registered`.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .._checks.pods.daemonsets import RequiredPod, pod_stream
from .._checks.pods.network import required_pods
from .._model.csr_request import Csr
from .._model.facts import Facts
from .._model.nodes import is_control_plane
from .._model.objects import Obj, condition, created, is_true, key_of, text, time_at
from .._model.plan import Plan
from .._model.pods import event_image, event_time, restarts, statuses
from .._model.streams import DAEMONSETS, NODES
from .._model.text import some
from .._rulebook.evidence_needed import NODE_EVENTS

# What changed later than this after the Node was made tells of a reboot or an upgrade, not of the join.
LONGEST_JOIN = 3600.0
# A network pod that was made or restarted this long after its node turned Ready tells of a rollout or of a crash.
_PODS_FOLLOW_WITHIN = 300.0
_REFILED_WITHIN = 20 * 60.0  # a kubelet that is not approved files anew every 15 minutes
_PULL_TIME = re.compile(r'" in (?:(\d{1,4})h)?(?:(\d{1,4})m(?!s))?([\d]{1,6}(?:\.\d+)?)(s|ms)')


class Trace(NamedTuple):
    """What is left of one join. Times are seconds since 1970."""

    milestones: dict[str, float]
    progress: list[float]  # lesser steps, such as a finished pull
    waits_for: str = ""  # empty for a join that finished
    slowest_pull: tuple[float, str] = (0.0, "")
    restarted: str = ""  # the last pod to turn Ready, if it has restarted: it may have been Ready before that


def traces(facts: Facts, plan: Plan) -> dict[str, Trace | None]:
    """None for a worker whose join has left no trace. The control plane came with the cluster, and joined nothing."""
    node_events: dict[str, list[Obj]] = {}
    for event in facts.all(NODE_EVENTS).values():
        if text(event, "involvedObject", "kind") == "Node":
            node_events.setdefault(text(event, "involvedObject", "name"), []).append(event)
    workers = [name for name, node in facts.all(NODES).items() if not is_control_plane(node)]
    found = {name: _of_node(facts, plan, name, node_events.get(name, [])) for name in workers}
    for name in sorted({csr.node for csr in facts.all_csrs() if csr.node} - facts.all(NODES).keys()):
        if asked := _bootstrap_csrs(facts, name, facts.now, within=float("inf")):
            milestones = _csr_milestones("client", asked)
            approved = "client_csr_approved" in milestones
            found[name] = Trace(milestones, [], "its Node to register" if approved else "its client CSR's approval")
    return found


def _of_node(facts: Facts, plan: Plan, name: str, events: list[Obj]) -> Trace | None:
    node = facts.node(name)
    born = created(node)
    if born is None:
        return None

    def of_the_join(times: list[float | None]) -> list[float]:
        return [max(at, born) for at in times if at is not None and -1 <= at - born <= LONGEST_JOIN]

    def told(reason: str) -> list[float | None]:
        return [time_at(each, "firstTimestamp") or event_time(each) for each in events if each.get("reason") == reason]

    ready_changed = of_the_join([_ready_changed(node)])
    network = [need for need in required_pods(facts, plan, name) if not facts.unseen(DAEMONSETS, pod_stream(need.key))]
    pods = [pod for need in network for pod in need.pods]
    pods_changed = of_the_join([_ready_changed(pod) or created(pod) for pod in pods])
    if not ready_changed:
        return None
    serving = [csr for csr in facts.csrs_for(name) if csr.kind == "serving" and csr.filed_by_its_node]
    serving = [csr for csr in serving if of_the_join([csr.created])]
    milestones = _csr_milestones("client", _bootstrap_csrs(facts, name, born, LONGEST_JOIN))
    milestones.update(registered=born, **_csr_milestones("serving", serving))
    if is_true(node, "Ready"):
        milestones["ready"] = ready_changed[0]
    if configured := of_the_join(told("NodeDone")):
        milestones["machine_config"] = min(configured)
    waits_for = _waits_for(node, network, milestones)
    is_disturbed = not waits_for and any(_last_start(pod) > ready_changed[0] + _PODS_FOLLOW_WITHIN for pod in pods)
    is_long_ago = bool(waits_for) and not pods and facts.now - born > 24 * LONGEST_JOIN
    if len(pods_changed) < len(pods) or is_disturbed or is_long_ago:
        # Its pods were replaced or restarted since, so only the way to Ready can be told.
        return Trace(milestones, []) if "ready" in milestones else None
    if network and all(need.met for need in network):
        milestones["network"] = max(pods_changed)
    if not waits_for:
        milestones["usable"] = max(milestones.values())
    pulls = [each for pod in pods for each in facts.events_about("Pod", pod) if each.get("reason") == "Pulled"]
    pulls = [
        each for each in pulls if "already present" not in text(each, "message") and of_the_join([event_time(each)])
    ]
    progress = [*map(event_time, pulls), *of_the_join([at for pod in pods for at in _steps(pod)])]
    slowest = max(((_pull_seconds(each), event_image(each)) for each in pulls), default=(0.0, ""))
    last = max(pods, key=lambda pod: _ready_changed(pod) or 0.0, default={})
    return Trace(milestones, progress, waits_for, slowest, key_of(last) if restarts(last) and not waits_for else "")


def _waits_for(node: Obj, network: list[RequiredPod], milestones: dict[str, float]) -> str:
    if "serving_csr_filed" in milestones and "serving_csr_approved" not in milestones:
        return "its serving CSR's approval"
    if unmet := [key_of(need.pods[0]) if need.pods else f"a pod of {need.key}" for need in network if not need.met]:
        return some(unmet, 2)
    return "" if is_true(node, "Ready") else "the Ready condition"


def _ready_changed(obj: Obj) -> float | None:
    return time_at(condition(obj, "Ready"), "lastTransitionTime")


def _last_start(pod: Obj) -> float:
    """When it was made, or when a container of it last ended and was started again."""
    ends = [time_at(status, "lastState", "terminated", "finishedAt") for status, _ in statuses(pod)]
    return max(filter(None, [created(pod), *ends]), default=0.0)


def _steps(pod: Obj) -> list[float | None]:
    return [created(pod), _ready_changed(pod) if is_true(pod, "Ready") else None]


def _bootstrap_csrs(facts: Facts, name: str, before: float, within: float) -> list[Csr]:
    """The last unbroken series of them. What lies before a gap is left from an earlier try."""
    asked = [csr for csr in facts.csrs_for(name) if csr.kind == "client" and not csr.filed_by_its_node]
    series: list[Csr] = []
    for csr in sorted(asked, key=lambda each: -each.created):
        gap = (series[-1].created if series else before) - csr.created
        if -1 <= gap <= (_REFILED_WITHIN if series else within) and not (series and csr.issued):
            series.append(csr)
    return series


def _csr_milestones(kind: str, csrs: list[Csr]) -> dict[str, float]:
    found = {f"{kind}_csr_filed": min(csr.created for csr in csrs)} if csrs else {}
    approvals = [time_at(csr.approval, "lastUpdateTime") or csr.created for csr in csrs if csr.approval]
    if approvals:
        found[f"{kind}_csr_approved"] = min(approvals)
    return found


def _pull_seconds(event: Obj) -> float:
    found = _PULL_TIME.search(text(event, "message"))
    if not found:
        return 0.0
    hours, minutes, rest, unit = found.groups()
    return int(hours or 0) * 3600 + int(minutes or 0) * 60 + float(rest) / (1000 if unit == "ms" else 1)
