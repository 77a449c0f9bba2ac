# SPDX-License-Identifier: GPL-3.0-or-later
"""The approval policy: a list of named refusals for each kind of CSR, read from top to bottom.

Why an approval is safe
-----------------------
Kubernetes' signer checks only a request's form. It does not ask whether the name or the addresses are the
requester's, and nothing revokes a certificate. So whoever approves answers for both.

We trust the user, who names the nodes or their pattern, and the API server, which sets a CSR's requester, groups and
date, and lets nobody change its request. We trust nothing that the requester wrote.

A client certificate makes its holder the node of that name. Its requester must hold a bootstrap credential. All hosts
share that, so it proves no identity, and the rest limits what it can win: only a name that the user awaits, only while
a run waits, and never the name of a live Node. Whoever holds the credential can still claim an awaited name first.

A serving certificate lets its holder answer for the addresses in it. Only the node itself may ask, and a name can
pass from one machine to the next, so only since the present machine joined. It may ask only for what its Node lists.
The kubelet writes that list, so the list alone proves little. Hence a DNS name must be a form of the node's own, and
nothing may belong to the API server, the ingress, a Service, a pod or another node. An IP address of which the cluster
knows nothing can still be claimed, unless a Machine, `addresses` or `new_nodes.networks` says what the node has.

This holds only if we judge what will be signed, by facts that we saw. `_model/pkcs10.py` allows a request only one
shape. `approver.py` approves nothing while a fact that a refusal reads is unseen, and sends back the very version of
the CSR that was judged.

`spec.expirationSeconds` is not judged, since it can only shorten a certificate's life.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .._model.csr_request import SIGNERS, Csr
from .._model.facts import Facts
from .._model.objects import describe_condition, text
from .._model.plan import Plan
from .._model.result import Decision
from . import addresses, machine
from . import refusals as refuse

Refusal = Callable[[refuse.Candidate], "str | None"]

_BOTH: tuple[Refusal, ...] = (
    refuse.bad_signature,
    refuse.wrong_subject,
    refuse.wrong_signer,
    refuse.wrong_usages,
    refuse.unlike_a_kubelets,
    refuse.too_old,
)
# These look at the CSR alone, so they can still be asked once its Node is there.
BOOTSTRAP_REFUSALS: tuple[Refusal, ...] = (*_BOTH, refuse.not_from_bootstrapper, refuse.has_sans)
REFUSALS: dict[str, tuple[Refusal, ...]] = {
    "client": (*BOOTSTRAP_REFUSALS, refuse.name_in_use, refuse.from_an_earlier_join, machine.not_a_new_machines),
    "serving": (
        *_BOTH,
        refuse.not_from_the_node,
        refuse.from_another_machine,
        refuse.from_an_earlier_join,
        addresses.no_sans,
        addresses.wildcard,
        addresses.api_server_address,
        addresses.service_name,
        addresses.ingress_address,
        addresses.service_or_pod_address,
        addresses.special_address,
        addresses.not_the_nodes_address,
        machine.not_linked_yet,
        machine.not_the_machines_address,
        refuse.node_is_dead,
        addresses.outside_pinned_addresses,
        addresses.outside_networks,
        addresses.another_nodes_address,
        addresses.foreign_name,
        addresses.silent_nodes_address,
    ),
}
# With time these no longer apply, or no longer to the CSR that the kubelet files next.
_PASSING = (
    machine.not_linked_yet,
    refuse.too_old,
    refuse.node_is_dead,
    refuse.from_another_machine,
    addresses.silent_nodes_address,
)


class Ruling(NamedTuple):
    csr: Csr
    decision: Decision
    reason: str


def rule_on(facts: Facts, plan: Plan, node: str) -> list[Ruling]:
    """A ruling for each CSR that asks for this node's name, oldest first."""
    csrs = sorted(facts.csrs_for(node), key=lambda csr: (csr.created, csr.name))
    open_kinds = {csr.kind for csr in csrs if csr.pending}
    refusals = {csr.name: refusal_of(facts, plan, csr) for csr in csrs if csr.kind in open_kinds and not csr.rejection}
    newest = {csr.kind: csr for csr in csrs if refusals.get(csr.name) == ""}
    return [_ruling(csr, refusals.get(csr.name, ""), newest.get(csr.kind, csr)) for csr in csrs]


def refusal_of(facts: Facts, plan: Plan, csr: Csr, only: Iterable[Refusal] = ()) -> str:
    """The first reason to refuse it, or the empty text."""
    if csr.contents is None:
        return "its request cannot be read"
    asked = refuse.Candidate(csr, csr.contents, facts, plan)
    return next((reason for refusal in only or REFUSALS[csr.kind] if (reason := refusal(asked))), "")


def time_may_lift(facts: Facts, plan: Plan, csr: Csr) -> bool:
    """Whether a refused CSR needs nobody to step in."""
    return not refusal_of(facts, plan, csr, only=[each for each in REFUSALS[csr.kind] if each not in _PASSING])


def _ruling(csr: Csr, refusal: str, newest: Csr) -> Ruling:
    if csr.rejection:
        return Ruling(csr, Decision.DENIED, describe_condition(csr.rejection))
    if not csr.pending:
        reason = text(csr.approval, "reason") or "(none)"
        return Ruling(csr, Decision.ALREADY_APPROVED, f"approved with the reason {reason}")
    if csr.signer == SIGNERS["client"] and csr.filed_by_its_node:
        reason = "a renewal by the node itself, which is kube-controller-manager's to approve"
        return Ruling(csr, Decision.IGNORED, reason)
    if refusal:
        return Ruling(csr, Decision.REFUSED, refusal)
    if newest.created - csr.created >= 1:
        return Ruling(csr, Decision.SUPERSEDED, f"{newest.name} is newer")
    return Ruling(csr, Decision.VALID, f"the newest valid {csr.kind} CSR of this node")
