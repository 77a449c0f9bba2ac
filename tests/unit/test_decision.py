"""The one function that makes a pass."""

import pytest

from plugins.module_utils._model.decision import Usable, Waiting, decide, failing_checks
from plugins.module_utils._model.gaps import Gap
from plugins.module_utils._model.plan import Plan
from plugins.module_utils._model.verdict import HOLDS, Reason, fails, holds_with, not_applicable, unknown, unproven
from tests.support.hosts import Host
from tests.support.world import World


class Why(Reason):
    BROKEN = 1


FAILS, UNKNOWN, RUNNING = fails(Why.BROKEN, "broken"), unknown("unseen"), unknown("running", under_way=True)
GAP, PARTLY = unproven(Gap.NO_PEER), unproven(Gap.PROBE_OFF, in_part=True)

# The verdicts of the checks a, b and c; the decision; and the decision with require_proof, where that differs.
DECISIONS = {
    "nothing was judged": ([], Waiting((), ""), None),
    "all hold": ([HOLDS, holds_with("a notice")], Usable({}), None),
    "a feature is lacking": ([HOLDS, not_applicable("no pools")], Usable({}), None),
    "one fails": ([HOLDS, FAILS], Waiting(("b",), "b"), None),
    "one is unknown": ([HOLDS, UNKNOWN], Waiting((), "b"), None),
    "the first open one is awaited": ([UNKNOWN, FAILS, FAILS], Waiting(("b", "c"), "a"), None),
    "a trial is under way": ([HOLDS, RUNNING], Waiting((), ""), None),
    "and does not hide a later check": ([RUNNING, UNKNOWN], Waiting((), "b"), None),
    "one is not proven": ([HOLDS, GAP], Usable({"b": Gap.NO_PEER}), Waiting(("b",), "b")),
    "one is proven in part": ([PARTLY, HOLDS], Usable({"a": Gap.PROBE_OFF}), Waiting(("a",), "a")),
    "a gap excuses no other check": ([GAP, FAILS], Waiting(("b",), "b"), Waiting(("a", "b"), "a")),
}


@pytest.mark.parametrize(("verdicts", "usual", "strict"), DECISIONS.values(), ids=DECISIONS)
def test_decision(verdicts, usual, strict):
    for plan, expected in ((Plan(), usual), (Plan(require_proof=True), strict or usual)):
        decision = decide(dict(zip("abc", verdicts)), plan)
        assert (type(decision), decision) == (type(expected), expected)
        assert failing_checks(decision) == getattr(expected, "failing", ())


def test_each_gap_has_words_of_its_own_and_is_found_by_its_code():
    assert len(Gap.__members__) == len({gap.words for gap in Gap})
    assert [Gap.of(gap.code) for gap in Gap] == list(Gap)


def without_the_right_to_kubelets(start, end=float("inf")):
    world = World()
    host = Host(world, member=True)
    world.fail("probe", 403, start, end)
    return world, host


def test_a_right_that_is_lost_leaves_a_healthy_node_not_proven_after_another_whole_window():
    world, _ = without_the_right_to_kubelets(10)
    assert world.run(nodes="w1")["nodes"]["w1"]["unproven"]["serving"] == "no-right-to-kubelets"
    assert world.time >= 60


def test_a_kubelet_that_was_seen_silent_does_not_pass_when_the_right_is_lost():
    world, _ = without_the_right_to_kubelets(10)
    world.answering.clear()
    assert world.run(nodes="w1", timeout=90)["nodes"]["w1"]["reason_codes"] == {"serving": "no-answer"}


@pytest.mark.parametrize("answers", [True, False])
def test_a_refusal_is_tried_again_before_the_run_returns(answers):
    world, _ = without_the_right_to_kubelets(0, 4)
    if not answers:
        world.answering.clear()
    node = world.run(nodes="w1", timeout=60, stable_for=5)["nodes"]["w1"]
    assert (node["ready"], "serving" in node["unproven"]) == (answers, False)
