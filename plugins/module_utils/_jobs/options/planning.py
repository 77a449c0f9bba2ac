# SPDX-License-Identifier: GPL-3.0-or-later
"""Checks a module's options and makes a Plan of them."""

from __future__ import annotations

import difflib
import ipaddress
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import jmespath
from ansible.module_utils.parsing.convert_bool import boolean

from ..._checks.node.taints import CLOUD, KUBERNETES, NETWORK_MTU, owner_of
from ..._logs.catalogue.user_file import load_entries
from ..._machines.nodes_config import read_hosts
from ..._model.csr_request import canonical
from ..._model.errors import InputError
from ..._model.holds import CORDON, HOLD
from ..._model.labels import parse_selector
from ..._model.names import is_valid_name, node_name
from ..._model.objects import Obj
from ..._model.plan import MAX_NODES, Limits, NewNodes, Plan, ProbePod, Requirement, Target
from ..._model.text import one_line, some
from ..._rulebook.rulebook import checks, skippable_checks
from ..._rules.registry import Check, Scope
from ..._test_pods.manifests import read_test_pods
from .values import duration, entries, shown, words

# The options that decide what the rules make of a cluster. A timeline keeps them, and none is a secret.
RULE_OPTIONS = (
    "nodes",
    "selector",
    "count",
    "new_nodes",
    "machinesets",
    "operators",
    "pools",
    "cluster_version",
    "nodes_gone",
    "selector_gone",
    "daemonsets",
    "skip_daemonsets",
    "require_proof",
    "skip_checks",
    "require",
    "bootstrap_identities",
    "upgrading",
    "probe_pod",
    "hold",
    "release",
)
_NEED_NODES = ("node_gate", "csr_approve", "node_wait")
_TAINT_KEY = re.compile(r"([a-z0-9.-]{1,253}/)?[A-Za-z0-9][A-Za-z0-9._-]{0,62}")
_NODE_KEYS = ("name", "addresses", "previous_boot_id", "machine_id", "boot_id")


def plan_for(module: str, params: Mapping[str, Any]) -> Plan:
    nodes, (selector, selector_text) = _named_nodes(params), _selector(params.get("selector"))
    machinesets = _machinesets(params.get("machinesets"))
    new_nodes, count = _new_nodes(params.get("new_nodes"), len(nodes)), params.get("count")
    if nodes and selector is not None:
        raise InputError("give `nodes` or `selector`, not both")
    if new_nodes and selector is not None:
        raise InputError("give `new_nodes` or `selector`, not both")
    if machinesets and (nodes or new_nodes or selector is not None):
        raise InputError("`machinesets` says which nodes to gate, so it goes with no other option that does")
    if not (nodes or new_nodes or machinesets) and selector is None:
        if module in _NEED_NODES:
            raise InputError(
                "name the nodes to wait for in `nodes`, or give `selector`, `machinesets` or `nodes_config`"
            )
        selector = None if module == "operator_wait" else []
    if count is not None and (selector is None or not 1 <= count <= MAX_NODES):
        raise InputError(f"count goes with `selector`, and must be from 1 to {MAX_NODES}")
    daemonsets = _daemonsets(params.get("daemonsets"))
    plan = Plan(
        nodes=nodes,
        selector=selector,
        selector_text=selector_text,
        count=count or 1,
        new_nodes=new_nodes,
        machinesets=machinesets,
        scales=module in _NEED_NODES,
        approves=frozenset(params.get("approve") or ()) - ({"client"} if selector is not None else set()),
        bootstrap_identities=frozenset(each.strip() for each in params.get("bootstrap_identities") or ()),
        operators=_names_or_all("operators", params.get("operators")),
        cluster_version=bool(params.get("cluster_version")),
        pools=_names_or_all("pools", params.get("pools")) or (),
        nodes_gone=_nodes_gone(params.get("nodes_gone")),
        selector_gone=_selector(params.get("selector_gone"))[0],
        daemonsets=tuple(key for key in daemonsets if key != "all"),
        all_daemonsets="all" in daemonsets,
        skip_daemonsets=_daemonset_globs(params.get("skip_daemonsets")),
        require_proof=bool(params.get("require_proof")),
        require=_requirements(params.get("require")),
        limits=limits_of(params),
        hosts_are_up=bool(params.get("hosts_are_up")),
        upgrading=bool(params.get("upgrading")),
        resume=bool(params.get("resume")),
        replace=params.get("replace"),
        fail_fast=bool(params.get("fail_fast")),
        probe_pod=_probe_pod(params),
        hold=bool(params.get("hold")),
        release=_holds_to_release(params.get("release")),
        test_pods=read_test_pods(params.get("test_pods"), str(params.get("probe_namespace") or "").strip()),
        known_failures=load_entries(params["known_failures"]) if params.get("known_failures") else (),
    )
    return _with_checks(plan, module, _skipped(params.get("skip_checks")))


