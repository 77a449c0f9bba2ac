# SPDX-License-Identifier: GPL-3.0-or-later
"""preflight_info: fails in seconds on what would fail a scaleup later."""

from __future__ import annotations

from dataclasses import replace

from .._checks.cluster.names import dead, joined
from .._checks.cluster.operators import operators
from .._checks.cluster.preflight import softened
from .._engine.inspection import Inspection
from .._engine.outcome import result_of_look
from .._host.preflight import Why
from .._model.decision import Usable, decide
from .._model.errors import ApiError
from .._model.finding import Finding, Severity, Stage, headline, ranked
from .._model.nodes import boot_id
from .._model.plan import CLUSTER, NEW_NODE, Plan, Target
from .._model.result import Result
from .._model.verdict import Problem, holds_unless
from .._rulebook.diagnose import causes_of, find
from .._rules.case import Case
from .._rules.registry import On
from .._sources.live.identity import whoami
from .context import Job
from .host_preflight import read_requirements
from .options.planning import machine_of, node_entries, plan_for
from .rights import missing_rights

MOST_ERRORS_SHOWN = 5


def run(job: Job) -> Result:
    hosts, wanted = node_entries(job.params["nodes"]), job.params["preflight_checks"]
    names = [entry["name"] for entry in hosts]
    plan = replace(plan_for("node_gate", {**job.params, "nodes": "any"}), nodes={NEW_NODE: Target()})
    result = Result(details={"user": ""})
    with job.live(plan) as (api, source):
        look = Inspection(source, plan, job.timeline, halts=False)
        look.run()
        findings = look.run_findings()
        if all(each.code == "forbidden" for each in findings):
            user = result.details["user"] = whoami(api)
            try:
                findings = (missing_rights(api, look, user) if "permissions" in wanted else []) or findings
            except ApiError as error:
                denied = replace(look.run_state(), denied=("create selfsubjectaccessreviews", error))
                findings = find(look.case(NEW_NODE, denied), On.RUN)
            if "hosts" in wanted:
                result.details["host_requirements"], result.notices = read_requirements(api)
    case = look.case(NEW_NODE, replace(look.run_state(), new_names=names))
    result.details.update({"joined": [], "dead": []})
    if "names" in wanted or plan.resume or plan.replace:
        of_hosts = replace(case, plan=replace(plan, nodes={entry["name"]: machine_of(entry) for entry in hosts}))
        findings += find(of_hosts, On.PREFLIGHT)
        result.details.update({"joined": joined(of_hosts), "dead": dead(of_hosts)})
    findings += _operator_trouble(case) if "operators" in wanted else ()
    seen = result_of_look(look)
    result.elapsed, result.operators, result.cluster = seen.elapsed, seen.operators, seen.cluster
    result.details["boot_ids"] = {name: boot_id(look.facts.node(name)) for name in names}
    _conclude(result, plan, ranked(findings), f"ready to gate as {result.details['user']} at {api.where}")
    return result


def _operator_trouble(case: Case) -> list[Finding]:
    """Judged for a node that is not there yet, so what the gate would put down to other nodes passes here too."""
    if "operators" not in case.plan.checks:
        return []
    # For the cluster as a whole nothing is excused, so what would be shows as a warning.
    strict = replace(case, name=CLUSTER, verdicts={"operators": operators(case.facts, case.plan, CLUSTER)})
    return [softened(case, each) for each in causes_of(strict) if each.stage is Stage.CLUSTER]


def _conclude(result: Result, plan: Plan, findings: list[Finding], otherwise: str) -> None:
    errors = [each for each in findings if each.severity is Severity.ERROR]
    parts = [headline([each], []) for each in errors[:MOST_ERRORS_SHOWN]]
    if len(errors) > MOST_ERRORS_SHOWN:
        parts.append(f"and {len(errors) - MOST_ERRORS_SHOWN} more")
    verdict = holds_unless(Problem(Why.CANNOT_JOIN, each.sentence, each) for each in errors)
    result.passed = isinstance(decide({"preflight": verdict}, plan), Usable)
    result.failed, result.findings = not result.passed, findings
    result.msg = "; ".join(parts) or otherwise
    result.notices += [each.sentence for each in findings if each.severity is not Severity.ERROR]
