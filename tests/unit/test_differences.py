"""What sets a node apart from the healthy nodes of its pool."""

import json

import pytest

from tests.support import gathered
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.reports import run_module, write_run
from tests.support.world import World

WORKER = "node-role.kubernetes.io/worker"
GPU = {"nvidia.com/gpu": "2"}


def node(name, kernel="5.14", devices=GPU, drivers=("ebs.csi.aws.com",), without="", **labels):
    own = {"kubernetes.io/hostname": name, "topology.kubernetes.io/zone": name[-1], "id": name, "team": "a"}
    found = make.node(name, labels={**own, **labels})
    found["metadata"]["labels"].pop(without, None)
    found["metadata"]["annotations"]["csi.volume.kubernetes.io/nodeid"] = json.dumps(dict.fromkeys(drivers, name))
    found["status"]["nodeInfo"]["kernelVersion"] = kernel
    found["status"]["allocatable"] = {"memory": f"{len(name)}Gi", "hugepages-1Gi": "0", **devices}
    return found


def audit(tmp_path, *nodes, broken=()):
    names = [each["metadata"]["name"] for each in nodes]
    crashing = make.container("sdn", "CrashLoopBackOff", restarts=5)
    files = {
        **gathered.half_broken(0),
        **{f"{gathered.NODES}/{name}.yaml": each for name, each in zip(names, nodes)},
        gathered.SDN_PODS: gathered.listing(
            *(make.pod(make.SDN, each, *[crashing] * (each in broken)) for each in names)
        ),
        gathered.LEASES: gathered.listing(*map(make.lease, names)),
        gathered.NETWORK: make.operator(related=[make.SDN]),
    }
    return run_module("readiness_info", tmp_path / "out", source=gathered.write(tmp_path / "source", files))


def said(result):
    return [each for each in result["notices"] if " differ" in each]


MASTER = {"node-role.kubernetes.io/master": "", "without": WORKER}
CASES = {
    "nothing": ({}, None, None),
    "kernel": ({"kernel": "4.18"}, "kernel is 4.18, not 5.14", True),
    "no device": ({"devices": {"nvidia.com/gpu": "0"}}, "lacks device nvidia.com/gpu", True),
    "fewer devices": ({"devices": {"nvidia.com/gpu": "1"}}, "device nvidia.com/gpu is 1, not 2", True),
    "no CSI driver": ({"drivers": ()}, "lacks CSI driver ebs.csi.aws.com", True),
    "a label is missing": ({"without": "team"}, "lacks label team", True),
    "another value of a label": ({"team": "b"}, "label team is b, not a", True),
    "a label of its own": ({"debug": "yes"}, "has label debug", False),
    "no role": ({"without": WORKER}, f"lacks label {WORKER}", False),
    "a pool of its own": ({"kernel": "4.18", "karpenter.sh/nodepool": "other"}, None, None),
}


@pytest.mark.parametrize(("changes", "words", "is_odd"), CASES.values(), ids=CASES)
def test_a_failed_node_and_an_odd_one_are_held_against_their_pool(tmp_path, changes, words, is_odd):
    nodes = (node("w1"), node("w2"), node("master", "6.1", {}, **MASTER), node("odd", **changes))
    notices = [f"odd differs from the 2 healthy nodes of its pool: {words}"] if words else []
    assert said(audit(tmp_path / "failed", *nodes, broken=["odd"])) == notices
    usable = audit(tmp_path / "usable", *nodes)
    assert said(usable) == (notices if is_odd else [])
    assert [each for each in usable["findings"] if each["node"] == "odd"] == [] or changes == {"without": WORKER}


def test_one_healthy_node_with_the_same_value_clears_it_and_failed_ones_do_not(tmp_path):
    nodes = [node("w1"), node("w2", "4.18"), node("w3", "4.18")]
    assert said(audit(tmp_path / "one", *nodes, broken=["w3"])) == []
    assert said(audit(tmp_path / "both", *nodes, broken=["w2", "w3"])) == [
        "w2, w3 differ from the 1 healthy node of their pool: kernel is 4.18, not 5.14"
    ]


@pytest.mark.parametrize(("old", "new", "odd"), [(1, 1, 0), (3, 3, 0), (2, 4, 2), (1, 2, 1), (9, 1, 1)])
def test_only_a_small_minority_is_odd(tmp_path, old, new, odd):
    result = audit(tmp_path, *(node(f"w{number}", "4.18" if number < old else "5.14") for number in range(old + new)))
    assert sum(bool(each["differs"]) for each in result["nodes"].values()) == odd


def test_a_gate_shows_it_for_the_node_that_it_gave_up_on(tmp_path):
    world = World()
    for name in ("old-1", "old-2", "w1", "w2"):
        Host(world, name, member=True)
        world.put("nodes", node(name, "5.14" if name.startswith("old") else f"<4.{name[1]}>"))
    world.put("pods", make.pod(make.SDN, "w1", make.container("sdn", "CrashLoopBackOff", restarts=5)))
    folder = write_run(world, tmp_path, nodes="w1,w2", timeout=5, stable_for=0)
    nodes = json.loads((folder / "report.json").read_text())["nodes"]
    assert nodes["w1"]["differs"] == [{"what": "kernel", "here": "<4.1>", "usual": "5.14", "agreeing": 2, "peers": 3}]
    assert nodes["w2"]["differs"] == []
    assert "<td>kernel</td><td>&lt;4.1&gt;</td><td>5.14 (2 of 3)</td>" in (folder / "report.html").read_text()
    assert "w1 differs from the 3 healthy nodes of its pool" in (folder / "summary.md").read_text()
