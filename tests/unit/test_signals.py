import signal
import subprocess
import sys

import pytest

from tests.collection import CHECKOUT

# Blocking the signals makes the first ones arrive at the same moment, as they do on a busy machine.
PROGRAM = """
import signal, sys, threading
from plugins.module_utils._engine.signals import before_ending

first, meanwhile = ([getattr(signal, name) for name in names.split()] for names in sys.argv[1:])
signal.signal(signal.SIGINT, signal.default_int_handler)
for number in (signal.SIGTERM, signal.SIGHUP):
    signal.signal(number, signal.SIG_DFL)

def clean_up():
    for number in meanwhile:
        signal.raise_signal(number)
    print("cleaned up", flush=True)

undo = before_ending(clean_up)
try:
    signal.pthread_sigmask(signal.SIG_BLOCK, first)
    for number in first:
        signal.raise_signal(number)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, first)
    threading.Event().wait(60)
except KeyboardInterrupt:
    sys.exit(99)
finally:
    undo()
"""
INTERRUPTED = 99


@pytest.mark.core
@pytest.mark.parametrize(
    ("first", "meanwhile", "status"),
    [
        ("SIGINT", "", INTERRUPTED),
        ("SIGTERM", "", -signal.SIGTERM),
        ("SIGHUP", "", -signal.SIGHUP),
        ("SIGINT", "SIGTERM", INTERRUPTED),
        ("SIGTERM", "SIGTERM SIGINT", -signal.SIGTERM),
        ("SIGINT SIGTERM", "", INTERRUPTED),
        ("SIGHUP SIGINT SIGTERM", "", -signal.SIGHUP),
    ],
)
def test_however_many_signals_come_it_cleans_up_once_and_ends_quietly(first, meanwhile, status):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, first, meanwhile], cwd=CHECKOUT, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr, done.returncode) == ("cleaned up\n", "", status)
