"""Runs the real ansible-playbook, cut off from the developer's own settings."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

from . import processes
from .waiting import in_background, until

CHECKOUT = Path(__file__).resolve().parents[2]
QUICK_START = Path(__file__).with_name("quick_start.py")
CLEARED_PREFIXES = ("KUBECONFIG", "K8S_AUTH_", "ARTIFACT_DIR", "ANSIBLE_", "KUBERNETES_SERVICE_", "OPENSHIFT_ANSIBLE_")


def _plain(value):
    """JSON's types only, so that a test may pass Paths and tuples."""
    return json.loads(json.dumps(value, default=str))


class Run:
    def __init__(self, rc, output, seconds, records):
        self.rc, self.output, self.seconds = rc, output, seconds
        self.events = [record for record in records if "stats" not in record]
        self.stats = next((record["stats"] for record in reversed(records) if "stats" in record), {})
        self.custom_stats = next((record["custom"].get("_run", {}) for record in records if "stats" in record), {})
        self.result = self.events[-1]["result"] if self.events else None
        self.failed_hosts = {host for host, counts in self.stats.items() if counts["failures"] or counts["unreachable"]}

    def __repr__(self):
        return f"<Run rc={self.rc} after {self.seconds:.1f} s\n{self.output[-4000:]}>"


class Running:
    def __init__(self, command, folder, timeout, **options):
        self._folder, self._timeout = folder, timeout
        self._started = time.monotonic()
        self._ended = None
        self.process = processes.spawn(command, folder / "output", **options)
        self._timer = in_background(self._time)

    @property
    def output(self):
        return (self._folder / "output").read_text(errors="replace")

    def wait_for_output(self, text, timeout=60):
        try:
            until(lambda: text in self.output or self._ended, timeout)
        finally:
            if text not in self.output:
                raise AssertionError(f"no {text!r} in:\n{self.output}") from None

    def finish(self, timeout=None):
        timeout = timeout or self._timeout
        self._timer.join(timeout)
        if self._ended is None:
            self.kill()
            raise subprocess.TimeoutExpired(f"ansible-playbook, which printed:\n{self.output}\n", timeout)
        lines = (self._folder / "events").read_text().split("\n")[:-1]
        return Run(self.process.returncode, self.output, self._ended - self._started, [json.loads(x) for x in lines])

    def kill(self):
        processes.kill(self.process)

    def _time(self):
        self.process.wait()
        self._ended = time.monotonic()


class Ansible:
    """Its own files stay out of `workdir`, but for playbooks. close(), or the end of this process, removes them."""

    def __init__(self, workdir, collections_path=None, compiled=None):
        """With a folder for `compiled` code, playbooks cost less CPU than a user's would: see quick_start.py."""
        self.workdir = Path(workdir)
        self.workdir.mkdir(parents=True, exist_ok=True)
        self._private = processes.TemporaryFolder("ansible-")  # Short, since sockets are made under it.
        self.home, self.tmpdir = self._private.path / "home", self._private.path / "tmp"
        self.home.mkdir()
        self.tmpdir.mkdir()
        self.collections_path = collections_path or self._link_checkout()
        self._runs = []
        self._launcher = [self.program("python"), QUICK_START, compiled] if compiled else []
        if compiled:  # by default Ansible asks a thousand times a second whether a task is done
            (self.home / ".ansible.cfg").write_text("[defaults]\ninternal_poll_interval = 0.01\n")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.kill_all()
        self._private.remove()

    def kill_all(self):
        for running in self._runs:
            running.kill()

    def playbook(self, playbook, inventory=None, extra=None, args=(), env=None, timeout=180):
        return self.start(playbook, inventory, extra, args, env, timeout).finish()

    def start(self, playbook, inventory=None, extra=None, args=(), env=None, timeout=180, wrapper=()):
        """`wrapper` is a command that ends by running ansible-playbook, whose words follow it."""
        folder = Path(tempfile.mkdtemp(prefix="run-", dir=self._private.path))
        if isinstance(playbook, list):
            plays, playbook = playbook, self.workdir / f"{folder.name}.yml"
            playbook.write_text(yaml.safe_dump(_plain(plays), sort_keys=False))
        if isinstance(inventory, str):
            text, inventory = inventory, folder / "hosts"
            inventory.write_text(text)
        command = [*wrapper, *self._launcher, self.program("ansible-playbook"), playbook, *args]
        if inventory:
            command += ["-i", inventory]
        if extra:
            (folder / "extra.json").write_text(json.dumps(_plain(extra)))
            command += ["-e", f"@{folder}/extra.json"]
        (folder / "events").touch()
        environment = self.environment({"LAB_EVENTS": folder / "events", **(env or {})})
        self._runs.append(Running(command, folder, timeout, cwd=self.workdir, env=environment))
        return self._runs[-1]

    def task(self, module, args, env=None, check=False, **task_keywords):
        return self.start_task(module, args, env, check, **task_keywords).finish()

    def start_task(self, module, args, env=None, check=False, **task_keywords):
        """A keyword may end in an underscore, for `async_`."""
        keywords = {key.rstrip("_"): value for key, value in task_keywords.items()}
        play = {
            "hosts": "localhost",
            "gather_facts": False,
            "tasks": [{f"nodegate.scaleup.{module}": args, **keywords}],
        }
        return self.start([play], args=["--check"] if check else [], env=env)

    @staticmethod
    def program(name):
        return Path(os.environ.get("LAB_ANSIBLE_BIN") or Path(sys.executable).parent) / name

    def environment(self, changes=None):
        """A change to None removes the variable."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(CLEARED_PREFIXES) and not name.lower().endswith("_proxy")
        }
        own = {
            "HOME": self.home,
            "TMPDIR": self.tmpdir,
            "LC_ALL": "C.UTF-8",
            "PYTHONUNBUFFERED": "1",
            "ANSIBLE_HOME": self.home / ".ansible",
            "ANSIBLE_REMOTE_TMP": self.home / ".ansible/tmp",
            "ANSIBLE_ASYNC_DIR": self.home / ".ansible_async",
            "ANSIBLE_COLLECTIONS_PATH": self.collections_path,
            "ANSIBLE_CALLBACK_PLUGINS": Path(__file__).resolve().parent / "callback_plugins",
            "ANSIBLE_NOCOLOR": "1",
            "ANSIBLE_LOCALHOST_WARNING": "0",
            "ANSIBLE_INVENTORY_UNPARSED_WARNING": "0",
            "LAB_EVENTS": os.devnull,
        }
        merged = {**inherited, **own, **(changes or {})}
        return {name: str(value) for name, value in merged.items() if value is not None}

    def _link_checkout(self):
        root = self._private.path / "collections"
        link = root / "ansible_collections/nodegate/scaleup"
        link.parent.mkdir(parents=True)
        link.symlink_to(CHECKOUT)
        return root
