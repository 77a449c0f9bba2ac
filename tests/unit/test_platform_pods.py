"""The check `pods`. The node w1 is awaited, and a, b and c are older."""

import pytest

from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.results import codes
from tests.support.world import World

DNS, CACHE, USERS = "openshift-dns/dns-default", "kube-system/node-local-dns", "agents/early-oom"
OLDER = ("a", "b", "c")
CRASHING = make.container(state="CrashLoopBackOff", restarts=4, message="cannot bind 169.254.20.10")
CREATING = make.container(state="ContainerCreating")
STALE_BRIDGE = 'failed to set bridge addr: "cni0" already has an IP address different from 10.244.97.1/24'


def cluster(key, own, broken_older=(), awaited=("w1",), **spec):
    """`own` is the state of the awaited nodes' container, or None for no pod."""
    world = World()
    for name in (*OLDER, *awaited):
        Host(world, name, member=True)
    states = {name: CRASHING if name in broken_older else make.container() for name in OLDER}
    states.update(dict.fromkeys(awaited, own))
    ready = sum(bool(state and state["ready"]) for state in states.values())
    status = {"desiredNumberScheduled": len(states), "numberReady": ready}
    world.put("daemonsets", {**make.daemonset(key, **spec), "status": status})
    world.put("pods", *(make.pod(key, name, state) for name, state in states.items() if state))
    return world


def sandbox_event(pod, **more):
    return {**make.event(pod, "FailedCreatePodSandBox", STALE_BRIDGE), **more}


def run(world, **options):
    return world.run(**{"nodes": "w1", "timeout": 30, "stable_for": 2, **options})


# The DaemonSet, the state of its pod, the older nodes where it is broken, options; the codes, and the notice.
ROWS = {
    "healthy": (DNS, make.container(), "", {}, [], ""),
    "a crashing DNS cache": (CACHE, CRASHING, "", {}, ["pod-crash-looping"], ""),
    "no DNS pod": (DNS, None, "", {}, ["pod-missing"], ""),
    "broken on most peers too": (DNS, CRASHING, "ab", {}, ["pod-crash-looping"], ""),
    "broken on every node": (DNS, CRASHING, "abc", {}, [], "works on no node"),
    "and proof is required": (DNS, CRASHING, "abc", {"require_proof": True}, ["not-proven"] * 2, "works on no node"),
    "broken only on older nodes": (DNS, make.container(), "abc", {}, [], ""),
    "a user's": (USERS, CRASHING, "", {}, ["pod-crash-looping"], ""),
    "a user's that is left out": (USERS, CRASHING, "", {"skip_daemonsets": ["agents/*"]}, [], ""),
    "a user's that is starting": (USERS, CREATING, "", {}, [], ""),
    "a user's, with daemonsets: all": (USERS, CREATING, "", {"daemonsets": "all"}, ["pod-not-ready"], ""),
    "skipped with network": (DNS, CRASHING, "", {"skip_checks": "network"}, [], ""),
}


@pytest.mark.parametrize(("key", "own", "broken_older", "options", "expected", "notice"), ROWS.values(), ids=ROWS)
def test_a_daemonsets_pod(key, own, broken_older, options, expected, notice):
    result = run(cluster(key, own, tuple(broken_older)), **options)
    assert (result["passed"], codes(result)) == (not expected, expected)
    assert [notice in each for each in result["notices"]] == ([True] if notice else [])


@pytest.mark.parametrize("start", [0, 86400], ids=["at once", "the next morning"])
@pytest.mark.parametrize("gated", [5, 1])
def test_nodes_that_are_broken_alike_do_not_excuse_each_other(gated, start):
    names = [f"w{number}" for number in range(5)]
    world = cluster(DNS, CRASHING, awaited=names)
    for name in names:
        world.put("nodes", make.node(name, at=-start))
    assert codes(run(world, nodes=names[:gated])) == ["pod-crash-looping"] * gated


def test_a_crash_loop_stands_when_the_peers_on_which_it_worked_break_too():
    world = cluster(DNS, CRASHING)
    world.at(5, world.put, "pods", *(make.pod(DNS, name, CRASHING) for name in OLDER))
    assert codes(run(world)) == ["pod-crash-looping"]


def test_a_pod_of_the_users_that_got_its_sandbox_at_the_second_try_fails_nobody():
    world = cluster(DNS, make.container())
    world.put("pods", make.pod("shop/web", "w1", CREATING))
    world.put("events", sandbox_event("shop/web-w1", source={"host": "w1"}))
    world.put("events", make.event("shop/web-w1", "Pulling", 'Pulling image "registry.test/large:1"', at=9))
    assert run(world)["passed"]


def test_a_daemonset_for_other_nodes_is_not_required():
    assert run(cluster(DNS, None, nodeSelector={"gpu": "yes"}))["passed"]


def test_a_stale_bridge_fails_the_node_through_any_pod():
    world = cluster(USERS, CREATING)
    world.put("events", sandbox_event(f"{USERS}-w1"))
    result = run(world)
    assert codes(result) == ["pod-sandbox-failing"] and "cni0" in result["msg"].splitlines()[0]


@pytest.mark.parametrize("source", [{"source": {"host": "w1"}}, {}], ids=["the event names the node", "it does not"])
@pytest.mark.parametrize(("state", "passes"), [(CREATING, False), (CRASHING, True), (make.container(), True)])
def test_a_sandbox_counts_while_its_pod_lacks_one(source, state, passes):
    world, pod = cluster(DNS, make.container()), make.pod("shop/web", "w1", state)
    pod["metadata"]["ownerReferences"] = [{"kind": "ReplicaSet", "name": "web"}]
    world.put("pods", pod)
    world.put("events", sandbox_event("shop/web-w1", **source))
    assert run(world)["passed"] is passes


def test_the_pass_waits_for_the_pod_and_starts_again_when_it_restarts():
    world = cluster(DNS, CREATING)
    world.at(10, world.put, "pods", make.pod(DNS, "w1"))
    world.at(14, world.put, "pods", make.pod(DNS, "w1", make.container(restarts=1)))
    assert run(world, stable_for=5)["passed"] and 19 <= world.time < 20


def test_events_that_may_not_be_listed_are_a_notice():
    world = cluster(DNS, make.container())
    world.failing["events"] = 403
    result = run(world)
    assert result["passed"] and "FailedCreatePodSandBox" in result["notices"][0]
