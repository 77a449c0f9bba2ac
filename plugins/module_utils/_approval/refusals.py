# SPDX-License-Identifier: GPL-3.0-or-later
"""The reasons to refuse a CSR. Each gives its sentence, or None. `csr_policy` says which apply, and why."""

from __future__ import annotations

import ipaddress
from typing import NamedTuple

from .._model.csr_request import NODE_PREFIX, SIGNERS, Contents, Csr, canonical
from .._model.facts import Facts
from .._model.names import short_name
from .._model.nodes import addresses_of, is_control_plane, is_dead
from .._model.objects import dicts, text, texts
from .._model.plan import NewNodes, Plan
from .._model.streams import API_ENDPOINTS, API_SERVICE, NODES
from .._model.text import one_line, some, span

OPENSHIFT_BOOTSTRAPPER = "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper"
MAX_CLIENT_AGE = 3600.0
_USAGES = {"client": {"digital signature", "client auth"}, "serving": {"digital signature", "server auth"}}
_SERVICE_NAMES = frozenset(
    service + suffix for service in ("kubernetes", "openshift") for suffix in ("", ".default", ".default.svc")
) | {"localhost", "127.0.0.1", "::1"}


class Case(NamedTuple):
    csr: Csr
    contents: Contents
    facts: Facts
    plan: Plan


def bad_signature(case: Case) -> str | None:
    return None if case.contents.signed else "its signature does not verify"


def wrong_subject(case: Case) -> str | None:
    wanted = NODE_PREFIX + case.csr.node
    if sorted(case.contents.subject) == [("CN", wanted), ("O", "system:nodes")]:
        return None
    found = ", ".join(f"{key}={value}" for key, value in case.contents.subject)
    return f"its subject is {one_line(found)}, not O=system:nodes, CN={wanted}"


def wrong_signer(case: Case) -> str | None:
    # Before Kubernetes 1.18 a CSR names no signer.
    unnamed = not case.csr.signer and text(case.csr.obj, "apiVersion").endswith("v1beta1")
    if unnamed or case.csr.signer == SIGNERS[case.csr.kind]:
        return None
    return f"its signer is {case.csr.signer or 'not set'}, not {SIGNERS[case.csr.kind]}"


def wrong_usages(case: Case) -> str | None:
    if case.csr.usages - {"key encipherment"} == _USAGES[case.csr.kind]:
        return None
    return f"its usages are not a kubelet's: {', '.join(sorted(case.csr.usages))}"


def unlike_a_kubelets(case: Case) -> str | None:
    forbidden = case.contents.forbidden
    return f"unlike a kubelet's, it has {one_line(forbidden[0])}" if forbidden else None


def not_from_bootstrapper(case: Case) -> str | None:
    csr = case.csr
    is_kubeadms = csr.requester.startswith("system:bootstrap:") and "system:bootstrappers" in csr.groups
    is_named = {csr.requester, *(f"group:{group}" for group in csr.groups)} & case.plan.bootstrap_identities
    if is_kubeadms or is_named or csr.requester == OPENSHIFT_BOOTSTRAPPER:
        return None
    return f"it was filed by {case.csr.requester}, which is no bootstrap identity (see bootstrap_identities)"


def has_sans(case: Case) -> str | None:
    addresses = case.contents.addresses
    return f"a client CSR has no SANs, and it asks for {some(addresses)}" if addresses else None


def too_old(case: Case) -> str | None:
    age = case.facts.now - case.csr.created
    return f"it was filed more than {span(MAX_CLIENT_AGE)} ago" if age > MAX_CLIENT_AGE else None


def name_in_use(case: Case) -> str | None:
    if case.facts.node(case.csr.node) and not is_dead(case.facts, case.csr.node):
        return "a Node of this name exists and is Ready, or gave a sign of life in the last 5 minutes"
    return None


def not_from_the_node(case: Case) -> str | None:
    if case.csr.filed_by_its_node and "system:nodes" in case.csr.groups:
        return None
    return f"it was filed by {case.csr.requester}, not by the node itself in the group system:nodes"


def no_sans(case: Case) -> str | None:
    return None if case.contents.addresses else "it names no address"


def wildcard(case: Case) -> str | None:
    found = [address for address in case.contents.addresses if "*" in address]
    return f"it asks for the wildcard {some(found)}" if found else None


def api_server_address(case: Case) -> str | None:
    reserved = set(_SERVICE_NAMES)
    for service in case.facts.all(API_SERVICE).values():
        reserved.update(map(canonical, [text(service, "spec", "clusterIP"), *texts(service, "spec", "clusterIPs")]))
    # The API server runs on the control plane's own addresses. A kubelet cannot give itself that role label.
    if not is_control_plane(case.facts.node(case.csr.node)):
        reserved |= case.facts.api_names
        for endpoints in case.facts.all(API_ENDPOINTS).values():
            for subset in dicts(endpoints, "subsets"):
                reserved.update(canonical(text(entry, "ip")) for entry in dicts(subset, "addresses"))
    found = [
        address
        for address in case.contents.addresses
        if address in reserved or address.startswith(("kubernetes.default.svc.", "openshift.default.svc."))
    ]
    return f"{some(found)} belongs to the API server" if found else None


def not_the_nodes_address(case: Case) -> str | None:
    node = case.facts.node(case.csr.node)
    if not node:
        return "there is no Node to hold its addresses against"
    foreign = set(case.contents.addresses) - addresses_of(node)
    return f"{some(foreign)} is not among the Node's addresses" if foreign else None


def outside_pinned_addresses(case: Case) -> str | None:
    pinned = case.plan.target(case.csr.node).addresses
    foreign = set(case.contents.addresses) - pinned - {case.csr.node}
    return f"{some(foreign)} is not among the addresses given for this node" if pinned and foreign else None


def outside_networks(case: Case) -> str | None:
    new_nodes = case.plan.new_nodes
    if not new_nodes or not new_nodes.networks:
        return None
    foreign = [address for address in case.contents.addresses if not _is_within(new_nodes, case.csr.node, address)]
    return f"{some(foreign)} is neither within new_nodes.networks nor the node's own name" if foreign else None


def another_nodes_address(case: Case) -> str | None:
    owners = case.facts.memo("address owners", (NODES.kind,), lambda: _address_owners(case.facts))
    awaited = case.facts.subjects if case.plan.new_nodes else case.plan.nodes
    for address in case.contents.addresses:
        if address in awaited and address != case.csr.node:
            return f"{address} is the name of another node of this run"
        for other in owners.get(address, ()):
            if other != case.csr.node and not is_dead(case.facts, other):
                return f"{address} belongs to the live Node {other}"
    return None


def _address_owners(facts: Facts) -> dict[str, list[str]]:
    owners: dict[str, list[str]] = {}
    for name, node in facts.all(NODES).items():
        for address in addresses_of(node) | {name}:
            owners.setdefault(address, []).append(name)
    return owners


def _is_within(new_nodes: NewNodes, node: str, address: str) -> bool:
    try:
        ip = ipaddress.ip_address(address)
    except ValueError:  # no network holds a name, so only the node's own will do, with or without a domain
        return address == short_name(node) or node in (address, short_name(address))
    return any(ip in network for network in new_nodes.networks)
