"""A node waits for the CSI drivers and the devices that its peers have."""

import json

import pytest

from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.judging import assert_row, changed, row
from tests.support.results import codes
from tests.support.world import World

EBS, GPU = "ebs.csi.aws.com", "nvidia.com/gpu"
STORAGE, PLUGIN = "storage/agent", "gpu/agent"
DAY = 86400


def node(name, *has, at=0, amount="1", labels=None, cpu="8", **status):
    made = make.node(name, at, labels, **status)
    made["metadata"]["annotations"]["csi.volume.kubernetes.io/nodeid"] = json.dumps({EBS: name} if EBS in has else {})
    allocatable = {"cpu": cpu, "hugepages-1Gi": "0", **({GPU: amount} if GPU in has else {})}
    return changed(made, "status", allocatable=allocatable, capacity=allocatable)


def old(*has, name="old", at=-DAY, **more):
    return node(name, *has, at=at, **more)


def mounting(key, *paths, **spec):
    return make.daemonset(key, volumes=[{"hostPath": {"path": f"/var/lib/kubelet/{each}"}} for each in paths], **spec)


def storage(**spec):
    return mounting(STORAGE, "plugins_registry", f"plugins/{EBS}", **spec)


def instance(kind):
    return {"node.kubernetes.io/instance-type": kind}


NO_DRIVER, NO_GPU = f"driver-missing: CSI driver {EBS} is not registered", f"driver-missing: {GPU} is not allocatable"
ONLY_OLD = {"nodeSelector": {"pool": "old"}}
IN_OLD_POOL, MASTER = {"labels": {"pool": "old"}}, {"node-role.kubernetes.io/master": ""}
CASES = {
    "it has all that they have": row("holds", old(EBS, GPU), node("w1", EBS, GPU)),
    "no driver": row(NO_DRIVER, old(EBS)),
    "no device": row(NO_GPU, old(GPU)),
    "no healthy device": row(NO_GPU, old(GPU), node("w1", GPU, amount="0")),
    "a device that the peer has lost": row("holds", old(GPU, amount="0")),
    "only a node that is not Ready has it": row("holds", old(EBS, GPU, Ready=False)),
    "another instance type has no device": row("holds", old(GPU, labels=instance("p3"))),
    "but needs the driver": row(NO_DRIVER, old(EBS, labels=instance("p3"))),
    "other bare metal has no device": row("holds", old(GPU, cpu="64")),
    "the DaemonSet is not for this node": row("holds", old(EBS, **IN_OLD_POOL), storage(**ONLY_OLD)),
    "nor is one of two that may bring it": row(
        "holds", old(GPU, **IN_OLD_POOL), mounting("gpu/second", "device-plugins", **ONLY_OLD)
    ),
    "another driver's DaemonSet has no say": row(
        NO_DRIVER, old(EBS, **IN_OLD_POOL), mounting("nfs/node", "plugins_registry", **ONLY_OLD)
    ),
    "a DaemonSet that does not name its driver": row(NO_DRIVER, old(EBS), mounting(STORAGE, "plugins_registry")),
    "no DaemonSet brings it": row("holds", old(GPU), make.daemonset(PLUGIN)),
    "the DaemonSet is left out": row("holds", old(GPU), plan={"skip_daemonsets": ("gpu/*",)}),
    "nodes of its kind differ": row("holds", old(GPU), old(name="plain", at=-3600)),
    "they differ in a new cluster": row("holds", old(GPU, at=-60), old(name="plain", at=-50)),
    "a master is of another kind": row(NO_GPU, old(GPU), old(name="m1", labels=MASTER)),
    "a peer without the DaemonSet is too": row(
        NO_DRIVER, old(EBS, **IN_OLD_POOL), node("w1", **IN_OLD_POOL), old(name="plain"), storage(**ONLY_OLD)
    ),
    "nodes that joined together do not excuse each other": row(NO_GPU, old(GPU), node("w0", at=-40), node("w2", at=9)),
    "a damaged annotation": row(
        "holds", changed(old(), "metadata", annotations={"csi.volume.kubernetes.io/nodeid": "[1"})
    ),
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_what_a_node_must_have(case):
    assert_row("pods", [node("w1"), storage(), mounting(PLUGIN, "device-plugins")], case)


def joining(*containers):
    world = World()
    Host(world, member=True)
    world.put("nodes", old(GPU), node("w1"))
    status = {"desiredNumberScheduled": 2, "numberReady": 1}
    world.put("daemonsets", {**mounting(PLUGIN, "device-plugins"), "status": status})
    world.put("pods", make.pod(PLUGIN, "old"), make.pod(PLUGIN, "w1", *containers))
    return world


def test_the_gate_waits_for_it():
    world = joining()
    world.at(40, world.put, "nodes", node("w1", GPU))
    assert world.run(nodes="w1", stable_for=5)["msg"].startswith("w1: usable after 45s")


def test_it_is_named_when_it_stays_away_behind_what_is_wrong_with_its_pod():
    result = joining().run(nodes="w1", stall_timeout=130)
    assert result["msg"] == (
        f"w1: driver-missing: the device resource {GPU} is not allocatable, as it is on old and the other nodes of "
        f"its kind; {PLUGIN} should bring it"
    )
    starting = joining(make.container(state="ContainerCreating"))
    assert codes(starting.run(nodes="w1", stall_timeout=20)) == ["pod-not-ready", "driver-missing"]
