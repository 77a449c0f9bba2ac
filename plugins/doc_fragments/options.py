# SPDX-License-Identifier: GPL-3.0-or-later
# Written by `make generate` from plugins/module_utils/_jobs/options/specs*.py. Do not edit.
"""The options that several modules share."""

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
"""

    PLAY = r"""
options:
  from_variables:
    description:
      - Take each option that the task leaves out from the variable C(nodegate_<option>), as
        the roles do. O(kubeconfig) then falls back to C(openshift_kubeconfig_path).
    type: bool
    default: false
  caller:
    description:
      - Internal; leave it out. The action plugin passes in it what it knows of the play, as
        C(inventory_hosts) and C(versions).
    type: dict
    version_added: 1.1.0
"""

    REPORT = r"""
options:
  report_dir:
    description:
      - Each run makes a folder of its own here. Defaults to E(ARTIFACT_DIR), else C(nodegate-reports)
        among the artifacts of an ansible-runner job, else C(./nodegate-reports).
    type: path
  report_mode:
    description:
      - The permissions of the report's files, in octal and in quotes, such as V(0644). If left
        out, only their owner may read them; under E(ARTIFACT_DIR) the umask decides.
      - It also takes V(644), or a symbolic mode such as C(u=rw,go=r), which starts from 0600.
        Whoever may read the files may enter their folders.
    type: raw
    version_added: 1.1.0
  junit_cases:
    description:
      - The test cases in the JUnit file. V(checks) gives one for each check and one for the
        run, with names that never change. V(nodes) gives cases that are named after the nodes.
      - For a wait, V(nodes) also gives each node's verdict as C(NAME stable). A failure that
        none of its cases shows adds C(cluster run). If the whole file does not fit on the disk,
        it holds only the run's case.
    type: list
    elements: str
    choices: [checks, nodes]
    default: [checks, nodes]
    version_added: 1.1.0
"""

    NODES = r"""
options:
  nodes:
    description:
      - Node names, as a list or as one text with commas. Case, spaces, a trailing dot and C(node/)
        do not matter.
      - An entry may be a dict with C(name), C(addresses) and C(previous_boot_id). A serving
        CSR must then stay within those addresses, and a Node that still reports that boot does
        not count as Ready.
      - With the host's C(machine_id), a Node that reports another is not the host's, unless
        it reports the host's C(boot_id). The roles fill in both where they know them.
    type: raw
  selector:
    description:
      - Labels that choose the nodes instead of O(nodes), in kubectl's syntax or as a dict.
    type: raw
  machinesets:
    description:
      - MachineSets whose Machines' nodes are meant, instead of O(nodes). A list of dicts with
        C(name) and, if you like, C(replicas). Or one text such as V(workers-a=3,workers-b).
      - A module that waits first scales the set up to C(replicas), and refuses a lower number
        than the set has.
      - A set is scaled once. If an autoscaler then takes it below C(replicas), the run fails
        with C(machineset-short).
      - In the result, a Machine that never asked to join has the Machine's name, and a set
        that lacks Machines is C(machineset/NAME). To learn whether a silent Machine's user
        data exists, the user needs C(get) on that Secret, which none of our ClusterRoles grants.
        Only its metadata is requested.
    type: raw
    version_added: 2.0.0
  nodes_config:
    description:
      - The C(nodes-config.yaml) of C(oc adm node-image create). Its hosts count as O(nodes),
        each pinned to the static addresses that the file gives it.
      - It may also be the file's folder.
    type: path
    version_added: 2.0.0
"""

    COUNT = r"""
options:
  count:
    description:
      - Wait until at least this many nodes match O(selector), old ones included. One if left
        out.
      - The gate warns if there were enough at the start.
    type: int
"""

    APPROVAL = r"""
