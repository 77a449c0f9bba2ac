import json
import re
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.lab import faults
from tests.lab.relay import Relay
from tests.lab.sshd import Sshd
from tests.support import gathered
from tests.support import objects as make

from .helpers import play

AUDIT = "nodegate.scaleup.audit"
EXEC = "client.authentication.k8s.io/v1"
HOSTILE = "<script>{{ 6 * 7 }}"


def audits_of(run):
    return {each["host"]: each["result"] for each in run.events if each["action"].endswith("readiness_info")}


def meeting(lab, folder, servers):
    """Kubeconfigs whose exec plugin gives a token only once the last was asked, which takes audits side by side."""
    folder.mkdir()
    token = {"apiVersion": EXEC, "kind": "ExecCredential", "status": {"token": lab.audit_token}}
    for number, server in enumerate(servers):
        wait = f"touch {folder}/{number}; until [ -e {folder}/{len(servers) - 1} ]; do sleep 0.1; done"
        plugin = {"apiVersion": EXEC, "command": "sh", "args": ["-c", f"{wait}; echo '{json.dumps(token)}'"]}
        config = lab.kubeconfig_dict(server=server)
        config["users"][0]["user"] = {"exec": {**plugin, "interactiveMode": "Never"}}
        yield gathered.write(folder.with_name(f"kubeconfig-{number}"), gathered.as_bytes(config))


@pytest.mark.core
def test_a_fleet_runs_side_by_side_on_one_fork_and_ends_on_one_table(lab, ansible, tmp_path):
    lab.member("w1")
    files = gathered.must_gather()
    log = next(name for name in files if name.endswith("previous.log"))
    source = gathered.write(tmp_path / "edge.zip", gathered.as_zip({**files, log: f"fatal: {HOSTILE}\n"}))
    cut = gathered.write(tmp_path / "cut", {name: each for name, each in files.items() if "namespaces/" not in name})
    with Relay(lab) as down, Relay(lab) as up:
        down.on(faults.html_page(503))
        kubeconfigs = meeting(lab, tmp_path / "meeting", [down.url, up.url, lab.url])
        inventory = [
            "[clusters]",
            *(f"{name} nodegate_kubeconfig={each}" for name, each in zip(("down", "a", "b"), kubeconfigs)),
            f"typo nodegate_kubeconfig={tmp_path}/absent",
            f"edge nodegate_source={source}",
            f"cut nodegate_source={cut}",
            f"lenient nodegate_source={source} nodegate_fail_on=never nodegate_skip_checks=live",
            "[all:vars]\nnodegate_hosts=clusters\nnodegate_metrics_file=fleet.prom\nnodegate_baseline=nodegate-reports",
        ]
        run = ansible.playbook(AUDIT, "\n".join(inventory), args=["--forks=1"])
    assert (run.rc, run.failed_hosts) == (2, {"down", "typo", "cut", "edge"}), run
    assert [audits_of(run)[name]["cluster"]["server"].split()[0] for name in "ab"] == [up.url, lab.url]
    rows = re.findall(r"^(\w+) +(NOT AUDITED|FAILED|passed) +(\S+)", run.output.partition("CLUSTER  VERDICT")[2], re.M)
    assert rows == [
        ("down", "NOT AUDITED", "-"),
        ("typo", "NOT AUDITED", "-"),
        ("cut", "FAILED", "0/2"),
        ("edge", "FAILED", "1/2"),
        ("lenient", "passed", "1/2"),
        ("a", "passed", "1/1"),
        ("b", "passed", "1/1"),
    ], run
    assert ("NODE  " in run.output, HOSTILE in run.output) == (False, True)
    (path,) = ansible.workdir.glob("nodegate-reports/*-fleet-*/fleet.html")
    links = {name: path.parent / unquote(link) for link, name in re.findall(r'href="(.*?)">(\w+)<', path.read_text())}
    reports = {name: each["report"]["path"] for name, each in audits_of(run).items() if name != "typo"}
    assert {name: link.resolve() for name, link in links.items()} == {
        name: Path(report, "report.html") for name, report in reports.items()
    }
    assert "<script>" not in path.read_text()
    fleet = json.loads(path.with_name("fleet.json").read_text())
    assert re.match(r"3 of 7 clusters passed; .*not proven: .*traffic", fleet["msg"])
    metrics = (ansible.workdir / "fleet.prom").read_text()
    assert set(re.findall(r'_success\{cluster="(\w+)"\} 0', metrics)) == {"down", "typo", "cut"}
    assert set(re.findall(r'_passed\{cluster="(\w+)"\} 0', metrics)) == run.failed_hosts
    (stats,) = [each["result"]["fleet"] for each in run.events if "fleet" in each["result"]]
    assert {name for name, row in stats["clusters"].items() if not row["passed"]} == run.failed_hosts
    assert {name: node["ready"] for name, node in stats["clusters"]["edge"]["by_node"].items()} == {
        "good": True,
        "bad": False,
    }


