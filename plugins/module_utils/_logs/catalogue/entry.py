# SPDX-License-Identifier: GPL-3.0-or-later
"""What the catalogue knows about one failure."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Flag, IntEnum, auto

from ..._model.join_steps import Step


class Place(Flag):
    """Where a line was found."""

    KUBELET = auto()
    RUNTIME = auto()
    UNIT = auto()  # the journal of any other unit
    KERNEL = auto()
    CONTAINER = auto()
    EVENT = auto()
    NODE = auto()  # a condition, an annotation, or the message in a container's status
    COMMAND = auto()  # the output of a command on the host


HOST = Place.KUBELET | Place.RUNTIME | Place.UNIT | Place.COMMAND
# The runtime's errors travel: the kubelet logs them, and copies them into events and statuses.
RELAYED = HOST | Place.EVENT | Place.NODE
ANYWHERE = RELAYED | Place.CONTAINER | Place.KERNEL


class Depth(IntEnum):
    """How much a line explains. The lower value leads."""

    ROOT = 0  # names the cause
    LINK = 1  # says what broke, and another line may say why
    SYMPTOM = 2  # better than saying nothing


@dataclass(frozen=True, eq=False)  # quick to hash, since the whole catalogue is part of a cache's key
class Entry:
    code: str
    meaning: str  # a clause, which the quoted line follows
    advice: str
    patterns: tuple[str, ...]  # any one of them; see pattern.py
    sample: str
    source: str
    places: Place
    stops: Step
    depth: Depth = Depth.ROOT
    permanent: bool = False  # it cannot heal by itself, so fail_fast may end the wait
    unless: tuple[str, ...] = ()  # patterns that excuse a matching line
    healed_by: tuple[str, ...] = ()  # patterns that show, on a later line, that it is over
    must_last: bool = False  # healthy nodes log it for a while, so it counts only at the end of a log
    is_users: bool = False  # a user knows the site, so these lead among equally deep entries
