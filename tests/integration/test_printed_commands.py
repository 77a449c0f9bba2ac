"""Each command that we print is run in the state in which it was printed, and does what its sentence says."""

import json
import re
from pathlib import Path

from tests.lab.api import NODES
from tests.lab.pods import crash_loop, image_pull_failure
from tests.support.endings import closing, next_command
from tests.support.upstream import stand_in

from .helpers import GIVE_UP_AFTER, MTU, play

GATE, SCALEUP, UPGRADE = (f"nodegate.scaleup.{name}" for name in ("gate", "scaleup", "upgrade"))


def paste(ansible, run, env=None):
    _, playbook, *args = next_command(run)
    return ansible.playbook(playbook, args=args, env=env)


def test_after_new_nodes_the_command_gates_who_has_joined_and_lets_in_the_late_host(lab, gate, ansible):
    lab.join("iso-1")
    given = {"nodegate_new_nodes": {"pattern": "iso-*", "count": 2}, "nodegate_stable_for": 0}
    budget = ansible.workdir / "budget.yml"
    budget.write_text(f"nodegate_timeout: {GIVE_UP_AFTER}")
    env = {"KUBECONFIG": gate.kubeconfig}
    first = ansible.playbook(GATE, args=["-e", json.dumps(given), "-e", f"@{budget}"], env=env)
    assert "It names iso-1, and lowers the count" in " ".join(closing(first)), first
    lab.join("iso-2")
    budget.write_text("nodegate_timeout: 60")
    second = paste(ansible, first, env)
    assert (second.rc, sorted(gate.reports()[-1]["nodes"])) == (0, ["iso-1", "iso-2"]), second


def test_resume_takes_a_node_for_its_own_host_and_never_for_a_namesake(lab, gate, ansible, tmp_path):
    """The hosts are this machine, which tells its real boot ID. Only the Node w1 reports that boot."""
    own, _ = lab.member("w1"), lab.member("w2")
    own.boot_id = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    lab.api.patch(f"{NODES}/w1/status", {"status": {"nodeInfo": {"bootID": own.boot_id}}})
    installs, inventory = tmp_path / "installs", tmp_path / "hosts"
    env = {"OPENSHIFT_ANSIBLE_DIR": stand_in(tmp_path / "openshift-ansible")}
    more = f"ansible_connection=local\nnodegate_preflight_checks=names\nstand_in_install='touch {installs}'"
    inventory.write_text(gate.inventory("w1", "w2", more=more))
    first = ansible.playbook(SCALEUP, inventory, env=env)
    assert "this host has joined already, as the Node w1" in first.output, first

    second = paste(ansible, first, env)
    assert "nodegate_resume=true" in next_command(first)
    assert (second.rc, "the Node w2 is alive and is another machine" in second.output) == (2, True), second
    assert ("joined already, as" in second.output, gate.reports(), installs.exists()) == (False, [], False)


def test_an_upgrade_goes_on_without_draining_again_a_worker_that_is_done(lab, gate, ansible, tmp_path):
    hosts, inventory = {name: lab.member(name) for name in ("w1", "w2")}, tmp_path / "hosts"
    env = {"OPENSHIFT_ANSIBLE_DIR": stand_in(tmp_path / "openshift-ansible")}

    def upgrade(name, *command):
        running = ansible.start(command[0], args=command[1:], env=env)
        running.wait_for_output(f"rebooting {name}")
        hosts[name].reboot(down=0.3)
        return running.finish()

    never_reboots = "w2 ansible_nodename=w2 nodegate_stall_timeout=1"
    inventory.write_text(gate.inventory("w1", never_reboots, group="workers"))
    first = upgrade("w1", UPGRADE, "-i", inventory)
    assert first.failed_hosts == {"w2"}, first
    inventory.write_text(gate.inventory("w1", "w2", group="workers"))
    second = upgrade("w2", *next_command(first)[1:])
    assert (second.rc, "rebooting w1" in second.output) == (0, False), second


def test_a_variable_that_was_given_to_one_role_or_playbook_alone_acts_or_is_refused(lab, gate, ansible):
    boot = lab.member("w1").boot_id
    env = {"KUBECONFIG": gate.kubeconfig}
    for given, words in {
        "nodegate_nodes=w1, w2": "Ansible cuts -e nodegate_nodes at a space",
        "nodegate_nodes=w1 nodegate_baseline=x": "nodegate_baseline would have no effect on the playbook gate",
        f"nodegate_nodes=w1 nodegate_previous_boot_id={boot} nodegate_stall_timeout=1": "node-not-rebooted",
    }.items():
        run = ansible.playbook(GATE, args=["-e", given], env=env)
        assert (run.rc, words in " ".join(closing(run))) == (2, True), run
    include = {"ansible.builtin.include_role": {"name": GATE}, "vars": {"nodegate_nodes_gone": "w1"}}
    rescued = {"block": [include], "rescue": [{"ansible.builtin.debug": {"msg": "refused"}}]}
    plays = [play(rescued, hosts="a"), play(hosts="b", roles=[{"role": GATE, "vars": {"nodegate_source": "x"}}])]
    run = ansible.playbook(plays, "a\nb", env=env)
    for name in ("nodes_gone", "source"):
        assert f"nodegate_{name} would have no effect on the role gate" in run.output, run


def test_the_commands_in_the_advice_run_on_the_cluster_that_they_are_about(lab, gate, oc):
    lab.member("crashing", pods={"sdn": crash_loop(MTU)})
    lab.member("pulling", pods={"sdn": image_pull_failure("unauthorized")})
    lab.member("no-cni", ready_after=None)
    lab.member("cordoned")
    lab.api.patch(f"{NODES}/cordoned", {"spec": {"unschedulable": True}})
    lab.file_csr("unapproved")
    lab.set_operator("dns", degraded="no pod answers")
    nodes = "crashing,pulling,no-cni,cordoned,unapproved"
    require = [{"name": "never", "query": "`false`"}]
    findings = gate("readiness_info", nodes=nodes, operators="dns,absent", require=require)["findings"]
    commands = {
        found[0]: finding["code"]
        for finding in findings
        if (found := re.search(r"\b(oc|kubectl) [a-z].*", finding["hint"]))
    }
    assert {"pod-crash-looping", "image-pull-failing", "node-cordoned", "operator-degraded"} <= set(commands.values())
    outcomes = {command: oc(command) for command in commands}
    assert {command: done.stderr for command, done in outcomes.items() if done.returncode or not done.stdout} == {}
    assert any(MTU in outcomes[command].stdout for command in commands if commands[command] == "pod-crash-looping")
    assert not lab.api.get(f"{NODES}/cordoned")["spec"].get("unschedulable")
