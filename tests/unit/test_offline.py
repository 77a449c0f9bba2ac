import io
import json
import tarfile

import pytest
import yaml

from tests.support import objects as make
from tests.support.reports import run_module

NODES = "cluster-scoped-resources/core/nodes"
SDN_PODS = "namespaces/openshift-sdn/core/pods.yaml"
LEASES = "namespaces/kube-node-lease/coordination.k8s.io/leases.yaml"
NETWORK = "cluster-scoped-resources/config.openshift.io/clusteroperators/network.yaml"
CSR = "cluster-scoped-resources/certificates.k8s.io/certificatesigningrequests/csr-1.yaml"
POOL = "cluster-scoped-resources/machineconfiguration.openshift.io/machineconfigpools/worker.yaml"
DAEMONSETS = "namespaces/openshift-sdn/apps/daemonsets.yaml"
ROOT = "must-gather.local.1/quay-io-image-sha256-abc"


def listing(*items):
    return {"apiVersion": "v1", "items": list(items), "kind": "List"}


def gathered():
    crashing = make.container("sdn", "CrashLoopBackOff", restarts=5)
    return {
        "timestamp": "2023-11-14 22:12:00.1 +0000 UTC m=+0.5\n2023-11-14 22:20:00.2 +0000 UTC m=+480\n",
        f"{NODES}/good.yaml": make.node("good"),
        f"{NODES}/bad.yaml": make.node("bad"),
        LEASES: listing(make.lease("good"), make.lease("bad", -8)),
        NETWORK: make.operator(related=[make.SDN], Progressing=make.awaiting(make.SDN)),
        POOL: make.pool(),
        CSR: make.csr("good", "serving", state="issued"),
        DAEMONSETS: listing(make.daemonset(make.SDN)),
        SDN_PODS: listing(make.pod(make.SDN, "good"), make.pod(make.SDN, "bad", crashing)),
        "namespaces/openshift-sdn/pods/sdn-bad/sdn/sdn/logs/previous.log": "2023-11-14T22:13:00.1Z fatal: no route\n",
        "namespaces/other/core/configmaps.yaml": "a: &a [*a]",
    }


def as_bytes(content):
    return (
        content
        if isinstance(content, bytes)
        else (content if isinstance(content, str) else yaml.safe_dump(content)).encode()
    )


@pytest.fixture
def audit(tmp_path):
    def run(files, source=".", pack=None):
        if pack:
            with tarfile.open(tmp_path / "source.tar", pack) as archive:
                for name, content in files.items():
                    member = content if isinstance(content, tarfile.TarInfo) else tarfile.TarInfo(f"{ROOT}/{name}")
                    data = b"" if member is content else as_bytes(content)
                    member.size = len(data)
                    archive.addfile(member, io.BytesIO(data))
        for name, content in {} if pack else files.items():
            (tmp_path / "source" / ROOT / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "source" / ROOT / name).write_bytes(as_bytes(content))
        place = tmp_path / "source.tar" if pack else tmp_path / "source" / source
        return run_module("readiness_info", tmp_path / "out", source=str(place))

    return run


def as_json(files):
    return {
        name.replace(".yaml", ".json"): json.dumps(each) if isinstance(each, dict) else each
        for name, each in files.items()
    }


def as_one_list(files):
    return {f"{NODES}.yaml": listing(files.pop(f"{NODES}/good.yaml"), files.pop(f"{NODES}/bad.yaml")), **files}


def as_single_pods(files):
    names = ("sdn-good", "sdn-bad")
    return {
        **{f"namespaces/openshift-sdn/pods/{n}/{n}.yaml": pod for n, pod in zip(names, files.pop(SDN_PODS)["items"])},
        **files,
    }


def from_windows(files):
    return {
        name: b"\xef\xbb\xbf" + as_bytes(each).replace(b"\n", b"\r\n") if ".log" not in name else each
        for name, each in files.items()
    }


def with_bare_timestamps(files):
    return {name: as_bytes(each).replace(b"'2023", b"2023").replace(b"Z'", b"Z") for name, each in files.items()}


