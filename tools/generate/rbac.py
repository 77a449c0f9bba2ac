"""The ClusterRoles: what the checks and causes declare that they need, and nothing else."""

import textwrap
from collections import defaultdict
from typing import NamedTuple

from plugins.module_utils._model.kinds import KINDS
from plugins.module_utils._model.streams import Stream
from plugins.module_utils._rulebook import rulebook
from plugins.module_utils._rules.registry import RULES, On, Role

from .text import NOTICE, as_yaml

_PURPOSES = {
    Role.GATE: "For the waiting modules, diagnostics, the preflight, the roles and the drop-in.",
    Role.AUDIT: "For readiness_info and budget_info. It only reads, and lacks nodes/proxy, which would permit exec.",
    Role.MACHINES: "For machinesets, in addition to nodegate-gate. Only `replicas` needs its last rule.",
    Role.HOLD: "For hold, release, test_pods and nodegate_replace, in addition to nodegate-gate.",
    Role.PROBE: "For probe_pod, in addition to nodegate-gate.",
}
_VERB_ORDER = ("get", "list", "watch", "create", "update", "patch", "delete", "approve")


class Grant(NamedTuple):
    group: str
    resource: str
    names: tuple  # empty for objects of any name
    verb: str


def _users_of(needs):
    """The roles whose jobs read the streams of `needs`."""
    if needs.role:
        return {needs.role}
    if needs is rulebook.APPROVING:
        return {Role.GATE}
    occasions = {occasion for occasion, rules in RULES.items() for rule in rules if rule.needs is needs}
    if occasions == {On.AUDIT}:
        return {Role.AUDIT}
    if occasions == {On.PREFLIGHT}:
        return {Role.GATE}
    return {Role.GATE, Role.AUDIT}


def _reading(stream, verb):
    kind, names = KINDS[stream.kind], ()
    if isinstance(stream, Stream) and stream.field.startswith("metadata.name="):
        names = (stream.field.removeprefix("metadata.name="),)
    return Grant(kind.group, kind.plural, names, verb)


def grants(role):
    """Each grant of a role, with the reason for it. Reading a stream has none."""
    found = {}
    for needs in rulebook.all_needs():
        if role not in _users_of(needs):
            continue
        followed = (*needs.vital, *needs.helpful)
        found |= {_reading(stream, "list"): "" for stream in (*followed, *needs.once)}
        if role is not Role.AUDIT:  # An audit looks once.
            found |= {_reading(stream, "watch"): "" for stream in followed}
    for right in (right for needs in rulebook.all_needs() for right in needs.rights if role in right.roles):
        found.setdefault(Grant(right.group, right.resource, tuple(right.names), right.verb), right.why)
    return {grant: why for grant, why in found.items() if not (grant.names and grant._replace(names=()) in found)}


def _rules(role):
    """Pairs of a reason and a rule. Resources share a rule where all else about them agrees."""
    verbs, resources = defaultdict(list), defaultdict(list)
    for grant, why in grants(role).items():
        verbs[why, grant.group, grant.names, grant.resource].append(grant.verb)
    for (why, group, names, resource), allowed in verbs.items():
        resources[why, group, names, tuple(sorted(allowed, key=_VERB_ORDER.index))].append(resource)
    for (why, group, names, allowed), listed in sorted(resources.items()):
        rule = {"apiGroups": [group], "resources": sorted(listed)}
        if names:
            rule["resourceNames"] = list(names)
        yield why, rule | {"verbs": list(allowed)}


def _comment(text):
    return "".join(f"# {line}\n" for line in textwrap.wrap(text, 110))


def cluster_roles():
    for role in Role:
        rules = "".join(_comment(why) + as_yaml([rule]) for why, rule in _rules(role))
        if not rules:
            continue
        head = {
            "apiVersion": "rbac.authorization.k8s.io/v1",
            "kind": "ClusterRole",
            "metadata": {"name": f"nodegate-{role.value}"},
        }
        notice = NOTICE.format(source="the needs declared in plugins/module_utils/")
        comments = _comment(_PURPOSES[role]) + _comment(notice)
        yield f"rbac/{role.value}.yml", f"---\n{comments}{as_yaml(head)}rules:\n{textwrap.indent(rules, '  ')}"
