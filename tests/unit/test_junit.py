from xml.etree import ElementTree

import pytest

from plugins.module_utils._model.errors import Abandoned
from plugins.module_utils._model.result import Result
from plugins.plugin_utils.ending_file import EndingFile
from tests.support.hosts import Host, set_operator
from tests.support.reports import run_module, write_run
from tests.support.scenes import failed_run
from tests.support.world import World


def cases(folder):
    """Each case's outcome and message, by its name."""
    suite = ElementTree.parse(f"{folder}/junit_nodegate.xml").find("testsuite")
    found = {case.get("name"): (case[0].tag, case[0].get("message")) if len(case) else ("", "") for case in suite}
    counts = [len(found), *(sum(tag == each for tag, _ in found.values()) for each in ("failure", "skipped"))]
    assert [int(suite.get(key)) for key in ("tests", "failures", "skipped")] == counts
    return found


def failures(folder):
    return {name: message for name, (tag, message) in cases(folder).items() if tag == "failure"}


def cut_off(world, folder, at, module="node_gate", **options):
    def kill():
        raise Abandoned

    world.at(at, kill)
    with pytest.raises(Abandoned):
        world.run(module, str(folder), **options)
    return next(folder.iterdir())


@pytest.mark.parametrize(
    ("options", "failed"),
    [
        ({"junit_cases": ["nodes"]}, ["bad network", "bad stable"]),
        ({"junit_cases": ["checks"]}, ["node_gate run", "node_gate check network"]),
        ({}, ["node_gate run", "node_gate check network", "bad network", "bad stable"]),
    ],
)
def test_the_cases_that_fail(tmp_path, options, failed):
    found = failures(failed_run(tmp_path, **options))
    assert list(found) == failed
    assert all("pod-crash-looping" in message and "<script>" in message for message in found.values())


def test_the_names_of_the_checks_cases_are_the_same_however_a_run_goes(tmp_path):
    passing, empty, killed = World(), World(), World()
    Host(passing, "another")
    options = {"junit_cases": ["checks"], "timeout": 60}
    folders = [
        failed_run(tmp_path / "failed", junit_cases=["checks"]),
        write_run(passing, tmp_path / "passed", nodes="another", **options),
        write_run(empty, tmp_path / "none", selector="a=b", **options),
        cut_off(killed, tmp_path / "killed", 5, nodes="w1", **options),
    ]
    (names,) = {frozenset(cases(folder)) for folder in folders}
    assert {"node_gate run", "node_gate check registered", "node_gate check operators"} <= names
    assert ["node_gate run" in failures(folder) for folder in folders] == [True, False, True, True]
    assert failures(folders[1]) == {}
    assert "cut off" not in (folders[1] / "summary.md").read_text()


def test_a_check_that_was_never_reached_or_is_not_proven_is_skipped(tmp_path):
    world = World()
    Host(world, "good")
    folder = write_run(world, tmp_path, nodes=["good", "absent"], timeout=60)
    assert list(failures(folder)) == [
        "node_gate run",
        "node_gate check registered",
        "absent registered",
        "absent stable",
    ]
    found = cases(folder)
    assert found["absent network"] == ("skipped", "not reached: no Node of this name")
    assert found["node_gate check network"] == ("skipped", "absent: not reached: no Node of this name")
    assert (found["good network"], found["node_gate check operators"]) == (("", ""), ("", ""))
    assert (found["good traffic"][0], found["good traffic"][1].startswith("not proven: ")) == ("skipped", True)
    assert all(f">{words}<" in (folder / "report.html").read_text() for words in ("not reached", "not proven"))


@pytest.mark.parametrize(("require_proof", "tag"), [(False, "skipped"), (True, "failure")])
def test_a_check_that_is_not_proven_fails_only_where_proof_is_required(tmp_path, require_proof, tag):
    world = World()
    Host(world)
    found = cases(write_run(world, tmp_path, nodes="w1", timeout=60, require_proof=require_proof))
    assert (found["w1 traffic"][0], found["node_gate check traffic"][0]) == (tag, tag)


