"""One real host: namespaces of its own, journald, containerd, and a kubelet once it is told to join."""

import base64
import contextlib
import secrets
import sys
import time

from cryptography import x509

from .. import processes
from ..api import NODES, condition_status, ignoring, pod_path
from ..sshd import Sshd
from ..waiting import until
from . import images, kubeadm, programs
from .machine import SANDBOX, entering
from .switch import GATEWAY, PODS, host_address

CONTAINERD = """version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{pause}"
disable_apparmor = true
disable_cgroup = true
restrict_oom_score_adj = true
cni.bin_dir = "/opt/cni/bin"
"""
# The kernel's log and its audit events are the whole machine's.
JOURNALD = "[Journal]\nStorage=persistent\nReadKMsg=no\nAudit=\nRateLimitBurst=0\nSeal=no\n"
# There is no systemd to ask, so this tells what boot.sh has done.
SYSTEMCTL = """case "$*" in
"is-active containerd") echo active;;
"is-active kubelet")
    if [ -s /var/log/kubelet.exits ]; then echo activating
    elif [ -e /var/lib/kubelet/kubeadm-flags.env ]; then echo active
    else echo inactive; fi;;
is-active*) echo inactive;;
esac"""
PATIENCE = 300  # Seconds. A join takes a tenth of that on an idle machine.


class RealNode:
    def __init__(self, lab, name, number):
        self.lab, self.name, self.number = lab, name, number
        self.address, self.switch_port = host_address(number), f"port{number}"
        self.dir = lab.dir / f"{name}-{secrets.token_hex(2)}"  # Holds the node's /etc, /var/lib and /var/log.
        self._processes = []

    def boot(self):
        self.write("/etc/containerd/config.toml", CONTAINERD.format(pause=images.PAUSE))
        self.write("/etc/resolv.conf", f"nameserver {GATEWAY}\n")
        self.write("/etc/nsswitch.conf", "passwd: files\nshadow: files\ngroup: files\nhosts: files dns\n")
        self.write("/etc/hosts", f"127.0.0.1 localhost\n{self.address} {self.name}\n")
        self.write("/etc/machine-id", secrets.token_hex(16))
        self.write("/etc/systemd/journald.conf", JOURNALD)
        environment = programs.environment()
        environment["PATH"] = f"{programs.SCRIPTS}:{environment['PATH']}"
        environment.update(NAME=self.name, PODS=PODS, REAL_RUNC=programs.which("runc"), XDG_RUNTIME_DIR="/run")
        environment["PYTHON"] = sys.executable
        # Every process, mount and interface of the node ends with this one.
        command = [*SANDBOX, "bash", "-e", programs.SCRIPTS / "boot.sh"]
        self._processes.append(processes.spawn(command, self.dir / "boot.log", cwd=self.dir, env=environment))
        until(self._has_booted, PATIENCE, f"{self.name} to boot")
        self.pid, self.enter = entering(self._processes[0])
        self.lab.control_plane.switch.plug_in(self.switch_port, self.pid)
        self.run(f"""
            mkdir -p /opt/cni/bin
            ln -s '{programs.locate("usr/lib/cni")}'/* /opt/cni/bin
            ip link set eth0 up
            ethtool -K eth0 tx off  # With offloads a veth carries 64 KiB at once, whatever its MTU.
        """)
        self.lab.overlay.connect(self)
        uplink = self.lab.overlay.uplink
        self.run(f"""
            ip address add {self.address}/24 dev {uplink}
            ip link set {uplink} up
            ip route add default via {GATEWAY}
            ip route add {GATEWAY} dev {uplink} mtu 1300  # So that an MTU fault spares the kubelet's own connection.
        """)

    def join(self):
        """Start `kubeadm join`, and return at once. Nothing approves the CSRs."""
        script = f"ctr -n k8s.io images import '{images.archive()}'; exec {kubeadm.join_command(self.lab)}"
        command = [*self.enter, "bash", "-ec", script]
        self._processes.append(processes.spawn(command, self.dir / "var/log/kubeadm.log", env=programs.environment()))

    def remove(self):
        """Switch the host off, and take what the cluster knows of it away."""
        self.power_off()
        api = self.lab.api
        self.lab.nodes.pop(self.name)
        for path in (f"{NODES}/{self.name}", *map(pod_path, self.pods())):
            with ignoring(404):
                api.delete(path, gracePeriodSeconds=0)

    def power_off(self):
        if self._processes:
            with contextlib.suppress(RuntimeError):  # It may not have come so far.
                self.lab.control_plane.switch.unplug(self.switch_port)
        while self._processes:
            processes.kill(self._processes.pop())

    def run(self, script):
        """Run a shell script on the host, and return what it printed."""
        return programs.run(script, prefix=self.enter)

    def write(self, path, text):
        """A file under the host's /etc, /opt, /var/lib or /var/log."""
        file = self.dir / path.lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def sshd(self):
        """`with node.sshd() as sshd:` lets Ansible in, to the node's real programs and a stand-in for systemctl."""
        return Sshd(
            self.dir,
            {"systemctl": SYSTEMCTL},
            enter=self.enter,
            address=self.address,
            environment=programs.environment(),
        )

    def log(self, program):
        """All that "kubelet", "containerd" or "kubeadm" has printed."""
        if program != "kubeadm":
            return programs.run(f"journalctl -q -D '{self.dir}/var/log/journal' -o cat -u {program}")
        file = self.dir / "var/log/kubeadm.log"
        return file.read_text(errors="replace") if file.exists() else ""

    def until_the_kubelet_logs(self, words):
        deadline = time.monotonic() + PATIENCE
        while words not in (log := self.log("kubelet")):
            if time.monotonic() > deadline:
                raise TimeoutError(f"the kubelet of {self.name} does not log {words!r}:\n{log[-3000:]}")
            time.sleep(0.5)

    def kubelet_exits(self):
        """The exit code of each time that the kubelet has failed. It is restarted after 10 s."""
        file = self.dir / "var/log/kubelet.exits"
        return [int(code) for code in file.read_text().split()] if file.exists() else []

    def pods(self):
        return self.lab.api.items("/api/v1/pods", fieldSelector=f"spec.nodeName={self.name}")

    def is_ready(self):
        """The Node and a pod of each DaemonSet are Ready, and the kubelet answers through the API server."""
        pods = self.pods()
        if len(pods) < len(self.lab.api.items("/apis/apps/v1/daemonsets")):
            return False
        if any(condition_status(each, "Ready") != "True" for each in [self.lab.api.get(f"{NODES}/{self.name}"), *pods]):
            return False
        with ignoring(500, 503):
            return self.lab.api.get(f"{NODES}/{self.name}/proxy/healthz") == "ok"
        return False

    def csrs(self):
        return [csr for csr in self.lab.api.items(self.lab.csr_path) if _requested_name(csr) == self.name]

    def _has_booted(self):
        if self._processes[0].poll() is not None:
            raise RuntimeError(
                f"{self.name} did not boot:\n{(self.dir / 'boot.log').read_text()}{self.log('containerd')}"
            )
        return (self.dir / "booted").exists()


def _requested_name(csr):
    request = x509.load_pem_x509_csr(base64.b64decode(csr["spec"]["request"]))
    return request.subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME)[0].value.removeprefix("system:node:")
