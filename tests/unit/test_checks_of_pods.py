"""The checks `network` and `pods`: which DaemonSets count for a node, and what excuses one."""

import pytest

from plugins.module_utils._checks.pods.network import lacks_a_pod
from plugins.module_utils._checks.pods.sandboxes import SANDBOX_EVENTS, SANDBOX_FAILURE
from plugins.module_utils._model.plan import Plan
from plugins.module_utils._model.streams import DAEMONSETS, OPERATORS, Stream, node_pods_stream
from plugins.module_utils._rulebook.rulebook import wanted_streams
from tests.support.judging import ABSENT, FORBIDDEN, LOST, affine_to, affinity, assert_row, changed, facts_of, row
from tests.support.objects import MULTUS, SDN, conditions, container, daemonset, event, meta, node, operator, pod

DNS, USERS, PROXY = "openshift-dns/dns-default", "agents/early-oom", "kube-system/kube-proxy"
IPSEC, FLANNEL = "openshift-ovn-kubernetes/ovn-ipsec", "kube-flannel/kube-flannel-ds"
HEALTHY = [daemonset(SDN), pod(SDN, "w1")]
WINDOWS = node("w1", labels={"kubernetes.io/os": "windows"})
DOWN, CREATING = container(ready=False), container(state="ContainerCreating")
NOT_READY = "node.kubernetes.io/not-ready:NoSchedule"


def project(name, selector=None, by_openshift=True):
    annotations = {"openshift.io/sa.scc.uid-range": "1000/10"} if by_openshift else {}
    if selector is not None:
        annotations["openshift.io/node-selector"] = selector
    return {"metadata": meta(name, annotations=annotations)}


def placed(runs, *objects, **spec):
    """Whether a DaemonSet like this should run on the node, which has no pod of it."""
    return row("no-pod" if runs else "unproven no-network-plugin", daemonset(SDN, **spec), *objects)


def tolerating(runs, **toleration):
    tainted = changed(node("w1"), "spec", taints=[{"key": "gpu", "value": "a", "effect": "NoSchedule"}])
    return placed(runs, tainted, tolerations=[toleration])


def for_the_node(name):
    return {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [name]}]}


def ownerless(labels):
    return changed(pod(SDN, "w1"), "metadata", ownerReferences=[], labels=labels)


