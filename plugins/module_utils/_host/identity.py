# SPDX-License-Identifier: GPL-3.0-or-later
"""The name and the certificate with which a host joins."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._checks.node.joining import mismatch, unclaimed_csrs
from .._model.finding import Finding, Rank, Severity, Stage
from .._model.names import node_name
from .._rules.case import Case
from .._rules.registry import Needs, On, cause
from .common import command, of_host


@cause(
    "host-name-differs",
    Rank(Stage.JOINING, 6),
    On.EVIDENCE,
    means="Host: it has another name than the one awaited.",
    advice="As for `node-name-mismatch`.",
    needs=Needs(host_commands={"hostname": "uname -n"}),
)
def host_name_differs(case: Case) -> Iterator[Finding]:
    said, codes = command(case, "hostname"), {each.code for each in case.known}
    actual = node_name(said.output)
    # Where the node did ask under our name, its kubelet overrides the host's name, and that is fine.
    if said.code != 0 or actual == case.name or not codes & {"csr-never-filed", "node-not-registered"}:
        return
    if "csr-never-filed" in codes and any(csr.node == actual for csr in unclaimed_csrs(case.facts)):
        found = mismatch(case.name, actual, "the host calls itself, and a CSR asks for,")
        found = replace(found, code="node-name-mismatch")
    else:
        found = mismatch(case.name, actual, "the host calls itself")
    yield replace(found, object=f"host/{case.name}", files=("hostname",))


@cause(
    "host-joined-before",
    Rank(Stage.HOST, 55),
    On.BEFORE_INSTALL,
    means="Preflight, of a host: it has a kubelet certificate already.",
    advice="If it is from another cluster or name, stop the kubelet and remove /var/lib/kubelet/pki.",
    needs=Needs(host_commands={"old-certificate": "ls /var/lib/kubelet/pki/kubelet-client-current.pem"}),
    severity=Severity.WARNING,
)
def host_joined_before(case: Case) -> Iterator[Finding]:
    listing = command(case, "old-certificate")
    if listing.code == 0 and listing.output.endswith(".pem"):
        message = "the host has a kubelet certificate from an earlier join, and files no client CSR while that is valid"
        yield of_host(case, message, "")
