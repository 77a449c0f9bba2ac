"""The checks of the cluster as a whole, and when the network operator's complaint is about other nodes only."""

import jmespath
import pytest

from plugins.module_utils._checks.cluster import operators
from plugins.module_utils._checks.machine_config.config import pool_steps
from plugins.module_utils._checks.machine_config.pools import holders
from plugins.module_utils._checks.node import require
from plugins.module_utils._model.plan import CLUSTER, NEW_NODE, Plan, Requirement, Target
from plugins.module_utils._model.streams import DAEMONSETS, NODES, OPERATORS, POOLS, VERSIONS, Stream, node_pods_stream
from tests.support.judging import ABSENT, LOST, assert_row, changed, facts_of, row
from tests.support.objects import MULTUS, SDN, awaiting, conditions, container, daemonset, node, operator, pod, pool

ALL, DOWN = {"operators": ("all",)}, container(ready=False)
LINUX, WINDOWS = {"kubernetes.io/os": "linux"}, {"kubernetes.io/os": "windows"}


def with_only(obj, **status):
    return changed(obj, "status", conditions=conditions(**status))


def others(*states, at=-9000, **node_status):
    """Another node for each state of its sdn pod."""
    return [
        obj
        for number, state in enumerate(states)
        for obj in (node(f"old{number}", at=at, **node_status), pod(SDN, f"old{number}", state))
    ]


def lagging(expected, *objects, **circumstances):
    """The operator waits for the DaemonSet sdn, whose pod on w1 is Ready."""
    return row(expected, daemonset(SDN), pod(SDN, "w1"), operator(Progressing=awaiting(SDN)), *objects, **circumstances)


MASTER = {"node-role.kubernetes.io/master": ""}
EXCUSED = "warns: because of other nodes: old0"
OF_OPERATORS = {
    "healthy": row("holds", operator()),
    "none was asked for": row("not applicable", operator(Degraded=True), plan={"operators": ()}),
    "not OpenShift": row("not applicable", streams={OPERATORS: ABSENT}),
    "not OpenShift, and all were asked for": row("not applicable", streams={OPERATORS: ABSENT}, plan=ALL),
    "not OpenShift, and one was named": row("no-operator", streams={OPERATORS: ABSENT}, plan={"operators": ("dns",)}),
    "they cannot be seen": row("unknown", operator(), streams={OPERATORS: LOST}),
    "OpenShift without it": row("no-operator: no ClusterOperator network"),
    "a missing one beside an unhealthy one": row(
        "no-operator+unhealthy", operator(Degraded=True), plan={"operators": ("dns", "network")}
    ),
    "not in the files": row("unknown", operator("dns"), from_files=True),
    "any of all": row("unhealthy: dns", operator(), operator("dns", Progressing=True), plan=ALL),
    "one of all has vanished": row("no-operator: dns", operator(), operator_flips={"dns": 1}, plan=ALL),
    "Failing, though not Degraded": row("unhealthy: Failing", operator(Failing=True)),
    "only the old name": row("holds", with_only(operator(), Available=True, Progressing=False, Failing=False)),
    "a condition is missing": row("unhealthy: is missing", with_only(operator(), Available=True, Degraded=False)),
    "what is known comes first": row("unhealthy: Available", operator(Degraded="Unknown", Available=False)),
    "another node lags": lagging(EXCUSED, *others(DOWN)),
    "half of the older nodes lag": lagging(EXCUSED, *others(DOWN, DOWN, container(), container())),
    "two of four lag, not counting this one": lagging(
        EXCUSED, *others(DOWN, DOWN, container(), container()), plan={"nodes": {"w1": Target()}}
    ),
    "nodes that it is not for do not outvote those": lagging(
        "unhealthy",
        daemonset(SDN, nodeSelector=LINUX),
        *others(DOWN, DOWN, labels=MASTER),
        node("win1", labels=WINDOWS),
        node("win2", labels=WINDOWS),
    ),
    "it is for this node's own label": lagging(
        EXCUSED, daemonset(SDN, nodeSelector={"gpu": ""}), node("w1", labels={"gpu": ""}), *others(DOWN)
    ),
    "it is for other workers, and not for this one": row(
        "unhealthy",
        daemonset(SDN, nodeSelector=LINUX),
        operator(Progressing=awaiting(SDN)),
        node("w1", labels=WINDOWS),
        *others(DOWN),
    ),
    "a node that has yet to register is taken for a worker": lagging(
        EXCUSED, daemonset(SDN, nodeSelector=LINUX), *others(DOWN), name="w9"
    ),
    "it works on one peer": lagging(EXCUSED, *others(DOWN, DOWN, container())),
    "it works on this node alone": lagging(EXCUSED, *others(DOWN, DOWN)),
    "and is down on the control plane": lagging("unhealthy", *others(DOWN, labels=MASTER)),
    "but that is silent": lagging(EXCUSED, *others(DOWN, DOWN, labels=MASTER, Ready="Unknown")),
    "it works on no node, and one is to join": lagging(
        "unhealthy", *others(DOWN, DOWN), pod(SDN, "w1", DOWN), name=NEW_NODE
    ),
    "this node lags too": lagging("unhealthy", *others(DOWN, at=2), pod(SDN, "w1", DOWN)),
    "this node's old pod is still there": lagging(
        "unhealthy", *others(DOWN, at=2), pod(SDN, "w1", suffix="-old", deleted_at=5)
    ),
    "this node's pod is yet to be replaced": lagging("unhealthy", *others(DOWN), pod(SDN, "w1", generation="0")),
    "nobody lags": lagging("unhealthy", *others(container())),
    "a node that it is not for has no pod": lagging(
        "unhealthy",
        daemonset(SDN, nodeSelector=LINUX),
        node("w2", labels=WINDOWS),
    ),
    "it names one that does not exist": lagging(
        "unhealthy", *others(DOWN), operator(Progressing=awaiting(SDN, MULTUS))
    ),
    "it is unavailable too": lagging("unhealthy", *others(DOWN), operator(Progressing=awaiting(SDN), Available=False)),
    "it is Degraded and does not say why": lagging(
        "unhealthy", *others(DOWN), operator(Progressing=awaiting(SDN), Degraded=True)
    ),
    "it does not know": lagging("unhealthy", *others(DOWN), operator(Progressing=("Unknown", awaiting(SDN)[1]))),
    **{
        f"{stream} cannot be seen": lagging("unhealthy", *others(DOWN), streams={stream: LOST})
        for stream in (NODES, DAEMONSETS, Stream("pods", "openshift-sdn"))
    },
    "a wait for the cluster excuses nothing": lagging("unhealthy", *others(DOWN), name=CLUSTER),
    "a preflight does": lagging(EXCUSED, *others(DOWN), name=NEW_NODE),
    "the excuse is the network operator's alone": lagging(
        "unhealthy: dns", *others(DOWN), operator("dns", Progressing=awaiting(SDN)), plan=ALL
    ),
    "and does not hide one that the files lack": lagging(
        "unknown", *others(DOWN), plan={"operators": ("dns", "network")}, from_files=True
    ),
}

