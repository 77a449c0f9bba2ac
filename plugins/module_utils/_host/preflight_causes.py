# SPDX-License-Identifier: GPL-3.0-or-later
"""Declares the finding codes and the rights of the preflight's check `hosts`, which host_preflight.py judges."""

from __future__ import annotations

from .._model.finding import Finding, Rank, Stage
from .._rules.case import Case
from .._rules.registry import CAUSES, Cause, Needs, On, Right, rule

_CONFIG, _WHY = "config.openshift.io", "For the preflight's check `hosts`."
# A code, what it means, and what to do.
_CODES = (
    ("host-config-server-unreachable", "it cannot reach the machine config server.", "Check DNS, and port 22623."),
    ("host-registry-unreachable", "it cannot reach the release image's registry.", "Check the proxy and the mirrors."),
    ("host-python-too-old", "this ansible-core cannot use its Python.", "Use ansible-core 2.16 for RHEL 8."),
    ("host-subnet-overlaps", "its subnet overlaps the pod or service network.", "Move that interface."),
    ("host-too-small", "it has fewer CPUs or less memory than OpenShift asks for.", "Give it more."),
    ("host-joined-before", "it has a kubelet certificate already.", "Remove it, if it is from another cluster."),
    ("host-swap-on", "swap is on.", "Turn it off."),
    ("host-firewall-on", "firewalld is active.", "Open the kubelet's and the network plugin's ports."),
)
for position, (code, means, advice) in enumerate(_CODES):
    CAUSES[code] = Cause(code, Rank(Stage.HOST, 50 + position), f"Preflight, of a host: {means}", advice)


@rule(
    On.PREFLIGHT,
    needs=Needs(
        rights=(
            *(
                Right("get", _CONFIG, each, _WHY, names=("cluster",))
                for each in ("infrastructures", "networks", "proxies")
            ),
            Right("list", _CONFIG, "imagedigestmirrorsets", _WHY),
            Right("list", "operator.openshift.io", "imagecontentsourcepolicies", _WHY),
        )
    ),
)
def hosts_are_judged_one_by_one(case: Case) -> list[Finding]:
    """The cluster's part of the preflight only reads what each host is then held against."""
    return []
