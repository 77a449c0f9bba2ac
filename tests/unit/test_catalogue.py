"""The built-in known failures, and how a text is matched against them."""

import gzip
import io
import json
import os
import random
import re
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from plugins.module_utils._logs.catalogue.built_in import BUILT_IN
from plugins.module_utils._logs.catalogue.matching import LAST_LINES, scan
from plugins.module_utils._model.known_failure import Depth, KnownFailure, Where
from plugins.module_utils._sources.files.documents import objects_of_kind
from tests.collection import CHECKOUT
from tools.generate import known_failures

MUST_GATHERS = Path(os.environ.get("NODEGATE_MUST_GATHERS") or "absent")
RECORDING = Path(os.environ.get("NODEGATE_OKD_RECORDING") or "absent")

API = "https://api-int.example.test:6443"
CSR = (
    "E0101 10:00:00.3 1200 certificate_manager.go:471] Failed while requesting a signed certificate from the control "
    "plane: cannot create certificate signing request: "
)
POST = f'{CSR}Post "{API}/apis/certificates.k8s.io/v1/certificatesigningrequests": '
PULL = 'Failed to pull image "quay.io/a/b:1": pinging container registry quay.io: Get "https://quay.io/v2/": '
REGISTERED = 'I0101 10:01:00.1 1200 kubelet_node_status.go:73] "Successfully registered node" node="w1"'
SWAP = "failed to run Kubelet: running with swap on is not supported"


def entry(*patterns, **fields):
    return KnownFailure("some-code", "a meaning", "Some advice.", patterns, **fields)


def codes(text, place=Where.KUBELET):
    return [match.entry.code for match in scan(text, place)]


def test_each_sample_is_led_by_its_own_entry_wherever_it_may_appear():
    wrong = [
        (each.code, place, codes(each.sample, place))
        for each in known_failures.entries()
        for place in Where
        if place & each.where and codes(each.sample, place)[:1] != [each.code]
    ]
    assert wrong == []


def test_the_packed_catalogue_is_the_one_in_the_yaml_files():
    written = [replace(each, sample="", source="", is_users=False) for each in known_failures.entries()]
    assert list(map(vars, BUILT_IN)) == list(map(vars, written))


def test_each_entry_is_complete():
    assert len(BUILT_IN) >= 130
    for each in known_failures.entries():
        assert re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)+", each.code)
        assert len(each.meaning) <= 170 and not each.meaning.endswith("."), each.code
        assert len(each.advice) > 10, each.code
        assert re.fullmatch(r"[\w.-]+/[\w.-]+(#\d+|: \S+)", each.source), each.code


def test_only_a_named_cause_can_end_the_wait():
    assert [each.code for each in BUILT_IN if each.permanent and (each.depth != Depth.ROOT or each.must_last)] == []


def test_no_entry_takes_the_code_of_another_finding():
    others = set(re.findall(r"^\| `([a-z-]+)` \|", (CHECKOUT / "docs/findings.md").read_text(), re.MULTILINE))
    assert "csr-never-filed" in others
    assert others & {each.code for each in BUILT_IN} == set()


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (CSR + "Unauthorized", "bootstrap-token-rejected"),
        (POST + "dial tcp: lookup api-int.example.test on 192.0.2.53:53: no such host", "api-name-unresolved"),
        (POST + "proxyconnect tcp: dial tcp: lookup proxy on 192.0.2.53:53: no such host", "proxy-failing"),
        (POST + "proxyconnect tcp: dial tcp 192.0.2.3:3128: i/o timeout", "proxy-failing"),
        (POST + "Forbidden", "proxy-refuses-api"),
        (POST + "dial tcp 192.0.2.10:6443: i/o timeout", "api-timeout"),
        (POST + "dial tcp: lookup api-int.example.test: i/o timeout", "dns-server-failing"),
        (POST + "tls: failed to verify certificate: x509: certificate signed by unknown authority",
         "cluster-ca-untrusted"),
        (POST + "x509: certificate has expired or is not yet valid: current time T1 is before T2",
         "certificate-not-yet-valid"),
        (POST + "x509: certificate has expired or is not yet valid: current time T2 is after T1",
         "certificate-expired"),
        (PULL + "x509: certificate signed by unknown authority", "registry-untrusted"),
        (PULL + "dial tcp: lookup quay.io on 192.0.2.53:53: no such host", "registry-name-unresolved"),
        (PULL + "dial tcp 192.0.2.80:443: i/o timeout", "registry-unreachable"),
        ("failed to get external ID from cloud provider: instance not found", "cloud-instance-not-found"),
        ("failed to get external ID from cloud provider: some new trouble", "cloud-provider-silent"),
        ("modprobe: ERROR: could not insert 'ip6_tables': Exec format error", "kernel-module-missing"),
        ("chown: invalid user: \u2018openvswitch:hugetlbfs\u2019", "ovs-permission-denied"),
        ("/etc/systemd/system/kubelet.service:15: Executable path is not absolute: sh", "unit-file-invalid"),
        ("inotify_add_watch /sys/fs/cgroup/memory: no space left on device", "inotify-exhausted"),
    ],
)  # fmt: skip
def test_lines_that_look_alike_are_told_apart(line, code):
    assert codes(line)[0] == code
    relayed = json.dumps(json.dumps(line, ensure_ascii=False), ensure_ascii=False)
    assert codes(relayed)[0] == code, "as another program relays it"


