# SPDX-License-Identifier: GPL-3.0-or-later
"""Why a host's kubelet does not run or does not join: the chain from its journal to the unit or route behind it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._diagnosis import log_sources as sources
from .._diagnosis.log_sources import NOT_JOINED, ROOM
from .._diagnosis.logs import finding_of
from .._logs import chain
from .._logs.node_logs import DOWN, KUBELET, RESTARTING, NodeLogs, Obstacle, journal_file
from .._logs.reading import Clue, Weight, best_first, tell
from .._model.finding import Finding, Outlook, Rank, Stage
from .._model.join_steps import Step
from .._model.names import node_name
from .._rules.case import Case
from .._rules.registry import On, cause, refinement
from .clock import clock_is_far_off
from .reach import kubelets_proxy

# A kubelet that was never set up is itself a symptom, of a wrong clock or of no way to the API server.
AFTER_THE_HOSTS_OWN_TROUBLE = Rank(Stage.HOST, 5)
_ITS_KUBELET = "; its kubelet "
_NEED_THE_HOSTS_UNITS = (*NOT_JOINED, "node-not-ready", "cni-not-configured", "pod-crash-looping", "pod-not-ready")


@cause(
    "kubelet-not-running",
    Rank(Stage.HOST, 1),
    On.EVIDENCE,
    means="Host: the kubelet's unit is not active. The message quotes its journal, or that of the unit it waits for.",
    advice="Read `hosts/NAME/kubelet.journal` in the bundle.",
)
def kubelet_not_running(case: Case) -> Iterator[Finding]:
    logs = sources.node_logs(case, sources.all_entries(case))
    state = logs.state(KUBELET)
    if state not in DOWN:
        return
    clues = logs.clues(KUBELET)
    own = clues[0].text if clues and clues[0].weight < Weight.WARNING_LINE else ""
    is_not_set_up = not own or chain.lacks_its_files(own)
    waits = is_not_set_up or chain.failed_on_dependency(logs.latest_start(KUBELET).log)
    obstacle = None
    if waits or chain.blames_the_runtime(own):
        obstacle = logs.obstacle(kubelet_waits=waits, runtime_is_blamed=chain.blames_the_runtime(own))
    lead, unit = f"the kubelet's unit is {state}", KUBELET
    if obstacle:
        lead, unit, clues = f"{lead}, as {_described(obstacle)}", obstacle.unit, obstacle.clues
        if not clues and chain.blames_the_runtime(own):
            clues = logs.clues(KUBELET)
    clues = _with_what_the_host_adds(logs, clues)
    finding = _about_unit(case, lead, unit, clues, state)
    if (
        (clues and clues[0].weight is Weight.KNOWN_CAUSE and not chain.lacks_its_files(clues[0].text))
        or (obstacle and obstacle.state != "activating")
        or not is_not_set_up
    ):
        yield finding
    else:  # every host goes through this while it is being set up
        is_suspect = state == "failed" or bool(obstacle and clues and clues[0].weight <= Weight.ERROR_LINE)
        yield replace(finding, rank=AFTER_THE_HOSTS_OWN_TROUBLE, outlook=None if is_suspect else Outlook.NORMAL)
    yield from _users_own(case, clues)


@cause(
    "host-unit-failed",
    Rank(Stage.HOST),
    On.EVIDENCE,
    means="Host: the kubelet runs, and the container runtime or a unit that sets the node up has failed.",
    advice="Read that unit's journal under `hosts/NAME/` in the bundle.",
)
def host_unit_failed(case: Case) -> Iterator[Finding]:
    symptom, logs = sources.symptom(case), sources.node_logs(case, sources.all_entries(case))
    if not symptom or symptom.code not in _NEED_THE_HOSTS_UNITS or logs.state(KUBELET) in DOWN:
        return
    said = [symptom.message, *(clue.text for clue in logs.clues(KUBELET))]
    obstacle = logs.obstacle(runtime_is_blamed=any(map(chain.blames_the_runtime, said)))
    if obstacle and (obstacle.clues or obstacle.state != "activating"):
        clues = _with_what_the_host_adds(logs, obstacle.clues)
        yield _about_unit(case, _described(obstacle), obstacle.unit, clues, obstacle.state)
        yield from _users_own(case, clues)


@cause(
    "kubelet-logs-error",
    Rank(Stage.JOINING),
    On.EVIDENCE,
    means="The kubelet has not joined, and logs an error that healthy ones do not, and that is no known failure.",
    advice="Read the lines around it in the kubelet's journal, which is in the bundle.",
)
def kubelet_logs_error(case: Case) -> Iterator[Finding]:
    """A known failure goes by its own code."""
    symptom = sources.symptom(case)
    if not symptom or symptom.code not in NOT_JOINED:
        return
    logs = sources.node_logs(case, sources.entries_behind(case, symptom))
    if logs.state(KUBELET) in DOWN:
        return
    clues = _why_it_has_not_joined(logs)
    if not clues or (clues[0].weight is not Weight.KNOWN_CAUSE and chain.asks_this_host(clues[0].text)):
        # A static pod may be the kubelet's way to the API server.
        entries = sources.entries_behind(case, symptom, Step.IMAGES, Step.PODS)
        clues = _why_it_has_not_joined(replace(logs, entries=entries))
    if not clues:
        return
    best = clues[0]
    route = _route_note(logs, best)
    if best.weight is Weight.KNOWN_CAUSE or route:
        is_the_clocks = chain.doubts_the_time(best.text) and clock_is_far_off(case)
        rank = AFTER_THE_HOSTS_OWN_TROUBLE if is_the_clocks else Rank(Stage.HOST, 1)
    else:
        rank = AFTER_THE_HOSTS_OWN_TROUBLE
    finding = finding_of(clues, rank, symptom, route)
    yield replace(finding, object=f"host/{case.name}")


def _why_it_has_not_joined(logs: NodeLogs) -> list[Clue]:
    known = [clue for clue in logs.clues(logs.runtime) if clue.entry]
    found = best_first([*logs.clues(KUBELET), *known, *logs.known_of_the_host()])
    return [clue for clue in found if clue.weight <= Weight.WARNING_LINE]


@refinement()
def with_what_its_kubelet_does(case: Case, finding: Finding) -> Finding:
    """For a kubelet that runs and logs no error that healthy ones do not."""
    if finding.code not in ("csr-never-filed", "node-not-registered") or _ITS_KUBELET in finding.message:
        return finding
    logs = sources.node_logs(case, sources.entries_behind(case, finding))
    if logs.state(KUBELET) != "active" or _why_it_has_not_joined(logs):
        return finding
    name = node_name(logs.kubelets_name() or logs.said("hostname"))
    remarks = [clue for clue in logs.clues(KUBELET) if clue.weight is Weight.REMARK]
    if name not in ("", case.name):
        said = f"goes by the name {name}"
    elif remarks:
        said = f"logs: {tell(remarks, ROOM // 2)}"
    elif finding.code == "csr-never-filed" and "system:anonymous" in logs.latest_start(KUBELET).log:
        said = "reaches the API server only as system:anonymous, so it may lack its bootstrap credentials"
    else:
        return finding
    return replace(finding, message=f"{finding.message}{_ITS_KUBELET}{said}")


def _route_note(logs: NodeLogs, clue: Clue) -> str:
    url = chain.asked_in_vain(clue.text)
    proxy = kubelets_proxy(logs.said("kubelet-proxy"), url) if url else ""
    return f"; the kubelet sends this through the proxy {proxy}, as its NO_PROXY lacks that host" if proxy else ""


def _with_what_the_host_adds(logs: NodeLogs, clues: list[Clue]) -> list[Clue]:
    """The kernel knows why a program was denied or killed."""
    denied = any("permission denied" in clue.text.lower() for clue in clues[:1])
    known = logs.known_of_the_host()
    causes = [clue for clue in known if clue.entry and clue.entry.stops in (Step.START, Step.ANY)]
    if clues and clues[0].weight <= Weight.FATAL_LINE and not denied and not chain.lacks_its_files(clues[0].text):
        causes = []  # it has given its own reason
    return best_first([*clues[:1], *(logs.selinux_denials() if denied else ()), *clues[1:], *causes])


def _described(obstacle: Obstacle) -> str:
    states = {"failed": "has failed", "activating": "has not finished starting", RESTARTING: "keeps failing"}
    return f"{obstacle.unit} {states.get(obstacle.state, f'is {obstacle.state}')}"


def _about_unit(case: Case, lead: str, unit: str, clues: list[Clue], state: str) -> Finding:
    commands = f"On the host: systemctl status {unit}; journalctl -u {unit} -n 100"
    finding = Finding(lead, commands, f"host/{case.name}", state, files=(journal_file(unit),))
    if not clues:
        return finding
    best = clues[0]
    return replace(
        finding,
        message=f"{lead}: {tell(clues, ROOM - len(lead))}",
        hint=f"{best.entry.advice.rstrip('.')}. {commands}" if best.entry else commands,
        evidence=best.around,
        outlook=sources.outlook_of(best, finding),
        files=tuple(dict.fromkeys([best.file, journal_file(unit)])),
    )


def _users_own(case: Case, clues: list[Clue]) -> Iterator[Finding]:
    """So that the user's own code is among the findings."""
    if clues and clues[0].entry and clues[0].entry.is_users:
        yield replace(finding_of(clues, Rank(Stage.ROOT), Finding("")), object=f"host/{case.name}")
