"""readiness_info reads a must-gather in which every second node's network pod crash-loops, each with its log. It runs
in this process, since Ansible's start varies by more than the smaller audit takes. Added CPU is what the audit takes
beyond one of two nodes. Growth is the ratio of the added CPU.
"""

import time

from tests.support import gathered
from tests.support.reports import run_module

from .. import growth


def run(bench):
    small = bench.size(200, 20)
    _audit(bench, 2)  # loads the code
    yield from growth.rows(*(_audit(bench, count) for count in (2, small, 10 * small)))


def _audit(bench, count):
    source = gathered.write(bench.ansible.workdir / f"broken-{count}", gathered.half_broken(count))
    started = time.thread_time()
    result = run_module("readiness_info", bench.ansible.workdir / "reports", source=source)
    seconds = time.thread_time() - started
    crashing = {each["node"] for each in result["findings"] if each["code"] == "pod-crash-looping"}
    failing = {name for name, node in result["nodes"].items() if not node["ready"]}
    if crashing != failing or len(failing) != count // 2:
        raise RuntimeError(f"of {count} nodes, half should crash-loop: {result['msg']}")
    return {"nodes": count, "cpu_s": seconds, "verdict": "half crash-loop"}
