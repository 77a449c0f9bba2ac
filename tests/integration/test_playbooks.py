"""Our playbooks as whole jobs: which hosts they take, and how they end."""

import json
import os
import re
import shutil
import signal
from pathlib import Path

import pytest

from tests.collection import CHECKOUT
from tests.lab import processes
from tests.lab.api import NODES
from tests.lab.pods import crash_loop
from tests.lab.waiting import until
from tests.support.endings import closing, junit_failures, next_command
from tests.support.upstream import stand_in

from .helpers import GIVE_UP_AFTER, MTU

OURS = "nodegate.scaleup."


@pytest.fixture
def upstream(tmp_path):
    return {"OPENSHIFT_ANSIBLE_DIR": stand_in(tmp_path / "openshift-ansible")}


@pytest.fixture
def junit(ansible):
    return lambda: junit_failures(ansible.workdir / "nodegate-reports")


@pytest.mark.core
@pytest.mark.parametrize(
    "variables",
    ["[joiners:vars]\nnodegate_hosts=joiners", "nodegate_nodes=w1,w2", "nodegate_selector=a=b"],
    ids=["hosts", "nodes", "selector"],
)
def test_a_choice_of_nodes_in_the_inventory_counts(lab, gate, ansible, junit, variables):
    for name in ("w1", "w2"):
        lab.member(name, labels={"a": "b"})
    run = ansible.playbook(OURS + "gate", gate.inventory("w1", "w2", group="joiners", more=variables))
    assert (run.rc, [list(report["nodes"]) for report in gate.reports()], junit()) == (0, [["w1", "w2"]], [[]]), run
    heading, passed, *_ = closing(run)
    assert (heading, passed.startswith("Passed: w1, w2; not proven: traffic (")) == (f"{OURS}gate: 2 passed", True)
    assert {name: list(each["unproven"]) for name, each in run.custom_stats["nodegate"]["hosts"].items()} == {
        "w1": ["traffic"],
        "w2": ["traffic"],
    }
    assert "WARNING]: Could not match" not in run.output and "does not read the variable" not in run.output


@pytest.mark.parametrize(
    ("playbook", "args", "message"),
    [
        pytest.param("gate", ["--limit", "masters"], "leaves no host of new_workers", marks=pytest.mark.core),
        ("gate", ["--limit", "w1", "-e", "nodegate_nodes=w1"], "leaves out localhost"),
        ("scaleup", ["--limit", "masters"], "leaves no host of new_workers"),
        ("upgrade", ["--limit", "masters"], "No host matches workers"),
        ("settle", ["--limit", "w1"], "leaves out localhost"),
        pytest.param("gate", ["--tags", "nodes"], "leaves no task to run", marks=pytest.mark.core),
        ("scaleup", ["--skip-tags", "untagged"], "leaves no task to run"),
    ],
)
def test_a_playbook_with_nothing_to_do_fails(ansible, junit, upstream, playbook, args, message):
    run = ansible.playbook(OURS + playbook, "[masters]\nm1\n[new_workers]\nw1", args=args, env=upstream)
    assert (run.rc, message in run.output, message in junit()[0][0]) == (2, True, True), run
    assert message in run.custom_stats["nodegate"]["msg"]


@pytest.mark.parametrize(("tag", "reports"), [("ours", 1), ("theirs", 0)])
def test_a_playbook_that_imports_ours_may_choose_by_tags(lab, gate, ansible, tag, reports):
    lab.member("w1")
    plays = [{"import_playbook": OURS + "gate", "tags": "ours"}]
    run = ansible.playbook(plays, gate.inventory("w1"), args=["--tags", tag])
    assert (run.rc, len(gate.reports())) == (0, reports), run


@pytest.mark.core
def test_a_limit_on_an_empty_inventory_fails(ansible):
    run = ansible.playbook(OURS + "gate", args=["--limit", "w1", "-e", "nodegate_nodes=w1"])
    assert (run.rc != 0, "the inventory has no host" in " ".join(run.output.split())) == (True, True), run


