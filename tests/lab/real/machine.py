"""Whether this machine can run real nodes."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .. import network, tools
from . import images, programs

OLDEST_MINOR = 31  # The first whose kubeadm reads v1beta4.
SANDBOX = [
    "unshare",
    "--user",
    "--map-root-user",
    "--net",
    "--mount",
    "--pid",
    "--uts",
    "--ipc",
    "--fork",
    "--kill-child",
    "--mount-proc",
]
PRIVATE_FOLDERS = ("/etc", "/opt", "/run", "/var/lib", "/var/log")
SHARED_SYSCTLS = (
    "kernel/keys/root_maxbytes",
    "kernel/keys/root_maxkeys",
    "kernel/panic",
    "kernel/panic_on_oops",
    "net/netfilter/nf_conntrack_max",
    "vm/overcommit_memory",
    "vm/panic_on_oom",
)
KERNEL_FEATURES = {
    "overlayfs in a user namespace": "mkdir a b c d; mount -t overlay -o lowerdir=a,upperdir=b,workdir=c lab d",
    "sysfs in a user namespace": "mount -t sysfs lab /sys",
    "veth and bridges": "ip link add lan type bridge; ip link add eth0 type veth peer eth1",
    "VXLAN": "ip link add overlay type vxlan id 1 dstport 4789",
    "nftables on bridges": "nft add table bridge lab",
    "NAT for iptables": "iptables -t nat -A POSTROUTING -m comment --comment lab -j MASQUERADE",
}


def entering(sandbox):
    """The first process in a running SANDBOX, and the command that leads into its namespaces."""
    pid = int(Path(f"/proc/{sandbox.pid}/task/{sandbox.pid}/children").read_text())
    return pid, ["nsenter", "--preserve-credentials", "-U", "-m", "-u", "-i", "-n", "-p", "-t", str(pid)]


def obstacle():
    """What rules real nodes out before anything is installed, or None."""
    if platform.machine() != "x86_64":
        return "real nodes need an x86_64 machine"
    if not all(map(shutil.which, ("apt-get", "dpkg", "unshare", "nsenter"))):
        return "real nodes are made from Debian or Ubuntu packages, and this machine lacks apt-get or util-linux"
    if _fails("true", environment=None):
        return "this machine allows no user namespace with its own mounts and /proc"
    for folder in (tools.cache_dir(), Path(tempfile.gettempdir()), programs.SCRIPTS, Path(sys.executable)):
        if any(folder.resolve().is_relative_to(private) for private in PRIVATE_FOLDERS):
            return f"a real node has its own {', '.join(PRIVATE_FOLDERS)}, and so would not see {folder}"
    if tools.kubernetes_minor() < OLDEST_MINOR:
        return f"real nodes need Kubernetes 1.{OLDEST_MINOR} or later"
    return None


def unavailable():
    """Why real nodes cannot start in this process, or None."""
    if reason := obstacle():
        return reason
    if not network.in_namespace() or not images.archive().exists():
        return "real nodes run only under `python -m tests.lab.enter --real-nodes`"
    for feature, trial in KERNEL_FEATURES.items():
        if _fails(trial, programs.environment()):
            return f"real nodes need {feature}, which this kernel does not offer"
    return None


def _fails(script, environment):
    with tempfile.TemporaryDirectory() as folder:
        command = [*SANDBOX, "sh", "-ec", script]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False).returncode != 0


def shared_state():
    """What a kubelet, kube-proxy or runc would change for the whole machine, if the lab let them."""
    files = [Path("/proc/sys", name) for name in SHARED_SYSCTLS] + [
        Path("/sys/module/nf_conntrack/parameters/hashsize")
    ]
    values = {str(file): file.read_text() for file in files if os.access(file, os.R_OK)}
    cgroups = [
        folder for folder, _, _ in os.walk("/sys/fs/cgroup") if re.search("kubepods|k8s.io|/[0-9a-f]{64}", folder)
    ]
    return {**values, "cgroups of pods": sorted(cgroups)}
