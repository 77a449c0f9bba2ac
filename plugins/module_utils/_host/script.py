# SPDX-License-Identifier: GPL-3.0-or-later
"""What is taken from a host, before its install and after a failed join: one POSIX shell script, and its output.

It needs no Python, which RHCOS lacks, and changes nothing.
"""

from __future__ import annotations

import re
import secrets
import shlex
from collections.abc import Mapping

from .._logs.node_logs import SET_UP_UNITS
from .._model.evidence import NOT_INSTALLED, CommandOutput, HostEvidence
from .._model.install import Install
from .._model.masking.text import mask_text
from .._model.text import masked_line
from .._rules.registry import On, host_commands
from . import python
from .routes import API, REGISTRY, Route, routes_before_install

_JOURNAL = "journalctl --no-pager -n 2000 -o short-iso -u"
_SHORT_JOURNAL = "journalctl --no-pager -n 500 -o short-iso"
_KUBECONFIGS = (
    "/var/lib/kubelet/kubeconfig /etc/kubernetes/kubeconfig "
    "/etc/kubernetes/kubelet.conf /etc/kubernetes/bootstrap-kubelet.conf"
)
_CURL = '--max-time 5 -o /dev/null -w "%{http_code}\\n" "$api/readyz"'
MOST_OTHER_UNITS = 8
_TIMED_OUT = 124  # the exit code of `timeout`

# For a failed join: file name -> command. The quick ones come first. Rules declare more in their Needs.
COMMANDS = {
    "kubelet-state": "systemctl is-active kubelet",
    "crio-state": "systemctl is-active crio",
    "containerd-state": "systemctl is-active containerd",
    "api-resolve": 'getent hosts "$api_host"',
    "api-reach": f'curl -sSk --noproxy "*" {_CURL}',
    "kubelet.journal": f"{_JOURNAL} kubelet",
    "crio.journal": f"{_JOURNAL} crio -u containerd",
    "NetworkManager.journal": f"{_JOURNAL} NetworkManager",
    "kernel.journal": f"{_SHORT_JOURNAL} -k",
    **{f"{unit}.journal": f"{_SHORT_JOURNAL} -u {unit}" for unit in SET_UP_UNITS},
    "units": "systemctl status --no-pager -n 0 kubelet crio NetworkManager",
    "failed-units": "systemctl list-units --no-pager --failed",
    "jobs": "systemctl list-jobs --no-pager",
    "kubelet-unit": "systemctl cat kubelet",
    "crictl-pods": "crictl pods",
    "crictl-containers": "crictl ps -a",
    "crictl-images": "crictl images",
    "disk": "df -hl",
    "selinux": "getenforce",
    "selinux-denials": "ausearch --input-logs -m avc -ts recent",
    "firewall": "firewall-cmd --list-all",
    "swap": "cat /proc/swaps",
    "resolver": "cat /etc/resolv.conf",
    "os-release": "cat /etc/os-release",
}
# A host may well lack these, so that is no gap.
_OPTIONAL_PROGRAMS = ("getenforce", "ausearch", "firewall-cmd", "ufw", "cat")
# Last, so that it is closest to the answer's arrival.
CLOCK = {"clock": "date +%s"}

_FUNCTIONS = """
PATH="$PATH:/usr/sbin:/sbin"; LC_ALL=C; export PATH LC_ALL; set -f
limit=; command -v timeout >/dev/null 2>&1 && limit="timeout 10"
take() {
  name=$1; shift
  printf '\\n%s begin %s\\n' "$mark" "$name"
  if command -v "$1" >/dev/null 2>&1; then $limit "$@" 2>&1 </dev/null; code=$?; else code=127; fi
  printf '\\n%s end %s\\n' "$mark" "$code"
}
give() { printf '\\n%s begin %s\\n%s\\n%s end 0\\n' "$mark" "$1" "$2" "$mark"; }
quietly() { $limit "$@" 2>/dev/null </dev/null; }
"""
_FIND_THE_API = f"""
api=$(sed -n 's/^ *server: *//p' {_KUBECONFIGS} 2>/dev/null | head -n 1)
give kubeconfig-server "$api"; api=${{api:-$server}}
api_host=${{api#*://}}; api_host=${{api_host%%/*}}; api_host=${{api_host%:*}}
api_host=${{api_host#[}}; api_host=${{api_host%]}}
give api-url "$api"
"""
# Only the proxy variables are taken, since others may hold keys. The proxy's password stays off curl's command line.
_ASK_THROUGH_THE_KUBELETS_PROXY = f"""
kubelet_environment() {{
  pid=$(quietly systemctl show kubelet -p MainPID); pid=${{pid#MainPID=}}
  case $pid in ''|*[!0-9]*) pid=0;; esac
  case $(quietly sed q "/proc/$pid/comm") in
    *kube*) tr '\\0' '\\n' <"/proc/$pid/environ" && return;;
  esac
  quietly systemctl show-environment
  for word in $(quietly systemctl show kubelet -p Environment; quietly systemctl cat kubelet | sed '/^ *[#;]/d'); do
    case $word in
      EnvironmentFile=*) word=${{word#*=}}; quietly sed '/^ *#/d' "${{word#-}}";;
      *) printf '%s\\n' "${{word#Environment=}}";;
    esac
  done
}}
proxies=$(kubelet_environment 2>/dev/null | sed -n "s/[\\"']//g; /^[A-Z]*_PROXY=/p; /^[a-z]*_proxy=/p")
give kubelet-proxy "$proxies"
upper=; lower=
for word in $proxies; do
  case $word in HTTPS_PROXY=*) upper=${{word#*=}};; https_proxy=*) lower=${{word#*=}};; esac
done
if [ -n "$upper$lower" ]; then
  (unset no_proxy NO_PROXY; https_proxy=${{upper:-$lower}}; export https_proxy
   take api-reach-by-proxy curl -sSk {_CURL})
fi
"""
_TAKE_UNITS_THAT_FAILED_OR_HANG = f"""
count=0; seen=" kubelet crio containerd NetworkManager {" ".join(SET_UP_UNITS)} "
starting=$(quietly systemctl list-jobs --no-pager | sed -n '/ running/p')
for word in $starting $(quietly systemctl list-units --no-pager --failed); do
  case $word in -*|*/*) continue;; *.service|*.mount|*.socket) unit=${{word%.service}};; *) continue;; esac
  case $seen in *" $unit "*) continue;; esac
  seen="$seen$unit "; count=$((count + 1))
  if [ $count -le {MOST_OTHER_UNITS} ]; then take "$unit.journal" {_SHORT_JOURNAL} -u "$unit"; fi
done
"""
# Where cloud-init runs `kubeadm join`, that command's error is here and nowhere else.
_TAKE_CLOUD_INIT = """
if [ -r /var/log/cloud-init-output.log ]; then take cloud-init tail -n 100 /var/log/cloud-init-output.log; fi
"""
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
KEPT_CHARACTERS = 1 << 20


