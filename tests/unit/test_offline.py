import bz2
import gzip
import json
import re
import stat
import tarfile
import zipfile

import pytest
import yaml

from plugins.module_utils._sources.files.compressed import zstd
from tests.support import objects as make
from tests.support.gathered import (
    CAUSE,
    CSR,
    DAEMONSETS,
    LEASES,
    LOG,
    NETWORK,
    NODES,
    POOL,
    ROOT,
    SDN_PODS,
    VERSION,
    as_bytes,
    as_tar,
    as_zip,
    cluster_version,
    dump_folder,
    dump_text,
    gather_extra,
    half_broken,
    inspect,
    listing,
    must_gather,
    under,
    write,
)
from tests.support.reports import run_module


@pytest.fixture
def audit(tmp_path):
    return lambda source: run_module("readiness_info", tmp_path / "out", source=write(tmp_path / "source", source))


def summary(result):
    """Without what is not proven, which differs from form to form."""
    return re.sub("; not proven: [^;]*", "", result["msg"])


def rooted(files):
    return under(ROOT, files)


def as_json(files):
    return {name.replace(".yaml", ".json"): each for name, each in files.items()}


def as_one_list(files):
    return {f"{NODES}.yaml": listing(files.pop(f"{NODES}/good.yaml"), files.pop(f"{NODES}/bad.yaml")), **files}


def as_single_pods(files):
    names = ("sdn-good", "sdn-bad")
    return {
        **{f"namespaces/openshift-sdn/pods/{n}/{n}.yaml": pod for n, pod in zip(names, files.pop(SDN_PODS)["items"])},
        **files,
    }


def from_windows(files):
    return {name: b"\xef\xbb\xbf" + as_bytes(each, name).replace(b"\n", b"\r\n") for name, each in files.items()}


def tar_link(name, target, kind=tarfile.SYMTYPE):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, target
    return member


def zip_link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = stat.S_IFLNK << 16
    return member


def with_a_hard_link(files):
    return as_tar({"copy": files.pop(SDN_PODS), **files, SDN_PODS: tar_link(SDN_PODS, "copy", tarfile.LNKTYPE)})


def appended(files, write=as_bytes, kinds=("pods.json", "nodes.json", "daemonsets.json.gz")):
    """As `oc get KIND -A >> FILE` leaves it, where each item says what it is."""
    lists = {**gather_extra(files), "daemonsets.json.gz": files[DAEMONSETS]}
    names = {"pods.json": "Pod", "nodes.json": "Node", "daemonsets.json.gz": "DaemonSet"}
    return b"".join(write(listing(*({**item, "kind": names[each]} for item in lists[each]["items"]))) for each in kinds)


def to_json(content, **how):
    return json.dumps(content, **how).encode() + b"\n"


WARNING = b'Warning: would violate PodSecurity "restricted:latest": host namespaces (hostNetwork=true)\n'
SAVED = {
    "YAML": as_bytes,
    "JSON": to_json,
    "JSON with its keys reversed": lambda each: to_json(dict(reversed(each.items())), indent=2),
    "jq .items": lambda each: to_json(each["items"], indent=2),
    "jq .items[]": lambda each: b"".join(map(to_json, each["items"])),
    "yq .items": lambda each: as_bytes(each["items"]),
    "YAML under a warning": lambda each: WARNING + as_bytes(each),
    "JSON under a warning": lambda each: WARNING + to_json(each, indent=4),
    "JSON under a comment and a command": lambda each: b"# prod\n\n$ oc get all -A\n" + to_json(each),
}


def saved(files, write):
    lists = gather_extra(files)
    return {name: write(each) if name.endswith(".json") and each["items"] else each for name, each in lists.items()}


def troubleshoot(files):
    lists = gather_extra(files)
    return under(
        "support-bundle-2023/cluster-resources",
        {
            "nodes.json": lists["nodes.json"],
            "pods/openshift-sdn.json": files[SDN_PODS],
            "pods/logs/openshift-sdn/sdn-bad/sdn-previous.log": LOG,
            "daemonsets/openshift-sdn.json": files[DAEMONSETS],
            "leases/kube-node-lease.json": files[LEASES],
            "certificatesigningrequests.json": lists["csr.json"],
            "custom-resources/clusteroperators.config.openshift.io.json": [files[NETWORK]],
            "custom-resources/machineconfigpools.machineconfiguration.openshift.io.json": [files[POOL]],
        },
    )