@pytest.mark.core
def test_a_failed_scaleup_ends_on_its_causes_and_on_a_command_that_finishes_it(
    lab, gate, ansible, junit, upstream, tmp_path
):
    lab.join("good")
    for name in ("bad1", "bad2"):
        lab.join(name, pods={"sdn": crash_loop(MTU)})
    mended, installs = tmp_path / "mended", tmp_path / "installs"
    install = (
        f"echo {{{{ inventory_hostname }}}} >>{installs}; test {{{{ inventory_hostname }}}} != early -o -e {mended}"
    )
    settings = f"nodegate_stall_timeout={GIVE_UP_AFTER}\nstand_in_install='{install}'"
    inventory = tmp_path / "hosts"
    inventory.write_text(gate.inventory("early", "good", "bad1", "bad2", more=settings))
    args = ["-e", "nodegate_stable_for=0 rhsm_key=hunter2", "-e", '{"ansible_password": "hunter2"}']
    run = ansible.playbook(OURS + "scaleup", inventory, args=args, env=upstream)
    said = "\n".join(closing(run))
    assert [line for line in closing(run) if line.startswith((OURS, "Failed", "Passed"))][:3] == [
        f"{OURS}scaleup: 3 failed, 1 passed",
        "Failed: bad1, bad2",
        "Failed: early",
    ], run
    assert [said.count(words) for words in ("pod-crash-looping", "What to do", "report.html", "summary.md")] == [1] * 4
    assert 'in the task "Install the packages"' in said
    assert [line for line in closing(run) if len(line) > 120 and not line.startswith(("Report", "ansible-"))] == []
    assert sum("too small" in line for line in run.output.splitlines() if line.startswith("fatal:")) == 1
    assert max(len(line) for line in run.output.splitlines() if line.startswith("fatal:")) < 1500
    assert "hunter2" not in run.output
    assert closing(run)[-1].endswith("-e rhsm_key, -e ansible_password")
    assert any('in the task "Install the packages"' in message for message in junit()[0])
    summaries = [path.read_text() for path in ansible.workdir.glob("nodegate-reports/*/summary.md")]
    assert [f"unknown, in {upstream['OPENSHIFT_ANSIBLE_DIR']}" in each.replace("\\", "") for each in summaries] == [
        True
    ] * 2
    stats = run.custom_stats["nodegate"]
    assert (stats["passed"], stats["hosts"]["bad1"]["code"]) == (False, "pod-crash-looping")
    assert "Install the packages" in stats["hosts"]["early"]["msg"]

    lab.reset("sdn")
    lab.member("good", machine_id="abc")
    good = "good ansible_nodename=good ansible_machine_id=abc"
    inventory.write_text(gate.inventory("early", good, more=f"{settings}\nstand_in_has_active_nodes=True"))
    lab.join("early")
    mended.touch()
    installs.write_text("")
    shutil.rmtree(ansible.workdir / "nodegate-reports")
    _, playbook, *args = next_command(run)
    run = ansible.playbook(playbook, args=args, env=upstream)
    assert (run.rc, installs.read_text(), junit()) == (0, "early\n", [[], []]), run
    assert [(list(report["nodes"]), report["passed"]) for report in gate.reports()] == [
        (["early"], True),
        (["good"], True),
    ]
    assert run.custom_stats["nodegate"]["passed"] is True
    assert gate.reports()[0]["nodes"]["early"]["inventory_host"] == "early"


def test_a_failed_preflight_stops_the_scaleup_and_ends_on_its_cause(lab, gate, ansible, junit, upstream):
    lab.member("live")
    run = ansible.playbook(OURS + "scaleup", gate.inventory("live", "w1"), env=upstream)
    _, failed, cause, *_ = closing(run)
    assert (run.rc, failed, cause.partition(":")[0]) == (2, "Failed: live, w1", "node-already-live"), run
    assert "Join the new workers" not in run.output
    assert "nodegate_resume=true" not in next_command(run)  # nothing shows that the Node is this host's
    assert "node-already-live" in junit()[0][0]


