# SPDX-License-Identifier: GPL-3.0-or-later
"""Causes that lie between the gate and the API server."""

from __future__ import annotations

from collections.abc import Iterator

from .._model.errors import LackingRights
from .._model.finding import Finding, Rank, Stage
from .._model.kinds import KINDS
from .._model.streams import Visibility
from .._model.text import timestamp
from .._rules.case import Case
from .._rules.registry import On, cause

READYZ = "kubectl get --raw '/readyz?verbose'"


@cause(
    "unauthorized",
    Rank(Stage.ACCESS, 1),
    On.FAILURE,
    On.RUN,
    means="The API server rejects the credentials, or the exec plugin gave none.",
    advice="Log in again, or renew the kubeconfig.",
    of_cluster=True,
)
def unauthorized(case: Case) -> Iterator[Finding]:
    for _, status, said, since in _refusals(case):
        if status == 401:
            hint = "Log in again or renew the kubeconfig, and try"
            yield Finding(
                f"{case.run.where} does not accept the credentials: {said}",
                hint,
                "apiserver",
                said,
                since,
                command="kubectl auth whoami",
            )


@cause(
    "forbidden",
    Rank(Stage.ACCESS, 2),
    On.FAILURE,
    On.RUN,
    means="The user lacks the permission that the message names.",
    advice="Bind a [ClusterRole](connections.md#permissions).",
    of_cluster=True,
)
def forbidden(case: Case) -> Iterator[Finding]:
    hint = "Bind the user to the ClusterRole nodegate-gate, or nodegate-audit to only look"
    if case.plan.machinesets:
        hint = "Bind the user to the ClusterRoles nodegate-gate and nodegate-machines"
    if case.run.denied and isinstance(error := case.run.denied[1], LackingRights):
        hint = error.remedy
    for request, status, said, since in _refusals(case):
        if status == 403:
            message = f"missing permission to {_permission(request)} at {case.run.where}: {said}"
            yield Finding(message, hint, "apiserver", said, since, command="kubectl auth can-i --list")


@cause(
    "api-unreachable",
    Rank(Stage.ACCESS, 3),
    On.FAILURE,
    On.RUN,
    means="The API server gave no usable answer.",
    advice="Check the address, the proxy and the load balancer.",
    of_cluster=True,
)
def api_unreachable(case: Case) -> Iterator[Finding]:
    for request, status, said, since in _refusals(case):
        if status not in (401, 403, 404):
            yield Finding(
                f"{case.run.where} cannot be reached ({request}): {said}",
                "Check the address, the proxy and the load balancer",
                "apiserver",
                said,
                since,
                command=READYZ,
            )


@cause(
    "api-missing",
    Rank(Stage.ACCESS, 4),
    On.FAILURE,
    On.RUN,
    means="A path that must exist answers 404.",
    advice="Check that the URL is the API server's.",
    of_cluster=True,
)
def api_missing(case: Case) -> Iterator[Finding]:
    for request, status, said, since in _refusals(case):
        if status == 404:
            message = f"{case.run.where} does not serve what it must ({request}): {said}"
            yield Finding(
                message,
                "Check that the URL is the API server's, and that it is healthy",
                "apiserver",
                said,
                since,
                command=READYZ,
            )


def _refusals(case: Case) -> Iterator[tuple[str, int, str, str | None]]:
    """Each request in words, its HTTP status, what the server said, and since when."""
    if case.run.denied:
        request, error = case.run.denied
        yield request, error.status, error.message, None
        return
    for stream, status in case.run.lost.items():
        said = "no answer in time" if status.state is Visibility.UNREAD else status.reason
        yield f"list {stream}", status.http_status, said, timestamp(case.facts.epoch + status.since)


def _permission(request: str) -> str:
    verb, _, what = request.partition(" ")
    if verb == "approve":
        return f"approve CSRs (update on certificatesigningrequests/approval, and approve on signers {what})"
    kind = KINDS.get(what.split(" ")[0])
    return f"{request} (API group {kind.group})" if kind and kind.group else request.replace("nodepods", "pods")
