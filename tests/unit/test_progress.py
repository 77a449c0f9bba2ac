"""What keeps the stall clock from running out, and what starts it. On a fake clock."""

import pytest
from pytest import approx

from plugins.module_utils._checks.machine_config.pools import update_steps
from plugins.module_utils._model.evidence import LogKey
from tests.support import objects as make
from tests.support.hosts import CSRS, Host
from tests.support.machine_config import MachineConfigOperator
from tests.support.results import codes
from tests.support.world import World


@pytest.fixture
def world():
    return World()


def members(world, *names):
    return [Host(world, name, member=True) for name in names]


UPDATING = {"desiredConfig": "c2", "state": "Working"}
DRAINED = {**UPDATING, "lastAppliedDrain": "drain-c2"}


@pytest.mark.parametrize(
    ("state", "last_step"),
    [
        ({"config": UPDATING}, "it began its update"),
        ({"config": UPDATING, "cordoned": True}, "it was cordoned for its update"),
        ({"config": DRAINED, "cordoned": True}, "it was drained"),
        ({"config": DRAINED, "cordoned": True, "Ready": "Unknown"}, "it went down to reboot"),
        ({"config": UPDATING, "Ready": "Unknown"}, "it began its update"),
        ({}, "it has its desired config"),
    ],
)
def test_how_far_an_update_has_come(state, last_step):
    assert list(update_steps(make.node("w1", **state)))[-1] == last_step


def test_each_step_after_a_new_config_is_progress_again(world):
    (host,) = members(world, "w1")
    done = {"currentConfig": "c2", "desiredConfig": "c2"}
    world.at(10, world.put, "machineconfigpools", make.pool(config="c2"))
    world.at(10, host.set_node, config=UPDATING)
    world.at(100, host.set_node, Ready="Unknown")
    world.at(100, host.set_pod, make.SDN, make.container(ready=False))
    world.at(560, host.set_node, Ready=True)
    world.at(620, host.set_pod, make.SDN, make.container(restarts=1))
    world.at(700, host.set_node, config=done)
    assert world.run(nodes="w1")["nodes"]["w1"]["milestones"]["usable"] == approx(700, abs=1.2)


def test_a_step_between_the_new_config_and_its_reboot_is_progress_again_after_it(world):
    (host,) = members(world, "w1")
    host.set_pod(make.SDN, make.container(ready=False))
    done = {"currentConfig": "c2", "desiredConfig": "c2"}
    world.at(10, world.put, "machineconfigpools", make.pool(config="c2"))
    world.at(10, host.set_node, config=UPDATING)
    world.at(20, host.set_pod, make.SDN, make.container())
    world.at(100, host.set_node, Ready="Unknown")
    world.at(100, host.set_pod, make.SDN, make.container(ready=False))
    world.at(200, host.set_node, Ready=True, boot="boot-2")
    world.at(700, host.set_pod, make.SDN, make.container(restarts=1))
    world.at(1000, host.set_node, config=done)
    assert world.run(nodes="w1")["nodes"]["w1"]["milestones"]["usable"] == approx(1000, abs=1.2)


@pytest.mark.parametrize("change", [{"config": "c2"}, {"image": "os:2"}], ids=["config", "layered image"])
def test_nodes_that_queue_behind_max_unavailable_all_pass(world, change):
    operator = MachineConfigOperator(world, members(world, "w1", "w2", "w3", "w4"))
    world.at(10, operator.roll_out, *([change["config"]] if "config" in change else []), image=change.get("image"))
    result = world.run(nodes="w1,w2,w3,w4", stall_timeout=240)
    assert result["passed"], result["msg"]
    assert result["elapsed"] > 4 * 240


def test_a_stuck_pool_names_the_node_that_holds_it(world):
    holder, waiting = members(world, "rhel2", "w1")
    holder.kill()
    holder.set_node(Ready="Unknown")
    world.at(5, MachineConfigOperator(world, [holder, waiting]).roll_out, "c2")
    result = world.run(nodes="w1")
    assert (result["ended_by"], codes(result)[:2]) == ("stalled", ["machine-config-pending", "heartbeat-stale"])
    assert "the pool is held by rhel2 (NotReady)" in result["msg"]


def test_so_does_one_that_is_held_by_a_full_disk(world):
    holder, waiting = members(world, "full", "w1")
    holder.set_node(DiskPressure=True)
    MachineConfigOperator(world, [holder, waiting]).roll_out("c2")
    assert "the pool is held by full (DiskPressure)" in world.run(nodes="w1", stall_timeout=30)["msg"]


