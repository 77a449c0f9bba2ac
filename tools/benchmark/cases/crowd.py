"""Three hosts join a large cluster through node_gate; then readiness_info audits all its nodes, live. Each bystander
has its network pods and 30 ordinary ones. Figures are of the whole ansible-playbook process tree.
"""

from .. import joining, traffic
from ..bench import AUDITOR, GATE, OURS, succeeded
from ..report import row
from ..usage import Meter

JOINING, PODS_PER_NODE = 3, 30


def run(bench):
    lab, count = bench.lab, bench.size(500, 30)
    lab.crowd(count, PODS_PER_NODE)
    size = {"bystanders": count, "ordinary_pods": count * PODS_PER_NODE}

    mark = lab.audit_mark()
    gate = joining.cost(bench, lambda names: bench.node_gate(names, timeout=180), GATE, JOINING, other_csrs=0)
    gate["lists_of_all_pods"] = len(traffic.lists_of_all_pods(lab.requests(mark, GATE)))
    targets = {"under 150 MB": gate["pss_mb"] < 150, "no list of all pods": not gate["lists_of_all_pods"]}
    yield row(f"{OURS}, node_gate", {**size, **gate}, targets)

    mark = lab.audit_mark()
    audit, used = Meter(bench.readiness_info()).finish()
    ready = sum(node["ready"] for node in succeeded(audit).result["nodes"].values())
    figures = {**size, **used, **traffic.figures(lab.requests(mark, AUDITOR)), "found_ready": ready}
    targets = {"under 10 s": used["wall_s"] < 10, "under 300 MB": used["pss_mb"] < 300}
    wrong = [f"the audit found {ready} of {count + JOINING} healthy nodes ready: {audit.result['findings'][:3]}"]
    yield row(f"{OURS}, readiness_info", figures, targets, wrong if ready != count + JOINING else [])