OF_THE_VERSION = {
    "settled": row("holds", operator("version")),
    "upgrading": row("version-unsettled: 4.19", operator("version", Progressing=(True, "Working towards 4.19"))),
    "failing": row("version-unsettled: Failing", operator("version", Failing=True, Progressing=True)),
    "not OpenShift": row("not applicable", streams={VERSIONS: ABSENT, OPERATORS: ABSENT}),
    "OpenShift without the kind": row("version-unsettled: no ClusterVersion", streams={VERSIONS: ABSENT}),
    "the kind without the object": row("version-unsettled", streams={OPERATORS: ABSENT}),
}


def pools(expected, *objects, wanted=("all",), **circumstances):
    return row(expected, *objects, plan={"pools": wanted}, **circumstances)


PAUSED = changed(pool(paused=True, counts=(1, 3)), "status", updatedMachineCount=1)
OF_POOLS = {
    "updated": pools("holds", pool()),
    "one of all is not": pools("pool-updating: infra: 2 of 3 machines ready", pool(), pool("infra", counts=(2, 3))),
    "and was not asked for": pools("holds", pool(), pool("infra", counts=(2, 3)), wanted=("worker",)),
    "it says Updated, with a machine not ready": pools("pool-updating", pool(counts=(2, 3), Updated=True)),
    "it does not say Updated": pools("pool-updating", pool(Updated=False)),
    "it says Updating too": pools("pool-updating", pool(Updating=True)),
    "a new config was just rendered": pools("pool-updating", changed(pool(), "spec", configuration={"name": "c2"})),
    "its status is stale": pools("pool-updating: latest change", changed(pool(), "metadata", generation=1)),
    **{
        kind: pools(f"pool-degraded: {kind}=True", pool(**{"Degraded": True, kind: True}))
        for kind in ("NodeDegraded", "RenderDegraded", "Degraded")
    },
    "paused": pools("warns: 1 of 3 machines updated", PAUSED),
    "paused with a machine down": pools("pool-updating", changed(PAUSED, "status", unavailableMachineCount=1)),
    "no such pool": pools("pool-updating: no such pool", pool(), wanted=("infra",)),
    "none at all": pools("pool-updating: lists no"),
    "not OpenShift": pools("not applicable", streams={POOLS: ABSENT}),
    "not OpenShift, and one was named": pools("pool-updating", wanted=("worker",), streams={POOLS: ABSENT}),
}

