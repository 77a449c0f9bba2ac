"""The option `machinesets`, on the fake clock."""

import json
from collections import Counter

import pytest

from plugins.module_utils._engine.replay import read_recording, replay
from plugins.module_utils._jobs import wait
from plugins.module_utils._jobs.context import Job
from plugins.module_utils._model.errors import ApiError, InputError
from plugins.module_utils._model.evidence import LogKey
from plugins.module_utils._model.messages import Replied
from tests.lab import machine_objects as api
from tests.support import objects as make
from tests.support.hosts import CSRS, Host
from tests.support.machines import BOOTSTRAPPERS_GROUPS, MachineWorld
from tests.support.node_api import HOLD, NodeApi
from tests.support.reports import run_module
from tests.support.results import codes
from tests.support.world import World, plan, with_defaults


def said(world, words):
    return [line for line in world.said if words in line]


def platform_pod(key, ready=True):
    pod = make.pod("a/b", "master-0", make.container(ready=ready))
    return {**pod, "metadata": make.meta(key)}


# Scaling


@pytest.mark.parametrize("module", ["node_gate", "csr_approve", "node_wait"])
def test_a_set_grows_and_its_nodes_pass_with_the_machines_phases_as_milestones(module):
    world = MachineWorld()
    result = world.gate_set(3, module)
    assert (result["passed"], result["changed"], list(result["nodes"])) == (True, True, ["ip-1", "ip-2", "ip-3"])
    assert (world.replicas, len(world.scale_requests), world.approved) == (3, 1, [])
    reached = result["nodes"]["ip-2"]["milestones"]
    order = ("machine_created", "machine_provisioning", "machine_provisioned", "client_csr_filed", "machine_running")
    assert [round(reached[each]) for each in order] == [1, 2, 31, 91, 93]
    assert said(world, "scaled the MachineSet workers from 0 to 3")
    assert said(world, "Machine Provisioned")


@pytest.mark.parametrize("replicas", [2, None])
def test_run_again_it_changes_nothing_and_passes(replicas):
    world = MachineWorld(2)
    world._play(200)
    result = world.gate_set(replicas)
    assert (result["passed"], result["changed"], len(result["nodes"]), world.scale_requests) == (True, False, 2, [])


def test_the_old_nodes_alone_pass_nothing_while_the_set_makes_no_more():
    world = MachineWorld(1)
    world._play(200)
    world._fill = lambda: None
    failed = make.event(f"{api.NAMESPACE}/workers", "ReconcileError", "admission webhook denied", "MachineSet")
    world.put("events", {**failed, "type": "Warning"})
    result = world.gate_set(2, stall_timeout=20)
    assert not result["passed"]
    assert result["msg"].endswith(
        "machineset-short: the MachineSet workers has 1 of 2 Machines: admission webhook denied"
    )


@pytest.mark.parametrize(
    ("sets", "words"),
    [
        ("workers=1", "has 2 replicas, and the gate never scales down to 1"),
        ("workers=0", "never scales down to 0"),
        (
            "workers=3,wokrers-b",
            "no MachineSet wokrers-b in openshift-machine-api; the nearest names are workers-b, workers$",
        ),
        ("workers-b", "no node to gate in workers-b"),
        ("workers=2000,workers-b=1", "at most 2000"),
    ],
)
def test_a_wrong_set_or_count_is_refused_at_once_and_nothing_is_scaled(sets, words):
    world = MachineWorld(2)
    world.put("machinesets", api.machineset("workers-b", 0))
    with pytest.raises(InputError, match=words):
        world.gate_set(machinesets=sets)
    assert (world.scale_requests, world.time < 1) == ([], True)


def test_a_cluster_without_the_machine_api_is_told_so():
    with pytest.raises(InputError, match="has no Machine API"):
        World(openshift=False).run(machinesets="workers=1")


@pytest.mark.parametrize("forbidden", ["scale", "machines", "machinesets"])
def test_a_missing_right_ends_the_run_at_once_and_names_the_role(forbidden):
    world = MachineWorld()
    world.fail(forbidden, 403, 0)
    result = world.gate_set(1)
    assert (codes(result)[0], result["changed"], world.replicas, world.time < 5) == ("forbidden", False, 0, True)
    assert "nodegate-machines" in result["findings"][0]["hint"]


