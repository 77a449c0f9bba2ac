# SPDX-License-Identifier: GPL-3.0-or-later
"""Walks from the kubelet to the unit that it waits for, and on to the step at which that unit fails."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass

from .._model.clue import Clue, Weight, best_weight
from . import chain, systemd
from .lines import first_time_in, last_time_in, processes_in, time_of
from .node_logs import DOWN, KUBELET, RUNTIMES, SET_UP_UNITS, NodeLogs
from .reading import clue_of, indirect, repeats, worth_quoting
from .ties import Failure, has_word

RESTARTING = "auto-restart"  # a unit that is activating again after a failure
_NEEDED_UNITS = (*SET_UP_UNITS, "ovsdb-server", "ovs-vswitchd", "openvswitch", "NetworkManager")
# These fail on healthy hosts too, and nothing of a node depends on them.
_HARMLESS_UNITS = re.compile(r"wait-online|kdump|makecache|rhsm|insights|logrotate|fwupd|motd|^user@|^sshd@|^apt-")
# Programs and SELinux types by which the kernel knows a unit.
_OTHER_NAMES = {
    KUBELET: ("hyperkube", "kubenswrapper", "kubensenter"),
    **dict.fromkeys(RUNTIMES, ("runc", "crun", "conmon", "container_runtime")),
}
_WORDS_OF_A_SET_UP = ("kubelet", "kubeadm", "nodeadm", "nodeup", "bootstrap", "cloud-final", "provision", "setup")
_TOO_COMMON_NAMES = ("systemd", "bash", "sh", "sleep", "kernel", "audit")


@dataclass(frozen=True)
class Unit:
    """What systemd and its journal say of a unit's latest start."""

    name: str
    state: str
    result: str  # systemd's word for a failure other than an exit code, such as timeout
    own: list[Clue]  # from its journal, the best first
    step: systemd.StartStep | None
    failure: Failure

    @property
    def weight(self) -> Weight:
        return best_weight(self.own)

    @property
    def is_silent(self) -> bool:
        return all(chain.gives_only_the_exit(clue.text) for clue in self.own)

    def is_named_in(self, text: str) -> bool:
        """A daemon's client goes by its name without the last d, and a mount by its path."""
        stem = self.name.partition("@")[0].removeprefix("systemd-")
        if stem.endswith(".mount"):
            return has_word(text, ["/" + stem.removesuffix(".mount").replace("-", "/")])
        return has_word(text, [stem, stem.removesuffix("d")])


def read_unit(logs: NodeLogs, name: str) -> Unit:
    start, own, state = logs.latest_start(name), logs.clues(name), logs.state(name) or "failed"
    if state == "activating" and start.has_failed:
        state = RESTARTING
    step = systemd.stuck_step(f"{logs.said('units')}\n{logs.said('broken-units')}", name)
    programs, process_ids = processes_in(start.log)
    if step:
        programs |= {posixpath.basename(word) for word in step.command.split() if word.startswith("/")}
        process_ids.add(step.process_id)
    names = {name, *_OTHER_NAMES.get(name, ()), *programs}.difference(_TOO_COMMON_NAMES)
    failure = Failure(own[0] if own else None, names, process_ids, first_time_in(start.log), last_time_in(start.log))
    return Unit(name, state, systemd.unusual_result(start.log), own, step, failure)


def why_it_fails(logs: NodeLogs, unit: Unit) -> tuple[Clue, ...]:
    """The step that fails, the unit's own words, and what the rest of the host has to add."""
    own = [] if unit.step and unit.is_silent else unit.own
    shows_step = unit.step and (not own or not (unit.step.is_its_program or unit.failure.gives_its_reason))
    step = [clue_of(unit.step.said, Weight.FAINT_LINE)] if unit.step and shows_step else []
    known = [clue for clue in logs.known_of_the_host() if clue.known and clue.known.stops in chain.STEPS_OF_A_UNIT]
    complaints = [clue for clue in logs.complaints_of_the_host() if not _is_its_own_line(unit, clue)]
    tied = unit.failure.explained_by([*known, *complaints])
    tied = [clue for each in own[:1] for clue in logs.of_the_daemon_behind(each)] or tied
    if not tied and not unit.failure.gives_its_reason:
        denials = (clue for clue in complaints if clue.weight is Weight.ERROR_LINE)
        tied = [clue for clue in denials if unit.failure.coincides_with(time_of(clue.logged))]
    return (*step, *own[:1], *indirect(tied[:1])) if tied else (*step, *worth_quoting(own))