def with_bare_timestamps(files):
    return {name: as_bytes(each).replace(b"'2023", b"2023").replace(b"Z'", b"Z") for name, each in files.items()}


MUST_GATHERS = {
    **{each.__name__: each for each in (dict, rooted, as_json, as_one_list, as_single_pods, from_windows)},
    "bare timestamps": with_bare_timestamps,
    **{f"tar {how}": lambda files, how=how: as_tar(rooted(files), how) for how in ("", "gz", "xz")},
    "tar bz2": lambda files: bz2.compress(as_tar(files, "")),
    "tar zst": lambda files: zstd.compress(as_tar(files, "")),
    "tar -P": lambda files: as_tar(under("/home/ann/../bob", files)),
    "tar with links that lead out": lambda files: as_tar({"x": tar_link("x", "/etc"), "../y": "y", **files}),
    "zip with a link that leads out": lambda files: as_zip({zip_link("x"): "../y", **files}),
    "tar with a hard link": with_a_hard_link,
    "tar that ends in a zip": lambda files: as_tar({**files, "notes.zip": as_zip({"a": "b"})}, ""),
    "zip": lambda files: as_zip(rooted(files)),
    "zip from Windows": lambda files: as_zip({name.replace("/", "\\"): each for name, each in rooted(files).items()}),
    "zip from a Mac": lambda files: as_zip({**under("Must", files), f"__MACOSX/Must/{NODES}/._bad.yaml": b"\0\5"}),
    "gzipped twice": lambda files: gzip.compress(as_tar(files)),
    "tar in zip": lambda files: as_zip({"notes.txt": "x", "logs.tar": as_tar({"a": "b"}), "a/x.tgz": as_tar(files)}),
    "zip in tar in a folder": lambda files: {"artifacts/must-gather.tar": as_tar({"x.zip": as_zip(rooted(files))})},
    "beside a stray list": lambda files: {"nodes.json": listing(make.node("stray")), **rooted(files)},
}
OTHER_FORMS = {
    "inspect": (inspect, {"live"}),
    "gather-extra": (gather_extra, {"live"}),
    **{f"lists of {name}": (lambda files, how=how: saved(files, how), {"live"}) for name, how in SAVED.items()},
    "lists with short names": (
        lambda files: {name.replace("daemonsets", "ds"): each for name, each in gather_extra(files).items()},
        {"live"},
    ),
    "troubleshoot.sh": (lambda files: as_tar(troubleshoot(files)), set()),
    "gather-extra, unpacked by a download": (
        lambda files: {k: gzip.decompress(v) if k.endswith(".gz") else v for k, v in gather_extra(files).items()},
        {"live"},
    ),
    "gather-extra with its own inspect": (
        lambda files: as_zip({**gather_extra(files), "inspect/event-filter.html": "", f"inspect/{NODES}/x.yaml": ""}),
        {"live"},
    ),
    **{
        f"dump {name}": (form, {"live", "serving", "operators"})
        for name, form in {
            "folder": dump_folder,
            "folder of YAML, packed": lambda files: as_tar(under("dump", dump_folder(files, ".yaml"))),
            "text": dump_text,
            "text of YAML, gzipped": lambda files: gzip.compress(dump_text(files, ".yaml")),
            "text from PowerShell": lambda files: dump_text(files).decode().replace("\n", "\r\n").encode("utf-16"),
            "text from a terminal": lambda files: dump_text(files).replace(b"\n", b"  \n"),
            "text in a zip": lambda files: as_zip({"output.txt": dump_text(files)}),
        }.items()
    },
}


@pytest.mark.core  # the archive libraries differ from one Python to the next
@pytest.mark.parametrize("shape", MUST_GATHERS)
def test_a_must_gather_is_judged_as_of_its_own_time(audit, shape):
    result = audit(MUST_GATHERS[shape](must_gather()))
    assert summary(result) == f"1 of 2 nodes ready; {CAUSE}"
    assert (result["taken_at"], result["report"]["missing"]) == (make.stamp(0), [])


@pytest.mark.parametrize("name", OTHER_FORMS)
def test_each_form_gives_the_same_verdicts_and_names_what_it_cannot_prove(audit, name):
    form, skipped = OTHER_FORMS[name]
    result = audit(form(must_gather()))
    assert (summary(result), result["report"]["missing"]) == (f"1 of 2 nodes ready; {CAUSE}", [])
    assert set(result["skipped_checks"]) - {"traffic"} == skipped
    assert skipped <= result["nodes"]["good"]["unproven"].keys()


