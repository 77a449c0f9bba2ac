"""The playbook `audit` reads each real must-gather in NODEGATE_MUST_GATHERS, packed as it is. Figures are of the whole
ansible-playbook process tree, Ansible's start included, from the quickest of three runs.
"""

import os
from pathlib import Path

from .. import offline
from ..bench import OURS
from ..report import row


def run(bench):
    folder = os.environ.get("NODEGATE_MUST_GATHERS")
    sources = sorted(Path(folder).glob("must-gather-*.tar.xz")) if folder else []
    if not sources:
        yield row("not measured: NODEGATE_MUST_GATHERS names no folder with must-gathers", {})
    for source in sources:
        runs = [offline.audit(bench, source) for _ in range(bench.size(3, 1))]
        result, used = min(runs, key=lambda each: each[1]["wall_s"])
        targets = {"under 3 s": used["wall_s"] < 3, "under 150 MB": used["pss_mb"] < 150}
        wrong = (
            [] if result["msg"].startswith("6 of 6 nodes ready; not proven") else [f"{source.name}: {result['msg']}"]
        )
        yield row(f"{OURS}, {source.name}", used, targets, wrong)
