"""A tenth of the hosts, and then all, join at once through node_gate, with stable_for 0. Each has two CSRs, a Lease
renewed every 10 s, and its network's pods: one on the plain cluster, four with `--flavour sdn`. One port answers for
all kubelets. The lab has carried them if no Lease went 40 s without renewal. Figures are of the whole ansible-playbook
process tree.
"""

from tests.lab.mass_join import MassJoin

from .. import growth, traffic
from ..bench import GATE, OURS
from ..report import row
from ..usage import Meter

TIMEOUT = 600
LEASE_SECONDS = 40


def run(bench):
    few = _join(bench, max(bench.options.hosts // 10, 1))
    yield row(OURS, few, wrong=_wrong(few))
    many = _join(bench, bench.options.hosts)
    many["growth"] = many["cpu_s"] / few["cpu_s"]
    targets = {
        "passes": many["verdict"] == "passed",
        "under 500 MB": many["pss_mb"] < 500,
        f"at most {growth.MOST_GROWTH} times the CPU": many["growth"] <= growth.MOST_GROWTH,
    }
    yield row(OURS, many, targets, _wrong(many))


def _join(bench, count):
    lab = bench.lab
    lab.reset(bench.options.flavour)
    hosts = MassJoin(lab.network_operator.fleet, count).start()
    mark = lab.audit_mark()
    outcome, used = Meter(bench.node_gate(hosts.names, timeout=TIMEOUT)).finish()
    of_the_lab = {"usable_at_the_end": hosts.usable(), "longest_lease_gap_s": hosts.longest_lease_gap}
    hosts.stop()
    requests = traffic.figures(lab.requests(mark, GATE))
    return {
        "hosts": count,
        "cluster": lab.flavour.name,
        "verdict": growth.verdict(outcome),
        **used,
        **requests,
        **of_the_lab,
    }


def _wrong(figures):
    if figures["verdict"] == "passed":
        return (
            [] if figures["usable_at_the_end"] == figures["hosts"] else ["the gate passed hosts that were not usable"]
        )
    if figures["longest_lease_gap_s"] >= LEASE_SECONDS:
        return [f"this machine's lab cannot carry {figures['hosts']} hosts; name fewer with --hosts"]
    return [f"the gate failed {figures['hosts']} healthy hosts: {figures['verdict']}"]
