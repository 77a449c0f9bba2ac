"""A table of cluster states: whether the node passes, and else the root cause and what it must say."""

import pytest

from plugins.module_utils._checks.machine_config.pools import DAEMON
from tests.support import objects as make
from tests.support.hosts import CSRS, Host, set_operator
from tests.support.judging import affine_to, changed, kind_of
from tests.support.objects import MULTUS, SDN, awaiting, container, csr, daemonset, event, node, operator, pod, pool
from tests.support.results import codes
from tests.support.world import World

POD = "openshift-sdn/sdn-w1"
OVN = "openshift-ovn-kubernetes/ovnkube-node"
CREATING = container(state="ContainerCreating")
CRASHING = container("sdn", "CrashLoopBackOff", restarts=15, message="starting\nfatal: MTU of eth0 is too small\nbye")
NOT_READY = node("w1", Ready=(False, make.NO_CNI), taints=["node.kubernetes.io/not-ready:NoSchedule"])
UPDATING = {"desiredConfig": "c2", "state": "Working"}
OTHER = [node("w2"), pod(MULTUS, "w2")]
MASTERS = {"node-role.kubernetes.io/master": ""}
ON_MASTERS, IPSEC = "openshift-ovn-kubernetes/ovnkube-master", "openshift-ovn-kubernetes/ovn-ipsec"
KURYR = "openshift-kuryr/kuryr-cni"
BUILDS = (
    "Pool is waiting for a new OS image build to start (mosc: worker)",
    "Pool is waiting for OS image build to complete (mosb: worker-5f3c)",
)
MARKED = node("w1", taints=["UpdateInProgress:PreferNoSchedule"])


def older_nodes(*sdn):
    """A node from before the run for each state of its sdn container."""
    names = [f"old{number}" for number in range(len(sdn))]
    return [
        obj
        for name, state in zip(names, sdn)
        for obj in (node(name, at=-9000), pod(MULTUS, name), pod(SDN, name, state))
    ]


def restarted_twice(**ended):
    return container(ready=False, restarts=2) | {"lastState": {"terminated": {"exitCode": 255, **ended}}}


def run(changes, member=True, module="node_gate", **options):
    """A healthy w1, changed by objects to put and (kind, key) pairs to delete."""
    world = World()
    if member:
        Host(world, member=True)
    for change in changes:
        if isinstance(change, tuple):
            world.delete(*change)
        else:
            world.put(kind_of(change), change)
    subject = {} if module == "operator_wait" else {"nodes": "w1"}
    return world.run(module, **{**subject, "timeout": 12, "stable_for": 1, **options})


PASSES = {
    "healthy for weeks, with no CSR left": ([], None),
    "a vendor's own condition": ([node("w1", MaintenanceScheduled=True)], None),
    "its pool builds a newer image than the one that it has": (
        [node("w1", config={"currentImage": "os:1", "desiredImage": "os:1"}), pool(Updating=(True, BUILDS[0]))],
        None,
    ),
    "a user's taints": ([node("w1", taints=["infra:NoSchedule", "mine:PreferNoSchedule"])], None),
    "a DaemonSet for masters": ([daemonset(OVN, nodeSelector=MASTERS)], None),
    "a DaemonSet that a user's taint keeps off": (
        [daemonset(OVN, tolerations=[]), node("w1", taints=["a:NoSchedule"])],
        None,
    ),
    "behind a paused pool": ([pool(config="c2", paused=True)], "paused pool"),
    "a custom pool beats worker": (
        [pool(config="c2"), pool("infra"), node("w1", labels={"node-role.kubernetes.io/infra": ""})],
        None,
    ),
    "no pool selects it": ([("machineconfigpools", "worker")], None),
    "another node lacks a pod": ([*OTHER, operator(Progressing=awaiting(SDN))], "other nodes: w2"),
    "another node's crash loop degrades the operator": (
        [*OTHER, pod(SDN, "w2", CRASHING), operator(Progressing=awaiting(f"/{SDN}"), Degraded=awaiting(SDN))],
        "w2",
    ),
    "a DaemonSet is down on one older node of three": (
        [*older_nodes(CRASHING, container(), container()), operator(Degraded=awaiting(SDN))],
        "other nodes: old0",
    ),
    "a DaemonSet whose affinity is for other nodes": (
        [daemonset(OVN, affinity=affine_to("kubernetes.io/os", "windows"))],
        None,
    ),
    "the operator lists a DaemonSet that it never made": ([operator(related=(SDN, MULTUS, IPSEC))], None),
    "and is Progressing over another node meanwhile": (
        [*OTHER, operator(related=(SDN, MULTUS, IPSEC), Progressing=awaiting(SDN))],
        "other nodes: w2",
    ),
    "Kuryr": ([("daemonsets", SDN), daemonset(KURYR), pod(KURYR, "w1"), operator(related=(KURYR, MULTUS))], None),
    "marked for an update in a paused pool": ([MARKED, pool(paused=True)], "paused pool"),
    "an operator that nobody asked for is Degraded": ([operator("dns", Degraded=True)], None),
}

