"""Through a relay in front of the API server. In each case the verdict stays right."""

import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

import pytest

from plugins.module_utils._sources.live.api import IDLE_TIMEOUT
from tests.lab import faults, processes
from tests.lab.api import NODES
from tests.lab.host import Host
from tests.lab.pods import crash_loop
from tests.support.results import codes

from .helpers import GIVE_UP_AFTER, MTU

WINDOW_OPENS = '"signal":"hold"'


@pytest.fixture
def gate(gate, relay):
    gate.server = relay.url
    return gate


SURVIVABLE = {
    "three 503s": (faults.status(503), {"path": "/nodes", "times": 3}),
    "html error page": (faults.html_page(502), {"seconds": 1.5}),
    "html with 200": (faults.html_page(200), {"seconds": 1.5}),
    "watch cut in mid-line": (faults.cut_mid_line(), {"watch": True, "times": 20}),
    "every watch cut": (faults.cut_after(1), {"watch": True}),
    "410 in every watch": (faults.expire_watch(0.7), {"watch": True}),
    "watches refused": (faults.status(405), {"watch": True}),
    "lost reply to an approval": (faults.lose_reply(), {"method": "PUT"}),
    "approval fails twice": (faults.status(500), {"method": "PUT", "times": 2}),
    "clock an hour off": (faults.shift_date(-3600), {}),
    "clock that jumps to and fro": (faults.shift_date(-3600), {"path": "/(nodes|leases|pods)"}),
}


@pytest.mark.parametrize(("fault", "when"), SURVIVABLE.values(), ids=SURVIVABLE)
def test_the_good_node_passes_and_the_broken_one_fails(lab, gate, relay, fault, when):
    rule = relay.on(fault, **when)
    lab.join("good", pods_after=1, lease_seconds=8)
    lab.join("bad", pods={"sdn": crash_loop(MTU)}, lease_seconds=8)
    result = gate.without_ansible(nodes="good,bad", stable_for=2, stall_timeout=GIVE_UP_AFTER, bundle=False)
    assert rule.hits
    assert {name: node["ready"] for name, node in result["nodes"].items()} == {"good": True, "bad": False}, result[
        "msg"
    ]
    assert codes(result)[0] == "pod-crash-looping"
    assert [entry["decision"] for entry in result["csrs"]] == ["approved"] * 4


def test_a_crd_that_answers_404_for_a_while_is_not_taken_for_absent(lab, gate, relay):
    lab.member("w1")
    lab.network_operator.stop()
    lab.set_operator("network", degraded="broken")
    relay.on(faults.status(404), path="config.openshift.io", seconds=1)
    assert codes(gate.without_ansible(nodes="w1", stable_for=2, stall_timeout=5, bundle=False)) == ["operator-degraded"]


def test_retry_after_is_honoured(lab, gate, relay):
    lab.member("w1")
    asked = []
    relay.on(faults.before(lambda: asked.append(time.monotonic())), path=r"/v1/nodes\?")
    relay.on(faults.status(429, retry_after=2), path=r"/v1/nodes\?", times=1)
    assert gate.without_ansible(nodes="w1")["passed"]
    assert asked[1] - asked[0] >= 2


def test_an_expired_page_token_starts_the_list_again(lab, gate, relay):
    for name in ("w1", "w2", "w3"):
        lab.member(name)
    expired = relay.on(faults.status(410), path="/nodes.*continue=", times=2)
    relay.on(faults.small_pages(1))
    assert gate.without_ansible(nodes="w1,w2,w3")["passed"]
    assert expired.hits == 2


@pytest.mark.core
def test_the_api_server_is_killed_between_reading_a_csr_and_approving_it(lab, gate, relay):
    killed = relay.on(faults.before(lab.kill_apiserver), method="PUT", times=1)
    lab.join("w1")
    waiting = gate.waiting(nodes="w1", timeout=90)
    lab.until(lambda: killed.hits)
    gate.until_recorded('"state":"lost"')
    lab.start_apiserver()
    result = waiting.finish().result
    assert (result["passed"], result["changed"]) == (True, True), result["msg"]


def test_another_approver_gets_there_first(lab, gate, relay):
    def approve():
        (csr,) = lab.api.items(lab.csr_path)
        csr["status"] = {"conditions": [{"type": "Approved", "status": "True", "reason": "NodeCSRApprove"}]}
        lab.api.put(f"{lab.csr_path}/{csr['metadata']['name']}/approval", csr)

    relay.on(faults.before(approve), method="PUT", times=1)
    lab.join("w1")
    assert [entry["decision"] for entry in gate.without_ansible(nodes="w1")["csrs"]] == ["already-approved", "approved"]


@pytest.mark.parametrize("fault", [faults.hang(), faults.drip(0.5)], ids=["silent", "dripping"])
def test_a_server_that_never_finishes_an_answer_ends_within_the_budget(lab, gate, relay, fault):
    relay.on(fault)
    result = gate.without_ansible(nodes="w1", timeout=3)
    assert (result["ended_by"], codes(result), result["nodes"]["w1"]["ended_at"]) == ("timeout", ["api-unreachable"], 3)
    assert result["elapsed"] < IDLE_TIMEOUT  # It did not wait for the request to end.
    assert relay.url in result["msg"]


