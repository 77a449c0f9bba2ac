"""The lab tells the truth: were it lenient, the other tests would prove nothing."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.lab import LabApiError, pods
from tests.lab.api import NODES, OPERATORS, Api, condition_status
from tests.lab.processes import is_running

ROOT = Path(__file__).resolve().parents[2]


def test_a_host_stays_out_until_it_is_approved(lab):
    host = lab.join("w1")
    host.wait_for("client_csr_filed")
    (csr,) = lab.api.items(lab.csr_path)
    lab.member("approved")  # the whole of another join, in which the first host could have come in

    assert csr["spec"]["username"] == "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"
    assert not lab.is_approved(csr["metadata"]["name"])
    assert [node["metadata"]["name"] for node in lab.api.items(NODES)] == ["approved"]


def test_a_kubelet_answers_only_with_its_serving_certificate(lab):
    lab.member("with")
    lab.member("without", serving_csr=False)

    assert lab.api.get(f"{NODES}/with/proxy/healthz") == "ok"
    with pytest.raises(LabApiError, match="tls: internal error"):
        lab.api.get(f"{NODES}/without/proxy/healthz")


def test_one_broken_pod_upsets_the_network_operator_until_it_heals(lab):
    host = lab.member("w1", pods={"sdn": pods.crash_loop("no route")})
    lab.until(lambda: condition_status(lab.api.get(f"{OPERATORS}/network"), "Degraded") == "True")
    assert "usable" not in host.times

    host.set_pod("sdn", None)
    host.wait_for("usable")


def test_rights_are_enforced_and_requests_are_audited(lab):
    token = lab.user("reader", [{"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}])
    reader = Api(lab.port, lab.pki.client_context(), token)
    mark = lab.audit_mark()
    lab.member("w1")

    assert len(reader.items(NODES)) == 1
    with pytest.raises(LabApiError) as refusal:
        reader.items("/api/v1/pods")
    reader.close()

    assert refusal.value.status == 403
    assert [request["requestURI"] for request in lab.requests(since=mark)] == [NODES, "/api/v1/pods"]


def test_reset_leaves_nothing_of_the_last_test(lab):
    lab.member("w1")
    lab.reset("plain")

    assert [lab.api.items(path) for path in (NODES, lab.csr_path, "/api/v1/pods")] == [[], [], []]
    assert lab.api.find(OPERATORS) is None


def test_nothing_outlives_a_killed_lab(lab):
    script = (
        "import sys; from tests.lab import Lab; lab = Lab().__enter__(); "
        "print(lab.dir, *(p.pid for p in lab.control_plane.processes.values()), flush=True); sys.stdin.read()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        folder, *pids = owner.stdout.readline().decode().split()
        assert len(pids) == 4 and all(map(is_running, pids))
        owner.send_signal(signal.SIGKILL)

    lab.until(lambda: not any(map(is_running, pids)) and not Path(folder).exists())