def test_a_cluster_that_cannot_be_reached_fails_the_run_and_no_check(tmp_path):
    world = World()
    world.fail("*", 503, 0)
    assert list(failures(write_run(world, tmp_path, nodes="w1", timeout=60))) == ["node_gate run", "w1 stable"]


def test_junit_is_red_when_too_few_nodes_came(tmp_path):
    world = World()
    Host(world, member=True)
    folder = write_run(world, tmp_path, selector="kubernetes.io/os", count=2, timeout=40, junit_cases=["nodes"])
    assert "too-few-nodes" in failures(folder)["cluster run"]


def test_a_run_that_is_cut_off_says_how_far_each_node_came(tmp_path):
    world = World()
    Host(world, "quick")
    Host(world, "slow", csr_at=20, ready_after=None)
    folder = cut_off(world, tmp_path, 23, nodes=["quick", "slow", "absent"], stable_for=1)
    found = failures(folder)
    assert found["node_gate run"].startswith("the run was cut off after 2")
    assert found["node_gate run"].endswith("quick: passed; slow: waiting for ready; absent: waiting for registered")
    assert "registered +20s" in found["slow stable"]
    assert not {"quick stable", "slow registered"} & set(found)
    assert (folder / "summary.md").read_text().startswith("## nodegate: Failed: cut off (1 of 3 nodes usable)")


def test_a_wait_for_operators_that_is_cut_off_names_the_operator(tmp_path):
    world = World()
    set_operator(world, Degraded=(True, "no quorum"))
    found = failures(cut_off(world, tmp_path, 5, "operator_wait", junit_cases=["checks"]))
    assert list(found) == ["operator_wait run", "operator_wait check operators"]
    assert "no quorum" in found["operator_wait run"]


def test_a_pass_whose_junit_cannot_be_made_leaves_no_failure(tmp_path, monkeypatch):
    world = World()
    Host(world)
    world.at(3, monkeypatch.setattr, "plugins.module_utils._report.junit.render_junit", None)
    assert not (write_run(world, tmp_path, nodes="w1") / "junit_nodegate.xml").exists()


def test_what_an_audit_has_accepted_is_skipped(tmp_path):
    source = str(failed_run(tmp_path))
    plain = run_module("readiness_info", tmp_path, source=source)
    assert {"readiness_info run", "readiness_info check network", "bad network"} <= set(
        failures(plain["report"]["path"])
    )
    accept = [{"code": each["code"], "reason": "ticket 7", "until": "2999-01-01"} for each in plain["findings"]]
    folder = run_module("readiness_info", tmp_path, source=source, accept=accept)["report"]["path"]
    assert failures(folder) == {}
    assert cases(folder)["bad network"][1].endswith("(accepted until 2999-01-01: ticket 7)")
    for name in ("report.html", "summary.md"):
        with open(f"{folder}/{name}") as written:
            assert "accepted until 2999-01-01: ticket 7" in written.read()


@pytest.mark.parametrize(
    ("given", "failed"),
    [("checks", ["scaleup run"]), (["nodes"], ["early stable"]), ("no such", ["scaleup run", "early stable"])],
)
def test_the_ending_of_a_playbook_takes_its_variables_as_they_are_typed(tmp_path, given, failed):
    file = EndingFile("scaleup", {"report_dir": str(tmp_path), "junit_cases": given, "report_mode": 644}, {})
    file.write(Result("early: no package \x00", False), {"early": "no package \x00", "good": ""})
    (folder,) = tmp_path.iterdir()
    assert (list(failures(folder)), folder.stat().st_mode & 0o777) == (failed, 0o755)
    assert (folder / "summary.md").read_text().endswith("| `early` | `no package \ufffd` |\n| `good` | passed |\n")
