"""The programs of a node. Debian packages that the machine lacks are unpacked into the cache, which needs no root."""

import fcntl
import re
import shutil
import subprocess
from pathlib import Path

from .. import tools

SCRIPTS = Path(__file__).resolve().parent / "scripts"
PACKAGES = [
    "busybox",
    "conntrack",
    "containerd",
    "containernetworking-plugins",
    "curl",
    "ethtool",
    "iproute2",
    "iptables",
    "jq",
    "nftables",
    "runc",
    "systemd",
]
IPTABLES = [f"{family}tables{action}" for family in ("ip", "ip6") for action in ("", "-save", "-restore")]
SYSTEM_FOLDERS = ("usr/sbin", "usr/bin", "sbin", "bin", "lib/systemd", "usr/lib/systemd", "usr/lib/openvswitch-switch")
LIBRARIES = "usr/lib/x86_64-linux-gnu"
LIBRARY_FOLDERS = (LIBRARIES, f"{LIBRARIES}/systemd", "lib/x86_64-linux-gnu")


def home():
    return tools.cache_dir() / "real-nodes"


def unpacked():
    return home() / "packages"


def locate(path):
    """A package's file, such as usr/lib/cni: the unpacked one, or else the machine's."""
    return unpacked() / path if (unpacked() / path).exists() else Path("/", path)


def environment():
    folders = [home() / "bin", tools.kubernetes_bin(), _coredns_bin()]
    folders += [root / folder for root in (unpacked(), Path("/")) for folder in SYSTEM_FOLDERS]
    return {
        "PATH": ":".join(map(str, folders)),
        "LD_LIBRARY_PATH": ":".join(str(unpacked() / folder) for folder in LIBRARY_FOLDERS),
        "XTABLES_LIBDIR": str(locate(f"{LIBRARIES}/xtables")),
    }


def which(program):
    return shutil.which(program, path=environment()["PATH"])


def run(script, prefix=(), stdin=""):
    """Run a shell script with these programs at hand, and return what it printed."""
    command = [*map(str, prefix), "bash", "-ec", script]
    done = subprocess.run(
        command, input=stdin, env=environment(), text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    if done.returncode:
        raise RuntimeError(f"`{script}` ended with {done.returncode}:\n{done.stdout[-3000:]}")
    return done.stdout


def install():
    _coredns_bin()
    unpack("nodes", PACKAGES)


def unpack(purpose, packages):
    home().mkdir(parents=True, exist_ok=True)
    finished, wanted = home() / f".{purpose}-installed", " ".join(packages)
    with open(home() / ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if finished.exists() and finished.read_text() == wanted:
            return
        print(f"Installing the programs of real {purpose}. This happens once.", flush=True)
        _unpack_missing(packages)
        _link_iptables()
        finished.write_text(wanted)


def _coredns_bin():
    return tools.conda_bin("coredns", "coredns")


def _unpack_missing(packages):
    downloads = home() / "downloads"
    (downloads / "lists/partial").mkdir(parents=True, exist_ok=True)
    # Lists of its own, since only root may update the machine's. Their hooks would clean the machine's cache.
    settings = downloads / "apt.conf"
    settings.write_text(
        f'Dir::State::Lists "{downloads}/lists"; Dir::Cache "{downloads}"; APT::Sandbox::User "root";\n'
        "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n"
    )

    def apt(*arguments):
        command = ["apt-get", "-q", "-c", settings, *arguments]
        return subprocess.run(command, cwd=downloads, check=True, text=True, stdout=subprocess.PIPE).stdout

    apt("update")
    plan = apt("install", "--simulate", "--no-install-recommends", "--no-upgrade", *packages)
    # A package that the machine has in an older version shows that in brackets, and serves as it is.
    if missing := re.findall(r"^Inst (\S+) \(", plan, re.MULTILINE):
        apt("download", *missing)
    for package in downloads.glob("*.deb"):
        subprocess.run(["dpkg", "-x", package, unpacked()], check=True)
    shutil.rmtree(downloads)


def _link_iptables():
    """Debian reaches them through /etc/alternatives, which a node does not have."""
    shutil.rmtree(home() / "bin", ignore_errors=True)
    (home() / "bin").mkdir()
    for name in IPTABLES:
        (home() / "bin" / name).symlink_to(which("xtables-nft-multi"))
