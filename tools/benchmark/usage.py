"""CPU and memory of a process tree, from /proc."""

import contextlib
import os
import resource
import threading
import time
from collections import namedtuple
from pathlib import Path

from tests.lab.waiting import in_background

INTERVAL = 0.25
TICKS = os.sysconf("SC_CLK_TCK")
# `cpu` is the tree's seconds so far, and `main_cpu` its root's alone. Memory is in MB of 10^6 bytes.
# `anonymous` leaves out libraries, whose share of the PSS rises and falls as other programs end and start.
Sample = namedtuple("Sample", "time cpu main_cpu pss anonymous largest_rss processes")


def sample(root):
    stats = _all_stats()
    tree = [root] if root in stats else []
    for member in tree:  # Grows as it is walked.
        tree.extend(pid for pid, (parent, _, _) in stats.items() if parent == member)
    return Sample(
        time=time.monotonic(),
        cpu=sum(sum(stats[pid][1:]) for pid in tree),
        main_cpu=stats[root][1] if tree else 0,
        pss=sum(_megabytes(pid, "smaps_rollup", "Pss:") for pid in tree),
        anonymous=sum(_megabytes(pid, "smaps_rollup", "Pss_Anon:") for pid in tree),
        largest_rss=max((_megabytes(pid, "status", "VmHWM:") for pid in tree), default=0),
        processes=len(tree),
    )


def _all_stats():
    """By pid: its parent, its own CPU, and that of the children it has waited for."""
    stats = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            fields = Path(f"/proc/{name}/stat").read_bytes().rpartition(b")")[2].split()
            user, system, child_user, child_system = map(int, fields[11:15])
            stats[int(name)] = (int(fields[1]), (user + system) / TICKS, (child_user + child_system) / TICKS)
    return stats


def _megabytes(pid, file, key):
    with contextlib.suppress(OSError):  # It has just ended.
        for line in Path(f"/proc/{pid}/{file}").read_text().splitlines():
            if line.startswith(key):
                return int(line.split()[1]) * 1024 / 1e6
    return 0


def _cpu_of_ended_children():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


class Meter:
    """Follows a playbook that has just been started. No other child of this process may end meanwhile."""

    def __init__(self, running):
        self._running = running
        self._cpu_before = _cpu_of_ended_children()
        self._samples = []
        self._done = threading.Event()
        self._thread = in_background(self._follow)

    def finish(self):
        """Returns the run and its figures."""
        try:
            run = self._running.finish()
        finally:
            self._done.set()
            self._thread.join()
        return run, {
            "wall_s": run.seconds,
            "cpu_s": _cpu_of_ended_children() - self._cpu_before,
            "pss_mb": max(each.pss for each in self._samples),
            "largest_rss_mb": max(each.largest_rss for each in self._samples),
            "processes": max(each.processes for each in self._samples),
        }

    def _follow(self):
        while not self._done.is_set():
            self._samples.append(sample(self._running.process.pid))
            self._done.wait(INTERVAL)