@pytest.mark.parametrize(
    ("shape", "where"),
    [
        *((dict, where) for where in ({"source": ROOT}, {}, {"pack": "w"}, {"pack": "w:gz"}, {"pack": "w:xz"})),
        *((shape, {}) for shape in (as_json, as_one_list, as_single_pods, from_windows, with_bare_timestamps)),
    ],
)
def test_a_must_gather_is_judged_as_of_its_own_time(audit, shape, where):
    result = audit(shape(gathered()), **where)
    cause = "bad: pod-crash-looping: openshift-sdn/sdn-bad, container sdn, 5 restarts: fatal: no route"
    assert result["msg"] == f"1 of 2 nodes ready; {cause}"
    assert (result["taken_at"], result["report"]["missing"]) == (make.stamp(0), [])


def cut_short(content):
    lines = as_bytes(content).splitlines(keepends=True)
    return b"".join(lines[: len(lines) // 2])


@pytest.mark.parametrize(
    "damage", [None, lambda _: "", cut_short, lambda _: '{"items": [{"a'], ids=["absent", "empty", "cut", "cut-json"]
)
@pytest.mark.parametrize(
    ("name", "check"),
    [
        (LEASES, "live"),
        (SDN_PODS, "network"),
        (DAEMONSETS, "network"),
        (NETWORK, "operators"),
        (POOL, "machine_config"),
        (CSR, "serving"),
    ],
)
def test_what_the_source_lacks_is_unknown_and_never_healthy(audit, name, check, damage):
    files = gathered()
    content = files.pop(name)
    result = audit({**files, **({name: damage(content)} if damage else {})})
    assert (result["nodes"]["good"]["checks"][check], result["nodes"]["good"]["ready"]) == (None, False)
    assert any(name in gap for gap in result["report"]["missing"]) == bool(damage)


def test_a_node_whose_file_is_damaged_is_still_listed(audit):
    result = audit({**gathered(), f"{NODES}/third.yaml": cut_short(make.node("third"))})
    assert (result["nodes"]["third"]["ready"], result["nodes"]["third"]["checks"]["ready"]) == (False, None)


def link(name, target):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = tarfile.SYMTYPE, target
    return member


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({f"{NODES}/x.yaml": LAUGHS}, "aliases expand"),
        ({f"{NODES}/x.yaml": "a: &a [*a]"}, "aliases expand"),
        ({f"{NODES}/x.yaml": "[" * 200_000}, "nests deeper"),
        ({f"{NODES}/x.yaml": b" " * (65 << 20)}, "larger than 64 MiB"),
        ({"../../../x": "x"}, "leads outside"),
        ({"x": tarfile.TarInfo("/etc/x")}, "leads outside"),
        ({"x": link(f"{ROOT}/{NODES}/x.yaml", "/etc/passwd")}, "leads outside"),
    ],
    ids=["laughs", "cycle", "deep", "huge", "dots", "absolute", "link"],
)
def test_what_would_blow_up_or_lead_outside_is_refused(audit, more, words):
    result = audit({**gathered(), **more}, pack="w")
    assert (result["failed"], words in result["msg"]) == (True, True)


def test_an_archive_that_claims_to_unpack_to_terabytes_is_refused_at_its_header(tmp_path):
    member = tarfile.TarInfo("huge.log")
    member.size = 1 << 40
    (tmp_path / "bomb.tar").write_bytes(member.tobuf(tarfile.GNU_FORMAT) + bytes(1024))
    assert "past the limit" in run_module("readiness_info", tmp_path, source=str(tmp_path / "bomb.tar"))["msg"]


def test_a_link_out_of_a_folder_is_not_followed(audit, tmp_path):
    (tmp_path / "outside.yaml").write_text(yaml.safe_dump(make.node("outsider")))
    (tmp_path / "source" / ROOT / NODES).mkdir(parents=True)
    (tmp_path / "source" / ROOT / NODES / "x.yaml").symlink_to(tmp_path / "outside.yaml")
    result = audit(gathered())
    assert "outsider" not in result["nodes"]
    assert "leads outside the source" in result["report"]["missing"][0]


def test_a_source_that_is_none(tmp_path):
    (tmp_path / "text").write_text("hello")
    messages = [
        run_module("readiness_info", tmp_path, source=str(tmp_path / name))["msg"] for name in ("absent", "text", ".")
    ]
    assert [words in said for words, said in zip(("does not exist", "neither", "holds no must-gather"), messages)] == [
        True
    ] * 3
