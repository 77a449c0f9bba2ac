"""The kinds of cluster that the lab can be, and their network DaemonSets."""

from collections import namedtuple

NON_CRITICAL = "networkoperator.openshift.io/non-critical"
WORKER_ROLE, MASTER_ROLE = "node-role.kubernetes.io/worker", "node-role.kubernetes.io/master"

# `version` is OpenShift's, or None. `name_prefix` goes before "namespace/name" in the operator's messages.
Flavour = namedtuple("Flavour", "name version name_prefix daemonsets")


def daemonset(namespace, name, containers, init=(), host_network=True, critical=True, masters_only=False):
    def container(container_name):
        return {"name": container_name, "image": f"registry.lab.test/{namespace}/{name}:1"}

    return {
        "metadata": {"namespace": namespace, "name": name, "annotations": {} if critical else {NON_CRITICAL: ""}},
        "spec": {
            "selector": {"matchLabels": {"app": name}},
            "template": {
                "metadata": {"labels": {"app": name, "component": "network"}},
                "spec": {
                    "containers": [container(each) for each in containers],
                    "initContainers": [container(each) for each in init],
                    "hostNetwork": host_network,
                    "nodeSelector": {"kubernetes.io/os": "linux", **({MASTER_ROLE: ""} if masters_only else {})},
                    "tolerations": [{"operator": "Exists"}],
                },
            },
        },
    }


def _beside_the_plugin(check_target_critical):
    return [
        daemonset("openshift-multus", "multus", ["kube-multus"], init=["install-cni-plugins"]),
        daemonset(
            "openshift-multus",
            "network-metrics-daemon",
            ["network-metrics-daemon", "kube-rbac-proxy"],
            host_network=False,
            critical=False,
        ),
        daemonset(
            "openshift-network-diagnostics",
            "network-check-target",
            ["network-check-target-container"],
            host_network=False,
            critical=check_target_critical,
        ),
    ]


_SDN = [
    daemonset("openshift-sdn", "sdn", ["sdn", "kube-rbac-proxy"]),
    daemonset("openshift-sdn", "sdn-controller", ["sdn-controller"], masters_only=True),
    *_beside_the_plugin(check_target_critical=True),
]
_OVN = [
    daemonset(
        "openshift-ovn-kubernetes",
        "ovnkube-node",
        ["ovn-controller", "ovn-acl-logging", "kube-rbac-proxy", "kube-rbac-proxy-ovn-metrics", "ovnkube-node"],
    ),
    daemonset(
        "openshift-ovn-kubernetes", "ovnkube-master", ["northd", "nbdb", "sbdb", "ovnkube-master"], masters_only=True
    ),
    daemonset(
        "openshift-multus", "multus-additional-cni-plugins", ["kube-multus-additional-cni-plugins"], ["cni-plugins"]
    ),
    *_beside_the_plugin(check_target_critical=False),
]
FLAVOURS = {
    "sdn": Flavour("sdn", "4.7.0", "", _SDN),
    "ovn": Flavour("ovn", "4.12.0", "/", _OVN),
    "plain": Flavour("plain", None, "", [daemonset("kube-system", "calico-node", ["calico-node"], ["install-cni"])]),
    "bare": Flavour("bare", None, "", []),
}


def daemonsets_path(namespace):
    return f"/apis/apps/v1/namespaces/{namespace}/daemonsets"


def runs_on(daemonset, node):
    """Whether the node selector matches. The lab's own DaemonSets have no other limit."""
    selector = daemonset["spec"]["template"]["spec"].get("nodeSelector", {})
    return selector.items() <= node["metadata"].get("labels", {}).items()


def owner_of(pod):
    """The pod's reference to its DaemonSet, or {}."""
    return next((owner for owner in pod["metadata"].get("ownerReferences", []) if owner["kind"] == "DaemonSet"), {})
