# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads the nodes-config.yaml of `oc adm node-image create`."""

from __future__ import annotations

import ipaddress
from pathlib import Path
from typing import Any

import yaml

from .._model.csr_request import canonical
from .._model.errors import InputError
from .._model.names import is_valid_name, node_name
from .._model.objects import Obj, dicts, mapping, text
from .._model.plan import Target
from .._model.text import one_line

MOST_BYTES = 4 * 1024 * 1024  # room for 2000 hosts with bonds and VLANs
_THE_RIGHT_FILE = "give the nodes-config.yaml from which `oc adm node-image create` made the image"


def read_hosts(given: str) -> dict[str, Target]:
    """`given` may also be the folder, as for `oc`'s --dir."""
    path = Path(given) / "nodes-config.yaml" if Path(given).is_dir() else Path(given)
    try:
        return _targets(_load(path))
    except InputError as error:
        raise InputError(f"nodes_config {path}: {error}") from None


def _load(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise InputError(f"it is larger than {MOST_BYTES // 1024**2} MiB; {_THE_RIGHT_FILE}")
        documents = [each for each in yaml.safe_load_all(content) if each is not None]
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        # The parser's own message would quote the file, which may hold a network's password.
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"it is not YAML{f' in line {mark.line + 1}' if mark else ''}; {_THE_RIGHT_FILE}") from None
    if len(documents) > 1:
        raise InputError("it holds several YAML documents; put all hosts into one list `hosts`")
    return documents[0] if documents else None


def _targets(config: Any) -> dict[str, Target]:
    hosts = config.get("hosts") if isinstance(config, dict) else None
    if not hosts or not isinstance(hosts, list) or not all(isinstance(host, dict) for host in hosts):
        raise InputError(f"it has no list `hosts` with an entry for each host; {_THE_RIGHT_FILE}")
    if "rendezvousIP" in config or any(host.get("role") == "master" for host in hosts):
        raise InputError(f"it is the agent-config.yaml of a whole cluster's install; {_THE_RIGHT_FILE}")
    found: dict[str, Target] = {}
    for position, host in enumerate(hosts, 1):
        name = node_name(host.get("hostname") or "")
        if not name:
            mac = "".join(f" ({text(each, 'macAddress')})" for each in dicts(host, "interfaces")[:1])
            raise InputError(
                f"host {position}{mac[:40]} has no hostname, so its node's name is not known; add the name "
                "that DHCP or DNS gives it as `hostname`, or gate these hosts with `new_nodes`"
            )
        if not is_valid_name(name):
            raise InputError(f"the hostname of host {position}, {one_line(name, 80)}, is not a valid node name")
        if name in found:
            raise InputError(f"two hosts have the hostname {name}")
        found[name] = _target(name, host)
    return found


def _target(name: str, host: Obj) -> Target:
    """Where a host also takes addresses from DHCP or a router, the file does not tell all of that IP version."""
    addresses, dynamic = set(), set()
    for interface in dicts(host, "networkConfig", "interfaces"):
        for version in (4, 6):
            settings = mapping(interface, f"ipv{version}")
            if interface.get("state") in ("down", "absent") or settings.get("enabled") is False:
                continue
            if settings.get("dhcp") is True or settings.get("autoconf") is True:
                dynamic.add(version)
            addresses |= {_address(name, entry.get("ip")) for entry in dicts(settings, "address")}
    return Target(frozenset(addresses), dynamic_ip_versions=frozenset(dynamic))


def _address(name: str, given: Any) -> str:
    try:
        return canonical(str(ipaddress.ip_interface(str(given).strip()).ip))
    except ValueError:
        raise InputError(f"the address {one_line(given, 60)} of {name} is no IP address") from None
