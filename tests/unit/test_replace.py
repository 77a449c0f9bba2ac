"""nodegate_replace: which Nodes the preflight hands over, and when one is really deleted."""

import json

import pytest
import yaml

from plugins.module_utils._checks.cluster import names
from plugins.module_utils._engine.deletion import PURPOSE
from plugins.module_utils._jobs import dead_node_delete
from plugins.module_utils._jobs.context import Job
from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._model.messages import Replied
from plugins.module_utils._model.plan import NEW_NODE, Plan, Target
from plugins.module_utils._rulebook.diagnose import find
from plugins.module_utils._rules.case import Case, RunState
from plugins.module_utils._rules.registry import On
from tests.support import objects as make
from tests.support.judging import facts_of
from tests.support.world import World, with_defaults

MASTER = {"node-role.kubernetes.io/master": ""}
OWN_HOST = Target(boot_id="boot-1")


@pytest.mark.parametrize(
    ("node", "silent_for", "plan", "said", "listed"),
    [
        ({"Ready": "Unknown"}, 900, {"replace": False}, "w1 is dead: it has been silent for 15m", "dead"),
        ({"Ready": "Unknown"}, 900, {"replace": True}, "", "dead"),
        ({"Ready": "Unknown"}, 900, {}, "", ""),  # without openshift-ansible, the host takes the Node over
        ({"Ready": False}, 70, {"replace": False}, "silent for 1m10s, and counts as dead", "dead"),
        ({"Ready": False}, 70, {}, "node-dead", "dead"),
        ({"Ready": False}, 70, {"replace": True}, "", "dead"),
        ({"Ready": False}, 5, {"replace": True}, "node-already-live", ""),
        ({}, 900, {"replace": True}, "node-already-live", ""),
        ({"Ready": "Unknown", "labels": MASTER}, 900, {"replace": True}, "control plane, and is never deleted", ""),
        ({"Ready": "Unknown"}, 900, {"replace": False, "resume": True}, "node-dead", "dead"),
        # The Node is the host's own:
        ({"Ready": "Unknown"}, 70, {"replace": False, "resume": True, "nodes": {"w1": OWN_HOST}}, "", "joined"),
        ({"Ready": "Unknown"}, 900, {"replace": False, "resume": True, "nodes": {"w1": OWN_HOST}}, "", ""),
        ({"Ready": "Unknown"}, 70, {"replace": True, "resume": True, "nodes": {"w1": OWN_HOST}}, "", "dead"),
        ({}, 5, {"replace": True, "resume": True, "nodes": {"w1": OWN_HOST}}, "", "joined"),
    ],
)
def test_what_the_preflight_makes_of_a_node_of_the_hosts_name(node, silent_for, plan, said, listed):
    facts = facts_of([make.node("w1", **node), make.lease("w1", -silent_for)])
    case = Case(facts, Plan(**plan), NEW_NODE, run=RunState(new_names=["w1"]))
    lines = [f"{each.code}: {each.sentence}" for each in find(case, On.PREFLIGHT)]
    assert [said in line for line in lines] == [True] * bool(said), lines
    assert (names.joined(case), names.dead(case)) == (["w1"] * (listed == "joined"), ["w1"] * (listed == "dead"))


class Cluster(World):
    """It has the Node w1, and answers as an API server does to the three requests of a deletion."""

    def __init__(self, silent_for=900, clock_error=0, **node):
        super().__init__(clock_error=clock_error)
        self.handlers[PURPOSE] = self._answer
        self.deleted_at, self.before_deleting, self.loses_reply, self._versions = None, lambda: None, False, 0
        self.set_node(**{"Ready": "Unknown", **node})
        self.put("leases", make.lease("w1", -silent_for))

    def set_node(self, finalizers=(), **node):
        self._versions += 1
        found = make.node("w1", -9000, **node)
        found["metadata"].update(uid="u1", resourceVersion=str(self._versions), finalizers=list(finalizers))
        self.put("nodes", found)

    def replace(self, folder, check_mode=False):
        params = with_defaults("dead_node_delete", report_dir=str(folder))
        job = Job("dead_node_delete", params, {}, check_mode, self.said.append)
        job.open_folder()
        self._play(0)
        return dead_node_delete.delete(job, self, "w1")

    def _answer(self, request):
        kind = "delete" if request.method == "DELETE" else request.path.rpartition("/")[2]
        if (status := self._status(kind)) is not None:
            return Replied(request, ApiError(status, f"HTTP {status}"))
        if kind != "delete":
            return Replied(request, None, json.dumps({"items": list(self.store[kind].values())}).encode())
        self.before_deleting()
        metadata = self.store["nodes"]["w1"]["metadata"]
        if request.body["preconditions"] != {key: metadata[key] for key in ("uid", "resourceVersion")}:
            return Replied(request, ApiError(409, "Precondition failed"))
        self.deleted_at, metadata["deletionTimestamp"] = self.time, make.stamp(self.time)
        if not metadata["finalizers"]:
            self.delete("nodes", "w1")
        return Replied(request, ApiError(0, "connection reset") if self.loses_reply else None, b"{}")


