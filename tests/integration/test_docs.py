"""The manual's examples, run as they are written."""

import re
import sys

import yaml

from tests.collection import CHECKOUT
from tests.lab.flavours import daemonset, daemonsets_path

from .helpers import play

WORKER = "worker-3.example.com"


def examples(page):
    blocks = re.findall(r"^```yaml\n(.*?)^```", (CHECKOUT / page).read_text(), re.MULTILINE | re.DOTALL)
    return [entry for block in blocks for entry in yaml.safe_load(block)]


def test_the_examples_of_the_readme_and_the_manual_run(lab, gate, ansible):
    lab.api.post(daemonsets_path("kube-system"), daemonset("kube-system", "my-cni", ["cni"]))
    for number in range(1, 7):
        lab.join(f"worker-{number}.example.com", approved=number != 3)
    plays = [*examples("README.md"), play(*examples("docs/gate.md"), *examples("docs/budgets.md"))]
    for each in plays:  # All that is changed: no half minute of holding still.
        each["module_defaults"] = {f"nodegate.scaleup.{name}": {"stable_for": 0} for name in ("node_gate", "node_wait")}
    reachable = f"ansible_connection=local ansible_python_interpreter={sys.executable}"  # the README gathers facts
    inventory = gate.inventory(f"{WORKER} nodegate_node_name={WORKER} {reachable}")
    run = ansible.playbook(plays, inventory, env={"KUBECONFIG": gate.kubeconfig}, timeout=90)
    assert run.rc == 0, run.output[-1500:]
    assert [report["kind"] for report in gate.reports()][-4:] == ["node_wait", "node_gate", "node_gate", "budget_info"]


def test_the_playbook_gates_named_nodes_without_an_inventory(lab, gate, ansible):
    lab.join("w1")
    lab.join("w2")
    args = ["-e", "nodegate_nodes=w1,w2", "-e", "nodegate_stable_for=0"]
    run = ansible.playbook("nodegate.scaleup.gate", args=args, env={"KUBECONFIG": gate.kubeconfig})
    (report,) = gate.reports()
    assert (run.rc, report["passed"], sorted(report["nodes"])) == (0, True, ["w1", "w2"]), run
