"""The built-in known failures: packed for the plugins, and as tables for the manual."""

import json
import textwrap
from dataclasses import asdict
from functools import cache

from plugins.module_utils._logs.catalogue.user_file import load_entries
from tests.collection import CHECKOUT

from .text import NOTICE, as_table

FOLDER = "data/known_failures"
_NOT_PACKED = ("sample", "source", "is_users")
_PACKED_FILE = '''\
# SPDX-License-Identifier: GPL-3.0-or-later
# {notice}
"""The built-in known failures as JSON, in which a line break stands for a space."""

from __future__ import annotations

PACKED = r"""[
{rows}
]"""
'''


@cache
def subjects():
    """Each file's entries, by the comment that heads it. They are read just as a user's file is."""
    paths = sorted((CHECKOUT / FOLDER).glob("*.yml"))
    return {path.read_text().splitlines()[1].removeprefix("# "): load_entries(str(path)) for path in paths}


def entries():
    return [entry for found in subjects().values() for entry in found]


def packed():
    rows = ",\n".join(map(_packed_row, entries()))
    text = _PACKED_FILE.format(notice=NOTICE.format(source=f"{FOLDER}/*.yml"), rows=rows)
    yield "plugins/module_utils/_logs/catalogue/packed.py", text


def _packed_row(entry):
    row = {key: value for key, value in asdict(entry).items() if key not in _NOT_PACKED}
    # Wrapping would swallow one of two spaces in a row.
    text = json.dumps(row, default=lambda choice: choice.value).replace("  ", r" \u0020")
    return textwrap.fill(text, 119, break_long_words=False, break_on_hyphens=False)


def _source(source):
    repository, _, number = source.partition("#")
    if number:
        return f"[{source}](https://github.com/{repository}/issues/{number})"
    repository, _, path = source.partition(": ")
    return f"[{repository}](https://github.com/{repository}/blob/HEAD/{path})"


def _row(entry):
    return [f"`{entry.code}`", entry.meaning, entry.advice, "yes" if entry.permanent else "", _source(entry.source)]


def tables():
    header = ["Code", "Means", "What to do", "Permanent", "Source"]
    return "\n".join(f"{title}\n\n{as_table(header, map(_row, found))}" for title, found in subjects().items())
