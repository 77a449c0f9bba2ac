"""The probe pod and its control runs, on a fake clock."""

import os
import re
import time

import pytest

from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._model.messages import Replied
from plugins.module_utils._model.text import timestamp
from plugins.module_utils._rules.workspace import NAMESPACES, OWNER, Workspace
from plugins.module_utils._traffic.probe.pod import PROBE_PODS
from plugins.module_utils._traffic.probe.runner import PODS_AT_ONCE
from tests.support import objects as make
from tests.support.pod_network import DEAD, MTU, TARGET, refusal, scc_refusal
from tests.support.results import codes

from .test_traffic import MASTERS, not_proven, run, setting
from .test_traffic import cluster as cluster_without_the_right

WORKERS = ("w1", "w2", "w3")


def cluster(*nodes, **options):
    """The user may start the probe and may not get pods/proxy, so the probe is on its own."""
    world, network = cluster_without_the_right(*nodes, **options)
    network.may_probe, network.may_ask = True, False
    return world, network


def pods_made(network):
    made = (each.body for each in network.requests if each.method == "POST")
    return [each["spec"]["nodeName"] for each in made if each["kind"] == "Pod"]


def test_by_default_it_proves_everything_adds_no_time_and_leaves_nothing():
    world, network = cluster()
    result = run(world, stable_for=30, require_proof=True)
    assert (result["msg"], result["notices"], network.made) == ("w1: usable after 30s", [], {})
    assert world.time < 30.5 and pods_made(network) == ["w1", "w1"]


FAULTS = {
    "a dead overlay": (setting(limits={"w1": DEAD}), ["traffic-blocked"], "from the node.*a pod on old"),
    "large ones do not leave": (setting(limits={"w1": (MTU, 1210)}), ["traffic-mtu"], "from the node.*about 1200"),
    "large ones do not arrive": (setting(limits={"w1": (1010, MTU)}), ["traffic-mtu"], "to the node.*about 1000"),
    "and no pod gives a long reply": (setting(limits={"w1": (MTU, 1210)}, echoes=False), ["traffic-mtu"], "from the"),
    "no Service": (setting(without_services={"w1"}), ["service-unreachable", "dns-failing"], "172.30.0.1"),
    "no DNS": (setting(without_dns={"w1"}), ["dns-failing"], "kubernetes.default.svc"),
}


