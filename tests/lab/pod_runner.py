"""The part of a simulated kubelet that looks after its pods."""

import time
from collections import namedtuple

from .api import condition_status, ignoring, pod_path
from .flavours import owner_of
from .nodes import NO_CNI
from .pods import HEALTHY, STARTING
from .waiting import timestamp

Written = namedtuple("Written", "behaviour repeats time version")


class PodRunner:
    def __init__(self, host, behaviours):
        self.pods = {}  # By uid, kept current by the fleet's watch.
        self.behaviours = dict(behaviours)  # By DaemonSet name, or (namespace, name) for an ordinary pod.
        self._host = host
        self._written = {}

    def behaviour(self, pod):
        key = owner_of(pod).get("name") or (pod["metadata"]["namespace"], pod["metadata"]["name"])
        return self.behaviours.get(key) or HEALTHY

    def find(self, namespace, name):
        pods = list(self.pods.values())
        return next((p for p in pods if (p["metadata"]["namespace"], p["metadata"]["name"]) == (namespace, name)), None)

    def shows_behaviour(self, pod):
        """Whether the pod, as last seen through the watch, has reached what its behaviour asks for."""
        written = self._written.get(pod["metadata"]["uid"])
        if not written or written.behaviour is not self.behaviour(pod):
            return False
        return (condition_status(pod, "Ready") == "True") == written.behaviour.ready

    def sync(self, api, daemons_may_start):
        for pod in list(self.pods.values()):
            with ignoring(404, 409):  # The watch will bring the news.
                behaviour = self.behaviour(pod)
                if not pod["metadata"].get("deletionTimestamp"):
                    self._update(api, pod, behaviour if daemons_may_start or not owner_of(pod) else STARTING)
                elif behaviour.terminates:
                    self._host.fleet.api.delete(pod_path(pod), gracePeriodSeconds=0)

    def _update(self, api, pod, behaviour):
        uid = pod["metadata"]["uid"]
        last = self._written.get(uid)
        if last is None and not pod["spec"].get("hostNetwork"):
            self._report(api, pod, "Warning", "NetworkNotReady", f"network is not ready: {NO_CNI}", None)
        if last is None or last.behaviour is not behaviour:
            for event in behaviour.events(pod):
                self._report(api, pod, *event)
            repeats = 0
        elif behaviour.repeats_every and self._host.due(last.time + behaviour.repeats_every):
            repeats = last.repeats + 1
        elif self._marked_unready(pod, last):
            repeats = last.repeats
        else:
            return
        status = behaviour.status(pod, self._host.address, repeats)
        reply = api.patch(f"{pod_path(pod)}/status", {"status": status})
        self._written[uid] = Written(behaviour, repeats, time.time(), int(reply["metadata"]["resourceVersion"]))

    @staticmethod
    def _marked_unready(pod, last):
        # The node lifecycle controller does this to the pods of an unready node, and a kubelet undoes it.
        changed_since = int(pod["metadata"]["resourceVersion"]) > last.version
        return changed_since and last.behaviour.ready and condition_status(pod, "Ready") != "True"

    def _report(self, api, pod, kind, reason, message, container):
        metadata = pod["metadata"]
        about = {"kind": "Pod", "apiVersion": "v1", **{key: metadata[key] for key in ("namespace", "name", "uid")}}
        if container:
            is_init = any(each["name"] == container for each in pod["spec"].get("initContainers", []))
            about["fieldPath"] = f"spec.{'initContainers' if is_init else 'containers'}{{{container}}}"
        now = timestamp(self._host.clock_offset)
        event = {
            "metadata": {"name": f"{metadata['name']}.{time.time_ns():x}"},
            "involvedObject": about,
            "type": kind,
            "reason": reason,
            "message": message,
            "source": {"component": "kubelet", "host": self._host.name},
            "firstTimestamp": now,
            "lastTimestamp": now,
            "count": 1,
        }
        api.post(f"/api/v1/namespaces/{metadata['namespace']}/events", event)
