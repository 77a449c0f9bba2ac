import json
import re
import socket
import stat
import sys
import tarfile
from pathlib import Path

import pytest
import yaml

from tests.lab.pods import crash_loop
from tests.lab.sshd import Sshd
from tests.support.results import codes

from .helpers import GIVE_UP_AFTER, MTU, files_under, text_under

SECRETS = ("hunter2pass", "sha256~AbCdEfGhIjKlMnOp", "urlpassw0rd", "envsecretvalue")
LEAKY = f"password={SECRETS[0]} Bearer {SECRETS[1]} https://u:{SECRETS[2]}@proxy.test"


def steady(message):
    """The pod goes on restarting between the verdict and the bundle."""
    return re.sub(r"\d+ restarts", "N restarts", message).removesuffix(" (began before this run)")


@pytest.mark.core
def test_a_failure_leaves_a_masked_bundle_that_audits_alike(lab, gate, ansible):
    lab.member("other")
    host = lab.member(
        "w1", pods={"multus": crash_loop(f"error: {LEAKY}", init=True)}, journal={"kubelet": LEAKY, "crio": "up"}
    )
    host.run_pod("app", "web", crash_loop("app broke"), env={"DB_PASSWORD": SECRETS[3], "COLOUR": "green"})
    mark = lab.audit_mark()
    run = gate.start(nodes="w1", stall_timeout=1.5, archive=True).finish()
    report, finding = run.result["report"], run.result["findings"][0]
    folder, bundle = Path(report["path"]), Path(report["bundle"])
    assert report["missing"] == []
    for pattern in (
        "cluster-scoped-resources/core/nodes/w1.yaml",
        "cluster-scoped-resources/config.openshift.io/clusteroperators/network.yaml",
        "cluster-scoped-resources/config.openshift.io/clusterversions/version.yaml",
        "cluster-scoped-resources/certificates.k8s.io/certificatesigningrequests/csr-*.yaml",
        "cluster-scoped-resources/machineconfiguration.openshift.io/machineconfigpools/worker.yaml",
        "cluster-scoped-resources/apiextensions.k8s.io/customresourcedefinitions/clusteroperators.config.openshift.io.yaml",
        "namespaces/kube-node-lease/coordination.k8s.io/leases.yaml",
        "namespaces/openshift-multus/apps/daemonsets.yaml",
        "namespaces/openshift-multus/core/events.yaml",
        "namespaces/openshift-multus/pods/*/install-cni-plugins/install-cni-plugins/logs/previous.log",
        "namespaces/openshift-sdn/pods/*/sdn/sdn/logs/current.log",
        "namespaces/app/pods/web/*/*/logs/current.log",
        "host_service_logs/w1/crio_service.log",
    ):
        assert list(bundle.glob(pattern)), pattern
    assert len(list(bundle.glob("namespaces/openshift-sdn/pods/*/sdn/sdn/logs/current.log"))) == 2  # and the peer's
    for path in bundle.rglob("*.yaml"):
        document = yaml.safe_load(path.read_text())
        assert all(each["kind"] and each["apiVersion"] for each in [document, *document.get("items", ())])
    sdn_pods = yaml.safe_load((bundle / "namespaces/openshift-sdn/core/pods.yaml").read_text())["items"]
    (bystander,) = [pod for pod in sdn_pods if pod["spec"]["nodeName"] == "other"]
    assert len(bystander["spec"]["containers"]) == 2
    assert [each["ready"] for each in bystander["status"]["containerStatuses"]] == [True, True]
    assert [Path(name).name for name in finding["files"]][:2] == ["previous.log", "current.log"]
    written = text_under(folder) + run.output
    assert [secret for secret in (*SECRETS, lab.gate_token) if secret in written] == []
    assert "green" not in written
    assert "reason: Scheduled" in (bundle / "namespaces/openshift-multus/core/events.yaml").read_text()
    watched = re.findall(r'"reason":"(Scheduled|Pulled)"', (folder / "timeline.jsonl").read_text())
    assert set(watched) == {"Pulled"}
    assert {stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.rglob("*")]} == {0o600, 0o700}
    asked = {(each["verb"], each["objectRef"]["resource"]) for each in lab.requests(mark, "gate") if each["objectRef"]}
    assert {verb for verb, _ in asked} <= {"get", "list", "watch"}
    assert "secrets" not in {resource for _, resource in asked}
    with tarfile.open(report["archive"]) as archive:
        assert sum(member.isfile() for member in archive) == len(files_under(folder)) - 1
    for source in (folder.parent, report["archive"]):
        audit = ansible.task("readiness_info", {"source": source}).result
        assert steady(audit["findings"][0]["message"]) == steady(finding["message"])
        assert {name: node["ready"] for name, node in audit["nodes"].items()} == {"w1": False, "other": True}


