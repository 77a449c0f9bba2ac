"""A single look has one chance, so a passing trouble of the API server must not become a node's."""

import pytest

from plugins.module_utils._engine.inspection import Inspection
from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._model.messages import Replied
from plugins.module_utils._state.timeline import Timeline
from tests.support.hosts import Host
from tests.support.world import World, plan


def look_at(world):
    look = Inspection(world, plan("readiness_info"), Timeline())
    look.run()
    return look


def test_a_refused_question_is_no_answer_of_the_kubelet_even_after_an_outage():
    world = World()
    Host(world, member=True)
    world.failing.update(probe=403, leases=503)
    world.fail("leases", 503, 0, 1)
    assert look_at(world).verdicts["w1"]["serving"].gap.code == "no-right-to-kubelets"


@pytest.mark.parametrize(("slow_answers", "unusable"), [(1, []), (2, ["w1"])])
def test_a_live_kubelet_is_asked_twice(slow_answers, unusable):
    world = World()
    Host(world, member=True)
    errors = [ApiError(0, "no answer in time", timed_out=True)] * slow_answers
    world.handlers["kubelet"] = lambda request: Replied(request, errors.pop() if errors else None)
    assert look_at(world).unusable == unusable
