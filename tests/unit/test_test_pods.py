"""`test_pods`, on a fake clock."""

import json

import pytest

from plugins.module_utils._model.errors import InputError
from plugins.module_utils._model.messages import Replied
from plugins.module_utils._model.pods import node_of
from tests.collection import CHECKOUT
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.judging import affine_to
from tests.support.pod_network import refusal
from tests.support.results import codes
from tests.support.world import plan

from .test_holding import CRASHING, HELD, cluster, run


def manifest(name="smoke", metadata=(), **spec):
    spec = {"containers": [{"name": "main", "image": "registry.test/smoke:1"}], **spec}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, **dict(metadata)}, "spec": spec}


def status(phase, *states, **more):
    return {"phase": phase, "containerStatuses": [{"name": f"c{n}", "state": s} for n, s in enumerate(states)], **more}


def ended(code, **more):
    return {"terminated": {"exitCode": code, "reason": "Error" if code else "Completed", **more}}


RUNNING, SUCCEEDED, FAILED = (
    status("Running", {"running": {}}),
    status("Succeeded", ended(0)),
    status("Failed", ended(3)),
)


class Pods:
    """Each runs for two seconds, and then has the status that `outcome` gives."""

    def __init__(self, world):
        self.world, self.made, self.started = world, {}, []
        self.outcome, self.admit, self.log = lambda pod: SUCCEEDED, lambda obj: None, "starting\nno GPU was found\n"
        world.handlers["test_pods"] = self._answer

    def _answer(self, request):
        path, found = request.path, {}
        if request.method == "POST":
            if error := self.admit(request.body):
                return Replied(request, error)
            if not request.query:
                self.made[f"{path}/{request.body['metadata']['name']}"] = (self.world.time, request.body)
                self.started += [(self.world.time, request.body)] * (request.body["kind"] == "Pod")
        elif path.endswith("/log"):
            return Replied(request, None, self.log.encode())
        elif path.endswith("/events"):
            found = {"items": [make.event("shop/pod", "FailedMount", "MountVolume.SetUp failed for volume data")]}
        elif request.method == "DELETE":
            self.made.pop(path, None)
        elif not request.query:
            if path not in self.made:
                return Replied(request, refusal(404, "not found"))
            since, pod = self.made[path]
            found = {"status": RUNNING if self.world.time < since + 2 else self.outcome(pod)}
        return Replied(request, None, json.dumps(found).encode())


def joining(**options):
    world, api, _ = cluster()
    return world, api, Host(world, **options), Pods(world)


def test_each_runs_once_in_turn_when_the_node_is_well_and_nothing_is_left():
    world, api, _, pods = joining()
    own = {"namespace": "shop", "labels": {"app": "cart"}}
    second = manifest("second", own, restartPolicy="OnFailure", affinity=affine_to("gpu", "yes"))
    result = run(world, test_pods=[manifest(), second], timeout=300)
    assert (result["passed"], result["nodes"]["w1"]["checks"]["test_pods"], pods.made) == (True, True, {})
    (first_at, first), (second_at, second) = pods.started
    assert 8 < first_at < second_at - 2 and api.opened["w1"][0] > second_at + 12
    assert [node_of(first), node_of(second), second["metadata"]["labels"]["app"]] == ["w1", "w1", "cart"]
    assert '"gpu"' in json.dumps(second["spec"]["affinity"]) and second["spec"]["restartPolicy"] == "Never"
    assert second["spec"]["tolerations"] == [{"operator": "Exists"}] and second["spec"]["activeDeadlineSeconds"] < 310


NOT_SCHEDULED = [
    {"type": "PodScheduled", "status": "False", "message": "1 Insufficient nvidia.com/gpu. preemption: no"}
]
PULLING = {"waiting": {"reason": "ErrImagePull", "message": "not found"}}
FAILURES = {
    "failed with exit code 3: starting | no GPU was found": FAILED,
    "failed in c1 with exit code 1: starting | no GPU was found": status("Running", {"running": {}}, ended(1)),
    "failed with exit code 137 (OOMKilled): starting": status("Failed", ended(137, reason="OOMKilled")),
    "failed: Pod was rejected": status("Failed", message="Pod was rejected"),
    "has not ended: starting | no GPU was found": RUNNING,
    "has not started: MountVolume.SetUp failed": status("Pending", {"waiting": {"reason": "ContainerCreating"}}),
    "cannot start: ErrImagePull: not found": status("Pending", PULLING),
    "cannot be scheduled there: 1 Insufficient nvidia.com/gpu.;": status("Pending", conditions=NOT_SCHEDULED),
}


@pytest.mark.parametrize(("words", "outcome"), FAILURES.items(), ids=FAILURES)
def test_a_failure_is_quoted_and_the_node_stays_held(words, outcome):
    world, api, _, pods = joining()
    pods.outcome = lambda pod: outcome
    result = run(world, test_pods=[manifest()], stall_timeout=30)
    assert result["msg"].startswith("w1: test-pod-failed: the test pod smoke "), result["msg"]
    assert words in result["msg"] and (api.holds("w1"), api.opened, pods.made) == (HELD, {}, {})


