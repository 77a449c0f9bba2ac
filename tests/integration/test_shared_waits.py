"""Which hosts share one run of a job, and what a host is told that shares none."""

import contextlib
from pathlib import Path

import pytest

from tests.lab import processes
from tests.support.endings import junit_failures
from tests.support.upstream import stand_in

from .helpers import GIVE_UP_AFTER, play

GATE, PREFLIGHT = "nodegate.scaleup.gate", "nodegate.scaleup.preflight"


def failures(run):
    return {event["host"]: event["result"]["msg"] for event in run.events if event["status"] == "failed"}


@pytest.mark.core
def test_the_role_shares_a_wait_only_on_one_connection_and_a_bad_host_fails_alone(lab, gate, ansible, tmp_path):
    hosts = {name: lab.join(name) for name in ("w1", "w2", "environment", "defaults", "bastion", "twin", "address")}
    inventory = gate.inventory(
        "w1",
        "w2",
        "environment config=/no/other-cluster",
        "defaults context=nowhere",
        "bastion nodegate_delegate_to=jump",
        "one ansible_nodename=twin nodegate_node_addresses=192.0.2.1",
        "two ansible_nodename=twin nodegate_node_addresses=192.0.2.2",
        "address nodegate_node_addresses=\"[{'no': 'address'}]\"",
        more="nodegate_timout=5s\n[jumps]\njump",
    ).replace("openshift_kubeconfig_path=", "unused=")
    keywords = {
        "environment": {"K8S_AUTH_KUBECONFIG": f"{{{{ config | default('{gate.kubeconfig}') }}}}"},
        "module_defaults": {"group/nodegate.scaleup.cluster": {"context": "{{ context | default(omit) }}"}},
    }
    run = ansible.playbook([play(hosts="new_workers", roles=[GATE], **keywords)], inventory, args=["--forks", "3"])
    assert run.failed_hosts == {"environment", "defaults", "bastion", "one", "two", "address"}, run
    assert {name for name, host in hosts.items() if "client_csr_approved" in host.times} == {"w1", "w2"}
    (report,) = gate.reports()
    assert sorted(report["nodes"]) == ["w1", "w2"]
    said = failures(run)
    assert "/no/other-cluster does not exist" in said["environment"]
    assert "nowhere" in said["defaults"]
    assert said["one"].startswith("node-name-duplicate: one, two would all join as twin")
    assert "addresses of address" in said["address"]
    assert " ".join(run.output.split()).count("nodegate_timout; the nearest name is nodegate_timeout") == 1
    assert run.output.count("does not read the variable") == 1
    in_junit = {message for file in junit_failures(ansible.workdir / "nodegate-reports") for message in file}
    assert {said["environment"], said["one"], said["address"]} <= in_junit
    stats = run.custom_stats["nodegate"]
    assert (stats["passed"], stats["hosts"]["w1"]["passed"], stats["hosts"]["two"]["passed"]) == (False, True, False)


@pytest.mark.parametrize(
    ("odd_one", "waits_in"),
    [pytest.param("", "Wait in one fork", marks=pytest.mark.core), ("nodegate_timeout=100", "Approve the")],
)
def test_the_playbook_waits_in_one_fork_where_all_hosts_are_alike(lab, gate, ansible, odd_one, waits_in):
    lab.member("w1")
    lab.member("w2")
    lab.member("bad", ready_after=None)
    inventory = gate.inventory("w1", "w2", f"bad nodegate_node_name=bad {odd_one}")
    run = ansible.playbook(GATE, inventory, {"nodegate_stall_timeout": GIVE_UP_AFTER}, ["--forks", "1"])
    assert run.failed_hosts == {"bad"}, run
    assert [sorted(report["nodes"]) for report in gate.reports()] == (
        [["w1", "w2"], ["bad"]] if odd_one else [["bad", "w1", "w2"]]
    )
    tasks = run.output.split("TASK [")[1:]
    assert [task[: len(waits_in)] for task in tasks if "] waiting for " in task] == [waits_in], run


