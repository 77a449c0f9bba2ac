"""The playbook `audit` reads a must-gather of two nodes whose network namespace has a pods.yaml of 60 MiB: copies of a
pod as the lab's API server lists it, on other nodes. Then the same with 120 MiB, to show that time is linear.
"""

import yaml

from tests.support import gathered

from .. import offline
from ..bench import OURS
from ..report import row


def run(bench):
    bench.lab.member("other")
    pod = {"apiVersion": "v1", "kind": "Pod", **bench.lab.api.items("/api/v1/namespaces/openshift-sdn/pods")[0]}
    template, name = yaml.safe_dump([pod]), pod["metadata"]["name"]
    files = gathered.must_gather()
    own = yaml.safe_dump(files[gathered.SDN_PODS]["items"])
    expected = "1 of 2 nodes ready"
    for mebibytes in (bench.size(60, 3), bench.size(120, 6)):
        count = (mebibytes << 20) // len(template)
        copies = "".join(template.replace(name, f"sdn-{number:05}") for number in range(count))
        files[gathered.SDN_PODS] = f"apiVersion: v1\nitems:\n{copies}{own}kind: PodList\n"
        result, used = offline.audit(bench, gathered.write(bench.ansible.workdir / "large-list", files))
        wrong = [] if expected in result["msg"] else [f"{mebibytes} MiB: {result['msg']}"]
        figures = {"MiB": mebibytes, "pods": count, **used, "result": expected if not wrong else "wrong"}
        yield row(OURS, figures, {"under 300 MB": max(used["pss_mb"], used["largest_rss_mb"]) < 300}, wrong)
