"""What a lab shows of holds, and of ordinary pods that wait for a node."""

import contextlib

from tests.collection import CHECKOUT
from tests.lab.api import NODES, RBAC, ignoring, pod_path

HOLD = "nodegate.scaleup/hold"
PODS = "/api/v1/namespaces/default/pods"


def as_holder(lab):
    """Options for a user who has the ClusterRoles nodegate-gate and nodegate-hold."""
    lab.apply(CHECKOUT / "rbac/hold.yml")
    rules = lab.api.get(f"{RBAC}/clusterroles/nodegate-gate")["rules"]
    return {"kubeconfig": str(lab.kubeconfig(lab.user("holder", rules, cluster_role="nodegate-hold")))}


def holds_of(lab, name):
    """The taints that are not Kubernetes' own, and the word cordon."""
    spec = lab.api.get(f"{NODES}/{name}")["spec"]
    taints = [each for each in spec.get("taints", ()) if not each["key"].startswith("node.kubernetes.io/")]
    return [f"{each['key']}:{each['effect']}" for each in taints] + ["cordon"] * ("unschedulable" in spec)


@contextlib.contextmanager
def pods_waiting(lab, count=10, avoiding=("none",)):
    """Their image does not exist, so that they cost a real node little."""
    elsewhere = [{"key": "metadata.name", "operator": "NotIn", "values": [name]} for name in avoiding]
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [{"matchFields": elsewhere}]}}
    spec = {
        "containers": [{"name": "main", "image": "registry.lab.test/work:1", "imagePullPolicy": "Never"}],
        "affinity": {"nodeAffinity": required},
        "automountServiceAccountToken": False,
    }
    metadata = {"generateName": "waiting-", "labels": {"app": "waiting"}}
    made = [lab.api.post(PODS, {"metadata": metadata, "spec": spec}) for _ in range(count)]
    try:
        yield
    finally:
        for pod in made:
            with ignoring(404):
                lab.api.delete(pod_path(pod), gracePeriodSeconds=0)


def nodes_of_pods(lab):
    """Empty for a pod that still waits."""
    return [each["spec"].get("nodeName", "") for each in lab.api.items(PODS, labelSelector="app=waiting")]
