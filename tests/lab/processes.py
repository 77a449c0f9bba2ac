"""Child processes and folders that don't outlive this process, however it ends."""

import contextlib
import ctypes
import glob
import os
import queue
import signal
import subprocess
import tempfile
import threading
from concurrent.futures import Future
from pathlib import Path

from .waiting import in_background

PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl
_orders = queue.Queue()
_spawner_started = threading.Lock()


def spawn(command, log=None, **options):
    """Popen in a session of its own, with stdin closed and both outputs appended to `log`."""
    # The death signal fires when the spawning *thread* ends, so one lasting thread spawns everything.
    if _spawner_started.acquire(blocking=False):
        in_background(_spawn_forever)
    with open(log or os.devnull, "ab") as output:
        options = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT, **options}
        outcome = Future()
        _orders.put(([str(word) for word in command], options, outcome))
        return outcome.result()


def _spawn_forever():
    parent = os.getpid()

    def die_with_parent():
        _prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))
        if os.getppid() != parent:
            os._exit(1)

    while True:
        command, options, outcome = _orders.get()
        try:
            outcome.set_result(subprocess.Popen(command, start_new_session=True, preexec_fn=die_with_parent, **options))
        except Exception as error:
            outcome.set_exception(error)


def kill(process):
    """End a process from spawn(), and its process group."""
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def descendants(pid):
    """The process itself, and then its children and theirs."""
    found, unvisited = [], [pid]
    while unvisited:
        found.append(unvisited.pop())
        for children in glob.glob(f"/proc/{found[-1]}/task/*/children"):  # Path.glob raises if the process ends
            with contextlib.suppress(OSError):
                unvisited += map(int, Path(children).read_text().split())
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def succeeds(command):
    try:
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


class TemporaryFolder:
    """Removed by a helper that waits for its pipe to close, which also happens on SIGKILL."""

    def __init__(self, prefix):
        self.path = Path(tempfile.mkdtemp(prefix=prefix))
        script = 'read -r _; rm -rf "$0" || { sleep 1; rm -rf "$0"; }'  # Dying children may still be writing.
        self._janitor = subprocess.Popen(
            ["sh", "-c", script, str(self.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def remove(self):
        if self._janitor.poll() is None:
            self._janitor.communicate(b"\n")
