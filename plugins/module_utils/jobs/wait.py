# SPDX-License-Identifier: GPL-3.0-or-later
"""node_gate, csr_approve, node_wait and operator_wait."""

from __future__ import annotations

from ..cluster.api import Api
from ..gate.announcer import Announcer
from ..gate.look import Look
from ..gate.loop import Gate
from ..gate.messages import Source
from ..gate.result import conclude, describe, gate_findings, gate_result
from ..options.planning import plan_for
from ..rules.objects import Obj
from ..rules.operators import wanted_operators
from ..rules.plan import Plan
from .context import Job
from .gathering import Gathering
from .looking import LOOK_SECONDS, assess


def run(job: Job) -> Obj:
    plan, gathering = plan_for(job.module, job.params), Gathering(job)
    with job.live(plan) as (api, source):
        job.open_folder(plan)
        if job.check_mode:
            return _check_mode(job, source, plan)
        return _wait(job, api, source, plan, gathering)


def _wait(job: Job, api: Api, source: Source, plan: Plan, gathering: Gathering) -> Obj:
    announcer = Announcer(job.say if job.params["progress"] else None)
    gate = Gate(source, plan, job.timeline, announcer, job.guard)
    gate.run()
    result, findings, lanes = gate_result(gate), gate_findings(gate), lanes_of(gate)
    if not result["passed"]:
        failed = [name for name, node in result["nodes"].items() if not node["ready"]]
        findings = gathering.gather(api, gate, failed, findings)
    conclude(result, findings, observed=0.0 if gate.halt else plan.limits.observe_after)
    job.publish(result, lanes=lanes, clock_offset=round(gate.snap.epoch - source.epoch, 1))
    announcer.line(gate.snap.elapsed, result["msg"])
    if result["report"]["path"]:
        announcer.line(gate.snap.elapsed, f"report: {result['report']['path']}/report.html")
    return {**result, "failed": not result["passed"]}


def lanes_of(gate: Gate) -> Obj:
    until, awaited = gate.snap.elapsed, wanted_operators(gate.snap, gate.plan)
    return {
        "nodes": {name: tracker.lane.stretches(until) for name, tracker in gate.trackers.items()},
        "operators": {
            name: lane.stretches(until) for name, lane in gate.observer.operator_lanes.items() if name in awaited
        },
    }


def _check_mode(job: Job, source: Source, plan: Plan) -> Obj:
    look = Look(source, plan, job.timeline)
    look.run(min(plan.limits.timeout, LOOK_SECONDS))
    result = describe(look, look.verdicts)
    findings = assess(look, result)
    conclude(result, findings)
    job.publish(result, check_mode=True)
    return {**result, "failed": result["ended_by"] == "error"}
