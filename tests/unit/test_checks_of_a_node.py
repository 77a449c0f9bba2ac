"""The checks that read a Node, its Lease, its CSRs and its pool: each rule, and the case just beside it."""

import pytest

from plugins.module_utils._checks.node.serving import waits_for_another_approver
from plugins.module_utils._model.facts import KUBELET, Answer
from plugins.module_utils._model.plan import Plan, Target
from plugins.module_utils._model.streams import CSRS, LEASES, NODES, POOLS
from tests.support.judging import ABSENT, LOST, NEVER_HELD, assert_row, changed, facts_of, row
from tests.support.objects import csr, lease, node, pool, stamp

OLD = node("w1", at=-9000)

REGISTERED = {
    "there": row("holds", OLD),
    "not there": row("no-node"),
    "not in the files": row("unknown: in the source", from_files=True),
    "being deleted": row("being-deleted", changed(OLD, "metadata", deletionTimestamp=stamp(0))),
    "Nodes cannot be seen": row("unknown: no answer", OLD, streams={NODES: LOST}),
}

LIVE = {
    "renewed a whole duration ago": row("holds", lease("w1", -40)),
    "a second longer ago": row("no-heartbeat: last renewed 41s ago", lease("w1", -41)),
    "a longer duration": row("holds", changed(lease("w1", -100), "spec", leaseDurationSeconds=120)),
    "the node's clock is ahead": row("no-heartbeat: 10m in the future", lease("w1", 600)),
    "and its Lease moves": row("holds", lease("w1", 600), lease_moved={"w1": 0}, elapsed=40),
    "and its Lease has stopped": row("no-heartbeat", lease("w1", 600), lease_moved={"w1": 0}, elapsed=41),
    "another node's moves": row("no-heartbeat", lease("w1", -600), lease_moved={"w2": 0}),
    "no Lease": row("no-heartbeat: has no Lease"),
    "no Lease in the files": row("unknown", from_files=True),
    "a cluster without Leases": row("not applicable", streams={LEASES: ABSENT}),
    "files that never hold one": row("unproven not-in-files", streams={LEASES: NEVER_HELD}),
    "Leases cannot be seen": row("unknown", lease("w1"), streams={LEASES: LOST}),
}

READY = {
    "Ready": row("holds"),
    "not Ready": row("not-ready: why", node("w1", Ready=(False, "why"))),
    "silent": row("not-ready", node("w1", Ready="Unknown")),
    "no condition": row("not-ready: no Ready condition", changed(OLD, "status", conditions=[])),
    **{kind: row(f"pressure: {kind}", node("w1", **{kind: True})) for kind in ("MemoryPressure", "PIDPressure")},
    "both": row("not-ready+pressure", node("w1", Ready=False, DiskPressure=True)),
    "no pressure": row("holds", node("w1", DiskPressure=False, NetworkUnavailable=False)),
    "no route": row("not-ready", node("w1", NetworkUnavailable=True)),
    "the boot from before": row("old-boot", plan={"nodes": {"w1": Target(previous_boot_id="boot-1")}}),
    "a new boot": row("holds", plan={"nodes": {"w1": Target(previous_boot_id="boot-0")}}),
    "no boot id, and none was asked for": row("holds", node("w1", boot="")),
}

NO_RIGHT = "partly unproven no-right-to-kubelets"
ANSWERS, FROM_CSRS = {"answers": {(KUBELET, "w1"): Answer(True)}}, {"cannot_ask": {KUBELET: "no right"}}
CLIENT = csr("w1", state="issued")
SERVING = {
    "it answers": row("holds", csr("w1", "serving"), **ANSWERS),
    "with an old certificate": row("csr-waiting: csr-1", unapproved={"w1": "csr-1"}, **ANSWERS),
    "it refuses": row("no-answer: tls", answers={(KUBELET, "w1"): Answer(False, "tls")}),
    "not asked yet": row("unknown", csr("w1", "serving", state="issued")),
    "not asked yet, and a CSR waits": row("csr-waiting", csr("w1", "serving")),
    "by CSRs: issued": row(NO_RIGHT, csr("w1", "serving", state="issued"), **FROM_CSRS),
    "by CSRs: approved and not issued": row("csr-waiting", csr("w1", "serving", state="Approved"), **FROM_CSRS),
    "by CSRs: waiting for 35 minutes": row("csr-waiting", csr("w1", "serving", at=-2100), **FROM_CSRS),
    "by CSRs: abandoned": row(NO_RIGHT, csr("w1", "serving", at=-2101), **FROM_CSRS),
    "by CSRs: somebody else filed it": row(NO_RIGHT, csr("w1", "serving", user="mallory"), **FROM_CSRS),
    "by CSRs: a client CSR waits": row(NO_RIGHT, csr("w1", user="system:node:w1"), **FROM_CSRS),
    "by CSRs: of two in one second, the issued": row(
        NO_RIGHT, csr("w1", "serving", "a"), csr("w1", "serving", "b", state="issued"), **FROM_CSRS
    ),
    "by CSRs: just registered": row("no-answer: not filed", node("w1", at=-14), CLIENT, **FROM_CSRS),
    "by CSRs: it files none": row(NO_RIGHT, node("w1", at=-15), CLIENT, **FROM_CSRS),
    "by CSRs: a new Node with no certificate from a CSR": row(NO_RIGHT, node("w1"), csr("w1"), **FROM_CSRS),
    "by CSRs: a new Node that has both": row(
        NO_RIGHT, node("w1"), CLIENT, csr("w1", "serving", state="issued"), **FROM_CSRS
    ),
    "by CSRs: they cannot be seen": row("unknown", streams={CSRS: LOST}, **FROM_CSRS),
    "by CSRs: the files hold none": row("unproven not-in-files", streams={CSRS: NEVER_HELD}, **FROM_CSRS),
}

