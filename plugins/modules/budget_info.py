#!/usr/bin/python
# SPDX-License-Identifier: GPL-3.0-or-later
# GNU General Public License v3.0+ (see COPYING)

from __future__ import annotations

DOCUMENTATION = r"""
module: budget_info
short_description: Tell how long joins take, and which budgets to set
version_added: 1.0.0
author: nodegate.scaleup maintainers (!UNKNOWN)
description:
  - Reads earlier reports, gives the median, 95th percentile and worst of each phase of a join, and recommends
    C(timeout) and C(stall_timeout). It also says which phase has grown slower, and since when.
  - With no reports yet, it estimates from the timestamps of a live cluster.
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
options:
  source:
    description:
      - The folder to search for reports, at any depth, or a zip or tar archive of them. Defaults
        to O(report_dir), and with no report there the live cluster is asked.
      - Where it holds no report, it may be anything that M(nodegate.scaleup.readiness_info)
        takes as its source, such as a must-gather. The joins are then read from its timestamps.
    type: path
    aliases: [reports]
  replay:
    description:
      - Budgets to replay under. What an entry leaves out stays as each run had it.
      - A join that was given up on is C(unknown) under a budget that outlasts its recording.
        A node that had passed is taken to have stayed usable. For an estimate, C(timeout) is
        held against the total plus C(stable_for), and C(stall_timeout) against the longest
        time with no pull, new pod or pod turning Ready.
    type: list
    elements: dict
    default: []
    aliases: [what_if]
    suboptions:
      timeout:
        description:
          - The gate's C(timeout).
        type: raw
      stall_timeout:
        description:
          - The gate's C(stall_timeout).
        type: raw
      stable_for:
        description:
          - The gate's C(stable_for).
        type: raw
  min_runs:
    description:
      - With fewer runs than this, no budget is recommended.
      - A recommendation is rounded up to a minute. Its C(timeout) is at least two minutes,
        and its C(stall_timeout) at least one.
    type: int
    default: 5
"""

EXAMPLES = r"""
- name: See what the joins so far ask for, and what five minutes would have cost
  nodegate.scaleup.budget_info:
    source: nodegate-reports
    replay:
      - timeout: 5m
  delegate_to: localhost
"""

RETURN = r"""
# Written by `make generate` from tools/generate/results.py. Do not edit.
notices:
  description: The warnings that were shown.
  type: list
  returned: always
  elements: str
report:
  description: The run's folder as C(path), and what is C(missing) from it.
  type: dict
  returned: always
msg:
  description: The recommendation, its rule, and the outcome of each replay.
  type: str
  returned: always
recommendation:
  description: C(timeout) and C(stall_timeout) in seconds, null with too few runs, and the C(rule).
  type: dict
  returned: success
slowdowns:
  description: Each C(phase) that has grown slower C(since) a run, its medians C(before) and
    C(after) in seconds, and in C(differs) the versions that changed there, each with its C(before)
    and C(after).
  type: list
  returned: success
  elements: dict
  version_added: 2.0.0
history:
  description: For each phase a list with each run's C(run), C(started_at), median C(seconds)
    and C(finished).
  type: dict
  returned: success
  version_added: 2.0.0
join_times:
  description: For an estimate, each join with its C(node), C(started_at), C(finished), C(total),
    C(phases), C(milestones), C(waits_for), C(slowest_pull) and C(msg).
  type: list
  returned: success
  elements: dict
estimate:
  description: Whether the figures come from a cluster's timestamps and not from reports.
  type: bool
  returned: success
phases:
  description: For each phase its C(count), C(unfinished), C(median), C(p95) and C(worst).
  type: dict
  returned: success
groups:
  description: The same C(phases) for each C(os), C(version) and C(network_type).
  type: list
  returned: success
  elements: dict
replays:
  description: For each entry of O(replay), how many C(joins) there were and how many C(would_fail).
  type: list
  returned: success
  elements: dict
"""

from ..module_utils._jobs.entry import main

if __name__ == "__main__":
    main("budget_info")
