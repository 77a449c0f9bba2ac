# SPDX-License-Identifier: GPL-3.0-or-later
"""Ansible's workers end on Ctrl-C and SIGTERM without unwinding, so a `finally` alone would leave our pods behind."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable
from types import FrameType

_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def before_ending(action: Callable[[], object]) -> Callable[[], None]:
    """Has `action` run when one of these signals comes, which then takes its course. Gives the way to undo that."""
    if threading.current_thread() is not threading.main_thread():
        return lambda: None
    earlier = {int(each): signal.getsignal(each) for each in _ENDINGS}
    earlier = {each: handler for each, handler in earlier.items() if handler not in (signal.SIG_IGN, None)}

    def undo() -> None:
        for number, handler in earlier.items():
            signal.signal(number, handler)

    def handle(number: int, _: FrameType | None) -> None:
        # Ansible follows the terminal's signal with its own. Python prints a traceback for a signal that is on its way
        # when its handler becomes SIG_IGN or SIG_DFL, so the others go to a function until `undo`.
        for each in earlier:
            signal.signal(each, lambda *_: None)
        try:
            action()
        finally:
            signal.signal(number, earlier[number])
        signal.raise_signal(number)

    for number in earlier:
        signal.signal(number, handle)
    return undo