options:
  approve:
    description:
      - The kinds of CSR to approve. With O(selector), no client CSR is ever approved.
    type: list
    elements: str
    choices: [client, serving]
    default: [client, serving]
  hosts_are_up:
    description:
      - Start the stall clock at once, and not at a node's first CSR.
    type: bool
    default: false
  new_nodes:
    description:
      - For hosts whose names are not known, beside or instead of O(nodes).
      - Up to C(count) matching names that ask to join, and are no Node's yet, are treated as
        O(nodes). Where more names are waiting than places are left, none of them is approved.
      - A name keeps its place once its client CSR is approved, even if that CSR is then deleted.
        So does a node that an earlier run left between its two CSRs. A CSR that is refused,
        or over 16 minutes old, takes no place. A name that asks after all places are taken
        stays pending, with the warning C(places-taken).
      - On OpenShift the cluster's approver has 5 seconds to go first, and a name that it lets
        in takes no place, unless this task approves no client CSRs. Elsewhere such a name takes
        one, since kubeadm approves them all.
    type: dict
    version_added: 1.1.0
    suboptions:
      pattern:
        description:
          - A glob over the whole node name, or a list of globs.
        type: list
        elements: str
        required: true
      count:
        description:
          - How many places there are.
        type: int
        required: true
      networks:
        description:
          - The CIDRs that must hold a serving CSR's addresses.
          - Its DNS names must then be the node's name, its short form, or that with a domain.
        type: list
        elements: str
"""

    IDENTITIES = r"""
options:
  bootstrap_identities:
    description:
      - Who may file a client CSR besides OpenShift's and kubeadm's bootstrappers. Users, or
        C(group:NAME).
    type: list
    elements: str
    default: []
"""

    NETWORK = r"""
options:
  daemonsets:
    description:
      - More DaemonSets, each as C(namespace/name), whose pod must be Ready on the node. V(all)
        requires every DaemonSet that should run there.
    type: list
    elements: str
  skip_daemonsets:
    description:
      - DaemonSets that the check V(pods) leaves out, as globs over C(namespace/name).
    type: list
    elements: str
    default: []
    version_added: 2.0.0
"""

    OPERATORS = r"""
options:
  operators:
    description:
      - The ClusterOperators that must be healthy. Names, V(all), or an empty list.
      - Defaults to C(network) where the cluster has ClusterOperators, and to none for M(nodegate.scaleup.node_wait).
    type: list
    elements: str
"""

    CHECKS = r"""
options:
  skip_checks:
    description:
      - Checks to leave out, from V(registered), V(live), V(ready), V(serving), V(network),
        V(pods), V(traffic), V(machine_config), V(schedulable) and V(operators). Leaving out
        V(network) or V(ready) also leaves out V(pods) and V(traffic).
    type: list
    elements: str
  require_proof:
    description:
      - A check that is not proven fails the node. O(skip_checks) still leaves one out.
    type: bool
    default: false
    version_added: 2.0.0
  require:
    description:
      - More checks, of your own.
      - Unlike in plain JMESPath, the number 0 and the text C(False) are false. It costs one
        more watch for each node. In a bundle, a query sees only those fields of a pod that
        the bundle keeps.
    type: list
    elements: dict
    suboptions:
      name:
        description:
          - The check's name in the result.
        type: str
        required: true
      query:
        description:
          - JMESPath over C(node), the list C(pods) of that node, and C(operators) by name.
            It must be true.
        type: str
        required: true
"""

    PROBE = r"""
options:
  probe_pod:
    description:
      - Whether to run a short-lived, unprivileged pod on the node. It tries pods on other nodes,
        full-size packets both ways, a Service address and the cluster's DNS. It needs the ClusterRole
        C(nodegate-probe).
      - With V(auto) it runs wherever the rights and an image are there, and else Services and
        DNS are not proven. With V(true) the node fails where it cannot be run. With V(false)
        it is never run.
      - It meets the restricted Pod Security Standard, has no token, and tolerates every taint.
        At most 40 start at a time. After a loss, the same pod runs on other nodes for comparison.
      - It needs no right to C(pods/exec) or C(pods/log).
    type: raw
    default: auto
    version_added: 1.1.0
  probe_image:
    description:
      - The image for O(probe_pod). Defaults to that of the node's C(network-check-target) pod,
        and is needed where there is none.
      - Any image with C(bash) will do.
    type: str
    version_added: 1.1.0
  probe_namespace:
    description:
      - An existing namespace for O(probe_pod) and O(test_pods). If left out, the run makes
        one and removes it.
      - It must let the pod's traffic out, and on OpenShift have no node selector that the node
        fails. What a killed run has left is removed by the next run with the same value.
    type: str
    version_added: 1.1.0
"""

    HOLD = r"""
