# SPDX-License-Identifier: GPL-3.0-or-later
"""readiness_info: one read-only look, at a live cluster or at files."""

from __future__ import annotations

import time
from datetime import datetime, timezone
from pathlib import Path

from .._audit.acceptances import acceptances
from .._audit.baseline import Baselines, changes, known_findings, server_of
from .._audit.metrics import render_metrics, write_metrics
from .._audit.triage import acceptance_lines, triage
from .._checks.pods.network import pod_streams
from .._engine.inspection import Inspection
from .._engine.outcome import result_of_look
from .._model.errors import InputError
from .._model.finding import Severity, headline, ranked
from .._model.objects import Obj, text
from .._model.plan import Plan
from .._model.result import Ending, Result
from .._model.streams import CONNECTIVITY, CSRS
from .._model.text import one_line, plural, some, timestamp
from .._report.matrix import terminal_table
from .._rulebook.diagnose import find
from .._rules.registry import On
from .._sources.files.search import open_source
from .._sources.files.source import FileSource
from .._sources.timeline import find_timeline
from .context import Job
from .options.planning import plan_for
from .rerun import look_at_timeline

MOST_LINES_SHOWN = 40
OCCASIONS = (On.AUDIT, On.ALWAYS)


def run(job: Job) -> Result:
    try:
        result = _audit(job)
    except InputError:
        _write_metrics(job, {})  # or the last good audit's figures would stand
        raise
    result.notices += _write_metrics(job, result.as_dict())
    return job.publish(result)


def _audit(job: Job) -> Result:
    plan, accepted = plan_for(job.module, job.params), acceptances(job.params["accept"])
    baselines = Baselines(job.params["baseline"]) if job.params["baseline"] else None
    if job.params["source"] is None:
        result = _live(job, plan)
    elif timeline := find_timeline(job.params["source"]):
        result = _earlier_run(job, timeline)
    else:
        result = _offline(job, plan)
    result.failed = result.ended_by is Ending.ERROR
    baseline = None
    if baselines and not result.failed:
        scope = {"selector": plan.selector_text, "nodes": list(plan.nodes)}
        baseline = baselines.match({**result.as_dict(), "options": scope})
        result.notices += baselines.notices
    if job.params["fail_on_new"] and not baselines:
        result.notices.append("fail_on_new is set without a baseline, so every finding is new")
    known = known_findings(baseline.report) if baseline else None
    triage(result, accepted, datetime.now(timezone.utc).date(), known, job.params["fail_on_new"])
    details = result.details
    details["table"] = terminal_table(result) if result.nodes else []
    if not result.failed:
        result.msg = _summary(result)
        details["table"] += _shown(acceptance_lines(result.findings, accepted))
    if baselines:
        details.update(baseline=None, changes=[])
    if baseline:
        started_at = text(baseline.report, "started_at")
        found = changes(baseline.report, result.as_dict())
        details.update(baseline={"path": str(baseline.path), "started_at": started_at}, changes=found)
        lines = [f"{each['node'] or 'cluster'}: {each['what']}: {each['before']} -> {each['after']}" for each in found]
        details["table"].append(f"{plural(len(found), 'change')} since {one_line(started_at)}")
        details["table"] += [f"  {line}" for line in _shown(lines)]
    return result


def _live(job: Job, plan: Plan) -> Result:
    with job.live(plan) as (_, source):
        job.open_folder(plan)
        look = Inspection(source, plan, job.timeline, *OCCASIONS)
        look.run(plan.limits.timeout, await_leases=True)
        result = assess(job, look)
    if result.ended_by is not Ending.ERROR:
        unseen = filter(None, map(look.facts.unseen, (CSRS, CONNECTIVITY)))
        result.notices += [f"not audited: {each.message}" for each in unseen]
    return result


def _offline(job: Job, plan: Plan) -> Result:
    with open_source(job.params["source"], whole_objects=bool(plan.require)) as form:
        source = FileSource(form)
        look = Inspection(source, plan, job.timeline, *OCCASIONS, halts=False)
        source.is_network_namespace = lambda name: any(each.namespace == name for each in pod_streams(look.facts, plan))
        look.run()
        if not plan.nodes:
            look.include(form.damaged_nodes)
        job.open_folder(plan)
        job.timeline.close()
        result = assess(job, look)
    problems = [one_line(problem) for problem in dict.fromkeys(form.tree.problems)]
    job.folder.missing += problems
    job.folder.missing += [f"{stream}: not in the source" for stream in look.observer.lost()]
    result.details["taken_at"] = timestamp(source.epoch)
    result.notices += form.notices
    if problems:
        result.notices.append(f"could not be read: {some(problems)}")
    return result


def _earlier_run(job: Job, timeline: Path) -> Result:
    look, source = look_at_timeline(job, timeline)
    job.open_folder(look.plan)
    job.timeline.close()
    result = assess(job, look)
    result.notices += source.notices
    return result


def assess(job: Job, look: Inspection) -> Result:
    # A CSR for a name that is no Node's belongs in an audit of the whole cluster.
    asking = {csr.node for csr in look.facts.all_csrs() if csr.node and csr.pending and look.plan.selector == []}
    findings, run_state = look.explain(), look.run_state()
    for name in sorted(asking - look.verdicts.keys()):
        look.approver.review(name, may_approve=False)
        findings += find(look.case(name, run_state), On.AUDIT)
    result = result_of_look(look)
    job.conclude(look, result, ranked(findings))
    return result


def _summary(result: Result) -> str:
    """It names only the causes that count."""
    nodes, findings = result.nodes, [each for each in result.findings if each.counts]
    failing = [name for name, node in nodes.items() if False in node.checks.values()]
    parts = [f"{len(nodes) - len(result.failed_nodes)} of {plural(len(nodes), 'node')} ready"]
    if unknown := len(result.failed_nodes) - len(failing):
        parts.append(f"{unknown} unknown")
    if warnings := result.details["failing"]["warning"]:
        parts.append(plural(warnings, "warning"))
    accepted = sum(bool(each.accepted) for each in result.findings)
    if accepted:
        parts.append(f"{plural(accepted, 'finding')} accepted")
    if known := len(result.findings) - len(findings) - accepted:
        parts.append(f"{plural(known, 'finding')} known from the baseline")
    has_cause = findings and findings[0].severity is not Severity.INFO
    return ", ".join(parts) + (f"; {headline(findings, failing)}" if has_cause else "")


def _shown(lines: list[str]) -> list[str]:
    shown = [one_line(line) for line in lines[:MOST_LINES_SHOWN]]
    return [*shown, f"and {len(lines) - len(shown)} more"] if len(lines) > len(shown) else shown


def _write_metrics(job: Job, audit: Obj) -> list[str]:
    if not job.params["metrics_file"]:
        return []
    cluster = job.params["source"] or server_of(audit) or "unknown"
    return write_metrics(job.params["metrics_file"], render_metrics({cluster: audit}, time.time()))
