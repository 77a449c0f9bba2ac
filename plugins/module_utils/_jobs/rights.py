# SPDX-License-Identifier: GPL-3.0-or-later
"""Which of the permissions that a gate needs a user lacks."""

from __future__ import annotations

from .._engine.inspection import Inspection
from .._hold.rights import needed_rights
from .._model.csr_request import SIGNERS
from .._model.finding import Finding, Severity
from .._model.kinds import KINDS
from .._model.permission import Permission
from .._model.streams import API_ENDPOINTS, API_SERVICE
from .._model.text import some
from .._rules.registry import CAUSES
from .._sources.live.api import Api
from .._sources.live.identity import denied

_CERTIFICATES = "certificates.k8s.io"
_ANY_SIGNER = Permission("approve", _CERTIFICATES, "signers", name="kubernetes.io/*")
_DELETE_NODES = Permission("delete", "", "nodes")
_HELPFUL = {
    Permission("get", "", "nodes/proxy"): "kubelets are not asked whether they serve, and the bundle has no journals",
    Permission("get", "", "pods/log"): "causes quote no logs",
    Permission("list", "", "events"): "image pulls count as no progress",
}


def missing_rights(api: Api, look: Inspection, user: str) -> list[Finding]:
    facts, approves = look.facts, look.plan.approves
    streams = [stream for stream in look.observer.vital if not facts.lacks(stream)]
    lists = [Permission("list", KINDS[each.kind].group, KINDS[each.kind].plural, each.namespace) for each in streams]
    needed = list(dict.fromkeys([*lists, Permission("list", "", "pods")] if facts.unseen(*streams) else lists))
    if approves:
        needed.append(Permission("update", _CERTIFICATES, "certificatesigningrequests/approval"))
    if "serving" in approves:
        needed += [
            Permission("list", "", each.kind, each.namespace, "kubernetes") for each in (API_SERVICE, API_ENDPOINTS)
        ]
    signers = [Permission("approve", _CERTIFICATES, "signers", name=SIGNERS[kind]) for kind in sorted(approves)]
    helpful = {**_HELPFUL, **{each._replace(verb="watch"): "the gate polls, and can miss a flip" for each in lists}}
    to_hold = needed_rights(look.plan)
    to_replace = [_DELETE_NODES] if look.plan.replace else []
    lacking = denied(api, [*needed, *signers, _ANY_SIGNER, *helpful, *to_hold, *to_replace])
    if missing := [each for each in (needed + signers if _ANY_SIGNER in lacking else needed) if each in lacking]:
        return [_forbidden(f"{user} may not {', '.join(map(str, missing))} at {api.where}")]
    if missing := [each for each in to_hold if each in lacking]:
        rights = ", ".join(map(str, missing))
        return [_forbidden(f"{user} may not {rights}, which needs the ClusterRole nodegate-hold", role="hold")]
    if _DELETE_NODES in lacking:
        return [_forbidden(f"{user} may not {_DELETE_NODES}, which nodegate_replace needs", role="hold")]
    losses: dict[str, list[str]] = {}
    for each in lacking if not look.observer.lost() else ():
        if each in helpful:
            losses.setdefault(helpful[each], []).append(str(each))
    return [_forbidden(f"{user} may not {some(rights)}, so {loss}", loss) for loss, rights in losses.items()]


def _forbidden(message: str, loss: str = "", role: str = "gate") -> Finding:
    """With `loss`, the gate can do without the permission."""
    severity = Severity.WARNING if loss else Severity.ERROR
    hint, rank = f"Bind the user to the ClusterRole nodegate-{role}", CAUSES["forbidden"].rank
    return Finding(message, hint, "apiserver", code="forbidden", rank=rank, severity=severity, topic=loss)
