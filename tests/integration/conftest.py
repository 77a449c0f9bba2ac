import json
import subprocess
from pathlib import Path

import pytest

from tests.collection import CHECKOUT, collections_path
from tests.lab import Lab, tools
from tests.lab.ansible import Ansible
from tests.lab.relay import Relay
from tests.support.reports import run_module

# A run that is to fail sets `stall_timeout` where it can. That clock stands still until the gate has seen the cluster,
# so a slow machine changes no finding.
QUICK = {"timeout": 90, "stable_for": 0.5}


@pytest.fixture(scope="session")
def cluster():
    with Lab() as lab:
        for role in ("gate", "audit"):
            lab.apply(CHECKOUT / "rbac" / f"{role}.yml")
            setattr(lab, f"{role}_token", lab.user(role, cluster_role=f"nodegate-{role}"))
        yield lab


@pytest.fixture
def lab(cluster):
    cluster.reset("sdn")
    return cluster


@pytest.fixture
def relay(lab):
    with Relay(lab) as relay:
        yield relay


@pytest.fixture
def oc(lab, tmp_path):
    """Runs a shell command in the checkout, with the real oc and kubectl, as the cluster's admin."""
    programs = f"{tools.oc().parent}:{tools.kubectl().parent}:/usr/bin:/bin"
    environment = {"PATH": programs, "HOME": str(tmp_path), "KUBECONFIG": str(lab.kubeconfig())}
    options = {"env": environment, "cwd": CHECKOUT, "capture_output": True, "text": True}
    return lambda command: subprocess.run(["sh", "-ec", command], **options)


NOT_OUR_DEPRECATIONS = (
    "INJECT_FACTS",
    "Using a mapping for `action`",  # ansible-core 2.16.20 says so of its own task that validates a role's arguments
)


@pytest.fixture
def ansible(tmp_path, tmp_path_factory):
    compiled = tmp_path_factory.getbasetemp() / "compiled"
    compiled.mkdir(exist_ok=True)
    with Ansible(tmp_path / "work", collections_path(), compiled) as ansible:
        yield ansible
        for run in ansible._runs:
            assert "Traceback" not in run.output
            deprecations = [line for line in run.output.splitlines() if "DEPRECATION WARNING" in line]
            assert not [line for line in deprecations if not any(text in line for text in NOT_OUR_DEPRECATIONS)]


class Gate:
    """Runs the collection as the user who is bound to our own ClusterRole, and to nothing else."""

    def __init__(self, lab, ansible):
        self._lab, self._ansible = lab, ansible
        self.server = None

    @property
    def kubeconfig(self):
        return str(self._lab.kubeconfig(self._lab.gate_token, self.server))

    def start(self, module="node_gate", keywords=None, **options):
        return self._ansible.start_task(module, self._arguments(module, options), **(keywords or {}))

    def without_ansible(self, module="node_gate", **options):
        """The same job in this process, for a test of what happens between it and the API server."""
        return run_module(module, self._ansible.workdir / "nodegate-reports", **self._arguments(module, options))

    def _arguments(self, module, options):
        budget = QUICK if module in ("node_gate", "csr_approve", "node_wait", "operator_wait") else {}
        return {"kubeconfig": self.kubeconfig, **budget, **options}

    def waiting(self, module="node_gate", keywords=None, **options):
        running = self.start(module, keywords, **options)
        running.wait_for_output("waiting for")
        return running

    def __call__(self, module="node_gate", keywords=None, **options):
        return self.start(module, keywords, **options).finish().result

    def inventory(self, *hosts, group="new_workers", more=""):
        """As openshift-ansible users write it. No SSH server answers for these hosts."""
        lines = [host if " " in host else f"{host} ansible_nodename={host.upper()}" for host in hosts]
        settings = {"openshift_kubeconfig_path": self.kubeconfig, "ansible_host": "127.0.0.1", "ansible_port": 1}
        settings.update({f"nodegate_{key}": value for key, value in QUICK.items()})
        return "\n".join([f"[{group}]", *lines, "[all:vars]", *(f"{k}={v}" for k, v in settings.items()), more, ""])

    def until_recorded(self, words):
        """Waits for these words in the timeline of a run that is under way."""
        self._lab.until(lambda: words in self.timelines(), 60, words)

    def timelines(self):
        return "".join(path.read_text() for path in self._ansible.workdir.glob("nodegate-reports/*/timeline.jsonl"))

    def reports(self):
        found = sorted(Path(self._ansible.workdir).glob("nodegate-reports/*/report.json"))
        return [json.loads(path.read_text()) for path in found]


@pytest.fixture
def gate(lab, ansible):
    return Gate(lab, ansible)
