"""Nodes that are Ready and broken. Four of them share each run, since a run that fails takes its whole time."""

import re
from pathlib import Path

import pytest

from tests.integration.conftest import Gate
from tests.lab.ansible import Ansible
from tests.lab.api import condition_status
from tests.lab.flavours import daemonsets_path
from tests.lab.real import traffic_faults as fault
from tests.lab.real import workloads
from tests.support.released_rights import RELEASED_GATE_RULES

from .helpers import GIVE_UP, PATIENT, faults, findings_of, names, probe_objects, probing_only, with_all_rights

JOINING = ["w1", "w2", "w3"]
# Each with the direction in which it loses packets first, and the largest packet of a pod that it lets through.
MTU_FAULTS = {
    fault.switch_port_mtu_too_small: ("to|from", 1354),
    fault.nic_mtu_too_small: ("to", 1354),
    fault.large_packets_dropped_inbound: ("to", 1400),
    fault.large_packets_dropped_outbound: ("from", 1400),
}


@pytest.fixture(scope="module")
def joined(lab, tmp_path_factory):
    """The result of the run that let three hosts in."""
    with Ansible(tmp_path_factory.mktemp("join")) as ansible:
        running = Gate(lab, ansible).waiting(nodes=JOINING, **PATIENT)
        hosts = [lab.join(name) for name in JOINING]
        yield running.finish(400).result
    for host in hosts:
        host.remove()


@pytest.fixture
def four(lab, joined):
    assert joined["passed"], joined["msg"]
    return [lab.nodes[name] for name in ("new", *JOINING)]


def codes(result, nodes):
    return [[each["code"] for each in findings_of(result, node)] for node in nodes]


def test_the_gate_lets_real_nodes_in_from_their_first_csr_to_running_pods(lab, joined):
    assert joined["passed"], joined["msg"]
    decided = sorted((each["node"], each["kind"]) for each in joined["csrs"] if each["decision"] == "approved")
    assert sorted(set(decided)) == [(name, kind) for name in JOINING for kind in ("client", "serving")]
    assert joined["msg"].endswith("; not proven: traffic (Services and DNS: no right to start the probe pod)")
    assert all(lab.nodes[name].is_ready() for name in JOINING)


@pytest.mark.parametrize("with_probe", [False, True], ids=["no pod started", "probe pod"])
def test_each_mtu_fault_fails_with_its_direction_and_size(lab, gate, four, with_probe):
    mark = lab.audit_mark()
    with faults(four, *MTU_FAULTS):
        result = gate(nodes=names(four), **GIVE_UP, **(probing_only(lab) if with_probe else {}))
        assert not probe_objects(lab)
        lab.until(lambda: all(node.is_ready() for node in four))

    assert codes(result, four) == [["traffic-mtu"]] * 4, result["findings"]
    for node, (direction, limit) in zip(four, MTU_FAULTS.values()):
        message = findings_of(result, node)[0]["message"]
        assert re.search(f"packets ({direction}) the node are lost.*an MTU of 1450", message)
        if with_probe or direction != "from":  # No pod of OpenShift's gives replies of a chosen size.
            assert limit - 60 <= int(re.search(r"about (\d+) bytes", message)[1]) <= limit + 50, message
    created = {each["objectRef"]["resource"] for each in lab.requests(mark, "gate") if each["verb"] == "create"}
    assert not created & {"pods", "namespaces"}


def test_a_live_audit_finds_a_dead_overlay_a_firewall_and_lost_tcp(lab, gate, four):
    with faults(four, fault.overlay_port_dropped, fault.overlay_port_rejected, fault.only_tcp_dropped):
        result = gate("readiness_info", kubeconfig=str(lab.kubeconfig(lab.audit_token)))

    assert codes(result, four) == [["traffic-blocked"]] * 3 + [[]], result["findings"]
    for node in four[:3]:
        assert re.search(
            "pod network.*firewalls.*UDP port 4789.*checksum offload", findings_of(result, node)[0]["message"]
        )


