"""The peers, installed once into the user's cache. The first call of each needs the network."""

import contextlib
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.lab import tools

COLLECTIONS = ("kubernetes/core", "ansible/posix")
# One of kubernetes.core's own time, whatever the gate's requirements resolve to.
CLIENT_VERSION = "33.1.0"


def oc():
    return tools.conda_bin("oc", "openshift-cli") / "oc"


def collections():
    """A collections path that holds only COLLECTIONS."""
    release = int(version("ansible-core").split(".")[1]) - 7  # ansible 12 goes with ansible-core 2.19.
    folder = tools.cache_dir() / f"peer-collections-{release}"
    if not folder.exists():
        with _staged(folder) as staged:
            everything = staged.with_name("everything")
            _pip(everything, "--no-deps", "--no-compile", f"ansible=={release}.*")
            for name in COLLECTIONS:
                shutil.copytree(everything / "ansible_collections" / name, staged / "ansible_collections" / name)
    return folder


def kubernetes_client():
    """A folder for k8s_info's PYTHONPATH."""
    folder = tools.cache_dir() / f"peer-client-{CLIENT_VERSION}-{sys.implementation.cache_tag}"
    if not folder.exists():
        with _staged(folder) as staged:
            _pip(staged, f"kubernetes=={CLIENT_VERSION}")
    return folder


def everything():
    return oc(), collections(), kubernetes_client()


@contextlib.contextmanager
def _staged(folder):
    """So that a folder that exists is complete."""
    print(f"Installing {folder.name}.", file=sys.stderr, flush=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        staged = Path(scratch) / "staged"
        yield staged
        staged.rename(folder)


def _pip(target, *words):
    quietly = ["--quiet", "--disable-pip-version-check", "--no-warn-conflicts"]
    subprocess.run([sys.executable, "-m", "pip", "install", *quietly, "--target", str(target), *words], check=True)
