"""Nodes in the fake world as an API server keeps them, with what the controllers and the scheduler make of taints."""

import copy
import itertools
import json

from plugins.module_utils._model.messages import Replied

from . import objects as make
from .pod_network import refusal

HOLD, DNS = "nodegate.scaleup/hold", "openshift-dns/dns-default"
NOT_READY, UNSCHEDULABLE = "node.kubernetes.io/not-ready", "node.kubernetes.io/unschedulable"
CONTROLLERS_TAKE = 0.05


class NodeApi:
    def __init__(self, world):
        self.world, self.requests, self.events = world, [], []
        self.opened = {}  # by node, each time at which it began to take ordinary pods
        self.ordinary_pods = {}  # by node
        self.denied = set()  # as verb and resource
        self.latency = 0.02
        self.instead = lambda request: None  # an error in the place of the request
        self.loses_reply = lambda request: None  # an error that comes back although it was applied
        self.dns_container = lambda name: make.container()
        self._versions, self._open, self._put = itertools.count(9), set(), world.put
        world.put = self._put_as_a_kubelet
        world.handlers.update({"holding": self._answer, "rights to hold": self._review})
        self._send_and_wait, world.send = world.send_and_wait, self._send

    def add_dns(self):
        """Like OpenShift's, it tolerates no foreign taint."""
        self.world.put("daemonsets", make.daemonset(DNS, tolerations=[]))

    def set_dns(self, name):
        self.world.put("pods", make.pod(DNS, name, self.dns_container(name), at=self.world.time))

    def node(self, name):
        return self.world.store["nodes"][name]

    def taints(self, name):
        return [f"{each['key']}:{each['effect']}" for each in self.node(name)["spec"].get("taints", ())]

    def holds(self, name):
        """Its taints, and the word cordon."""
        taints = [each for each in self.taints(name) if not each.startswith("node.kubernetes.io/")]
        return taints + ["cordon"] * bool(self.node(name)["spec"].get("unschedulable"))

    def patches(self, name):
        return [each for each in self.requests if (each.method, each.subject) == ("PATCH", name)]

    def change(self, name, add=(), remove=(), cordoned=None):
        """As another writer would. A taint is added at the front, so that all positions move."""
        node = copy.deepcopy(self.node(name))
        kept = [each for each in node["spec"].get("taints", ()) if each["key"] not in remove]
        added = [dict(zip(("key", "effect"), each.split(":")), timeAdded=make.stamp(self.world.time)) for each in add]
        node["spec"]["taints"] = added + kept
        if cordoned is not None:
            node["spec"]["unschedulable"] = cordoned
        self._store(node)

    def _put_as_a_kubelet(self, kind, *found):
        if kind != "nodes":
            self._put(kind, *found)
            return
        for node in found:
            if old := self.world.store["nodes"].get(node["metadata"]["name"]):
                annotations = {**old["metadata"]["annotations"], **node["metadata"]["annotations"]}
                self._store(
                    {**old, "metadata": {**old["metadata"], "annotations": annotations}, "status": node["status"]}
                )
            else:
                node["metadata"]["uid"] = f"uid-{next(self._versions)}"
                node["spec"]["taints"].append({"key": NOT_READY, "effect": "NoSchedule"})
                self._store(node)

    def _store(self, node):
        node = copy.deepcopy(node)
        node["metadata"]["resourceVersion"] = str(next(self._versions))
        if not node["spec"].get("taints"):
            node["spec"].pop("taints", None)
        self._put("nodes", node)
        name = node["metadata"]["name"]
        self.world.at(self.world.time + CONTROLLERS_TAKE, self.reconcile, name)
        if self._blocking(name) or node["spec"].get("unschedulable"):
            self._open.discard(name)
        elif name not in self._open:
            self._open.add(name)
            self.opened.setdefault(name, []).append(self.world.time)

    def _blocking(self, name):
        return {each.partition(":")[0] for each in self.taints(name) if not each.endswith("PreferNoSchedule")}

    def reconcile(self, name):
        if name not in self.world.store["nodes"]:
            return
        node = self.node(name)
        wanted = {
            NOT_READY: node["status"]["conditions"][0]["status"] != "True",
            UNSCHEDULABLE: bool(node["spec"].get("unschedulable")),
        }
        for key, is_wanted in wanted.items():
            if is_wanted != (key in self._blocking(name)):
                self.change(name, add=[f"{key}:NoSchedule"] * is_wanted, remove=[key])
        lacks_dns = DNS in self.world.store["daemonsets"] and f"{DNS}-{name}" not in self.world.store["pods"]
        if lacks_dns and self._blocking(name) <= {UNSCHEDULABLE}:
            self.world.put("pods", make.pod(DNS, name, make.container(state="ContainerCreating"), at=self.world.time))
            self.world.at(self.world.time + 3, self.set_dns, name)

    def _send(self, request):
        def arrive():
            if reply := self._send_and_wait(request):
                self.world.tell(reply)

        if request.purpose == "holding":
            self.world.at(self.world.time + self.latency, arrive)
        else:
            arrive()

    def _review(self, request):
        asked = request.body["spec"]["resourceAttributes"]
        allowed = f"{asked['verb']} {asked['resource']}" not in self.denied
        return Replied(request, self.instead(request), json.dumps({"status": {"allowed": allowed}}).encode())

    def _answer(self, request):
        self.requests.append(request)
        name = request.subject
        if error := self.instead(request):
            return Replied(request, error)
        if request.method == "POST":
            event = request.body["metadata"].get("name")
            if event and any(each["metadata"].get("name") == event for each in self.events):
                return Replied(request, refusal(409, f'events "{event}" already exists'))
            self.events.append(request.body)
            return Replied(request, self.loses_reply(request))
        if request.path.endswith("/pods"):
            ordinary = [{"metadata": make.meta(key)} for key in self.ordinary_pods.get(name, ())]
            return Replied(request, None, json.dumps({"items": [make.pod(DNS, name), *ordinary]}).encode())
        if name not in self.world.store["nodes"]:
            return Replied(request, refusal(404, f'nodes "{name}" not found'))
        if request.method == "PATCH":
            try:
                self._store(patched(self.node(name), request.body))
            except (AssertionError, LookupError):
                return Replied(request, refusal(422, "the server rejected our request due to an error in our request"))
        return Replied(request, self.loses_reply(request), json.dumps(self.node(name)).encode())


def patched(node, steps):
    node = copy.deepcopy(node)
    for step in copy.deepcopy(steps):
        *way, last = (part.replace("~1", "/") for part in step["path"].split("/")[1:])
        parent = node
        for part in way:
            parent = parent[int(part) if isinstance(parent, list) else part]
        last = int(last) if last.isdigit() else last
        if step["op"] == "test":
            assert (parent.get(last) if isinstance(parent, dict) else parent[last]) == step["value"]
        elif step["op"] == "remove":
            del parent[last]
        elif last == "-":
            parent.append(step["value"])
        else:
            parent[last] = step["value"]
    taints = [(each["key"], each["effect"]) for each in node["spec"].get("taints", ())]
    assert len(taints) == len(set(taints))
    return node
