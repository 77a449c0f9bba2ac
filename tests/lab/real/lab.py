"""The lab with real nodes, as a test sees it."""

import time
from functools import partial

from .. import csrs
from ..cluster import Cluster
from . import kubeadm, workloads
from .control_plane import RealControlPlane
from .node import PATIENCE, RealNode
from .switch import HOST_NUMBERS
from .vxlan import Vxlan


class RealLab(Cluster):
    """`with RealLab() as lab:` gives a kubeadm cluster with no nodes. One lab fits in a network namespace."""

    def __init__(self, overlay=Vxlan):
        self.control_plane_class = partial(RealControlPlane, overlay=overlay)

    def _furnish(self, cleanup):
        self.nodes, self.overlay = {}, self.control_plane.overlay
        self._last_number = 0
        cleanup.callback(self._power_off)
        kubeadm.init(self)
        workloads.create(self.api, self.overlay)

    def boot(self, name):
        """A host that runs containerd and has not been told to join."""
        taken = {node.number for node in self.nodes.values()}
        # Addresses are used in turn, since the neighbours remember the last owner of one for a while.
        in_turn = sorted(HOST_NUMBERS, key=lambda number: number <= self._last_number)
        self._last_number = next(number for number in in_turn if number not in taken)
        node = self.nodes[name] = RealNode(self, name, self._last_number)
        node.boot()
        return node

    def join(self, name, fault=None):
        """Start a host and return at once. `fault` is one of host_faults, which keep it from joining."""
        node = self.boot(name)
        if fault:
            fault.start_kubelet(node)
        else:
            node.join()
        return node

    def members(self, *names):
        """Nodes that are there already: approved, and Ready with all their pods. The cluster's first runs its DNS."""
        if not self.nodes:
            kubeadm.run_dns_on(self.api, names[0])
        nodes = [self.join(name) for name in names]
        self.admit(*nodes)
        return nodes

    def admit(self, *nodes):
        """Approve the CSRs of joining nodes until they are Ready."""
        deadline = time.monotonic() + PATIENCE
        while waiting := [node for node in nodes if not node.is_ready()]:
            if time.monotonic() > deadline:
                logs = (waiting[0].log(program)[-3000:] for program in ("kubeadm", "containerd", "kubelet"))
                raise TimeoutError(f"{waiting[0].name} is not ready:\n" + "\n".join(logs))
            for csr in (csr for node in waiting for csr in node.csrs() if not csrs.is_approved(csr)):
                self._approve(csr)
            time.sleep(0.5)

    def _approve(self, csr):
        approved = {"conditions": [{"type": "Approved", "status": "True"}]}
        self.api.patch(f"{self.csr_path}/{csr['metadata']['name']}/approval", {"status": approved})

    def _power_off(self):
        for node in self.nodes.values():
            node.power_off()
