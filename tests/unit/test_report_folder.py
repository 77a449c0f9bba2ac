import errno
import json
import os
import re
import stat
import tarfile
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from plugins.module_utils._model.errors import InputError
from plugins.module_utils._model.evidence import CommandOutput, HostEvidence
from plugins.module_utils._report.folder import RunFolder
from plugins.module_utils._report.settings import Settings, parse_mode, settings_of
from tests.support.hosts import Host
from tests.support.reports import run_module, write_run
from tests.support.scenes import failed_run
from tests.support.world import World


@pytest.fixture
def umask():
    before = os.umask(0o077)
    yield os.umask
    os.umask(before)


def modes(folder):
    return {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in [folder, *folder.rglob("*")]}


@pytest.mark.parametrize(
    ("typed", "mode"),
    [
        *((typed, 0o644) for typed in ("0644", "644", "'0644'", "'644'", "0o644", "' 644'", "a+r", "u=rw,go=r")),
        *((typed, 0o640) for typed in ("0640", "640", "u=rwX,g=rX,o=", "g+r", "a+r,o-r")),
        *((typed, 0o444) for typed in ("0444", "444", "a=r")),
        ("0600", 0o600),
        ("0770", 0o770),
        ("null", None),
    ],
)
def test_a_mode_as_people_type_it_in_yaml(typed, mode):
    assert parse_mode(yaml.safe_load(typed)) == mode


@pytest.mark.parametrize("given", ["rw", "0999", "64", "420", "4755", 0, -1, True, 6.44, [644], "u-r", 1777])
def test_what_is_no_mode_is_refused(given):
    with pytest.raises(InputError, match="report_mode"):
        parse_mode(given)


@pytest.mark.parametrize(
    ("options", "mask", "files", "folders"),
    [
        ({"report_dir": "elsewhere"}, 0o022, 0o600, 0o700),
        ({"report_dir": "artifacts-2"}, 0o022, 0o600, 0o700),
        ({}, 0o022, 0o644, 0o755),
        ({"report_dir": "artifacts/below"}, 0o007, 0o660, 0o770),
        ({"report_mode": "0600"}, 0o022, 0o600, 0o700),
        ({"report_mode": "0440"}, 0o077, 0o440, 0o750),
    ],
)
def test_who_may_read_a_report(tmp_path, monkeypatch, umask, options, mask, files, folders):
    monkeypatch.chdir(tmp_path)
    umask(mask)
    folder = RunFolder.create(settings_of(options, {"ARTIFACT_DIR": str(tmp_path / "artifacts")}), "x")
    folder.write(("bundle", "a", "b"), "text")
    folder.open("timeline.jsonl").close()
    folder.archive()
    assert modes(folder.path) == {(False, files), (True, folders)}
    assert folder.path.parent.stat().st_mode & folders == folders


def test_a_hosts_files_are_in_the_one_report_and_its_archive(tmp_path, umask):
    world = World()
    world.hosts["w1"] = HostEvidence({"uptime.txt": CommandOutput(0, "up")}, 0.0)
    caller = {"versions": {"ansible": "2.19.1"}, "inventory_hosts": {"w1": "the-host"}}
    folder = write_run(world, tmp_path, nodes="w1", timeout=5, report_mode="0644", archive=True, caller=caller)
    assert json.loads((folder / "report.json").read_text())["hosts"]["w1"]["files"] == ["bundle/hosts/w1/uptime.txt"]
    assert modes(folder) == {(False, 0o644), (True, 0o755)}
    assert all(word in (folder / "summary.md").read_text() for word in ("2.19.1", "the-host"))
    with tarfile.open(folder / "bundle.tar.gz") as archive:
        assert {each.mode for each in archive} == {0o644, 0o755}
        assert f"{folder.name}/bundle/hosts/w1/uptime.txt" in archive.getnames()


