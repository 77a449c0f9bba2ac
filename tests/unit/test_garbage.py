"""Seeded property tests: nothing that a cluster or a user can send makes a rule crash, or approve."""

import base64
import copy
import random
from contextlib import suppress

import pytest

from plugins.module_utils._jobs.options.values import LONGEST_DURATION, duration
from plugins.module_utils._model.csr_request import Csr
from plugins.module_utils._model.errors import InputError
from plugins.module_utils._rulebook.diagnose import find
from plugins.module_utils._rules.registry import On
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.judging import kind_of
from tests.support.world import World

from .test_verdicts import BLOCKED_DRAIN, FAILS, UNREGISTERED


def spoil(value, dice):
    """Drops fields, or makes them null or of another type. Every object keeps its name."""
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        roll = dice.random()
        if roll > 0.12 or key in ("metadata", "name", "namespace"):
            spoil(value[key], dice)
        elif roll < 0.04 and isinstance(value, dict):
            del value[key]
        else:
            value[key] = None if roll < 0.09 else dice.choice([[], {}, "", 7, [None], "0001-01-01T00:00:00Z"])
    return value


@pytest.mark.parametrize("seed", range(4))
def test_rules_take_objects_with_fields_missing_or_null(seed):
    dice, outcomes = random.Random(seed), set()
    states = [[], [], BLOCKED_DRAIN, *(row[0] for row in (*FAILS.values(), *UNREGISTERED.values()))]
    for _ in range(150):
        world = World()
        Host(world, member=True)
        for obj in dice.choice(states):
            if isinstance(obj, dict):
                world.put(kind_of(obj), obj)
        for kind, stored in world.store.items():
            if dice.random() < 0.5:
                world.put(kind, *(spoil(copy.deepcopy(obj), dice) for obj in stored.values()))
        result = world.run(nodes="w1", timeout=2, stable_for=0, operators="all")
        assert result["passed"] != bool(result["findings"])
        assert all(each.message for each in find(world.gate.case("w1"), On.AUDIT))
        assert world.gate.gaps == []
        outcomes.add(result["passed"])
    assert outcomes == {True, False}


def test_a_damaged_request_never_verifies_with_other_contents():
    dice, true = random.Random(1), make.csr("w1", "serving")
    lines = base64.b64decode(true["spec"]["request"]).splitlines(keepends=True)
    der, expected = base64.b64decode(b"".join(lines[1:-1])), Csr(true).contents
    for _ in range(1500):
        damaged = bytearray(der[: dice.choice([None, None, dice.randrange(1, len(der))])])
        damaged[dice.randrange(len(damaged))] ^= dice.randrange(1, 256)
        pem = dice.choice([lines[0] + base64.encodebytes(damaged) + lines[-1]] * 9 + [dice.randbytes(40)])
        contents = Csr(make.csr("w1", "serving", pem=pem)).contents
        assert contents is None or not contents.signed or contents == expected


def test_a_duration_is_in_range_or_refused():
    dice, accepted = random.Random(2), 0
    pieces = [*"0159.-+ ,:smhde\u0663\u00b2", "min", "inf", "nan", "9" * 400]
    for _ in range(5000):
        with suppress(InputError):
            assert 0 <= duration("timeout", "".join(dice.choices(pieces, k=dice.randint(0, 5)))) <= LONGEST_DURATION
            accepted += 1
    assert accepted > 100
