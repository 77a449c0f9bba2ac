"""The check `traffic`: whom it asks, which nodes it compares with, and what it makes of the answers."""

import pytest

from plugins.module_utils._model.facts import Answer
from plugins.module_utils._model.plan import ProbePod
from plugins.module_utils._model.streams import DAEMONSETS, Stream
from plugins.module_utils._traffic.check import PROBE, TRAFFIC
from plugins.module_utils._traffic.losses import Loss
from plugins.module_utils._traffic.questions import Question, questions
from tests.support.judging import FORBIDDEN, LOST, assert_row, changed, facts_of, row
from tests.support.objects import container, daemonset, node, pod
from tests.support.pod_network import METRICS, TARGET

TARGET_PODS = Stream("pods", TARGET.partition("/")[0])
WINDOWS, MASTER = {"kubernetes.io/os": "windows"}, {"node-role.kubernetes.io/master": ""}


def target_on(name, *containers):
    return changed(pod(TARGET, name, *containers), "status", podIP="10.128.0.2")


def lost(why):
    return Answer(False, data={"losses": [Loss(why, "seen")._asdict()]})


def answered(expected, *objects, asked=None, probed=None, **circumstances):
    answers = {(question, "w1"): each for question, each in ((TRAFFIC, asked), (PROBE, probed)) if each}
    return row(expected, *objects, answers=answers, **circumstances)


OK, IN_PART, PROBING = Answer(True), Answer(True, data={"warning": "in part"}), {"plan": {"probe_pod": ProbePod()}}
NO_OLDER_NODE = node("old", Ready=False)
VERDICTS = {
    "not asked yet": answered("unknown"),
    "answered": answered("holds", asked=OK),
    "lost": answered("blocked", asked=lost("BLOCKED")),
    "lost, and the older node has gone": answered("blocked", NO_OLDER_NODE, asked=lost("BLOCKED")),
    "no older node": answered("skipped: no older", NO_OLDER_NODE, asked=OK),
    "its pod is not Ready": answered("skipped: no pod that can be asked", target_on("w1", container(ready=False))),
    "its pod has no address": answered("skipped: no pod that can be asked", pod(TARGET, "w1")),
    "DaemonSets are not seen yet": answered("unknown", NO_OLDER_NODE, streams={DAEMONSETS: LOST}),
    "their pods are not seen yet": answered("unknown", NO_OLDER_NODE, streams={TARGET_PODS: LOST}),
    "and never will be": answered("skipped", NO_OLDER_NODE, streams={TARGET_PODS: FORBIDDEN}),
    "files": answered("skipped and warns", partial=True),
    "the files of a run": answered("holds", asked=OK, partial=True),
    "the files of a run with a probe pod": answered("no-dns", asked=OK, probed=lost("NO_DNS"), partial=True),
    "the probe pod is awaited": answered("unknown: the probe pod", asked=OK, **PROBING),
    "the probe pod alone will do": answered("holds", NO_OLDER_NODE, probed=OK, **PROBING),
    "it shows what the question left out": answered("holds", asked=IN_PART, probed=OK, **PROBING),
    "but does not undo a loss": answered("too-large", asked=lost("TOO_LARGE"), probed=OK, **PROBING),
    "both lose the same": answered("blocked: seen, and seen", asked=lost("BLOCKED"), probed=lost("BLOCKED"), **PROBING),
    "neither can be tried": answered("skipped and warns: no older", NO_OLDER_NODE, cannot_ask={PROBE: "x"}, **PROBING),
    "a probe pod on Windows": answered("no-probe", node("w1", labels=WINDOWS), asked=OK, **PROBING),
}


@pytest.mark.parametrize("case", VERDICTS.values(), ids=VERDICTS)
def test_verdict(case):
    assert_row("traffic", [node("w1"), node("old", at=-9000), daemonset(TARGET), *map(target_on, ("w1", "old"))], case)


def probed(kind="readinessProbe", **get):
    return {"ports": [{"name": "web", "containerPort": 8080}], kind: {"httpGet": get}}


def metrics(name, port):
    return {"ports": [{"name": name, "containerPort": port}]}


# The containers of a DaemonSet, and the questions that they invite, without the DaemonSet's name.
INVITED = {
    "a readiness probe": ([probed(port=81, path="/ready")], [(81, "/ready")]),
    "a liveness probe without a path": ([probed("livenessProbe", port=81)], [(81, "/")]),
    "a port by its name": ([probed(port="web")], [(8080, "/")]),
    "a name that no port has": ([probed(port="admin")], []),
    "a probe of another host": ([probed(port=81, host="127.0.0.1")], []),
    "TLS, on a new connection first": (
        [metrics("https-metrics", 443)],
        [(443, "/metrics", True, True), (443, "/metrics", True)],
    ),
    "one port of each kind": (
        [probed(port=81), probed(port=82), metrics("metrics", 91), metrics("metrics", 92)],
        [(91, "/metrics"), (81, "/")],
    ),
}


@pytest.mark.parametrize(("containers", "expected"), INVITED.values(), ids=INVITED)
def test_what_a_pod_is_asked(containers, expected):
    assert questions(facts_of([daemonset("a/b", containers=containers)])) == [
        Question("a/b", *each) for each in expected
    ]


def test_whose_pods_are_asked():
    def offering(key, nodes, **spec):
        return changed(
            daemonset(key, containers=[metrics("metrics", 91)], **spec), "status", desiredNumberScheduled=nodes
        )

    def asked(*daemonsets):
        return list(dict.fromkeys(each.daemonset for each in questions(facts_of(daemonsets))))

    plain = [
        offering("a/few", 1),
        offering("b/many", 9),
        offering("kube-system/dns", 1),
        offering("a/host", 9, hostNetwork=True),
    ]
    assert asked(*plain) == ["kube-system/dns", "b/many", "a/few"]
    assert asked(*plain, daemonset(METRICS)) == [METRICS]
