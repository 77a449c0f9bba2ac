# SPDX-License-Identifier: GPL-3.0-or-later
"""For a finding that gives no reason, the best guess from the rest of the node's logs.

A healthy node logs errors too, so a guess is only quoted. It is no finding, and raises no suspicion.
"""

from __future__ import annotations

import re
from dataclasses import replace

from .._logs.node_logs import KUBELET
from .._logs.reading import Clue, Weight, best_first, found_in, read_log, tell
from .._logs.shorten import shortened
from .._model.finding import Finding
from .._model.known_failure import Where
from .._rules.case import Case
from .._rules.registry import refinement
from . import log_sources as sources
from .log_sources import ROOM
from .logs import clues_elsewhere, own_clues

_WITHOUT_REASON = (
    "cni-not-configured",
    "node-not-ready",
    "node-unstable",
    "node-pressure",
    "node-rebooting",
    "kubelet-unreachable",
    "pod-crash-looping",
    "pod-not-ready",
    "machine-config-pending",
)
# These quote an error, which may say nothing.
_VAGUE = {
    "pod-sandbox-failing": re.compile(
        r"deadline exceeded|name is reserved|timed out|connection refused|no error message|is closing|EOF\W*$"
    ),
    "machine-config-degraded": re.compile(r"(?:exit status \d+|waiting for the condition|Degraded)\W*$"),
}
SAME_ENDING = 40  # characters
_MACHINE_CONFIG_DAEMON = "container machine-config-daemon"


@refinement()
def with_a_guess(case: Case, finding: Finding) -> Finding:
    is_vague = finding.code in _VAGUE and _VAGUE[finding.code].search(finding.message)
    if not (finding.code in _WITHOUT_REASON or is_vague):
        return finding
    if " logs: " in finding.message or not _is_the_symptom(case, finding):
        return finding
    weakest = Weight.ERROR_LINE if finding.container else Weight.REMARK
    guesses = [clue for clue in _guesses(case, finding) if clue.weight <= weakest and not _repeats(clue, finding)]
    if not guesses:
        return finding
    # A condition such as "container runtime is down" is known, and still no reason.
    is_graver = not finding.container and guesses[0].weight < Weight.KNOWN_SYMPTOM
    own = {clue.weight for clue in own_clues(case, finding)} - ({Weight.KNOWN_SYMPTOM} if is_graver else set())
    if any(weight <= Weight.WARNING_LINE for weight in own):
        return finding
    # These become a finding of their own, which leads. Before a quoted error, only a known cause does.
    leading = Weight.KNOWN_CAUSE if is_vague else Weight.KNOWN_LINK
    if any(clue.weight <= leading for clue in clues_elsewhere(case, finding)):
        return finding
    lead = f"{shortened(finding.message, ROOM // 2).rstrip(':')}; {guesses[0].origin} logs: "
    evidence = f"{finding.evidence}\n{guesses[0].around}".strip()
    return replace(finding, message=lead + tell(guesses, ROOM - len(lead)), evidence=evidence)


def _repeats(clue: Clue, finding: Finding) -> bool:
    """The kubelet copies one error into a status, an event and its journal, each time behind other words."""
    return clue.text[-SAME_ENDING:] in finding.message


def _is_the_symptom(case: Case, finding: Finding) -> bool:
    """It may have been sharpened since."""
    first = sources.symptom(case)
    return first is not None and (first.code, first.object, first.container) == (
        finding.code,
        finding.object,
        finding.container,
    )


def _guesses(case: Case, finding: Finding) -> list[Clue]:
    entries, containers = sources.entries_behind(case, finding), sources.logs_on_node(case)
    daemons = {origin: log for origin, log in containers.items() if origin.endswith(_MACHINE_CONFIG_DAEMON)}
    found: list[Clue] = []
    if finding.code in ("machine-config-pending", "machine-config-degraded", "node-rebooting"):
        texts = daemons
    else:
        kind, subject = ("Pod", sources.pod_named(case, finding.pod)) if finding.pod else ("Node", case.node)
        events = (
            []
            if finding.container or finding.code == "pod-sandbox-failing"
            else sources.events_about(case, kind, subject)
        )
        found += found_in(read_log("\n".join(events), Where.EVENT, (), has_ended=False), "an event")
        logs = sources.node_logs(case, entries, finding.pod)
        found += [*logs.clues(logs.runtime), *logs.clues(KUBELET)]
        found += logs.selinux_denials() if finding.container else []
        needs_the_plugin = finding.code in ("cni-not-configured", "pod-sandbox-failing")
        texts = {origin: log for origin, log in containers.items() if origin not in daemons and needs_the_plugin}
    for origin, log in texts.items():
        found += found_in(read_log(log, Where.CONTAINER, entries, has_ended=False), origin)
    return best_first(found)
