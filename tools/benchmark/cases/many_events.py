"""node_gate gives up after 3 s on a node whose network pod is not Ready. Half of the pod's events are pulls of distinct
images, and half are failed probes. Added CPU is what the run takes beyond one with ten events. Growth is the ratio of
the added CPU, where less than 0.1 s counts as 0.1 s.
"""

import uuid

from tests.lab.flavours import owner_of
from tests.lab.pods import never_ready
from tests.lab.waiting import timestamp

from .. import growth
from ..usage import Meter

NAMESPACE = "openshift-sdn"


def run(bench):
    lab, small = bench.lab, bench.size(500, 50)
    host = lab.member("worker-0", pods={"sdn": never_ready()})
    pod = next(pod for pod in host.runner.pods.values() if owner_of(pod)["name"] == "sdn")
    figures, stored = [], 0
    for count in (10, small, 10 * small):
        events = [_event(pod, number) for number in range(stored, count)]
        lab.control_plane.etcd.store({f"events/{NAMESPACE}/{each['metadata']['name']}": each for each in events})
        stored = count
        if len(lab.api.items(f"/api/v1/namespaces/{NAMESPACE}/events")) < count:
            raise RuntimeError("the API server does not list the events")
        outcome, used = Meter(bench.node_gate([host.name], timeout=3)).finish()
        figures.append({"events": count, **used, "verdict": growth.verdict(outcome)})
    yield from growth.rows(*figures)


def _event(pod, number):
    pull = {"type": "Normal", "reason": "Pulling", "message": f'Pulling image "registry.lab.test/sdn:{number}"'}
    probe = {"type": "Warning", "reason": "Unhealthy", "message": f"Readiness probe failed: try {number}"}
    about = {key: pod["metadata"][key] for key in ("namespace", "name", "uid")}
    now = timestamp()
    metadata = {"name": f"{about['name']}.{number}", "uid": str(uuid.uuid4()), "creationTimestamp": now}
    return {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {**metadata, "namespace": NAMESPACE},
        "involvedObject": {"kind": "Pod", "fieldPath": "spec.containers{sdn}", **about},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
        **(probe if number % 2 else pull),
    }
