"""Runs the tests marked `core` on the oldest supported versions, on openshift-ansible's, and on the newest."""

import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.collection import CHECKOUT
from tests.lab.tools import cache_dir, conda_bin

# Name -> Python, pins, Kubernetes ("" for the newest)
ROWS = {
    "oldest": ("3.9", ["ansible-core==2.15.*", "cryptography==42.0.0", "kubernetes==35.*"], "1.20"),
    "ansible-2.16": ("3.12", ["ansible-core==2.16.*"], ""),
    "newest": ("3.14", [], ""),
}
# Named, since other unit tests import packages that these environments lack.
UNIT_TESTS = [f"tests/unit/test_{name}.py" for name in ("connection", "csr_request", "offline", "signals")]


def environment(name):
    python, pins, _ = ROWS[name]
    requirements = [(CHECKOUT / path).read_text() for path in ("requirements.txt", "tests/requirements.txt")]
    folder = cache_dir() / f"venv-{name}-{hashlib.sha256(repr([ROWS[name], requirements]).encode()).hexdigest()[:8]}"
    if not (folder / "installed").exists():
        base = conda_bin(f"python-{python}", f"python={python}") / "python"
        subprocess.run([base, "-m", "venv", "--clear", folder], check=True)
        install = [
            folder / "bin/python",
            "-m",
            "pip",
            "install",
            "-q",
            "-r",
            CHECKOUT / "tests/requirements.txt",
            *pins,
        ]
        subprocess.run(install, check=True)
        (folder / "installed").touch()
    return folder / "bin"


def passes(name):
    programs = environment(name)
    python, _, kubernetes = ROWS[name]
    environ = {**os.environ, "LAB_KUBERNETES": kubernetes, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    version = subprocess.run([programs / "ansible", "--version"], capture_output=True, text=True, input="").stdout
    tests = ["-m", "pytest", "-q", "-n", "2", "--dist", "worksteal", "-m", "core", "tests/integration", *UNIT_TESTS]
    command = [programs / "python", "-m", "tests.lab.enter", programs / "python", *tests]
    done = subprocess.run(command, env=environ, input="", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    heading = f"{name}: Python {python}, {version.splitlines()[0]}, Kubernetes {kubernetes or 'newest'}"
    print(heading, done.stdout, sep="\n", flush=True)
    return done.returncode == 0


def main(names):
    """Two rows at a time, so that one computes while the other installs or waits."""
    names = names or list(ROWS)
    with ThreadPoolExecutor(2) as pool:
        failed = [name for name, passed in zip(names, pool.map(passes, names)) if not passed]
    return f"failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
