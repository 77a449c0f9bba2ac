# SPDX-License-Identifier: GPL-3.0-or-later
"""Whether the ansible-core that runs the install can use a host's Python."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._logs.host_output import python_version
from .._model.finding import Finding, Rank, Stage
from .._rules.case import Case
from .._rules.registry import Needs, On, cause
from .common import of_host, output, warning

# From this ansible-core on, a host needs this Python.
OLDEST_PYTHONS = (((2, 20), (3, 9)), ((2, 18), (3, 8)), ((2, 17), (3, 7)))
CHOSEN = "python-chosen"  # by ansible_python_interpreter, so the script adds its command
_PYTHONS = {
    "python-platform": "/usr/libexec/platform-python --version",
    "python-default": "python3 --version",
    **{f"python3.{minor}": f"python3.{minor} --version" for minor in range(8, 15)},
}


@cause(
    "host-python-too-old",
    Rank(Stage.HOST, 52),
    On.BEFORE_INSTALL,
    means="Preflight, of a host: this ansible-core cannot use its Python.",
    advice="Use ansible-core 2.16 for RHEL 8.",
    needs=Needs(host_commands=_PYTHONS),
)
def host_python_too_old(case: Case) -> Iterator[Finding]:
    if not case.install:
        return
    core = tuple(int(part) for part in re.findall(r"\d+", case.install.ansible_version)[:2])
    needed = next((python for since, python in OLDEST_PYTHONS if core >= since), (0, 0))
    found = {name: version for name in (CHOSEN, *_PYTHONS) if (version := python_version(output(case, name)))}
    # RHEL's dnf and SELinux modules work only with the system's own Python, whichever others are installed.
    old = next((name for name in (CHOSEN, "python-platform", "python-default") if found.get(name, needed) < needed), "")
    if not old:
        return
    has, needs = (".".join(map(str, each)) for each in (found[old], needed))
    finding = of_host(
        case,
        f"ansible-core {case.install.ansible_version} needs Python {needs} on a host, and this one's is {has}, "
        "so the install's modules cannot run",
        "Run the playbook with ansible-core 2.16: pip install 'ansible-core>=2.16,<2.17'",
    )
    has_chosen_a_newer = old != CHOSEN and CHOSEN in found
    may_find_a_newer = old == "python-default" and max(found.values()) >= needed
    yield warning(finding) if has_chosen_a_newer or may_find_a_newer or not case.install.is_openshift else finding
