# SPDX-License-Identifier: GPL-3.0-or-later
"""The check `registered`, and what holds up a node's CSRs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from enum import auto

from ..._approval.new_nodes import who_waits_for_its_place
from ..._approval.policy import Ruling, rule_on, time_may_lift
from ..._approval.refusals import MAX_AGE, predates_the_join
from ..._model.csr_request import Csr
from ..._model.facts import Facts
from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.identity import is_another_machine, machine_id
from ..._model.join_steps import JOINING_STEPS
from ..._model.names import short_name
from ..._model.nodes import has_fresh_lease
from ..._model.objects import describe_condition, is_terminating, text, texts
from ..._model.plan import Plan
from ..._model.result import Decision
from ..._model.streams import CSRS, NODES
from ..._model.text import some, timestamp
from ..._model.verdict import HOLDS, Problem, Reason, Verdict, fails
from ..._rules.case import Case, created_at
from ..._rules.registry import Needs, cause, check, lead

KUBELET_LOG = "journalctl -u kubelet -n 100"


class Why(Reason):
    NO_NODE = auto()
    BEING_DELETED = auto()
    ANOTHER_MACHINE = auto()
    CSR_OPEN = auto()  # the subject is the Ruling on a CSR that has not led to a certificate


@check(
    "registered",
    10,
    "The Node exists and is not being deleted. Where the host's machine ID is known, the Node reports no other.",
    needs=Needs(vital=(NODES,)),
)
def registered(facts: Facts, plan: Plan, name: str) -> Verdict:
    node = facts.node(name)
    if not node:
        return facts.missing(Why.NO_NODE, "no Node of this name")
    if is_another_machine(node, plan.target(name)):
        return fails(Why.ANOTHER_MACHINE, "the Node of this name is another machine's")
    return fails(Why.BEING_DELETED, "the Node is being deleted") if is_terminating(node) else HOLDS


def open_csr(case: Case, kind: str) -> Problem | None:
    """The CSR that counts, unless it was issued: the newest good one or, where there is none, the newest at all."""
    rulings = [
        each
        for each in rule_on(case.facts, case.plan, case.name)
        if each.csr.kind == kind
        and each.decision is not Decision.IGNORED
        and not predates_the_join(case.facts, each.csr)
    ]
    good = [
        each for each in rulings if each.decision in (Decision.VALID, Decision.ALREADY_APPROVED) and not each.csr.issued
    ]
    if not rulings:
        return None
    latest = (good or rulings)[-1]
    if latest.csr.issued or latest.decision is Decision.SUPERSEDED:
        return None
    return Problem(Why.CSR_OPEN, f"its {kind} CSR {latest.csr.name}", latest)


@lead(Why.NO_NODE, Why.ANOTHER_MACHINE)
def to_its_client_csr(case: Case, problem: Problem) -> Iterator[tuple[str, Problem]]:
    if found := open_csr(case, "client"):
        yield case.name, found


@cause(
    "node-is-another-machine",
    Rank(Stage.NAMES, 5),
    Why.ANOTHER_MACHINE,
    means="A running kubelet has this name, and its machine ID is not the host's.",
    advice="Find that machine by the Node's addresses. If the host was installed anew, gather its facts again.",
    outlook=Outlook.LASTING,
)
def node_is_another_machine(case: Case, problem: Problem) -> Iterator[Finding]:
    if has_fresh_lease(case.facts, case.name):  # else it is the name's former machine, and the host may yet take over
        theirs, ours = machine_id(case.node), case.plan.target(case.name).machine_id
        yield Finding(
            f"another machine has this name: the Node's machine ID is {theirs}, and the host's is {ours}",
            "Find that machine by its addresses",
            command=case.command("get", "node", case.name, "-o", "wide"),
            evidence=f"machineID: {theirs}",
        )


@cause(
    "node-name-mismatch",
    Rank(Stage.JOINING, 1),
    Why.NO_NODE,
    means="The host asks under another form of the name.",
    advice="Set `nodegate_node_name` to the kubelet's name, or correct the host's.",
)
def node_name_mismatch(case: Case, problem: Problem) -> Iterator[Finding]:
    if not _has_never_asked(case):
        return
    asked, short = {csr.node for csr in unclaimed_csrs(case.facts)}, short_name(case.name)
    others = asked | (case.facts.all(NODES).keys() - case.facts.subjects)
    alike = sorted(name for name in others if short_name(name) == short)
    for other in (alike or sorted(name for name in asked if short_name(name) == "localhost"))[:1]:
        is_surely_ours = other in asked and short in (other, case.name) and short_name(other) == short
        how = "a CSR asks for" if other in asked else "a Node is registered as"
        found = mismatch(case.name, other, how, Outlook.LASTING if is_surely_ours else Outlook.MAY_HEAL)
        asked_at = max((csr.created for csr in case.facts.csrs_for(other)), default=0.0)
        yield replace(found, since=timestamp(asked_at)) if other in asked else found


def mismatch(expected: str, other: str, how: str, outlook: Outlook | None = None) -> Finding:
    return Finding(
        f"we expect {expected}, and {how} {other}; "
        "set nodegate_node_name (or `nodes`) to the kubelet's name, or correct the host's name",
        "On the host, look at its name, and for --hostname-override or a cloud provider",
        command="hostnamectl; systemctl cat kubelet",
        evidence=f"{how} system:node:{other}",
        outlook=outlook,
    )


@cause(
    "csr-refused",
    Rank(Stage.JOINING, 2),
    Why.CSR_OPEN,
    means="A CSR breaks [a rule](approvals.md), or someone denied it.",
    advice="Read the reason and the requester before approving it by hand.",
)
def csr_refused(case: Case, problem: Problem) -> Iterator[Finding]:
    csr, decision, reason = problem.subject
    if decision is Decision.REFUSED:
        # Anyone may ask for a name, but a serving CSR that the node itself filed will come again as it is.
        will_come_again = csr.filed_by_its_node and not time_may_lift(case.facts, case.plan, csr)
        outlook = Outlook.LASTING if will_come_again else Outlook.MAY_HEAL
        yield _about(case, problem.subject, f"{problem.message} was not approved: {reason}", reason, outlook=outlook)
    elif decision is Decision.DENIED and not csr.approval:
        yield _about(case, problem.subject, f"{problem.message} was denied by someone else: {reason}", reason)


@cause(
    "csr-not-issued",
    Rank(Stage.JOINING, 3),
    Why.CSR_OPEN,
    means="A CSR is approved and not signed.",
    advice="Check kube-controller-manager.",
)
def csr_not_issued(case: Case, problem: Problem) -> Iterator[Finding]:
    csr, _, reason = problem.subject
    if csr.approval or _we_approved(case, csr):
        why = reason if csr.rejection else "kube-controller-manager has not signed it"
        listing = case.command("get", "pods", "-A")
        message = f"{problem.message} is approved and not issued: {why}"
        yield replace(
            _about(case, problem.subject, message, describe_condition(csr.rejection or csr.approval)),
            hint="Check that kube-controller-manager runs and signs",
            command=f"{listing} | grep controller-manager",
        )


@cause(
    "client-csr-pending",
    Rank(Stage.JOINING, 4),
    Why.CSR_OPEN,
    means="A valid client CSR waits, and this task did not approve it.",
    advice="Use `node_gate` with `nodes`, or read the error in the message.",
)
def client_csr_pending(case: Case, problem: Problem) -> Iterator[Finding]:
    csr, decision, _ = problem.subject
    if decision is Decision.VALID and csr.kind == "client" and not _we_approved(case, csr):
        why = why_pending(case, csr)
        yield _about(case, problem.subject, f"{problem.message} is pending ({why})", why)


@cause(
    "csr-never-filed",
    Rank(Stage.JOINING, 5),
    Why.NO_NODE,
    means="No client CSR came for this name. The message lists the unclaimed names that did ask.",
    advice="Read the kubelet's journal on the host.",
    outlook=Outlook.NORMAL,
    steps=JOINING_STEPS,
)
def csr_never_filed(case: Case, problem: Problem) -> Iterator[Finding]:
    if _has_never_asked(case):
        asked = {csr.node for csr in unclaimed_csrs(case.facts)}
        others = f"these names did ask: {some(asked, 8)}" if asked else "no other name asked either"
        message = f"no client CSR came for this name; {others}"
        yield Finding(
            message, "On the host", command=KUBELET_LOG, evidence=some(asked, 200), since=timestamp(case.facts.epoch)
        )


@cause(
    "node-not-registered",
    Rank(Stage.JOINING, 7),
    Why.NO_NODE,
    means="It has a client certificate, and there is no Node.",
    advice="Read the kubelet's journal.",
    outlook=Outlook.NORMAL,
    steps=JOINING_STEPS,
)
def node_not_registered(case: Case, problem: Problem) -> Iterator[Finding]:
    if open_csr(case, "client"):
        return
    if issued := _issued_client_csrs(case):
        message = f"its client certificate was issued ({issued[-1].name}), and there is no Node"
        yield Finding(
            message,
            "On the host",
            f"csr/{issued[-1].name}",
            command=KUBELET_LOG,
            since=created_at(issued[-1].obj),
            notes=who_waits_for_its_place(case),
        )
    elif case.facts.unseen(CSRS):
        yield Finding("there is no Node of this name, and CSRs cannot be read", "On the host", command=KUBELET_LOG)


@cause(
    "node-deleting",
    Rank(Stage.NODE, 1),
    Why.BEING_DELETED,
    means="The Node is being deleted.",
    advice="Look at its finalizers.",
)
def node_deleting(case: Case, problem: Problem) -> Iterator[Finding]:
    finalizers = ", ".join(texts(case.node, "metadata", "finalizers")) or "none"
    yield Finding(
        f"the Node is being deleted (finalizers: {finalizers})",
        command=case.command("get", "node", case.name, "-o", "yaml"),
        since=text(case.node, "metadata", "deletionTimestamp"),
    )


def unclaimed_csrs(facts: Facts) -> list[Csr]:
    """Recent client CSRs for names that are neither a Node's nor awaited by this run."""

    def bootstrap_csrs() -> list[Csr]:
        found = (csr for csr in facts.all_csrs() if csr.node and csr.is_bootstrap)
        return [csr for csr in found if not facts.node(csr.node) and csr.node not in facts.subjects]

    found = facts.memo("unclaimed csrs", (CSRS.kind, NODES.kind, "subjects"), bootstrap_csrs)
    return [csr for csr in found if facts.now - csr.created <= MAX_AGE]


def why_pending(case: Case, csr: Csr) -> str:
    entry = case.run.ledger.get(csr.name)
    return entry.reason if entry else "nobody has approved it"


def _we_approved(case: Case, csr: Csr) -> bool:
    entry = case.run.ledger.get(csr.name)
    return entry is not None and entry.decision is Decision.APPROVED


def _issued_client_csrs(case: Case) -> list[Csr]:
    return [csr for csr in case.facts.csrs_for(case.name) if csr.kind == "client" and csr.issued]


def _has_never_asked(case: Case) -> bool:
    if case.plan.machinesets:  # a Machine's own causes say more
        return False
    return not (case.facts.unseen(CSRS) or _issued_client_csrs(case) or open_csr(case, "client"))


def _about(case: Case, ruling: Ruling, message: str, evidence: str, outlook: Outlook | None = None) -> Finding:
    csr = ruling.csr
    return Finding(
        message,
        object=f"csr/{csr.name}",
        evidence=evidence,
        since=created_at(csr.obj),
        command=case.command("describe", "csr", csr.name),
        topic=csr.kind,
        outlook=outlook,
    )
