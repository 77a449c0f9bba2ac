# SPDX-License-Identifier: GPL-3.0-or-later
"""The options of each module. Their documentation and the roles' argument specs follow by `make generate`."""

from __future__ import annotations

from typing import NamedTuple

from . import specs_connection
from .specs_shared import GROUPS, Spec

_DOCUMENTATION_KEYS = ("description", "version_added")


class Options(NamedTuple):
    """What a module takes besides the connection's options."""

    groups: tuple[str, ...]
    own: Spec

    def documented(self) -> Spec:
        shared = {name: option for group in self.groups for name, option in GROUPS[group].items()}
        return {**specs_connection.OPTIONS, **shared, **self.own}


_OPERATOR_WAIT: Spec = {
    "cluster_version": {
        "type": "bool",
        "default": False,
        "description": "Also wait until the ClusterVersion is Available, not Progressing and not Failing.",
    },
    "pools": {
        "type": "list",
        "elements": "str",
        "aliases": ["machine_config_pools"],
        "description": "Also wait until these MachineConfigPools are updated. Names, or V(all).",
    },
    "nodes_gone": {
        "type": "list",
        "elements": "str",
        "version_added": "1.1.0",
        "description": "Also wait until the Nodes of these names are gone. A list, or one text with commas.",
    },
    "selector_gone": {
        "type": "raw",
        "version_added": "1.1.0",
        "description": "Also wait until no Node has these labels, given in kubectl's syntax or as a dict.",
    },
}

_READINESS_INFO: Spec = {
    "source": {
        "type": "path",
        "description": [
            "Files to audit instead of a live cluster. A bundle, a must-gather, an Insights archive, a "
            "troubleshoot.sh bundle, the output of C(oc adm inspect), C(oc get) or C(kubectl cluster-info dump), or "
            "a folder of lists such as OpenShift CI's gather-extra leaves.",
            "Give the file, its folder, a folder above it, or a tar or zip archive, which may hold another archive. "
            "A zip must be stored or deflated, and not encrypted.",
            "Objects may be JSON or YAML, in UTF-8 or UTF-16, and several lists may be appended to one file. "
            "Comments and C(oc)'s warnings are passed over. Files and tar archives may be packed with gzip, bzip2, "
            "xz or zstd. Before Python 3.14, zstd needs C(backports.zstd).",
            "Given the C(timeline.jsonl) of an earlier run, it says what today's rules make of that run's end, with "
            "that run's options except for those that you give. The folder of a failed run audits as that failure.",
            "Logs are read from where each form keeps them, such as a must-gather's C(nodes/N/N_logs_kubelet.gz), "
            "and gather-extra's C(pods/NS_POD_CONTAINER.log.gz) and C(nodes/N/journal.gz).",
        ],
    },
    "baseline": {
        "type": "path",
        "description": [
            "An earlier C(report.json), or a folder of reports, against which to show what changed.",
            "Only a report of the same cluster counts, so a fleet can share one folder. A cluster is known by its "
            "ID, else by its oldest Nodes' UIDs, else by its URL, else by most of its node names. The newest audit "
            "of the same nodes is taken, else the newest audit, else any other report.",
        ],
    },
    "fail_on": {
        "type": "str",
        "choices": ["error", "warning", "info", "never"],
        "default": "error",
        "version_added": "2.0.0",
        "description": "The least severity of a finding that fails the audit, and with it the play of the role "
        "C(audit). A node that could not be judged is an error.",
    },
    "fail_on_new": {
        "type": "bool",
        "default": False,
        "version_added": "1.1.0",
        "description": [
            "Only findings that O(baseline) lacks can fail the audit.",
            "Findings are compared by code, node, subject and severity. With no baseline yet, every finding is new. "
            "A check that could not be judged is never excused, nor is a finding whose acceptance ran out.",
        ],
    },
    "accept": {
        "type": "list",
        "elements": "dict",
        "default": [],
        "version_added": "1.1.0",
        "description": [
            "Findings to live with. Such a finding is shown as accepted, and fails nothing until a date.",
            "Its node is still not ready. What follows from accepted nodes alone, such as a Progressing network "
            "operator, is accepted with them.",
        ],
        "options": {
            "code": {"type": "str", "required": True, "description": "A finding code, or a glob over codes."},
            "node": {"type": "str", "description": "A node's name, or a glob. If left out, any node and the cluster."},
            "reason": {"type": "str", "required": True, "description": "Why it is accepted."},
            "until": {"type": "str", "required": True, "description": "Its last day, as YYYY-MM-DD in UTC."},
        },
    },
    "metrics_file": {
        "type": "path",
        "version_added": "1.1.0",
        "description": [
            "Also write the audit to this file in Prometheus' text format. The file is replaced atomically.",
            "Its mode is 0644. The role writes it on the controller, and the module where it runs. A file that "
            "cannot be written is a notice.",
            "The label C(cluster) is the inventory name of a host that has an audit to itself, and else the source "
            "or the API server's URL. A run that cannot read its kubeconfig keeps the label of the run before.",
        ],
    },
    "timeout": {
        "type": "raw",
        "default": "60s",
        "description": [
            "The most that the look at a live cluster may take.",
            "An audit waits only where a Ready node's Lease looks old, for up to 12 seconds, since a renewal tells a "
            "wrong clock from a dead kubelet.",
        ],
    },
}