def test_a_scaleup_that_is_killed_leaves_how_far_it_came(gate, ansible, junit, upstream, tmp_path):
    installing = tmp_path / "installing"
    wait = f"touch {installing}; for _ in $(seq 600); do test -e {installing} && sleep 0.1; done"
    running = ansible.start(OURS + "scaleup", gate.inventory("w1"), {"stand_in_install": wait}, env=upstream)
    until(installing.exists, 60)
    running.process.send_signal(signal.SIGKILL)
    running.process.wait(60)
    installing.unlink()
    assert 'the run was cut off in the task "Install the packages"' in junit()[0]


def test_beside_upstream_the_cluster_is_the_one_that_upstream_uses(lab, gate, ansible, upstream):
    host = lab.join("w1")
    (ansible.home / ".kube").mkdir()
    shutil.copy(gate.kubeconfig, ansible.home / ".kube/config")
    inventory = re.sub("openshift_kubeconfig_path=.*", "", gate.inventory("w1", more="[workers]\nw1"))
    env = {**upstream, "KUBECONFIG": lab.kubeconfig("a-token-of-another-cluster")}
    plays = [{"import_playbook": OURS + name} for name in ("scaleup", "upgrade")]
    running = ansible.start(plays, inventory, env=env)
    running.wait_for_output("rebooting w1")
    host.reboot(down=0.3)
    run = running.finish()
    assert (run.rc, [report["passed"] for report in gate.reports()]) == (0, [True, True]), run


@pytest.mark.core
def test_the_steps_around_a_scaleup(lab, gate, ansible, junit):
    lab.join("w1")
    unnamed = {"nodegate_new_nodes": {"pattern": "w*", "count": 1}}
    steps = {"preflight": {}, "gate": unnamed, "diagnose": {"nodegate_nodes": "w1"}}
    steps.update(settle={}, budget={"nodegate_min_runs": 1})
    plays = [{"import_playbook": OURS + name, "vars": variables} for name, variables in steps.items()]
    run = ansible.playbook(plays, extra={"nodegate_stable_for": 0}, env={"KUBECONFIG": gate.kubeconfig})
    assert run.rc == 0, run
    reports = {report["kind"]: report for report in gate.reports()}
    assert list(reports["diagnostics"]["nodes"]) == ["w1"]
    assert "hosts" not in reports["diagnostics"]  # the controller is not the node
    assert {"dns", "network"} <= set(reports["operator_wait"]["operators"])
    assert reports["operator_wait"]["checks"]["pools"] is True
    assert reports["budget_info"]["joins"] == 1
    assert not any(junit())
    assert "does not read the variable" not in run.output


@pytest.fixture
def under_runner(ansible, tmp_path):
    """Runs our playbooks under the real ansible-runner. Gives its outcome, and what AWX takes as the artifacts."""
    runner = pytest.importorskip("ansible_runner")
    path = f"{ansible.program('ansible').parent}:{os.environ['PATH']}"

    def run(names, inventory, env=None, **variables):
        project = tmp_path / "runner/project"
        project.mkdir(parents=True)
        (project / "site.yml").write_text(json.dumps([{"import_playbook": OURS + name} for name in names]))
        outcome = runner.run(
            private_data_dir=str(project.parent),
            playbook="site.yml",
            inventory=inventory,
            extravars={"nodegate_stall_timeout": GIVE_UP_AFTER, "nodegate_stable_for": 0, **variables},
            envvars=ansible.environment({"ANSIBLE_CALLBACK_PLUGINS": None, "PATH": path, **(env or {})}),
            quiet=True,
        )
        (last,) = [event for event in outcome.events if event["event"] == "playbook_on_stats"]
        assert [path.name for path in project.iterdir()] == ["site.yml"]
        return outcome, last["event_data"]["artifact_data"]["nodegate"]

    return run