@pytest.mark.parametrize(
    "line",
    [
        'Unable to register node with API server" err="nodes is forbidden: User \\"system:anonymous\\" cannot create',
        'Failed to list *v1.Service: services is forbidden: User "system:anonymous" cannot list resource "services"',
        '"Error getting node" err="node \\"w1\\" not found"',
        "NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized",
        "No CNI configuration file in /etc/kubernetes/cni/net.d/. Has your network provider started?",
        "container runtime status check may not have completed yet, PLEG is not healthy: pleg has yet to be successful",
        'Failed to watch: Get "https://api:6443/api/v1/nodes": read tcp a->b: use of closed network connection',
        "Image garbage collection failed once: invalid capacity 0 on image filesystem",
        'failed to reload cni configuration after receiving fs change event(REMOVE "/etc/cni/net.d/10-x.conflist")',
        'Readiness probe failed: Get "http://10.128.2.4:8080/api/health": dial tcp 10.128.2.4:8080: i/o timeout',
        'W0101 10:00:00.1 1200 feature_gate.go:227] unrecognized feature gate: "NewOLM"',
        "Registration of the crio container factory failed: dial unix /var/run/crio/crio.sock: connect: no such file "
        "or directory",
    ],
)
def test_what_a_healthy_join_logs_is_no_failure(line):
    assert [(place, codes(line, place)) for place in Where if codes(line, place)] == []


def test_a_match_tells_where_it_stands():
    [match] = scan(f"one\n{SWAP} (1)\ntwo\n{SWAP} (2)\nthree\n", Where.KUBELET)
    assert (match.line, match.first, match.last) == (f"{SWAP} (1)", 1, 3)


def test_a_root_leads_its_consequence_and_a_user_leads_among_equals():
    text = f"{POST}dial tcp 192.0.2.10:6443: i/o timeout\n{SWAP}\nour agent said no"
    assert codes(text) == ["swap-enabled", "api-timeout"]
    own = entry("agent said no", is_users=True)
    assert scan(text, Where.KUBELET, [*BUILT_IN, own])[0].entry is own


def test_an_entry_is_looked_for_only_in_its_places():
    assert codes(SWAP, Where.CONTAINER) == []


def test_what_has_healed_is_left_out_until_it_comes_back():
    assert codes(f"{SWAP}\n{REGISTERED}") == []
    assert codes(f"{SWAP}\nsystemd[1]: Started kubelet: The Kubernetes Node Agent.") == ["swap-enabled"]
    [match] = scan(f"{SWAP}\n{REGISTERED}\n{SWAP}", Where.KUBELET)
    assert (match.first, match.last) == (2, 2)


def test_an_entry_that_must_last_counts_only_at_the_end():
    lines = [POST + "dial tcp 192.0.2.10:6443: connect: connection refused", *["all is well"] * (LAST_LINES - 1)]
    assert codes("\n".join(lines)) == ["api-connection-refused"]
    assert codes("\n".join([*lines, "all is well"])) == []


