#!/usr/bin/python
# SPDX-License-Identifier: GPL-3.0-or-later
# GNU General Public License v3.0+ (see COPYING)

from __future__ import annotations

DOCUMENTATION = r"""
module: playbook_start
short_description: Choose the hosts of one of the collection's playbooks (internal)
version_added: 1.1.0
author: nodegate.scaleup maintainers (!UNKNOWN)
description:
  - A building block of the playbooks. It fails where the inventory, C(--limit) or C(--tags) leaves nothing to do,
    which Ansible would call a success.
attributes:
  check_mode:
    support: full
    details: It only reads, so it does the same in check mode.
extends_documentation_fragment:
  - nodegate.scaleup.attributes
  - nodegate.scaleup.attributes.internal
"""

EXAMPLES = r"""
- name: Choose the hosts
  nodegate.scaleup.playbook_start:
  vars:
    nodegate_playbook: gate
  register: started
"""

RETURN = r"""
hosts:
  description: The inventory hosts on which the playbook is to run.
  type: list
  returned: always
playbook:
  description: The playbook's name.
  type: str
  returned: always
reporting:
  description: The options that say where and how reports are written, and the versions that they name.
  type: dict
  returned: always
"""
