"""The loop of every simulated actor: act when woken or when something falls due, and ride out API failures."""

import math
import threading
import time

from .api import API_FAILURES
from .waiting import in_background


class Reconciler:
    def __init__(self):
        self.last_error = None
        self._woken = threading.Event()
        self._lock = threading.RLock()  # Held during reconcile(), so that a test's order takes effect between turns.
        self._stopped = False
        self._next_turn = math.inf

    def reconcile(self):
        raise NotImplementedError

    def start(self):
        in_background(self._run)
        return self

    def wake(self):
        self._woken.set()

    def stop(self):
        """Nothing more is written once this returns."""
        self._stopped = True
        with self._lock:
            self.wake()

    def due(self, moment):
        """Whether `moment` has come. If not, there is another turn when it does."""
        if time.time() >= moment:
            return True
        self._next_turn = min(self._next_turn, moment)
        return False

    def _run(self):
        while True:
            with self._lock:
                self._woken.clear()
                if self._stopped:
                    return
                self._next_turn = math.inf
                try:
                    self.reconcile()
                except API_FAILURES as error:
                    self.last_error = error
                    self.due(time.time() + 0.25)
            self._woken.wait(min(max(self._next_turn - time.time(), 0), 3600))
