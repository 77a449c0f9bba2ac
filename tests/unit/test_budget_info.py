import os
import shutil
from pathlib import Path

import pytest

from plugins.module_utils._budgets.joins import Sample, joins_in
from plugins.module_utils._budgets.statistics import summary
from tests.support import gathered
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.reports import run_module, write_run
from tests.support.world import World


@pytest.mark.parametrize(
    ("samples", "figures", "at_least"),
    [
        ([Sample(each) for each in range(1, 101)], (50, 95, 100), []),
        ([*map(Sample, range(1, 40)), Sample(500, False)], (20, 38, 500), ["worst"]),
        ([Sample(5, False), Sample(10), Sample(20)], (10, 20, 20), ["median", "p95", "worst"]),
    ],
)
def test_an_unfinished_join_counts_as_at_least_that_long(samples, figures, at_least):
    found = summary(samples)
    assert ((found["median"], found["p95"], found["worst"]), found["at_least"]) == (figures, at_least)


def join(folder, seconds, **options):
    world = World()
    Host(world, csr_at=20, ready_after=seconds - 30, pods_after=seconds - 20)
    return write_run(world, folder, nodes="w1", **options)


def test_phases_a_recommendation_and_a_replay(tmp_path):
    for seconds in (100, 120, 200, 310, 390):
        join(tmp_path / f"job-{seconds}", seconds)
    (tmp_path / "report.json").write_text("{cut")
    result = run_module("budget_info", tmp_path, replay=[{"timeout": "5m"}])
    (group,) = result["groups"]
    assert (group["os"], group["version"], group["network_type"]) == ("RHEL 8", "v1.20", "OpenShiftSDN")
    medians = {phase: round(each["median"]) for phase, each in group["phases"].items()}
    assert medians == {
        "first_csr": 20,
        "registration": 0,
        "ready": 170,
        "network": 10,
        "settling": 0,
        "total": 200,
        "longest_stall": 169,
    }
    assert result["msg"].startswith("timeout: 10m, stall_timeout: 9m, from 5 joins in 5 runs: 1.5 times")
    assert result["msg"].endswith("with `timeout: 5m`, 2 of these 5 joins would have failed")
    assert result["notices"][0].startswith("left out 1 report")


@pytest.mark.parametrize(("observe_after", "worst", "lower_bound"), [(0, 216, True), (600, 306, False)])
def test_a_run_that_timed_out_is_not_dropped(tmp_path, observe_after, worst, lower_bound):
    join(tmp_path, 306, timeout=216, observe_after=observe_after)
    result = run_module("budget_info", tmp_path, min_runs=1)
    assert (round(result["phases"]["total"]["worst"]), bool(result["phases"]["total"]["at_least"])) == (
        worst,
        lower_bound,
    )


@pytest.mark.parametrize(
    ("milestones", "phases"),
    [
        ({}, {"first_csr": Sample(900, False)}),
        ({"machine_created": 2}, {"machine_request": Sample(898, False)}),
        (
            {"machine_created": 2, "machine_provisioning": 5, "machine_provisioned": 65, "client_csr_filed": 265},
            {
                "machine_request": Sample(3),
                "provisioning": Sample(60),
                "first_csr": Sample(200),
                "registration": Sample(635, False),
            },
        ),
        (
            {"machine_created": 2, "machine_provisioned": 62},
            {"provisioning": Sample(60), "first_csr": Sample(838, False)},
        ),
    ],
)
def test_the_phases_of_a_machine_come_before_the_first_csr(milestones, phases):
    node = {"joined": True, "ready": False, "ended_by": "timeout", "ended_at": 900, "late_by": None}
    node.update(longest_stall=1, os="", skipped_checks={}, milestones=milestones)
    found = joins_in({"nodes": {"w1": node}, "options": {"checks": []}})["w1"].phases
    assert found == {**phases, "total": Sample(900, False), "longest_stall": Sample(1, False)}


def test_with_neither_reports_nor_a_cluster_it_says_so(tmp_path):
    assert "holds no report of a join, and there is no cluster" in run_module("budget_info", tmp_path)["msg"]


@pytest.mark.parametrize(
    "content", [{}, b"PLAY [all] ***\nok: [w1]\n", {"notes.txt": "x"}, gathered.as_zip({"a": "b"})]
)
def test_a_source_that_was_named_is_never_replaced_by_the_live_cluster(tmp_path, content):
    (tmp_path / "in").mkdir()
    source = gathered.write(tmp_path / "in/source", content) if content else str(tmp_path / "in")
    result = run_module("budget_info", tmp_path, source=source, host="https://127.0.0.1:1")
    assert result["failed"]
    assert result["msg"].startswith(f"source {source} holds no report of a join, and no must-gather")


@pytest.mark.parametrize("form", ["zip", "gztar"])
def test_reports_are_read_from_archives_and_copies_count_once(tmp_path, form):
    first = join(tmp_path / "runs", 100)
    join(tmp_path / "runs", 306, timeout=216)  # its bundle is a cluster's files too
    for number in range(4):
        shutil.copytree(first, tmp_path / f"runs/copy-{number}", ignore=shutil.ignore_patterns("timeline.jsonl"))
    archive = shutil.make_archive(str(tmp_path / "downloads/artifacts"), form, tmp_path / "runs")
    for source in (tmp_path / "runs", archive, tmp_path / "downloads"):
        result = run_module("budget_info", tmp_path / "out", source=str(source), replay=[{"timeout": 60}])
        assert (result["runs"], result["estimate"], result["replays"][0]["would_fail"]) == (2, False, 2)
        assert result["notices"] == ["left out 4 duplicate reports"]


