"""Stages failed joins in the lab, and gives the first line that the playbook `gate` prints for each.

tools/first_line.py describes the form of a case. The API server, Ansible and SSH are real. The kubelet and the host's
programs are simulated.
"""

import json
import re
from contextlib import ExitStack

from tests.lab import access
from tests.lab.api import NODES
from tests.lab.flavours import daemonset, daemonsets_path
from tests.lab.pods import Healthy, all_containers, crash_loop
from tests.lab.sshd import Sshd
from tests.lab.waiting import timestamp

from .stand_ins import HARMLESS, SHADOWED, host_programs

FLAVOURS = {"kubeadm": "bare", "openshift-sdn": "sdn", "openshift-ovn": "ovn"}
PEER = "older"


class Reported(Healthy):
    """A pod as a report describes it."""

    def __init__(self, pod, events=()):
        self._pod, self._events, self._state = pod, events, pod.get("state", "ready")
        self.ready = self._state == "ready"

    def culprit(self, pod):
        names = [each["name"] for each in all_containers(pod)]
        return self._pod["container"] if self._pod["container"] in names else pod["spec"]["containers"][0]["name"]

    def container_statuses(self, pod, repeats):
        if self._state == "ContainerCreating":
            return [self.culprit_status(pod, each, repeats) for each in all_containers(pod)]
        return Healthy().container_statuses(pod, repeats) if self.ready else super().container_statuses(pod, repeats)

    def culprit_status(self, pod, container, repeats):
        if self._state == "running-not-ready":
            return {"ready": False, "started": True, "state": {"running": {"startedAt": timestamp()}}}
        if self._state.lower() in ("crashloopbackoff", "oomkilled"):
            status = crash_loop("").culprit_status(pod, container, repeats)
            if self._state == "OOMKilled":
                status["lastState"]["terminated"].update(exitCode=137, reason="OOMKilled")
            return status
        return {"ready": False, "state": {"waiting": {"reason": self._state, "message": self._pod.get("message")}}}

    def events(self, pod):
        return [(each.get("type", "Warning"), each["reason"], each["message"], None) for each in self._events]

    def log(self, pod, container, previous):
        return self._pod.get("log", []) if container == self.culprit(pod) else super().log(pod, container, previous)


def first_lines(lab, ansible, reports, variables=""):
    """For each report, by name: its first line (None if the node passed) and its host's result."""
    found = {}
    for platform, flavour in FLAVOURS.items():
        if names := [name for name, report in reports.items() if report.get("platform", "kubeadm") == platform]:
            lab.reset(flavour)
            nodes = {f"w{number}": _renamed(reports[name], f"w{number}") for number, name in enumerate(names, 1)}
            results = _run(lab, ansible, nodes, variables)
            for name, node in zip(names, nodes):
                line = None if results[node].get("passed") else results[node]["msg"].splitlines()[0]
                line = line and re.sub(rf"\b{node}\b", "w1", line).partition(" (report: ")[0]
                found[name] = line, results[node]
    return found


def _renamed(report, node):
    return json.loads(re.sub(r"\bw1\b", node, json.dumps(report)))


