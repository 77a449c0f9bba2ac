# SPDX-License-Identifier: GPL-3.0-or-later
"""The steps of a join. A known failure stops one of them, and explains only a finding that names the same step."""

from __future__ import annotations

from enum import Enum


class Step(Enum):
    START = "start"  # the host's set-up, the runtime or the kubelet
    REGISTRATION = "registration"  # the client CSR, the Node or its heartbeat
    IMAGES = "images"
    NETWORK = "network"
    PODS = "pods"
    READY = "ready"  # the Node's conditions and taints
    MACHINE_CONFIG = "machine_config"
    SERVING = "serving"  # logs and exec
    TRAFFIC = "traffic"
    ANY = "any"  # it can stop each of them, as a full disk does


JOINING_STEPS = (Step.START, Step.REGISTRATION)
POD_STEPS = (Step.NETWORK, Step.PODS, Step.IMAGES)
