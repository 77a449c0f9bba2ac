#!/usr/bin/python
# SPDX-License-Identifier: GPL-3.0-or-later
# GNU General Public License v3.0+ (see COPYING)

from __future__ import annotations

DOCUMENTATION = r"""
module: dead_node_delete
short_description: Delete a dead worker's Node before its host is installed again (internal)
version_added: 2.0.0
author: nodegate.scaleup maintainers (!UNKNOWN)
description:
  - This is internal to the collection. The playbook C(scaleup) runs it for C(nodegate_replace).
  - It waits until a Node that has stopped has been silent for five minutes, keeps a copy in the run's folder, and
    deletes it. It fails for a live Node, for one of the control plane, and for one that it cannot read.
attributes:
  check_mode:
    support: full
    details: It looks once, and deletes nothing.
# From here on, written by `make generate`.
extends_documentation_fragment:
  - nodegate.scaleup.attributes
  - nodegate.scaleup.connection
  - nodegate.scaleup.options.play
  - nodegate.scaleup.options.report
options:
  name:
    description:
      - The Node's name.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Delete the host's dead Node
  nodegate.scaleup.dead_node_delete:
    from_variables: true
    name: worker-9.example.com
  delegate_to: localhost
"""

RETURN = r"""
# Written by `make generate` from tools/generate/results.py. Do not edit.
msg:
  description: What was done, or why the Node was kept.
  type: str
  returned: always
copy:
  description: The file with the Node as it was, within the run's folder.
  type: str
  returned: changed
report:
  description: The run's folder as C(path), and what is C(missing) from it.
  type: dict
  returned: always
"""

from ..module_utils._jobs.entry import main

if __name__ == "__main__":
    main("dead_node_delete")
