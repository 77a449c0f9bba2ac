"""Each contender is waiting for a host of its own, which registers and never turns Ready: its network pod crash-loops
on a sysctl that it may not set. Times count from the registration, a moment before that pod first fails. The cause
is on screen when the log line's words are. The gate has its default budgets, and the contenders run side by side. One
that has not ended when the run with fail_fast has is stopped, the peer only after --peer-seconds. The peer's budget is
read from its task file.
"""

import time

from tests.lab.pods import crash_loop

from .. import growth, scaleup_peer
from ..bench import OURS
from ..report import row

WORDS = "nf_conntrack_max: permission denied"
LOG = f"F0101 00:00:01.000000       1 proxy.go:106] open /proc/sys/net/netfilter/{WORDS}"
LONGEST_WAIT = 200
FAIL_FAST = f"{OURS}, fail_fast"


class Watched:
    def __init__(self, lab, name, running):
        self.running, self._moments = running, {}
        self._host = lab.join(name, ready_after=None, pods={"sdn": crash_loop(LOG)})

    @property
    def waited(self):
        return time.time() - self._host.times.get("registered", time.time())

    def look(self):
        """Whether it has ended."""
        ended = self.running.process.poll() is not None
        if WORDS in self.running.output:
            self._moments.setdefault("cause_on_screen_s", self.waited)
        if ended:
            self._moments.setdefault("ended_s", self.waited)
        return ended

    def figures(self):
        self._host.wait_for("registered", timeout=0)
        not_yet = f"over {self.waited:.0f}"
        return {key: self._moments.get(key, not_yet) for key in ("cause_on_screen_s", "ended_s")}

    def within(self, key, seconds):
        return key in self._moments and self._moments[key] < seconds


def run(bench):
    lab = bench.lab
    runs = {"default": bench.node_gate(["default"]), "fast": bench.node_gate(["fast"], fail_fast=True)}
    for running in runs.values():
        running.wait_for_output("waiting for")
    runs["peer"] = bench.scaleup(["peer"])
    default, fast, peer = everyone = [Watched(lab, name, running) for name, running in runs.items()]
    deadline = time.monotonic() + LONGEST_WAIT
    while time.monotonic() < deadline:
        _, fast_has_ended, _ = [each.look() for each in everyone]
        if fast_has_ended:
            break
        time.sleep(0.1)
    yield row(OURS, default.figures(), {"the cause under 60 s": default.within("cause_on_screen_s", 60)})
    verdict = growth.verdict(fast.running.finish()) if fast.look() else "none"
    targets = {
        "the cause under 60 s": fast.within("cause_on_screen_s", 60),
        "the end within 150 s": fast.within("ended_s", 150),
    }
    yield row(FAIL_FAST, {**fast.figures(), "verdict": verdict}, targets, ["it passed"] if verdict == "passed" else [])
    default.running.kill()
    while not peer.look() and peer.waited < bench.options.peer_seconds:
        time.sleep(0.1)
    yield row(scaleup_peer.NAME, {**peer.figures(), "budget_s": scaleup_peer.ready_budget()})
