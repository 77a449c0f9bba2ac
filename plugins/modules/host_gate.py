#!/usr/bin/python
# SPDX-License-Identifier: GPL-3.0-or-later

from __future__ import annotations

DOCUMENTATION = r"""
module: host_gate
short_description: Gate a batch of hosts in one wait, with a result for each
version_added: 1.0.0
author: nodegate.scaleup maintainers
description:
  - A building block of the roles. The hosts that enlisted with the same C(nodegate_*) variables share one run of
    M(nodegate.scaleup.node_gate), and each gets that run's result as it bears on its own node.
  - It does not fail for a node; see RV(gave_up).
extends_documentation_fragment:
  - nodegate.scaleup.connection
options:
  job:
    description: The module to run for the batch.
    type: str
    choices: [node_gate, diagnostics]
    default: node_gate
"""

EXAMPLES = r"""
- name: Enlist each host
  nodegate.scaleup.host_enlist:
  register: nodegate_enlisted

- name: Wait once for all of them
  nodegate.scaleup.host_gate:
  delegate_to: localhost
  register: nodegate_result
"""

RETURN = r"""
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
  description: For each node C(ready), C(checks), C(reasons), C(milestones) and its own C(msg).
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
findings:
  description: The root cause first, each with C(code), C(node), C(object), C(message), C(evidence) and C(hint).
  type: list
  returned: always
skipped_checks:
  description: Why each skipped check was skipped.
  type: dict
  returned: always
notices:
  description: The warnings that were shown.
  type: list
  returned: always
report:
  description: The run's folder as C(path), and what is C(missing) from it.
  type: dict
  returned: always
node:
  description: The name of the host's node.
  type: str
  returned: success
gave_up:
  description: Whether the host is to fail.
  type: bool
  returned: success
"""