def test_a_folder_that_cannot_be_made_loses_no_evidence(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "file").touch()
    folder = failed_run(tmp_path / "file/reports")
    (notice,) = json.loads((folder / "report.json").read_text())["notices"]
    assert notice.startswith(f"cannot write in {tmp_path}/file/reports: ")
    assert notice.endswith(f"; the report is in {folder} instead")
    assert (folder.parent, (folder / "bundle").is_dir()) == (tmp_path, True)


def test_the_places_to_fall_back_on(tmp_path, monkeypatch, umask):
    umask(0o022)
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))

    def place(temporary, artifacts):
        monkeypatch.setattr(tempfile, "tempdir", temporary)
        folder = RunFolder.create(settings_of({"report_dir": "reports"}, {"ARTIFACT_DIR": artifacts}), "x")
        return folder.path and folder.path.parent, folder.mode

    assert place(str(tmp_path), str(tmp_path / "artifacts")) == (tmp_path / "artifacts", 0o644)
    assert place(str(tmp_path), "/dev/null/a") == (tmp_path, 0o600)
    assert place("/dev/null/t", "") == (tmp_path / "home/nodegate-reports", 0o600)
    monkeypatch.setenv("HOME", "/dev/null/h")
    assert place("/dev/null/t", "") == (None, 0o600)


@pytest.mark.parametrize("option", [{"report_mode": "rw"}, {"junit_cases": []}])
def test_a_wrong_option_of_the_reports_is_refused_before_any_work(tmp_path, option):
    result = run_module("node_gate", tmp_path, nodes="w1", **option)
    assert (result["failed"], result["msg"].startswith(next(iter(option)))) == (True, True)


def test_no_name_leads_out_of_the_folder_or_onto_another(tmp_path):
    folder = RunFolder.create(Settings(tmp_path / "reports"), "x")
    names = ["..", "../../x", "/etc/x", "a/b", "a\\b", "", ".hidden", "a\0b", "x" * 400, "\udc80"]
    paths = {(folder.path / folder.write(("bundle", name, name), "text")).resolve() for name in names}
    assert [path.parents[2] for path in paths] == [folder.path.resolve()] * len(names)


def test_the_size_cap_is_a_listed_gap(tmp_path):
    folder = RunFolder.create(Settings(tmp_path), "x")
    folder.cap(10)
    assert [folder.write((name,), "123456") for name in "ab"] == ["a", ""]
    assert folder.missing == ["b: over bundle_max_mb"]


def fill_disk(monkeypatch, room):
    """From now on a file is refused where it and those beside it take more than `room` bytes."""
    replace = Path.replace

    def refusing(draft, target):
        if sum(each.stat().st_size for each in draft.parent.glob("*.*") if each.name != "timeline.jsonl") > room:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refusing)


@pytest.mark.parametrize("passes", [True, False])
@pytest.mark.parametrize(("room", "cases"), [(4000, "all"), (900, "the run's"), (0, "none")])
def test_a_disk_that_fills_up_leaves_the_true_verdict_or_none(tmp_path, monkeypatch, passes, room, cases):
    world = World()
    Host(world, pods_after=8 if passes else None)
    world.at(3, fill_disk, monkeypatch, room)
    result = world.run(nodes="w1", report_dir=str(tmp_path), timeout=60, bundle=False, junit_cases=["checks"])
    folder = Path(result["report"]["path"])
    assert (result["passed"], result["report"]["page"]) == (passes, None)
    assert re.search(r"lacks .*report.html, report.json \(.*No space left on device\)", result["notices"][-1])
    assert "report.html" not in "".join(world.said)
    assert not [path for path in folder.glob("*.*") if "cut off" in path.read_text()]
    suites = [ElementTree.parse(path).find("testsuite") for path in folder.glob("junit*")]
    found = [("all" if len(suite) > 1 else "the run's", suite.get("failures") == "0") for suite in suites]
    assert found == ([] if cases == "none" else [(cases, passes)])
