# SPDX-License-Identifier: GPL-3.0-or-later
"""The pods on other nodes that a probe pod talks to, and the image that it runs."""

from __future__ import annotations

import heapq
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

from ..._checks.pods.daemonsets import PLACEMENT
from ..._model.facts import Facts
from ..._model.gaps import Gap
from ..._model.nodes import is_control_plane, is_windows
from ..._model.objects import created, dicts, is_true, labels_of, text
from ..._model.plan import Plan
from ..._model.pods import is_serving
from ..._model.streams import DAEMONSETS, Stream
from ..asking.questions import CHECK_TARGET, askable_pods, questions

CLUSTER_DNS = Stream("pods", "kube-system")
IN_A_GROUP = 3
JOINED_TOGETHER = 300.0  # seconds between the making of two Nodes


class Target(NamedTuple):
    """A pod that speaks plain HTTP."""

    node: str
    address: str
    port: int
    path: str


class Targets(NamedTuple):
    """A node must reach one of each group. Nodes that are cut off together still reach each other, but not the core."""

    core: tuple[Target, ...]  # on the control plane's nodes, or without those on the oldest
    workers: tuple[Target, ...]

    @property
    def all(self) -> tuple[Target, ...]:
        return (*self.core, *self.workers)


def targets_for(facts: Facts, name: str) -> Targets:
    """A node that joined with this one may be cut off with it, so it is tried only where no older one is there."""
    joined_at = created(facts.node(name)) or 0

    def best_of(group: tuple[Target, ...]) -> tuple[Target, ...]:
        others = tuple(each for each in group if each.node != name)
        older = tuple(each for each in others if (created(facts.node(each.node)) or 0) < joined_at - JOINED_TOGETHER)
        return older or others

    core, workers = map(best_of, targets(facts))
    return Targets(core, workers) if core else Targets(workers, ())


def targets(facts: Facts) -> Targets:
    found = _by_node(facts)

    def oldest(is_master: bool) -> tuple[Target, ...]:
        names = (name for name in found if is_control_plane(facts.node(name)) is is_master)
        return tuple(
            found[name]
            for name in heapq.nsmallest(IN_A_GROUP, names, lambda each: (created(facts.node(each)) or 0, each))
        )

    masters, workers = oldest(True), oldest(False)
    return Targets(masters, workers) if masters else Targets(workers, ())


def _by_node(facts: Facts) -> Mapping[str, Target]:
    def target_on(name: str) -> Target | None:
        if not is_true(facts.node(name), "Ready"):
            return None
        pods = askable_pods(facts, name)
        for each in questions(facts):
            if not each.tls and each.daemonset in pods:
                address = text(pods[each.daemonset], "status", "podIP")
                return Target(name, address, each.port, quote(each.path.partition("?")[0]))
        for pod in facts.namespace_pods_on(name):
            if labels_of(pod).get("k8s-app") == "kube-dns" and is_serving(pod) and text(pod, "status", "podIP"):
                return Target(name, text(pod, "status", "podIP"), 8080, "/health")  # CoreDNS, as kubeadm sets it up
        return None

    return facts.for_each_node("probe targets", PLACEMENT, target_on)


def image_for(facts: Facts, plan: Plan) -> str:
    """The user's, or else that of network-check-target, which a node has pulled already."""
    if not plan.probe_pod or plan.probe_pod.image:
        return plan.probe_pod.image if plan.probe_pod else ""
    containers = dicts(facts.all(DAEMONSETS).get(CHECK_TARGET), "spec", "template", "spec", "containers")
    return text(containers[0], "image") if containers and _by_node(facts) else ""


def dns_streams(facts: Facts, plan: Plan) -> list[Stream]:
    has_image = plan.probe_pod and plan.probe_pod.image and not facts.is_one_look
    return [CLUSTER_DNS] if has_image and CHECK_TARGET not in facts.all(DAEMONSETS) else []


def why_no_probe(facts: Facts, plan: Plan, name: str) -> Gap | None:
    """What is known without a request."""
    if facts.is_one_look:
        return Gap.PROBE_NOT_IN_A_LOOK
    if not plan.probe_pod:
        return Gap.PROBE_OFF
    if is_windows(facts.node(name)):
        return Gap.PROBE_NEEDS_LINUX
    return None if image_for(facts, plan) else Gap.PROBE_NO_IMAGE
