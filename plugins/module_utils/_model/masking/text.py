# SPDX-License-Identifier: GPL-3.0-or-later
"""Masks secrets in text. It is for what comes in, and never for our own sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from . import commands
from .names import MASK as MASK
from .names import NAME_PARTS, can_be_secret
from .shapes import Finder, login_in_url, private_keys, shape
from .users_pods import printed_container, probes_output
from .values import Span, after_secret_name, in_xml_element, of_secret_variable

# A known scheme may stand in a sentence. Any other counts where the header ends after one more word.
_AUTHORIZATION = (
    shape(r"(?i)authorization\W{1,8}(?:basic|token|negotiate|ntlm|api-?key|ssws)[ \t]+([\w.~+/=-]{4,})"),
    shape(r"Authorization\W{1,8}(?:Digest|OAuth|AWS4-[\w-]+) (\w+=[^\r\n]+)"),
    shape(
        r"""(?m)Authorization\\?["']?: ?\[?\\?["']?(?:[A-Z][\w-]* )?"""
        r"""(?![A-Z][a-z]+\b)([\w.~+/=:-]{8,})(?=$|[\r"'\\\]])"""
    ),
)
_WEBHOOK = shape(r"hook(?:s\.slack\.com/services|(?<=/api/webhook)s|\.office\.com)/([\w/@+=-]{8,})")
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
    "auth": (after_secret_name, *_AUTHORIZATION),
    "key": (after_secret_name, commands.KEY_FLAG),
    "pass": (after_secret_name, commands.SSHPASS, commands.HTPASSWD),
    "</": (in_xml_element,),
    "value": (of_secret_variable,),
    "@": (login_in_url,),
    "%40": (login_in_url,),
    "bearer": (shape(r"(?i)bearer[ \t]+(?!(?:tokens?|realm|error|auth[a-z]*)\b(?!-))([\w.~+/=-]{4,})"),),
    "cookie": (shape(r"""(?i)cookie\\?"?: \[?\\?"?[\w.-]{1,80}=([^\r\n"'\\]+)"""),),
    "sig": (shape(r"""(?i)(?:(?<=[?&;-])|(?<=\\u0026))sig(?:nature)?=([^\s&"'\\]+)"""),),
    **commands.FINDERS,
    "&container{": (printed_container,),
    '"probe ': (probes_output,),
    "hook": (_WEBHOOK,),
    # A JSON web token, and PEM blocks, kubeconfigs and pull secrets in base64.
    "eyj": (shape(r"(?<![\w-])eyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*"),),
    **{start.lower(): (shape(start + r"[A-Za-z0-9+/=%]{16,}"),) for start in _BASE64_STARTS},
    "sha256~": (shape(r"sha256~[\w-]{8,}"),),
    "xox": (shape(r"xox[abpr]-[\w-]{10,}"),),
    "glpat-": (shape(r"glpat-[\w-]{20,}"),),
    **dict.fromkeys(("akia", "asia"), (shape(r"A[KS]IA[A-Z0-9]{16}"),)),
}
# These have no plain text to search for, but their first character is fixed, which is nearly as fast.
_GITHUB_TOKEN = re.compile(r"gh[pousr]_\w{20,}")
_CEPH_KEY = re.compile(r"AQ(?<![\w+/]AQ)[A-D][A-Za-z0-9+/]{35}==")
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
    yield from (token.span() for pattern in (_GITHUB_TOKEN, _CEPH_KEY) for token in pattern.finditer(text))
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
