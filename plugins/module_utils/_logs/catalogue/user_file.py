# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads a YAML file of known failures: the one that the option `known_failures` names, or a built-in one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import yaml

from ..._model.errors import InputError
from ..._model.join_steps import Step
from ..._model.known_failure import ANYWHERE, Depth, KnownFailure, Where
from ..._model.text import decode, masked_line
from .matching import scan
from .pattern import compiled

MAX_BYTES = 256 * 1024
MAX_PATTERNS = 500  # in the whole file
MAX_PATTERN_LENGTH = 200
MIN_LITERAL_LENGTH = 4

_REQUIRED = ("code", "pattern", "meaning", "advice", "sample")
_OPTIONAL = ("where", "stops", "depth", "permanent", "unless", "healed_by", "must_last", "source")
_PLACES = {name.lower(): place for name, place in Where.__members__.items()}
_DEPTHS = {depth.name.lower(): depth for depth in Depth}
_STEPS = {step.value: step for step in Step}
_BOOLEANS = {"true": True, "false": False, "yes": True, "no": False}

Choice = TypeVar("Choice")


class _Refused(Exception):
    def __init__(self, node: yaml.Node, problem: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {problem}")


def load_entries(path: str) -> tuple[KnownFailure, ...]:
    name = f"known_failures: {masked_line(path)}"
    content = _read(path, name)
    try:
        # Nodes keep their line numbers, and an alias is never expanded.
        documents = list(yaml.compose_all(content, yaml.SafeLoader))
        return _entries(documents, Path(path).name)
    except _Refused as error:
        raise InputError(f"{name}, {error}") from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = mark.line + 1 if mark else 1
        advice = "Indent with spaces, and put text that holds ': ' or starts with '*' in single quotes"
        raise InputError(f"{name}, line {line}: this is not YAML: {masked_line(error.problem)}. {advice}") from None
    except yaml.reader.ReaderError as error:
        line = content.count("\n", 0, error.position) + 1
        raise InputError(f"{name}, line {line}: YAML does not allow the control character there") from None
    except RecursionError:
        raise InputError(f"{name} nests too deeply to be a list of entries") from None


def _read(path: str, name: str) -> str:
    try:
        file = Path(path).expanduser()
        if not file.is_file():
            raise InputError(f"{name} does not exist, or is not a file")
        if file.stat().st_size > MAX_BYTES:
            raise InputError(f"{name} is larger than {MAX_BYTES // 1024} KiB")
        return decode(file.read_bytes())
    except (OSError, RuntimeError) as error:
        raise InputError(f"{name} cannot be read: {masked_line(error)}") from None


def _entries(documents: list[yaml.Node], file_name: str) -> tuple[KnownFailure, ...]:
    entries = []
    patterns = 0
    for document in documents:
        if _is_null(document):
            continue
        if not isinstance(document, yaml.SequenceNode):
            raise _Refused(document, "the file must be a list of entries, each starting with '- code:'")
        for node in document.value:
            entry = _entry(node, file_name)
            patterns += len(entry.patterns) + len(entry.unless) + len(entry.healed_by)
            if patterns > MAX_PATTERNS:
                raise _Refused(node, f"the file has more than {MAX_PATTERNS} patterns")
            entries.append(entry)
    return tuple(entries)


def _entry(node: yaml.Node, file_name: str) -> KnownFailure:
    given = _fields(node)
    code = _text(given["code"], "code").strip()
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,62}", code):
        raise _Refused(given["code"], "code must be lower-case words with hyphens, such as agent-blocks-kubelet")
    places = _places(given.get("where"))
    entry = KnownFailure(
        code=code,
        meaning=masked_line(_text(given["meaning"], "meaning"), 200).rstrip("."),
        advice=masked_line(_text(given["advice"], "advice")),
        patterns=_patterns(given["pattern"], "pattern"),
        sample=_text(given["sample"], "sample"),
        source=masked_line(_text(given["source"], "source") if "source" in given else file_name),
        where=places,
        stops=_choice(given.get("stops"), "stops", _STEPS, Step.ANY),
        depth=_choice(given.get("depth"), "depth", _DEPTHS, Depth.ROOT),
        permanent=_choice(given.get("permanent"), "permanent", _BOOLEANS, False),
        unless=_patterns(given.get("unless"), "unless"),
        healed_by=_patterns(given.get("healed_by"), "healed_by"),
        must_last=_choice(given.get("must_last"), "must_last", _BOOLEANS, False),
        is_users=True,
    )
    if not scan(entry.sample, places, [entry]):
        raise _Refused(
            given["pattern"],
            f"{code} does not match its own sample. A pattern is plain text with * for any text, "
            "not a regular expression, and 'unless' must not match the sample",
        )
    return entry


def _fields(node: yaml.Node) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        raise _Refused(node, f"an entry must have the keys {', '.join(_REQUIRED)}")
    given: dict[str, yaml.Node] = {}
    for key_node, value in node.value:
        key = _text(key_node, "a key")
        if key not in _REQUIRED + _OPTIONAL:
            raise _Refused(key_node, f"unknown key '{masked_line(key, 40)}'. Use {', '.join(_REQUIRED + _OPTIONAL)}")
        if key in given:
            raise _Refused(key_node, f"{key} stands twice in one entry. Is the '-' of a new entry missing?")
        given[key] = value
    given = {key: value for key, value in given.items() if not _is_null(value)}
    missing = [key for key in _REQUIRED if key not in given]
    if missing:
        raise _Refused(node, f"the entry lacks {', '.join(missing)}")
    return given


def _is_null(node: yaml.Node) -> bool:
    return bool(node.tag == "tag:yaml.org,2002:null")


def _text(node: yaml.Node, key: str) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _Refused(node, f"{key} must be text. Put it in single quotes")
    if not node.value.strip():
        raise _Refused(node, f"{key} is empty")
    return str(node.value)


def _one_or_many(node: yaml.Node | None) -> list[yaml.Node]:
    if node is None:
        return []
    return list(node.value) if isinstance(node, yaml.SequenceNode) else [node]


def _patterns(node: yaml.Node | None, key: str) -> tuple[str, ...]:
    patterns = []
    for each in _one_or_many(node):
        text = _text(each, key).strip()
        if "\n" in text or len(text) > MAX_PATTERN_LENGTH:
            raise _Refused(each, f"{key} must be one line of at most {MAX_PATTERN_LENGTH} characters")
        is_specific = any(len(piece.strip()) >= MIN_LITERAL_LENGTH for piece in compiled(text).pieces)
        if not is_specific and key != "unless":  # that one is held only against lines that have matched
            raise _Refused(each, f"{key} needs {MIN_LITERAL_LENGTH} characters in a row, or it matches nearly any line")
        patterns.append(text)
    return tuple(patterns)


def _places(node: yaml.Node | None) -> Where:
    places = Where(0)
    for each in _one_or_many(node):
        places |= _choice(each, "where", _PLACES, ANYWHERE)
    return places or ANYWHERE


def _choice(node: yaml.Node | None, key: str, choices: Mapping[str, Choice], default: Choice) -> Choice:
    if node is None:
        return default
    text = _text(node, key).strip().lower()
    if text not in choices:
        raise _Refused(node, f"{key} is '{masked_line(text, 40)}', and must be one of {', '.join(choices)}")
    return choices[text]
