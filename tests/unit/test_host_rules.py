"""What a host shows after a failed join, on the fake clock."""

import json
import re
import time

import pytest

from plugins.module_utils._host import script
from plugins.module_utils._model.evidence import CommandOutput, HostEvidence
from tests.collection import CHECKOUT
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.results import codes
from tests.support.stand_ins import host_programs, run_among, says
from tests.support.world import World

RECORDINGS = CHECKOUT / "tests/samples/systemd"  # of a booted systemd, by tools/record_systemd
# By scene, what the first line must say.
SCENES = {
    "healthy": "csr-never-filed: ",
    "set-up-failed": "kubelet-not-running: .*ovs-configuration has failed.*Unable to find default gateway interface",
    "set-up-hangs": "kubelet-not-running: .*nodeip-configuration has not finished.*Failed to find a suitable node IP",
    "runtime-hits-its-start-limit": "kubelet-not-running: .*crio .*no such runtime: crun",
    "runtime-times-out": "kubelet-not-running: .*crio has failed .timeout.",
    "mount-failed": "kubelet-not-running: .*var-lib-containers.mount has failed.*/nowhere/containers does not exist",
    "kubelet-loops": "kubelet-not-running: .*unknown flag: --network-plugin",
    "kubelet-is-missing": "kubelet-not-running: .*/usr/local/bin/kubelet",
    "kubelet-lacks-its-environment": "kubelet-not-running: .*environment file",
    "kubelet-condition-fails": "kubelet-not-running: .*ExecCondition=/usr/local/bin/check-node .*status=255",
}


def gate(commands, world=None):
    world = world or World(clock_error=0)
    Host(world, "older", member=True)
    world.hosts["w1"] = HostEvidence(commands, time.time())
    return world.run(nodes="w1", timeout=20)


def test_each_recording_has_its_row():
    assert {path.stem for path in RECORDINGS.iterdir()} == set(SCENES)


@pytest.mark.parametrize("scene", SCENES)
def test_what_a_real_systemd_says_is_understood(scene):
    recording = json.loads((RECORDINGS / f"{scene}.json").read_text())
    del recording["clock"]
    result = gate({name: CommandOutput(each["code"], "\n".join(each["lines"])) for name, each in recording.items()})
    line = result["msg"].splitlines()[0]
    assert re.match(f"w1: {SCENES[scene]}", line), line
    assert "dnf" not in line


@pytest.mark.parametrize(
    ("server", "own_kubeconfig", "is_a_finding"),
    [("127.0.0.1", False, False), ("localhost", False, False), ("127.0.0.1", True, True), ("api.c.test", False, True)],
)
def test_our_tunnel_says_nothing_of_a_host(server, own_kubeconfig, is_a_finding, tmp_path):
    url, refused = f"https://{server}:6443", f"curl: (7) Failed to connect to {server} port 6443: Connection refused"
    host = {"units": {"kubelet": "inactive"}, "other_host_facts": {"curl": {"exit": 7, "output": refused}}}
    programs = host_programs(host) | ({"head": says(url)} if own_kubeconfig else {})
    found = codes(gate(script.sections("mark", run_among(programs, script.script("mark", url), tmp_path))))
    assert found[0] == ("host-api-unreachable" if is_a_finding else "kubelet-not-running")
    assert ("host-api-unreachable" in found) == is_a_finding


@pytest.mark.parametrize(("address", "is_a_finding"), [("198.51.100.7", False), ("192.0.2.7", True)])
def test_the_mtu_that_counts_is_that_of_the_nodes_address(address, is_a_finding):
    listing = (
        "2: eth0: <UP> mtu 1500\n    inet 192.0.2.7/24\n3: br-ex: <UP> mtu 9000\n    inet 198.51.100.7/24\n"
        "4: ovn-k8s-mp0: <UP> mtu 8900\n    inet 10.128.2.2/23"
    )
    outputs = {"links": listing, "addresses": listing, "routes": "default via 192.0.2.1 dev eth0"}
    world = World(clock_error=0)
    Host(world, "w1", member=True).set_pod(make.SDN, make.container("sdn", ready=False))
    node = make.node("w1")
    world.put(
        "nodes", {**node, "status": {**node["status"], "addresses": [{"type": "InternalIP", "address": address}]}}
    )
    result = gate({name: CommandOutput(0, output) for name, output in outputs.items()}, world)
    assert ("host-mtu-too-small" in codes(result)) == is_a_finding
