# SPDX-License-Identifier: GPL-3.0-or-later
"""Takes the ends of container logs, and sorts a journal's lines by host and by unit."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from typing import IO

from ..._model.masking.text import mask_text
from ..._model.objects import Obj, dicts, name_of, text
from .limits import Unreadable
from .tree import Tree

Journals = dict[str, dict[str, str]]  # node -> unit -> text

TAIL = 64 << 10
JOURNAL_TAIL = 512 << 10
_LONGEST_LINE = 16 << 10
# journalctl's short, short-precise and short-iso: the time, the host, and the program.
_ENTRY = re.compile(r"(?:\w{3} [ \d]\d [\d:.]+|\d{4}-\d\d-\d\dT\S+) (\S+) ([^\s\[:]+)(?:\[\d+\])?: ")
_UNIT_OF_PROGRAM = {"hyperkube": "kubelet", "kubenswrapper": "kubelet", "configure-ovs.sh": "ovs-configuration"}
_NAMED_UNIT = re.compile(r"([\w@.-]{1,100})\.service\b")


class Tail:
    """The last lines that fit."""

    def __init__(self, size: int = TAIL) -> None:
        self._lines: deque[str] = deque()
        self._room = size

    def add(self, line: str) -> None:
        self._lines.append(line)
        self._room -= len(line)
        while self._room < 0:
            self._room += len(self._lines.popleft())

    def __str__(self) -> str:
        return "".join(self._lines)


def lines_of(content: IO[str]) -> Iterator[str]:
    """Of a line too long to hold, its start and its end, where the reason of an error stands."""
    start = end = ""
    for piece in chain(iter(lambda: content.readline(_LONGEST_LINE), ""), [""]):
        if len(piece) == _LONGEST_LINE and not piece.endswith("\n"):
            start, end = start or piece, piece
        elif start:
            # Half a secret no longer looks like one, so the end is masked before it is cut.
            last_words = mask_text(end + piece)[-_LONGEST_LINE // 4 :].partition(" ")[2].rstrip()
            yield f"{start.rpartition(' ')[0]} [cut] {last_words}".rstrip() + "\n"
            start = ""
        elif piece:
            yield piece


def tail_of(tree: Tree, path: str) -> str:
    """A last line that is longer than the tail is found only from the file's start."""
    return _last_lines(tree, path, TAIL) or _last_lines(tree, path, 0)


def _last_lines(tree: Tree, path: str, size: int) -> str:
    tail = Tail()
    with tree.log(path, size) as content:
        for line in lines_of(content):
            tail.add(line)
    return str(tail)


def hosts_of(nodes: Iterable[Obj]) -> dict[str, str]:
    """A host's name in a journal -> its node. A short name that two nodes share is neither's."""
    claims: dict[str, set[str]] = defaultdict(set)
    exact = {}
    for node in nodes:
        name = exact[name_of(node).lower()] = name_of(node)
        addresses = [
            text(each, "address") for each in dicts(node, "status", "addresses") if each.get("type") == "Hostname"
        ]
        for host in (name, *addresses):
            claims[host.lower()].add(name)
            claims[host.lower().partition(".")[0]].add(name)
    return {**{host: min(names) for host, names in claims.items() if len(names) == 1}, **exact}


class JournalReader:
    def __init__(self, tree: Tree, nodes: Collection[str], units: Collection[str]) -> None:
        self._tree, self._nodes, self._units = tree, frozenset(nodes), frozenset(units)
        self._tails: dict[tuple[str, str], Tail] = defaultdict(lambda: Tail(JOURNAL_TAIL))

    def has(self, node: str, unit: str) -> bool:
        return (node, unit) in self._tails

    def read(self, path: str, node: str = "", unit: str = "", hosts: Mapping[str, str] | None = None) -> None:
        """What is not given, the node or the unit, is taken from each line. An earlier file's lines stand."""
        taken, owner = set(self._tails), (node, unit)
        try:
            with self._tree.log(path) as content:
                for line in lines_of(content):
                    if entry := _ENTRY.match(line):
                        owner = (node or _node_of(entry[1], hosts or {}), unit or _unit_of(entry[2], line))
                    elif line.startswith("-- "):  # journalctl's own remarks
                        continue
                    if owner[0] in self._nodes and owner[1] in self._units and owner not in taken:
                        self._tails[owner].add(line)
        except Unreadable as error:
            self._tree.problems.append(f"{path}: {error}")

    def journals(self) -> Journals:
        found: Journals = {}
        for (node, unit), tail in self._tails.items():
            found.setdefault(node, {})[unit] = str(tail)
        return found


def _node_of(host: str, hosts: Mapping[str, str]) -> str:
    return hosts.get(host.lower()) or hosts.get(host.lower().partition(".")[0], "")


def _unit_of(program: str, line: str) -> str:
    if program == "systemd" and (named := _NAMED_UNIT.search(line)):
        return named[1]
    return _UNIT_OF_PROGRAM.get(program, program)
