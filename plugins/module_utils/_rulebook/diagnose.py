# SPDX-License-Identifier: GPL-3.0-or-later
"""From verdicts and evidence to findings. A rule that raises is a listed gap, and changes no verdict."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from .._logs.templates import template
from .._model.clue import Weight, best_first
from .._model.finding import Finding, Outlook, Severity
from .._model.objects import parse_time
from .._model.plan import CLUSTER
from .._model.text import masked_line
from .._model.verdict import Problem
from .._rules.case import Case
from .._rules.registry import CAUSES, LEADS, REFINEMENTS, RULES, On, Trigger
from . import rulebook  # noqa: F401

T = TypeVar("T")


def causes_of(case: Case) -> list[Finding]:
    """Why a node is not usable, as far as the facts tell."""
    found: list[Finding] = []
    explained: set[int] = set()
    for check, verdict in case.verdicts.items():
        # All checks of a Node that is not there share one verdict, which needs explaining once.
        for problem in verdict.problems if id(verdict) not in explained else ():
            found += [replace(each, check=check) for each in _explain(case, problem)]
        explained.add(id(verdict))
    return found + find(case, On.FAILURE)


def find(case: Case, trigger: Trigger, *problem: Problem) -> list[Finding]:
    found: list[Finding] = []
    for each in sorted(RULES.get(trigger, ()), key=lambda rule: rule.last_resort):
        if not (each.last_resort and found):
            code = each.cause.code if each.cause else ""
            found += [_completed(case, finding, code) for finding in _tried(case, each.detect, *problem)]
    return found


def read_evidence(case: Case) -> list[Finding]:
    """`case.known`, sharpened by `case.evidence`, and the causes that only the evidence shows."""
    known = list(case.known)
    for refine, _, code in REFINEMENTS:
        so_far = replace(case, known=known)
        known = [_refined(so_far, refine, each) if code in ("", each.code) else each for each in known]
    return [_signed(each) for each in (*known, *find(replace(case, known=known), On.EVIDENCE))]


def _signed(finding: Finding) -> Finding:
    """One container may crash on two nodes for two reasons, which must not be told as one."""
    own = best_first(clue for clue in finding.clues if not clue.is_indirect and clue.weight <= Weight.WARNING_LINE)
    if not own:
        return finding
    kind = own[0].known.code if own[0].known else template(own[0].text, [finding.node or ""])
    return replace(finding, signature=f"{zlib.crc32(kind.encode(errors='replace')):08x}")


def with_causes(case: Case) -> Case:
    """For a node that the gate gave up on, which never goes without a finding."""
    return replace(case, known=causes_of(case) or find(case, On.UNEXPLAINED))


def why_given_up(case: Case) -> list[Finding]:
    """`case.known`, after the evidence was read, and what only the end of a wait can tell."""
    return [_dated(case, each) for each in (*case.known, *find(case, On.GIVE_UP))]


def _dated(case: Case, finding: Finding) -> Finding:
    """Marks trouble that began before the run. Timestamps and the server's clock are each good to a second."""
    since = parse_time(finding.since or "")
    return replace(finding, before_run=True) if since is not None and since < case.facts.epoch - 2 else finding


def _explain(case: Case, problem: Problem) -> Iterator[Finding]:
    yield from find(case, problem.reason, problem)
    for follow in LEADS.get(problem.reason, ()):
        for name, further in _tried(case, follow, problem):
            for each in find(replace(case, name=name), further.reason, further):
                if name == case.name:
                    yield each
                else:
                    yield replace(each, elsewhere=True, message=f"on another node, {name}: {each.message}")


def _completed(case: Case, finding: Finding, code: str) -> Finding:
    declared = CAUSES.get(finding.code or code)
    own_node = None if case.name == CLUSTER or (declared and declared.of_cluster) else case.name
    hint = ": ".join(filter(None, (finding.hint, finding.command)))
    finding = replace(finding, node=finding.node or own_node, object=finding.object or f"node/{case.name}", hint=hint)
    if declared is None:  # an entry of the catalogue, which brings its own code, rank and hint
        return replace(finding, outlook=finding.outlook or Outlook.MAY_HEAL)
    return replace(
        finding,
        code=declared.code,
        rank=finding.rank or declared.variants.get(finding.variant, declared.rank),
        hint=finding.hint or declared.advice,
        outlook=finding.outlook or declared.outlook,
        severity=declared.severity if finding.severity is Severity.ERROR else finding.severity,
    )


def _refined(case: Case, refine: Callable[[Case, Finding], Finding], finding: Finding) -> Finding:
    try:
        return refine(case, finding)
    except Exception as error:
        _note(case, refine, error)
        return finding


def _tried(case: Case, rule: Callable[..., Iterable[T]], *more: Any) -> list[T]:
    try:
        return list(rule(case, *more))
    except Exception as error:
        _note(case, rule, error)
        return []


def _note(case: Case, rule: Callable[..., Any], error: Exception) -> None:
    gap = f"the rule {rule.__name__}: it failed with {masked_line(repr(error), 200)}"
    if gap not in case.run.gaps:
        case.run.gaps.append(gap)