options:
  hold:
    description:
      - Taint each joining node C(nodegate.scaleup/hold:NoSchedule) before it can take a pod,
        and lift that at its pass. A node that fails stays held, and one that was in service
        before the run is never held. It needs the ClusterRole C(nodegate-hold), as O(release)
        and O(test_pods) do.
      - A good node does not wait for a broken one, though in a large batch it waits up to a
        minute for the others. A node that breaks later in the run is held again. Other taints
        are never lost.
      - A failure's cause is in the annotation C(nodegate.scaleup/hold-cause) and in a C(NodeHeld)
        Event, and the command to release the node is in the annotation C(nodegate.scaleup/hold).
        The annotations stay until the node passes a gate with this option. A gate that still
        waits for the node puts a removed taint back.
    type: bool
    default: false
    version_added: 2.0.0
  release:
    description:
      - Your own holds, to lift at a node's pass, as taint keys and the word V(cordon). They
        do not fail V(schedulable) meanwhile.
      - The Machine API puts a Machine's own taints back, which fails the node with C(hold-came-back).
    type: list
    elements: str
    default: []
    version_added: 2.0.0
  test_pods:
    description:
      - Pod manifests, as a list of dicts or of YAML texts. Each must succeed on the node before
        it passes, and is then removed. One that names no namespace runs where the probe pod
        does.
      - A run takes at most 20. The API server checks each in a dry run before anything is approved.
        They start once the node's other checks hold, and again after a reboot.
      - The gate pins each to the node, has it tolerate every taint, and sets a deadline and
        the restart policy C(Never). A pod whose own selector rules the node out fails the node.
    type: raw
    default: []
    version_added: 2.0.0
"""

    UPGRADE = r"""
options:
  upgrading:
    description:
      - The nodes are being upgraded. A node that is Done on its desired machine config then
        passes V(machine_config), although its pool has moved on to a newer one.
    type: bool
    default: false
    version_added: 1.1.0
"""

    CAUSES = r"""
options:
  known_failures:
    description:
      - A YAML file of your own known failures, which are looked for in the logs along with
        the built-in ones.
    type: path
    version_added: 1.1.0
"""

    BUDGET = r"""
options:
  timeout:
    description:
      - The hard limit on waiting, in seconds or as a text such as V(90s), V(10 min) or V(1h30m).
        A O(stable_for) window that is open when it strikes may finish.
      - A node that runs into it gets the finding C(still-progressing) if nothing looks wrong,
        and its last progress lies within five minutes and in the second half of the wait.
    type: raw
    default: 30m
  stall_timeout:
    description:
      - Give up on a node after this long without progress. V(0) turns that off.
    type: raw
    default: 10m
  stable_for:
    description:
      - All checks must hold together, unbroken, for this long.
      - The window starts again after a reboot, a new registration, a restart of a DaemonSet's
        pod, a new reason why a check is not proven, or a time in which the gate could not see.
        A node that breaks after its pass, while others are awaited, must pass anew.
    type: raw
    default: 30s
  observe_after:
    description:
      - After a failure, look on for up to this long and report how late the node was. It stays
        a failure.
      - The node's CSRs are no longer approved meanwhile.
    type: raw
    default: 0
  fail_fast:
    description:
      - Give up on a node once a cause that cannot heal by itself has stood for 60 seconds.
        An image pull, a slow start or an unknown cause never ends the wait early.
      - The node's C(ended_by) is then V(stalled).
    type: bool
    default: false
    version_added: 1.1.0
  progress:
    description:
      - Print a line for each milestone, and a status every 30 seconds. Not on a bastion or
        under C(async).
      - With many nodes the lines are merged. The task keyword C(no_log) turns them off too.
    type: bool
    default: true
  bundle:
    description:
      - Gather a bundle when the wait fails.
    type: bool
    default: true
"""

    BUNDLE = r"""
options:
  bundle_timeout:
    description:
      - The bundle's own budget.
      - If the API server is gone, the bundle holds the last state that was seen.
    type: raw
    default: 60s
  bundle_max_mb:
    description:
      - The most that objects, logs and journals may take up, in MiB.
    type: int
    default: 100
  archive:
    description:
      - Also pack a run that has a bundle into C(bundle.tar.gz).
    type: bool
    default: false
"""
