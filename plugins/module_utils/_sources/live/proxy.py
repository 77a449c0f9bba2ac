# SPDX-License-Identifier: GPL-3.0-or-later
"""Which proxy leads to the API server, by the rules that kubectl follows."""

from __future__ import annotations

from ..._model.no_proxy import host_and_port, is_exempt, proxy_to
from ..._model.objects import text
from .kubeconfig import Connection


def proxy_for(connection: Connection) -> str:
    def variable(name: str) -> str:
        return (connection.environ.get(name.upper()) or connection.environ.get(name) or "").strip()

    server = connection.server
    if is_exempt(*host_and_port(server), connection.options.get("no_proxy") or ""):
        return ""
    from_environment = proxy_to(server, variable(f"{server.partition(':')[0]}_proxy"), variable("no_proxy"))
    proxy = text(connection.cluster, "proxy-url") or from_environment
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
