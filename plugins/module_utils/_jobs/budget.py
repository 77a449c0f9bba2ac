# SPDX-License-Identifier: GPL-3.0-or-later
"""budget_info: how long joins take, and what other budgets would have done."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from .._budgets import slowdowns, statistics
from .._budgets.estimate import Estimate, describe, outcome
from .._budgets.runs import EarlierRun, read_runs
from .._engine.replay import replay
from .._model.details import Details
from .._model.errors import InputError
from .._model.objects import Obj
from .._model.result import Result
from .._model.text import plural, some, span, timestamp
from .._model.wrapping import wrapped
from .._report.joins import slowdown_line
from .._report.settings import report_root
from .budget_estimate import from_cluster, from_files
from .context import Job
from .options.planning import limits_of

MOST_JOINS_SHOWN = 20
PAGE = "report.html"


def run(job: Job) -> Result:
    trials = [_trial(each) for each in job.params["replay"]]
    result = Result()
    runs, estimates = _measure(job, result.notices)
    joins = [join for each in runs for join in each.joins.values()] + [each.join for each in estimates]
    # A join that was never given up on has been unfinished for as long as nobody looked.
    basis = joins if runs else [each.join for each in estimates if not each.trace.waits_for]
    advice = statistics.recommend(basis, len(runs), job.params["min_runs"], estimate=not runs)
    replays = [
        _summed_up(trial, _replay(runs, trial, result.notices) + [outcome(each, trial) for each in estimates])
        for trial in (trials if joins else ())
    ]
    times = [describe(each) for each in estimates]
    history = slowdowns.history(runs)
    slower = slowdowns.slowdowns(history)
    result.details.update(
        Details(
            estimate=not runs,
            runs=len(runs),
            joins=len(joins),
            recommendation=advice,
            phases=statistics.phase_summaries(joins),
            groups=statistics.groups(joins),
            replays=replays,
            join_times=times,
            history={phase: [_point(each) for each in points] for phase, points in history.items()},
            slowdowns=slower,
        )
    )
    budgets = advice["rule"]
    if advice["timeout"]:
        budgets = f"timeout: {span(advice['timeout'])}, stall_timeout: {span(advice['stall_timeout'])}, {budgets}"
    budgets = budgets if runs else f"estimate: {budgets}"
    grown, replayed = [slowdown_line(each) for each in slower], [each["msg"] for each in replays]
    slowest = [f"the slowest is {each['msg']}" for each in times[:1]]
    result.msg = "; ".join([budgets, *grown[:1], *slowest, *replayed])
    lines = [each["msg"] for each in times[:MOST_JOINS_SHOWN]]
    if len(times) > MOST_JOINS_SHOWN:
        lines.append(f"and {plural(len(times) - MOST_JOINS_SHOWN, 'more join')}")
    result.details["table"] = [part for line in (*lines, budgets, *replayed, *grown) for part in wrapped(line)]
    job.open_folder()
    job.publish(result)
    if job.folder.has(PAGE):
        result.details["table"].append(f"Report: {result.report.path}/{PAGE}")
    return result


def _measure(job: Job, notices: list[str]) -> tuple[list[EarlierRun], list[Estimate]]:
    """From reports, and else from timestamps: those in the source that was named, or else the live cluster's."""
    given = job.params["source"]
    place = Path(given) if given else report_root(job.params["report_dir"], job.environ)
    if given and not place.exists():
        raise InputError(f"source {given} does not exist")
    left_out: list[str] = []
    runs = read_runs(place, bool(job.params["replay"]), left_out)
    if runs or not given:
        notices += left_out
    if runs:
        return runs, []
    if given:
        if (estimates := from_files(job, place, notices)) is None:
            why = "".join(f"; {each}" for each in left_out)
            raise InputError(f"source {given} holds no report of a join, and no must-gather, bundle or dump{why}")
        return [], estimates
    try:
        return [], from_cluster(job, notices)
    except InputError as error:
        raise InputError(
            f"{place} holds no report of a join, and there is no cluster to estimate from: {error}"
        ) from None


def _point(point: slowdowns.Point) -> Obj:
    return {
        "run": point.run.name,
        "started_at": timestamp(point.run.started_at),
        "seconds": round(point.seconds, 1),
        "finished": point.finished,
    }


def _trial(given: Obj) -> dict[str, float]:
    trial = {key: value for key, value in limits_of(given)._asdict().items() if given.get(key) is not None}
    if not trial:
        raise InputError("replay: an entry sets no budget")
    return trial


def _replay(runs: list[EarlierRun], trial: dict[str, float], notices: list[str]) -> list[Obj]:
    outcomes: list[Obj] = []
    for each in runs:
        nodes: dict[str, str] = {}
        if each.recording:
            with suppress(ValueError, KeyError, TypeError):  # its signals do not fit together
                _, nodes = replay(each.recording, each.recording.limits._replace(**trial))
        if not nodes and (notice := f"the timeline of {each.name} cannot be replayed") not in notices:
            notices.append(notice)
        outcomes += [{"run": each.name, "node": name, "outcome": nodes.get(name, "unknown")} for name in each.joins]
    return outcomes


def _summed_up(trial: dict[str, float], outcomes: list[Obj]) -> Obj:
    failed = [each for each in outcomes if each["outcome"] in ("timeout", "stalled")]
    unknown = sum(each["outcome"] == "unknown" for each in outcomes)
    budget = " and ".join(f"`{key}: {span(value)}`" for key, value in trial.items())
    message = f"with {budget}, {len(failed)} of these {plural(len(outcomes), 'join')} would have failed"
    if late := [f"{each['node']} by {span(each['late_by'])}" for each in failed if each.get("late_by")]:
        message += f" ({some(late)})"
    if unknown:
        message += f", and the recordings of {unknown} end too soon to tell"
    return {
        "options": trial,
        "joins": len(outcomes),
        "would_fail": len(failed),
        "unknown": unknown,
        "failures": failed,
        "msg": message,
    }
