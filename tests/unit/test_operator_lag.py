"""The network operator takes a moment to notice that another node is well again, and that fails nobody."""

import pytest
from pytest import approx

from tests.support import objects as make
from tests.support.hosts import Host, set_operator
from tests.support.results import codes
from tests.support.world import World

COMPLAINT = make.awaiting(make.SDN)


def beside_a_broken_node(recovery=lambda other: other.set_pod(make.SDN)):
    """The window of w1 opens at once. Its neighbour's trouble ends after 10 seconds."""
    world = World()
    host, other = Host(world, "w1", member=True), Host(world, "w2", member=True)
    other.set_pod(make.SDN, make.container(state="ContainerCreating"))
    set_operator(world, Progressing=COMPLAINT)
    world.at(10, recovery, other)
    return world, host


@pytest.mark.parametrize("recovery", [lambda other: other.set_pod(make.SDN), Host.remove], ids=["mended", "deleted"])
@pytest.mark.parametrize("timeout", [5, 600])
def test_the_window_stays_open_while_the_operator_catches_up(recovery, timeout):
    world, _ = beside_a_broken_node(recovery)
    world.at(35, set_operator, world)
    result = world.run(nodes="w1", stable_for=60, timeout=timeout)
    assert (result["passed"], result["elapsed"], result["notices"]) == (True, approx(60, abs=1.2), [])


def test_an_operator_that_never_catches_up_fails_the_node():
    world, _ = beside_a_broken_node()
    result = world.run(nodes="w1", stable_for=60, timeout=5)
    assert (codes(result), result["elapsed"]) == (["operator-progressing"], approx(40, abs=1.2))


@pytest.mark.parametrize(
    ("name", "status"),
    [("network", {"Progressing": COMPLAINT, "Degraded": (True, "cannot apply")}), ("dns", {"Progressing": COMPLAINT})],
)
def test_any_other_complaint_closes_the_window_at_once(name, status):
    world, _ = beside_a_broken_node()
    world.at(15, set_operator, world, name, **status)
    result = world.run(nodes="w1", operators=["all"], stable_for=30, timeout=5)
    assert (result["passed"], result["elapsed"]) == (False, approx(15, abs=1.2))


def test_so_does_a_complaint_that_comes_back_with_no_node_to_explain_it():
    world, _ = beside_a_broken_node()
    world.at(12, set_operator, world)
    world.at(15, set_operator, world, Progressing=COMPLAINT)
    result = world.run(nodes="w1", stable_for=30, timeout=5)
    assert (result["passed"], result["elapsed"]) == (False, approx(15, abs=1.2))


def test_no_window_opens_on_a_complaint_that_no_node_explains():
    world, host = beside_a_broken_node()
    host.set_node(Ready=False)
    world.at(12, host.set_node, Ready=True)
    world.at(35, set_operator, world)
    assert world.run(nodes="w1", stable_for=30)["elapsed"] == approx(65, abs=1.2)
