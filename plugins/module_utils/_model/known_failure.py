# SPDX-License-Identifier: GPL-3.0-or-later
"""One entry of the catalogue of known failures. docs/known-failures.md describes each field."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Flag, IntEnum, auto

from .join_steps import Step


class Where(Flag):
    """The kind of text in which a line was found."""

    KUBELET = auto()
    RUNTIME = auto()
    UNIT = auto()  # the journal of any other unit
    KERNEL = auto()
    CONTAINER = auto()
    EVENT = auto()
    NODE = auto()  # a condition, an annotation, or the message in a container's status
    COMMAND = auto()  # the output of a command on the host


ANYWHERE = ~Where(0)


class Depth(IntEnum):
    """How much a line explains. The lower value leads."""

    ROOT = 0  # names the cause
    LINK = 1  # says what broke, and another line may say why
    SYMPTOM = 2  # better than saying nothing


@dataclass(frozen=True, eq=False)  # quick to hash, since the whole catalogue is part of a cache's key
class KnownFailure:
    code: str
    meaning: str  # a clause, which the quoted line follows
    advice: str
    patterns: tuple[str, ...]  # any one of them; see _logs/catalogue/pattern.py
    where: Where = ANYWHERE
    stops: Step = Step.ANY
    depth: Depth = Depth.ROOT
    permanent: bool = False  # it cannot heal by itself, so fail_fast may end the wait
    unless: tuple[str, ...] = ()  # patterns that excuse a matching line
    healed_by: tuple[str, ...] = ()  # patterns that show, on a later line, that it is over
    must_last: bool = False  # healthy nodes log it for a while, so it counts only at the end of a log
    is_users: bool = False  # a user knows the site, so these lead among equally deep entries
    sample: str = ""  # this and `source` serve the tests and the manual, so the packed catalogue lacks them
    source: str = ""
