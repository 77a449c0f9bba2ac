# SPDX-License-Identifier: GPL-3.0-or-later
"""The addresses that OpenShift keeps for itself, which no node's certificate may bear."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from .._model.csr_request import canonical
from .._model.facts import Answer, Facts
from .._model.messages import Replied, Request
from .._model.objects import Obj, dicts, mapping, text, texts
from .._model.plan import CLUSTER
from .._model.streams import VERSIONS
from .._rules.conversations import Conversations, Pause, Steps, json_of
from .._rules.effect import EVERYONE, Effect, EffectContext
from .._rules.registry import Right

CLUSTER_NETWORK = "cluster network"
_RESOURCES = ("networks", "infrastructures")
RIGHTS = tuple(
    Right(
        "get",
        "config.openshift.io",
        resource,
        "To keep the cluster's own addresses out of certificates.",
        names=("cluster",),
    )
    for resource in _RESOURCES
)


class ClusterNetwork(NamedTuple):
    """Empty where the cluster does not tell, or the user may not ask."""

    service_ranges: Sequence[str] = ()
    pod_ranges: Sequence[str] = ()
    api_addresses: Sequence[str] = ()
    ingress_ips: Sequence[str] = ()


def is_openshift(facts: Facts) -> bool:
    """It counts as one until it is known to have no ClusterVersion, since OpenShift's rules are the stricter ones."""
    return not facts.lacks(VERSIONS)


def cluster_network(facts: Facts) -> ClusterNetwork:
    answer = facts.answer(CLUSTER_NETWORK, CLUSTER)
    return ClusterNetwork(**answer.data) if answer else ClusterNetwork()


def is_still_to_be_read(facts: Facts) -> bool:
    return is_openshift(facts) and not facts.answer(CLUSTER_NETWORK, CLUSTER)


class ClusterNetworkReader(Effect):
    purposes = (CLUSTER_NETWORK,)

    def __init__(self, context: EffectContext) -> None:
        super().__init__(context)
        self._reading = Conversations(self.source)

    @property
    def next_due(self) -> float:
        return self._reading.next_due

    @property
    def awaits_answers(self) -> bool:
        return CLUSTER in self._reading

    def send_due(self) -> None:
        is_needed = "serving" in self.plan.approves and VERSIONS in self.facts.statuses
        if is_needed and is_still_to_be_read(self.facts) and CLUSTER not in self._reading:
            self._reading.start(CLUSTER, self._read())
        self._reading.resume_due()

    def take(self, replied: Replied) -> set[str]:
        self._reading.take(replied)
        return set() if is_still_to_be_read(self.facts) else {EVERYONE}

    def _read(self) -> Steps[None]:
        paths = [f"/apis/config.openshift.io/v1/{resource}/cluster" for resource in _RESOURCES]
        while True:
            replies = yield [Request(CLUSTER_NETWORK, CLUSTER, path) for path in paths]
            if all(not each.error or each.error.status in (403, 404) for each in replies):
                break
            yield Pause(2.0)
        self.facts.set_answer(CLUSTER_NETWORK, CLUSTER, Answer(True, data=_parse(*map(json_of, replies))._asdict()))


def _parse(network: Obj, infrastructure: Obj) -> ClusterNetwork:
    urls = (text(infrastructure, "status", key) for key in ("apiServerURL", "apiServerInternalURI"))
    platforms = mapping(infrastructure, "status", "platformStatus").values()

    def virtual_ips(key: str) -> list[str]:
        """From 4.12 a list stands beside the single address."""
        return [canonical(ip) for each in platforms for ip in (text(each, key), *texts(each, f"{key}s")) if ip]

    return ClusterNetwork(
        service_ranges=list(_ranges(texts(network, "spec", "serviceNetwork"))),
        pod_ranges=list(_ranges(text(each, "cidr") for each in dicts(network, "spec", "clusterNetwork"))),
        api_addresses=[*_host_names(urls), *virtual_ips("apiServerInternalIP")],
        ingress_ips=virtual_ips("ingressIP"),
    )


def _ranges(cidrs: Iterable[str]) -> Iterator[str]:
    for cidr in cidrs:
        with suppress(ValueError):
            yield str(ipaddress.ip_network(cidr, strict=False))


def _host_names(urls: Iterable[str]) -> Iterator[str]:
    for url in urls:
        with suppress(ValueError):
            if host := urlsplit(url).hostname:
                yield canonical(host)
