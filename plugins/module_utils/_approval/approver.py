# SPDX-License-Identifier: GPL-3.0-or-later
"""Approves the CSRs that the policy finds valid, and keeps the ledger of decisions."""

from __future__ import annotations

import math
import secrets
from dataclasses import dataclass

from .._model.csr_request import SIGNERS, Csr
from .._model.errors import ApiError
from .._model.kinds import segment
from .._model.machines import MACHINES
from .._model.messages import Replied, Request, Source
from .._model.objects import dicts, mapping, text
from .._model.plan import Plan
from .._model.result import CsrEntry, Decision
from .._model.streams import API_ENDPOINTS, API_SERVICE, CSRS, LEASES, NODES
from .._state.permissions import Halt, Permissions
from .._state.store import Store
from .._state.timeline import Timeline
from .cluster_network import is_openshift, is_still_to_be_read
from .machine import addresses_from_machine, machines_to_read
from .policy import Ruling, rule_on

APPROVAL = "approval"
OUR_REASON = "NodegateApprove"
UNDER_WAY = "its approval is under way"
HEAD_START = 5.0  # for OpenShift's own approver, which takes less than a second


@dataclass
class Attempt:
    csr: Csr
    due: float = -math.inf  # infinite while a request is out, and after it succeeded
    pause: float = 0.2  # after the next failure
    succeeded: bool = False
    error: str = ""


