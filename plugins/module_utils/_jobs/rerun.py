# SPDX-License-Identifier: GPL-3.0-or-later
"""What today's rules make of an earlier run, from its timeline."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from .._engine.inspection import Inspection
from .._model.objects import Obj, mapping, texts
from .._model.plan import Plan
from .._rules.registry import CHECKS, On
from .._sources.timeline import TimelineSource
from .._state.timeline import Timeline
from .context import Job
from .options.planning import RULE_OPTIONS, plan_for

_SUBJECTS = ("nodes", "selector", "count", "new_nodes", "machinesets", "nodes_config")


def look_at_timeline(job: Job, path: Path) -> tuple[Inspection, TimelineSource]:
    """It is judged with that run's options, but for those that this task gives."""
    source = TimelineSource(path)
    look = Inspection(source, _plan(job, source.start, source.options), Timeline(), On.ALWAYS, halts=False)
    look.run()
    return look, source


def plan_of_bundle(job: Job, manifest: Obj) -> Plan:
    """What the wait that kept a bundle asked. The bundle no longer shows who took the places of `new_nodes`."""
    start = mapping(manifest, "wait")
    plan = _plan(job, start, mapping(start, "given"))
    if not plan.new_nodes:
        return plan
    nodes = {name: plan.target(name) for name in texts(manifest, "subjects")}
    return replace(plan, nodes=nodes, new_nodes=replace(plan.new_nodes, count=plan.needed - len(nodes)))


def _plan(job: Job, start: Obj, options: Obj) -> Plan:
    """`start` is the first record of the run's timeline."""
    own = {key: job.params[key] for key in (*RULE_OPTIONS, *_SUBJECTS) if job.params.get(key) not in (None, [], False)}
    theirs = _in_todays_form({key: value for key, value in options.items() if key in RULE_OPTIONS})
    if own.keys() & _SUBJECTS:
        theirs = {key: value for key, value in theirs.items() if key not in _SUBJECTS}
    kind = str(start.get("kind"))
    module = kind if kind in ("csr_approve", "node_wait", "operator_wait") and not own else job.module
    plan = plan_for(module, {**job.params, **theirs, **own})
    checks = texts(start, "options", "checks")
    if "test_pods" in checks:  # their manifests may hold secrets, so only their outcomes were kept
        return replace(plan, checks=(*plan.checks, "test_pods"))
    if "given" in start or own:
        return plan
    # The first release kept no options but these, so its checks stand for the rest.
    return replace(plan, checks=tuple(check for check in checks if check in CHECKS) or plan.checks)


def _in_todays_form(options: Obj) -> Obj:
    """Release 1.1 wrote options down as they were given, and took a few forms that are refused now."""
    today = dict(options)
    if isinstance(options.get("pools"), bool):
        today["pools"] = ["all"] if options["pools"] else []
    if not isinstance(require := options.get("require", []), list):
        today["require"] = [require] if isinstance(require, dict) else []
    return today