@pytest.mark.parametrize("how", SAVED)
def test_lists_that_were_appended_to_one_file_are_read_in_any_order(audit, how):
    result = audit(appended(must_gather(), SAVED[how]))
    assert summary(result).startswith("1 of 2 nodes ready; bad: pod-crash-looping"), result["msg"]


def taken_at(hour, files):
    return {"timestamp": f"2023-11-14 {hour}:00:00.1 +0200 CEST m=+1.6\n", **under("image", files)}


def healthy():
    files = {**must_gather(), SDN_PODS: listing(make.pod(make.SDN, "good"), make.pod(make.SDN, "bad"))}
    return {**files, NETWORK: make.operator(related=[make.SDN])}


def as_archive(name, files):
    return {f"{name}.tar.gz": as_tar(files)}


@pytest.mark.parametrize("pack", [under, as_archive])
def test_of_two_must_gathers_the_newer_is_read_whatever_their_names(audit, pack):
    older = pack("must-gather.local.9", taken_at(22, healthy()))
    result = audit({**older, **pack("must-gather.local.1", taken_at(23, must_gather()))})
    assert summary(result) == f"1 of 2 nodes ready; {CAUSE}"
    assert any("must-gather.local.1" in each and "the newest of 2" in each for each in result["notices"])


@pytest.mark.parametrize(
    "newer",
    [under("must-gather.local.1", taken_at(23, {NETWORK: make.operator()})), {"must-gather.tar.gz": "cut"}],
    ids=["without Nodes", "unreadable"],
)
def test_an_older_must_gather_never_stands_in_for_a_damaged_one(audit, newer):
    older = under("must-gather.local.9", taken_at(22, healthy()))
    result = audit({**({"must-gather-old.tar": as_tar(older)} if len(newer) == 1 else older), **newer})
    assert not any(node["ready"] for node in result.get("nodes", {}).values())


def test_a_plug_ins_image_does_not_hide_the_main_one(audit):
    plug_in = {
        f"z-plug-in/{NODES}/good.yaml": make.node("good"),
        "z-plug-in/timestamp": "2023-11-14 22:19:00 +0000 UTC",
    }
    assert summary(audit({**taken_at(23, must_gather()), **plug_in})) == f"1 of 2 nodes ready; {CAUSE}"


@pytest.mark.parametrize("timestamp", ["", "2023-11-14 22:12:00.1 +0000 UTC m=+0.5\n"], ids=["lost", "cut"])
def test_leases_are_fresh_though_the_timestamp_is_lost_and_events_were_gathered_later(audit, timestamp):
    late = {**make.event("default/x", "Pulled", "late"), "metadata": make.meta("default/x", 600)}
    result = audit({**healthy(), "timestamp": timestamp, "namespaces/default/core/events.yaml": listing(late)})
    assert summary(result) == "2 of 2 nodes ready"


def test_one_nodes_clock_does_not_make_the_others_look_dead(audit):
    files = {**half_broken(4), "timestamp": ""}
    files[LEASES]["items"][1] = make.lease("w1", 3600)
    assert [name for name, node in audit(files)["nodes"].items() if not node["checks"]["live"]] == ["w1"]


@pytest.mark.parametrize("config", [{"currentConfig": "", "desiredConfig": "", "state": ""}, {}], ids=["none", "named"])
def test_a_hosted_cluster_has_no_pools_and_is_ready(audit, config):
    files = {**healthy(), NETWORK.replace("network", "dns"): make.operator("dns")}
    files.update({f"{NODES}/{name}.yaml": make.node(name, config=config) for name in ("good", "bad")})
    del files[POOL]
    assert summary(audit(files)) == "2 of 2 nodes ready"


def insights(files, *unhealthy):
    return {
        **{f"config/node/{name}.json": files[f"{NODES}/{name}.yaml"] for name in ("good", "bad")},
        **{f"config/pod/openshift-sdn/{each['metadata']['name']}.json": each for each in unhealthy},
        "config/clusteroperator/network.json": files[NETWORK],
        "config/machineconfigpools/worker.json": files[POOL],
        "cluster-scoped-resources/rbac.authorization.k8s.io/clusterroles/admin.json": {},
    }


def test_an_insights_archive_proves_what_it_holds(audit):
    nodes = audit(as_tar(insights({**healthy(), f"{NODES}/bad.yaml": make.node("bad", Ready=False)})))["nodes"]
    assert (nodes["good"]["ready"], nodes["bad"]["checks"]["ready"]) == (True, False)
    assert {"network", "pods", "live"} <= nodes["good"]["unproven"].keys()


