"""Three simulated hosts join a real Kubernetes API server through the role `gate`."""

import json
import sys
import tempfile
import time
from pathlib import Path

from tests.collection import CHECKOUT
from tests.lab import Lab
from tests.lab.ansible import Ansible
from tests.lab.pods import crash_loop

SCALE = 0.1
MTU = "F0101 00:00:01.000000 1 cmd.go:106] Failed to start sdn: MTU of eth0 is too small for the cluster network"
INVENTORY = "[new_workers]\nquick\nslow\nbroken\n[new_workers:vars]\nnodegate_node_name={{ inventory_hostname }}\n"
SETTINGS = {"nodegate_timeout": "90s", "nodegate_stall_timeout": "35s", "nodegate_stable_for": "3s"}


def main():
    print("Starting etcd, kube-apiserver, kube-controller-manager and kube-scheduler.")
    print("They are real. The hosts and OpenShift's operators on them are simulated.", flush=True)
    reports = CHECKOUT / "nodegate-reports"
    with Lab() as lab, tempfile.TemporaryDirectory() as workdir, Ansible(Path(workdir)) as ansible:
        lab.reset("sdn")
        extra = {**SETTINGS, "nodegate_kubeconfig": str(lab.kubeconfig()), "nodegate_report_dir": str(reports)}
        playbook = ansible.start("nodegate.scaleup.gate", INVENTORY, {**extra, "nodegate_host_diagnostics": False})
        playbook.wait_for_output("waiting for")
        lab.join("quick", ready_after=1, pods_after=2)
        # Ready at +250 s and networked at +265 s: a 36 x 5 s retry loop has given up by then.
        lab.join("slow", csr_after=1, ready_after=250 * SCALE, pods_after=265 * SCALE)
        lab.join("broken", csr_after=2, ready_after=3, pods_after=3, pods={"sdn": crash_loop(MTU)})
        show(playbook)
        run = playbook.finish()
    folder = max(reports.glob("*-node_gate-*"))
    cause = json.loads((folder / "report.json").read_text())["findings"][0]
    expected = run.failed_hosts == {"broken"} and cause["code"] == "pod-crash-looping" and "MTU" in cause["message"]
    if expected:
        print("As it should be: quick and slow passed, and broken failed with its cause.")
    else:
        print(f"Only broken should have failed, over its MTU. Failed: {sorted(run.failed_hosts)}; {cause['message']}")
    print(f"Open the report: {folder / 'report.html'}")
    return 0 if expected else 1


def show(playbook):
    shown, running = 0, True
    while running:
        running = playbook.process.poll() is None
        time.sleep(0.1)
        output = playbook.output
        print(output[shown:], end="", flush=True)
        shown = len(output)


if __name__ == "__main__":
    sys.exit(main())
