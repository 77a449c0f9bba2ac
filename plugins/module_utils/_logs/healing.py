# SPDX-License-Identifier: GPL-3.0-or-later
"""Whether an error in the log of a program that still runs is over."""

from __future__ import annotations

import re
from functools import cached_property

from .._model.objects import parse_time
from .lines import last_time_in, seconds_between, time_of

# The slowest retry on a node is the kubelet's five minutes between two pulls or two restarts.
QUIET_SECONDS = 600.0
_NO_CONNECTION = re.compile(r"dial tcp|no such host|x509: |proxyconnect|i/o timeout|TLS handshake|Client\.Timeout|EOF")
_TO_THE_API = re.compile(r"https://[^\s/]+/(?:apis?/|healthz|version)")
_API_ANSWERED = ("is forbidden: ", ": Unauthorized", "Successfully registered node", "was previously registered")
_KUBELETS_STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+(?:Z|[+-]\d\d:\d\d)(?= )")


def written_since(log: str, moment: float) -> str:
    """The part of a container's log from then on, by the stamp that the kubelet puts before each line."""
    lines = log.split("\n")
    for number in reversed(range(len(lines))):
        stamp = _KUBELETS_STAMP.match(lines[number])
        if stamp and (parse_time(stamp[0]) or moment) < moment:
            return "\n".join(lines[number + 1 :])
    return log


class Healing:
    def __init__(self, log: str) -> None:
        self._log = log

    @cached_property
    def lines(self) -> list[str]:
        return self._log.split("\n")

    def has_stopped(self, number: int) -> bool:
        """The program has gone on logging for long since that line, on which the error was last seen."""
        return (seconds_between(time_of(self.lines[number]), self._end) or 0.0) > QUIET_SECONDS

    def was_answered(self, number: int) -> bool:
        """The API server could not be reached, and has since replied, if only with a refusal."""
        line = self.lines[number]
        return bool(_NO_CONNECTION.search(line) and _TO_THE_API.search(line)) and self._last_answer > number

    @cached_property
    def _end(self) -> float | None:
        return last_time_in(self._log)

    @cached_property
    def _last_answer(self) -> int:
        position = max(self._log.rfind(words) for words in _API_ANSWERED)
        return self._log.count("\n", 0, position) if position >= 0 else -1
