# SPDX-License-Identifier: GPL-3.0-or-later
"""Masks secrets in text. It is for what comes in, and never for our own sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from .names import MASK, NAME_PARTS, can_be_secret
from .shapes import Finder, after, login_in_url, private_keys, shape
from .values import Span, after_secret_name, of_secret_variable

_ARGUMENTS = r"(?:(?! [|&;]).){0,300}?"  # of one command
_BASE64_STARTS = (
    "LS0tLS1CRUdJTi",
    "YXBpVmVyc2lvbjogdjEKY2x1c3RlcnM",
    "Y2x1c3RlcnM6C",
    "eyJhdXRocyI",
    "eyAiYXV0aHMi",
    "ewogICJhdXRocyI",
    "ewogICAgImF1dGhz",
    "ewoJImF1dGhzI",
)
# A finder is tried only where its text stands, in either case. Searching for plain text is what makes this fast.
_FINDERS: dict[str, tuple[Finder, ...]] = {
    **dict.fromkeys(NAME_PARTS, (after_secret_name,)),
    "auth": (
        after_secret_name,
        shape(r"(?i)authorization\W{1,8}(?:basic|token|negotiate)[ \t]+([\w.~+/=-]{4,})"),
    ),
    "pass": (after_secret_name, after(r"(?<=ssh)pass +-p ?")),
    "value": (of_secret_variable,),
    "@": (login_in_url,),
    "%40": (login_in_url,),
    "bearer": (shape(r"(?i)bearer[ \t]+(?!(?:tokens?|realm|error|auth[a-z]*)\b(?!-))([\w.~+/=-]{4,})"),),
    "cookie": (shape(r"""(?i)cookie\\?"?: \[?\\?"?[\w.-]{1,80}=([^\r\n"'\\]+)"""),),
    "sig": (shape(r"""(?i)(?:(?<=[?&;-])|(?<=\\u0026))sig(?:nature)?=([^\s&"'\\]+)"""),),
    "curl ": (
        shape(
            rf"""curl{_ARGUMENTS} (?:-[a-zA-Z]{{0,8}}[uU] ?|--(?:proxy-)?user[ =])"""
            r"""(?:"[^":\n]{0,99}:([^"\n]+)|'[^':\n]{0,99}:([^'\n]+)|[^\s:]{0,99}:([^\s"]+))"""
        ),
    ),
    "login ": (after(rf"login{_ARGUMENTS} -p[ =]?"),),
    # A JSON web token, and PEM blocks, kubeconfigs and pull secrets in base64.
    "eyj": (shape(r"(?<![\w-])eyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*"),),
    **{start.lower(): (shape(start + r"[A-Za-z0-9+/=%]{16,}"),) for start in _BASE64_STARTS},
    "sha256~": (shape(r"sha256~[\w-]{8,}"),),
    **dict.fromkeys(("akia", "asia"), (shape(r"A[KS]IA[A-Z0-9]{16}"),)),
}
# These have no plain text to search for, but their first character is fixed, which is nearly as fast.
_GITHUB_TOKEN = re.compile(r"gh[pousr]_\w{20,}")
_END_OF_BOOTSTRAP_TOKEN = re.compile(r"\.[a-z0-9]{16}(?<=(?<![\w./-])[a-z0-9]{6}.{17})(?![\w-]|\.\w)")
COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_ROUNDS = 5


def mask_text(text: str) -> str:
    """Also drops colour codes, which can stand between a name and its secret."""
    for _ in range(_ROUNDS):  # a mask can change how the text beside it reads
        masked = _mask_once(COLOUR.sub("", text) if "\x1b" in text else text)
        if masked == text:
            break
        text = masked
    return text


def _mask_once(text: str) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in sorted(_secrets(text)):
        if not pieces or start > position:
            pieces += [text[position:start], MASK]
        position = max(position, end)
    return "".join([*pieces, text[position:]]) if pieces else text


def _secrets(text: str) -> Iterator[Span]:
    # Unlike str.lower(), this keeps every character in its place.
    lower = text.encode("ascii", "replace").lower().decode()
    for literal, finders in _FINDERS.items():
        at = lower.find(literal)
        while at >= 0:
            spans = [span for find in finders for span in find(text, at)]
            yield from (span for span in spans if can_be_secret(text[span[0] : span[1]]))
            # Going on after what was found keeps the time linear.
            at = lower.find(literal, max([at + 1, *(end for _, end in spans)]))
    yield from (token.span() for token in _GITHUB_TOKEN.finditer(text))
    yield from ((token.start() - 6, token.end()) for token in _END_OF_BOOTSTRAP_TOKEN.finditer(text))
    if "PRIVATE" in text:
        yield from private_keys(text)


def hide_secrets_of(given: Any, sentence: str) -> str:
    """For a sentence of ours that may repeat what a user gave, even as a path or in lower case. Only that is masked."""
    if isinstance(given, (dict, list)):
        for item in [*given, *given.values()] if isinstance(given, dict) else given:
            sentence = hide_secrets_of(item, sentence)
    elif isinstance(given, str):
        for start, end in _secrets(given):
            for word in re.findall(r"[^\s:]{6,}", given[start:end]):
                sentence = re.sub(re.escape(word), MASK, sentence, flags=re.IGNORECASE)
    return sentence
