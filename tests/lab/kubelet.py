"""A real kubelet and containerd in a user namespace, to hold the simulated hosts against the real thing."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from . import network, processes, tools
from .waiting import until

SANDBOX = ["unshare", "-Urm", "--fork", "--pid", "--mount-proc", "--kill-child"]
OLDEST_MINOR = 27  # The first with containerRuntimeEndpoint in its configuration file.
START = """
for folder in /run /var/lib /var/log /opt; do mount -t tmpfs lab "$folder"; done
containerd --config containerd.toml >containerd.log 2>&1 &
while [ ! -S /run/containerd/containerd.sock ]; do kill -0 $!; sleep 0.05; done
"$@" &
wait $!
"""
CONTAINERD = """
version = 2
[plugins."io.containerd.grpc.v1.cri"]
disable_cgroup = true
disable_apparmor = true
restrict_oom_score_adj = true
[plugins."io.containerd.grpc.v1.cri".containerd]
snapshotter = "native"
[plugins."io.containerd.grpc.v1.cri".cni]
conf_dir = "{folder}/cni"
"""


class RealKubelet:
    """Use it after lab.reset("bare"): it runs no pods. Nothing here approves its CSRs."""

    def __init__(self, lab, name):
        self._lab, self.name = lab, name

    @staticmethod
    def unavailable():
        if not shutil.which("containerd"):
            return "containerd is not installed"
        if not network.in_namespace():
            return "a real kubelet runs only in the lab's own network (python -m tests.lab.enter)"
        if tools.kubernetes_minor() < OLDEST_MINOR:
            return f"a real kubelet needs Kubernetes 1.{OLDEST_MINOR} or later"
        if not processes.succeeds([*SANDBOX, "mount", "-t", "tmpfs", "lab", "/run"]):
            return "this machine allows no user namespace with its own mounts and /proc"
        return None

    def __enter__(self):
        self.dir = Path(tempfile.mkdtemp(prefix="kubelet-", dir=self._lab.dir))
        self.address = network.GATEWAY  # A kubelet insists on an address that an interface has.
        self._port = network.Port()
        (self.dir / "cni").mkdir()
        (self.dir / "containerd.toml").write_text(CONTAINERD.format(folder=self.dir))
        (self.dir / "config.json").write_text(json.dumps(self._configuration()))
        kubelet = [
            tools.kubernetes_bin() / "kubelet",
            f"--config={self.dir}/config.json",
            f"--bootstrap-kubeconfig={self._lab.kubeconfig(self._lab.bootstrap_token)}",
            f"--kubeconfig={self.dir}/kubeconfig",
            f"--hostname-override={self.name}",
            f"--node-ip={self.address}",
        ]
        options = {"cwd": self.dir, "env": {"PATH": os.environ["PATH"]}}
        self.process = processes.spawn([*SANDBOX, "sh", "-ec", START, "start", *kubelet], self.dir / "log", **options)
        try:
            until(self._has_started, 60, "the kubelet")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        processes.kill(self.process)
        self._port.release()

    def install_cni(self):
        configuration = {"cniVersion": "0.4.0", "name": "lab", "plugins": [{"type": "loopback"}]}
        # Written in place: containerd overlooks a file that is moved in.
        (self.dir / "cni/10-lab.conflist").write_text(json.dumps(configuration))

    def log(self):
        return (self.dir / "log").read_text(errors="replace")

    def _has_started(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"the kubelet ended:\n{self.log()[-3000:]}")
        return "Kubelet version" in self.log()

    def _configuration(self):
        return {
            "apiVersion": "kubelet.config.k8s.io/v1beta1",
            "kind": "KubeletConfiguration",
            "address": self.address,
            "port": self._port.number,
            "healthzPort": 0,
            "authentication": {"x509": {"clientCAFile": str(self._lab.pki.ca_file)}},
            "containerRuntimeEndpoint": "unix:///run/containerd/containerd.sock",
            "rotateCertificates": True,
            "serverTLSBootstrap": True,
            "nodeStatusUpdateFrequency": "1s",
            "featureGates": {"KubeletInUserNamespace": True},
            "cgroupsPerQOS": False,
            "enforceNodeAllocatable": [],
            "evictionHard": {"memory.available": "1Mi"},  # A developer's full disk is no pressure on this node.
            "failSwapOn": False,
            "failCgroupV1": False,
            "makeIPTablesUtilChains": False,
            "localStorageCapacityIsolation": False,
        }
