# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads YAML one list item at a time, from the parser's events.

PyYAML's own loader holds a whole document twice, at 40 times its size, and follows aliases without a limit.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml

from .limits import MAX_ALIASED_VALUES, MAX_DEPTH, Unreadable, refused, too_deep
from .object_text import BadSyntax, End, ObjectText

_Parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TAG = "tag:yaml.org,2002:"
# Timestamps stay the text that the API would have sent.
_TEXT_TAGS = frozenset(_TAG + name for name in ("str", "timestamp", "value", "binary", "merge"))
_ENDLESS = MAX_ALIASED_VALUES + 1


def yaml_items(text: ObjectText) -> Iterator[Any]:
    """Each document's items, or else the document itself, and then an End. Raises BadSyntax for what is not YAML."""
    try:
        yield from _Reader(text).items()
    except (yaml.YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        raise BadSyntax(mark.line + 1 if mark else 0) from None


@lru_cache(maxsize=4096)
def _scalar(value: str, tag: str | None) -> Any:
    tag = tag or yaml.resolver.Resolver().resolve(yaml.ScalarNode, value, (True, False))  # type: ignore[no-untyped-call]
    if tag in _TEXT_TAGS or tag == "!":
        return value
    try:
        return yaml.constructor.SafeConstructor().construct_document(yaml.ScalarNode(tag, value))
    except (KeyError, IndexError):
        raise ValueError(tag) from None


def _finish(document: dict[str, Any]) -> Iterator[Any]:
    if "items" not in document:
        yield from (document, End(may_be_cut=True))
    elif "apiVersion" in document and not document.get("kind"):
        raise Unreadable("it is cut short")  # oc sorts the keys, so a cut among the items takes `kind` away
    else:
        yield End(str(document.get("kind", "")), may_be_cut=list(document)[-1] == "items")


class _Reader:
    def __init__(self, text: Any) -> None:
        self._next, self._name = _Parser(text).get_event, text.name
        self._anchors: dict[str, tuple[Any, int]] = {}  # each with its number of values
        self._values = 0  # read so far
        self._aliased = 0  # kept for an alias, or repeated by one

    def items(self) -> Iterator[Any]:
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.MappingStartEvent):
                yield from self._documents()
            elif isinstance(event, yaml.SequenceStartEvent):  # as `yq .items` prints a list
                yield from self._list_items()
                yield End(may_be_cut=True)
            elif isinstance(event, yaml.NodeEvent) and self._value(event, 0) is not None:
                raise ValueError("it is no object and no list")

    def _documents(self) -> Iterator[Any]:
        """`oc get -o yaml >>` puts no `---` between documents, so a key that comes again starts the next."""
        document: dict[str, Any] = {}
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            key, event = self._value(event, 1), self._next()
            if key in document:
                yield from _finish(document)
                document = {}
            if key == "items" and isinstance(event, yaml.SequenceStartEvent):
                document[key] = None
                yield from self._list_items()
            else:
                document[key] = self._value(event, 1)
        yield from _finish(document)

    def _list_items(self) -> Iterator[Any]:
        while not isinstance(event := self._next(), yaml.SequenceEndEvent):
            yield self._value(event, 2)

    def _value(self, event: Any, depth: int) -> Any:
        kind, before = type(event), self._values
        if kind is yaml.AliasEvent:
            return self._alias(event.anchor)
        self._values += 1
        if kind is yaml.ScalarEvent:
            is_plain = event.tag or event.implicit[0]
            value = _scalar(event.value, event.tag) if is_plain and len(event.value) < 200 else event.value
        else:
            if depth >= MAX_DEPTH:
                raise too_deep(self._name)
            if event.anchor:
                self._anchors[event.anchor] = (None, _ENDLESS)  # an alias of what is still open is a cycle
            value = self._mapping(depth + 1) if kind is yaml.MappingStartEvent else self._sequence(depth + 1)
        if event.anchor:
            size = self._values - before + (len(value) // 100 if isinstance(value, str) else 0)
            self._anchors[event.anchor] = (value, size)
            self._count_aliased(size)
        return value

    def _sequence(self, depth: int) -> list[Any]:
        found = []
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            found.append(self._value(event, depth))
        return found

    def _mapping(self, depth: int) -> dict[str, Any]:
        found: dict[str, Any] = {}
        while type(event := self._next()) is not yaml.MappingEndEvent:
            is_text = type(event) is yaml.ScalarEvent and not event.anchor
            key = sys.intern(event.value if is_text else str(self._value(event, depth)))
            value = self._value(self._next(), depth)
            if key == "<<":
                for merged in value if isinstance(value, list) else [value]:
                    found = {**merged, **found}
            else:
                found[key] = value
        return found

    def _alias(self, anchor: str) -> Any:
        if anchor not in self._anchors:
            raise ValueError(anchor)
        value, size = self._anchors[anchor]
        self._values += size
        self._count_aliased(size)
        return value

    def _count_aliased(self, size: int) -> None:
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            raise refused(self._name, f"its aliases expand to more than {MAX_ALIASED_VALUES} values")
