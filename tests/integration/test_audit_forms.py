"""Sources that we did not write: the real oc and kubectl against the lab, and real must-gathers."""

import gzip
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
import yaml

from tests.lab import tools
from tests.lab.pods import crash_loop
from tests.support import gathered
from tests.support.reports import run_module

from .helpers import MTU, SDN_PODS

LISTS = ("nodes", "pods", "events", "csr", "clusteroperators", "clusterversion", "machineconfigpools", "daemonsets")


def gather_extra(oc, folder):
    """With the file names of OpenShift CI's step."""
    files = {f"{kind}.json": oc("get", kind, "--all-namespaces", "-o", "json") for kind in LISTS}
    files["daemonsets.json.gz"] = gzip.compress(files.pop("daemonsets.json"))
    for pod in oc("get", "pods", "-n", "openshift-sdn", "-o", "jsonpath={.items[*].metadata.name}").decode().split():
        log = oc("logs", "-n", "openshift-sdn", pod, "-c", "sdn", "--previous", check=False)
        files[f"pods/openshift-sdn_{pod}_sdn_previous.log.gz"] = gzip.compress(log)
    return gathered.write(folder, files)


def test_one_cluster_gives_the_same_verdicts_in_each_form(lab, tmp_path):
    lab.member("good")
    lab.member("cordoned")
    lab.member("crashing").set_pod("sdn", crash_loop(MTU))
    kubeconfig = str(lab.kubeconfig())

    def client(program):
        def call(*words, check=True):
            command = [program, f"--kubeconfig={kubeconfig}", f"--cache-dir={tmp_path}/cache", *words]
            return subprocess.run(command, cwd=tmp_path, capture_output=True, check=check).stdout

        return call

    def audit(**options):
        return run_module("readiness_info", tmp_path / "out", **options)

    oc, kubectl = client(tools.oc()), client(tools.kubectl())
    oc("adm", "cordon", "cordoned")
    lab.until(lambda: "CrashLoop" in str(lab.api.items(SDN_PODS)))
    lab.until(lambda: audit(kubeconfig=kubeconfig)["operators"]["network"]["healthy"] is False)
    live = audit(kubeconfig=kubeconfig)
    oc("adm", "inspect", "--dest-dir=inspect", "nodes,clusteroperators,clusterversions,machineconfigpools,csr")
    namespaces = ",".join(sorted({each["metadata"]["namespace"] for each in lab.flavour.daemonsets}))
    kubectl("cluster-info", "dump", f"--namespaces={namespaces}", "--output-directory=dump")
    text = kubectl("cluster-info", "dump", "--all-namespaces", "-o", "yaml")
    gather_extra(oc, tmp_path / "job/gather-extra/artifacts")
    shutil.make_archive(tmp_path / "packed/inspect", "gztar", tmp_path / "inspect")
    nested = shutil.make_archive(tmp_path / "nested", "zip", tmp_path / "packed")
    sources = [*(str(tmp_path / each) for each in ("inspect", "dump", "job")), nested]
    for source in [*sources, gathered.write(tmp_path / "dump.txt", text)]:
        found = audit(source=source)
        assert (found["msg"].partition(";")[0], found["report"]["missing"]) == ("1 of 3 nodes ready", []), source
        for name, node in found["nodes"].items():
            assert node["checks"].items() <= live["nodes"][name]["checks"].items(), source
        assert re.search("pod-crash-looping: .*MTU of eth0 is too small", found["nodes"]["crashing"]["msg"]), source
        assert found["nodes"]["cordoned"]["msg"] == live["nodes"]["cordoned"]["msg"]
        assert audit(source=source, baseline=live["report"]["path"])["baseline"], source
        joins = run_module("budget_info", tmp_path / "out", source=source)["join_times"]
        assert [(each["node"], each["finished"]) for each in joins[:1]] == [("crashing", False)], source


@pytest.fixture(scope="module", params=["aws", "metal"])
def real(request, tmp_path_factory):
    archive = Path(os.environ.get("NODEGATE_MUST_GATHERS", "absent"), f"must-gather-{request.param}.tar.xz")
    if not archive.is_file():
        pytest.skip(f"NODEGATE_MUST_GATHERS names no folder with {archive.name}")
    folder = tmp_path_factory.mktemp(request.param)
    with tarfile.open(archive) as packed:
        for member in filter(tarfile.TarInfo.isfile, packed):
            gathered.write(folder / member.name.split("/", 2)[-1], packed.extractfile(member).read())
    return archive, folder