FAILS = {
    **{
        kind: ([node("w1", **{kind: (True, "task blocked")})], "node-faulty", f"{kind}=True: task blocked")
        for kind in ("KernelDeadlock", "ReadonlyFilesystem")
    },
    **{
        key: ([node("w1", taints=[f"{key}:NoSchedule"])], "node-tainted", key)
        for key in (
            "readiness.k8s.io/NetworkReady",
            "node.gardener.cloud/critical-components-not-ready",
            "nidhogg.uswitch.com/kube-system.kiam",
        )
    },
    **{said: ([pool(Updating=(True, said))], "machine-config-pending", "first OS image") for said in BUILDS},
    "pod missing": (
        [("pods", POD), event(SDN, "FailedCreate", "exceeded quota", "DaemonSet")],
        "pod-missing",
        "exceeded quota",
    ),
    "stale all-clear, no pods yet": ([("pods", POD)], "pod-missing", SDN),
    "crash loop": (
        [pod(SDN, "w1", CRASHING)],
        "pod-crash-looping",
        "container sdn, 15 restarts: fatal: MTU of eth0 is too small",
    ),
    "between two back-offs": ([pod(SDN, "w1", container(ready=False, restarts=4))], "pod-crash-looping", "4 restarts"),
    "terminating": ([pod(SDN, "w1", deleted_at=30)], "pod-not-ready", "is terminating"),
    "stuck terminating": ([pod(SDN, "w1", deleted_at=-100)], "pod-stuck-terminating", "1m52s past"),
    "image pull": (
        [
            pod(SDN, "w1", CREATING, init=[container("i", "ImagePullBackOff")]),
            NOT_READY,
            event(POD, "Failed", 'Failed to pull image "registry.test/img:1": unauthorized'),
        ],
        "image-pull-failing",
        "init container i, cannot pull registry.test/img:1: Failed to pull image",
    ),
    "a pull whose event has another name for the image": (
        [
            pod(SDN, "w1", container(state="ImagePullBackOff")),
            event(POD, "Failed", 'Failed to pull image "img:1": 500 Internal Server Error'),
            event(POD, "Failed", "Error: ErrImagePull", at=1),
        ],
        "image-pull-failing",
        "500 Internal",
    ),
    **{
        f"a pull that ends in {reason}": ([pod(SDN, "w1", container(state=reason))], "image-pull-failing", reason)
        for reason in ("ErrImagePull", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError")
    },
    "mount": (
        [pod(SDN, "w1", CREATING), event(POD, "FailedMount", 'secrets "x" is forbidden')],
        "pod-mount-failing",
        "forbidden",
    ),
    "sandbox": (
        [pod(SDN, "w1", CREATING), event(POD, "FailedCreatePodSandBox", "name is reserved")],
        "pod-sandbox-failing",
        "reserved",
    ),
    "harmless warnings": (
        [
            pod(SDN, "w1", CREATING),
            event(POD, "FailedMount", 'object "a"/"b" not registered'),
            event(POD, "NetworkNotReady", "x"),
        ],
        "pod-not-ready",
        "ContainerCreating",
    ),
    "a mount that has since worked": (
        [pod(SDN, "w1", container(ready=False)), event(POD, "FailedMount", "x")],
        "pod-not-ready",
        "",
    ),
    "ovnkube-node 4 of 5": (
        [daemonset(OVN), pod(OVN, "w1", *map(container, "abcd"), container("ovnkube-node", ready=False))],
        "pod-not-ready",
        "4 of 5 containers ready, not ovnkube-node (running) (the Node has no annotation k8s.ovn.org/node-subnets)",
    ),
    "a related DaemonSet is gone": ([("daemonsets", SDN)], "pod-missing", "does not exist"),
    "no CNI": ([NOT_READY], "cni-not-configured", ""),
    "runtime down": (
        [node("w1", Ready=(False, "[container runtime is down]")), pod(SDN, "w1", CREATING)],
        "node-not-ready",
        "runtime",
    ),
    "disk pressure": ([node("w1", DiskPressure=True)], "node-pressure", "DiskPressure"),
    "network unavailable": ([node("w1", NetworkUnavailable=(True, "no route"))], "node-not-ready", "no route"),
    "cloud taint": (
        [node("w1", taints=["node.cloudprovider.kubernetes.io/uninitialized:NoSchedule"]), ("pods", POD)],
        "node-tainted",
        "uninitialized",
    ),
    "not-ready taint left over": (
        [node("w1", taints=["node.kubernetes.io/not-ready:NoSchedule"])],
        "node-tainted",
        "kube-controller",
    ),
    **{
        f"start-up taint {key}": ([node("w1", taints=[f"{key}:NoSchedule"])], "node-tainted", key)
        for key in (
            *(f"node.kubernetes.io/{what}-pressure" for what in ("memory", "disk", "pid")),
            "node.kubernetes.io/unreachable",
            "node.kubernetes.io/network-unavailable",
            "node.kubernetes.io/out-of-service",
            "node.cilium.io/agent-not-ready",
            "node.cluster.x-k8s.io/uninitialized",
            "karpenter.sh/unregistered",
            "karpenter.sh/disrupted",
            "ToBeDeletedByClusterAutoscaler",
            "ebs.csi.aws.com/agent-not-ready",
            "k8s.ovn.org/mtu-too-small",
        )
    },
    "a drain is coming, as only the taint shows": ([MARKED], "machine-config-pending", "UpdateInProgress"),
    "a drain that has not finished": (
        [node("w1", cordoned=True, config={**UPDATING, "desiredDrain": "drain-c2", "lastAppliedDrain": "uncordon-c1"})],
        "drain-blocked",
        "has not finished",
    ),
    "being deleted": ([changed(node("w1"), "metadata", deletionTimestamp=make.stamp(0))], "node-deleting", ""),
    "the pod says Ready, and its container does not": (
        [changed(pod(SDN, "w1"), "status", containerStatuses=[container(ready=False)])],
        "pod-not-ready",
        "",
    ),
    "a DaemonSet whose affinity is for this node": (
        [daemonset(OVN, affinity=affine_to("kubernetes.io/os", "linux"))],
        "pod-missing",
        OVN,
    ),
    "two restarts that were reboots": ([pod(SDN, "w1", restarted_twice(reason="Unknown"))], "pod-not-ready", ""),
    "two restarts long ago": ([pod(SDN, "w1", restarted_twice(finishedAt=make.stamp(-86400)))], "pod-not-ready", ""),
    "the operator waits for a DaemonSet that it lists": (
        [operator(related=(SDN, MULTUS, IPSEC), Progressing=(True, f'Waiting for DaemonSet "{IPSEC}" to be created'))],
        "pod-missing",
        "does not exist",
    ),
    "the masters' own DaemonSet crash-loops": (
        [
            node("m0", labels=MASTERS),
            pod(SDN, "m0"),
            pod(MULTUS, "m0"),
            daemonset(ON_MASTERS, nodeSelector=MASTERS),
            pod(ON_MASTERS, "m0", CRASHING),
            operator(related=(SDN, MULTUS, ON_MASTERS), Degraded=awaiting(ON_MASTERS)),
        ],
        "pod-crash-looping",
        "on another node, m0",
    ),
    "a DaemonSet is down on most older nodes": (
        [*older_nodes(CRASHING, CRASHING), node("old0", labels=MASTERS), operator(Degraded=awaiting(SDN))],
        "pod-crash-looping",
        "on another node, old0",
    ),
    "cordoned": ([node("w1", cordoned=True)], "node-cordoned", ""),
    "config degraded": (
        [node("w1", config={"state": "Degraded", "reason": "bad file"})],
        "machine-config-degraded",
        "bad file",
    ),
    "config behind its pool": ([pool(config="c2")], "machine-config-pending", "wants c2"),
    "daemon has not run": (
        [node("w1", config={"currentConfig": "", "desiredConfig": ""})],
        "machine-config-pending",
        "not run",
    ),
    "the daemon crashes before its first run": (
        [
            node("w1", config={"currentConfig": ""}),
            daemonset(DAEMON),
            pod(DAEMON, "w1", CRASHING),
            node("old", at=-9000),
            pod(DAEMON, "old", CRASHING),
        ],
        "pod-crash-looping",
        "machine-config-daemon",
    ),
    "updating in a paused pool": (
        [pool(paused=True), node("w1", config=UPDATING)],
        "machine-config-pending",
        "Working",
    ),
    "drain refused by a budget": (
        [node("w1", cordoned=True, config={**UPDATING, "state": "Degraded", "reason": "failed to drain node"})],
        "drain-blocked",
        "",
    ),
    "operator Degraded": ([operator(Degraded=(True, "cannot apply"))], "operator-degraded", "cannot apply"),
    "operator Failing": ([operator(Failing=(True, "old style"))], "operator-degraded", "old style"),
    "operator unavailable": ([operator(Available=False)], "operator-unavailable", ""),
    "operator Unknown": ([operator(Progressing="Unknown")], "operator-progressing", ""),
    "operator gone": ([("clusteroperators", "network")], "operator-missing", ""),
    "Progressing with no pod to blame": ([operator(Progressing=awaiting(SDN))], "operator-progressing", "awaiting 1"),
    "one line has no pod to blame": (
        [*OTHER, operator(Progressing=awaiting(SDN, MULTUS))],
        "pod-missing",
        "on another node, w2",
    ),
    "a line names no DaemonSet": (
        [*OTHER, operator(Progressing=(True, awaiting(SDN)[1] + '\nDeployment "a/b" is not available'))],
        "pod-missing",
        "w2",
    ),
    "our pod is of an old revision": (
        [*OTHER, pod(SDN, "w1", generation="0"), operator(Progressing=awaiting(SDN))],
        "pod-missing",
        "w2",
    ),
}

UNREGISTERED = {
    "nobody asks": ([csr("w10"), csr("other")], "w1", "csr-never-filed", "these names did ask: other, w10"),
    "live nodes' CSRs are still there": (
        [node("master-0"), csr("master-0", state="issued")],
        "w1",
        "csr-never-filed",
        "no other name asked either",
    ),
    "short name": (
        [csr("w1")],
        "w1.example.test",
        "node-name-mismatch",
        "we expect w1.example.test, and a CSR asks for w1;",
    ),
    "long name": ([csr("w1.example.test")], "w1", "node-name-mismatch", "nodegate_node_name"),
    "localhost": ([csr("localhost.localdomain")], "w1", "node-name-mismatch", "localhost.localdomain"),
    "registered under another name": ([node("w1.example.test")], "w1", "node-name-mismatch", "a Node is registered as"),
    "refused": ([csr("w1", user="mallory")], "w1", "csr-refused", "mallory"),
    "denied": ([csr("w1", state="Denied")], "w1", "csr-refused", "denied"),
    "never issued": ([csr("w1")], "w1", "csr-not-issued", "kube-controller-manager"),
    "issued, and nothing": ([csr("w1", state="issued")], "w1", "node-not-registered", ""),
}


@pytest.mark.parametrize(("changes", "warning"), PASSES.values(), ids=PASSES)
def test_passes(changes, warning):
    result = run(changes)
    assert (result["passed"], result["changed"], result["findings"]) == (True, False, [])
    assert [warning in notice for notice in result["notices"]] == [True] * bool(warning)


@pytest.mark.parametrize(("changes", "code", "words"), FAILS.values(), ids=FAILS)
def test_fails(changes, code, words):
    result = run(changes)
    assert result["msg"].startswith(f"w1: {code}: ")
    assert words in result["msg"]
    failing = {check for check, holds in result["nodes"]["w1"]["checks"].items() if not holds}
    assert failing
    assert failing <= {finding["check"] for finding in result["findings"]}
    assert all(finding["hint"] and finding["object"] for finding in result["findings"])


@pytest.mark.parametrize(("changes", "name", "code", "words"), UNREGISTERED.values(), ids=UNREGISTERED)
def test_unregistered(changes, name, code, words):
    result = run(changes, member=False, nodes=name)
    assert result["msg"].startswith(f"{name}: {code}: ")
    assert words in result["msg"]
    assert result["changed"] == (code == "csr-not-issued")


def test_all_operators_of_none_is_no_pass():
    result = run([("clusteroperators", "network")], module="operator_wait", operators="all")
    assert result["msg"] == "operator-missing: the cluster lists no ClusterOperator"


def test_a_crashing_init_container_ranks_before_all_its_consequences():
    init = container("install-cni-plugins", "CrashLoopBackOff", restarts=9)
    changes = [NOT_READY, pod(MULTUS, "w1", container(state="PodInitializing"), init=[init]), pod(SDN, "w1", CRASHING)]
    result = run([*changes, operator(Progressing=awaiting(SDN))])
    assert "init container install-cni-plugins" in result["msg"]
    assert codes(result) == [
        "pod-crash-looping",
        "pod-crash-looping",
        "cni-not-configured",
        "node-not-ready",
        "node-tainted",
        "operator-progressing",
    ]


BLOCKED_DRAIN = [
    node("w1", cordoned=True, config=UPDATING),
    pod("app/web", "w1", deleted_at=-1788),
    pool(config="c2", counts=(2, 3)),
    operator("machine-config", Degraded=(True, "pool worker is not ready")),
]


@pytest.mark.parametrize(
    "options",
    [{}, {"module": "operator_wait", "operators": "machine-config"}, {"module": "operator_wait", "pools": "all"}],
)
def test_a_pod_that_ignores_sigterm_blocks_the_drain(options):
    result = run(BLOCKED_DRAIN, **options)
    assert codes(result)[0] == "drain-blocked"
    assert {"node-cordoned", "pod-stuck-terminating"} < set(codes(result))
    assert "waits on pod app/web-w1, terminating for 30m" in result["msg"]


def test_a_node_that_keeps_rebooting():
    world = World()
    host = Host(world, member=True)
    world.every(20, lambda: host.set_node(boot=str(world.time), config=UPDATING))
    assert world.run(nodes="w1", timeout=70)["msg"].startswith("w1: node-rebooting: it rebooted 3 times")


def test_the_ready_from_before_a_reboot_does_not_count():
    assert codes(run([], nodes=[{"name": "w1", "previous_boot_id": "boot-1"}])) == ["node-not-rebooted"]
    assert run([], nodes=[{"name": "w1", "previous_boot_id": "boot-0"}])["passed"]


@pytest.mark.parametrize(
    ("probe", "csrs", "expected"),
    [
        (500, [], "kubelet-unreachable"),
        (500, [csr("w1", "serving")], "serving-csr-pending"),
        (500, [csr("w1", "serving", state="Approved")], "csr-not-issued"),
        (500, [csr("w1", "serving", dns=("bank.test",))], "csr-refused"),
        (403, [csr("w1", "serving")], "serving-csr-pending"),
        (403, [csr("w1", "serving", "old", -900, state="issued"), csr("w1", "serving")], "serving-csr-pending"),
        (403, [csr("w1", "serving", state="issued")], None),
        (403, [], None),
        (403, [csr("w1", "serving", at=-7200)], None),
    ],
)
def test_serving(probe, csrs, expected):
    world = World()
    Host(world, member=True)
    world.failing["probe"] = probe
    world.put(CSRS, *csrs)
    result = world.run("node_wait", nodes="w1", timeout=20)
    assert codes(result)[:1] == [expected] * bool(expected)
    assert expected or "nodes/proxy" in result["notices"][0]


@pytest.mark.parametrize(
    ("query", "passes"),
    [
        ("node.metadata.labels.\"kubernetes.io/os\" == 'linux'", True),
        ("length(pods) == `2` && operators.network.status.conditions[0].status == 'True'", True),
        ("node.metadata.labels.gpu", False),
        ("length(pods[?spec.gpu])", False),
        ("length(node.nothing) > `0`", False),
        ("operators.network.status.conditions[1].status", False),
    ],
)
def test_require(query, passes):
    assert codes(run([], require=[{"name": "mine", "query": query}])) == ["requirement-unmet"] * (not passes)


def test_a_named_daemonset_is_needed_even_before_it_selects_the_node():
    gpu = daemonset("gpu/driver", nodeSelector={"gpu": "yes"})
    assert "does not select the node" in run([gpu], daemonsets="gpu/driver")["msg"]
    assert run([gpu, pod("gpu/driver", "w1")], daemonsets="gpu/driver")["passed"]


def test_without_a_known_cni_the_network_is_skipped_with_a_warning():
    result = run([("daemonsets", SDN), ("daemonsets", MULTUS), operator()])
    assert (result["passed"], list(result["skipped_checks"])) == (True, ["network", "traffic"])
    assert "the option daemonsets" in result["notices"][0]


def test_a_daemonset_or_pool_once_seen_is_never_skipped():
    for kind, key in (("daemonsets", SDN), ("machineconfigpools", "worker")):
        world = World()
        Host(world, member=True)
        set_operator(world)
        world.at(5, world.delete, kind, key)
        assert not world.run(nodes="w1", timeout=60)["passed"]


def test_skip_checks():
    result = run([node("w1", cordoned=True)], skip_checks="Schedulable")
    assert (result["passed"], result["skipped_checks"]["schedulable"]) == (True, "named in skip_checks")


def test_a_daemonset_that_the_operator_deletes_and_drops_is_no_longer_required():
    world = World()
    Host(world, member=True)
    world.at(5, world.delete, "daemonsets", MULTUS)
    world.at(6, world.put, "clusteroperators", operator(related=(SDN,)))
    assert world.run(nodes="w1", timeout=60)["passed"]


def test_excused_pods_elsewhere_are_not_blamed_for_another_operator():
    changes = [*OTHER, operator(Progressing=awaiting(SDN)), operator("dns", Degraded=(True, "no upstream"))]
    assert codes(run(changes, operators="network,dns")) == ["operator-degraded"]


@pytest.mark.parametrize(("changes", "passes"), [([], True), ([MARKED], True), ([node("w1", config=UPDATING)], False)])
def test_in_an_upgrade_a_node_need_not_wait_for_its_turn_in_the_pool(changes, passes):
    result = run([pool(config="c2"), *changes], upgrading=True)
    assert (result["passed"], any("yet to take c2" in notice for notice in result["notices"])) == (passes, passes)


def test_the_users_own_taints_are_listed():
    assert run([node("w1", taints=["infra:NoSchedule", "a:PreferNoSchedule"])])["nodes"]["w1"]["taints"] == [
        "infra:NoSchedule"
    ]


def test_a_kubelet_behind_the_control_plane_passes_with_a_warning():
    world = World()
    Host(world, member=True)
    world.version = "v1.22.3"
    result = world.run(nodes="w1", stable_for=0)
    assert (result["passed"], result["findings"]) == (True, [])
    assert "w1: kubelet-version-skew: its kubelet v1.20.0 is 2 minor versions behind" in result["notices"][-1]


def test_a_selector_that_comes_up_short_names_the_csrs_that_wait():
    result = run([csr("w7")], nodes=None, selector="kubernetes.io/os", count=2)
    assert "these client CSRs are waiting: csr-client-w7 for w7" in result["msg"]


@pytest.mark.parametrize("option", [{"nodes_gone": "W1"}, {"selector_gone": "kubernetes.io/os=linux"}])
def test_nodes_that_must_be_gone(option):
    assert run([], module="operator_wait", **option)["msg"] == "node-not-gone: these Nodes are still there: w1"
    assert run([("nodes", "w1")], module="operator_wait", **option)["passed"]


def test_a_selector_for_nodes_that_must_be_gone_spares_the_others():
    assert run([], module="operator_wait", selector_gone="kubernetes.io/os=windows")["passed"]


def test_the_first_line_stays_short_whatever_the_cluster_says():
    world = World()
    for number in range(5):
        Host(world, f"w{number}", member=True).set_pod(
            SDN, container(f"c{number}", "ImagePullBackOff", message="x" * 9000)
        )
    set_operator(world, Degraded=(True, "y" * 1_000_000))
    result = world.run(nodes="w0,w1,w2,w3,w4", timeout=5, observe_after=5)
    assert max(len(each["msg"]) for each in (result, *result["nodes"].values())) < 600
