"""python -m tools.mutate [GROUP ...] [--sample N] [--seed N] [--seconds N] [--only FILE]"""

import argparse
import os
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Callable, NamedTuple

import yaml

from tests.collection import CHECKOUT

from .mutants import Mutant, mutants_of
from .runner import Suite, in_fork, with_tests

SOURCE = CHECKOUT.resolve() / "plugins/module_utils"
# The mutants that change nothing, each with the reason.
EQUIVALENT = yaml.safe_load(Path(__file__).with_name("equivalent.yml").read_text())


class Group(NamedTuple):
    sources: list[str]
    tests: list[str]
    none_may_survive: bool
    takes: Callable[[Mutant], bool] = lambda mutant: True


def decides_a_verdict(mutant):
    """It lies in a function that is given no Case. Those that are given one only explain a verdict."""
    return bool(mutant.function) and not re.search(rf"def {mutant.function}\(\s*case\b", mutant.path.read_text())


READER = ["_model/pkcs10.py", "_model/csr_request.py"]
POLICY = [f"_approval/{name}.py" for name in ("policy", "refusals", "addresses", "cluster_network")]
APPROVER = ["_approval/approver.py", "_approval/places.py"]
APPROVAL_TESTS = [f"test_{name}.py" for name in ("csr_request", "csr_policy", "approver", "new_nodes", "timeline")]
VERDICTS = [
    "_checks/**/*.py",
    "_traffic/**/*.py",
    *(f"_engine/{name}.py" for name in ("tracker", "window", "confirmer")),
]
VERDICT_TESTS = (
    *("checks_of_a_node", "checks_of_pods", "checks_of_the_cluster", "checks_of_traffic", "verdicts"),
    *("platform_pods", "traffic", "probe_pod", "progress", "simulated_rollouts", "single_look"),
    *("decision", "final_confirmation"),
)
GROUPS = {
    "approvals": Group([*READER, *POLICY, *APPROVER], APPROVAL_TESTS, True),
    "budgets": Group(
        ["_engine/budget.py"],
        ["test_clocks.py", "test_budgets.py", "test_budget_info.py", "test_progress.py", "test_final_confirmation.py"],
        False,
    ),
    "decision": Group(["_model/decision.py"], ["test_decision.py"], True),
    "verdicts": Group(
        VERDICTS,
        [f"test_{name}.py" for name in VERDICT_TESTS],
        False,
        decides_a_verdict,
    ),
    "checks": Group(["_checks/**/*.py", "_diagnosis/*.py", "_host/*.py"], ["."], False),
}


def run(name, arguments):
    group = GROUPS[name]
    sources = sorted(path for pattern in group.sources for path in SOURCE.glob(pattern))
    if name == "checks":
        sources = [path for path in sources if path not in [SOURCE / each for each in POLICY]]
    sources = [path for path in sources if not arguments.only or path.name in arguments.only]
    mutants = [mutant for path in sources for mutant in mutants_of(path) if group.takes(mutant)]
    tried = mutants
    if arguments.sample and len(mutants) > arguments.sample:
        tried = random.Random(arguments.seed).sample(mutants, arguments.sample)

    def try_them(items):
        suite = Suite(items, sources, arguments.seconds)
        for test in suite.failing:
            print(f"left out, as it fails without a mutant: {test}")
        score = Counter(_fate(suite, mutant, code) for mutant in tried if (code := mutant.compiled()))
        counts = ", ".join(f"{score[fate]} {fate}" for fate in ("killed", "change nothing", "survived"))
        print(f"{name}: tried {sum(score.values())} of {len(mutants)} mutants: {counts}", flush=True)
        return not (score["survived"] and group.none_may_survive)

    return in_fork(lambda: with_tests([f"tests/unit/{path}" for path in group.tests], try_them))


def _fate(suite, mutant, code):
    if suite.kills(mutant, code):
        return "killed"
    if mutant.change() in EQUIVALENT:
        return "change nothing"
    print(f"survived, line {mutant.lines.start} of {mutant.change()}", flush=True)
    return "survived"


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.mutate")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}; all by default")
    parser.add_argument("--sample", type=int, metavar="N", help="try only this many mutants of each group")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, metavar="N", help="run only this much of the tests on each mutant")
    parser.add_argument("--only", action="append", metavar="FILE", help="mutate only this file, such as approver.py")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    os.chdir(CHECKOUT)
    with tempfile.TemporaryDirectory() as compiled:  # so that each fork need not compile all the other files
        sys.pycache_prefix, sys.dont_write_bytecode = compiled, False
        failed = [name for name in arguments.groups or GROUPS if not run(name, arguments)]
    return f"failed: {', '.join(failed)}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())
