# SPDX-License-Identifier: GPL-3.0-or-later
"""What a node's stable window began with, and so what must make it begin again although no check fails."""

from __future__ import annotations

from collections.abc import Mapping

from .._model.facts import Facts
from .._model.nodes import boot_id
from .._model.objects import text
from .._model.plan import Plan
from .._model.verdict import State, Verdict
from .._rules.registry import CHECKS

TIME_TO_CATCH_UP = 30.0


class Window:
    def __init__(self, facts: Facts, plan: Plan, name: str, verdicts: Mapping[str, Verdict]) -> None:
        self._facts, self._plan, self._name = facts, plan, name
        self._steady, self._verdicts = self._must_not_change(), dict(verdicts)
        self._excuse_gone_at: dict[str, float] = {}

    def allowing_for_lag(self, before: Mapping[str, Verdict], verdicts: Mapping[str, Verdict]) -> dict[str, Verdict]:
        """An operator goes on complaining of other nodes for a moment after they are mended or deleted."""
        now, standing = self._facts.elapsed, dict(verdicts)
        for check, verdict in verdicts.items():
            was_excused = before[check].of_others and not before[check].fails
            if not (verdict.fails and verdict.of_others and was_excused):
                self._excuse_gone_at.pop(check, None)
            elif now < self._excuse_gone_at.setdefault(check, now) + TIME_TO_CATCH_UP:
                standing[check] = before[check]
        return standing

    def why_broken(self, verdicts: Mapping[str, Verdict]) -> str:
        """Empty while it stands."""
        for check, now in verdicts.items():
            if self._verdicts[check].under_way:  # its first answer counts as the one that the window began with
                self._verdicts[check] = now
            if self._verdicts[check].state is State.NOT_APPLICABLE and now.holds_so_far:
                return f"the check {check} began to apply"
            # A reason for no proof must last a whole window, so that one which passes excuses nobody. Once the time
            # is up there can be no other window, and to begin one would fail a node with nothing against it.
            if _has_a_new_gap(self._verdicts[check], now) and self._facts.elapsed < self._plan.limits.timeout:
                return f"the check {check} could no longer be proven: {now.message}"
        return next((what for what, value in self._must_not_change().items() if self._steady.get(what) != value), "")

    def _must_not_change(self) -> dict[str, object]:
        node = self._facts.node(self._name)
        found: dict[str, object] = {
            "the Node was registered again": text(node, "metadata", "uid"),
            "the node rebooted": boot_id(node),
        }
        for check in self._plan.checks:
            if steady := CHECKS[check].must_not_change:
                found.update(steady(self._facts, self._plan, self._name))
        return found


def _has_a_new_gap(before: Verdict, now: Verdict) -> bool:
    proves_more = before.is_skipped and now.in_part
    return now.gap is not None and now.gap is not before.gap and not proves_more