def new_mark() -> str:
    """A random word, so that nothing in a journal can pass for a section's edge."""
    return f"nodegate-{secrets.token_hex(8)}"


def script(mark: str, server: str, install: Install | None = None) -> str:
    """After a join, `server` is asked where the host has no kubeconfig that names one."""
    middle = _before(install) if install else _after_a_join(server)
    return f"mark={shlex.quote(mark)}{_FUNCTIONS}{middle}{_taking(CLOCK)}"


def _after_a_join(server: str) -> str:
    return "".join(
        (
            f"server={shlex.quote(server)}",
            _FIND_THE_API,
            _taking({**COMMANDS, **host_commands(On.EVIDENCE)}),
            _ASK_THROUGH_THE_KUBELETS_PROXY,
            _TAKE_UNITS_THAT_FAILED_OR_HANG,
            _TAKE_CLOUD_INIT,
        )
    )


def _before(install: Install) -> str:
    commands = host_commands(On.BEFORE_INSTALL)
    if install.interpreter and not install.interpreter.startswith("auto"):
        commands[python.CHOSEN] = shlex.join([*install.interpreter.split(), "--version"])
    requests = " | ".join(
        f"try {route.tried} {_curl(server, route)} | try {route.looked_up} getent hosts {shlex.quote(route.host)}"
        for server, routes in routes_before_install(install).items()
        for route in routes
    )
    return f"{_TRY}: | {requests}\n{_taking(commands)}"


def _curl(server: str, route: Route) -> str:
    words = ["curl", "-sSk", "--max-time", "5", "-o", "/dev/null", "-w", "%{http_code}\\n"]
    if server == API:
        words.append("-v")  # for the certificate's dates
    if route.proxy is not None:
        words += ["--proxy", route.proxy, "--noproxy", ""] if route.proxy else ["--noproxy", "*"]
    path = {API: "/readyz", REGISTRY: "/v2/"}.get(server, "/healthz")
    # A URL that starts with a dash would be read as an option.
    return shlex.join([*words, route.url.lstrip("-") + path])


def _taking(commands: Mapping[str, str]) -> str:
    return "".join(f"take {name} {command}\n" for name, command in commands.items())


def read_answer(mark: str, output: str, errors: str, answered_at: float) -> HostEvidence:
    commands = sections(mark, output)
    return HostEvidence(commands, answered_at, "" if commands else masked_line(errors or output or "it gave no answer"))


def sections(mark: str, output: str) -> dict[str, CommandOutput]:
    found = re.findall(
        rf"\n{mark} begin (\S+)\n(.*?)\n{mark} end ([0-9]+)(?=\n)", "\n" + output.replace("\r\n", "\n") + "\n", re.S
    )
    return {name: CommandOutput(int(code), mask_text(said[-KEPT_CHARACTERS:]).strip()) for name, said, code in found}


def gaps(taken: Mapping[str, CommandOutput]) -> list[str]:
    found: dict[str, list[str]] = {}
    for name, command in {**COMMANDS, **host_commands(On.EVIDENCE), **CLOCK}.items():
        program, result = command.split()[0], taken.get(name)
        if result is None:
            why = "the host's answer was cut short"
        elif program in _OPTIONAL_PROGRAMS:
            continue
        elif result.code in (_TIMED_OUT, NOT_INSTALLED):
            why = f"{program} is not installed" if result.code == NOT_INSTALLED else f"{program} gave no answer in 10s"
        elif program in ("journalctl", "crictl") and (result.code or "insufficient permissions" in result.output):
            why = f"{program} said: {result.output[:200]}"
        elif program == "systemctl" and "Failed to connect" in result.output:
            why = "systemd does not answer"
        else:
            continue
        found.setdefault(why, []).append(name)
    return [f"{', '.join(names)}: {why}" for why, names in found.items()]
