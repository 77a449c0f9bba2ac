"""`hold` and `release`, on a fake clock."""

import pytest

from plugins.module_utils._model.errors import ApiError, InputError
from tests.support import objects as make
from tests.support.hosts import Host, set_operator
from tests.support.judging import assert_row, changed, row
from tests.support.node_api import DNS, HOLD, NodeApi
from tests.support.pod_network import DEAD, PodNetwork, refusal
from tests.support.results import codes
from tests.support.world import World, plan

HELD, CORDONED = [f"{HOLD}:NoSchedule"], [f"{HOLD}:PreferNoSchedule", "cordon"]
CRASHING = make.container(state="CrashLoopBackOff", restarts=3, message="no route")
MINE = "example.com/New"
BY_HAND = f"oc adm taint node w1 {HOLD}-"


def cluster(*members, dns=False):
    world = World()
    api = NodeApi(world)
    if dns:
        api.add_dns()
    hosts = {name: Host(world, name, member=True) for name in ("old", *members)}
    for name in hosts:
        api.node(name)["metadata"]["creationTimestamp"] = make.stamp(-86400)
        api.reconcile(name)
        api.reconcile(name)
    api.opened.clear()
    return world, api, hosts


def run(world, **options):
    return world.run(**{"nodes": "w1", "hold": True, "stable_for": 10, "stall_timeout": 60, **options})


def look(world, api, at, name="w1"):
    """The node's holds as they will be at that time."""
    seen = []
    world.at(at, lambda: seen.extend(api.holds(name)))
    return seen


def notes(api, name="w1"):
    return {key: note for key, note in api.node(name)["metadata"]["annotations"].items() if "nodegate" in key}


def test_a_good_node_is_held_until_its_pass_and_keeps_no_mark():
    world, api, _ = cluster()
    Host(world)
    meanwhile, result = look(world, api, 15), run(world)
    assert (result["passed"], result["notices"], meanwhile, api.holds("w1"), notes(api)) == (True, [], HELD, [], {})
    assert api.opened["w1"][0] >= result["nodes"]["w1"]["milestones"]["passed"]
    assert (len(api.requests), result["nodes"]["w1"]["held"], result["nodes"]["w1"]["hold_changed"]) == (2, False, True)
    assert any(f"w1: held: to release it by hand: {BY_HAND}" in line for line in world.said)


def test_a_broken_node_stays_held_says_why_and_keeps_no_good_one_waiting():
    world, api, _ = cluster()
    world.at(9, Host(world, pods_after=None).set_pod, make.SDN, CRASHING)
    Host(world, "w2")
    result = run(world, nodes="w1,w2")
    assert (api.holds("w1"), api.holds("w2"), list(api.opened)) == (HELD, [], ["w2"]) and api.opened["w2"][0] < 22
    assert result["msg"].startswith("w1: pod-crash-looping") and result["msg"].endswith("; it stays held")
    assert result["nodes"]["w1"]["held"] and result["nodes"]["w1"]["release_command"] == BY_HAND
    (event,) = api.events
    assert event["message"].startswith("pod-crash-looping") and event["message"] in notes(api)[f"{HOLD}-cause"]
    assert notes(api)[HOLD].endswith(BY_HAND)


def test_a_failed_node_is_explained_while_others_are_awaited_and_may_then_be_released_by_hand():
    world, api, _ = cluster()
    Host(world, pods_after=None)
    Host(world, "w2", csr_at=200)
    world.at(100, lambda: api.events and api.change("w1", remove=[HOLD]))
    result = run(world, nodes="w1,w2")
    assert (api.holds("w1"), len(api.events), result["nodes"]["w1"]["held"]) == ([], 1, False)
    assert "w1: not usable, and not held either, so it may take pods" in result["notices"]


