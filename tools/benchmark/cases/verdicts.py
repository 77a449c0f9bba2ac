"""Scenarios side by side, with times and budgets at a tenth. The slow host is Ready at +250 s and networked at +306 s;
a pass before that is wrong. The scaleup runs twice: with its 60 x 20 s for Ready, and with the 36 x 5 s of older
playbooks. Contenders that approve nothing get hosts that the lab approves.
"""

from collections import namedtuple

from .. import scaleup_peer
from ..bench import OURS
from ..report import row
from ..scenarios import ROUNDS, SCALE, Healthy, Slow

# start(bench, names, timeout) returns a function that waits, and gives an Answer by name.
Contender = namedtuple("Contender", "title approves start")
Answer = namedtuple("Answer", "passed moment cause", defaults=[None])


def _answers(run, names):
    # A host's verdict comes with its last task.
    moments = {event["host"]: event["time"] for event in run.events if event["status"] != "skipped"}
    if not set(names) <= set(moments) & set(run.stats):
        raise RuntimeError(f"a contender gave no verdict: {run!r}")
    return {name: Answer(name not in run.failed_hosts, moments[name]) for name in names}


def _gate(bench, names, timeout):
    """A run a host: the role answers for all its hosts at once, which would hide a pass that came early."""
    runs = {name: bench.node_gate([name], timeout=timeout, stable_for=30 * SCALE) for name in names}

    def answer(run):
        if "ended_by" not in (run.result or {}) or run.result["ended_by"] == "error":
            raise RuntimeError(f"the gate gave no verdict: {run!r}")
        cause = next((finding["code"] for finding in run.result["findings"]), None)
        return Answer(run.rc == 0, run.events[-1]["time"], cause)

    return lambda: {name: answer(running.finish()) for name, running in runs.items()}


def _oc_wait(bench, names, timeout):
    waits = {name: bench.oc_wait(name, timeout) for name in names}
    return lambda: {name: Answer(waiting.finish(), waiting.ended) for name, waiting in waits.items()}


def _k8s_info(bench, names, timeout):
    running = bench.k8s_info(names, timeout)
    return lambda: _answers(running.finish(), names)


def _scaleup(ready_loop):
    def start(bench, names, _):
        # Free, so that no host gains time by waiting for another.
        env, looks = {"ANSIBLE_STRATEGY": "free"}, round(scaleup_peer.CSR_LOOKS * SCALE)
        running = bench.scaleup(names, env, csr_looks=looks, ready_loop=ready_loop)
        return lambda: _answers(running.finish(), names)

    return start


CONTENDERS = (
    Contender(OURS, True, _gate),
    Contender("oc wait", False, _oc_wait),
    Contender("k8s_info", False, _k8s_info),
    Contender(scaleup_peer.NAME, True, _scaleup((60, round(scaleup_peer.READY_PERIOD * SCALE)))),
    # Fewer tries, not shorter ones: what a try itself takes does not scale.
    Contender(f"{scaleup_peer.NAME}, 36 x 5 s", True, _scaleup((int(36 * SCALE), 5))),
)


def run(bench):
    results = {contender.title: {} for contender in CONTENDERS}
    for kinds in ROUNDS:
        for title, scenario, answer in _round(bench, kinds):
            mistake = scenario.mistake(answer.passed, answer.moment)
            if type(scenario) is Healthy and mistake == "failed" and title != OURS:
                raise RuntimeError(f"{title} fails a healthy host, so it is not set up right")
            if not mistake and title == OURS and scenario.cause not in (None, answer.cause):
                mistake = f"blamed {answer.cause}"
            results[title][scenario.title] = mistake
    for title, mistakes in results.items():
        wrong = [f"{scenario}: {mistake}" for scenario, mistake in mistakes.items() if mistake]
        cells = {scenario: f"WRONG: {mistake}" if mistake else "right" for scenario, mistake in mistakes.items()}
        figures = {"right": len(mistakes) - len(wrong), "of": len(mistakes), **cells}
        yield row(title, figures, {"all right": not wrong}, wrong) if title == OURS else row(title, figures)


def _round(bench, kinds):
    lab, timeout = bench.lab, 60 if Slow in kinds else 8
    lab.reset("sdn")
    # Each contender has a broken host here. Without these, the network would be down on most nodes of the cluster.
    for number in range(2 * len(CONTENDERS)):
        lab.member(f"healthy-member-{number}")
    scenarios = {contender: [] for contender in CONTENDERS}
    for kind in kinds:
        kind.prepare_cluster(lab)
        for number, contender in enumerate(CONTENDERS):
            if contender.approves or not kind.needs_approver:
                scenario = kind(lab, f"{kind.__name__.lower()}-{number}", contender.approves)
                scenario.prepare()
                scenarios[contender].append(scenario)
    for own in scenarios.values():
        for scenario in own:
            scenario.begin()
    waits = {each: each.start(bench, [scenario.name for scenario in own], timeout) for each, own in scenarios.items()}
    for contender, wait in waits.items():
        answers = wait()
        for scenario in scenarios[contender]:
            yield contender.title, scenario, answers[scenario.name]
