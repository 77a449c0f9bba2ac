# SPDX-License-Identifier: GPL-3.0-or-later
"""What is known of a host's install before it starts."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Install:
    """It holds no secret, and travels in a task's result."""

    # From the cluster:
    our_api_url: str = ""  # the kubeconfig's
    internal_api_url: str = ""  # the one that nodes use; empty where the cluster does not say
    api_addresses: list[str] = field(default_factory=list)  # what an installed node's own DNS gives for its name
    is_openshift: bool = False
    clock_offset: float = 0.0  # of the cluster's clock from ours
    proxy: str = ""
    proxy_has_login: bool = False  # which `proxy` lacks
    no_proxy: str = ""
    proxy_is_known: bool = False
    registry: str = ""
    network_type: str = ""
    pod_mtu: int = 0
    networks: list[str] = field(default_factory=list)  # of pods and of services
    node_addresses: list[str] = field(default_factory=list)  # of a few nodes
    # The workers' MachineConfigs that OpenShift did not generate. None where the pools cannot be read.
    own_machine_configs: list[str] | None = field(default_factory=list)

    # From the playbook:
    ansible_version: str = ""
    interpreter: str = ""
    config_server: str = ""  # where the user has told openshift-ansible to fetch the host's config
    config_server_port: str = ""
