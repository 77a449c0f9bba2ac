"""Each kind of secret, by each way in, against everything that a run writes or prints."""

import json
import re

import pytest

from tests.lab import faults
from tests.lab.api import NODES
from tests.lab.pods import CrashLoop, image_pull_failure
from tests.lab.sshd import Sshd
from tests.support.leaks import IN_ONE_LINE, IN_SEVERAL_LINES

from .helpers import GIVE_UP_AFTER, files_under

EVIDENCE = "failed to fetch token: Unauthorized"


def leaks(way):
    """Each secret tells its way in and its line, so that a failure names them."""
    lines = (*IN_ONE_LINE, *IN_SEVERAL_LINES)
    return "\n".join(
        [f"error: {way}: {EVIDENCE}", *(line.replace("§", f"Leak{n}Of{way}") for n, line in enumerate(lines))]
    )


def assert_no_leak(ansible, *runs):
    written = {
        str(path): path.read_text(errors="replace") for path in files_under(ansible.workdir / "nodegate-reports")
    }
    written.update({f"run {number}": run.output + json.dumps(run.events) for number, run in enumerate(runs)})
    assert {place: found for place, text in written.items() if (found := set(re.findall(r"Leak\d+Of\w+", text)))} == {}
    return "\n".join(written.values())


class CrashWithLastWords(CrashLoop):
    def culprit_status(self, pod, container, repeats):
        status = super().culprit_status(pod, container, repeats)
        status["lastState"]["terminated"]["message"] = leaks("Termination")
        return status


def test_no_secret_from_the_cluster_gets_out_and_our_own_words_do(lab, gate, ansible):
    pods = {"sdn": CrashWithLastWords(leaks("Log"), None, False), "multus": image_pull_failure(leaks("Event"))}
    host = lab.member("worker-auth", pods=pods, journal={"kubelet": leaks("Journal"), "crio": "up"})
    host.run_pod("kube-system", "agent", env={"DB_PASS": "Leak0OfVariable", "SCRIPT": leaks("Variable")})
    host.run_pod("shop", "web", env={"NO_KNOWN_SHAPE": "Leak0OfAUsersPod"})
    lab.member("w2").kill()
    condition = {"type": "Ready", "status": "False", "reason": "KubeletNotReady", "message": leaks("Condition")}
    lab.api.patch(f"{NODES}/w2/status", {"status": {"conditions": [condition]}})
    state = {"machineconfiguration.openshift.io/state": "Degraded"}
    reason = {"machineconfiguration.openshift.io/reason": leaks("Annotation")}
    lab.api.patch(f"{NODES}/w2", {"metadata": {"annotations": {**state, **reason}}})
    lab.set_operator("cloud-credential", degraded=f"1 of 5 credentials requests are failing: {leaks('Operator')}")

    # With a query, the timeline is given the node's pods whole too.
    options = {"operators": ["cloud-credential"], "require": [{"name": "any", "query": "pods"}], "stall_timeout": 3}
    run = gate.start(nodes="worker-auth,w2", **options).finish()
    audit = gate.start("readiness_info").finish()
    everything = assert_no_leak(ansible, run, audit)
    for way in ("Termination", "Log", "Event", "Journal", "Variable", "Condition", "Annotation", "Operator"):
        assert f"{way}: {EVIDENCE}" in everything
    assert "registry.lab.test/shop/web:1" in everything
    assert re.match(r"worker-auth: [a-z-]+: ", run.result["nodes"]["worker-auth"]["msg"])
    assert "1 of 5 credentials" in run.result["operators"]["cloud-credential"]["message"]


@pytest.mark.skipif(bool(Sshd.unavailable()), reason=Sshd.unavailable() or "")
def test_no_secret_from_a_host_or_an_api_error_gets_out(lab, gate, ansible, relay, tmp_path):
    (tmp_path / "said").write_text(leaks("Host"))
    programs = dict.fromkeys(("journalctl", "systemctl", "crictl"), f"/bin/cat {tmp_path}/said; exit 1")
    gate.server = relay.url
    relay.on(faults.status(500, message=leaks("Api")), path="/daemonsets")
    with Sshd(tmp_path / "sshd", programs=programs, only=["sed", "head", "timeout", "ls", "df"]) as sshd:
        host = f"w1 nodegate_node_name=w1 {sshd.inventory_vars}"
        inventory = gate.inventory(host, more=f"nodegate_timeout={GIVE_UP_AFTER}")
        run = ansible.playbook("nodegate.scaleup.gate", inventory)
    everything = assert_no_leak(ansible, run)
    assert f"Host: {EVIDENCE}" in everything
    assert f"Api: {EVIDENCE}" in everything
