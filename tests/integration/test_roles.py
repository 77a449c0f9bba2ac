import codecs

import pytest

from tests.lab.api import LEASES, NODES
from tests.lab.pods import crash_loop
from tests.support.endings import closing
from tests.support.results import codes

from .helpers import GIVE_UP_AFTER, MTU, play

GATE = "nodegate.scaleup.gate"
SHOW = {"ansible.builtin.debug": {"var": "nodegate_result"}}


def results(run):
    return {
        each["host"]: each["result"]["nodegate_result"] for each in run.events if "nodegate_result" in each["result"]
    }


@pytest.mark.core
def test_one_wait_in_which_only_the_broken_host_fails(lab, gate, ansible):
    hostile = MTU + " {{ 7 * 7 }} {% raw \x1b[2J\x07"
    lab.join("w1")
    lab.join("w2")
    lab.join("bad", pods={"sdn": crash_loop(hostile)})
    inventory = gate.inventory("w1", "w2", "bad", more=f"ansible_become=true\nnodegate_stall_timeout={GIVE_UP_AFTER}")
    block = {"block": [{"ansible.builtin.import_role": {"name": GATE}}], "always": [SHOW]}
    run = ansible.playbook([play(block, hosts="new_workers")], inventory, args=["--forks", "2"])
    assert run.failed_hosts == {"bad"}, run
    assert len(gate.reports()) == 1
    own = results(run)
    assert {host: (each["passed"], list(each["nodes"])) for host, each in own.items()} == {
        "w1": (True, ["w1"]), "w2": (True, ["w2"]), "bad": (False, ["bad"]),
    }  # fmt: skip
    assert "too small {{ 7 * 7 }} {% raw" in own["bad"]["msg"]
    assert "\x1b" not in run.output
    assert any(gap.startswith("host of bad: unreachable") for gap in own["bad"]["report"]["missing"])


@pytest.mark.core
@pytest.mark.parametrize(
    ("keywords", "args", "runs", "gated"),
    [({"serial": 2}, [], 2, 3), ({}, ["--limit", "w1,bad"], 1, 2), ({"strategy": "free"}, [], 3, 3)],
    ids=["serial", "limit", "free"],
)
def test_serial_limit_and_free(lab, gate, ansible, keywords, args, runs, gated):
    hosts = [lab.join("w1"), lab.join("bad", ready_after=None), lab.join("w2")]
    more = f"nodegate_stall_timeout={GIVE_UP_AFTER}\nnodegate_host_diagnostics=false"
    inventory = gate.inventory("w1", "bad", "w2", more=more)
    run = ansible.playbook([play(hosts="new_workers", roles=[GATE], **keywords)], inventory, args=args)
    assert (run.failed_hosts, len(gate.reports())) == ({"bad"}, runs), run
    assert sum("registered" in host.times for host in hosts) == gated


def test_a_host_that_when_skips_is_not_approved_and_a_bad_name_fails_alone(lab, gate, ansible):
    skipped, _ = lab.join("w1.test"), lab.join("w2.test")
    role = {"role": GATE, "nodegate_node_name": "{{ inventory_hostname }}.test", "when": "inventory_hostname != 'w1'"}
    run = ansible.playbook([play(hosts="new_workers", roles=[role])], gate.inventory("w1", "w2", "no_good"))
    assert (run.failed_hosts, "not a valid node name" in run.output) == ({"no_good"}, True), run
    assert "client_csr_approved" not in skipped.times


@pytest.mark.core
def test_the_playbook_takes_an_inventory_as_windows_saves_it(lab, gate, ansible, tmp_path):
    lab.join("w1")
    lab.join("unreachable")
    text = gate.inventory("w1", "unreachable x=1", group="joiners")
    (tmp_path / "hosts").write_bytes(codecs.BOM_UTF8 + text.replace("\n", "  \r\n").encode())
    run = ansible.playbook(GATE, tmp_path / "hosts", {"nodegate_hosts": "joiners"})
    assert run.rc == 0, run
    assert {name: node["ready"] for name, node in gate.reports()[0]["nodes"].items()} == {
        "w1": True,
        "unreachable": True,
    }
    assert [event["host"] for event in run.events if event["action"].endswith("raw")] == ["unreachable"]


