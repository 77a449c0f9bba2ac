"""OpenShift's Machine API: its kinds, and the controllers of sets, Machines, node links and CSRs.

The transitions are those of machine-api-operator. A set makes Machines until it has its replicas. A Machine is
Provisioning, then Provisioned with its addresses, and Running once a Node has its internal address.
"""

import base64
import itertools

from cryptography import x509

from . import machine_objects as objects
from . import openshift
from .access import ensure_namespace
from .api import NODES, ignoring
from .informer import Informer
from .reconciler import Reconciler
from .waiting import in_parallel, timestamp, until

MACHINES = f"/apis/machine.openshift.io/v1beta1/namespaces/{objects.NAMESPACE}/machines"
MACHINESETS = f"/apis/machine.openshift.io/v1beta1/namespaces/{objects.NAMESPACE}/machinesets"
HOSTS = f"/apis/metal3.io/v1alpha1/namespaces/{objects.NAMESPACE}/baremetalhosts"
RHCOS = "Red Hat Enterprise Linux CoreOS 418.94.202410230039-0"
_SCALE = {"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}
_KINDS = (
    ("Machine", "machine.openshift.io", "v1beta1", MACHINES, {}),
    ("MachineSet", "machine.openshift.io", "v1beta1", MACHINESETS, {"scale": _SCALE}),
    ("BareMetalHost", "metal3.io", "v1alpha1", HOSTS, {}),
)


class MachineApi(Reconciler):
    """`with MachineApi(lab) as machines:`. The set S makes S-1, S-2 and so on, whose nodes are ip-S-1, ip-S-2."""

    def __init__(self, lab):
        super().__init__()
        self.approves = True  # whether the cluster's own approver works
        self.hosts = {}  # by the Machine's name
        self._lab, self._api = lab, lab.api
        self._fates, self._numbers = {}, {}
        self._informers = [
            Informer(lab.api, path, lambda *_: self.wake()) for path in (MACHINESETS, MACHINES, NODES, lab.csr_path)
        ]

    def __enter__(self):
        ensure_namespace(self._api, objects.NAMESPACE)
        in_parallel(self._create_kind, _KINDS)
        for informer in self._informers:
            informer.start()
        return self.start()

    def __exit__(self, *_):
        for each in (self, *self._informers):
            each.stop()
        in_parallel(self._delete_kind, _KINDS)

    def add_set(self, name, replicas=0, fate=None, autoscaled=None):
        """`fate` is a key of `objects.STUCK`, or "silent" for instances that have run for an hour and never ask."""
        self._fates[name], self._numbers[name] = fate, itertools.count(1)
        self._api.post(MACHINESETS, objects.machineset(name, replicas, autoscaled))

    def add_host(self, name, state, consumer=None, error=""):
        host = objects.bare_metal_host(name, state, consumer, error)
        self._api.post(HOSTS, host)
        self._api.patch(f"{HOSTS}/{name}/status", {"status": host["status"]})

    def until_at_rest(self):
        """Every Machine is there, and has come as far as its fate lets it."""

        def is_at_rest():
            with self._lock:
                machines = self._api.items(MACHINES)
                wanted = sum(each["spec"]["replicas"] for each in self._api.items(MACHINESETS))
                return len(machines) == wanted and all(map(self._has_met_its_fate, machines))

        until(is_at_rest, 90, "the Machines")

    def reconcile(self):
        machines = self._api.items(MACHINES)
        for found in self._api.items(MACHINESETS):
            name = found["metadata"]["name"]
            for _ in range(found["spec"]["replicas"] - sum(_set_of(each) == name for each in machines)):
                self._api.post(MACHINES, objects.machine(f"{name}-{next(self._numbers[name])}", found))
        for machine in machines:
            if status := self._next_status(machine):
                with ignoring(404):
                    self._api.patch(f"{MACHINES}/{machine['metadata']['name']}/status", {"status": status})
        for csr in self._api.items(self._lab.csr_path) if self.approves else ():
            if not csr["status"].get("conditions") and _is_a_machines(csr, machines):
                approval = {"type": "Approved", "status": "True", "reason": "NodeCSRApprove"}
                with ignoring(409):
                    path = f"{self._lab.csr_path}/{csr['metadata']['name']}/approval"
                    self._api.put(path, {**csr, "status": {"conditions": [approval]}})

    def _next_status(self, machine):
        name, status, fate = machine["metadata"]["name"], machine.get("status", {}), self._fates[_set_of(machine)]
        if not status:
            return objects.PROVISIONING
        if self._has_met_its_fate(machine):
            return None
        if fate in objects.STUCK:
            return objects.STUCK[fate]
        node = f"ip-{name}"
        if status["phase"] == "Provisioning":
            if name not in self.hosts:
                self.hosts[name] = self._lab.join(node, csr_after=None if fate else 1, os_image=RHCOS)
            return objects.provisioned([node], self.hosts[name].address, timestamp(-3600 if fate else 0))
        if not self._api.find(f"{NODES}/{node}"):
            return None
        link = {"machine.openshift.io/machine": f"{objects.NAMESPACE}/{name}"}
        self._api.patch(f"{NODES}/{node}", {"metadata": {"annotations": link}})
        return objects.running(status, node)

    def _has_met_its_fate(self, machine):
        status, fate = machine.get("status", {}), self._fates[_set_of(machine)]
        if fate in objects.STUCK:
            return status == objects.STUCK[fate]
        return status.get("phase") == ("Provisioned" if fate else "Running")

    def _create_kind(self, row):
        kind, group, version, path, subresources = row
        openshift.create_crd(self._api, f"{kind.lower()}s.{group}", kind, group, version, "Namespaced", **subresources)
        until(lambda: self._api.find(path), what=path)

    def _delete_kind(self, row):
        crd = f"{openshift.CRDS}/{row[0].lower()}s.{row[1]}"
        self._api.delete(crd)
        until(lambda: not self._api.find(crd), what=f"{crd} to go")


def _set_of(machine):
    return machine["metadata"]["ownerReferences"][0]["name"]


def _is_a_machines(csr, machines):
    """As cluster-machine-approver asks: a name of a Machine without a Node, or only the addresses of its own."""
    request = x509.load_pem_x509_csr(base64.b64decode(csr["spec"]["request"]))
    node = request.subject.get_attributes_for_oid(x509.OID_COMMON_NAME)[0].value.removeprefix("system:node:")
    sans = {str(name.value) for extension in request.extensions for name in extension.value}
    for status in (machine.get("status", {}) for machine in machines):
        linked, addresses = (
            status.get("nodeRef", {}).get("name"),
            {each["address"] for each in status.get("addresses", ())},
        )
        if (linked == node and sans <= addresses) if sans else (not linked and node in addresses):
            return True
    return False
