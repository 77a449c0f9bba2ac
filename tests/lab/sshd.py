"""A real sshd, on loopback or on a real node, whose sessions find stand-ins for a host's programs."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from . import processes
from .network import Port
from .waiting import until

ANSIBLE_NEEDS = ("sh", "sleep", "mkdir", "chmod", "rm", "dd")
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
SANDBOX = ["unshare", "-Urm", "--pid", "--fork", "--kill-child"]
AS_USER = ["unshare", "--map-user=1000", "--map-group=1000"]


def _find_sshd():
    return shutil.which("sshd") or shutil.which("sshd", path="/usr/sbin")


def _write_script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


class Sshd:
    """`only` limits the other programs on PATH to those named and the few that Ansible itself runs.

    `enter` is a command that leads into a real node's namespaces, and `environment` is that of its sessions.
    """

    def __init__(self, workdir, programs=None, only=None, enter=(), address="127.0.0.1", environment=None):
        self._enter, self.address, self._environment = enter, address, environment or {"PATH": SYSTEM_PATH}
        self._workdir, self._programs, self._only = Path(workdir), programs or {}, only

    @staticmethod
    def unavailable():
        if not _find_sshd():
            return "sshd is not installed"
        return None if shutil.which("ssh") and shutil.which("ssh-keygen") else "the ssh client is not installed"

    def __enter__(self):
        self._workdir.mkdir(parents=True, exist_ok=True)
        self.dir = Path(tempfile.mkdtemp(prefix="sshd-", dir=self._workdir)).resolve()
        self._port = Port()
        self.port = self._port.number
        self._sandboxed = processes.succeeds([*SANDBOX, *AS_USER, "unshare", "-r", "true"])
        self.user = "root" if self._sandboxed else getpass.getuser()
        self._write_keys()
        self._write_session()
        self.process = processes.spawn([*self._enter, *self._command()], self.dir / "log")
        try:
            until(self._listens, what="sshd")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        processes.kill(self.process)
        self._port.release()

    @property
    def inventory_vars(self):
        ssh_options = (
            f"-F /dev/null -o ControlMaster=no -o IdentitiesOnly=yes -o UserKnownHostsFile={self.dir}/known_hosts"
        )
        variables = {
            "ansible_host": self.address,
            "ansible_port": self.port,
            "ansible_user": self.user,
            "ansible_ssh_private_key_file": self.dir / "user_key",
            "ansible_ssh_args": ssh_options,
            "ansible_ssh_transfer_method": "piped",
            "ansible_pipelining": True,
            "ansible_ssh_use_tty": False,
            "ansible_python_interpreter": sys.executable,
        }
        return " ".join(f"{name}={shlex.quote(str(value))}" for name, value in variables.items())

    def log(self):
        return (self.dir / "log").read_text(errors="replace")

    def _write_keys(self):
        for name in ("host_key", "user_key"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.dir / name], check=True)
        (self.dir / "known_hosts").write_text(f"[{self.address}]:{self.port} {(self.dir / 'host_key.pub').read_text()}")

    def _write_session(self):
        programs = self.dir / "bin"
        programs.mkdir()
        for name, body in self._programs.items():
            _write_script(programs / name, body)
        if self._only is not None:
            for name in {*self._only, *ANSIBLE_NEEDS} - set(self._programs):
                real = shutil.which(name, path=SYSTEM_PATH) or shutil.which(name)
                if real:
                    (programs / name).symlink_to(real)
        path = f"{programs}:{self._environment['PATH']}" if self._only is None else str(programs)
        as_root = f"{shutil.which('unshare')} -r" if self._sandboxed else ""
        variables = {**self._environment, "PATH": path, "HOME": self.dir}
        environment = shlex.join(["export", *(f"{name}={value}" for name, value in variables.items())])
        _write_script(self.dir / "session", f'{environment}\nexec {as_root} /bin/sh -c "$SSH_ORIGINAL_COMMAND"')

    def _command(self):
        settings = {
            "ListenAddress": f"{self.address}:{self.port}",
            "HostKey": self.dir / "host_key",
            "AuthorizedKeysFile": self.dir / "user_key.pub",
            "ForceCommand": self.dir / "session",
            "AuthenticationMethods": "publickey",
            "KexAlgorithms": "curve25519-sha256",  # Much quicker than the post-quantum default.
            "PermitTTY": "no",  # A namespace has no tty group to hand a terminal to.
            "DisableForwarding": "yes",
            "MaxStartups": 100,
            "PidFile": "none",
            "StrictModes": "no",
        }
        (self.dir / "config").write_text("".join(f"{name} {value}\n" for name, value in settings.items()))
        sshd = [_find_sshd(), "-D", "-e", "-f", str(self.dir / "config")]
        if not self._sandboxed:
            if os.geteuid() == 0:
                Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)  # Its init script would have made this.
            return sshd
        # With uid 0, sshd switches users, which a namespace of one uid cannot do. So it runs as uid 1000 under the
        # name root in a private passwd file, and each session maps itself back to uid 0.
        passwd = self.dir / "passwd"
        passwd.write_text("".join(f"root:*:{uid}:{uid}::{self.dir}:/bin/sh\n" for uid in (1000, 0)))
        return [*SANDBOX, "sh", "-ec", 'mount --bind "$0" /etc/passwd; "$@" & wait $!', passwd, *AS_USER, *sshd]

    def _listens(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"sshd ended:\n{self.log()}")
        with socket.socket() as probe:
            return probe.connect_ex((self.address, self.port)) == 0