def rule_options(params: Mapping[str, Any], plan: Plan) -> Obj:
    """For a timeline. The hosts of `nodes_config` become `nodes`, since whoever reads it lacks that file."""
    given = {key: params[key] for key in RULE_OPTIONS if params.get(key) is not None}
    if params.get("nodes_config"):
        pinned = {name: each.addresses for name, each in plan.nodes.items() if not each.dynamic_ip_versions}
        given["nodes"] = [{"name": name, "addresses": sorted(pinned.get(name, ()))} for name in plan.nodes]
    return given


def _with_checks(plan: Plan, module: str, named: set[str]) -> Plan:
    offered = [each for each in checks() if _offers(module, plan, each)]
    skipped = tuple(each.name for each in offered if named & {each.name, *each.skipped_with})
    plan = replace(plan, checks=tuple(each.name for each in offered if each.name not in skipped), skipped=skipped)
    if not plan.require and not set(plan.checks) - ({"operators"} if plan.operators == () else set()):
        raise InputError("skip_checks and operators leave nothing to check")
    return plan


def _offers(module: str, plan: Plan, check: Check) -> bool:
    if check.only_if and not check.only_if(plan):
        return False
    if module == "csr_approve":
        return check.name in ("machine", "registered", "serving")
    if module == "operator_wait":
        return check.scope is Scope.CLUSTER
    return module != "node_wait" or check.scope is Scope.NODE or bool(plan.operators)


def _named_nodes(params: Mapping[str, Any]) -> dict[str, Target]:
    named = targets(params.get("nodes"))
    hosts = read_hosts(params["nodes_config"]) if params.get("nodes_config") else {}
    if twice := hosts.keys() & named.keys():
        raise InputError(f"{some(twice)} is in both `nodes` and `nodes_config`")
    if len(hosts) + len(named) > MAX_NODES:
        raise InputError(f"nodes_config has {len(hosts)} hosts, and one run takes at most {MAX_NODES} nodes")
    return {**hosts, **named}


def _machinesets(value: Any) -> dict[str, int | None]:
    found: dict[str, int | None] = {}
    for item in entries("machinesets", value):
        entry = item if isinstance(item, Mapping) else dict(zip(("name", "replicas"), item.split("=", 1)))
        # As `oc get machinesets -o name` prints it, or as `oc scale` takes it.
        name = re.sub(r"^machinesets?[a-z.]*/", "", str(entry.get("name", "")).strip().lower())
        if not is_valid_name(name) or set(entry) - {"name", "replicas"}:
            raise InputError(
                f"machinesets: an entry is NAME, NAME=REPLICAS or a dict with `name` and `replicas`; not {shown(item)}"
            )
        replicas = str(entry.get("replicas", 0)).strip()
        if not re.fullmatch(r"[0-9]{1,4}", replicas) or int(replicas) > MAX_NODES:
            raise InputError(
                f"machinesets: the replicas of {name} must be from 0 to {MAX_NODES}, not {shown(replicas)}"
            )
        if name in found:
            raise InputError(f"machinesets: {name} is given twice")
        found[name] = int(replicas) if "replicas" in entry else None
    if value is not None and not found:
        raise InputError("machinesets is empty")
    return found


