# SPDX-License-Identifier: GPL-3.0-or-later
"""Runs a timeline's signals through the gate's own budgets again, with other limits."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from typing import NamedTuple

from .._model.plan import Limits
from .._model.result import Ending
from .._state.timeline import FORMAT_VERSION
from .budget import Signal, Waits


class TimedSignal(NamedTuple):
    at: float
    node: str
    signal: Signal


class Recording(NamedTuple):
    limits: Limits
    needed: int
    signals: list[TimedSignal]
    doubted: set[int]  # the positions of `hold` signals whose window ran its length and was never confirmed
    until: float


def read_recording(lines: Iterable[bytes]) -> Recording:
    """Raises ValueError for what is no timeline. A last line that a kill cut short is dropped."""
    start, signals, until = None, [], 0.0
    for line in lines:
        if b'"type":"object"' in line[:48] or b'"type":"evidence"' in line[:48] or not line.endswith(b"\n"):
            continue
        record = json.loads(line)
        until = float(record["t"])
        if record["type"] == "start":
            start = record
        elif record["type"] == "signal":
            signals.append(TimedSignal(until, record["node"], Signal(record["signal"])))
    if start is None or start["format_version"] > FORMAT_VERSION:
        raise ValueError("it is no timeline, or one of a newer release")
    limits = Limits(**start["limits"])
    return Recording(limits, start["needed"], signals, _doubted(signals, limits), until)


def replay(recording: Recording, limits: Limits) -> tuple[str, dict[str, str]]:
    """How the run would have ended, and each node. `unknown` where the recording stops before the answer."""
    waits, now = Waits(limits, recording.needed), 0.0
    windows: dict[str, int] = {}
    doubted = recording.doubted if limits.stable_for >= recording.limits.stable_for else set()

    # Else the run went on as it did, and what its last confirmation found still counts.
    ends_sooner = any(_or_never(limits, key) < _or_never(recording.limits, key) for key in ("timeout", "stall_timeout"))
    ends_sooner |= limits.stable_for < recording.limits.stable_for

    def pass_time(until: float) -> Ending | None:
        """Lets windows end up to this moment."""
        for name, wait in waits.each.items():
            if not wait.outcome and wait.window_ends_at <= until and windows[name] not in doubted:
                wait.signal(max(wait.window_ends_at, now), Signal.PASS)
        waits.advance(until)
        return waits.ended_by(until)

    for position, (at, node, signal) in enumerate(recording.signals):
        # Signals of one instant belong together, such as a `break` and the `hold` that follows it.
        if at > now and pass_time(at) and ends_sooner:
            break
        now = at
        if signal == Signal.HOLD:
            windows[node] = position
        # A Machine leaves when its node's name becomes known. One that these limits gave up on never got so far.
        if signal != Signal.PASS and not (signal == Signal.LEAVE and ends_sooner and waits.each[node].failed):
            waits.signal(at, node, signal)
    else:
        pass_time(recording.until)
        # A node that had passed when the recording stopped is taken to have stayed usable.
        last = {
            node: signal
            for _, node, signal in recording.signals
            if signal in (Signal.PASS, Signal.BREAK, Signal.UNSEEN)
        }
        for name, wait in waits.each.items():
            if not wait.outcome and wait.window_ends_at < math.inf and last.get(name) == Signal.PASS:
                wait.signal(wait.window_ends_at, Signal.PASS)
    outcomes = {name: str(wait.outcome or "unknown") for name, wait in waits.each.items()}
    failures = sorted(set(outcomes.values()) & {"stalled", "timeout"})
    return str(waits.ended_by(recording.until) or (failures or ["unknown"])[-1]), outcomes


def _or_never(limits: Limits, key: str) -> float:
    return getattr(limits, key) or math.inf


def _doubted(signals: list[TimedSignal], limits: Limits) -> set[int]:
    doubted: set[int] = set()
    opened: dict[str, int] = {}
    for position, (at, node, signal) in enumerate(signals):
        if signal == Signal.HOLD:
            opened[node] = position
        elif signal in (Signal.PASS, Signal.BREAK, Signal.UNSEEN) and node in opened:
            window = opened.pop(node)
            if signal != Signal.PASS and at >= signals[window].at + limits.stable_for:
                doubted.add(window)
    return doubted