def test_a_count_that_somebody_raised_further_meanwhile_is_not_lowered():
    world = MachineWorld()
    scale = world.handlers["scaling"]
    world.handlers["scaling"] = lambda request: world.scale(3) or scale(request)
    result = world.gate_set(2)
    assert (result["passed"], result["changed"], world.replicas, len(result["nodes"])) == (True, False, 3, 3)


def test_scaling_rides_out_an_outage_and_a_lost_reply():
    world = MachineWorld()
    world.fail("scale", 503, 0, 5)
    scale = world.handlers["scaling"]
    world.handlers["scaling"] = lambda request: Replied(request, scale(request).error or ApiError(0, "no answer"))
    result = world.gate_set(1)
    assert (result["passed"], result["changed"], world.replicas) == (True, True, 1)


def test_check_mode_says_what_it_would_scale():
    world, options = MachineWorld(), {"machinesets": "workers=3"}
    job = Job("node_gate", with_defaults("node_gate", **options), {})
    job.publish = lambda result, **extra: result
    result = wait.check(job, world, plan(**options))
    assert (world.scale_requests, result.changed, result.passed, result.failed) == ([], True, False, False)
    assert "would scale the MachineSet workers from 0 to 3" in result.notices


def test_an_autoscaler_is_named_and_is_not_fought():
    world = MachineWorld(autoscaled=(1, 6))
    world.at(10, lambda: (world.scale(1), world.delete_machine(2)))
    result = world.gate_set(2, stall_timeout=70)
    owner = "an autoscaler owns the count of the MachineSet workers (1 to 6)"
    assert (result["passed"], len(world.scale_requests), codes(result)[0]) == (False, 1, "machineset-short")
    assert owner in result["msg"]
    assert said(world, owner)[0].startswith("[nodegate +0")


@pytest.mark.parametrize(("fate", "deleted_at"), [("silent", 50), ("no-quota", 50), (None, 95)])
def test_a_machine_that_is_replaced_is_followed(fate, deleted_at):
    world = MachineWorld(fates={2: fate})
    world.at(deleted_at, world.delete_machine, 2)
    result = world.gate_set(2)
    assert (result["passed"], list(result["nodes"]), result["findings"]) == (True, ["ip-1", "ip-3"], [])
    assert [notice for notice in result["notices"] if notice.startswith("workers-2: deleted during the wait")]


def test_a_machine_that_was_given_up_on_gets_no_second_wait_under_its_nodes_name():
    world = MachineWorld(fates={1: "no-capacity"}, approver=False)
    world.at(50, world.scale, 2)
    world.at(75, world.provision, 1)
    result = world.gate_set(1, stall_timeout=70)
    assert {name: node["ready"] for name, node in result["nodes"].items()} == {"workers-1": False, "ip-2": True}
    assert world.approved == ["csr-client-ip-2", "csr-serving-ip-2"]


def test_the_stall_before_the_first_csr_is_measured_and_replayed():
    world = MachineWorld()
    world.at(40, world.scale, 2)
    result = world.gate_set(1)
    assert result["nodes"]["ip-1"]["longest_stall"] == pytest.approx(60, abs=1)
    recording = read_recording(world.timeline)
    endings = [replay(recording, recording.limits._replace(stall_timeout=limit))[0] for limit in (55, 65)]
    assert endings == ["stalled", "passed"]


def test_many_machines_cost_no_request_for_each():
    def cost(replicas):
        world, purposes = MachineWorld(fates=dict.fromkeys(range(1, replicas + 1), "silent")), Counter()
        send = world.send
        world.send = lambda request: (purposes.update([request.purpose]), send(request))
        result = world.gate_set(replicas, timeout=33, stall_timeout=0)
        assert len(result["nodes"]) == replicas
        return purposes, world._streams

    assert cost(200) == cost(2)


def test_a_budget_measures_the_machines_phases(tmp_path):
    MachineWorld().gate_set(2, report_dir=str(tmp_path / "runs"))
    phases = run_module("budget_info", tmp_path / "out", source=str(tmp_path / "runs"))["phases"]
    assert [round(phases[name]["median"]) for name in ("machine_request", "provisioning", "first_csr")] == [1, 29, 60]


