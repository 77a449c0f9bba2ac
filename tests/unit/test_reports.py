import cProfile
import csv
import json
import pstats
from pathlib import Path

import jsonschema
import pytest

from plugins.module_utils._report.csv_table import render_csv
from plugins.module_utils._report.html.page import render_html
from plugins.module_utils._report.junit import render_junit
from plugins.module_utils._report.run import Run
from plugins.module_utils._report.summary import render_summary
from plugins.module_utils._state.timeline import Timeline
from tests.collection import CHECKOUT
from tests.support.hosts import Host
from tests.support.reports import run_module
from tests.support.scenes import broken_run, failed_run
from tests.support.world import World

SCHEMA = json.loads((CHECKOUT / "docs/report.schema.json").read_text())
SAMPLES = sorted((CHECKOUT / "tests/samples").glob("format-*"))


def undocumented(value, schema, path=""):
    """The keys that the schema lets pass, as it must for later releases, but does not name."""
    if "$ref" in schema:
        schema = SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]]
    if isinstance(value, list):
        return {key for item in value for key in undocumented(item, schema.get("items", {}), path)}
    if not isinstance(value, dict):
        return set()
    named, found = schema.get("properties", {}), set()
    for key, item in value.items():
        if named and key not in named:
            found.add(f"{path}{key}")
        found |= undocumented(item, named.get(key, schema.get("additionalProperties", {})), f"{path}{key}.")
    return found


def test_every_kind_of_report_fits_the_documented_schema_and_is_rendered_whole(tmp_path):
    folder = failed_run(tmp_path)
    for module, options in {"csr_approve": {"nodes": "w1"}, "node_wait": {"nodes": "w1"}, "operator_wait": {}}.items():
        world = World()
        Host(world, member=module != "csr_approve")
        world.run(module, str(tmp_path), timeout=20, stable_for=0, **options)
    accept = [{"code": "pod-crash-looping", "reason": "known", "until": "2999-01-01"}]
    assert not run_module("readiness_info", tmp_path, source=str(folder), baseline=str(folder), accept=accept)["failed"]
    assert run_module("budget_info", tmp_path, replay=[{"timeout": 1}])["runs"] == 1
    paths = list(tmp_path.glob("*/report.json"))
    assert len(paths) == 6
    for path in paths:
        report = json.loads(path.read_text())
        jsonschema.validate(report, SCHEMA)
        assert undocumented(report, SCHEMA) == set()
        assert {"report.html", "summary.md", "junit_nodegate.xml"} <= {each.name for each in path.parent.iterdir()}
        assert not [gap for gap in report["report"]["missing"] if "Error(" in gap]


@pytest.mark.parametrize("render", [render_html, render_junit, render_summary, render_csv])
def test_the_work_of_rendering_grows_no_faster_than_the_nodes(render):
    def work(count):
        run = broken_run(count)
        with cProfile.Profile() as profile:
            written = render(run)
        return pstats.Stats(profile).total_calls, len(written)

    assert all(large < 3.3 * small for small, large in zip(work(30), work(90)))


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "a;=1"])
def test_no_csv_cell_can_become_a_formula(tmp_path, cell):
    folder = failed_run(tmp_path)
    node = folder / "bundle/cluster-scoped-resources/core/nodes/bad.yaml"
    node.write_text(node.read_text().replace("RHEL 8", json.dumps(cell)))
    with Path(
        run_module("readiness_info", tmp_path, source=str(folder))["report"]["path"], "report.csv"
    ).open() as table:
        assert next(csv.DictReader(table))["os"].rpartition(";")[2].startswith("'")


def test_a_full_disk_raises_nothing(tmp_path, monkeypatch):
    timeline = Timeline(open("/dev/full", "wb"))  # noqa: SIM115
    timeline.add(0, "start")
    timeline.close()
    assert "No space left" in timeline.problem
    source = failed_run(tmp_path)
    monkeypatch.setattr("plugins.module_utils._report.folder._create", lambda path, mode: open("/dev/full", "wb"))  # noqa: SIM115
    result = run_module("readiness_info", tmp_path, source=str(source))
    assert "pod-crash-looping" in result["msg"]
    assert result["notices"][-1].endswith("report.json (report.json: No space left on device)")


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_what_each_format_version_wrote_still_opens(tmp_path, sample):
    report = json.loads((sample / "report.json").read_text())
    jsonschema.validate(report, SCHEMA)
    for render in (render_html, render_junit, render_summary):
        assert "MTU of eth0 is too small" in render(Run.of(report))
    audit = run_module("readiness_info", tmp_path, source=str(sample), baseline=str(sample))
    assert {name: node["ready"] for name, node in audit["nodes"].items()} == {"quick": True, "broken": False}
    assert "MTU of eth0 is too small" in audit["msg"]
    assert audit["report"]["missing"] == []
    own = {"timeout": report["options"]["timeout"]}
    (replayed,) = run_module("budget_info", tmp_path, source=str(sample), replay=[own])["replays"]
    assert (replayed["joins"], [each["node"] for each in replayed["failures"]]) == (2, ["broken"])


def test_there_is_a_sample_of_the_current_format():
    assert SAMPLES[-1].name == f"format-{SCHEMA['properties']['format_version']['maximum']}"
