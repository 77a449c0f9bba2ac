"""The first line of each kind of failed join: the real engine on a fake clock, then the host's script in a shell."""

import json
import re
from pathlib import Path

import pytest

from plugins.module_utils._checks.machine_config.pools import DAEMON
from plugins.module_utils._model.evidence import HostEvidence, LogKey
from tests.support import objects as make
from tests.support.failed_joins import FAILED_JOINS, NO_CNI, UNKNOWN, joined, kubelet, silent, unit
from tests.support.field_cases import gate, shown_by_host, staged
from tests.support.hosts import Host
from tests.support.results import codes
from tests.support.world import World

POD = f"{make.SDN}-w1"


@pytest.mark.parametrize("name", FAILED_JOINS)
def test_the_first_line_names_the_root_cause(name, tmp_path):
    report = FAILED_JOINS[name]
    result = gate(report, tmp_path)
    line = result["msg"].splitlines()[0]
    assert line.startswith(f"w1: {report['code']}: "), line
    assert re.search(report["must_mention"], line), line
    assert len(line) < 600
    assert not [gap for gap in result["report"]["missing"] if "the rule" in gap]
    assert "hunter2pass" not in json.dumps(result)
    folder = Path(result["report"]["path"])
    assert all((folder / file).is_file() for each in result["findings"] for file in each["files"])
    assert codes(json.loads((folder / "report.json").read_text())) == codes(result)
    if report["stage"] == "no-csr":
        assert "csr-never-filed" in codes(result)


def waiting_for(name, folder):
    world = staged(FAILED_JOINS[name])
    taken = {key: each for key, each in shown_by_host(FAILED_JOINS[name], folder).commands.items() if key != "clock"}
    world.hosts["w1"] = HostEvidence(taken, 0)
    return world


@pytest.mark.parametrize(
    ("name", "is_suspected", "ends_early"),
    [
        ("a rejected token", True, True),
        ("swap", True, True),
        ("an unknown error", True, False),
        ("a first boot that hangs", True, False),
        ("a clock behind", False, False),  # without its clock, this is a host that is still being set up
        ("a kubelet that only waits", False, False),
    ],
)
def test_only_a_known_and_lasting_cause_ends_the_wait(name, is_suspected, ends_early, tmp_path):
    world = waiting_for(name, tmp_path)
    result = world.run(nodes="w1", timeout=400, fail_fast=True)
    assert (any("suspects" in line for line in world.said), result["elapsed"] < 200) == (is_suspected, ends_early)


def test_the_last_look_at_a_host_replaces_an_earlier_one(tmp_path):
    world = waiting_for("swap", tmp_path / "early")
    later = shown_by_host(FAILED_JOINS["a rejected token"], tmp_path)
    world.at(119, world.hosts.update, w1=later)
    result = world.run(nodes="w1", timeout=120)
    assert any("suspects" in line and "swap" in line for line in world.said)
    assert codes(result) == ["bootstrap-token-rejected", "csr-never-filed"]
    assert "swap" not in result["msg"]


@pytest.mark.parametrize("name", ["an unknown error", "a runtime that failed", "closing words", "a long event"])
def test_a_users_own_entry_leads_under_its_own_code(name, tmp_path):
    entry = {
        "code": "widget-epoch",
        "pattern": "rejects epoch *",
        "meaning": "our widget is stale",
        "advice": "Call us",
    }
    (tmp_path / "ours.yml").write_text(json.dumps([{**entry, "sample": UNKNOWN}]))
    result = gate(FAILED_JOINS[name], tmp_path, known_failures=str(tmp_path / "ours.yml"))
    assert result["msg"].startswith("w1: widget-epoch: our widget is stale; ")
    assert result["findings"][0]["hint"] == "Call us"
    assert {"csr-never-filed", FAILED_JOINS[name]["code"]} & set(codes(result))


@pytest.mark.parametrize(("reason", "is_read"), [("exit status 255", True), ("", True), ("no such user", False)])
def test_a_degraded_config_that_gives_no_reason_is_explained_by_its_daemons_log(reason, is_read):
    world = World()
    Host(world, "w1", member=True).set_node(config={"state": "Degraded", "reason": reason})
    world.put("daemonsets", make.daemonset(DAEMON))
    world.put("pods", make.pod(DAEMON, "w1", make.container("machine-config-daemon")))
    world.logs[LogKey(f"{DAEMON}-w1", "machine-config-daemon")] = f"error: {UNKNOWN}\nerror: exit status 255"
    line = world.run(nodes="w1", timeout=20)["msg"]
    assert line.startswith("w1: machine-config-degraded: ") and (UNKNOWN in line) == is_read


def test_a_container_that_cannot_be_created_leads_what_follows_from_it():
    world = World()
    host = Host(world, "w1", member=True)
    host.set_node(Ready=(False, make.NO_CNI))
    host.set_pod(make.SDN, make.container("sdn", "CreateContainerError", message=f"cannot create: {UNKNOWN}"))
    world.put("events", make.event(POD, "Failed", f"Error: cannot create: {UNKNOWN}"))
    host.set_pod(make.MULTUS, make.container("multus", "ContainerCreating"))
    world.put("events", make.event(f"{make.MULTUS}-w1", "FailedCreatePodSandBox", "the plugin does not answer"))
    result = world.run(nodes="w1", timeout=20)
    assert codes(result)[:3] == ["pod-not-ready", "pod-sandbox-failing", "cni-not-configured"]
    assert result["msg"].splitlines()[0].count(UNKNOWN) == 1