def broken_needed_units(logs: NodeLogs, runtime_is_blamed: bool) -> list[Unit]:
    """Of the runtime and the units that set a node up. One that failed on a dependency is only a link of the chain."""
    names = [unit for unit in _NEEDED_UNITS if logs.state(unit) or logs.latest_start(unit).has_failed]
    state = logs.state(logs.runtime)
    has_failed = state != "active" and logs.latest_start(logs.runtime).has_failed
    if has_failed or state in ("failed", "activating") or (runtime_is_blamed and state in DOWN):
        names.append(logs.runtime)
    ends = [unit for unit in names if not chain.failed_on_dependency(logs.latest_start(unit).log)]
    return sorted((read_unit(logs, unit) for unit in ends), key=lambda unit: unit.weight)


def other_failed_units(logs: NodeLogs) -> list[Unit]:
    return [read_unit(logs, unit) for unit in _others(logs, logs.failed_units)]


def what_the_kubelet_waits_for(logs: NodeLogs, kubelet: Unit) -> Unit | None:
    """For a kubelet that was never run, or that lacks the files which another unit writes."""
    holding, needed = units_that_hold_up_the_kubelet(logs), broken_needed_units(logs, runtime_is_blamed=False)
    others = [read_unit(logs, unit) for unit in _others(logs, holding or logs.failed_units)]
    if needed:  # only what failed with one of these can say more than they do
        moments = [unit.failure for unit in (kubelet, *needed)]
        others = [
            unit
            for unit in others
            if unit.state != "failed" or any(each.coincides_with(unit.failure.failed_at) for each in moments)
        ]
    elif not holding and logs.latest_start(KUBELET).has_failed:  # it has run, so only its files are missing
        others = [unit for unit in others if has_word(f"{unit.name} {logs.journal(unit.name)}", _WORDS_OF_A_SET_UP)]

    def likelihood(unit: Unit) -> tuple[bool, bool, bool, bool, Weight]:
        holds_with_an_error = unit.name in holding and unit.weight <= Weight.ERROR_LINE
        failed_with_it = kubelet.failure.coincides_with(unit.failure.failed_at)
        return unit.is_silent, not is_needed(unit.name), not holds_with_an_error, not failed_with_it, unit.weight

    return min([*needed, *others], key=likelihood, default=None)


def units_that_hold_up_the_kubelet(logs: NodeLogs) -> list[str]:
    """By systemd's account: the failed ones that it depends on, or else those that are still starting."""
    if not chain.failed_on_dependency(logs.latest_start(KUBELET).log):
        return [unit for unit in logs.starting_units if unit != KUBELET and not _HARMLESS_UNITS.search(unit)]
    dependencies = systemd.listed_units(logs.said("kubelet-dependencies"))
    return [unit for unit in logs.failed_units if unit in dependencies or not dependencies]


def is_needed(unit: str) -> bool:
    return unit in (*RUNTIMES, *_NEEDED_UNITS)


def _others(logs: NodeLogs, units: list[str]) -> list[str]:
    left_out = (KUBELET, *RUNTIMES, *_NEEDED_UNITS, *logs.failed_on_the_peer)
    return [unit for unit in units if unit not in left_out and not _HARMLESS_UNITS.search(unit)]


def _is_its_own_line(unit: Unit, clue: Clue) -> bool:
    """The boot's warnings hold those of every unit."""
    return any(repeats(clue, each) for each in unit.own)
