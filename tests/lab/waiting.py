"""Time and threads."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone


def until(predicate, timeout=90, what=None):
    """Return the first truthy value of predicate(), or raise TimeoutError."""
    deadline = time.monotonic() + timeout
    pause = 0.005
    while True:
        value = predicate()
        if value:
            return value
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout} s for {what or predicate}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.05)


def in_background(function, *args):
    thread = threading.Thread(target=function, args=args, daemon=True)
    thread.start()
    return thread


def in_parallel(function, values, workers=8):
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, values))


def timestamp(offset=0, micro=False):
    moment = datetime.fromtimestamp(time.time() + offset, timezone.utc)
    return moment.strftime("%Y-%m-%dT%H:%M:%S.%fZ" if micro else "%Y-%m-%dT%H:%M:%SZ")
