# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads a NO_PROXY list as Go programs do, kubectl and the kubelet among them."""

from __future__ import annotations

import ipaddress
import re
from urllib.parse import urlsplit


def proxy_to(url: str, proxy: str, no_proxy: str) -> str:
    """The proxy, unless the URL is exempt from it. Go never sends to this machine through one."""
    return "" if is_exempt(*host_and_port(url), f"localhost,127.0.0.0/8,::1,{no_proxy}") else proxy


def host_and_port(url: str) -> tuple[str, int]:
    try:
        parts = urlsplit(url)
        return parts.hostname or "", parts.port or (80 if parts.scheme == "http" else 443)
    except ValueError:
        return "", 443


def without_login(url: str) -> str:
    """Everything up to the last @ goes, since a password may hold any character."""
    scheme = re.match(r"(\w+://)?", url)
    start = scheme.end() if scheme else 0
    return url[:start] + url[start:].rpartition("@")[2]


def is_exempt(host: str, port: int, no_proxy: str) -> bool:
    return any(_covers(entry, host.lower().rstrip("."), port) for entry in no_proxy.lower().replace(",", " ").split())


def _covers(entry: str, host: str, port: int) -> bool:
    if match := re.fullmatch(r"(\[.*\]|[^:]*):([0-9]+)", entry):
        return int(match[2]) == port and _covers(match[1], host, port)
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        domain = entry.removeprefix("*").rstrip(".")
        return entry == "*" or host == domain or host.endswith(domain if domain.startswith(".") else f".{domain}")
