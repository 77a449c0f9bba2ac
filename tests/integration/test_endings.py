"""A failing JUnit file from every ending of a plain task, and none after a pass."""

import contextlib
import re
import signal
import stat
from pathlib import Path

import pytest

from tests.lab import processes
from tests.lab.waiting import until
from tests.support.endings import junit_failures

from .helpers import play


def task(module, **args):
    return {f"nodegate.scaleup.{module}": args, "ignore_errors": True}


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=["SIGTERM", "SIGKILL"])
def test_a_gate_that_is_killed_leaves_how_far_it_came(lab, gate, ansible, ending):
    lab.join("w1")
    running = gate.start(nodes=["w1", "w2"], timeout=120)
    running.wait_for_output("w1: passed")
    reports = ansible.workdir / "nodegate-reports"
    until(lambda: "w1: passed" in junit_failures(reports)[0][0], 30)
    until(lambda: "1 of 2 nodes usable" in next(reports.glob("*/summary.md")).read_text(), 30)
    running.process.send_signal(ending)
    assert running.process.wait(60) != 0
    ((of_the_run, *others),) = junit_failures(reports)
    assert of_the_run.startswith("the run was cut off after ")
    assert of_the_run.endswith("w1: passed; w2: waiting for registered")
    assert not [message for message in others if "w1" in message]
    assert "Failed: cut off (1 of 2 nodes usable)" in next(reports.glob("*/summary.md")).read_text()


@pytest.mark.core
def test_each_ending_of_a_task_and_what_it_leaves_for_the_uploader(lab, gate, ansible, tmp_path):
    lab.member("live")
    good = {"kubeconfig": gate.kubeconfig, "junit_cases": "checks"}
    failing = {
        "there is no option timout": task("node_gate", nodes="w1", timout=1, **good),
        "report_mode: 'rw'": task("node_wait", nodes="w1", report_mode="rw", **good),
        "no-such-file": task("diagnostics", kubeconfig="no-such-file"),
        "node-already-live": task("preflight_info", nodes="live", **good),
    }
    others = [
        task("preflight_info", nodes="new", **good),
        task("node_gate", nodes="live", stable_for=0, **good),
        {**task("node_gate", nodes="absent", **good), "check_mode": True},
    ]
    artifacts = tmp_path / "artifacts"
    with_umask = ["sh", "-c", 'umask 027; exec "$@"', "sh"]
    tasks = [*failing.values(), *others]
    run = ansible.start([play(*tasks)], env={"ARTIFACT_DIR": artifacts}, wrapper=with_umask).finish()
    found = junit_failures(artifacts)
    assert found[len(failing) :] == [[], []], run
    for said, messages in zip(failing, found):
        assert said in messages[0]
    assert {stat.S_IMODE(path.stat().st_mode) for path in artifacts.rglob("*")} == {0o640, 0o750}
    summaries = [(folder / "summary.md").read_text() for folder in sorted(artifacts.iterdir())]
    assert all("- ansible-core: `2." in summary for summary in summaries)
    assert "#### `node-already-live`" in summaries[3]


def test_a_full_disk_at_the_start_or_midway_is_said_and_only_what_was_written_is_named(lab, gate, ansible, tmp_path):
    disks = [tmp_path / "full", tmp_path / "filling"]
    mount = 'for disk in "$0" "$1"; do mkdir "$disk"; mount -t tmpfs -o size=256k small "$disk"; done'
    wrapper = ["unshare", "-Urm", "sh", "-ec", f'{mount}; head -c 256k /dev/zero >"$0/x"; shift; exec "$@"', *disks]
    if not processes.succeeds(["unshare", "-Urm", "true"]):
        pytest.skip("this machine allows no mount namespace")
    lab.member("w1")
    plays = [
        {"import_playbook": "nodegate.scaleup.gate", "vars": {"nodegate_nodes": node, "nodegate_report_dir": disk}}
        for node, disk in zip(("w1", "w2"), disks)
    ]
    extra = {"nodegate_kubeconfig": gate.kubeconfig, "nodegate_stable_for": 0}
    # The shell outlives the playbook, to show what the disk holds.
    wrapper += ["sh", "-c", f'"$@"; code=$?; cp -r {disks[1]} {tmp_path}/kept; exit $code', "sh"]
    running = ansible.start(plays, extra=extra, wrapper=wrapper)
    running.wait_for_output("waiting for w2")
    with contextlib.suppress(OSError):
        Path(f"/proc/{running.process.pid}/root{disks[1]}/x").write_bytes(bytes(1 << 20))
    lab.join("w2")
    run = running.finish()
    (moved,) = ansible.tmpdir.glob("nodegate-*Z-*")
    assert (run.rc, re.findall("^Report: (.*)", run.output, re.M)) == (0, [f"{moved}/report.html"]), run
    said = " ".join(run.output.split())
    assert f"cannot write in {disks[0]}: No space left on device; the report is in {moved} instead" in said
    assert re.search(r"lacks [^(]*report.html.*No space left on device", said)
    assert junit_failures(tmp_path / "kept") == [[]]
