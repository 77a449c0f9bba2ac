# SPDX-License-Identifier: GPL-3.0-or-later
"""What a run knows of one Node's holds, and which holds the Node should have now."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from .._model.facts import Facts
from .._model.holds import CORDON, HOLD, HOLD_CAUSE, OWN_CORDON, has_own_cordon, holds_among, own_taint, release_command
from .._model.objects import Obj, name_of, text
from .._model.plan import Plan
from .._model.streams import OPERATORS
from .._model.text import timestamp
from .check import kept_off
from .patches import Marks, marks_of

# Beyond `stable_for`. A cordon counts against the pool's maxUnavailable, so a node in trouble gets the taint back.
LONGEST_CORDON = 120.0


class Standing(Enum):
    AWAITED = auto()
    PROVEN = auto()  # it has passed, on fresh lists and fresh trials
    FAILED = auto()  # or the run has ended without its pass


@dataclass
class HeldNode:
    uid: str
    is_ours_to_hold: bool
    standing: Standing = Standing.AWAITED
    may_be_cordoned: bool = False
    cordoned_at: float | None = None  # when the run first saw the cordon in the place of the taint
    cause: str = ""  # why it failed
    failed_at: float = 0.0  # by the API server's clock
    is_explained: bool = False  # the Node has the cause, and is now left to its owner
    has_event: bool = False  # the API server has answered the Event that tells the cause
    lifted: set[str] = field(default_factory=set)  # the keys of what the run took off and has not put back
    to_put_back: dict[str, list[Obj]] = field(default_factory=dict)  # the user's holds that it tried to lift, by key
    written: Obj = field(default_factory=dict)  # the Node as the run's last patch left it
    written_at: float = 0.0
    writes: int = 0
    failures: int = 0  # of patches, in a row
    next_try: float = 0.0
    is_late: bool = False  # it was open to ordinary pods before the hold was set
    early_pods: list[str] | None = None  # those that it took; None while they are not known

    def wanted(self, facts: Facts, plan: Plan, node: Obj) -> Marks:
        now = marks_of(node, plan.holds)
        if self.is_explained:
            return now
        theirs = tuple(taint for taint in now.taints if taint.get("key") != HOLD)
        ours = tuple(taint for taint in now.taints if taint not in theirs)
        is_their_cordon = now.is_cordoned and not (plan.hold and has_own_cordon(node))
        if self.standing is Standing.PROVEN:
            # The user's taints go first. That may let in more DaemonSets, which are then proven under the other holds.
            if theirs:
                return now._replace(taints=ours)
            return Marks((), is_their_cordon and CORDON not in plan.release, {} if plan.hold else now.notes)
        if self.standing is Standing.FAILED:
            gone = self.to_put_back.keys() - {text(taint, "key") for taint in theirs}
            theirs += tuple(taint for key in sorted(gone) for taint in self.to_put_back[key])
        is_their_cordon |= CORDON in self.to_put_back  # at once, since a cordon keeps no DaemonSet off
        if not self.is_ours_to_hold:
            return Marks((*theirs, *ours), now.is_cordoned or is_their_cordon, now.notes)
        by_cordon = self._should_be_cordoned(facts, plan, node)
        is_our_cordon = by_cordon and not is_their_cordon
        taint = _taint(own_taint(node), by_cordon, is_our_cordon, facts.now)
        notes = {**now.notes, **self._notes(facts, name_of(node), is_our_cordon)}
        return Marks((*theirs, taint), by_cordon or is_their_cordon, notes)

    def note_attempt(self, plan: Plan, node: Obj, after: Marks) -> None:
        """Before a patch is sent, since its reply may be lost."""
        before = marks_of(node, plan.release).taints
        for key in holds_among(node, plan.release):
            taints = [taint for taint in before if taint["key"] == key]
            if (not after.is_cordoned) if key == CORDON else taints[0] not in after.taints:
                self.to_put_back[key] = taints

    def note_patch(self, plan: Plan, before: Obj, after: Obj, now: float) -> None:
        had, has = (set(holds_among(node, plan.holds)) for node in (before, after))
        self.lifted = (self.lifted | (had - has)) - (has - had)
        self.written, self.written_at, self.writes = after, now, self.writes + 1

    def _should_be_cordoned(self, facts: Facts, plan: Plan, node: Obj) -> bool:
        if self.standing is Standing.FAILED or not self.may_be_cordoned:
            return False
        if kept_off(facts, plan, name_of(node)):
            return True
        longest = plan.limits.stable_for + LONGEST_CORDON
        return self.cordoned_at is not None and facts.elapsed - self.cordoned_at < longest

    def _notes(self, facts: Facts, name: str, is_our_cordon: bool) -> Obj:
        command = release_command(name, bool(facts.all(OPERATORS)), is_our_cordon)
        how = {HOLD: f"A gate with hold releases this node at its pass. To release it by hand: {command}"}
        return {**how, HOLD_CAUSE: f"{self.cause} (found at {timestamp(self.failed_at)})"} if self.cause else how


def _taint(present: Obj, by_cordon: bool, is_our_cordon: bool, now: float) -> Obj:
    effect = "PreferNoSchedule" if by_cordon else "NoSchedule"
    if present.get("effect") == effect and (present.get("value") == OWN_CORDON) == is_our_cordon:
        return present
    since = text(present, "timeAdded") or timestamp(now)
    return {"key": HOLD, **({"value": OWN_CORDON} if is_our_cordon else {}), "effect": effect, "timeAdded": since}
