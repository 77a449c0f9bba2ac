"""The real nodes are real, and keep to themselves."""

import os

from plugins.module_utils._logs.catalogue.matching import scan
from plugins.module_utils._model.known_failure import Where
from tests.lab.processes import descendants
from tests.lab.real import host_faults, machine

TRUE_ON_A_BUSY_MACHINE = ("api-connection-stale", "api-timeout", "api-handshake-stalls")


def test_pods_run_and_the_machine_is_untouched(lab, new):
    overlay = next(pod["metadata"]["name"] for pod in new.pods() if pod["metadata"]["name"].startswith("sdn"))

    assert lab.api.get(f"/api/v1/namespaces/openshift-sdn/pods/{overlay}/log") == "the overlay is up\n"
    assert "Started kubelet" in new.log("kubelet") and "RunPodSandbox" in new.log("containerd")
    assert machine.shared_state() == lab.machine_before


def test_no_known_failure_is_read_into_the_logs_of_a_healthy_join(old):
    for program, place in (("kubelet", Where.KUBELET), ("containerd", Where.RUNTIME), ("kubeadm", Where.COMMAND)):
        found = [(match.entry.code, match.line) for match in scan(old.log(program), place)]
        assert old.log(program) and [each for each in found if each[0] not in TRUE_ON_A_BUSY_MACHINE] == []


def test_a_host_that_is_removed_leaves_no_process(lab):
    host = lab.join("stranger", fault=host_faults.WRONG_CA)
    host.until_the_kubelet_logs("x509: certificate signed by unknown authority")
    pids = descendants(host.pid)
    assert len(pids) >= 3 and not host.csrs()

    host.remove()

    lab.until(lambda: not any(os.path.exists(f"/proc/{pid}/exe") for pid in pids))
