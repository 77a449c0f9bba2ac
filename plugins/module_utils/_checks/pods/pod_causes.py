# SPDX-License-Identifier: GPL-3.0-or-later
"""Why a pod that a node needs is not there, or not Ready. Any check may raise these reasons."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import auto
from typing import Any, NamedTuple

from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.join_steps import POD_STEPS, Step
from ..._model.objects import (
    Obj,
    annotation,
    condition,
    dig,
    is_terminating,
    key_of,
    mapping,
    name_of,
    namespace_of,
    number,
    text,
    time_at,
)
from ..._model.pods import event_time, has_completed, is_crashing, is_serving, is_stuck_terminating, statuses
from ..._model.text import plural, span, timestamp
from ..._model.verdict import Problem, Reason
from ..._rules.case import Case, changed_at, created_at
from ..._rules.registry import cause
from ..node.taints import describe_taint
from .daemonsets import RequiredPod, should_run, untolerated_taints

OVN_SUBNETS = "k8s.ovn.org/node-subnets"
_START_FAILURES = ("CreateContainerError", "CreateContainerConfigError", "RunContainerError", "StartError")
_PULL_FAILURES = ("ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError")
_BARE_PULL = re.compile(r"Error: \w+$")  # such as "Error: ErrImagePull", which follows the event that says why
# Every healthy join emits these while its caches fill and its network comes up.
HARMLESS = re.compile(
    r"(?i)not registered|failed to sync (secret|configmap) cache|network is not ready|no CNI configuration"
    r"|cni plugin not initialized|readinessindicatorfile|NetworkPluginNotReady"
)


class Why(Reason):
    NO_POD = auto()  # the subject is a RequiredPod
    POD_NOT_READY = auto()  # the subject is an OwnedPod


def is_failing(pod: Obj, now: float) -> bool:
    """It crashes, or cannot get its image or its container. A pod that is merely starting is not failing."""
    return any(
        is_crashing(status, init, now)
        or text(status, "state", "waiting", "reason") in (*_PULL_FAILURES, *_START_FAILURES)
        for status, init in statuses(pod)
    )


class OwnedPod(NamedTuple):
    pod: Obj
    owner: str = ""  # namespace/name of its DaemonSet


def pod_problems(required: Iterable[RequiredPod], unmet: Iterable[RequiredPod] = ()) -> Iterator[Problem]:
    """What `unmet` lacks. And of `required`, any old pod that lingers beside a Ready one and unsettles an operator."""
    for each in [*unmet, *(each for each in required if each.met)]:
        if not each.pods:
            yield Problem(Why.NO_POD, f"no pod of {each.key}", each)
        for pod in each.pods:
            if not is_serving(pod):
                yield Problem(Why.POD_NOT_READY, f"{key_of(pod)} is not Ready", OwnedPod(pod, each.key))


@cause(
    "pod-stuck-terminating",
    Rank(Stage.PODS, 10),
    Why.POD_NOT_READY,
    means="A pod is past its grace period.",
    advice="Check the container runtime and the pod's finalizers.",
    steps=(Step.PODS,),
    says_why=True,
)
def pod_stuck_terminating(case: Case, problem: Problem) -> Iterator[Finding]:
    pod = problem.subject.pod
    if is_stuck_terminating(pod, case.facts.now):
        due = text(pod, "metadata", "deletionTimestamp")
        late = span(case.facts.now - (time_at(pod, "metadata", "deletionTimestamp") or 0))
        evidence = _last_warning(case, pod, "FailedKillPod") or f"deletionTimestamp: {due}"
        message = f"{key_of(pod)} is still terminating, {late} past its grace period"
        yield _about(case, problem.subject, message, evidence, since=due)


@cause(
    "image-pull-failing",
    Rank(Stage.PODS, 30),
    Why.POD_NOT_READY,
    means="An image cannot be pulled.",
    advice="Check the registry, the pull secret and the host's proxy.",
    steps=(Step.IMAGES,),
    says_why=True,
)
def image_pull_failing(case: Case, problem: Problem) -> Iterator[Finding]:
    pod = problem.subject.pod
    failing = [each for each in statuses(pod) if text(each[0], "state", "waiting", "reason") in _PULL_FAILURES]
    pulls = [said for _, said in warnings(case, pod, "Failed") if "pull" in said.lower() and not _BARE_PULL.match(said)]
    for status, init in failing:
        waiting, image = mapping(status, "state", "waiting"), text(status, "image")
        # A runtime may report the image under another name than the event has.
        failures = [said for said in pulls if image in said] or (pulls if len(failing) == 1 else [])
        error = failures[-1] if failures else text(waiting, "message") or text(waiting, "reason")
        message = f"{_label(pod, status, init)}, cannot pull {image}"
        yield _about(case, problem.subject, message, error, quote=error, topic=image)


@cause(
    "pod-crash-looping",
    Rank(Stage.PODS, 40),
    Why.POD_NOT_READY,
    means="A container keeps exiting. The message quotes its log. An init container ranks before a failing pull.",
    advice="Read its `previous.log` in the bundle.",
    variants={"init": Rank(Stage.PODS, 20)},
    steps=(Step.NETWORK, Step.PODS),
)
def pod_crash_looping(case: Case, problem: Problem) -> Iterator[Finding]:
    pod, owner = problem.subject
    for status, init in statuses(pod):
        if text(status, "state", "waiting", "reason") in _PULL_FAILURES or not is_crashing(
            status, init, case.facts.now
        ):
            continue
        container = text(status, "name")
        ended = mapping(status, "state", "terminated") or mapping(status, "lastState", "terminated")
        exit_status = f"exit code {number(ended, 'exitCode')} ({text(ended, 'reason') or 'Error'})"
        yield _about(
            case,
            problem.subject,
            f"{_label(pod, status, init)}, {plural(number(status, 'restartCount'), 'restart')}{_ovn_note(case, owner)}",
            text(ended, "message").strip() or (exit_status if ended else "CrashLoopBackOff"),
            command=case.command("logs", "-n", namespace_of(pod), name_of(pod), "-c", container, "--previous"),
            variant="init" if init else "",
            has_crashed=True,
            topic=f"{owner}/{container}",
            container=container,
        )


@cause(
    "pod-missing",
    Rank(Stage.PODS, 50),
    Why.NO_POD,
    means="A DaemonSet that the node needs has no pod on it.",
    advice="Read the event or the taint in the message.",
    variants={"tainted": Rank(Stage.READINESS, 8)},
)
def pod_missing(case: Case, problem: Problem) -> Iterator[Finding]:
    key, daemonset = problem.subject.key, problem.subject.daemonset
    taints, is_waiting_for_taint = untolerated_taints(daemonset, case.node), False
    failure = _last_warning(case, daemonset, "FailedCreate", "FailedPlacement", kind="DaemonSet") if daemonset else ""
    if not daemonset:
        why = "the DaemonSet does not exist"
    elif failure:
        why = failure
    elif not should_run(case.facts, daemonset, case.node):
        why = "the DaemonSet does not select the node"
    elif taints:
        why, is_waiting_for_taint = f"it does not tolerate {describe_taint(taints[0])}", True
    else:
        why = "the DaemonSet controller has made none"
    yield Finding(
        f"no pod of {key} on the node" + ("" if failure else f": {why}"),
        command=case.command("describe", "daemonset", "-n", *key.split("/", 1)),
        object=f"daemonset/{key}",
        evidence=why,
        since=created_at(case.node),
        topic=key,
        quote=failure,
        variant="tainted" if is_waiting_for_taint else "",
        outlook=Outlook.NORMAL if is_waiting_for_taint else None,
    )


@cause(
    "pod-mount-failing",
    Rank(Stage.PODS, 55),
    Why.POD_NOT_READY,
    means="A volume does not mount.",
    advice="Check that the Secret or ConfigMap exists, and that the node may read it.",
    steps=(Step.PODS,),
    says_why=True,
)
def pod_mount_failing(case: Case, problem: Problem) -> Iterator[Finding]:
    return _start_failure(case, problem.subject, "FailedMount", "FailedAttachVolume")


@cause(
    "pod-sandbox-failing",
    Rank(Stage.PODS, 60),
    Why.POD_NOT_READY,
    means="The runtime cannot make the pod's sandbox.",
    advice="Read the container runtime's journal.",
    steps=POD_STEPS,
    says_why=True,
)
def pod_sandbox_failing(case: Case, problem: Problem) -> Iterator[Finding]:
    return _start_failure(case, problem.subject, "FailedCreatePodSandBox")


@cause(
    "pod-not-ready",
    Rank(Stage.PODS, 90),
    Why.POD_NOT_READY,
    means="A pod that the node needs is not Ready, for none of the reasons above. A container that the runtime "
    "cannot create or start ranks beside one that crashes.",
    advice="Read the log of the container that is named.",
    outlook=Outlook.NORMAL,
    last_resort=True,
    variants={"cannot-start": Rank(Stage.PODS, 49), "host-network": Rank(Stage.PODS, 70)},
    steps=POD_STEPS,
)
def pod_not_ready(case: Case, problem: Problem) -> Iterator[Finding]:
    pod, owner = problem.subject
    found = statuses(pod)
    blocking = [status for status, init in found if init and not has_completed(status) and not status.get("ready")]
    unready = blocking[:1] or [status for status, init in found if not init and not status.get("ready")]
    quote = ""
    if is_terminating(pod):
        state = "is terminating"
    elif not text(pod, "spec", "nodeName"):
        quote = text(condition(pod, "PodScheduled"), "message")
        state = "is not scheduled" if quote else "is not scheduled: no scheduler has bound it"
    elif unready:
        names, total = ", ".join(text(status, "name") for status in unready), sum(not init for _, init in found)
        waiting = mapping(unready[0], "state", "waiting")
        doing, quote = text(waiting, "reason") or "running", text(waiting, "message")
        if blocking:
            state = f"has its init container {names} ({doing}) unfinished"
        else:
            state = f"has {total - len(unready)} of {total} containers ready, not {names} ({doing})"
    else:
        state = f"is {text(pod, 'status', 'phase') or 'Pending'} and not Ready"
    running = [text(status, "name") for status in unready if isinstance(dig(status, "state", "running"), dict)]
    needs_no_cni = bool(dig(pod, "spec", "hostNetwork"))
    # The runtime gets as far as a container only in a sandbox, so this is as near the root as a crash is.
    cannot_start = any(text(each, "state", "waiting", "reason") in _START_FAILURES for each in unready)
    yield _about(
        case,
        problem.subject,
        f"{key_of(pod)} {state}{_ovn_note(case, owner)}",
        _last_warning(case, pod, "Unhealthy") or quote or state,
        container=running[0] if running else "",
        outlook=Outlook.MAY_HEAL if cannot_start else None,
        quote=quote,
        variant="cannot-start" if cannot_start else "host-network" if needs_no_cni else "",
    )


def warnings(case: Case, obj: Obj, *reasons: str, kind: str = "Pod") -> list[tuple[float, str]]:
    """The time and message of its events with these reasons, oldest first."""
    events = case.facts.events_about(kind, obj)
    return sorted((event_time(event), text(event, "message")) for event in events if event.get("reason") in reasons)


def _last_warning(case: Case, obj: Obj, *reasons: str, kind: str = "Pod") -> str:
    return next((said for _, said in reversed(warnings(case, obj, *reasons, kind=kind))), "")


def _start_failure(case: Case, owned: OwnedPod, *reasons: str) -> Iterator[Finding]:
    # Once a container has run, the sandbox and the mounts were fine, whatever was said before.
    waiting = [text(status, "state", "waiting", "reason") for status, _ in statuses(owned.pod)]
    if not all(reason in ("ContainerCreating", "PodInitializing") for reason in waiting):
        return
    found = [(at, said) for at, said in warnings(case, owned.pod, *reasons) if not HARMLESS.search(said)]
    # The kubelet follows each real failure with a summary that says only "timed out".
    if failures := [each for each in found if not each[1].startswith("Unable to attach or mount")] or found:
        evidence = "\n".join(said for _, said in failures[-5:])
        yield _about(case, owned, key_of(owned.pod), evidence, quote=failures[-1][1], since=timestamp(failures[0][0]))


def _about(case: Case, owned: OwnedPod, message: str, evidence: str, **more: Any) -> Finding:
    pod = owned.pod
    defaults = {
        "command": case.command("describe", "pod", "-n", namespace_of(pod), name_of(pod)),
        "since": changed_at(condition(pod, "Ready")) or created_at(pod),
        "topic": owned.owner,
    }
    return Finding(message, object=f"pod/{key_of(pod)}", pod=key_of(pod), evidence=evidence, **{**defaults, **more})


def _label(pod: Obj, status: Obj, init: bool) -> str:
    return f"{key_of(pod)}, {'init container' if init else 'container'} {text(status, 'name')}"


def _ovn_note(case: Case, owner: str) -> str:
    is_lacking = owner.endswith("/ovnkube-node") and not annotation(case.node, OVN_SUBNETS)
    return f" (the Node has no annotation {OVN_SUBNETS})" if is_lacking else ""
