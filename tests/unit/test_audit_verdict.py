"""One verdict in all of an audit's outputs."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from plugins.module_utils._audit import fleet
from plugins.module_utils._audit.terminal import Command, table
from tests.support import gathered
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.machines import MachineWorld
from tests.support.node_api import NodeApi
from tests.support.reports import run_module, write_run
from tests.support.results import codes
from tests.support.world import World

from .test_test_pods import FAILED, Pods, manifest

BROKEN = gathered.must_gather()  # its node `bad` has a crash loop, which keeps the network operator Progressing
HEALTHY = {
    **BROKEN,
    gathered.SDN_PODS: gathered.listing(make.pod(make.SDN, "good"), make.pod(make.SDN, "bad")),
    gathered.NETWORK: make.operator(related=[make.SDN]),
}
WITH_A_WARNING = {**HEALTHY, gathered.CSR: make.csr("stranger")}
NO_NAMESPACES = {name: each for name, each in HEALTHY.items() if not name.startswith("namespaces/")}
NO_LEASES = gathered.gather_extra(HEALTHY)
DEGRADED_TOO = {**BROKEN, gathered.NETWORK: make.operator(related=[make.SDN], Degraded=(True, "bad configuration"))}


def accept(code, **more):
    return {"accept": [{"code": code, "reason": "known", "until": "2999-01-01", **more}]}


def audit(tmp_path, files, **options):
    source = gathered.write(tmp_path / "source", files)
    return run_module("readiness_info", tmp_path / "out", source=source, **options)


def gauge(path, name):
    return int(re.search(rf"^nodegate_{name}{{.*}} (\d)$", path.read_text(), re.MULTILINE)[1])


CASES = {
    "healthy": (HEALTHY, {}, True, True),
    "broken": (BROKEN, {}, False, True),
    "broken, and nothing fails": (BROKEN, {"fail_on": "never"}, True, True),
    "a warning": (WITH_A_WARNING, {}, True, True),
    "a warning that fails": (WITH_A_WARNING, {"fail_on": "warning"}, False, True),
    "no namespaces": (NO_NAMESPACES, {}, False, False),
    "no namespaces, accepted": (NO_NAMESPACES, accept("check-unknown"), True, True),
    "a mistyped name": (HEALTHY, {"nodes": "goood"}, False, False),
    "not proven": (NO_LEASES, {}, True, True),
    "not proven, and proof is required": (NO_LEASES, {"require_proof": True}, False, True),
    "every code of the broken node accepted": (BROKEN, accept("*", node="bad"), True, True),
    "the same, of that node alone": (BROKEN, {**accept("*", node="bad"), "nodes": "bad"}, True, True),
    "its cause accepted": (BROKEN, accept("pod-crash-looping", node="bad"), True, True),
    "its cause accepted until yesterday": (BROKEN, accept("*", node="bad", until="2001-01-01"), False, True),
    "another node accepted": (BROKEN, accept("*", node="good"), False, True),
    "accepted, and the operator has trouble of its own": (DEGRADED_TOO, accept("*", node="bad"), False, True),
}


@pytest.mark.parametrize(("files", "options", "passed", "judged"), CASES.values(), ids=CASES)
def test_every_output_tells_the_same_verdict(tmp_path, files, options, passed, judged):
    metrics = tmp_path / "nodegate.prom"
    result = audit(tmp_path, files, metrics_file=str(metrics), **options)
    folder, word = Path(result["report"]["path"]), "passed" if passed else "failed"
    page = (folder / "report.html").read_text()
    told = {
        "outcome": result["outcome"] == "passed",
        "table": any(line.startswith("The audit passed") for line in result["table"]),
        "page": '<header class="good">' in page,
        "JUnit": not ElementTree.parse(folder / "junit_nodegate.xml").findall(".//failure"),
        "metrics": gauge(metrics, "audit_passed") == 1,
        "fleet and set_stats": fleet.row_of("c", result).as_dict()["passed"],
    }
    assert told == dict.fromkeys(told, passed), result["msg"]
    assert f"<h1>Audit {word}" in page
    assert f"Audit {word}" in (folder / "summary.md").read_text()
    assert gauge(metrics, "audit_success") == judged


def test_what_could_not_be_judged_is_named_and_never_becomes_known(tmp_path):
    for _ in range(2):
        result = audit(tmp_path, NO_NAMESPACES, baseline=str(tmp_path / "out"), fail_on_new=True)
        assert result["outcome"] == "failed"
    assert result["baseline"]
    assert re.match("0 of 2 nodes ready, 2 could not be judged; bad, good: check-unknown: could not", result["msg"])
    assert "daemonsets" in " ".join(result["table"]).lower()


def test_what_is_not_proven_is_said_everywhere(tmp_path):
    metrics = tmp_path / "nodegate.prom"
    result = audit(tmp_path, NO_LEASES, metrics_file=str(metrics))
    folder = Path(result["report"]["path"])
    assert result["nodes"]["good"]["unproven"]["live"] == "not-in-files"
    assert result["msg"].startswith("2 of 2 nodes ready; not proven: live (")
    assert any(line.startswith("The audit passed: 2 of 2 nodes ready; not proven: live (") for line in result["table"])
    assert "<li>live, on every node: " in (folder / "report.html").read_text()
    assert '"live ' in (folder / "report.csv").read_text()
    assert 'node="good",check="live",reason="not-in-files"} 1' in metrics.read_text()


@pytest.mark.parametrize("prefix", ["w", "worker-in-a-zone-with-a-long-name.ci-ln-xj8t7ct-86010.example.com-"])
def test_the_tables_hold_each_cause_once_and_whole_within_120_columns(tmp_path, prefix):
    line = "fatal: " + "the route to the gateway is gone, and " * 3 + "that is the deciding part"
    text = json.dumps(gathered.half_broken(6)).replace("fatal: no route", line)
    result = audit(tmp_path, json.loads(re.sub(r"\bw(?=\d)", prefix, text)))
    for lines in (result["table"][:-1], fleet.terminal_table([fleet.row_of(prefix, result)])):
        assert max(len(each) for each in lines if not each.lstrip().startswith("oc ")) <= 120
        assert " ".join(" ".join(lines).split()).count(line) == 1
    assert " ".join(" ".join(result["table"]).split()).count(f"pod-crash-looping, as for {prefix}1") == 2


@pytest.mark.parametrize(("length", "indent"), [(40, 8), (115, 5), (200, 4)])
def test_a_command_in_the_table_stays_on_one_line(length, indent):
    command = ("oc logs " + "x y" * 100)[: length - 1] + "z"
    assert table(["NODE", "CAUSE"], [(["w1"], ["why", Command(command)])])[1:] == ["w1    why", " " * indent + command]


@pytest.mark.parametrize("part", ["", "bundle", "bundle.tar.gz", "timeline.jsonl"])
def test_what_a_failed_gate_left_audits_as_that_failure(tmp_path, part):
    world = World()
    Host(world, "old", member=True)
    folder = write_run(world, tmp_path, nodes="w1", timeout=5, archive=True)
    result = run_module("readiness_info", tmp_path, source=str(folder / part))
    assert (result["outcome"], result["findings"][0]["node"], codes(result)) == ("failed", "w1", ["csr-never-filed"])


ASKED_BY_A_WAIT = {
    "a reboot": {"nodes": [{"name": "w1", "previous_boot_id": "boot-1"}]},
    "a DaemonSet": {"nodes": "w1", "daemonsets": "gpu/driver"},
    "a count": {"selector": "node-role.kubernetes.io/worker", "count": 2},
    "a query": {"nodes": "w1", "require": [{"name": "a", "query": "node.status.images"}]},
    "proof": {"nodes": "w1", "require_proof": True},
    "a test pod": {"nodes": "w1", "test_pods": [manifest()]},
    "new nodes": {"new_nodes": {"pattern": "new-*", "count": 2}, "timeout": 20},
    "a node that is to go": {"module": "operator_wait", "nodes_gone": "w1"},
}


@pytest.mark.parametrize("options", ASKED_BY_A_WAIT.values(), ids=ASKED_BY_A_WAIT)
def test_what_a_failed_wait_left_is_held_to_what_that_wait_asked(tmp_path, options):
    world = World()
    NodeApi(world)
    Pods(world).outcome = lambda pod: FAILED
    Host(world, member=True)
    if "new_nodes" in options:
        Host(world, "new-1")
    if "daemonsets" in options:
        world.put("daemonsets", {**make.daemonset("gpu/driver"), "status": {"currentNumberScheduled": 0}})
    folder = write_run(world, tmp_path, **{"timeout": 5, "stable_for": 0, "archive": True, **options})
    then = json.loads((folder / "report.json").read_text())
    for part in ("", "bundle", "bundle.tar.gz"):
        now = run_module("readiness_info", tmp_path, source=str(folder / part))
        assert (part, now["outcome"], codes(now)[:1]) == (part, "failed", codes(then)[:1])
        assert ready_nodes(now) == ready_nodes(then)


def ready_nodes(result):
    return [name for name, node in result["nodes"].items() if node["ready"]]


def test_the_bundle_of_a_failed_machine_audits_as_that_failure(tmp_path):
    world = MachineWorld(fates={1: "no-quota"})
    Host(world, "old", member=True)
    bundle = world.gate_set(1, report_dir=str(tmp_path))["report"]["bundle"]
    result = run_module("readiness_info", tmp_path, source=bundle)
    assert (result["outcome"], codes(result)[0]) == ("failed", "machine-failed")


def test_a_bundle_of_release_1_1_says_that_it_may_hide_a_failure(tmp_path):
    world = World()
    Host(world, "old", member=True)
    path = write_run(world, tmp_path, nodes="w1", timeout=5) / "bundle/nodegate.json"
    today = json.loads(path.read_text())
    path.write_text(json.dumps({key: today[key] for key in today.keys() - {"failed_nodes", "subjects", "wait"}}))
    notices = run_module("readiness_info", tmp_path, source=str(path.parent))["notices"]
    assert any("audit that run's folder" in each for each in notices)


def test_a_refused_audit_keeps_its_clusters_label(tmp_path):
    metrics = tmp_path / "nodegate.prom"

    def label(**options):
        assert run_module("readiness_info", tmp_path, metrics_file=str(metrics), **options)["failed"]
        return set(re.findall(r'cluster="(.*?)"', metrics.read_text()))

    assert label(kubeconfig=str(tmp_path / "absent")) == {"unknown"}
    assert label(host="https://api.example.test:6443", api_key="t", timeout="?") == {"https://api.example.test:6443"}
    assert label(kubeconfig=str(tmp_path / "absent")) == {"https://api.example.test:6443"}


@pytest.mark.parametrize(
    ("provider_id", "platform"),
    [("aws:///us-east-1a/i-0abc", "aws"), ("ocid1.instance.oc1.phx.anyhqljs", "oci"), ("4711", "other"), ("", "none")],
)
def test_the_platform_is_a_name_and_no_instance_id(tmp_path, provider_id, platform):
    node = make.node("good")
    node["spec"]["providerID"] = provider_id
    assert audit(tmp_path, {**HEALTHY, f"{gathered.NODES}/good.yaml": node})["cluster"]["platform"] == platform


def test_many_nodes_with_one_cause_make_few_rows_and_accepted_ones_stay_out_of_the_message(tmp_path):
    result = audit(tmp_path, gathered.half_broken(30), **accept("*", node="w1"))
    rows = [re.split("  +", line)[0] for line in result["table"] if "NOT READY" in line]
    assert rows == ["w1", "w3", "w5", "w7", "w9", "w11", "w13", "and 8 more"]
    assert "; w3, w5, w7 and 11 more: pod-crash-looping" in result["msg"]
    assert "w1:" not in result["msg"]