class Copy:
    """A must-gather to break. Its files are links to the original's until they are written."""

    def __init__(self, original, folder):
        self.folder = Path(shutil.copytree(original, folder, copy_function=os.link))
        nodes = [yaml.safe_load(path.read_text()) for path in sorted((self.folder / gathered.NODES).iterdir())]
        self.name = next(each["metadata"]["name"] for each in nodes if "role.kubernetes.io/master" in str(each))

    def write(self, path, content):
        (self.folder / path).unlink(missing_ok=True)
        gathered.write(self.folder / path, gathered.as_bytes(content))

    def change(self, path, edit):
        content = yaml.load((self.folder / path).read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        found = edit(content)
        self.write(path, content)
        return found

    def change_node(self, edit):
        self.change(f"{gathered.NODES}/{self.name}.yaml", edit)

    def log(self, unit, program, line):
        """In the journal that the masters share, under the host's name as the journal has it."""
        path = f"host_service_logs/masters/{unit}_service.log"
        journal = (self.folder / path).read_text()
        start = re.findall(rf"^\w+ \d+ \S+ {self.name.partition('.')[0]}\S* ", journal, re.MULTILINE)[-1]
        self.write(path, f"{journal}{start}{program}[99]: {line}\n")

    def own_pod(self, pods):
        own = [each for each in pods["items"] if each["spec"]["nodeName"] == self.name]
        return next(each for each in own if each["metadata"]["generateName"] == "sdn-")


def set_ready(obj, **fields):
    next(each for each in obj["status"]["conditions"] if each["type"] == "Ready").update(fields)


def crash(copy):
    def edit(pods):
        pod = copy.own_pod(pods)
        set_ready(pod, status="False")
        status = next(each for each in pod["status"]["containerStatuses"] if each["name"] == "sdn")
        status.update(ready=False, restartCount=9, state={"waiting": {"reason": "CrashLoopBackOff"}})
        return pod["metadata"]["name"]

    logs = f"namespaces/openshift-sdn/pods/{copy.change(gathered.SDN_PODS, edit)}/sdn/sdn/logs"
    copy.write(f"{logs}/previous.log", (copy.folder / logs / "current.log").read_text() + f"{MTU}\n")


def lose_the_pod(copy):
    copy.change(gathered.SDN_PODS, lambda pods: pods["items"].remove(copy.own_pod(pods)))


def fall_silent(copy):
    copy.change_node(lambda node: set_ready(node, status="Unknown", message="Kubelet stopped posting node status."))
    copy.log("kubelet", "hyperkube", SWAP)


def lose_the_runtime(copy):
    copy.change_node(lambda node: set_ready(node, status="False", message="container runtime is down"))
    copy.log("crio", "crio", 'level=fatal msg="the shelf of images is bolted shut"')


def degrade(copy):
    noted = {f"machineconfiguration.openshift.io/{key}": value for key, value in DEGRADED.items()}
    copy.change_node(lambda node: node["metadata"]["annotations"].update(noted))


SWAP = 'E0101 00:00:01.000000 99 server.go:294] "Failed to run kubelet" err="running with swap on is not supported"'
DEGRADED = {"state": "Degraded", "reason": "content mismatch for file /etc/crio/crio.conf"}
BREAKS = {
    crash: "pod-crash-looping: .*MTU of eth0 is too small",
    lose_the_pod: "pod-missing: .*openshift-sdn/sdn",
    fall_silent: "running with swap on is not supported",
    lose_the_runtime: "the shelf of images is bolted shut",  # in no catalogue
    degrade: "machine-config-degraded: .*content mismatch",
}


def test_a_real_must_gather_is_healthy_with_or_without_its_csrs(real, tmp_path):
    archive, folder = real
    copy = Copy(folder, tmp_path / "copy")
    shutil.rmtree(copy.folder / "cluster-scoped-resources/certificates.k8s.io")
    for source in (archive, copy.folder):
        found = run_module("readiness_info", tmp_path / "out", source=str(source))
        assert (found["msg"], found["report"]["missing"]) == ("6 of 6 nodes ready", []), found["findings"]
    joins = run_module("budget_info", tmp_path / "out", source=str(folder))["join_times"]
    # A worker of each, by its CSR's creation and the Ready of its network-check-target pod.
    totals = {each["node"].partition(".")[0]: each["total"] for each in joins}
    assert (len(totals), totals.get("ip-10-0-129-220", 78), totals.get("worker-0", 88)) == (3, 78, 88)


@pytest.mark.parametrize("damage", BREAKS)
def test_one_broken_node_in_a_real_must_gather_is_named_alone(real, tmp_path, damage):
    copy = Copy(real[1], tmp_path / "copy")
    damage(copy)
    found = run_module("readiness_info", tmp_path / "out", source=str(copy.folder))
    assert re.match(f"5 of 6 nodes ready; {copy.name}: .*{BREAKS[damage]}", found["msg"]), found["msg"]
    assert {each["node"] for each in found["findings"] if each["severity"] != "info"} == {copy.name}
