"""The pod network in the fake world. It answers as an API server would, and runs probe pods by their manifest."""

import json
import random
import re

from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._model.messages import Replied

from . import objects as make

TARGET, METRICS = "openshift-network-diagnostics/network-check-target", "openshift-multus/network-metrics-daemon"
MTU, HEADERS = 1450, 330
WHOLE, DEAD = (MTU, MTU), (0, 0)
PROXY = re.compile(r"/api/v1/namespaces/[^/]+/pods/(https:)?([^:]+):\d+/proxy(/.*)")
OUTSIDE = "(an API server that is on no node)"
PROBE_STARTS_IN, PROBE_PATIENCE = 1.5, 3


def refusal(status, message):
    return ApiError(status, f"HTTP {status}: {message}", from_api=True)


def forbidden(verb, resource):
    return refusal(403, f'{resource} is forbidden: User "ann" cannot {verb} resource "{resource}" in API group ""')


def scc_refusal(pod, complaint):
    """As OpenShift words it. It lists every constraint, also those that the user may not use."""
    others = ("nonroot-v2", "nonroot", "hostmount-anyuid", "hostnetwork-v2", "hostaccess", "privileged")
    unusable = [f'provider "{name}": Forbidden: not usable by user or serviceaccount' for name in ("anyuid", *others)]
    providers = ", ".join([unusable[0], f"provider restricted-v2: {complaint}", *unusable[1:]])
    name = pod["metadata"]["name"]
    return refusal(
        403, f'pods "{name}" is forbidden: unable to validate against any security context constraint: [{providers}]'
    )


