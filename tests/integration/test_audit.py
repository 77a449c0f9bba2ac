import csv
import re
from pathlib import Path

import pytest

from tests.lab.api import NODES, POOLS
from tests.lab.pods import crash_loop
from tests.support.results import codes

from .helpers import MTU, SDN_PODS

AUDIT = "nodegate.scaleup.audit"
POOL = f"{POOLS}/worker"
CHECKS = (
    "/apis/controlplane.operator.openshift.io/v1alpha1"
    "/namespaces/openshift-network-diagnostics/podnetworkconnectivitychecks"
)


@pytest.fixture
def audit(lab, ansible):
    def run(**variables):
        extra = {"kubeconfig": lab.kubeconfig(lab.audit_token), **variables}
        found = ansible.playbook(AUDIT, extra={f"nodegate_{key}": value for key, value in extra.items()})
        found.audit = next(each["result"] for each in found.events if each["action"].endswith("readiness_info"))
        return found

    return run


@pytest.mark.core
def test_special_nodes_raise_no_alarm_and_a_later_audit_shows_what_broke(lab, audit):
    host = lab.member("w1")
    lab.member(
        "master",
        labels={"node-role.kubernetes.io/master": ""},
        taints=[{"key": "node-role.kubernetes.io/master", "effect": "NoSchedule"}],
    )
    lab.member("infra", taints=[{"key": "infra", "effect": "NoSchedule"}])
    lab.member("windows", labels={"kubernetes.io/os": "windows"})
    lab.member("slow-clock", clock_offset=-3600, lease_seconds=8)
    mark = lab.audit_mark()
    first = audit(fail_on="info")
    assert (first.rc, first.audit["findings"], first.audit["msg"].partition(";")[0]) == (0, [], "5 of 5 nodes ready"), (
        first
    )
    assert {each["verb"] for each in lab.requests(mark, "audit")} <= {"get", "list", "watch"}
    host.set_pod("sdn", crash_loop(MTU))
    lab.until(lambda: "CrashLoop" in str(lab.api.items(SDN_PODS)))
    second = audit(baseline="nodegate-reports")
    assert (second.rc, codes(second.audit)[0]) == (2, "pod-crash-looping"), second
    assert {"node": "w1", "what": "check network", "before": "ok", "after": "fails"} in second.audit["changes"]
    table = " ".join(second.output.partition("NODE  ")[2].split())
    assert re.match(r"STATE CAUSE w1 NOT READY pod-crash-looping .*MTU of eth0.* What to do: .*The audit failed", table)
    assert table.count("MTU of eth0") == 1
    with Path(second.audit["report"]["path"], "report.csv").open() as table:
        assert next(csv.DictReader(table))["network"] == "FAIL"


def test_what_only_an_audit_shows_fails_the_play_at_the_chosen_severity(lab, audit):
    lab.member("w1").kill()
    lab.file_csr("newcomer")
    lab.file_csr("w1", user="mallory")
    lab.api.patch(POOL, {"spec": {"paused": True, "configuration": {"name": "rendered-worker-next"}}})
    lab.api.patch(f"{NODES}/w1/status", {"status": {"nodeInfo": {"kubeletVersion": "v1.16.0"}}})
    name = "network-check-source-a-to-network-check-target-w1"
    lab.api.post(
        CHECKS,
        {
            "apiVersion": CHECKS.split("/", 2)[2].rsplit("/", 3)[0],
            "kind": "PodNetworkConnectivityCheck",
            "metadata": {"name": name},
        },
    )
    lab.api.patch(f"{CHECKS}/{name}/status", {"status": {"conditions": [{"type": "Reachable", "status": "False"}]}})
    run = audit()
    assert codes(run.audit) == [
        "csr-refused",
        "connectivity-check-failing",
        "kubelet-version-skew",
        "csr-pending",
        "pool-paused",
    ]
    assert "filed by mallory" in run.audit["findings"][0]["message"]
    assert (run.rc, audit(fail_on="warning").rc) == (0, 2)


@pytest.mark.core
def test_budgets_from_an_estimate_and_then_from_reports(lab, gate):
    lab.member("old", ready_after=1)
    estimate = gate("budget_info")
    assert (estimate["estimate"], estimate["joins"], estimate["msg"][:9]) == (True, 1, "estimate:")
    lab.join("quick")
    lab.join("never", ready_after=None)
    waiting = gate.waiting(nodes="old,quick,slow,never", timeout=30, bundle=False)
    waiting.wait_for_output("quick: passed")
    lab.join("slow", pods_after=1)
    between = round(waiting.finish().result["nodes"]["quick"]["milestones"]["passed"] + 0.5, 1)
    result = gate("budget_info", replay=[{"timeout": between}, {"timeout": 30}, {"timeout": "1h"}])
    assert (result["runs"], result["joins"], result["recommendation"]["timeout"]) == (1, 3, None)
    assert "too few runs" in result["msg"]
    assert (result["phases"]["total"]["worst"], result["phases"]["total"]["at_least"]) == (30, ["p95", "worst"])
    assert [(each["would_fail"], each["unknown"]) for each in result["replays"]] == [(2, 0), (1, 0), (0, 1)]
    assert "with `timeout: 30s`, 1 of these 3 joins would have failed" in result["msg"]
    assert "<svg" in Path(result["report"]["path"], "report.html").read_text()
