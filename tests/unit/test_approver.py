"""When a valid CSR is approved, and what the record says."""

import json

import pytest

from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._model.messages import Replied, Server
from tests.support import objects as make
from tests.support.hosts import CSRS, Host
from tests.support.world import World


class Cluster(World):
    """w1 has filed one CSR. `replies` are the errors of the first approvals, and `sent` has each with its time."""

    def __init__(self, kind="client", replies=(), filed_at=0):
        super().__init__()
        self.sent, self._replies, self._apply = [], list(replies), self.handlers["approval"]
        self.handlers["approval"] = self._answer
        if kind == "serving":
            self.put("nodes", make.node("w1"))
        self.csr = make.csr("w1", kind, "a")
        self.at(filed_at, self.put, CSRS, self.csr)

    def _answer(self, request):
        self.sent.append((self.time, request))
        reply = self._replies.pop(0) if self._replies else self._apply
        return Replied(request, reply) if isinstance(reply, ApiError) else reply(request)

    @property
    def times(self):
        return [round(at, 1) for at, _ in self.sent]

    @property
    def record(self):
        return [(line["decision"], line["reason"]) for line in map(json.loads, self.timeline) if line["type"] == "csr"]

    def approve(self, timeout=30, **options):
        return self.run("csr_approve", **{"nodes": "w1", "timeout": timeout, **options})


UNDER_WAY, APPROVED = ("pending", "its approval is under way"), ("approved", "the newest valid client CSR of this node")


def test_an_approval_sends_back_what_was_judged_and_is_on_the_record_first():
    cluster = Cluster()
    cluster.csr["metadata"].update(resourceVersion="7")
    cluster.csr["status"] = {"conditions": [{"type": "Seen", "status": "True"}]}
    assert cluster.approve()["changed"]
    ((_, request),) = cluster.sent
    assert (request.method, request.path) == (
        "PUT",
        "/apis/certificates.k8s.io/v1/certificatesigningrequests/a/approval",
    )
    assert (request.body["metadata"], request.body["spec"]) == (cluster.csr["metadata"], cluster.csr["spec"])
    assert [each["type"] for each in request.body["status"]["conditions"]] == ["Seen", "Approved"]
    assert cluster.record == [UNDER_WAY, APPROVED]


@pytest.mark.parametrize(
    ("kind", "unseen", "approved_at"),
    [
        *((kind, unseen, 20) for kind in ("client", "serving") for unseen in ("nodes", "leases")),
        *(("serving", unseen, 20) for unseen in ("services", "endpoints")),
        *(("client", unseen, 5) for unseen in ("services", "endpoints")),
    ],
)
def test_nothing_is_approved_while_a_list_that_a_refusal_reads_is_unseen(kind, unseen, approved_at):
    cluster = Cluster(kind, filed_at=5)
    cluster.fail(unseen, 503, 2 if unseen == "nodes" else 0, 20)
    cluster.approve()
    assert cluster.times == [approved_at]
    assert cluster.record[0][1].startswith(f"it cannot be judged without {unseen}") == (approved_at == 20)


def test_no_approval_is_tried_again_while_the_csrs_are_unseen():
    cluster = Cluster(replies=[ApiError(429, "slow down", retry_after=5)])
    cluster.fail(CSRS, 503, 2, 20)
    cluster.approve()
    assert cluster.times == [0, 20]


def test_a_serving_csr_waits_for_the_api_servers_own_names():
    cluster = Cluster("serving")
    cluster.wait(0)  # takes away the message that tells them
    cluster.at(20, cluster.tell, Server(make.EPOCH, frozenset({"api.lab.test"})))
    cluster.approve()
    assert cluster.times == [20]


@pytest.mark.parametrize(("status", "ended_by"), [(403, "error"), (401, "timeout"), (404, "timeout")])
def test_a_forbidden_list_that_a_refusal_reads_ends_the_run(status, ended_by):
    cluster = Cluster("serving")
    cluster.fail("endpoints", status, 0)
    result = cluster.approve(timeout=70)
    assert (result["ended_by"], cluster.sent) == (ended_by, [])
    assert result["csrs"][0]["reason"].startswith("it cannot be judged without endpoints")


def test_a_list_that_is_forbidden_only_just_after_an_outage_is_waited_for():
    cluster = Cluster("serving")
    cluster.fail("*", 503, 0, 5)
    cluster.fail("endpoints", 403, 0, 20)
    cluster.approve()
    assert cluster.times == [20]


