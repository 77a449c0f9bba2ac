"""Holds and test pods, with real kubelets. LAB_REPEAT sets how often the two nodes join."""

import os

import pytest

from tests.lab.real import traffic_faults, workloads
from tests.support.holding import HOLD, as_holder, holds_of, nodes_of_pods, pods_waiting
from tests.support.results import codes

from .helpers import PATIENT


def users_pod(name, script):
    spec = {"containers": [workloads.container(script)], "automountServiceAccountToken": False}  # the lab cannot
    return {"metadata": {"name": name}, "spec": spec}


def made_for_tests(lab):
    """Without namespaces that Kubernetes is already removing."""
    selector = {"labelSelector": "app.kubernetes.io/name=nodegate-test"}
    namespaces = lab.api.items("/api/v1/namespaces", **selector)
    active = [each for each in namespaces if each["status"]["phase"] == "Active"]
    return [*lab.api.items("/api/v1/pods", **selector), *active]


@pytest.mark.parametrize("turn", range(int(os.environ.get("LAB_REPEAT", "1"))))
def test_no_waiting_pod_lands_on_the_broken_node_until_it_is_mended(lab, gate, turn):
    good, broken = f"good-{turn}", f"broken-{turn}"
    options = {"nodes": [good, broken], "hold": True, **as_holder(lab), **PATIENT}
    with pods_waiting(lab, avoiding=list(lab.nodes)):
        running = gate.waiting(**options, stall_timeout=30)
        lab.join(good)
        with traffic_faults.nic_mtu_too_small(lab.join(broken)):
            result = running.finish(400).result
        assert {name for name, node in result["nodes"].items() if not node["ready"]} == {broken}, result["msg"]
        assert codes(result)[0] == "traffic-mtu" and not result["nodes"][broken]["pods_before_hold"], result["msg"]
        assert (holds_of(lab, good), holds_of(lab, broken)) == ([], [f"{HOLD}:NoSchedule"])
        lab.until(lambda: all(nodes_of_pods(lab)), 60)
        assert nodes_of_pods(lab) == [good] * 10

    with pods_waiting(lab, 1, avoiding=[name for name in lab.nodes if name != broken]):
        result = gate(**options, test_pods=[users_pod("api", "exec 3<>/dev/tcp/kubernetes.default.svc/443")])
        assert (result["passed"], result["changed"], holds_of(lab, broken)) == (True, True, []), result["msg"]
        assert result["nodes"][broken]["checks"]["test_pods"] and not made_for_tests(lab)
        lab.until(lambda: nodes_of_pods(lab) == [broken], 60)


def test_a_test_pod_that_fails_is_quoted_and_keeps_the_users_cordon_on(lab, gate):
    failing = users_pod("gpu", "echo looking; echo no GPU was found >&2; exit 3")
    options = {"release": ["cordon"], "test_pods": [failing], "stall_timeout": 15, **as_holder(lab), **PATIENT}
    lab.api.patch("/api/v1/nodes/new", {"spec": {"unschedulable": True}})
    try:
        result = gate(nodes="new", **options)
        assert holds_of(lab, "new") == ["cordon"]
    finally:
        lab.api.patch("/api/v1/nodes/new", {"spec": {"unschedulable": False}})
    assert result["msg"].startswith("new: test-pod-failed: the test pod gpu failed with exit code 3: "), result["msg"]
    assert "no GPU was found" in result["msg"] and not made_for_tests(lab)
