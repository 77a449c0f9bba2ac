# SPDX-License-Identifier: GPL-3.0-or-later
"""diagnostics: a bundle now."""

from __future__ import annotations

from .._engine.inspection import SECONDS, Inspection
from .._engine.outcome import result_of_look
from .._model.result import Result
from .context import Job
from .options.planning import plan_for


def run(job: Job) -> Result:
    plan, limits = plan_for(job.module, job.params), job.evidence_limits()
    with job.live(plan) as (_, source):
        job.open_folder(plan)
        look = Inspection(source, plan, job.timeline, halts=False, limits=limits)
        look.run(min(SECONDS, limits.seconds / 2), patient=False)
        look.investigator.limits = limits._replace(seconds=limits.seconds - look.facts.elapsed)
        result = result_of_look(look)
        # The hosts of unusable nodes are looked at with the rest of their evidence.
        others = sorted(set(limits.hosts) - set(look.unusable))
        look.investigator.look_at_hosts([look.case(name) for name in others])
        # Of a whole cluster, only the nodes in trouble are worth their logs, if there are any.
        job.conclude(look, result, look.explain(list(plan.nodes) or result.failed_nodes or list(result.nodes)))
        job.publish(result, clock_offset=round(look.facts.epoch - source.epoch, 1))
    saw_nothing = not any(status.was_seen for status in look.facts.statuses.values())
    result.failed = saw_nothing or not result.report.bundle
    return result
