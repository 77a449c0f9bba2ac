"""Runs the simulation, and shows the simplest story of each kind of broken promise."""

import argparse
import multiprocessing
import sys
from collections import Counter, defaultdict
from functools import partial

from . import holds, proof, reduce, simulate

SIMULATIONS = {"joins": simulate, "proof": proof.simulate, "holds": holds.simulate}


def run(which, seed):
    _, outcomes, breaches = SIMULATIONS[which](seed)
    return seed, outcomes, {breach.kind for breach in breaches}


def tell(which, kind, seeds, runs):
    stories = {seed: reduce(SIMULATIONS[which], seed, kind) for seed in sorted(seeds)[:3]}
    seed, (scenario, breach) = min(stories.items(), key=lambda item: len(item[1][0].story))
    print(f"\n{kind}: {len(seeds)} of {runs} runs. Seed {seed}, reduced:")
    print("\n".join(f"  {line}" for line in [*scenario.story, f"=> {breach.detail}"]))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.support.simulation", description=__doc__)
    parser.add_argument("which", choices=SIMULATIONS)
    parser.add_argument("runs", type=int)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--processes", type=int, help="one for each core by default")
    options = parser.parse_args()
    tally, seeds_of = Counter(), defaultdict(list)
    with multiprocessing.Pool(options.processes) as pool:
        seeds = range(options.first, options.first + options.runs)
        for done, (seed, outcomes, kinds) in enumerate(pool.imap_unordered(partial(run, options.which), seeds, 10), 1):
            tally.update(outcomes)
            for kind in kinds:
                seeds_of[kind].append(seed)
                print(f"seed {seed}: {kind}", file=sys.stderr)
            if done % 100 == 0:
                print(f"{done} runs", file=sys.stderr)
    for kind, seeds in sorted(seeds_of.items()):
        tell(options.which, kind, seeds, options.runs)
    broken = set().union(*seeds_of.values())
    print(f"\n{options.runs - len(broken)} of {options.runs} runs kept every promise. Nodes: {dict(tally)}")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
