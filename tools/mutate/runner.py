"""Runs unit tests in forks of one pytest session. A mutant exists only in a fork's memory, never in the checkout."""

import gc
import itertools
import math
import multiprocessing
import os
import resource
import sys
import time
from collections import Counter, defaultdict
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType

import coverage
import pytest

PYTEST = ["-qq", "--tb=no", "--no-summary", "--assert=plain", "--capture=no", "-p", "no:cacheprovider"]
MEMORY = 4 << 30


def in_fork(function):
    """What the function returns, or None if it died."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=lambda: sender.send(function()))
    child.start()
    sender.close()
    try:
        return receiver.recv()
    except EOFError:
        return None
    finally:
        child.join()


def with_tests(paths, function):
    """Collects the tests, and gives what `function` makes of them. None if they cannot be collected."""
    results = []

    class Plugin:
        @pytest.hookimpl(tryfirst=True)
        def pytest_runtestloop(self, session):
            if not session.testsfailed:
                results.append(function({item.nodeid: item for item in session.items}))
            return True

    pytest.main([*PYTEST, *paths], plugins=[Plugin()])
    return results[0] if results else None


def _passes(item):
    failed_before = item.session.testsfailed
    item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
    return item.session.testsfailed == failed_before


def _first_failure(items, tests):
    return next((test for test in tests if test in items and not _passes(items[test])), "")


class Suite:
    """Knows, from one run without a mutant, which tests reach which lines."""

    def __init__(self, items, sources, seconds_for_one=None):
        """With `seconds_for_one`, a mutant meets only as many tests as fit into that time."""
        self._items, self._seconds_for_one = items, seconds_for_one or math.inf
        self._kills = defaultdict(Counter)
        self._seconds, self._reach = in_fork(lambda: self._measure(sources))
        self.failing = sorted(items.keys() - self._seconds.keys())  # without any mutant, so they are left out
        self._functions = defaultdict(list)
        for each in gc.get_objects():
            if isinstance(each, FunctionType) and (each.__module__ or "").startswith("plugins."):
                self._functions[Path(each.__code__.co_filename).resolve(), each.__qualname__].append(each)

    def _measure(self, sources):
        tracer = coverage.Coverage(data_file=None, config_file=False, include=[str(each) for each in sources])
        _hush()
        tracer.start()
        seconds = {}
        for test, item in self._items.items():
            tracer.switch_context(test)
            started = time.process_time()
            if _passes(item):
                seconds[test] = time.process_time() - started
        tracer.stop()
        return seconds, {source: tracer.get_data().contexts_by_lineno(str(source)) for source in sources}

    def kills(self, mutant, code):
        by_line = self._reach[mutant.path]
        reaching = {test for line in mutant.lines for test in by_line.get(line, ())}
        functions = self._functions[mutant.path, mutant.function] if reaching else []
        # What no test reaches may run on import, and then any test of the file can notice.
        tests = self._likeliest_first(mutant, reaching or set().union(*by_line.values()))

        def trial():
            _limit(int(10 + 3 * sum(self._seconds[test] for test in tests)))
            if len(functions) != 1:
                return _after_importing_anew(mutant.path, code, tests)
            functions[0].__code__ = _code_of(mutant.function, code)
            return _first_failure(self._items, tests)

        killer = in_fork(trial)
        self._kills[mutant.path][killer] += 1
        return killer != ""  # None: it breaks the import, or runs out of time or memory

    def _likeliest_first(self, mutant, tests):
        kills = self._kills[mutant.path]
        ordered = sorted(tests & self._seconds.keys(), key=lambda test: (-kills[test], self._seconds[test], test))
        spent = itertools.accumulate(self._seconds[test] for test in ordered)
        return [test for test, total in zip(ordered, spent) if total <= self._seconds_for_one] or ordered[:1]


def _limit(seconds):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))  # not the clock: the machine may be busy
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    _hush()


def _hush():
    """Leaves stderr alone, so that a fault in this runner shows."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _code_of(function, code):
    for name in function.split("."):
        code = next(each for each in code.co_consts if isinstance(each, CodeType) and each.co_name == name)
    return code


def _after_importing_anew(path, code, tests):
    """The slow way, for a mutant outside any function."""
    load = SourceFileLoader.get_code

    def get_code(loader, name):
        return code if Path(loader.path).resolve() == path else load(loader, name)

    SourceFileLoader.get_code = get_code
    for name in [name for name in sys.modules if name.partition(".")[0] in ("plugins", "tests")]:
        del sys.modules[name]
    files = sorted({test.partition("::")[0] for test in tests})
    return with_tests(files, lambda items: _first_failure(items, tests)) if files else ""
