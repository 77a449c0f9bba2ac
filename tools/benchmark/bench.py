"""A lab, its users, and the way to start each contender on it."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.collection import CHECKOUT
from tests.lab import processes
from tests.lab.waiting import in_background, in_parallel

from . import install, scaleup_peer

GATE, DROP_IN, AUDITOR, PEER = "gate", "drop-in", "auditor", "peer"
OURS = "nodegate"
LONGEST_RUN = 900
# For the `oc get node` of the scaleup's own task, which follows the drop-in.
GET_NODES = {"apiGroups": [""], "resources": ["nodes"], "verbs": ["get"]}


def spread(count, period):
    """Moments that cover a period evenly, each at random within its share: a fair median from few runs."""
    return random.sample([period * (index + random.random()) / count for index in range(count)], count)


def inventory(names):
    hosts = "".join(f"{name} ansible_nodename={name}\n" for name in names)
    # The simulated hosts have no SSH. This keeps what a failed peer runs "on the host" from dialling their names.
    return f"[new_workers]\n{hosts}[new_workers:vars]\nansible_ssh_executable=/bin/false\n"


def succeeded(run):
    if run.rc:
        raise RuntimeError(f"a run that should have passed did not: {run!r}")
    return run


class OcWait:
    def __init__(self, command, log, env):
        self.ended, self.log = None, log
        self.process = processes.spawn(command, log, env=env)
        self._timer = in_background(self._time)

    def finish(self):
        """Whether it passed."""
        self._timer.join()
        return self.process.returncode == 0

    def _time(self):
        self.process.wait()
        self.ended = time.time()


class Bench:
    def __init__(self, lab, ansible, options):
        self.lab, self.ansible, self.options = lab, ansible, options
        self.memo = {}  # What one case leaves for another.
        for role in ("gate", "audit"):
            lab.apply(CHECKOUT / "rbac" / f"{role}.yml")
        roles = {GATE: "nodegate-gate", AUDITOR: "nodegate-audit", PEER: "cluster-admin"}
        self.kubeconfigs = {user: lab.kubeconfig(lab.user(user, cluster_role=role)) for user, role in roles.items()}
        self.kubeconfigs[DROP_IN] = lab.kubeconfig(lab.user(DROP_IN, [GET_NODES], roles[GATE]))
        self._env = {
            "PATH": f"{install.oc().parent}{os.pathsep}{os.environ['PATH']}",
            "ANSIBLE_COLLECTIONS_PATH": f"{ansible.collections_path}{os.pathsep}{install.collections()}",
        }
        # Fills oc's discovery cache, as earlier use would have.
        subprocess.run(self._oc("get", "nodes"), env=ansible.environment(), capture_output=True, check=True)

    def size(self, full, quick):
        return quick if self.options.quick else full

    def file_other_csrs(self, count):
        in_parallel(self.lab.file_csr, [f"other-{number}" for number in range(count)])

    def node_gate(self, names, env=None, **options):
        arguments = {"kubeconfig": self.kubeconfigs[GATE], "nodes": names, "stable_for": 0, **options}
        return self._module("node_gate", arguments, env)

    def readiness_info(self):
        return self._module("readiness_info", {"kubeconfig": self.kubeconfigs[AUDITOR]})

    def role(self, names, forks=None, **options):
        variables = {f"nodegate_{name}": value for name, value in {"stable_for": 0, **options}.items()}
        return self._start("nodegate.scaleup.gate", names, GATE, forks, variables)

    def drop_in(self, names, forks):
        env = {"ANSIBLE_ACTION_PLUGINS": CHECKOUT / "playbooks/dropin/action_plugins"}
        return self._start(self._scaleup_playbook(), names, DROP_IN, forks, {"nodegate_stable_for": 0}, env)

    def scaleup(self, names, env=None, **budgets):
        return self._start(self._scaleup_playbook(**budgets), names, PEER, len(names), env=env)

    def k8s_info(self, names, timeout):
        arguments = {
            "kubeconfig": self.kubeconfigs[PEER],
            "kind": "Node",
            "name": "{{ inventory_hostname }}",
            "wait": True,
            "wait_condition": {"type": "Ready", "status": "True"},
            "wait_timeout": timeout,
        }
        task = {"kubernetes.core.k8s_info": arguments, "delegate_to": "localhost"}
        play = {"hosts": "new_workers", "gather_facts": False, "tasks": [task]}
        return self._start([play], names, PEER, len(names), env={"PYTHONPATH": install.kubernetes_client()})

    def oc_wait(self, name, timeout):
        command = self._oc("wait", "--for=condition=Ready", f"node/{name}", f"--timeout={timeout}s")
        return OcWait(command, self.ansible.workdir / f"oc-wait-{name}.log", self.ansible.environment())

    def _oc(self, *words):
        return [install.oc(), f"--kubeconfig={self.kubeconfigs[PEER]}", *words]

    def _scaleup_playbook(self, **budgets):
        return scaleup_peer.prepare(Path(tempfile.mkdtemp(dir=self.ansible.workdir)) / "checkout", **budgets)

    def _module(self, name, arguments, env=None):
        play = {"hosts": "localhost", "gather_facts": False, "tasks": [{f"nodegate.scaleup.{name}": arguments}]}
        return self.ansible.start([play], env=env, timeout=LONGEST_RUN)

    def _start(self, playbook, names, user, forks, variables=None, env=None):
        extra = {"openshift_kubeconfig_path": self.kubeconfigs[user], **(variables or {})}
        args = ["--forks", str(forks)] if forks else []
        env = {**self._env, "ANSIBLE_PYTHON_INTERPRETER": sys.executable, **(env or {})}
        return self.ansible.start(playbook, inventory(names), extra, args, env, LONGEST_RUN)
