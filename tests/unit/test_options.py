import re

import pytest

from plugins.module_utils._jobs.options.planning import plan_for
from plugins.module_utils._jobs.options.validation import validated
from plugins.module_utils._jobs.options.values import duration
from plugins.module_utils._model.errors import InputError
from plugins.module_utils._model.labels import matches_all


def plan(module="node_gate", **args):
    return plan_for(module, validated(module, args))


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [(600, 600), ("600", 600), (0.5, 0.5), ("90s", 90), ("10 min", 600), ("1.5h", 5400), (" 1H 30M ", 5400), ("0", 0)],
)
def test_durations(typed, seconds):
    assert duration("timeout", typed) == seconds


@pytest.mark.parametrize(
    "typed", ["", "soon", "10 parsecs", "1h30", "1,5h", True, [1], float("nan"), float("inf"), "-5m", "31d"]
)
def test_bad_durations_are_refused_by_name(typed):
    with pytest.raises(InputError, match=r"^stable_for "):
        duration("stable_for", typed)


@pytest.mark.parametrize(
    "typed",
    [
        ["W1.Test", " w2 "],
        "w1.test., node/W2",
        ["w1.test", "w2", "W2"],
        [{"name": "Node/W1.test."}, "w2"],
        "w1.test\r\nw2\r\n",
    ],
)
def test_names_as_people_type_them(typed):
    assert list(plan(nodes=typed).nodes) == ["w1.test", "w2"]


@pytest.mark.parametrize(
    ("selector", "matches"),
    [
        ("a", True), ("!a", False), ("a=1,b==", True), ("a!=1", False), ("c!=1", True), ("a in (1, 2)", True),
        ("a notin (1,2),b", False), ({"a": 1, "b": None}, True), (["a=1", "c"], False),
    ],
)  # fmt: skip
def test_selectors(selector, matches):
    assert matches_all(plan(selector=selector).selector, {"a": "1", "b": ""}) == matches


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"nodes": None}, "name the nodes"),
        ({"nodes": " , "}, "nodes is empty"),
        ({"nodes": "../etc"}, "not a valid node name"),
        ({"nodes": [{"name": "a", "adresses": "192.0.2.1"}]}, "machine_id, boot_id; not"),
        ({"nodes": [f"n{number}" for number in range(2001)]}, "at most 2000"),
        ({"selector": "a"}, "not both"),
        ({"nodes": None, "selector": "a=(b"}, "selector: cannot read"),
        ({"nodes": None, "selector": " "}, "selector is empty"),
        ({"count": 2}, "count goes with"),
        ({"timeout": 0}, "timeout must be above 0"),
        ({"skip_checks": "redy"}, "is it ready?"),
        (
            {"skip_checks": "registered,live,ready,serving,network,machine_config,schedulable,operators"},
            "nothing to check",
        ),
        ({"daemonsets": ["sdn"]}, "namespace/name"),
        ({"operators": "all,dns"}, "not both"),
        ({"require": ["node"]}, "require is a list of dicts with the keys name, query"),
        ({"require": [{"name": "x"}]}, "missing required arguments: query found in require"),
        ({"operators": True}, "operators is `all`, a list of names or []"),
        ({"new_nodes": "pattern=w*,count=1"}, "new_nodes is a dict with the keys pattern, count, networks"),
        ({"new_nodes": {"pattern": "w*", "count": "many"}}, "count"),
        ({"new_nodes": {"pattern": "w*", "count": 1, "network": "a"}}, "there is no option new_nodes.network"),
        ({"nodes": [{"name": n, "previous_boot_id": "b"} for n in "ab"]}, "previous_boot_id is the same for a, b"),
        ({"require": [{"name": "x", "query": "lenght(pods)"}]}, "no function lenght"),
        ({"require": [{"name": "x", "query": "length()"}]}, "takes 1 arguments"),
        ({"require": [{"name": "x", "query": "a.["}]}, "not valid JMESPath"),
    ],
)
def test_bad_options(given, words):
    with pytest.raises(InputError, match=re.escape(words)):
        plan(**{"nodes": "w1", **given})


@pytest.mark.parametrize("option", ["operators", "daemonsets", "skip_checks", "skip_daemonsets"])
def test_an_empty_list_typed_as_text_is_an_empty_list(option):
    assert plan(nodes="w1", **{option: "[]"}) == plan(nodes="w1", **{option: []})


@pytest.mark.parametrize(
    ("module", "option", "forms"),
    [
        ("node_gate", "operators", [["dns", "network"], "dns,network", "DNS, network"]),
        ("node_gate", "operators", [["all"], "all"]),
        ("node_gate", "daemonsets", [["a/b"], "a/b"]),
        ("node_gate", "skip_checks", [["pods", "traffic"], "pods,traffic"]),
        ("node_gate", "new_nodes", [{"pattern": ["w*"], "count": 2}, {"pattern": "w*", "count": "2"}]),
        ("operator_wait", "pools", [["all"], "all"]),
        ("operator_wait", "nodes_gone", [["a", "b"], "a, b"]),
    ],
)
def test_the_documented_forms_of_an_option_agree(module, option, forms):
    nodes = {"nodes": "w1"} if module == "node_gate" else {}
    first, *others = (plan(module, **nodes, **{option: form}) for form in forms)
    assert others == [first] * len(others)
    assert first != plan(module, **nodes)
