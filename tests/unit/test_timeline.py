"""A kill can come at any moment, so the timeline is read from the disk at each moment when the gate acts."""

import json

import pytest

from plugins.module_utils._engine.announcer import Announcer
from plugins.module_utils._engine.loop import Gate
from plugins.module_utils._state.timeline import Timeline
from tests.support.hosts import Host
from tests.support.world import World, plan


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("follow", {"type": "signal", "node": "w1", "signal": "enter"}),
        ("approval", {"type": "csr", "kind": "client", "reason": "its approval is under way"}),
        ("kubelet", {"type": "check", "check": "registered", "holds": True}),
    ],
)
def test_what_leads_to_a_request_is_on_the_disk_before_it(tmp_path, request_, expected):
    world, path, on_disk = World(), tmp_path / "timeline.jsonl", []
    Host(world)
    send = world.follow if request_ == "follow" else world.handlers[request_]

    def read_and_send(*args, **kwargs):
        on_disk.append([json.loads(line) for line in path.read_text().splitlines()])
        return send(*args, **kwargs)

    if request_ == "follow":
        world.follow = read_and_send
    world.handlers[request_] = read_and_send
    with path.open("wb") as sink:
        world.gate = Gate(world, plan(nodes="w1"), Timeline(sink), Announcer())
        world.gate.run()
    assert world.gate.ended_by == "passed"
    assert any(expected.items() <= record.items() for record in on_disk[0])


def test_all_is_on_the_disk_whenever_the_gate_waits(tmp_path):
    world, path, sizes = World(), tmp_path / "timeline.jsonl", []
    Host(world)
    wait = world.wait

    def measure_and_wait(*args):
        before = path.stat().st_size
        world.gate.timeline.flush()
        sizes.append((before, path.stat().st_size))
        return wait(*args)

    world.wait = measure_and_wait
    with path.open("wb") as sink:
        world.gate = Gate(world, plan(nodes="w1"), Timeline(sink), Announcer())
        world.gate.run()
        assert json.loads(path.read_text().splitlines()[-1])["type"] == "end"
    assert len(set(sizes)) > 3
    assert [pair for pair in sizes if pair[0] != pair[1]] == []
