# SPDX-License-Identifier: GPL-3.0-or-later
"""The options that several modules share, in groups. Each group becomes a documentation fragment of its name."""

from __future__ import annotations

from typing import Any

Spec = dict[str, dict[str, Any]]

GROUPS: dict[str, Spec] = {}

GROUPS["play"] = {
    "from_variables": {
        "type": "bool",
        "default": False,
        "description": "Take each option that the task leaves out from the variable C(nodegate_<option>), as the "
        "roles do. O(kubeconfig) then falls back to C(openshift_kubeconfig_path).",
    },
    "caller": {
        "type": "dict",
        "version_added": "1.1.0",
        "description": "Internal; leave it out. The action plugin passes in it what it knows of the play, as "
        "C(inventory_hosts) and C(versions).",
    },
}

GROUPS["report"] = {
    "report_dir": {
        "type": "path",
        "description": "Each run makes a folder of its own here. Defaults to E(ARTIFACT_DIR), else "
        "C(nodegate-reports) among the artifacts of an ansible-runner job, else C(./nodegate-reports).",
    },
    "report_mode": {
        "type": "raw",
        "version_added": "1.1.0",
        "description": [
            "The permissions of the report's files, in octal and in quotes, such as V(0644). If left out, only their "
            "owner may read them; under E(ARTIFACT_DIR) the umask decides.",
            "It also takes V(644), or a symbolic mode such as C(u=rw,go=r), which starts from 0600. Whoever may read "
            "the files may enter their folders.",
        ],
    },
    "junit_cases": {
        "type": "list",
        "elements": "str",
        "choices": ["checks", "nodes"],
        "default": ["checks", "nodes"],
        "version_added": "1.1.0",
        "description": [
            "The test cases in the JUnit file. V(checks) gives one for each check and one for the run, with names "
            "that never change. V(nodes) gives cases that are named after the nodes.",
            "For a wait, V(nodes) also gives each node's verdict as C(NAME stable). A failure that none of its cases "
            "shows adds C(cluster run). If the whole file does not fit on the disk, it holds only the run's case.",
        ],
    },
}

GROUPS["nodes"] = {
    "nodes": {
        "type": "raw",
        "description": [
            "Node names, as a list or as one text with commas. Case, spaces, a trailing dot and C(node/) do not "
            "matter.",
            "An entry may be a dict with C(name), C(addresses) and C(previous_boot_id). A serving CSR must then stay "
            "within those addresses, and a Node that still reports that boot does not count as Ready.",
            "With the host's C(machine_id), a Node that reports another is not the host's, unless it reports the "
            "host's C(boot_id). The roles fill in both where they know them.",
        ],
    },
    "selector": {
        "type": "raw",
        "description": "Labels that choose the nodes instead of O(nodes), in kubectl's syntax or as a dict.",
    },
    "machinesets": {
        "type": "raw",
        "version_added": "2.0.0",
        "description": [
            "MachineSets whose Machines' nodes are meant, instead of O(nodes). A list of dicts with C(name) and, if "
            "you like, C(replicas). Or one text such as V(workers-a=3,workers-b).",
            "A module that waits first scales the set up to C(replicas), and refuses a lower number than the set has.",
            "A set is scaled once. If an autoscaler then takes it below C(replicas), the run fails with "
            "C(machineset-short).",
            "In the result, a Machine that never asked to join has the Machine's name, and a set that lacks Machines "
            "is C(machineset/NAME). To learn whether a silent Machine's user data exists, the user needs C(get) on "
            "that Secret, which none of our ClusterRoles grants. Only its metadata is requested.",
        ],
    },
    "nodes_config": {
        "type": "path",
        "version_added": "2.0.0",
        "description": [
            "The C(nodes-config.yaml) of C(oc adm node-image create). Its hosts count as O(nodes), each pinned to "
            "the static addresses that the file gives it.",
            "It may also be the file's folder.",
        ],
    },
}

GROUPS["count"] = {
    "count": {
        "type": "int",
        "description": [
            "Wait until at least this many nodes match O(selector), old ones included. One if left out.",
            "The gate warns if there were enough at the start.",
        ],
    },
}

