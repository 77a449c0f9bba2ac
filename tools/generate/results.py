"""What each module returns, for its RETURN block."""


def _key(kind, description, returned="always", **more):
    return {"description": description, "type": kind, "returned": returned, **more}


def _field(kind, description, **more):
    return {"description": description, "type": kind, **more}


_FINDING = {
    "code": _field("str", "A name for the cause that keeps its meaning from release to release."),
    "severity": _field("str", "One of V(error), V(warning) and V(info)."),
    "node": _field("str", "The node that it is about, if any."),
    "object": _field("str", "The object that shows it."),
    "message": _field("str", "What is wrong."),
    "evidence": _field("list", "The lines that show it.", elements="str"),
    "hint": _field("str", "What to do about it."),
}

_COMMON = {
    "passed": _key("bool", "Whether every check held."),
    "ended_by": _key("str", "One of V(passed), V(timeout), V(stalled) and V(error)."),
    "elapsed": _key("float", "The seconds that it waited or looked."),
    "msg": _key("str", "The verdict and its root cause, on one line."),
    "nodes": _key(
        "dict", "For each node C(ready), C(checks), C(reasons), C(unproven), C(held), C(milestones) and C(msg)."
    ),
    "operators": _key("dict", "For each operator C(healthy) and C(message)."),
    "csrs": _key(
        "list", "Each CSR that asked for one of the names, with the C(decision) and its C(reason).", elements="dict"
    ),
    "findings": _key("list", "What was found wrong, the root cause first.", elements="dict", contains=_FINDING),
    "skipped_checks": _key("dict", "Why each skipped check was skipped."),
    "notices": _key("list", "The warnings that were shown.", elements="str"),
    "report": _key("dict", "The run's folder as C(path), and what is C(missing) from it."),
}

RESULTS = {
    "node_gate": _COMMON,
    "csr_approve": _COMMON,
    "node_wait": _COMMON,
    "diagnostics": _COMMON,
    "operator_wait": {
        **_COMMON,
        "checks": _key("dict", "Whether the operators, the ClusterVersion and the pools held.", "success"),
    },
    "host_gate": {
        **_COMMON,
        "node": _key("str", "The name of the host's node.", "success"),
        "gave_up": _key("bool", "Whether the host is to fail.", "success"),
        "fail_msg": _key("str", "The message to fail it with.", "when it is to fail"),
    },
    "readiness_info": {
        **_COMMON,
        "outcome": _key(
            "str",
            "The audit's verdict under O(fail_on), O(accept) and O(fail_on_new), as V(passed), V(failed) or "
            "V(not_audited). The role fails unless it is V(passed).",
            "success",
            version_added="2.0.0",
        ),
        "severities": _key("dict", "How many findings are of each of V(error), V(warning) and V(info).", "success"),
        "failing": _key(
            "dict", "The same, without those that O(accept) or O(fail_on_new) keep from failing the play.", "success"
        ),
        "baseline": _key(
            "dict", "With O(baseline), the C(path) and C(started_at) of the report that was taken, or null.", "success"
        ),
        "table": _key("list", "The lines of the table that was printed.", "success", elements="str"),
        "changes": _key(
            "list",
            "With O(baseline), each difference as C(node), C(what), C(before) and C(after).",
            "success",
            elements="dict",
        ),
    },
    "preflight_info": {
        **{key: _COMMON[key] for key in ("passed", "msg", "findings", "notices")},
        "report": {**_COMMON["report"], "version_added": "1.1.0"},
        "host_requirements": _key(
            "dict",
            "With V(hosts) in O(preflight_checks), what the role C(preflight) holds each host against.",
            "success",
            version_added="1.1.0",
        ),
        "user": _key("str", "Who we are at the API server.", "success"),
        "joined": _key("list", "The names under which their own hosts have joined.", "success", version_added="2.0.0"),
        "dead": _key(
            "list", "The workers' Nodes that have stopped and are in the way.", "success", version_added="2.0.0"
        ),
        "boot_ids": _key("dict", "The boot that each named Node reports, or an empty text.", "success"),
    },
    "dead_node_delete": {
        "msg": _key("str", "What was done, or why the Node was kept."),
        "copy": _key("str", "The file with the Node as it was, within the run's folder.", "changed"),
        "report": _COMMON["report"],
    },
    "budget_info": {
        **{key: _COMMON[key] for key in ("notices", "report")},
        "msg": _key("str", "The recommendation, its rule, and the outcome of each replay."),
        "recommendation": _key(
            "dict", "C(timeout) and C(stall_timeout) in seconds, null with too few runs, and the C(rule).", "success"
        ),
        "slowdowns": _key(
            "list",
            "Each C(phase) that has grown slower C(since) a run, its medians C(before) and C(after) in seconds, and in "
            "C(differs) the versions that changed there, each with its C(before) and C(after).",
            "success",
            elements="dict",
            version_added="2.0.0",
        ),
        "history": _key(
            "dict",
            "For each phase a list with each run's C(run), C(started_at), median C(seconds) and C(finished).",
            "success",
            version_added="2.0.0",
        ),
        "join_times": _key(
            "list",
            "For an estimate, each join with its C(node), C(started_at), C(finished), C(total), C(phases), "
            "C(milestones), C(waits_for), C(slowest_pull) and C(msg).",
            "success",
            elements="dict",
        ),
        "estimate": _key(
            "bool", "Whether the figures come from a cluster's timestamps and not from reports.", "success"
        ),
        "phases": _key(
            "dict", "For each phase its C(count), C(unfinished), C(median), C(p95) and C(worst).", "success"
        ),
        "groups": _key(
            "list", "The same C(phases) for each C(os), C(version) and C(network_type).", "success", elements="dict"
        ),
        "replays": _key(
            "list",
            "For each entry of O(replay), how many C(joins) there were and how many C(would_fail).",
            "success",
            elements="dict",
        ),
    },
}
