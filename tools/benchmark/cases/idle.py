"""node_gate waits, with stall_timeout 0, on a node whose network pod crash-loops. CPU is a share of one core between
the first and the last sample. Ansible's main process polls its worker every millisecond, so a second run beside the
first has internal_poll_interval = 0.05 in ansible.cfg. Flat memory is a growth of under 5% in the anonymous part of the
PSS, which other programs do not move.
"""

import time

from tests.lab.pods import crash_loop

from .. import traffic, usage
from ..bench import GATE, OURS
from ..report import row

WARM_UP = 5
SAMPLES = 60


def run(bench):
    seconds = bench.options.idle_seconds
    host = bench.lab.member("stuck", pods={"sdn": crash_loop("the MTU is too small")})
    config = bench.ansible.workdir / "slow-poll.cfg"
    config.write_text("[defaults]\ninternal_poll_interval = 0.05\n")
    variants = {OURS: {}, f"{OURS}, internal_poll_interval 0.05": {"ANSIBLE_CONFIG": config}}
    runs = {
        name: bench.node_gate([host.name], env, timeout=int(seconds) + 600, stall_timeout=0)
        for name, env in variants.items()
    }
    for running in runs.values():
        running.wait_for_output("waiting for")
    time.sleep(WARM_UP)
    mark, series = bench.lab.audit_mark(), {name: [] for name in runs}
    for number in range(SAMPLES + 1):
        time.sleep(seconds / SAMPLES if number else 0)
        for name, running in runs.items():
            series[name].append(usage.sample(running.process.pid))
            if running.process.poll() is not None:
                raise RuntimeError(f"the gate stopped waiting: {running.finish()!r}")
    requests = traffic.figures(bench.lab.requests(mark, GATE))
    for name, samples in series.items():
        figures = {**_figures(samples), "requests_of_both_runs": requests}
        flat = figures["last_anonymous_mb"] < 1.05 * figures["first_anonymous_mb"]
        yield row(name, figures, {"flat memory": flat})


def _figures(samples):
    first, last = samples[0], samples[-1]
    seconds = last.time - first.time
    whole, main = 100 * (last.cpu - first.cpu) / seconds, 100 * (last.main_cpu - first.main_cpu) / seconds
    return {
        "waited_s": seconds,
        "cpu_percent": whole,
        "worker_cpu_percent": whole - main,
        "main_process_cpu_percent": main,
        "first_anonymous_mb": first.anonymous,
        "last_anonymous_mb": last.anonymous,
        "first_pss_mb": first.pss,
        "last_pss_mb": last.pss,
        "anonymous_series": [each.anonymous for each in samples],
    }
