"""From the reply to a CSR's filing to its approval on the lab's watch. The contender is waiting already, the hosts come
spread over 5 s, and each files a client and a serving CSR.
"""

import statistics

from .. import scaleup_peer
from ..bench import OURS, PEER, spread, succeeded
from ..report import row


def run(bench):
    lab, count = bench.lab, bench.size(10, 3)
    names = [f"gate-{number}" for number in range(count)]
    running = bench.node_gate(names, timeout=90)
    running.wait_for_output("waiting for")
    figures = _join(lab, names, running)
    yield row(OURS, figures, {"median under 0.1 s": figures["median_s"] < 0.1})

    lab.reset("sdn")
    names, mark = [f"scaleup-{number}" for number in range(count)], lab.audit_mark()
    running = bench.scaleup(names)

    def looks():
        return sum(each["requestURI"].startswith(lab.csr_path) for each in lab.requests(mark, PEER))

    lab.until(lambda: looks() >= count, 90, "every fork's first look")
    yield row(scaleup_peer.NAME, _join(lab, names, running))


def _join(lab, names, running):
    delays = spread(len(names), scaleup_peer.CSR_PERIOD)
    hosts = [lab.join(name, csr_after=delay) for name, delay in zip(names, delays)]
    succeeded(running.finish())
    waits = {
        kind: [host.times[f"{kind}_csr_approved"] - host.times[f"{kind}_csr_filed"] for host in hosts]
        for kind in ("client", "serving")
    }
    both = waits["client"] + waits["serving"]
    by_kind = {f"{kind}_median_s": statistics.median(values) for kind, values in waits.items()}
    return {"CSRs": len(both), "median_s": statistics.median(both), "most_s": max(both), **by_kind, "waits": waits}
