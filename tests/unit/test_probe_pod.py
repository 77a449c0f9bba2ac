"""`probe_pod` on a fake clock."""

import os
import re

import pytest

from plugins.module_utils._traffic.probe.workspace import NAMESPACES, OWNER, Place
from tests.support.pod_network import refusal
from tests.support.results import codes

from .test_traffic import cluster, run

START = "tried mtu=1400 address=172.30.0.1 "
ENDINGS = {
    "all passes": ("small service dns send9500 receive9500", [], "w1"),
    "nothing passes": ("", ["traffic-blocked", "service-unreachable", "dns-failing"], "from the node.*a pod on old"),
    "large ones do not leave": ("small service dns send1000 send1200", ["traffic-mtu"], "from the node.*about 1200"),
    "large ones do not arrive": ("small service dns send9500 receive1000", ["traffic-mtu"], "to the node.*about 1000"),
    "no Service": ("small send9500 receive9500", ["service-unreachable", "dns-failing"], "172.30.0.1"),
    "no DNS": ("small service send9500 receive9500", ["dns-failing"], "kubernetes.default.svc"),
}


@pytest.mark.parametrize(("said", "expected", "words"), ENDINGS.values(), ids=ENDINGS)
def test_what_it_says_is_the_finding_and_nothing_is_left(said, expected, words):
    world, network = cluster()
    network.probe_says["w1"] = START + re.sub("(small|send|receive)", r"0:\1", said)
    result = run(world, probe_pod=True)
    assert (result["passed"], codes(result), network.made) == (not expected, expected, {})
    assert not expected or re.search(words, result["msg"])


def test_one_broken_older_node_fails_nobody():
    world, network = cluster("a", "b", "w1")
    network.probe_says["w1"] = START + "service dns 0:small 1:small 1:send9500 1:receive9500"
    assert run(world, probe_pod=True)["passed"]


OBSTACLES = {
    "no bash": ({"terminated": {"reason": "StartError", "message": '"bash": not found'}}, '"bash": not found'),
    "no image": ({"waiting": {"reason": "ImagePullBackOff", "message": "Back-off"}}, "ImagePullBackOff"),
    "never starts": ({"waiting": {"reason": "ContainerCreating"}}, "has not started"),
}


@pytest.mark.parametrize(("state", "words"), OBSTACLES.values(), ids=OBSTACLES)
def test_a_pod_that_does_not_run_fails_the_node(state, words):
    world, network = cluster()
    network.probe_state = state
    result = run(world, probe_pod=True)
    assert (codes(result), network.made) == (["probe-not-possible"], {}) and words in result["msg"]


@pytest.mark.parametrize(
    ("nodes", "options", "words"),
    [(("old", "w1"), {"daemonsets": []}, "set `probe_image`"), (("w1",), {}, "no older node")],
)
def test_asked_for_and_not_possible_is_a_failure(nodes, options, words):
    world, _ = cluster(*nodes, **options)
    result = run(world, probe_pod=True)
    assert codes(result) == ["probe-not-possible"] and words in result["msg"]


@pytest.mark.parametrize("refused", [["runAsUser"], ["runAsUser", "seccompProfile"]], ids=["4.11 and later", "to 4.10"])
def test_it_gets_past_openshifts_admission(refused):
    world, network = cluster()

    def admit(obj):
        if obj["kind"] == "Pod" and world.time < 5:
            return refusal(403, 'error looking up service account: serviceaccount "default" not found')
        if obj["kind"] == "Pod" and set(refused) & set(obj["spec"]["containers"][0]["securityContext"]):
            return refusal(403, "unable to validate against any security context constraint")
        return None

    network.admit = admit
    assert run(world, probe_pod=True)["passed"] and world.time < 17


def test_a_given_namespace_is_used_and_kept():
    world, network = cluster()
    assert run(world, probe_pod=True, probe_namespace="mine", probe_image="my/image")["passed"]
    changes = [each for each in network.requests if each.method != "GET"]
    assert all(each.path.startswith(f"{NAMESPACES}/mine/pods") for each in changes)
    assert changes[0].body["spec"]["containers"][0]["image"] == "my/image"


def test_it_removes_what_a_dead_run_left_and_spares_a_living_runs():
    world, network = cluster()
    living, dead = (Place(world, "").metadata() for _ in range(2))
    dead["annotations"][OWNER] = dead["annotations"][OWNER].replace(f" {os.getpid()}", " 0")
    for metadata in (living, dead, {**dead, "name": "labelled-by-mistake"}):
        network.made[f"{NAMESPACES}/{metadata['name']}"] = {"metadata": metadata}
    run(world, probe_pod=True)
    assert [each["metadata"]["name"] for each in network.made.values()] == [living["name"], "labelled-by-mistake"]