def test_a_machines_node_is_held_until_its_pass_and_one_that_fails_stays_held():
    world, held = MachineWorld(), {}
    nodes = NodeApi(world)
    world.at(95, lambda: held.update({name: nodes.holds(name) for name in ("ip-1", "ip-2")}))
    world.at(100, world.put, "pods", make.pod(make.SDN, "ip-2", make.container(state="CrashLoopBackOff", restarts=3)))
    result = world.gate_set(2, hold=True, stall_timeout=70)
    assert all(f"{HOLD}:NoSchedule" in each for each in held.values())
    assert [node["ready"] for node in result["nodes"].values()] == [True, False]
    assert [any(HOLD in each for each in nodes.holds(name)) for name in ("ip-1", "ip-2")] == [False, True]


def test_the_timeline_of_a_failed_run_is_judged_again_to_the_same_cause(tmp_path):
    first = MachineWorld(fates={1: "no-quota"}).gate_set(1, report_dir=str(tmp_path / "runs"))
    again = run_module("readiness_info", tmp_path / "out", source=first["report"]["path"])
    assert (again["passed"], codes(again)[0]) == (False, "machine-failed")


# Causes


def test_a_failed_machine_ends_its_wait_at_once_with_the_clouds_words_and_the_others_go_on():
    result = MachineWorld(fates={1: "no-quota"}).gate_set(2)
    failure = f"workers-1: machine-failed: the Machine workers-1 is Failed: InvalidConfiguration: {api.NO_QUOTA}"
    assert (result["msg"], codes(result), result["nodes"]["ip-2"]["ready"]) == (failure, ["machine-failed"], True)
    assert result["nodes"]["workers-1"]["ended_at"] == pytest.approx(6, abs=0.1)


def test_a_machine_that_failed_before_the_run_is_the_cause_though_other_lists_come_later():
    world = MachineWorld(1, fates={1: "no-quota"})
    world._play(10)
    world.fail("daemonsets", 503, 0, 15)
    assert codes(world.gate_set()) == ["machine-failed"]


def test_an_error_that_is_retried_is_shown_at_once_and_may_heal_even_with_fail_fast():
    world = MachineWorld(fates={1: "no-capacity"})
    world.at(100, world.provision, 1)
    assert world.gate_set(1, fail_fast=True)["passed"]
    assert said(world, "InsufficientInstanceCapacity")[0].startswith("[nodegate +6")


def failed_create(message, at):
    return make.event(f"{api.NAMESPACE}/workers-1", "FailedCreate", f"workers-1: {message}", "Machine", at)


NO_USER_DATA = 'reconciler failed to Create machine: failed to get user data: Secret "worker-user-data" not found'
CONFIG_SERVER = "openshift-machine-config-operator/machine-config-server-a"


@pytest.mark.parametrize(
    ("fate", "objects", "words"),
    [
        ("no-capacity", {}, "is Provisioning, and its controller keeps trying: error creating EC2 instance: Insuffic"),
        ("on-a-host", {"events": [failed_create(NO_USER_DATA, 3)]}, NO_USER_DATA),
        (
            "on-a-host",
            {"events": [failed_create(NO_USER_DATA, 3), failed_create("failed to Create machine: requeue in: 20s", 4)]},
            "is Provisioning, and has no instance yet",
        ),
        (
            "no-host",
            {
                "baremetalhosts": [
                    api.bare_metal_host("a", "provisioned", "master-0"),
                    api.bare_metal_host("b", "inspecting"),
                    api.bare_metal_host("c", "available", error=api.HOST_ERROR),
                ]
            },
            f"No available BareMetalHost found; 1 of 3 BareMetalHosts in use; c: provisioning error: {api.HOST_ERROR}; "
            "b: inspecting",
        ),
        (
            "on-a-host",
            {"baremetalhosts": [api.bare_metal_host("a", "provisioning", "workers-1", api.HOST_ERROR)]},
            f"its BareMetalHost a has an error: provisioning error: {api.HOST_ERROR}",
        ),
        (
            "silent",
            {"pods": [platform_pod(CONFIG_SERVER)]},
            "has been Provisioned for 40s, and no CSR came for it; its user data's Secret worker-user-data exists; "
            f"1 of 1 machine-config-server pods Ready; 0 other Machines joined from its boot image {api.IMAGE}",
        ),
        ("silent", {"pods": [platform_pod(CONFIG_SERVER, False)]}, "for it; 0 of 1 machine-config-server pods Ready"),
    ],
)
def test_each_cause_from_before_the_node_comes_first(fate, objects, words):
    world = MachineWorld(fates={1: fate})
    for kind, found in objects.items():
        world.put(kind, *found)
    result = world.gate_set(1, stall_timeout=40)
    assert (codes(result), result["ended_by"]) == (["machine-not-joining"], "stalled")
    assert words in result["msg"]


