# SPDX-License-Identifier: GPL-3.0-or-later
"""One probe pod: its manifest, its way through admission, and its end."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..._model.errors import ApiError
from ..._model.gaps import Gap
from ..._model.messages import Request
from ..._model.objects import Obj, dicts, is_terminating, mapping, text
from ..._rules.conversations import Pause, Steps, json_of
from ..._rules.workspace import PodUse, Workspace, is_a_refusal
from ..trial import PROBE
from .script import SCRIPT, Report, settings
from .targets import Targets

PROBE_PODS = PodUse(PROBE, "nodegate-probe", is_restricted=True)
LONGEST_LIFE = 300  # seconds; the kubelet then ends a probe that could not even start
SLOW_START = 20.0

_UNPRIVILEGED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "readOnlyRootFilesystem": True,
    "capabilities": {"drop": ["ALL"]},
}
_SECCOMP = {"seccompProfile": {"type": "RuntimeDefault"}}
# OpenShift's security context constraints choose the user themselves, and up to 4.10 they refuse a seccomp profile.
SECURITY_CONTEXTS = ({**_UNPRIVILEGED, **_SECCOMP, "runAsUser": 65534}, {**_UNPRIVILEGED, **_SECCOMP}, _UNPRIVILEGED)


class NotRun(NamedTuple):
    """With neither a gap nor `is_the_nodes_fault`, the API server was in trouble or somebody removed the pod."""

    why: str
    gap: Gap | None = None
    is_the_nodes_fault: bool = False
    error: ApiError | None = None


class PodLauncher:
    """Runs pods in a workspace, and remembers which security context the cluster admits."""

    def __init__(self, workspace: Workspace, now: Callable[[], float], pods_at_once: Callable[[], int]) -> None:
        self._workspace, self._now, self._pods_at_once = workspace, now, pods_at_once
        self._admitted_with = 0

    def run(self, node: str, image: str, targets: Targets, when_stuck: Callable[[str], bool]) -> Steps[Report | NotRun]:
        """`when_stuck` is told why a pod does not start, and says whether to wait on."""
        path = yield from self._create(node, image, targets)
        if isinstance(path, NotRun):
            return path
        pod = yield from self._await_end(node, path, when_stuck)
        yield from self._workspace.remove(path)
        return pod if isinstance(pod, NotRun) else _read(pod, targets)

    def _create(self, node: str, image: str, targets: Targets) -> Steps[str | NotRun]:
        security = self._admitted_with
        while True:
            pod = partial(manifest, node=node, image=image, targets=targets, security=SECURITY_CONTEXTS[security])
            path = yield from self._workspace.start_pod(pod)
            if not isinstance(path, ApiError):
                self._admitted_with = security
                return path
            security += 1
            if "security context constraint" not in path.message or security == len(SECURITY_CONTEXTS):
                return _refusal(path)

    def _await_end(self, node: str, path: str, when_stuck: Callable[[str], bool]) -> Steps[Obj | NotRun]:
        began = self._now()
        while True:
            waited = self._now() - began
            yield Pause(min(max(0.25, waited / 10, self._pods_at_once() / 50), 5.0))
            (replied,) = yield [Request(PROBE, node, path)]
            pod, error = json_of(replied), replied.error
            if is_terminating(pod) or (error and error.status == 404):
                return NotRun("the probe pod was removed")
            if error and (error.status == 403 or waited > SLOW_START):
                return _refusal(error)
            if _state(pod, "terminated") or text(pod, "status", "phase") in ("Succeeded", "Failed"):
                return pod
            why = _why_not_started(pod) or ("it has not started, or does not end" if waited > SLOW_START else "")
            if why and not when_stuck(why):
                return NotRun(why, is_the_nodes_fault=True)


def manifest(metadata: Obj, node: str, image: str, targets: Targets, security: Obj) -> Obj:
    container = {
        "name": "probe",
        "image": image,
        "imagePullPolicy": "IfNotPresent",
        "command": ["bash", "-c", SCRIPT.replace("$", "$$")],  # the kubelet expands $(NAME), and undoes $$
        "env": [{"name": key, "value": value} for key, value in settings(targets).items()],
        "resources": {"requests": {"cpu": "10m", "memory": "32Mi"}, "limits": {"cpu": "500m", "memory": "128Mi"}},
        "securityContext": security,
        "terminationMessagePolicy": "FallbackToLogsOnError",
    }
    spec = {
        "nodeName": node,
        "containers": [container],
        "restartPolicy": "Never",
        "activeDeadlineSeconds": LONGEST_LIFE,
        "terminationGracePeriodSeconds": 0,
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        "tolerations": [{"operator": "Exists"}],
    }
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


def _refusal(error: ApiError) -> NotRun:
    if error.status == 403 and " cannot " in error.message and " resource " in error.message:
        return NotRun(error.message, Gap.PROBE_NO_RIGHT, error=error)
    return NotRun(error.message, Gap.PROBE_REFUSED if is_a_refusal(error) else None)


def _state(pod: Obj, state: str) -> Obj:
    return next((mapping(each, "state", state) for each in dicts(pod, "status", "containerStatuses")), {})


def _why_not_started(pod: Obj) -> str:
    """Empty while it is only being set up."""
    waiting = _state(pod, "waiting")
    if text(waiting, "reason") in ("", "ContainerCreating"):
        return ""
    return f"{text(waiting, 'reason')}: {text(waiting, 'message')}"


def _read(pod: Obj, targets: Targets) -> Report | NotRun:
    ended = _state(pod, "terminated")
    if report := Report.read(text(ended, "message"), targets):
        return report
    # The kubelet has an admission of its own. A node that is full, or outside a project's selector, is not broken.
    if text(pod, "status", "reason").startswith(("OutOf", "NodeAffinity")):
        return NotRun(text(pod, "status", "message"), Gap.PROBE_REFUSED)
    said = text(ended, "message").strip() or text(pod, "status", "message") or text(ended, "reason")
    return NotRun(f"it ended without a result: {said or 'no reason was given'}", is_the_nodes_fault=True)