GPU = [{"key": "gpu", "operator": "Exists"}]
OF_NODES_GONE = {
    "by name": row("nodes-remain: w1", plan={"nodes_gone": ("w1", "w2")}),
    "another name": row("holds", plan={"nodes_gone": ("w2",)}),
    "by label": row("nodes-remain: there: w2", node("w2", labels={"gpu": ""}), plan={"selector_gone": GPU}),
    "another label": row("holds", plan={"selector_gone": GPU}),
}

TABLES = {"operators": OF_OPERATORS, "cluster_version": OF_THE_VERSION, "pools": OF_POOLS, "nodes_gone": OF_NODES_GONE}


@pytest.mark.parametrize(("check", "case"), [(check, case) for check, table in TABLES.items() for case in table])
def test_verdict(check, case):
    assert_row(check, [node("w1")], TABLES[check][case])


REQUIRED = {
    "a text": ("node.metadata.name", "w1", {}, True),
    "the text False": ("'False'", "w1", {}, False),
    "the node's pods cannot be seen": ("node", "w1", {node_pods_stream("w1"): LOST}, None),
    "the operators cannot be seen": ("node", "w1", {OPERATORS: LOST}, None),
    "the cluster has no pods to wait for, and no node": (
        "node == null",
        CLUSTER,
        {node_pods_stream(CLUSTER): LOST},
        True,
    ),
}


@pytest.mark.parametrize(("query", "name", "streams", "holds"), REQUIRED.values(), ids=REQUIRED)
def test_a_requirement(query, name, streams, holds):
    requirement = Requirement("mine", jmespath.compile(query))
    verdict = require.judge(facts_of([node("w1")], streams), requirement, name)
    assert (None if verdict.is_unknown else verdict.holds) is holds


def at_version(obj):
    return changed(obj, "status", versions=[{"name": "operator", "version": "4.19"}])


@pytest.mark.parametrize(
    ("name", "cluster_version", "expected"),
    [
        (CLUSTER, False, ["network healthy", "network has operator 4.19", "ingress has operator 4.19"]),
        (CLUSTER, True, ["network healthy", *(f"{each} has operator 4.19" for each in ("network", "ingress", "dns"))]),
        ("w1", True, []),
    ],
)
def test_which_operators_steps_are_progress(name, cluster_version, expected):
    facts = facts_of(map(at_version, [operator(), operator("ingress", Progressing=True), operator("dns")]))
    plan = Plan(checks=("operators",), operators=("network", "ingress"), cluster_version=cluster_version)
    assert list(operators.steps(facts, plan, name)) == [f"operator {each}" for each in expected]


MOVING, DRAIN = {"desiredConfig": "c2"}, {"desiredConfig": "c2", "desiredDrain": "drain-c2"}
# A node, why it holds its pool up, and whether the machine config operator may be waiting for it.
HOLDERS = {
    "done": (node("w1"), None, False),
    "degraded": (node("w1", config={"state": "Degraded"}), "Degraded", True),
    "down": (node("w1", Ready=False), "NotReady", False),
    "told to update": (node("w1", config=MOVING), "updating", False),
    "to be drained": (node("w1", config=DRAIN), "being drained", True),
    "drained": (node("w1", config={**DRAIN, "lastAppliedDrain": "drain-c2"}), "updating", False),
    "to be uncordoned": (node("w1", config={**MOVING, "desiredDrain": "uncordon-c2"}), "updating", False),
    "a full disk": (node("w1", DiskPressure=True), "DiskPressure", False),
    "no route": (node("w1", NetworkUnavailable=True), "NetworkUnavailable", False),
    "cordoned": (node("w1", cordoned=True), "cordoned", True),
    "still working": (node("w1", config={"state": "Working"}), "not done with its config", False),
    "of no pool": (node("w1", Ready=False, labels=WINDOWS), None, False),
}


@pytest.mark.parametrize(("given", "why", "in_update"), HOLDERS.values(), ids=HOLDERS)
def test_what_holds_a_pool_up(given, why, in_update):
    facts = facts_of([given, pool()])
    assert (holders(facts, pool()).get("w1"), "w1" in operators.nodes_in_update(facts)) == (why, in_update)


def test_the_steps_of_the_node_ahead_are_those_of_the_pool():
    ahead = node("w2", cordoned=True, config={**DRAIN, "lastAppliedDrain": "drain-c2"})
    facts = facts_of([node("w1"), ahead, node("w3", config=MOVING), node("w4", Ready=False), pool(config="c2")])
    assert pool_steps(facts, pool(config="c2"))[1:] == [
        *(
            f"w2, on its way to c2: it {step}"
            for step in ("began its update", "was cordoned for its update", "was drained")
        ),
        "w3, on its way to c2: it began its update",
    ]
