from collections import Counter

import pytest

from tests.support.simulation import simulate


@pytest.mark.parametrize("first_seed", [0, 100, 200])
def test_random_joins_keep_every_promise(first_seed):
    tally = Counter(outcome for seed in range(first_seed, first_seed + 100) for outcome in simulate(seed))
    assert min(tally["passed"], tally["timeout"], tally["stalled"]) >= 3, "the scenarios have become one-sided"