def test_a_resumed_run_is_no_second_join(tmp_path):
    join(tmp_path / "1", 306, timeout=216)
    world = World()
    host = Host(world, member=True)
    host.set_node(Ready=False)
    world.at(5, host.set_node, Ready=True)
    write_run(world, tmp_path / "2", nodes="w1")
    assert run_module("budget_info", tmp_path / "out", source=str(tmp_path / "2"))["joins"] == 1
    join(tmp_path / "3", 100)  # a new host of that name
    total = run_module("budget_info", tmp_path / "out", source=str(tmp_path))["phases"]["total"]
    assert (total["count"], round(total["median"]), round(total["worst"])) == (2, 100, 216)


def test_an_upgrade_is_no_join(tmp_path):
    join(tmp_path, 100, upgrading=True)
    join(tmp_path, 120)
    assert run_module("budget_info", tmp_path)["runs"] == 1


def test_a_real_must_gather_gives_budgets_from_its_workers(tmp_path):
    source = Path(os.environ.get("NODEGATE_MUST_GATHERS", "absent"), "must-gather-ovn.tar.xz")
    if not source.is_file():
        pytest.skip(f"NODEGATE_MUST_GATHERS names no folder with {source.name}")
    result = run_module("budget_info", tmp_path, source=str(source))
    assert [each["total"] for each in result["join_times"]] == [472, 414, 390]
    assert result["recommendation"]["timeout"] == 12 * 60


def approved(csr, at):
    csr["status"]["conditions"][0]["lastUpdateTime"] = make.stamp(at)
    return csr


def failed_scaleup():
    """Taken at 0. `late` took 10m42s, `stuck` has a crash loop, `unknown` was never approved, `old` has rebooted."""
    late, stuck, old = make.node("late", -1488), make.node("stuck", -1500, Ready=False), make.node("old", -90_000)
    late["status"]["conditions"], old["status"]["conditions"] = (make.conditions(at, Ready=True) for at in (-900, -60))
    pod = make.pod(make.SDN, "late", at=-1487)
    pod["status"]["conditions"] = make.conditions(-858, Ready=True)
    crashing = make.pod(make.SDN, "stuck", make.container("sdn", "CrashLoopBackOff", restarts=5), at=-1380)
    pulled = 'Successfully pulled image "registry.test/sdn" in 9m10.5s (9m10.5s including waiting)'
    csrs = [
        approved(make.csr("late", at=-1500, state="issued"), -1489),
        make.csr("late", name="of-an-earlier-try", at=-3000),
        *(make.csr("unknown", name=f"csr{at}", at=at) for at in (-1200, -300)),
    ]
    return {
        **gathered.gather_extra(gathered.must_gather()),
        "nodes.json": gathered.listing(late, stuck, old),
        "pods.json": gathered.listing(pod, crashing, make.pod(make.SDN, "old")),
        "csr.json": gathered.listing(*csrs),
        "events.json": gathered.listing(make.event("openshift-sdn/sdn-late", "Pulled", pulled, at=-930)),
    }


@pytest.mark.parametrize("pack", [dict, gathered.as_zip])
def test_files_tell_whether_a_job_without_the_gate_only_just_missed(tmp_path, pack):
    source = gathered.write(tmp_path / "source", pack(failed_scaleup()))
    replay = [{"timeout": "10m"}, {"timeout": "1h"}, {"stall_timeout": "10m"}]
    result = run_module("budget_info", tmp_path / "out", source=source, replay=replay)
    assert max(map(len, result["table"][:-1])) <= 120
    assert " ".join(result["table"]).startswith(" ".join(each["msg"] for each in result["join_times"]))
    assert [each["msg"] for each in result["join_times"]] == [
        "stuck: not usable after 25m (ready 25m); it waits for openshift-sdn/sdn-stuck, "
        "and last made progress 23m before the source was taken",
        "unknown: not usable after 20m (registration 20m); it waits for its client CSR's approval, "
        "and last made progress 20m before the source was taken",
        "late: usable after 10m42s (registration 12s, ready 9m48s, network 42s, its client CSR waited 11s, "
        "slowest pull 9m10s)",
    ]
    assert result["replays"][0]["msg"] == "with `timeout: 10m`, 3 of these 3 joins would have failed (late by 42s)"
    assert [(each["would_fail"], each["unknown"]) for each in result["replays"][1:]] == [(0, 2), (2, 0)]
    assert (result["estimate"], result["recommendation"]["timeout"]) == (True, 17 * 60)
    assert (result["phases"]["total"]["unfinished"], result["join_times"][2]["milestones"]["usable"]) == (2, 642)
    assert result["notices"][-1] == "left out 1 node whose Ready changed long after the join: old"


@pytest.mark.parametrize(
    ("labels", "pod_made_at", "totals"),
    [({}, -1487, [642]), ({"node-role.kubernetes.io/control-plane": ""}, -1487, []), ({}, -300, [None])],
    ids=["worker", "control plane", "pod replaced by a rollout"],
)
def test_only_the_join_of_a_worker_is_timed(tmp_path, labels, pod_made_at, totals):
    files = failed_scaleup()
    node, pod = files["nodes.json"]["items"][0], files["pods.json"]["items"][0]
    node["metadata"]["labels"].update(labels)
    pod["metadata"]["creationTimestamp"] = make.stamp(pod_made_at)
    result = run_module("budget_info", tmp_path / "out", source=gathered.write(tmp_path / "source", files))
    assert [each["total"] for each in result["join_times"] if each["node"] == "late"] == totals