GROUPS["approval"] = {
    "approve": {
        "type": "list",
        "elements": "str",
        "choices": ["client", "serving"],
        "default": ["client", "serving"],
        "description": "The kinds of CSR to approve. With O(selector), no client CSR is ever approved.",
    },
    "hosts_are_up": {
        "type": "bool",
        "default": False,
        "description": "Start the stall clock at once, and not at a node's first CSR.",
    },
    "new_nodes": {
        "type": "dict",
        "version_added": "1.1.0",
        "description": [
            "For hosts whose names are not known, beside or instead of O(nodes).",
            "Up to C(count) matching names that ask to join, and are no Node's yet, are treated as O(nodes). Where "
            "more names are waiting than places are left, none of them is approved.",
            "A name keeps its place once its client CSR is approved, even if that CSR is then deleted. So does a "
            "node that an earlier run left between its two CSRs. A CSR that is refused, or over 16 minutes old, "
            "takes no place. A name that asks after all places are taken stays pending, with the warning "
            "C(places-taken).",
            "On OpenShift the cluster's approver has 5 seconds to go first, and a name that it lets in takes no "
            "place, unless this task approves no client CSRs. Elsewhere such a name takes one, since kubeadm "
            "approves them all.",
        ],
        "options": {
            "pattern": {
                "type": "list",
                "elements": "str",
                "required": True,
                "description": "A glob over the whole node name, or a list of globs.",
            },
            "count": {"type": "int", "required": True, "description": "How many places there are."},
            "networks": {
                "type": "list",
                "elements": "str",
                "description": [
                    "The CIDRs that must hold a serving CSR's addresses.",
                    "Its DNS names must then be the node's name, its short form, or that with a domain.",
                ],
            },
        },
    },
}

GROUPS["identities"] = {
    "bootstrap_identities": {
        "type": "list",
        "elements": "str",
        "default": [],
        "description": "Who may file a client CSR besides OpenShift's and kubeadm's bootstrappers. Users, or "
        "C(group:NAME).",
    },
}

GROUPS["network"] = {
    "daemonsets": {
        "type": "list",
        "elements": "str",
        "description": "More DaemonSets, each as C(namespace/name), whose pod must be Ready on the node. V(all) "
        "requires every DaemonSet that should run there.",
    },
    "skip_daemonsets": {
        "type": "list",
        "elements": "str",
        "default": [],
        "version_added": "2.0.0",
        "description": "DaemonSets that the check V(pods) leaves out, as globs over C(namespace/name).",
    },
}

GROUPS["operators"] = {
    "operators": {
        "type": "list",
        "elements": "str",
        "description": [
            "The ClusterOperators that must be healthy. Names, V(all), or an empty list.",
            "Defaults to C(network) where the cluster has ClusterOperators, and to none for "
            "M(nodegate.scaleup.node_wait).",
        ],
    },
}

GROUPS["checks"] = {
    "skip_checks": {
        "type": "list",
        "elements": "str",
        # The generator puts in the names of the registered checks.
        "description": "Checks to leave out, from <checks>. Leaving out V(network) or V(ready) also leaves out "
        "V(pods) and V(traffic).",
    },
    "require_proof": {
        "type": "bool",
        "default": False,
        "version_added": "2.0.0",
        "description": "A check that is not proven fails the node. O(skip_checks) still leaves one out.",
    },
    "require": {
        "type": "list",
        "elements": "dict",
        "description": [
            "More checks, of your own.",
            "Unlike in plain JMESPath, the number 0 and the text C(False) are false. It costs one more watch for "
            "each node. In a bundle, a query sees only those fields of a pod that the bundle keeps.",
        ],
        "options": {
            "name": {"type": "str", "required": True, "description": "The check's name in the result."},
            "query": {
                "type": "str",
                "required": True,
                "description": "JMESPath over C(node), the list C(pods) of that node, and C(operators) by name. It "
                "must be true.",
            },
        },
    },
}

GROUPS["probe"] = {
    "probe_pod": {
        "type": "raw",
        "default": "auto",
        "version_added": "1.1.0",
        "description": [
            "Whether to run a short-lived, unprivileged pod on the node. It tries pods on other nodes, full-size "
            "packets both ways, a Service address and the cluster's DNS. It needs the ClusterRole C(nodegate-probe).",
            "With V(auto) it runs wherever the rights and an image are there, and else Services and DNS are not "
            "proven. With V(true) the node fails where it cannot be run. With V(false) it is never run.",
            "It meets the restricted Pod Security Standard, has no token, and tolerates every taint. At most 40 "
            "start at a time. After a loss, the same pod runs on other nodes for comparison.",
            "It needs no right to C(pods/exec) or C(pods/log).",
        ],
    },
    "probe_image": {
        "type": "str",
        "version_added": "1.1.0",
        "description": [
            "The image for O(probe_pod). Defaults to that of the node's C(network-check-target) pod, and is needed "
            "where there is none.",
            "Any image with C(bash) will do.",
        ],
    },
    "probe_namespace": {
        "type": "str",
        "version_added": "1.1.0",
        "description": [
            "An existing namespace for O(probe_pod) and O(test_pods). If left out, the run makes one and removes it.",
            "It must let the pod's traffic out, and on OpenShift have no node selector that the node fails. What a "
            "killed run has left is removed by the next run with the same value.",
        ],
    },
}

