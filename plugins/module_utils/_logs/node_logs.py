# SPDX-License-Identifier: GPL-3.0-or-later
"""A node's journals and its host's output, read unit by unit."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .._model.known_failure import KnownFailure, Where
from . import chain, host_output
from .reading import Clue, Weight, as_clue, best_first, found_in, known_clues, read_log
from .starts import LatestStart, latest_start
from .telling import last_words
from .templates import templates_of

KUBELET = "kubelet"
RUNTIMES = ("crio", "containerd")
DOWN = ("inactive", "failed", "activating", "deactivating", "unknown")
RESTARTING = "auto-restart"  # a unit that is activating again after a failure
# The units that prepare an OpenShift host for its kubelet.
SET_UP_UNITS = (
    "machine-config-daemon-pull",
    "machine-config-daemon-firstboot",
    "nodeip-configuration",
    "ovs-configuration",
)
_NEEDED_UNITS = (*SET_UP_UNITS, "ovsdb-server", "ovs-vswitchd", "openvswitch", "NetworkManager")
# These fail on healthy hosts too, and nothing of a node depends on them.
_HARMLESS_UNITS = re.compile(r"wait-online|kdump|makecache|rhsm|insights|logrotate|fwupd|motd|^user@|^sshd@|^apt-")
_NO_ENTRIES = re.compile(r"(?:(?:-- .* --|No journal files were .*)\s*)*")
_REGISTERS_AS = re.compile(r'(?:Attempting to register node(?: |" node=")|node \\?"(?=\S+" not found))([\w.-]+)')
_DENIED_TO_THE_NODE = re.compile(r"^.*\bdenied\b.*(?:kube|crio|containerd|runc|crun|conmon|container_t).*$", re.M)


class Obstacle(NamedTuple):
    """A unit that failed or hangs, and what its journal says."""

    unit: str
    state: str
    clues: list[Clue]


@dataclass(frozen=True)
class NodeLogs:
    name: str
    entries: Sequence[KnownFailure]
    outputs: Mapping[str, str] = field(default_factory=dict)  # of the host's commands
    journals: Mapping[str, str] = field(default_factory=dict)  # by unit, from the API server or a must-gather
    peer_journals: Mapping[str, str] = field(default_factory=dict)  # of a healthy node
    only_pod: str = ""  # as namespace/name; the kubelet's lines about other pods are then left out

    def said(self, name: str) -> str:
        return self.outputs.get(name, "")

    def state(self, unit: str) -> str:
        """As systemd calls it, or nothing where the host did not say."""
        if f"{unit}-state" in self.outputs:
            return self.said(f"{unit}-state")
        if unit in self._units(host_output.failed_units(self.said("failed-units"))):
            return "failed"
        return "activating" if unit in self._units(host_output.starting_units(self.said("jobs"))) else ""

    def journal(self, unit: str) -> str:
        """The host's own copy is the newer one."""
        own = self.said(journal_file(unit))
        if unit != KUBELET and own == self.said(journal_file(KUBELET)):
            own = ""
        others = [self.journals.get(each, "") for each in (RUNTIMES if unit in RUNTIMES else (unit,))]
        return next((each for each in (own, *others) if not _NO_ENTRIES.fullmatch(each)), "")

    def latest_start(self, unit: str) -> LatestStart:
        return latest_start(self.journal(unit), self.state(unit) not in DOWN, is_active_at_once=unit == KUBELET)

    def clues(self, unit: str) -> list[Clue]:
        start = self.latest_start(unit)
        place = Where.KUBELET if unit == KUBELET else Where.RUNTIME if unit in RUNTIMES else Where.UNIT
        has_ended = start.has_failed or self.state(unit) in DOWN
        peer = templates_of(self.peer_journals.get(unit, ""))
        found = read_log(self._without_other_pods(start.log), place, self.entries, has_ended, peer, [self.name])
        if not found and (start.has_failed or (has_ended and unit != KUBELET)):
            found = [as_clue(each) for each in last_words(start.log)]
        file = journal_file(unit) if journal_file(unit) in self.outputs else ""
        return found_in(found, "the kubelet" if unit == KUBELET else unit, file)

    def known_of_the_host(self) -> list[Clue]:
        """What the catalogue finds in texts that are mostly about other things, so that no guess is made from them."""
        found: list[Clue] = []
        for origin, file, text, place in (
            ("the kernel", "kernel.journal", self.journal("kernel"), Where.KERNEL),
            ("SELinux", "selinux-denials", self.said("selinux-denials"), Where.KERNEL),
            ("NetworkManager", "NetworkManager.journal", self.latest_start("NetworkManager").log, Where.UNIT),
            ("cloud-init", "cloud-init", self.said("cloud-init"), Where.COMMAND),
        ):
            found += found_in(known_clues(text, place, self.entries, has_ended=False), origin, file)
        return best_first(found)

    def selinux_denials(self) -> list[Clue]:
        """Those that hit a node's programs. They matter beside "permission denied", or where a program says nothing."""
        return [
            Clue(line[line.find("denied") :], Weight.ERROR_LINE, line, "SELinux", file)
            for file in ("selinux-denials", "kernel.journal")
            for line in _DENIED_TO_THE_NODE.findall(self.said(file))[-1:]
            if "permissive=1" not in line
        ]

    def kubelets_name(self) -> str:
        """The name under which it tries to register, where its journal says."""
        return next(reversed(_REGISTERS_AS.findall(self.latest_start(KUBELET).log)), "")

    @property
    def runtime(self) -> str:
        """The one that runs, else the one that tried to, else the one that the journals speak of."""
        for wanted in (("active",), ("failed", "activating")):
            if len(found := [unit for unit in RUNTIMES if self.state(unit) in wanted]) == 1:
                return found[0]
        spoken = self.journal("crio")[-2000:] + self.journal(KUBELET)[-2000:]
        return "containerd" if "containerd" in self.journals or "containerd" in spoken else "crio"

    def obstacle(self, kubelet_waits: bool = False, runtime_is_blamed: bool = False) -> Obstacle | None:
        """The broken unit whose journal explains most. Any unit may be the one if the `kubelet_waits` for another."""
        needed = [self._obstacle(unit) for unit in _NEEDED_UNITS if self._is_broken(unit)]
        state = self.state(self.runtime)
        has_failed = state != "active" and self.latest_start(self.runtime).has_failed
        if has_failed or state in ("failed", "activating") or (runtime_is_blamed and state in DOWN):
            needed.append(self._obstacle(self.runtime))
        # A unit that failed on a dependency is one more link of the chain.
        ends = [each for each in needed if not chain.failed_on_dependency(self.latest_start(each.unit).log)]
        if kubelet_waits and all(chain.gives_only_the_exit(clue.text) for each in ends for clue in each.clues):
            ends += [self._obstacle(unit) for unit in self._other_broken_units()]
        return min(ends or needed, key=lambda each: each.clues[0].weight if each.clues else len(Weight), default=None)

    def _obstacle(self, unit: str) -> Obstacle:
        state = self.state(unit) or "failed"
        if state == "activating" and self.latest_start(unit).has_failed:
            state = RESTARTING
        return Obstacle(unit, state, self.clues(unit))

    def _is_broken(self, unit: str) -> bool:
        return bool(self.state(unit)) or self.latest_start(unit).has_failed

    def _other_broken_units(self) -> list[str]:
        listed = [*host_output.starting_units(self.said("jobs")), *host_output.failed_units(self.said("failed-units"))]
        known = (KUBELET, *RUNTIMES, *_NEEDED_UNITS)
        return [unit for unit in self._units(listed) if unit not in known and not _HARMLESS_UNITS.search(unit)]

    def _without_other_pods(self, log: str) -> str:
        if not self.only_pod:
            return log
        name = self.only_pod.partition("/")[2]
        return "\n".join(line for line in log.split("\n") if ' pod="' not in line or name in line)

    @staticmethod
    def _units(names: list[str]) -> list[str]:
        return [name.removesuffix(".service") for name in names]


def journal_file(unit: str) -> str:
    """Among the host's files. The two runtimes share one."""
    return "crio.journal" if unit in RUNTIMES else f"{unit}.journal"