def test_hanging_logs_and_forbidden_events_are_gaps_and_not_the_message(lab, gate):
    lab.member("w1", pods={"sdn": crash_loop(MTU)}).hang_logs()
    groups = [
        "apps",
        "coordination.k8s.io",
        "certificates.k8s.io",
        "config.openshift.io",
        "machineconfiguration.openshift.io",
    ]
    rules = [
        {"apiGroups": groups, "resources": ["*"], "verbs": ["list", "watch"]},
        {
            "apiGroups": [""],
            "resources": ["nodes", "nodes/proxy", "pods", "pods/log"],
            "verbs": ["get", "list", "watch"],
        },
    ]
    kubeconfig = str(lab.kubeconfig(lab.user("no-events", rules)))
    result = gate(nodes="w1", stall_timeout=1, bundle_timeout=GIVE_UP_AFTER, kubeconfig=kubeconfig)
    gaps = "\n".join(result["report"]["missing"])
    assert result["msg"].startswith("w1: pod-crash-looping")
    assert "events in openshift-sdn: HTTP 403" in gaps
    assert "container sdn: no answer" in gaps
    assert Path(result["report"]["bundle"], "cluster-scoped-resources/core/nodes/w1.yaml").exists()


def test_logs_that_fail_over_tls_are_put_down_to_the_pending_serving_csr(lab, gate):
    host = lab.join("w1")
    gate("csr_approve", nodes="w1", approve=["client"], skip_checks=["serving"])
    host.wait_for("pods_ready")
    result = gate("node_wait", nodes="w1", timeout=GIVE_UP_AFTER)  # A wait for another approver is no stall.
    assert codes(result) == ["serving-csr-pending"]
    assert all("serving CSR csr-" in gap for gap in result["report"]["missing"])
    assert result["report"]["missing"]


def test_a_report_dir_that_cannot_be_written_changes_no_verdict(lab, gate, tmp_path):
    lab.member("w1", pods={"sdn": crash_loop(MTU)})
    (tmp_path / "file").touch()
    result = gate(nodes="w1", stall_timeout=1, report_dir=tmp_path / "file" / "below")
    assert (bool(result["report"]["bundle"]), "MTU of eth0" in result["msg"]) == (True, True)
    assert result["notices"][-1].endswith(f"the report is in {result['report']['path']} instead")


def test_diagnostics_on_demand_go_to_artifact_dir(lab, gate, ansible):
    lab.member("w1")
    spellings = (ansible.home / "artifacts", "~/artifacts")
    runs = [gate.start("diagnostics", {"env": {"ARTIFACT_DIR": each}}) for each in spellings]
    assert [run.finish().rc for run in runs] == [0, 0]
    assert len(list(ansible.home.glob("artifacts/*/bundle/host_service_logs/w1/kubelet_service.log"))) == 2


BROKEN_HOST = {
    "systemctl": 'if [ "$1" = is-active ]; then echo failed; exit 3; fi; echo units',
    "journalctl": f"echo 'E0101 00:00:01.0 1 run.go:74] swap is on'; echo {LEAKY}",
    "curl": "echo 'curl: (6) Could not resolve host' >&2; echo 000; exit 6",
    "date": "echo 1000000000",
    "uname": "echo w1-other",
}


@pytest.mark.core
@pytest.mark.skipif(bool(Sshd.unavailable()), reason=Sshd.unavailable() or "")
@pytest.mark.parametrize("interpreter", ["Ansible's own", "another"])
def test_the_host_tells_why_no_csr_came(lab, gate, ansible, tmp_path, interpreter):
    another = tmp_path / "python"
    another.write_text(f'#!/bin/sh\nexec {sys.executable} "$@"')
    another.chmod(0o755)
    extra = {"ansible_python_interpreter": another} if interpreter == "another" else {}
    with Sshd(tmp_path / "sshd", programs=BROKEN_HOST, only=["sed", "head", "timeout", "ls", "df"]) as sshd:
        more = "nodegate_hosts_are_up=true\nnodegate_stall_timeout=1"
        inventory = gate.inventory(f"w1 nodegate_node_name=w1 {sshd.inventory_vars}", more=more)
        run = ansible.playbook("nodegate.scaleup.gate", inventory, extra)
    assert ("waiting for" in run.output) == (not extra)  # a module shows no progress
    (report,) = gate.reports()
    assert codes(report) == [
        "kubelet-not-running",
        "host-api-unreachable",
        "host-clock-off",
        "csr-never-filed",
        "host-name-differs",
    ], run
    assert run.result["msg"].startswith(
        "w1: kubelet-not-running: the kubelet's unit is failed: swap is on; hence csr-never-filed"
    )
    assert any("crictl is not installed" in gap for gap in report["report"]["missing"])
    assert all(Path(report["report"]["path"], name).exists() for each in report["findings"] for name in each["files"])
    assert "kubelet-not-running" in Path(report["report"]["path"], "report.html").read_text()
    assert SECRETS[0] not in text_under(report["report"]["path"]) + json.dumps(run.events)


@pytest.mark.skipif(bool(Sshd.unavailable()), reason=Sshd.unavailable() or "")
def test_diagnose_asks_the_host_its_name_and_finds_nothing_wrong_with_a_healthy_one(lab, gate, ansible, tmp_path):
    name = socket.gethostname().lower()
    lab.member(name)
    with Sshd(tmp_path / "sshd", programs={"systemctl": "echo active"}) as sshd:
        run = ansible.playbook("nodegate.scaleup.diagnose", gate.inventory(f"alias {sshd.inventory_vars}", "gone"))
    (report,) = gate.reports()
    assert (run.rc, sorted(report["nodes"])) == (0, sorted([name, "gone"])), run
    assert [each["code"] for each in report["findings"] if each["node"] == name] == []
    assert {host: each["reached"] for host, each in report["hosts"].items()} == {name: True, "gone": False}
    assert abs(report["hosts"][name]["clock_offset"]) < 30
