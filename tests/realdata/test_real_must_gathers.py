"""Must-gathers of three healthy clusters: as they are, with one node broken, and with files cut or removed.

NODEGATE_DAMAGE_RUNS sets the number of seeds for each must-gather.
"""

import os
import random
import re
import shutil
import tarfile
from functools import cache
from pathlib import Path

import pytest
import yaml

from tests.support import gathered
from tests.support.reports import run_module

MTU = "MTU of eth0 is too small"
WITH_SDN, ALL = ["aws", "metal"], ["aws", "metal", "ovn"]
DAMAGE_RUNS = int(os.environ.get("NODEGATE_DAMAGE_RUNS", "2"))


def archive_of(name):
    archive = Path(os.environ.get("NODEGATE_MUST_GATHERS", "absent"), f"must-gather-{name}.tar.xz")
    if not archive.is_file():
        pytest.skip(f"NODEGATE_MUST_GATHERS names no folder with {archive.name}")
    return archive


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """Without long lists of events, which take most of an audit's time."""

    @cache
    def unpack(name):
        folder = tmp_path_factory.mktemp(name)
        with tarfile.open(archive_of(name)) as packed:
            for member in filter(tarfile.TarInfo.isfile, packed):
                if not (member.name.endswith("events.yaml") and member.size > 50_000):
                    gathered.write(folder / member.name, packed.extractfile(member).read())
        return next(folder.rglob("cluster-scoped-resources")).parent

    return unpack


@pytest.fixture
def audit(tmp_path):
    return lambda source: run_module("readiness_info", tmp_path / "out", source=str(source))