SCHEDULABLE = {
    "cordoned, and so tainted": row(
        "cordoned", node("w1", cordoned=True, taints=["node.kubernetes.io/unschedulable:NoSchedule"])
    ),
    "cordoned, and tainted besides": row(
        "cordoned+tainted", node("w1", cordoned=True, taints=["node.kubernetes.io/not-ready:NoSchedule"])
    ),
    "uncordoned, with the taint left": row(
        "tainted", node("w1", taints=["node.kubernetes.io/unschedulable:NoSchedule"])
    ),
    "evicting": row("tainted: not-ready:NoExecute", node("w1", taints=["node.kubernetes.io/not-ready:NoExecute"])),
    "only preferred": row("holds", node("w1", taints=["node.kubernetes.io/not-ready:PreferNoSchedule"])),
    "the user's own": row("holds", node("w1", taints=["gpu:NoExecute"])),
}

INFRA, GPU, MASTER = ({f"node-role.kubernetes.io/{role}": ""} for role in ("infra", "gpu", "master"))
MARKED = node("w1", taints=["UpdateInProgress:PreferNoSchedule"])
UNMANAGED = node("w1", config={"currentConfig": "", "desiredConfig": "", "state": ""})
NO_POOLS_HELD = {"streams": {POOLS: NEVER_HELD}}
MACHINE_CONFIG = {
    "on its pool's config": row("holds", pool()),
    "behind": row("waits-its-turn: it has c1, and the pool worker wants c2", pool(config="c2")),
    "marked": row("waits-its-turn: about to drain", pool(), MARKED),
    "behind a paused pool": row("warns: paused", pool(config="c2", paused=True)),
    "behind, in an upgrade": row("warns: yet to take c2", pool(config="c2"), plan={"upgrading": True}),
    "moving": row("updating: from c1 to c2, state Done", pool(), node("w1", config={"desiredConfig": "c2"})),
    "moving to an image": row("updating: to img:2", pool(), node("w1", config={"desiredImage": "img:2"})),
    "on its image": row("holds", pool(), node("w1", config={"desiredImage": "img:2", "currentImage": "img:2"})),
    "still working": row("updating: state is Working", pool(), node("w1", config={"state": "Working"})),
    "no state": row("updating: state is unset", pool(), node("w1", config={"state": ""})),
    **{state: row("degraded", pool(), node("w1", config={"state": state})) for state in ("Degraded", "Unreconcilable")},
    "no current config": row("daemon-not-run", pool(), node("w1", config={"currentConfig": ""})),
    "no desired config": row("daemon-not-run", pool(), node("w1", config={"desiredConfig": ""})),
    "degraded at its first run": row("degraded", pool(), node("w1", config={"currentConfig": "", "state": "Degraded"})),
    "a custom pool beats worker": row("waits-its-turn: infra", pool(), pool("infra", "c2"), node("w1", labels=INFRA)),
    "master beats a custom pool": row(
        "holds", pool("infra", "c2"), pool("master"), node("w1", labels={**INFRA, **MASTER})
    ),
    "two custom pools": row("several-pools", pool("infra"), pool("gpu"), node("w1", labels={**INFRA, **GPU})),
    "Windows": row("not applicable", pool(config="c2"), node("w1", labels={"kubernetes.io/os": "windows"})),
    "in no pool": row("not applicable", pool("infra")),
    "out of its pool": row("no-pool", pool("infra"), was_in_pool={"w1": True}),
    "its pool is not in the files": row("unknown", from_files=True),
    "it is in the files": row("holds", pool(), from_files=True),
    "the files show that it has none": row("not applicable", UNMANAGED, from_files=True),
    "no such kind": row("not applicable: the cluster has no", streams={POOLS: ABSENT}),
    "by the Node alone": row("partly unproven not-in-files", **NO_POOLS_HELD),
    "by the Node alone: marked": row("updating", MARKED, **NO_POOLS_HELD),
    "by the Node alone: degraded": row("degraded", node("w1", config={"state": "Degraded"}), **NO_POOLS_HELD),
    "by the Node alone: no daemon": row("unproven not-in-files", UNMANAGED, **NO_POOLS_HELD),
}

TABLES = {
    "registered": REGISTERED,
    "live": LIVE,
    "ready": READY,
    "serving": SERVING,
    "schedulable": SCHEDULABLE,
    "machine_config": MACHINE_CONFIG,
}


@pytest.mark.parametrize(("check", "case"), [(check, case) for check, table in TABLES.items() for case in table])
def test_verdict(check, case):
    assert_row(check, [] if check == "registered" else [OLD], TABLES[check][case])


PATIENCE = {
    "a CSR waits": ([csr("w1", "serving", at=-899)], (), True),
    "and the gate itself approves": ([csr("w1", "serving")], ("serving",), False),
    "the kubelet has filed again": ([csr("w1", "serving", "a", -900), csr("w1", "serving", "b")], (), False),
    "an older one was issued": ([csr("w1", "serving", "a", -900, state="issued"), csr("w1", "serving")], (), True),
    "the newest was issued": ([csr("w1", "serving", "a", -9), csr("w1", "serving", state="issued")], (), False),
    "only one that would be refused": ([csr("w1", "serving", dns=("bank.test",))], (), False),
    "none": ([], (), False),
}


@pytest.mark.parametrize(("csrs", "approves", "waits"), PATIENCE.values(), ids=PATIENCE)
def test_patience_with_another_approver(csrs, approves, waits):
    plan = Plan(nodes={"w1": Target()}, approves=frozenset(approves))
    assert waits_for_another_approver(facts_of([OLD, *csrs]), plan, "w1") is waits
