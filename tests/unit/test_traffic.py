"""The check `traffic` on a fake clock. tests/realnodes holds it against real packets."""

import re

import pytest

from plugins.module_utils._model.errors import ApiError
from plugins.module_utils._traffic.questions import Question, Reply, classify
from plugins.module_utils._traffic.requests import full
from tests.support.hosts import Host
from tests.support.pod_network import METRICS, MTU, TARGET, PodNetwork, refusal
from tests.support.results import codes
from tests.support.world import World

DEAD = (0, 0)


def cluster(*nodes, **options):
    world, nodes = World(), nodes or ("old", "w1")
    for name in nodes:
        Host(world, name, member=True)
    return world, PodNetwork(world, *nodes, **options)


def run(world, **options):
    return world.run(**{"nodes": "w1", "timeout": 60, "stable_for": 10, **options})


FAULTS = {
    "a dead overlay": (
        DEAD,
        "traffic-blocked",
        "pod network is blocked.*the one on old does.*firewalls.*UDP port 4789",
    ),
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


def test_the_port_that_the_cluster_has_set_is_the_one_named():
    world, network = cluster()
    network.limits["w1"] = DEAD
    network.settings["operator"] = {
        "spec": {"defaultNetwork": {"type": "OpenShiftSDN", "openshiftSDNConfig": {"vxlanPort": 9000}}}
    }
    assert "UDP port 9000" in run(world)["msg"]


def test_healthy_nodes_cost_two_requests_each_and_no_time():
    names = [f"w{number}" for number in range(30)]
    world, network = cluster("old", *names)
    result = run(world, nodes=names)
    assert result["passed"] and not result["skipped_checks"] and not result["notices"]
    assert world.time < 10.5 and len(network.requests) <= 2 * len(names) + 12


@pytest.mark.parametrize(("start", "end", "passes"), [(0, 20, True), (5, 999, False), (9.9, 11, True)])
def test_a_fault_counts_for_as_long_as_it_lasts(start, end, passes):
    world, network = cluster()
    world.at(start, network.limits.update, w1=DEAD)
    world.at(end, network.limits.clear)
    assert run(world)["passed"] is passes
    assert world.time > min(end, 59)


SKIPS = {
    "no right": (lambda network: setattr(network, "api_error", refusal(403, "forbidden")), "pods/proxy"),
    "the control plane reaches no pod": (
        lambda network: network.limits.update(w1=DEAD, old=DEAD),
        "older nodes either",
    ),
    "a proxy hangs up on it": (lambda network: setattr(network, "api_error", ApiError(0, "reset")), "reset"),
    "a policy shields the pods": (lambda network: setattr(network, "closed", (TARGET, METRICS)), "older nodes either"),
    "the older node is not Ready": (
        lambda network: Host(network.world, "old", member=True).set_node(Ready=False),
        "no older",
    ),
}


@pytest.mark.parametrize(("change", "why"), SKIPS.values(), ids=SKIPS)
def test_it_is_skipped_and_says_why(change, why):
    world, network = cluster()
    change(network)
    result = run(world, skip_checks="operators")
    assert result["passed"] and why in result["skipped_checks"]["traffic"]


@pytest.mark.parametrize("skipped", ["network", "ready", "traffic"])
def test_skip_checks_sends_nothing(skipped):
    world, network = cluster()
    assert "traffic" in run(world, skip_checks=skipped)["skipped_checks"] and not network.requests


def test_another_pod_is_asked_where_a_policy_shields_the_best():
    world, network = cluster()
    network.closed = (METRICS,)
    assert "from the node were not tried" in run(world)["notices"][0]
    world, network = cluster()
    network.closed, network.limits["w1"] = (METRICS,), DEAD
    assert codes(run(world)) == ["traffic-blocked"]


def test_one_broken_older_node_excuses_nobody_and_nor_does_a_later_outage_of_theirs():
    world, network = cluster("old", "older", "w1")
    network.limits.update(old=DEAD, w1=DEAD)
    world.at(15, network.limits.update, older=DEAD)
    assert codes(run(world)) == ["traffic-blocked"]


def test_a_failing_node_does_not_pass_when_the_older_one_goes_away():
    world, network = cluster()
    network.limits["w1"] = DEAD
    world.at(15, world.delete, "nodes", "old")
    assert codes(run(world)) == ["traffic-blocked"]


@pytest.mark.parametrize("error", [ApiError(0, "no answer in time", timed_out=True), ApiError(0, "Connection refused")])
def test_an_outage_of_the_api_server_skips_nothing(error):
    world, network = cluster()
    network.limits["w1"], network.api_error, network.is_down = DEAD, error, True
    world.at(20, setattr, network, "api_error", None)
    assert codes(run(world)) == ["traffic-blocked"]


def test_a_busy_api_server_is_neither_an_answer_nor_a_loss():
    world, network = cluster()
    network.api_error = ApiError(429, "HTTP 429: Too many requests")
    world.at(20, setattr, network, "api_error", None)
    result = run(world)
    assert result["passed"] and not result["skipped_checks"] and world.time > 30


HUNG_UP = ApiError(0, "Remote end closed connection without response")
BUSY = ApiError(429, "HTTP 429: Too many requests")
BAD_GATEWAY = ApiError(502, "HTTP 502: Bad Gateway")


def is_short(request):
    return request.path.endswith("/nodegate")


@pytest.mark.parametrize(("error", "code"), [(HUNG_UP, "traffic-mtu"), (BUSY, "check-unanswered")])
def test_only_a_busy_api_server_voids_a_round_of_questions(error, code):
    world, network = cluster()
    network.limits["w1"] = (MTU, 1360)
    network.instead = lambda node, request: is_short(request) and error
    assert codes(run(world)) == [code]


@pytest.mark.parametrize("error", [HUNG_UP, BUSY, refusal(404, 'pods "p" not found')])
def test_a_node_that_could_never_be_asked_fails_with_the_reason(error):
    world, network = cluster()
    network.instead = lambda node, request: node == "w1" and error
    result = run(world)
    assert (result["passed"], codes(result)) == (False, ["check-unanswered"])
    assert f"traffic had no answer when the wait ended: its pod could not be asked: {error}" in result["msg"]


def test_a_node_that_could_not_be_asked_is_skipped_once_no_older_one_is_left():
    world, network = cluster()
    network.instead = lambda node, request: node == "w1" and BUSY
    world.at(15, world.delete, "nodes", "old")
    assert "no older" in run(world, skip_checks="operators")["skipped_checks"]["traffic"]


@pytest.mark.parametrize("status", [502, 503, 504])
def test_a_load_balancers_error_page_is_no_answer_from_the_node(status):
    world, network = cluster()
    network.limits["w1"], network.api_error, network.is_down = DEAD, ApiError(status, "No server is available"), True
    world.at(20, setattr, network, "api_error", None)
    assert codes(run(world)) == ["traffic-blocked"]


def test_the_same_status_is_an_answer_while_the_api_server_is_up():
    world, network = cluster()
    network.instead = lambda node, request: node == "w1" and BAD_GATEWAY
    result = run(world)
    assert result["passed"] and not result["skipped_checks"]


def test_a_short_answer_is_not_taken_for_as_much_as_the_older_nodes_long_one():
    world, network = cluster(daemonsets=["monitoring/agent"], ports=[{"name": "metrics", "containerPort": 9100}])
    assert not run(world)["notices"]
    network.instead = lambda node, request: node == "w1" and ApiError(500, "HTTP 500: no metrics yet")
    assert "from the node were not tried" in run(world)["notices"][0]


PLAIN = {
    "a port for metrics": ({"ports": [{"name": "metrics", "containerPort": 9100}]}, ["traffic-mtu"]),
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
    assert "probe_pod" in run(world)["skipped_checks"]["traffic"] and not network.requests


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