@pytest.mark.core
def test_the_drop_in_shares_a_wait_only_on_one_connection(lab, gate, ansible, tmp_path):
    hosts = {name: lab.join(name) for name in ("w1", "w2", "other", "twin")}
    inventory = gate.inventory(
        "w1",
        "w2",
        "other ansible_nodename=other stand_in_environment=\"{'K8S_AUTH_CONTEXT': 'nowhere'}\"",
        "one ansible_nodename=twin",
        "two ansible_nodename=twin",
    )
    extra = {"openshift_ansible_dir": stand_in(tmp_path / "upstream")}
    playbook = Path(ansible.collections_path, "ansible_collections/nodegate/scaleup/playbooks/dropin/scaleup.yml")
    run = ansible.playbook(playbook, inventory, extra, args=["--forks", "2"])
    assert run.failed_hosts == {"other", "one", "two"}, run
    assert {name for name, host in hosts.items() if "client_csr_approved" in host.times} == {"w1", "w2"}
    assert [sorted(report["nodes"]) for report in gate.reports()] == [["w1", "w2"]]


@pytest.mark.core
@pytest.mark.parametrize("how", ["import_role", "include_role"])
def test_run_once_on_the_gate_is_refused(lab, gate, ansible, how):
    lab.member("w1")
    task = {f"ansible.builtin.{how}": {"name": GATE}, "run_once": True}
    run = ansible.playbook([play(task, hosts="new_workers")], gate.inventory("w1", "absent"))
    assert (run.rc, "would hand the verdict on w1 to absent" in failures(run)["w1"]) == (2, True), run


def test_a_host_of_a_later_batch_cannot_pass_on_its_namesakes_node(lab, gate, ansible):
    lab.member("w1")
    inventory = gate.inventory("w1", "absent ansible_nodename=w1")
    run = ansible.playbook([play(hosts="new_workers", roles=[GATE], serial=1)], inventory)
    assert (run.failed_hosts, failures(run)["absent"].startswith("node-name-duplicate")) == ({"absent"}, True), run


@pytest.mark.core
def test_the_preflight_asks_each_hosts_cluster(lab, gate, ansible):
    elsewhere = lab.kubeconfig("not-a-token-of-this-cluster")
    inventory = gate.inventory("w1", "w2", f"other ansible_nodename=w1 nodegate_kubeconfig={elsewhere}")
    run = ansible.playbook([play(hosts="new_workers", roles=[PREFLIGHT])], inventory)
    assert run.failed_hosts == {"other"}, run
    asked = {event["host"]: event["result"] for event in run.events if event["action"].endswith("host_gate")}
    assert (asked["w2"]["passed"], sorted(asked["w2"]["boot_ids"])) == (True, ["w1", "w2"])
    failed = [file for file in junit_failures(ansible.workdir / "nodegate-reports") if file]
    assert (len(failed), "401" in failures(run)["other"], failures(run)["other"] in failed[0]) == (1, True, True)


def test_the_preflight_sees_all_names_where_hosts_do_not_run_in_step(gate, ansible):
    plays = [play(hosts="new_workers", roles=[PREFLIGHT], strategy="free")]
    run = ansible.playbook(plays, gate.inventory("w1", "twin ansible_nodename=w1"))
    assert [message.partition(":")[0] for message in failures(run).values()] == ["node-name-duplicate"] * 2, run


def test_the_verdict_stands_when_the_temporary_folder_fills_up(lab, gate, ansible, tmp_path):
    small = tmp_path / "small"
    small.mkdir()
    wrapper = ["unshare", "-Urm", "sh", "-ec", 'mount -t tmpfs -o size=1m small "$0"; exec "$@"', small]
    if not processes.succeeds([*wrapper, "true"]):
        pytest.skip("this machine allows no mount namespace")
    names = ("w1", "w2", "w3")
    plays = [play(hosts="new_workers", roles=[GATE])]
    running = ansible.start(plays, gate.inventory(*names), env={"ANSIBLE_LOCAL_TEMP": small}, wrapper=wrapper)
    running.wait_for_output("waiting for")
    filler = Path(f"/proc/{running.process.pid}/root{small}/filler")
    with contextlib.suppress(OSError):
        filler.write_bytes(bytes(2 << 20))
    assert 0 < filler.stat().st_size < 1 << 20
    for name in names:
        lab.join(name)
    run = running.finish()
    assert (run.rc, len(gate.reports())) == (0, 1), run
