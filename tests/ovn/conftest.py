"""The cluster of tests/realnodes, with real OVN and Open vSwitch as its pod network. `make ovn` runs these tests."""

import pytest

from tests.lab.real.ovn import Ovn
from tests.realnodes.conftest import ansible, gate, lab, new, old  # noqa: F401


@pytest.fixture(scope="session")
def overlay():
    if reason := Ovn.unavailable():
        pytest.skip(reason)
    return Ovn
