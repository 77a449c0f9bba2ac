#!/usr/bin/python
# SPDX-License-Identifier: GPL-3.0-or-later
# GNU General Public License v3.0+ (see COPYING)

from __future__ import annotations

DOCUMENTATION = r"""
module: host_preflight
short_description: Look on a host for what would stop its join (internal)
version_added: 1.1.0
author: nodegate.scaleup maintainers (!UNKNOWN)
description:
  - A building block of the role C(preflight). It runs one read-only shell script on the host, which needs no Python.
  - A host that cannot be reached is a warning. The task itself does not fail for what it finds.
options:
  result:
    description: What M(nodegate.scaleup.preflight_info) returned. It is given back with the host's findings, or
      as it is where it has failed or lacks the check V(hosts).
    type: dict
    required: true
attributes:
  check_mode:
    support: full
    details: It only reads, so it does the same in check mode.
extends_documentation_fragment:
  - nodegate.scaleup.attributes
  - nodegate.scaleup.attributes.internal
"""

EXAMPLES = r"""
- name: Ask the cluster what a host needs
  nodegate.scaleup.preflight_info:
    preflight_checks: [hosts]
  delegate_to: localhost
  register: preflight

- name: Look at the host
  nodegate.scaleup.host_preflight:
    result: "{{ preflight }}"
"""

RETURN = r"""
passed:
  description: As in O(result), but false where a finding on the host is certain to stop the join.
  type: bool
  returned: success
findings:
  description: The host's findings, and then those of O(result).
  type: list
  returned: success
"""
