"""The manual's examples, run as they are written."""

import os
import re
import sys

import pytest
import yaml

from tests.collection import CHECKOUT
from tests.lab.api import NODES, pod_path
from tests.lab.flavours import daemonset, daemonsets_path
from tests.support.holding import as_holder, holds_of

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


def test_the_commands_that_grant_rights_do(oc):
    pages = "".join(page.read_text() for page in sorted(CHECKOUT.glob("docs/*.md")))
    commands = re.findall(r"^oc (?:apply|create) .*", pages, re.MULTILINE)
    rights = ("update csr --subresource=approval --as=system:serviceaccount:ci:scaleup", "create namespaces --as=USER")
    assert [oc(f"oc auth can-i {right}").stdout.strip() for right in rights] == ["no", "no"]
    assert {command: done.stderr for command in commands if (done := oc(command)).returncode} == {}
    assert [oc(f"oc auth can-i {right}").stdout.strip() for right in rights] == ["yes", "yes"]


@pytest.mark.parametrize("name", ["gpu", "volume"])
def test_the_api_server_takes_each_example_of_a_test_pod(lab, gate, name):
    lab.member("w1")
    manifest = (CHECKOUT / f"examples/test_pods/{name}.yml").read_text()
    gate.start(nodes="w1", test_pods=[manifest], **as_holder(lab))
    (pod,) = lab.until(lambda: lab.api.items("/api/v1/pods", labelSelector="app.kubernetes.io/name=nodegate-test"))
    assert pod["spec"]["containers"][0]["command"] == yaml.safe_load(manifest)["spec"]["containers"][0]["command"]


@pytest.mark.skipif("UPSTREAM_COLLECTIONS" not in os.environ, reason="UPSTREAM_COLLECTIONS names no folder")
def test_the_maintenance_play_drains_and_uncordons_only_after_the_reboot(lab, ansible):
    host = lab.member("w1")
    # A drain refuses a pod that has no owner.
    owner = {"apiVersion": "v1", "kind": "Node", "name": "w1", "uid": lab.api.get(f"{NODES}/w1")["metadata"]["uid"]}
    lab.api.patch(pod_path(host.run_pod("shop", "web")), {"metadata": {"ownerReferences": [owner]}})
    maintenance = examples("docs/holding.md")[0]
    # A simulated host has no SSH, so the lab reboots it.
    maintenance["tasks"] = [task for task in maintenance["tasks"] if "ansible.builtin.reboot" not in task]
    maintenance.update(gather_facts=False, module_defaults={"nodegate.scaleup.node_gate": {"stable_for": 0}})
    collections = f"{ansible.collections_path}:{os.environ['UPSTREAM_COLLECTIONS']}"
    env = {"KUBECONFIG": lab.kubeconfig(), "ANSIBLE_COLLECTIONS_PATH": collections}
    env["ANSIBLE_DEPRECATION_WARNINGS"] = "false"  # kubernetes.core gives some
    running = ansible.start([maintenance], "[workers]\nw1", env=env)
    running.wait_for_output("waiting for w1", timeout=180)
    assert (holds_of(lab, "w1"), lab.api.items("/api/v1/namespaces/shop/pods")) == (["cordon"], [])
    host.reboot()
    run = running.finish()
    assert (run.rc, holds_of(lab, "w1")) == (0, []), run
