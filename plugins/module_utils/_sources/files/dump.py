# SPDX-License-Identifier: GPL-3.0-or-later
"""What `kubectl cluster-info dump` writes: a folder with `--output-directory`, and else one long text."""

from __future__ import annotations

from collections.abc import Collection

from ..._model.evidence import LogKey
from ..._model.objects import Obj, name_of
from .documents import objects_of_any_kind
from .form import Form, Found
from .limits import Unreadable
from .lists import ESSENTIAL
from .logs import Tail, lines_of
from .object_text import LOG_MARKER
from .tree import Tree

_DUMP = "`kubectl cluster-info dump --all-namespaces`"


class DumpFolder(Form):
    title = "the dump"

    def __init__(self, tree: Tree, root: str, whole_objects: bool) -> None:
        super().__init__(tree, root, whole_objects)
        self.asked_for_all_namespaces = "kube-public" in self.namespaces()  # every cluster has it

    def namespaces(self) -> list[str]:
        return [name for name in self.tree.children(self.root) if self.tree.children(self._path(name))]

    def never_holds(self, kind: str) -> bool:
        return kind not in ESSENTIAL

    def remedy(self, kind: str) -> str:
        return f"make it again with {_DUMP}"

    def logs(self, keys: Collection[LogKey]) -> dict[LogKey, str]:
        paths = [self._path(pod, "logs.txt") for pod, _, previous in keys if not previous]
        return _logs_in(self.tree, paths, keys)

    def _read(self, kind: str, namespace: str) -> Found:
        return self._list_at(kind, self._path(namespace, kind))


class DumpText(Form):
    """Lists in any order, with or without logs between them. What `oc get >> FILE` leaves is such a text too."""

    title = "the dump"
    has_one_list_per_kind = True

    def __init__(self, tree: Tree, root: str, whole_objects: bool) -> None:
        super().__init__(tree, root, whole_objects)
        self._by_kind: dict[str, list[Obj]] = {}
        self.problem = ""
        try:
            with tree.document(root) as content:
                for kind, obj in objects_of_any_kind(content, root, tree.usage):
                    kept = self._by_kind.setdefault(kind, [])
                    if obj and name_of(obj):
                        self._keeper.add(kept, obj, kind, root)
        except Unreadable as error:
            self.problem = f"{root}: {error}"
            if self.holds_objects:  # or else it is some other file, and no part of the source
                tree.problems.append(self.problem)

    @property
    def damage(self) -> str:
        return self.problem or self.tree.damage

    @property
    def holds_objects(self) -> bool:
        return bool(self._by_kind)

    def never_holds(self, kind: str) -> bool:
        return kind not in ESSENTIAL

    def remedy(self, kind: str) -> str:
        return f"make it again with {_DUMP}, or give -A to each `oc get`"

    def logs(self, keys: Collection[LogKey]) -> dict[LogKey, str]:
        return _logs_in(self.tree, [self.root] if keys else [], keys)

    def _read(self, kind: str, namespace: str) -> Found:
        return Found(self._by_kind.get(kind), self.damage)


def _logs_in(tree: Tree, paths: list[str], keys: Collection[LogKey]) -> dict[LogKey, str]:
    """A dump holds no previous logs."""
    wanted, tails = set(keys), {}
    for path in tree.in_order(paths):
        tail = None
        try:
            with tree.log(path) as content:
                for line in lines_of(content):
                    marker = LOG_MARKER.search(line) if "==== " in line else None
                    if tail is not None and not line.startswith("Request log error: "):
                        tail.add(line[: marker.start()] if marker else line)  # a log may end without a newline
                    if marker:
                        key, tail = LogKey(marker[3], marker[2]), None
                        if marker[1] == "START" and key in wanted:
                            tail = tails[key] = Tail()
        except Unreadable as error:
            tree.problems.append(f"{path}: {error}")
    return {key: str(tail) for key, tail in tails.items() if str(tail).strip()}
