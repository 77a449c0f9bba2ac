import contextlib

from tests.lab.api import RBAC
from tests.support.released_rights import RELEASED_GATE_RULES

# For a run that must fail. It is twice what the slowest diagnosis takes.
GIVE_UP = {"timeout": 25}
PATIENT = {"timeout": 300}


@contextlib.contextmanager
def faults(nodes, *makers):
    """One for each node, in turn."""
    with contextlib.ExitStack() as stack:
        for node, make in zip(nodes, makers):
            stack.enter_context(make(node))
        yield


def names(nodes):
    return [node.name for node in nodes]


def findings_of(result, node):
    return [each for each in result["findings"] if each["node"] == node.name and each["severity"] == "error"]


def probing_only(lab):
    """Options under which the probe pod is on its own: this user may not get pods/proxy."""
    token = lab.user("prober", RELEASED_GATE_RULES, cluster_role="nodegate-probe")
    return {"kubeconfig": str(lab.kubeconfig(token))}


def with_all_rights(lab):
    """The user has the ClusterRoles nodegate-gate and nodegate-probe. No option is set."""
    gate_rules = lab.api.get(f"{RBAC}/clusterroles/nodegate-gate")["rules"]
    return {"kubeconfig": str(lab.kubeconfig(lab.user("both-roles", gate_rules, cluster_role="nodegate-probe")))}


def probe_objects(lab):
    """Its pods, and those of its namespaces that Kubernetes is not already removing."""
    selector = {"labelSelector": "app.kubernetes.io/name=nodegate-probe"}
    namespaces = [
        each for each in lab.api.items("/api/v1/namespaces", **selector) if each["status"]["phase"] == "Active"
    ]
    return [*lab.api.items("/api/v1/pods", **selector), *namespaces]
