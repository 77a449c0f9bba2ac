# SPDX-License-Identifier: GPL-3.0-or-later
"""Reads one error as a tree. Wrapped errors are its trunk, with the reason at the end, and joined ones its branches.

Of several branches, one in which something answered says more than one in which nothing did. A disconnected cluster's
pull always ends with "quay.io: connection refused", and what counts is what its mirror said.
"""

from __future__ import annotations

import re

from .lines import last_failure_word, read_line

_NO_ANSWER = re.compile(
    r"(?i)dial (?:tcp|udp|unix)|no such host|i/o timeout|timed out|deadline exceeded|Client\.Timeout|handshake timeout"
    r"|connection (?:refused|reset)|no route to host|network is unreachable|\bEOF\b|context cancel"
    r"|unable to return a response in the time"
)
# What went wrong after the failure: the kubelet's clean-up, and CRI-O's second try at an image as an artifact.
_AFTERMATH = re.compile(r", failed to clean up sandbox container .*|; artifact err: .*")
# containers/image writes "(Mirrors also failed: [a: error] [b: error]): source: error", perhaps on several lines.
_MIRRORS = "(Mirrors also failed: ["
_BETWEEN_TRIES = re.compile(r"\]\): |\](?:\s|\\+n)+\[")
_LAST_MIRROR = re.compile(r"\[[\w.:-]+/\S+: .{0,2000}?\]\): ")
# Kubernetes writes "[a: error, b: error]", and others "2 errors occurred: * a * b" or "a: error; b: error".
_STARTS_AN_ERROR = r"(?=(?:failed to|unable to|could not|cannot|error \w+ing|rpc error)\b)"
_LIST = re.compile(rf"(?i)\[{_STARTS_AN_ERROR}|errors occurred:(?:\\+[nt]|\s)*\* ")
_IN_A_LIST = re.compile(rf"(?i)(?:,|(?:\\+[nt]|\s){{1,9}}\*) {_STARTS_AN_ERROR}")
_AFTER_A_SEMICOLON = re.compile(rf"(?i); {_STARTS_AN_ERROR}")
_CAUSED_BY, _NUMBERED = "Caused by:", re.compile(r"\d+: ")
_FIRST_WORDS = re.compile(r".{1,60}(?=\s|$)|.{1,60}")


def got_no_answer(text: str) -> bool:
    return _NO_ANSWER.search(text) is not None


def deciding_part(text: str) -> str:
    """The error without the branches that explain nothing."""
    text = _AFTERMATH.sub("", text)
    if _MIRRORS in text or ("]): " in text and _LAST_MIRROR.search(text)):
        return _best_try(text)
    if opening := _LIST.search(text):
        return _answered(text, opening.end(), _IN_A_LIST)
    return _answered(text, 0, _AFTER_A_SEMICOLON) if "; " in text else text


def with_causes_joined(log: str) -> str:
    """Rust's programs wrap an error over several lines: "Caused by:", and then one numbered line for each cause."""
    if _CAUSED_BY not in log:
        return log
    lines: list[str] = []
    causes = -1  # how many have followed the last "Caused by:", while it lasts
    for raw in log.split("\n"):
        text = read_line(raw).text if causes >= 0 or raw.endswith(_CAUSED_BY) else raw
        numbered = _NUMBERED.match(text)
        if text == _CAUSED_BY and lines:
            causes = 0
            while len(lines) > 1 and not read_line(lines[-1]).text:
                lines.pop()
        elif causes == 0 or (causes > 0 and numbered):  # a single cause has no number
            lines[-1] += f": {text[numbered.end() :] if numbered else text}"
            causes += 1
        else:
            lines.append(raw)
            causes = -1
    return "\n".join(lines)


def reason_in(text: str) -> str:
    """The innermost words of failure, with the few that follow them."""
    position = last_failure_word(text)
    words = _FIRST_WORDS.match(text, position) if position >= 0 else None
    return words[0] if words else ""


def _best_try(text: str) -> str:
    """The first place that answered, or else the first mirror."""
    trunk, opening, rest = text.rpartition(_MIRRORS)
    tries = _BETWEEN_TRIES.split(rest)
    best = next((each for each in tries if not got_no_answer(each)), tries[0])
    is_the_source = "]): " in rest and best is tries[-1]
    return f"{trunk}... {best}" if is_the_source else f"{trunk}{opening}{best} ..."


def _answered(text: str, start: int, joint: re.Pattern[str]) -> str:
    branches = joint.split(text[start:])
    answers = [each for each in branches if not got_no_answer(each)]
    # A piece that wraps no error is only a clause of its neighbour.
    if len(answers) in (0, len(branches)) or not all(": " in each for each in branches):
        return text
    trunk = text[:start] or ("" if answers[0] is branches[0] else branches[0].partition(": ")[0] + ": ")
    return f"{trunk}{'' if answers[0] is branches[0] else '... '}{'; '.join(answers)}"
