# SPDX-License-Identifier: GPL-3.0-or-later
"""Which pods can be asked through the API server, and what a reply from one says of the way there and back."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ..._checks.pods.daemonsets import PLACEMENT, pod_spec, pod_stream, pods_of, uses_host_network
from ..._model.errors import ApiError
from ..._model.facts import DAEMONSET_SPECS, Facts
from ..._model.messages import Replied
from ..._model.names import is_platform_namespace
from ..._model.objects import Obj, dicts, mapping, number, text
from ..._model.plan import Plan
from ..._model.pods import is_serving
from ..._model.streams import DAEMONSETS, Stream

CHECK_TARGET = "openshift-network-diagnostics/network-check-target"
MOST_DAEMONSETS = 4
FULL_SIZE = 2000  # bytes of a reply that surely fill a packet on Ethernet


class Question(NamedTuple):
    """A GET for the pods of one DaemonSet."""

    daemonset: str
    port: int
    path: str = "/"
    tls: bool = False
    # The API server keeps its connections to pods. Only a new one takes a route of its own, and with TLS brings the
    # certificates, which fill a packet.
    new_connection: bool = False
    padded: bool = True  # to a size that fills a packet

    @property
    def brings_certificates(self) -> bool:
        return self.tls and self.new_connection


_OF_OPENSHIFT = (
    Question("openshift-multus/network-metrics-daemon", 8443, "/metrics", tls=True),
    Question("openshift-dns/dns-default", 9154, "/metrics", tls=True),
    Question(CHECK_TARGET, 8080),
)


def questions(facts: Facts) -> list[Question]:
    """OpenShift's own pods. Elsewhere, only ports that a pod declares for metrics or for an HTTP probe."""

    def find() -> list[Question]:
        present = facts.all(DAEMONSETS)
        on_pod_network = [key for key, each in present.items() if not uses_host_network(each)]
        found = [each for each in _OF_OPENSHIFT if each.daemonset in on_pod_network]
        others = [each.daemonset for each in found] or sorted(on_pod_network, key=lambda key: _reach(facts, key))
        declared = [offered for key in others if (offered := list(_declared(key, pod_spec(present[key]))))]
        found += [each for offered in declared[:MOST_DAEMONSETS] for each in offered]
        one_a_port = {(each.daemonset, each.port): each for each in reversed(found)}
        found = [each for each in dict.fromkeys(found) if each in one_a_port.values()]
        anew = [each._replace(new_connection=True) for each in found]
        return sorted(anew, key=lambda each: not each.tls) + found

    return facts.memo("traffic questions", (DAEMONSET_SPECS,), find)


def _reach(facts: Facts, key: str) -> tuple[bool, int, str]:
    """The platform's come first, and of those the ones on most nodes."""
    is_a_users = not is_platform_namespace(key.partition("/")[0])
    return is_a_users, -number(facts.all(DAEMONSETS)[key], "status", "desiredNumberScheduled"), key


def _declared(key: str, spec: Obj) -> Iterator[Question]:
    metrics, probes = [], []
    for container in dicts(spec, "containers"):
        ports = {text(each, "name"): number(each, "containerPort") for each in dicts(container, "ports")}
        metrics += [
            Question(key, port, "/metrics", tls="https" in name) for name, port in ports.items() if "metrics" in name
        ]
        for probe in (mapping(container, kind, "httpGet") for kind in ("readinessProbe", "livenessProbe")):
            port = number(probe, "port") or (text(probe, "port") and ports.get(text(probe, "port")))
            if port and not probe.get("host"):
                probes.append(Question(key, port, text(probe, "path") or "/", probe.get("scheme") == "HTTPS"))
    yield from (each for each in [*metrics[:1], *probes[:1]] if each.port)


def pod_streams(facts: Facts, plan: Plan) -> list[Stream]:
    return list(dict.fromkeys(pod_stream(each.daemonset) for each in questions(facts)))


def askable_pods(facts: Facts, name: str) -> dict[str, Obj]:
    """By DaemonSet, the node's pod that is Ready and has an address."""

    def find() -> dict[str, Obj]:
        keys = dict.fromkeys(each.daemonset for each in questions(facts))
        pods = ((key, pod) for key in keys for pod in pods_of(facts, facts.all(DAEMONSETS)[key], name))
        return {key: pod for key, pod in pods if is_serving(pod) and text(pod, "status", "podIP")}

    return facts.memo(("askable pods", name), (*PLACEMENT, ("node", name)), find)


class Reply(Enum):
    ANSWERED = auto()  # with any HTTP status
    CUT = auto()  # packets came back, and no HTTP answer
    UNREACHED = auto()  # the API server could not connect
    SILENCE = auto()
    DENIED = auto()  # we may not ask
    NOT_ASKED = auto()  # the API server's own trouble, which says nothing of the node


_FROM_THE_PROXY = re.compile(r"error trying to reach service|error dialing backend|Error: '|proxy error|read tcp|EOF")


def classify(error: ApiError | None) -> Reply:
    if error is None:
        return Reply.ANSWERED
    if not error.status:
        return Reply.SILENCE if error.timed_out else Reply.NOT_ASKED
    if not error.from_api:
        # The API server turns clients away in plain text when it is busy.
        return Reply.NOT_ASKED if error.status == 429 else Reply.ANSWERED
    if "invalid upgrade response" in error.message:  # its way to say that the pod answered with 200
        return Reply.ANSWERED
    if error.status == 403:
        return Reply.DENIED
    if re.search(r"dial tcp|timeout|timed out|address not allowed|No agent available", error.message):
        return Reply.UNREACHED
    return Reply.CUT if _FROM_THE_PROXY.search(error.message) else Reply.NOT_ASKED


def is_answer(replied: Replied) -> bool:
    """It is the pod's only if no gateway answers in the API server's place, which `requests.for_no_pod` tells."""
    return classify(replied.error) is Reply.ANSWERED
