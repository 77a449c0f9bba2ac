"""Reads 20 MB of a kubelet's journal with the catalogue and the general methods, in this process. The journal is
generated: a running kubelet's usual lines, about pods with random names and IDs, with one cause early in it. The time
is the best of three.
"""

import random
import time

from plugins.module_utils._logs.catalogue.built_in import BUILT_IN
from plugins.module_utils._logs.catalogue.matching import scan
from plugins.module_utils._logs.node_logs import NodeLogs
from plugins.module_utils._model.known_failure import Where

from ..bench import OURS
from ..report import row

PODS, REPEATS = 500, 3
CAUSE = ("E", 'certificate_manager.go:562] "Failed" err="cannot create certificate signing request: Unauthorized"')
USUAL = (
    ("I", 'kubelet.go:2453] "SyncLoop (PLEG): event for pod" pod="apps/{pod}" Type="ContainerStarted" Data="{id}"'),
    ("I", 'kubelet.go:2542] "SyncLoop (probe)" probe="readiness" status="ready" pod="apps/{pod}"'),
    ("I", 'operation_generator.go:721] "MountVolume.SetUp succeeded for volume \\"{id}\\"" pod="apps/{pod}"'),
    ("I", 'prober.go:107] "Probe failed" pod="apps/{pod}" output="dial tcp {ip}:8080: connect: connection refused"'),
    ("W", 'reflector.go:539] failed to list *v1.Node: nodes "w1" is forbidden: User "system:anonymous" cannot list'),
    ("E", 'pod_workers.go:1298] "Error syncing pod, skipping" err="network is not ready" pod="apps/{pod}"'),
    ("E", 'remote_runtime.go:432] "ContainerStatus from runtime service failed" err="NotFound" containerID="{id}"'),
)


def journal(size):
    chance = random.Random(1)
    pods = ["web-" + "".join(chance.choices("bcdfghjklmnpqrstvwxz2456789", k=5)) for _ in range(PODS)]
    lines, written = [], 0
    while written < size:
        level, text = CAUSE if len(lines) == 20 else chance.choice(USUAL)
        text = text.format(
            pod=chance.choice(pods), id=f"{chance.getrandbits(256):064x}", ip=f"10.128.2.{chance.randrange(255)}"
        )
        clock = time.strftime("%H:%M:%S", time.gmtime(len(lines) // 300))
        lines.append(f"2024-01-01T{clock}+0000 w1 kubelet[1200]: {level}0101 {clock}.{len(lines):06} 1200 {text}")
        written += len(lines[-1]) + 1
    return "\n".join(lines)


def run(bench):
    text = journal(bench.size(20_000_000, 1_000_000))
    readers = {
        "the catalogue alone": lambda text: [match.entry for match in scan(text, Where.KUBELET)],
        "the whole reading": lambda text: [
            clue.known for clue in NodeLogs("w1", BUILT_IN, journals={"kubelet": text}).clues("kubelet")
        ],
    }
    for title, read in readers.items():
        times = []
        for repeat in range(REPEATS):
            unread = text + " " * repeat  # the reading remembers a text that it has seen
            started = time.perf_counter()
            found = read(unread)
            times.append(time.perf_counter() - started)
        wrong = []
        if not (found and found[0] and found[0].code == "bootstrap-token-rejected"):
            wrong.append(f"{title} does not lead with the cause")
        figures = {"log_mb": len(text) / 1e6, "entries": len(BUILT_IN), "wall_s": min(times)}
        yield row(f"{OURS}, {title}", figures, {"under 2 s": min(times) < 2}, wrong)
