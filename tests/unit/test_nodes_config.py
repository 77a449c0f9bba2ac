"""The nodes-config.yaml of `oc adm node-image create`."""

import json

import pytest
import yaml

from plugins.module_utils._model.errors import InputError
from tests.collection import CHECKOUT
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.world import World, plan

SAMPLE = CHECKOUT / "tests/samples/nodes-config.yaml"
PINS = {"w1": {"192.0.2.21", "2001:db8::21"}, "w2": set()}
ADDRESS = make.address_of("w1")


def pins(path):
    return {name: target.addresses for name, target in plan(nodes_config=str(path)).nodes.items()}


def saved(tmp_path, content):
    path = tmp_path / "nodes-config.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def static(*addresses, **more):
    return {"enabled": True, "address": [{"ip": each, "prefix-length": 24} for each in addresses], **more}


@pytest.mark.parametrize(
    "save",
    [
        str,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"---\napiVersion: v1beta1\n{text}---\n",
        lambda text: text.replace("hostname: w1", "hostname: W1."),
        lambda text: json.dumps(yaml.safe_load(text)),
    ],
)
def test_the_hosts_are_the_nodes_however_the_file_was_saved(tmp_path, save):
    path = saved(tmp_path, save(SAMPLE.read_text()))
    assert pins(path) == pins(tmp_path) == PINS


@pytest.mark.parametrize(
    ("interfaces", "passed"),
    [
        ([{"ipv6": static(ADDRESS)}], True),
        ([{"ipv6": static("2001:db8::9")}], False),
        ([{"ipv4": static("192.0.2.9")}], False),
        ([{"ipv4": static("192.0.2.9"), "ipv6": {"enabled": True, "autoconf": True}}], True),
        ([{"ipv6": static("2001:db8::9")}, {"ipv6": {"enabled": True, "dhcp": True}}], True),
        ([{"ipv6": static("2001:db8::9")}, {"ipv4": {"enabled": True, "dhcp": True}}], False),
        ([{"ipv6": static("2001:db8::9")}, {"ipv6": {"enabled": False, "dhcp": True}}], False),
        ([{"ipv6": static("2001:db8::9")}, {"ipv6": static(ADDRESS), "state": "down"}], False),
        ([], True),
    ],
)
def test_a_host_is_pinned_as_far_as_the_file_tells_its_addresses(tmp_path, interfaces, passed):
    config = {"hosts": [{"hostname": "w1", "networkConfig": {"interfaces": interfaces}}]}
    world = World()
    Host(world)
    Host(world, "stranger")
    result = world.run(nodes_config=str(saved(tmp_path, yaml.safe_dump(config))), timeout=20, stable_for=0)
    assert (result["passed"], world.approved) == (passed, ["csr-client-w1", "csr-serving-w1"][: 1 + passed])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            "hosts:\n- hostname: a\n- interfaces: [{macAddress: '00:00:5e:00:53:01'}]",
            r"host 2 \(00:00:5e:00:53:01\) has no hostname.*add the name.*`new_nodes`",
        ),
        ("hosts: [{hostname: a}, {hostname: A}]", "two hosts have the hostname a"),
        ("hosts: [{hostname: a_b}]", "a_b, is not a valid node name"),
        ("hosts: [{hostname: a, networkConfig: {interfaces: [{ipv4: {address: [{ip: 192.0.2}]}}]}}]", "no IP address"),
        ("rendezvousIP: 192.0.2.1\nhosts: [{hostname: a}]", "the agent-config.yaml"),
        ("hosts: [{hostname: a}]\n---\nhosts: [{hostname: b}]", "several YAML documents"),
        ("hosts:\n  - password: 'hunter2\n", "not YAML in line 3; give the nodes-config.yaml"),
        (b"\x00\xffCD001", "not YAML"),
        pytest.param(b" " * 5_000_000, "larger than 4 MiB", id="an image"),
        *(
            (other, "no list `hosts`")
            for other in ("", "hosts: []", "- hosts: all", "baseDomain: a.test", "hosts: [a]")
        ),
    ],
)
def test_a_file_that_will_not_do_gets_a_message_that_says_what_to_do(tmp_path, content, words):
    with pytest.raises(InputError, match=words) as refusal:
        pins(saved(tmp_path, content))
    assert "hunter2" not in str(refusal.value)


def test_a_file_that_is_not_there(tmp_path):
    with pytest.raises(InputError, match=r"nodes-config\.yaml: it cannot be read: No such file"):
        pins(tmp_path)


def test_its_hosts_go_beside_other_nodes_and_each_is_named_once():
    assert list(plan(nodes_config=str(SAMPLE), nodes="w3").nodes) == ["w1", "w2", "w3"]
    with pytest.raises(InputError, match="w2 is in both"):
        plan(nodes_config=str(SAMPLE), nodes="w2")


def test_a_timeline_holds_the_hosts_and_needs_no_file(tmp_path):
    world = World()
    world.run(nodes_config=str(SAMPLE), timeout=1, report_dir=str(tmp_path))
    recorded = plan(nodes=json.loads(world.timeline[0])["given"]["nodes"])
    assert {name: target.addresses for name, target in recorded.nodes.items()} == PINS
