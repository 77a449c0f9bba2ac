"""The check `hosts` through the playbook, a real sshd, and the real curl against the lab's API server."""

import shutil

import pytest

from tests.lab import openshift
from tests.lab.network import Port
from tests.lab.sshd import Sshd
from tests.support.stand_ins import SHADOWED, by_arguments, says

CONFIG = "/apis/config.openshift.io/v1"
pytestmark = pytest.mark.skipif(bool(Sshd.unavailable()) or not shutil.which("curl"), reason="needs sshd and curl")


@pytest.fixture
def configured(lab):
    """The cluster also says where hosts reach it, and what its pod network needs."""
    statuses = {
        "Infrastructure": {"apiServerInternalURI": lab.url},
        "Network": {"networkType": "OpenShiftSDN", "clusterNetworkMTU": 1450},
    }
    names = [f"{kind.lower()}s.config.openshift.io" for kind in statuses]
    for name, (kind, status) in zip(names, statuses.items()):
        openshift.create_crd(lab.api, name, kind, "config.openshift.io", "v1", "Cluster")
        path = f"{CONFIG}/{kind.lower()}s"
        lab.until(lambda path=path: lab.api.find(path))
        openshift.create(lab.api, path, kind, "cluster", {}, status)
    yield lab
    for name in names:
        lab.api.delete(f"{openshift.CRDS}/{name}")


def host(tmp_path, mtu=1500, **programs):
    ip = by_arguments({"*route*": says("default via 192.0.2.1 dev eth0")}, says(f"2: eth0: <UP> mtu {mtu}"))
    return Sshd(tmp_path / "sshd", {**SHADOWED, "ip": ip, **programs}, only=["curl", "date", "timeout"])


def test_each_host_is_held_against_the_cluster_without_python(configured, gate, ansible, tmp_path):
    lab, closed = configured, Port()
    last_year = f"echo $(($({shutil.which('date')} +%s) - 200 * 86400))"
    with host(tmp_path) as good, host(tmp_path, 1400, date=last_year) as bad:
        inventory = gate.inventory(
            f"good nodegate_node_name=good openshift_node_bootstrap_server={lab.url} {good.inventory_vars}",
            f"walled nodegate_node_name=walled openshift_node_bootstrap_port={closed.number} {good.inventory_vars}",
            f"bad nodegate_node_name=bad openshift_node_bootstrap_server={lab.url} {bad.inventory_vars}",
        )
        run = ansible.playbook("nodegate.scaleup.preflight", inventory)
    closed.release()
    results = {each["host"]: each["result"] for each in run.events if "host_preflight" in each["action"]}
    errors = {
        name: [each["code"] for each in result["findings"] if each["severity"] == "error"]
        for name, result in results.items()
    }
    assert errors == {
        "good": [],
        "walled": ["host-config-server-unreachable"],
        "bad": ["host-clock-off", "host-mtu-too-small"],
    }, run
    assert "the API server's certificate is not valid until" in results["bad"]["msg"]
    assert not [notice for notice in results["good"]["notices"] if "cannot be read" in notice]
    assert {each["host"] for each in run.events if each["status"] == "failed"} == {"walled", "bad"}
