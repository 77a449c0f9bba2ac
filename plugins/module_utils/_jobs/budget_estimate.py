# SPDX-License-Identifier: GPL-3.0-or-later
"""For budget_info: one look at gathered files or at a live cluster, for the joins that its timestamps tell of."""

from __future__ import annotations

from pathlib import Path

from .._budgets.estimate import Estimate, estimate
from .._budgets.timestamps import traces
from .._engine.inspection import SECONDS, Inspection
from .._model.errors import InputError
from .._model.messages import Source
from .._model.plan import Limits, Plan
from .._model.streams import CSRS, Use
from .._model.text import natural, one_line, plural, some
from .._rulebook.evidence_needed import NODE_EVENTS
from .._sources.files.search import NoClusterFiles, open_source
from .._sources.files.source import FileSource
from .context import Job

_PLAN = Plan(selector=[], checks=("registered", "network"), limits=Limits(SECONDS))


def from_files(job: Job, place: Path, notices: list[str]) -> list[Estimate] | None:
    """None where the place holds no cluster's files."""
    try:
        with open_source(str(place)) as form:
            look = _look(job, FileSource(form))
    except NoClusterFiles:
        return None
    notices += form.notices
    if form.tree.problems:
        notices.append(f"could not be read: {some(set(map(one_line, form.tree.problems)))}")
    if lost := look.observer.lost():
        notices.append(f"the totals end at Ready, as the source lacks {some(map(str, lost))}")
    return _estimates(look, notices)


def from_cluster(job: Job, notices: list[str]) -> list[Estimate]:
    """Only finished joins: one that is under way will be measured when it ends."""
    with job.live(_PLAN) as (_, source):
        look = _look(job, source)
    if unseen := [each for each in look.run_findings() if each.is_of_access]:
        raise InputError(f"{unseen[0].code}: {unseen[0].message}")
    return [each for each in _estimates(look, notices) if not each.trace.waits_for]


def _look(job: Job, source: Source) -> Inspection:
    look = Inspection(source, _PLAN, job.timeline, halts=source.is_live)
    for stream in (CSRS, NODE_EVENTS):
        look.observer.streams[stream] = Use.ONCE
        source.follow(stream, watch=False)
    look.run()
    return look


def _estimates(look: Inspection, notices: list[str]) -> list[Estimate]:
    """The unfinished first, and then the slowest."""
    found = traces(look.facts, _PLAN)
    if old := [name for name, trace in found.items() if trace is None]:
        notices.append(f"left out {plural(len(old), 'node')} whose Ready changed long after the join: {some(old)}")
    return sorted(
        (estimate(look.facts, name, trace) for name, trace in found.items() if trace),
        key=lambda each: (not each.trace.waits_for, -each.total.seconds if each.total else 0, natural(each.node)),
    )
