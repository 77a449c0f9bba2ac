"""From the moment that a contender waits for, as the lab's own watch sees it, to its return: the callback's event
for a task, the exit for `oc wait`. For the gate (stable_for 0) that moment is "usable", which follows Ready once the
controller has lifted the not-ready taint; for the peers it is Ready. It comes after the contender's first look, spread
evenly over its period.
"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from .. import scaleup_peer
from ..bench import OURS, PEER, spread, succeeded
from ..report import row

TIMEOUT = 90
K8S_INFO_PERIOD = 5
# Lets a contender that watches finish its start.
SETTLE = 0.3


def run(bench):
    ours = [_gate(bench, f"gate-{n}", delay) for n, delay in enumerate(spread(bench.size(9, 3), 1))]
    oc = [_oc_wait(bench, f"oc-{n}", delay) for n, delay in enumerate(spread(bench.size(9, 3), 1))]
    figures, oc_figures = _figures("usable", [usable for usable, _ in ours]), _figures("Ready", oc)
    figures["median_from_Ready_s"] = statistics.median(ready for _, ready in ours)
    yield row(OURS, figures, {"median under 0.25 s": figures["median_s"] < 0.25})
    yield row("oc wait", oc_figures)
    delays = spread(bench.size(5, 1), K8S_INFO_PERIOD)
    yield row("k8s_info", _figures("Ready", [_k8s_info(bench, f"info-{n}", delay) for n, delay in enumerate(delays)]))
    yield row(scaleup_peer.NAME, _figures("Ready", _scaleups(bench, bench.size(3, 1))))


def _figures(since, lags):
    spans = {"median_s": statistics.median(lags), "least_s": min(lags), "most_s": max(lags)}
    return {"from": since, "runs": len(lags), **spans, "lags": lags}


def _unready_host(bench, name):
    return bench.lab.member(name, ready_after=None), bench.lab.audit_mark()


def _await_first_look(bench, name, mark):
    def looked():
        targets = [each["objectRef"] for each in bench.lab.requests(mark, PEER)]
        return any(each.get("name") == name and "subresource" not in each for each in targets)

    bench.lab.until(looked, TIMEOUT, f"a look at {name}")


def _turn_ready(host, delay):
    time.sleep(delay)
    host.set_ready(True)


def _returned(running):
    return succeeded(running.finish()).events[-1]["time"]


def _gate(bench, name, delay):
    host, _ = _unready_host(bench, name)
    running = bench.node_gate([name], timeout=TIMEOUT)
    running.wait_for_output("waiting for")
    _turn_ready(host, SETTLE + delay)
    returned = _returned(running)
    return returned - host.wait_for("usable"), returned - host.times["ready"]


def _oc_wait(bench, name, delay):
    host, mark = _unready_host(bench, name)
    waiting = bench.oc_wait(name, TIMEOUT)
    _await_first_look(bench, name, mark)
    _turn_ready(host, SETTLE + delay)
    if not waiting.finish():
        raise RuntimeError(f"oc wait failed: {waiting.log.read_text()}")
    return waiting.ended - host.wait_for("ready")


def _k8s_info(bench, name, delay):
    host, mark = _unready_host(bench, name)
    running = bench.k8s_info([name], TIMEOUT)
    _await_first_look(bench, name, mark)
    _turn_ready(host, delay)
    return _returned(running) - host.wait_for("ready")


def _scaleups(bench, count):
    """They mostly sleep, so the next one starts as soon as this one has had its first look."""
    runs = []
    with ThreadPoolExecutor(count) as pool:
        for number, delay in enumerate(spread(count, scaleup_peer.READY_PERIOD)):
            host, mark = _unready_host(bench, f"scaleup-{number}")
            running = bench.scaleup([host.name])
            _await_first_look(bench, host.name, mark)
            runs.append((host, running, pool.submit(_turn_ready, host, delay)))
    return [turned.result() or _returned(running) - host.wait_for("ready") for host, running, turned in runs]