@pytest.mark.parametrize("later", [0.2, 0.7, 1.2], ids=["during the patch", "during the Event", "after both"])
def test_a_failed_node_gets_one_event_whenever_the_run_ends(later):
    world, api, _ = cluster()
    api.latency = 0.5
    Host(world, pods_after=None)
    Host(world, "w2", csr_at=later, pods_after=None)
    run(world, nodes="w1,w2")
    assert sorted(event["involvedObject"]["name"] for event in api.events) == ["w1", "w2"]


@pytest.mark.parametrize("method", ["PATCH", "POST"])
def test_and_although_a_reply_is_lost(method):
    world, api, _ = cluster()
    Host(world, pods_after=None)
    Host(world, "w2", csr_at=100)
    api.loses_reply = lambda sent: ApiError(0, "timed out") if (sent.method, sent.subject) == (method, "w1") else None
    run(world, nodes="w1,w2")
    assert len(api.events) == 1


def test_a_held_node_is_released_by_the_next_run():
    world, api, _ = cluster("w1")
    api.change("w1", add=HELD)
    result = run(world)
    assert (result["passed"], result["changed"], result["notices"], api.holds("w1")) == (True, True, [], [])


def test_without_the_option_a_held_node_fails_and_nothing_is_written():
    world, api, _ = cluster("w1")
    api.change("w1", add=HELD)
    result = run(world, hold=False)
    assert (codes(result), result["changed"], api.requests) == (["node-held"], False, [])
    assert result["findings"][0]["command"] == BY_HAND


def test_a_daemonset_that_does_not_tolerate_the_taint_is_proven_with_no_ordinary_pod_let_in():
    world, api, _ = cluster(dns=True)
    Host(world)
    meanwhile, result = look(world, api, 15), run(world)
    assert (result["passed"], meanwhile, api.holds("w1"), len(api.requests)) == (True, CORDONED, [], 3)
    assert f"{DNS}-w1" in world.store["pods"] and api.opened["w1"][0] >= result["nodes"]["w1"]["milestones"]["passed"]


@pytest.mark.parametrize(("stall_timeout", "late"), [(60, []), (300, HELD)])
def test_a_node_on_which_it_then_fails_gets_the_taint_back_and_is_not_cordoned_for_long(stall_timeout, late):
    world, api, _ = cluster(dns=True)
    api.dns_container = lambda name: CRASHING if name == "w1" else make.container()
    Host(world)
    meanwhile, result = look(world, api, 150), run(world, stall_timeout=stall_timeout)
    assert (codes(result), api.holds("w1"), api.opened, meanwhile) == (["pod-crash-looping"], HELD, {}, late)
    assert notes(api)[HOLD].endswith(BY_HAND)


@pytest.mark.parametrize("config", [{"desiredConfig": "c2"}, {"desiredDrain": "uncordon-c1"}], ids=str)
def test_it_is_not_cordoned_while_the_machine_config_daemon_would_lift_that(config):
    world, api, _ = cluster(dns=True)
    host = Host(world)
    host.set_node(config=config)
    world.at(30, host.set_node, config={"desiredDrain": "uncordon-c1", "lastAppliedDrain": "uncordon-c1"})
    before, after = look(world, api, 29), look(world, api, 35)
    assert (run(world)["passed"], before, after) == (True, HELD, CORDONED)


def test_a_release_rests_on_a_fresh_trial_though_others_are_still_awaited():
    world, api, _ = cluster("w1")
    api.change("w1", add=HELD)
    network = PodNetwork(world, "old", "w1")
    world.at(5, network.limits.update, w1=DEAD)
    Host(world, "w2", csr_at=100)
    network.add("w2")
    result = run(world, nodes="w1,w2")
    assert (codes(result), api.holds("w1"), list(api.opened)) == (["traffic-blocked"], HELD, ["w2"])


def test_a_node_that_breaks_after_its_release_is_held_again():
    world, api, _ = cluster()
    world.at(40, Host(world).set_pod, make.SDN, CRASHING)
    Host(world, "w2", csr_at=100)
    before, after = look(world, api, 39), look(world, api, 40.5)
    result = run(world, nodes="w1,w2")
    assert (before, after, api.holds("w1"), result["nodes"]["w1"]["ready"]) == ([], HELD, HELD, False)
    assert not any("too late" in notice for notice in result["notices"])


