"""The playbook `audit` on one cluster, and then on twenty with Ansible's default of 5 forks. Each cluster is the lab's
API server, with three nodes, behind a relay of its own that holds every request back. The relays and the server share
the CPUs with the audits.
"""

import contextlib
import time

from tests.lab import faults
from tests.lab.relay import Relay

from ..bench import AUDITOR, OURS, succeeded
from ..report import row

DELAYS = (1.0, 0.25)


def run(bench):
    lab, count = bench.lab, bench.size(20, 6)
    for number in range(3):
        lab.member(f"worker-{number}")
    token = lab.user(AUDITOR, cluster_role="nodegate-audit")
    for delay in DELAYS:
        with contextlib.ExitStack() as stack:
            relays = [stack.enter_context(Relay(lab)) for _ in range(count)]
            for relay in relays:
                relay.on(faults.before(lambda seconds=delay: time.sleep(seconds)))
            hosts = [f"c{n} nodegate_kubeconfig={lab.kubeconfig(token, each.url)}" for n, each in enumerate(relays)]
            one, many = (_audit(bench, chosen) for chosen in (hosts[:1], hosts))
            wrong = [] if all(relay.log for relay in relays) else ["a cluster was not asked"]
        figures = {"delay_s": delay, "one_s": one, "clusters": count, "all_s": many, "ratio": many / one}
        # With a short delay Ansible's own work for each host is the cost, and the figure is only for comparison.
        yield row(OURS, figures, {"under 3 times one": many < 3 * one} if delay == DELAYS[0] else {}, wrong)


def _audit(bench, hosts):
    inventory = "\n".join(["[clusters]", *hosts, ""])
    return succeeded(
        bench.ansible.playbook("nodegate.scaleup.audit", inventory, {"nodegate_hosts": "clusters"})
    ).seconds
