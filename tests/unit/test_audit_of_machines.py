"""What an audit says of Machines, of their sets and of RHEL workers."""

import os
import tarfile
from pathlib import Path

import pytest
import yaml

from tests.lab import machine_objects as api
from tests.support import gathered
from tests.support import objects as make
from tests.support.reports import run_module

FOLDER = f"namespaces/{api.NAMESPACE}/machine.openshift.io"
PROVISIONED = api.provisioned(["ip-2"], "192.0.2.2", make.stamp(-60))
RHEL, RHCOS = "Red Hat Enterprise Linux 8.10 (Ootpa)", "Red Hat Enterprise Linux CoreOS 418.94.202410230039-0"


@pytest.fixture
def audit(tmp_path):
    def run(more, **options):
        source = gathered.write(tmp_path / "source", {**gathered.must_gather(), **more})
        findings = run_module("readiness_info", tmp_path / "out", source=source, **options)["findings"]
        return [each for each in findings if each["code"].startswith(("machine", "rhel"))]

    return run


def set_of_two(second, ready=1):
    found = {**api.machineset("workers", 2), "status": {"readyReplicas": ready}}
    files = {f"{FOLDER}/machinesets/workers.yaml": found}
    for name, status in (("workers-1", api.running(PROVISIONED, "good")), ("workers-2", second)):
        if status:
            machine = {**api.machine(name, found), "status": status}
            machine["metadata"]["creationTimestamp"] = make.stamp(-120)
            files[f"{FOLDER}/machines/{name}.yaml"] = machine
    return files


@pytest.mark.parametrize(
    ("second", "expected", "words"),
    [
        (api.STUCK["no-quota"], {"machine-failed": "warning", "machineset-short": "warning"}, "vCPU limit of 32"),
        (api.STUCK["no-capacity"], {"machine-not-joining": "warning", "machineset-short": "warning"}, "workers-2 is"),
        (PROVISIONED, {"machine-not-joining": "info", "machineset-short": "info"}, "Provisioned for 1m"),
        (None, {"machineset-short": "warning"}, "the MachineSet workers has 1 of 2 nodes"),
    ],
)
def test_it_names_machines_without_a_node_and_short_sets(audit, second, expected, words):
    findings = audit(set_of_two(second))
    assert {each["code"]: each["severity"] for each in findings} == expected
    assert words in findings[0]["message"]
    assert {each["node"] for each in findings} == {None}


@pytest.mark.parametrize("second", [api.running(PROVISIONED, "bad"), api.running(PROVISIONED, "not-gathered"), None])
def test_a_whole_set_raises_nothing_even_where_a_file_is_missing(audit, second):
    assert audit(set_of_two(second, ready=2)) == []


@pytest.mark.parametrize("name", ["aws", "ovn"])
def test_real_machines_raise_nothing_until_one_loses_its_link(tmp_path, name):
    archive = Path(os.environ.get("NODEGATE_MUST_GATHERS", "absent"), f"must-gather-{name}.tar.xz")
    if not archive.is_file():
        pytest.skip(f"NODEGATE_MUST_GATHERS names no folder with {archive.name}")
    with tarfile.open(archive) as packed:
        wanted = ("/machine.openshift.io/", "/core/nodes/", "/clusterversions", "machine-api/core/events")
        members = (each for each in packed if each.isfile() and any(part in each.name for part in wanted))
        files = {each.name: packed.extractfile(each).read() for each in members}

    def found(folder):
        result = run_module("readiness_info", tmp_path / "out", source=gathered.write(tmp_path / folder, files))
        return [
            each["message"]
            for each in result["findings"]
            if each["code"].startswith(("machine-not", "machine-f", "machineset", "rhel"))
        ]

    assert found("healthy") == []
    path = next(each for each in files if "/machines/" in each and "worker" in each)
    machine = yaml.safe_load(files[path])
    del machine["status"]["nodeRef"]
    files[path] = {**machine, "status": {**machine["status"], "phase": "Provisioned"}}
    (message,) = found("unlinked")
    assert "has been Provisioned for" in message
    assert "5 other Machines joined from its boot image" in message


def test_an_audit_of_some_nodes_leaves_the_machines_alone(audit):
    assert audit(set_of_two(api.STUCK["no-quota"]), nodes="good") == []


@pytest.mark.parametrize(
    ("version", "system", "named"), [("4.18.9", RHEL, ["good"]), ("4.18.9", RHCOS, []), ("4.17.9", RHEL, [])]
)
def test_on_4_18_it_names_the_rhel_workers(audit, version, system, named):
    node = make.node("good")
    node["status"]["nodeInfo"]["osImage"] = system
    findings = audit({f"{gathered.NODES}/good.yaml": node, gathered.VERSION: gathered.cluster_version(version)})
    assert [each["node"] for each in findings if each["code"] == "rhel-worker-blocks-upgrade"] == named
