"""The audit night after night: baselines, acceptances and metrics."""

import os
import re
import shutil
import subprocess
from datetime import date, datetime, timedelta, timezone

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from plugins.module_utils._audit.acceptances import acceptances
from plugins.module_utils._audit.baseline import is_same_cluster
from plugins.module_utils._audit.metrics import render_metrics
from plugins.module_utils._audit.triage import triage
from plugins.module_utils._model.finding import Finding
from plugins.module_utils._model.result import Result
from tests.collection import CHECKOUT
from tests.support import gathered
from tests.support import objects as make
from tests.support.reports import run_module

TODAY = datetime.now(timezone.utc).date()
SAMPLE = CHECKOUT / "tests/samples/format-1"


@pytest.fixture
def night(tmp_path):
    def run(cordoned=(), cluster_id="one", **options):
        files = {**gathered.half_broken(1), gathered.VERSION: gathered.cluster_version(cluster_id=cluster_id)}
        names = ("w0", "w1")
        files.update({f"{gathered.NODES}/{name}.yaml": make.node(name, cordoned=name in cordoned) for name in names})
        files[gathered.SDN_PODS] = gathered.listing(*(make.pod(make.SDN, name) for name in names))
        files[gathered.LEASES] = gathered.listing(*map(make.lease, names))
        files[gathered.NETWORK] = make.operator(related=[make.SDN])
        source = gathered.write(tmp_path / "source", files)
        return run_module("readiness_info", tmp_path / "reports", **{"source": source, **options})

    return run


def test_the_first_night_is_a_note_and_later_nights_fail_only_on_what_is_new(night, tmp_path):
    options = {"baseline": str(tmp_path / "reports"), "fail_on_new": True}
    first = night(["w0"], **options)
    assert (first["failed"], first["changes"], first["baseline"], first["failing"]["error"]) == (False, [], None, 1)
    assert any(each.startswith("no baseline yet") for each in first["notices"])
    other = night(cluster_id="two", **options)
    assert (other["changes"], other["baseline"]) == ([], None)
    assert any("only of other clusters" in each for each in other["notices"])
    (tmp_path / "reports/zz-readiness_info-x").mkdir()
    (tmp_path / "reports/zz-readiness_info-x/report.json").write_text("{cut")
    second = night(["w0"], **options)
    assert second["baseline"]["path"] == first["report"]["path"] + "/report.json"
    assert (second["severities"]["error"], second["failing"]["error"], second["changes"]) == (1, 0, [])
    assert second["msg"].startswith("1 of 2 nodes ready, 1 finding known from the baseline; not proven")
    night(nodes="w1", **options)  # a narrower audit in between is not the baseline of the whole
    third = night(["w0", "w1"], **options)
    assert [(each["node"], each["new"], each["counts"]) for each in third["findings"]] == [
        ("w0", False, False),
        ("w1", True, True),
    ]
    assert "; w1: node-cordoned" in third["msg"]


def test_a_released_report_serves_its_own_cluster_and_no_other(night, tmp_path):
    own = run_module("readiness_info", tmp_path, source=str(SAMPLE), baseline=str(SAMPLE / "report.json"))
    assert own["baseline"]["path"] == str(SAMPLE / "report.json")
    assert [each["new"] for each in own["findings"] if each["code"] == "pod-crash-looping"] == [False]
    other = night(baseline=str(SAMPLE / "report.json"))
    assert (other["changes"], other["notices"][-1].endswith("is a report of another cluster")) == ([], True)
    assert "cannot read the report" in night(baseline=str(SAMPLE / "report.html"))["msg"]


def report(server, names="a b c", **cluster):
    return {"cluster": {"server": server, **cluster}, "nodes": {name: {} for name in names.split()}}


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (report("https://a", id="1"), report("/files", "x", id="1"), True),
        (report("https://a", id="1"), report("https://a", id="2"), False),
        (report("https://a", node_uids=["1", "2"]), report("https://b", node_uids=["2", "3"]), True),
        (report("https://a", node_uids=["1"]), report("https://a/ (context x, no proxy)", node_uids=["9"]), True),
        (report("/files", node_uids=["1"]), report("/files", node_uids=["9"]), False),
        (report("https://a"), report("https://b", id="1"), False),
        (report("https://a"), report("/files", "b c d", id="1"), True),
        (report("/files"), report("/files", "c d e", id="1"), False),
    ],
)
def test_which_reports_are_of_one_cluster(one, other, same):
    assert (is_same_cluster(one, other), is_same_cluster(other, one)) == (same, same)


def accept(days, **more):
    return {"code": "node-cordoned", "reason": "new disk", "until": str(TODAY + timedelta(days)), **more}


def test_an_acceptance_covers_its_own_node_and_expires_even_under_fail_on_new(night, tmp_path):
    options = {"baseline": str(tmp_path / "reports"), "fail_on_new": True}
    first = night(["w0", "w1"], accept=[accept(2, node="W0"), accept(2, code="gone")])
    assert [each.get("accepted", {}).get("reason") for each in first["findings"]] == ["new disk", None]
    assert (first["failing"]["error"], first["nodes"]["w0"]["ready"]) == (1, False)
    assert [line for line in first["table"] if line.startswith(("accepted", "the acceptance"))] == [
        f"accepted until {TODAY + timedelta(2)}: w0: node-cordoned: new disk",
        "the acceptance of gone matches no finding",
    ]
    for _ in range(2):
        later = night(["w0", "w1"], accept=[accept(-1, node="w0")], **options)
        assert [each["counts"] for each in later["findings"]] == [True, False]
        assert (
            later["notices"][-1] == f"the acceptance of node-cordoned on w0 expired on {TODAY - timedelta(1)}: new disk"
        )


