# SPDX-License-Identifier: GPL-3.0-or-later
"""A host's units as causes: a kubelet that does not run, and other units that have failed."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .._diagnosis import log_sources as sources
from .._diagnosis.logs import finding_of, outlook_of
from .._logs import chain, unit_chain
from .._logs.node_logs import DAEMONS_BEHIND, DOWN, KUBELET, NodeLogs, journal_file
from .._logs.unit_chain import RESTARTING, Unit
from .._model.clue import Clue, Weight, best_first
from .._model.finding import Finding, Outlook, Rank, Severity, Stage
from .._model.join_steps import Step
from .._model.text import some
from .._rules.case import Case
from .._rules.registry import CAUSES, Needs, On, cause, refinement, rule

# A kubelet that was never set up is itself a symptom, of a wrong clock or of no way to the API server.
AFTER_THE_HOSTS_OWN_TROUBLE = Rank(Stage.HOST, 5)
_THIS_BOOT = "journalctl --no-pager -b -o short-iso"
_STATES = {"failed": "has failed", "activating": "has not finished starting", RESTARTING: "keeps failing"}


@cause(
    "kubelet-not-running",
    Rank(Stage.HOST, 1),
    On.EVIDENCE,
    means="Host: the kubelet's unit is not active. The message quotes its journal, or that of the unit it waits for.",
    advice="Read `hosts/NAME/kubelet.journal` in the bundle.",
    variants={"not-set-up": AFTER_THE_HOSTS_OWN_TROUBLE},
    needs=Needs(
        host_commands={
            "broken-units": "systemctl status --no-pager --full -n 0 --state=failed,activating '*'",
            "kubelet-dependencies": "systemctl list-dependencies --plain --no-pager --all kubelet",
            "boot-warnings.journal": f"{_THIS_BOOT} -n 500 -p warning",
            **{journal_file(unit): f"{_THIS_BOOT} -n 200 -u {unit}" for unit in DAEMONS_BEHIND},
            "audit.journal": f"{_THIS_BOOT} -n 100 _TRANSPORT=audit _AUDIT_TYPE=1400",  # SELinux's denials
        }
    ),
)
def kubelet_not_running(case: Case) -> Iterator[Finding]:
    logs = sources.node_logs(case, sources.all_entries(case))
    if logs.state(KUBELET) not in DOWN:
        return
    kubelet = unit_chain.read_unit(logs, KUBELET)
    said = kubelet.own[0].text if kubelet.weight < Weight.WARNING_LINE else ""
    has_not_run = not said and not logs.latest_start(KUBELET).has_failed
    is_not_set_up = has_not_run or chain.lacks_its_files(said)
    behind = _unit_behind(logs, kubelet, said, is_not_set_up)
    message = f"the kubelet's unit is {logs.state(KUBELET)}"
    clues = unit_chain.why_it_fails(logs, behind or kubelet)
    holding = unit_chain.units_that_hold_up_the_kubelet(logs)
    is_sure = behind is not None and (unit_chain.is_needed(behind.name) or behind.name in holding)
    if behind:
        message += f", {'as' if is_sure else 'and'} {_described(behind)}"
        clues = clues or tuple(kubelet.own[:1] if chain.blames_the_runtime(said) else ())
    finding = _about_unit(case, message, behind or kubelet, clues)
    best = next(iter(best_first(clues)), Clue(""))
    has_a_cause = best.weight is Weight.KNOWN_CAUSE and not chain.lacks_its_files(best.text)
    if behind and not is_sure:
        finding = replace(finding, variant="not-set-up", outlook=Outlook.MAY_HEAL)
    elif is_not_set_up and not has_a_cause and (not behind or behind.state == "activating"):
        # Every host goes through this while it is being set up.
        is_suspect = kubelet.state == "failed" or (behind is not None and best.weight <= Weight.ERROR_LINE)
        finding = replace(finding, variant="not-set-up", outlook=None if is_suspect else Outlook.NORMAL)
    yield finding
    yield from _users_own(case, clues)


def _unit_behind(logs: NodeLogs, kubelet: Unit, said: str, is_not_set_up: bool) -> Unit | None:
    if is_not_set_up or chain.failed_on_dependency(logs.latest_start(KUBELET).log):
        return unit_chain.what_the_kubelet_waits_for(logs, kubelet)
    if chain.blames_the_runtime(said) or not (said or kubelet.step):
        return next(iter(unit_chain.broken_needed_units(logs, chain.blames_the_runtime(said))), None)
    return None


@cause(
    "host-unit-failed",
    Rank(Stage.HOST),
    On.EVIDENCE,
    means="Host: the kubelet runs, and the runtime, a unit that sets the node up, or a unit that the symptom names or "
    "that failed in the same moment has failed. Any other failed unit is a warning.",
    advice="Read that unit's journal under `hosts/NAME/` in the bundle.",
)
def host_unit_failed(case: Case) -> Iterator[Finding]:
    symptom, logs = sources.symptom(case), sources.node_logs(case, sources.all_entries(case))
    if symptom and logs.state(KUBELET) not in DOWN and (unit := _unit_behind_the_symptom(case, logs, symptom)):
        clues = unit_chain.why_it_fails(logs, unit)
        yield _about_unit(case, _described(unit), unit, clues)
        yield from _users_own(case, clues)


@rule(On.EVIDENCE, code="host-unit-failed")
def other_units_failed(case: Case) -> Iterator[Finding]:
    """Each is worth knowing of. One that is a cause as well is listed only as that, since errors come first."""
    for unit in unit_chain.other_failed_units(sources.node_logs(case, sources.all_entries(case))):
        finding = _about_unit(case, _described(unit), unit, unit.own[:1])
        yield replace(finding, severity=Severity.WARNING, outlook=Outlook.MAY_HEAL)


def _unit_behind_the_symptom(case: Case, logs: NodeLogs, symptom: Finding) -> Unit | None:
    failure = sources.failure_of(case, symptom)
    if {Step.START, Step.NETWORK} & set(sources.steps_of(symptom)):
        said = [clue.text for clue in (*symptom.clues, *logs.clues(KUBELET))]
        needed = unit_chain.broken_needed_units(logs, any(map(chain.blames_the_runtime, said)))
        if needed and (needed[0].own or needed[0].state != "activating"):
            return needed[0]
    if not failure.own or failure.own.weight is Weight.KNOWN_CAUSE:
        return None
    failed = sorted(unit_chain.other_failed_units(logs), key=lambda unit: unit.weight)
    named = [unit for unit in failed if unit.is_named_in(failure.own.text)]
    at_once = [unit for unit in failed if failure.coincides_with(unit.failure.failed_at)]
    # A unit that the error names may itself have failed on another, and then gives no reason.
    tied = [*named, *([] if failure.gives_its_reason else at_once)]
    return min(tied, key=lambda unit: unit.is_silent, default=None)


@refinement()
def with_the_failed_units(case: Case, finding: Finding) -> Finding:
    """Nothing ties them to a symptom that gives no reason, so they are only named."""
    if case.name not in case.evidence.hosts or finding is not sources.symptom(case):
        return finding
    says_why = CAUSES[finding.code].says_why and not finding.clues
    if says_why or sources.failure_of(case, finding).gives_its_reason:
        return finding
    logs = sources.node_logs(case, ())
    failed = [unit.name for unit in unit_chain.other_failed_units(logs)]
    if not failed or logs.state(KUBELET) in DOWN or _unit_behind_the_symptom(case, logs, finding):
        return finding
    return replace(finding, notes=(*finding.notes, f"failed on the host: {some(failed, 2)}"))


def _described(unit: Unit) -> str:
    result = f" ({unit.result})" if unit.result else ""
    return f"{unit.name} {_STATES.get(unit.state, f'is {unit.state}')}{result}"


def _about_unit(case: Case, message: str, unit: Unit, clues: Sequence[Clue]) -> Finding:
    name, best = shlex.quote(unit.name), next(iter(best_first(clues)), Clue("", around=unit.state))
    finding = Finding(
        message,
        f"{best.known.advice.rstrip('.')}. On the host" if best.known else "On the host",
        f"host/{case.name}",
        best.around,
        command=f"systemctl status {name}; journalctl -u {name} -n 100",
        clues=tuple(clues),
        topic=unit.name,
        files=tuple(dict.fromkeys(filter(None, [best.file, journal_file(unit.name)]))),
    )
    is_its_own = not best.is_indirect or unit.failure.is_named_in(best)
    return replace(finding, outlook=outlook_of(best, finding, is_its_own))


def _users_own(case: Case, clues: Sequence[Clue]) -> Iterator[Finding]:
    """So that the user's own code is among the findings."""
    for best in best_first(clues)[:1]:
        if best.is_users:
            found = finding_of([best], Finding(""))
            yield replace(found, object=f"host/{case.name}", outlook=outlook_of(best, found))