def test_one_cluster_has_one_report_and_keeps_its_label_when_refused(ansible, tmp_path):
    files = {
        **gathered.half_broken(1),
        gathered.NETWORK: make.operator(related=[make.SDN]),
        gathered.CSR: make.csr("x"),
    }
    source = gathered.write(tmp_path / "source", files)
    options = {"nodegate_metrics_file": "audit.prom"}
    warned = ansible.playbook(AUDIT, extra={**options, "nodegate_source": source, "nodegate_fail_on": "warning"})
    assert (warned.rc, "The audit failed (fail_on is warning): 1 of 1 node ready" in warned.output) == (2, True), warned
    (junit,) = ansible.workdir.glob("nodegate-reports/*/junit_nodegate.xml")
    assert "csr-pending" in junit.read_text().partition("<failure")[2]
    assert ansible.playbook(AUDIT, extra={**options, "nodegate_kubeconfig": str(tmp_path / "absent")}).rc == 2
    assert f'nodegate_audit_success{{cluster="{source}"}} 0' in (ansible.workdir / "audit.prom").read_text()


def test_a_limit_audits_what_it_leaves_or_fails(ansible, tmp_path):
    source = gathered.write(tmp_path / "source", gathered.must_gather())
    inventory = f"[clusters]\none\ntwo\n[others]\nthree\n[all:vars]\nnodegate_source={source}\n"
    limited = ansible.playbook(AUDIT, inventory, {"nodegate_hosts": "clusters"}, ["--limit=two"])
    assert (limited.rc, list(audits_of(limited)), "0 of 1 cluster passed" in limited.output) == (2, ["two"], True)
    nothing = ansible.playbook(AUDIT, inventory, args=["--limit=others"])
    assert (nothing.rc, "leaves out localhost" in nothing.output) == (2, True), nothing


@pytest.mark.core
def test_the_role_shares_an_audit_between_hosts_of_one_cluster_and_never_an_old_one(lab, ansible):
    lab.member("w1")
    kubeconfig = lab.kubeconfig(lab.audit_token)
    looped = {"include_role": {"name": AUDIT}, "loop": [1, 2]}
    defaults = {"group/nodegate.scaleup.cluster": {"kubeconfig": kubeconfig}}
    run = ansible.playbook([play(looped, hosts="all", module_defaults=defaults)], "h1\nh2\nh3\n")
    reports = [each["result"]["report"]["path"] for each in run.events if each["action"].endswith("readiness_info")]
    assert (run.rc, [reports.count(each) for each in set(reports)]) == (0, [3, 3]), run
    assert (len(list(ansible.workdir.glob("nodegate-reports/*"))), run.output.count("NODE  ")) == (2, 2)


@pytest.mark.skipif(bool(Sshd.unavailable()), reason=Sshd.unavailable() or "")
def test_clusters_behind_a_bastion_run_side_by_side_too(lab, ansible, tmp_path):
    lab.member("w1")
    far, near = meeting(lab, tmp_path / "meeting", [lab.url, lab.url])
    with Sshd(tmp_path / "sshd") as sshd:
        inventory = [
            f"jump {sshd.inventory_vars} ansible_python_interpreter={sys.executable}",
            "[clusters]",
            f"far nodegate_kubeconfig={far} nodegate_delegate_to=jump nodegate_report_dir={tmp_path}/far",
            f"near nodegate_kubeconfig={near}",
        ]
        run = ansible.playbook(AUDIT, "\n".join(inventory), {"nodegate_hosts": "clusters"}, ["--forks=1"])
    assert (run.rc, "2 of 2 clusters passed" in run.output) == (0, True), run.output
    assert len(list(tmp_path.glob("far/*/report.json"))) == 1
