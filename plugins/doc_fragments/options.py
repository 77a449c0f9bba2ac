# SPDX-License-Identifier: GPL-3.0-or-later
"""The options that several modules share."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
"""

    REPORT = r"""
options:
  report_dir:
    description: Each run makes a folder of its own here. Defaults to E(ARTIFACT_DIR), else C(./nodegate-reports).
    type: path
"""

    NODES = r"""
options:
  nodes:
    description:
      - Node names, as a list or as one text with commas. Case, spaces, a trailing dot and C(node/) do not matter.
      - An entry may be a dict with C(name), C(addresses) and C(previous_boot_id). A serving CSR must then stay within
        those addresses, and a Node that still reports that boot does not count as Ready.
    type: raw
  selector:
    description: Labels that choose the nodes instead of O(nodes), in kubectl's syntax or as a dict.
    type: raw
"""

    APPROVAL = r"""
options:
  approve:
    description: The kinds of CSR to approve. With O(selector), no client CSR is ever approved.
    type: list
    elements: str
    choices: [client, serving]
    default: [client, serving]
  hosts_are_up:
    description: Start the stall clock at once, and not at a node's first CSR.
    type: bool
    default: false
"""

    IDENTITIES = r"""
options:
  bootstrap_identities:
    description: Who may file a client CSR besides OpenShift's and kubeadm's bootstrappers. Users, or C(group:NAME).
    type: list
    elements: str
    default: []
"""

    COUNT = r"""
options:
  count:
    description: Wait until at least this many nodes match O(selector), old ones included. One if left out.
    type: int
"""

    NETWORK = r"""
options:
  daemonsets:
    description: More DaemonSets, each as C(namespace/name), whose pod must be Ready on the node.
    type: raw
"""

    OPERATORS = r"""
options:
  operators:
    description:
      - The ClusterOperators that must be healthy. Names, V(all), or an empty list.
      - Defaults to C(network) where the cluster has ClusterOperators, and to none for M(nodegate.scaleup.node_wait).
    type: raw
"""

    CHECKS = r"""
options:
  skip_checks:
    description:
      - Checks to leave out, from V(registered), V(live), V(ready), V(serving), V(network), V(machine_config),
        V(schedulable) and V(operators).
    type: raw
  require:
    description:
      - More checks, each a dict with C(name) and C(query). The query is JMESPath over C(node), the list C(pods) of
        that node, and C(operators) by name, and must be true.
    type: raw
"""

    BUDGET = r"""
options:
  timeout:
    description:
      - The hard limit on waiting, in seconds or as a text such as V(90s), V(10 min) or V(1h30m).
        A O(stable_for) window that is open when it strikes may finish.
    type: raw
    default: 30m
  stall_timeout:
    description: Give up on a node after this long without progress. V(0) turns that off.
    type: raw
    default: 10m
  stable_for:
    description: All checks must hold together, unbroken, for this long.
    type: raw
    default: 30s
  observe_after:
    description: After a failure, look on for up to this long and report how late the node was. It stays a failure.
    type: raw
    default: 0
  progress:
    description: Print a line for each milestone, and a status every 30 seconds. Not on a bastion or under C(async).
    type: bool
    default: true
  bundle:
    description: Gather a bundle when the wait fails.
    type: bool
    default: true
notes:
  - In check mode it looks once, approves nothing, and does not fail for a node that is not ready.
"""

    BUNDLE = r"""
options:
  bundle_timeout:
    description: The bundle's own budget.
    type: raw
    default: 60s
  bundle_max_mb:
    description: The most that objects, logs and journals may take up, in MiB.
    type: int
    default: 100
  archive:
    description: Also pack a run that has a bundle into C(bundle.tar.gz).
    type: bool
    default: false
"""
