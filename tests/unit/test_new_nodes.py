"""Hosts whose names are not known, on the fake clock."""

import json
import random

import pytest

from plugins.module_utils._jobs import dispatch, wait
from plugins.module_utils._jobs.context import Job
from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._model.messages import Replied
from tests.support import objects as make
from tests.support.hosts import CSRS, Host
from tests.support.results import codes
from tests.support.world import World, plan, with_defaults


def run(world, count, module="node_gate", timeout=50, **more):
    return world.run(module, new_nodes={"pattern": "w*", "count": count, **more}, timeout=timeout, stable_for=5)


def let_in(world):
    return sorted(name.removeprefix("csr-client-") for name in world.approved if name.startswith("csr-client-"))


def decisions(result):
    return {entry["name"]: entry["decision"] for entry in result["csrs"]}


def decide(world, name, state):
    """As someone else would."""
    world.put(CSRS, decided := make.csr(name, state=state))
    if state == "Approved":
        world.on_approval.pop(f"csr-client-{name}")(decided)


def approved_by(reason, name, at=0):
    csr = make.csr(name, at=at, state="issued")
    csr["status"]["conditions"][0]["reason"] = reason
    return csr


def test_matching_names_are_treated_as_nodes_and_others_are_left_alone():
    world = World()
    for name, at in (("w1", 0), ("rhel.a.test", 30), ("db1", 0), ("aw1", 0)):
        Host(world, name, csr_at=at)
    result = run(world, 2, pattern=["w*", "RHEL.?.test"])
    assert (result["passed"], sorted(result["nodes"]), codes(result)) == (True, ["rhel.a.test", "w1"], [])
    assert list(decisions(result).values()) == ["approved"] * 4
    assert not [notice for notice in result["notices"] if "place" in notice]


@pytest.mark.parametrize("count", [1, 2])
def test_with_more_names_than_places_none_is_approved(count):
    world = World()
    for name in ("w1", "w2", "w3"):
        Host(world, name)
    result = run(world, count)
    assert (world.approved, result["passed"], codes(result)[0]) == ([], False, "too-many-nodes")
    assert f"left of {count}, and 3 names asked: w1, w2, w3; none of them is approved" in result["msg"]
    assert list(decisions(result).values()) == ["pending"] * 3
    assert all("none of them is approved" in entry["reason"] for entry in result["csrs"])
    assert [line["ok"] for line in map(json.loads, world.timeline) if line.get("question") == "places"] == [False]


def test_a_long_list_of_names_is_cut():
    world = World()
    world.put(CSRS, *(make.csr(f"w{number}") for number in range(1, 13)))
    assert "12 names asked: w1, w2, w3, w4, w5, w6, w7, w8 and 4 more;" in run(world, 1, timeout=2)["msg"]


def test_a_place_that_another_approver_gave_is_kept_when_more_names_come():
    world = World(openshift=False)
    world.at(1, world.put, CSRS, make.csr("w1", state="issued"))
    Host(world, "w2", csr_at=3)
    world.at(5, lambda: Host(world, "w1", member=True))
    assert (run(world, 1)["passed"], world.approved) == (True, [])


def test_only_the_places_that_are_left_count():
    world = World()
    for name, at in (("w1", 0), ("w2", 20), ("w3", 20)):
        Host(world, name, csr_at=at)
    result = run(world, 2)
    assert (let_in(world), result["passed"], result["nodes"]["w1"]["ready"]) == (["w1"], False, True)
    assert "1 place left of 2, and 2 names asked: w2, w3;" in result["msg"]


@pytest.mark.parametrize("trouble", ["approve", "leases", "nodes"])
def test_names_that_come_one_after_another_before_any_is_approved_are_too_many_as_well(trouble):
    world = World()
    world.fail(trouble, 503, 1, 40)
    Host(world, "w1", csr_at=5)
    Host(world, "w2", csr_at=20)
    result = run(world, 1)
    assert (world.approved, codes(result)[0], result["nodes"]) == ([], "too-many-nodes", {})


