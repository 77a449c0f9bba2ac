# SPDX-License-Identifier: GPL-3.0-or-later
"""What only two logs tell: why the machine approver left a CSR pending, and who asked the config server."""

from __future__ import annotations

import re
from dataclasses import replace

from .._model.evidence import LogKey
from .._model.facts import Facts
from .._model.finding import Finding
from .._model.machines import machine_of
from .._model.nodes import addresses_of
from .._model.objects import Obj, key_of, name_of, namespace_of
from .._model.plan import Plan
from .._model.streams import Stream
from .._rules.case import Case
from .._rules.registry import Needs, Streams, refinement
from .provider import streams_to_explain
from .sets import members

NO_CSR = "no-csr"  # the topic of a finding about a Machine that runs and has never asked
_APPROVER = Stream("pods", "openshift-cluster-machine-approver")
_CONFIG_SERVER = Stream("pods", "openshift-machine-config-operator")
# klog's line for an error, whose text the approver begins with the CSR's name
_APPROVERS_ERROR = re.compile(r"\bE\d{4} [^\]\n]*\] (?P<csr>[^\s:]+): (?P<reason>.+)")
_ADDRESS = r"\[?(?P<address>[0-9.]+|[0-9a-f:]+(?=\]))\]?:\d+"
_CONFIG_REQUEST = re.compile(rf'requested by address:"?{_ADDRESS}')
_BROKEN_HANDSHAKE = re.compile(rf"TLS handshake error from {_ADDRESS}: .*certificate.*")


def config_servers(facts: Facts) -> list[Obj]:
    return _pods(facts, _CONFIG_SERVER, "machine-config-server-")


def logs_for(facts: Facts, finding: Finding) -> list[LogKey]:
    if finding.topic == NO_CSR:
        return [LogKey(key_of(pod), "machine-config-server") for pod in config_servers(facts)]
    if finding.object.startswith("csr/"):
        pods = _pods(facts, _APPROVER, "machine-approver-")
        return [LogKey(key_of(pod), "machine-approver-controller") for pod in pods]
    return []


def _approvers_pods(facts: Facts, plan: Plan) -> list[Stream]:
    is_needed = plan.machinesets and (_APPROVER in facts.statuses or any(csr.pending for csr in facts.all_csrs()))
    return [_APPROVER] if is_needed else []


@refinement(Needs(helpful=(Streams("pods", _approvers_pods),)))
def with_the_approvers_reason(case: Case, finding: Finding) -> Finding:
    if not finding.object.startswith("csr/"):
        return finding
    name = finding.object.removeprefix("csr/")
    reasons = [found["reason"] for found in _APPROVERS_ERROR.finditer(_logs(case, finding)) if found["csr"] == name]
    return replace(finding, notes=(f"the machine approver says: {reasons[-1]}", *finding.notes)) if reasons else finding


@refinement(
    Needs(helpful=(Streams("pods", lambda facts, plan: streams_to_explain(_CONFIG_SERVER, members(facts, plan))),))
)
def with_what_the_config_server_saw(case: Case, finding: Finding) -> Finding:
    log = _logs(case, finding) if finding.topic == NO_CSR else ""
    if not log:
        return finding
    own = addresses_of(machine_of(case.facts, case.name))
    broken = [found[0] for found in _BROKEN_HANDSHAKE.finditer(log) if found["address"] in own]
    if any(found["address"] in own for found in _CONFIG_REQUEST.finditer(log)):
        seen = "it has asked the config server for its Ignition config, so it stopped later in its first boot"
    elif broken:
        seen = f"its user data does not trust the config server, which logs: {broken[-1]}"
    else:
        seen = "the config server logs no request from its addresses, which a load balancer may hide"
        return replace(finding, notes=(*finding.notes, seen))
    return replace(finding, notes=(seen, *finding.notes))


def _logs(case: Case, finding: Finding) -> str:
    return "\n".join(filter(None, map(case.evidence.logs.get, logs_for(case.facts, finding))))


def _pods(facts: Facts, stream: Stream, prefix: str) -> list[Obj]:
    def find() -> list[Obj]:
        pods = facts.all(stream).values()
        return [pod for pod in pods if namespace_of(pod) == stream.namespace and name_of(pod).startswith(prefix)]

    return facts.memo(("pods named", prefix), (stream.kind,), find)
