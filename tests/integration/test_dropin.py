import os
import shutil
import socket
import time
from pathlib import Path

import pytest
import yaml

from plugins.module_utils._model.objects import parse_time
from tests.collection import CHECKOUT
from tests.lab import tools
from tests.lab.api import LEASES, NODES
from tests.lab.pods import crash_loop
from tests.lab.sshd import Sshd
from tests.support.endings import closing, next_command
from tests.support.upstream import from_approval_on, stand_in

from .helpers import GIVE_UP_AFTER, MTU, play

SCALEUP, UPGRADE = "nodegate.scaleup.scaleup", "nodegate.scaleup.upgrade"


@pytest.fixture
def checkout(tmp_path):
    return stand_in(tmp_path / "openshift-ansible")


@pytest.fixture
def on_path(ansible):
    return {
        "ANSIBLE_ACTION_PLUGINS": Path(
            ansible.collections_path, "ansible_collections/nodegate/scaleup/playbooks/dropin/action_plugins"
        )
    }


def approvals(run):
    return {event["host"]: event["result"] for event in run.events if event["action"] == "oc_csr_approve"}


@pytest.mark.core
def test_a_failure_prints_the_true_cause_before_upstreams_message(lab, gate, ansible, checkout, on_path, tmp_path):
    lab.join("w1")
    lab.join("bad", pods={"sdn": crash_loop(MTU)})
    if reason := Sshd.unavailable():
        pytest.skip(reason)
    with Sshd(tmp_path / "sshd") as sshd:
        bad = f"bad ansible_nodename=bad {sshd.inventory_vars}"
        inventory = gate.inventory("w1", bad, more=f"nodegate_stall_timeout={GIVE_UP_AFTER}")
        run = ansible.playbook(checkout / "playbooks/scaleup.yml", inventory, env=on_path)
    assert run.failed_hosts == {"bad"}, run
    (report,) = gate.reports()
    order = ["Failed: bad\n  pod-crash-looping", "What to do", f"Report: {report['report']['page']}", "stand-in's own"]
    assert sorted(order, key=run.output.index) == order
    assert Path(report["report"]["bundle"], "hosts/bad/hostname").read_text() == f"{socket.gethostname()}\n"
    passed = approvals(run)["w1"]
    assert (passed["rc"], len(passed["client_approve_results"]), len(passed["server_approve_results"])) == (0, 1, 1)


@pytest.mark.parametrize("forks", [8, 3])
def test_many_hosts_give_one_report_however_many_forks(lab, gate, ansible, checkout, on_path, forks):
    names = [f"w{number}" for number in range(8)]
    for name in names:
        lab.join(name)
    started = time.time()
    run = ansible.playbook(
        checkout / "playbooks/scaleup.yml", gate.inventory(*names), args=["-f", str(forks)], env=on_path
    )
    assert run.rc == 0, run
    (report,) = gate.reports()
    # The install is what lies between the playbook's start and the gate's.
    assert 0 < report["install_seconds"] < parse_time(report["started_at"]) + 1.1 - started
    assert run.output.count("[nodegate] the install took") == 1
    assert "after an install of" in Path(report["report"]["path"], "summary.md").read_text()
    assert sorted(report["nodes"]) == sorted(approvals(run)) == sorted(names)


@pytest.mark.core
def test_one_variable_switches_back_to_upstreams_module(gate, ansible, checkout, on_path):
    run = ansible.playbook(
        checkout / "playbooks/scaleup.yml", gate.inventory("w1"), {"nodegate_dropin": "false"}, env=on_path
    )
    assert approvals(run)["w1"]["ran"] == "the role's own module", run


def test_a_failed_result_that_is_registered_is_whole(gate, ansible, on_path):
    args = {"kubeconfig": gate.kubeconfig, "nodename": "w1"}
    task = {"oc_csr_approve": args, "delegate_to": "localhost", "register": "approval"}
    inventory = gate.inventory("w1", more="nodegate_timeout=1\nnodegate_host_diagnostics=false")
    result = ansible.playbook([play(task, hosts="new_workers")], inventory, env=on_path).result
    assert {"rc", "state", "oc_describe_csr", "client_approve_results", "csrs", "operators", "elapsed"} <= set(result)
    assert (result["nodes"]["w1"]["ready"], bool(result["findings"][0]["hint"])) == (False, True)


def test_our_other_playbooks_do_not_switch_the_drop_in_on(lab, gate, ansible, checkout):
    lab.member("w0")
    plays = [
        {"import_playbook": "nodegate.scaleup.audit"},
        {"import_playbook": str(checkout / "playbooks/scaleup.yml")},
    ]
    assert approvals(ansible.playbook(plays, gate.inventory("w1")))["w1"]["ran"] == "the role's own module"


def test_a_wrong_checkout_stops_the_scaleup(gate, ansible):
    run = ansible.playbook(SCALEUP, gate.inventory("w1"))
    assert (run.rc, "-e openshift_ansible_dir=PATH" in run.output) == (2, True), run


@pytest.mark.parametrize("hook_in", ["inventory", "extra"])
def test_upgrade_keeps_the_users_hook_and_waits_for_the_new_boot(lab, gate, ansible, checkout, tmp_path, hook_in):
    host, csr = lab.member("w1"), lab.file_csr("w1")
    (tmp_path / "hook.yml").write_text("- debug: {msg: the user's hook ran}")
    hook = {"openshift_node_post_upgrade_hook": tmp_path / "hook.yml"}
    more = "".join(f"{key}={value}" for key, value in hook.items()) * (hook_in == "inventory")
    extra = {"openshift_ansible_dir": "../openshift-ansible", **(hook if hook_in == "extra" else {})}
    as_text = ["-e", "nodegate_skip_checks=[]"]
    running = ansible.start(UPGRADE, gate.inventory("w1", group="workers", more=more), extra, as_text)
    running.wait_for_output("w1: kubelet serving")
    assert "w1: Ready" not in running.output
    host.reboot(down=0.3)
    run = running.finish()
    assert (run.rc, run.output.count("the user's hook ran"), lab.is_approved(csr)) == (0, 1, False), run
    assert [report["passed"] for report in gate.reports()] == [True] * (1 + (hook_in == "extra"))