class PodNetwork:
    def __init__(self, world, *nodes, daemonsets=(TARGET, METRICS), **container):
        self.world, self.requests = world, []
        # Faults of nodes:
        self.limits = {}  # by node, the largest packet that reaches it and the largest that leaves it
        self.islands = {}  # a node -> a name; nodes reach only those on their own island
        self.without_dns, self.without_services = set(), set()
        self.probe_state = None  # of every probe pod, in the place of its run
        # The cluster's ways:
        self.dials_from = [OUTSIDE]  # the API server's hosts or the tunnel's ends, of which each dial takes any
        self.closed = ()  # the DaemonSets whose pods a policy shields, though never from their own node
        self.isolates_pods = False  # a policy lets no pod reach another
        self.echoes = True  # else no pod gives a long reply
        self.may_ask, self.may_probe = True, False
        self.gateway = lambda request: None  # what it answers itself, if anything
        self.api_error = None  # what the API server answers in the place of any pod
        self.is_down = False  # it answers so to its own requests too
        self.instead = lambda node, request: None  # an error that comes back in the place of this pod's answer
        self.admit = lambda obj: None
        self.settings = {"config": {"status": {"clusterNetworkMTU": MTU}}}
        self.dice = random.Random(0)

        self.made, self.most_pods, self.daemonsets = {}, 0, daemonsets
        self._owners, self._addresses, self._last_words = {}, {}, {}
        world.handlers.update({"traffic": self._ask, "probe pod": self._probe})
        for key in daemonsets:
            world.put("daemonsets", make.daemonset(key, containers=[{"image": "registry.test/cno:1", **container}]))
        for node in nodes:
            self.add(node)

    def add(self, node):
        for key in self.daemonsets:
            pod, address = make.pod(key, node), f"10.128.{len(self._addresses) // 250}.{len(self._addresses) % 250}"
            pod["spec"]["hostNetwork"], pod["status"]["podIP"] = False, address
            self._owners[pod["metadata"]["name"]], self._addresses[address] = (key, node), node
            self.world.put("pods", pod)

    def carries(self, source, target, size):
        if source == target:
            return True
        largest = min(self.limits.get(source, WHOLE)[1], self.limits.get(target, WHOLE)[0])
        return min(size, MTU) <= largest and self.islands.get(source) == self.islands.get(target)

    def _ask(self, request):
        self.requests.append(request)
        if request.path == "/version":
            return Replied(request, self.api_error if self.is_down else None)
        if not (match := PROXY.fullmatch(request.path)):
            return self._settings(request)
        tls, pod, page = match.groups()
        daemonset, node = self._owners.get(pod, (None, None))
        denial = None if self.may_ask else forbidden("get", "pods/proxy")
        if error := self.gateway(request) or self.api_error or denial or (node and self.instead(node, request)):
            return self._later(0.5, Replied(request, error))
        if not node:
            return Replied(request, refusal(404, f'pods "{pod}" not found'))
        body = b"0" * (5000 if page == "/metrics" and not tls else 10)
        sent = HEADERS + sum(len(value) for name, value in request.headers.items() if name.startswith("X-Pad"))
        # As a real API server does, it shakes hands anew only for an upgrade.
        is_upgrade, origin = "Upgrade" in request.headers, self.dice.choice(self.dials_from)
        received = 2500 if tls and is_upgrade else len(body) + 200
        is_shielded = daemonset in self.closed and origin != node
        if is_shielded or not (self.carries(origin, node, sent) and self.carries(node, origin, received)):
            return self._later(request.seconds, Replied(request, ApiError(0, "no answer in time", timed_out=True)))
        if tls:
            return Replied(request, ApiError(401, "HTTP 401: Unauthorized"))
        if is_upgrade:
            return Replied(request, refusal(500, "invalid upgrade response: status code 200"))
        return Replied(request, None, body)

    def _later(self, seconds, replied):
        self.world.at(self.world.time + seconds, self.world.tell, replied)

    def _settings(self, request):
        found = self.settings.get(request.path.split("/")[2].partition(".")[0])
        return Replied(request, None, json.dumps(found).encode()) if found else Replied(request, refusal(404, "no"))

    def _probe(self, request):
        self.requests.append(request)
        path = request.path
        if path.endswith("/networks/cluster"):
            return self._settings(request)
        if path.endswith("/selfsubjectaccessreviews"):
            found = {"status": {"allowed": self.may_probe}}
        elif request.method == "POST":
            obj = request.body
            if error := self.admit(obj) if self.may_probe else forbidden("create", path.rpartition("/")[2]):
                return Replied(request, error)
            path = f"{path}/{obj['metadata']['name']}"
            found = self.made[path] = obj
            self.most_pods = max(self.most_pods, sum(each.get("kind") == "Pod" for each in self.made.values()))
            if obj["kind"] == "Pod":
                self.world.at(self.world.time + PROBE_STARTS_IN, self._run, path, obj["spec"])
        elif request.query and "labelSelector" in request.query:
            found = {"items": [each for key, each in self.made.items() if key.rpartition("/")[0] == path]}
        elif path not in self.made:
            return Replied(request, refusal(404, "not found"))
        elif request.method == "DELETE":
            found = self.made.pop(path)
        else:
            ended = {"terminated": {"message": self._last_words[path]}} if path in self._last_words else {}
            found = {"status": {"containerStatuses": [{"state": self.probe_state or ended}]}}
        return Replied(request, None, json.dumps(found).encode())

    def _run(self, path, spec):
        node, given = spec["nodeName"], {each["name"]: each["value"] for each in spec["containers"][0]["env"]}
        has_services = node not in self.without_services
        trials = {"service": has_services, "dns": has_services and node not in self.without_dns}
        for peer in given["PEERS"].split():
            prefix, address, *_ = peer.split(",")
            other, sizes = self._addresses[address], given["SIZES"].split()

            def passes(out, back, other=other):
                return not self.isolates_pods and self.carries(node, other, out) and self.carries(other, node, back)

            trials[f"{prefix}small"] = passes(100, 100)
            for size in map(int, sizes if prefix in given.get("ALL_SIZES_FOR", prefix).split() else sizes[-1:]):
                trials[f"{prefix}send{size}"] = passes(size, 100)
                trials[f"{prefix}receive{size}"] = passes(size, size if self.echoes else 100)
            if not self.echoes and trials[f"{prefix}small"]:
                trials[f"{prefix}no-echo"] = True
        said = " ".join(["tried mtu=1450 address=172.30.0.1", *(name for name in trials if trials[name])])
        patience = 0 if all(trials.values()) else PROBE_PATIENCE
        self.world.at(self.world.time + patience, self._last_words.update, {path: said})