def test_a_dump_shows_a_degraded_config_though_it_holds_no_pools(audit):
    files = {**must_gather(), f"{NODES}/good.yaml": make.node("good", config={"state": "Degraded"})}
    assert "machine-config-degraded" in audit(dump_folder(files))["nodes"]["good"]["msg"]


DNS = "openshift-dns/dns-default"
WHOLE_IN_A_BUNDLE = {"format_version": 1, "complete": [["pods", "openshift-sdn"]]}


@pytest.mark.parametrize(
    ("more", "pods"),
    [
        ({}, None),
        ({"event-filter.html": ""}, True),
        ({"nodegate.json": WHOLE_IN_A_BUNDLE, "namespaces/openshift-dns/core/pods.yaml": listing()}, True),
    ],
    ids=["must-gather", "inspect", "bundle"],
)
def test_a_daemonset_whose_pods_were_not_gathered_fails_no_node(audit, more, pods):
    files = {**must_gather(), "namespaces/openshift-dns/apps/daemonsets.yaml": listing(make.daemonset(DNS)), **more}
    assert audit(files)["nodes"]["good"]["checks"]["pods"] is pods


def test_a_node_without_a_name_is_not_dropped_in_silence(audit):
    files = gather_extra(must_gather())
    files["nodes.json"]["items"].insert(0, {"metadata": {"name": None}})
    assert audit(files)["report"]["missing"] == ["nodes.json: left out 1 item without a name"]


@pytest.mark.parametrize("version", ["4.13.9", "4.18.0"])
def test_a_must_gather_without_leases_or_csrs_is_ready_with_live_not_proven(audit, version):
    files = {**must_gather(), VERSION: cluster_version(version)}
    del files[LEASES], files[CSR]
    good = audit(files)["nodes"]["good"]
    assert (good["unproven"]["live"], good["checks"]["serving"], good["ready"]) == ("not-in-files", True, True)


def without(files, *starts):
    return {name: each for name, each in files.items() if not name.startswith(starts)}


def with_dns():
    """Both nodes have their network, and dns-default crash-loops on `bad`."""
    daemonset = {**make.daemonset(DNS), "status": {"currentNumberScheduled": 2}}
    pods = [make.pod(DNS, "good"), make.pod(DNS, "bad", make.container("dns", "CrashLoopBackOff", restarts=5))]
    operator = make.operator("dns")
    operator["status"]["relatedObjects"] = [{"resource": "namespaces", "name": "openshift-dns"}]
    return {
        **healthy(),
        NETWORK.replace("network", "dns"): operator,
        DNS_DAEMONSETS: listing(daemonset),
        DNS_PODS: listing(*pods),
        "namespaces/openshift-dns/pods/dns-default-good/dns-default-good.yaml": pods[0],
    }


def lists_without_all_namespaces(kind):
    files = with_dns()
    pods, daemonsets = files[SDN_PODS]["items"], files[DAEMONSETS]["items"]
    every = {"pods": pods + files[DNS_PODS]["items"], "daemonsets": daemonsets + files[DNS_DAEMONSETS]["items"]}
    every[kind] = {"pods": pods, "daemonsets": daemonsets}[kind]
    lists = {f"{name}.json": listing(*items) for name, items in every.items()}
    return {**without(gather_extra(files), "daemonsets"), **lists}


def in_a_custom_pool():
    config = dict.fromkeys(("currentConfig", "desiredConfig"), f"rendered-infra-{'0' * 32}")
    return {**healthy(), f"{NODES}/bad.yaml": make.node("bad", config=config)}


