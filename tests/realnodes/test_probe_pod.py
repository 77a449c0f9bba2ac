"""Nothing of the probe pod stays, however the run ends."""

import contextlib
import os
import signal

import pytest

from tests.lab.processes import descendants
from tests.lab.real import workloads
from tests.support.results import codes

from .helpers import PATIENT, probe_objects, probing_only, with_all_rights

# Its pod never starts, so it is there for as long as the run lasts.
STUCK = {"probe_image": "registry.lab.test/missing:1"}


def pods_of_the_probe(lab):
    return [each for each in probe_objects(lab) if "containers" in each["spec"]]


def start_stuck(lab, gate, **options):
    running = gate.start(nodes="new", **PATIENT, **STUCK, **probing_only(lab), **options)
    lab.until(lambda: pods_of_the_probe(lab), 120)
    return running


@pytest.mark.parametrize("ending", ["Ctrl-C", "SIGTERM"])
def test_an_interrupted_run_removes_its_pod_and_namespace(lab, gate, ending):
    running = start_stuck(lab, gate)

    if ending == "Ctrl-C":
        os.killpg(running.process.pid, signal.SIGINT)
    else:
        running.process.terminate()

    assert running.finish().rc != 0
    lab.until(lambda: not probe_objects(lab), 30)


@pytest.mark.parametrize("options", [{}, {"probe_namespace": workloads.DIAGNOSTICS}], ids=["own", "given"])
def test_the_next_run_clears_away_what_a_killed_one_left(lab, gate, options):
    running = start_stuck(lab, gate, **options)
    for pid in reversed(descendants(running.process.pid)):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    running.finish()
    (pod,) = pods_of_the_probe(lab)
    assert pod["spec"]["activeDeadlineSeconds"] <= 300 and pod["spec"]["restartPolicy"] == "Never"
    # It was admitted there, so it meets the standard.
    namespace = lab.api.get(f"/api/v1/namespaces/{pod['metadata']['namespace']}")
    assert namespace["metadata"]["labels"]["pod-security.kubernetes.io/enforce"] == "restricted"

    result = gate(nodes="new", **PATIENT, **probing_only(lab), **options)

    assert result["passed"] and "traffic" not in result["skipped_checks"], result["msg"]
    lab.until(lambda: not probe_objects(lab), 60)
    assert lab.api.get(f"/api/v1/namespaces/{workloads.DIAGNOSTICS}")["status"]["phase"] == "Active"


def test_check_mode_starts_none_and_a_demanded_probe_fails_at_once_without_the_right(lab, gate):
    mark = lab.audit_mark()
    checked = gate(keywords={"check": True}, nodes="new", **with_all_rights(lab))
    made = [each for each in lab.requests(mark, "both-roles") if each["verb"] in ("create", "delete")]
    refused = gate(nodes="new", probe_pod=True, **PATIENT)
    assert not [each for each in made if each["objectRef"]["resource"] in ("pods", "namespaces")]
    assert checked["nodes"]["new"]["unproven"] == {"traffic": "probe-not-in-a-look"}
    assert codes(refused)[0] == "forbidden" and "namespaces" in refused["msg"]


@pytest.mark.parametrize("turn", range(int(os.environ.get("LAB_REPEAT", "1"))))
def test_a_healthy_node_passes_with_all_of_it_proven(lab, gate, turn):
    result = gate(nodes="new", **with_all_rights(lab), **PATIENT)
    assert (result["passed"], result["notices"], result["nodes"]["new"]["unproven"]) == (True, [], {}), result["msg"]
    assert not probe_objects(lab)
