# SPDX-License-Identifier: GPL-3.0-or-later
"""Reasons to refuse a serving CSR for the names and addresses in it. Each gives its sentence, or None."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

from .._model.csr_request import canonical
from .._model.facts import Facts
from .._model.names import short_name
from .._model.nodes import addresses_of, has_fresh_lease, is_control_plane, is_dead
from .._model.objects import dicts, is_true, text, texts
from .._model.streams import API_ENDPOINTS, API_SERVICE, NODES
from .._model.text import some
from .cluster_network import cluster_network, is_openshift
from .machine import addresses_from_machine
from .refusals import Candidate

_API_SERVICE_NAMES = frozenset(
    service + suffix for service in ("kubernetes", "openshift") for suffix in ("", ".default", ".default.svc")
) | {"localhost", "127.0.0.1", "::1"}
_SERVICE_RANGE_BITS = 20  # as in kubeadm's 10.96.0.0/12, which was long the widest range that Kubernetes took
_PIN_IT = "if it is this node's, give it in the node's `addresses`"


def no_sans(asked: Candidate) -> str | None:
    return None if asked.contents.addresses else "it names no address"


def wildcard(asked: Candidate) -> str | None:
    found = [address for address in asked.contents.addresses if "*" in address]
    return f"it asks for the wildcard {some(found)}" if found else None


def api_server_address(asked: Candidate) -> str | None:
    facts = asked.facts
    reserved = _API_SERVICE_NAMES | _api_service_ips(facts)
    # The API server runs on the control plane's own addresses. A kubelet cannot give itself that role label.
    if not is_control_plane(facts.node(asked.csr.node)):
        reserved |= _api_names(facts) | _api_endpoints(facts)
    found = [
        address
        for address in asked.contents.addresses
        if address in reserved or address.startswith(("kubernetes.default.svc.", "openshift.default.svc."))
    ]
    return f"{some(found)} belongs to the API server" if found else None


def service_name(asked: Candidate) -> str | None:
    # The API server's certificate shows the cluster's DNS domain, where that is not the usual one.
    own = (name for name in asked.facts.api_names if name.startswith("kubernetes.default.svc."))
    domains = {"cluster.local", *(name.removeprefix("kubernetes.default.svc.") for name in own)}
    endings = (".svc", *(f".{kind}.{domain}" for kind in ("svc", "pod") for domain in domains))
    found = [address for address in asked.contents.addresses if address.endswith(endings)]
    return f"{some(found)} is the name of a Service or a pod" if found else None


def ingress_address(asked: Candidate) -> str | None:
    if not is_openshift(asked.facts):
        return None
    api_names = (name.partition(".") for name in _api_names(asked.facts))
    domains = tuple(f".apps.{domain}" for first, _, domain in api_names if first in ("api", "api-int"))
    virtual_ips = cluster_network(asked.facts).ingress_ips
    found = [each for each in asked.contents.addresses if f".{each}".endswith(domains) or each in virtual_ips]
    return f"{some(found)} belongs to the cluster's ingress" if found else None


def service_or_pod_address(asked: Candidate) -> str | None:
    known = cluster_network(asked.facts)
    for ranges, whose in ((known.service_ranges, "Services"), (known.pod_ranges, "pods")):
        if found := _within(asked.contents.addresses, map(ipaddress.ip_network, ranges)):
            return f"{some(found)} lies in the cluster's range for {whose}"
    if known.service_ranges:
        return None
    found = [each for each in _not_vouched_for(asked) if _may_be_a_services(asked, each)]
    return f"{some(found)} may lie in the cluster's range for Services; {_PIN_IT}" if found else None


def special_address(asked: Candidate) -> str | None:
    ips = filter(None, map(_ip_of, _not_vouched_for(asked)))
    found = [str(ip) for ip in ips if ip.is_loopback or ip.is_link_local or ip.is_multicast or ip.is_unspecified]
    return f"{some(found)} is a loopback, link-local or multicast address, which names no one host" if found else None


def not_the_nodes_address(asked: Candidate) -> str | None:
    node = asked.facts.node(asked.csr.node)
    if not node:
        return "there is no Node to hold its addresses against"
    foreign = set(asked.contents.addresses) - addresses_of(node)
    return f"{some(foreign)} is not among the Node's addresses" if foreign else None


def outside_pinned_addresses(asked: Candidate) -> str | None:
    target = asked.plan.target(asked.csr.node)
    unlisted = set(asked.contents.addresses) - target.addresses - {asked.csr.node}
    foreign = [each for each in unlisted if not ((ip := _ip_of(each)) and ip.version in target.dynamic_ip_versions)]
    if target.addresses and foreign:
        return f"{some(foreign)} is not among the addresses given for this node"
    return None


def outside_networks(asked: Candidate) -> str | None:
    new_nodes, node = asked.plan.new_nodes, asked.csr.node
    if not new_nodes or not new_nodes.networks:
        return None
    # No network holds a name, so only the node's own will do, with or without a domain.
    foreign = [
        each for each in _not_vouched_for(asked) if each != short_name(node) and node not in (each, short_name(each))
    ]
    return f"{some(foreign)} is neither within new_nodes.networks nor the node's own name" if foreign else None


def another_nodes_address(asked: Candidate) -> str | None:
    facts, node = asked.facts, asked.csr.node
    for address in asked.contents.addresses:
        for other in _address_owners(facts).get(address, ()):
            if other != node and (has_fresh_lease(facts, other) or is_true(facts.node(other), "Ready")):
                return f"{address} belongs to the live Node {other}"
        if address != node and (address in facts.subjects or address in asked.plan.nodes):
            return f"{address} is the name of another node of this run"
        if address in asked.plan.pinned_addresses and address not in (node, *asked.plan.target(node).addresses):
            return f"{address} was given as the address of another node of this run"
    return None


def silent_nodes_address(asked: Candidate) -> str | None:
    for address in asked.contents.addresses:
        for other in _address_owners(asked.facts).get(address, ()):
            if other != asked.csr.node and not is_dead(asked.facts, other):
                return f"{address} belongs to the Node {other}, until that has been silent for 5 minutes"
    return None


def foreign_name(asked: Candidate) -> str | None:
    """A node's DNS names begin with its host name. AWS also gives it names that spell its addresses."""
    ips = filter(_ip_of, addresses_of(asked.facts.node(asked.csr.node)))
    own = {short_name(asked.csr.node), *(f"{kind}-{ip.replace('.', '-')}" for ip in ips for kind in ("ip", "ec2"))}
    found = [each for each in _not_vouched_for(asked) if not _ip_of(each) and short_name(each) not in own]
    return f"{some(found)} is no form of this node's name; {_PIN_IT}" if found else None


