# SPDX-License-Identifier: GPL-3.0-or-later
"""An earlier run's timeline as a source, so that today's rules can judge that run as it stood at its end."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from .._model.errors import ApiError, InputError
from .._model.evidence import CommandOutput, Evidence, EvidenceNeeded, HostEvidence, LogKey
from .._model.facts import KUBELET, Answer
from .._model.kinds import KINDS
from .._model.layout import MANIFEST
from .._model.masking.objects import mask_messages
from .._model.messages import Changed, Collected, Failed, Listed, Message, Recorded, Server
from .._model.objects import Obj, key_of, mapping, number, parse_time, text
from .._model.streams import Stream, Visibility
from .._state.timeline import FILE_NAME, FORMAT_VERSION
from .._traffic.trial import TRAFFIC
from .recorded import RecordedSource
from .timeline_of_1_1 import migrated, tells_of_skipped_traffic

MAX_LINE = 128 << 20
_DAMAGED = (ValueError, KeyError, TypeError, AttributeError, RecursionError)


def find_timeline(source: str) -> Path | None:
    """The timeline that a source names: the file itself, or the folder of a run that kept no bundle."""
    path = Path(source)
    if path.is_dir() and not (path / "bundle" / MANIFEST).exists():
        path /= FILE_NAME
    return path if path.suffix == ".jsonl" and path.is_file() else None


def timeline_of_wait(source: str) -> Path | None:
    """The timeline in the folder of a wait, which knows what that wait asked of its nodes."""
    path = Path(source, FILE_NAME)
    with suppress(InputError):
        if TimelineSource(path).start.get("kind") in ("node_gate", "csr_approve", "node_wait", "operator_wait"):
            return path
    return None


class TimelineSource(RecordedSource):
    def __init__(self, path: Path) -> None:
        self.where, self.notices = str(path), list[str]()
        records = self._read(path)
        self.start = next(records, {})
        if self.start.get("type") != "start":
            raise InputError(f"{path} is no timeline: it does not begin with a record of the type start")
        if number(self.start, "format_version") > FORMAT_VERSION:
            raise InputError(f"the timeline {path} needs a newer nodegate.scaleup")
        self.epoch = parse_time(text(self.start, "started_at")) or 0.0
        self._moments = groupby(records, key=lambda record: float(record["t"]))
        self._now = 0.0
        self.ended_by = ""  # as that run judged
        self._objects: dict[Stream, dict[str, Obj]] = defaultdict(dict)
        self._states: dict[Stream, str] = {}
        self._followed: list[Stream] = []
        self._evidence = Evidence()
        self._inbox: list[Message] = [Recorded({}, {KUBELET: "the timeline holds no answer of theirs"}, {}, False)]

    @property
    def options(self) -> Obj:
        """The options of that run that decide what the rules make of it."""
        if "given" in self.start:
            return mapping(self.start, "given")
        options = mapping(self.start, "options")
        return {key: options[key] for key in ("nodes", "selector") if options.get(key)}

    def now(self) -> float:
        return self._now

    def wait(self, seconds: float, linger: float = 0.0) -> list[Message]:
        try:
            while not self._inbox and (moment := next(self._moments, None)):
                self._now = moment[0]
                self._inbox += [message for record in moment[1] for message in self._messages(record)]
        except _DAMAGED:
            raise InputError(f"the timeline {self.where} is damaged after +{self._now:g}s") from None
        if not self._inbox:
            # Today's rules may want more than that run watched.
            unknown = [stream for stream in self._followed if stream not in self._states]
            self._states.update(dict.fromkeys(unknown, Visibility.NEVER_HELD))
            self._inbox += [Failed(stream, ApiError(0, "not in the timeline"), never_held=True) for stream in unknown]
        messages, self._inbox = self._inbox, []
        return messages

    def follow(self, stream: Stream, watch: bool) -> None:
        self._followed.append(stream)

    def collect(self, needed: EvidenceNeeded) -> None:
        self._inbox.append(Collected(needed, self._evidence))

    def _read(self, path: Path) -> Iterator[Obj]:
        try:
            with path.open("rb") as lines:
                for count, line in enumerate(iter(lambda: lines.readline(MAX_LINE), b""), 1):
                    try:
                        yield from [mapping(json.loads(line))] if line.strip() else ()
                    except (ValueError, RecursionError):
                        if lines.read(1):
                            raise InputError(
                                f"{path} is no timeline, or is damaged: line {count} is not JSON"
                            ) from None
                        self.notices.append("the timeline's last line is cut short, as when a run is killed")
        except OSError as error:
            raise InputError(f"cannot read the timeline {path}: {error.strerror}") from None

    def _messages(self, record: Obj) -> Iterator[Message]:
        kind = record["type"]
        if kind == "server":
            yield Server(float(record["epoch"]), frozenset(map(str, record.get("names", ()))))
        elif kind in ("object", "stream") and record["stream"][0] in KINDS:
            stream = Stream(*map(str, record["stream"]))
            yield from self._object(stream, record) if kind == "object" else self._state(stream, record)
        elif kind == "probe":
            answer = Answer(bool(record["ok"]), text(record, "detail"), self._now, record.get("data"))
            key = (text(record, "question") or KUBELET, text(record, "node"))
            yield Recorded({key: None if record["ok"] is None else migrated(key[0], answer)}, {}, {}, False)
        elif tells_of_skipped_traffic(record):
            yield Recorded({}, {TRAFFIC: "the run skipped it"}, {}, False)
        elif kind == "cannot-ask":
            yield Recorded({}, {text(record, "question"): text(record, "why")}, {}, False)
        elif kind == "evidence":
            self._evidence.add(_evidence_of(record))
        elif kind == "end":
            self.ended_by = text(record, "ended_by")
            yield Recorded({}, {}, {}, False)  # so that the clock reaches this moment

    def _object(self, stream: Stream, record: Obj) -> Iterator[Message]:
        obj, deleted = mask_messages(mapping(record, "object")), record["event"] == "DELETED"
        self._objects[stream].pop(key_of(obj), None)
        if not deleted:
            self._objects[stream][key_of(obj)] = obj
        # The objects of a list come before the record that calls its stream current.
        if self._states.get(stream) == Visibility.CURRENT:
            yield Changed(stream, obj, deleted)

    def _state(self, stream: Stream, record: Obj) -> Iterator[Message]:
        state = self._states[stream] = record["state"]
        if state == Visibility.CURRENT:
            yield Listed(stream, list(self._objects[stream].values()))
        else:
            status = 404 if state == Visibility.ABSENT else number(record, "http_status")
            yield Failed(stream, ApiError(status, text(record, "reason")), state == Visibility.NEVER_HELD)


def _evidence_of(record: Obj) -> Evidence:
    def host(shown: Any) -> HostEvidence:
        commands = {name: CommandOutput(int(code), str(output)) for name, (code, output) in shown["commands"].items()}
        return HostEvidence(commands, float(shown["answered_at"]) + float(record["clock_offset"]), shown["problem"])

    return Evidence(
        logs={LogKey(pod, container, previous): str(log) for pod, container, previous, log in record["logs"]},
        journals={node: {unit: str(log) for unit, log in units.items()} for node, units in record["journals"].items()},
        hosts={node: host(shown) for node, shown in record["hosts"].items()},
    )
