# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds a cluster's files in a folder, in an archive or in an archive inside those, and tells their form.

Of several sources in one place, a must-gather or a bundle is taken before lists or a dump, and those before an inspect
or an Insights archive. Archives inside are opened only where nothing else is found, and then the last few by name.

What a form never holds leaves a check not proven:

- A must-gather has no Leases before OpenShift 4.14, and often none after. Nor has a folder of lists from gather-extra.
- A cluster-info dump has no Leases, CSRs, operators, pools or previous logs.
- An Insights archive has no DaemonSets, healthy pods, Leases or CSRs, and no logs are read from it.
- A bundle of an older troubleshoot.sh has no DaemonSets, Leases or CSRs.
- Our own bundle has no connectivity checks.
"""

from __future__ import annotations

import io
import posixpath
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

from ..._model import layout
from ..._model.errors import InputError
from ..._model.kinds import KINDS
from .archives import Archive, open_archive
from .compressed import HAS_ZSTD
from .dump import DumpFolder, DumpText
from .form import ENDINGS, Form
from .limits import MAX_NESTING, Usage, refused
from .lists import Lists, file_names
from .must_gather import CONNECTIVITY_FOLDER, JOURNALS, Bundle, Inspect, MustGather
from .support_archives import INSIGHTS_FOLDERS, TROUBLESHOOT_FOLDER, Insights, Troubleshoot
from .tree import DAMAGED, Folder, Tree

_DEEPEST = 8
_MOST_FOLDERS = 5000
_MOST_FILES_TRIED = 8
_HELD_IN_MEMORY = 4 << 20
_ARCHIVE = re.compile(r"\.(zip|tgz|txz|tzst|tbz2?|tar(\.\w+)*)$", re.IGNORECASE)
_PROMISING = re.compile("gather|inspect|dump|cluster-info|bundle|insights", re.IGNORECASE)
_KINDS = "|".join({name for kind in KINDS.keys() - {"services", "endpoints"} for name in file_names(kind)})
# The files that are worth keeping while an archive is listed.
_LIKELY = re.compile(
    rf"(^|/)(timestamp$|{re.escape(layout.MANIFEST)}$|({_KINDS})\.(json|ya?ml)(\.gz)?$|{CONNECTIVITY_FOLDER}/"
    rf"|({layout.CLUSTER_SCOPED}/[^/]+|{TROUBLESHOOT_FOLDER}|config)/({_KINDS})/(?!logs/)"
    rf"|namespaces/(?P<name>[^/]+)/((?P=name)\.|[^/]+/(leases|daemonsets|pods)/))"
)


class _Worth(IntEnum):
    """How much a form tells of the nodes."""

    NO_NODES = auto()
    NODES_ALONE = auto()
    SOME = auto()
    LISTS = auto()
    ALL = auto()


class _Candidate(NamedTuple):
    worth: _Worth
    form: Form


class NoClusterFiles(InputError):
    """The source holds none of the forms."""


@contextmanager
def open_source(source: str, whole_objects: bool = False) -> Iterator[Form]:
    path = Path(source)
    if not path.is_dir() and not path.is_file():
        raise InputError(f"source {source} does not exist")
    with ExitStack() as stack:
        search = _Search(stack, whole_objects)
        try:
            candidates = search.in_tree(Folder(path, Usage()), 0) if path.is_dir() else search.in_file(path)
            if not candidates:
                raise NoClusterFiles(
                    f"source {source} holds no must-gather, no bundle and no dump: it has no folder "
                    f"{layout.CLUSTER_SCOPED} and no nodes.json{search.first_problem}. "
                    "A run that passed keeps no bundle"
                )
            form = _choose(candidates)
            form.tree.problems += [each for each in search.problems if each not in form.tree.problems]
            yield form
        except MemoryError:
            raise refused("the source", "there is not enough memory to read it") from None


def _choose(candidates: list[_Candidate]) -> Form:
    """The newest of the fullest. An older must-gather never stands in for a newer one that has lost its Nodes."""
    if len(candidates) == 1:
        return candidates[0].form
    most = max(each.worth for each in candidates)
    rivals = [
        each for each in candidates if each.worth is most or (most is _Worth.ALL and type(each.form) is MustGather)
    ]

    def order(candidate: _Candidate) -> tuple[float, _Worth, bool, str]:
        form = candidate.form  # a plug-in's image in a must-gather brings Nodes too, but seldom operators
        has_operators = "config.openshift.io" in form.tree.children(posixpath.join(form.root, layout.CLUSTER_SCOPED))
        return form.began(), candidate.worth, has_operators, form.where

    form = max(rivals, key=order).form
    which = "newest" if len(rivals) > 1 else "fullest"
    form.notices.append(f"read {form.where}, the {which} of {len(candidates)} in the source")
    return form


class _Search:
    def __init__(self, stack: ExitStack, whole_objects: bool) -> None:
        self.problems: list[str] = []
        self._stack, self._whole_objects = stack, whole_objects

    @property
    def first_problem(self) -> str:
        return f" ({self.problems[0]})" if self.problems else ""

    def in_file(self, path: Path) -> list[_Candidate]:
        real = path.resolve()
        folder = Folder(real.parent, Usage())
        if archive := self._archive(folder, real.name, str(path)):
            return self.in_tree(archive, 1)
        dump = DumpText(folder, real.name, self._whole_objects)
        if dump.holds_objects:
            self.problems.clear()
            return [_Candidate(_Worth.LISTS, dump)]
        self.problems += [dump.problem] if dump.problem else []
        raise NoClusterFiles(
            f"source {path} is neither a folder, a tar or zip archive, nor Kubernetes objects in JSON or YAML"
            + self.first_problem
        )

    def in_tree(self, tree: Tree, nesting: int) -> list[_Candidate]:
        places, files = _survey(tree)
        self.problems += tree.problems
        if isinstance(tree, Folder):
            tree.damage = ""  # a folder beside the source that we may not read takes nothing from the source
        has_little = all(worth <= _Worth.NODES_ALONE for worth, _, _ in places)
        if has_little and (inner := self._in_files(tree, files, nesting)):
            return inner
        return [_Candidate(worth, form(tree, root, self._whole_objects)) for worth, form, root in places]

    def _in_files(self, tree: Tree, paths: list[str], nesting: int) -> list[_Candidate]:
        """Those whose names promise a cluster's files come first, since any other may be large and of no use."""
        promising = [path for path in paths if _PROMISING.search(posixpath.basename(path)) or len(paths) == 1]
        for group in (promising, sorted(set(paths) - set(promising))):
            found, archives = [], sorted(filter(_ARCHIVE.search, group))
            if archives and nesting >= MAX_NESTING:
                raise refused("the source", f"its archives nest deeper than {MAX_NESTING} levels")
            damage = tree.damage
            for path in archives[-_MOST_FILES_TRIED:]:
                archive = self._archive(tree, path, posixpath.join(tree.where, path))
                inside = self.in_tree(archive, nesting + 1) if archive else []
                found += inside
                if not inside and group is promising and (not archive or archive.damage):
                    damage = self.problems[-1]  # it may have been the newest
            for each in found:
                each.form.tree.damage = each.form.tree.damage or damage
            if found:
                return found
        texts = [path for path in promising if not _ARCHIVE.search(path)][-_MOST_FILES_TRIED:]
        dumps = (DumpText(tree, path, self._whole_objects) for path in texts)
        return [_Candidate(_Worth.LISTS, dump) for dump in dumps if dump.holds_objects]

    def _archive(self, tree: Tree, path: str, where: str) -> Archive | None:
        size, why = tree.size(path) or 0, "the archive is cut short or damaged"
        try:
            file = self._stack.enter_context(tree.open(path))
            if isinstance(tree, Folder):
                tree.usage.packed += size
            elif size <= _HELD_IN_MEMORY:  # each step back in it would unpack the outer archive anew
                file = io.BufferedReader(io.BytesIO(file.read()))
            if archive := open_archive(file, where, tree.usage):
                archive.index(lambda name: bool(_LIKELY.search(name)))
                return archive
        except DAMAGED as error:
            self.problems.append(f"{path}: {getattr(error, 'strerror', None) or why}")
            return None
        if path.endswith("zst") and not HAS_ZSTD:
            self.problems.append(f"{path}: zstd needs Python 3.14, or the package backports.zstd")
        elif _ARCHIVE.search(path):
            self.problems.append(f"{path}: {why}")
        return None