@pytest.mark.parametrize(("status", "words"), [(404, "does not exist"), (403, "was not looked up")])
def test_the_user_datas_secret_is_looked_up_without_its_content(status, words):
    world, asked = MachineWorld(fates={1: "silent"}), []
    world.secret_status, answer = status, world.handlers["user data"]
    world.handlers["user data"] = lambda request: asked.append(request.headers["Accept"]) or answer(request)
    assert f"Secret worker-user-data {words}" in world.gate_set(1, stall_timeout=40)["msg"]
    assert set(asked) == {"application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('api.go:118] Pool "worker" requested by address:"[{}]:51758" User-Agent:"Ignition/2.18.0"', "stopped later"),
        ("http: TLS handshake error from [{}]:40100: remote error: tls: bad certificate", "does not trust the config"),
        ('api.go:118] Pool "worker" requested by address:"192.0.2.9:51758" User-Agent:"Ignition/2.18.0"', "no request"),
    ],
)
def test_the_config_servers_log_tells_how_far_a_first_boot_came(line, words):
    world = MachineWorld(fates={1: "silent"})
    world.put("pods", platform_pod(CONFIG_SERVER))
    world.logs[LogKey(CONFIG_SERVER, "machine-config-server")] = line.format(make.address_of("ip-1"))
    assert words in world.gate_set(1, stall_timeout=40)["msg"]


def test_a_server_that_is_being_installed_does_not_stall():
    world = MachineWorld(fates={1: "on-a-host"})
    world.put("baremetalhosts", api.bare_metal_host("a", "provisioning", "workers-1"))
    world.at(100, world.provision, 1)
    assert world.gate_set(1, stall_timeout=40)["passed"]


def test_a_host_that_asks_under_another_name_is_not_approved_and_the_approvers_reason_is_quoted():
    world, approver = MachineWorld(fates={1: "silent"}), "openshift-cluster-machine-approver/machine-approver-a"
    world.put("pods", platform_pod(approver))
    world.at(60, world.put, CSRS, make.csr("localhost", name="csr-a", at=60, groups=BOOTSTRAPPERS_GROUPS))
    log = api.approvers_log("csr-a", "localhost") + api.approvers_log("csr-b", "another")
    world.logs[LogKey(approver, "machine-approver-controller")] = log
    result = world.gate_set(1, stall_timeout=100)
    assert (codes(result), world.approved) == (["machine-not-joining"], [])
    assert result["msg"].endswith(
        "csr-a asks for localhost, which is no InternalDNS name of it (ip-1, ip-1.ec2.internal); the machine approver "
        "says: failed to find machine with InternalDNS matching localhost, cannot approve"
    )


def test_a_node_that_is_never_linked_to_its_machine_does_not_pass():
    world = MachineWorld(fates={1: "silent"})
    world.at(60, lambda: Host(world, "ip-1", member=True))
    assert "the Machine workers-1 is not linked to the Node ip-1" in world.gate_set(1, stall_timeout=100)["msg"]


def test_a_secret_in_the_clouds_words_reaches_no_output():
    world = MachineWorld(fates={1: "on-a-host"})
    world.at(9, world.set_status, 1, {"phase": "Failed", "errorMessage": "login https://ann:hunter2x@vc.test failed"})
    result = world.gate_set(1)
    assert "vc.test failed" in result["msg"]
    assert "hunter2x" not in json.dumps(result) + b"".join(world.timeline).decode()


# Approval


def test_where_the_clusters_approver_does_nothing_ours_follows_it():
    world = MachineWorld(approver=False)
    node = world.gate_set(1)["nodes"]["ip-1"]
    assert (node["ready"], world.approved) == (True, ["csr-client-ip-1", "csr-serving-ip-1"])
    for kind in ("client", "serving"):
        assert 3 <= node["milestones"][f"{kind}_csr_approved"] - node["milestones"][f"{kind}_csr_filed"] <= 6


