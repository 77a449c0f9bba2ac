"""Stages a failed join from the field on the fake clock. tools/first_line.py describes the form of a case.

The engine, the rules and the host's script are the real ones. The cluster and the host's programs are simulated.
"""

import json
import re
import time

from plugins.module_utils._host import script as host_script
from plugins.module_utils._model.evidence import CommandOutput, HostEvidence, LogKey

from . import objects as make
from .hosts import CSRS, Host
from .pod_network import MTU, PodNetwork
from .stand_ins import host_programs, run_among
from .world import World

API = "https://api-int.c.test:6443"
NODE, PEER = "w1", "older"
LONGEST_FIRST_LINE = 600
_POD_NETWORKS = {"blocked": (0, 0), "mtu": (MTU - 50, MTU - 50)}  # the largest packet that gets in, and out


class FieldWorld(World):
    def collect(self, needed):
        """For a bundle, the real collector also takes the logs of the node's other pods."""
        super().collect(needed)
        if needed.keep:
            own = {key: log for key, log in self.logs.items() if key.pod.endswith(f"-{NODE}")}
            self._inbox[-1].evidence.logs.update(own)


def read_case(path):
    return json.loads(path.read_text().replace("[reconstructed] ", ""))


def is_right(case, line):
    return bool(line and len(line) < LONGEST_FIRST_LINE and re.search(case["must_mention"], line, re.I))


def first_line(result):
    return result["msg"].splitlines()[0].partition(" (report: ")[0]


def gate(case, folder, world=None, shown=None, **options):
    """The result of a gate on the case's node. `shown` stands in for what its host shows."""
    world = world or staged(case)
    world.hosts[NODE] = shown or shown_by_host(case, folder)
    budget = {} if case["stage"] == "healthy" else {"timeout": 45, "stable_for": 10}
    return world.run(nodes=NODE, report_dir=str(folder / "reports"), **{**budget, **options})


def shown_by_host(case, folder):
    output = run_among(host_programs(case), host_script.script("mark", API), folder / "bin")
    commands = host_script.sections("mark", output)
    if lines := case.get("other_host_facts", {}).get("cloud_init"):  # a file, which no program can stand in for
        commands["cloud-init"] = CommandOutput(0, "\n".join(lines))
    return HostEvidence(commands, time.time())


def staged(case):
    world, facts = FieldWorld(), case.get("other_host_facts", {})
    peer = Host(world, PEER, member=True)
    world.journals[PEER] = {unit: "\n".join(case.get(f"peer_{unit}_journal", ())) for unit in ("kubelet", "crio")}
    if case["stage"] == "healthy":
        filed = facts.get("client_csr_after_seconds", 0)
        ready = facts.get("ready_after_seconds", filed + 5) - filed
        Host(world, NODE, csr_at=filed, ready_after=ready, pods_after=ready)
    elif case["stage"] == "not-registered":
        world.put(CSRS, make.csr(NODE, state="issued"))
    elif case["stage"] != "no-csr":
        _stage_a_node(world, Host(world, NODE, member=True), peer, case)
    return world


def _stage_a_node(world, host, peer, case):
    conditions = {each["type"]: (each["status"], each.get("message", "")) for each in case.get("node_conditions", ())}
    host.set_node(taints=[re.sub("=.*:", ":", each) for each in case.get("taints", ())], **conditions)
    node = world.store["nodes"][NODE]
    annotations = {**case.get("node_annotations", node["metadata"]["annotations"]), **case.get("annotations", {})}
    world.put("nodes", {**node, "metadata": {**node["metadata"], "annotations": annotations}})
    world.journals[NODE] = {unit: "\n".join(case.get(f"{unit}_journal", ())) for unit in ("kubelet", "crio")}
    by_daemonset = {}
    for each in case.get("pods", ()):
        by_daemonset.setdefault(f"{each['namespace']}/{each['daemonset']}", []).append(each)
    for key, containers in by_daemonset.items():
        _stage_a_pod(world, host, peer, key, containers)
    world.put("events", *map(_event, case.get("events", ())))
    for key in {each["object"] for each in case.get("events", ()) if each["reason"] == "FailedCreate"}:
        world.put("daemonsets", make.daemonset(key))
        peer.set_pod(key)
        host.drop_pod(key)
    if fault := _pod_network_fault(case):
        PodNetwork(world, PEER, NODE).limits[NODE] = _POD_NETWORKS[fault]


def _stage_a_pod(world, host, peer, key, containers):
    world.put("daemonsets", make.daemonset(key))
    peer.set_pod(key, *(make.container(each["container"]) for each in containers))
    init = [_container(each) for each in containers if each.get("init")]
    others = [_container(each) for each in containers if not each.get("init")]
    host.set_pod(key, *(others or [make.container(state="PodInitializing")]), init=init)
    for each in containers:
        for previous in (False, True) if _container(each)["restartCount"] else (False,):
            world.logs[LogKey(f"{key}-{NODE}", each["container"], previous)] = "\n".join(each.get("log", ()))
        world.logs[LogKey(f"{key}-{PEER}", each["container"])] = "\n".join(each.get("peer_log", ()))


def _container(described):
    name, state, message = described["container"], described.get("state", "ready"), described.get("message", "")
    if state == "ready":
        return make.container(name, "done" if described.get("init") else "running")
    if state == "running-not-ready":
        return make.container(name, ready=False)
    if state not in ("CrashLoopBackOff", "OOMKilled"):
        return make.container(name, state, message=message)
    status = make.container(name, "CrashLoopBackOff", restarts=3, message=message)
    if state == "OOMKilled":
        status["lastState"]["terminated"].update(exitCode=137, reason="OOMKilled")
    return status


def _event(said):
    if said["reason"] == "FailedCreate":
        return make.event(said["object"], said["reason"], said["message"], kind="DaemonSet")
    if said["object"] not in ("node", f"node/{NODE}"):
        return make.event(f"{said['object']}-{NODE}", said["reason"], said["message"])
    event = make.event(f"default/{NODE}", said["reason"], said["message"])
    return {**event, "involvedObject": {"kind": "Node", "name": NODE}}


def _pod_network_fault(case):
    """A node that is broken, though nothing shows in the API, has a broken pod network."""
    shows = [
        *(each for each in case.get("pods", ()) if each.get("state", "ready") != "ready"),
        *(each for each in case.get("node_conditions", ()) if (each["type"] == "Ready") != (each["status"] == "True")),
        *(each for each in case.get("events", ()) if each["reason"] == "FailedCreate"),
        *case.get("taints", ()),
        *case.get("annotations", ()),
    ]
    if "pod_network" in case or shows or case["stage"] != "ready-but-broken":
        return case.get("pod_network")
    return "mtu" if "mtu" in case.get("other_host_facts", {}) else "blocked"
