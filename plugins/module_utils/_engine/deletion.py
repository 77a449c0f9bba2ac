# SPDX-License-Identifier: GPL-3.0-or-later
"""Deletes a dead worker's Node, so that its host can be installed again.

It reads the Node and its Lease afresh for each decision, where a watch might have fallen silent. The request to delete
names the very version that was judged, so it fails if the kubelet has reported since.
"""

from __future__ import annotations

import json
from collections.abc import Callable

from .._model.errors import ApiError
from .._model.messages import Request, Server, Source
from .._model.nodes import DEAD_AFTER, has_stopped, is_control_plane, is_dead
from .._model.objects import Obj, dicts, dig, is_terminating, key_of, text, texts
from .._model.streams import LEASE_NAMESPACE
from .._model.text import some, span
from .._state.store import Store

LOOK_EVERY = 2.0
TIMEOUT = DEAD_AFTER + 60.0  # a Node that has only just stopped counts as dead within this time
PURPOSE = "dead node"
_LISTS = {"nodes": "/api/v1/nodes", "leases": f"/apis/coordination.k8s.io/v1/namespaces/{LEASE_NAMESPACE}/leases"}


class Kept(Exception):
    """The Node may not be deleted, or could not be. The text says why."""


class Deletion:
    def __init__(self, source: Source, name: str, keep_copy: Callable[[Obj], object], dry_run: bool) -> None:
        """`keep_copy` is given the Node before it is deleted, and raises Kept where it cannot keep it."""
        self._source, self._name, self._keep_copy, self._dry_run = source, name, keep_copy, dry_run
        self._facts = Store()
        self._facts.epoch = source.epoch
        self.has_deleted = False  # or may have, where the reply was lost

    def run(self, say: Callable[[str], None], guard: Callable[[], None]) -> bool:
        """Returns once the Node is gone, with whether there was one to delete."""
        started, waiting_for = self._source.now(), ""
        while self._source.now() - started < TIMEOUT:
            guard()
            try:
                self._look()
                if not self._facts.node(self._name):
                    return self.has_deleted
                self._refuse_unless_stopped()
                if self._dry_run:
                    return True
                state = self._delete_once_dead()
            except ApiError as error:
                if error.status in (401, 403) or error.permanent:
                    raise Kept(error.message) from None
                state = f"the API server fails: {error.message}"
            if state and state != waiting_for:
                say(f"{self._name}: {state}")
            waiting_for = state
            self._pause(LOOK_EVERY if state else 0.1)
        raise Kept(f"after {span(TIMEOUT)}, {waiting_for or 'it is still there'}")

    def _look(self) -> None:
        facts, name = self._facts, self._name
        renewed_before = dig(facts.lease(name), "spec", "renewTime")
        for kind, path in _LISTS.items():
            listed = self._send(Request(PURPOSE, name, path, query={"fieldSelector": f"metadata.name={name}"}))
            if not isinstance(listed.get("items"), list):
                raise ApiError(0, f"the answer is no list of {kind}")
            facts.remove(kind, name if kind == "nodes" else f"{LEASE_NAMESPACE}/{name}")
            for found in dicts(listed, "items"):
                if key_of(found).rpartition("/")[2] == name:
                    facts.put(kind, found)
        self._pause(0.0)
        if facts.leases_watched_since is None:
            facts.leases_watched_since = facts.elapsed
        elif dig(facts.lease(name), "spec", "renewTime") not in (renewed_before, None):
            facts.lease_moved[name] = facts.elapsed

    def _refuse_unless_stopped(self) -> None:
        if is_control_plane(self._facts.node(self._name)):
            raise Kept("it belongs to the control plane")
        if not has_stopped(self._facts, self._name):
            raise Kept("it is alive")

    def _delete_once_dead(self) -> str:
        """Gives what there is to wait for, if anything."""
        node = self._facts.node(self._name)
        if is_terminating(node):
            return f"its Node is held by the finalizers {some(texts(node, 'metadata', 'finalizers'))}"
        if not is_dead(self._facts, self._name):
            return f"its Node has stopped, and is deleted once it has been silent for {span(DEAD_AFTER)}"
        self._keep_copy({"apiVersion": "v1", "kind": "Node", **node})
        judged = {key: text(node, "metadata", key) for key in ("uid", "resourceVersion")}
        body = {"apiVersion": "v1", "kind": "DeleteOptions", "preconditions": judged}
        try:
            self._send(Request(PURPOSE, self._name, f"{_LISTS['nodes']}/{self._name}", method="DELETE", body=body))
        except ApiError as error:
            self.has_deleted |= not 400 <= error.status < 500
            if error.status not in (404, 409):  # for these, the next look tells what has changed
                raise
        else:
            self.has_deleted = True
        return ""

    def _send(self, request: Request) -> Obj:
        reply = self._source.send_and_wait(request)
        if reply.error:
            raise reply.error
        try:
            return dict(json.loads(reply.body))
        except (ValueError, TypeError):
            raise ApiError(0, "the answer is no JSON object") from None

    def _pause(self, seconds: float) -> None:
        """The source tells the API server's time meanwhile, by which a Lease's age is judged."""
        for message in self._source.wait(seconds):
            if isinstance(message, Server):
                self._facts.epoch = message.epoch
        self._facts.elapsed = self._source.now()