def _survey(tree: Tree) -> tuple[list[tuple[_Worth, type[Form], str]], list[str]]:
    """The folders that hold a cluster's files, and the files outside them."""
    level, places, files = [""], [], []
    for _ in range(_DEEPEST):
        below = []
        for path in level[:_MOST_FOLDERS]:
            names = [name for name in tree.children(path) if name != "__MACOSX" and not name.startswith(".")]
            if not names and tree.size(path) is not None:
                files.append(path)
            found = _form_at(tree, path, names)
            if found:
                places.append((*found, path))
            if not found or found[1] is Lists:
                below += [posixpath.join(path, name) for name in names if name not in ("namespaces", "pods")]
        level = below
    return places, files


def _form_at(tree: Tree, folder: str, names: list[str]) -> tuple[_Worth, type[Form]] | None:
    def has_list(kind: str, among: list[str]) -> bool:
        return not {name + ending for name in file_names(kind) for ending in ENDINGS}.isdisjoint(among)

    def inside(*parts: str) -> list[str]:
        return tree.children(posixpath.join(folder, *parts))

    if "config" in names and inside(INSIGHTS_FOLDERS["clusteroperators"]):
        return _Worth.SOME, Insights
    if TROUBLESHOOT_FOLDER in names and has_list("nodes", inside(TROUBLESHOOT_FOLDER)):
        return _Worth.LISTS, Troubleshoot
    if layout.CLUSTER_SCOPED in names or layout.MANIFEST in names:
        has_nodes = any(name.startswith("nodes") for name in inside(layout.CLUSTER_SCOPED, "core"))
        if layout.MANIFEST in names:
            return _Worth.ALL if has_nodes else _Worth.NO_NODES, Bundle
        if "event-filter.html" in names and "version" not in names and JOURNALS not in names:
            return _Worth.SOME if has_nodes else _Worth.NO_NODES, Inspect
        return _Worth.ALL if has_nodes else _Worth.NO_NODES, MustGather
    if not names or not has_list("nodes", names):
        return None
    if has_list("pods", names):
        return _Worth.LISTS, Lists
    if any(has_list("daemonsets", inside(name)) for name in names):
        return _Worth.LISTS, DumpFolder
    return _Worth.NODES_ALONE, Lists
