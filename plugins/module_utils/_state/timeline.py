# SPDX-License-Identifier: GPL-3.0-or-later
"""The timeline: one JSON object a line, written as things happen so that it survives a kill.

docs/evidence.md lists the records. The events SuccessfulCreate, Scheduled, Created and Started are left out, so only
the bundle has them.
"""

from __future__ import annotations

import json
from contextlib import suppress
from typing import IO, Any

from .._model.evidence import Evidence
from .._model.masking.objects import mask_object
from .._model.objects import Obj
from .._model.streams import Stream

FORMAT_VERSION = 1
FILE_NAME = "timeline.jsonl"
MAX_OBJECT_BYTES = 128 << 20
KEPT_OF_A_LOG = 256 << 10
MOST_UNWRITTEN = 500  # records
_ENCODER = json.JSONEncoder(separators=(",", ":"), default=str)


class Timeline:
    """Never raises: a full disk must not change a verdict."""

    def __init__(self, sink: IO[bytes] | None = None) -> None:
        self.problem = ""
        self._sink = sink
        self._size = 0
        self._unwritten: list[str] = []

    def add(self, now: float, type_: str, **fields: Any) -> None:
        """The record is on the disk after the next `flush`."""
        if self._sink is None:
            return
        try:
            line = _ENCODER.encode({"t": now, "type": type_, **fields})
        except (ValueError, RecursionError) as error:
            self._cut_short(error)
            return
        self._size += len(line)
        self._unwritten.append(f"{line}\n")
        if len(self._unwritten) >= MOST_UNWRITTEN:
            self.flush()

    def flush(self) -> None:
        """For before a request and before a wait. A worker can be killed at any moment, with no chance to clean up."""
        lines, self._unwritten = self._unwritten, []
        try:
            if lines and self._sink:
                self._sink.write("".join(lines).encode())
                self._sink.flush()
        except (OSError, ValueError) as error:
            self._cut_short(error)

    def add_object(self, now: float, stream: Stream, event: str, obj: Obj) -> None:
        if self._has_room():
            self.add(now, "object", stream=list(stream), event=event, object=mask_object(obj))

    def add_evidence(self, now: float, evidence: Evidence) -> None:
        if not (evidence.logs or evidence.journals or evidence.hosts) or not self._has_room():
            return
        self.add(
            now,
            "evidence",
            logs=[[*key, log[-KEPT_OF_A_LOG:]] for key, log in evidence.logs.items()],
            journals={
                node: {unit: journal[-KEPT_OF_A_LOG:] for unit, journal in units.items()}
                for node, units in evidence.journals.items()
            },
            hosts={
                node: host._replace(commands=dict(host.commands))._asdict() for node, host in evidence.hosts.items()
            },
            clock_offset=evidence.clock_offset,
        )
        self.flush()

    def close(self) -> None:
        self.flush()
        sink, self._sink = self._sink, None
        if sink:
            with suppress(OSError):
                sink.close()

    def _cut_short(self, error: Exception) -> None:
        self.problem = f"it is cut short: {getattr(error, 'strerror', error)}"
        self.close()

    def _has_room(self) -> bool:
        if self._size > MAX_OBJECT_BYTES:
            self.problem = f"it holds no objects past {MAX_OBJECT_BYTES >> 20} MiB, only checks and signals"
        return self._sink is not None and self._size <= MAX_OBJECT_BYTES
