"""Which trouble of an operator stops a scaleup before it starts."""

import pytest

from plugins.module_utils._checks.cluster.preflight import softened
from plugins.module_utils._engine.inspection import Inspection
from plugins.module_utils._model.finding import Finding
from plugins.module_utils._model.plan import NEW_NODE
from plugins.module_utils._state.timeline import Timeline
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.world import World, plan

MASTER = {"node-role.kubernetes.io/master": ""}
CHECK_SOURCE = (True, 'Deployment "/openshift-network-diagnostics/network-check-source" is waiting for other operators')


def without_workers(world):
    master = make.node("m0")
    master["metadata"]["labels"] = {"kubernetes.io/os": "linux", **MASTER}
    world.put("nodes", master)


def with_a_dead_worker(world):
    Host(world, "w0", member=True)
    world.put("nodes", make.node("dead", Ready="Unknown"))


@pytest.mark.parametrize(
    ("stage", "progressing", "since", "severity"),
    [
        (without_workers, CHECK_SOURCE, -9000, "warning"),
        (lambda world: Host(world, member=True), CHECK_SOURCE, -9000, "error"),
        (lambda world: Host(world, member=True), CHECK_SOURCE, -60, "warning"),
        (without_workers, (True, "something else"), -9000, "error"),
        (with_a_dead_worker, make.awaiting(make.SDN), -9000, "warning"),
    ],
)
def test_a_progressing_operator(stage, progressing, since, severity):
    world = World()
    stage(world)
    world.put("clusteroperators", make.operator(related=(make.SDN, make.MULTUS), Progressing=progressing))
    look = Inspection(world, plan(nodes="new"), Timeline())
    look.run()
    finding = Finding("", code="operator-progressing", topic="network", since=make.stamp(since))
    assert softened(look.case(NEW_NODE), finding).severity == severity
