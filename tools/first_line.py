"""Stages failed joins from the field, and prints the first line that the gate gives for each.

    python -m tools.first_line [--no-catalogue] CASE.json ...
    python -m tests.lab.enter python -m tools.first_line --playbook CASE.json ...

A case is the state that a new worker `w1` would show, as JSON. Only `stage` and `must_mention` are needed. The mark
"[reconstructed] " is dropped from every line. A journal's line is as `journalctl -o short-iso` prints it.

    stage             no-csr, not-registered, not-ready, ready-but-broken or healthy
    must_mention      a pattern that a right first line matches, whatever its case
    platform          kubeadm, openshift-sdn or openshift-ovn; only --playbook reads it
    kubelet_journal, crio_journal   lists of lines; the second serves containerd too
    peer_kubelet_journal, peer_crio_journal   the same of a healthy node
    units             {unit: its state}; `activating` shows a unit other than the kubelet as a running job
    node_conditions, annotations    as on a Node; `node_annotations` replaces those of a healthy one
    taints            ["key:Effect"]
    pods              [{namespace, daemonset, container, log, state, message, init, peer_log}], where the state is
                      ready, running-not-ready, CrashLoopBackOff, OOMKilled or the reason of a waiting container
    events            [{object: "namespace/daemonset" or "node", type, reason, message}]; after FailedCreate no pod
    pod_network       blocked or mtu; assumed where a node is ready-but-broken and nothing shows in the API
    other_host_facts  what the host's programs print:
        unit_journals {unit: lines}, jobs {unit.service: running or waiting}, dependencies (the kubelet's units),
        unit_status (lines of `systemctl status`), kernel_log, boot_warnings, selinux_denials, cloud_init, df (lines),
        api_resolves, curl and curl_by_proxy ({exit, output}), clock_offset_seconds, hostname, selinux, ip_forward,
        kubelet_environment {name: value}, cni_files, mtu {device: MTU}, addresses {device: CIDR},
        and for a healthy join client_csr_after_seconds and ready_after_seconds
"""

import argparse
import tempfile
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from plugins.module_utils._diagnosis import log_sources
from tests.collection import CHECKOUT
from tests.lab import Lab
from tests.lab.ansible import Ansible
from tests.support import staging
from tests.support.field_cases import first_line, gate, is_right, read_case


def on_the_fake_clock(cases, folder):
    return {name: first_line(gate(case, folder / name)) for name, case in cases.items()}


def through_the_playbook(cases, folder):
    failing = {name: case for name, case in cases.items() if case["stage"] != "healthy"}
    with Lab() as lab, Ansible(folder / "work") as ansible:
        lab.apply(CHECKOUT / "rbac" / "gate.yml")
        return {name: line for name, (line, _) in staging.first_lines(lab, ansible, failing).items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="+", type=Path)
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--no-catalogue", action="store_true", help="read with the general methods alone")
    how.add_argument("--playbook", action="store_true", help="use Ansible, SSH and a real API server; no pod network")
    given = parser.parse_args()
    cases = {path.stem: read_case(path) for path in given.cases}
    catalogue = patch.object(log_sources, "BUILT_IN", ()) if given.no_catalogue else nullcontext()
    with tempfile.TemporaryDirectory() as folder, catalogue:
        lines = (through_the_playbook if given.playbook else on_the_fake_clock)(cases, Path(folder))
    right = [name for name, line in lines.items() if is_right(cases[name], line)]
    for name, line in lines.items():
        print(f"{'right' if name in right else 'WRONG'}  {name}: {line or 'the node passed'}")
    print(f"{len(right)} of {len(lines)} first lines are right")


if __name__ == "__main__":
    main()
