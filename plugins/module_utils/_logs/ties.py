# SPDX-License-Identifier: GPL-3.0-or-later
"""Whether a line from elsewhere on a node has to do with what failed: by a name, by a process ID, or by the time.

Any host has errors that harm nothing. So a failing program that gives its own reason is believed, unless a known cause
names it. Only where it gives none is a line of the same time taken for the cause.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache

from .._model.clue import Clue, Weight, best_first
from .._model.join_steps import Step
from . import chain
from .healing import QUIET_SECONDS
from .lines import seconds_between, time_of

SAME_MOMENT = 5.0  # seconds
_PATH = re.compile(r"(?<![\w/:.])(?:/[\w.@-]+){2,}")
_PROCESS_ID = re.compile(r"(?:\bpid[= ]|\bprocess |\w\[)(\d+)\b")
# As the kubelet and CRI-O name a pod.
_BEFORE_A_POD = (" pod=", " pod ", "k8s_")
_POD = re.compile(r'\\*"(?:[\w-]+/)?([a-z0-9.-]+)|(?:[\w-]+?_(?=[a-z0-9.-]+_[a-z0-9-]+_))?([a-z0-9.-]+)_')


@dataclass(frozen=True)
class Failure:
    """A unit, a container or a node that fails."""

    own: Clue | None  # the best of what it says itself
    names: Collection[str] = ()  # its own, and those of its programs
    process_ids: Collection[str] = ()
    began_at: float | None = None  # its latest attempt
    failed_at: float | None = None

    @property
    def gives_its_reason(self) -> bool:
        return self.own is not None and chain.gives_a_reason(self.own)

    def is_named_in(self, clue: Clue) -> bool:
        """By a name or a process ID, or by a file that both speak of."""
        paths = set(_PATH.findall(self.own.text)) if self.own else set()
        return (
            has_word(clue.text, self.names)
            or any(each in self.process_ids for each in _PROCESS_ID.findall(clue.logged))
            or not paths.isdisjoint(_PATH.findall(clue.text))
        )

    def coincides_with(self, moment: float | None) -> bool:
        apart = seconds_between(moment, self.failed_at)
        return apart is not None and abs(apart) <= SAME_MOMENT

    def explained_by(self, others: Iterable[Clue]) -> list[Clue]:
        """Those of the clues from elsewhere that are tied to it and say more than it does, the best first."""
        return best_first(clue for clue in others if self._says_more(clue) and self._is_tied_to(clue))

    def _says_more(self, clue: Clue) -> bool:
        if not self.own:
            return True
        if clue.known:
            return (clue.weight, not clue.is_users) < (self.own.weight, not self.own.is_users)
        return not self.gives_its_reason

    def _is_tied_to(self, clue: Clue) -> bool:
        if clue.is_users:  # a user knows the site
            return True
        if self.own and self.gives_its_reason:
            died_of_it = self.own.weight is Weight.FATAL_LINE
            return not died_of_it and clue.weight is Weight.KNOWN_CAUSE and self.is_named_in(clue)
        if self.is_named_in(clue):
            return True
        if not clue.known:
            return False
        # What waits for the network is not explained by a failure that could stop anything, such as a full disk.
        if self.own and chain.blames_the_network(self.own.text) and clue.known.stops is Step.ANY:
            return chain.concerns_the_network(clue.logged)
        return self.is_of_its_time(clue)

    def is_of_its_time(self, clue: Clue) -> bool:
        since_it_began = seconds_between(self.began_at, time_of(clue.logged))
        return since_it_began is None or since_it_began >= -QUIET_SECONDS


def has_word(text: str, words: Iterable[str]) -> bool:
    """An underscore or a hyphen ends a word, so kubelet_exec_t and calico-node-x7k2p have the names in them."""
    return any(re.search(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", text, re.I) for word in words if word)


@lru_cache(maxsize=16)  # several rules read the same journal, one after the other
def without_other_pods(journal: str, starts: tuple[str, ...], node: str) -> str:
    """Leaves out the lines about pods, unless the pod's name has one of these starts or is of a static pod."""
    static = f"-{node}"
    pods = ((line, _pod_in(line)) for line in journal.split("\n"))
    return "\n".join(line for line, pod in pods if not pod or pod.startswith(starts) or pod.endswith(static))


def _pod_in(line: str) -> str:
    for before in _BEFORE_A_POD:
        if (position := line.find(before)) >= 0 and (found := _POD.match(line, position + len(before))):
            return found[1] or found[2]
    return ""
