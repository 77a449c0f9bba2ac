"""One worker joining a real OKD 4.12 cluster, from the public recording vrutkovs/resourcewatch-3nodes."""

import gzip
import json
import os
from pathlib import Path

import pytest
from pytest import approx

from plugins.module_utils._model.objects import key_of
from tests.support.pod_network import PodNetwork
from tests.support.world import World

RECORDING = Path(os.environ.get("NODEGATE_OKD_RECORDING") or "absent")
NODE = "worker-a.lab.example.test"

pytestmark = pytest.mark.skipif(not RECORDING.is_file(), reason="NODEGATE_OKD_RECORDING names no recording")


@pytest.fixture
def world():
    world = World()
    world.store.clear()
    world.failing["machineconfigpools"] = world.failing["leases"] = 404  # the recording has neither
    world.answering.add(NODE)
    PodNetwork(world, daemonsets=()).may_ask = False  # a recording answers no question
    with gzip.open(RECORDING) as lines:
        for record in map(json.loads, lines):
            kind, obj = record["object"]["kind"].lower() + "s", record["object"]
            if record["type"] == "DELETED":
                world.at(record["t"], world.delete, kind, key_of(obj))
            else:
                world.at(record["t"], world.put, kind, obj)
    return world


def test_it_passes_and_not_before_237_seconds_and_the_window(world):
    result = world.run(nodes=NODE)
    milestones = result["nodes"][NODE]["milestones"]
    assert result["passed"]
    assert [milestones["ready"], milestones["usable"], milestones["passed"]] == approx([51, 237, 267], abs=0.1)


@pytest.mark.parametrize("timeout", [20, 100, 200])
def test_its_many_warnings_are_never_taken_for_causes(world, timeout):
    found = {finding["code"] for finding in world.run(nodes=NODE, timeout=timeout)["findings"]}
    assert "pod-not-ready" in found
    assert not found & {"pod-mount-failing", "pod-sandbox-failing", "pod-crash-looping", "pod-missing"}
