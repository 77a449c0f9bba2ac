"""Asks one check about a handful of objects, with no run around it."""

from plugins.module_utils._model.plan import Plan
from plugins.module_utils._model.streams import CSRS, CURRENT, StreamStatus, Visibility
from plugins.module_utils._model.verdict import State
from plugins.module_utils._rulebook.rulebook import judge
from plugins.module_utils._state.store import Store

from .objects import EPOCH

ABSENT, NEVER_HELD = StreamStatus(Visibility.ABSENT), StreamStatus(Visibility.NEVER_HELD)
LOST = StreamStatus(Visibility.LOST, "no answer")
FORBIDDEN = StreamStatus(Visibility.LOST, "forbidden", 403)


class _SeenUnlessSaid(dict):
    def get(self, stream, default=None):
        return super().get(stream, CURRENT)


def changed(obj, part, **fields):
    return {**obj, part: {**obj.get(part, {}), **fields}}


def affinity(*terms):
    return {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": list(terms)}}}


def affine_to(key, *values):
    return affinity({"matchExpressions": [{"key": key, "operator": "In", "values": list(values)}]})


def kind_of(obj):
    spec, status = obj.get("spec", {}), obj.get("status", {})
    marks = {
        "nodes": "nodeInfo" in status,
        "pods": "nodeName" in spec,
        "daemonsets": "template" in spec,
        "events": "reason" in obj,
        "leases": "leaseDurationSeconds" in spec,
        CSRS.kind: "request" in spec,
        "machineconfigpools": "paused" in spec,
        "clusterversions": obj["metadata"]["name"] == "version",
        "clusteroperators": "relatedObjects" in status,
        "namespaces": not spec and not status,
    }
    return next(kind for kind, matches in marks.items() if matches)


def facts_of(objects, streams=(), gone=(), subjects=("w1",), **known):
    """A later object replaces an earlier one of its name. `gone` are DaemonSets that were seen, and are no more."""
    facts = Store()
    facts.epoch, facts.statuses = EPOCH, _SeenUnlessSaid(streams)
    for each in objects:
        facts.put(kind_of(each), each)
    facts.set_subjects(subjects)
    facts.daemonsets_seen = frozenset({*facts.objects["daemonsets"], *gone})
    listed = facts.objects["clusteroperators"].get("network", {}).get("status", {}).get("relatedObjects", ())
    facts.related_daemonsets = frozenset(f"{each['namespace']}/{each['name']}" for each in listed)
    for name, value in known.items():
        assert hasattr(facts, name), name
        setattr(facts, name, value)
    return facts


def verdict_of(check, objects, name="w1", plan=None, **facts):
    """In a line that starts with its state, with `warns` for a notice, or with the reasons why it fails."""
    verdict = judge(facts_of(objects, **facts), Plan(checks=(check,), **plan or {}), name)[check]
    if verdict.state is State.FAILS:
        return f"{'+'.join(each.reason.code for each in verdict.problems)}: {verdict.message}"
    if verdict.state is State.HOLDS:
        return f"warns: {verdict.notice}" if verdict.notice else "holds: "
    if verdict.state is State.UNPROVEN:
        return f"{'partly ' * verdict.in_part}unproven {verdict.gap.code}: {verdict.message}"
    return f"{verdict.state.name.lower().replace('_', ' ')}: {verdict.message}"


def row(expected, *objects, **circumstances):
    return expected, objects, circumstances


def assert_row(check, usual, case):
    """`expected` is how the line starts. After a colon it may give words that the message must have."""
    expected, objects, circumstances = case
    start, _, words = expected.partition(": ")
    found, _, message = verdict_of(check, [*usual, *objects], **circumstances).partition(": ")
    assert found == start and words in message, message