def test_with_the_api_server_gone_the_bundle_holds_the_last_state_seen(lab, gate, relay):
    lab.member("w1", pods={"sdn": crash_loop(MTU)})
    waiting = gate.waiting(nodes="w1", timeout=GIVE_UP_AFTER)
    gate.until_recorded('"check":"network","holds":false')
    lab.until(lambda: "openshift-sdn/pods?watch" in str(relay.log))
    relay.on(faults.status(503))
    relay.cut_watches()
    mark = lab.audit_mark()
    result = waiting.finish().result
    assert codes(result)[:2] == ["api-unreachable", "pod-crash-looping"]
    assert "CrashLoopBackOff" in Path(result["report"]["bundle"], "namespaces/openshift-sdn/core/pods.yaml").read_text()
    assert "/log?" not in str(relay.log) + str(lab.requests(mark))


@pytest.mark.parametrize("stable_for", [3, 60], ids=["at-the-window's-end", "by-its-deadline"])
def test_a_break_behind_silent_watches_is_noticed(lab, gate, relay, stable_for):
    host, broken = lab.member("w1"), threading.Event()
    # The list that would confirm a pass is held up, so that the break comes first on any machine.
    hold_up = faults.before(lambda: "/v1/nodes?watch" in str(relay.log) and broken.wait(60))
    relay.on(hold_up, path=r"/v1/nodes\?", watch=False)
    waiting = gate.waiting(nodes="w1", stable_for=stable_for, timeout=GIVE_UP_AFTER, bundle=False)
    gate.until_recorded(WINDOW_OPENS)
    lab.until(lambda: "/v1/nodes?watch" in str(relay.log))
    relay.silence()
    host.set_ready(False)
    relay.heal()
    broken.set()
    result = waiting.finish().result
    assert not result["passed"]
    lines = Path(result["report"]["path"], "timeline.jsonl").read_text().splitlines()
    # A stream is given up, or the window's end goes unconfirmed, or a fresh list shows the break.
    noticed = [each for each in map(json.loads, lines) if each.get("signal") in ("blind", "break")]
    assert noticed[0]["t"] < 30


def test_a_stale_replica_passes_nothing(lab, gate, relay):
    host = lab.member("w1")
    healthy = lab.api.get(NODES)
    host.set_ready(False)
    lab.until(lambda: lab.api.get(f"{NODES}/w1")["spec"].get("taints"))
    waiting = gate.waiting(nodes="w1", timeout=GIVE_UP_AFTER, bundle=False)
    waiting.wait_for_output("kubelet serving")
    relay.on(faults.expire_watch(), path="/nodes", watch=True)
    stale = relay.on(faults.stale(healthy), path=r"/v1/nodes\?", watch=False)
    relay.cut_watches()
    result = waiting.finish().result
    assert (result["passed"], bool(stale.hits), "stale server" in result["msg"]) == (False, True, True)


@pytest.mark.parametrize("disturbance", [Host.reboot, Host.reregister])
def test_a_reboot_or_a_new_registration_restarts_the_window(lab, gate, disturbance):
    host = lab.member("w1")
    gate.waiting(nodes="w1", stable_for=300, timeout=600)
    gate.until_recorded(WINDOW_OPENS)
    disturbance(host)
    lab.until(lambda: gate.timelines().count(WINDOW_OPENS) > 1, 60, "a second window")


@pytest.mark.core
@pytest.mark.parametrize(
    ("ending", "as_module"),
    [("SIGINT", False), ("SIGTERM", False), ("timeout", False), ("SIGTERM", True), ("timeout", True)],
)
def test_an_interrupted_run_leaves_its_timeline_and_no_process(lab, gate, ansible, relay, tmp_path, ending, as_module):
    keywords = {"timeout": 600} if ending == "timeout" else {}
    if as_module:
        (tmp_path / "python").write_text(f'#!/bin/sh\nexec {sys.executable} "$@"\n')
        (tmp_path / "python").chmod(0o755)
        keywords["vars"] = {"ansible_python_interpreter": tmp_path / "python"}
    running = gate.start(keywords=keywords, nodes="w1", timeout=600)
    lab.until(lambda: "certificatesigningrequests?watch" in str(relay.log), 60)
    _, worker, *_ = started = processes.descendants(running.process.pid)
    if ending == "SIGINT":
        os.killpg(running.process.pid, signal.SIGINT)
    elif ending == "SIGTERM":
        running.process.terminate()
    else:
        os.kill(worker, signal.SIGALRM)  # which is how Ansible ends a task at its `timeout`
    assert running.finish().rc != 0
    lab.until(lambda: not any(map(processes.is_running, started)), what="the end of all that could approve")
    (timeline,) = ansible.workdir.glob("nodegate-reports/*/timeline.jsonl")
    assert {"start", "signal"} <= {json.loads(line)["type"] for line in timeline.read_text().splitlines()}
