# SPDX-License-Identifier: GPL-3.0-or-later
"""The effects of a run on a live cluster."""

from __future__ import annotations

from .._approval.cluster_network import ClusterNetworkReader
from .._checks.cluster.server_version import ServerVersion
from .._checks.node.kubelet_asker import KubeletProber
from .._hold.rights import RightsCheck
from .._machines.scaler import Scaler
from .._machines.user_data import UserDataAsker
from .._rules.effect import Effect
from .._test_pods.runner import UsersPodRunner
from .._traffic.asking.asker import TrafficAsker
from .._traffic.probe.runner import ProbePods

EFFECTS: tuple[type[Effect], ...] = (
    ServerVersion,
    ClusterNetworkReader,
    Scaler,
    UserDataAsker,
    KubeletProber,
    TrafficAsker,
    ProbePods,
    RightsCheck,
    UsersPodRunner,
)
