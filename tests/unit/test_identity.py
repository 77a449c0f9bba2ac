"""A host is its Node by its boot ID or its machine ID, and never by its name alone."""

import pytest

from plugins.module_utils._checks.cluster.names import joined
from plugins.module_utils._model.plan import NEW_NODE, Plan, Target
from plugins.module_utils._rulebook.diagnose import find
from plugins.module_utils._rules.case import Case, RunState
from plugins.module_utils._rules.registry import On
from plugins.plugin_utils import variables
from plugins.plugin_utils.variables import Variables
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.judging import facts_of
from tests.support.results import codes
from tests.support.world import World

OURS, THEIRS, BOOT = "a" * 32, "b" * 32, "0f0e0d0c-0b0a-4908-8706-050403020100"


def node_of(machine_id, **more):
    node = make.node("w1", **more)
    node["status"]["nodeInfo"]["machineID"] = machine_id
    return node


def preflight(node, silent_for, host, **plan):
    facts = facts_of([node, make.lease("w1", -silent_for)])
    case = Case(facts, Plan(nodes={"w1": host}, **plan), NEW_NODE, run=RunState(new_names=["w1"]))
    return find(case, On.PREFLIGHT), joined(case)


@pytest.mark.parametrize(
    ("nodes_machine", "silent_for", "host", "words"),
    [
        pytest.param(OURS, 0, Target(machine_id=OURS, boot_id="boot-1"), "", id="both agree"),
        pytest.param("", 0, Target(boot_id="boot-1"), "", id="the boot agrees"),
        pytest.param(OURS, 0, Target(machine_id=OURS), "", id="the machine agrees"),
        pytest.param(OURS, 70, Target(machine_id=OURS, boot_id="boot-2"), "", id="it has just rebooted"),
        pytest.param(OURS, 0, Target(machine_id=OURS, boot_id="boot-2"), "is another machine", id="a clone"),
        pytest.param(THEIRS, 0, Target(machine_id=OURS, boot_id="boot-2"), "is another machine", id="a namesake"),
        pytest.param(THEIRS, 0, Target(), "no machine ID or boot ID shows", id="the host did not answer"),
        pytest.param("", 0, Target(machine_id=OURS), "no machine ID or boot ID shows", id="the Node has no ID"),
    ],
)
def test_only_the_nodes_own_host_is_resumed(nodes_machine, silent_for, host, words):
    findings, names = preflight(node_of(nodes_machine), silent_for, host, resume=True)
    assert [(each.code, words in each.sentence) for each in findings] == [("node-already-live", True)] * bool(words)
    assert names == ["w1"] * (not words)


def test_without_resume_a_host_that_has_joined_is_told_so():
    (finding,), _ = preflight(node_of(OURS), 0, Target(machine_id=OURS))
    assert ("has joined already" in finding.sentence, "-e nodegate_resume=true" in finding.hint) == (True, True)


def world_in_which_w1_is(machine_id, **host):
    world = World()
    put = world.put

    def put_with_id(kind, *found):
        for each in found if kind == "nodes" else ():
            each["status"]["nodeInfo"]["machineID"] = machine_id
        put(kind, *found)

    world.put = put_with_id
    Host(world, **host)
    return world


@pytest.mark.parametrize("module", ["node_gate", "csr_approve", "node_wait"])
@pytest.mark.parametrize(
    ("nodes_machine", "ids", "passes"),
    [
        (OURS, {"machine_id": OURS.upper(), "boot_id": "from before the install"}, True),
        (THEIRS, {"machine_id": OURS}, False),
        (THEIRS, {"machine_id": OURS, "boot_id": "boot-1"}, True),
        (THEIRS, {}, True),
        ("", {"machine_id": OURS}, True),
    ],
)
def test_another_machine_does_not_pass_for_the_host(module, nodes_machine, ids, passes):
    world = world_in_which_w1_is(nodes_machine, member=True)
    result = world.run(module, nodes=[{"name": "w1", **ids}], timeout=60)
    assert (result["passed"], codes(result)[:1]) == (passes, ["node-is-another-machine"] * (not passes)), result["msg"]


def test_a_host_takes_over_the_dead_node_of_its_name():
    world = world_in_which_w1_is(OURS, csr_at=100)
    world.store["nodes"]["w1"] = node_of(THEIRS, at=-9000, Ready="Unknown")
    world.put("leases", make.lease("w1", -900))
    result = world.run(nodes=[{"name": "w1", "machine_id": OURS}], fail_fast=True)
    assert result["passed"], result["msg"]


SAID = f"Welcome!\r\n/etc/machine-id:{OURS}\r\n/proc/sys/kernel/random/boot_id:{BOOT}\r\nW1.Test\r\n"


@pytest.mark.parametrize(
    ("given", "entry"),
    [
        ({"nodegate_uname": {"rc": 0, "stdout": SAID}}, {"name": "w1.test", "machine_id": OURS, "boot_id": BOOT}),
        ({"nodegate_uname": {"unreachable": True}}, {"name": "w1"}),
        ({"ansible_facts": {"nodename": "n", "machine_id": OURS}}, {"name": "n", "machine_id": OURS}),
        ({"ansible_machine_id": THEIRS}, {"name": "w1"}),  # the controller's own facts, by a local connection
    ],
)
def test_where_a_hosts_ids_come_from(monkeypatch, given, entry):
    monkeypatch.setattr(variables, "_controllers_machine_id", lambda: THEIRS)
    assert Variables({"inventory_hostname": "w1", **given}).node() == entry


@pytest.mark.parametrize(
    ("gone", "there", "passes"),
    [
        ("rhel-0", "rhel-0.qe.example.com", False),
        ("rhel-0.qe.example.com", "rhel-0", False),
        ("rhel-0.old.example.com", "rhel-0.qe.example.com", True),
        ("rhel-0", "rhel-01.qe.example.com", True),
    ],
)
def test_a_node_is_not_gone_while_it_is_there_under_another_form_of_its_name(gone, there, passes):
    world = World()
    Host(world, there, member=True)
    result = world.run("operator_wait", nodes_gone=gone, timeout=60)
    assert (result["passed"], codes(result)) == (passes, ["node-name-mismatch"] * (not passes))
    assert passes or f"a Node is registered as {there}" in result["msg"]