@pytest.mark.parametrize(
    ("name", "changes", "node", "words"),
    [
        ("ip-1", {"groups": ["system:authenticated"]}, None, "in just its groups"),
        ("ip-1", {"user": "joiner"}, None, "OpenShift's bootstrapper"),
        ("workers-1", {}, None, "no Machine has workers-1 as an InternalDNS name"),
        ("ip-1", {}, {"at": -9000, "Ready": "Unknown"}, "if it is a former Machine's, delete it"),
    ],
)
def test_a_client_csr_that_the_clusters_approver_would_leave_is_refused(name, changes, node, words):
    world = MachineWorld(fates={1: "silent"})
    world.put("nodes", *([make.node(name, **node)] if node else []))
    world.at(40, world.put, CSRS, make.csr(name, at=40, **{"groups": BOOTSTRAPPERS_GROUPS, **changes}))
    result = world.gate_set(1, stall_timeout=60, bootstrap_identities=["joiner"])
    assert (world.approved, codes(result)[0]) == ([], "csr-refused")
    assert words in result["msg"]


@pytest.mark.parametrize(("made", "is_approved"), [(-7100, True), (-7200, False), (5, False)])
def test_a_client_csr_must_come_in_the_two_hours_after_its_machine(made, is_approved):
    world = MachineWorld(1, fates={1: "silent"})
    world._play(40)
    world.store["machines"][f"{api.NAMESPACE}/workers-1"]["metadata"]["creationTimestamp"] = make.stamp(made + 30)
    world.put(CSRS, make.csr("ip-1", at=30, groups=BOOTSTRAPPERS_GROUPS))
    world.gate_set(timeout=60)
    assert bool(world.approved) == is_approved


@pytest.mark.parametrize(
    ("options", "machines_status", "is_approved"),
    [
        ({"machinesets": "workers"}, None, False),
        ({"nodes": "ip-1"}, None, False),
        ({"selector": "kubernetes.io/os"}, None, False),
        ({"nodes": [{"name": "ip-1", "addresses": ["192.0.2.66"]}]}, None, True),
        ({"nodes": "ip-1"}, 403, True),
        ({"nodes": "ip-1"}, 503, False),
    ],
)
def test_a_serving_csr_with_an_address_that_its_machine_lacks(options, machines_status, is_approved):
    world = MachineWorld(1)
    world._play(200)
    world.fail("machines", machines_status, 0)
    node = make.node("ip-1", at=92, addresses=["ip-1", make.address_of("ip-1"), "192.0.2.66"])
    node["metadata"]["annotations"]["machine.openshift.io/machine"] = f"{api.NAMESPACE}/workers-1"
    world.put("nodes", node)
    world.put(CSRS, make.csr("ip-1", "serving", "forged", at=150, ips=("192.0.2.66",)))
    result = world.run(**options, timeout=250, stable_for=5)
    assert world.approved == ["forged"] * is_approved
    assert result["passed"] == (machines_status != 503)


def test_a_cluster_without_machines_nodes_is_not_asked_for_machines():
    world = World()
    Host(world)
    assert world.run(nodes="w1")["passed"]
    assert not [stream for stream in world._streams if stream.namespace == api.NAMESPACE]


# The option


@pytest.mark.parametrize(
    "given",
    [
        "a=3, b",
        ["A=3", "machineset.machine.openshift.io/b"],
        [{"name": "a", "replicas": "3"}, {"name": "machineset/b"}],
    ],
)
def test_the_forms_of_the_option(given):
    assert plan(machinesets=given).machinesets == {"a": 3, "b": None}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        *(({"machinesets": {"name": "a", "replicas": bad}}, "from 0 to 2000") for bad in (-1, 1.5, True, None, 2001)),
        *(({"machinesets": bad}, "an entry is NAME") for bad in ({"name": "a", "count": 3}, {"a": 3}, "a/../b", "=3")),
        ({"machinesets": "a=1,a=2"}, "given twice"),
        ({"machinesets": []}, "is empty"),
        ({"machinesets": "a", "nodes": "w1"}, "no other option"),
        ({"machinesets": "a", "selector": "a=b"}, "no other option"),
        ({"machinesets": "a", "count": 2}, "count goes with"),
    ],
)
def test_a_wrong_option_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        plan(**options)
