# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads what `systemctl` prints. A service goes by its name without ".service", as on a command line."""

from __future__ import annotations

import re
from typing import NamedTuple

_UNIT = r"[\w@:.\\-]+\.(?:service|mount|socket)"
_HEADING = re.compile(rf"^(?:\S )?({_UNIT})(?: - .*)?$", re.M)
_PROCESS = re.compile(r"^ *Process: (\d+) (Exec(?:Condition|Start\w*|Mount))=(.*) \((code=.*)\)$", re.M)
_UNMET = re.compile(r"\b(?:Condition|Assert)\w+=.* was not met")
_IN_ITS_GROUP = re.compile(r"^[ |\u2502]*(?:[|`]-|[\u251c\u2514]\u2500) *(\d+) (.+)$", re.M)


class StartStep(NamedTuple):
    """Where a unit's start has failed or hangs."""

    said: str
    command: str = ""
    process_id: str = ""
    is_its_program: bool = False  # and not a check or a preparation


def failed_units(listing: str) -> list[str]:
    return _short(re.findall(rf"^\W*?({_UNIT}) .*\bfailed\b", listing, re.M))


def starting_units(jobs: str) -> list[str]:
    """Those that `list-jobs` shows as running, and so as holding up the ones that wait."""
    return _short(re.findall(rf"({_UNIT}) +start +running", jobs))


def listed_units(dependencies: str) -> list[str]:
    return _short(re.findall(rf"({_UNIT})$", dependencies, re.M))


def unusual_result(journal: str) -> str:
    results = re.findall(r"Failed with result '([\w-]+)'", journal[-4000:])
    return results[-1] if results and results[-1] != "exit-code" else ""


def stuck_step(statuses: str, unit: str) -> StartStep | None:
    """From the output of `status`, which may be about several units."""
    _, *parts = _HEADING.split(statuses)
    status = dict(zip(_short(parts[::2]), parts[1::2])).get(unit, "")
    # A step may be allowed to fail, so only the latest counts.
    processes = sorted(_PROCESS.findall(status), key=lambda each: int(each[0]))
    running = _IN_ITS_GROUP.findall(status) if re.search(r"Active: activating \((?:start|condition)", status) else []
    if running:
        process_id, command = max(running, key=lambda each: int(each[0]))
        return StartStep(f"it is running {command}", command, process_id, is_its_program=True)
    if processes and "status=0/" not in processes[-1][3]:
        process_id, step, command, ending = processes[-1]
        return StartStep(f"{step}={command} ({ending})", command, process_id, step in ("ExecStart", "ExecMount"))
    unmet = _UNMET.search(status)
    return StartStep(unmet[0]) if unmet else None


def _short(units: list[str]) -> list[str]:
    return [unit.removesuffix(".service") for unit in units]
