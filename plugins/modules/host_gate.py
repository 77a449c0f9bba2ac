#!/usr/bin/python
# SPDX-License-Identifier: GPL-3.0-or-later
# GNU General Public License v3.0+ (see COPYING)

from __future__ import annotations

DOCUMENTATION = r"""
module: host_gate
short_description: Gate a batch of hosts in one wait, with a result for each (internal)
version_added: 1.0.0
author: nodegate.scaleup maintainers (!UNKNOWN)
description:
  - A building block of the roles. The hosts with the same C(nodegate_*) variables share one run of
    O(job), and each gets that run's result as it bears on its own node.
  - It does not fail for a node; see RV(gave_up).
attributes:
  check_mode:
    support: full
    details: It looks once, approves nothing, and does not fail for a node that is not ready.
extends_documentation_fragment:
  - nodegate.scaleup.attributes
  - nodegate.scaleup.attributes.internal
  - nodegate.scaleup.connection
  - nodegate.scaleup.options.play
options:
  job:
    description: The module to run for the batch.
    type: str
    choices: [node_gate, diagnostics, preflight_info]
    default: node_gate
  enlisted:
    description:
      - Whether the hosts have run M(nodegate.scaleup.host_enlist). A role needs that, since any of a play's hosts may
        pass it by. Without it, the batch is all hosts for which the task's conditions hold.
    type: bool
    default: true
    version_added: 2.0.0
  step:
    description:
      - Splits the work between two tasks of one play. V(ahead) runs once, and does the job if all hosts of the batch
        have the same settings. V(share) gives each host its result, and does the job if that is still to be done.
    type: str
    choices: [ahead, share]
    version_added: 2.0.0
  upgrade:
    description: The node is being upgraded, so no client CSR is approved. With V(cordoned) it may still be cordoned.
    type: str
    choices: [cordoned, uncordoned]
    version_added: 2.0.0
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
node:
  description: The name of the host's node.
  type: str
  returned: success
gave_up:
  description: Whether the host is to fail.
  type: bool
  returned: success
fail_msg:
  description: The message to fail it with.
  type: str
  returned: when it is to fail
"""
