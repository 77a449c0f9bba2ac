# SPDX-License-Identifier: GPL-3.0-or-later
"""readiness_info: one read-only look, at a live cluster or at files."""

from __future__ import annotations

from contextlib import closing, suppress

from ..causes.audit import foresight, minor_version, open_csrs
from ..causes.case import Case
from ..causes.finding import Finding, headline, ranked
from ..causes.order import SEVERITIES
from ..cluster.trouble import ApiError
from ..evidence.baseline import changes, read_baseline
from ..evidence.collect import with_quotes
from ..evidence.logs import log_keys, with_log
from ..evidence.matrix import terminal_table
from ..gate.look import Look
from ..gate.result import conclude, describe
from ..offline.gather import Gather
from ..offline.source import FileSource
from ..options.planning import plan_for
from ..rules.checks import judge
from ..rules.node import is_control_plane
from ..rules.objects import Obj, text
from ..rules.plan import Plan
from ..rules.snapshot import CONNECTIVITY, CSRS, NODES
from ..text import plural, some, timestamp
from .context import Job
from .gathering import QUOTE_SECONDS
from .looking import assess, cases_of

MOST_CHANGES_SHOWN = 40


def run(job: Job) -> Obj:
    plan = plan_for(job.module, job.params)
    baseline = read_baseline(job.params["baseline"]) if job.params["baseline"] else None
    result, findings = _offline(job, plan) if job.params["source"] is not None else _live(job, plan)
    conclude(result, findings)
    result["severities"] = {severity: sum(each.severity == severity for each in findings) for severity in SEVERITIES}
    if result["ended_by"] != "error":
        result["msg"] = _summary(result, findings)
    result["table"] = terminal_table(result) if result["nodes"] else []
    if baseline:
        found = result["changes"] = changes(baseline, result)
        result["table"].append(f"{plural(len(found), 'change')} since {text(baseline, 'started_at')}")
        result["table"] += [
            f"  {each['node'] or 'cluster'}: {each['what']}: {each['before']} -> {each['after']}"
            for each in found[:MOST_CHANGES_SHOWN]
        ]
    return {**job.publish(result), "failed": result["ended_by"] == "error"}


def _live(job: Job, plan: Plan) -> tuple[Obj, list[Finding]]:
    with job.live(plan) as (api, source):
        job.open_folder(plan)
        look = Look(source, plan, job.timeline)
        look.run(plan.limits.timeout, more=[CONNECTIVITY], await_leases=True)
        reachable, version = None if look.halt or look.observer.lost() else api, ""
        with suppress(ApiError):
            version = text(reachable.get("/version", seconds=5), "gitVersion") if reachable else ""
        result, findings = _judge(look, version)
        return result, with_quotes(reachable, look.snap, findings, QUOTE_SECONDS)


def _offline(job: Job, plan: Plan) -> tuple[Obj, list[Finding]]:
    gather = Gather(job.params["source"])
    with closing(gather.tree):
        source = FileSource(gather, whole_objects=bool(plan.require))
        look = Look(source, plan, job.timeline, halts=False)
        source.prepare(look.snap)
        look.run(1.0, more=[CONNECTIVITY], patient=False)
        if not plan.nodes:
            look.verdicts.update({name: judge(look.snap, plan, name) for name in gather.damaged_nodes})
        result, findings = _judge(look, "")
        logs = source.logs([key for finding in findings for key in log_keys(finding)])
    job.open_folder(plan)
    job.timeline.close()
    job.folder.missing += gather.tree.problems
    job.folder.missing += [f"{stream}: not in the source" for stream in look.observer.lost()]
    result["taken_at"] = timestamp(source.epoch)
    result["notices"] += source.notices + [f"could not be read: {some(set(gather.tree.problems))}"] * bool(
        gather.tree.problems
    )
    if gather.root:
        result["notices"] += [f"read {gather.where}, the last of {len(gather.candidates)} in the source"] * (
            len(gather.candidates) > 1
        )
    return result, [with_log(finding, logs) for finding in findings]


def _judge(look: Look, version: str) -> tuple[Obj, list[Finding]]:
    snap, plan = look.snap, look.plan
    # A CSR for a name that is no Node's belongs in an audit of the whole cluster.
    strangers = (
        sorted({csr.node for csr in snap.all_csrs() if csr.node and csr.pending} - look.verdicts.keys())
        if plan.selector == []
        else []
    )
    for name in strangers:
        look.approver.review(name, may_approve=False)
    result = describe(look, look.verdicts, unknown_as=None)
    findings = assess(look, result)
    masters = [
        text(node, "status", "nodeInfo", "kubeletVersion")
        for node in snap.all(NODES).values()
        if is_control_plane(node)
    ]
    version = version or max(masters, key=minor_version, default="")
    findings += [finding for case in cases_of(look) for finding in foresight(case, version)]
    findings += [finding for name in strangers for finding in open_csrs(Case(snap, plan, name, {}, {}))]
    result["notices"] += [
        f"not audited: {blind.reason}"
        for stream in (CSRS, CONNECTIVITY)
        if not snap.partial and (blind := snap.blind(stream))
    ]
    return result, ranked(findings)


def _summary(result: Obj, findings: list[Finding]) -> str:
    nodes = result["nodes"]
    failing = [name for name, node in nodes.items() if False in node["checks"].values()]
    unknown = sum(not node["ready"] for node in nodes.values()) - len(failing)
    parts = [f"{sum(node['ready'] for node in nodes.values())} of {plural(len(nodes), 'node')} ready"]
    parts += [f"{unknown} unknown"] * bool(unknown)
    parts += [plural(result["severities"]["warning"], "warning")] * bool(result["severities"]["warning"])
    return ", ".join(parts) + (
        f"; {headline(findings, failing)}" if findings and findings[0].severity != "info" else ""
    )