def test_what_the_host_adds_goes_before_the_note_that_it_began_before_the_run(tmp_path):
    report = FAILED_JOINS["a silent crash beside a denial"]
    world = staged(report)
    world.put("pods", make.pod(make.SDN, "w1", make.container("sdn", "CrashLoopBackOff", restarts=3), at=-60))
    message = gate(report, tmp_path, world)["findings"][0]["message"]
    assert message.count("began before") == 1 and re.search(r"SELinux.*began before this run\)$", message)


def test_of_two_crashing_containers_the_one_that_says_why_leads_even_if_its_previous_log_is_gone():
    world = World()
    crashing = [make.container(name, "CrashLoopBackOff", restarts=3) for name in ("quiet", "telling")]
    Host(world, "w1", member=True).set_pod(make.SDN, *crashing)
    world.logs[LogKey(POD, "quiet", True)] = "up"
    world.logs[LogKey(POD, "telling", True)] = "unable to retrieve container logs for containerd://0a1b"
    world.logs[LogKey(POD, "telling")] = f"error: {UNKNOWN}"
    assert f"container telling, 3 restarts: error: {UNKNOWN}" in world.run(nodes="w1", timeout=20)["msg"]


NEVER_HEALS = "MTU (1400) of network interface br-ex is too small for specified overlay MTU (1500)"
OLD_KERNEL = "cgroup v1 is gone"


@pytest.mark.parametrize(
    ("case", "ends_early"),
    [
        (joined("", "", "CrashLoopBackOff", [f"error: {NEVER_HEALS}"]), True),
        (joined("", "", node_conditions=[NO_CNI], kubelet_journal=kubelet(OLD_KERNEL)), True),
        (joined("", "", "running-not-ready", kubelet_journal=kubelet(OLD_KERNEL)), False),
        (joined("", "", node_conditions=[NO_CNI], kubelet_journal=kubelet(f'{OLD_KERNEL} pod="shop/cart-x"')), False),
        (joined("", "", node_conditions=[NO_CNI], crio_journal=unit("crio", f"CreateContainer: {OLD_KERNEL}")), False),
    ],
    ids=["its own log", "the node's own line", "not the pod's line", "another pod's", "another container's"],
)
def test_only_the_failing_objects_own_line_ends_the_wait(case, ends_early, tmp_path):
    entry = {"code": "old-kernel", "pattern": OLD_KERNEL, "meaning": "it is old", "advice": "Boot", "permanent": True}
    (tmp_path / "ours.yml").write_text(json.dumps([{**entry, "sample": OLD_KERNEL}]))
    result = staged(case).run(nodes="w1", timeout=150, fail_fast=True, known_failures=str(tmp_path / "ours.yml"))
    assert (result["elapsed"] < 140) == ends_early, result["msg"]


def test_a_failed_host_is_held_against_one_that_has_passed(tmp_path):
    shared = {"units": {"tuning": "failed"}, "unit_journals": {"tuning": unit("sh", "error: no profile")}}
    chatter = kubelet("the quota file is unreadable")
    case = silent("", "", [*chatter, *kubelet(UNKNOWN)], facts={"mtu": {"eth0": 1400}}, **shared)
    case["units"]["prepare"] = "failed"
    world = staged(case)
    Host(world, "w2", member=True)
    world.hosts["w1"] = shown_by_host(case, tmp_path)
    world.hosts["w2"] = shown_by_host(silent("", "", chatter, **shared), tmp_path)
    result = world.run(nodes="w1,w2", timeout=45, report_dir=str(tmp_path / "reports"))
    assert result["msg"].startswith(f"w1: kubelet-logs-error: the kubelet logs: {UNKNOWN}")
    assert "quota" not in result["msg"] and "tuning" not in json.dumps(result["findings"])
    assert [(each["what"], each["here"], each["usual"]) for each in result["nodes"]["w1"]["differs"]] == [
        ("MTU of the default route's interface", "1400", "1500"),
        ("failed unit prepare", "", None),
    ]


def test_one_container_that_crashes_for_two_reasons_is_two_causes():
    world = World()
    for name, error in (("w1", f"{UNKNOWN} on w1"), ("w2", "no such user"), ("w3", f"{UNKNOWN} on w3")):
        Host(world, name, member=True).set_pod(make.SDN, make.container("sdn", "CrashLoopBackOff", restarts=3))
        world.logs[LogKey(f"{make.SDN}-{name}", "sdn", True)] = f"error: {error}"
    line = world.run(nodes="w1,w2,w3", timeout=20)["msg"]
    assert re.match(f"w1, w3: pod-crash-looping: .*{UNKNOWN}.*; w2: pod-crash-looping: .*no such user", line)
