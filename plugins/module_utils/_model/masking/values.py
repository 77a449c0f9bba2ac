# SPDX-License-Identifier: GPL-3.0-or-later
"""Finds secrets by the name before them: `token=S`, `"auth": "S"`, `--password S`, `Name:DB_PASS,Value:S`."""

from __future__ import annotations

import re

from .names import is_secret_name, is_secret_variable

Span = tuple[int, int]

_QUOTE = r"""(?:\\{0,7}["']|%22|&quot;)"""
# Matched against reversed text. A name starts after an escape such as \n or %22.
_BEFORE_NAME = re.compile(r"[^\w.-]|[nt]\\|\w\w%")
_REST_OF_NAME = re.compile(
    rf"""(?x) (?P<rest> [\w-]{{1,40}} ) (?![\w-])
    (?: (?P<quoted> {_QUOTE} )? [ \t]{{0,4}} (?P<sign> :=|=>|==?|:|%3[AaDd] ) (?P<gap> (?:[ \t]|%20){{0,40}} )
      | (?P<flag> {_QUOTE} ,[ ]? (?={_QUOTE}) | [ ]{{1,4}} ) )"""
)
_QUOTED_VALUE = re.compile(
    r"""(?x) \[? (?: "((?:[^"\\\n]|\\.)*) | [bu]?'([^'\n]*) | %22((?:(?!%22)\S)*) | &quot;((?:(?!&quot;).)*)
                   | (?P<escape>\\{1,7})" ((?:(?!(?<!\\)(?P=escape)").)*) )"""
)
# It ends at white space, at the next field, or at the punctuation that closes what it stands in.
_BARE_VALUE = re.compile(
    r"""(?x) \[masked\] | (?! \{[\s"'\\}] | \[[\s{\]] | &[A-Z]\w{0,60}\{ | \(\* | \\+n\s )
    \S+? (?= [,;&"'\\)}\]]{0,8}(?:\s|\Z) | (?:[,;&]|\\u0026)[\w.-]{1,40}[=:] | \\{0,7}["'][,:}\]] | \\n )"""
)
_ERROR_WORD = re.compile(
    r"(?i)\[?(unauthori[sz]ed|unauthenticated|forbidden|denied|expired|invalid|missing|empty|required|timeout|failed"
    r"|error|unknown|unavailable|not(found)?|no|permission|authentication|EOF|x509|oauth2|[1-5]\d\d"
    r"|flag|option|is|or|and|must|cannot)[.:,]?(?![^\s\"'\\)\]])"
)
_SENTENCE = re.compile(r"\[?([A-Za-z][a-z]{0,19},?|\d{1,3}|[a-z][a-z_-]{1,40}:|([A-Z][a-z]{1,15}){1,6}:) ")
_PORT = re.compile(r"\d{1,5}\b(?![\w-])")
_SECRET_OBJECT = re.compile(r"""\\?"([a-z0-9-]{1,63}/[a-z0-9.-]{1,253}\\?"|[a-z0-9.-]{1,253}\\?" not found)""")
_BLOCK = re.compile(r"[|>][+-]?\d?(?:[ \t\r]{0,8}(?=\n)|(?P<escaped>(\\+n +)[^\\\"\n]*(?:\2[^\\\"\n]*)*)| +)")
_LOG_PREFIX = r"(?:[^\n]{0,160}?\w\[\d+\]: |[\dTZ:.+-]{8,40} ){0,2}"
# One word alone, which is neither a key nor a list's dash. A line break may be escaped.
_WORD_ON_NEXT_LINE = re.compile(
    rf"""(?:\r?\n{_LOG_PREFIX}|\\+n)[ \t]*["']?([^\s"'\\{{}}\[\]]{{3,}}(?<![:,]))["']?,?(?=[ \r]*(?:\n|\Z)|\\+n)"""
)
_CLOSING_TAG = re.compile(r"</(?:\w+:)?([\w.-]{1,60})>")

_VALUE_FIELD = re.compile(rf"(?i)value{_QUOTE}? ?[:=] ?")
_NAME_FIELD = rf"\bname{_QUOTE}? ?[:=] ?{_QUOTE}?([\w.-]{{1,100}})"
_NAME_BEFORE = re.compile(rf"(?i){_NAME_FIELD}(?:(?:\\n|[\s,\\\"']){{1,60}}|{_QUOTE}?,?\r?\n.{{0,100}} {_QUOTE}?)\Z")
_NAME_AFTER = re.compile(rf"(?i)[\s,\\\"']{{1,60}}{_NAME_FIELD}")
_GO_VALUE = re.compile(r"(?s)(?<=Value:)(?!\\{0,7}\")((?:(?!Value:).){0,4096}?)[, ]ValueFrom:")


