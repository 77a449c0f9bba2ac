"""The Node and Lease objects of a kubelet."""

import json

from .flavours import MASTER_ROLE
from .openshift import MACHINE_CONFIG, rendered_config
from .waiting import timestamp

NO_CNI = (
    "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady "
    "message:Network plugin returns error: No CNI configuration file in /etc/kubernetes/cni/net.d/. "
    "Has your network provider started?"
)
RHEL = "Red Hat Enterprise Linux Server 7.9 (Maipo)"
PRESSURES = {  # The reasons for False and for True.
    "MemoryPressure": ("KubeletHasSufficientMemory", "KubeletHasInsufficientMemory"),
    "DiskPressure": ("KubeletHasNoDiskPressure", "KubeletHasDiskPressure"),
    "PIDPressure": ("KubeletHasSufficientPID", "KubeletHasInsufficientPID"),
}


def kubelet_labels(name):
    return {
        "kubernetes.io/hostname": name[:63].rstrip(".-"),
        "kubernetes.io/os": "linux",
        "kubernetes.io/arch": "amd64",
    }


def annotations(flavour, labels, number):
    """What OpenShift's daemons write on the `number`th node."""
    if not flavour.version:
        return {}
    config = rendered_config("master" if MASTER_ROLE in labels else "worker")
    values = {"currentConfig": config, "desiredConfig": config, "state": "Done", "reason": ""}
    result = {MACHINE_CONFIG + key: value for key, value in values.items()}
    if flavour.name == "ovn":
        subnet = f"10.{128 + number // 128}.{number % 128 * 2}.0/23"
        result["k8s.ovn.org/node-subnets"] = json.dumps({"default": subnet})
    return result


def conditions(ready, overrides=None, clock_offset=0):
    """`overrides` maps a condition type to its status, or to a dict of its fields."""
    fields = {kind: {"status": "False", "reason": reasons[0]} for kind, reasons in PRESSURES.items()}
    fields["Ready"] = (
        {"status": "True", "reason": "KubeletReady", "message": "kubelet is posting ready status"}
        if ready
        else {"status": "False", "reason": "KubeletNotReady", "message": NO_CNI}
    )
    for kind, value in (overrides or {}).items():
        reason = PRESSURES[kind][str(value) == "True"] if kind in PRESSURES else kind
        fields[kind] = value if isinstance(value, dict) else {"status": str(value), "reason": reason}
    now = timestamp(clock_offset)
    return [
        {"type": kind, "lastHeartbeatTime": now, "lastTransitionTime": now, **rest} for kind, rest in fields.items()
    ]


def status(name, address, external_address, port, boot_id, os_image, minor):
    addresses = {"InternalIP": address, "ExternalIP": external_address, "Hostname": name}
    resources = {"cpu": "8", "memory": "32Gi", "pods": "250", "ephemeral-storage": "120Gi"}
    return {
        "addresses": [{"type": kind, "address": value} for kind, value in addresses.items() if value],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": port}},
        "capacity": resources,
        "allocatable": resources,
        "nodeInfo": {
            "bootID": boot_id,
            "osImage": os_image,
            "operatingSystem": "linux",
            "architecture": "amd64",
            "kernelVersion": "3.10.0-1160.el7.x86_64",
            "kubeletVersion": f"v1.{minor}.0",
            "containerRuntimeVersion": f"cri-o://1.{minor}.0",
        },
    }


def lease(name, seconds=40, clock_offset=0):
    spec = {
        "holderIdentity": name,
        "leaseDurationSeconds": max(1, round(seconds)),
        "renewTime": timestamp(clock_offset, micro=True),
    }
    return {"metadata": {"name": name}, "spec": spec}


def is_schedulable(node):
    keys = [taint["key"] for taint in node["spec"].get("taints", [])]
    return not any(key.startswith(("node.kubernetes.io/", "node.cloudprovider.kubernetes.io/")) for key in keys)


def has_its_config(node):
    values = node["metadata"].get("annotations", {})
    current, desired, state = (values.get(MACHINE_CONFIG + key) for key in ("currentConfig", "desiredConfig", "state"))
    return current == desired and state == "Done"
