"""Joins that grow slower: steps in a series, and what budget_info says of them."""

import json
import random
import re
from pathlib import Path

import pytest

from plugins.module_utils._budgets.joins import ALL_PHASES
from plugins.module_utils._budgets.slowdowns import steps_up
from tests.collection import CHECKOUT
from tests.support.reports import run_module

LONG_TAILS = {
    "lognormal": lambda rng: rng.lognormvariate(0, 0.8),
    "pareto": lambda rng: rng.paretovariate(1.5),
    "one in ten is far slower": lambda rng: (
        rng.lognormvariate(0, 0.2) * (rng.uniform(3, 12) if rng.random() < 0.1 else 1)
    ),
}


def noisy(levels, seed=1):
    rng = random.Random(seed)
    return [level * rng.lognormvariate(0, 0.1) for level in levels]


@pytest.mark.parametrize(
    ("levels", "positions"),
    [
        ([0.5] * 20 + [5] * 10, [20]),
        ([0.5] * 8 + [5] * 8, [8]),
        ([0.5] * 12 + [5] * 4, [12]),
        ([0.5] * 4 + [5] * 12, [4]),
        ([0.5] * 3 + [9] + [0.5] * 7 + [5] * 5, [11]),
        ([0] * 8 + [5] * 8, [8]),
        ([400] * 15 + [700] * 15, [15]),
        ([5] * 10 + [20] * 10 + [80] * 10, [10, 20]),
        ([90] * 10 + [5] * 10 + [20] * 10, [20]),
        ([5] * 8 + [0.5] * 8, []),
        ([5] * 12 + [50] * 15 + [5] * 3, []),
        ([5] * 28 + [50] * 2, []),
        ([0.05] * 15 + [0.5] * 15, []),
        ([5, 50] * 15, []),
        ([5, 5, 50, 50], []),
    ],
)
def test_a_step_up_is_found_where_it_is_and_while_it_stands(levels, positions):
    assert [step.position for step in steps_up(noisy(levels))] == positions


def test_fewer_than_one_steady_history_in_fifty_raises_an_alarm():
    """A history has a series for every phase, and an alarm in any of them counts."""
    rng, alarms, histories = random.Random(0), 0, 0
    for tail in LONG_TAILS.values():
        for runs in [16] * 80 + [30] * 20:
            histories += 1
            alarms += any(steps_up([20 * tail(rng) for _ in range(runs)]) for _ in ALL_PHASES[:-1])
    assert alarms < histories / 50


def write_history(folder, network, version_of):
    """Nightly runs, made from a report of release 1.0. Their folders' names are not in the order of their dates."""
    for day, seconds in enumerate(network, 1):
        report = json.loads((CHECKOUT / "tests/samples/format-1/report.json").read_text())
        node = report["nodes"]["quick"]
        node["milestones"].update(dict.fromkeys(("network", "usable"), node["milestones"]["ready"] + seconds))
        report.update(started_at=f"2026-03-{day:02}T02:00:00Z", nodes={"quick": node}, install_seconds=400 + day % 7)
        report["cluster"]["openshift"] = version_of(day)
        (folder / f"job-{day}").mkdir()
        (folder / f"job-{day}/report.json").write_text(json.dumps(report))


def test_it_says_which_phase_grew_since_when_and_what_changed(tmp_path):
    write_history(tmp_path, [0.5] * 20 + [5] * 10, lambda day: "4.18.1" if day <= 20 else "4.18.<2>")
    result = run_module("budget_info", tmp_path)
    differs = {"openshift": {"before": "4.18.1", "after": "4.18.<2>"}}
    assert result["slowdowns"] == [
        {"phase": "network", "since": "2026-03-21T02:00:00Z", "before": 0.5, "after": 5, "differs": differs}
    ]
    line = "network grew from 0.5s to 5s since 2026-03-21T02:00:00Z; changed then: openshift from 4.18.1 to 4.18.<2>"
    assert (result["table"][-2], result["msg"].endswith(line)) == (line, True)
    assert line in Path(result["report"]["path"], "summary.md").read_text()
    page = Path(result["report"]["path"], "report.html").read_text()
    plots = dict(re.findall(r"<figcaption>([\w ]+)(.*?)</figure>", page))
    assert list(plots) == ["install", "first csr", "registration", "ready", "network", "settling", "total"]
    assert [plots["network"].count(f'fill="{colour}"') for colour in ("#1a5fb4", "#b02521")] == [20, 10]
    assert "4.18.&lt;2&gt;" in page
    assert (result["phases"]["install"]["median"], result["recommendation"]["timeout"]) == (403, 120)


@pytest.mark.parametrize(
    ("version_of", "change"),
    [
        (lambda day: f"nightly-{day}", {"before": "nightly-8", "after": "nightly-9"}),
        (lambda day: "old" if day <= 9 else "new", {"before": "old", "after": "new"}),
        (lambda day: "old" if day <= 3 else "new", None),
        (lambda day: "ab"[day % 2], None),
    ],
    ids=["every night", "after one slow run", "long before", "two jobs take turns"],
)
def test_only_a_version_that_changed_at_the_step_is_named(tmp_path, version_of, change):
    write_history(tmp_path, noisy([0.5] * 8 + [5] * 8), version_of)
    (slowdown,) = run_module("budget_info", tmp_path)["slowdowns"]
    assert slowdown["differs"].get("openshift") == change
