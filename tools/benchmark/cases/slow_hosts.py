"""Hosts join at once through node_gate, with stable_for 0, among other pending CSRs. Each files its serving CSR 23 to
27 s after it registers, and serves 15 s after that is issued. The pass is late by the time from the last host's being
usable, as the lab's own watch sees it, to the task's return. CPU is that of the whole ansible-playbook process tree.
"""

from .. import joining
from ..bench import GATE, OURS, spread
from ..report import row


def run(bench):
    count, scale = bench.size(200, 10), bench.size(1, 0.2)
    pace = [{"serving_csr_after": (23 + delay) * scale, "serves_after": 15 * scale} for delay in spread(count, 4)]
    figures = joining.cost(bench, lambda names: bench.node_gate(names, timeout=300), GATE, count, 5 * count, pace)
    most_requests = 100 + 8 * count
    targets = {
        "under 12 s of CPU": figures["cpu_s"] < 12,
        f"at most {most_requests} requests": figures["requests"] <= most_requests,
        "under 1 s late": figures["late_s"] < 1,
    }
    yield row(OURS, figures, targets)
