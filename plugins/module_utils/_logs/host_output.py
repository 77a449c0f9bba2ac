# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads what a host's programs print. Any of it may be missing, or an error message instead."""

from __future__ import annotations

import ipaddress
import re
from contextlib import suppress
from typing import NamedTuple, Union

GIBIBYTE = 1 << 30
# curl's exit codes for a name that does not resolve, and for a connection that is refused, silent or cut.
CURL_UNRESOLVED, CURL_REFUSED = 6, 7
CURL_FAILURES = (5, CURL_UNRESOLVED, CURL_REFUSED, 28, 35, 52, 56)
GETENT_NOT_FOUND = 2
Address = Union[ipaddress.IPv4Interface, ipaddress.IPv6Interface]

_LINK = re.compile(r"^\d+: ([^\s:@]+)(?:@\S+)?:? .*?\bmtu (\d{1,6})", re.M)
_DISK = re.compile(r"^\S+ +([\d.]+[KMGTP]?) +[\d.]+[KMGTP]? +([\d.]+[KMGTP]?) +(?:\d+%|-) +(/.*)$", re.M)


class Disk(NamedTuple):
    mount: str
    size: float  # bytes
    free: float


def curl_error(output: str) -> str:
    """curl's complaint, without the status and the trace that we asked for."""
    lines = [line for line in output.splitlines() if line.strip() not in ("", "000")]
    complaints = [line[line.index("curl: (") :] for line in lines if "curl: (" in line]
    return complaints[-1] if complaints else " ".join(line for line in lines if line[0] not in "*<>{}")


def is_address(host: str) -> bool:
    return re.fullmatch(r"[0-9.]*|\[.*|.*:.*", host) is not None


def clock_seconds(output: str) -> float | None:
    """`date +%s` drops the fraction of the second."""
    return int(output) + 0.5 if re.fullmatch(r"[0-9]{1,12}", output) else None


def variables(output: str) -> dict[str, str]:
    """Of NAME=value lines. A later line wins."""
    pairs = (line.partition("=") for line in output.splitlines())
    return {name: value.strip("\"'") for name, equals, value in pairs if equals}


def mtus(links: str) -> dict[str, int]:
    return {name: int(mtu) for name, mtu in _LINK.findall(links)}


def default_device(routes: str) -> str:
    """The interface of the main table's default route. `ip` lists the preferred one first."""
    defaults = (line for line in routes.splitlines() if line.startswith("default ") and " table " not in line)
    return next((found[1] for line in defaults if (found := re.search(r" dev (\S+)", line))), "")


def addresses(listing: str) -> list[tuple[str, Address]]:
    """Each address of `ip address show`, with its interface."""
    found, device = [], ""
    for line in listing.splitlines():
        if heading := re.match(r"\d+: ([^\s:@]+)", line):
            device = heading[1]
        if address := re.search(r"\binet6? (\S+)", line):
            with suppress(ValueError):
                found.append((device, ipaddress.ip_interface(address[1])))
    return found


def disk_of(listing: str, path: str) -> Disk | None:
    """The file system that holds a path, from `df -k` or `df -h`."""
    disks = []
    for size, free, mount in _DISK.findall(listing):
        if f"{path}/".startswith(f"{mount.rstrip('/')}/"):
            with suppress(ValueError):
                disks.append(Disk(mount, _bytes(size), _bytes(free)))
    return max(disks, key=lambda disk: len(disk.mount), default=None)


def _bytes(amount: str) -> float:
    unit = amount[-1] if amount[-1].isalpha() else "K"
    return float(amount.rstrip("KMGTP")) * (1 << 10 * ("KMGTP".index(unit) + 1))


def swap_devices(swaps: str) -> list[str]:
    return re.findall(r"^(/\S+)\s+(?:file|partition)", swaps, re.M)


def python_version(output: str) -> tuple[int, int] | None:
    found = re.search(r"^Python (\d+)\.(\d+)", output, re.M)
    return (int(found[1]), int(found[2])) if found else None
