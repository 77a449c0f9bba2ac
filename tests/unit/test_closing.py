"""The lines that a run ends on."""

import pytest

from plugins.module_utils._model.finding import Finding
from plugins.module_utils._model.result import Result
from plugins.module_utils._report.closing import Cause, Entry, Standing, closing, entries_of
from plugins.plugin_utils.stats import short_result
from tests.support import objects as make
from tests.support.hosts import Host, set_operator
from tests.support.world import World


def lines_of(result):
    return closing("gate", entries_of(Result.from_dict(result), Standing.FAILED))


def failed(name, code, advice="", command=""):
    hint = ": ".join(filter(None, (advice, command)))
    return Entry(name, Standing.FAILED, (Cause.of(Finding("it broke", hint, code=code, command=command)),))


@pytest.fixture(scope="module")
def mixed():
    world = World()
    Host(world, "good")
    for name in ("bad1", "bad2"):
        crashing = make.container("sdn", "CrashLoopBackOff", restarts=3, message="the MTU is too small, " * 10)
        Host(world, name, member=True).set_pod(make.SDN, crashing)
    return world.run(nodes=["good", "bad1", "bad2", "absent"], timeout=60)


def test_each_cause_is_told_once_with_its_nodes_and_its_advice(mixed):
    lines = lines_of(mixed)
    heads = [line.partition(";")[0] for line in lines if not line.startswith(" ")]
    assert heads == ["gate: 3 failed, 1 passed", "Failed: bad1, bad2", "Failed: absent", "Passed: good"]
    said = "\n".join(lines)
    counted = ("pod-crash-looping", "csr-never-filed", "What to do", "not proven: traffic (", "To prove it")
    assert [said.count(words) for words in counted] == [1, 1, 2, 1, 1]
    assert max(map(len, lines)) <= 120


def test_the_stats_have_an_entry_for_each_node_that_an_option_named(mixed):
    stats = short_result("localhost", {**mixed, "node": "controller"})
    assert {name: (each["node"], each["passed"], each["code"]) for name, each in stats["hosts"].items()} == {
        "good": ("good", True, ""),
        "bad1": ("bad1", False, "pod-crash-looping"),
        "bad2": ("bad2", False, "pod-crash-looping"),
        "absent": ("absent", False, "csr-never-filed"),
    }
    assert (stats["passed"], list(stats["hosts"]["good"]["unproven"])) == (False, ["traffic"])


def test_many_nodes_and_causes_make_a_short_ending_with_the_commonest_first():
    entries = [failed(f"a{n}", f"rare-{n}") for n in range(30)] + [failed(f"w{n}", "common") for n in range(2000)]
    lines = closing("gate", entries)
    assert (lines[1].startswith("Failed: w0, w1, w2, "), "w19 and 1980 more" in " ".join(lines)) == (True, True)
    assert (len(lines) < 30, lines[-1]) == (True, "  21 more causes, which the report has.")


def test_commands_and_paths_stay_whole():
    command, path = f"oc -n {'n' * 60} logs {'p' * 60} --previous", f"/a folder/{'with spaces ' * 12}/report.html"
    own = f"{'Look at the widget. ' * 5}Then run: widgetctl status --all --verbose"
    lines = closing("gate", [failed("w1", "ours", "Read its log", command), failed("w2", "theirs", own)], [path])
    assert [line for line in lines if len(line) > 120] == [f"    {command}", f"Report: {path}"]
    assert "  widgetctl status --all --verbose" in lines or "  Then run: widgetctl status --all --verbose" in lines


def test_a_failure_that_is_no_nodes_is_the_clusters():
    world = World()
    set_operator(world, Degraded=(True, "no quorum \x1b[2J"))
    _, names, cause, *_ = lines_of(world.run("operator_wait", timeout=20))
    assert (names, cause.startswith("  operator-degraded"), "\x1b" in cause) == ("Failed: the cluster", True, False)


def test_a_node_that_came_too_late_is_said_to():
    world = World()
    Host(world, pods_after=50)
    lines = lines_of(world.run(nodes="w1", timeout=30, stable_for=0, observe_after=60))
    assert any(line.startswith("  1 node became usable up to 2") for line in lines), lines