SELECTING = changed(daemonset(SDN), "spec", selector={"matchLabels": {"app": "sdn"}})
NETWORK = {
    "healthy": row("holds", *HEALTHY),
    "an old pod beside the new": row("holds", *HEALTHY, pod(SDN, "w1", suffix="-old", deleted_at=5)),
    "only another node's pod": row("no-pod", daemonset(SDN), pod(SDN, "w2")),
    "only another DaemonSet's pod": row("no-pod", daemonset(SDN), pod("openshift-sdn/other", "w1")),
    "only a ReplicaSet's of its name": row(
        "no-pod",
        SELECTING,
        changed(ownerless({"app": "sdn"}), "metadata", ownerReferences=[{"kind": "ReplicaSet", "name": "sdn"}]),
    ),
    "a pod with no owner, which it selects": row("holds", SELECTING, ownerless({"app": "sdn"})),
    "a pod with no owner, and other labels": row("no-pod", SELECTING, ownerless({"app": "web"})),
    "its pods cannot be seen": row("unknown", *HEALTHY, streams={Stream("pods", "openshift-sdn"): LOST}),
    "and another's is down": row(
        "no-pod", daemonset(MULTUS), *HEALTHY, streams={Stream("pods", "openshift-sdn"): LOST}
    ),
    "the operator cannot be seen": row("unknown", *HEALTHY, streams={OPERATORS: LOST}),
    "healthy in the files": row("holds", *HEALTHY, from_files=True),
    "broken in the files": row("no-pod", daemonset(SDN), from_files=True),
    "one that the operator lists and has made": row(
        "no-pod: ipsec", *HEALTHY, daemonset(IPSEC), operator(related=[IPSEC])
    ),
    "only helpers": row("partly unproven no-network-plugin", daemonset(PROXY), pod(PROXY, "w1")),
    "only one that the user named": row("holds", daemonset(USERS), pod(USERS, "w1"), plan={"daemonsets": (USERS,)}),
    "none": row("unproven no-network-plugin"),
    "none in the files": row("unknown", from_files=True),
    "none for Windows": row("not applicable", daemonset(SDN, nodeSelector={"kubernetes.io/os": "linux"}), WINDOWS),
    "a missing one is not for Windows": row("not applicable", WINDOWS, gone=[FLANNEL]),
    # Those that ought to be there.
    "a plugin was deleted": row("no-pod: kube-flannel-ds", gone=[FLANNEL]),
    "OpenShift's was, and no operator tells": row("no-pod: multus", *HEALTHY, gone=[MULTUS]),
    "a third party's was, beside the operator": row("no-pod", *HEALTHY, operator(related=[SDN]), gone=[FLANNEL]),
    "the operator has dropped it": row("holds", *HEALTHY, operator(related=[SDN]), gone=[MULTUS]),
    "the operator still lists it": row("no-pod", *HEALTHY, operator(related=[SDN, MULTUS]), gone=[MULTUS]),
    "it lists one that it never made": row("holds", *HEALTHY, operator(related=[SDN, MULTUS])),
    "it lists a deleted one that is not well known": row(
        "holds", *HEALTHY, operator(related=[SDN, IPSEC]), gone=[IPSEC]
    ),
    "it lists the only plugin": row("no-pod: sdn", daemonset(PROXY), pod(PROXY, "w1"), operator(related=[SDN])),
    "it lists a second plugin": row("holds", daemonset(FLANNEL), pod(FLANNEL, "w1"), operator(related=[SDN])),
    "it lists a helper, and there is no plugin": row("unproven no-network-plugin", operator(related=[MULTUS])),
    "it lists one that the files lack": row(
        "unknown: multus", *HEALTHY, operator(related=[SDN, MULTUS]), from_files=True
    ),
    # Where the DaemonSet controller would put a pod.
    "pinned to it": placed(True, nodeName="w1"),
    "pinned to another": placed(False, nodeName="w2"),
    "either term of an affinity": placed(True, affinity=affinity(for_the_node("w2"), for_the_node("w1"))),
    "a term for another node": placed(False, affinity=affinity(for_the_node("w2"))),
    "a term for other labels": placed(False, affinity=affine_to("gpu", "yes")),
    "an empty term": placed(False, affinity=affinity({})),
    "its project is for it": placed(True, project("openshift-sdn", "kubernetes.io/os = linux")),
    "its project is for all": placed(True, project("openshift-sdn", "")),
    "its project is for others": placed(False, project("openshift-sdn", "kubernetes.io/os=linux,gpu=yes")),
    "a start-up taint only delays it": placed(True, node("w1", taints=[NOT_READY]), tolerations=[]),
    "tolerated by value": tolerating(True, key="gpu", value="a", effect="NoSchedule"),
    "tolerated by key": tolerating(True, key="gpu", operator="Exists"),
    "another value": tolerating(False, key="gpu", value="b"),
    "another key": tolerating(False, key="tpu", value="a"),
    "another key, with any value": tolerating(False, key="tpu", operator="Exists"),
    "another effect": tolerating(False, operator="Exists", effect="NoExecute"),
}


def older(*states, at=-9000, **node_status):
    """An older node for each state of its DNS pod."""
    return [
        obj
        for number, state in enumerate(states)
        for obj in (node(f"old{number}", at=at, **node_status), pod(DNS, f"old{number}", state))
    ]


def counted(key, **status):
    return changed(daemonset(key), "status", **status)


def under(taint, expected, **spec):
    return row(expected, daemonset(DNS, tolerations=[], **spec), node("w1", taints=[f"node.kubernetes.io/{taint}"]))


def without_sandbox(expected, *objects, key="shop/web", about=None, **circumstances):
    failed = changed(event(f"{key}-w1", SANDBOX_FAILURE, "no address left"), "source", host="w1")
    return row(
        expected, pod(key, "w1", CREATING), changed(failed, "involvedObject", **about or {}), *objects, **circumstances
    )


WEB, NO_SANDBOX = pod("shop/web", "w1", CREATING), "pod-not-ready: gets no sandbox"
BROKEN, LACKING = [daemonset(DNS), pod(DNS, "w1", DOWN)], "pod-not-ready: no Ready pod of openshift-dns/dns-default"
ALL_PLACED = counted(DNS, desiredNumberScheduled=3, currentNumberScheduled=3)
TROUBLED = counted(USERS, desiredNumberScheduled=3, numberReady=2)
DNS_PODS, USERS_PODS = Stream("pods", "openshift-dns"), Stream("pods", "agents")
CRASHING, NOWHERE = container(state="CrashLoopBackOff"), "partly unproven works-on-no-node"
USERS_ON_A_PEER = [TROUBLED, node("peer"), pod(USERS, "peer")]

