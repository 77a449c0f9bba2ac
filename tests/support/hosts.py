"""Hosts in the fake world."""

from . import objects as make

CSRS = "certificatesigningrequests"
UNREACHABLE = "node.kubernetes.io/unreachable:NoSchedule"
GRACE = 40  # how long a silent node stays Ready
SILENT = ("Unknown", "Kubelet stopped posting node status.")


class Host:
    """It files a client CSR, and registers once that is approved. Delays count from then; None means never."""

    client_groups = None

    def __init__(self, world, name="w1", csr_at=0, ready_after=5, pods_after=8, clock_error=0, member=False):
        self.world, self.name, self.clock_error = world, name, clock_error
        self.alive, self.node, self.pods = True, {}, dict.fromkeys((make.SDN, make.MULTUS), False)
        self.registered, self.boots, self.filed_at = False, 1, None
        self.other_approver = {}  # a kind of CSR -> the seconds after which somebody else approves it
        self._delays = (ready_after, pods_after)
        if member:
            self._register(None, serving=True)
            self.set_node(Ready=True)
            self._start_pods()
        elif csr_at is not None:
            world.at(csr_at, self._file, "client", self._register)

    def set_node(self, **changes):
        self.node.update(changes)
        if self.registered:
            self.world.put("nodes", make.node(self.name, **self.node))

    def set_taint(self, taint, present=True):
        others = [each for each in self.node.get("taints", ()) if each != taint]
        self.set_node(taints=[*others, taint] if present else others)

    def set_pod(self, owner, *containers, **options):
        self.pods[owner] = all(each["ready"] for each in containers) and "deleted_at" not in options
        self.world.put("pods", make.pod(owner, self.name, *containers, at=self.world.time, **options))

    def drop_pod(self, owner):
        self.pods.pop(owner, None)
        self.world.delete("pods", f"{owner}-{self.name}")

    def kill(self):
        self.alive = False
        self.world.answering.discard(self.name)

    def remove(self):
        """The host is switched off and its Node is deleted."""
        self.kill()
        self.registered = False
        self.world.delete("nodes", self.name)
        for owner in list(self.pods):
            self.drop_pod(owner)

    def reboot(self, down=150, ready_after=20, pods_after=60):
        """The delays count from the kubelet's return. None means never."""
        self.kill()
        if down is None or down > GRACE:
            self.world.at(self.world.time + GRACE, self.mark_unreachable)
        if down is not None:
            self.world.at(self.world.time + down, self._boot, ready_after, pods_after)

    def mark_unreachable(self):
        """What the node lifecycle controller does to a silent node."""
        self.set_node(Ready=SILENT)
        self.set_taint(UNREACHABLE)

    def file_serving_csr(self, name=None):
        self._file("serving", self._serve, name)

    def _file(self, kind, then, name=None):
        groups = self.client_groups if kind == "client" else None
        world, csr = self.world, make.csr(self.name, kind, name, at=self.world.time, groups=groups)
        name = csr["metadata"]["name"]

        def issue(approved):
            world.put(CSRS, {**approved, "status": {**approved["status"], "certificate": "Y2VydA=="}})
            then(approved)

        def approve():
            if world.on_approval.pop(name, None):
                issue({**csr, "status": {"conditions": [{"type": "Approved", "status": "True"}]}})

        if kind == "client":
            self.filed_at = world.time
        world.on_approval[name] = issue
        world.put(CSRS, csr)
        if kind in self.other_approver:
            world.at(world.time + self.other_approver[kind], approve)

    def _register(self, _, serving=False):
        world, now = self.world, self.world.time
        self.registered = True
        self.set_node(at=now, Ready=(False, make.NO_CNI))
        self._renew()
        world.every(10, self._renew, now + 10)
        if serving:
            self._serve(None)
            return
        world.at(now + 0.5, self.file_serving_csr)
        self._start_up(*self._delays)

    def _boot(self, ready_after, pods_after):
        self.alive, self.boots = True, self.boots + 1
        self.set_node(boot=f"boot-{self.boots}", Ready=(False, make.NO_CNI))
        self.set_taint(UNREACHABLE, False)
        self._renew()
        self._serve(None)
        self._start_up(ready_after, pods_after)

    def _start_up(self, ready_after, pods_after):
        for owner in self.pods:
            self.set_pod(owner, make.container(state="ContainerCreating"))
        if ready_after is not None:
            self.world.at(self.world.time + ready_after, self.set_node, Ready=True)
        if pods_after is not None:
            self.world.at(self.world.time + pods_after, self._start_pods)

    def _start_pods(self):
        for owner in self.pods:
            self.set_pod(owner)

    def _serve(self, _):
        if self.alive:
            self.world.answering.add(self.name)

    def _renew(self):
        if self.alive:
            self.world.put("leases", make.lease(self.name, self.world.time + self.clock_error))


def set_operator(world, name="network", **status):
    world.put("clusteroperators", make.operator(name, world.time, (make.SDN, make.MULTUS), **status))
