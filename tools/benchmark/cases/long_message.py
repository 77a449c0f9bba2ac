"""node_gate holds 20 healthy nodes for 3 s, while the network operator complains, in a message of distinct lines, of a
pod on another node. Added CPU is what the run takes beyond one with a single line. Growth is the ratio of the added
CPU, where less than 0.1 s counts as 0.1 s.
"""

from tests.lab.pods import never_ready
from tests.lab.waiting import in_parallel

from .. import growth
from ..usage import Meter

LINE = 'DaemonSet "openshift-sdn/sdn" is not available (awaiting {} nodes)\n'


def run(bench):
    lab, small = bench.lab, bench.size(100_000, 10_000)
    names = [f"worker-{number}" for number in range(bench.size(20, 4))]
    in_parallel(lab.member, names)
    lab.member("broken", pods={"sdn": never_ready()})
    lab.network_operator.stop()
    figures = []
    for size in (0, small, 10 * small):
        message = "".join(LINE.format(10_000 + number) for number in range(size // len(LINE.format(10_000)) + 1))
        lab.set_operator("network", progressing=message)
        outcome, used = Meter(bench.node_gate(names, timeout=20, stable_for=3)).finish()
        figures.append({"message_bytes": len(message), **used, "verdict": growth.verdict(outcome)})
    if figures[0]["verdict"] != "passed":
        raise RuntimeError(f"the healthy nodes fail beside a short message: {figures[0]['verdict']}")
    yield from growth.rows(*figures)
