"""How a cost grows with its input."""

from .bench import OURS
from .report import row

MOST_GROWTH = 12
NOISE = 0.1  # seconds of CPU, by which two runs of one input differ


def rows(least, small, large):
    """The figures of a run on next to no input, of one on a small input, and of one on ten times that."""
    for figures in (small, large):
        figures["added_cpu_s"] = figures["cpu_s"] - least["cpu_s"]
    large["growth"] = large["added_cpu_s"] / max(small["added_cpu_s"], NOISE)
    verdicts = [figures["verdict"] for figures in (least, small, large)]
    same = len(set(verdicts)) == 1
    targets = {f"at most {MOST_GROWTH} times the added CPU": large["growth"] <= MOST_GROWTH, "the same verdict": same}
    yield row(OURS, least)
    yield row(OURS, small)
    yield row(OURS, large, targets, [] if same else [f"the verdict changes with the size: {verdicts}"])


def verdict(run):
    """`passed`, or the first finding's code."""
    if "ended_by" not in (run.result or {}):
        raise RuntimeError(f"the gate gave no verdict: {run!r}")
    return "passed" if run.rc == 0 else run.result["findings"][0]["code"]
