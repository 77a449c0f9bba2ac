#!/usr/bin/python
# SPDX-License-Identifier: GPL-3.0-or-later
# GNU General Public License v3.0+ (see COPYING)

from __future__ import annotations

DOCUMENTATION = r"""
module: readiness_info
short_description: Audit which nodes are really ready, and why the others are not
version_added: 1.0.0
author: nodegate.scaleup maintainers (!UNKNOWN)
description:
  - One read-only look at all nodes, or at those of O(nodes) or O(selector), by the checks of
    M(nodegate.scaleup.node_gate). It also reports open CSRs, paused pools, version skew, restarts of network pods,
    failing connectivity checks and serving certificates near expiry.
  - Where it may list Machines, an audit of a whole cluster warns of sets with too few nodes, and of Machines that have
    had no Node for ten minutes. On OpenShift 4.18 it also names each RHEL worker, since 4.19 takes none.
  - It does not fail for an unhealthy node. A check that cannot be told is null.
attributes:
  check_mode:
    support: full
    details: It only reads, so it does the same in check mode.
# From here on, written by `make generate`.
extends_documentation_fragment:
  - nodegate.scaleup.attributes
  - nodegate.scaleup.connection
  - nodegate.scaleup.options.play
  - nodegate.scaleup.options.report
  - nodegate.scaleup.options.checks
  - nodegate.scaleup.options.causes
  - nodegate.scaleup.options.nodes
  - nodegate.scaleup.options.network
  - nodegate.scaleup.options.operators
  - nodegate.scaleup.options.identities
options:
  source:
    description:
      - Files to audit instead of a live cluster. A bundle, a must-gather, an Insights archive,
        a troubleshoot.sh bundle, the output of C(oc adm inspect), C(oc get) or C(kubectl cluster-info
        dump), or a folder of lists such as OpenShift CI's gather-extra leaves.
      - Give the file, its folder, a folder above it, or a tar or zip archive, which may hold
        another archive. A zip must be stored or deflated, and not encrypted.
      - Objects may be JSON or YAML, in UTF-8 or UTF-16, and several lists may be appended to
        one file. Comments and C(oc)'s warnings are passed over. Files and tar archives may
        be packed with gzip, bzip2, xz or zstd. Before Python 3.14, zstd needs C(backports.zstd).
      - Given the C(timeline.jsonl) of an earlier run, it says what today's rules make of that
        run's end, with that run's options except for those that you give. The folder of a failed
        run audits as that failure.
      - Logs are read from where each form keeps them, such as a must-gather's C(nodes/N/N_logs_kubelet.gz),
        and gather-extra's C(pods/NS_POD_CONTAINER.log.gz) and C(nodes/N/journal.gz).
    type: path
  baseline:
    description:
      - An earlier C(report.json), or a folder of reports, against which to show what changed.
      - Only a report of the same cluster counts, so a fleet can share one folder. A cluster
        is known by its ID, else by its oldest Nodes' UIDs, else by its URL, else by most of
        its node names. The newest audit of the same nodes is taken, else the newest audit,
        else any other report.
    type: path
  fail_on:
    description:
      - The least severity of a finding that fails the audit, and with it the play of the role
        C(audit). A node that could not be judged is an error.
    type: str
    choices: [error, warning, info, never]
    default: error
    version_added: 2.0.0
  fail_on_new:
    description:
      - Only findings that O(baseline) lacks can fail the audit.
      - Findings are compared by code, node, subject and severity. With no baseline yet, every
        finding is new. A check that could not be judged is never excused, nor is a finding
        whose acceptance ran out.
    type: bool
    default: false
    version_added: 1.1.0
  accept:
    description:
      - Findings to live with. Such a finding is shown as accepted, and fails nothing until
        a date.
      - Its node is still not ready. What follows from accepted nodes alone, such as a Progressing
        network operator, is accepted with them.
    type: list
    elements: dict
    default: []
    version_added: 1.1.0
    suboptions:
      code:
        description:
          - A finding code, or a glob over codes.
        type: str
        required: true
      node:
        description:
          - A node's name, or a glob. If left out, any node and the cluster.
        type: str
      reason:
        description:
          - Why it is accepted.
        type: str
        required: true
      until:
        description:
          - Its last day, as YYYY-MM-DD in UTC.
        type: str
        required: true
  metrics_file:
    description:
      - Also write the audit to this file in Prometheus' text format. The file is replaced atomically.
      - Its mode is 0644. The role writes it on the controller, and the module where it runs.
        A file that cannot be written is a notice.
      - The label C(cluster) is the inventory name of a host that has an audit to itself, and
        else the source or the API server's URL. A run that cannot read its kubeconfig keeps
        the label of the run before.
    type: path
    version_added: 1.1.0
  timeout:
    description:
      - The most that the look at a live cluster may take.
      - An audit waits only where a Ready node's Lease looks old, for up to 12 seconds, since
        a renewal tells a wrong clock from a dead kubelet.
    type: raw
    default: 60s
"""

EXAMPLES = r"""
- name: Audit the workers
  nodegate.scaleup.readiness_info:
    selector: node-role.kubernetes.io/worker
  delegate_to: localhost
  register: audit

- name: Audit the newest bundle, and compare it with the audit above
  nodegate.scaleup.readiness_info:
    source: nodegate-reports
    baseline: "{{ audit.report.path }}"
  delegate_to: localhost
"""

RETURN = r"""
# Written by `make generate` from tools/generate/results.py. Do not edit.
passed:
  description: Whether every check held.
  type: bool
  returned: always
ended_by:
  description: One of V(passed), V(timeout), V(stalled) and V(error).
  type: str
  returned: always
elapsed:
  description: The seconds that it waited or looked.
  type: float
  returned: always
msg:
  description: The verdict and its root cause, on one line.
  type: str
  returned: always
nodes:
  description: For each node C(ready), C(checks), C(reasons), C(unproven), C(held), C(milestones)
    and C(msg).
  type: dict
  returned: always
operators:
  description: For each operator C(healthy) and C(message).
  type: dict
  returned: always
csrs:
  description: Each CSR that asked for one of the names, with the C(decision) and its C(reason).
  type: list
  returned: always
  elements: dict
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
skipped_checks:
  description: Why each skipped check was skipped.
  type: dict
  returned: always
notices:
  description: The warnings that were shown.
  type: list
  returned: always
  elements: str
report:
  description: The run's folder as C(path), and what is C(missing) from it.
  type: dict
  returned: always
outcome:
  description: The audit's verdict under O(fail_on), O(accept) and O(fail_on_new), as V(passed),
    V(failed) or V(not_audited). The role fails unless it is V(passed).
  type: str
  returned: success
  version_added: 2.0.0
severities:
  description: How many findings are of each of V(error), V(warning) and V(info).
  type: dict
  returned: success
failing:
  description: The same, without those that O(accept) or O(fail_on_new) keep from failing the
    play.
  type: dict
  returned: success
baseline:
  description: With O(baseline), the C(path) and C(started_at) of the report that was taken,
    or null.
  type: dict
  returned: success
table:
  description: The lines of the table that was printed.
  type: list
  returned: success
  elements: str
changes:
  description: With O(baseline), each difference as C(node), C(what), C(before) and C(after).
  type: list
  returned: success
  elements: dict
"""

from ..module_utils._jobs.entry import main

if __name__ == "__main__":
    main("readiness_info")
