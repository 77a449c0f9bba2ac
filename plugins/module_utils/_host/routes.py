# SPDX-License-Identifier: GPL-3.0-or-later
"""The servers that a new host must reach, and each address by which it may."""

from __future__ import annotations

import re
from typing import NamedTuple

from .._model.install import Install
from .._model.no_proxy import host_and_port, proxy_to

API, CONFIG_SERVER, REGISTRY = "api", "config-server", "registry"
CONFIG_SERVER_PORT = 22623


class Route(NamedTuple):
    tried: str  # the name of curl's output, such as api-reach
    url: str
    proxy: str | None  # None: whatever the host's own environment says

    @property
    def looked_up(self) -> str:
        """The name of getent's output."""
        return self.tried.replace("-reach", "-resolve")

    @property
    def host(self) -> str:
        return host_and_port(self.url)[0]


def routes_before_install(install: Install) -> dict[str, list[Route]]:
    """By server, with the usual address first."""
    api = (install.internal_api_url or _as_a_node_would_say(install)).rstrip("/")
    by_address = [_url(each, host_and_port(api)[1]) for each in install.api_addresses]
    proxy = proxy_to(api, install.proxy, install.no_proxy)  # by the name, whichever address that stands for
    found = {API: _numbered(API, [api, *by_address], proxy)}
    if install.is_openshift:
        # openshift-ansible fetches the config before it has read the cluster's proxy.
        found[CONFIG_SERVER] = _numbered(CONFIG_SERVER, _config_servers(install, api), None)
    if install.registry:
        registry = f"https://{install.registry}"
        found[REGISTRY] = _numbered(REGISTRY, [registry], proxy_to(registry, install.proxy, install.no_proxy))
    return found


def is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or re.fullmatch(r"127[.0-9]+", host) is not None


def _as_a_node_would_say(install: Install) -> str:
    ours = install.our_api_url
    return re.sub(r"://api\.", "://api-int.", ours, count=1) if install.is_openshift else ours


def _config_servers(install: Install, api: str) -> list[str]:
    if install.config_server:
        return [install.config_server]
    # openshift-ansible derives its address from the kubeconfig, and not from the cluster.
    derived = host_and_port(_as_a_node_would_say(install))[0]
    hosts = [host_and_port(api)[0], *([] if is_loopback(derived) else [derived]), *install.api_addresses]
    return [_url(each, install.config_server_port or CONFIG_SERVER_PORT) for each in hosts if each]


def _url(host: str, port: int | str) -> str:
    return f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"


def _numbered(server: str, urls: list[str], proxy: str | None) -> list[Route]:
    unique = enumerate(dict.fromkeys(urls))
    return [Route(f"{server}-reach-{number}" if number else f"{server}-reach", url, proxy) for number, url in unique]
