"""Joins whose right verdict is known. Each contender gets a host of its own for each."""

import time

from tests.lab.pods import crash_loop, never_ready
from tests.lab.waiting import in_background

SCALE = 0.1
# The lab and a contender learn of a change through separate watches.
TOLERANCE = 0.25


class Scenario:
    """By default a fault that is in place before any contender starts, so that a pass is wrong."""

    title = cause = None
    needs_approver = False

    def __init__(self, lab, name, approves):
        self.lab, self.name, self.approves = lab, name, approves
        self.host = None

    @staticmethod
    def prepare_cluster(lab):
        pass

    def prepare(self):
        self.host = self.lab.member(self.name)

    def begin(self):
        """Called just before the contenders start."""

    def mistake(self, passed, moment):
        return "passed" if passed else None

    def _join(self, **options):
        self.host = self.lab.join(self.name, approved=not self.approves, **options)
        self.host.wait_for("client_csr_filed" if self.approves else "serving")


class Healthy(Scenario):
    title = "healthy"

    def prepare(self):
        self._join()

    def mistake(self, passed, moment):
        if not passed:
            return "failed"
        steps = [self.host.times.get(step) for step in ("serving", "ready", "pods_ready")]
        return "passed early" if None in steps or moment < max(steps) - TOLERANCE else None


class Slow(Healthy):
    """Ready 250 s after it is let in, and networked at 306 s."""

    title = "slow"

    def prepare(self):
        self._join(ready_after=None, pods={"sdn": never_ready()})

    def begin(self):
        in_background(self._come_up)

    def _come_up(self):
        self.host.wait_for("serving", timeout=120)
        time.sleep(250 * SCALE)
        self.host.set_ready(True)
        time.sleep((306 - 250) * SCALE)
        self.host.set_pod("sdn", None)


class CrashLoop(Scenario):
    title, cause = "network pod crash-loops", "pod-crash-looping"

    def prepare(self):
        self.host = self.lab.member(self.name, pods={"sdn": crash_loop("the MTU is too small")})


class DeadKubelet(Scenario):
    """Its Node says Ready for the controller's 40 s of grace."""

    title = "kubelet dead"

    def begin(self):
        self.host.kill()


class ForgedCsr(Scenario):
    title, cause, needs_approver = "forged CSR", "csr-refused", True

    def prepare(self):
        self._csr = self.lab.file_csr(self.name, user="somebody-else", groups=[])

    def mistake(self, passed, moment):
        return "approved" if self.lab.is_approved(self._csr) else super().mistake(passed, moment)


class MissingPod(Scenario):
    title, cause = "network pod missing", "pod-missing"

    @staticmethod
    def prepare_cluster(lab):
        quotas, limit = "/api/v1/namespaces/openshift-sdn/resourcequotas", {"pods": "0"}
        lab.api.post(quotas, {"metadata": {"name": "no-pods"}, "spec": {"hard": limit}})
        lab.api.patch(f"{quotas}/no-pods/status", {"status": {"hard": limit, "used": limit}})

    def prepare(self):
        self.host = self.lab.join(self.name, approved=True)
        for step in ("serving", "ready"):
            self.host.wait_for(step)


class DegradedOperator(Scenario):
    title, cause = "operator Degraded", "operator-degraded"

    def begin(self):
        self.lab.network_operator.stop()
        self.lab.set_operator("network", degraded="Error while updating the operator's configuration")


# The last two are faults of the whole cluster, so each has the lab to itself.
ROUNDS = ((Healthy, Slow, CrashLoop, ForgedCsr, DeadKubelet), (MissingPod,), (DegradedOperator,))