# Gathered facts would give every host this machine's name.
NO_FACTS = play({"ansible.builtin.set_fact": {"distribution": "lab", "cacheable": True}}, hosts="new_workers")


def real_tasks(ansible, tmp_path):
    """The environment for upstream's own scaleup.yml, with its own checks and its tasks from the approval on."""
    if not os.environ.get("OPENSHIFT_ANSIBLE_DIR"):
        pytest.skip("OPENSHIFT_ANSIBLE_DIR names no checkout")
    real = Path(os.environ["OPENSHIFT_ANSIBLE_DIR"])
    checkout = from_approval_on(real, tmp_path / "real")
    shutil.copy(real / "playbooks/scaleup.yml", checkout / "playbooks")
    return {
        "ANSIBLE_COLLECTIONS_PATH": f"{ansible.collections_path}:{os.environ.get('UPSTREAM_COLLECTIONS', '')}",
        "PATH": f"{tools.oc().parent}:{os.environ['PATH']}",
        "ANSIBLE_GATHERING": "explicit",
        "OPENSHIFT_ANSIBLE_DIR": checkout,
    }


def test_the_real_tasks_find_the_node_ready_at_their_first_try_and_can_be_resumed(lab, gate, ansible, tmp_path):
    env = real_tasks(ansible, tmp_path)
    lab.member("old")  # upstream waits for a first Node
    # Its connection is local, so the host tells this machine's boot.
    lab.join("w1", ready_after=3, pods_after=4).boot_id = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    lab.join("bad", pods={"sdn": crash_loop(MTU)})
    # Upstream's own tasks need more rights than ours.
    more = f"ansible_connection=local\nopenshift_kubeconfig_path={lab.kubeconfig()}"
    more += f"\nnodegate_stall_timeout={GIVE_UP_AFTER}"

    def scale_up(*hosts, **extra):
        run = ansible.playbook(
            [NO_FACTS, {"import_playbook": SCALEUP}], gate.inventory(*hosts, more=more), extra, env=env
        )
        waits = [each for each in run.events if each["task"] == "Wait for node to report ready"]
        return run, [(each["host"], each["result"]["attempts"]) for each in waits if each["status"] == "ok"]

    run, waits = scale_up("w1", "bad")
    assert (run.failed_hosts, waits) == ({"bad"}, [("w1", 1)]), run
    assert run.output.index("bad: pod-crash-looping: ") < run.output.index("Failed to approve node-boot")
    assert closing(run)[1] == "Failed: bad"
    lab.join("w2")
    run, waits = scale_up("w1", "w2", nodegate_resume=True)
    assert (run.rc, waits, closing(run)[0]) == (0, [("w2", 1)], f"{SCALEUP}: 2 passed"), run


@pytest.mark.parametrize("upstream", ["stand-in", "real"])
def test_a_dead_worker_is_replaced_by_the_printed_command(lab, gate, ansible, checkout, tmp_path, upstream):
    env = {"OPENSHIFT_ANSIBLE_DIR": checkout}
    if upstream == "real":
        env = real_tasks(ansible, tmp_path)
    lab.member("old")
    lab.member("w1").kill()
    lab.api.patch(f"{NODES}/w1/status", {"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}})
    lab.api.patch(f"{LEASES}/w1", {"spec": {"renewTime": "2020-01-01T00:00:00.000000Z"}})
    dead, inventory = lab.api.get(f"{NODES}/w1")["metadata"]["uid"], tmp_path / "hosts"
    settings = "ansible_connection=local\nnodegate_preflight_checks=permissions,names,operators"
    inventory.write_text(gate.inventory("w1", more=settings))
    plays = [NO_FACTS, {"import_playbook": SCALEUP}]
    first = ansible.playbook(plays, inventory, env=env)
    assert (first.rc, "node-dead: the Node w1 is dead" in first.output) == (2, True), first

    _, playbook, *args = next_command(first)
    assert args[-2:] == ["-e", "nodegate_replace=true"]
    if upstream == "stand-in":
        without_the_right = ansible.playbook(playbook, args=args, env=env)
        assert "may not delete nodes, which nodegate_replace needs" in without_the_right.output, without_the_right
        roles = [yaml.safe_load((CHECKOUT / f"rbac/{name}.yml").read_text()) for name in ("gate", "hold")]
        kubeconfig = lab.kubeconfig(lab.user("replacer", [rule for role in roles for rule in role["rules"]]))
    else:
        kubeconfig = lab.kubeconfig()  # upstream's own tasks need more rights than ours
    inventory.write_text(gate.inventory("w1", more=f"{settings}\nopenshift_kubeconfig_path={kubeconfig}"))
    running = ansible.start(playbook, args=args, env=env)
    running.wait_for_output("deleted the dead Node w1")
    lab.join("w1")
    run = running.finish()
    assert (run.rc, lab.api.get(f"{NODES}/w1")["metadata"]["uid"] != dead) == (0, True), run
    (copy,) = ansible.workdir.glob("nodegate-reports/*/deleted/w1.yaml")
    assert f"uid: {dead}" in copy.read_text()
    if upstream == "real":
        ran = {each["task"]: each["status"] for each in run.events}
        assert (ran["Get cluster nodes"], ran["Wait for node to report ready"]) == ("ok", "ok")
