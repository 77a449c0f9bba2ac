# SPDX-License-Identifier: GPL-3.0-or-later
"""Whether a host reaches the API server, the config server and the registry."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from .._logs import host_output
from .._model.evidence import NOT_INSTALLED
from .._model.finding import Finding, Rank, Severity, Stage
from .._model.install import Install
from .._model.no_proxy import proxy_to, without_login
from .._rules.case import Case
from .._rules.registry import Needs, On, Right, cause
from .common import BEFORE_AND_AFTER, command, machine_config_may_set, of_host, output, unless
from .routes import API, CONFIG_SERVER, REGISTRY, Route, is_loopback, routes_before_install

_CONFIG, _WHY = "config.openshift.io", "For the preflight's check `hosts`."
_TO_READ_THE_CLUSTERS_SETTINGS = (
    *(Right("get", _CONFIG, each, _WHY, names=("cluster",)) for each in ("infrastructures", "networks", "proxies")),
    Right("list", _CONFIG, "imagedigestmirrorsets", _WHY),
    Right("list", "operator.openshift.io", "imagecontentsourcepolicies", _WHY),
)
_CURL_UNRESOLVED, _CURL_NO_HANDSHAKE, _CURL_CUT_OFF = 6, 35, 56
_PROXY_WANTS_A_LOGIN = re.compile(r"(?:response|code) 407\b")


def kubelets_proxy(environment: str, url: str) -> str:
    """The proxy through which the kubelet reaches a URL, if any."""
    found = host_output.variables(environment)
    proxy, no_proxy = (found.get(name.upper()) or found.get(name, "") for name in ("https_proxy", "no_proxy"))
    return without_login(proxy_to(url, proxy, no_proxy))


@cause(
    "host-api-unreachable",
    Rank(Stage.HOST, 2),
    *BEFORE_AND_AFTER,
    means="Host: it cannot resolve or reach the API server, by the route that its kubelet takes.",
    advice="Check its DNS, routes, firewall and proxy.",
)
def host_api_unreachable(case: Case) -> Iterator[Finding]:
    if case.install:
        yield from _before_the_install(case, case.install)
    elif url := output(case, "api-url"):
        yield from _by_the_kubelets_route(case, url)


def _before_the_install(case: Case, install: Install) -> Iterator[Finding]:
    routes = routes_before_install(install)[API]
    if not all(_error(case, route) for route in routes):
        return
    doubt = _doubt(case, install, routes)
    if not install.proxy_is_known:
        doubt = doubt or "its kubelet may use a proxy that is not known here"
    if len(routes) == 1 and _is_unresolved(case, routes[0]):
        doubt = doubt or machine_config_may_set("resolver", install)
    yield unless(doubt, _unreachable(case, "the API server", routes))


def _by_the_kubelets_route(case: Case, url: str) -> Iterator[Finding]:
    proxy = kubelets_proxy(output(case, "kubelet-proxy"), url)
    route = Route("api-reach-by-proxy" if proxy else "api-reach", url, proxy)
    error = _error(case, route)
    # A host without a kubeconfig has tried our address. Our end of a tunnel is only its own loopback there.
    has_tried_our_tunnel = not output(case, "kubeconfig-server") and is_loopback(route.host) and route.host in error
    if not error or has_tried_our_tunnel:
        return
    finding = _unreachable(case, "the API server", [route])
    if route.proxy and command(case, "api-reach").code == 0:
        hint = f"Add {route.host} to the kubelet's NO_PROXY"
        finding = replace(finding, hint=hint, notes=("without the proxy it can",))
    yield finding


@cause(
    "host-config-server-unreachable",
    Rank(Stage.HOST, 50),
    On.BEFORE_INSTALL,
    means="Preflight, of a host: it cannot reach the machine config server.",
    advice="Check DNS, and port 22623.",
    needs=Needs(rights=_TO_READ_THE_CLUSTERS_SETTINGS),
)
def host_config_server_unreachable(case: Case) -> Iterator[Finding]:
    routes = routes_before_install(case.install).get(CONFIG_SERVER) if case.install else None
    if not case.install or not routes or not _error(case, routes[0]):
        return
    if other := next((route for route in routes if not _error(case, route)), None):
        variable = f"openshift_node_bootstrap_server={other.url}"
        doubt = f"if openshift-ansible is to install the host, set {variable}"
        yield unless(doubt, _unreachable(case, "the config server", routes[:1]))
    else:
        yield unless(_doubt(case, case.install, routes), _unreachable(case, "the config server", routes))


@cause(
    "host-registry-unreachable",
    Rank(Stage.HOST, 51),
    On.BEFORE_INSTALL,
    means="Preflight, of a host: it cannot reach the release image's registry.",
    advice="Check the proxy and the mirrors.",
    severity=Severity.WARNING,  # a further mirror may answer
)
def host_registry_unreachable(case: Case) -> Iterator[Finding]:
    routes = routes_before_install(case.install).get(REGISTRY) if case.install else None
    if routes and _error(case, routes[0]):
        yield _unreachable(case, "the release image's registry", routes)


def _error(case: Case, route: Route) -> str:
    """Nothing where the server answered, or the host could not try."""
    tried = command(case, route.tried)
    if tried.code == NOT_INSTALLED:
        return f"the name {route.host} does not resolve" if _is_unresolved(case, route) else ""
    error = host_output.curl_error(tried.output) or f"curl ended with {tried.code}"
    # Before the install we do not pass the proxy's login on, so being asked for it is an answer.
    has_answered = case.install is not None and _PROXY_WANTS_A_LOGIN.search(error)
    return error if tried.code in host_output.CURL_FAILURES and not has_answered else ""


def _is_unresolved(case: Case, route: Route) -> bool:
    code = command(case, route.tried).code
    if code != NOT_INSTALLED:
        return code == _CURL_UNRESOLVED
    # Without curl only the name can be tried. getent also fails for an address that has no name.
    is_unknown = command(case, route.looked_up).code == host_output.GETENT_NOT_FOUND
    return is_unknown and not route.proxy and not host_output.is_address(route.host)


def _doubt(case: Case, install: Install, routes: list[Route]) -> str:
    """Why the install may get through where curl did not."""
    for route in routes:
        tried = command(case, route.tried)
        if is_loopback(route.host) and not install.internal_api_url and route.url != install.config_server:
            return "that address is the kubeconfig's, and may be a tunnel on the controller"
        if route.proxy and install.proxy_has_login and tried.code == _CURL_CUT_OFF:
            return "the proxy was asked without its login"
        if tried.code == _CURL_NO_HANDSHAKE and not re.search("reset|SYSCALL|(?i:eof|end of file)", tried.output):
            return "a server answered, and the host's curl may only lack its version of TLS"
    return ""


def _unreachable(case: Case, server: str, routes: list[Route]) -> Finding:
    route, others = routes[0], routes[1:]
    if route.proxy:
        hint = "Check that the host reaches the proxy and that the proxy allows this address, or add it to NO_PROXY"
    elif _is_unresolved(case, routes[-1]):
        hint = f"Add {route.host} to the DNS that the host uses; on the host: cat /etc/resolv.conf"
    else:
        hint = "Check the firewalls on the way, and that the load balancer serves this port; on the host: ip route"
    way = f" through the {'cluster' if case.install else 'kubelet'}'s proxy {route.proxy}" if route.proxy else ""
    files = (route.tried, "kubelet-proxy" if route.proxy else "routes")
    finding = of_host(case, f"the host cannot reach {server} {route.url}{way}", hint, *files, quote=_error(case, route))
    return replace(finding, notes=tuple(f"nor {each.url}: {_error(case, each)}" for each in others))
