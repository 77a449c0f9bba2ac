"""Failed joins through the playbook `gate`: a real API server and sshd, with simulated kubelets and host programs."""

import json
from pathlib import Path

import pytest

from tests.lab.sshd import Sshd
from tests.support.failed_joins import FAILED_JOINS, kubelet, silent
from tests.support.field_cases import is_right
from tests.support.staging import first_lines

OURS = {"code": "agent-blocks", "pattern": "agent says no", "meaning": "our agent blocks it", "advice": "Call us"}
STAGED = ("a runtime that failed", "an error that the peer logs too", "told to stop", "a CNI file that is not seen")


@pytest.mark.skipif(bool(Sshd.unavailable()), reason=Sshd.unavailable() or "")
def test_the_evidence_reaches_the_first_line(cluster, ansible, tmp_path):
    (tmp_path / "ours.yml").write_text(json.dumps([{**OURS, "sample": "the agent says no"}]))
    reports = {name: FAILED_JOINS[name] for name in STAGED}
    reports["ours"] = silent("agent-blocks", "our agent blocks it", kubelet("the agent says no", level="I"))
    found = first_lines(cluster, ansible, reports, f"nodegate_known_failures={tmp_path / 'ours.yml'}")
    for name, (line, result) in found.items():
        assert line.startswith(f"w1: {reports[name]['code']}: ") and is_right(reports[name], line), line
        folder = Path(result["report"]["path"])
        assert all((folder / file).is_file() for file in result["findings"][0]["files"])
    assert (folder / "bundle/hosts/w1/crio.journal").is_file()
