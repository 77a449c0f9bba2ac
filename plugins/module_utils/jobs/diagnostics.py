# SPDX-License-Identifier: GPL-3.0-or-later
"""diagnostics: a bundle now."""

from __future__ import annotations

from ..gate.look import Look
from ..gate.result import conclude, describe
from ..options.planning import plan_for
from ..rules.objects import Obj
from .context import Job
from .gathering import Gathering
from .looking import LOOK_SECONDS, assess


def run(job: Job) -> Obj:
    plan, gathering = plan_for(job.module, job.params), Gathering(job)
    with job.live(plan) as (api, source):
        job.open_folder(plan)
        look = Look(source, plan, job.timeline, halts=False)
        look.run(min(LOOK_SECONDS, gathering.seconds / 2), patient=False)
        result = describe(look, look.verdicts, unknown_as=None)
        findings = assess(look, result)
        gathering.seconds -= look.snap.elapsed
        # Of a whole cluster, only the nodes in trouble are worth their logs, if there are any.
        unready = [name for name, node in result["nodes"].items() if not node["ready"]]
        findings = gathering.gather(api, look, list(plan.nodes) or unready or list(result["nodes"]), findings)
        conclude(result, findings)
        job.publish(result, clock_offset=round(look.snap.epoch - source.epoch, 1))
    saw_nothing = not any(sight.was_seen for sight in look.snap.sights.values())
    return {**result, "failed": saw_nothing or not result["report"]["bundle"]}
