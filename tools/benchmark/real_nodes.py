"""Real nodes that are Ready, each with one fault in its traffic, are judged by the gate and by its peers."""

import contextlib
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.collection import CHECKOUT
from tests.lab.ansible import Ansible
from tests.lab.real import RealLab, traffic_faults, unavailable

from . import install, report, scaleup_peer
from .bench import GATE, OURS, Bench, succeeded

NODES = ["w1", "w2", "w3"]
TIMEOUT = 25
DEFAULT_STABLE_FOR = 30
PAIRS = 3
FAULTS = {
    "healthy": lambda node: contextlib.nullcontext(),
    "overlay port dropped": traffic_faults.overlay_port_dropped,
    "overlay port rejected": traffic_faults.overlay_port_rejected,
    "TCP lost": traffic_faults.only_tcp_dropped,
    "switch's MTU": traffic_faults.switch_port_mtu_too_small,
    "interface's MTU": traffic_faults.nic_mtu_too_small,
    "large packets lost inbound": traffic_faults.large_packets_dropped_inbound,
    "large packets lost outbound": traffic_faults.large_packets_dropped_outbound,
    "Service addresses dropped": traffic_faults.service_addresses_dropped,
    "DNS dropped": traffic_faults.dns_dropped,
}


def passed_by_each(bench, names):
    """For each contender, the nodes that it passes."""
    waits = {name: bench.oc_wait(name, TIMEOUT) for name in names}
    passed = {"oc wait": {name for name, waiting in waits.items() if waiting.finish()}}
    for title, running in {"k8s_info": bench.k8s_info(names, TIMEOUT), scaleup_peer.NAME: bench.scaleup(names)}.items():
        run = running.finish()
        passed[title] = set(run.stats) & set(names) - set(run.failed_hosts)
    gates = {
        OURS: bench.node_gate(names, timeout=TIMEOUT),
        f"{OURS}, probe_pod: false": bench.node_gate(names, timeout=TIMEOUT, probe_pod=False),
    }
    for title, running in gates.items():
        passed[title] = {name for name, node in running.finish().result["nodes"].items() if node["ready"]}
    return passed


def probe_cost(bench, name):
    """The task's time on a healthy node with the default stable_for, with the probe and without it, in turns."""
    seconds = {"auto": [], False: []}
    for probe_pod in list(seconds) * PAIRS:
        started = time.time()
        run = succeeded(bench.node_gate([name], stable_for=DEFAULT_STABLE_FOR, probe_pod=probe_pod).finish())
        if probe_pod and run.result["nodes"][name]["unproven"]:
            raise RuntimeError(f"the probe did not run: {run.result['msg']}")
        seconds[probe_pod].append(run.events[-1]["time"] - started)
    for probe_pod, own in seconds.items():
        figures = {"runs": PAIRS, "median_s": statistics.median(own), "least_s": min(own), "most_s": max(own)}
        yield report.row(f"{OURS}, probe_pod: {str(probe_pod).lower()}", figures)


def verdicts(bench, nodes):
    titles, cells = list(FAULTS), {}
    for start in range(0, len(titles), len(nodes)):
        broken = dict(zip(titles[start : start + len(nodes)], nodes))
        with contextlib.ExitStack() as stack:
            for title, node in broken.items():
                stack.enter_context(FAULTS[title](node))
            passed = passed_by_each(bench, [node.name for node in broken.values()])
        for contender, names in passed.items():
            for title, node in broken.items():
                is_right = (node.name in names) == (title == "healthy")
                verdict = "passed" if node.name in names else "failed"
                cells.setdefault(contender, {})[title] = "right" if is_right else f"WRONG: {verdict}"
    for contender, own in cells.items():
        yield report.row(contender, {"right": list(own.values()).count("right"), "of": len(own), **own})


def _gate_rules(lab):
    return lab.api.get("/apis/rbac.authorization.k8s.io/v1/clusterroles/nodegate-gate")["rules"]


def main():
    if "--inside" not in sys.argv:
        install.everything()  # There is no network inside.
        python = [sys.executable, "-m"]
        os.execv(sys.executable, [*python, "tests.lab.enter", "--real-nodes", *python, __spec__.name, "--inside"])
    if reason := unavailable():
        sys.exit(reason)
    scratch = tempfile.TemporaryDirectory(prefix="nodegate-bench-")
    with scratch as folder, RealLab() as lab, Ansible(Path(folder) / "work") as ansible:
        bench = Bench(lab, ansible, None)
        lab.apply(CHECKOUT / "rbac/probe.yml")
        bench.kubeconfigs[GATE] = lab.kubeconfig(lab.user("prober", _gate_rules(lab), cluster_role="nodegate-probe"))
        lab.members("old")
        nodes = lab.members(*NODES)
        print(f"## The probe\n\n{probe_cost.__doc__}\n\n{report.table(list(probe_cost(bench, NODES[0])))}", flush=True)
        print(f"\n## Real nodes\n\n{__doc__}\n\n{report.table(list(verdicts(bench, nodes)))}")


if __name__ == "__main__":
    main()