def test_a_dead_node_is_deleted_with_a_copy_in_the_report(tmp_path):
    cluster = Cluster()
    result = cluster.replace(tmp_path)
    (copy,) = tmp_path.glob("*/deleted/w1.yaml")
    assert (result.changed, result.failed, result.msg) == (True, False, f"deleted the dead Node w1; its copy is {copy}")
    assert (yaml.safe_load(copy.read_text())["metadata"]["uid"], cluster.store["nodes"]) == ("u1", {})
    assert json.loads((copy.parents[1] / "report.json").read_text())["copy"] == "deleted/w1.yaml"


@pytest.mark.parametrize("controllers_clock", [0, 3600, -3600])
def test_a_node_that_has_just_stopped_is_deleted_after_five_minutes_of_silence(tmp_path, controllers_clock):
    cluster = Cluster(silent_for=70, clock_error=controllers_clock, Ready=False)
    assert (cluster.replace(tmp_path).changed, 230 <= cluster.deleted_at < 233) == (True, True)
    assert "is deleted once it has been silent for 5m" in cluster.said[0]


def wakes_up(cluster):
    cluster.at(100, cluster.put, "leases", make.lease("w1", 100))


def renews_on_a_clock_that_is_behind(cluster):
    cluster.every(10, lambda: cluster.put("leases", make.lease("w1", cluster.time - 890)), start=10)


def reports_ready_at_the_last_moment(cluster):
    cluster.before_deleting = cluster.set_node


@pytest.mark.parametrize(
    ("given", "then", "why"),
    [
        ({"Ready": True}, None, "it is alive"),
        ({"Ready": False, "silent_for": 5}, None, "it is alive"),
        ({"silent_for": 70}, wakes_up, "it is alive"),
        ({"Ready": False}, renews_on_a_clock_that_is_behind, "it is alive"),
        ({}, reports_ready_at_the_last_moment, "it is alive"),
        ({"labels": MASTER}, None, "it belongs to the control plane"),
        ({}, lambda cluster: cluster.fail("leases", 403, 0), "HTTP 403"),
        ({}, lambda cluster: cluster.fail("leases", 404, 0), "after 6m, the API server fails: HTTP 404"),
        ({}, lambda cluster: cluster.fail("nodes", 500, 0), "after 6m, the API server fails: HTTP 500"),
        ({}, lambda cluster: cluster.fail("delete", 403, 0), "HTTP 403"),
    ],
)
def test_what_is_never_deleted(tmp_path, given, then, why):
    cluster = Cluster(**given)
    if then:
        then(cluster)
    result = cluster.replace(tmp_path)
    assert (result.failed, result.changed, cluster.deleted_at) == (True, False, None)
    assert result.msg == f"the Node w1 is not replaced: {why}"


def test_nothing_is_deleted_without_its_copy(tmp_path):
    cluster = Cluster()
    cluster.at(0, lambda: (next(tmp_path.iterdir()) / "deleted").touch())  # in the way of the copy's folder
    assert ("no copy of it can be written" in cluster.replace(tmp_path).msg, cluster.deleted_at) == (True, None)


def test_check_mode_deletes_nothing(tmp_path):
    cluster = Cluster()
    result = cluster.replace(tmp_path, check_mode=True)
    assert (result.changed, result.msg, cluster.deleted_at) == (True, "the dead Node w1 would be deleted", None)


def test_an_outage_and_a_lost_reply_are_ridden_out(tmp_path):
    cluster = Cluster()
    cluster.fail("*", 503, 0, 30)
    cluster.loses_reply = True
    result = cluster.replace(tmp_path)
    assert (result.changed, result.failed, 30 <= cluster.deleted_at < 33) == (True, False, True)


def test_a_finalizer_that_holds_the_node_is_named(tmp_path):
    result = Cluster(finalizers=["example.com/keep"]).replace(tmp_path)
    assert (result.changed, result.failed, "the finalizers example.com/keep" in result.msg) == (True, True, True)
