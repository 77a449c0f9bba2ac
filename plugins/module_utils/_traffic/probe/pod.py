# SPDX-License-Identifier: GPL-3.0-or-later
"""One probe pod: its manifest, its way through admission, and its end."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..._model.errors import ApiError
from ..._model.gaps import Gap
from ..._model.messages import Request
from ..._model.objects import Obj, dicts, is_terminating, mapping, text
from ..._rules.conversations import Pause, Steps, json_of
from ..trial import PROBE
from .script import SCRIPT, Report, settings
from .targets import Targets
from .workspace import Workspace

LONGEST_LIFE = 300  # seconds; the kubelet then ends a probe that could not even start
ADMISSION_SECONDS = 15.0
SLOW_START = 20.0
# A new namespace takes pods only once it has a service account and, on OpenShift, a range of user ids.
_NAMESPACE_NOT_READY = ("error looking up service account", "unable to find annotation openshift.io/sa.scc")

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
        began, security = self._now(), self._admitted_with
        while True:
            if error := (yield from self._workspace.prepare()):
                return _refusal(error)
            collection, metadata = self._workspace.pods_path(), self._workspace.metadata()
            pod = manifest(metadata, node, image, targets, SECURITY_CONTEXTS[security])
            if not (error := (yield from self._workspace.create(collection, pod))):
                self._admitted_with = security
                return f"{collection}/{metadata['name']}"
            if self._now() - began > ADMISSION_SECONDS:
                return _refusal(error)
            if any(words in error.message for words in _NAMESPACE_NOT_READY):
                yield Pause(0.2)
            elif "security context constraint" in error.message and security + 1 < len(SECURITY_CONTEXTS):
                security += 1
            elif (error.status == 404 or "being terminated" in error.message) and self._workspace.is_our_own:
                yield from self._workspace.give_up_namespace()
                yield Pause(0.2)
            else:
                return _refusal(error)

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
    # A webhook that is down refuses with 500.
    is_refused = error.status in (400, 403, 404, 405, 422) or (error.from_api and "webhook" in error.message)
    return NotRun(error.message, Gap.PROBE_REFUSED if is_refused else None)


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
