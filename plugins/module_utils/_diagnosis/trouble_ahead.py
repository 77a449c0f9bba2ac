# SPDX-License-Identifier: GPL-3.0-or-later
"""What only an audit shows: trouble ahead, on nodes that may be usable now."""

from __future__ import annotations

import base64
from collections.abc import Iterator

from cryptography import x509

from .._approval.policy import rule_on
from .._checks.machine_config.pools import is_paused, noted, pool_config, pools_of
from .._checks.node.serving import newest_serving_csr
from .._checks.pods.network import required_pods
from .._model.finding import Finding, Rank, Severity, Stage
from .._model.objects import condition, created, describe_condition, key_of, name_of, number, text, time_at
from .._model.pods import restarts, statuses
from .._model.result import Decision
from .._model.streams import CONNECTIVITY
from .._model.text import plural, span, timestamp
from .._rules.case import Case, changed_at, created_at
from .._rules.registry import Needs, On, cause

HOUR, DAY = 3600.0, 86400.0
MANY_RESTARTS = 3


@cause(
    "connectivity-check-failing",
    Rank(Stage.AHEAD, 1),
    On.AUDIT,
    means="Audit: a PodNetworkConnectivityCheck cannot reach the node.",
    advice="Check the overlay's ports and MTU.",
    severity=Severity.WARNING,
    needs=Needs(once=(CONNECTIVITY,)),
)
def connectivity_check_failing(case: Case) -> Iterator[Finding]:
    def failing_by_target() -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for key, check in case.facts.all(CONNECTIVITY).items():
            if condition(check, "Reachable").get("status") == "False":
                found.setdefault(key.rpartition("-to-network-check-target-")[2], []).append(key)
        return found

    failing = case.facts.memo("failing connectivity checks", (CONNECTIVITY.kind,), failing_by_target)
    for key in failing.get(case.name.partition(".")[0], ()) if case.node else ():
        check = case.facts.all(CONNECTIVITY)[key]
        found = condition(check, "Reachable")
        said = describe_condition(found)
        yield Finding(
            f"{name_of(check)}: {said}",
            command=case.command("get", "podnetworkconnectivitycheck", "-n", *key.split("/", 1), "-o", "yaml"),
            object=f"podnetworkconnectivitycheck/{key}",
            evidence=said,
            since=changed_at(found),
        )


@cause(
    "serving-cert-expiring",
    Rank(Stage.AHEAD, 2),
    On.AUDIT,
    means="Audit: the serving certificate has under a tenth of its life, or 12 hours, left.",
    advice="Approve its renewal.",
    severity=Severity.WARNING,
)
def serving_cert_expiring(case: Case) -> Iterator[Finding]:
    own = [csr for csr in case.facts.csrs_for(case.name) if csr.kind == "serving" and csr.filed_by_its_node]
    csr = max((each for each in own if each.issued), key=lambda each: each.created, default=None)
    if csr is None or not case.node:
        return
    try:
        certificate = x509.load_pem_x509_certificate(base64.b64decode(text(csr.obj, "status", "certificate")))
        start, end = certificate.not_valid_before_utc.timestamp(), certificate.not_valid_after_utc.timestamp()
    except (ValueError, x509.InvalidVersion):
        return
    left = end - case.facts.now
    # A kubelet renews by 90% of the lifetime at the latest. A new cluster's first certificates last only a day.
    if left < max((end - start) / 10, DAY / 2 if end - start > 2 * DAY else 0):
        message = f"its serving certificate {f'expires in {span(left)}' if left > 0 else f'expired {span(-left)} ago'}"
        newest = newest_serving_csr(case.facts, case.name)
        if newest and newest.pending:
            message += f"; its renewal {newest.name} is pending"
        yield Finding(
            message,
            command=case.command("get", "csr"),
            object=f"csr/{csr.name}",
            evidence=f"notAfter: {timestamp(end)}",
        )


@cause(
    "csr-pending",
    Rank(Stage.AHEAD, 4),
    On.AUDIT,
    means="Audit: a node's CSR is open. The message says who filed it.",
    advice="Gate the node, if you expect it.",
    severity=Severity.WARNING,
)
def csr_pending(case: Case) -> Iterator[Finding]:
    for csr, decision, reason in (each for each in rule_on(case.facts, case.plan, case.name) if each.csr.pending):
        state = {Decision.REFUSED: f"would be refused: {reason}", Decision.VALID: "is pending"}.get(
            decision, f"is pending ({reason})"
        )
        yield Finding(
            f"the {csr.kind} CSR {csr.name} for {case.name}, filed by {csr.requester}, {state}",
            command=case.command("describe", "csr", csr.name),
            object=f"csr/{csr.name}",
            evidence=reason,
            since=created_at(csr.obj),
            code="csr-refused" if decision is Decision.REFUSED else "",
            severity=Severity.WARNING,
            topic=csr.kind,
        )


@cause(
    "pool-paused",
    Rank(Stage.AHEAD, 5),
    On.AUDIT,
    means="Audit: the node's pool is paused.",
    advice="Unpause it when you can.",
    severity=Severity.WARNING,
)
def pool_paused(case: Case) -> Iterator[Finding]:
    for pool in filter(is_paused, pools_of(case.facts, case.name)):
        name, current, wanted = name_of(pool), noted(case.node, "currentConfig"), pool_config(pool)
        message = f"its pool {name} is paused"
        if current != wanted:
            message += f", and the node is behind it: it has {current}, not {wanted}"
        yield Finding(
            message,
            command=case.command("describe", "machineconfigpool", name),
            object=f"machineconfigpool/{name}",
            evidence="spec.paused: true",
            topic=name,
        )


@cause(
    "network-pod-restarts",
    Rank(Stage.AHEAD, 6),
    On.AUDIT,
    means="Audit: a Ready network pod has restarted. Three times, the last within a day and after the node's first "
    "hour, is a warning.",
    advice="Read its previous log.",
    severity=Severity.INFO,
)
def network_pod_restarts(case: Case) -> Iterator[Finding]:
    for required in required_pods(case.facts, case.plan, case.name) if case.node else ():
        for pod in filter(restarts, required.pods if required.met else ()):
            containers = [status for status, _ in statuses(pod)]
            last = max(time_at(status, "lastState", "terminated", "finishedAt") or 0.0 for status in containers)
            # Each reboot restarts every container once.
            often = any(number(status, "restartCount") >= MANY_RESTARTS for status in containers)
            # While a node or a cluster comes up, its network pods restart until what they need is there.
            recent = not last or (case.facts.now - last < DAY and last > (created(case.node) or 0.0) + HOUR)
            message = f"{key_of(pod)} has {plural(restarts(pod), 'restart')}"
            yield Finding(
                f"{message}, the last {span(max(case.facts.now - last, 0))} ago" if last else message,
                command=case.command("describe", "pod", "-n", *key_of(pod).split("/", 1)),
                object=f"pod/{key_of(pod)}",
                since=timestamp(last) if last else None,
                topic=required.key,
                severity=Severity.WARNING if often and recent else Severity.INFO,
            )
