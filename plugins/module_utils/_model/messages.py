# SPDX-License-Identifier: GPL-3.0-or-later
"""What the engine asks of a source, and what a source tells the engine."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol, Union

from .errors import ApiError
from .evidence import Evidence, EvidenceNeeded
from .facts import Answer
from .objects import Obj
from .streams import Stream


class Request(NamedTuple):
    """One request to the API server."""

    purpose: str  # who takes the reply
    subject: str  # the node or CSR that it is about
    path: str
    asked_at: float = 0.0
    method: str = "GET"
    body: Obj | list[Obj] | None = None
    query: Obj | None = None
    headers: Mapping[str, str] | None = None
    seconds: float = 10.0


class Replied(NamedTuple):
    request: Request
    error: ApiError | None = None
    body: bytes = b""


class Listed(NamedTuple):
    stream: Stream
    objects: list[Obj]


class Changed(NamedTuple):
    stream: Stream
    obj: Obj
    deleted: bool = False


class Failed(NamedTuple):
    """The stream cannot be seen until it is listed again."""

    stream: Stream
    error: ApiError
    never_held: bool = False  # files of this form never hold it, so a check does without


class Verified(NamedTuple):
    """Every change to the stream up to `asked_at` has been told."""

    stream: Stream
    asked_at: float


class Server(NamedTuple):
    epoch: float  # the API server's time at the start of the run
    names: frozenset[str] = frozenset()


class Recorded(NamedTuple):
    """What files hold beside their objects, in the place of what a live run would ask or watch for."""

    answers: Mapping[tuple[str, str], Answer | None]  # by question and node; None takes an answer back
    cannot_ask: Mapping[str, str]
    lease_moved: Mapping[str, float]
    from_files: bool = True
    lists_are_whole: bool = False


class Collected(NamedTuple):
    needed: EvidenceNeeded
    evidence: Evidence


Message = Union[Listed, Changed, Failed, Verified, Server, Recorded, Replied, Collected]


class Source(Protocol):
    """A cluster and a clock. Answers come back from `wait`, as messages."""

    where: str
    epoch: float  # the local time at the start, which stands until the server has told its own
    is_live: bool  # else it is never asked to verify or to send

    def now(self) -> float:
        """Seconds since the start, on a monotonic clock."""

    def wait(self, seconds: float, linger: float = 0.0) -> list[Message]:
        """Returns at the first message, or `linger` seconds after it with all that came."""

    def follow(self, stream: Stream, watch: bool) -> None: ...

    def collect(self, needed: EvidenceNeeded) -> None: ...

    def verify(self, streams: Iterable[Stream], asked_at: float) -> None: ...

    def send(self, request: Request) -> None: ...

    def send_and_wait(self, request: Request) -> Replied:
        """For cleaning up, when no turn of the loop will follow."""