def test_a_released_node_that_leaves_the_run_is_not_held_again():
    world, api, _ = cluster()
    world.at(1, Host(world, csr_at=None)._register, None)
    world.at(40, lambda: api._store(changed(api.node("w1"), "metadata", labels={})))
    result = run(world, nodes=None, selector="kubernetes.io/os=linux", count=3, timeout=50)
    assert (list(result["nodes"]), api.holds("w1"), len(api.patches("w1"))) == (["old"], [], 2)


def test_a_node_that_was_deleted_is_not_said_to_stay_held():
    world, _, _ = cluster()
    world.at(20, Host(world, pods_after=None).remove)
    result = run(world)
    assert (result["nodes"]["w1"]["held"], result["nodes"]["w1"]["release_command"]) == (False, "")
    assert "held" not in result["msg"]


@pytest.mark.parametrize(("others", "expected"), [((), []), (("old",), ["operator-progressing"])])
def test_an_operator_that_waits_for_the_first_worker_does_not_keep_it_held(others, expected):
    world = World()
    api, said = NodeApi(world), 'Deployment "/a/network-check-source" is waiting for other operators to become ready'
    for name in others:
        Host(world, name, member=True)
    set_operator(world, Progressing=(True, said))
    Host(world)
    result = run(world)
    assert (codes(result), api.holds("w1")) == (expected, HELD if expected else [])
    assert result["nodes"]["w1"]["unproven"].get("operators") == (None if expected else "workers-held")


@pytest.mark.parametrize("state", ["Ready", "NotReady", "cordoned"])
@pytest.mark.parametrize("chosen", [{"nodes": "w1"}, {"nodes": None, "selector": "kubernetes.io/os=linux"}], ids=str)
def test_a_node_that_was_in_service_is_never_held(state, chosen):
    world, api, hosts = cluster("w1")
    hosts["w1"].set_node(Ready=state != "NotReady")
    api.change("w1", cordoned=state == "cordoned")
    api.reconcile("w1")
    world.at(3, hosts["w1"].set_pod, make.SDN, CRASHING)
    result = run(world, **chosen)
    assert (result["passed"], result["changed"], api.requests) == (False, False, [])
    assert "w1: in service before this run, and so not held" in result["notices"]


def test_a_node_that_registered_before_the_run_and_was_never_ready_is_held():
    world, api, _ = cluster()
    Host(world, pods_after=None, ready_after=None)._register(None)
    assert (run(world)["nodes"]["w1"]["held"], api.holds("w1")) == (True, HELD)


@pytest.mark.parametrize("pods", [[], ["shop/cart-1", "shop/cart-2"]])
def test_a_hold_that_comes_too_late_names_the_pods(pods):
    world, api, _ = cluster()
    api.latency, api.ordinary_pods = 1.0, {"w1": pods}
    Host(world, ready_after=0.1)
    result = run(world)
    said = ["w1: the hold came too late, and it had taken shop/cart-1, shop/cart-2"] if pods else []
    assert (result["passed"], result["notices"], result["nodes"]["w1"]["pods_before_hold"]) == (True, said, pods)


def test_a_run_that_starts_just_after_a_join_says_that_it_is_too_late():
    world, api, _ = cluster()
    Host(world, member=True)
    api.reconcile("w1")
    api.ordinary_pods = {"w1": ["shop/cart-1"]}
    (notice,) = run(world)["notices"]
    assert notice.startswith("w1: the hold came too late, and it had taken shop/cart-1. It was in service")
    assert not api.patches("w1")


def test_a_hold_that_another_writer_drops_is_set_again():
    world, api, _ = cluster()
    Host(world)
    world.at(2, api.change, "w1", remove=[HOLD])
    result = run(world)
    assert result["passed"] and api.opened["w1"][0] >= result["nodes"]["w1"]["milestones"]["passed"]


