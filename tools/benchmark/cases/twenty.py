"""Hosts that are usable as soon as they are let in, among other pending CSRs, with as many forks as hosts and
stable_for 0. Wall time and CPU are those of the whole ansible-playbook process tree. Memory is the peak of its summed
PSS, sampled every 0.25 s. Requests are from the audit log.
"""

from .. import joining, scaleup_peer
from ..bench import DROP_IN, GATE, OURS, PEER
from ..report import row


def through_role(bench):
    figures = _cost(bench, lambda names: bench.role(names, forks=len(names)), GATE)
    bench.memo["twenty"] = figures
    return figures


def run(bench):
    role = through_role(bench)
    drop_in = _cost(bench, lambda names: bench.drop_in(names, forks=len(names)), DROP_IN)
    peer = _cost(bench, bench.scaleup, PEER)
    for ours in (role, drop_in):
        ours["times_as_fast"] = peer["wall_s"] / ours["wall_s"]
        ours["times_less_cpu"] = peer["cpu_s"] / ours["cpu_s"]
    yield row(f"{OURS}, role", role, {"8 times as fast": role["times_as_fast"] >= 8})
    yield row(f"{OURS}, drop-in", drop_in, {"twice as fast": drop_in["times_as_fast"] >= 2})
    yield row(scaleup_peer.NAME, peer)


def _cost(bench, start, user):
    bench.lab.reset("sdn")
    return joining.cost(bench, start, user, hosts=bench.size(20, 4), other_csrs=bench.size(100, 10))
