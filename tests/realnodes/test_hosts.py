"""The playbooks reach real hosts over a real sshd, and the rules read a real kubelet's lines from a real journald."""

import contextlib
import re
from pathlib import Path

import pytest

from plugins.module_utils._model.evidence import CommandOutput, Evidence, HostEvidence
from plugins.module_utils._model.facts import Facts
from plugins.module_utils._model.finding import Finding, Outlook, Rank, Severity, Stage, ranked
from plugins.module_utils._model.join_steps import JOINING_STEPS
from plugins.module_utils._model.plan import Plan
from plugins.module_utils._rulebook import rulebook
from plugins.module_utils._rulebook.diagnose import read_evidence
from plugins.module_utils._rules.case import Case
from tests.lab.real import host_faults
from tests.lab.sshd import Sshd

from .helpers import findings_of

pytestmark = pytest.mark.skipif(bool(Sshd.unavailable()), reason=Sshd.unavailable() or "")

# A fault, the words in the kubelet's log to wait for, the code that leads, and words of its message.
FAULTS = (
    (host_faults.EXPIRED_TOKEN, "Unauthorized", "bootstrap-token-rejected", "Unauthorized"),
    (host_faults.WRONG_CA, "x509", "cluster-ca-untrusted", "unknown authority"),
    (host_faults.UNRESOLVABLE_NAME, "no such host", "api-name-unresolved", "api.typo.test"),
    (host_faults.PORT_REFUSED, "connection refused", "host-api-unreachable", str(host_faults.CLOSED_PORT)),
    (host_faults.PORT_DROPPED, "Started kubelet", "host-api-unreachable", "timed out|[Tt]imeout"),
    (host_faults.RUNTIME_DOWN, "crio.sock: connect", "kubelet-not-running", "crio.sock"),
    (host_faults.SWAP_ON, "swap on", "kubelet-not-running", "swap"),
)
# A busy machine really times out, and a kubelet closes its connections when it gets its certificate.
TRUE_AND_PASSING = re.compile(r"(?i)use of closed network connection|timeout|timed out|deadline exceeded")


def report_of(playbook, hosts, gate, ansible, settings=""):
    with contextlib.ExitStack() as stack:
        servers = {host.name: stack.enter_context(host.sshd()) for host in hosts}
        lines = (f"{name} nodegate_node_name={name} {sshd.inventory_vars}" for name, sshd in servers.items())
        run = ansible.playbook(f"nodegate.scaleup.{playbook}", gate.inventory(*lines, more=settings))
    (report,) = gate.reports() or pytest.fail(run.output)
    assert [gap for gap in report["report"]["missing"] if re.search("journalctl|unreachable|the rule", gap)] == []
    return report


def test_each_fault_of_a_real_kubelet_is_named(lab, gate, ansible):
    hosts = [lab.join(f"w{number}", fault=row[0]) for number, row in enumerate(FAULTS)]
    # It has no kubeconfig, and ours names 127.0.0.1, as behind a tunnel.
    never_installed = lab.boot("blank")
    for host, (_, awaited, code, _) in zip(hosts, FAULTS):
        host.until_the_kubelet_logs(awaited)
        if code == "kubelet-not-running":
            lab.until(host.kubelet_exits, 180)

    settings = "nodegate_hosts_are_up=true\nnodegate_stall_timeout=1"
    report = report_of("gate", [*hosts, never_installed], gate, ansible, settings)

    firsts = [findings_of(report, host)[0] for host in hosts]
    assert [each["code"] for each in firsts] == [code for _, _, code, _ in FAULTS], report["msg"]
    for first, (*_, words) in zip(firsts, FAULTS):
        assert re.search(words, first["message"])
    assert [each["code"] for each in findings_of(report, never_installed)] == ["kubelet-not-running", "csr-never-filed"]


def errors_behind(symptom, name, outputs):
    known = [Finding("a symptom", code=symptom, rank=Rank(Stage.JOINING, 5), node=name, outlook=Outlook.NORMAL)]
    shown = HostEvidence({file: CommandOutput(0, output) for file, output in outputs.items()}, 0.0)
    case = Case(Facts(), Plan(), name, known=known, evidence=Evidence(hosts={name: shown}))
    found = ranked(read_evidence(case))
    assert case.run.gaps == []
    return [each for each in found if each.severity is Severity.ERROR and each.code != symptom]


def test_nothing_in_a_healthy_nodes_journals_is_a_cause_of_any_symptom(gate, ansible, old, new):
    report = report_of("diagnose", [old, new], gate, ansible)
    bundle = Path(report["report"]["path"], "bundle")

    for node in (old, new):
        assert findings_of(report, node) == []
        served_by_the_kubelet = (bundle / "host_service_logs" / node.name / "kubelet_service.log").read_text()
        assert re.search(rf"{node.name} kubelet\[\d+\]: ", served_by_the_kubelet)
        outputs = {file.name: file.read_text().strip() for file in (bundle / "hosts" / node.name).iterdir()}
        del outputs["clock"]
        assert outputs["api-reach"] == "200"
        lines = outputs["kubelet.journal"].splitlines()
        outputs["kubelet.journal"] = "\n".join(each for each in lines if not TRUE_AND_PASSING.search(each))
        before, registered, _ = outputs["kubelet.journal"].partition('"Successfully registered node"')
        assert registered
        for symptom in (each for each in rulebook.causes() if each.steps):
            seen = {**outputs, "kubelet.journal": before} if symptom.steps == JOINING_STEPS else outputs
            assert errors_behind(symptom.code, node.name, seen) == []
