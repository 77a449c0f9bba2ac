# SPDX-License-Identifier: GPL-3.0-or-later
"""Cuts a unit's journal to its latest start, since what an earlier start said may have been mended."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .lines import Level
from .templates import kinds_of_line

_SYSTEMD = " systemd[1]: "
_BOOT = re.compile(r"\n-- (?:Boot|Reboot) ")
# The first boot's unit ends by a signal on every healthy host, when it reboots it.
_FAILED = re.compile(
    r"Failed with result (?!'signal')|Failed to start |entered failed state|code=(?:exited, status=[1-9]|dumped)"
    r"|\. Refusing\.$"
)
_ENDED = re.compile(r"^Stopped |Failed with result|: Succeeded\.|Deactivated successfully|Dependency failed")
_KUBELET_IS_UP = re.compile(r'\] "?(?:Started kubelet|Attempting to register node|Successfully registered node)')
_PROGRESS = ("Successfully registered node", "was previously registered", 'event="NodeReady"', "just became ready")


@dataclass
class _Start:
    position: int
    has_ended: bool = False
    has_failed: bool = False


@dataclass(frozen=True)
class LatestStart:
    log: str
    has_failed: bool


def latest_start(journal: str, is_active: bool, is_active_at_once: bool = False) -> LatestStart:
    """Of a unit that restarts in a loop, the start that failed and the one that has not got as far yet.

    A unit that `is_active_at_once`, as kubeadm's kubelet is, can be caught active between two failures.
    """
    *earlier, last = _starts(journal)
    log = journal[last.position :]
    follows_failure = bool(earlier) and earlier[-1].has_failed and not last.has_ended
    if follows_failure and (not is_active or (is_active_at_once and _has_said_nothing(log))):
        return LatestStart(journal[earlier[-1].position :], has_failed=True)
    return LatestStart(log, last.has_failed)


def since_last_progress(log: str) -> str:
    """What the kubelet logged before its node registered or became Ready did not stop that."""
    position = max(log.rfind(words) for words in _PROGRESS)
    return log[log.rfind("\n", 0, position) + 1 :] if position >= 0 else log


def _has_said_nothing(log: str) -> bool:
    return not _KUBELET_IS_UP.search(log) and not kinds_of_line(log, Level.ERROR)


def _starts(journal: str) -> list[_Start]:
    starts = [_Start(0)]
    boots = [(found.start() + 1, "Starting ") for found in _BOOT.finditer(journal)]
    for position, said in sorted([*boots, *_systemds_lines(journal)]):
        begins_anew = starts[-1].has_ended and said.startswith(("Started ", "Dependency failed"))
        if said.startswith("Starting ") or begins_anew:
            starts.append(_Start(position))
        if _FAILED.search(said):
            starts[-1].has_failed = starts[-1].has_ended = True
        elif _ENDED.search(said):
            starts[-1].has_ended = True
    return starts


def _systemds_lines(journal: str) -> Iterator[tuple[int, str]]:
    found = journal.find(_SYSTEMD)
    while found >= 0:
        end = journal.find("\n", found)
        end = len(journal) if end < 0 else end
        yield journal.rfind("\n", 0, found) + 1, journal[found + len(_SYSTEMD) : end]
        found = journal.find(_SYSTEMD, end)
