# SPDX-License-Identifier: GPL-3.0-or-later
"""readiness_info: one read-only look, at a live cluster or at files."""

from __future__ import annotations

import time
from collections.abc import Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from .._audit import terminal
from .._audit.acceptances import acceptances
from .._audit.baseline import Baselines, changes, known_findings
from .._audit.metrics import last_cluster, render_metrics, write_metrics
from .._audit.triage import triage
from .._audit.verdict import decide_outcome
from .._checks.pods.network import pod_streams
from .._engine.inspection import Inspection
from .._engine.outcome import result_of_look
from .._machines.sets import SET_PREFIX
from .._model.details import Details
from .._model.errors import InputError
from .._model.finding import ranked
from .._model.machines import MACHINES, MACHINESETS, machine_of
from .._model.objects import Obj, mapping, text, texts
from .._model.plan import Plan
from .._model.result import Ending, Result
from .._model.streams import CONNECTIVITY, CSRS
from .._model.text import one_line, some, timestamp
from .._rulebook.diagnose import find
from .._rules.registry import On
from .._sources.files.search import open_source
from .._sources.files.source import FileSource
from .._sources.live.kubeconfig import connect
from .._sources.timeline import find_timeline, timeline_of_wait
from .context import Job
from .options.environment import connection_options
from .options.planning import plan_for
from .rerun import look_at_timeline, plan_of_bundle

PAGE = "report.html"
OCCASIONS = (On.AUDIT, On.ALWAYS)


def run(job: Job) -> Result:
    try:
        result = _audit(job)
    except InputError:
        _write_metrics(job, {})  # or the last good audit's figures would stand
        raise
    result.notices += _write_metrics(job, result.as_dict())
    job.publish(result)
    if job.folder.has(PAGE) and not result.failed:
        result.details["table"].append(f"Report: {result.report.path}/{PAGE}")
    return result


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
    details, outcome = result.details, decide_outcome(result, job.params["fail_on"])
    details["outcome"], details["table"] = outcome.value, []
    if baselines:
        details.update(Details(baseline=None, changes=[]))
    if result.failed:
        return result
    result.msg = terminal.message(result)
    details["table"] = terminal.node_lines(result, job.params["fail_on"])
    details["table"] += terminal.acceptance_lines(result.findings, accepted)
    if baseline:
        started_at = text(baseline.report, "started_at")
        found = changes(baseline.report, result.as_dict())
        details.update(Details(baseline={"path": str(baseline.path), "started_at": started_at}, changes=found))
        details["table"] += terminal.change_lines(found, started_at)
    details["table"] += terminal.verdict_lines(result, outcome, job.params["fail_on"])
    return result


def _live(job: Job, plan: Plan) -> Result:
    with job.live(plan) as (_, source):
        job.open_folder(plan)
        look = Inspection(source, plan, job.timeline, *OCCASIONS)
        look.run(plan.limits.timeout, await_leases=True)
        result = assess(job, look)
    if result.ended_by is not Ending.ERROR:
        # A user whose role is older than the audit of Machines is not warned of that at every run.
        asked = (stream for stream in (MACHINES, MACHINESETS) if stream in look.facts.statuses)
        machines = [stream for stream in asked if look.facts.status(stream).http_status != 403]
        unseen = filter(None, map(look.facts.unseen, (CSRS, CONNECTIVITY, *machines)))
        result.notices += [f"not audited: {each.message}" for each in unseen]
    return result


def _offline(job: Job, plan: Plan, is_the_waits_plan: bool = False) -> Result:
    with open_source(job.params["source"], whole_objects=bool(plan.require)) as form:
        source = FileSource(form)
        look = Inspection(source, plan, job.timeline, *OCCASIONS, halts=False)
        source.is_network_namespace = lambda name: any(each.namespace == name for each in pod_streams(look.facts, plan))
        look.run()
        is_whole_bundle = plan.selector == [] and bool(form.manifest) and not is_the_waits_plan
        hides_the_failure = is_whole_bundle and not _shows_its_failure(look, form.manifest)
        if hides_the_failure and (timeline := timeline_of_wait(job.params["source"])):
            return _earlier_run(job, timeline)
        if hides_the_failure and mapping(form.manifest, "wait"):
            return _offline(job, plan_of_bundle(job, form.manifest), is_the_waits_plan=True)
        if not plan.nodes:
            look.include(form.damaged_nodes)
        job.open_folder(plan)
        job.timeline.close()
        result = assess(job, look)
    problems = [one_line(problem) for problem in dict.fromkeys(form.tree.problems)]
    job.folder.missing += problems
    job.folder.missing += [f"{stream}: {status.reason}" for stream, status in look.observer.lost().items()]
    result.details["taken_at"] = timestamp(source.epoch)
    result.notices += form.notices
    if hides_the_failure and "failed_nodes" not in form.manifest:
        result.notices.append("a bundle of release 1 does not say why its run failed; audit that run's folder")
    elif is_the_waits_plan and result.passed:
        result.notices.append("the run that kept this bundle failed, though all checks held at its end")
    if problems:
        result.notices.append(f"could not be read: {some(problems)}")
    return result


def _shows_its_failure(look: Inspection, manifest: Obj) -> bool:
    """Adds the nodes that a bundle's run failed, as one may have no Node. Release 1.1 did not name such a one."""
    failed = texts(manifest, "failed_nodes" if "failed_nodes" in manifest else "nodes")
    if any(name.startswith(SET_PREFIX) or machine_of(look.facts, name) for name in set(failed) - look.verdicts.keys()):
        return False  # only the run's own options make a Machine or a set its subject
    look.include([name for name in failed if name not in look.verdicts])
    return bool(failed) and set(failed) <= set(look.unusable)


def _earlier_run(job: Job, timeline: Path) -> Result:
    look, source = look_at_timeline(job, timeline)
    job.open_folder(look.plan)
    job.timeline.close()
    result = assess(job, look)
    result.notices += source.notices
    if result.passed and source.ended_by in (Ending.TIMEOUT, Ending.STALLED):
        result.notices.append(f"that run failed ({source.ended_by}), though all checks held at its end")
    return result


def assess(job: Job, look: Inspection) -> Result:
    # A CSR for a name that is no Node's belongs in an audit of the whole cluster.
    asking = {csr.node for csr in look.facts.all_csrs() if csr.node and csr.pending and look.plan.selector == []}
    findings, run_state = look.explain(), look.run_state()
    for name in sorted(asking - look.verdicts.keys()):
        look.approver.review(name, may_approve=False)
        findings += find(look.case(name, run_state), On.AUDIT)
    result = result_of_look(look)
    job.conclude(look, result, ranked(findings), odd_nodes=True)
    return result


def named_cluster(params: Mapping[str, Any], environ: Mapping[str, str]) -> str:
    """The source or the API server's URL, whether or not it can be audited. Empty where the options do not tell."""
    try:
        return str(params["source"] or connect(connection_options(params, environ), environ).server)
    except InputError:
        return ""


def _write_metrics(job: Job, audit: Obj) -> list[str]:
    path = job.params["metrics_file"]
    if not path:
        return []
    cluster = named_cluster(job.params, job.environ) or last_cluster(path)
    return write_metrics(path, render_metrics({cluster: audit}, time.time()))