def _run(lab, ansible, nodes, variables):
    pods = [pod for report in nodes.values() for pod in report.get("pods", ())]
    _add_daemonsets(lab, pods)
    lab.member(PEER, pods={pod["daemonset"]: Reported({**pod, "state": "ready", "log": pod["peer_log"]})
                           for pod in pods if "peer_log" in pod})  # fmt: skip
    hosts = {node: _join(lab, node, report) for node, report in nodes.items()}
    for node, host in hosts.items():
        _finish(lab, host, nodes[node])
    kubeconfig = lab.kubeconfig(lab.user("staging", cluster_role="nodegate-gate"))
    with ExitStack() as stack:
        lines = ["[new_workers]"]
        for node, report in nodes.items():
            programs = {**SHADOWED, **host_programs(report, node)}
            sshd = stack.enter_context(Sshd(lab.dir / "sshd", programs=programs, only=HARMLESS))
            lines.append(f"{node} nodegate_node_name={node} {sshd.inventory_vars}")
        lines += ["[all:vars]", f"nodegate_kubeconfig={kubeconfig}", "nodegate_timeout=6", "nodegate_stable_for=0.2"]
        run = ansible.playbook("nodegate.scaleup.gate", "\n".join([*lines, variables, ""]))
    results = {}
    for event in run.events:
        result = event["result"].get("result", event["result"])  # the host task gives its result under this key
        if "findings" in result:
            results[event["host"]] = result
        if event["status"] == "failed" and event["host"] in results:
            results[event["host"]] = {**results[event["host"]], "msg": event["result"]["msg"]}
    assert results.keys() >= nodes.keys(), run
    return results


def _add_daemonsets(lab, pods):
    present = {each["metadata"]["name"] for each in lab.flavour.daemonsets}
    for name in {pod["daemonset"] for pod in pods} - present:
        own = [pod for pod in pods if pod["daemonset"] == name]
        init = sorted({pod["container"] for pod in own if pod.get("init")})
        containers = sorted({pod["container"] for pod in own} - set(init)) or [name]
        on_the_host = all(pod.get("state") != "ContainerCreating" for pod in own)
        access.ensure_namespace(lab.api, own[0]["namespace"])
        body = daemonset(own[0]["namespace"], name, containers, init, on_the_host)
        lab.api.post(daemonsets_path(own[0]["namespace"]), body)


def _join(lab, node, report):
    if report["stage"] == "no-csr":
        return None
    if report["stage"] == "not-registered":
        name = lab.file_csr(node)
        csr = lab.api.get(f"{lab.csr_path}/{name}")
        csr["status"] = {"conditions": [{"type": "Approved", "status": "True", "reason": "Staged"}]}
        lab.api.put(f"{lab.csr_path}/{name}/approval", csr)
        lab.until(lambda: lab.api.get(f"{lab.csr_path}/{name}")["status"].get("certificate"))
        return None
    pods = {}
    for pod in report.get("pods", ()):
        events = [each for each in report.get("events", ()) if each["object"].endswith(f"/{pod['daemonset']}")]
        pods[pod["daemonset"]] = Reported(pod, events)
    taints = [taint.rpartition(":") for taint in report.get("taints", ()) if "node.kubernetes.io/" not in taint]
    return lab.join(
        node,
        approved=True,
        pods=pods,
        taints=[{**dict(zip(("key", "value"), key.split("="))), "effect": effect} for key, _, effect in taints],
        conditions={each["type"]: each for each in report.get("node_conditions", ())},
        journal={unit: "\n".join(report.get(f"{unit}_journal", ())) for unit in ("kubelet", "crio")},
    )


def _finish(lab, host, report):
    if host is None:
        return
    wanted = {pod["daemonset"] for pod in report.get("pods", ())}

    def shows_its_pods():
        shown = [pod for pod in list(host.runner.pods.values()) if host.runner.shows_behaviour(pod)]
        return wanted <= {pod["metadata"]["labels"]["app"] for pod in shown} and len(shown) == len(host.runner.pods)

    lab.until(lambda: host.is_settled() and shows_its_pods(), 90)
    lab.api.patch(f"{NODES}/{host.name}", {"metadata": {"annotations": report.get("annotations", {})}})
    for number, event in enumerate(each for each in report.get("events", ()) if each["object"].startswith("node")):
        if event["object"] in ("node", f"node/{host.name}"):
            about = {"involvedObject": {"kind": "Node", "name": host.name}, "lastTimestamp": timestamp()}
            said = {"type": event.get("type", "Warning"), "reason": event["reason"], "message": event["message"]}
            lab.api.post(
                "/api/v1/namespaces/default/events", {"metadata": {"name": f"{host.name}.{number}"}, **about, **said}
            )
