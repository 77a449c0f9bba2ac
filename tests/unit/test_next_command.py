"""The command that a failed playbook ends on. tests/integration/test_printed_commands.py runs such commands."""

import json
import shlex

import pytest

from plugins.plugin_utils.next_command import next_command


def printed(playbook="gate", results=None, unfinished=("w1",), hosts=("w1",), awaited=None, **arguments):
    """The command's words after the playbook's name, and the lines after it."""
    started = {"playbook": playbook, "hosts": list(hosts), "awaited": awaited or {}}
    _, command, *notes = next_command({"args": ["x.yml"], **arguments}, started, results or {"w1": {}}, unfinished)
    return shlex.split(command)[2:], "".join(notes)


def variables(words):
    return {name: value for word in words if word.startswith("{") for name, value in json.loads(word).items()}


@pytest.mark.parametrize(
    ("given", "shown", "left_out"),
    [
        ("@vars.yml", "@vars.yml", ""),
        ("nodegate_timeout=5m rhsm_key=S3CRET", "nodegate_timeout=5m", "-e rhsm_key"),
        ("nodegate_previous_boot_id=b1", "nodegate_previous_boot_id=b1", ""),
        ("openshift_ansible_dir='/a b'", '{"openshift_ansible_dir": "/a b"}', ""),
        ('{"nodegate_nodes": ["a"], "nodegate_api_key": "S3CRET"}', '{"nodegate_nodes": ["a"]}', "-e nodegate_api_key"),
        ('{"nodegate_kubeconfig": {"users": [{"user": {"x": "S3CRET"}}]}}', None, "-e nodegate_kubeconfig"),
        ("nodegate_host=https://ann:S3CRET@api.test", None, "-e nodegate_host"),
        ("nodegate_proxy=S3CRET ansible_become_pass=S3CRET", None, "-e nodegate_proxy, -e ansible_become_pass"),
        ("{S3CRET: [", None, "one -e"),
    ],
)
def test_it_holds_no_secret(given, shown, left_out):
    words, note = printed(extra_vars=[given])
    assert (words, note.partition("secret: ")[2]) == (["-e", shown] if shown else [], left_out)


def test_a_command_that_was_itself_refused_is_not_printed_again():
    assert next_command({"args": ["x.yml"]}, {"playbook": "gate", "hosts": []}, {}, ["localhost"]) == []


def test_an_upgrade_goes_on_with_the_hosts_that_are_not_done():
    arguments = {"inventory": ["a b"], "subset": "all", "become": True, "ssh_common_args": "S3CRET"}
    words, note = printed("upgrade", unfinished=["w2", "w3"], **arguments)
    assert (words, note.split()[-1]) == (["-i", "a b", "--limit", "w2,w3", "--become"], "--ssh-common-args")


@pytest.mark.parametrize(
    ("result", "added"),
    [
        pytest.param({}, ["resume"], id="a task of openshift-ansible failed"),
        pytest.param({"nodes": {"w1": {}}}, ["resume"], id="the gate failed"),
        pytest.param({"joined": ["w1"]}, ["resume"], id="the host had joined"),
        pytest.param({"joined": [], "dead": ["w1"]}, ["replace"], id="its Node is dead"),
        pytest.param({"joined": ["w2"], "dead": ["w1"]}, ["resume", "replace"], id="both"),
        pytest.param({"joined": []}, [], id="the preflight failed, as for another machine's name"),
    ],
)
def test_what_a_scaleup_goes_on_with(result, added):
    words, _ = printed("scaleup", {"w1": result})
    assert words[1::2] == [f"nodegate_{name}=true" for name in added]


def test_resume_is_given_once():
    assert printed("scaleup", extra_vars=["nodegate_resume=false"])[0] == ["-e", "nodegate_resume=true"]


@pytest.mark.parametrize(
    ("named", "registered", "nodes", "count"),
    [
        (None, {"w1": True}, ["w1"], 1),
        (None, {"w1": True, "w2": False}, ["w1"], 1),
        (None, {"w1": True, "w2": True}, ["w1", "w2"], 0),
        ("W0", {"w0": True, "w1": True}, ["W0", "w1"], 1),
    ],
)
def test_after_new_nodes_it_names_who_has_joined_and_lowers_the_count(named, registered, nodes, count):
    new_nodes = {"pattern": "w*", "count": "2", "networks": ["192.0.2.0/24"]}
    result = {"nodes": {name: {"checks": {"registered": holds}} for name, holds in registered.items()}}
    words, _ = printed(
        results={"localhost": result},
        hosts=["localhost"],
        awaited={"nodes": named, "new_nodes": new_nodes},
        extra_vars=[json.dumps({"nodegate_new_nodes": new_nodes}), "@vars.yml"],
    )
    assert words[:2] == ["-e", "@vars.yml"]  # a later -e wins
    assert variables(words) == {"nodegate_nodes": nodes, "nodegate_new_nodes": {**new_nodes, "count": count}}


def test_it_stays_on_the_hosts_whose_variables_had_new_nodes():
    result = {"nodes": {"w1": {"checks": {"registered": True}}}}
    words, _ = printed(results={"east": result}, hosts=["east"], awaited={"new_nodes": {"pattern": "w*", "count": 2}})
    assert variables(words)["nodegate_hosts"] == ["east"]
