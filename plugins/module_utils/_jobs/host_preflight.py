# SPDX-License-Identifier: GPL-3.0-or-later
"""The preflight's check `hosts`: one shell script that changes nothing, and the verdict on its output."""

from __future__ import annotations

import secrets
import shlex
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from .._host import script as host_script
from .._host.preflight import Candidate, Requirements, Route, preflight_findings
from .._host.state import DISK_COMMAND
from .._model.finding import Finding, Severity
from .._model.no_proxy import host_and_port, proxy_to
from .._model.objects import Obj
from .._model.text import masked_line, one_line
from .._sources import host_requirements
from .._sources.live.api import Api

# With these, openshift-ansible fetches its config from another address.
UPSTREAM_VARIABLES = (
    "openshift_node_bootstrap_endpoint",
    "openshift_node_bootstrap_server",
    "openshift_node_bootstrap_port",
)
CONFIG_SERVER_PORT = 22623
_COMMANDS = {
    "routes": "ip route show table all",
    "links": "ip -d link show",
    "addresses": "ip address show",
    "disk": DISK_COMMAND,
    "cpus": "nproc",
    "memory": "cat /proc/meminfo",
    "swap": "cat /proc/swaps",
    "firewalld-state": "systemctl is-active firewalld",
    "old-certificate": "ls /var/lib/kubelet/pki/kubelet-client-current.pem",
    "python-platform": "/usr/libexec/platform-python --version",
    "python-default": "python3 --version",
    **{f"python3.{minor}": f"python3.{minor} --version" for minor in range(8, 15)},
}
# Each request is made twice, so that a lost packet fails nothing. They run side by side in one pipeline, where each
# passes on the answers before it, so that a dead network costs 10 s in all and no two answers mix.
_TRY = """
try() {
  answer=$(take "$@")
  case $answer in *" end 0") ;; *) answer=$(take "$@");; esac
  while IFS= read -r line; do printf '%s\\n' "$line"; done
  printf '%s\\n' "$answer"
}
"""


def read_requirements(api: Api) -> tuple[Obj, list[str]]:
    """What HostCheck needs, as plain data, and notices of what could not be read."""
    requirements, unread = host_requirements.read_requirements(api)
    return asdict(requirements), [f"hosts: {each}" for each in unread]


class HostCheck:
    def __init__(
        self,
        name: str,
        requirements: Obj,
        ansible_version: str,
        interpreter: str = "",
        variables: Mapping[str, Any] | None = None,
    ) -> None:
        known = {each.name for each in fields(Requirements)}
        self._requirements = Requirements(**{key: value for key, value in requirements.items() if key in known})
        self._name, self._ansible_version, self._interpreter = name, ansible_version, interpreter
        self._routes = _routes(self._requirements, variables or {})
        self._mark = f"nodegate-{secrets.token_hex(8)}"

    def script(self) -> str:
        commands = dict(_COMMANDS)
        if self._interpreter and not self._interpreter.startswith("auto"):
            commands["python-chosen"] = shlex.join([*self._interpreter.split(), "--version"])
        requests = " | ".join(
            f"try {route.name} {_curl(route)} | try {route.name}-name getent hosts {shlex.quote(route.host)}"
            for route in self._routes
        )
        taking = host_script.taking({**commands, **host_script.CLOCK})
        return f"{host_script.prologue(self._mark)}{_TRY}: | {requests}\n{taking}"

    def result(self, output: str, answered_at: float) -> Obj:
        taken = host_script.sections(self._mark, output)
        if not taken:
            return self.unreached(f"the script did not run: {output}")
        host = Candidate(
            self._requirements,
            self._routes,
            {name: each.code for name, each in taken.items()},
            {name: each.output for name, each in taken.items()},
            answered_at + self._requirements.clock_offset,
            self._ansible_version,
        )
        needed = {"api": "curl", "links": "ip", "disk": "df", "clock": "date"}
        missing = [program for name, program in needed.items() if host.codes.get(name, 127) == 127]
        gaps = [f"the check `hosts` is incomplete, as the host lacks {', '.join(missing)}"] if missing else []
        return self._verdict(list(preflight_findings(host)), gaps, "nothing on the host is certain to stop its join")

    def unreached(self, reason: str) -> Obj:
        """No failure: whatever installs the host will say that it cannot be reached."""
        said = f"the check `hosts` is skipped: {masked_line(reason)}"
        return self._verdict([], [said], said)

    def _verdict(self, found: list[Finding], gaps: list[str], otherwise: str) -> Obj:
        found = [replace(each, node=self._name, object=f"host/{self._name}", check="hosts") for each in found]
        errors = [each for each in found if each.severity is Severity.ERROR]
        warnings = [each for each in found if each.severity is not Severity.ERROR]
        message = otherwise
        if errors:
            message = f"{errors[0].code}: {one_line(errors[0].sentence, 400)}"
            if errors[1:]:
                message += f"; also {', '.join(each.code for each in errors[1:])}"
        lines = [f"{self._name}: {message}", *(f"{each.code}: {each.sentence}" for each in errors[1:])]
        notices = [*(f"{each.code}: {each.sentence}" for each in warnings), *gaps]
        return {
            "changed": False,
            "passed": not errors,
            "failed": bool(errors),
            "msg": "\n".join([*lines, *(f"What to do: {each.hint}" for each in errors[:1])]),
            "findings": [each.as_dict() for each in (*errors, *warnings)],
            "notices": [f"{self._name}: {each}" for each in notices],
        }


def _routes(needs: Requirements, variables: Mapping[str, Any]) -> list[Route]:
    def proxy_for(url: str) -> str:
        return proxy_to(url, needs.proxy, needs.no_proxy)

    def route(name: str, what: str, url: str, proxy: str | None, is_certain: bool, is_ours: bool = False) -> Route:
        return Route(name, f"host-{name}-unreachable", what, url, host_and_port(url)[0], proxy, is_certain, is_ours)

    api, is_ours = needs.api_url.rstrip("/"), not needs.api_url_is_the_clusters
    routes = [route("api", "the API server", api, proxy_for(api), needs.proxy_is_known, is_ours)]
    if needs.is_openshift:
        # openshift-ansible fetches the config before it has read the cluster's proxy.
        given, derived = _config_server(api, variables)
        routes.append(route("config-server", "the config server", given or derived, None, True, is_ours and not given))
    if needs.registry:  # a mirror may also be set on the host alone, so this is never certain
        registry = f"https://{needs.registry}"
        routes.append(route("registry", "the release image's registry", registry, proxy_for(registry), False))
    return routes


def _config_server(api: str, variables: Mapping[str, Any]) -> tuple[str, str]:
    """The address that the user gave, and the usual one. Without a path: the config holds secrets."""
    endpoint, server, port = (str(variables.get(name) or "") for name in UPSTREAM_VARIABLES)
    host = host_and_port(api)[0]
    usual = f"https://{f'[{host}]' if ':' in host else host}:{port or CONFIG_SERVER_PORT}"
    return "/".join((endpoint or server).split("/")[:3]), usual


def _curl(route: Route) -> str:
    words = ["curl", "-sSk", "--max-time", "5", "-o", "/dev/null", "-w", "%{http_code}\\n"]
    if route.name == "api":
        words.append("-v")  # for the certificate's dates
    if route.proxy is not None:
        words += ["--proxy", route.proxy, "--noproxy", ""] if route.proxy else ["--noproxy", "*"]
    path = {"api": "/readyz", "registry": "/v2/"}.get(route.name, "/healthz")
    # A URL that starts with a dash would be read as an option.
    return shlex.join([*words, route.url.lstrip("-") + path])
