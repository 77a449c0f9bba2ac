# SPDX-License-Identifier: GPL-3.0-or-later
"""Turns a finished wait or look into a Result."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping

from .._checks.cluster.operators import wanted_operators
from .._checks.node.taints import users_taints
from .._checks.pods.network import network_type
from .._model.facts import SERVER_VERSION, Facts
from .._model.finding import grouped, ranked
from .._model.nodes import node_info
from .._model.objects import Obj, created, describe_condition, text
from .._model.operators import complaints
from .._model.plan import CLUSTER
from .._model.result import Cluster, Decision, Ending, NodeResult, OperatorResult, Result, Timing
from .._model.streams import NODES, OPERATORS, VERSIONS
from .._model.text import one_line, plural, some
from .._model.verdict import Verdict
from .._rulebook.diagnose import find
from .._rules.registry import On
from .inspection import Inspection
from .loop import Gate
from .session import Session
from .tracker import Tracker

MOST_WARNINGS = 20


def result_of_look(look: Inspection, unknown_as: bool | None = None) -> Result:
    """Without findings and messages, which `Result.conclude` adds."""
    return _result(look, look.ended_by, unknown_as)


def result_of_gate(gate: Gate) -> Result:
    """Without findings and messages, which `Result.conclude` adds."""
    result, plan = _result(gate, gate.ended_by or Ending.ERROR, False), gate.plan
    for name, tracker in gate.trackers.items():
        timing = _timing(gate, tracker)
        milestones = {key: at for key, at in tracker.milestones.items() if key != "usable" or tracker.wait.passed}
        if name == CLUSTER:
            result.details.update(milestones=milestones, late_by=timing.late_by)
        else:
            node = result.nodes[name]
            node.ready, node.timing, node.milestones = tracker.wait.passed, timing, milestones
    if plan.selector is not None and (gate.selected_at_start or 0) >= plan.count:
        result.notices.append(
            f"{plural(gate.selected_at_start or 0, 'node')} already matched {plan.selector_text} at the start, so "
            f"count: {plan.count} waited for no new one; count includes the old nodes"
        )
    run = gate.run_state()
    for group in grouped(ranked(each for name in result.nodes for each in find(gate.case(name, run), On.ALWAYS))):
        result.notices.append(f"{some(each.node or '' for each in group)}: {group[0].code}: {group[0].sentence}")
    return result


def lanes_of(gate: Gate) -> Obj:
    until, awaited = gate.facts.elapsed, wanted_operators(gate.facts, gate.plan)
    operators = gate.observer.operator_lanes
    return {
        "nodes": {name: tracker.lane.stretches(until) for name, tracker in gate.trackers.items()},
        "operators": {name: lane.stretches(until) for name, lane in operators.items() if name in awaited},
    }


def _result(session: Session, ended_by: Ending, unknown_as: bool | None) -> Result:
    facts, verdicts = session.facts, session.verdicts
    skipped = dict.fromkeys(session.plan.skipped, "named in skip_checks")
    for each in verdicts.values():
        skipped.update({check: verdict.message for check, verdict in each.items() if verdict.skipped})
    csrs = list(session.approver.ledger.values())
    return Result(
        passed=ended_by is Ending.PASSED,
        ended_by=ended_by,
        changed=any(entry.is_a_change for entry in csrs),
        elapsed=facts.elapsed,
        nodes={
            name: node_result(facts.node(name), each, unknown_as) for name, each in verdicts.items() if name != CLUSTER
        },
        operators=_operators(session),
        csrs=csrs,
        skipped_checks=skipped,
        notices=_notices(session),
        cluster=cluster_of(facts, session.source.where),
        details={"checks": _checks(verdicts[CLUSTER], unknown_as)} if CLUSTER in verdicts else {},
    )


def cluster_of(facts: Facts, where: str) -> Cluster:
    version, server = facts.all(VERSIONS).get("version"), facts.answer(SERVER_VERSION, CLUSTER)
    providers = Counter(text(node, "spec", "providerID").partition(":")[0] for node in facts.all(NODES).values())
    oldest = heapq.nsmallest(5, facts.all(NODES).values(), key=lambda node: created(node) or 0.0)
    return Cluster(
        server=where,
        openshift=text(version, "status", "desired", "version"),
        kubernetes=server.detail if server else "",
        platform=next((name for name, _ in providers.most_common() if name), "none" if providers else ""),
        network_type=network_type(facts),
        id=text(version, "spec", "clusterID"),
        node_uids=[uid for node in oldest if (uid := text(node, "metadata", "uid"))],
    )


def _timing(gate: Gate, tracker: Tracker) -> Timing:
    wait, late_by = tracker.wait, None
    has_held = wait.window_ends_at <= gate.facts.elapsed or gate.plan.limits.observe_after
    if wait.failed and wait.holding_since is not None and has_held:
        late_by = round(wait.holding_since - wait.ended_at, 3)
    ended_at = wait.ended_at if wait.outcome else gate.facts.elapsed
    return Timing(
        wait.outcome or Ending.ERROR, round(ended_at, 3), late_by, round(wait.longest_quiet, 3), tracker.joined
    )


def node_result(node: Obj, verdicts: Mapping[str, Verdict], unknown_as: bool | None) -> NodeResult:
    return NodeResult(
        ready=bool(verdicts) and all(verdict.holds for verdict in verdicts.values()),
        checks=_checks(verdicts, unknown_as),
        reasons={check: one_line(verdict.message) for check, verdict in verdicts.items() if not verdict.holds},
        reason_codes={check: verdict.reason.code for check, verdict in verdicts.items() if verdict.reason},
        skipped_checks={check: verdict.message for check, verdict in verdicts.items() if verdict.skipped},
        os=node_info(node, "osImage"),
        kernel=node_info(node, "kernelVersion"),
        kubelet_version=node_info(node, "kubeletVersion"),
        runtime=node_info(node, "containerRuntimeVersion"),
        taints=users_taints(node),
    )


def _checks(verdicts: Mapping[str, Verdict], unknown_as: bool | None) -> dict[str, bool | None]:
    judged = {check: each.holds for check, each in verdicts.items() if not each.skipped}
    return {check: unknown_as if holds is None else holds for check, holds in judged.items()}


def _operators(session: Session) -> dict[str, OperatorResult]:
    facts, found = session.facts, {}
    for name in wanted_operators(facts, session.plan):
        if unseen := facts.unseen(OPERATORS):
            said = [unseen.message]
        elif operator := facts.all(OPERATORS).get(name):
            said = [describe_condition(each) for each in complaints(operator)]
        else:
            said = ["there is no such ClusterOperator"]
        found[name] = OperatorResult(not said, one_line("; ".join(said), 1000))
    return found


def _notices(session: Session) -> list[str]:
    warned: dict[str, dict[str, None]] = defaultdict(dict)
    for name, each in session.verdicts.items():
        for check, verdict in each.items():
            if verdict.warning:
                # What files lack is a matter of the check, and not of the nodes.
                warned[verdict.warning][check if verdict.skipped and session.facts.partial else name] = None
    notices = []
    for warning, names in warned.items():
        is_of_the_source = session.facts.partial and len(names) > 1 and names.keys() == session.verdicts.keys()
        says_whose = [*names] == [CLUSTER] or is_of_the_source or warning.startswith(f"`{some(names)}`")
        notices.append(warning if says_whose else f"{some(names)}: {warning}")
    if len(notices) > MOST_WARNINGS:
        notices[MOST_WARNINGS:] = [f"and {plural(len(notices) - MOST_WARNINGS, 'more warning')} of this kind"]
    refused = [entry for entry in session.approver.ledger.values() if entry.decision is Decision.REFUSED]
    if refused and session.plan.approves:
        first = refused[0]
        notices.append(f"refused {plural(len(refused), 'CSR')}; {first.name} for {first.node}: {first.reason}")
    if any(stream.kind == "events" and each.http_status == 403 for stream, each in session.facts.statuses.items()):
        notices.append(
            "events are forbidden to this user, so image pulls count as no progress and some causes stay unnamed"
        )
    return [one_line(notice, 600) for notice in notices]
