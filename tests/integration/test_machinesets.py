"""MachineSets and node images against the real API server, with simulated controllers."""

import json
from collections import Counter
from pathlib import Path

import pytest
import yaml

from tests.collection import CHECKOUT
from tests.lab import machine_objects as objects
from tests.lab.api import NODES
from tests.lab.csrs import make_request
from tests.lab.machines import MACHINESETS, RHCOS, MachineApi
from tests.lab.pods import Healthy

from .conftest import QUICK


def rules_of(*roles):
    return [rule for role in roles for rule in yaml.safe_load((CHECKOUT / f"rbac/{role}.yml").read_text())["rules"]]


@pytest.fixture
def machines(lab):
    with MachineApi(lab) as api:
        yield api


@pytest.fixture
def scaler(lab):
    """The kubeconfig of a user who has our ClusterRoles, and nothing else."""
    return str(lab.kubeconfig(lab.user("scaler", rules_of("gate", "machines", "hold"))))


class Logging(Healthy):
    text = ""

    def log(self, pod, container, previous):
        return self.text.splitlines()


def test_a_set_grows_from_none_to_three_under_a_hold_and_a_forged_csr_is_refused(lab, machines, scaler, gate, ansible):
    machines.add_set("workers")
    mark = lab.audit_mark()
    variables = {"kubeconfig": scaler, "machinesets": "workers=3", "hold": True, **QUICK, "timeout": 120}
    run = ansible.playbook(
        "nodegate.scaleup.gate", extra={f"nodegate_{key}": value for key, value in variables.items()}
    )
    assert run.rc == 0, run
    (report,) = gate.reports()
    assert (report["changed"], sorted(report["nodes"])) == (True, [f"ip-workers-{number}" for number in (1, 2, 3)])
    assert {"machine_created", "machine_provisioned"} <= set(report["nodes"]["ip-workers-1"]["milestones"])
    assert "held: to release it by hand" in run.output
    assert [node["spec"].get("taints") for node in lab.api.items(NODES)] == [None] * 3
    asked = Counter(
        (each["verb"], each["objectRef"].get("resource"), bool(each["objectRef"].get("name")))
        for each in lab.requests(mark, "scaler")
    )
    assert {key: count for key, count in asked.items() if key[1] in ("machines", "machinesets") and key[2]} == {
        ("update", "machinesets", True): 1
    }

    node, stolen = "ip-workers-1", "203.0.113.250"
    claimed = [*lab.api.get(f"{NODES}/{node}")["status"]["addresses"], {"type": "InternalIP", "address": stolen}]
    lab.api.patch(f"{NODES}/{node}/status", {"status": {"addresses": claimed}})
    forged = lab.file_csr(node, "serving", request=make_request(f"system:node:{node}", dns=[node], ips=[stolen]))
    again = gate("csr_approve", kubeconfig=scaler, machinesets=[{"name": "workers", "replicas": 3}])
    assert (again["passed"], again["changed"], lab.is_approved(forged)) == (True, False, False), again["msg"]
    assert f"{stolen} is not among the addresses of the Machine workers-1" in json.dumps(again["csrs"])
    assert lab.api.get(f"{MACHINESETS}/workers")["spec"]["replicas"] == 3


def test_each_cause_comes_first_for_its_machine_and_the_audit_names_them(lab, machines, gate):
    sets = {"quota": "no-quota", "capacity": "no-capacity", "hosts": "no-host", "broken": "on-a-host", "mute": "silent"}
    approvers_log = Logging()
    lab.member("master").run_pod(
        "openshift-cluster-machine-approver",
        "machine-approver-a",
        approvers_log,
        container="machine-approver-controller",
    )
    for name, fate in sets.items():
        machines.add_set(name, 1, fate)
    machines.add_host("server", "provisioning", "broken-1", objects.HOST_ERROR)
    machines.until_at_rest()
    secrets = {"apiGroups": [""], "resources": ["secrets"], "resourceNames": ["worker-user-data"], "verbs": ["get"]}
    reader = str(lab.kubeconfig(lab.user("reader", [*rules_of("gate", "machines"), secrets])))

    result = gate(kubeconfig=reader, machinesets=list(sets), stall_timeout=4)
    said = {name: node["msg"].removeprefix(f"{name}: ") for name, node in result["nodes"].items()}
    assert said.pop("quota-1").startswith(
        "machine-failed: the Machine quota-1 is Failed: InvalidConfiguration: error la"
    )
    assert all(each.startswith("machine-not-joining: ") for each in said.values())
    assert "InsufficientInstanceCapacity" in said["capacity-1"]
    assert "No available BareMetalHost found; 1 of 1 BareMetalHost in use" in said["hosts-1"]
    assert f"its BareMetalHost server has an error: provisioning error: {objects.HOST_ERROR}" in said["broken-1"]
    assert "no CSR came for it; its user data's Secret worker-user-data does not exist" in said["mute-1"]

    secret = {"metadata": {"name": "worker-user-data"}, "stringData": {"userData": "{}"}}
    lab.api.post(f"/api/v1/namespaces/{objects.NAMESPACE}/secrets", secret)
    approvers_log.text = objects.approvers_log(lab.file_csr("localhost"), "localhost")
    mark = lab.audit_mark()
    misnamed = gate(kubeconfig=reader, machinesets="mute", stall_timeout=3)
    assert {each["code"] for each in lab.requests(mark, "reader") if "/secrets/" in each["requestURI"]} == {200}
    lab.api.delete(f"/api/v1/namespaces/{objects.NAMESPACE}/secrets/worker-user-data")
    assert "the machine approver says: failed to find machine with InternalDNS matching localhost" in misnamed["msg"]

    audit = gate("readiness_info", kubeconfig=str(lab.kubeconfig(lab.audit_token)))
    found = Counter(each["code"] for each in audit["findings"] if each["code"].startswith("machine"))
    assert found == {"machine-failed": 1, "machine-not-joining": 4, "machineset-short": 5}


def test_the_hosts_of_a_nodes_config_join_by_the_command_in_the_readme(lab, gate, ansible):
    ours, stranger = lab.join("extra-0", os_image=RHCOS), lab.join("extra-1")
    static = {"name": "eth0", "ipv4": {"enabled": True, "address": [{"ip": ours.address, "prefix-length": 24}]}}
    config = {"hosts": [{"hostname": "extra-0", "networkConfig": {"interfaces": [static]}}]}
    Path(ansible.workdir, "nodes-config.yaml").write_text(yaml.safe_dump(config))
    variables = {"kubeconfig": gate.kubeconfig, "nodes_config": "nodes-config.yaml", **QUICK}
    run = ansible.playbook("nodegate.scaleup.gate", extra={f"nodegate_{key}": each for key, each in variables.items()})
    assert (run.rc, list(gate.reports()[0]["nodes"])) == (0, ["extra-0"]), run
    assert "client_csr_approved" not in stranger.times