def test_the_pause_between_tries_doubles_up_to_five_seconds():
    cluster = Cluster(replies=[ApiError(500, "busy")] * 7)
    cluster.approve()
    assert cluster.times == [0, 0.2, 0.6, 1.4, 3, 6.2, 11.2, 16.2]
    assert cluster.record == [UNDER_WAY, ("pending", "approving it failed: busy"), APPROVED]


def test_a_retry_is_sent_in_a_turn_that_falls_exactly_on_its_time():
    cluster = Cluster(replies=[ApiError(429, "slow down", retry_after=4)])
    cluster.now = lambda: float(int(cluster.time))  # a clock of whole seconds
    cluster.approve()
    assert [int(at) for at in cluster.times] == [0, 4]


def test_a_forbidden_approval_ends_the_run_at_once():
    result = Cluster(replies=[ApiError(403, "no")]).approve()
    assert (result["ended_by"], result["csrs"][0]["reason"]) == ("error", "approving it failed: no")


def test_an_approval_that_is_forbidden_after_one_that_worked_is_tried_again():
    cluster = Cluster()
    cluster._replies += [cluster._apply, ApiError(403, "restarting")]
    cluster.at(5, cluster.put, CSRS, make.csr("w2"))
    cluster.approve(nodes="w1,w2")
    assert cluster.approved == ["a", "csr-client-w2"]


def test_one_request_is_out_at_a_time():
    cluster = Cluster(replies=[lambda request: None])
    cluster.at(5, cluster.put, CSRS, {**cluster.csr, "metadata": make.meta("a", uid="another")})
    cluster.approve()
    assert (cluster.times, cluster.record) == ([0], [UNDER_WAY])


def test_an_approval_counts_before_the_watch_shows_it():
    cluster = Cluster(replies=[lambda request: Replied(request, None)])
    assert cluster.approve()["changed"]
    assert (cluster.times, cluster.record) == ([0], [UNDER_WAY, APPROVED])


def test_an_approval_counts_though_its_csr_is_deleted_at_once():
    def approve_and_delete(request):
        cluster.delete(CSRS, "a")
        return Replied(request, None)

    cluster = Cluster(replies=[approve_and_delete])
    assert cluster.approve()["changed"]


@pytest.mark.parametrize(("by_us", "decision"), [(True, "approved"), (False, "already-approved")])
def test_after_a_lost_reply_the_csr_tells_whose_approval_it_has(by_us, decision):
    def lose_the_reply(request):
        cluster.put(CSRS, request.body if by_us else make.csr("w1", name="a", state="Approved"))
        return Replied(request, ApiError(0, "no answer"))

    cluster = Cluster(replies=[lose_the_reply])
    result = cluster.approve()
    assert (result["changed"], result["csrs"][0]["decision"], cluster.times) == (by_us, decision, [0])


@pytest.mark.parametrize(("user", "times", "decision"), [(None, [0, 5], "approved"), ("mallory", [0], "refused")])
def test_another_csr_under_an_approved_ones_name_is_judged_afresh(user, times, decision):
    cluster, another = Cluster(), make.csr("w1", name="a", user=user)
    another["metadata"]["uid"] = "another"
    cluster.at(5, cluster.put, CSRS, another)
    assert (cluster.approve()["csrs"][0]["decision"], cluster.times) == (decision, times)


def test_nothing_is_approved_for_a_node_that_was_given_up_on():
    cluster = Cluster(filed_at=15)
    result = cluster.approve(timeout=10, observe_after=20)
    assert (cluster.sent, result["csrs"][0]["reason"]) == ([], "it is valid, and the gate had given up on the node")


def test_a_node_does_not_pass_while_its_serving_csr_waits_for_this_run():
    world = World()
    Host(world, member=True)
    world.put(CSRS, make.csr("w1", "serving"))
    world.fail("approve", 500, 0, 20)
    result = world.run("csr_approve", nodes="w1", timeout=40, stable_for=0)
    assert result["passed"]
    assert result["elapsed"] >= 20


@pytest.mark.parametrize(("mended_at", "decision"), [(10, "approved"), (1000, "pending")])
@pytest.mark.parametrize("slow", ["approve", "services"])
def test_with_serving_skipped_the_run_still_waits_a_little_for_its_own_approval(slow, mended_at, decision):
    cluster = Cluster("serving")
    cluster.fail(slow, 500, 0, mended_at)
    result = cluster.approve(timeout=600, stable_for=0, skip_checks=["serving"])
    assert (result["passed"], result["csrs"][0]["decision"]) == (True, decision)
    assert result["elapsed"] < 30
