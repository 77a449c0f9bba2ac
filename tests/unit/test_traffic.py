"""The API server's questions to a node's pod, on a fake clock. tests/realnodes holds them against real packets."""

import re

import pytest

from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._model.evidence import LogKey
from plugins.module_utils._model.verdict import Problem
from plugins.module_utils._traffic.asking.questions import Question, Reply, classify
from plugins.module_utils._traffic.asking.requests import full
from plugins.module_utils._traffic.losses import TO_THE_NODE, Loss, Why, traffic_mtu
from tests.support import objects as make
from tests.support.hosts import Host
from tests.support.pod_network import DEAD, METRICS, MTU, TARGET, PodNetwork, refusal
from tests.support.results import codes
from tests.support.world import World

MASTERS = ("m1", "m2", "m3")
ONLY_THE_PROBE_IS_LACKING = "Services and DNS: no right to start the probe pod"


def cluster(*nodes, **options):
    """Nodes whose name starts with m are masters, and older than the rest."""
    world, nodes = World(), nodes or ("old", "w1")
    for name in nodes:
        host = Host(world, name, member=True)
        if name in MASTERS:
            host.set_node(at=-9000, labels={"node-role.kubernetes.io/master": ""})
    return world, PodNetwork(world, *nodes, **options)


def run(world, **options):
    return world.run(**{"nodes": "w1", "timeout": 60, "stable_for": 10, **options})


def not_proven(result, name="w1"):
    """The reason code and its words, for a node that passed."""
    assert result["passed"], result["msg"]
    node = result["nodes"][name]
    return node["unproven"].get("traffic"), node["unproven_reasons"].get("traffic")


FAULTS = {
    "a dead overlay": (DEAD, "traffic-blocked", "is blocked.*the one on old does.*firewalls.*UDP port 4789"),
    "no way back": ((MTU, 0), "traffic-blocked", "checksum offload"),
    "large packets lost inbound": ((1360, MTU), "traffic-mtu", "packets to the node.*about 1350 bytes.*MTU of 1450"),
    "large packets lost outbound": ((MTU, 1360), "traffic-mtu", "packets from the node.*MTU of 1450"),
    "large packets lost both ways": ((1210, 1210), "traffic-mtu", "about 1200 bytes"),
}