def test_no_taint_is_lost_that_is_added_just_before_each_patch():
    world, api, _ = cluster(dns=True)
    added = []

    def interfere(request):
        if request.method == "PATCH" and len(api.patches("w1")) % 2:
            added.insert(0, f"theirs-{len(added)}:PreferNoSchedule")
            api.change("w1", add=added[:1])

    api.instead = interfere
    Host(world)
    assert (run(world)["passed"], api.holds("w1")) == (True, added) and len(added) >= 2


def test_lost_replies_change_nothing():
    world, api, _ = cluster(dns=True)
    api.loses_reply = lambda request: ApiError(0, "no answer in time", timed_out=True)
    Host(world)
    result = run(world)
    assert (result["passed"], result["changed"], api.holds("w1"), len(api.opened["w1"])) == (True, True, [], 1)


def test_a_node_that_cannot_be_released_does_not_pass():
    world, api, _ = cluster("w1")
    api.change("w1", add=HELD)
    api.instead = lambda request: request.method == "PATCH" and refusal(400, 'admission webhook "a.test" denied it')
    result = run(world, timeout=100)
    assert (codes(result), api.holds("w1")) == (["hold-not-changed"], HELD) and "a.test" in result["msg"]


def test_an_interrupted_run_leaves_the_taint_and_no_cordon():
    world, api, _ = cluster(dns=True)
    Host(world)

    def interrupt():
        raise KeyboardInterrupt

    world.at(12, interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(world)
    assert (api.holds("w1"), api.opened, len(api.patches("w1"))) == (HELD, {}, 3)


@pytest.mark.parametrize(
    ("options", "denied"),
    [({}, "patch nodes"), ({}, "create events"), ({"hold": False, "release": ["cordon"]}, "patch nodes")],
)
def test_a_lacking_right_is_refused_by_name_before_anything_is_approved(options, denied):
    world, api, _ = cluster()
    api.denied = {denied}
    Host(world)
    result = run(world, **options)
    assert (codes(result), world.approved, api.requests) == (["forbidden"], [], []) and world.time < 1
    assert denied in result["msg"] and "nodegate-hold" in result["msg"]
    assert "rbac/hold.yml" in result["findings"][0]["hint"]


def test_it_rides_out_an_api_server_that_is_away_at_the_start():
    world, api, _ = cluster()
    api.instead = lambda request: world.time < 20 and refusal(503, "away")
    Host(world)
    assert run(world)["passed"] and len(api.opened["w1"]) == 1


# The user's own holds


def test_release_lifts_what_it_names_and_only_at_the_pass():
    world, api, _ = cluster("w1")
    theirs = [f"{MINE}:NoSchedule", f"{MINE}:NoExecute", "readiness.k8s.io/mine:NoSchedule", "gpu:NoSchedule"]
    api.change("w1", add=theirs, cordoned=True)
    meanwhile = look(world, api, 9.5)
    result = run(world, hold=False, release=[MINE, "readiness.k8s.io/mine", "Cordon"])
    assert (result["passed"], result["changed"], result["notices"]) == (True, True, [])
    assert (meanwhile, api.holds("w1"), notes(api)) == ([*theirs, "cordon"], ["gpu:NoSchedule"], {})


def test_a_second_release_changes_nothing():
    world, api, _ = cluster("w1")
    assert (run(world, hold=False, release=["cordon"])["changed"], api.requests) == (False, [])


@pytest.mark.parametrize("reboots", [True, False])
def test_after_maintenance_the_cordon_goes_only_once_the_node_is_back(reboots):
    world, api, hosts = cluster("w1")
    api.change("w1", cordoned=True)
    if reboots:
        world.at(20, hosts["w1"].reboot, 10, 5, 5)
    result = run(world, nodes=[{"name": "w1", "previous_boot_id": "boot-1"}], hold=False, release=["cordon"])
    assert (result["passed"], api.holds("w1")) == ((True, []) if reboots else (False, ["cordon"]))
    assert api.opened["w1"][0] > 45 if reboots else result["msg"].endswith("; it stays held")


@pytest.mark.parametrize("hold", [True, False])
@pytest.mark.parametrize("works", [True, False])
def test_a_daemonset_that_the_users_taint_kept_off_is_proven_after_it_is_lifted(hold, works):
    world, api, _ = cluster(dns=True)
    api.dns_container = lambda name: make.container() if works or name == "old" else CRASHING
    Host(world).set_node(taints=[f"{MINE}:NoSchedule"])
    result = run(world, hold=hold, release=[MINE])
    left = [] if works else [f"{MINE}:NoSchedule", *HELD * hold]
    assert (result["passed"], sorted(api.holds("w1")), f"{DNS}-w1" in world.store["pods"]) == (works, left, True)
    assert bool(api.opened) == (works or not hold)


def test_a_taint_that_the_machine_api_puts_back_fails_the_node_with_no_fight():
    world, api, _ = cluster("w1")
    world.every(0.5, lambda: api.holds("w1") or api.change("w1", add=[f"{MINE}:NoSchedule"]))
    result = run(world, hold=False, release=[MINE])
    assert (codes(result), len(api.patches("w1"))) == (["hold-came-back"], 1)


REFUSED = {
    "a=b:NoSchedule": "without its value and effect",
    "node.kubernetes.io/not-ready": "is for kube-controller-manager to remove",
    HOLD: "set `hold`",
}


@pytest.mark.parametrize(("key", "words"), REFUSED.items())
def test_what_is_not_the_users_own_cannot_be_released(key, words):
    with pytest.raises(InputError, match=words):
        plan(nodes="w1", release=[key])


def with_taint(effect, cordoned=False, **more):
    return changed(make.node("w1"), "spec", taints=[{"key": HOLD, "effect": effect, **more}], unschedulable=cordoned)


SCHEDULABLE = {
    "held": row("held", with_taint("NoSchedule")),
    "held by our cordon": row("held", with_taint("PreferNoSchedule", True, value="cordoned")),
    "uncordoned by hand since": row("holds", with_taint("PreferNoSchedule", value="cordoned")),
    "held, in a run that holds": row("holds", with_taint("NoSchedule"), plan={"hold": True}),
    "somebody else's cordon": row("cordoned", with_taint("PreferNoSchedule", True), plan={"hold": True}),
    "a cordon to release": row("holds", make.node("w1", cordoned=True), plan={"release": ("cordon",)}),
    "a cordon not to": row("cordoned", make.node("w1", cordoned=True), plan={"release": (MINE,)}),
}


@pytest.mark.parametrize("case", SCHEDULABLE.values(), ids=SCHEDULABLE)
def test_which_holds_fail_schedulable(case):
    assert_row("schedulable", [], case)


def requests_for(count, hold, spread=20):
    """All but lists and watches, for nodes that join within `spread` seconds."""
    world, api, _ = cluster(dns=True)
    names, sent, send = [f"w{number}" for number in range(count)], [], world.send
    network = PodNetwork(world, "old", *names)
    network.may_probe, world.send = True, lambda request: (sent.append(request), send(request))
    for number, name in enumerate(names):
        Host(world, name, csr_at=number * spread / count)
    assert run(world, nodes=names, hold=hold, stable_for=30, progress=False)["passed"]
    assert not any(api.holds(name) for name in names)
    return sent


def test_holding_costs_three_requests_a_node_and_proves_no_node_twice():
    plain, holding = ([each.purpose for each in requests_for(12, hold, spread=2)] for hold in (False, True))
    assert (plain.count("holding"), holding.count("holding")) == (0, 3 * 12)
    assert holding.count("kubelet") == plain.count("kubelet") and holding.count("traffic") == plain.count("traffic")
