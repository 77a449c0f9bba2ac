# SPDX-License-Identifier: GPL-3.0-or-later
"""The checks `live` and `ready`, which read only the Node and its Lease."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import auto

from ..._model.facts import Facts
from ..._model.finding import Finding, Outlook, Rank, Stage
from ..._model.join_steps import JOINING_STEPS, POD_STEPS, Step
from ..._model.nodes import boot_id, has_fresh_lease
from ..._model.objects import condition, describe_condition, dicts, is_true, text, time_at
from ..._model.plan import Plan
from ..._model.streams import LEASES
from ..._model.text import one_line, plural, span
from ..._model.verdict import HOLDS, Problem, Reason, Verdict, fails, holds_unless
from ..._rules.case import Case, changed_at
from ..._rules.registry import Needs, On, Right, Role, cause, check, lead
from ..machine_config.pools import noted
from .joining import to_its_client_csr

# What node-problem-detector sets for a node that cannot run pods. Any other condition is the user's own affair.
FAULTS = (
    "KernelDeadlock",
    "ReadonlyFilesystem",
    "XfsShutdown",
    "CperHardwareErrorFatal",
    "CorruptDockerOverlay2",
    "KubeletUnhealthy",
    "ContainerRuntimeUnhealthy",
)
PRESSURES = ("MemoryPressure", "DiskPressure", "PIDPressure")
_NO_CNI = re.compile(
    r"(?i)NetworkPluginNotReady|no CNI configuration|cni plugin not initialized|cni config uninitialized"
)
_NO_CNI_FILE = re.compile(
    r"(?i)(?:docker: network plugin is not ready: )?(?:no cni|cni plugin not init|cni config unin)"
)
_RUNTIME_DOWN = re.compile(r"container runtime is down|PLEG is not healthy")


class Why(Reason):
    NO_HEARTBEAT = auto()
    OLD_BOOT = auto()
    NOT_READY = auto()  # the subject of this and the next two is the Node's condition
    PRESSURE = auto()
    FAULT = auto()


_BAD_CONDITIONS = {
    **dict.fromkeys(PRESSURES, Why.PRESSURE),
    "NetworkUnavailable": Why.NOT_READY,
    **dict.fromkeys(FAULTS, Why.FAULT),
}


@check(
    "live",
    20,
    "Its Lease is fresh by the API server's clock, or was seen to move. "
    "A wrong clock on the controller or the node fails nothing.",
    needs=Needs(
        vital=(LEASES,),
        rights=(
            Right("watch", "coordination.k8s.io", "leases", "To see a Lease move when a clock is off.", (Role.AUDIT,)),
        ),
    ),
)
def live(facts: Facts, plan: Plan, name: str) -> Verdict:
    if facts.lacks(LEASES):
        return facts.for_lack_of(LEASES, "Leases")
    if has_fresh_lease(facts, name):
        return HOLDS
    renewed = time_at(facts.lease(name), "spec", "renewTime")
    if renewed is None:
        return facts.missing(Why.NO_HEARTBEAT, "the kubelet has no Lease")
    if renewed > facts.now:
        return fails(Why.NO_HEARTBEAT, f"its Lease lies {span(renewed - facts.now)} in the future and does not move")
    return fails(Why.NO_HEARTBEAT, f"its Lease was last renewed {span(facts.now - renewed)} ago")


@check(
    "ready",
    30,
    "Ready is True, with no memory, disk or PID pressure, and the network is not unavailable. node-problem-detector "
    f"reports none of {', '.join(FAULTS)}. Other conditions do not count.",
)
def ready(facts: Facts, plan: Plan, name: str) -> Verdict:
    node, problems = facts.node(name), []
    previous_boot = plan.target(name).previous_boot_id
    if previous_boot and boot_id(node) == previous_boot:
        problems.append(Problem(Why.OLD_BOOT, "the Node still reports the boot from before the reboot"))
    if not is_true(node, "Ready"):
        found = condition(node, "Ready")
        said = describe_condition(found) if found else "the kubelet has posted no Ready condition"
        problems.append(Problem(Why.NOT_READY, said, found))
    for found in dicts(node, "status", "conditions"):
        if found.get("status") == "True" and (why := _BAD_CONDITIONS.get(text(found, "type"))):
            problems.append(Problem(why, describe_condition(found), found))
    return holds_unless(problems)


# A host may be asking for the name of a Node that is not live.
lead(Why.NO_HEARTBEAT)(to_its_client_csr)


@cause(
    "node-rebooting",
    Rank(Stage.NODE, 2),
    On.FAILURE,
    means="It rebooted twice or more during the run.",
    advice="Read the previous boot's journal.",
    steps=(Step.MACHINE_CONFIG, Step.START),
)
def node_rebooting(case: Case) -> Iterator[Finding]:
    if (count := case.facts.reboots.get(case.name, 0)) >= 2:
        message = f"it rebooted {plural(count, 'time')} during this run"
        if state := noted(case.node, "state"):
            message += f", config state {state}"
        yield Finding(
            message,
            "On the host",
            command="journalctl --list-boots; journalctl -b -1 -n 100",
            evidence=f"bootID: {boot_id(case.node)}",
        )


@cause(
    "node-not-rebooted",
    Rank(Stage.NODE, 3),
    Why.OLD_BOOT,
    means="It still reports the boot from before an upgrade.",
    advice="Check that the host rebooted, and that its kubelet started.",
    outlook=Outlook.NORMAL,
    steps=JOINING_STEPS,
)
def node_not_rebooted(case: Case, problem: Problem) -> Iterator[Finding]:
    message = f"the Node still reports the boot {boot_id(case.node)} from before the reboot"
    yield Finding(message, "On the host", command="uptime; systemctl status kubelet")


@cause(
    "heartbeat-stale",
    Rank(Stage.NODE, 4),
    Why.NO_HEARTBEAT,
    means="Its Lease is old and does not move, whatever the Node says.",
    advice="Check the host and its kubelet.",
    steps=JOINING_STEPS,
)
def heartbeat_stale(case: Case, problem: Problem) -> Iterator[Finding]:
    renewed = text(case.facts.lease(case.name), "spec", "renewTime")
    yield Finding(
        f"{problem.message}, although the Node still says Ready" if is_true(case.node, "Ready") else problem.message,
        "On the host",
        f"lease/kube-node-lease/{case.name}",
        f"renewTime: {renewed or 'none'}",
        renewed or None,
        command="systemctl status kubelet",
        outlook=Outlook.NORMAL if noted(case.node, "state") == "Working" else None,  # it reboots for its update
    )


@cause(
    "node-pressure",
    Rank(Stage.NODE, 6),
    Why.PRESSURE,
    means="Memory, disk or PID pressure.",
    advice="Free what the message names.",
    steps=(Step.READY,),
)
def node_pressure(case: Case, problem: Problem) -> Iterator[Finding]:
    yield replace(_of_condition(case, problem), topic=text(problem.subject, "type"))


@cause(
    "node-faulty",
    Rank(Stage.NODE, 9),
    Why.FAULT,
    means="node-problem-detector reports a fault such as a kernel deadlock or a read-only file system.",
    advice="Read the condition in the message, and the host's kernel log.",
    steps=(Step.READY,),
)
def node_faulty(case: Case, problem: Problem) -> Iterator[Finding]:
    yield replace(_of_condition(case, problem), topic=text(problem.subject, "type"))


def _of_condition(case: Case, problem: Problem) -> Finding:
    found = problem.subject
    state = f"{text(found, 'type')}={text(found, 'status')}" if found else problem.message
    quote = text(found, "message") or text(found, "reason")
    return Finding(state, command=case.describe_node, evidence=problem.message, since=changed_at(found), quote=quote)


@cause(
    "cni-not-configured",
    Rank(Stage.PODS, 80),
    Why.NOT_READY,
    means="The node has no CNI file.",
    advice="Look at the network plugin's pod, which writes it.",
    outlook=Outlook.NORMAL,
    steps=POD_STEPS,
)
def cni_not_configured(case: Case, problem: Problem) -> Iterator[Finding]:
    if _NO_CNI.search(problem.message):
        listing = case.command("get", "pods", "-A", "--field-selector", f"spec.nodeName={case.name}")
        yield Finding(
            "the node has no CNI configuration yet",
            "The network plugin's pod writes it",
            command=listing,
            evidence=problem.message,
            since=changed_at(problem.subject),
            notes=_runtimes_own_reason(text(problem.subject, "message")),
        )


def _runtimes_own_reason(said: str) -> tuple[str, ...]:
    """Where the Ready condition says more than that there is no CNI file."""
    _, has_reason, reason = said.partition("\n")[0].rpartition("message:")
    reason = reason.removeprefix("Network plugin returns error:").strip()
    return (f"the runtime says: {one_line(reason, 200)}",) if has_reason and not _NO_CNI_FILE.match(reason) else ()


@cause(
    "node-not-ready",
    Rank(Stage.READINESS, 1),
    Why.NOT_READY,
    means="Ready is not True, or the network is unavailable. A container runtime that is down ranks before all pods.",
    advice="Read the condition in the message.",
    outlook=Outlook.NORMAL,
    variants={"runtime": Rank(Stage.NODE, 7)},
    steps=(Step.READY, Step.START, Step.NETWORK),
)
def node_not_ready(case: Case, problem: Problem) -> Iterator[Finding]:
    found = _of_condition(case, problem)
    yield replace(found, variant="runtime", outlook=Outlook.MAY_HEAL) if _RUNTIME_DOWN.search(found.quote) else found