GROUPS["hold"] = {
    "hold": {
        "type": "bool",
        "default": False,
        "version_added": "2.0.0",
        "description": [
            "Taint each joining node C(nodegate.scaleup/hold:NoSchedule) before it can take a pod, and lift that at "
            "its pass. A node that fails stays held, and one that was in service before the run is never held. It "
            "needs the ClusterRole C(nodegate-hold), as O(release) and O(test_pods) do.",
            "A good node does not wait for a broken one, though in a large batch it waits up to a minute for the "
            "others. A node that breaks later in the run is held again. Other taints are never lost.",
            "A failure's cause is in the annotation C(nodegate.scaleup/hold-cause) and in a C(NodeHeld) Event, and "
            "the command to release the node is in the annotation C(nodegate.scaleup/hold). The annotations stay "
            "until the node passes a gate with this option. A gate that still waits for the node puts a removed "
            "taint back.",
        ],
    },
    "release": {
        "type": "list",
        "elements": "str",
        "default": [],
        "version_added": "2.0.0",
        "description": [
            "Your own holds, to lift at a node's pass, as taint keys and the word V(cordon). They do not fail "
            "V(schedulable) meanwhile.",
            "The Machine API puts a Machine's own taints back, which fails the node with C(hold-came-back).",
        ],
    },
    "test_pods": {
        "type": "raw",
        "default": [],
        "version_added": "2.0.0",
        "description": [
            "Pod manifests, as a list of dicts or of YAML texts. Each must succeed on the node before it passes, and "
            "is then removed. One that names no namespace runs where the probe pod does.",
            "A run takes at most 20. The API server checks each in a dry run before anything is approved. They start "
            "once the node's other checks hold, and again after a reboot.",
            "The gate pins each to the node, has it tolerate every taint, and sets a deadline and the restart policy "
            "C(Never). A pod whose own selector rules the node out fails the node.",
        ],
    },
}

GROUPS["upgrade"] = {
    "upgrading": {
        "type": "bool",
        "default": False,
        "version_added": "1.1.0",
        "description": "The nodes are being upgraded. A node that is Done on its desired machine config then passes "
        "V(machine_config), although its pool has moved on to a newer one.",
    },
}

GROUPS["causes"] = {
    "known_failures": {
        "type": "path",
        "version_added": "1.1.0",
        "description": "A YAML file of your own known failures, which are looked for in the logs along with the "
        "built-in ones.",
    },
}

GROUPS["budget"] = {
    "timeout": {
        "type": "raw",
        "default": "30m",
        "description": [
            "The hard limit on waiting, in seconds or as a text such as V(90s), V(10 min) or V(1h30m). A "
            "O(stable_for) window that is open when it strikes may finish.",
            "A node that runs into it gets the finding C(still-progressing) if nothing looks wrong, and its last "
            "progress lies within five minutes and in the second half of the wait.",
        ],
    },
    "stall_timeout": {
        "type": "raw",
        "default": "10m",
        "description": "Give up on a node after this long without progress. V(0) turns that off.",
    },
    "stable_for": {
        "type": "raw",
        "default": "30s",
        "description": [
            "All checks must hold together, unbroken, for this long.",
            "The window starts again after a reboot, a new registration, a restart of a DaemonSet's pod, a new "
            "reason why a check is not proven, or a time in which the gate could not see. A node that breaks after "
            "its pass, while others are awaited, must pass anew.",
        ],
    },
    "observe_after": {
        "type": "raw",
        "default": 0,
        "description": [
            "After a failure, look on for up to this long and report how late the node was. It stays a failure.",
            "The node's CSRs are no longer approved meanwhile.",
        ],
    },
    "fail_fast": {
        "type": "bool",
        "default": False,
        "version_added": "1.1.0",
        "description": [
            "Give up on a node once a cause that cannot heal by itself has stood for 60 seconds. An image pull, a "
            "slow start or an unknown cause never ends the wait early.",
            "The node's C(ended_by) is then V(stalled).",
        ],
    },
    "progress": {
        "type": "bool",
        "default": True,
        "description": [
            "Print a line for each milestone, and a status every 30 seconds. Not on a bastion or under C(async).",
            "With many nodes the lines are merged. The task keyword C(no_log) turns them off too.",
        ],
    },
    "bundle": {"type": "bool", "default": True, "description": "Gather a bundle when the wait fails."},
}

GROUPS["bundle"] = {
    "bundle_timeout": {
        "type": "raw",
        "default": "60s",
        "description": [
            "The bundle's own budget.",
            "If the API server is gone, the bundle holds the last state that was seen.",
        ],
    },
    "bundle_max_mb": {
        "type": "int",
        "default": 100,
        "description": "The most that objects, logs and journals may take up, in MiB.",
    },
    "archive": {
        "type": "bool",
        "default": False,
        "description": "Also pack a run that has a bundle into C(bundle.tar.gz).",
    },
}
