# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds secrets by their own shape or by their place: in a URL, in a command, in a private key's block."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from .values import Span, value_at

Finder = Callable[[str, int], list[Span]]

_SCHEME = re.compile(r"(?i):(?:\\{0,7}/){2}|%3A%2F%2F")
_BEFORE_BARE_LOGIN = re.compile(r"(?i)value:|proxy\w{0,20}'?[:=]")
_USER = re.compile(r"(?i)[^/:\[]*?(?::|%3A)")
# What follows a host's port, where an @ further on belongs to a path or to another field.
_PORT_AND_MORE = re.compile(r"(?i)\d{1,5}(?:[/?\\]|%2F|[,;][\w.-]+[=:])")
_HOST = re.compile(r"(?:@|%40)(?!sha(?:256|512)(?::|%3A))(?P<name>[\w.-]{1,253}|\[[\w:]{2,45}\])(?P<port>:\d|\()?")
_LONGEST_LOGIN = 1000
_MORE_LOGIN = re.compile(r"[^\s/\"]{0,500}@")

_KEY_MARKER = re.compile(r"-----(BEGIN|END)(?:[A-Z0-9 +]|%20){0,40}PRIVATE(?:[ +]|%20)KEY(?: BLOCK)?-----")
_LINE = re.compile(r"(?:\A|\n|\\{1,7}n|%0A)((?:(?!\\{1,7}n|%0A).)*)")
_BASE64_WORD = re.compile(r"(?:[A-Za-z0-9+/=%]|\\/)+")
_ONLY_KEY_LINES = re.compile(r"(?:\r?\n[ \t]*[\w+/=-]+)+\r?\n[ \t]*")
_LONGEST_KEY = 16384
_LINES_BETWEEN = 4  # a key's headers, or what another process logged meanwhile


def shape(pattern: str) -> Finder:
    """The secret is the pattern's last group, or else all of it."""
    compiled = re.compile(pattern)

    def find(text: str, at: int) -> list[Span]:
        found = compiled.match(text, at)
        return [found.span(found.lastindex or 0)] if found else []

    return find


def after(pattern: str) -> Finder:
    """The secret is the value that follows the pattern."""
    compiled = re.compile(pattern)

    def find(text: str, at: int) -> list[Span]:
        found = compiled.match(text, at)
        value = value_at(text, found.end()) if found else None
        return [value] if value else []

    return find


def login_in_url(text: str, at: int) -> list[Span]:
    """`at` is where an @ stands."""
    host = _HOST.match(text, at)
    if not host:
        return []
    word = text[max(at - _LONGEST_LOGIN, 0) : at]
    for separator in ' \t\n"':
        word = word.rpartition(separator)[2]
    if word.count("@") + word.count("%40") > 8:  # a list of addresses, which would be slow to go through
        return []
    *before_scheme, login = _SCHEME.split(word)
    if not before_scheme:
        # Without a scheme, oidc:ann@corp.test is a user's name.
        if not host["port"] and "proxy" not in text[max(at - len(word) - 40, 0) : host.end()].lower():
            return []
        login = _BEFORE_BARE_LOGIN.split(word)[-1]
    user = _USER.match(login)
    if user and (host["port"] or not _PORT_AND_MORE.match(login, user.end())):
        return [(at - len(login) + user.end(), at)]
    is_token = before_scheme and not before_scheme[-1].endswith("ssh") and not re.search(r"(?i)[/:?]|%2F", login)
    return [(at - len(login), at)] if is_token and not _MORE_LOGIN.match(text, at + 1) else []


def private_keys(text: str) -> list[Span]:
    """A marker alone proves nothing, and a log can start or end inside a key. So key-like text must stand by it."""
    spans: list[Span] = []
    markers = list(_KEY_MARKER.finditer(text))
    for index, marker in enumerate(markers):
        if marker[1] == "BEGIN":
            end = markers[index + 1].start() if index + 1 < len(markers) else len(text)
            body = _key_text(text, _lines(text, marker.end(), min(end, marker.end() + _LONGEST_KEY)))
            if end < len(text) and _ONLY_KEY_LINES.fullmatch(text, marker.end(), end):
                body = [(marker.end(), markers[index + 1].end())]
        else:
            start = max(markers[index - 1].end() if index else 0, marker.start() - _LONGEST_KEY)
            lines = _lines(text, start, marker.start())[::-1]
            body = _key_text(text, lines)
            if body:
                body += _short_last_line(text, lines[:2])
        if body:
            spans += [marker.span(), *body]
    return spans


def _lines(text: str, start: int, end: int) -> list[Span]:
    return [(start + line.start(1), start + line.end(1)) for line in _LINE.finditer(text[start:end])]


def _key_text(text: str, lines: Iterable[Span]) -> list[Span]:
    spans: list[Span] = []
    lines_without = 0
    for start, end in lines:
        line = text[start:end].strip()
        found = [word.span() for word in _BASE64_WORD.finditer(text, start, end) if _is_key_like(word[0], line)]
        spans += found
        lines_without = 0 if found else lines_without + 1
        if lines_without > _LINES_BETWEEN:
            break
    return spans


def _is_key_like(word: str, line: str) -> bool:
    if len(word) < 16:
        return False
    has_capitals = sum(map(str.isupper, word)) * 10 >= len(word)  # unlike a digest or a path
    is_reason = word.isalpha() and len(word) < 40  # such as FailedCreatePodSandBox
    return word == line or (has_capitals and not is_reason)


def _short_last_line(text: str, lines: list[Span]) -> list[Span]:
    for start, end in lines:
        words = list(_BASE64_WORD.finditer(text, start, end))
        if words and text[words[-1].end() : end].strip() in ("", "\\r"):
            is_base64 = len(unquote(words[-1][0]).replace("\\", "")) % 4 == 0
            return [words[-1].span()] if is_base64 else []
    return []
