# SPDX-License-Identifier: GPL-3.0-or-later
"""node_gate, csr_approve, node_wait and operator_wait."""

from __future__ import annotations

from .._engine.inspection import SECONDS, Inspection
from .._engine.investigator import EvidenceLimits
from .._engine.loop import Gate
from .._engine.outcome import lanes_of, result_of_gate, result_of_look
from .._hold.outcome import conclude_check_mode, conclude_wait
from .._model.messages import Source
from .._model.plan import Plan
from .._model.result import Ending, Result
from .context import Job
from .options.planning import plan_for
from .write_ahead import WritingAhead, how_far


def run(job: Job) -> Result:
    plan, limits = plan_for(job.module, job.params), job.evidence_limits()
    with job.live(plan) as (_, source):
        job.open_folder(plan)
        return check(job, source, plan) if job.check_mode else wait(job, source, plan, limits)[1]


def wait(job: Job, source: Source, plan: Plan, limits: EvidenceLimits) -> tuple[Gate, Result]:
    announcer = WritingAhead(job)
    gate = Gate(source, plan, job.timeline, announcer, job.guard, limits, reach_hosts=bool(limits.hosts))
    announcer.gate = gate
    gate.run()
    if gate.ended_by is not Ending.PASSED:  # gathering the evidence may take a minute
        job.write_ahead(how_far(gate))
    result = result_of_gate(gate)
    job.conclude(gate, result, gate.explain(), observed=0.0 if gate.halt else plan.limits.observe_after)
    conclude_wait(gate.holder, result)
    job.publish(result, lanes=lanes_of(gate), clock_offset=round(gate.facts.epoch - source.epoch, 1))
    if result.passed:  # the action closes a run that failed, wherever it ran
        announcer.line(result.elapsed, result.msg)
        if result.report.page:
            announcer.line(result.elapsed, f"report: {result.report.page}")
    result.failed = not result.passed
    return gate, result


def check(job: Job, source: Source, plan: Plan) -> Result:
    look = Inspection(source, plan, job.timeline)
    look.run(min(plan.limits.timeout, SECONDS))
    result = result_of_look(look, unknown_as=False)
    job.conclude(look, result, look.explain())
    conclude_check_mode(look.holder, result)
    result.failed = result.ended_by is Ending.ERROR
    return job.publish(result, check_mode=True)
