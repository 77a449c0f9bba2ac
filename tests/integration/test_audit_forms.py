"""Sources that we did not write: the real oc and kubectl against the lab."""

import gzip
import re
import shutil
import subprocess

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
    appended = b"".join(oc("get", kind, "-A", "-o", "yaml") for kind in ("pods", "nodes", "daemonsets"))
    gathered.write(tmp_path / "appended", appended)
    sources = [*(str(tmp_path / each) for each in ("inspect", "dump", "job", "appended")), nested]
    for source in [*sources, gathered.write(tmp_path / "dump.txt", text)]:
        found = audit(source=source)
        assert (found["msg"].partition(";")[0], found["report"]["missing"]) == ("1 of 3 nodes ready", []), source
        for name, node in found["nodes"].items():
            assert node["checks"].items() <= live["nodes"][name]["checks"].items(), source
        cause = "pod-crash-looping" if source.endswith("appended") else "pod-crash-looping: .*MTU of eth0 is too small"
        assert re.search(cause, found["nodes"]["crashing"]["msg"]), source
        assert found["nodes"]["cordoned"]["msg"] == live["nodes"]["cordoned"]["msg"]
        assert audit(source=source, baseline=live["report"]["path"])["baseline"], source
        joins = run_module("budget_info", tmp_path / "out", source=source)["join_times"]
        assert [(each["node"], each["finished"]) for each in joins[:1]] == [("crashing", False)], source

    # A list that was taken without -A blames no node, and the command in the message mends it.
    lists = tmp_path / "job/gather-extra/artifacts"
    gathered.write(lists / "pods.json", oc("get", "pods", "-o", "json"))
    found = audit(source=str(lists))
    assert found["nodes"]["good"]["checks"]["network"] is None
    said = next(each["message"] for each in found["findings"] if each["code"] == "check-unknown")
    words, file = re.search("`oc (.*) > (.*)`", said).groups()
    gathered.write(lists / file, oc(*words.split()))
    assert audit(source=str(lists))["nodes"]["good"]["checks"]["network"]
