# SPDX-License-Identifier: GPL-3.0-or-later
"""Every reason why a check may be left not proven. The list is closed, and the manual's table is made from it."""

from __future__ import annotations

from enum import Enum


class Gap(Enum):
    NO_RIGHT_TO_KUBELETS = (
        "no right to nodes/proxy",
        "Bind the ClusterRole nodegate-gate. Until then only the kubelet's CSRs are checked.",
    )
    NO_RIGHT_TO_PODS = ("no right to pods/proxy", "Bind the ClusterRole nodegate-gate or nodegate-audit.")
    NO_RIGHT_TO_LIST = ("no right to list what it needs", "Bind the ClusterRole nodegate-gate or nodegate-audit.")
    NOT_IN_FILES = ("files of this kind do not show it", "Audit the live cluster.")
    NO_NETWORK_PLUGIN = (
        "no known network plugin runs on the node",
        "Name the network plugin's DaemonSet in the option daemonsets.",
    )
    WORKS_ON_NO_NODE = (
        "it works on no other node either",
        "Look at the cluster as a whole: a network policy, a DaemonSet that is broken everywhere, or a control plane "
        "with no way to pods.",
    )
    NO_PEER = ("there is no other node to compare with", "Let the probe pod run, or gate the node beside a Ready one.")
    NO_POD_TO_ASK = ("the node has no pod to ask", "Let the probe pod run.")
    GATEWAY = (
        "a gateway answers in the place of the API server",
        "Let the probe pod run, or connect to the API server directly.",
    )
    ROUTE_VARIES = (
        "only some requests get through, on other nodes too",
        "Let the probe pod run. Behind a tunnel such as Konnectivity, look for a node that is cut off.",
    )
    SHORT_REPLIES = (
        "no pod sends a full-size packet to the node",
        "Bind the ClusterRole nodegate-gate, so that the API server can send one.",
    )
    PROBE_OFF = ("probe_pod is false", "Leave probe_pod at auto.")
    PROBE_NOT_IN_A_LOOK = ("an audit or check mode starts no pod", "Run node_wait on the node.")
    PROBE_NO_RIGHT = ("no right to start the probe pod", "Bind the ClusterRole nodegate-probe, from rbac/probe.yml.")
    PROBE_NO_IMAGE = ("there is no image for the probe pod", "Set probe_image to an image that has bash.")
    PROBE_REFUSED = (
        "the cluster refused the probe pod",
        "Read the refusal in the notice. Set probe_namespace to a namespace that admits the pod.",
    )
    PROBE_NEEDS_LINUX = ("the probe pod needs Linux", "Test a Windows node's Services and DNS with a pod of your own.")
    WORKERS_HELD = ("an operator waits for a worker, and all were held", "Run operator_wait after the release.")
    HOST_NOT_REACHED = ("the host cannot be reached", "Check that Ansible can log in to it.")
    HOST_LACKS_A_PROGRAM = ("the host lacks a program", "Install curl, iproute and coreutils on it.")

    def __init__(self, words: str, remedy: str) -> None:
        self.words, self.remedy = words, remedy

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")

    @classmethod
    def of(cls, code: str) -> Gap:
        return cls[code.upper().replace("-", "_")]
