"""A sample of the simulation in which every trouble occurs. `make simulate` runs far more."""

from collections import Counter

import pytest

from tests.support.simulation import TROUBLES, holds, proof, scenario_of, simulate

RUNS_FOR_EACH_TROUBLE = 3


def sample():
    lacking = Counter({trouble.__name__: RUNS_FOR_EACH_TROUBLE for trouble in TROUBLES})
    for seed in range(2000):
        troubles = Counter(scenario_of(seed).troubles)
        if troubles & lacking:
            yield seed
        if not (lacking := lacking - troubles):
            return
    raise AssertionError(f"these hardly ever occur: {list(lacking)}")


def test_random_joins_keep_every_promise():
    outcomes = Counter()
    for seed in sample():
        _, ended_by, breaches = simulate(seed)
        assert not breaches, f"python -m tests.support.simulation joins 1 --first {seed}"
        outcomes.update(ended_by)
    assert min(outcomes["passed"], outcomes["timeout"], outcomes["stalled"]) >= 3, "the scenarios are one-sided"


ONCE_WRONG = {
    "a refused serving CSR lies beside one that another approver overlooked": 4875,
    "a pool's count falls with a deleted Node and rises again": 8929,
}


@pytest.mark.parametrize("seed", ONCE_WRONG.values(), ids=ONCE_WRONG)
def test_rare_joins_keep_them_too(seed):
    assert simulate(seed)[2] == []


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 50, 90])
def test_random_faults_and_obstacles_keep_every_promise_of_a_pass(seed):
    assert proof.simulate(seed)[2] == [], f"python -m tests.support.simulation proof 1 --first {seed}"


@pytest.mark.parametrize("seed", [*range(5), 501])
def test_no_node_is_released_unless_it_passed(seed):
    assert holds.simulate(seed)[2] == [], f"python -m tests.support.simulation holds 1 --first {seed}"
