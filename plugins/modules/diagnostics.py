#!/usr/bin/python
# SPDX-License-Identifier: GPL-3.0-or-later
# GNU General Public License v3.0+ (see COPYING)

from __future__ import annotations

DOCUMENTATION = r"""
module: diagnostics
short_description: Gather a bundle now
version_added: 1.0.0
author: nodegate.scaleup maintainers (!UNKNOWN)
description:
  - Gathers objects, events, logs and journals in must-gather's layout, with secrets masked. It starts no pod and
    reads no Secret.
  - Without O(nodes) and O(selector) it takes the nodes that are not usable, or all of them where all are.
  - It fails only where it could gather nothing.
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
  - nodegate.scaleup.options.bundle
  - nodegate.scaleup.options.causes
  - nodegate.scaleup.options.nodes
  - nodegate.scaleup.options.network
  - nodegate.scaleup.options.operators
"""

EXAMPLES = r"""
- name: Keep the evidence on one node, as an archive
  nodegate.scaleup.diagnostics:
    nodes: worker-3.example.com
    archive: true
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
    main("diagnostics")