def test_a_match_gives_its_words_as_the_line_spells_them():
    [match] = scan('x: Running With \\"swap\\" on is not supported: y', Where.KUBELET)
    assert 'With \\"swap\\" on is not supported' in match.words()


def test_in_a_busy_log_the_end_is_its_last_minute():
    refused = f"2024-01-01T10:00:00+0000 w1 kubelet[1]: {POST}dial tcp 192.0.2.10:6443: connect: connection refused"
    for later, expected in (("00:59", ["api-connection-refused"]), ("01:01", [])):
        busy = [f"2024-01-01T10:{later}+0000 w1 kubelet[1]: all is well"] * LAST_LINES
        assert codes("\n".join([refused, *busy])) == expected


def test_the_index_finds_what_a_regular_expression_finds():
    chance = random.Random(1)

    def text(alphabet, longest):
        return "".join(chance.choices(alphabet, k=chance.randint(1, longest)))

    found = 0
    for _ in range(1500):
        pattern = text('gGha1 *"', 6)
        lines = [text('gGha1 \\"\u0130\r', 14) + "." for _ in range(6)]
        expression = ".*".join(re.escape(piece) for piece in pattern.replace('"', "").split("*"))
        expected = [n for n, line in enumerate(lines) if re.search(expression, re.sub(r'[\\"]', "", line), re.I)]
        matches = scan("\n".join(lines), Where.UNIT, [entry(pattern)])
        assert [(m.first, m.last) for m in matches] == ([(expected[0], expected[-1])] if expected else []), (
            pattern,
            lines,
        )
        found += len(matches)
    assert 300 < found < 1400


def _place_of(name):
    if "host_service_logs" not in name:
        return Where.CONTAINER
    return {"kubelet_service.log": Where.KUBELET, "crio_service.log": Where.RUNTIME}.get(Path(name).name, Where.UNIT)


@pytest.mark.parametrize("cluster", ["aws", "metal", "ovn"])
def test_nothing_fires_on_a_healthy_cluster(cluster):
    archive = MUST_GATHERS / f"must-gather-{cluster}.tar.xz"
    if not archive.is_file():
        pytest.skip("NODEGATE_MUST_GATHERS names no folder with the must-gathers")
    # A log may be cut at any line. So what can end the wait must not even appear for a while.
    entries = [replace(each, healed_by=()) if each.permanent else each for each in BUILT_IN]
    # The 4.18 cluster lost its way out for minutes while it was installed, and its logs rightly say so.
    entries = [each for each in entries if each.permanent or cluster != "ovn"]
    fired, size = [], 0
    with tarfile.open(archive) as files:
        for member in files:
            if member.isfile() and member.name.endswith((".log", "/events.yaml")):
                text, place = files.extractfile(member).read().decode(errors="replace"), _place_of(member.name)
                if member.name.endswith(".yaml"):
                    events = objects_of_kind(io.StringIO(text), member.name, "events")
                    messages = {each.get("message", "") for each in events}
                    matches = [match for message in messages for match in scan(message, Where.EVENT, entries)]
                else:
                    matches = scan(text, place, entries)
                size += len(text)
                fired += [(match.entry.code, Path(member.name).parts[-4:], match.line[:300]) for match in matches]
    assert size > 10_000_000 and fired == []


@pytest.mark.skipif(not RECORDING.is_file(), reason="NODEGATE_OKD_RECORDING names no recording")
def test_nothing_fires_on_a_healthy_join():
    said = set()
    with gzip.open(RECORDING) as lines:
        for obj in (json.loads(line)["object"] for line in lines):
            if obj["kind"] == "Event":
                said.add((f"{obj.get('reason')}: {obj.get('note')}", Where.EVENT))
            elif obj["kind"] == "Node":
                said.update((each.get("message", ""), Where.NODE) for each in obj["status"].get("conditions", []))
                said.update((each, Where.NODE) for each in obj["metadata"].get("annotations", {}).values())
    assert len(said) > 50
    assert [(text, codes(text, place)) for text, place in said if codes(text, place)] == []
