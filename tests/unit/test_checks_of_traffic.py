"""The check `traffic`: whom it asks, which nodes it compares with, and what it makes of the answers."""

import pytest

from plugins.module_utils._checks.peers import peers, peers_to_try
from plugins.module_utils._model.gaps import Gap
from plugins.module_utils._model.plan import ProbePod
from plugins.module_utils._model.streams import DAEMONSETS, Stream
from plugins.module_utils._traffic.asking.questions import Question, questions
from plugins.module_utils._traffic.losses import Aspect, Loss
from plugins.module_utils._traffic.trial import PROBE, TRAFFIC, Trial
from tests.support.judging import FORBIDDEN, LOST, assert_row, changed, facts_of, row
from tests.support.objects import container, daemonset, node, pod
from tests.support.pod_network import METRICS, TARGET

TARGET_PODS = Stream("pods", TARGET.partition("/")[0])
WINDOWS, MASTER = {"kubernetes.io/os": "windows"}, {"node-role.kubernetes.io/master": ""}


def target_on(name, *containers):
    return changed(pod(TARGET, name, *containers), "status", podIP="10.128.0.2")


def lost(why, direction=""):
    return Trial(losses=(Loss(why, "seen", direction),))


def answered(expected, *objects, asked=None, probed=None, **circumstances):
    trials = ((TRAFFIC, asked), (PROBE, probed))
    answers = {(question, "w1"): each.as_answer(0) for question, each in trials if each is not None}
    return row(expected, *objects, answers=answers, **circumstances)


THE_WAY = frozenset({Aspect.REACH, Aspect.FULL_SIZE_TO, Aspect.FULL_SIZE_FROM})
ASKED, PROBED, BUSY = Trial(THE_WAY), Trial(frozenset(Aspect)), Trial(detail="busy")
NO_RIGHT = Trial(gap=Gap.NO_RIGHT_TO_PODS)
AUTO, DEMANDED = {"plan": {"probe_pod": ProbePod(image="i")}}, {"plan": {"probe_pod": ProbePod("i", is_required=True)}}
NO_POD = "unproven no-pod-to-ask"

VERDICTS = {
    "not asked yet": answered("unknown: its pod"),
    "answered": answered("partly unproven probe-off: Services and DNS", asked=ASKED),
    "in an audit": answered("partly unproven probe-not-in-a-look", asked=ASKED, is_one_look=True, **DEMANDED),
    "lost": answered("blocked", asked=lost("BLOCKED")),
    "lost, and nothing can be seen": answered("blocked", asked=lost("BLOCKED"), streams={DAEMONSETS: LOST}),
    "the API server was busy": answered("unknown: busy", asked=BUSY),
    "its pod is not Ready": answered(NO_POD, target_on("w1", container(ready=False))),
    "its pod has no address": answered(NO_POD, pod(TARGET, "w1")),
    "DaemonSets are not seen yet": answered("unknown", pod(TARGET, "w1"), streams={DAEMONSETS: LOST}),
    "their pods are not seen yet": answered("unknown", pod(TARGET, "w1"), streams={TARGET_PODS: LOST}),
    "and never will be": answered("unproven no-right-to-list", pod(TARGET, "w1"), streams={TARGET_PODS: FORBIDDEN}),
    "files": answered("unproven not-in-files", from_files=True, streams={TARGET_PODS: LOST}),
    "the files of a run": answered("holds", asked=ASKED, probed=PROBED, from_files=True),
    "the probe pod is awaited": answered("unknown: the probe pod", asked=ASKED, **AUTO),
    "the question is awaited": answered("unknown: its pod", probed=PROBED, **AUTO),
    "the probe pod alone will do": answered("holds", asked=NO_RIGHT, probed=PROBED, **AUTO),
    "even while the API server is busy": answered("holds", asked=BUSY, probed=PROBED, **AUTO),
    "but it does not undo a loss": answered("too-large", asked=lost("TOO_LARGE", "to"), probed=PROBED, **AUTO),
    "both lose the same": answered("blocked: seen, and seen", asked=lost("BLOCKED"), probed=lost("BLOCKED"), **AUTO),
    "neither may be tried": answered(
        "unproven no-right-to-pods", asked=NO_RIGHT, probed=Trial(gap=Gap.PROBE_NO_RIGHT), **AUTO
    ),
    "and the probe pod was refused": answered(
        "unproven probe-refused", asked=NO_RIGHT, probed=Trial(gap=Gap.PROBE_REFUSED), **AUTO
    ),
    "Windows": answered("partly unproven probe-needs-linux", node("w1", labels=WINDOWS), asked=ASKED, **AUTO),
    "a probe pod is demanded on Windows": answered("no-probe", node("w1", labels=WINDOWS), asked=ASKED, **DEMANDED),
}


@pytest.mark.parametrize("case", VERDICTS.values(), ids=VERDICTS)
def test_verdict(case):
    assert_row("traffic", [node("w1"), node("old", at=-9000), daemonset(TARGET), *map(target_on, ("w1", "old"))], case)


@pytest.mark.parametrize("subjects", [["w1"], ["w1", "a", "late"]])
def test_peers_follow_from_the_cluster_alone(subjects):
    useful = [node("late", at=9), node("b", at=-9000), node("a", at=-8000), node("m", at=-9999, labels=MASTER)]
    useless = [node("down", at=-9999, Ready=False), node("windows", at=-9999, labels=WINDOWS)]
    facts = facts_of([*useful, *useless, node("w1")], subjects=subjects)
    assert list(peers(facts, "w1")) == ["m", "b", "a", "late"]
    assert peers_to_try(facts, "w1") == ["b", "m", "a", "late"]


def test_of_many_peers_some_of_every_age_are_tried():
    workers = [node(f"w{number}", at=number) for number in range(100)]
    masters = [node(f"m{number}", at=number, labels=MASTER) for number in range(5)]
    assert peers_to_try(facts_of([*workers, *masters]), "w1") == ["w0", "m0", "w2", "w3", "w50", "w99", "m1", "m2"]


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
    "TLS": ([metrics("https-metrics", 443)], [(443, "/metrics", True)]),
    "one port of each kind": (
        [probed(port=81), probed(port=82), metrics("metrics", 91), metrics("metrics", 92)],
        [(91, "/metrics"), (81, "/")],
    ),
}


@pytest.mark.parametrize(("containers", "expected"), INVITED.values(), ids=INVITED)
def test_what_a_pod_is_asked(containers, expected):
    plain = [Question("a/b", *each) for each in expected]
    anew = [each._replace(new_connection=True) for each in plain]
    assert questions(facts_of([daemonset("a/b", containers=containers)])) == anew + plain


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
