# SPDX-License-Identifier: GPL-3.0-or-later
"""Causes in how the run itself went, and not in one check."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from .._approval.new_nodes import why_names_took_no_place
from .._checks.node.joining import unclaimed_csrs
from .._model.decision import gaps_in
from .._model.finding import Finding, Outlook, Rank, Severity, Stage, ranked
from .._model.join_steps import Step
from .._model.streams import NODES
from .._model.text import some, span
from .._rules.case import Case
from .._rules.registry import On, cause
from .access import READYZ

UNCONFIRMED = "the state at the end of the stable window could not be confirmed"
RECENT_PROGRESS = 300.0


@cause(
    "still-progressing",
    Rank(Stage.NAMES),
    On.GIVE_UP,
    means="`timeout` ran out while the node was getting on, and nothing looked wrong.",
    advice="Raise `timeout`. `observe_after` tells how late a node is.",
    outlook=Outlook.NORMAL,
)
def still_progressing(case: Case) -> Iterator[Finding]:
    last, limits = case.run.progress_at_timeout, case.plan.limits
    errors = [each for each in ranked(case.known) if each.severity is Severity.ERROR]
    if not last or any(each.outlook is not Outlook.NORMAL for each in errors):
        return
    if limits.timeout - last.at <= min(limits.timeout / 2, RECENT_PROGRESS):
        awaited = f"; it was waiting on {errors[0].code}: {errors[0].sentence}" if errors else ""
        yield Finding(
            f"it was still progressing when timeout ({span(limits.timeout)}) ran out, "
            f"last at +{span(last.at)} ({last.what}); raise timeout{awaited}",
            "Raise timeout (nodegate_timeout). observe_after tells how late a node is, and budget_info what to set",
        )


@cause(
    "not-proven",
    Rank(Stage.RUN, 0),
    On.FAILURE,
    means="With `require_proof`: no check fails, and one [is not proven](proof.md).",
    advice="Apply the remedy in the message, or leave the check out with `skip_checks`.",
)
def not_proven(case: Case) -> Iterator[Finding]:
    if not case.plan.require_proof or any(each.fails for each in case.verdicts.values()):
        return
    for check, gap in gaps_in(case.verdicts).items():
        verdict = case.verdicts[check]
        message = f"require_proof is set, and {check} is not proven: {verdict.message}"
        yield Finding(message, gap.remedy, quote=verdict.notice, check=check, topic=f"{check} {gap.code}")


@cause(
    "check-unanswered",
    Rank(Stage.RUN, 4),
    On.UNEXPLAINED,
    means="No check failed, but one still had no answer when the wait ended. The message says why.",
    advice="Raise `timeout` if it is only seconds. Else look at the API server, and at any proxy in front of it.",
)
def check_unanswered(case: Case) -> Iterator[Finding]:
    unknown = [(check, each.message) for check, each in case.verdicts.items() if each.is_unknown]
    if unknown and case.run.last_break != UNCONFIRMED:
        check, why = unknown[0]
        code = "kubelet-unreachable" if check == "serving" else ""
        yield Finding(f"the check {check} had no answer when the wait ended: {why}", code=code)


@cause(
    "node-unstable",
    Rank(Stage.RUN, 1),
    On.UNEXPLAINED,
    means="The checks held, but never for all of `stable_for`.",
    advice="Read the flips in the timeline.",
    last_resort=True,
    steps=(Step.READY, Step.START),
)
def node_unstable(case: Case) -> Iterator[Finding]:
    if case.run.last_break == UNCONFIRMED:
        yield Finding(f"{case.run.where}: {UNCONFIRMED}", command=READYZ, object="apiserver", code="api-unreachable")
        return
    reasons = [
        f"{check}: {verdict.message}" for check, verdict in case.verdicts.items() if verdict.fails or verdict.is_unknown
    ]
    why = reasons[0] if reasons else case.run.last_break or "its checks came to hold only as the budget ran out"
    yield Finding(
        f"it never held for stable_for: {why}",
        "See timeline.jsonl in the report for every flip; observe_after tells how late a node is",
    )


@cause(
    "too-few-nodes",
    Rank(Stage.RUN, 2),
    On.RUN,
    means="Fewer nodes match `selector` or `new_nodes` than `count`. The message names the CSRs that are waiting.",
    advice="Check the labels, the Machines and the pending CSRs.",
    of_cluster=True,
)
def too_few_nodes(case: Case) -> Iterator[Finding]:
    matched, plan = len(case.facts.subjects), case.plan
    if matched >= plan.needed or case.run.denied or not case.facts.status(NODES).was_seen:
        return
    message = (
        f"{matched} of the {plan.needed} wanted nodes match {plan.awaited}" if plan.awaited else "there is no Node"
    )
    if waiting := [f"{csr.name} for {csr.node}" for csr in unclaimed_csrs(case.facts) if csr.pending]:
        message += f"; these client CSRs are waiting: {some(waiting, 6)}"
        if plan.selector is not None:
            message += ". A selector approves none; name the hosts in `nodes` or `new_nodes`"
    yield Finding(
        message, "kubectl get nodes --show-labels; kubectl get csr", "nodes", notes=why_names_took_no_place(case)
    )


@cause(
    "check-unknown",
    Rank(Stage.RUN, 3),
    On.LOOK,
    means="A single look could not judge a check, because what it needs is missing or damaged. It fails an audit.",
    advice="Gather what the message names, or audit the live cluster.",
)
def check_unknown(case: Case) -> Iterator[Finding]:
    if case.run.lost or case.run.denied:
        return
    checks_by_reason: dict[str, list[str]] = defaultdict(list)
    for check, verdict in case.verdicts.items():
        if verdict.is_unknown:
            checks_by_reason[verdict.message].append(check)
    for reason, checks in checks_by_reason.items():
        names = checks[0] if len(checks) == 1 else f"{', '.join(checks[:-1])} and {checks[-1]}"
        what = "the node" if len(checks) == len(case.verdicts) else f"the check{'s' * (len(checks) > 1)} {names}"
        hint = "" if case.facts.from_files else "Look again"
        yield Finding(f"could not judge {what}: {reason}", hint, check=checks[0], topic=",".join(checks))
