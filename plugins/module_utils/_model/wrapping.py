# SPDX-License-Identifier: GPL-3.0-or-later
"""Lines that fit a terminal."""

from __future__ import annotations

import textwrap

WIDTH = 120


def wrapped(text: str, indent: int = 0) -> list[str]:
    """It breaks only at spaces, so that a name or a path stays whole."""
    margin = " " * indent
    return textwrap.wrap(
        text, WIDTH, initial_indent=margin, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
    )