def test_ansible_runner_gets_the_result_of_a_cluster_that_does_not_settle(lab, gate, under_runner):
    lab.member("w1")
    lab.set_operator("dns", degraded="no pod answers {{ 7 * 7 }}")
    outcome, stats = under_runner(["gate", "settle"], gate.inventory("w1"))
    assert (outcome.rc, stats["passed"], stats["hosts"]["w1"]["passed"]) == (2, False, True), json.dumps(stats)
    assert "no pod answers {{ 7 * 7 }}" in stats["msg"]
    assert Path(outcome.config.artifact_dir) in Path(stats["report"]).parents
    assert Path(stats["report"], "report.json").is_file()


def test_ansible_runner_gets_the_cause_where_every_host_fails_in_upstreams_play(lab, gate, under_runner, upstream):
    lab.join("bad", pods={"sdn": crash_loop(MTU)})
    outcome, stats = under_runner(["scaleup"], gate.inventory("bad"), upstream)
    assert (outcome.rc, stats["passed"], stats["hosts"]["bad"]["code"]) == (2, False, "pod-crash-looping"), stats


def test_the_prow_step_runs_as_a_random_user_with_no_home(lab, gate, ansible, upstream, tmp_path):
    (script,) = re.findall(r"^```bash\n(.*?)^```", (CHECKOUT / "docs/ci.md").read_text(), re.M | re.S)
    shared, programs, passwd = tmp_path / "shared", tmp_path / "bin", tmp_path / "passwd"
    shared.mkdir()
    programs.mkdir()
    passwd.write_text("root:x:0:0::/root:/bin/sh\n")
    # The script adds its user to /etc/passwd, so it gets a copy of its own.
    as_stranger = 'mount --bind "$0" /etc/passwd; exec unshare --map-user=1000770000 --map-group=0 "$@"'
    wrapper = ["unshare", "-Urm", "sh", "-ec", as_stranger, passwd]
    if not processes.succeeds([*wrapper, "true"]):
        pytest.skip("this machine allows no user namespace")
    lab.join("rhel")
    old = lab.member("rhcos", labels={"node.openshift.io/os_id": "rhcos", "node-role.kubernetes.io/worker": ""})
    shutil.copy(gate.kubeconfig, shared / "kubeconfig")
    (shared / "ansible-hosts").write_text(gate.inventory("rhel"))
    (shared / "proxy-conf.sh").write_text("export FROM_PROXY_CONF=sourced")
    deleted = tmp_path / "deleted"
    listing = "echo machineset/ci-worker-a; echo machineset/ci-worker-rhel; echo machineset/ci-infra"
    (programs / "oc").write_text(
        f'#!/bin/sh\ncase $3 in get) {listing};; *) echo "$4 $FROM_PROXY_CONF" >>{deleted};; esac'
    )
    (programs / "oc").chmod(0o755)
    # All that is changed: no half minute of holding still.
    (tmp_path / "step.sh").write_text(script.replace("scaleup.settle ", "scaleup.settle -e nodegate_stable_for=0 "))
    checkout = upstream["OPENSHIFT_ANSIBLE_DIR"]
    checkout.chmod(0o555)
    unset = dict.fromkeys(("ANSIBLE_HOME", "ANSIBLE_REMOTE_TMP", "ANSIBLE_ASYNC_DIR", "USER", "LOGNAME"))
    own = {"HOME": checkout / "no-home", "SHARED_DIR": shared, "ARTIFACT_DIR": tmp_path / "artifacts"}
    environment = ansible.environment({**unset, **own})
    environment["PATH"] = f"{programs}:{ansible.program('ansible').parent}:{environment['PATH']}"
    log = tmp_path / "log"
    step = processes.spawn([*wrapper, "bash", tmp_path / "step.sh"], log, cwd=checkout, env=environment)
    try:
        until(lambda: step.poll() is not None or "waiting for" in log.read_text().partition("has settled")[2], 90)
        assert step.poll() is None, log.read_text()
        old.kill()
        lab.api.delete(f"{NODES}/rhcos")
        assert step.wait(60) == 0, log.read_text()
    finally:
        processes.kill(step)
    assert (deleted.read_text(), ":1000770000:" in passwd.read_text()) == ("machineset/ci-worker-a sourced\n", True)
    assert junit_failures(tmp_path / "artifacts") == [[], []]
