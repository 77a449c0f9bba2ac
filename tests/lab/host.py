"""A simulated host: it joins as a kubelet does, under the real identities, and fails on request."""

import math
import time
import uuid

from . import nodes
from .access import ensure_namespace
from .api import LEASES, NODES, Api, LabApiError, condition_status, ignoring, pod_path
from .certificate import CertificateOrder
from .flavours import WORKER_ROLE, owner_of, runs_on
from .kubelet_server import KubeletServer
from .network import Port
from .pod_runner import PodRunner
from .reconciler import Reconciler
from .waiting import until

DEFAULT_JOURNAL = {"kubelet": "Started Kubernetes Kubelet.", "crio": "Started Container Runtime Interface for OCI."}


def _delay(seconds):
    return math.inf if seconds is None else seconds


class Host(Reconciler):
    """A delay of None means never, and so does a label's value of None.

    Delays count from the registration, but for `csr_after`, from now, and `serves_after`, from the certificate's issue.
    """

    def __init__(
        self, fleet, name, csr_after=0, ready_after=0, pods_after=0, pods=None, labels=None, taints=(), conditions=None,
        serving_csr=True, approved=False, os_image=nodes.RHEL, journal=None, lease_seconds=40, clock_offset=0,
        serving_csr_after=0, serves_after=0, machine_id="",
    ):  # fmt: skip
        super().__init__()
        self.fleet, self.name, self.clock_offset = fleet, name, clock_offset
        self.number, self.address = fleet.next_address()
        self.times = {}
        self.boot_id, self.machine_id = str(uuid.uuid4()), machine_id
        self.runner = PodRunner(self, pods or {})
        self._file_at = time.time() + _delay(csr_after)
        self._ready_after, self._pods_after = _delay(ready_after), _delay(pods_after)
        self._serving_csr_after, self._serves_after = serving_csr_after, serves_after
        self._labels = {WORKER_ROLE: "", **(labels or {})}
        self._taints, self._conditions = list(taints), dict(conditions or {})
        self._os_image, self._lease_seconds = os_image, lease_seconds
        self._client_order = CertificateOrder(self, "client", approved)
        self._serving_order = serving_csr and CertificateOrder(
            self, "serving", approved, dns=[name], ips=[self.address]
        )
        self._port = Port()
        listen_on = fleet.fallback_address or self.address
        self._server = KubeletServer(listen_on, self._port.number, journal or DEFAULT_JOURNAL, self.runner)
        self._api = None
        self._forced_ready = self._posted = None
        self._down_until = self._renew_at = self._unready_until = 0

    def wait_for(self, step, timeout=60):
        """Returns the time of the step."""
        try:
            return until(lambda: self.times.get(step), timeout)
        except TimeoutError:
            story = f"it reached {list(self.times)}, and its last error was {self.last_error}"
            raise TimeoutError(f"{self.name} did not reach {step} in {timeout} s: {story}") from None

    def kill(self):
        with self._lock:
            self._down_until = math.inf
            self._server.close()

    def reboot(self, down=1.0, ready_after=0):
        """Returns at once. A reboot ends what set_ready() forced."""
        with self._lock:
            self.kill()
            self.boot_id = str(uuid.uuid4())
            self._down_until, self._renew_at = time.time() + down, 0
            self._forced_ready, self._unready_until = None, self._down_until + ready_after
        self.wake()

    def reregister(self):
        """The steps from `registered` on are taken again, with the same certificates."""
        with self._lock:
            old_pods = list(self.runner.pods.values())
            with ignoring(404):
                self.fleet.api.delete(f"{NODES}/{self.name}")
            for pod in old_pods:
                with ignoring(404):
                    self.fleet.api.delete(pod_path(pod), gracePeriodSeconds=0)
            gone = {pod["metadata"]["uid"] for pod in old_pods}
            until(lambda: self._node() is None and not gone & set(self.runner.pods))
            for step in ("registered", "ready", "pods_ready", "usable"):
                self.times.pop(step, None)
            self._down_until = self._renew_at = 0
        self.wake()

    def set_ready(self, ready):
        self._forced_ready = ready
        self._act_now()

    def set_pod(self, daemonset, behaviour):
        self.runner.behaviours[daemonset] = behaviour
        self._act_now()

    def hang_logs(self):
        self._server.logs_hang = True

    def run_pod(self, namespace, name, behaviour=None, env=None, container="main", labels=None):
        """Bind an ordinary pod to this host, and return it once it has a status. `env` is a dict."""
        self.runner.behaviours[namespace, name] = behaviour
        variables = [{"name": key, "value": value} for key, value in env.items()] if isinstance(env, dict) else env
        spec = {"name": container, "image": f"registry.lab.test/{namespace}/{name}:1", "env": variables}
        ensure_namespace(self.fleet.api, namespace)
        body = {"metadata": {"name": name, "labels": labels}, "spec": {"nodeName": self.name, "containers": [spec]}}
        pod = self.fleet.api.post(f"/api/v1/namespaces/{namespace}/pods", body)
        if "registered" in self.times and not self._down_until:
            until(lambda: self.runner.shows_behaviour(self.runner.find(namespace, name) or pod), what=name)
        return self.fleet.api.get(pod_path(pod))

    def stop(self):
        super().stop()
        self._server.close()
        self._port.release()
        if self._api:
            self._api.close()

    def reached(self, step):
        self.times.setdefault(step, time.time())

    def is_settled(self):
        """Whether it has come as far as its options let it."""
        node = self._node()
        if node is None or "registered" not in self.times or (self._serving_order and "serving" not in self.times):
            return False
        if self._ready_after < math.inf and "Ready" not in self._conditions:
            keys = [taint["key"] for taint in node["spec"].get("taints", [])]
            if "ready" not in self.times or "node.kubernetes.io/not-ready" in keys:
                return False
        return self._pods_after == math.inf or self._all_daemons(node, self.runner.shows_behaviour)

    def reconcile(self):
        if not self.due(self._down_until) or not self.due(self._file_at):
            return
        self._down_until = 0
        if self._api is None:
            issued = self._client_order.advance(self.fleet.bootstrap_api)
            if not issued:
                return
            self._api = Api(self.fleet.port, self.fleet.pki.client_context(*issued))
        self._server.open()
        if "registered" not in self.times:
            self._register()
        self._renew_lease()
        if self._serving_order and self._server.context is None:
            self._start_serving()
        self._post_status(self._is_ready(self.times["registered"]))
        self.runner.sync(self._api, self.due(self.times["registered"] + self._pods_after))
        self._observe()

    def _start_serving(self):
        if self.due(self.times["registered"] + self._serving_csr_after) and (
            issued := self._serving_order.advance(self._api)
        ):
            self.reached("serving_csr_issued")
            if self.due(self.times["serving_csr_issued"] + self._serves_after):
                self._server.context = self.fleet.pki.server_context(*issued)
                self.reached("serving")

    def _act_now(self):
        # In the caller's thread, so that the change is in the API on return.
        with self._lock:
            if not self._stopped:
                self.reconcile()
        self.wake()

    def _node(self):
        return self.fleet.nodes.objects.get(self.name)

    def _is_ready(self, registered):
        if self._forced_ready is not None:
            return self._forced_ready
        return self.due(max(registered + self._ready_after, self._unready_until))

    def _status(self, ready):
        facts = (self._port.number, self.boot_id, self._os_image, self.fleet.minor)
        status = nodes.status(self.name, self.address, self.fleet.fallback_address, *facts)
        status["nodeInfo"]["machineID"] = self.machine_id
        return {**status, "conditions": nodes.conditions(ready, self._conditions, self.clock_offset)}

    def _register(self):
        metadata = {"name": self.name, "labels": nodes.kubelet_labels(self.name)}
        self._api.ensure(NODES, {"metadata": metadata, "spec": {"taints": self._taints}, "status": self._status(False)})
        registered = time.time()
        # Plain Kubernetes lets no kubelet set its own role, so the lab does it.
        annotations = nodes.annotations(self.fleet.flavour, self._labels, self.number)
        self.fleet.api.patch(f"{NODES}/{self.name}", {"metadata": {"labels": self._labels, "annotations": annotations}})
        self._posted = None
        self.times["registered"] = registered

    def _post_status(self, ready):
        if self._posted != (ready, self.boot_id):
            with ignoring(404):
                self._api.patch(f"{NODES}/{self.name}/status", {"status": self._status(ready)})
            self._posted = (ready, self.boot_id)

    def _renew_lease(self):
        if not self.due(self._renew_at):
            return
        lease = nodes.lease(self.name, self._lease_seconds, self.clock_offset)
        try:
            self._api.patch(f"{LEASES}/{self.name}", lease)
        except LabApiError as error:
            if error.status != 404:
                raise
            self._api.post(LEASES, lease)
        self._renew_at = time.time() + self._lease_seconds / 4
        self.due(self._renew_at)
        if condition_status(self._node() or {}, "Ready") == "Unknown":  # Given up for dead during an outage.
            self._posted = None

    def _all_daemons(self, node, holds):
        pods = [pod for pod in list(self.runner.pods.values()) if "deletionTimestamp" not in pod["metadata"]]
        present = {owner_of(pod).get("uid") for pod in pods if holds(pod)}
        return all(
            each["metadata"]["uid"] in present for each in self.fleet.network_daemonsets() if runs_on(each, node)
        )

    def _observe(self):
        node = self._node()
        if node is None or "usable" in self.times:
            return
        ready = condition_status(node, "Ready") == "True"
        pods_ready = self._all_daemons(node, lambda pod: condition_status(pod, "Ready") == "True")
        if ready:
            self.reached("ready")
        if pods_ready:
            self.reached("pods_ready")
        if ready and pods_ready and "serving" in self.times and nodes.is_schedulable(node):
            on_openshift = self.fleet.flavour.version
            if not on_openshift or (nodes.has_its_config(node) and self.fleet.network_is_healthy()):
                self.reached("usable")
