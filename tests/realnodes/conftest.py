"""All tests of this folder share one cluster, one after another. Each leaves it as healthy as it found it."""

import pytest

from tests.collection import CHECKOUT
from tests.integration.conftest import Gate, ansible  # noqa: F401
from tests.lab.real import RealLab, machine, unavailable
from tests.lab.real.vxlan import Vxlan


@pytest.fixture(scope="session")
def overlay():
    return Vxlan


@pytest.fixture(scope="session")
def lab(overlay):
    """Has the healthy nodes `old`, which runs the cluster's DNS, and `new`."""
    if reason := unavailable():
        pytest.skip(reason)
    before = machine.shared_state()
    with RealLab(overlay) as lab:
        lab.machine_before = before
        for path in sorted((CHECKOUT / "rbac").glob("*.yml")):
            lab.apply(path)
        for role in ("gate", "audit"):
            setattr(lab, f"{role}_token", lab.user(role, cluster_role=f"nodegate-{role}"))
        lab.members("old")
        lab.members("new")
        yield lab


@pytest.fixture
def old(lab):
    return lab.nodes["old"]


@pytest.fixture
def new(lab):
    return lab.nodes["new"]


@pytest.fixture(autouse=True)
def _remove_further_hosts(lab):
    before = set(lab.nodes)
    yield
    for name in set(lab.nodes) - before:
        lab.nodes[name].remove()


@pytest.fixture
def gate(lab, ansible):  # noqa: F811
    return Gate(lab, ansible)
