# SPDX-License-Identifier: GPL-3.0-or-later
"""What may be written down of pods outside the platform.

Their arguments, environment, probes and annotations can hold a secret of any shape. So only listed fields are kept, and
where the kubelet repeats the others in an event or in its journal, that part is masked.
"""

from __future__ import annotations

import re
from typing import Any

from ..names import is_platform_namespace
from .names import MASK
from .values import Span


def _fields(names: str, **nested: dict[str, Any]) -> dict[str, Any]:
    """Each of `names` is kept with all that lies below it."""
    return {**dict.fromkeys(names.split()), **nested}


_METADATA = _fields(
    "name generateName namespace uid resourceVersion generation labels ownerReferences finalizers "
    "creationTimestamp deletionTimestamp deletionGracePeriodSeconds",
    annotations=_fields("deprecated.daemonset.template.generation"),  # a number, which tells an outdated pod
)
_PROBE = _fields(
    "initialDelaySeconds periodSeconds timeoutSeconds failureThreshold successThreshold tcpSocket",
    httpGet=_fields("host port scheme"),
)
_CONTAINER = _fields(
    "name image imagePullPolicy restartPolicy ports resources securityContext",
    volumeMounts=_fields("name mountPath readOnly"),
    **dict.fromkeys(("readinessProbe", "livenessProbe", "startupProbe"), _PROBE),
)
_VOLUME = _fields(
    "name hostPath emptyDir persistentVolumeClaim",
    configMap=_fields("name"),
    secret=_fields("secretName"),
    csi=_fields("driver"),
)
_POD_SPEC = _fields(
    "nodeName nodeSelector affinity tolerations topologySpreadConstraints schedulerName schedulingGates priority "
    "priorityClassName runtimeClassName readinessGates restartPolicy terminationGracePeriodSeconds hostNetwork hostPID "
    "hostIPC dnsPolicy securityContext serviceAccountName imagePullSecrets os",
    volumes=_VOLUME,
    **dict.fromkeys(("containers", "initContainers", "ephemeralContainers"), _CONTAINER),
)
_POD = _fields("apiVersion kind status", metadata=_METADATA, spec=_POD_SPEC)
_OWNER_OF_PODS = _fields(
    "apiVersion kind status",
    metadata=_METADATA,
    spec=_fields("selector replicas updateStrategy minReadySeconds", template=_POD),
)

_ABOUT_A_PROBE_OR_HOOK = re.compile(r"probe (?:failed|errored|warning)|lifecycle hook")
_COMMAND_OR_URL = re.compile(r"""(?s)\(\[.*\]\)|".*"|'.*'|https?://\S*[^\s:]""")
# The kubelet prints a container that cannot start whole, over several lines where its command has several.
_PRINTED_CONTAINER = re.compile(
    r"(?s)&Container\{Name:[\w-]*,Image:[^,]*,(?P<fields>(?:(?!&Container\{).)*?)"
    r'\}(?: start failed in pod [\w.-]+_|" pod=")(?P<namespace>[\w-]+)'
)
_CUT_CONTAINER = re.compile(r"&Container\{Name:[\w-]*,Image:[^,]*,(.*)")
_PROBES_OUTPUT = re.compile(
    r'"Probe (?:failed|errored|succeeded with a warning)" .{0,200}?pod="(?P<namespace>[\w-]+)/.{0,500}?'
    r' output="(?P<output>(?:[^"\\\n]|\\.)*)'
)


def with_allowed_fields(obj: dict[str, Any]) -> dict[str, Any]:
    """Any other object than a user's pod, or the owner of such pods, is given back as it is."""
    spec = obj.get("spec")
    if not isinstance(spec, dict) or is_of_the_platform(obj):
        return obj
    allowed = _OWNER_OF_PODS if "template" in spec else _POD if "containers" in spec else None
    kept: dict[str, Any] = _only(obj, allowed)
    return kept


def is_of_the_platform(obj: dict[str, Any]) -> bool:
    metadata = obj.get("metadata")
    return isinstance(metadata, dict) and is_platform_namespace(str(metadata.get("namespace")))


def _only(value: Any, allowed: dict[str, Any] | None) -> Any:
    if allowed is None:
        return value
    if isinstance(value, list):
        return [_only(item, allowed) for item in value]
    if isinstance(value, dict):
        return {key: _only(item, allowed[key]) for key, item in value.items() if key in allowed}
    return None


def without_probe_commands(message: str) -> str:
    """For an event or a status, in which the kubelet quotes the command or the URL of a probe or a hook."""
    about = _ABOUT_A_PROBE_OR_HOOK.search(message)
    return message[: about.end()] + _COMMAND_OR_URL.sub(MASK, message[about.end() :]) if about else message


def printed_container(text: str, at: int) -> list[Span]:
    if whole := _PRINTED_CONTAINER.match(text, at):
        return [] if is_platform_namespace(whole["namespace"]) else [whole.span("fields")]
    cut = _CUT_CONTAINER.match(text, at)
    return [cut.span(1)] if cut else []


def probes_output(text: str, at: int) -> list[Span]:
    found = _PROBES_OUTPUT.match(text, at)
    if not found or is_platform_namespace(found["namespace"]):
        return []
    return [quoted.span() for quoted in _COMMAND_OR_URL.finditer(text, *found.span("output"))]
