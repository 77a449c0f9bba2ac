# SPDX-License-Identifier: GPL-3.0-or-later
"""The `serving` check: the kubelet answers through the API server."""

from __future__ import annotations

from .csr_request import Csr
from .objects import created
from .plan import Plan
from .snapshot import CSRS, Snapshot
from .verdict import HOLDS, Verdict, fails, holds_with, unknown

# A kubelet that has just registered files its serving CSR within this long, if it files one at all.
FILING_TIME = 15.0


def serving(snap: Snapshot, plan: Plan, name: str) -> Verdict:
    if name in snap.unapproved:
        return fails(f"its serving CSR {snap.unapproved[name]} is not approved yet")
    if probe := snap.probes.get(name):
        return HOLDS if probe.ok else fails(probe.detail)
    csr = newest_serving_csr(snap, name)
    if csr and not csr.issued:
        return fails(f"its serving CSR {csr.name} is not issued")
    if not snap.cannot_probe:
        return unknown("the kubelet has not answered yet")
    if blind := snap.blind(CSRS):
        return blind
    if not csr and has_just_bootstrapped(snap, name):
        return fails("it has not filed its serving CSR yet")
    return holds_with(f"serving is judged from CSRs alone, and no kubelet was asked: {snap.cannot_probe}")


def newest_serving_csr(snap: Snapshot, name: str) -> Csr | None:
    own = [csr for csr in snap.csrs_for(name) if csr.kind == "serving" and csr.filed_by_its_node]
    return max(own, key=lambda csr: (csr.created, csr.issued), default=None)


def has_just_bootstrapped(snap: Snapshot, name: str) -> bool:
    young = snap.now - (created(snap.node(name)) or 0.0) < FILING_TIME
    return young and any(csr.kind == "client" and csr.issued for csr in snap.csrs_for(name))
