"""The Machine API in the fake world."""

import itertools

from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._model.messages import Replied
from tests.lab import machine_objects as api

from . import objects as make
from .hosts import Host
from .world import World

BOOTSTRAPPERS_GROUPS = [
    "system:serviceaccounts",
    "system:serviceaccounts:openshift-machine-config-operator",
    "system:authenticated",
]


class MachineWorld(World):
    """The set `workers` makes the Machines workers-1, workers-2 and so on, whose nodes are ip-1, ip-2 and so on.

    `fates` has, by a Machine's number, a key of `api.STUCK`, or "silent" for an instance that never asks.
    """

    def __init__(self, replicas=0, fates=None, approver=True, autoscaled=None):
        super().__init__()
        self.fates, self.has_approver, self.scale_requests, self.secret_status = fates or {}, approver, [], None
        self._numbers, self._versions = itertools.count(1), itertools.count(1)
        self._set = api.machineset("workers", replicas, autoscaled)
        self.handlers.update({"scaling": self._scale, "user data": self._secret})
        self.scale(replicas)

    @property
    def replicas(self):
        return self._set["spec"]["replicas"]

    def gate_set(self, replicas=None, module="node_gate", **options):
        entry = {"name": "workers"} if replicas is None else {"name": "workers", "replicas": replicas}
        return self.run(module, **{"machinesets": [entry], "stable_for": 5, **options})

    def scale(self, replicas):
        metadata = {**self._set["metadata"], "resourceVersion": str(next(self._versions))}
        self._set = {**self._set, "metadata": metadata, "spec": {"replicas": replicas}}
        self.put("machinesets", self._set)
        self.at(self.time + 1, self._fill)

    def delete_machine(self, number):
        self.delete("machines", f"{api.NAMESPACE}/workers-{number}")
        self.at(self.time + 1, self._fill)

    def set_status(self, number, status):
        if machine := self.store["machines"].get(f"{api.NAMESPACE}/workers-{number}"):
            self.put("machines", {**machine, "status": status})
        return bool(machine)

    def provision(self, number):
        name = f"ip-{number}"
        status = api.provisioned([f"{name}.ec2.internal", name], make.address_of(name), make.stamp(self.time))
        if self.set_status(number, status) and self.fates.get(number) != "silent":
            host = _Instance(self, name, csr_at=self.time + 60)
            host.other_approver = {"client": 0.5, "serving": 1} if self.has_approver else {}
            host.link = lambda: self.set_status(number, api.running(status, name))

    def _fill(self):
        for _ in range(self.replicas - len(self.store["machines"])):
            number = next(self._numbers)
            machine = api.machine(f"workers-{number}", self._set)
            machine["metadata"]["creationTimestamp"] = make.stamp(self.time)
            self.put("machines", machine)
            self.at(self.time + 1, self.set_status, number, api.PROVISIONING)
            if self.fates.get(number) in api.STUCK:
                self.at(self.time + 5, self.set_status, number, api.STUCK[self.fates[number]])
            else:
                self.at(self.time + 30, self.provision, number)

    def _scale(self, request):
        self.scale_requests.append(request)
        status = self._status("scale")
        if request.body["metadata"]["resourceVersion"] != self._set["metadata"]["resourceVersion"]:
            status = 409
        if status is None:
            self.scale(request.body["spec"]["replicas"])
        return Replied(request, None if status is None else ApiError(status, f"HTTP {status}"))

    def _secret(self, request):
        return Replied(request, self.secret_status and ApiError(self.secret_status, "no"))


class _Instance(Host):
    client_groups = BOOTSTRAPPERS_GROUPS

    def _register(self, _, serving=False):
        super()._register(_, serving)
        self.world.at(self.world.time + 1, self.link)
