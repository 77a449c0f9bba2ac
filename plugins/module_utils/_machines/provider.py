# SPDX-License-Identifier: GPL-3.0-or-later
"""What the cloud, or the bare metal operator, says of a Machine."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .._model.facts import Facts
from .._model.machines import BARE_METAL_HOSTS, MACHINE_API, linked_node, phase_of
from .._model.objects import Obj, condition, dicts, mapping, name_of, text
from .._model.pods import event_time
from .._model.streams import Stream

MACHINE_EVENTS = Stream("events", MACHINE_API)
_SPEC = "spec.providerSpec.value"
_SECRETS = ("userDataSecret.name", "userData.name")  # the second is bare metal's
# AWS; Azure; Nutanix and Power VS; bare metal; OpenStack and IBM Cloud; vSphere. GCP's is in its boot disk.
_IMAGES = ("ami.id", "image.resourceID", "image.version", "image.name", "image.url", "image", "template")
FIELDS = {
    "machines": (
        "metadata.ownerReferences",
        *(f"status.{key}" for key in ("phase", "nodeRef", "addresses", "errorReason", "errorMessage", "conditions")),
        "status.providerStatus.conditions",
        *(f"{_SPEC}.{key}" for key in (*_SECRETS, "ami.id", "image", "template", "disks.image")),
    ),
    "machinesets": ("metadata.annotations", "spec.replicas", "status"),
    "baremetalhosts": ("spec.consumerRef", "status.errorType", "status.errorMessage", "status.provisioning.state"),
}
# A healthy Machine gets this as a warning too, while its instance starts.
_ONLY_WAITING = re.compile(r"requeue in: \S+$")


def streams_to_explain(stream: Stream, machines: Iterable[Obj]) -> list[Stream]:
    """A stream that only explains is followed once a Machine lacks its Node."""
    return [] if all(map(linked_node, machines)) else [stream]


def final_error(machine: Obj) -> str:
    said = (text(machine, "status", key) for key in ("errorReason", "errorMessage"))
    return ": ".join(filter(None, said))


def retried_error(facts: Facts, machine: Obj) -> str:
    """Providers differ in where they put it: the status, a condition of their own, or only an event."""
    exists = condition(machine, "InstanceExists")
    said = [final_error(machine), text(exists, "message") if exists.get("status") == "Unknown" else ""]
    for each in dicts(machine, "status", "providerStatus", "conditions"):
        if each.get("status") == "False" or "Failed" in text(each, "reason"):
            said.append(text(each, "message"))
    if phase_of(machine) in ("", "Provisioning"):
        events = sorted(facts.events_about("Machine", machine), key=event_time, reverse=True)
        said += [text(event, "message") for event in events[:1] if text(event, "reason").startswith("Failed")]
    return next((each for each in said if each and not _ONLY_WAITING.search(each)), "")


def has_instance(machine: Obj) -> bool:
    return phase_of(machine) in ("Provisioned", "Running")


def boot_image(machine: Obj) -> str:
    disks = dicts(machine, *_SPEC.split("."), "disks")
    return _first_of(machine, _IMAGES) or next((text(disk, "image") for disk in disks), "")


def user_data_secret(machine: Obj) -> str:
    return _first_of(machine, _SECRETS)


def host_of(facts: Facts, machine: Obj) -> Obj:
    """The BareMetalHost that it was given."""

    def by_consumer() -> dict[str, Obj]:
        return {text(host, "spec", "consumerRef", "name"): host for host in facts.all(BARE_METAL_HOSTS).values()}

    hosts = facts.memo("hosts by machine", (BARE_METAL_HOSTS.kind,), by_consumer)
    return hosts.get(name_of(machine), {}) if machine else {}


def host_error(host: Obj) -> str:
    return ": ".join(filter(None, (text(host, "status", key) for key in ("errorType", "errorMessage"))))


def host_state(host: Obj) -> str:
    return text(host, "status", "provisioning", "state") or "not registered"


def unused_hosts(facts: Facts) -> list[Obj]:
    return [host for host in facts.all(BARE_METAL_HOSTS).values() if not mapping(host, "spec", "consumerRef")]


def _first_of(machine: Obj, paths: Iterable[str]) -> str:
    return next(filter(None, (text(machine, *f"{_SPEC}.{path}".split(".")) for path in paths)), "")
