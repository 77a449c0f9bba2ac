# SPDX-License-Identifier: GPL-3.0-or-later
"""A host's disk, processors, memory and swap."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from .._diagnosis.log_sources import has_not_joined, symptom
from .._logs import host_output
from .._logs.host_output import GIBIBYTE
from .._model.finding import Finding, Rank, Severity, Stage
from .._model.objects import is_true
from .._rules.case import Case
from .._rules.registry import Needs, On, cause
from .common import BEFORE_AND_AFTER, of_host, output, warning

IMAGE_STORE = "/var/lib/containers"
# In free bytes.
FULL, LEAST_FOR_AN_INSTALL, ADVISED_FREE = 100 << 20, 1 * GIBIBYTE, 15 * GIBIBYTE
KUBELET_EVICTS_BELOW = 0.15
# OpenShift asks for 8 GB, and the kernel keeps part of that for itself.
ADVISED_CPUS, ADVISED_MEMORY = 2, 7 * GIBIBYTE


@cause(
    "host-disk-low",
    Rank(Stage.HOST, 5),
    *BEFORE_AND_AFTER,
    means="Host: it has little or no space for images.",
    advice="Free or add space under `/var`.",
    needs=Needs(host_commands={"image-disk": f"df -Pk / /var /var/lib {IMAGE_STORE}"}),
)
def host_disk_low(case: Case) -> Iterator[Finding]:
    disk = host_output.disk_of(output(case, "image-disk"), IMAGE_STORE)
    if not disk or not disk.size:
        return

    def low(effect: str) -> Finding:
        free, size = (f"{amount / GIBIBYTE:.1f} GiB" for amount in (disk.free, disk.size))
        message = f"the disk that holds {IMAGE_STORE} ({disk.mount}) has {free} of {size} free{effect}"
        return of_host(case, message, f"Free or add space under {disk.mount}", "image-disk")

    if not case.install:
        seen = symptom(case)
        is_the_cause = seen is not None and (has_not_joined(seen) or is_true(case.node, "DiskPressure"))
        if disk.free < FULL:
            yield replace(low(""), severity=Severity.ERROR if is_the_cause else Severity.WARNING)
    elif disk.free < LEAST_FOR_AN_INSTALL:
        # Only on OpenShift is it known that the images go there, and how large they are.
        finding = low(", too little for the node's images")
        yield finding if case.install.is_openshift or disk.free < FULL else warning(finding)
    elif disk.free < KUBELET_EVICTS_BELOW * disk.size:
        yield warning(low(f", and by default the kubelet reports DiskPressure below {KUBELET_EVICTS_BELOW:.0%}"))
    elif disk.free < ADVISED_FREE and case.install.is_openshift:
        yield warning(low(f", and OpenShift asks for {ADVISED_FREE // GIBIBYTE} GB"))


@cause(
    "host-too-small",
    Rank(Stage.HOST, 54),
    On.BEFORE_INSTALL,
    means="Preflight, of a host: it has fewer CPUs or less memory than OpenShift asks for.",
    advice="Give the host more, or expect the platform's pods to fill it.",
    needs=Needs(host_commands={"cpus": "nproc", "memory": "cat /proc/meminfo"}),
    severity=Severity.WARNING,
)
def host_too_small(case: Case) -> Iterator[Finding]:
    cpus, memory = output(case, "cpus"), re.search(r"MemTotal: +(\d{1,15}) kB", output(case, "memory"))
    amounts = []
    if re.fullmatch(r"[0-9]{1,6}", cpus) and int(cpus) < ADVISED_CPUS:
        amounts.append(f"{cpus} CPU")
    if memory and int(memory[1]) * 1024 < ADVISED_MEMORY:
        amounts.append(f"{int(memory[1]) * 1024 / GIBIBYTE:.1f} GiB of memory")
    if amounts and case.install and case.install.is_openshift:
        message = f"the host has {' and '.join(amounts)}, and OpenShift asks for {ADVISED_CPUS} CPUs and 8 GB"
        yield of_host(case, message, "")


@cause(
    "host-swap-on",
    Rank(Stage.HOST, 56),
    On.BEFORE_INSTALL,
    means="Preflight, of a host: swap is on.",
    advice="On the host, run `swapoff -a`, and take it out of /etc/fstab.",
    needs=Needs(host_commands={"swap": "cat /proc/swaps"}),
    severity=Severity.WARNING,
)
def host_swap_on(case: Case) -> Iterator[Finding]:
    """openshift-ansible turns it off by itself. kubeadm does not."""
    devices = host_output.swap_devices(output(case, "swap"))
    if devices and case.install and not case.install.is_openshift:
        message = f"swap is on ({', '.join(devices)}), and by default the kubelet refuses to start with it"
        yield of_host(case, message, "")
