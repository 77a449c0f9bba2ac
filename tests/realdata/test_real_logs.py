"""The general methods on the journals and logs of real, healthy OpenShift clusters."""

import gzip
import io
import os
import re
import tarfile
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from plugins.module_utils._engine.inspection import Inspection
from plugins.module_utils._logs import unit_chain
from plugins.module_utils._logs.catalogue.built_in import BUILT_IN
from plugins.module_utils._logs.container_logs import ContainerLogs
from plugins.module_utils._logs.error_tree import got_no_answer
from plugins.module_utils._logs.node_logs import SET_UP_UNITS, NodeLogs, journal_file
from plugins.module_utils._logs.reading import worth_quoting
from plugins.module_utils._model.clue import Weight
from plugins.module_utils._model.evidence import EvidenceNeeded, LogKey
from plugins.module_utils._model.finding import Finding
from plugins.module_utils._model.join_steps import Step
from plugins.module_utils._model.objects import key_of
from plugins.module_utils._model.pods import node_of, statuses
from plugins.module_utils._model.text import timestamp
from plugins.module_utils._rulebook import rulebook
from plugins.module_utils._rulebook.diagnose import read_evidence
from plugins.module_utils._rulebook.evidence_needed import journals_of, peer_node, peer_pods
from plugins.module_utils._sources.files.search import open_source
from plugins.module_utils._sources.files.source import FileSource
from plugins.module_utils._state.timeline import Timeline
from tests.support.failed_joins import UNKNOWN
from tests.support.world import plan

MUST_GATHERS = sorted(Path(os.environ.get("NODEGATE_MUST_GATHERS") or "absent").glob("must-gather-*.tar.xz"))
pytestmark = [
    pytest.mark.skipif(not MUST_GATHERS, reason="NODEGATE_MUST_GATHERS names no folder with must-gathers"),
    pytest.mark.parametrize("archive", MUST_GATHERS, ids=lambda path: path.name),
]


@cache
def logs_in(archive):
    with tarfile.open(archive) as files:
        wanted = (each for each in files if each.isfile() and each.name.endswith(("_service.log", "/current.log")))
        return {each.name: files.extractfile(each).read().decode(errors="replace") for each in wanted}


def journals_by_host(archive, unit):
    """All masters share one file."""
    (journal,) = [log for name, log in logs_in(archive).items() if name.endswith(f"masters/{unit}_service.log")] or [""]
    lines = defaultdict(list)
    for line in journal.splitlines():
        if not line.startswith("--"):
            lines[line.split()[3]].append(line)
    return lines


def kubelets_of_each_node(archive):
    with tarfile.open(archive) as files:
        return {
            Path(each.name).parent.name: gzip.decompress(files.extractfile(each).read()).decode().splitlines()
            for each in files
            if each.name.endswith("_logs_kubelet.gz")
        }


def test_a_healthy_kubelet_logs_no_cause_before_it_registers_and_one_line_among_them_is_found(archive):
    hosts = journals_by_host(archive, "kubelet") or kubelets_of_each_node(archive)
    assert len(hosts) >= 3
    for name, lines in hosts.items():
        joining = lines[: next(number for number, line in enumerate(lines) if "Successfully registered" in line)]
        # The 4.18 cluster's API server was really down for a while, which is no false alarm.
        joining = [line for line in joining if not got_no_answer(line)]
        prefix = joining[-1].partition("]: ")[0]
        broken = [*joining[:-40], f"{prefix}]: E0803 09:17:48.200734 1 a.go:1] {UNKNOWN}", *joining[-40:]]
        for journal, expected in ((joining, []), (broken, [UNKNOWN])):
            clues = NodeLogs(name, BUILT_IN, journals={"kubelet": "\n".join(journal)}).clues("kubelet")
            assert [clue.text for clue in clues if clue.weight <= Weight.REMARK] == expected


def test_no_unit_of_a_healthy_host_holds_up_its_kubelet(archive):
    units = {
        unit: journals_by_host(archive, unit) for unit in (*SET_UP_UNITS, "crio", "ovs-vswitchd", "NetworkManager")
    }
    names = {name for hosts in units.values() for name in hosts}
    assert len(names) >= 3
    for name in names:
        outputs = {journal_file(unit): "\n".join(hosts.get(name, ())) for unit, hosts in units.items()}
        outputs["failed-units"] = "NetworkManager-wait-online.service loaded failed failed Network Manager Wait Online"
        logs = NodeLogs(name, BUILT_IN, outputs)
        assert unit_chain.what_the_kubelet_waits_for(logs, unit_chain.read_unit(logs, "kubelet")) is None


def test_one_line_is_found_in_the_middle_of_any_daemons_log(archive):
    by_container = defaultdict(list)
    for name, log in logs_in(archive).items():
        if named := re.search(r"/pods/([a-z-]+)-[a-z0-9]{5}/([^/]+)/", name):
            by_container[named.groups()].append(log.splitlines()[-500:])
    found = []
    for key, logs in by_container.items():
        for lines, peer in zip(logs, logs[1:]):
            stamp = lines[-1].partition(" ")[0] if lines else ""
            broken = [
                *lines[: len(lines) // 2],
                f"{stamp} error: {UNKNOWN}",
                *lines[len(lines) // 2 :],
                "failed to start",
            ]
            clues = ContainerLogs(["\n".join(broken)], has_ended=True, peer_log="\n".join(peer)).clues(BUILT_IN)
            found.append((any(UNKNOWN in clue.text for clue in worth_quoting(clues)), key))
    # One tuned pod of the 4.18 cluster logs two errors of its own that its peer does not.
    assert len(found) > 50 and [key for is_found, key in found if not is_found] in ([], [("tuned", "tuned")])


def test_whatever_a_healthy_node_is_said_to_suffer_from_its_logs_give_no_cause(archive):
    with open_source(str(archive)) as form:
        source = FileSource(form)
        look = Inspection(source, plan("readiness_info"), Timeline(io.BytesIO()), halts=False)
        look.run()
        pods = [pod for pod in look.facts.objects["pods"].values() if node_of(pod)]
        logs = {LogKey(key_of(pod), each["name"]): node_of(pod) for pod in pods for each, _ in statuses(pod)}
        source.collect(EvidenceNeeded(60, logs=logs, journals=journals_of(look.facts, look.verdicts)))
        evidence = source.wait(0)[-1].evidence
    assert len(look.verdicts) == 6 and len(evidence.logs) > 30 and len(evidence.journals) >= 3
    evidence.peer_of = peer_pods(look.facts, (key.pod for key in logs))
    # One for each set of steps, unless another's steps take in all of its own.
    by_steps = {frozenset(each.steps): each for each in rulebook.causes() if each.steps and not each.says_why}
    by_steps |= {frozenset(each.steps): each for each in rulebook.causes() if Step.TRAFFIC in each.steps}
    symptoms = [each for steps, each in by_steps.items() if not any(steps < other for other in by_steps)]
    wrong = []
    for name in look.verdicts:
        evidence.peer_node = peer_node(look.facts, [name])
        for cause in symptoms:
            symptom = Finding("it fails", since=timestamp(look.facts.now), code=cause.code, rank=cause.rank, node=name)
            case = replace(look.case(name), known=[symptom], evidence=evidence)
            wrong += [(name, each.code, each.sentence) for each in read_evidence(case) if each.clues]
            assert case.run.gaps == []
    assert wrong == []