def value_at(text: str, start: int) -> Span | None:
    """Where the value that starts here lies, without its quotes."""
    if quoted := _QUOTED_VALUE.match(text, start):
        return quoted.span(quoted.lastindex or 0)
    bare = _BARE_VALUE.match(text, start)
    return bare.span() if bare else None


def after_secret_name(text: str, at: int) -> list[Span]:
    """`at` is where a part of a secret name stands."""
    field = _REST_OF_NAME.match(text, at)
    if not field:
        return []
    start = at - len(_BEFORE_NAME.split(text[max(at - 64, 0) : at][::-1], maxsplit=1)[0])
    name = text[start : field.end("rest")]
    if not is_secret_name(name) or _is_evidence(text, start, name, field):
        return []
    if block := _BLOCK.match(text, field.end()):
        return _block(text, start, block)
    if field["sign"] == ":" and (word := _WORD_ON_NEXT_LINE.match(text, field.end())):
        return [] if _ERROR_WORD.match(word[1]) else [word.span(1)]
    value = value_at(text, field.end())
    return [value] if value else []


def in_xml_element(text: str, at: int) -> list[Span]:
    """`at` is where a closing tag stands."""
    closing = _CLOSING_TAG.match(text, at)
    if not closing or not is_secret_name(closing[1]):
        return []
    opening = text.rfind(f"<{closing[0][2:-1]}", max(at - 4096, 0), at)
    start = text.find(">", opening, at) + 1 if opening >= 0 else 0
    return [(start, at)] if start else []


def _is_evidence(text: str, start: int, name: str, field: re.Match[str]) -> bool:
    """Whether this only looks like a field, as "failed to fetch token: connection refused" does."""
    at = field.end()
    if field["flag"]:
        is_next_flag = text[at : at + 3].lstrip("\\\"'").startswith("-")
        return not name.startswith("-") or is_next_flag or bool(_ERROR_WORD.match(text, at))
    if name.lower() == "pwd" and text.startswith("/", at):  # a shell's folder
        return True
    if name.lower() == "secret" and _SECRET_OBJECT.match(text, at):
        return True
    if field["sign"] != ":":
        return False
    if not field["gap"] and not field["quoted"]:  # an image's tag, a host's port, a service account
        return text[start - 1 : start] in (":", "/", "@") or (
            "pass" not in name.lower() and bool(_PORT.match(text, at))
        )
    if name.lower() == "pass":
        return name.isupper()  # a test's result
    return bool(_ERROR_WORD.match(text, at) or ("pass" not in name.lower() and _SENTENCE.match(text, at)))


def _block(text: str, name_start: int, block: re.Match[str]) -> list[Span]:
    """A YAML block: the lines that are indented past the name. A log may put a prefix before each."""
    if block["escaped"]:
        return [(block.end(2), block.end())]
    if text[block.end() : block.end() + 1] != "\n":
        value = value_at(text, block.end())
        return [value] if value else []
    column = len(text[max(name_start - 400, 0) : name_start].rpartition("\n")[2])
    indented = re.compile(rf"\n(?:[ \r]*\n){{0,9}}.{{{column}}}[ \t]+(\S[^\r\n]*)\r?")
    spans, position = [], block.end()
    while line := indented.match(text, position):
        spans.append(line.span(1))
        position = line.end()
    if not spans and (line := re.compile(r"\n[ \t]*(\S[^\r\n]*)").match(text, position)):
        spans.append(line.span(1))
    return spans


def of_secret_variable(text: str, at: int) -> list[Span]:
    """A variable as Go, JSON or YAML print it. `at` is where the word "value" stands."""
    field = _VALUE_FIELD.match(text, at)
    if not field:
        return []
    name = _NAME_BEFORE.search(text, max(at - 250, 0), at)
    if name and not is_secret_variable(name[1]):
        return []
    if name and (block := _BLOCK.match(text, field.end())):
        return _block(text, at, block)
    if name and (printed_by_go := _GO_VALUE.match(text, field.end())):
        return [printed_by_go.span(1)]
    if name:
        value = value_at(text, field.end())
        return [value] if value else []
    quoted = _QUOTED_VALUE.match(text, field.end(), field.end() + 1000)
    name = _NAME_AFTER.match(text, quoted.end()) if quoted else None
    return [quoted.span(quoted.lastindex or 0)] if quoted and name and is_secret_variable(name[1]) else []
