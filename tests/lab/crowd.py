"""Many healthy bystander nodes, as cheaply as their size allows."""

import hashlib
import json
import time
import uuid

from . import network, nodes
from .access import ensure_namespace
from .api import LEASES, NODES, condition_status, ignoring, pod_path
from .flavours import WORKER_ROLE, runs_on
from .fleet import CROWD_LABEL
from .kubelet_server import KubeletServer
from .pods import HEALTHY
from .reconciler import Reconciler
from .waiting import in_parallel, timestamp, until

NAMESPACE = "workloads"
RENEW_EVERY = 10


def _images():
    digests = [hashlib.sha256(bytes([index])).hexdigest() for index in range(40)]
    return [
        {"names": [f"registry.lab.test/release/content@sha256:{each}"], "sizeBytes": 400_000_000} for each in digests
    ]


def _workload(node):
    container = {
        "name": "main",
        "image": "registry.lab.test/workloads/shop:1",
        "env": [{"name": f"SETTING_{index}", "value": f"value-of-setting-{index}"} for index in range(20)],
        "ports": [{"name": "http", "containerPort": 8080}],
        "resources": {"requests": {"cpu": "10m", "memory": "64Mi"}},
        "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080}},
        "volumeMounts": [{"name": "scratch", "mountPath": "/scratch"}],
    }
    return {
        "metadata": {"generateName": "shop-", "labels": {"app": "shop", CROWD_LABEL: ""}},
        "spec": {"nodeName": node, "containers": [container], "volumes": [{"name": "scratch", "emptyDir": {}}]},
    }


class Crowd(Reconciler):
    """One thread renews all Leases, and one port answers for all kubelets."""

    def __init__(self, fleet, etcd, count):
        super().__init__()
        self._fleet, self._api, self._etcd = fleet, fleet.api, etcd
        self._places = {f"crowd-{number}": (number, address) for number, address in self._take_addresses(count)}
        self.names = list(self._places)
        self._renewals = {}
        self._port = network.Port()
        self._shared_address = network.shared_address()
        self._server = KubeletServer(self._shared_address, self._port.number)
        self._server.context = fleet.pki.server_context(*fleet.pki.server_cert())
        self._server.open()

    def gather(self, pods_per_node):
        self.start()
        created = in_parallel(self._add_node, self.names)
        daemonsets = self._fleet.network_daemonsets()
        self._start_daemons(sum(runs_on(daemonset, node) for daemonset in daemonsets for node in created))
        if pods_per_node and self.names:
            self._add_workloads(pods_per_node)
        until(self._fleet.is_at_rest, 300, "the network operator")
        until(lambda: all(map(nodes.is_schedulable, self._api.items(NODES, labelSelector=CROWD_LABEL))), 300)

    def stop(self):
        super().stop()
        self._server.close()
        self._port.release()

    def reconcile(self):
        for name, moment in list(self._renewals.items()):
            if not self._stopped and self.due(moment):
                with ignoring(404):
                    self._api.patch(f"{LEASES}/{name}", nodes.lease(name))
                self._renewals[name] = time.time() + RENEW_EVERY
                self.due(self._renewals[name])

    def _take_addresses(self, count):
        return [self._fleet.next_address() for _ in range(count)]

    def _add_node(self, name):
        number, address = self._places[name]
        labels = {**nodes.kubelet_labels(name), WORKER_ROLE: "", CROWD_LABEL: ""}
        facts = (self._port.number, str(uuid.uuid4()), nodes.RHEL, self._fleet.minor)
        status = nodes.status(name, address, self._shared_address, *facts)
        metadata = {
            "name": name,
            "labels": labels,
            "annotations": nodes.annotations(self._fleet.flavour, labels, number),
        }
        self._api.post(LEASES, nodes.lease(name))
        self._renewals[name] = time.time() + RENEW_EVERY * (number % 50 + 1) / 50  # Spread out, as real ones are.
        self.wake()
        status.update(conditions=nodes.conditions(ready=True), images=_images())
        return self._api.post(NODES, {"metadata": metadata, "status": status})

    def _start_daemons(self, expected):
        started = set()

        def start(pod):
            status = HEALTHY.status(pod, self._places[pod["spec"]["nodeName"]][1])
            self._api.patch(f"{pod_path(pod)}/status", {"status": status})
            started.add(pod["metadata"]["uid"])

        def start_those_placed():
            placed = [pod for pod in self._fleet.pods.values() if pod["spec"].get("nodeName") in self._places]
            in_parallel(start, [pod for pod in placed if pod["metadata"]["uid"] not in started])
            return sum(condition_status(pod, "Ready") == "True" for pod in placed) >= expected

        until(start_those_placed, 600, "the crowd's network pods")

    def _add_workloads(self, per_node):
        """The API server completes one pod; its copies go straight into etcd."""
        ensure_namespace(self._api, NAMESPACE)
        pod = self._api.post(f"/api/v1/namespaces/{NAMESPACE}/pods", _workload(self.names[0]))
        pod = self._api.patch(f"{pod_path(pod)}/status", {"status": HEALTHY.status(pod, network.GATEWAY)})
        self._api.delete(pod_path(pod), gracePeriodSeconds=0)
        del pod["metadata"]["resourceVersion"]
        template = json.dumps(pod)
        for node in self.names:
            copies = {}
            for index in range(per_node):
                copy, name = json.loads(template), f"shop-{node}-{index}"
                copy["metadata"].update(name=name, uid=str(uuid.uuid4()), creationTimestamp=timestamp())
                copy["spec"]["nodeName"] = node
                copies[f"pods/{NAMESPACE}/{name}"] = copy
            self._etcd.store(copies)
        last = {"fieldSelector": f"metadata.name={name}", "resourceVersion": "0"}  # Asks the server's cache.
        until(lambda: self._api.items(f"/api/v1/namespaces/{NAMESPACE}/pods", **last), 300, "the crowd's pods")