DNS_DAEMONSETS, DNS_PODS = (each.replace("sdn", "dns") for each in (DAEMONSETS, SDN_PODS))
GAPS = {
    "a namespace": (lambda: without(with_dns(), "namespaces/openshift-dns"), "lacks the DaemonSets of openshift-dns"),
    "all namespaces": (lambda: without(with_dns(), "namespaces/"), "`oc adm must-gather`"),
    "a list is cut": (
        lambda: {**with_dns(), DNS_DAEMONSETS: cut_short(with_dns()[DNS_DAEMONSETS])},
        f"{DNS_DAEMONSETS}: it is cut short; gather it again with `oc adm must-gather`",
    ),
    "a list and its operator": (
        lambda: without(with_dns(), DNS_DAEMONSETS, NETWORK.replace("network", "dns")),
        f"has pods of {DNS}, and no such DaemonSet",
    ),
    "a list and one pod's file": (lambda: without(with_dns(), DNS_PODS), f"lacks some pods of {DNS}"),
    "a Node": (lambda: without(with_dns(), f"{NODES}/bad"), "in the source"),
    "a custom pool": (in_a_custom_pool, "lacks the pool infra"),
    "a link out of the archive": (
        lambda: as_tar({**with_dns(), DNS_DAEMONSETS: tar_link(DNS_DAEMONSETS, "/etc/passwd")}),
        "it is a link to a file that is not in the archive",
    ),
    "the end of the archive": (lambda: as_tar(healthy(), "").rstrip(b"\0"), "the archive is cut short"),
    "pods without -A": (lambda: lists_without_all_namespaces("pods"), "`oc get pods -A -o json > pods.json`"),
    "DaemonSets without -A": (lambda: lists_without_all_namespaces("daemonsets"), "`oc get daemonsets -A -o json"),
    "a dump without -A": (
        lambda: {"nodes.json": listing(make.node("bad")), "default/daemonsets.json": listing()},
        "--all-namespaces",
    ),
    "an Insights archive's DaemonSets": (
        lambda: insights(healthy(), must_gather()[SDN_PODS]["items"][1]),
        "their pod openshift-sdn/sdn-bad is not Ready",
    ),
}


def test_the_crash_loop_that_the_gaps_below_hide_is_found_without_them(audit):
    assert "bad: pod-crash-looping: openshift-dns/dns-default-bad" in audit(with_dns())["msg"]


@pytest.mark.parametrize("name", GAPS)
def test_what_is_missing_is_named_and_neither_passes_nor_blames_a_node(audit, name):
    source, words = GAPS[name]
    result = audit(source())
    bad = result["nodes"]["bad"]
    assert (bad["ready"], words in bad["msg"]) == (False, True), bad["msg"]
    assert not any(False in node["checks"].values() for node in result["nodes"].values())


def test_a_must_gathers_connectivity_checks_are_found(audit):
    name = "openshift-network-diagnostics/network-check-source-x-to-network-check-target-good"
    check = {"metadata": make.meta(name), "status": {"conditions": make.conditions(Reachable=False)}}
    result = audit(
        {**must_gather(), "pod_network_connectivity_check/podnetworkconnectivitychecks.yaml": listing(check)}
    )
    assert ("good", "connectivity-check-failing") in [(each["node"], each["code"]) for each in result["findings"]]


