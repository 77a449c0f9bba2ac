import json
import re
import sys
from pathlib import Path

import pytest

from tests.lab.api import NODES
from tests.lab.csrs import make_request
from tests.lab.pods import crash_loop, ignores_termination, image_pull_failure, never_ready
from tests.support.results import codes
from tests.support.wrong_csrs import CLAIMED, OTHER_NODE, WRONG

from .helpers import GIVE_UP_AFTER, MTU, SDN_PODS, play

CSR_RULES = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["list", "watch"]}]


@pytest.mark.core
@pytest.mark.parametrize("flavour", ["sdn", "ovn", "plain"])
def test_hosts_join_and_a_second_run_changes_nothing(lab, gate, flavour):
    lab.reset(flavour)
    hosts = [lab.join(name, ready_after=0.3, pods_after=1) for name in ("w1", "w2.example.test")]
    stranger = lab.join("w10")
    run = gate.start(nodes=" W1, node/w2.example.test.,w1").finish()
    result = run.result
    assert (run.rc, result["passed"], result["changed"], result["ended_by"]) == (0, True, True, "passed"), run
    assert sorted(entry["decision"] for entry in result["csrs"]) == ["approved"] * 4
    assert all(host.times["pods_ready"] < run.events[-1]["time"] for host in hosts)
    assert "client_csr_approved" not in stranger.times
    lacking = {"machine_config", "operators"} if flavour == "plain" else set()
    assert set(result["skipped_checks"]) == {"traffic", *lacking}  # Simulated pods have no address.
    assert ": client CSR approved" in run.output
    written = {path.name for path in Path(result["report"]["path"]).iterdir()}
    assert written == {"report.json", "report.html", "summary.md", "junit_nodegate.xml", "timeline.jsonl"}
    again = gate.start(nodes=["w1"], progress=False).finish()
    assert (again.result["passed"], again.result["changed"], "[nodegate +" in again.output) == (True, False, False)


@pytest.mark.core
def test_wrong_csrs_stay_pending_beside_true_ones(lab, gate):
    def file(kind, changes):
        envelope = {key: changes[key] for key in ("user", "groups", "signer", "usages") if key in changes}
        asks = {"common_name": "system:node:w1", "dns": ["w1"] * (kind == "serving"), **changes}
        request = make_request(**{key: value for key, value in asks.items() if key not in envelope})
        try:
            return lab.file_csr("w1", kind, request=request, **envelope)
        except Exception as error:  # newer servers refuse a few themselves
            assert getattr(error, "status", None) == 403
            return None

    lab.member(OTHER_NODE)
    wrong = [file(kind, changes) for kind, _, changes in WRONG if kind == "client"]
    wrong.append(file("client", {"common_name": "system:ovn-node:w1", "user": "system:node:w1"}))
    host = lab.join("w1")
    assert gate.without_ansible(nodes="w1")["passed"]
    host.kill()  # so that it does not write its own addresses back
    addresses = [{"type": "InternalDNS", "address": name} for name in ("w1", *CLAIMED)]
    lab.api.patch(f"{NODES}/w1/status", {"status": {"addresses": addresses}})
    true = file("serving", {})
    wrong += [file(kind, changes) for kind, _, changes in WRONG if kind == "serving"]
    wrong.append(lab.file_csr("w1"))  # the name is live by now
    result = gate.without_ansible("csr_approve", nodes="w1", skip_checks=["serving"])
    assert lab.is_approved(true), (result["msg"], [each for each in result["csrs"] if each["name"] == true])
    assert len([name for name in wrong if name]) >= len(WRONG) - 3
    assert [name for name in wrong if name and lab.is_approved(name)] == []
    assert re.match(r"refused \d+ CSRs", result["notices"][0])


@pytest.mark.core
def test_check_mode_approves_nothing_and_does_not_fail(lab, gate):
    csr = lab.file_csr("w1")
    run = gate.start(keywords={"check": True}, nodes="w1").finish()
    assert (run.rc, run.result["changed"], run.result["passed"]) == (0, True, False)
    assert [entry["decision"] for entry in run.result["csrs"]] == ["would-approve"]
    assert not lab.is_approved(csr)


@pytest.mark.core
def test_ready_nodes_with_broken_networks_fail_each_with_its_cause(lab, gate):
    lab.member("good")
    lab.member("crash", pods={"sdn": crash_loop(MTU)})
    lab.member("init", pods={"multus": crash_loop("cp: no space left", init=True), "sdn": crash_loop("no CNI")})
    lab.member("pull", pods={"multus": image_pull_failure("manifest unknown")})
    lab.member("unready", pods={"sdn": never_ready("kube-rbac-proxy")})
    lab.member("pressure", conditions={"DiskPressure": "True"})
    lab.member("dead", lease_seconds=2).kill()
    lab.member("stuck", pods={"sdn": ignores_termination()})
    stuck = lab.api.items(SDN_PODS, fieldSelector="spec.nodeName=stuck")[0]["metadata"]["name"]
    lab.api.delete(f"{SDN_PODS}/{stuck}", gracePeriodSeconds=1)
    result = gate(nodes="good,crash,init,pull,unready,pressure,dead,stuck", stall_timeout=GIVE_UP_AFTER)
    assert {name: re.split("[:;] ", node["msg"])[1] for name, node in result["nodes"].items()} == {
        "good": "usable", "crash": "pod-crash-looping", "init": "pod-crash-looping", "pull": "image-pull-failing",
        "unready": "pod-not-ready", "pressure": "node-pressure", "dead": "heartbeat-stale",
        "stuck": "pod-stuck-terminating",
    }  # fmt: skip
    assert "restarts: MTU of eth0 is too small" in result["nodes"]["crash"]["msg"]
    assert "init container install-cni-plugins" in result["nodes"]["init"]["msg"]
    assert "manifest unknown" in result["nodes"]["pull"]["msg"]
    assert (result["passed"], result["ended_by"]) == (False, "stalled")