@pytest.mark.parametrize(("today", "counts"), [(date(2030, 1, 31), False), (date(2030, 2, 1), True)])
def test_an_acceptance_holds_through_its_last_day(today, counts):
    result = Result(findings=[Finding("x", code="pool-paused", node="w1"), Finding("x", code="pool-degraded")])
    triage(result, acceptances([{"code": "pool-*", "reason": "x", "until": date(2030, 1, 31)}]), today, None, False)
    assert [each.counts for each in result.findings] == [counts, counts]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ("node-cordoned", "write the whole -e as JSON"),
        (["node-cordoned"], "accept is a list of dicts with the keys code, node, reason, until"),
        ([accept(1), {"code": "a", "reason": "b"}], "missing required arguments: until found in accept"),
        ([accept(1, reason=" ")], "accept: reason is empty"),
        ([accept(1, nodes="w1")], "there is no option accept.nodes"),
        ([accept(1, node=["w1"])], "node must be one text"),
        ([accept(1, until="01/02/2030")], "YYYY-MM-DD, not 01/02/2030"),
        ([accept(1, until="2030-02-30")], "YYYY-MM-DD"),
    ],
)
def test_a_bad_acceptance_is_refused(night, given, words):
    result = night(accept=given)
    assert (result["failed"], words in result["msg"]) == (True, True), result["msg"]


def samples(text):
    return {
        (each.name, *(value for key, value in sorted(each.labels.items()) if key != "cluster")): each.value
        for family in text_string_to_metric_families(text)
        for each in family.samples
    }


def test_metrics_replace_their_file_even_when_the_audit_is_refused(night, tmp_path):
    path = tmp_path / "textfile" / "nodegate.prom"
    night(["w0", "w1"], accept=[accept(2, node="w1")], metrics_file=str(path))
    found = samples(path.read_text())
    assert (
        found.items()
        >= {
            ("nodegate_audit_success",): 1,
            ("nodegate_nodes", "not_ready"): 2,
            ("nodegate_node_check_ok", "schedulable", "w0"): 0,
            ("nodegate_findings", "error", "open"): 1,
            ("nodegate_findings", "warning", "open"): 0,
            ("nodegate_finding", "node-cordoned", "w1", "error", "accepted"): 1,
        }.items()
    )
    documented = set(re.findall(r"^\| `(nodegate_\w+)`", (CHECKOUT / "docs/audit.md").read_text(), re.MULTILINE))
    assert {key[0] for key in found} == documented
    before = path.stat()
    assert night(source=str(tmp_path / "absent"), metrics_file=str(path))["failed"]
    assert (samples(path.read_text())["nodegate_audit_success",], len(samples(path.read_text()))) == (0, 3)
    assert (os.listdir(path.parent), before.st_mode & 0o777) == ([path.name], 0o644)
    assert path.stat().st_ino != before.st_ino
    unwritten = night(metrics_file=str(path.parent))
    assert (unwritten["failed"], "was not written" in unwritten["notices"][-1]) == (False, True)


def test_a_name_stays_one_label():
    name = 'a"} 1\nb\\'
    (first, *_) = text_string_to_metric_families(render_metrics({name: {}}, 5))
    assert [each.labels for each in first.samples] == [{"cluster": name}]


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")
def test_promtool_takes_the_metrics_and_the_documented_rule_fires_for_the_right_clusters(night, tmp_path):
    audits = {"good": night(), "accepted": night(["w0"], accept=[accept(2)]), "broken": night(["w0"]), "down": {}}
    audits["second-night"] = night(["w0"], baseline=audits["broken"]["report"]["path"], fail_on_new=True)
    audits["unjudged"] = night(nodes="mistyped", fail_on="never")
    assert audits["second-night"]["outcome"] == "passed"
    text = render_metrics(audits, 0)
    subprocess.run(["promtool", "check", "metrics"], input=text, text=True, check=True)
    (rule,) = re.findall(r"```yaml\n(groups:.*?)```", (CHECKOUT / "docs/audit.md").read_text(), re.DOTALL)
    (tmp_path / "rule.yml").write_text(rule)
    series = [line.rpartition(" ") for line in text.splitlines() if not line.startswith("#")]

    def firing(at, names):
        summary = "The node audit of {} found an error, failed or is overdue"
        alerts = [{"exp_labels": {"cluster": n}, "exp_annotations": {"summary": summary.format(n)}} for n in names]
        return {"eval_time": at, "alertname": "NodegateAudit", "exp_alerts": alerts}

    test = {
        "interval": "1h",
        "input_series": [{"series": name, "values": f"{value}+0x30"} for name, _, value in series],
        "alert_rule_test": [firing("25h", ["broken", "down", "second-night", "unjudged"]), firing("27h", audits)],
    }
    plan = {"rule_files": ["rule.yml"], "evaluation_interval": "1h", "tests": [test]}
    (tmp_path / "test.yml").write_text(yaml.safe_dump(plan))
    subprocess.run(["promtool", "test", "rules", "test.yml"], cwd=tmp_path, check=True)