def load(path):
    return yaml.load(path.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


class Copy:
    """A must-gather to break. Its files are links to the original's until they are written."""

    def __init__(self, original, folder):
        self.folder, self.changed = Path(shutil.copytree(original, folder, copy_function=os.link)), []
        nodes = (load(path) for path in sorted((self.folder / gathered.NODES).iterdir()))
        self.name = next(each["metadata"]["name"] for each in nodes if "role.kubernetes.io/master" in str(each))

    def write(self, path, content):
        (self.folder / path).unlink(missing_ok=True)
        gathered.write(self.folder / path, gathered.as_bytes(content))

    def change(self, path, edit):
        content = load(self.folder / path)
        found = edit(content)
        self.write(path, content)
        self.changed.append(self.folder / path)
        return found

    def change_node(self, edit):
        self.change(f"{gathered.NODES}/{self.name}.yaml", edit)

    def log(self, unit, program, line):
        """In the journal that the masters share, under the host's name as the journal has it."""
        path = f"host_service_logs/masters/{unit}_service.log"
        journal = (self.folder / path).read_text()
        start = re.findall(rf"^\w+ \d+ \S+ {self.name.partition('.')[0]}\S* ", journal, re.MULTILINE)[-1]
        self.write(path, f"{journal}{start}{program}[99]: {line}\n")

    def own_pod(self, pods, daemonset):
        own = [each for each in pods["items"] if each["spec"]["nodeName"] == self.name]
        return next(each for each in own if each["metadata"]["generateName"] == f"{daemonset}-")


def set_ready(obj, **fields):
    next(each for each in obj["status"]["conditions"] if each["type"] == "Ready").update(fields)


def crash_loop(copy, namespace, daemonset):
    """In the namespace's list, and in the pod's own file where it has one. Gives the pod's folder."""

    def edit(pod):
        set_ready(pod, status="False")
        status = next(each for each in pod["status"]["containerStatuses"] if "proxy" not in each["name"])
        status.update(ready=False, restartCount=9, state={"waiting": {"reason": "CrashLoopBackOff"}})
        return pod["metadata"]["name"]

    name = copy.change(f"namespaces/{namespace}/core/pods.yaml", lambda pods: edit(copy.own_pod(pods, daemonset)))
    folder = f"namespaces/{namespace}/pods/{name}"
    if (copy.folder / folder).exists():
        copy.change(f"{folder}/{name}.yaml", edit)
    return folder


def crash(copy):
    logs = f"{crash_loop(copy, 'openshift-sdn', 'sdn')}/sdn/sdn/logs"
    copy.write(f"{logs}/previous.log", (copy.folder / logs / "current.log").read_text() + f"{MTU}\n")


def lose_the_pod(copy):
    copy.change(gathered.SDN_PODS, lambda pods: pods["items"].remove(copy.own_pod(pods, "sdn")))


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


@pytest.mark.parametrize("name", ALL)
def test_a_real_must_gather_is_ready_with_live_not_proven_and_no_node_is_odd(audit, name):
    found = audit(archive_of(name))
    assert (found["msg"][:18], found["report"]["missing"]) == ("6 of 6 nodes ready", []), found["findings"]
    assert {node["unproven"]["live"] for node in found["nodes"].values()} == {"not-in-files"}
    assert {each["severity"] for each in found["findings"]} <= {"info"}
    assert [notice for notice in found["notices"] if " differ" in notice] == []


@pytest.mark.parametrize(("name", "worker", "seconds"), [("aws", "ip-10-0-129-220", 78), ("metal", "worker-0", 88)])
def test_a_workers_join_runs_from_its_csr_to_its_last_network_pod(unpacked, tmp_path, name, worker, seconds):
    joins = run_module("budget_info", tmp_path / "out", source=str(unpacked(name)))["join_times"]
    totals = {each["node"].partition(".")[0]: each["total"] for each in joins}
    assert (len(totals), totals[worker]) == (3, seconds)


@pytest.mark.parametrize("damage", BREAKS)
@pytest.mark.parametrize("name", WITH_SDN)
def test_one_broken_node_is_named_alone(unpacked, audit, tmp_path, name, damage):
    copy = Copy(unpacked(name), tmp_path / "copy")
    damage(copy)
    found = audit(copy.folder)
    assert re.match(f"5 of 6 nodes ready.*; {copy.name}: .*{BREAKS[damage]}", found["msg"]), found["msg"]
    assert {each["node"] for each in found["findings"] if each["severity"] != "info"} == {copy.name}


FAULTS = [
    lambda copy: crash_loop(copy, "openshift-dns", "dns-default"),
    lambda copy: crash_loop(copy, "openshift-multus", "multus"),
    lambda copy: crash_loop(copy, "openshift-image-registry", "node-ca"),
    lambda copy: crash_loop(copy, "openshift-cluster-node-tuning-operator", "tuned"),
    lambda copy: copy.change_node(lambda node: set_ready(node, status="False")),
    degrade,
]
WORDS = ("timestamp", "core/nodes", "clusteroperators", "pools", "certificate", "pods.yaml", "daemonsets", "namespaces")
READ = re.compile(r"timestamp|/(nodes|cluster(operator|version)s|machineconfigpools|certificate\w+|pods|daemonsets)\b")


def harm(dice, copy):
    """Cuts or removes files and folders that an audit reads, and most often those that show the fault."""
    shutil.rmtree(copy.folder / "host_service_logs")
    for logs in list(copy.folder.glob("namespaces/*/pods/*/*/")):
        shutil.rmtree(logs, ignore_errors=True)
    files = sorted(path for path in copy.folder.rglob("*") if path.is_file())
    read = [path for path in files if READ.search(str(path)) or path.stem == path.parent.name]
    # Most files are single pods, so each kind of file gets the same chance.
    kinds = [[path for path in read if word in str(path)] for word in WORDS]
    # Heavy damage fails any audit. To hide a fault, it must hit little else than the files around that fault.
    count = dice.choice([0, 0, 0, 1, 5] if copy.changed else [1, 2, 5, 20])
    chosen = [dice.choice(dice.choice([each for each in kinds if each])) for _ in range(count)]
    daemonsets = [each.parents[1] / "apps/daemonsets.yaml" for each in copy.changed if each.name == "pods.yaml"]
    for path in [*chosen, *(each for each in (*copy.changed, *daemonsets) if dice.random() < 0.7)]:
        roll = dice.random()
        if path.exists() and roll < 0.4:
            content = path.read_bytes()[: dice.randrange(path.stat().st_size + 1)]
            copy.write(path, content if roll < 0.15 else content[: content.rfind(b"\n") + 1])
        elif roll < 0.8:
            path.unlink(missing_ok=True)
        elif copy.folder in (folder := path.parents[dice.randrange(2)]).parents:
            shutil.rmtree(folder, ignore_errors=True)
    if dice.random() < 0.85:
        return copy.folder
    left = [path for path in dice.sample(files, len(files)) if path.exists()]
    packed = gathered.as_tar({str(path.relative_to(copy.folder)): path.read_bytes() for path in left}, "")
    return gathered.write(copy.folder.with_suffix(".tar"), packed[: dice.randrange(len(packed))])


@pytest.mark.parametrize("seed", range(DAMAGE_RUNS))
@pytest.mark.parametrize("name", ALL)
def test_damage_neither_hides_a_fault_nor_makes_one_up(unpacked, audit, tmp_path, name, seed):
    dice, copy = random.Random(f"{name} {seed}"), Copy(unpacked(name), tmp_path / "copy")
    if is_broken := seed % 2:
        dice.choice(FAULTS)(copy)
    found = audit(harm(dice, copy))
    nodes = found.get("nodes", {})
    if is_broken:
        assert not nodes or not all(node["ready"] for node in nodes.values()), found["msg"]
    # Some pods of these clusters did restart during the install.
    harmless = ("check-unknown", "network-pod-restarts")
    against = [each for each in found.get("findings", ()) if each["node"] and each["code"] not in harmless]
    blamed = {each["node"] for each in against if each["severity"] != "info"}
    blamed |= {node for node, result in nodes.items() if False in result["checks"].values()}
    assert blamed <= ({copy.name} if is_broken else set()), found["msg"]