@pytest.mark.parametrize(("clear", "recorded"), [("Denied", "denied"), ("deleted", "pending")])
def test_the_rest_get_in_once_the_stranger_is_turned_away(clear, recorded):
    world = World()
    Host(world, "w1")
    Host(world, "wolf")
    world.at(30, *((world.delete, CSRS, "csr-client-wolf") if clear == "deleted" else (decide, world, "wolf", clear)))
    result = run(world, 1)
    assert (result["passed"], let_in(world), decisions(result)["csr-client-wolf"]) == (True, ["w1"], recorded)
    assert result["nodes"]["w1"]["milestones"]["client_csr_approved"] == pytest.approx(30, abs=0.1)


def test_a_name_that_comes_too_late_is_not_approved_and_is_named():
    world = World(openshift=False)
    Host(world, "w1")
    Host(world, "w2", csr_at=3)
    world.at(2, world.delete, CSRS, "csr-client-w1")  # a place outlasts its CSR
    result = run(world, 1)
    assert (result["passed"], let_in(world), decisions(result)["csr-client-w2"]) == (True, ["w1"], "pending")
    assert [notice for notice in result["notices"] if notice.startswith("w1: places-taken: w2 also asked")]


def test_an_approval_that_lands_after_a_second_name_came_keeps_its_place():
    world = World(openshift=False)
    approve = world.handlers["approval"]
    world.handlers["approval"] = lambda request: world.at(world.time + 5, lambda: world.tell(approve(request)))
    Host(world, "w1")
    Host(world, "w2", csr_at=2)
    assert (run(world, 1)["passed"], let_in(world)) == (True, ["w1"])


@pytest.mark.parametrize(
    ("then", "approved"),
    [
        (lambda world: world.delete(CSRS, "csr-client-w1"), []),
        (lambda world: world.put("nodes", make.node("w1")), []),
        (lambda world: decide(world, "w1", "Denied"), ["w2"]),
    ],
)
def test_an_approval_of_unknown_outcome_blocks_its_place_until_the_csr_is_denied(then, approved):
    world = World()
    approve = world.handlers["approval"]
    world.handlers["approval"] = lambda request: (
        Replied(request, ApiError(0, "no answer")) if request.subject.endswith("w1") else approve(request)
    )
    Host(world, "w1")
    world.at(10, then, world)
    Host(world, "w2", csr_at=20)
    run(world, 1)
    assert let_in(world) == approved


def test_a_live_nodes_name_takes_no_place():
    world = World()
    Host(world, "w0", member=True)
    world.put(CSRS, make.csr("w0"), make.csr("w0", "serving"), make.csr("w0", name="old", state="issued", at=-60))
    Host(world, "w1")
    result = run(world, 1)
    assert (result["passed"], list(result["nodes"]), world.approved) == (
        True, ["w1"], ["csr-client-w1", "csr-serving-w1"],
    )  # fmt: skip
    assert [(each["name"], each["decision"]) for each in result["csrs"] if each["node"] == "w0"] == [
        ("csr-client-w0", "refused")
    ]


@pytest.mark.parametrize("openshift", [True, False])
def test_a_dead_node_that_comes_back_takes_no_place(openshift):
    world = World(openshift)
    world.put("nodes", make.node("w1", at=-9000, Ready="Unknown"))
    world.at(3, world.put, CSRS, make.csr("w1", at=3, state="" if openshift else "issued"))
    if not openshift:
        world.at(5, world.put, "nodes", make.node("w1", at=-9000))
    result = run(world, 1)
    assert (result["passed"], result["nodes"], world.approved) == (False, {}, [])
    assert "w1 took no place: a Node has that name. For a new host, delete that Node" in result["msg"]


def test_a_dead_nodes_name_is_free_once_its_node_is_deleted():
    world = World()
    world.put("nodes", make.node("w1", at=-9000, Ready="Unknown"))
    Host(world, "w1")
    world.at(20, world.delete, "nodes", "w1")
    assert run(world, 1)["nodes"]["w1"]["milestones"]["client_csr_approved"] == pytest.approx(20, abs=0.1)