def _new_nodes(value: Obj | None, named: int) -> NewNodes | None:
    if value is None:
        return None
    patterns, count = words("new_nodes.pattern", value["pattern"]), int(value["count"])
    for pattern in patterns or ("",):
        if not re.fullmatch(r"[a-z0-9.*?!\[\]-]{1,253}", pattern):
            raise InputError(f"new_nodes.pattern: {shown(pattern)} is no glob over node names, such as worker-*")
    least, most = 0 if named else 1, MAX_NODES - named
    if not least <= count <= most:
        raise InputError(f"new_nodes.count must be from {least} to {most}, not {count}")
    try:
        given = words("new_nodes.networks", value.get("networks"))
        networks = tuple(ipaddress.ip_network(each, strict=False) for each in given)
    except ValueError as error:
        raise InputError(f"new_nodes.networks: {one_line(error)}") from None
    return NewNodes(tuple(pattern.removesuffix(".") for pattern in patterns), count, networks)


def _nodes_gone(value: Any) -> tuple[str, ...]:
    names = tuple(map(node_name, words("nodes_gone", value)))
    for name in names:
        if not is_valid_name(name):
            raise InputError(f"nodes_gone: {shown(name)} is not a valid node name")
    return names


def _probe_pod(params: Mapping[str, Any]) -> ProbePod | None:
    image, namespace = (str(params.get(key) or "").strip() for key in ("probe_image", "probe_namespace"))
    if namespace and not is_valid_name(namespace):
        raise InputError(f"probe_namespace: {shown(namespace)} is not a valid name")
    choice = params.get("probe_pod")
    if choice is None or str(choice).strip().lower() == "auto":
        return ProbePod(image, namespace)
    try:
        return ProbePod(image, namespace, is_required=True) if boolean(choice) else None
    except TypeError:
        raise InputError(f"probe_pod is auto, true or false, not {shown(choice)}") from None


def _holds_to_release(value: Any) -> tuple[str, ...]:
    keys = tuple(dict.fromkeys(CORDON if str(key).lower() == CORDON else str(key) for key in entries("release", value)))
    for key in keys:
        if not _TAINT_KEY.fullmatch(key):
            raise InputError(f"release: write a taint's key, without its value and effect, or cordon; not {shown(key)}")
        if key == HOLD:
            raise InputError(f"release: {HOLD} is the gate's own; set `hold`, which lifts it at a pass")
        if (owner := owner_of({"key": key})) in (KUBERNETES, CLOUD, NETWORK_MTU):
            raise InputError(f"release: {key} is for {owner} to remove")
    return keys


def limits_of(params: Mapping[str, Any]) -> Limits:
    limits = Limits(**{key: duration(key, params[key]) for key in Limits._fields if params.get(key) is not None})
    if not limits.timeout:
        raise InputError("timeout must be above 0; for a single look, use check mode or readiness_info")
    return limits


def targets(value: Any) -> dict[str, Target]:
    found: dict[str, Target] = {}
    for entry in node_entries(value):
        name = entry["name"]
        if not is_valid_name(name):
            raise InputError(f"nodes: {shown(name)} is not a valid node name")
        earlier = found.get(name, Target())
        addresses = frozenset(map(canonical, words(f"addresses of {name}", entry.get("addresses"))))
        if addresses and earlier.addresses and addresses != earlier.addresses:
            raise InputError(f"nodes: {name} is given twice, with different addresses")
        given = machine_of(entry)._replace(addresses=addresses)
        found[name] = Target._make(new or old for new, old in zip(given, earlier))
    if len(found) > MAX_NODES:
        raise InputError(f"nodes names {len(found)} nodes, and one run takes at most {MAX_NODES}")
    boots = Counter(each.previous_boot_id for each in found.values() if each.previous_boot_id)
    if sharing := [name for name, each in found.items() if boots[each.previous_boot_id] > 1]:
        raise InputError(f"previous_boot_id is the same for {some(sharing)}; give each node its own")
    return found


