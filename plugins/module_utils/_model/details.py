# SPDX-License-Identifier: GPL-3.0-or-later
"""The keys of a result that only some jobs give. Each stands in the result as it stands here."""

from __future__ import annotations

from typing import TypedDict

from .objects import Obj


class Details(TypedDict, total=False):
    table: list[str]  # the lines for the terminal
    node: str  # in one host's share of a result
    hosts: dict[str, Obj]  # by node, the hosts that were looked at

    # A wait whose subject is the cluster
    checks: dict[str, bool | None]
    milestones: dict[str, float]
    late_by: float | None

    # A preflight
    user: str
    boot_ids: dict[str, str]
    joined: list[str]
    dead: list[str]
    host_requirements: Obj

    # The deletion of a dead Node
    copy: str

    # An audit
    outcome: str
    severities: dict[str, int]
    failing: dict[str, int]
    baseline: Obj | None
    changes: list[Obj]
    taken_at: str

    # Budgets
    estimate: bool
    runs: int
    joins: int
    recommendation: Obj
    phases: Obj
    groups: list[Obj]
    replays: list[Obj]
    join_times: list[Obj]
    slowdowns: list[Obj]
    history: Obj
