"""Today's rules, run again over a timeline."""

import json

import pytest

from plugins.module_utils._model.evidence import LogKey
from tests.collection import CHECKOUT
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.judging import kind_of
from tests.support.pod_network import PodNetwork
from tests.support.reports import run_module, write_run
from tests.support.results import codes
from tests.support.world import World

from .test_verdicts import FAILS, PASSES


def rerun(folder, **options):
    return run_module("readiness_info", folder.parent, source=str(folder / "timeline.jsonl"), **options)


@pytest.mark.parametrize("changes", [row[0] for row in (*PASSES.values(), *FAILS.values())], ids=[*PASSES, *FAILS])
def test_it_finds_what_the_run_found(tmp_path, changes):
    world = World()
    Host(world, member=True)
    for change in changes:
        world.delete(*change) if isinstance(change, tuple) else world.put(kind_of(change), change)
    folder = write_run(world, tmp_path, nodes="w1", timeout=12, stable_for=1)
    then, now = json.loads((folder / "report.json").read_text()), rerun(folder)
    assert (now["passed"], codes(now)) == (then["passed"], codes(then))


def test_it_holds_the_logs_the_reboots_and_the_options(tmp_path):
    world = World()
    host = Host(world, member=True)
    world.put("daemonsets", make.daemonset("gpu/driver"))
    host.set_pod(make.SDN, make.container("sdn", "CrashLoopBackOff", restarts=3))
    world.logs[LogKey("openshift-sdn/sdn-w1", "sdn", True)] = "fatal: the widget is bent"
    world.every(20, lambda: host.set_node(boot=str(world.time)))
    again = rerun(write_run(world, tmp_path, nodes="w1", timeout=70, daemonsets="gpu/driver"))
    assert codes(again) == ["node-rebooting", "pod-crash-looping", "pod-missing"]
    assert "the widget is bent" in again["findings"][1]["message"]


def test_the_folder_of_a_run_that_passed_stands_for_its_timeline(tmp_path):
    world = World()
    Host(world)
    folder = write_run(world, tmp_path, nodes="w1")
    assert run_module("readiness_info", tmp_path, source=str(folder))["msg"].startswith("1 of 1 node ready")


def test_a_released_timeline_opens_for_what_it_holds(tmp_path):
    result = run_module("readiness_info", tmp_path, source=str(CHECKOUT / "tests/samples/format-1/timeline.jsonl"))
    assert {name: node["ready"] for name, node in result["nodes"].items()} == {"quick": True, "broken": False}
    assert "broken: pod-crash-looping: openshift-sdn/sdn-6w4qv" in result["msg"]


@pytest.mark.parametrize(
    ("given", "found"),
    [({"require": {"name": "a", "query": "`false`"}}, ["requirement-unmet"]), ({"require": "[]", "pools": True}, [])],
)
def test_options_in_forms_that_only_release_1_1_took_are_understood(tmp_path, given, found):
    world = World()
    Host(world, member=True)
    timeline = write_run(world, tmp_path, nodes="w1", stable_for=1) / "timeline.jsonl"
    start, *lines = timeline.read_text().splitlines(keepends=True)
    timeline.write_text("".join([json.dumps({**json.loads(start), "given": {"nodes": "w1", **given}}), "\n", *lines]))
    assert codes(rerun(timeline.parent)) == found


# What release 1.1.0 wrote of traffic, and what is made of it now.
OF_RELEASE_1_1 = {
    "answered": ({"type": "probe", "ok": True, "data": {"pod": "a/b"}}, True, "Services and DNS"),
    "a short reply": ({"type": "probe", "ok": True, "data": {"warning": "w"}}, True, "full-size packets from it"),
    "silent peers": ({"type": "probe", "ok": True, "data": {"skipped": True, "warning": "w"}}, True, "it works on no"),
    "no right": ({"type": "cannot-ask", "why": "no right"}, True, "files"),
    "no older node": ({"type": "check", "check": "traffic", "holds": True, "reason": "no older node"}, True, "files"),
    "lost": ({"type": "probe", "ok": False, "data": {"losses": [{"why": "BLOCKED", "seen": "s"}]}}, False, ""),
}


@pytest.mark.parametrize(("record", "ready", "words"), OF_RELEASE_1_1.values(), ids=OF_RELEASE_1_1)
def test_the_traffic_in_a_timeline_of_release_1_1_is_understood(tmp_path, record, ready, words):
    world = World()
    Host(world, member=True)
    PodNetwork(world, "w1")
    folder = write_run(world, tmp_path, nodes="w1", stable_for=1, probe_pod=False)
    *lines, end = [each for each in (folder / "timeline.jsonl").read_text().splitlines() if '"proven"' not in each]
    old = json.dumps({"t": json.loads(end)["t"], "question": "traffic", "node": "w1", **record})
    (folder / "timeline.jsonl").write_text("\n".join([*lines, old, end, ""]))
    node = rerun(folder)["nodes"]["w1"]
    assert (node["ready"], node["unproven_reasons"].get("traffic", "").startswith(words)) == (ready, True)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda lines: [], "is no timeline"),
        (lambda lines: lines[1:], "is no timeline"),
        (lambda lines: [lines[0], b"garbage\n", *lines[1:]], "line 2 is not JSON"),
        (lambda lines: [lines[0], b'{"t":1,"type":"object"}\n'], "is damaged"),
        (lambda lines: [lines[0].replace(b'"format_version":1', b'"format_version":99')], "needs a newer"),
    ],
)
def test_a_damaged_timeline_is_refused_in_words(tmp_path, spoil, words):
    lines = (CHECKOUT / "tests/samples/format-1/timeline.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "timeline.jsonl").write_bytes(b"".join(spoil(lines)))
    result = run_module("readiness_info", tmp_path, source=str(tmp_path / "timeline.jsonl"))
    assert (result["failed"], words in result["msg"]) == (True, True), result["msg"]
