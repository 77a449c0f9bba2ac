# SPDX-License-Identifier: GPL-3.0-or-later
"""A host's clock, against the API server's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from email.utils import mktime_tz, parsedate_tz

from .._logs import chain, host_output
from .._model.evidence import NOT_RUN, HostEvidence
from .._model.finding import Finding, Rank, Severity, Stage
from .._model.install import Install
from .._model.text import span, timestamp
from .._rules.case import Case
from .._rules.registry import Needs, cause
from .common import BEFORE_AND_AFTER, machine_config_may_set, of_host, output, unless, warning
from .routes import API, routes_before_install

TOLERANCE = 60.0
# The signer dates a certificate five minutes back, so a smaller error does not stop a join.
STOPS_A_JOIN = 300.0
LONGEST_CERTIFICATE_LIFE = 366 * 86400


def clock_offset(host: HostEvidence | None, cluster_offset: float) -> float | None:
    """The host's clock less the API server's."""
    now = host_output.clock_seconds(host.commands.get("clock", NOT_RUN).output) if host else None
    return round(now - host.answered_at - cluster_offset, 1) if host and now is not None else None


def clock_is_far_off(case: Case) -> bool:
    return abs(_offset(case)) > STOPS_A_JOIN


def _offset(case: Case) -> float:
    return clock_offset(case.evidence.hosts.get(case.name), case.evidence.clock_offset) or 0.0


@cause(
    "host-clock-off",
    Rank(Stage.HOST, 3),
    *BEFORE_AND_AFTER,
    means="Host: its clock is over a minute off, so certificates can look invalid.",
    advice="Check chrony.",
    needs=Needs(host_commands={"chrony-unit": "systemctl show chronyd -p LoadState"}),
    variants={"slightly": Rank(Stage.JOINING)},
)
def host_clock_off(case: Case) -> Iterator[Finding]:
    offset = _offset(case)
    if abs(offset) <= TOLERANCE:
        return
    certain_effect = _no_valid_certificate(case, case.install) if case.install else ""
    message = (
        f"the host's clock is {span(abs(offset))} {'ahead of' if offset > 0 else 'behind'} the cluster's, "
        f"so {certain_effect or 'certificates can look invalid'}"
    )
    finding = replace(of_host(case, message, "On the host", "clock"), command="chronyc tracking; chronyc makestep")
    if case.install:
        yield unless(_may_yet_be_set(case, case.install), finding) if certain_effect else warning(finding)
    elif any(chain.doubts_the_time(clue.text) for each in case.known if each.node == case.name for clue in each.clues):
        yield replace(finding, severity=Severity.ERROR)
    else:
        yield finding if clock_is_far_off(case) else replace(finding, variant="slightly")


def _no_valid_certificate(case: Case, install: Install) -> str:
    now = host_output.clock_seconds(output(case, "clock")) or 0.0
    traces = "\n".join(output(case, route.tried) for route in routes_before_install(install)[API])
    start, end = (_certificate_date(traces, which) for which in ("start", "expire"))
    if start and now < start:
        return f"to it the API server's certificate is not valid until {timestamp(start)}"
    if end and now > end:
        return f"to it the API server's certificate expired at {timestamp(end)}"
    if not start and abs(_offset(case)) > LONGEST_CERTIFICATE_LIFE:
        return "to it no certificate of the cluster is valid"
    return ""


def _certificate_date(trace: str, which: str) -> float | None:
    dates = re.findall(rf"^\*\s+{which} date: (.*)", trace, re.M)
    parsed = parsedate_tz(dates[-1]) if dates else None
    return mktime_tz(parsed) if parsed else None


def _may_yet_be_set(case: Case, install: Install) -> str:
    """openshift-ansible checks no certificate of the cluster, and reboots the host before its kubelet starts."""
    if install.is_openshift and output(case, "chrony-unit") == "LoadState=not-found":
        return "the install adds chrony, which may yet set it"
    return machine_config_may_set("time server", install)
