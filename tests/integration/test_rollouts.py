"""The gate beside a machine config operator that rolls a change out. The operator and the hosts are simulated."""

import os

import pytest

from tests.lab import openshift, tools
from tests.lab.access import ensure_namespace
from tests.lab.api import NODES, ignoring
from tests.lab.flavours import MASTER_ROLE, WORKER_ROLE
from tests.lab.machine_config import MachineConfigOperator
from tests.lab.waiting import in_parallel
from tests.support import pools, rollouts, upstream_upgrade
from tests.support.upstream import stand_in

OLD, NEW = openshift.rendered_config("worker"), "rendered-worker-2"
CHECKOUT = os.environ.get("OPENSHIFT_ANSIBLE_DIR")


@pytest.fixture
def operator(lab):
    master = lab.member("master-0", labels={MASTER_ROLE: "", WORKER_ROLE: None})
    return MachineConfigOperator(master, down=0.3, ready_after=0.3)


@pytest.fixture
def protected(lab):
    """The labels of the pods in the namespace `shop` that a PodDisruptionBudget lets nobody evict."""
    budgets = f"/apis/policy/{'v1' if lab.minor >= 21 else 'v1beta1'}/namespaces/shop/poddisruptionbudgets"
    labels = {"app": "db"}
    ensure_namespace(lab.api, "shop")
    lab.api.post(
        budgets, {"metadata": {"name": "db"}, "spec": {"maxUnavailable": 0, "selector": {"matchLabels": labels}}}
    )
    yield labels
    with ignoring(404):
        lab.api.delete(f"{budgets}/db")


def node(lab, name):
    return lab.api.get(f"{NODES}/{name}")


def finding(result, code):
    found = [each for each in result["findings"] if each["code"] == code]
    assert found, result["findings"]
    return found[0]


def test_nodes_that_queue_pass_once_the_last_has_its_config_and_its_image(lab, gate, operator):
    hosts = in_parallel(lab.member, ["w1", "w2", "w3"])
    boots = {host.boot_id for host in hosts}
    operator.roll_out(NEW, image="registry.lab.test/os:2")
    result = gate.without_ansible(nodes=[host.name for host in hosts], timeout=90)
    assert result["passed"], result["msg"]
    for host in hosts:
        found = node(lab, host.name)
        assert (pools.current(found), pools.is_queued(found)) == ((NEW, "registry.lab.test/os:2"), False)
        assert found["status"]["nodeInfo"]["bootID"] not in boots


def test_a_stuck_pool_names_the_node_that_holds_it(lab, gate, operator):
    _, holder = in_parallel(lab.member, ["w1", "holder"])
    holder.set_ready(False)
    operator.roll_out(image="registry.lab.test/os:2")  # With layering, the taint is the only sign.
    result = gate.without_ansible(nodes=["w1"], stall_timeout=2)
    assert (result["ended_by"], result["nodes"]["w1"]["checks"]["machine_config"]) == ("stalled", False), result
    assert "holder" in finding(result, "machine-config-pending")["message"]
    assert "holder" in result["msg"].splitlines()[0]


def test_a_disruption_budget_that_blocks_the_drain_is_named(lab, gate, operator, protected):
    host = lab.member("w1")
    host.run_pod("shop", "db-0", labels=protected)
    host.run_pod("shop", "web-0")
    operator.roll_out(NEW)
    lab.until(lambda: any(rollouts.REFUSAL in line for line in operator.log), what="a refused eviction")
    result = gate.without_ansible(nodes=["w1"], stall_timeout=2)
    assert (result["ended_by"], result["findings"][0]["code"]) == ("stalled", "drain-blocked"), result["msg"]
    assert "db-0" in result["msg"]
    assert "disruption budget" in result["msg"]
    assert "web-0" not in result["msg"]


def held_pool(lab, operator):
    """The cluster is upgraded, and the pool waits for rhel2, which stays NotReady until the playbook reaches it."""
    hosts = in_parallel(lab.member, ["rhel1", "rhel2"])
    hosts[1].set_ready(False)
    operator.roll_out(NEW)
    assert [pools.is_queued(node(lab, host.name)) for host in hosts] == [True, True]
    return hosts


def assert_both_upgraded(run, gate):
    assert run.rc == 0, run
    reports = gate.reports()
    assert [(list(report["nodes"]), report["passed"]) for report in reports] == [(["rhel1"], True), (["rhel2"], True)]
    assert [notice for notice in reports[0]["notices"] if NEW in notice], reports[0]["notices"]


def test_an_upgrade_in_mid_rollout_reaches_the_node_that_holds_the_pool(lab, gate, ansible, operator, tmp_path):
    hosts = held_pool(lab, operator)
    extra = {"openshift_ansible_dir": stand_in(tmp_path / "openshift-ansible")}
    running = ansible.start("nodegate.scaleup.upgrade", gate.inventory("rhel1", "rhel2", group="workers"), extra)
    for host in hosts:
        running.wait_for_output(f"rebooting {host.name}")
        host.reboot(down=0.3)
    assert_both_upgraded(running.finish(), gate)


@pytest.mark.skipif(not CHECKOUT, reason="OPENSHIFT_ANSIBLE_DIR names no checkout")
def test_the_real_upgrade_in_mid_rollout(lab, gate, ansible, operator, tmp_path):
    """tests/support/upstream_upgrade.py says which of its tasks are stood in for."""
    openshift.create_for_upgrades(lab.api, OLD, NEW)
    hosts = held_pool(lab, operator)
    hosts[0].run_pod("shop", "web-0")
    checkout = upstream_upgrade.without_hosts(CHECKOUT, tmp_path / "real", booted=tmp_path)
    # Upstream's own tasks need more rights than ours.
    extra = {"openshift_ansible_dir": checkout, "openshift_kubeconfig_path": lab.kubeconfig(), **upstream_upgrade.FACTS}
    path = f"{tools.conda_bin('oc', 'openshift-cli')}{os.pathsep}{os.environ['PATH']}"
    inventory = gate.inventory("rhel1", "rhel2", group="workers", more="ansible_ssh_executable=/bin/false")
    env = {"PATH": path, "ANSIBLE_GATHERING": "explicit"}
    running = ansible.start("nodegate.scaleup.upgrade", inventory, extra, env=env, timeout=300)
    for host in hosts:
        running.wait_for_output(f"rebooting {host.name}", timeout=180)
        assert node(lab, host.name)["spec"]["unschedulable"]
        host.reboot(down=0.3)
        (tmp_path / host.name).touch()
    assert_both_upgraded(running.finish(), gate)
    assert lab.api.items("/api/v1/namespaces/shop/pods") == []
    lab.until(lambda: all(pools.current(node(lab, host.name))[0] == NEW for host in hosts), 60, "the pool to finish")
