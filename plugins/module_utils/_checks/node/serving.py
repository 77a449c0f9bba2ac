# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `serving`: the kubelet answers through the API server."""

from __future__ import annotations

from collections.abc import Iterator
from enum import auto

from ..._approval.policy import refusal_of
from ..._approval.refusals import REFILING_TIME, predates_the_join
from ..._model.csr_request import Csr
from ..._model.facts import KUBELET, Facts
from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.gaps import Gap
from ..._model.join_steps import Step
from ..._model.objects import created
from ..._model.plan import Plan
from ..._model.streams import CSRS
from ..._model.verdict import HOLDS, Problem, Reason, Verdict, fails, unknown, unproven
from ..._rules.case import Case, created_at
from ..._rules.registry import Needs, Right, Streams, cause, check, lead
from .joining import open_csr, why_pending

# A kubelet that has just registered files its serving CSR within this long, if it files one at all.
FILING_TIME = 15.0
ABANDONED_AFTER = 2 * REFILING_TIME + 300


class Why(Reason):
    CSR_WAITING = auto()
    NO_ANSWER = auto()


def waits_for_another_approver(facts: Facts, plan: Plan, name: str) -> bool:
    """An approver that lost a race passes over the first CSR, and takes the one that the kubelet files next."""
    if "serving" in plan.approves:
        return False
    # A CSR that the gate would refuse neither earns this patience nor ends it.
    csrs = [each for each in _live_serving_csrs(facts, name) if not (each.pending and refusal_of(facts, plan, each))]
    newest = _newest(csrs)
    if not newest or not newest.pending:
        return False
    first = min(each.created for each in csrs if each.pending)
    return facts.now - first < REFILING_TIME


@check(
    "serving",
    40,
    "The kubelet answers through the API server. Where it cannot be asked, a serving CSR that waits still fails the "
    "node, unless it is over 35 minutes old and so abandoned.",
    needs=Needs(
        vital=(Streams(CSRS.kind, lambda facts, plan: [CSRS] if KUBELET in facts.cannot_ask else []),),
        rights=(
            Right(
                "get",
                "",
                "nodes/proxy",
                "To ask kubelets whether they serve, and for their journals. It also permits exec in any pod. "
                "Without it the gate checks only CSRs, and `serving` is not proven.",
            ),
        ),
    ),
    excused=waits_for_another_approver,
)
def serving(facts: Facts, plan: Plan, name: str) -> Verdict:
    if name in facts.unapproved:
        return fails(Why.CSR_WAITING, f"its serving CSR {facts.unapproved[name]} is not approved yet")
    if answer := facts.answer(KUBELET, name):
        return HOLDS if answer.ok else fails(Why.NO_ANSWER, answer.detail)
    csr = newest_serving_csr(facts, name)
    if csr and not csr.issued:
        return fails(Why.CSR_WAITING, f"its serving CSR {csr.name} is not issued")
    if KUBELET not in facts.cannot_ask:
        return unknown("the kubelet has not answered yet")
    if facts.lacks(CSRS):
        return facts.for_lack_of(CSRS, "CSRs")
    if unseen := facts.unseen(CSRS):
        return unseen
    if not csr and has_just_bootstrapped(facts, name):
        return fails(Why.NO_ANSWER, "it has not filed its serving CSR yet")
    return _from_csrs_alone(facts)


def _from_csrs_alone(facts: Facts) -> Verdict:
    if facts.from_files:
        return unproven(Gap.NOT_IN_FILES, "files cannot show whether a kubelet answers", in_part=True)
    return unproven(Gap.NO_RIGHT_TO_KUBELETS, in_part=True)


@lead(Why.CSR_WAITING, Why.NO_ANSWER)
def to_its_serving_csr(case: Case, problem: Problem) -> Iterator[tuple[str, Problem]]:
    if found := _open_serving_csr(case):
        yield case.name, found


@cause(
    "serving-csr-pending",
    Rank(Stage.READINESS, 2),
    Why.CSR_WAITING,
    Why.NO_ANSWER,
    means="The serving CSR waits, so the node gives no logs and no exec.",
    advice="Let `node_gate` approve it, or read why it was refused.",
)
def serving_csr_pending(case: Case, problem: Problem) -> Iterator[Finding]:
    csr = newest_serving_csr(case.facts, case.name)
    if csr and csr.pending:
        yield Finding(
            f"its serving CSR {csr.name} is pending, so the kubelet gives no logs and no exec "
            f"({why_pending(case, csr)})",
            command=case.command("describe", "csr", csr.name),
            object=f"csr/{csr.name}",
            evidence=problem.message,
            since=created_at(csr.obj),
        )


@cause(
    "kubelet-unreachable",
    Rank(Stage.READINESS, 3),
    Why.CSR_WAITING,
    Why.NO_ANSWER,
    means="The kubelet does not answer through the API server.",
    advice="Check port 10250 from the control plane, and the kubelet's certificate.",
    last_resort=True,
    steps=(Step.SERVING,),
)
def kubelet_unreachable(case: Case, problem: Problem) -> Iterator[Finding]:
    # Without the API server, a kubelet's silence says nothing about the kubelet.
    if case.run.lost or _open_serving_csr(case):
        return
    csr = newest_serving_csr(case.facts, case.name)
    has_no_certificate = not csr and "tls: internal" in problem.message
    latest = csr.created if csr else created(case.node) or 0.0
    yield Finding(
        "the kubelet does not answer through the API server",
        command=case.command("get", "--raw", f"/api/v1/nodes/{case.name}/proxy/healthz"),
        evidence=problem.message,
        quote=problem.message,
        notes=("it has no serving certificate and filed no CSR for one",) if has_no_certificate else (),
        outlook=Outlook.NORMAL if case.facts.now - latest < 2 * FILING_TIME else None,
    )


def newest_serving_csr(facts: Facts, name: str) -> Csr | None:
    return _newest(_live_serving_csrs(facts, name))


def has_just_bootstrapped(facts: Facts, name: str) -> bool:
    young = facts.now - (created(facts.node(name)) or 0.0) < FILING_TIME
    return young and any(csr.kind == "client" and csr.issued for csr in facts.csrs_for(name))


def _newest(csrs: list[Csr]) -> Csr | None:
    return max(csrs, key=lambda csr: (csr.created, csr.issued), default=None)


def _live_serving_csrs(facts: Facts, name: str) -> list[Csr]:
    own = (csr for csr in facts.csrs_for(name) if csr.kind == "serving" and csr.filed_by_its_node)
    return [csr for csr in own if not _is_abandoned(facts, csr) and not predates_the_join(facts, csr)]


def _is_abandoned(facts: Facts, csr: Csr) -> bool:
    return not csr.issued and facts.now - csr.created > ABANDONED_AFTER


def _open_serving_csr(case: Case) -> Problem | None:
    found = open_csr(case, "serving")
    return found if found and not _is_abandoned(case.facts, found.subject.csr) else None
