# SPDX-License-Identifier: GPL-3.0-or-later
"""Reasons to refuse a CSR for its form, its sender or its date. Each gives its sentence, or None."""

from __future__ import annotations

from typing import NamedTuple

from .._model.csr_request import NODE_PREFIX, SIGNERS, Contents, Csr
from .._model.facts import Facts
from .._model.identity import is_another_machine
from .._model.nodes import is_dead
from .._model.objects import created, text
from .._model.plan import Plan
from .._model.text import one_line, some, span

OPENSHIFT_BOOTSTRAPPER = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"
# A kubelet whose CSR is not approved files another after this long, and then cares no more for the first.
REFILING_TIME = 900.0
# Kubernetes keeps an issued CSR for this long, so the client CSR that outdates a younger one is still there to see.
MAX_AGE = 3600.0
_USAGES = {"client": {"digital signature", "client auth"}, "serving": {"digital signature", "server auth"}}


class Candidate(NamedTuple):
    """A CSR to judge, and all that it is judged by."""

    csr: Csr
    contents: Contents
    facts: Facts
    plan: Plan


def bad_signature(asked: Candidate) -> str | None:
    return None if asked.contents.signed else "its signature does not verify"


def wrong_subject(asked: Candidate) -> str | None:
    wanted = NODE_PREFIX + asked.csr.node
    if sorted(asked.contents.subject) == [("CN", wanted), ("O", "system:nodes")]:
        return None
    found = ", ".join(f"{key}={value}" for key, value in asked.contents.subject)
    return f"its subject is {one_line(found)}, not O=system:nodes, CN={wanted}"


def wrong_signer(asked: Candidate) -> str | None:
    csr = asked.csr
    # Before Kubernetes 1.18 a CSR names no signer.
    unnamed = not csr.signer and text(csr.obj, "apiVersion").endswith("v1beta1")
    if unnamed or csr.signer == SIGNERS[csr.kind]:
        return None
    return f"its signer is {csr.signer or 'not set'}, not {SIGNERS[csr.kind]}"


def wrong_usages(asked: Candidate) -> str | None:
    if asked.csr.usages - {"key encipherment"} == _USAGES[asked.csr.kind]:
        return None
    return f"its usages are not a kubelet's: {', '.join(sorted(asked.csr.usages))}"


def unlike_a_kubelets(asked: Candidate) -> str | None:
    forbidden = asked.contents.forbidden
    return f"unlike a kubelet's, it has {one_line(forbidden[0])}" if forbidden else None


def not_from_bootstrapper(asked: Candidate) -> str | None:
    csr = asked.csr
    is_kubeadms = csr.requester.startswith("system:bootstrap:") and "system:bootstrappers" in csr.groups
    is_named = {csr.requester, *(f"group:{group}" for group in csr.groups)} & asked.plan.bootstrap_identities
    if is_kubeadms or is_named or csr.requester == OPENSHIFT_BOOTSTRAPPER:
        return None
    return f"it was filed by {csr.requester}, which is no bootstrap identity (see bootstrap_identities)"


def not_from_the_node(asked: Candidate) -> str | None:
    if asked.csr.filed_by_its_node and "system:nodes" in asked.csr.groups:
        return None
    return f"it was filed by {asked.csr.requester}, not by the node itself in the group system:nodes"


def from_another_machine(asked: Candidate) -> str | None:
    if is_another_machine(asked.facts.node(asked.csr.node), asked.plan.target(asked.csr.node)):
        return "its Node has another machine ID than the host"
    return None


def has_sans(asked: Candidate) -> str | None:
    addresses = asked.contents.addresses
    return f"a client CSR has no SANs, and it asks for {some(addresses)}" if addresses else None


def too_old(asked: Candidate) -> str | None:
    return f"it was filed more than {span(MAX_AGE)} ago" if asked.facts.now - asked.csr.created > MAX_AGE else None


def name_in_use(asked: Candidate) -> str | None:
    if asked.facts.node(asked.csr.node) and not is_dead(asked.facts, asked.csr.node):
        return "a Node of this name exists and is Ready, or gave a sign of life in the last 5 minutes"
    return None


def node_is_dead(asked: Candidate) -> str | None:
    if is_dead(asked.facts, asked.csr.node):
        return "its Node has given no sign of life for 5 minutes, so the machine that filed it may be gone"
    return None


def from_an_earlier_join(asked: Candidate) -> str | None:
    if predates_the_join(asked.facts, asked.csr):
        return "it was filed before the present machine of this name joined"
    return None


def predates_the_join(facts: Facts, csr: Csr) -> bool:
    """A machine that takes over a name creates its Node, or else gets a client certificate for the old one."""
    if csr.created < (created(facts.node(csr.node)) or 0.0):
        return True
    joins = (each for each in facts.csrs_for(csr.node) if each.is_bootstrap and each.issued)
    return csr.kind == "serving" and any(csr.created < each.created for each in joins)
