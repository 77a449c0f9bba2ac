# SPDX-License-Identifier: GPL-3.0-or-later
"""Where a run's own pods live: their way through admission, and the removal of all that was made for them."""

from __future__ import annotations

import hashlib
import os
import secrets
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .._model.errors import ApiError
from .._model.kinds import segment
from .._model.messages import Request, Source
from .._model.objects import Obj, annotation, created, dicts, name_of
from .._model.permission import Permission
from .conversations import Pause, Steps, Until, json_of

NAMESPACES = "/api/v1/namespaces"
OWNER = "nodegate.scaleup/owner"
ADMISSION_SECONDS = 15.0
CLEAN_UP_SECONDS = 8.0
ABANDONED_AFTER = 7200.0  # whether a run on another machine still goes on cannot be told
MOST_UNANSWERED = 2  # deletions; the API server is then taken to be gone
# A new namespace takes pods only once it has a service account and, on OpenShift, a range of user ids.
_NAMESPACE_NOT_READY = ("error looking up service account", "unable to find annotation openshift.io/sa.scc")


class PodUse(NamedTuple):
    purpose: str  # of the requests
    name: str  # all that is made has it as a label, and as the start of its name
    is_restricted: bool = False  # a namespace that is made for it enforces that Pod Security standard


def rights_for(given_namespace: str) -> list[Permission]:
    """A user who may create a pod and not delete it would leave it behind."""
    of_pods = [Permission(verb, "", "pods", given_namespace) for verb in ("create", "get", "delete")]
    return of_pods + [Permission(verb, "", "namespaces") for verb in ("create", "delete") if not given_namespace]


def is_a_refusal(error: ApiError) -> bool:
    """Whether admission refused a pod, or the API server is only in trouble. A webhook that is down gives 500."""
    return error.status in (400, 403, 404, 405, 422) or (error.from_api and "webhook" in error.message)


class Workspace:
    def __init__(self, source: Source, use: PodUse, given_namespace: str) -> None:
        """Without `given_namespace` it makes one of its own."""
        self._source, self._use, self._given = source, use, given_namespace
        self._labels = {"app.kubernetes.io/name": use.name, "app.kubernetes.io/managed-by": "nodegate"}
        self._namespace = given_namespace
        self._is_being_made = False
        self._made: dict[str, bool] = {}  # by path, whether the API server has said that it exists
        self._left_by_others: list[str] | None = None

    def metadata(self) -> Obj:
        return {
            "name": f"{self._use.name}-{secrets.token_hex(4)}",
            "labels": dict(self._labels),
            "annotations": {OWNER: f"{_this_machine()} {os.getpid()}"},
        }

    def start_pod(self, manifest: Callable[[Obj], Obj], dry_run: bool = False) -> Steps[str | ApiError]:
        """`manifest` makes the pod from its metadata. Gives the pod's path."""
        began = self._source.now()
        while True:
            if error := (yield from self._prepare()):
                return error
            collection, pod = self._pods_path(), manifest(self.metadata())
            if not (error := (yield from self._create(collection, pod, dry_run))):
                return f"{collection}/{name_of(pod)}"
            if self._source.now() - began > ADMISSION_SECONDS:
                return error
            if (error.status == 404 or "being terminated" in error.message) and not self._given:
                yield from self._give_up_namespace()
            elif not any(words in error.message for words in _NAMESPACE_NOT_READY):
                return error
            yield Pause(0.2)

    def remove(self, path: str) -> Steps[None]:
        (replied,) = yield [self._deletion(path)]
        if not replied.error or replied.error.status == 404:
            self._made.pop(path, None)

    def clean_up(self) -> list[str]:
        """Gives what could not be removed."""
        left: list[str] = []
        unanswered = 0
        for path in [*reversed(self._made), *(self._left_by_others or ())]:
            error: ApiError | None = ApiError(0, "not tried")
            while error and not error.status and unanswered < MOST_UNANSWERED:
                error = self._source.send_and_wait(self._deletion(path)).error
                unanswered = unanswered + 1 if error and not error.status else 0
            if error and error.status == 404 and self._made.get(path) is False:
                time.sleep(0.5)  # the request that makes it may still be on its way
                error = self._source.send_and_wait(self._deletion(path)).error
            if error and error.status not in (404, 409):
                left.append(path.removeprefix("/api/v1/"))
        self._made, self._left_by_others = {}, []
        return left

    def _pods_path(self) -> str:
        return f"{NAMESPACES}/{segment(self._namespace)}/pods"

    def _prepare(self) -> Steps[ApiError | None]:
        """Makes the run's own namespace, unless it is there or one was given."""
        while self._is_being_made:
            yield Until(lambda: not self._is_being_made)
        self._is_being_made = True
        try:
            if self._left_by_others is None:
                yield from self._find_leftovers()
            if self._namespace:
                return None
            metadata = self.metadata()
            if self._use.is_restricted:
                metadata["labels"]["pod-security.kubernetes.io/enforce"] = "restricted"
            # Else OpenShift adds its default node selector to the pod, and a node that lacks the labels rejects it.
            metadata["annotations"]["openshift.io/node-selector"] = ""
            error = yield from self._create(NAMESPACES, {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
            self._namespace = "" if error else metadata["name"]
            return error
        finally:
            self._is_being_made = False

    def _create(self, collection: str, obj: Obj, dry_run: bool = False) -> Steps[ApiError | None]:
        request = Request(self._use.purpose, "", collection, method="POST", body=obj)
        if dry_run:
            (replied,) = yield [request._replace(query={"dryRun": "All", "fieldValidation": "Strict"})]
            return replied.error
        path = f"{collection}/{name_of(obj)}"
        self._made[path] = False  # before it is sent, since the run may end before the reply
        (replied,) = yield [request]
        if replied.error and 400 <= replied.error.status < 500:
            self._made.pop(path, None)
        else:
            self._made[path] = not replied.error
        return replied.error

    def _give_up_namespace(self) -> Steps[None]:
        """Somebody is removing the run's own, so another must be made."""
        if self._namespace:
            path, self._namespace = f"{NAMESPACES}/{self._namespace}", ""
            yield from self.remove(path)

    def _deletion(self, path: str) -> Request:
        query = {"gracePeriodSeconds": "0"}
        return Request(self._use.purpose, "", path, method="DELETE", query=query, seconds=CLEAN_UP_SECONDS)

    def _find_leftovers(self) -> Steps[None]:
        collection = self._pods_path() if self._given else NAMESPACES
        selector = ",".join(f"{key}={value}" for key, value in self._labels.items())
        (replied,) = yield [Request(self._use.purpose, "", collection, query={"labelSelector": selector})]
        found = [each for each in dicts(json_of(replied), "items") if name_of(each).startswith(f"{self._use.name}-")]
        self._left_by_others = [f"{collection}/{segment(name_of(each))}" for each in found if _is_abandoned(each)]


def _this_machine() -> str:
    """Tells apart the places in which a process id means something, without naming one."""
    name = socket.gethostname()
    with suppress(OSError):
        name += os.readlink("/proc/self/ns/pid")
    return hashlib.sha256(name.encode()).hexdigest()[:12]


def _is_abandoned(obj: Obj) -> bool:
    machine, _, pid = annotation(obj, OWNER).partition(" ")
    if machine != _this_machine():
        return time.time() - (created(obj) or 0.0) > ABANDONED_AFTER
    # A process that has ended has no program, even before its parent has noticed.
    return not (pid.isdigit() and os.path.exists(Path("/proc", pid, "exe")))
