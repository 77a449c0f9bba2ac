# SPDX-License-Identifier: GPL-3.0-or-later
"""Why a Machine has no Node, and why a set has too few Machines."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .._checks.node.joining import unclaimed_csrs
from .._model.csr_request import Csr
from .._model.facts import Facts
from .._model.finding import Finding, Outlook, Rank, Stage
from .._model.machines import (
    BARE_METAL_HOSTS,
    MACHINE_API,
    MACHINES,
    dns_names,
    linked_node,
    machine_of,
    machineset,
    phase_of,
    replicas_of,
)
from .._model.names import short_name
from .._model.objects import Obj, condition, created, describe_condition, is_true, name_of, text, time_at
from .._model.pods import event_time, is_serving
from .._model.text import plural, some, span
from .._model.verdict import Problem
from .._rules.case import Case
from .._rules.registry import Needs, Streams, cause
from . import provider
from .check import Why
from .cluster_logs import NO_CSR, config_servers
from .scaler import SCALING
from .sets import autoscaler_note, members
from .user_data import USER_DATA

USUAL_BOOT = 600.0  # from the instance's start to its CSR; real clouds took up to 5 minutes
_CONSOLE = (
    "Read the instance's console log. Its first boot must reach api-int on port 22623, and then pull the OS image"
)


@cause(
    "machine-failed",
    Rank(Stage.NAMES, 20),
    Why.MACHINE_FAILED,
    means="A Machine is `Failed`, which is final. The message has the cloud's words.",
    advice="Mend the MachineSet or the quota, and delete the Machine so that its set makes another.",
    outlook=Outlook.LASTING,
)
def machine_failed(case: Case, problem: Problem) -> Iterator[Finding]:
    yield failure_of(case, problem.subject)


@cause(
    "machine-not-joining",
    Rank(Stage.NAMES, 21),
    Why.MACHINE_WITHOUT_NODE,
    means="A Machine has no Node. The message says how far it came: the cloud's error, its BareMetalHost, or what the "
    "cluster shows of its first boot.",
    advice="Read the Machine's events, and the instance's console log.",
    needs=Needs(
        helpful=(
            Streams(
                "events", lambda facts, plan: provider.streams_to_explain(provider.MACHINE_EVENTS, members(facts, plan))
            ),
        )
    ),
)
def machine_not_joining(case: Case, problem: Problem) -> Iterator[Finding]:
    machine = problem.subject
    if not machine:
        return
    made = created(machine) or 0.0
    if case.node and (created(case.node) or 0.0) >= made:
        yield _not_linked(case, machine)
    elif not any(csr.is_bootstrap and csr.created >= made for csr in case.facts.csrs_for(case.name)):
        yield why_no_node(case, machine)  # else its CSR's own causes tell


@cause(
    "machineset-short",
    Rank(Stage.NAMES, 22),
    Why.SET_SHORT,
    means="A MachineSet has fewer Machines than were asked for. In an audit: fewer of them have a Node than it wants.",
    advice="Read the set's events, and the log of machine-api-controllers.",
)
def machineset_short(case: Case, problem: Problem) -> Iterator[Finding]:
    name = problem.subject
    found, scaling = machineset(case.facts, name), case.facts.answer(SCALING, name)
    finding = about_set(case, name, problem.message)
    if not found:
        yield replace(finding, notes=("the set was deleted",))
    elif replicas_of(found) < (case.plan.machinesets[name] or 0):
        state = f"its replicas are {replicas_of(found)}"
        yield replace(finding, notes=tuple(filter(None, (state, scaling and scaling.detail, autoscaler_note(found)))))
    else:
        events = [each for each in case.facts.events_about("MachineSet", found) if each.get("type") == "Warning"]
        paused = describe_condition(condition(found, "Paused")) if is_true(found, "Paused") else ""
        yield replace(finding, quote=paused or text(max(events, key=event_time, default={}), "message"))


def about_set(case: Case, name: str, message: str) -> Finding:
    command = case.command("describe", "machinesets.machine.openshift.io", "-n", MACHINE_API, name)
    return Finding(message, object=f"machineset/{name}", command=command, topic=name)


def failure_of(case: Case, machine: Obj) -> Finding:
    said = provider.final_error(machine)
    return _about(case, machine, "is Failed", quote=said, topic=text(machine, "status", "errorReason"))


def why_no_node(case: Case, machine: Obj) -> Finding:
    facts, phase = case.facts, phase_of(machine) or "new"
    host = provider.host_of(facts, machine)
    if error := provider.host_error(host):
        finding = _about(
            case, machine, f"is {phase}, and its BareMetalHost {name_of(host)} has an error", error, "host"
        )
        return replace(
            finding,
            hint="Mend the host, or its entry",
            command=case.command("describe", "baremetalhost", "-n", MACHINE_API, name_of(host)),
        )
    if error := provider.retried_error(facts, machine):
        finding = _about(case, machine, f"is {phase}, and its controller keeps trying", error, "provider")
        is_out_of_hosts = text(machine, "status", "errorReason") == "InsufficientResources"
        return replace(finding, notes=_why_no_host_is_free(facts) if is_out_of_hosts else ())
    if provider.has_instance(machine):
        return _never_asked(case, machine)
    if is_true(machine, "Paused"):
        return _about(case, machine, "is left alone", describe_condition(condition(machine, "Paused")), "paused")
    state = f"its BareMetalHost {name_of(host)} is {provider.host_state(host)}" if host else "has no instance yet"
    is_young = facts.now - (created(machine) or 0.0) < USUAL_BOOT
    finding = _about(case, machine, f"is {phase}, and {state}")
    return replace(finding, outlook=Outlook.NORMAL if host or is_young else None)


def _why_no_host_is_free(facts: Facts) -> tuple[str, ...]:
    hosts, unused = facts.all(BARE_METAL_HOSTS), provider.unused_hosts(facts)
    if not hosts:
        return ()
    broken_first = sorted(unused, key=lambda host: not provider.host_error(host))
    states = (f"{name_of(host)}: {provider.host_error(host) or provider.host_state(host)}" for host in broken_first[:3])
    return (f"{len(hosts) - len(unused)} of {plural(len(hosts), 'BareMetalHost')} in use", *states)


def _never_asked(case: Case, machine: Obj) -> Finding:
    facts = case.facts
    since = time_at(condition(machine, "InstanceExists"), "lastTransitionTime") or created(machine) or facts.now
    state = f"has been {phase_of(machine)} for {span(max(facts.now - since, 0))}"
    faults, clues = _first_boot(facts, machine)
    if not faults and (stray := _csr_for_no_machine(facts, machine)):
        names = some(dns_names(machine)) or "it has none"
        message = f"{state}, and {stray.name} asks for {stray.node}, which is no InternalDNS name of it ({names})"
        hint = "Correct the host's name in DHCP or DNS. To take the host as it is, give its name in `nodes`"
        return replace(_about(case, machine, message, topic="name"), object=f"csr/{stray.name}", hint=hint)
    return replace(
        _about(case, machine, f"{state}, and no CSR came for it", topic=NO_CSR),
        hint=_CONSOLE,
        notes=(*faults, *clues),
        outlook=Outlook.NORMAL if not faults and facts.now - since < USUAL_BOOT else None,
    )


def _first_boot(facts: Facts, machine: Obj) -> tuple[list[str], list[str]]:
    """What is wrong with all that a first boot needs, and what else the cluster shows of it."""
    faults: list[str] = []
    clues: list[str] = []
    if secret := provider.user_data_secret(machine):
        answer = facts.answer(USER_DATA, secret)
        state = "was not looked up" if not answer else "exists" if answer.ok else "does not exist"
        (faults if answer and not answer.ok else clues).append(f"its user data's Secret {secret} {state}")
    if servers := config_servers(facts):
        ready = sum(map(is_serving, servers))
        (clues if ready else faults).append(f"{ready} of {len(servers)} machine-config-server pods Ready")
    else:
        clues.append("no machine-config-server pod was seen")
    if image := provider.boot_image(machine):
        joined = sum(provider.boot_image(each) == image for each in facts.all(MACHINES).values() if linked_node(each))
        clues.append(f"{plural(joined, 'other Machine')} joined from its boot image {image}")
    return faults, clues


def _csr_for_no_machine(facts: Facts, machine: Obj) -> Csr | None:
    made, own = created(machine) or 0.0, set(map(short_name, dns_names(machine)))
    strays = [
        csr
        for csr in unclaimed_csrs(facts)
        if csr.pending and csr.created >= made and csr.node not in dns_names(machine_of(facts, csr.node))
    ]
    return max(strays, key=lambda csr: (short_name(csr.node) in own, csr.created), default=None)


def _not_linked(case: Case, machine: Obj) -> Finding:
    finding = _about(case, machine, f"is not linked to the Node {case.name}", topic="link")
    is_young = case.facts.now - (created(case.node) or 0.0) < USUAL_BOOT
    return replace(
        finding,
        notes=("the Node must get the Machine's provider ID from the cloud's controller, or have its address",),
        outlook=Outlook.NORMAL if is_young else None,
    )


def _about(case: Case, machine: Obj, state: str, quote: str = "", topic: str = "") -> Finding:
    name = name_of(machine)
    command = case.command("describe", "machines.machine.openshift.io", "-n", MACHINE_API, name)
    message = f"the Machine {name} {state}"
    return Finding(message, object=f"machine/{name}", evidence=quote, command=command, quote=quote, topic=topic)