def test_the_playbook_refuses_an_inventory_without_its_hosts(gate, ansible):
    run = ansible.playbook(GATE, gate.inventory("w1", group="typo"))
    assert (run.rc, "No host matches new_workers" in run.output) == (2, True)


def test_the_playbook_gates_a_selector_with_no_inventory(lab, gate, ansible):
    lab.member("w1", labels={"pool": "a"})
    extra = {"nodegate_kubeconfig": gate.kubeconfig, "nodegate_selector": "pool=a", "nodegate_stable_for": 0}
    run = ansible.playbook(GATE, extra={**extra, "nodegate_count": 2, "nodegate_timeout": GIVE_UP_AFTER})
    assert (run.rc, closing(run)[1], closing(run)[2][:25]) == (2, "Failed: the cluster", "too-few-nodes: 1 of the 2"), (
        run
    )
    assert run.output.count("TASK [") <= 8


def test_the_role_in_check_mode_fails_nobody(lab, gate, ansible):
    csr = lab.file_csr("w1")
    run = ansible.playbook(GATE, gate.inventory("w1"), args=["--check"])
    assert (run.rc, run.stats["w1"]["changed"], lab.is_approved(csr)) == (0, 1, False), run


def test_pinned_addresses_bind_the_serving_csr(lab, gate, ansible):
    lab.join("w1")
    more = f"nodegate_node_addresses=192.0.2.254\nnodegate_stall_timeout={GIVE_UP_AFTER}"
    inventory = gate.inventory("w1", more=more)
    assert ansible.playbook(GATE, inventory).failed_hosts == {"w1"}
    assert codes(gate.reports()[0])[0] == "csr-refused"


def preflight(ansible, inventory):
    show = {"ansible.builtin.debug": {"var": "nodegate_preflight"}}
    block = {"block": [{"ansible.builtin.import_role": {"name": "nodegate.scaleup.preflight"}}], "always": [show]}
    run = ansible.playbook([play(block, hosts="new_workers")], inventory)
    run.result = run.result["nodegate_preflight"]
    return run


@pytest.mark.core
def test_preflight_names_each_bad_name(lab, gate, ansible):
    lab.member("live")
    run = preflight(
        ansible, gate.inventory("ok", "live", "a ansible_nodename=twin", "b ansible_nodename=TWIN", "no_good")
    )
    assert codes(run.result) == ["node-name-duplicate", "node-name-invalid", "node-already-live"], run
    assert (run.rc, run.result["user"]) == (2, lab.username("gate"))


def test_preflight_lets_a_dead_worker_be_replaced_but_stops_at_a_broken_operator(lab, gate, ansible):
    lab.member("w1", pods={"sdn": crash_loop(MTU)}).kill()
    lab.api.patch(f"{NODES}/w1/status", {"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}})
    lab.api.patch(f"{LEASES}/w1", {"spec": {"renewTime": "2020-01-01T00:00:00.000000Z"}})
    run = preflight(ansible, gate.inventory("w1"))
    assert (run.rc, "only because of other nodes: w1" in run.result["notices"][0]) == (0, True), run
    lab.network_operator.stop()
    lab.set_operator("network", degraded="invalid {{ 7 * 7 }}")
    assert (
        "operator-degraded: network: Degraded=True: invalid {{ 7 * 7 }}"
        in preflight(ansible, gate.inventory("w1")).result["msg"]
    )


def test_preflight_names_each_missing_permission(lab, gate):
    result = gate("preflight_info", nodes="w1", kubeconfig=str(lab.kubeconfig(lab.audit_token)))
    assert f"{lab.username('audit')} may not update certificatesigningrequests/approval, " in result["msg"]
    assert "approve signers kubernetes.io/kubelet-serving" in result["msg"]
    assert gate("preflight_info", nodes="w1")["notices"] == []