@pytest.mark.parametrize("our_host_comes", [False, True])
def test_on_openshift_a_node_that_another_approver_lets_in_takes_no_place(our_host_comes):
    world = World()
    Host(world, "w-machine", csr_at=2).other_approver = {"client": 1, "serving": 1}
    Host(world, "w1", csr_at=20 if our_host_comes else None)
    result = run(world, 1)
    assert (result["passed"], list(result["nodes"]), let_in(world)) == (our_host_comes, *[["w1"] * our_host_comes] * 2)
    assert ("w-machine took no place: another approver let it in" in result["msg"]) != our_host_comes


def test_invalid_csrs_and_leftovers_take_no_place():
    world = World()
    world.put(CSRS, make.csr("w2", user="mallory"), make.csr("w3", at=-3700), make.csr("w4", ca=True))
    world.put(CSRS, make.csr("w5", "serving"), make.csr("w6", state="Denied"), make.csr("w7", state="issued", at=-600))
    world.put(CSRS, make.csr("w8", user="system:node:w8"), make.csr("w_9"), make.csr("w10/../x"))
    world.at(1, world.put, CSRS, make.csr("w11", user="mallory", state="issued"))
    Host(world, "w1", csr_at=10)
    result = run(world, 1)
    assert (result["passed"], let_in(world), list(result["nodes"])) == (True, ["w1"], ["w1"])
    assert {each["node"] for each in result["csrs"] if each["decision"] == "refused"} == {"w2", "w3", "w4"}


@pytest.mark.parametrize(("module", "openshift"), [("node_gate", False), ("node_wait", False), ("node_wait", True)])
@pytest.mark.parametrize("seen_pending", [False, True])
def test_where_approving_is_anothers_job_a_name_that_it_lets_in_takes_a_place(module, openshift, seen_pending):
    world = World(openshift)
    host = Host(world, "w1", csr_at=None)
    world.handlers["approval"] = lambda request: Replied(request, ApiError(409, "a conflict"))
    if seen_pending:
        world.put(CSRS, make.csr("w1"))
    world.at(5, world.put, CSRS, make.csr("w1", state="issued"))
    world.at(8, lambda: Host(world, host.name, member=True))
    result = run(world, 1, module)
    assert (result["passed"], result["changed"], list(result["nodes"])) == (True, False, ["w1"])
    assert result["nodes"]["w1"]["milestones"]["client_csr_approved"] == pytest.approx(5, abs=0.1)


def test_names_that_another_approver_lets_in_get_no_serving_certificate_if_they_are_too_many():
    world = World(openshift=False)
    for name in ("w1", "w2"):
        world.at(5, world.put, CSRS, make.csr(name, state="issued"), make.csr(name, "serving", at=5))
        world.at(5, world.put, "nodes", make.node(name, at=5))
    assert (codes(run(world, 1))[0], world.approved) == ("too-many-nodes", [])


def test_a_host_that_was_approved_just_before_the_run_is_taken_when_it_registers():
    world = World()
    world.put(CSRS, approved_by("NodegateApprove", "w1", at=-5))
    world.at(8, lambda: Host(world, "w1", member=True))
    assert run(world, 1)["passed"]


@pytest.mark.parametrize(("networks", "passed"), [(["2001:db8::/32", "192.0.2.0/24"], True), ("192.0.2.0/24", False)])
def test_networks_bind_the_serving_csr(networks, passed):
    world = World()
    Host(world, "w1")
    result = run(world, 1, networks=networks)
    assert (result["passed"], "csr-serving-w1" in world.approved) == (passed, passed)
    assert ("new_nodes.networks" in result["msg"]) != passed


def test_a_new_node_may_not_ask_for_the_name_of_another():
    world = World(openshift=False)
    world.put(CSRS, make.csr("w1"), make.csr("w2"))
    world.at(5, world.put, "nodes", make.node("w1", addresses=["w1", "w2"]))
    world.at(6, world.put, CSRS, make.csr("w1", "serving", at=6, dns=("w1", "w2"), ips=()))
    assert decisions(run(world, 2))["csr-serving-w1"] == "refused"