PODS = {
    "the network's are left to `network`": row("holds", daemonset(SDN)),
    "broken": row(LACKING, *BROKEN),
    "and on most peers": row(LACKING, *BROKEN, *older(CRASHING, CRASHING, container())),
    "and on every peer": row(NOWHERE, *BROKEN, *older(CRASHING)),
    "whatever its age": row(NOWHERE, *BROKEN, *older(CRASHING, at=-5)),
    "and whatever the batch": row(NOWHERE, *BROKEN, *older(CRASHING), subjects=["w1", "old0"]),
    "but it was seen to be this node's fault": row(LACKING, *BROKEN, *older(CRASHING), seen_against={"w1": {DNS}}),
    "a peer's pod is only starting": row(LACKING, *BROKEN, *older(DOWN, at=-5)),
    "a peer's pod has long been starting": row(NOWHERE, *BROKEN, *older(DOWN), elapsed=301),
    "a node that is not Ready is no peer": row(LACKING, *BROKEN, *older(CRASHING, Ready=False)),
    "and shows nothing to work": row(
        NOWHERE, *BROKEN, *older(CRASHING), node("silent", Ready="Unknown"), pod(DNS, "silent")
    ),
    "left out": row("holds", *BROKEN, plan={"skip_daemonsets": ("openshift-dns/*",)}),
    "another is left out": row(LACKING, *BROKEN, plan={"skip_daemonsets": ("*/node-resolver",)}),
    "broken behind a healthy one": row(
        LACKING, daemonset("kube-system/cache"), pod("kube-system/cache", "w1"), *BROKEN
    ),
    "a user's that has no pod yet": row("holds", *USERS_ON_A_PEER),
    "a user's that is starting": row("holds", *USERS_ON_A_PEER, pod(USERS, "w1", CREATING)),
    **{
        f"a user's in {state}": row("pod-not-ready", *USERS_ON_A_PEER, pod(USERS, "w1", container(state=state)))
        for state in ("CrashLoopBackOff", "ImagePullBackOff", "CreateContainerConfigError")
    },
    "a user's that starts again after it failed": row(
        "pod-not-ready", *USERS_ON_A_PEER, pod(USERS, "w1", CREATING), seen_against={"w1": {USERS}}
    ),
    "a user's that failed before the right was lost": row(
        "pod-not-ready", *USERS_ON_A_PEER, pod(USERS, "w1", CRASHING), streams={USERS_PODS: FORBIDDEN}
    ),
    "a user's that fails everywhere": row(
        NOWHERE, *USERS_ON_A_PEER, pod(USERS, "w1", CRASHING), pod(USERS, "peer", CRASHING)
    ),
    "a user's that runs only here": row("holds", TROUBLED, pod(USERS, "w1", CRASHING)),
    "a user's, when all count": row("no-pod", TROUBLED, plan={"all_daemonsets": True}),
    # OpenShift's default node selector cannot be read. It shows in a DaemonSet that wants no further pod.
    "kept off by the default selector": row("holds", ALL_PLACED, project("openshift-dns")),
    "but it wants one more pod": row(
        "no-pod", changed(ALL_PLACED, "status", desiredNumberScheduled=4), project("openshift-dns")
    ),
    "but its project has a selector": row("no-pod", ALL_PLACED, project("openshift-dns", "")),
    "but this is not OpenShift": row("no-pod", ALL_PLACED, project("openshift-dns", by_openshift=False)),
    "but its project was not read": row("no-pod", ALL_PLACED),
    "but it has a pod here": row(LACKING, ALL_PLACED, project("openshift-dns"), pod(DNS, "w1", DOWN)),
    # A start-up taint keeps a pod off, unless the controller adds a toleration for it.
    "kept off for now": under("not-ready:NoSchedule", "holds"),
    "placed before the taint came": row(
        LACKING, daemonset(DNS, tolerations=[]), node("w1", taints=[NOT_READY]), pod(DNS, "w1", DOWN)
    ),
    **{f"despite {key}": under(f"{key}:NoExecute", "no-pod") for key in ("not-ready", "unreachable")},
    **{
        f"despite {key}": under(f"{key}:NoSchedule", "no-pod")
        for key in ("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")
    },
    "no route keeps it off": under("network-unavailable:NoSchedule", "holds"),
    "unless it is on the host's network": under("network-unavailable:NoSchedule", "no-pod", hostNetwork=True),
    # What cannot be seen.
    "DaemonSets may not be listed": row("unproven no-right-to-list", streams={DAEMONSETS: FORBIDDEN}),
    "DaemonSets are lost": row("unknown", streams={DAEMONSETS: LOST}),
    "its pods are lost": row("unknown", *BROKEN, streams={DNS_PODS: LOST}),
    "its pods may not be listed": row(
        "partly unproven no-right-to-list: pods in openshift-dns", *BROKEN, streams={DNS_PODS: FORBIDDEN}
    ),
    "its pods are not in the files": row(
        "partly unproven not-in-files", daemonset(DNS), streams={DNS_PODS: ABSENT}, from_files=True
    ),
    "its pods are lost from the files": row("unknown", daemonset(DNS), streams={DNS_PODS: LOST}, from_files=True),
    "a user's pods, where one is in trouble": row("unknown", TROUBLED, streams={USERS_PODS: LOST}),
    "in files too": row("unknown", TROUBLED, streams={USERS_PODS: LOST}, from_files=True),
    "a user's pods, where all are Ready": row(
        "holds", changed(TROUBLED, "status", numberReady=3), streams={USERS_PODS: LOST}
    ),
    "events are lost": row("unknown", streams={SANDBOX_EVENTS: LOST}),
    "which files need not have either": row("holds", streams={SANDBOX_EVENTS: LOST}, from_files=True),
    # Sandboxes.
    "no sandbox": without_sandbox(NO_SANDBOX),
    "nor for its init container": without_sandbox(
        NO_SANDBOX, pod("shop/web", "w1", container(state="PodInitializing"))
    ),
    "the event is of this very pod": without_sandbox(NO_SANDBOX, changed(WEB, "metadata", uid="a"), about={"uid": "a"}),
    "the event has no uid": without_sandbox(NO_SANDBOX, changed(WEB, "metadata", uid="a")),
    "the event names no node": row(NO_SANDBOX, WEB, event("shop/web-w1", SANDBOX_FAILURE, "")),
    "the event names it in the newer way": row(
        NO_SANDBOX, WEB, {**event("shop/web-w1", SANDBOX_FAILURE, ""), "reportingInstance": "w1"}
    ),
    "or names another node so": row(
        "holds", WEB, {**event("shop/web-w1", SANDBOX_FAILURE, ""), "reportingInstance": "w2"}
    ),
    "nor for either kind of container": without_sandbox(
        NO_SANDBOX, pod("shop/web", "w1", container(state="PodInitializing"), init=[CREATING])
    ),
    "the event is of an earlier pod": without_sandbox("holds", changed(WEB, "metadata", uid="b"), about={"uid": "a"}),
    "the event is of another pod": without_sandbox("holds", about={"name": "x"}),
    "it has begun to pull since": without_sandbox("holds", event("shop/web-w1", "Pulling", "", at=2)),
    "it pulled only before": without_sandbox(NO_SANDBOX, event("shop/web-w1", "Pulled", "", at=-2)),
    **{
        f"the pod has {phase}": without_sandbox("holds", changed(WEB, "status", phase=phase))
        for phase in ("Succeeded", "Failed")
    },
    "the pod is going": without_sandbox("holds", pod("shop/web", "w1", CREATING, deleted_at=5)),
    **{
        f"an init container is {state}": without_sandbox(
            "holds", pod("shop/web", "w1", CREATING, init=[container(state=state)])
        )
        for state in ("running", "done")
    },
    "the kubelet says that it has one": without_sandbox(
        "holds", changed(WEB, "status", conditions=conditions(PodReadyToStartContainers=True))
    ),
    "it is pulling its image": without_sandbox("holds", pod("shop/web", "w1", container(state="ErrImagePull"))),
    "the pod is the network's": without_sandbox("holds", daemonset(SDN), key=SDN),
    "its DaemonSet is as broken elsewhere": without_sandbox(NOWHERE, daemonset(DNS), *older(CRASHING), key=DNS),
    "but its pods elsewhere cannot be seen": without_sandbox(
        NO_SANDBOX, daemonset(DNS), *older(DOWN), key=DNS, streams={DNS_PODS: LOST}
    ),
    "the node's pods are not listed yet": without_sandbox(
        "unknown", about={"name": "x"}, streams={node_pods_stream("w1"): LOST}
    ),
}

TABLES = {"network": NETWORK, "pods": PODS}


@pytest.mark.parametrize(("check", "case"), [(check, case) for check, table in TABLES.items() for case in table])
def test_verdict(check, case):
    assert_row(check, [node("w1")], TABLES[check][case])


@pytest.mark.parametrize("case", [name for name, (_, _, given) in NETWORK.items() if "from_files" not in given])
def test_the_short_way_to_ask_agrees_with_the_check_on_a_live_cluster(case):
    expected, objects, circumstances = NETWORK[case]
    facts = facts_of([node("w1"), *objects], **{key: each for key, each in circumstances.items() if key != "plan"})
    assert lacks_a_pod(facts, Plan(**circumstances.get("plan", {})), "w1") is expected.startswith("no-pod")


@pytest.mark.parametrize(("check", "key"), [("network", SDN), ("pods", DNS)])
@pytest.mark.parametrize("operators", [[operator()], []], ids=["OpenShift", "Kubernetes"])
def test_projects_are_read_on_openshift_alone(check, key, operators):
    wanted = wanted_streams(facts_of([daemonset(key), *operators]), Plan(checks=(check,)))
    assert (Stream("namespaces", field=f"metadata.name={key.partition('/')[0]}") in wanted) is bool(operators)
