# SPDX-License-Identifier: GPL-3.0-or-later
"""A node's journals and its host's output, read unit by unit."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from .._model.clue import Clue, Weight, best_first
from .._model.known_failure import KnownFailure, Where
from .._model.shorten import both_ends
from . import systemd
from .error_lines import last_words
from .lines import LONGEST_LINE, read_line
from .noise import is_filler, is_routine
from .reading import as_clue, clue_of, found_in, indirect, known_clues, read_log, repeats
from .starts import LatestStart, latest_start, since_last_progress
from .templates import template, templates_of
from .ties import without_other_pods

KUBELET = "kubelet"
RUNTIMES = ("crio", "containerd")
DOWN = ("inactive", "failed", "activating", "deactivating", "unknown")
# The units that prepare an OpenShift host for its kubelet.
SET_UP_UNITS = (
    "machine-config-daemon-pull",
    "machine-config-daemon-firstboot",
    "nodeip-configuration",
    "ovs-configuration",
)
# Daemons that run on and do not fail, each with the sign of its trouble in a client's error.
DAEMONS_BEHIND = {
    "rpm-ostreed": re.compile(r"rpm-ostree"),
    "systemd-resolved": re.compile(r"\blookup \S+(?: on 127\.0\.0\.53:53)?: |Could not resolve host"),
}
_NO_ENTRIES = re.compile(r"(?:(?:-- .* --|No journal files were .*)\s*)*")
_REGISTERS_AS = re.compile(r'(?:Attempting to register node(?: |" node=")|node \\?"(?=\S+" not found))([\w.-]+)')
# Texts that are about the whole host, each with its name in a sentence.
_OF_THE_KERNEL = {"selinux-denials": "SELinux", "audit.journal": "SELinux", "kernel.journal": "the kernel"}
_OF_THE_WHOLE_HOST = {**_OF_THE_KERNEL, "boot-warnings.journal": "the host"}  # these are of any program
_DENIAL = re.compile(r"avc: +(denied\b.*)")


@dataclass(frozen=True)
class NodeLogs:
    name: str
    entries: Sequence[KnownFailure]
    outputs: Mapping[str, str] = field(default_factory=dict)  # of the host's commands
    journals: Mapping[str, str] = field(default_factory=dict)  # by unit, from the API server or a must-gather
    peers: tuple[str, ...] = ()  # the healthy nodes that the next two are of
    peer_outputs: Mapping[str, str] = field(default_factory=dict)
    peer_journals: Mapping[str, str] = field(default_factory=dict)
    pods: tuple[str, ...] = ()  # how the names of the pods that matter start; lines about other pods are left out

    def said(self, name: str) -> str:
        return self.outputs.get(name, "")

    @property
    def failed_units(self) -> list[str]:
        return systemd.failed_units(self.said("failed-units"))

    @property
    def failed_on_the_peer(self) -> list[str]:
        return systemd.failed_units(self.peer_outputs.get("failed-units", ""))

    @property
    def starting_units(self) -> list[str]:
        return systemd.starting_units(self.said("jobs"))

    def state(self, unit: str) -> str:
        """As systemd calls it, or nothing where the host did not say."""
        if f"{unit}-state" in self.outputs:
            return self.said(f"{unit}-state")
        return "failed" if unit in self.failed_units else "activating" if unit in self.starting_units else ""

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
        """What the unit says of its latest start, the best first."""
        start = self.latest_start(unit)
        has_ended = start.has_failed or self.state(unit) in DOWN
        found = self._read(unit, start.log, has_ended)
        # The catalogue knows some of systemd's closing lines, which say no more than the unit's state.
        is_silent = all(is_filler(read_line(clue.logged)) for clue in found)
        if is_silent and (start.has_failed or (has_ended and unit != KUBELET)):
            found = [as_clue(each) for each in last_words(start.log)] or found
        return self._from(unit, found)

    def recent_clues(self, unit: str) -> list[Clue]:
        """For a node that has joined. A line that the catalogue lacks counts only since the node's last progress."""
        recent = self._read(unit, since_last_progress(self.latest_start(unit).log), has_ended=False)
        known = [clue for clue in self.clues(unit) if clue.known]
        return best_first([*known, *self._from(unit, [clue for clue in recent if not clue.known])])

    def of_the_daemon_behind(self, error: Clue) -> list[Clue]:
        """A client's error may only pass on that its daemon has failed. The daemon's own says why."""
        daemons = (unit for unit, sign in DAEMONS_BEHIND.items() if sign.search(error.text))
        found = (clue for unit in daemons for clue in self.clues(unit) if clue.weight <= Weight.ERROR_LINE)
        return indirect(best_first(clue for clue in found if not repeats(clue, error))[:1])

    def known_of_the_host(self) -> list[Clue]:
        """What the catalogue finds in the logs of the kernel, and of what sets up the host and its network."""
        texts = [
            *((origin, file, self.said(file), Where.KERNEL) for file, origin in _OF_THE_KERNEL.items()),
            ("the kernel", "", self.journals.get("kernel", ""), Where.KERNEL),
            ("NetworkManager", "NetworkManager.journal", self.latest_start("NetworkManager").log, Where.UNIT),
            ("cloud-init", "cloud-init", self.said("cloud-init"), Where.COMMAND),
        ]
        found: list[Clue] = []
        for origin, file, text, where in texts:
            clues = known_clues(text, where, self.entries, False, self.peer_outputs.get(file, ""), self._names)
            found += found_in(clues, origin, file)
        return best_first(found)

    def complaints_of_the_host(self) -> list[Clue]:
        """Each denial, and each line of failure from the kernel or among the boot's warnings, the latest first."""
        found: list[Clue] = []
        for file, origin in _OF_THE_WHOLE_HOST.items():
            harmless = templates_of(self.peer_outputs.get(file, ""), self._names)
            for raw in reversed(self.said(file).split("\n")):
                if (clue := _complaint(raw)) and template(read_line(raw).text, self._names) not in harmless:
                    line = both_ends(raw, LONGEST_LINE)
                    found.append(replace(clue, logged=line, around=line, origin=origin, file=file))
        return found

    def kubelets_name(self) -> str:
        """The name under which it tries to register, where its journal says."""
        return next(reversed(_REGISTERS_AS.findall(self.latest_start(KUBELET).log)), "")

    @property
    def runtime(self) -> str:
        """The one that runs, else the one that tried to, else the one that the journals speak of."""
        for states in (("active",), ("failed", "activating")):
            if len(found := [unit for unit in RUNTIMES if self.state(unit) in states]) == 1:
                return found[0]
        spoken = self.journal("crio")[-2000:] + self.journal(KUBELET)[-2000:]
        return "containerd" if "containerd" in self.journals or "containerd" in spoken else "crio"

    def _read(self, unit: str, log: str, has_ended: bool) -> list[Clue]:
        where = Where.KUBELET if unit == KUBELET else Where.RUNTIME if unit in RUNTIMES else Where.UNIT
        if where is not Where.UNIT:
            log = without_other_pods(log, self.pods, self.name)
        peer = self.peer_outputs.get(journal_file(unit)) or self.peer_journals.get(unit, "")
        return read_log(log, where, self.entries, has_ended, peer, self._names)

    @property
    def _names(self) -> tuple[str, ...]:
        return self.name, *self.peers

    def _from(self, unit: str, clues: list[Clue]) -> list[Clue]:
        file = journal_file(unit) if journal_file(unit) in self.outputs else ""
        return found_in(clues, "the kubelet" if unit == KUBELET else unit, file)


def journal_file(unit: str) -> str:
    """Among the host's files. The two runtimes share one."""
    return "crio.journal" if unit in RUNTIMES else f"{unit}.journal"


def _complaint(raw: str) -> Clue | None:
    line = read_line(raw)
    if denial := _DENIAL.search(line.text):
        return None if "permissive=1" in raw else clue_of(denial[1], Weight.ERROR_LINE)
    if line.speaks_of_failure and not is_filler(line) and not is_routine(line):
        return clue_of(line.text, Weight.WARNING_LINE)
    return None
