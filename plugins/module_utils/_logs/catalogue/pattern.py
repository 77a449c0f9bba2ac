# SPDX-License-Identifier: GPL-3.0-or-later
"""The pattern language: literal text, in which `*` stands for any text on the same line.

Case, quotes and backslashes are ignored, since they change with a program's version and with each program that
relays the message. Each piece between stars is looked for once, from where the last one ended. Nothing is ever tried
again, so no pattern can take long.
"""

from __future__ import annotations

import re
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase

_LOWER_CASE = bytes.maketrans(ascii_uppercase.encode(), ascii_lowercase.encode())
_IGNORED = b"\\\"'`"
_CURLY_QUOTES = "\u2018\u2019\u201c\u201d"  # as GNU's programs write them in a UTF-8 locale
_IGNORED_AS_A_CLASS = re.escape(_IGNORED.decode() + _CURLY_QUOTES)
_NOT_IN_OUTLINE = bytes(byte for byte in range(256) if chr(byte) not in "\n ghijklmnopqrstuvwxyz")


def normalise(text: str) -> bytes:
    for quote in _CURLY_QUOTES:
        text = text.replace(quote, "")
    return text.replace("\N{NO-BREAK SPACE}", " ").encode("utf-8", "replace").translate(_LOWER_CASE, _IGNORED)


def outline(normalised: bytes) -> bytes:
    """Only spaces and the letters g to z, so lines that differ in times, addresses and hexadecimal IDs are alike."""
    return normalised.translate(None, _NOT_IN_OUTLINE)


class Pattern:
    def __init__(self, text: str) -> None:
        self.pieces = [piece for piece in normalise(text).split(b"*") if piece]
        # What the outline of a matching line must hold. An edge may be only a part of one of its words.
        self.outlines = sorted((outline(piece) for piece in self.pieces), key=len, reverse=True)
        self.whole_words = {word for each in self.outlines for word in each.split(b" ")[1:-1] if word}
        self.edges = sorted(set(b" ".join(self.outlines).split()) - self.whole_words, key=len, reverse=True)

    def find(self, normalised_line: bytes) -> int | None:
        """Where the last piece starts, if the line matches."""
        start = end = 0
        for piece in self.pieces:
            start = normalised_line.find(piece, end)
            if start < 0:
                return None
            end = start + len(piece)
        return start

    def last_piece_in(self, line: str) -> str:
        """As the line spells it, with its quotes and its case."""
        if self.find(normalise(line)) is None or not self.pieces:
            return ""
        spelled = re.compile(f"[{_IGNORED_AS_A_CLASS}]*".join(map(re.escape, self.pieces[-1].decode())), re.IGNORECASE)
        return next(reversed(spelled.findall(line)), "")


@lru_cache(maxsize=8192)
def compiled(text: str) -> Pattern:
    return Pattern(text)
