"""Holds against the real API server, node controller, DaemonSet controller and scheduler."""

import contextlib
import os
import re
import signal
import subprocess

from tests.lab import tools
from tests.lab.api import NODES
from tests.lab.flavours import daemonset, daemonsets_path
from tests.lab.pods import crash_loop
from tests.lab.processes import descendants
from tests.support.holding import HOLD, as_holder, holds_of, nodes_of_pods, pods_waiting
from tests.support.results import codes

from .helpers import GIVE_UP_AFTER

PATIENT = {"timeout": 120}


def add_dns(lab):
    """Like OpenShift's, it tolerates no foreign taint."""
    dns = daemonset("kube-system", "dns-default", ["dns"], host_network=False)
    del dns["spec"]["template"]["spec"]["tolerations"]
    lab.api.post(daemonsets_path("kube-system"), dns)


def shell(lab, command):
    path = f"{tools.oc().parent}:{os.environ['PATH']}"
    env = {"PATH": path, "KUBECONFIG": str(lab.kubeconfig()), "HOME": str(lab.dir)}
    return subprocess.run(command, shell=True, env=env, check=True, capture_output=True, text=True).stdout


def join_and_become_ready_once_held(lab, name, **options):
    """A real kubelet takes seconds to become Ready. This one waits for the hold, however slow this machine is."""
    host = lab.join(name, ready_after=None, **options)
    host.wait_for("registered")
    lab.until(lambda: holds_of(lab, name), 60)
    host.set_ready(True)
    return host


def test_no_pod_lands_on_the_broken_node_which_says_why_and_is_released_by_the_printed_command(lab, gate):
    add_dns(lab)
    options = {"nodes": "good,broken", "hold": True, **as_holder(lab), **PATIENT}
    with pods_waiting(lab):
        running = gate.waiting(**options, stall_timeout=GIVE_UP_AFTER)
        join_and_become_ready_once_held(lab, "good").wait_for("pods_ready")
        join_and_become_ready_once_held(lab, "broken", pods={"dns-default": crash_loop("no route to the API server")})
        run = running.finish()
        assert (codes(run.result)[0], run.result["changed"]) == ("pod-crash-looping", True), run
        assert (holds_of(lab, "good"), holds_of(lab, "broken")) == ([], [f"{HOLD}:NoSchedule"])
        lab.until(lambda: all(nodes_of_pods(lab)), 60)
        assert set(nodes_of_pods(lab)) == {"good"}

    described = shell(lab, "oc describe node broken")
    assert re.search(r"Warning\s+NodeHeld.*pod-crash-looping.*no route to the API server", described), described
    assert f"{HOLD}-cause" in described and HOLD not in str(lab.api.get(f"{NODES}/good")["metadata"]["annotations"])
    (held,) = (each for each in gate("readiness_info")["findings"] if each["code"] == "node-held")
    assert re.match(r"it has been held since 2\S+, for .*: pod-crash-looping", held["message"])
    printed = [line.strip() for line in run.output.splitlines() if line.strip().startswith("oc adm taint")]
    assert printed == [held["command"]] == [run.result["nodes"]["broken"]["release_command"]]
    shell(lab, printed[0])
    assert holds_of(lab, "broken") == []


def test_a_killed_run_leaves_the_nodes_held_and_the_same_command_or_the_annotated_one_releases_them(lab, gate):
    add_dns(lab)
    options = {"hold": True, **as_holder(lab), **PATIENT}
    running = gate.waiting(nodes="w1,w2", stable_for=100, **options)
    for name in ("w1", "w2"):
        join_and_become_ready_once_held(lab, name)
    lab.until(lambda: all("cordon" in holds_of(lab, name) for name in ("w1", "w2")), 60)
    for pid in reversed(descendants(running.process.pid)):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    running.finish()

    mark = lab.audit_mark()
    assert gate(keywords={"check": True}, nodes="w1,w3", **options)["nodes"]["w3"]["hold_changed"]
    writes = [each for each in lab.requests(mark, "holder") if each["verb"] not in ("get", "list", "watch")]
    assert {each["objectRef"]["resource"] for each in writes} == {"selfsubjectaccessreviews"}
    assert holds_of(lab, "w1") == [f"{HOLD}:PreferNoSchedule", "cordon"]

    assert gate(nodes="w1", **options)["passed"]
    shell(lab, lab.api.get(f"{NODES}/w2")["metadata"]["annotations"][HOLD].partition("by hand: ")[2])
    assert (holds_of(lab, "w1"), holds_of(lab, "w2")) == ([], [])


def test_a_lacking_right_and_a_bad_manifest_are_refused_before_anything_is_approved(lab, gate):
    csr = lab.file_csr("w1")
    refused = gate(nodes="w1", hold=True)
    assert codes(refused) == ["forbidden"] and "patch nodes" in refused["msg"] and "nodegate-hold" in refused["msg"]
    assert "patch nodes" in gate("preflight_info", nodes="w1", release=["cordon"])["msg"]
    misspelt = {"spec": {"containers": [{"name": "main", "image": "i", "imagePullPolicy": "Sometimes"}]}}
    refused = gate(nodes="w1", test_pods=[misspelt], probe_namespace="default", **as_holder(lab))
    assert re.search("the cluster refuses pod-1: .*Sometimes", refused["msg"]), refused["msg"]
    assert not lab.is_approved(csr)
