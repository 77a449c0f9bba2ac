#!/usr/bin/python
# SPDX-License-Identifier: GPL-3.0-or-later
# GNU General Public License v3.0+ (see COPYING)

from __future__ import annotations

DOCUMENTATION = r"""
module: node_gate
short_description: Approve nodes' CSRs and wait until the nodes are really usable
version_added: 1.0.0
author: nodegate.scaleup maintainers (!UNKNOWN)
description:
  - Approves the client and serving CSRs of the named nodes and no others, then waits until each node is registered,
    live, Ready, serving, on its machine config and schedulable, its pods run and their traffic flows, and the network
    operator is healthy. What could not be proven is named in the verdict.
  - All nodes share one budget, and a slow node holds up no other. When it gives up it names the cause and gathers a
    bundle.
attributes:
  check_mode:
    support: full
    details: It looks once, approves nothing, and does not fail for a node that is not ready.
# From here on, written by `make generate`.
extends_documentation_fragment:
  - nodegate.scaleup.attributes
  - nodegate.scaleup.connection
  - nodegate.scaleup.options.play
  - nodegate.scaleup.options.report
  - nodegate.scaleup.options.budget
  - nodegate.scaleup.options.bundle
  - nodegate.scaleup.options.checks
  - nodegate.scaleup.options.causes
  - nodegate.scaleup.options.nodes
  - nodegate.scaleup.options.count
  - nodegate.scaleup.options.network
  - nodegate.scaleup.options.operators
  - nodegate.scaleup.options.probe
  - nodegate.scaleup.options.hold
  - nodegate.scaleup.options.upgrade
  - nodegate.scaleup.options.identities
  - nodegate.scaleup.options.approval
"""

EXAMPLES = r"""
- name: Let two workers in, and wait until they are usable
  nodegate.scaleup.node_gate:
    nodes: [worker-3.example.com, worker-4.example.com]
    timeout: 20m
  delegate_to: localhost
  run_once: true

- name: Also demand a label, and tell how late the node was if it fails
  nodegate.scaleup.node_gate:
    nodes: worker-3.example.com
    observe_after: 5m
    require:
      - name: linux
        query: node.metadata.labels."kubernetes.io/os" == 'linux'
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
"""

from ..module_utils._jobs.entry import main

if __name__ == "__main__":
    main("node_gate")
