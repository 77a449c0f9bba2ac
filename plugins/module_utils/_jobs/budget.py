# SPDX-License-Identifier: GPL-3.0-or-later
"""budget_info: how long joins take, and what other budgets would have done."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from .._budgets import statistics
from .._budgets.estimate import Estimate, describe, outcome
from .._budgets.joins import Join, joins_in
from .._engine.replay import read_recording, replay
from .._model.errors import InputError
from .._model.objects import Obj, dicts
from .._model.result import Result
from .._model.text import plural, some, span
from .._report.report import find_reports, read_report
from .._report.settings import report_root
from .._state import timeline as timelines
from .budget_estimate import from_cluster, from_files
from .context import Job
from .options.planning import limits_of

_REPLAYED = ("timeout", "stall_timeout", "stable_for")
MOST_JOINS_SHOWN = 20


class Run(NamedTuple):
    folder: Path
    joined: list[str]
    joins: list[Join]


def run(job: Job) -> Result:
    trials = [_trial(each) for each in job.params["replay"]]
    given = job.params["source"]
    if given and not Path(given).exists():
        raise InputError(f"source {given} does not exist")
    place = Path(given) if given else report_root(job.params["report_dir"], job.environ)
    result = Result()
    runs, estimates = _measure(job, place, result.notices)
    joins = [join for each in runs for join in each.joins] + [each.join for each in estimates]
    # A join that was never given up on has been unfinished for as long as nobody looked.
    basis = joins if runs else [each.join for each in estimates if not each.trace.waits_for]
    advice = statistics.recommend(basis, len(runs), job.params["min_runs"], estimate=not runs)
    replays = [
        _summed_up(trial, _replay(runs, trial, result.notices) + [outcome(each, trial) for each in estimates])
        for trial in (trials if joins else ())
    ]
    times = [describe(each) for each in estimates]
    result.details.update(
        estimate=not runs,
        runs=len(runs),
        joins=len(joins),
        recommendation=advice,
        phases=statistics.phase_summaries(joins),
        groups=statistics.groups(joins),
        replays=replays,
        join_times=times,
        table=[each["msg"] for each in times[:MOST_JOINS_SHOWN]],
    )
    if len(times) > MOST_JOINS_SHOWN:
        result.details["table"].append(f"and {plural(len(times) - MOST_JOINS_SHOWN, 'more join')}")
    message = advice["rule"]
    if advice["timeout"]:
        message = f"timeout: {span(advice['timeout'])}, stall_timeout: {span(advice['stall_timeout'])}, {message}"
    worst = [f"the slowest is {each['msg']}" for each in times[:1]]
    result.msg = "; ".join([message if runs else f"estimate: {message}", *worst, *(each["msg"] for each in replays)])
    job.open_folder()
    return job.publish(result)


def _measure(job: Job, place: Path, notices: list[str]) -> tuple[list[Run], list[Estimate]]:
    """From the gate's reports, else from gathered files, else from the live cluster."""
    if place.is_file() and (found := from_files(job, place, notices)) is not None:
        return [], found
    if runs := _read_runs(place, notices):
        return runs, []
    if job.params["source"] and place.is_dir() and (found := from_files(job, place, notices)) is not None:
        return [], found
    try:
        return [], from_cluster(job, notices)
    except InputError as error:
        raise InputError(
            f"{place} holds no report of a join, and there is no cluster to estimate from: {error}"
        ) from None


def _trial(given: Obj) -> dict[str, float]:
    if not given or set(given) - set(_REPLAYED):
        raise InputError(
            f"replay: each entry sets some of {', '.join(_REPLAYED)}, not {some(map(str, given)) or 'nothing'}"
        )
    return {key: value for key, value in limits_of(given)._asdict().items() if given.get(key) is not None}


def _read_runs(place: Path, notices: list[str]) -> list[Run]:
    runs, unread, unreached = [], [], 0
    for path in find_reports(place):
        try:
            report = read_report(path)
            if report["kind"] not in ("node_gate", "node_wait") or report.get("check_mode"):
                continue
            if any(each["code"] == "api-unreachable" for each in dicts(report, "findings")[:1]):
                unreached += 1
            elif joins := joins_in(report):
                runs.append(Run(path.parent, [name for name, node in report["nodes"].items() if node["joined"]], joins))
        except InputError as error:
            unread.append(str(error))
        except (KeyError, TypeError, ValueError):
            unread.append(f"{path} is damaged")
    if unread:
        notices.append(f"left out {plural(len(unread), 'report')}: {some(unread)}")
    if unreached:
        notices.append(f"left out {plural(unreached, 'run')} that could not reach the API server")
    return runs


def _replay(runs: list[Run], trial: dict[str, float], notices: list[str]) -> list[Obj]:
    outcomes: list[Obj] = []
    for each in runs:
        try:
            with open(each.folder / timelines.FILE_NAME, "rb") as lines:
                recording = read_recording(lines)
            _, nodes = replay(recording, recording.limits._replace(**trial))
        except (OSError, ValueError, KeyError, TypeError):
            nodes = {}
            if (notice := f"the timeline of {each.folder.name} cannot be replayed") not in notices:
                notices.append(notice)
        outcomes += [
            {"run": each.folder.name, "node": name, "outcome": nodes.get(name, "unknown")} for name in each.joined
        ]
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
