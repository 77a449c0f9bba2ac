# SPDX-License-Identifier: GPL-3.0-or-later
"""Where probe pods run, and the removal of all that a run has made for them."""

from __future__ import annotations

import hashlib
import os
import secrets
import socket
import time
from contextlib import suppress
from pathlib import Path

from ..._model.errors import ApiError
from ..._model.kinds import segment
from ..._model.messages import Request, Source
from ..._model.objects import Obj, annotation, dicts, dig, name_of
from ..._rules.conversations import Steps, Until, json_of
from ..trial import PROBE

LABELS = {"app.kubernetes.io/name": "nodegate-probe", "app.kubernetes.io/managed-by": "nodegate"}
NAMESPACES = "/api/v1/namespaces"
OWNER = "nodegate.scaleup/owner"
CLEAN_UP_SECONDS = 8.0
MOST_UNANSWERED = 2  # deletions; the API server is then taken to be gone


class Workspace:
    def __init__(self, source: Source, given_namespace: str) -> None:
        self._source, self._given = source, given_namespace
        self._namespace = given_namespace
        self._is_being_made = False
        self._made: dict[str, bool] = {}  # by path, whether the API server has said that it exists
        self._left_by_others: list[str] | None = None

    @property
    def is_our_own(self) -> bool:
        return not self._given

    def lacking_rights(self) -> Steps[list[str] | ApiError]:
        """Each in words, such as `create pods`."""
        wanted = [(verb, "pods") for verb in ("create", "get", "delete")]
        wanted += [(verb, "namespaces") for verb in ("create", "delete") if self.is_our_own]
        replies = yield [_access_review(verb, resource, self._given) for verb, resource in wanted]
        if error := next((each.error for each in replies if each.error), None):
            return error
        return [" ".join(right) for right, each in zip(wanted, replies) if not dig(json_of(each), "status", "allowed")]

    def metadata(self) -> Obj:
        name = f"nodegate-probe-{secrets.token_hex(4)}"
        return {"name": name, "labels": dict(LABELS), "annotations": {OWNER: f"{_this_machine()} {os.getpid()}"}}

    def pods_path(self) -> str:
        return f"{NAMESPACES}/{segment(self._namespace)}/pods"

    def prepare(self) -> Steps[ApiError | None]:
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
            metadata["labels"]["pod-security.kubernetes.io/enforce"] = "restricted"
            # Else OpenShift adds its default node selector to the pod, and a node that lacks the labels rejects it.
            metadata["annotations"]["openshift.io/node-selector"] = ""
            error = yield from self.create(NAMESPACES, {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
            self._namespace = "" if error else metadata["name"]
            return error
        finally:
            self._is_being_made = False

    def create(self, collection: str, obj: Obj) -> Steps[ApiError | None]:
        path = f"{collection}/{name_of(obj)}"
        self._made[path] = False  # before it is sent, since the run may end before the reply
        (replied,) = yield [Request(PROBE, "", collection, method="POST", body=obj)]
        if replied.error and 400 <= replied.error.status < 500:
            del self._made[path]
        else:
            self._made[path] = not replied.error
        return replied.error

    def remove(self, path: str) -> Steps[None]:
        (replied,) = yield [_deletion(path)]
        if not replied.error or replied.error.status == 404:
            self._made.pop(path, None)

    def give_up_namespace(self) -> Steps[None]:
        """Somebody is removing the run's own, so `prepare` must make another."""
        if self._namespace:
            path, self._namespace = f"{NAMESPACES}/{self._namespace}", ""
            yield from self.remove(path)

    def clean_up(self) -> list[str]:
        """Gives what could not be removed."""
        left: list[str] = []
        unanswered = 0
        for path in [*reversed(self._made), *(self._left_by_others or ())]:
            error: ApiError | None = ApiError(0, "not tried")
            while error and not error.status and unanswered < MOST_UNANSWERED:
                error = self._source.send_and_wait(_deletion(path)).error
                unanswered = unanswered + 1 if error and not error.status else 0
            if error and error.status == 404 and self._made.get(path) is False:
                time.sleep(0.5)  # the request that makes it may still be on its way
                error = self._source.send_and_wait(_deletion(path)).error
            if error and error.status not in (404, 409):
                left.append(path.removeprefix("/api/v1/"))
        self._made, self._left_by_others = {}, []
        return left

    def _find_leftovers(self) -> Steps[None]:
        """They are removed last, by when a run on another machine is most likely done with them itself."""
        collection = self.pods_path() if self._given else NAMESPACES
        selector = ",".join(f"{key}={value}" for key, value in LABELS.items())
        (replied,) = yield [Request(PROBE, "", collection, query={"labelSelector": selector})]
        found = [each for each in dicts(json_of(replied), "items") if name_of(each).startswith("nodegate-probe-")]
        self._left_by_others = [
            f"{collection}/{segment(name_of(each))}" for each in found if not _is_running_here(annotation(each, OWNER))
        ]


def _access_review(verb: str, resource: str, namespace: str) -> Request:
    body = {
        "apiVersion": "authorization.k8s.io/v1",
        "kind": "SelfSubjectAccessReview",
        "spec": {"resourceAttributes": {"verb": verb, "resource": resource, "namespace": namespace}},
    }
    return Request(PROBE, "", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", method="POST", body=body)


def _deletion(path: str) -> Request:
    return Request(PROBE, "", path, method="DELETE", query={"gracePeriodSeconds": "0"}, seconds=CLEAN_UP_SECONDS)


def _this_machine() -> str:
    """Tells apart the places in which a process id means something, without naming one."""
    name = socket.gethostname()
    with suppress(OSError):
        name += os.readlink("/proc/self/ns/pid")
    return hashlib.sha256(name.encode()).hexdigest()[:12]


def _is_running_here(owner: str) -> bool:
    machine, _, pid = owner.partition(" ")
    # A process that has ended has no program, even before its parent has noticed.
    return machine == _this_machine() and pid.isdigit() and os.path.exists(Path("/proc", pid, "exe"))