def test_by_default_it_tells_the_overlay_from_services_and_dns(lab, gate, four):
    with faults(four, fault.overlay_port_dropped, fault.service_addresses_dropped, fault.dns_dropped):
        result = gate(nodes=names(four), **GIVE_UP, **with_all_rights(lab))

    expected = [["traffic-blocked", "dns-failing"], ["service-unreachable", "dns-failing"], ["dns-failing"], []]
    assert codes(result, four) == expected, result["findings"]
    assert not probe_objects(lab)


def crash_on(node):
    """A container that works on the other nodes."""
    own_node = {"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}
    script = f"[ $NODE = {node.name} ] || sleep inf; echo 'F0101 cannot open the socket of the agent' >&2; exit 3"
    return workloads.container(script, env=[own_node])


def test_a_real_crash_loop_pull_and_sandbox_failure_are_each_named(lab, gate, four):
    crashing, pulling, stale, users = four
    crash = workloads.container("echo 'F0101 cannot open the socket of the driver' >&2; exit 3")
    broken = {
        crashing: ("kube-system", "csi-node", crash),
        pulling: ("kube-system", "node-cache", workloads.container("true", image="registry.lab.test/missing:1")),
        stale: ("default", "agent", workloads.container("sleep inf")),
        users: ("default", "users-own", crash_on(users)),
    }
    try:
        with fault.stale_bridge_address(stale):
            for node, (namespace, name, container) in broken.items():
                on_it = {} if node is users else {"kubernetes.io/hostname": node.name}
                lab.api.post(
                    daemonsets_path(namespace), workloads.daemonset(namespace, name, container, nodeSelector=on_it)
                )
            result = gate(nodes=names(four), **GIVE_UP)
    finally:
        for namespace, name, _ in broken.values():
            lab.api.delete(f"{daemonsets_path(namespace)}/{name}")
        lab.until(lambda: all(condition_status(pod, "Ready") == "True" for node in four for pod in node.pods()), 120)

    said = [f"{found[0]['code']}: {found[0]['message']}" for node in four if (found := findings_of(result, node))]
    assert len(said) == 4, said
    assert re.match("pod-crash-looping: kube-system/csi-node.*cannot open the socket", said[0])
    assert re.match("image-pull-failing: kube-system/node-cache.*registry.lab.test/missing:1", said[1])
    assert re.match("pod-sandbox-failing: default/(agent|users-own).*cni0.* already has an IP address", said[2])
    assert re.match("pod-crash-looping: default/users-own.*cannot open the socket", said[3])


def test_a_fault_that_is_mended_during_the_wait_passes(lab, gate, new):
    mark = lab.audit_mark()
    with fault.large_packets_dropped_outbound(new):
        running = gate.start(nodes="new", **PATIENT, **with_all_rights(lab))
        # The network's settings are read once a loss has been found.
        lab.until(lambda: any("networks/cluster" in each["requestURI"] for each in lab.requests(mark)), 120)
    result = running.finish().result

    assert result["passed"], result["msg"]
    assert "TOO_LARGE" in Path(result["report"]["path"], "timeline.jsonl").read_text()
    assert not result["nodes"]["new"]["unproven"] and not probe_objects(lab)


def test_nobody_fails_for_a_lack_of_rights_or_for_a_control_plane_that_reaches_no_pod(lab, gate, old, new):
    released = str(lab.kubeconfig(lab.user("released", RELEASED_GATE_RULES)))
    with fault.overlay_port_dropped(new):
        without_the_right = gate(nodes="new", kubeconfig=released, **PATIENT)
    with fault.control_plane_cut_off_from_pods():
        without_a_way = gate(nodes="new", **PATIENT)

    for result, why in (
        (without_the_right, "no right to pods/proxy"),
        (without_a_way, "it works on no other node either"),
    ):
        assert result["passed"] and result["msg"].endswith(f"; not proven: traffic ({why})"), result["msg"]
        assert "traffic" in result["skipped_checks"]
