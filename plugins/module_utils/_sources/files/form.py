# SPDX-License-Identifier: GPL-3.0-or-later
"""What all forms of gathered files have in common."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from ..._model.evidence import LogKey
from ..._model.kinds import KINDS
from ..._model.objects import Obj, dicts, name_of, namespace_of, time_at
from ..._model.text import plural
from .documents import objects_of_kind
from .keeper import Keeper
from .limits import Unreadable
from .logs import Journals, tail_of
from .tree import Tree

ENDINGS = tuple(f"{ending}{packed}" for packed in ("", ".gz", ".xz", ".zst") for ending in (".json", ".yaml", ".yml"))


class Found(NamedTuple):
    """What a source has of one kind of object."""

    objects: list[Obj] | None = None  # None where it has no file for them that can be read
    damage: str = ""  # why some or all of them may be missing
    from_single_files: bool = False  # a list shows where it ends, but a folder does not show what was taken from it


class Form:
    """One cluster's files, as one program lays them out."""

    title = ""  # for a sentence: "the must-gather has no..."
    has_one_list_per_kind = False
    asked_for_all_namespaces = True

    def __init__(self, tree: Tree, root: str, whole_objects: bool) -> None:
        self.tree, self.root = tree, root
        self.where = posixpath.join(tree.where, root).rstrip("/")
        self.manifest: Obj = {}  # only a bundle has one
        self.damaged_nodes: list[str] = []  # those whose Node is lost, though their name is not
        self.notices: list[str] = []
        self._keeper = Keeper(tree.usage, whole_objects, self.notices)
        self._found: dict[tuple[str, str], Found] = {}

    @property
    def damage(self) -> str:
        """The problem for which any part of the source may be missing."""
        return self.tree.damage

    def find(self, kind: str, namespace: str = "") -> Found:
        """Trimmed. Without a namespace, those of all."""
        if (kind, namespace) not in self._found:
            self._look_up(kind, namespace)
        return self._found[kind, namespace]

    def objects(self, kind: str, namespace: str = "") -> list[Obj]:
        return self.find(kind, namespace).objects or []

    def namespaces(self) -> list[str]:
        """Those that have files of their own."""
        return []

    def never_holds(self, kind: str) -> bool:
        """Whether it is normal for this form to lack the kind."""
        return False

    def left_out_pods_of(self, namespace: str) -> bool:
        """Whether its maker was not meant to take all pods of this namespace."""
        return False

    def remedy(self, kind: str) -> str:
        """How to get what is missing."""
        return "gather it again, or audit the live cluster"

    def period(self) -> tuple[float, float] | None:
        """When the gathering began and ended, where the files say so."""
        return None

    def began(self) -> float:
        """For choosing the newest of several sources."""
        if period := self.period():
            return period[0]
        conditions = (each for node in self.objects("nodes") for each in dicts(node, "status", "conditions"))
        return max((time_at(each, "lastHeartbeatTime") or 0.0 for each in conditions), default=0.0)

    def logs(self, keys: Collection[LogKey]) -> dict[LogKey, str]:
        """The end of each container's log that is there."""
        paths = {path: key for key in keys if (path := next(filter(self.tree.size, self._log_paths(key)), None))}
        found = {}
        for path in self.tree.in_order(paths):
            try:
                found[paths[path]] = tail_of(self.tree, path)
            except Unreadable as error:
                self._note_problem(path, error)
        return {key: log for key, log in found.items() if log.strip()}

    def journals(self, nodes: Collection[str], units: Collection[str]) -> Journals:
        """The end of each of these nodes' journals that is there."""
        return {}

    def _read(self, kind: str, namespace: str) -> Found:
        """A namespace is given only for a kind that has one, and never in a form with one list per kind."""
        raise NotImplementedError

    def _log_paths(self, key: LogKey) -> list[str]:
        """Where the log may lie, the best place first."""
        return []

    def _look_up(self, kind: str, namespace: str) -> None:
        if namespace and self.has_one_list_per_kind:
            everything, by_namespace = self.find(kind), defaultdict(list)
            for obj in everything.objects or ():
                by_namespace[namespace_of(obj)].append(obj)
            for name in {namespace, *by_namespace} - {""}:
                own = None if everything.objects is None else by_namespace[name]
                self._found[kind, name] = Found(own, everything.damage)
        elif KINDS[kind].namespaced and not namespace and not self.has_one_list_per_kind:
            self._found[kind, ""] = joined([self.find(kind, each) for each in self.namespaces()])
        else:
            self._found[kind, namespace] = self._read(kind, namespace)

    def _path(self, *parts: str) -> str:
        return posixpath.join(self.root, *parts)

    def _list_at(self, kind: str, *places: str) -> Found:
        """The first of these files that can be read, whatever its ending."""
        damage = ""
        for path in (place + ending for place in places for ending in ENDINGS):
            if self.tree.size(path) is not None:
                found = self._file(kind, path)
                if found.objects is not None:
                    return found
                damage = damage or found.damage
        return Found(damage=damage)

    def _single_files(self, kind: str, *folders: str) -> Found:
        paths = [
            posixpath.join(folder, name)
            for folder in folders
            for name in self.tree.children(folder)
            if name.endswith(ENDINGS) and not name.startswith(".")
        ]
        by_path = {path: self._file(kind, path) for path in self.tree.in_order(paths)}
        if kind == "nodes":
            damaged = (posixpath.basename(path) for path, each in by_path.items() if each.damage)
            self.damaged_nodes += [name.removesuffix(end) for name in damaged for end in ENDINGS if name.endswith(end)]
        found = joined(by_path.values())
        return Found(found.objects, found.damage or self.damage, from_single_files=True)

    def _file(self, kind: str, path: str) -> Found:
        kept: list[Obj] = []
        nameless = 0
        try:
            with self.tree.document(path) as content:
                for obj in objects_of_kind(content, path, kind):
                    if name_of(obj):
                        self._keeper.add(kept, obj, kind, path)
                    else:
                        nameless += 1
        except Unreadable as error:
            return Found(damage=self._note_problem(path, error))
        if nameless:
            self._note_problem(path, f"left out {plural(nameless, 'item')} without a name")
        return Found(kept)

    def _note_problem(self, path: str, problem: object) -> str:
        self.tree.problems.append(f"{path.removeprefix(self.root + '/')}: {problem}")
        return self.tree.problems[-1]


def joined(parts: Collection[Found]) -> Found:
    lists = [each.objects for each in parts if each.objects is not None]
    damage = next((each.damage for each in parts if each.damage), "")
    return Found([obj for each in lists for obj in each] if lists else None, damage)