@pytest.mark.parametrize(("limits", "code", "words"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named(limits, code, words):
    world, network = cluster()
    network.limits["w1"] = limits
    result = run(world)
    assert (result["passed"], codes(result)) == (False, [code])
    assert re.search(words, result["msg"].splitlines()[0])


@pytest.mark.parametrize("limits", [DEAD, (1360, MTU)], ids=["blocked", "mtu"])
@pytest.mark.parametrize("plugin_says", ["", "could not add the flows: table is full"], ids=["silent", "complaining"])
def test_only_what_carries_the_traffic_is_quoted(limits, plugin_says, tmp_path):
    world, network = cluster()
    network.limits["w1"] = limits
    world.put("daemonsets", make.daemonset(make.SDN, hostNetwork=True))
    now = make.stamp(55)
    passing_error = 'level=error msg="failed to reload cni configuration" error="unexpected end of JSON input"'
    world.journals["w1"] = dict.fromkeys(("crio", "containerd", "kubelet"), f'time="{now}" {passing_error}')
    world.logs[LogKey(f"{METRICS}-w1", "main")] = f"{now} http: TLS handshake error from 10.128.3.1:48336: EOF"
    if plugin_says:
        world.logs[LogKey(f"{make.SDN}-w1", "main")] = f"{now} E0101 00:00:55.000000 1 flows.go:10] {plugin_says}"
    line = run(world, report_dir=str(tmp_path))["findings"][0]["message"]
    assert line.partition(" logs: ")[2] == plugin_says


def test_what_the_network_logs_on_a_healthy_node_too_is_not_quoted(tmp_path):
    world, network = cluster()
    network.limits["w1"] = (1360, MTU)
    world.put("daemonsets", make.daemonset(make.SDN, hostNetwork=True))
    for node in ("old", "w1"):
        line = f"{make.stamp(55)} E0101 00:00:55.000000 1 flows.go:10] could not set the hairpin mode on {node}"
        world.logs[LogKey(f"{make.SDN}-{node}", "main")] = line
    finding = run(world, report_dir=str(tmp_path))["findings"][0]
    assert (finding["code"], "hairpin" in finding["message"]) == ("traffic-mtu", False)


def test_the_port_that_the_cluster_has_set_is_the_one_named():
    world, network = cluster()
    network.limits["w1"] = DEAD
    network.settings["operator"] = {
        "spec": {"defaultNetwork": {"type": "OpenShiftSDN", "openshiftSDNConfig": {"vxlanPort": 9000}}}
    }
    assert "UDP port 9000" in run(world)["msg"]


def test_a_pass_without_the_probe_says_what_it_has_not_proven():
    result = run(cluster()[0])
    assert result["msg"] == f"w1: usable after 10s; not proven: traffic ({ONLY_THE_PROBE_IS_LACKING})"
    assert result["nodes"]["w1"]["checks"]["traffic"] and not result["skipped_checks"] and not result["notices"]


def test_healthy_nodes_cost_eight_requests_each_and_no_time():
    names = [f"w{number}" for number in range(30)]
    world, network = cluster("old", *names)
    assert run(world, nodes=names, probe_pod=False)["passed"]
    assert world.time < 10.5 and len(network.requests) == 8 * len(names)


@pytest.mark.parametrize(("start", "end", "passes"), [(0, 20, True), (5, 999, False), (9.2, 11, True)])
def test_a_fault_counts_for_as_long_as_it_lasts(start, end, passes):
    world, network = cluster()
    world.at(start, network.limits.update, w1=DEAD)
    world.at(end, network.limits.clear)
    assert run(world)["passed"] is passes
    assert world.time > min(end, 59)


def setting(**values):
    return lambda network: vars(network).update(values)


def gateway(status, refuses=lambda request: True):
    return setting(gateway=lambda request: refuses(request) and ApiError(status, f"HTTP {status}: by the gateway"))


def is_padded(request):
    return "X-Pad-0" in request.headers


# What keeps the question from proving anything, and the reason that is then given.
OBSTACLES = {
    "no right": (setting(may_ask=False), "no-right-to-pods"),
    "the control plane reaches no pod": (setting(limits={"w1": DEAD, "old": DEAD}), "works-on-no-node"),
    "a policy shields the pods": (setting(closed=(TARGET, METRICS)), "works-on-no-node"),
    "a proxy hangs up on it": (setting(api_error=ApiError(0, "reset")), "gateway"),
    **{f"a gateway answers {status}": (gateway(status), "gateway") for status in (302, 403, 431, 502)},
}


@pytest.mark.parametrize(("obstacle", "reason"), OBSTACLES.values(), ids=OBSTACLES)
def test_what_cannot_be_asked_is_not_proven(obstacle, reason):
    world, network = cluster()
    obstacle(network)
    result = run(world)
    code, words = not_proven(result)
    assert (code, result["skipped_checks"]) == (reason, {"traffic": words})
    assert result["msg"].endswith(f"; not proven: traffic ({words})") and len(result["notices"]) == 1


@pytest.mark.parametrize(("obstacle", "reason"), OBSTACLES.values(), ids=OBSTACLES)
def test_and_fails_where_proof_is_required(obstacle, reason):
    world, network = cluster()
    obstacle(network)
    result = run(world, require_proof=True)
    node = result["nodes"]["w1"]
    assert (codes(result), node["checks"]["traffic"], node["reason_codes"]) == (
        ["not-proven"],
        False,
        {"traffic": reason},
    )


@pytest.mark.parametrize("obstacle", [each for each, _ in OBSTACLES.values()], ids=OBSTACLES)
def test_no_obstacle_overturns_a_loss(obstacle):
    world, network = cluster()
    network.limits["w1"] = DEAD
    world.at(15, obstacle, network)
    assert codes(run(world)) == ["traffic-blocked"]


@pytest.mark.parametrize("obstacle", [each for each, _ in OBSTACLES.values()], ids=OBSTACLES)
def test_an_obstacle_that_passes_within_the_window_excuses_nobody(obstacle):
    world, network = cluster()
    network.limits["w1"] = DEAD
    before = {key: value for key, value in vars(network).items() if key != "most_pods"}
    obstacle(network)
    world.at(12, vars(network).update, before)
    assert codes(run(world, stable_for=30)) == ["traffic-blocked"]


def test_an_obstacle_that_comes_late_must_last_a_whole_window():
    world, network = cluster()
    world.at(8, setting(may_ask=False), network)
    assert not_proven(run(world))[0] == "no-right-to-pods" and world.time > 19


def test_but_one_that_comes_while_another_node_runs_out_its_time_fails_nobody():
    world, network = cluster()
    world.at(40, setting(may_ask=False), network)
    nodes = run(world, nodes="w1,absent")["nodes"]
    assert (nodes["w1"]["ready"], nodes["w1"]["unproven"]) == (True, {"traffic": "no-right-to-pods"})


UPSETS = {
    "the peer goes away": lambda world: world.delete("nodes", "old"),
    "its pod goes away": lambda world: [world.delete("pods", f"{key}-w1") for key in (TARGET, METRICS)],
    "it reboots": lambda world: world.put("nodes", make.node("w1", boot="boot-2")),
}


@pytest.mark.parametrize("upset", UPSETS.values(), ids=UPSETS)
def test_a_loss_stands_whatever_else_changes(upset):
    world, network = cluster()
    network.limits["w1"] = DEAD
    world.at(15, upset, world)
    world.at(15, setting(may_ask=False), network)
    assert "traffic-blocked" in codes(run(world))


def test_a_new_machine_of_the_same_name_starts_afresh():
    world, network = cluster()
    network.limits["w1"] = DEAD
    node = make.node("w1")
    node["metadata"]["uid"] = "another"
    world.at(15, setting(may_ask=False), network)
    world.at(15, world.put, "nodes", node)
    assert not_proven(run(world))[0] == "no-right-to-pods"


def test_a_short_reply_does_not_overturn_the_loss_of_long_ones():
    world, network = cluster()
    network.limits["w1"] = (MTU, 1360)
    world.at(15, setting(closed=(METRICS,)), network)
    assert codes(run(world)) == ["traffic-mtu"]


def test_a_node_needs_no_peer_to_prove_itself():
    assert not_proven(run(cluster("w1")[0]))[1] == ONLY_THE_PROBE_IS_LACKING
    world, network = cluster("w1")
    network.limits["w1"] = DEAD
    assert not_proven(run(world))[0] == "no-peer"


@pytest.mark.parametrize("gated", [["w1"], ["w1", "w2", "w3"]])
def test_the_first_workers_of_a_compact_cluster_do_not_vouch_for_each_other(gated):
    world, network = cluster(*MASTERS, "w1", "w2", "w3")
    network.dials_from, network.islands = MASTERS, dict.fromkeys(("w1", "w2", "w3"), "cut off")
    assert codes(run(world, nodes=gated)) == ["traffic-blocked"] * len(gated)


def test_one_healthy_peer_among_many_broken_ones_convicts():
    names = [f"w{number}" for number in range(20)]
    world, network = cluster("old", *names)
    network.limits.update(dict.fromkeys(names, DEAD))
    assert codes(run(world)) == ["traffic-blocked"]


@pytest.mark.parametrize("masters", [MASTERS[:1], MASTERS[:2], MASTERS])
@pytest.mark.parametrize("seed", range(3))
def test_what_an_api_server_reaches_on_its_own_host_convicts_nobody(masters, seed):
    world, network = cluster(*masters, "old", "w1")
    network.dials_from, network.closed = masters, (TARGET, METRICS)
    network.dice.seed(seed)
    assert not_proven(run(world))[0] == "works-on-no-node"


def test_a_policy_on_one_pod_fails_no_first_worker_and_hides_no_fault():
    world, network = cluster("m1", "w1")
    network.dials_from, network.closed = ["m1"], (METRICS,)
    assert not_proven(run(world))[1].startswith("full-size packets from it, Services and DNS")
    world, network = cluster()
    network.closed, network.limits["w1"] = (METRICS,), DEAD
    assert codes(run(world)) == ["traffic-blocked"]


@pytest.mark.parametrize("seed", range(10))
def test_behind_a_tunnel_luck_proves_nothing_and_a_broken_neighbour_fails_nobody(seed):
    names = ["old", "w1", "w2"]
    world, network = cluster(*names)
    network.dials_from, network.limits["w1"] = names, DEAD
    network.dice.seed(seed)
    nodes = run(world, nodes="w1,w2", timeout=120)["nodes"]
    assert (nodes["w1"]["ready"], nodes["w1"]["reason_codes"]) == (False, {"traffic": "blocked"})
    assert nodes["w2"]["ready"]


def test_behind_a_tunnel_two_nodes_cannot_tell_which_is_cut_off():
    world, network = cluster()
    network.dials_from, network.limits["w1"] = ["old", "w1"], DEAD
    assert not_proven(run(world, timeout=120))[0] == "route-varies"


@pytest.mark.parametrize("refuses", [is_padded, lambda request: "Upgrade" in request.headers])
def test_what_a_gateway_lets_through_is_still_asked(refuses):
    world, network = cluster()
    gateway(431, refuses)(network)
    assert "full-size packets" in not_proven(run(world))[1]
    world, network = cluster()
    gateway(431, refuses)(network)
    network.limits["w1"] = DEAD
    assert codes(run(world)) == ["traffic-blocked"]


@pytest.mark.parametrize("skipped", ["network", "ready", "traffic"])
def test_skip_checks_sends_nothing(skipped):
    world, network = cluster()
    result = run(world, skip_checks=skipped, require_proof=True)
    assert result["passed"] and "traffic" in result["skipped_checks"] and not network.requests


HUNG_UP = ApiError(0, "Remote end closed connection without response")
BUSY = ApiError(429, "HTTP 429: Too many requests")
OUTAGES = [ApiError(0, "no answer in time", timed_out=True), HUNG_UP, BUSY, ApiError(503, "No server is available")]


@pytest.mark.parametrize("error", OUTAGES, ids=str)
@pytest.mark.parametrize("limits", [DEAD, (MTU, MTU)], ids=["broken", "healthy"])
def test_an_outage_of_the_api_server_is_neither_an_answer_nor_a_loss(error, limits):
    world, network = cluster()
    network.limits["w1"], network.api_error, network.is_down = limits, error, True
    world.at(20, setting(api_error=None), network)
    result = run(world)
    assert codes(result) == ["traffic-blocked"] * (limits == DEAD)
    assert not result["skipped_checks"] and world.time > 30


@pytest.mark.parametrize(("error", "code"), [(HUNG_UP, "traffic-mtu"), (BUSY, "check-unanswered")])
def test_only_a_busy_api_server_voids_a_round_of_questions(error, code):
    world, network = cluster()
    network.limits["w1"] = (MTU, 1360)
    network.instead = lambda node, request: request.path.endswith("/nodegate") and error
    assert codes(run(world)) == [code]


@pytest.mark.parametrize("error", [HUNG_UP, BUSY, refusal(404, 'pods "p" not found')])
def test_a_node_that_could_never_be_asked_fails_with_the_reason(error):
    world, network = cluster()
    network.instead = lambda node, request: node == "w1" and error
    result = run(world)
    assert (result["passed"], codes(result)) == (False, ["check-unanswered"])
    assert f"traffic had no answer when the wait ended: its pod could not be asked: {error}" in result["msg"]


def test_a_gateways_kind_of_status_is_the_pods_answer_where_no_gateway_is_in_the_way():
    world, network = cluster()
    network.instead = lambda node, request: node == "w1" and ApiError(502, "HTTP 502: Bad Gateway")
    assert not_proven(run(world))[1] == ONLY_THE_PROBE_IS_LACKING


METRICS_PORT = {"ports": [{"name": "metrics", "containerPort": 9100}]}


def test_a_short_answer_is_not_taken_for_as_much_as_a_long_one():
    world, network = cluster(daemonsets=["monitoring/agent"], **METRICS_PORT)
    assert not_proven(run(world))[1].startswith("Services and DNS")
    world, network = cluster(daemonsets=["monitoring/agent"], **METRICS_PORT)
    network.instead = lambda node, request: node == "w1" and ApiError(500, "HTTP 500: no metrics yet")
    assert not_proven(run(world))[1].startswith("full-size packets from it")


PLAIN = {
    "a port for metrics": (METRICS_PORT, ["traffic-mtu"]),
    "a probe with a short reply": ({"livenessProbe": {"httpGet": {"port": 80, "path": "/healthz"}}}, []),
    "a probe over TLS": ({"readinessProbe": {"httpGet": {"port": 443, "scheme": "HTTPS"}}}, ["traffic-mtu"]),
}


@pytest.mark.parametrize(("container", "expected"), PLAIN.values(), ids=PLAIN)
def test_on_plain_kubernetes_it_asks_what_a_pod_offers(container, expected):
    world, network = cluster(daemonsets=["monitoring/agent"], **container)
    network.limits["w1"] = (MTU, 1400)
    result = run(world)
    assert codes(result) == expected and not result["skipped_checks"]


def test_a_port_that_may_not_speak_http_is_left_alone():
    world, network = cluster(daemonsets=["cache/redis"], ports=[{"name": "redis", "containerPort": 6379}])
    assert not_proven(run(world))[0] == "no-pod-to-ask" and not network.requests


def test_a_path_from_a_pods_spec_stays_below_its_proxy():
    request = full(Question("a/b", 80, "/../../../secrets/%2e%2e/x y?deep=1"), "a/b-1", 1)
    assert request.path == "/api/v1/namespaces/a/pods/b-1:80/proxy/secrets/%252e%252e/x%20y"


REPLIES = [
    (None, Reply.ANSWERED),
    (ApiError(403, "HTTP 403: Forbidden"), Reply.ANSWERED),
    (ApiError(503, "HTTP 503: not ready"), Reply.ANSWERED),
    (refusal(500, "invalid upgrade response: status code 200"), Reply.ANSWERED),
    (refusal(503, "error trying to reach service: dial tcp 10.128.2.3:81: connect: no route to host"), Reply.UNREACHED),
    (refusal(500, "error dialing backend: tls: first record does not look like a TLS handshake"), Reply.CUT),
    (ApiError(0, "no answer in time", timed_out=True), Reply.SILENCE),
    (refusal(403, 'User "u" cannot get resource "pods/proxy"'), Reply.DENIED),
    (refusal(404, 'pods "p" not found'), Reply.NOT_ASKED),
    (refusal(401, "Unauthorized"), Reply.NOT_ASKED),
    (ApiError(0, "Connection refused"), Reply.NOT_ASKED),
]


@pytest.mark.parametrize(("error", "expected"), REPLIES)
def test_whose_reply_it_is(error, expected):
    assert classify(error) is expected


def test_the_size_that_passes_is_never_given_as_the_mtu_itself():
    """Over real Geneve, a limit of 1392 bytes let the request for 1400 through."""
    loss = Loss(Why.TOO_LARGE.name, "", TO_THE_NODE, passes=1400, mtu=1400)
    (finding,) = traffic_mtu(None, Problem(Why.TOO_LARGE, "", [loss]))
    assert finding.sentence.endswith("packets of about 1350 bytes pass, and the cluster expects an MTU of 1400")
