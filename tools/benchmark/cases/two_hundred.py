"""As the case twenty, through the playbook `gate` with Ansible's default forks, and then through one task of the
module. Lists and watches are distinct by verb, resource, namespace and selectors. The wall time includes the lab's own
work of playing the hosts.
"""

from .. import joining
from ..bench import GATE, OURS
from ..report import row
from . import twenty


def run(bench):
    few = bench.memo.get("twenty") or twenty.through_role(bench)
    bench.lab.reset("sdn")
    sizes = {"hosts": bench.size(200, 30), "other_csrs": bench.size(1000, 100)}
    many = joining.cost(bench, bench.role, GATE, **sizes)
    bench.lab.reset("sdn")
    module = joining.cost(bench, bench.node_gate, GATE, **sizes)
    many["times_the_modules_cpu"] = many["cpu_s"] / module["cpu_s"]
    most_requests, most_distinct = 100 + 5 * many["hosts"], 2 * few["distinct_lists_and_watches"]
    targets = {
        "at most twice the module's CPU": many["times_the_modules_cpu"] <= 2,
        "under 250 MB": many["pss_mb"] < 250,
        f"at most {most_requests} requests": many["requests"] <= most_requests,
        f"at most {most_distinct} distinct, twice those of {few['hosts']} hosts": (
            many["distinct_lists_and_watches"] <= most_distinct
        ),
    }
    yield row(f"{OURS}, playbook", many, targets)
    yield row(f"{OURS}, module", module)
