# SPDX-License-Identifier: GPL-3.0-or-later
"""Turns a finished wait or look into a Result."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import starmap

from .._checks.cluster.operators import wanted_operators
from .._checks.node.taints import users_taints
from .._checks.pods.network import network_type
from .._machines.scaler import scalings
from .._model.decision import Usable, decide, failing_checks, gaps_in
from .._model.details import Details
from .._model.facts import SERVER_VERSION, Facts
from .._model.finding import grouped, ranked
from .._model.gaps import Gap
from .._model.holds import holds_among, is_held
from .._model.nodes import node_info
from .._model.objects import Obj, created, describe_condition, text
from .._model.operators import complaints
from .._model.plan import CLUSTER, Plan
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
# These follow from what the user chose or has. The verdict's line names them, and a warning at each run would be noise.
_ONLY_IN_THE_LINE = (
    Gap.NOT_IN_FILES,
    Gap.NO_POD_TO_ASK,
    Gap.PROBE_OFF,
    Gap.PROBE_NOT_IN_A_LOOK,
    Gap.PROBE_NO_RIGHT,
    Gap.PROBE_NO_IMAGE,
    Gap.PROBE_NEEDS_LINUX,
)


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
            result.details.update(Details(milestones=milestones, late_by=timing.late_by))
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
        skipped.update({check: verdict.message for check, verdict in each.items() if verdict.is_skipped})
    csrs = list(session.approver.ledger.values())
    return Result(
        passed=ended_by is Ending.PASSED,
        ended_by=ended_by,
        changed=any(entry.is_a_change for entry in csrs) or bool(scalings(facts, session.plan)),
        elapsed=facts.elapsed,
        nodes={
            name: node_result(facts.node(name), each, unknown_as, session.plan)
            for name, each in verdicts.items()
            if name != CLUSTER
        },
        operators=_operators(session),
        csrs=csrs,
        skipped_checks=skipped,
        notices=_notices(session),
        cluster=cluster_of(facts, session.source.where),
        details={"checks": _checks(verdicts[CLUSTER], session.plan, unknown_as)} if CLUSTER in verdicts else {},
    )


def cluster_of(facts: Facts, where: str) -> Cluster:
    version, server = facts.all(VERSIONS).get("version"), facts.answer(SERVER_VERSION, CLUSTER)
    providers = Counter(map(_platform_of, facts.all(NODES).values()))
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


def _platform_of(node: Obj) -> str:
    """A provider ID is a URL whose scheme names the platform. Oracle's is a bare instance ID."""
    provider_id = text(node, "spec", "providerID")
    scheme, is_url, _ = provider_id.partition("://")
    if is_url or not provider_id:
        return scheme
    return "oci" if provider_id.startswith("ocid1.") else "other"


def _timing(gate: Gate, tracker: Tracker) -> Timing:
    wait, late_by = tracker.wait, None
    has_held = wait.window_ends_at <= gate.facts.elapsed or gate.plan.limits.observe_after
    if wait.failed and wait.holding_since is not None and has_held:
        late_by = round(wait.holding_since - wait.ended_at, 3)
    ended_at = wait.ended_at if wait.outcome else gate.facts.elapsed
    return Timing(
        wait.outcome or Ending.ERROR, round(ended_at, 3), late_by, round(wait.longest_quiet, 3), tracker.joined
    )


def node_result(node: Obj, verdicts: Mapping[str, Verdict], unknown_as: bool | None, plan: Plan) -> NodeResult:
    decision, checks = decide(verdicts, plan), _checks(verdicts, plan, unknown_as)
    gaps = gaps_in(verdicts)
    return NodeResult(
        ready=isinstance(decision, Usable),
        checks=checks,
        reasons={check: one_line(verdicts[check].message) for check, holds in checks.items() if not holds},
        reason_codes={check: (verdicts[check].reason or gaps[check]).code for check in failing_checks(decision)},
        skipped_checks={check: each.message for check, each in verdicts.items() if check not in checks},
        unproven={check: gap.code for check, gap in gaps.items()},
        unproven_reasons={check: one_line(verdicts[check].message) for check in gaps},
        os=node_info(node, "osImage"),
        kernel=node_info(node, "kernelVersion"),
        kubelet_version=node_info(node, "kubeletVersion"),
        runtime=node_info(node, "containerRuntimeVersion"),
        taints=users_taints(node),
        held=is_held(node) or bool(holds_among(node, plan.release)),
    )


def _checks(verdicts: Mapping[str, Verdict], plan: Plan, unknown_as: bool | None) -> dict[str, bool | None]:
    """Without those that were skipped."""
    failing = failing_checks(decide(verdicts, plan))
    return {
        check: unknown_as if each.is_unknown else check not in failing
        for check, each in verdicts.items()
        if check in failing or not each.is_skipped
    }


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


def _notice_of(check: str, verdict: Verdict) -> str:
    if verdict.gap is None:
        return verdict.notice
    if verdict.gap in _ONLY_IN_THE_LINE:
        return ""
    detail = f" ({verdict.notice})" if verdict.notice else ""
    return f"`{check}` is not proven: {verdict.message}{detail}. {verdict.gap.remedy}"


def _notices(session: Session) -> list[str]:
    concerned: dict[str, list[str]] = defaultdict(list)
    for name, each in session.verdicts.items():
        for notice in filter(None, starmap(_notice_of, each.items())):
            concerned[notice].append(name)
    notices = [
        notice if names == [CLUSTER] or 1 < len(names) == len(session.verdicts) else f"{some(names)}: {notice}"
        for notice, names in concerned.items()
    ]
    if len(notices) > MOST_WARNINGS:
        notices[MOST_WARNINGS:] = [f"and {plural(len(notices) - MOST_WARNINGS, 'more warning')} of this kind"]
    notices += session.subjects.machines.notices[:MOST_WARNINGS]
    if session.facts.is_one_look:
        notices += scalings(session.facts, session.plan)
    refused = [entry for entry in session.approver.ledger.values() if entry.decision is Decision.REFUSED]
    if refused and session.plan.approves:
        first = refused[0]
        notices.append(f"refused {plural(len(refused), 'CSR')}; {first.name} for {first.node}: {first.reason}")
    if any(stream.kind == "events" and each.http_status == 403 for stream, each in session.facts.statuses.items()):
        notices.append(
            "events are forbidden to this user, so image pulls count as no progress and some causes stay unnamed"
        )
    return [one_line(notice, 600) for notice in notices]
