# SPDX-License-Identifier: GPL-3.0-or-later
"""Says what the gate suspects while it waits, takes it back when it heals, and gives up early with `fail_fast`."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

from .._model.evidence import log_keys
from .._model.facts import KUBELET
from .._model.finding import Finding, Outlook, Severity, ranked
from .._model.objects import parse_time
from .._rulebook.diagnose import causes_of, read_evidence
from .._rulebook.evidence_needed import gives_logs, is_silent_host
from .._rules.case import Case
from .announcer import Announcer
from .session import Session
from .tracker import Tracker

EVERY = 10.0
LOGS_EVERY = 20.0
HOST_AFTER, HOST_EVERY = 80.0, 30.0
# A node that has just made progress is left alone, unless something already looks wrong.
QUIET_FOR_LOGS = 20.0
MOST_NODES_EXAMINED, MOST_NODES_ASKED = 200, 20  # in one round; the others take their turn in the next
LASTING_FOR = 60.0


@dataclass
class Record:
    since: dict[tuple[str, str], float] = field(default_factory=dict)  # by code and topic
    said: tuple[str, str] | None = None
    examined_at: float = -math.inf
    asked_at: float = -math.inf
    is_out: bool = False


class Suspicions:
    def __init__(self, session: Session, trackers: dict[str, Tracker], announcer: Announcer, reach_hosts: bool) -> None:
        self._session, self._trackers, self._announcer, self._reach_hosts = session, trackers, announcer, reach_hosts
        self._records: dict[str, Record] = {}
        self._round_at = 0.0

    def turn(self) -> None:
        facts = self._session.facts
        every = max(EVERY, min(len(self._trackers) / 10, LOGS_EVERY))  # a round over many nodes costs more
        if facts.elapsed - self._round_at < every or not (self._announcer.is_on or self._session.plan.fail_fast):
            return
        self._round_at, run = facts.elapsed, self._session.run_state()
        if run.lost:  # what cannot be seen has not been seen to last
            for record in self._records.values():
                record.since.clear()
            return
        awaited: list[Case] = []
        for name, tracker in self._trackers.items():
            if tracker.wait.failed or self._records.setdefault(name, Record()).is_out:
                continue
            case = Case(facts, self._session.plan, name, tracker.verdicts, run)
            if tracker.awaited:
                awaited.append(case)
            else:
                self._conclude(case, [])
        self._examine(sorted(awaited, key=lambda case: self._records[case.name].examined_at)[:MOST_NODES_EXAMINED])

    def _examine(self, cases: list[Case]) -> None:
        now = self._session.facts.elapsed
        due: list[Case] = []
        for bare in cases:
            name, record = bare.name, self._records[bare.name]
            record.examined_at = now
            case = replace(bare, known=causes_of(bare))
            if not self._has_evidence_to_give(case):
                is_worth_reading = self._is_quiet(name) or any(
                    each.outlook is not Outlook.NORMAL for each in case.known
                )
                self._conclude(case, read_evidence(case) if is_worth_reading else [])
            elif now - record.asked_at >= (HOST_EVERY if self._needs_host(name) else LOGS_EVERY) - 1:
                due.append(case)
        self._ask(sorted(due, key=lambda case: self._records[case.name].asked_at)[:MOST_NODES_ASKED])

    def _needs_host(self, name: str) -> bool:
        facts = self._session.facts
        return self._reach_hosts and facts.elapsed >= HOST_AFTER and is_silent_host(facts, name)

    def _is_quiet(self, name: str) -> bool:
        return self._session.facts.elapsed - self._trackers[name].last_progress.at >= QUIET_FOR_LOGS

    def _has_evidence_to_give(self, case: Case) -> bool:
        if self._needs_host(case.name):
            return True
        with_logs = [each for each in case.known if log_keys(each)]
        if not gives_logs(case.facts, case.name) and (KUBELET not in case.facts.cannot_ask or not with_logs):
            return False
        return self._is_quiet(case.name) or any(each.outlook is not Outlook.NORMAL for each in with_logs)

    def _ask(self, cases: list[Case]) -> None:
        facts, names = self._session.facts, [case.name for case in cases]
        for name in names:
            self._records[name].asked_at, self._records[name].is_out = facts.elapsed, True
        if cases:
            journals = [name for name in names if gives_logs(facts, name) and self._is_quiet(name)]
            hosts = [name for name in names if self._needs_host(name)]
            self._session.investigator.look_early(cases, journals, hosts, self._conclude)

    def _conclude(self, case: Case, findings: list[Finding]) -> None:
        record, now, tracker = self._records[case.name], self._session.facts.elapsed, self._trackers.get(case.name)
        from_evidence, record.is_out = record.is_out, False
        if not tracker or tracker.wait.failed:
            return
        suspects = {
            (each.code, each.topic): each
            for each in reversed(ranked(findings))
            if each.severity is Severity.ERROR and each.outlook is not Outlook.NORMAL and tracker.awaited
        }
        record.since = {key: record.since.get(key, now) for key in suspects}
        # The facts catch a join in passing states too, so what only they show must stand for a second round.
        standing = [
            each
            for key, each in suspects.items()
            if now > record.since[key] or (from_evidence and each not in case.known)
        ]
        self._say(case.name, record, min(standing, key=lambda each: each.position, default=None))
        for key, each in suspects.items() if case.plan.fail_fast else ():
            has_stood = now - max(record.since[key], tracker.last_progress.at) >= LASTING_FOR
            if each.outlook is Outlook.LASTING and has_stood and _is_about_this_attempt(case, each):
                tracker.give_up()

    def _say(self, name: str, record: Record, root: Finding | None) -> None:
        key = (root.code, root.topic) if root else None
        if key == record.said:
            return
        if record.said and record.said not in record.since:
            self._announcer.milestone(name, f"no longer suspects {record.said[0]}")
        if root:
            self._announcer.milestone(name, f"suspects {root.code}", root.sentence_within(450))
        record.said = key
        said = {"code": root.code, "message": root.sentence} if root else {"code": None}
        self._session.timeline.add(self._session.facts.elapsed, "suspicion", node=name, **said)


def _is_about_this_attempt(case: Case, finding: Finding) -> bool:
    """While the host is silent, all that the cluster holds under its name may be what an earlier try has left."""
    if finding.elsewhere or finding.is_of_access:
        return False
    if not is_silent_host(case.facts, case.name) or finding.object == f"host/{case.name}":
        return True
    # Timestamps and the server's clock are each good to a second.
    return not case.node and (parse_time(finding.since or "") or 0.0) >= case.facts.epoch - 2
