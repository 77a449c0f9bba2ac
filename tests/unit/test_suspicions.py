"""What the gate says while it waits, and `fail_fast`. On a fake clock."""

import pytest
from pytest import approx

from plugins.module_utils._engine.replay import read_recording, replay
from plugins.module_utils._model.evidence import CommandOutput, HostEvidence, LogKey
from tests.support import objects as make
from tests.support.hosts import CSRS, Host, set_operator
from tests.support.results import codes
from tests.support.world import World

CRASHING = make.container("sdn", "CrashLoopBackOff", restarts=3)
SWAP = (
    '2024-01-01T10:00:00+0000 w1 kubelet[1]: E0101 10:00:00.1 1 run.go:72] "command failed" '
    'err="failed to run Kubelet: running with swap on is not supported, please disable swap"'
)


@pytest.fixture
def world():
    return World()


def said_at(world, words):
    """The seconds at which each line with these words was in the timeline."""
    records = world.records(b'"suspicion"')
    return [each["t"] for each in records if words in str(each.get("message") or "taken back")]


def test_it_says_what_it_suspects_with_the_quoted_line_and_takes_it_back(world):
    host = Host(world, pods_after=None)
    world.logs[LogKey("openshift-sdn/sdn-w1", "sdn", True)] = "starting\nF0101 00:00:01.0 1 a.go:1] the widget is bent"
    world.at(100, host.set_pod, make.SDN, CRASHING)
    for owner in (make.SDN, make.MULTUS):
        world.at(300, host.set_pod, owner)
    assert world.run(nodes="w1")["passed"]
    (suspected,), (taken_back,) = said_at(world, "the widget is bent"), said_at(world, "taken back")
    assert (100 < suspected < 160, 300 <= taken_back < 315) == (True, True)
    lines = [line.partition("] ")[2] for line in world.said if "suspects" in line]
    assert lines[0].startswith("w1: suspects pod-crash-looping: openshift-sdn/sdn-w1")
    assert lines[1:] == ["w1: no longer suspects pod-crash-looping"]


def test_of_many_nodes_each_takes_its_turn(world, monkeypatch):
    monkeypatch.setattr("plugins.module_utils._engine.suspicions.MOST_NODES_EXAMINED", 2)
    names = [f"w{number}" for number in range(6)]
    for name in names:
        Host(world, name, member=True).set_node(config={"state": "Unreconcilable", "reason": "disks changed"})
    nodes = world.run(nodes=names, fail_fast=True)["nodes"]
    times = said_at(world, "disks changed")
    assert (len(times), len(set(map(round, times)))) == (6, 3)
    assert [node["ended_by"] for node in nodes.values()] == ["stalled"] * 6
    assert world.time < 180


def test_a_slow_and_healthy_join_raises_no_suspicion(world):
    Host(world, csr_at=200, ready_after=250, pods_after=300)
    set_operator(world, Progressing=make.awaiting(make.SDN))
    world.at(520, set_operator, world)
    assert world.run(nodes="w1", fail_fast=True)["passed"]
    assert [line for line in world.said if "suspects" in line] == []


@pytest.mark.parametrize(("fail_fast", "ends_at"), [(True, 140), (False, 1800)])
def test_a_silent_host_is_looked_at_early(world, fail_fast, ends_at):
    commands = {"kubelet-state": CommandOutput(3, "activating"), "kubelet.journal": CommandOutput(0, SWAP)}
    world.hosts["w1"] = HostEvidence(commands, make.EPOCH)
    result = world.run(nodes="w1", fail_fast=fail_fast)
    assert said_at(world, "swap") == [approx(80, abs=10)]
    assert "swap" in result["msg"]
    assert result["elapsed"] == approx(ends_at, abs=10)


def test_a_host_that_joins_is_never_looked_at(world):
    world.hosts["w1"] = HostEvidence({}, make.EPOCH)
    Host(world, csr_at=30, pods_after=200)
    assert world.run(nodes="w1")["passed"]
    assert [wanted.hosts for _, wanted in world.collected if wanted.hosts] == []


def unreconcilable(world):
    Host(world, member=True).set_node(config={"state": "Unreconcilable", "reason": "disks changed"})


LASTING = {
    "machine-config-degraded": unreconcilable,
    "node-name-mismatch": lambda world: world.put(CSRS, make.csr("w1.example.test")),
}


@pytest.mark.parametrize("code", LASTING)
def test_fail_fast_gives_up_once_such_a_cause_has_stood_for_a_minute(world, code):
    LASTING[code](world)
    result = world.run(nodes="w1", fail_fast=True)
    assert (result["ended_by"], codes(result)[0]) == ("stalled", code)
    assert 60 <= result["elapsed"] <= 95
    recording = read_recording(world.timeline)
    assert replay(recording, recording.limits)[0] == "stalled"


MAY_HEAL = {
    "a pull": lambda world: Host(world, member=True).set_pod(make.SDN, make.container(state="ImagePullBackOff")),
    "an unknown crash": lambda world: Host(world, member=True).set_pod(make.SDN, CRASHING),
    "no CSR yet": lambda world: None,
    "a stranger's CSR for the name": lambda world: world.put(CSRS, make.csr("w1", user="mallory")),
    "another host that calls itself localhost": lambda world: world.put(CSRS, make.csr("localhost")),
}


@pytest.mark.parametrize("stage", MAY_HEAL.values(), ids=MAY_HEAL)
def test_nothing_else_ends_the_wait(world, stage):
    stage(world)
    assert world.run(nodes="w1", fail_fast=True, timeout=400)["elapsed"] == approx(400, abs=1)


def dead_node(world):
    config = {"state": "Unreconcilable", "reason": "disks changed"}
    world.put("nodes", make.node("w1", at=-9000, config=config, Ready="Unknown"))
    world.put("leases", make.lease("w1", -3000))


LEFT_BY_AN_EARLIER_TRY = {
    "a CSR under its old name": lambda world: world.put(CSRS, make.csr("w1.example.test", at=-600)),
    "a dead Node that was Unreconcilable": dead_node,
}


@pytest.mark.parametrize("leave", LEFT_BY_AN_EARLIER_TRY.values(), ids=LEFT_BY_AN_EARLIER_TRY)
def test_what_an_earlier_try_left_does_not_end_the_wait_for_a_slow_host(world, leave):
    leave(world)
    Host(world, csr_at=100)
    assert world.run(nodes="w1", fail_fast=True)["passed"]


def test_a_cause_that_heals_within_the_minute_does_not(world):
    host = Host(world, member=True)
    host.set_node(config={"state": "Unreconcilable"})
    world.at(55, host.set_node, config={})
    assert world.run(nodes="w1", fail_fast=True)["passed"]


def test_a_nodes_evidence_is_collected_when_it_is_given_up_on(world, tmp_path):
    Host(world, "w1", member=True).set_pod(make.SDN, CRASHING)
    Host(world, "w2", csr_at=500)
    world.logs[LogKey("openshift-sdn/sdn-w1", "sdn", True)] = "fatal: what it said in time"
    world.at(100, world.logs.clear)
    result = world.run(report_dir=str(tmp_path), nodes="w1,w2", stall_timeout=60)
    kept = [(round(at), "w1" in wanted.nodes) for at, wanted in world.collected if wanted.keep]
    assert (kept[0], len(kept)) == ((60, True), 2)
    assert "what it said in time" in result["msg"]
