"""The real programs that the lab runs, installed once from conda-forge."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path

INSTALLER = Path(__file__).with_name("conda_install.py")


def cache_dir():
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nodegate"


def conda_bin(name, *specs):
    """The bin/ of the prefix `name`, which holds the packages `specs`."""
    prefix = cache_dir() / name
    finished = prefix / ".installed"
    wanted = "\n".join(specs)
    prefix.mkdir(parents=True, exist_ok=True)
    with open(cache_dir() / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not finished.exists() or finished.read_text() != wanted:
            subprocess.run([sys.executable, INSTALLER, prefix, *specs], check=True)
            finished.write_text(wanted)
    return prefix / "bin"


def kubernetes_bin():
    """etcd, the control plane and the kubelet, in the version of $LAB_KUBERNETES or else the newest."""
    version = os.environ.get("LAB_KUBERNETES") or "newest"
    spec = "kubernetes-server" if version == "newest" else f"kubernetes-server={version}"
    return conda_bin(f"kubernetes-{version}", spec, "etcd")


def oc():
    return conda_bin("oc", "openshift-cli") / "oc"


def kubectl():
    return conda_bin("kubectl", "kubernetes-client") / "kubectl"


def install():
    kubernetes_bin()
    oc()
    kubectl()


def kubernetes_minor():
    record = next((kubernetes_bin().parent / "conda-meta").glob("kubernetes-server-*.json"))
    return int(record.name.split(".")[1])
