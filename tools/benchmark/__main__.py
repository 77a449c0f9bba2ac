"""Measures the gate beside its peers. It fails where a case cannot run or our verdict is wrong, not over a target."""

import argparse
import json
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

from tests.collection import CHECKOUT
from tests.lab import Lab, processes
from tests.lab.ansible import Ansible

from . import install, report
from .bench import Bench
from .cases import (
    approval,
    broken_nodes,
    crowd,
    dead_join,
    fleet,
    idle,
    lag,
    large_list,
    limit,
    logs,
    long_message,
    many_events,
    must_gather,
    slow_hosts,
    twenty,
    two_hundred,
    verdicts,
)

TIMED = {
    "lag": lag,
    "approval": approval,
    "twenty": twenty,
    "slow-hosts": slow_hosts,
    "limit": limit,
    "long-message": long_message,
    "many-events": many_events,
    "must-gather": must_gather,
    "large-list": large_list,
    "broken-nodes": broken_nodes,
    "fleet": fleet,
    "logs": logs,
}
BESIDE_IDLE = {"verdicts": verdicts, "dead-join": dead_join, "two-hundred": two_hundred, "crowd": crowd}
CASES = {**TIMED, **BESIDE_IDLE, "idle": idle}


def parse():
    parser = argparse.ArgumentParser(prog="python -m tools.benchmark", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)}; all by default")
    parser.add_argument("--quick", action="store_true", help="small sizes, whose figures say nothing of the targets")
    parser.add_argument("--idle-seconds", type=float, help="600 by default, 15 with --quick")
    parser.add_argument("--hosts", type=int, help="for the case limit; 2000 by default, 100 with --quick")
    parser.add_argument("--flavour", choices=["plain", "sdn", "ovn"], default="plain", help="for the case limit")
    parser.add_argument("--peer-seconds", type=float, default=0, help="how long the case dead-join waits for the peer")
    parser.add_argument("--json", type=Path, help="where the figures go; under nodegate-reports/ by default")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    for unknown in set(options.cases) - set(CASES):
        parser.error(f"no case {unknown}; there are {', '.join(CASES)}")
    options.cases = [name for name in CASES if name in (options.cases or CASES)]
    options.idle_seconds = options.idle_seconds or (15 if options.quick else 600)
    options.hosts = options.hosts or (100 if options.quick else 2000)
    options.json = options.json or CHECKOUT / "nodegate-reports" / time.strftime("benchmark-%Y%m%d-%H%M%S.json")
    return options


def measure(name, bench):
    started = time.monotonic()
    outcome = {"method": " ".join(CASES[name].__doc__.split()), "rows": []}
    try:
        bench.lab.reset("sdn")
        for row in CASES[name].run(bench):
            outcome["rows"].append(row)
    except Exception:  # The other cases are still worth their figures.
        outcome["error"] = traceback.format_exc()
    finally:
        bench.ansible.kill_all()
    return {**outcome, "seconds": time.monotonic() - started}


class IdleAside:
    """The idle case in a process and a lab of its own."""

    def __init__(self, options, folder):
        self._json, self._log = folder / "idle.json", folder / "idle.log"
        words = ["idle", "--inside", "--idle-seconds", options.idle_seconds, "--json", self._json]
        self._process = processes.spawn([sys.executable, "-m", __package__, *words], self._log)

    def finish(self):
        self._process.wait()
        if not self._json.exists():
            return {"method": "", "rows": [], "seconds": 0, "error": self._log.read_text()}
        return json.loads(self._json.read_text())["cases"]["idle"]


def outcomes(options, folder):
    aside, beside = None, [name for name in options.cases if name in BESIDE_IDLE]
    with Lab() as lab, Ansible(folder / "work") as ansible:
        bench = Bench(lab, ansible, options)
        for name in options.cases:
            if name in beside and "idle" in options.cases and not aside:
                aside = IdleAside(options, folder)
            if name != "idle" or not aside:
                yield name, measure(name, bench)
    if aside:
        outcome = aside.finish()
        outcome["method"] += f" It ran in a lab of its own, beside: {', '.join(beside)}."
        yield "idle", outcome


def show(name, outcome):
    print(f"\n## {name} ({outcome['seconds']:.0f} s)\n\n{outcome['method']}\n\n{report.table(outcome['rows'])}")
    for problem in problems(outcome):
        print(f"\nFAILED: {problem}")
    sys.stdout.flush()


def problems(outcome):
    return [*(each for row in outcome["rows"] for each in row["wrong"]), *filter(None, [outcome.get("error")])]


def main():
    options = parse()
    if not options.inside:
        install.everything()  # There is no network inside.
        python = [sys.executable, "-m"]
        os.execv(sys.executable, [*python, "tests.lab.enter", *python, __package__, "--inside", *sys.argv[1:]])
    results = {"setting": report.setting(), "quick": options.quick, "cases": {}}
    print("# Benchmark" + (", scaled down: its figures say nothing of the targets" if options.quick else "") + "\n")
    print("\n".join(f"- {name}: {value}" for name, value in results["setting"].items()), flush=True)
    options.json.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="nodegate-bench-") as folder:
        for name, outcome in outcomes(options, Path(folder)):
            results["cases"][name] = outcome
            options.json.write_text(json.dumps(results, indent=1) + "\n")
            show(name, outcome)
    print(f"\nAll figures: {options.json}")
    return 1 if any(map(problems, results["cases"].values())) else 0


if __name__ == "__main__":
    sys.exit(main())