@pytest.mark.parametrize("begins", [0, 20], ids=["from the start", "within the stable window"])
@pytest.mark.parametrize(("fault", "expected", "words"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named_and_nothing_is_left(fault, expected, words, begins):
    world, network = cluster()
    world.at(begins, fault, network)
    result = run(world, stable_for=30)
    assert (result["passed"], codes(result), network.made) == (False, expected, {})
    assert re.search(words, result["msg"])


def test_a_mended_fault_passes_and_a_lost_right_mends_nothing():
    for change, expected in ((setting(without_dns=set()), []), (setting(may_probe=False), ["dns-failing"])):
        world, network = cluster()
        network.without_dns = {"w1"}
        world.at(20, change, network)
        assert codes(run(world)) == expected


def test_with_probe_pod_false_it_starts_nothing_and_says_so():
    world, network = cluster()
    network.may_ask, network.without_dns = True, {"w1"}
    assert not_proven(run(world, probe_pod=False)) == ("probe-off", "Services and DNS: probe_pod is false")
    assert all(each.method == "GET" for each in network.requests)


EVERYWHERE = {
    "a policy isolates all pods": (setting(isolates_pods=True), "the way between nodes"),
    "DNS is down": (setting(without_dns={*MASTERS, *WORKERS}), "DNS"),
}


@pytest.mark.parametrize("probe_pod", ["auto", True])
@pytest.mark.parametrize(("trouble", "what"), EVERYWHERE.values(), ids=EVERYWHERE)
def test_what_works_on_no_node_fails_nobody(trouble, what, probe_pod):
    world, network = cluster(*MASTERS, *WORKERS)
    trouble(network)
    code, words = not_proven(run(world, probe_pod=probe_pod))
    assert (code, words.startswith(what), network.made) == ("works-on-no-node", True, {})


def test_one_node_on_which_it_works_is_enough():
    world, network = cluster(*MASTERS, *WORKERS)
    network.without_dns = {"m1", "m2", *WORKERS}
    assert codes(run(world)) == ["dns-failing"]


@pytest.mark.parametrize("masters", [MASTERS[:1], MASTERS])
@pytest.mark.parametrize("gated", [WORKERS[:1], WORKERS])
def test_workers_that_are_cut_off_together_do_not_vouch_for_each_other(masters, gated):
    world, network = cluster(*masters, *WORKERS)
    network.islands = dict.fromkeys(WORKERS, "cut off")
    assert codes(run(world, nodes=list(gated))) == ["traffic-blocked"] * len(gated)


@pytest.mark.parametrize("old", [["old1"], ["old1", "old2"]])
def test_nor_where_the_control_plane_has_no_nodes_and_the_old_workers_are_few(old):
    world, network = cluster(*old, *WORKERS)
    for name in old:
        world.store["nodes"][name]["metadata"]["creationTimestamp"] = make.stamp(-9000)
    network.islands = dict.fromkeys(WORKERS, "cut off")
    assert codes(run(world, nodes=list(WORKERS))) == ["traffic-blocked"] * len(WORKERS)


@pytest.mark.parametrize("broken", [{"islands": dict.fromkeys("abcd", "cut off")}, {"limits": {"a": DEAD, "m1": DEAD}}])
def test_broken_neighbours_fail_no_healthy_node(broken):
    world, network = cluster(*MASTERS, *"abcd", "w1")
    setting(**broken)(network)
    assert not_proven(run(world)) == (None, None)


def test_nor_do_they_when_they_are_all_the_other_workers():
    world, network = cluster("m1", *WORKERS)
    network.limits = {"w2": DEAD, "w3": DEAD}
    assert not_proven(run(world)) == (None, None)


def test_a_fault_between_workers_alone_is_found():
    world, network = cluster(*MASTERS, "old", "w1")
    carries = network.carries
    network.carries = lambda source, target, size: {source, target} != {"old", "w1"} and carries(source, target, size)
    assert "gets no answer from a pod on old" in run(world)["msg"]


def test_the_api_servers_question_makes_up_for_a_pod_that_gives_only_short_replies():
    world, network = cluster(daemonsets=[TARGET])
    network.echoes = False
    assert not_proven(run(world))[0] == "short-replies"
    world, network = cluster(daemonsets=[TARGET])
    network.echoes, network.may_ask = False, True
    assert not_proven(run(world)) == (None, None)


def test_many_nodes_get_a_bounded_number_of_pods_at_a_time():
    names = [f"w{number}" for number in range(PODS_AT_ONCE + 15)]
    world, network = cluster("old", *names)
    result = run(world, nodes=names, require_proof=True)
    assert (result["passed"], network.most_pods, len(pods_made(network))) == (True, PODS_AT_ONCE, 2 * len(names))


STATES = {
    "no bash": ({"terminated": {"reason": "StartError", "message": '"bash": not found'}}, '"bash": not found'),
    "no image": ({"waiting": {"reason": "ImagePullBackOff", "message": "Back-off"}}, "ImagePullBackOff"),
    "never starts": ({"waiting": {"reason": "ContainerCreating"}}, "has not started"),
}


@pytest.mark.parametrize(("state", "words"), STATES.values(), ids=STATES)
def test_a_pod_that_was_admitted_and_does_not_run_fails_the_node(state, words):
    world, network = cluster()
    network.probe_state = state
    result = run(world)
    assert (codes(result), network.made) == (["probe-not-possible"], {}) and words in result["msg"]


def refusing(status, message):
    return setting(admit=lambda obj: obj["kind"] == "Pod" and refusal(status, message))


OBSTACLES = {
    "a quota": (refusing(403, 'pods "p" is forbidden: exceeded quota: q, requested: pods=1'), "probe-refused"),
    "a webhook is down": (refusing(500, 'Internal error occurred: failed calling webhook "a.test"'), "probe-refused"),
    "no constraint admits it": (
        setting(admit=lambda obj: obj["kind"] == "Pod" and scc_refusal(obj, "nothing is allowed")),
        "probe-refused",
    ),
    "no image": (lambda network: network.world.store["daemonsets"].pop(TARGET), "probe-no-image"),
}


@pytest.mark.parametrize("status", [403, 404, 405])
def test_a_gateway_that_takes_no_access_review_fails_no_node(status):
    world, _ = cluster_without_the_right()
    world.handlers["probe pod"] = lambda request: Replied(request, ApiError(status, f"HTTP {status}"))
    assert not_proven(run(world))[0] == "probe-no-right"


@pytest.mark.parametrize(("obstacle", "reason"), OBSTACLES.values(), ids=OBSTACLES)
@pytest.mark.parametrize("probe_pod", ["auto", True])
def test_one_that_cannot_be_started_is_not_proven_unless_it_was_demanded(obstacle, reason, probe_pod):
    world, network = cluster_without_the_right()
    network.may_probe = True
    obstacle(network)
    result = run(world, probe_pod=probe_pod)
    if probe_pod is True:
        assert codes(result) == ["probe-not-possible"]
    else:
        assert not_proven(result)[0] == reason and len(pods_made(network)) <= 6
    assert network.made == {}


def test_without_the_right_it_makes_nothing_or_ends_at_once():
    world, network = cluster_without_the_right()
    assert not_proven(run(world))[0] == "probe-no-right"
    assert all(each.method == "GET" or each.path.endswith("accessreviews") for each in network.requests)
    world, network = cluster_without_the_right()
    assert codes(run(world, probe_pod=True))[0] == "forbidden" and world.time < 1


def test_on_a_single_node_it_proves_what_it_can():
    assert not_proven(run(cluster("w1")[0]))[0] == "no-peer"
    assert codes(run(cluster("w1")[0], probe_pod=True)) == ["probe-not-possible"]


COMPLAINTS = {
    "runAsUser": ".containers[0].runAsUser: Invalid value: 65534: must be in the ranges: [1000690000, 1000699999]",
    "seccompProfile": "pod.metadata.annotations.seccomp.security.alpha.kubernetes.io/pod: Forbidden: may not be set",
}


@pytest.mark.parametrize("refused", [["runAsUser"], ["runAsUser", "seccompProfile"]], ids=["4.11 and later", "to 4.10"])
def test_it_gets_past_openshifts_admission(refused):
    world, network = cluster()

    def admit(obj):
        if obj["kind"] != "Pod":
            return None
        if world.time < 1:
            said = 'error looking up service account probe/default: serviceaccount "default" not found'
            return refusal(403, f'pods "p" is forbidden: {said}')
        if world.time < 2:
            said = 'error fetching namespace "probe": unable to find annotation openshift.io/sa.scc.uid-range'
            return refusal(403, f'pods "p" is forbidden: {said}')
        given = obj["spec"]["containers"][0]["securityContext"]
        return next((scc_refusal(obj, COMPLAINTS[each]) for each in refused if each in given), None)

    network.admit = admit
    assert not_proven(run(world)) == (None, None) and world.time < 11 and len(pods_made(network)) < 17


def test_a_given_namespace_is_used_and_kept():
    world, network = cluster()
    assert run(world, probe_pod=True, probe_namespace="mine", probe_image="my/image")["passed"]
    changes = [each for each in network.requests if each.method != "GET"]
    assert all(each.path.startswith(f"{NAMESPACES}/mine/pods") for each in changes)
    assert changes[0].body["spec"]["containers"][0]["image"] == "my/image"


def test_it_removes_what_a_dead_run_left_and_spares_a_living_runs():
    world, network = cluster()
    now = time.time()
    living, dead = (Workspace(world, PROBE_PODS, "").metadata() for _ in range(2))
    dead["annotations"][OWNER] = dead["annotations"][OWNER].replace(f" {os.getpid()}", " 0")
    elsewhere = [
        {"name": f"nodegate-probe-{age}", "annotations": {OWNER: "far 1"}, "creationTimestamp": timestamp(now - age)}
        for age in (600, 86400)
    ]
    for metadata in (living, dead, {**dead, "name": "labelled-by-mistake"}, *elsewhere):
        network.made[f"{NAMESPACES}/{metadata['name']}"] = {"metadata": metadata}
    run(world)
    left = [each["metadata"]["name"] for each in network.made.values()]
    assert left == [living["name"], "labelled-by-mistake", "nodegate-probe-600"]