def _not_vouched_for(asked: Candidate) -> list[str]:
    """The SANs for which there is only the kubelet's own word."""
    new_nodes, addresses = asked.plan.new_nodes, asked.contents.addresses
    vouched = asked.plan.target(asked.csr.node).addresses.union(
        _within(addresses, new_nodes.networks if new_nodes else ())
    )
    vouched |= addresses_from_machine(asked.facts, asked.csr.node)
    return [address for address in addresses if address not in vouched]


def _may_be_a_services(asked: Candidate, address: str) -> bool:
    """Where the range is not told. It begins just before the API server's Service, and holds no host."""
    facts = asked.facts
    for first in filter(None, map(_ip_of, _api_service_ips(facts))):
        smallest = next((block for block in _ranges_that_begin_at(first) if _within([address], [block])), None)
        if smallest:
            others = (each for each, owners in _address_owners(facts).items() if owners != [asked.csr.node])
            return not _within([*others, *_api_endpoints(facts)], [smallest])
    return False


@lru_cache(maxsize=8)
def _ranges_that_begin_at(first: IPv4Address | IPv6Address) -> list[IPv4Network | IPv6Network]:
    """The smallest first."""
    prefixes = range(first.max_prefixlen - 1, first.max_prefixlen - _SERVICE_RANGE_BITS - 1, -1)
    blocks = (ipaddress.ip_network(f"{first}/{prefix}", strict=False) for prefix in prefixes)
    return [block for block in blocks if block[1] == first]


def _api_names(facts: Facts) -> frozenset[str]:
    return facts.api_names.union(cluster_network(facts).api_addresses)


def _api_service_ips(facts: Facts) -> set[str]:
    specs = [service.get("spec") for service in facts.all(API_SERVICE).values()]
    return {canonical(ip) for spec in specs for ip in (text(spec, "clusterIP"), *texts(spec, "clusterIPs"))}


def _api_endpoints(facts: Facts) -> set[str]:
    subsets = (subset for endpoints in facts.all(API_ENDPOINTS).values() for subset in dicts(endpoints, "subsets"))
    return {canonical(text(entry, "ip")) for subset in subsets for entry in dicts(subset, "addresses")}


def _address_owners(facts: Facts) -> dict[str, list[str]]:
    def find() -> dict[str, list[str]]:
        owners: dict[str, list[str]] = {}
        for name, node in facts.all(NODES).items():
            for address in addresses_of(node) | {name}:
                owners.setdefault(address, []).append(name)
        return owners

    return facts.memo("address owners", (NODES.kind,), find)


def _within(addresses: Iterable[str], networks: Iterable[IPv4Network | IPv6Network]) -> list[str]:
    ranges = list(networks)
    return [each for each in addresses if (ip := _ip_of(each)) and any(ip in network for network in ranges)]


@lru_cache(maxsize=8192)
def _ip_of(address: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(address)
    return None