def cut_short(content, name=".yaml"):
    lines = as_bytes(content, name).splitlines(keepends=True)
    return b"".join(lines[: len(lines) // 2])


DAMAGES = {"absent": None, "empty": lambda *_: "", "cut": cut_short, "cut-json": lambda *_: '{"items": [{"a'}
NEEDED = [
    (dict, LEASES, "live"),
    (dict, SDN_PODS, "network"),
    (dict, DAEMONSETS, "network"),
    (dict, NETWORK, "operators"),
    (dict, POOL, "machine_config"),
    (dict, CSR, "serving"),
    (inspect, SDN_PODS, "network"),
    (inspect, POOL, "machine_config"),
    (gather_extra, "pods.json", "network"),
    (gather_extra, "daemonsets.json.gz", "network"),
    (gather_extra, "csr.json", "serving"),
    (gather_extra, "clusteroperators.json", "operators"),
    (dump_folder, "openshift-sdn/pods.json", "network"),
]
MAY_BE_ABSENT = [(dict, CSR), (dict, LEASES), (inspect, POOL)]


@pytest.mark.parametrize(
    ("form", "name", "check", "damage"),
    [(*row, damage) for row in NEEDED for damage in DAMAGES if damage != "absent" or row[:2] not in MAY_BE_ABSENT],
)
def test_what_the_source_lacks_is_unknown_and_never_healthy(audit, form, name, check, damage):
    files = form(must_gather())
    content = files.pop(name)
    if DAMAGES[damage]:
        files[name] = DAMAGES[damage](content, name)
    result = audit(files)
    assert (result["nodes"]["good"]["checks"][check], result["nodes"]["good"]["ready"]) == (None, False)
    assert damage == "absent" or any(name in gap for gap in result["report"]["missing"])


@pytest.mark.parametrize("into_the_header", [0, 100])
def test_an_archive_that_is_cut_before_its_csrs_does_not_pass_for_a_cluster_without_any(audit, into_the_header):
    files = must_gather()
    whole = as_tar({**{name: each for name, each in files.items() if name != CSR}, CSR: files[CSR]}, "")
    result = audit(whole[: whole.index(CSR.encode()) + into_the_header])
    assert result["nodes"]["good"]["checks"]["serving"] is None
    assert "the archive is cut short" in result["report"]["missing"][0]


@pytest.mark.parametrize("ending", [".json", ".yaml"])
def test_a_dumps_text_that_is_cut_in_the_pods_blames_no_node(audit, ending):
    text = dump_text(must_gather(), ending)
    result = audit(text[: text.index(b"sdn-bad")])
    assert [node["checks"]["network"] for node in result["nodes"].values()] == [None, None]


def test_a_dump_that_lost_the_plugins_daemonset_does_not_pass_on_another(audit):
    files = {
        **dump_folder(must_gather()),
        "openshift-multus/daemonsets.json": listing(make.daemonset(make.MULTUS)),
        "openshift-multus/pods.json": listing(make.pod(make.MULTUS, "good"), make.pod(make.MULTUS, "bad")),
        "openshift-sdn/daemonsets.json": "",
    }
    assert audit(files)["nodes"]["bad"]["checks"]["network"] is None


def test_a_node_whose_file_is_damaged_is_still_listed(audit):
    result = audit({**must_gather(), f"{NODES}/third.yaml": cut_short(make.node("third"))})
    assert (result["nodes"]["third"]["ready"], result["nodes"]["third"]["checks"]["ready"]) == (False, None)


def encrypted(packed):
    flags = packed.index(b"PK\x01\x02") + 8
    return packed[:flags] + b"\x01" + packed[flags + 1 :]


def with_nodes(form, content, name="nodes.json"):
    return lambda: {**form(must_gather()), name: content() if callable(content) else content}


def huge():
    return b" " * (11 << 20)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
X = f"{NODES}/x.yaml"
REFUSED = {
    "laughs": (with_nodes(dict, LAUGHS, X), "aliases expand"),
    "laughs in a dump": (lambda: f"kind: NodeList\n{LAUGHS}".encode(), "aliases expand"),
    "cycle": (with_nodes(gather_extra, "a: &a [*a]"), "aliases expand"),
    "deep JSON": (with_nodes(dump_folder, "[" * 200_000), "nests deeper"),
    "deep YAML": (with_nodes(dict, "a: " + "[" * 200, X), "nests deeper"),
    "huge": (lambda: as_zip(with_nodes(dict, huge, X)()), "larger than 8 MiB"),
    "huge once unpacked": (with_nodes(gather_extra, lambda: gzip.compress(b"{" + huge(), 1)), "larger than 8 MiB"),
    "huge in a dump": (lambda: gzip.compress(b"items:" + huge(), 1), "larger than 8 MiB"),
    "four archives": (
        lambda: as_zip({"a.zip": as_zip({"b.zip": as_zip({"c.zip": as_zip({"d": ""})})})}),
        "nest deeper",
    ),
    "encrypted": (lambda: encrypted(as_zip(must_gather())), "encrypted"),
    "bzip2 in a zip": (lambda: as_zip(must_gather(), zipfile.ZIP_BZIP2), "unpack it first"),
    "half a zip": (lambda: as_zip(must_gather())[:900], "cut short"),
    "text": (lambda: b"hello", "neither"),
    "nothing": (lambda: {"notes.txt": "hello"}, "holds no must-gather"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_would_blow_up_or_lead_outside_or_is_no_source_is_refused(audit, name):
    source, words = REFUSED[name]
    result = audit(source())
    assert (result["failed"], words in result["msg"]) == (True, True), result["msg"]


def test_an_archive_that_claims_to_unpack_to_terabytes_is_refused_at_its_header(audit):
    member = tarfile.TarInfo("huge.log")
    member.size = 1 << 40
    assert "past the limit" in audit(as_zip({"bomb.tar": member.tobuf(tarfile.GNU_FORMAT) + bytes(1024)}))["msg"]


def test_a_link_out_of_a_folder_is_not_followed(audit, tmp_path):
    (tmp_path / "outside.yaml").write_text(yaml.safe_dump(make.node("outsider")))
    (tmp_path / "source" / NODES).mkdir(parents=True)
    (tmp_path / "source" / X).symlink_to(tmp_path / "outside.yaml")
    result = audit(must_gather())
    assert "outsider" not in result["nodes"]
    assert "leads outside the source" in result["report"]["missing"][0]


def test_a_source_that_does_not_exist(tmp_path):
    assert "does not exist" in run_module("readiness_info", tmp_path, source=str(tmp_path / "absent"))["msg"]
