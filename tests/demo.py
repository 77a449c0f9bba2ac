"""Hosts join a real Kubernetes API server through the role `gate`: real nodes where this machine can run them."""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.collection import CHECKOUT
from tests.lab import Lab, tools
from tests.lab.ansible import Ansible
from tests.lab.pods import crash_loop
from tests.lab.real import RealLab, traffic_faults, unavailable
from tests.support.holding import holds_of, nodes_of_pods, pods_waiting

REPORTS = CHECKOUT / "nodegate-reports"
SCALE = 0.1
MTU = "F0101 00:00:01.000000 1 cmd.go:106] Failed to start sdn: MTU of eth0 is too small for the cluster network"
SETTINGS = {
    "nodegate_timeout": "4m",
    "nodegate_stall_timeout": "35s",
    "nodegate_stable_for": "3s",
    "nodegate_hold": True,
    "nodegate_host_diagnostics": False,
    "nodegate_report_dir": REPORTS,
}


def main():
    with tempfile.TemporaryDirectory() as workdir, Ansible(Path(workdir)) as ansible:
        if reason := unavailable():
            say(f"The hosts and OpenShift's operators are simulated here: {reason}.")
            run, expected_code = with_simulated_hosts(ansible), "pod-crash-looping"
        else:
            run, expected_code = with_real_nodes(ansible), "traffic-mtu"
    folder = max(REPORTS.glob("*-node_gate-*"))
    report = json.loads((folder / "report.json").read_text())
    causes = [f"{each['code']}: {each['message']}" for each in report["findings"]]
    held = {name for name, node in report["nodes"].items() if node["held"]}
    as_expected = run.failed_hosts == held == {"broken"} and causes[0].startswith(expected_code) and "MTU" in causes[0]
    if as_expected:
        say(f"The gate failed and holds broken, and no other node: {causes[0]}")
    else:
        say(f"Only broken should have failed, over its MTU. Failed: {sorted(run.failed_hosts)}; {causes[:1]}")
    say(f"Open the report: {folder / 'report.html'}")
    return 0 if as_expected else 1


def with_real_nodes(ansible):
    say("Starting a Kubernetes control plane and a first node, in namespaces of this machine.")
    with RealLab() as lab:
        lab.members("first")
        say("Two more hosts run `kubeadm join`. The network card of `broken` has an MTU of 1400, and 1500 is needed.")
        playbook = start_gate(ansible, lab, "good", "broken")
        lab.join("good")
        with pods_waiting(lab, avoiding=["first"]), traffic_faults.nic_mtu_too_small(lab.join("broken")):
            run = show(playbook)
            show_hold(lab)
            say("A wait for Ready finds nothing wrong with that node:")
            wait = ["wait", "--for=condition=Ready", "node/broken"]
            say(f"$ oc {' '.join(wait)}")
            subprocess.run(
                [tools.oc(), f"--kubeconfig={lab.kubeconfig()}", f"--cache-dir={lab.dir}", *wait], check=False
            )
        return run


def with_simulated_hosts(ansible):
    say("Starting etcd, kube-apiserver, kube-controller-manager and kube-scheduler, which are real.")
    with Lab() as lab:
        lab.reset("sdn")
        playbook = start_gate(ansible, lab, "quick", "slow", "broken")
        lab.join("quick", ready_after=1, pods_after=2)
        # Ready at +250 s and networked at +265 s: a 36 x 5 s retry loop has given up by then.
        lab.join("slow", csr_after=1, ready_after=250 * SCALE, pods_after=265 * SCALE)
        lab.join("broken", csr_after=2, ready_after=3, pods_after=3, pods={"sdn": crash_loop(MTU)})
        with pods_waiting(lab):
            run = show(playbook)
            show_hold(lab)
        return run


def start_gate(ansible, lab, *hosts):
    inventory = "\n".join(["[new_workers]", *(f"{host} nodegate_node_name={host}" for host in hosts), ""])
    playbook = ansible.start("nodegate.scaleup.gate", inventory, {**SETTINGS, "nodegate_kubeconfig": lab.kubeconfig()})
    playbook.wait_for_output("waiting for")
    return playbook


def show_hold(lab):
    landed = ", ".join(f"{name or 'no node'} took {count}" for name, count in Counter(nodes_of_pods(lab)).items())
    say(f"Ten pods were waiting for a new node: {landed}.")
    say(f"broken has the taint {', '.join(holds_of(lab, 'broken'))}, and `oc describe node broken` says why.")


def show(playbook):
    shown, running = 0, True
    while running:
        running = playbook.process.poll() is None
        time.sleep(0.1)
        output = playbook.output
        print(output[shown:], end="", flush=True)
        shown = len(output)
    return playbook.finish()


def say(text):
    print(text, flush=True)


if __name__ == "__main__":
    sys.exit(main())