_PREFLIGHT_INFO: Spec = {
    "nodes": {
        "type": "raw",
        "description": "The names that are to join, or dicts with C(name) and the host's C(machine_id) and C(boot_id).",
    },
    "resume": {
        "type": "bool",
        "default": False,
        "version_added": "2.0.0",
        "description": "A live Node that is proven to be its host's, by the boot ID or the machine ID, is no error. "
        "The playbook C(scaleup) then gates that host, and does not install it again.",
    },
    "replace": {
        "type": "bool",
        "version_added": "2.0.0",
        "description": [
            "With V(true), a worker's Node that has stopped is no error, and the right to delete it is checked. The "
            "playbook C(scaleup) then deletes it, once it has been silent for five minutes.",
            "With V(false), the default beside openshift-ansible, it is an error. If left out, a host may take over "
            "a dead Node.",
        ],
    },
    "approve": {**GROUPS["approval"]["approve"], "description": "The kinds of CSR that the gate will approve."},
    **{
        name: {
            **option,
            "version_added": "2.0.0",
            "description": f"The gate's C({name}), whose rights are checked too.",
        }
        for name, option in {**GROUPS["hold"], "probe_namespace": GROUPS["probe"]["probe_namespace"]}.items()
    },
    "preflight_checks": {
        "type": "list",
        "elements": "str",
        "choices": ["permissions", "names", "operators", "hosts"],
        "default": ["permissions", "names", "operators"],
        "description": [
            "What to check besides the libraries and the API server.",
            "V(hosts) has the role C(preflight) look at each host too. It fails only on what is certain to stop the "
            "join, and warns of the rest.",
            "A right that only helps is a warning. So is an operator that is unhealthy only because of other nodes, "
            "or that waits for a first worker.",
        ],
    },
    **{name: {**option, "version_added": "1.1.0"} for name, option in GROUPS["report"].items()},
}

_BUDGET_INFO: Spec = {
    "source": {
        "type": "path",
        "aliases": ["reports"],
        "description": [
            "The folder to search for reports, at any depth, or a zip or tar archive of them. Defaults to "
            "O(report_dir), and with no report there the live cluster is asked.",
            "Where it holds no report, it may be anything that M(nodegate.scaleup.readiness_info) takes as its "
            "source, such as a must-gather. The joins are then read from its timestamps.",
        ],
    },
    "replay": {
        "type": "list",
        "elements": "dict",
        "default": [],
        "aliases": ["what_if"],
        "description": [
            "Budgets to replay under. What an entry leaves out stays as each run had it.",
            "A join that was given up on is C(unknown) under a budget that outlasts its recording. A node that had "
            "passed is taken to have stayed usable. For an estimate, C(timeout) is held against the total plus "
            "C(stable_for), and C(stall_timeout) against the longest time with no pull, new pod or pod turning "
            "Ready.",
        ],
        "options": {
            name: {"type": "raw", "description": f"The gate's C({name})."}
            for name in ("timeout", "stall_timeout", "stable_for")
        },
    },
    "min_runs": {
        "type": "int",
        "default": 5,
        "description": [
            "With fewer runs than this, no budget is recommended.",
            "A recommendation is rounded up to a minute. Its C(timeout) is at least two minutes, and its "
            "C(stall_timeout) at least one.",
        ],
    },
}

_DEAD_NODE_DELETE: Spec = {"name": {"type": "str", "required": True, "description": "The Node's name."}}

_WAITING = ("play", "report", "budget", "bundle", "checks", "causes")
_NODE_WAITING = (*_WAITING, "nodes", "count", "network", "operators", "probe", "hold", "upgrade")

MODULES: dict[str, Options] = {
    "node_gate": Options((*_NODE_WAITING, "identities", "approval"), {}),
    "csr_approve": Options((*_WAITING, "nodes", "count", "identities", "approval"), {}),
    "node_wait": Options(_NODE_WAITING, {}),
    "operator_wait": Options((*_WAITING, "operators"), _OPERATOR_WAIT),
    "diagnostics": Options(("play", "report", "bundle", "causes", "nodes", "network", "operators"), {}),
    "readiness_info": Options(
        ("play", "report", "checks", "causes", "nodes", "network", "operators", "identities"), _READINESS_INFO
    ),
    "preflight_info": Options(("play", "checks", "network", "operators"), _PREFLIGHT_INFO),
    "budget_info": Options(("play", "report"), _BUDGET_INFO),
    "dead_node_delete": Options(("play", "report"), _DEAD_NODE_DELETE),
}


def _argument_spec(documented: Spec) -> Spec:
    """Without the keys that only the documentation has."""
    return {
        name: {
            key: _argument_spec(value) if key == "options" else value
            for key, value in option.items()
            if key not in _DOCUMENTATION_KEYS
        }
        for name, option in documented.items()
    }


CONNECTION: Spec = _argument_spec(specs_connection.OPTIONS)
SPECS: dict[str, Spec] = {module: _argument_spec(options.documented()) for module, options in MODULES.items()}
