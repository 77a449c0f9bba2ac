"""The host's script runs on real hosts, and the rules read a real kubelet's log.

These hosts have no systemd, so systemctl and journalctl are stand-ins that tell of the real kubelet and give its log.
"""

import shlex
import time

from plugins.module_utils._host import script as host_script
from plugins.module_utils._model.evidence import CommandOutput, Evidence, HostEvidence
from plugins.module_utils._model.facts import Facts
from plugins.module_utils._model.finding import Finding, Outlook, Rank, Severity, Stage, ranked
from plugins.module_utils._model.join_steps import JOINING_STEPS
from plugins.module_utils._model.plan import Plan
from plugins.module_utils._rulebook import rulebook
from plugins.module_utils._rulebook.diagnose import read_evidence
from plugins.module_utils._rules.case import Case
from tests.lab.real import host_faults
from tests.support.stand_ins import by_arguments

STAND_INS = {
    "systemctl": by_arguments(
        {
            "' is-active kubelet '": "if [ -s /var/log/kubelet.exits ]; then echo activating; else echo active; fi",
            "' is-active containerd '": "echo active",
            "*is-active*": "echo inactive",
        }
    ),
    "journalctl": by_arguments(
        {
            "*' -u kubelet '*": "tail -n 2000 /var/log/kubelet.log",
            "*containerd*": "tail -n 2000 /var/log/containerd.log",
        }
    ),
}
# A fault, the words in the kubelet's log to wait for, the code that leads, and words of its message.
FAULTS = (
    (host_faults.EXPIRED_TOKEN, "Unauthorized", "bootstrap-token-rejected", "Unauthorized"),
    (host_faults.WRONG_CA, "x509", "cluster-ca-untrusted", "unknown authority"),
    (host_faults.UNRESOLVABLE_NAME, "no such host", "api-name-unresolved", "api.typo.test"),
    (host_faults.PORT_REFUSED, "connection refused", "host-api-unreachable", str(host_faults.CLOSED_PORT)),
    (host_faults.PORT_DROPPED, "Started kubelet", "host-api-unreachable", "timed out|Timeout"),
    (host_faults.RUNTIME_DOWN, "crio.sock: connect", "kubelet-not-running", "crio.sock"),
    (host_faults.SWAP_ON, "swap on", "kubelet-not-running", "swap"),
)


def shown_by(lab, host):
    for name, body in STAND_INS.items():
        host.write(f"/opt/stand-ins/{name}", f"#!/bin/sh\n{body}\n")
    script = host_script.script(
        "mark", host.run('sed -n \'s/.*"server": "\\([^"]*\\).*/\\1/p\' /etc/kubernetes/*.conf').strip()
    )
    output = host.run(f"chmod +x /opt/stand-ins/*; PATH=/opt/stand-ins:$PATH sh -c {shlex.quote(script)}")
    return HostEvidence(host_script.sections("mark", output), time.time())


def findings(name, shown, symptom):
    known = [Finding("a symptom", code=symptom, rank=Rank(Stage.JOINING, 5), node=name, outlook=Outlook.NORMAL)]
    case = Case(Facts(), Plan(), name, known=known, evidence=Evidence(hosts={name: shown}))
    found = ranked(read_evidence(case))
    assert case.run.gaps == []
    return found


def test_each_fault_of_a_real_kubelet_is_named(lab):
    hosts = [lab.join(f"w{number}", fault=row[0]) for number, row in enumerate(FAULTS)]
    for host, (_, awaited, code, words) in zip(hosts, FAULTS):
        lab.until(lambda host=host, awaited=awaited: awaited in host.log("kubelet"), 180)
        if code == "kubelet-not-running":
            lab.until(host.kubelet_exits, 180)
        first = findings(host.name, shown_by(lab, host), "csr-never-filed")[0]
        host.remove()
        assert first.code == code, first.sentence
        assert any(each in first.sentence for each in words.split("|")), first


def test_nothing_in_a_healthy_nodes_logs_is_a_cause_of_any_symptom(lab, old, new):
    for node in (old, new):
        shown = shown_by(lab, node)
        assert shown.commands["api-reach"].code == 0
        before, registered, _ = node.log("kubelet").partition('"Successfully registered node"')
        assert registered
        joining = shown._replace(commands={**shown.commands, "kubelet.journal": CommandOutput(0, before)})
        for symptom, steps in ((each.code, each.steps) for each in rulebook.causes() if each.steps):
            found = findings(node.name, joining if steps == JOINING_STEPS else shown, symptom)
            assert [each.code for each in found if each.severity is Severity.ERROR] == [symptom], found[0].sentence
