#!/usr/bin/python
# SPDX-License-Identifier: GPL-3.0-or-later
# GNU General Public License v3.0+ (see COPYING)

from __future__ import annotations

DOCUMENTATION = r"""
module: preflight_info
short_description: Find out in seconds what would fail a scaleup
version_added: 1.0.0
author: nodegate.scaleup maintainers (!UNKNOWN)
description:
  - Checks the libraries, the API server and who we are there, the permissions, the nodes' names and the operators.
    It changes nothing, and fails on what would fail the gate.
attributes:
  check_mode:
    support: full
    details: It only reads, so it does the same in check mode.
# From here on, written by `make generate`.
extends_documentation_fragment:
  - nodegate.scaleup.attributes
  - nodegate.scaleup.connection
  - nodegate.scaleup.options.play
  - nodegate.scaleup.options.checks
  - nodegate.scaleup.options.network
  - nodegate.scaleup.options.operators
options:
  nodes:
    description:
      - The names that are to join, or dicts with C(name) and the host's C(machine_id) and C(boot_id).
    type: raw
  resume:
    description:
      - A live Node that is proven to be its host's, by the boot ID or the machine ID, is no
        error. The playbook C(scaleup) then gates that host, and does not install it again.
    type: bool
    default: false
    version_added: 2.0.0
  replace:
    description:
      - With V(true), a worker's Node that has stopped is no error, and the right to delete
        it is checked. The playbook C(scaleup) then deletes it, once it has been silent for
        five minutes.
      - With V(false), the default beside openshift-ansible, it is an error. If left out, a
        host may take over a dead Node.
    type: bool
    version_added: 2.0.0
  approve:
    description:
      - The kinds of CSR that the gate will approve.
    type: list
    elements: str
    choices: [client, serving]
    default: [client, serving]
  hold:
    description:
      - The gate's C(hold), whose rights are checked too.
    type: bool
    default: false
    version_added: 2.0.0
  release:
    description:
      - The gate's C(release), whose rights are checked too.
    type: list
    elements: str
    default: []
    version_added: 2.0.0
  test_pods:
    description:
      - The gate's C(test_pods), whose rights are checked too.
    type: raw
    default: []
    version_added: 2.0.0
  probe_namespace:
    description:
      - The gate's C(probe_namespace), whose rights are checked too.
    type: str
    version_added: 2.0.0
  preflight_checks:
    description:
      - What to check besides the libraries and the API server.
      - V(hosts) has the role C(preflight) look at each host too. It fails only on what is certain
        to stop the join, and warns of the rest.
      - A right that only helps is a warning. So is an operator that is unhealthy only because
        of other nodes, or that waits for a first worker.
    type: list
    elements: str
    choices: [permissions, names, operators, hosts]
    default: [permissions, names, operators]
  report_dir:
    description:
      - Each run makes a folder of its own here. Defaults to E(ARTIFACT_DIR), else C(nodegate-reports)
        among the artifacts of an ansible-runner job, else C(./nodegate-reports).
    type: path
    version_added: 1.1.0
  report_mode:
    description:
      - The permissions of the report's files, in octal and in quotes, such as V(0644). If left
        out, only their owner may read them; under E(ARTIFACT_DIR) the umask decides.
      - It also takes V(644), or a symbolic mode such as C(u=rw,go=r), which starts from 0600.
        Whoever may read the files may enter their folders.
    type: raw
    version_added: 1.1.0
  junit_cases:
    description:
      - The test cases in the JUnit file. V(checks) gives one for each check and one for the
        run, with names that never change. V(nodes) gives cases that are named after the nodes.
      - For a wait, V(nodes) also gives each node's verdict as C(NAME stable). A failure that
        none of its cases shows adds C(cluster run). If the whole file does not fit on the disk,
        it holds only the run's case.
    type: list
    elements: str
    choices: [checks, nodes]
    default: [checks, nodes]
    version_added: 1.1.0
"""

EXAMPLES = r"""
- name: Make sure that a new worker could join
  nodegate.scaleup.preflight_info:
    nodes: worker-5.example.com
  delegate_to: localhost
"""

RETURN = r"""
# Written by `make generate` from tools/generate/results.py. Do not edit.
passed:
  description: Whether every check held.
  type: bool
  returned: always
msg:
  description: The verdict and its root cause, on one line.
  type: str
  returned: always
findings:
  description: What was found wrong, the root cause first.
  type: list
  returned: always
  elements: dict
  contains:
    code:
      description: A name for the cause that keeps its meaning from release to release.
      type: str
    severity:
      description: One of V(error), V(warning) and V(info).
      type: str
    node:
      description: The node that it is about, if any.
      type: str
    object:
      description: The object that shows it.
      type: str
    message:
      description: What is wrong.
      type: str
    evidence:
      description: The lines that show it.
      type: list
      elements: str
    hint:
      description: What to do about it.
      type: str
notices:
  description: The warnings that were shown.
  type: list
  returned: always
  elements: str
report:
  description: The run's folder as C(path), and what is C(missing) from it.
  type: dict
  returned: always
  version_added: 1.1.0
host_requirements:
  description: With V(hosts) in O(preflight_checks), what the role C(preflight) holds each host
    against.
  type: dict
  returned: success
  version_added: 1.1.0
user:
  description: Who we are at the API server.
  type: str
  returned: success
joined:
  description: The names under which their own hosts have joined.
  type: list
  returned: success
  version_added: 2.0.0
dead:
  description: The workers' Nodes that have stopped and are in the way.
  type: list
  returned: success
  version_added: 2.0.0
boot_ids:
  description: The boot that each named Node reports, or an empty text.
  type: dict
  returned: success
"""

from ..module_utils._jobs.entry import main

if __name__ == "__main__":
    main("preflight_info")
