# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds secrets in command lines, behind flags whose own names do not give them away."""

from __future__ import annotations

from .shapes import Finder, after, shape

_ARGUMENTS = r"(?:(?! [|&;]).){0,300}?"  # of one command
_LOGIN = r"""(?:"[^":\n]{0,99}:([^"\n]+)|'[^':\n]{0,99}:([^'\n]+)|[^\s:]{0,99}:([^\s"]+))"""
# The same flag also takes a user of Kubernetes, or a user and a group.
_NO_LOGIN = r"""(?!["']?(?:(?:system|kube):|[\w-]*:\d{1,5}\b(?![\w-])|\d+:|(?P<user>[\w-]+):(?P=user)\b|\$))"""
_NO_FILE = r"""(?!["']?(?:-|\S{0,200}\.(?:key|pem)\b|\.?/[a-z_.-]+/))"""

KEY_FLAG = after(rf"(?<=--)key(?:=| (?=\S{{8}})){_NO_FILE}")
SSHPASS = after(r"(?<=ssh)pass +-p ?")
HTPASSWD = after(r"(?<=ht)passwd(?: -\w+)* -\w*b\w*(?: -\w+)* \S+ \S+ ")
# By the text, in lower case, at which each is tried.
FINDERS: dict[str, tuple[Finder, ...]] = {
    "curl ": (shape(rf"curl{_ARGUMENTS} (?:-[a-zA-Z]{{0,8}}[uU] ?|--(?:proxy-)?user[ =]){_LOGIN}"),),
    "ctr ": (shape(rf"ctr{_ARGUMENTS} -u {_NO_LOGIN}{_LOGIN}"),),
    "--user": (shape(rf"--user[ =]{_NO_LOGIN}{_LOGIN}"),),
    "login ": (after(rf"login{_ARGUMENTS} -p[ =]?"), after(r"login \S+ password (?=\S+$|\S+\n)")),
    "mysql": (after(rf"mysql(?:admin|dump)? (?:{_ARGUMENTS} )??-p(?=[^\s-])"),),
    "redis-cli ": (after(rf"redis-cli{_ARGUMENTS} -a "),),
    "ldap": (after(rf"ldap(?:search|add|modify|whoami){_ARGUMENTS} -w "),),
    "ipmitool ": (after(rf"ipmitool{_ARGUMENTS} -P "),),
    "identified by ": (after(r"""(?i)identified by (?=["'])"""),),
    # The kubelet does not say whose probe or hook it ran, so only the program stays.
    'd=["': (shape(r'(?:(?<=cm)|(?<=execComman))d=\["[^"\n]*",(.{0,4096})\]'),),
}
