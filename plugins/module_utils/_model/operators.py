# SPDX-License-Identifier: GPL-3.0-or-later
"""Facts about a ClusterOperator or the ClusterVersion."""

from __future__ import annotations

from .objects import Obj, condition, is_true


def complaints(operator: Obj) -> list[Obj]:
    """The conditions that make it unhealthy, gravest first."""
    # `Failing` is the old name of Degraded, and still the ClusterVersion's.
    has_only_failing = condition(operator, "Failing") and not condition(operator, "Degraded")
    uses_failing = has_only_failing or is_true(operator, "Failing")
    healthy = {"Failing" if uses_failing else "Degraded": "False", "Available": "True", "Progressing": "False"}
    found = [
        condition(operator, kind) or {"type": kind, "status": "Unknown", "message": "the condition is missing"}
        for kind, status in healthy.items()
        if condition(operator, kind).get("status") != status
    ]
    return sorted(found, key=lambda each: each.get("status") not in ("True", "False"))