def test_a_drain_that_a_budget_refuses_is_named_before_the_daemon_turns_degraded(world):
    operator = MachineConfigOperator(world, members(world, "w1"))
    operator.protected["w1"] = ["shop/db-0"]
    namespace = "openshift-machine-config-operator"
    controller = make.pod(f"{namespace}/machine-config-controller", "master")
    world.put("daemonsets", make.daemonset(f"{namespace}/machine-config-daemon", nodeSelector={"no": "node"}))
    world.put("pods", controller)
    key = LogKey(f"{namespace}/{controller['metadata']['name']}", "machine-config-controller")
    world.logs[key] = (
        'error when evicting pods/"db-0" -n "shop" (will retry after 5s): Cannot evict pod, says its budget'
    )
    world.at(5, operator.roll_out, "c2")
    result = world.run(nodes="w1")
    assert result["msg"].startswith("w1: drain-blocked: the drain for c2")
    assert '"db-0" -n "shop"' in result["msg"]


LEFTOVERS = {
    "an issued CSR": lambda world: world.put(CSRS, make.csr("w1", name="old", at=-1800, state="issued")),
    "a pending CSR": lambda world: world.put(CSRS, make.csr("w1", name="old", at=-300)),
    "a refused CSR": lambda world: world.put(CSRS, make.csr("w1", name="old", at=-5000)),
    "a dead Node": lambda world: (
        world.put("nodes", make.node("w1", at=-9000, Ready="Unknown")),
        world.put("leases", make.lease("w1", -4000)),
    ),
}


@pytest.mark.parametrize("leave", LEFTOVERS.values(), ids=LEFTOVERS)
def test_what_an_earlier_try_left_starts_no_stall_clock(world, leave):
    leave(world)
    Host(world, csr_at=720)
    assert world.run(nodes="w1")["passed"]


@pytest.mark.parametrize("leave", LEFTOVERS.values(), ids=LEFTOVERS)
def test_what_the_host_does_now_starts_it(world, leave):
    leave(world)
    Host(world, csr_at=720, pods_after=None)
    result = world.run(nodes="w1")
    assert (result["ended_by"], result["elapsed"]) == ("stalled", approx(725 + 600, abs=2))


@pytest.mark.parametrize(("approved_at", "outcome"), [(900, "passed"), (None, "stalled")])
def test_another_approver_may_take_the_kubelets_second_serving_csr(world, approved_at, outcome):
    Host(world, member=True)
    world.answering.clear()
    world.put(CSRS, make.csr("w1", "serving", "first"))
    if approved_at:
        world.at(approved_at, world.put, CSRS, make.csr("w1", "serving", "second", approved_at, state="issued"))
        world.at(approved_at, world.answering.add, "w1")
    assert world.run("node_wait", nodes="w1")["ended_by"] == outcome


@pytest.mark.parametrize(("true_csr", "ends_at"), [(True, 1500), (False, 600)])
def test_a_refused_serving_csr_neither_earns_that_patience_nor_ends_it(world, true_csr, ends_at):
    Host(world, member=True)
    world.answering.clear()
    if true_csr:
        world.put(CSRS, make.csr("w1", "serving", "true"))
    world.at(5, world.put, CSRS, make.csr("w1", "serving", "wrong", 5, dns=("bank.test",)))
    assert world.run("node_wait", nodes="w1")["elapsed"] == approx(ends_at, abs=2)


def test_a_join_that_only_ran_out_of_time_says_so_first(world):
    Host(world, ready_after=100, pods_after=300)
    result = world.run(nodes="w1", timeout=120)
    assert codes(result)[:2] == ["still-progressing", "pod-not-ready"]
    assert "when timeout (2m) ran out, last at +1m40s (the check ready held); raise timeout" in result["msg"]


def test_one_that_crashes_or_stands_still_does_not(world):
    crashing, _ = Host(world, "w1", ready_after=100, pods_after=None), Host(world, "w2", pods_after=None)
    world.at(90, crashing.set_pod, make.SDN, make.container(state="CrashLoopBackOff", restarts=3))
    assert "still-progressing" not in codes(world.run(nodes="w1,w2", timeout=120))


@pytest.mark.parametrize("joined_before", [True, False])
def test_it_says_only_what_this_run_approved(world, joined_before):
    Host(world, member=joined_before)
    world.put(CSRS, make.csr("w1", name="earlier", at=-600, state="issued"))
    world.run(nodes="w1")
    assert sum("client CSR approved" in line for line in world.said) == (not joined_before)


def test_in_a_large_run_each_node_is_usable_the_moment_that_its_last_obstacle_goes(world):
    """Such a run judges a node less often while it has trouble of its own."""
    names = [f"w{number}" for number in range(60)]
    for number, host in enumerate(members(world, *names)):
        host.set_pod(make.SDN, make.container(ready=False))
        world.at(1 + number / 10, host.set_pod, make.SDN, make.container())
    world.put("clusteroperators", make.operator(Degraded=True))
    world.at(4.05, world.put, "clusteroperators", make.operator())
    nodes = world.run(nodes=names, stable_for=1)["nodes"]
    usable = [nodes[name]["milestones"]["usable"] for name in names]
    assert usable == approx([max(1 + number / 10, 4.05) for number in range(60)], abs=0.06)
