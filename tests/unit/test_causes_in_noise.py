"""The right cause stays first among 5,000 healthy lines, and beside the line of an unrelated failure.

NODEGATE_FIELD_CASES names a folder of further cases, and NODEGATE_MUST_GATHERS gives real journals to mix in.
"""

import os
import random
from pathlib import Path

import pytest

from plugins.module_utils._diagnosis import log_sources
from plugins.module_utils._model.evidence import CommandOutput
from tests.support import healthy_journals as healthy
from tests.support.failed_joins import FAILED_JOINS, PREFIX
from tests.support.field_cases import NODE, PEER, first_line, gate, is_right, read_case, shown_by_host, staged

REAL = Path(os.environ.get("NODEGATE_MUST_GATHERS") or "absent") / "must-gather-ovn.tar.xz"
FIELD = {each.stem: read_case(each) for each in Path(os.environ.get("NODEGATE_FIELD_CASES") or "absent").glob("*.json")}
FIELD = {name: case for name, case in sorted(FIELD.items()) if case["stage"] != "healthy"}
# One for each way in which the chain is followed. With real data, all cases are tried.
OURS = (
    "an unknown error",
    "no DNS",
    "a runtime that failed",
    "a mirror that wants a login",
    "a unit that failed in the moment of a crash",
    "a crash with its own reason beside a denial",
    "a runtime that lost its CNI folder",
    "a taint, beside trouble that is not its cause",
)
CASES = {**FAILED_JOINS, **FIELD} if FIELD else {name: FAILED_JOINS[name] for name in OURS}
LINES = 5000
LONG_AGO = "2023-12-31T09:00:00+0000 w1"
# Each is what decides some other failure. The catalogue knows them all.
UNRELATED = (
    "write /srv/stray/a: no space left on device",
    "exec /srv/stray/run: exec format error",
    'pull stray: Get "https://stray.test/v2/": x509: certificate signed by unknown authority',
    "stray: dial tcp: lookup stray.test on [::1]:53: connection refused",
)


def beside(commands, line, like):
    """Puts the line in a failed unit's journal, among the boot's warnings, and in the kubelet's of a user's pod."""
    added = {
        "failed-units": "* stray.service loaded failed failed Stray",
        "stray.journal": f"{LONG_AGO} stray[77]: Error: {line}",
        "boot-warnings.journal": f"{LONG_AGO} stray[77]: Error: {line}",
    }
    if commands["kubelet-dependencies"].output == "" and commands["kubelet-state"].output == "inactive":
        added["kubelet-dependencies"] = "\n".join(
            each.split()[1] for each in commands["failed-units"].output.splitlines()
        )
    about_a_pod = [f'{like[:24]} w1 kubelet[9]: E0101 10:00:00.1 9 a.go:1] err="{line}" pod="shop/stray-x"']
    return about_a_pod, {
        name: CommandOutput(0, f"{commands[name].output}\n{text}" if name in commands else text)
        for name, text in added.items()
    }


@pytest.mark.parametrize("name", CASES)
def test_the_right_cause_stays_first(name, tmp_path):
    case, chance = CASES[name], random.Random(name)
    world, shown = staged(case), shown_by_host(case, tmp_path)
    own = case.get("kubelet_journal", [])
    like = own[-1] if own else PREFIX
    ours, peers = chance.sample(healthy.of_real_workers(REAL), 2) if REAL.is_file() else [healthy.made_up(LINES)] * 2
    about_a_pod, commands = beside(shown.commands, chance.choice(UNRELATED), like)
    # A kubelet that never ran has logged nothing.
    if case.get("units", {}).get("kubelet") != "inactive" and not (own and all(" systemd[" in each for each in own)):
        journal = "\n".join(healthy.mixed([*own, *about_a_pod], ours[-LINES:], like, NODE, chance.randrange(50)))
        commands["kubelet.journal"] = CommandOutput(0, journal)
    if REAL.is_file():  # the made-up lines need no peer
        world.journals[PEER]["kubelet"] = "\n".join(healthy.mixed([], peers, like, PEER, 0))
    result = gate(case, tmp_path, world, shown._replace(commands={**shown.commands, **commands}))
    line = first_line(result)
    said = line.partition("; failed on the host: ")[0]
    assert is_right(case, said) or is_right(case, line), line
    assert line.startswith(f"{NODE}: {case.get('code', '')}") and "stray" not in said and "shop" not in said, line


def test_without_the_catalogue_four_in_five_first_lines_still_quote_the_cause(tmp_path, monkeypatch):
    if not FIELD:
        pytest.skip("NODEGATE_FIELD_CASES names no folder with cases from the field")
    monkeypatch.setattr(log_sources, "BUILT_IN", ())
    lines = {name: first_line(gate(case, tmp_path / name)) for name, case in FIELD.items()}
    wrong = {name: line for name, line in lines.items() if not is_right(FIELD[name], line)}
    assert len(wrong) <= len(FIELD) / 5, wrong
