"""The shape that docs/architecture.md describes."""

import ast
import re

import pytest

from plugins.module_utils._model.finding import Finding, Rank, Stage
from plugins.module_utils._model.streams import Stream
from plugins.module_utils._model.verdict import HOLDS, Reason, fails
from plugins.module_utils._rulebook import rulebook
from plugins.module_utils._rules import registry
from plugins.module_utils._rules.registry import Needs, cause, check
from plugins.module_utils._sources import trimming
from tests.collection import CHECKOUT
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.world import World

UTILS = CHECKOUT / "plugins/module_utils"
# Each may import only those before it.
PACKAGES = [
    *("_model", "_logs", "_state", "_rules"),
    *("_approval", "_checks", "_machines", "_traffic", "_hold", "_test_pods", "_diagnosis", "_host"),
    *("_rulebook", "_engine", "_sources", "_report", "_audit", "_budgets", "_jobs"),
]


def imported_packages(path):
    folders = path.relative_to(UTILS).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = [*folders[: len(folders) - node.level + 1], *filter(None, (node.module or "").split("."))]
            yield from base[:1] or [each.name for each in node.names]


def test_all_of_module_utils_is_private_and_in_a_known_package():
    assert {path.relative_to(UTILS).parts[0] for path in UTILS.rglob("*.py")} == set(PACKAGES)


@pytest.mark.parametrize("package", PACKAGES)
def test_imports_run_one_way(package):
    allowed = PACKAGES[: PACKAGES.index(package) + 1]
    found = {(path.name, each) for path in (UTILS / package).rglob("*.py") for each in imported_packages(path)}
    assert found
    assert {pair for pair in found if pair[1] not in allowed} == set()


def test_no_rule_writes_the_facts():
    writes = re.compile(
        r"\bStore\b\(|facts\.\w+(\[[^\]]*\])* [|+-]?= |facts\.(\w+\.)?(put|remove|touch|set_\w+|pop|add|update|clear)\("
    )
    sources = {path.relative_to(UTILS): path.read_text() for path in UTILS.rglob("*.py")}
    writers = {path for path, source in sources.items() if writes.search(source)}
    with_rules = {path for path, source in sources.items() if re.search(r"^@(check|cause|rule)\(", source, re.M)}
    assert writers and with_rules
    assert writers & with_rules == set()


def test_each_cause_has_a_rank_of_its_own():
    ranks = [each.rank for each in rulebook.causes()]
    assert len(ranks) == len(set(ranks))


@pytest.fixture
def own_registry():
    before = {name: dict(getattr(registry, name)) for name in ("CHECKS", "CAUSES", "RULES")}
    yield
    for name, entries in before.items():
        getattr(registry, name).clear()
        getattr(registry, name).update(entries)
    rulebook.all_needs.cache_clear()
    trimming._declared_fields.cache_clear()


@pytest.mark.parametrize(("images", "passed"), [([{"names": ["pause"]}], True), ([], False)])
def test_a_check_declared_in_one_place_is_watched_kept_judged_explained_and_skippable(own_registry, images, passed):
    class Why(Reason):
        NO_IMAGE = 1

    needs = Needs(vital=(Stream("pods", "images"),), fields={"nodes": ["status.images.names"]})

    @check("images", 80, "It has an image.", needs=needs)
    def has_an_image(facts, plan, name):
        return HOLDS if facts.node(name)["status"].get("images") else fails(Why.NO_IMAGE, "it has no image")

    @cause("no-image", Rank(Stage.NODE, 50), Why.NO_IMAGE, means="It has none.", advice="Pull one.")
    def no_image(case, problem):
        yield Finding(problem.message)

    rulebook.all_needs.cache_clear()
    trimming._declared_fields.cache_clear()

    def run(**options):
        world = World()
        Host(world, member=True)
        node = make.node("w1")
        world.put("nodes", {**node, "status": {**node["status"], "images": images}})
        return world, world.run(nodes="w1", timeout=5, stable_for=0, **options)

    world, result = run()
    assert Stream("pods", "images") in world.gate.observer.vital
    assert result["passed"] == passed
    if not passed:
        assert (result["msg"], result["findings"][0]["hint"]) == ("w1: no-image: it has no image", "Pull one.")
        assert result["nodes"]["w1"]["reason_codes"] == {"images": "no-image"}
    assert run(skip_checks="images")[1]["passed"]


def test_a_rule_that_raises_is_a_gap_and_the_other_nodes_go_on(own_registry):
    def broken(case, *problem):
        raise KeyError("oops")

    for trigger, rules in registry.RULES.items():
        registry.RULES[trigger] = [*rules, rules[0]._replace(detect=broken)]
    world = World()
    Host(world, "w1", pods_after=None)
    Host(world, "w2", csr_at=100)
    result = world.run(nodes="w1,w2", stall_timeout=60)
    assert [node["ended_by"] for node in result["nodes"].values()] == ["stalled", "passed"]
    assert result["msg"].startswith("w1: pod-not-ready")
    assert world.gaps == ["the rule broken: it failed with KeyError('oops')"]


def test_a_node_fails_with_a_finding_even_if_every_cause_raises(own_registry):
    def broken(case, *problem):
        raise KeyError("oops")

    for trigger, rules in registry.RULES.items():
        if trigger is not registry.On.UNEXPLAINED:
            registry.RULES[trigger] = [each._replace(detect=broken) for each in rules]
    world = World()
    Host(world, pods_after=None)
    assert "network: no Ready pod of" in world.run(nodes="w1", timeout=60)["msg"]
