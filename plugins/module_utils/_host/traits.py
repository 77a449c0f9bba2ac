# SPDX-License-Identifier: GPL-3.0-or-later
"""What a host shows that can be held against a healthy one."""

from __future__ import annotations

from .._logs import host_output, systemd
from .._model.evidence import Evidence, HostEvidence

# Outputs of one word, each with what it is.
_SETTINGS = {"selinux": "SELinux mode", "firewalld-state": "firewalld", "forwarding": "net.ipv4.ip_forward"}


def traits_of_hosts(evidence: Evidence) -> dict[str, dict[str, str]]:
    return {name: _traits(host) for name, host in evidence.hosts.items() if host.commands}


def _traits(host: HostEvidence) -> dict[str, str]:
    """An empty value means only that the thing is there."""
    said = {name: each.output for name, each in host.commands.items()}
    traits = {what: said[name] for name, what in _SETTINGS.items() if len(said.get(name, "").split()) == 1}
    if mtu := host_output.mtus(said.get("links", "")).get(host_output.default_device(said.get("routes", ""))):
        traits["MTU of the default route's interface"] = str(mtu)
    if host_output.swap_devices(said.get("swap", "")):
        traits["swap"] = ""
    return traits | {f"failed unit {unit}": "" for unit in systemd.failed_units(said.get("failed-units", ""))}