def test_a_sidecar_that_is_stopped_fails_nothing():
    world, _, _, pods = joining()
    stopping = status("Running", ended(0), initContainerStatuses=[{"name": "proxy", "state": ended(143)}])
    pods.outcome = lambda pod: stopping if world.time < 15 else SUCCEEDED
    assert run(world, test_pods=[manifest()])["passed"] and len(pods.started) == 1


def test_no_secret_of_the_manifest_or_the_log_is_shown_or_kept():
    world, api, _, pods = joining()
    pods.outcome, pods.log = lambda pod: FAILED, "cannot reach postgres://shop:hunter2hunter2@db/shop\n"
    secret = manifest(containers=[{"name": "main", "image": "i", "env": [{"name": "PIN", "value": "hunter2hunter2"}]}])
    result = run(world, test_pods=[secret], stall_timeout=20)
    assert "cannot reach postgres" in result["msg"]
    assert "hunter2" not in str([result, world.timeline, world.said, api.events, api.node("w1")])


@pytest.mark.parametrize("trouble", ["fails", "is removed"])
def test_one_that_did_not_succeed_is_tried_again(trouble):
    world, _, _, pods = joining()
    if trouble == "fails":
        pods.outcome = lambda pod: FAILED if world.time < 20 else SUCCEEDED
    else:
        world.at(9.5, pods.made.clear)
    assert run(world, test_pods=[manifest(metadata={"namespace": "shop"})])["passed"] and len(pods.started) > 1


def test_fail_fast_gives_up_on_one_that_keeps_failing():
    world, _, _, pods = joining()
    pods.outcome = lambda pod: FAILED
    assert codes(run(world, test_pods=[manifest()], fail_fast=True, stall_timeout=600)) == ["test-pod-failed"]
    assert world.time < 100


@pytest.mark.parametrize("reboots_at", [9, 15], ids=["while it runs", "after it succeeded"])
def test_a_reboot_voids_the_proof(reboots_at):
    world, _, host, pods = joining()
    world.at(reboots_at, host.reboot, 0.1, 1, 2)
    assert (run(world, test_pods=[manifest()])["passed"], len(pods.started), pods.made) == (True, 2, {})


def test_none_runs_on_a_node_that_has_another_fault():
    world, _, host, pods = joining(pods_after=None)
    world.at(6, host.set_pod, make.MULTUS)
    world.at(6, host.set_pod, make.SDN, CRASHING)
    assert (codes(run(world, test_pods=[manifest()])), pods.started) == (["pod-crash-looping"], [])


def test_what_the_cluster_refuses_is_refused_before_anything_is_approved_or_held():
    world, api, _, pods = joining()
    pods.admit = lambda obj: obj["kind"] == "Pod" and refusal(400, 'strict decoding error: unknown field "spec.comand"')
    with pytest.raises(InputError, match=r"the cluster refuses smoke: .*spec\.comand"):
        run(world, test_pods=[manifest()])
    assert (world.approved, api.requests, pods.made) == ([], [], {})


def test_an_api_server_that_cannot_try_them_out_ends_the_run_by_name():
    world, _, _, pods = joining()
    pods.admit = lambda obj: refusal(500, "etcdserver: mvcc: database space exceeded")
    result = run(world, test_pods=[manifest()])
    assert (codes(result), world.approved) == (["api-unreachable"], []) and "space exceeded" in result["msg"]


def test_the_right_to_remove_them_is_asked_for_first():
    world, api, _, pods = joining()
    api.denied = {"delete pods"}
    result = run(world, hold=False, test_pods=[manifest()], probe_namespace="mine")
    assert "missing permission to delete pods in mine" in result["msg"] and (world.approved, pods.started) == ([], [])


BAD = {
    "is no manifest": ["gpu.yml"],
    "is not valid YAML at line 2": ["kind: Pod\nspec: a: b"],
    "is no Pod": [{**manifest(), "kind": "Job"}],
    "has the unknown field containers": [{**manifest(), "containers": []}],
    "needs spec.containers": [manifest(containers=[{"name": "main"}])],
    "has a nodeName": [manifest(nodeName="w1")],
    "has the name of another": [manifest(), manifest()],
    "is not a valid name": [manifest("../x")],
    "has a namespace that": [manifest(metadata={"namespace": "a/b"})],
    "takes at most 20": [manifest(f"p{number}") for number in range(21)],
}


@pytest.mark.parametrize(("words", "given"), BAD.items(), ids=BAD)
def test_a_bad_manifest_is_refused_by_name(words, given):
    with pytest.raises(InputError, match=words):
        plan(nodes="w1", test_pods=given)


def test_files_are_read_as_people_save_them():
    texts = [path.read_text() for path in sorted((CHECKOUT / "examples/test_pods").glob("*.yml"))]
    as_one = "\ufeff" + "\n".join(texts).replace("\n", "\r\n") + "---\r\n"
    found = [plan(nodes="w1", test_pods=given).test_pods for given in (texts, as_one)]
    assert found[0] == found[1] and [each.name for each in found[0]] == ["gpu", "volume"]
    assert plan(nodes="w1", test_pods="[]").test_pods == ()