class Approver:
    def __init__(
        self, source: Source, facts: Store, permissions: Permissions, plan: Plan, timeline: Timeline, dry_run: bool
    ) -> None:
        self.ledger: dict[str, CsrEntry] = {}
        self._source, self._permissions, self._plan, self._timeline = source, permissions, plan, timeline
        self._facts, self._dry_run = facts, dry_run
        self._attempts: dict[str, Attempt] = {}
        # It tells our approval from another's when the reply was lost.
        self._signature = f"Approved by nodegate.scaleup, run {secrets.token_hex(4)}"

    def retries(self) -> dict[str, float]:
        """The nodes that have an approval to try again, and when."""
        now = self._facts.elapsed
        return {each.csr.node: each.due for each in self._attempts.values() if now < each.due < math.inf}

    def review(self, node: str, may_approve: bool) -> list[Ruling]:
        rulings = rule_on(self._facts, self._plan, node)
        self._facts.unapproved.pop(node, None)
        for ruling in rulings:
            self._note(ruling.csr, *self._decide(ruling, may_approve))
        return rulings

    def pass_over(self, ruling: Ruling, why: str) -> None:
        """Puts a CSR on the record whose node is no subject of the run."""
        if ruling.decision is Decision.VALID:
            self._note(ruling.csr, Decision.PENDING, why)
        else:
            self._note(*ruling)

    def has_tried(self, csr: Csr) -> bool:
        """Whether an approval was sent. One that seems to have failed may have been applied all the same."""
        return self._attempt_at(csr) is not None

    def take(self, replied: Replied) -> str:
        """Takes the outcome of a request, and gives its node."""
        attempt, error, now = self._attempts[replied.request.subject], replied.error, self._facts.elapsed
        request = f"approve {SIGNERS[attempt.csr.kind]}"
        if error is None:
            attempt.succeeded = True
            self._permissions.granted(request)
            self._note(attempt.csr, *_approved(attempt.csr))
        else:
            # After a conflict or a lost reply the watch brings the CSR as it now is, and that is judged afresh.
            attempt.error = error.message
            attempt.due = now + max(error.retry_after, attempt.pause)
            attempt.pause = min(attempt.pause * 2, 5.0)
            if self._permissions.is_hopeless(request, error, now):
                self._note(attempt.csr, Decision.PENDING, f"approving it failed: {error.message}")
                raise Halt(request, error)
        return attempt.csr.node

    def _decide(self, ruling: Ruling, may_approve: bool) -> tuple[Decision, str]:
        csr, attempt = ruling.csr, self._attempt_at(ruling.csr)
        if (attempt and attempt.succeeded) or text(csr.approval, "message") == self._signature:
            return _approved(csr)
        if ruling.decision is not Decision.VALID:
            return ruling.decision, ruling.reason
        if csr.kind not in self._plan.approves:
            return Decision.PENDING, f"it is valid, and this task approves no {csr.kind} CSR"
        if csr.kind == "serving":
            self._facts.unapproved[csr.node] = csr.name
        if self._dry_run:
            return Decision.WOULD_APPROVE, ruling.reason
        if not may_approve:
            return Decision.PENDING, "it is valid, and the gate had given up on the node"
        return Decision.PENDING, self._unseen(csr) or self._left_to_the_cluster(csr) or self._send(csr)

    def _left_to_the_cluster(self, csr: Csr) -> str:
        """A name that only matches a pattern may be a Machine's too, which shows in that the cluster approves it."""
        facts = self._facts
        is_unnamed = csr.kind == "client" and csr.node not in self._plan.nodes and is_openshift(facts)
        if (is_unnamed or addresses_from_machine(facts, csr.node)) and facts.now - csr.created < HEAD_START:
            return "the cluster's own approver goes first"
        return ""

    def _unseen(self, csr: Csr) -> str:
        """Nothing is approved while a fact that a refusal needs is unseen."""
        facts, needed = self._facts, [NODES, LEASES, CSRS]
        if csr.kind == "serving":
            if not facts.api_names:
                return "the API server's own names are not known yet"
            if is_still_to_be_read(facts):
                return "the cluster's own addresses are not known yet"
            needed += [API_SERVICE, API_ENDPOINTS]
        if self._plan.machinesets or facts.status(MACHINES).http_status != 403:
            needed += machines_to_read(facts, self._plan)
        for stream in needed:
            if unseen := facts.unseen(stream):
                reason, request = f"it cannot be judged without {unseen.message}", f"list {stream}"
                error = ApiError(facts.status(stream).http_status, facts.status(stream).reason)
                if error.status == 403 and self._permissions.is_hopeless(request, error, facts.elapsed):
                    self._note(csr, Decision.PENDING, reason)
                    raise Halt(request, error)
                return reason
        return ""

    def _attempt_at(self, csr: Csr) -> Attempt | None:
        attempt = self._attempts.get(csr.name)
        same = attempt and text(attempt.csr.obj, "metadata", "uid") == text(csr.obj, "metadata", "uid")
        return attempt if same else None

    def _send(self, csr: Csr) -> str:
        if (earlier := self._attempts.get(csr.name)) and earlier.due == math.inf and not earlier.succeeded:
            return UNDER_WAY
        attempt = self._attempts[csr.name] = self._attempt_at(csr) or Attempt(csr)
        reason = f"approving it failed: {attempt.error}" if attempt.error else UNDER_WAY
        if attempt.due <= self._facts.elapsed:
            attempt.due = math.inf
            self._note(csr, Decision.PENDING, reason)  # first, so that a kill leaves no approval off the record
            self._timeline.flush()
            self._source.send(self._approval_of(csr))
        return reason

    def _approval_of(self, csr: Csr) -> Request:
        # The body carries the resourceVersion that was judged, so a CSR replaced since then is a conflict.
        approval = {"type": "Approved", "status": "True", "reason": OUR_REASON, "message": self._signature}
        status = {**mapping(csr.obj, "status"), "conditions": [*dicts(csr.obj, "status", "conditions"), approval]}
        body = {**csr.obj, "kind": "CertificateSigningRequest", "status": status}
        path = f"/apis/{text(csr.obj, 'apiVersion')}/certificatesigningrequests/{segment(csr.name)}/approval"
        return Request(APPROVAL, csr.name, path, self._facts.elapsed, "PUT", body)

    def _note(self, csr: Csr, decision: Decision, reason: str) -> None:
        entry = CsrEntry(csr.name, csr.node, csr.kind, csr.requester, decision, reason)
        if self.ledger.get(csr.name) != entry:
            self.ledger[csr.name] = entry
            self._timeline.add(self._facts.elapsed, "csr", **entry._asdict())


def _approved(csr: Csr) -> tuple[Decision, str]:
    return Decision.APPROVED, f"the newest valid {csr.kind} CSR of this node"
