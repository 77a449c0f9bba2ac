"""The traffic faults over Geneve. Four nodes share each run, since a run that fails takes its whole time."""

import re

import pytest

from tests.integration.conftest import Gate
from tests.lab.ansible import Ansible
from tests.lab.real import machine
from tests.lab.real import traffic_faults as fault
from tests.realnodes.helpers import PATIENT, faults, findings_of, names, probe_objects, probing_only, with_all_rights

GIVE_UP = {"timeout": 45}
JOINING = ["w1", "w2", "w3"]
# Each with the direction in which it loses packets, and the largest packet of a pod that it lets through.
MTU_FAULTS = {
    fault.switch_port_mtu_too_small: ("to|from|to and from", 1346),
    fault.nic_mtu_too_small: ("to|from|to and from", 1346),
    fault.large_packets_dropped_inbound: ("to", 1392),
    fault.large_packets_dropped_outbound: ("from", 1392),
}
TRIALS = {"the API server's question": lambda lab: {}, "the probe pod": probing_only, "both": with_all_rights}
each_trial = pytest.mark.parametrize("rights", TRIALS.values(), ids=TRIALS)


@pytest.fixture(scope="module")
def joined(lab, tmp_path_factory):
    """The result of the run that let three hosts in."""
    with Ansible(tmp_path_factory.mktemp("join")) as ansible:
        running = Gate(lab, ansible).waiting(nodes=JOINING, **PATIENT, **with_all_rights(lab))
        for name in JOINING:
            lab.join(name)
        return running.finish(400).result


@pytest.fixture
def four(lab, joined):
    assert joined["passed"], joined["msg"]
    return [lab.nodes[name] for name in ("new", *JOINING)]


def codes(result, nodes):
    return [[each["code"] for each in findings_of(result, node)] for node in nodes]


def test_healthy_nodes_join_with_everything_proven_and_the_machine_is_untouched(lab, joined):
    assert joined["passed"], joined["msg"]
    assert [joined["nodes"][name]["unproven"] for name in JOINING] == [{}] * 3
    assert machine.shared_state() == lab.machine_before


@each_trial
def test_each_mtu_fault_fails_with_its_direction_and_size(lab, gate, four, rights):
    with faults(four, *MTU_FAULTS):
        result = gate(nodes=names(four), **GIVE_UP, **rights(lab))

    assert codes(result, four) == [["traffic-mtu"]] * 4, result["findings"]
    for node, (direction, limit) in zip(four, MTU_FAULTS.values()):
        message = findings_of(result, node)[0]["message"]
        assert re.search(f"packets ({direction}) the node are lost.*an MTU of 1400", message)
        if size := re.search(r"about (\d+) bytes", message):
            assert limit - 60 <= int(size[1]) <= limit + 50, message


@each_trial
def test_a_dropped_port_a_wrong_tunnel_address_and_an_acl_block_only_their_nodes(lab, gate, four, rights):
    with faults(four, fault.overlay_port_dropped, fault.wrong_tunnel_address, fault.tcp_denied_by_an_acl):
        result = gate(nodes=names(four), **GIVE_UP, **rights(lab))

    assert [found[:1] for found in codes(result, four)] == [["traffic-blocked"]] * 3 + [[]], result["findings"]
    assert result["nodes"]["w3"]["ended_by"] == "passed"
    assert "UDP port 6081" in findings_of(result, four[0])[0]["message"]


def test_the_probe_pod_tells_services_from_dns(lab, gate, four):
    with faults(four, fault.service_addresses_dropped, fault.dns_dropped):
        result = gate(nodes=names(four), **GIVE_UP, **with_all_rights(lab))

    assert codes(result, four) == [["service-unreachable", "dns-failing"], ["dns-failing"], [], []], result["findings"]
    assert not probe_objects(lab)


def test_a_live_audit_finds_the_broken_nodes_and_no_other(lab, gate, old, four):
    with faults(four, fault.overlay_port_dropped, fault.nic_mtu_too_small):
        result = gate("readiness_info", kubeconfig=str(lab.kubeconfig(lab.audit_token)))

    assert codes(result, [*four, old]) == [["traffic-blocked"], ["traffic-mtu"], [], [], []], result["findings"]


def test_a_fault_that_is_mended_during_the_wait_passes(lab, gate, new):
    with fault.large_packets_dropped_outbound(new):
        running = gate.start(nodes="new", **PATIENT, **with_all_rights(lab))
        gate.until_recorded("full-size packets")
    result = running.finish().result

    assert result["passed"] and not result["nodes"]["new"]["unproven"], result["msg"]