def machine_of(entry: Obj) -> Target:
    """The IDs in an entry of `nodes`."""
    keys = ("previous_boot_id", "machine_id", "boot_id")
    previous_boot_id, machine_id, boot_id = (str(entry.get(key) or "").strip().lower() for key in keys)
    return Target(frozenset(), previous_boot_id, machine_id, boot_id)


def node_entries(value: Any) -> list[Obj]:
    found = []
    for item in entries("nodes", value):
        entry = dict(item) if isinstance(item, Mapping) else {"name": item}
        if entry.get("name") is None or set(entry) - set(_NODE_KEYS):
            raise InputError(
                f"nodes: an entry has a name, and may have {', '.join(_NODE_KEYS[1:])}; not {shown(entry)}"
            )
        found.append({**entry, "name": node_name(entry["name"])})
    if value is not None and not found:
        raise InputError("nodes is empty")
    return found


def _selector(value: Any) -> tuple[list[Obj] | None, str]:
    if value is None:
        return None, ""
    if isinstance(value, Mapping):
        value = [
            f"{key}={str(item).lower() if isinstance(item, bool) else '' if item is None else item}"
            for key, item in value.items()
        ]
    typed = (",".join(map(str, value)) if isinstance(value, list) else str(value)).strip()
    if not typed:
        raise InputError("selector is empty")
    return parse_selector(typed), typed


def _names_or_all(option: str, value: Any) -> tuple[str, ...] | None:
    if value is None:
        return None
    names = words(option, value)
    for name in names:
        if not is_valid_name(name) or name in ("true", "false"):
            raise InputError(f"{option} is `all`, a list of names or []; not {shown(name)}")
    if "all" in names and len(names) > 1:
        raise InputError(f"{option} is `all` or a list of names, not both")
    return names


def _skipped(value: Any) -> set[str]:
    skipped, known = [word.replace("-", "_") for word in words("skip_checks", value)], skippable_checks()
    for check in skipped:
        if check not in known:
            guess = "".join(f" (is it {near}?)" for near in difflib.get_close_matches(check, known, 1))
            raise InputError(f"skip_checks: there is no check {shown(check)}{guess}; the checks are {', '.join(known)}")
    return set(skipped)


def _daemonsets(value: Any) -> tuple[str, ...]:
    keys = words("daemonsets", value)
    for key in keys:
        if key != "all" and (key.count("/") != 1 or not all(map(is_valid_name, key.split("/")))):
            raise InputError(f"daemonsets: write namespace/name or `all`, not {shown(key)}")
    return keys


def _daemonset_globs(value: Any) -> tuple[str, ...]:
    globs = words("skip_daemonsets", value)
    for glob in globs:
        if glob.count("/") != 1 and "*" not in glob:
            raise InputError(f"skip_daemonsets: write namespace/name, or a glob such as logging/*; not {shown(glob)}")
    return globs


def _requirements(value: list[Obj] | None) -> tuple[Requirement, ...]:
    found: dict[str, Requirement] = {}
    for entry in value or ():
        name = one_line(entry["name"], 80)
        if name in found:
            raise InputError(f"require: the name {name} is used twice")
        try:
            query = jmespath.compile(str(entry["query"]).strip())
            _check_functions(query.parsed)
        except (ValueError, RecursionError) as error:
            raise InputError(f"require: the query of {name} is not valid JMESPath: {one_line(error)}") from None
        found[name] = Requirement(name, query)
    return tuple(found.values())


def _check_functions(tree: Any) -> None:
    """JMESPath itself notices an unknown function only once it has data to call it on."""
    if not isinstance(tree, dict):
        return
    if tree["type"] == "function_expression":
        known = jmespath.functions.Functions.FUNCTION_TABLE.get(tree["value"])
        if not known:
            raise ValueError(f"there is no function {tree['value']}()")
        signature, given = known["signature"], len(tree["children"])
        if given < len(signature) or (given > len(signature) and not signature[-1].get("variadic")):
            raise ValueError(f"{tree['value']}() takes {len(signature)} arguments, not {given}")
    for child in tree["children"]:
        _check_functions(child)