def test_an_all_clear_from_before_the_join_passes_nothing(lab, gate):
    lab.network_operator.stop()
    lab.pause_signer()  # and with it the DaemonSet controller
    status = {"conditions": [{"type": "Ready", "status": "True"}]}
    lab.api.post(NODES, {"metadata": {"name": "w1", "labels": {"kubernetes.io/os": "linux"}}, "status": status})
    result = gate.without_ansible(
        nodes="w1", stall_timeout=1, skip_checks=["live", "serving", "schedulable"], bundle=False
    )
    assert (result["operators"]["network"]["healthy"], set(codes(result))) == (True, {"pod-missing"})


def test_a_flapping_operator_passes_nothing_and_the_timeline_holds_each_flip(lab, gate):
    lab.member("w1")
    lab.network_operator.stop()
    lab.flap_operator("network", 0.4, 'DaemonSet "openshift-sdn/sdn" is not available (awaiting 1 nodes)')
    result = gate.without_ansible(nodes="w1", stable_for=3, stall_timeout=5)
    assert codes(result)[0] == "operator-flapping"
    records = map(json.loads, Path(result["report"]["path"], "timeline.jsonl").read_text().splitlines())
    assert sum(record.get("check") == "operators" for record in records) >= 7


def test_approved_and_never_issued(lab, gate):
    lab.pause_signer()
    lab.join("w1").wait_for("client_csr_filed")
    assert codes(gate.without_ansible(nodes="w1", hosts_are_up=True, stall_timeout=2)) == ["csr-not-issued"]


def test_a_user_who_may_not_approve_is_told_at_once(lab, gate):
    lab.join("w1").wait_for("client_csr_filed")
    result = gate.without_ansible(
        nodes="w1", timeout=600, kubeconfig=str(lab.kubeconfig(lab.user("lister", CSR_RULES)))
    )
    assert (result["ended_by"], codes(result)) == ("error", ["forbidden"])
    assert lab.username("lister") in result["msg"]
    assert "certificatesigningrequests/approval" in result["msg"]


def test_without_watch_and_proxy_rights_it_polls_and_warns(lab, gate):
    rules = [{**CSR_RULES[0], "verbs": ["list"]}]
    waiting = gate.waiting("node_wait", nodes="w1", kubeconfig=str(lab.kubeconfig(lab.user("poller", rules))))
    lab.join("w1", approved=True, pods_after=1)
    run = waiting.finish()
    assert run.result["passed"]
    assert "nodes/proxy" in run.result["notices"][0]
    assert "[WARNING]: w1: `serving` is not proven: no right to nodes/proxy" in run.output


def test_on_plain_kubernetes_no_right_to_openshift_is_needed(lab, gate):
    lab.reset("plain")
    lab.member("w1")
    rules = [{**CSR_RULES[0], "apiGroups": ["", "apps", "coordination.k8s.io", "certificates.k8s.io"]}]
    assert gate.without_ansible("node_wait", nodes="w1", kubeconfig=str(lab.kubeconfig(lab.user("plain", rules))))[
        "passed"
    ]


@pytest.mark.core
def test_operator_wait_waits_for_an_operator_that_is_not_there_yet(lab, gate):
    waiting = gate.waiting("operator_wait", operators=["network", "late"], cluster_version=True, pools="all")
    lab.set_operator("late", progressing="starting")
    assert waiting.process.poll() is None
    lab.set_operator("late")
    result = waiting.finish().result
    assert result["checks"] == {"operators": True, "cluster_version": True, "pools": True}


@pytest.mark.core
def test_bad_input_is_refused_by_name_and_approves_nothing(lab, gate, ansible):
    csr = lab.file_csr("w1")
    bad = {
        "nodes is empty": {"nodes": []},
        "timeout cannot be negative": {"timeout": -1},
        "no check 'netwrok'": {"skip_checks": ["netwrok"]},
        "query of gpu": {"require": [{"name": "gpu", "query": "node.["}]},
        "no option retries": {"retries": 3},
        "/nowhere does not exist": {"kubeconfig": "/nowhere"},
        "no kubeconfig": {"kubeconfig": None},
        "has no context 'other'": {"context": "other"},
    }
    args = {"nodes": "w1", "kubeconfig": gate.kubeconfig}
    tasks = [{"nodegate.scaleup.node_gate": {**args, **each}, "ignore_errors": True} for each in bad.values()]
    events = ansible.playbook([play(*tasks)]).events
    assert [words in event["result"]["msg"] for words, event in zip(bad, events)] == [True] * len(bad), events
    assert not lab.is_approved(csr)
    assert not gate.reports()


def test_a_missing_library_is_named(gate, ansible, tmp_path):
    (tmp_path / "jmespath.py").write_text("raise ImportError")
    result = gate(nodes="w1", keywords={"env": {"PYTHONPATH": tmp_path}})
    assert f"{sys.executable} -m pip install jmespath" in result["msg"]
