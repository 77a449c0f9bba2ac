# SPDX-License-Identifier: GPL-3.0-or-later
"""All rules, loaded: what they need, and the judging of a node by them.

Importing a file of rules declares them. Ansible packs only what is imported by name, so each is listed here.
"""

# ruff: noqa: F401

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from .._approval import cluster_network, machine, new_nodes
from .._checks.cluster import names, operators, settling
from .._checks.machine_config import config, drain
from .._checks.node import health, joining, require, serving, taints, version_skew
from .._checks.pods import network, platform_pods, pod_causes
from .._diagnosis import access, log_guesses, logs, run, trouble_ahead
from .._hold import check as hold_check
from .._host import clock, identity, python, reach, resources, units
from .._host import joining as host_joining
from .._host import network as host_network
from .._machines import audit, cluster_logs
from .._machines import causes as machine_causes
from .._model.csr_request import SIGNERS
from .._model.facts import Facts
from .._model.plan import CLUSTER, Plan
from .._model.streams import API_ENDPOINTS, API_SERVICE, CSRS, LEASES, NODES, VERSIONS, Stream, Use
from .._model.verdict import Verdict
from .._rules.registry import (
    CAUSES,
    CHECKS,
    REFINEMENTS,
    RULES,
    Cause,
    Check,
    Needs,
    On,
    Right,
    Role,
    Scope,
    Streams,
    Trigger,
)
from .._test_pods import check as test_pods_check
from .._traffic import check

# What every run needs, whichever checks it has.
COMMON = Needs(
    helpful=(NODES,),
    once=(VERSIONS,),
    rights=(Right("get", "", "pods/log", "To quote and keep containers' logs.", (Role.GATE, Role.AUDIT)),),
)
_FOR_NODES = Needs(vital=(NODES,), helpful=(LEASES, CSRS))
APPROVING = Needs(
    vital=(NODES, LEASES, CSRS),
    once=(API_SERVICE, API_ENDPOINTS),
    rights=(
        Right("update", "certificates.k8s.io", "certificatesigningrequests/approval", "To approve CSRs."),
        Right("approve", "certificates.k8s.io", "signers", "Only CSRs of kubelets.", names=tuple(SIGNERS.values())),
        *cluster_network.RIGHTS,
    ),
)


def checks() -> list[Check]:
    return sorted(CHECKS.values(), key=lambda each: each.order)


def causes() -> list[Cause]:
    return sorted(CAUSES.values(), key=lambda each: each.rank)


def skippable_checks() -> list[str]:
    return [each.name for each in checks() if not each.only_if]


@cache
def all_needs() -> tuple[Needs, ...]:
    of_rules = [each.needs for found in RULES.values() for each in found] + [each.needs for each in REFINEMENTS]
    return (COMMON, _FOR_NODES, APPROVING, machine.NEEDS, require.NEEDS, *(each.needs for each in checks()), *of_rules)


def wanted_streams(facts: Facts, plan: Plan, *occasions: Trigger) -> dict[Stream, Use]:
    """The lists and watches of a run. Of two uses of one stream, the greater counts."""
    wanted: dict[Stream, Use] = {}
    for entry, use in facts.memo(("declared streams", occasions), (), lambda: _declared_streams(plan, occasions)):
        for stream in [entry] if isinstance(entry, Stream) else entry.find(facts, plan):
            wanted.setdefault(stream, use)
    return wanted


def _declared_streams(plan: Plan, occasions: tuple[Trigger, ...]) -> list[tuple[Stream | Streams, Use]]:
    """Each once, with the greatest uses first."""
    needed = list(_needs_of_run(plan, occasions))
    found: dict[Stream | Streams, Use] = {}
    for use in (Use.VITAL, Use.HELPFUL, Use.ONCE):
        for entry in (entry for needs in needed for entry in getattr(needs, use.value)):
            found.setdefault(entry, use)
    return list(found.items())


def _needs_of_run(plan: Plan, occasions: tuple[Trigger, ...]) -> Iterator[Needs]:
    yield COMMON
    for needs, applies in (
        (_FOR_NODES, plan.waits_for_nodes),
        (APPROVING, plan.approves),
        (machine.NEEDS, plan.approves),
        (require.NEEDS, plan.require),
    ):
        if applies:
            yield needs
    yield from (CHECKS[name].needs for name in plan.checks)
    yield from (each.needs for each in REFINEMENTS)
    for trigger, found in RULES.items():
        if trigger in occasions or trigger not in (On.AUDIT, On.PREFLIGHT):
            yield from (each.needs for each in found)


def judge(facts: Facts, plan: Plan, name: str) -> dict[str, Verdict]:
    absent = None
    if name != CLUSTER and (not facts.node(name) or facts.unseen(NODES)):
        absent = facts.unseen(NODES) or joining.registered(facts, plan, name)
    verdicts = {}
    for each in map(CHECKS.__getitem__, plan.checks):
        vital = _plain_vital_streams(each.name)
        if absent and each.scope is Scope.NODE and not each.before_the_node and not any(map(facts.lacks, vital)):
            verdicts[each.name] = absent
        else:
            verdicts[each.name] = facts.unseen(*vital) or each.judge(facts, plan, name)
    for requirement in plan.require:
        verdicts[require.PREFIX + requirement.name] = absent or require.judge(facts, requirement, name)
    return verdicts


@cache
def _plain_vital_streams(name: str) -> tuple[Stream, ...]:
    return tuple(each for each in CHECKS[name].needs.vital if isinstance(each, Stream))
