# SPDX-License-Identifier: GPL-3.0-or-later
"""Turns the traces of joins into their durations, and says what a budget would have made of them."""

from __future__ import annotations

from typing import NamedTuple

from .._checks.pods.network import network_type
from .._model.facts import Facts
from .._model.objects import Obj, text
from .._model.streams import VERSIONS
from .._model.text import span, timestamp
from .joins import Join, Sample, group_of
from .timestamps import Trace

# Each phase runs from the latest earlier milestone to its own.
_PHASES = {"registration": "registered", "ready": "ready", "network": "network", "settling": "usable"}


class Estimate(NamedTuple):
    node: str
    trace: Trace
    join: Join
    quiet: float  # for an unfinished join, how long it had made no progress

    @property
    def total(self) -> Sample | None:
        return self.join.phases.get("total")


def estimate(facts: Facts, name: str, trace: Trace) -> Estimate:
    reached, phases = trace.milestones, {}
    start = previous = min(reached.values())
    for phase, milestone in _PHASES.items():
        if milestone in reached:
            if milestone != "registered" or "client_csr_filed" in reached:
                phases[phase] = Sample(max(reached[milestone] - previous, 0.0))
            previous = max(previous, reached[milestone])
        elif trace.waits_for:
            phases[phase] = Sample(max(facts.now - previous, 0.0), finished=False)
            break
    end = max(facts.now, *reached.values()) if trace.waits_for else reached.get("usable")
    quiet = 0.0
    if end is not None:
        steps = sorted(at for at in (*reached.values(), *trace.progress, end) if start <= at <= end)
        gaps = [later - earlier for earlier, later in zip(steps, steps[1:])]
        quiet = gaps[-1] if trace.waits_for else 0.0
        phases["total"] = Sample(end - start, not trace.waits_for)
        phases["longest_stall"] = Sample(max(gaps), not trace.waits_for)
    about = {
        "os": text(facts.node(name), "status", "nodeInfo", "osImage"),
        "kubelet_version": text(facts.node(name), "status", "nodeInfo", "kubeletVersion"),
    }
    openshift = text(facts.all(VERSIONS).get("version"), "status", "desired", "version")
    return Estimate(name, trace, Join(group_of(about, openshift, network_type(facts)), phases), quiet)


def describe(found: Estimate) -> Obj:
    trace, total = found.trace, found.total
    start = min(trace.milestones.values())
    seconds, image = trace.slowest_pull
    return {
        "node": found.node,
        "started_at": timestamp(start),
        "finished": not trace.waits_for,
        "total": round(total.seconds, 1) if total else None,
        "phases": {name: round(each.seconds, 1) for name, each in found.join.phases.items() if name != "total"},
        "milestones": {name: round(at - start, 1) for name, at in sorted(trace.milestones.items(), key=lambda x: x[1])},
        "waits_for": trace.waits_for or None,
        "slowest_pull": {"image": image, "seconds": round(seconds, 1)} if seconds else None,
        "msg": _sentence(found),
    }


def outcome(found: Estimate, budget: dict[str, float]) -> Obj:
    """`timeout`, `stalled`, `passed`, or `unknown` for a join that was still within its budget when last seen."""
    result: Obj = {"run": None, "node": found.node, "outcome": "unknown", "late_by": None}
    if found.total is None:
        return result
    over = found.total.seconds + budget.get("stable_for", 0.0) - budget.get("timeout", float("inf"))
    if found.join.phases["longest_stall"].seconds > budget.get("stall_timeout", float("inf")) > 0:
        result["outcome"] = "stalled"
    elif over > 0:
        result.update(outcome="timeout", late_by=round(over, 1) if found.total.finished else None)
    elif found.total.finished:
        result["outcome"] = "passed"
    return result


def _sentence(found: Estimate) -> str:
    trace, total = found.trace, found.total
    parts = [
        f"{name} {span(each.seconds)}" for name, each in found.join.phases.items() if name in _PHASES and each.seconds
    ]
    for kind in ("client", "serving"):
        waited = trace.milestones.get(f"{kind}_csr_approved", 0) - trace.milestones.get(f"{kind}_csr_filed", 0)
        if waited >= 10:
            parts.append(f"its {kind} CSR waited {span(waited)}")
    if trace.slowest_pull[0] >= 10:
        parts.append(f"slowest pull {span(trace.slowest_pull[0])}")
    if trace.restarted:
        parts.append(f"up to the last restart of {trace.restarted}")
    details = f" ({', '.join(parts)})" if parts else ""
    if total is None:
        return f"{found.node}: Ready{details}; its network pods have changed since"
    if total.finished:
        return f"{found.node}: usable after {span(total.seconds)}{details}"
    return (
        f"{found.node}: not usable after {span(total.seconds)}{details}; it waits for {trace.waits_for}, "
        f"and last made progress {span(found.quiet)} before the source was taken"
    )