@pytest.mark.parametrize(("count", "decision"), [(2, "would-approve"), (1, "pending")])
def test_check_mode_approves_nothing_and_says_what_it_would(count, decision):
    world, options = World(), {"new_nodes": {"pattern": "w*", "count": count}}
    world.put(CSRS, make.csr("w1"), make.csr("w2"))
    job = Job("node_gate", with_defaults("node_gate", **options), {})
    job.publish = lambda result, **extra: result
    result = dispatch.for_ansible(wait.check(job, world, plan(**options)))
    assert (world.approved, list(decisions(result).values()), result["passed"]) == ([], [decision] * 2, False)
    assert ("too-many-nodes" in codes(result)) == (count == 1)


def test_running_it_again_does_not_count_the_nodes_that_joined_before():
    world = World()
    world.put("nodes", make.node("w0", at=-9000))
    Host(world, "w1", member=True)
    world.put(CSRS, make.csr("w1", at=-60, state="issued"))
    Host(world, "w2")
    result = run(world, 2)
    assert (result["passed"], list(result["nodes"]), codes(result)) == (
        False,
        ["w2"],
        ["too-few-nodes", "joined-before"],
    )
    assert result["findings"][1]["message"].startswith("w1 joined before this run")
    assert "w1 took no place: it joined before this run" in result["msg"]


@pytest.mark.parametrize("count", [0, 1])
def test_named_nodes_are_gated_beside_new_ones_and_take_no_place(count):
    world = World()
    for name, at in (("w1", 0), ("w2", 20)):
        Host(world, name, csr_at=at)
    result = world.run(nodes="w1", new_nodes={"pattern": "w*", "count": count}, stable_for=30)
    assert result["passed"]
    assert sorted(result["nodes"]) == let_in(world) == ["w1", "w2"][: count + 1]


@pytest.mark.parametrize(
    ("approver", "serving", "is_taken_up"),
    [("NodegateApprove", "", True), ("NodegateApprove", "issued", False), ("NodeCSRApprove", "", False)],
)
def test_a_node_whose_run_was_killed_between_its_csrs_is_taken_up_by_the_next(approver, serving, is_taken_up):
    world = World()
    Host(world, "w1", member=True)
    world.put(CSRS, approved_by(approver, "w1", at=-60), make.csr("w1", "serving", state=serving))
    result = run(world, 1)
    assert (result["passed"], world.approved) == (is_taken_up, ["csr-serving-w1"] * is_taken_up)
    assert ("give it in `nodes` and lower count" in result["msg"]) != is_taken_up


def test_a_csr_that_its_kubelet_has_abandoned_takes_no_place():
    world = World()
    world.put(CSRS, make.csr("w9", at=-1000))
    Host(world, "w1", csr_at=10)
    assert (run(world, 1)["passed"], let_in(world)) == (True, ["w1"])


def test_where_a_dead_hosts_fresh_csr_took_the_place_the_line_says_how_to_go_on_and_that_works():
    first = World()
    first.put(CSRS, make.csr("w9", at=-60))
    first.at(1, lambda: first.put(CSRS, approved_by("NodegateApprove", "w9", at=-60)))
    Host(first, "w1", csr_at=10)
    assert "it holds the place of new_nodes that w1 asked for; run again" in run(first, 1)["msg"]
    second = World()
    second.put(CSRS, first.store[CSRS]["csr-client-w9"])
    Host(second, "w1")
    assert (run(second, 1)["passed"], let_in(second)) == (True, ["w1"])


def test_a_node_keeps_its_place_through_an_outage():
    world = World(openshift=False)
    Host(world, "w1")
    world.fail("*", 503, 3, 20)
    result = run(world, 1)
    assert result["passed"]
    assert result["nodes"]["w1"]["milestones"]["client_csr_approved"] < 1


@pytest.mark.parametrize("seed", range(12))
def test_never_more_names_are_approved_than_count(seed):
    chance, world = random.Random(seed), World()
    for number in range(4):
        Host(world, f"w{number}", csr_at=chance.randrange(12))
        world.at(chance.randrange(40), world.delete, CSRS, f"csr-client-w{number}")
    start = chance.randrange(10)
    world.fail(chance.choice(["*", "approve", "nodes", CSRS]), 503, start, start + chance.randrange(10))
    count = chance.randint(1, 3)
    result = run(world, count, "csr_approve", timeout=45)
    assert len(let_in(world)) <= count
    assert not result["passed"] or len(let_in(world)) == count
