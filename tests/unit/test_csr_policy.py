import pytest

from plugins.module_utils._approval import policy
from plugins.module_utils._approval.cluster_network import CLUSTER_NETWORK, ClusterNetwork
from plugins.module_utils._model.facts import Answer
from plugins.module_utils._model.plan import CLUSTER
from plugins.module_utils._model.streams import CURRENT, VERSIONS, StreamStatus, Visibility
from plugins.module_utils._state.store import Store
from tests.support import objects as make
from tests.support.hosts import CSRS, Host
from tests.support.world import World, plan
from tests.support.wrong_csrs import API_NAME, CLAIMED, OAUTH, OTHER_NODE, REGISTRY, UNFILEABLE, UNPINNED, WRONG


def rule(csrs, present=(), leases=(), services=(), endpoints=(), network=None, openshift=True, **options):
    facts = Store()
    facts.epoch, facts.api_names = make.EPOCH, frozenset({API_NAME})
    facts.statuses[VERSIONS] = CURRENT if openshift else StreamStatus(Visibility.ABSENT)
    facts.set_answer(CLUSTER_NETWORK, CLUSTER, Answer(True, data=network or {}))
    kinds = {CSRS: csrs, "nodes": present, "leases": leases, "services": services, "endpoints": endpoints}
    for kind, found in kinds.items():
        for obj in found:
            facts.put(kind, obj)
    return {each.csr.name: each for each in policy.rule_on(facts, plan(**{"nodes": "w1", **options}), "w1")}


def decision(csr, *nodes, **options):
    return rule([csr], nodes, **options)[csr["metadata"]["name"]].decision


def claiming(*more, at=-100, **options):
    return make.node("w1", at, addresses=("w1", make.address_of("w1"), *more), **options)


def api_service(address):
    return {"metadata": make.meta("default/kubernetes"), "spec": {"clusterIP": address}}


def asking_for(address, node="w1"):
    is_ip = ":" in address or address[0].isdigit()
    return make.csr(node, "serving", dns=() if is_ip else (address,), ips=(address,) if is_ip else ())


@pytest.mark.parametrize(("kind", "words", "changes"), WRONG + UNFILEABLE)
def test_a_wrong_csr_is_refused_and_the_true_one_beside_it_is_valid(kind, words, changes):
    nodes = [make.node(OTHER_NODE), *([claiming(*CLAIMED)] if kind == "serving" else [])]
    rulings = rule([make.csr("w1", kind, "wrong", **changes), make.csr("w1", kind, "true", at=-10)], nodes)
    assert (rulings["wrong"].decision, rulings["true"].decision) == ("refused", "valid")
    assert words in rulings["wrong"].reason


@pytest.mark.parametrize(
    ("ready", "renewed", "expected"),
    [
        (True, -5, "refused"),
        (True, -9000, "refused"),
        (False, -5, "refused"),
        ("Unknown", -290, "refused"),
        ("Unknown", 3600, "refused"),
        ("Unknown", -310, "valid"),
        (False, -310, "valid"),
        ("Unknown", None, "valid"),
    ],
)
def test_only_a_dead_nodes_name_is_handed_out(ready, renewed, expected):
    leases = [] if renewed is None else [make.lease("w1", renewed)]
    assert decision(make.csr("w1"), make.node("w1", at=-9000, Ready=ready), leases=leases) == expected


def test_a_node_that_has_just_registered_and_has_no_lease_yet_is_not_dead():
    assert decision(make.csr("w1"), make.node("w1", at=-2, Ready=False)) == "refused"


@pytest.mark.parametrize(
    ("changes", "options"),
    [
        ({"user": "system:bootstrap:abcdef", "groups": ["system:bootstrappers"]}, {}),
        ({"user": "joiner"}, {"bootstrap_identities": ["joiner"]}),
        ({"user": "anyone", "groups": ["joiners"]}, {"bootstrap_identities": ["group:joiners"]}),
        ({"usages": ["key encipherment", "digital signature", "client auth"]}, {}),
        ({"at": -3600}, {}),
    ],
)
def test_true_client_csrs(changes, options):
    assert decision(make.csr("w1", **changes), **options) == "valid"


def test_a_csr_from_before_signers_is_told_by_its_usages():
    old = {**make.csr("w1", "serving", signer=""), "apiVersion": "certificates.k8s.io/v1beta1"}
    assert decision(old, claiming()) == "valid"
    old["spec"]["signerName"] = "kubernetes.io/legacy-unknown"
    assert decision(old, claiming()) == "refused"


def test_addresses_match_in_any_spelling():
    csr = make.csr("w1", "serving", dns=("W1.Example.test.", "w1"), ips=("2001:db8::1", make.address_of("w1")))
    assert decision(csr, claiming("w1.example.test", "2001:0DB8:0:0:0:0:0:1")) == "valid"


@pytest.mark.parametrize(("pinned", "expected"), [([], "refused"), ([UNPINNED.upper()], "valid")])
def test_pinned_addresses_bind_a_serving_csr(pinned, expected):
    nodes = [{"name": "w1", "addresses": [make.address_of("w1"), *pinned]}]
    csr = make.csr("w1", "serving", dns=("w1", UNPINNED))
    assert decision(csr, claiming(UNPINNED), nodes=nodes) == expected


def test_the_api_servers_name_and_service_are_refused_even_to_a_master():
    service = api_service("172.30.0.1")
    master = claiming("172.30.0.1", API_NAME, labels={"node-role.kubernetes.io/master": ""})
    assert decision(make.csr("w1", "serving", ips=("172.30.0.1",)), master, services=[service]) == "refused"
    assert decision(make.csr("w1", "serving", dns=(API_NAME,)), master, services=[service]) == "refused"


@pytest.mark.parametrize(
    ("address", "to_a_worker", "to_a_master"),
    [
        *(
            (service + suffix, "refused", "refused")
            for service in ("kubernetes", "openshift")
            for suffix in ("", ".default", ".default.svc", ".default.svc.cluster.local", ".default.svc.other.test")
        ),
        *((address, "refused", "refused") for address in ("localhost", "127.0.0.1", "::1", "172.30.0.1", "fd02::1")),
        ("192.0.2.10", "refused", "valid"),
        ("w1.example.test", "valid", "valid"),
    ],
)
def test_what_belongs_to_the_api_server(address, to_a_worker, to_a_master):
    metadata = make.meta("default/kubernetes")
    known = {
        "services": [{"metadata": metadata, "spec": {"clusterIP": "172.30.0.1", "clusterIPs": ["FD02:0::1"]}}],
        "endpoints": [{"metadata": metadata, "subsets": [{"addresses": [{"ip": "192.0.2.10"}]}]}],
    }
    master = claiming(address, labels={"node-role.kubernetes.io/control-plane": ""})
    found = [decision(asking_for(address), node, **known) for node in (claiming(address), master)]
    assert found == [to_a_worker, to_a_master]


@pytest.mark.parametrize(
    ("address", "other", "expected"),
    [
        ("w1.b.test", "w1.b.test", "refused"),
        ("w1.b.test", "w3", "valid"),
        ("192.0.2.7", {"name": "w2", "addresses": ["192.0.2.7"]}, "refused"),
        ("192.0.2.7", {"name": "w2", "addresses": ["192.0.2.8"]}, "valid"),
    ],
)
def test_a_san_may_not_name_another_node_of_the_run_that_has_yet_to_join(address, other, expected):
    assert decision(asking_for(address), claiming(address), nodes=["w1", other]) == expected


@pytest.mark.parametrize(
    ("address", "words"),
    [
        *((name, "newest valid") for name in ("w1.c.project.internal", "w1.cluster.local", "w1.dc.svc.example.test")),
        *((name, "newest valid") for name in ("ip-192-0-2-5.ec2.internal", "ec2-192-0-2-5.compute-1.amazonaws.com")),
        *((name, "no form of") for name in ("ip-192-0-2-6.ec2.internal", "image-registry.openshift-image-registry")),
        *((name, "no form of") for name in ("image-registry", "console.routes.example.test", "w10")),
        *((f"w1.shop.{end}", "Service or a pod") for end in ("svc", "svc.cluster.local", "pod.cluster.local")),
        *((name, "ingress") for name in ("w1.apps.lab.test", "apps.lab.test", "w1.apps.real.test", "192.0.2.4")),
        *((name, "the API server") for name in ("api-int.real.test", "192.0.2.3")),
        *((ip, "range for Services") for ip in ("172.30.255.9", "fd02::9")),
        ("10.131.0.9", "range for pods"),
        ("172.31.0.9", "newest valid"),
        *((ip, "no one host") for ip in ("127.0.0.2", "169.254.0.7", "fe80::1", "0.0.0.0", "224.0.0.1")),
    ],
)
def test_a_certificate_bears_nothing_but_the_nodes_own_though_its_node_lists_it(address, words):
    network = ClusterNetwork(
        ["172.30.0.0/16", "fd02::/112"], ["10.128.0.0/14"], ["api-int.real.test", "192.0.2.3"], ["192.0.2.4"]
    )
    (ruling,) = rule([asking_for(address)], [claiming(address, "192.0.2.5")], network=network._asdict()).values()
    assert words in ruling.reason


def test_only_openshift_has_an_ingress_domain():
    assert decision(asking_for("w1.apps.lab.test"), claiming("w1.apps.lab.test"), openshift=False) == "valid"


@pytest.mark.parametrize(
    ("address", "expected"),
    [("git.test", "valid"), ("10.96.0.9", "valid"), (REGISTRY, "refused"), (OAUTH, "refused"), (API_NAME, "refused")],
)
def test_a_pin_settles_a_doubt_and_overrules_nothing_that_is_known(address, expected):
    known = {"services": [api_service("10.96.0.1")], "nodes": [{"name": "w1", "addresses": [address]}]}
    assert decision(asking_for(address), claiming(address), **known) == expected


@pytest.mark.parametrize(
    ("api", "other_node", "address", "expected"),
    [
        ("10.96.0.1", "192.0.2.2", "10.96.0.10", "refused"),
        ("10.96.0.1", "192.0.2.2", "10.111.255.7", "refused"),
        ("10.96.0.1", "192.0.2.2", "10.112.0.7", "valid"),
        ("10.43.0.1", "192.0.2.2", "10.42.0.7", "valid"),
        ("172.30.0.1", "172.31.0.2", "172.31.9.7", "valid"),
        ("172.30.0.1", "172.31.0.2", "172.30.9.7", "refused"),
        ("fd02::1", "192.0.2.2", "fd02::a", "refused"),
    ],
)
def test_where_the_range_of_services_is_not_told_it_follows_from_the_api_servers(api, other_node, address, expected):
    nodes = (claiming(address), make.node("w0", addresses=[other_node]))
    assert decision(asking_for(address), *nodes, services=[api_service(api)]) == expected


@pytest.mark.parametrize(
    ("node", "client_csr", "expected"),
    [
        ({"at": -60}, None, "valid"),
        ({"at": -59}, None, "refused"),
        ({"at": -9000}, {"at": -59, "state": "issued"}, "refused"),
        ({"at": -9000}, {"at": -60, "state": "issued"}, "valid"),
        ({"at": -9000}, {"at": -59}, "valid"),
        ({"at": -9000}, {"at": -59, "state": "issued", "user": "system:node:w1"}, "valid"),
        ({"at": -9000, "Ready": "Unknown"}, None, "refused"),
    ],
)
def test_a_serving_csr_is_the_present_machines_only_from_its_join_on(node, client_csr, expected):
    csrs = [make.csr("w1", "serving", "a", at=-60), *([make.csr("w1", **client_csr)] if client_csr else [])]
    assert rule(csrs, [claiming(**node)])["a"].decision == expected


def test_a_client_csr_from_before_the_dead_node_is_no_new_machines():
    assert decision(make.csr("w1", at=-2000), make.node("w1", at=-1000, Ready="Unknown")) == "refused"


@pytest.mark.parametrize("keeps_its_node", [False, True])
@pytest.mark.parametrize("state", ["", "issued"])
def test_the_former_machines_serving_csr_is_not_approved_and_does_not_speak_for_the_host(keeps_its_node, state):
    world = World()
    world.fail("probe", 403, 0)
    world.put(CSRS, make.csr("w1", "serving", "former", at=-600, state=state))
    if keeps_its_node:
        world.put("nodes", make.node("w1", at=-9000, Ready="Unknown"))
    host = Host(world, csr_at=100, ready_after=1, pods_after=1)
    file_now, host.file_serving_csr = host.file_serving_csr, lambda: world.at(110, file_now)
    result = world.run(nodes="w1", fail_fast=True, stable_for=0)
    assert (result["passed"], world.approved) == (True, ["csr-client-w1", "csr-serving-w1"])


def test_the_clusters_own_addresses_are_read_before_a_serving_csr_is_approved():
    world = World()
    platform = {"type": "BareMetal", "baremetal": {"ingressIP": "192.0.2.4", "apiServerInternalIPs": ["192.0.2.3"]}}
    world.config = {
        "networks": {"spec": {"serviceNetwork": ["172.30.0.0/16"], "clusterNetwork": [{"cidr": "10.128.0.0/14"}]}},
        "infrastructures": {"status": {"apiServerURL": "https://api.real.test:6443", "platformStatus": platform}},
    }
    world.fail("config", 503, 0, 5)
    stolen = ["172.30.0.10", "10.128.0.9", "192.0.2.3", "192.0.2.4", "w1.apps.real.test"]
    world.put("nodes", claiming(*stolen))
    world.put(CSRS, *({**asking_for(address), "metadata": make.meta(address)} for address in stolen))
    world.put(CSRS, make.csr("w1", "serving"))
    world.run("csr_approve", nodes="w1", timeout=10)
    assert world.approved == ["csr-serving-w1"]


def test_a_live_nodes_name_is_its_own_though_it_does_not_list_it():
    assert decision(asking_for("w0"), claiming("w0"), make.node("w0", addresses=["192.0.2.9"])) == "refused"


def test_a_node_that_joins_later_owns_its_address_from_then_on():
    facts = Store()
    facts.put(CSRS, asking_for("192.0.2.9"))
    found = []
    for node in (claiming("192.0.2.9"), make.node("w0", addresses=["192.0.2.9"])):
        facts.put("nodes", node)
        found += [each.decision for each in policy.rule_on(facts, plan(nodes="w1"), "w1")]
    assert found == ["valid", "refused"]


def test_a_serving_csr_needs_its_node():
    assert "there is no Node" in rule([make.csr("w1", "serving", "a")])["a"].reason


@pytest.mark.parametrize(
    ("node", "address", "valid"),
    [
        ("w1", "192.0.2.255", True),
        ("w1", "192.0.3.0", False),
        ("w1", "2001:db8::7", True),
        ("w1", "2001:db9::7", False),
        ("w1", "w1.example.test", True),
        ("w1.a.test", "w1.a.test", True),
        ("w1.a.test", "w1", True),
        ("w1.a.test", "w1.b.test", False),
    ],
)
def test_what_new_nodes_networks_allow(node, address, valid):
    facts = Store()
    facts.put("nodes", make.node(node, addresses=[address]))
    facts.put(CSRS, asking_for(address, node))
    for networks, expected in ((["192.0.2.0/24", "2001:db8::/32"], valid), ([], True)):
        wanted = plan(new_nodes={"pattern": "w*", "count": 1, "networks": networks})
        assert (policy.rule_on(facts, wanted, node)[0].decision == "valid") == expected


@pytest.mark.parametrize(
    ("changes", "expected", "words"),
    [
        ({"state": "Approved"}, "already-approved", "approved with the reason (none)"),
        ({"state": "Failed"}, "denied", "Failed"),
        ({"user": "system:node:w1"}, "ignored", "a renewal"),
        ({"user": "system:node:w1", "signer": "kubernetes.io/kube-apiserver-client"}, "refused", "signer is kube"),
        ({"user": "joiner", "groups": ["system:bootstrappers"]}, "refused", "no bootstrap identity"),
        ({"at": -3601}, "refused", "more than 1h ago"),
    ],
)
def test_other_rulings(changes, expected, words):
    ruling = rule([make.csr("w1", name="a", **changes)])["a"]
    assert ruling.decision == expected
    assert words in ruling.reason


def test_the_ruling_on_an_approved_csr_names_its_approver():
    csr = make.csr("w1", name="a", state="Approved")
    csr["status"]["conditions"][0]["reason"] = "NodeCSRApprove"
    assert rule([csr])["a"].reason == "approved with the reason NodeCSRApprove"


def test_a_dead_nodes_address_may_be_taken_over():
    dead = make.node("old", at=-9000, Ready="Unknown", addresses=[make.address_of("w1")])
    assert decision(make.csr("w1", "serving"), claiming(), dead) == "valid"


@pytest.mark.parametrize("has_stopped", [True, False])
def test_fail_fast_waits_for_the_address_of_a_node_that_has_stopped_and_not_for_a_live_ones(has_stopped):
    world = World()
    world.put(
        "nodes", make.node("old", -9000, Ready="Unknown" if has_stopped else True, addresses=[make.address_of("w1")])
    )
    world.put("leases", make.lease("old", -200))
    Host(world)
    result = world.run(nodes="w1", fail_fast=True)
    assert (result["passed"], result["elapsed"] > 100) == (has_stopped, has_stopped)


def test_a_node_that_is_another_machine_than_the_host_gets_no_serving_certificate():
    node = claiming()
    node["status"]["nodeInfo"]["machineID"] = "a" * 32
    hosts = [[{"name": "w1", "machine_id": letter * 32}] for letter in "ab"]
    assert [decision(make.csr("w1", "serving"), node, nodes=host) for host in hosts] == ["valid", "refused"]


@pytest.mark.parametrize(
    ("filed", "valid"),
    [
        ([(-900, ""), (-60, ""), (-1800, "")], {1}),
        ([(-60, ""), (-60, ""), (-61, "")], {0, 1}),
        ([(-900, ""), (-60, "issued")], set()),
        ([(-900, "issued"), (-60, "")], {1}),
        ([(-900, ""), (-60, "Denied")], {0}),
    ],
)
def test_the_newest_counts(filed, valid):
    csrs = [make.csr("w1", name=str(number), at=at, state=state) for number, (at, state) in enumerate(filed)]
    assert {int(name) for name, each in rule(csrs).items() if each.decision == "valid"} == valid


def test_among_150_pending_csrs_only_our_newest_is_approved():
    world = World()
    world.put(CSRS, *(make.csr(f"w1{number}") for number in range(143)))
    world.put(CSRS, *(make.csr("w1", name=f"old-{age}", at=-900 * age + 100) for age in range(1, 5)))
    world.put(CSRS, make.csr("w1", name="renewal", user="system:node:w1", at=5))
    world.put(CSRS, make.csr("w1", name="ovn", user="system:node:w1", common_name="system:ovn-node:w1"))
    Host(world)
    result = world.run(nodes="w1")
    assert world.approved == ["csr-client-w1", "csr-serving-w1"]
    assert "ovn" not in [entry["name"] for entry in result["csrs"]]


def test_a_serving_csr_is_judged_again_when_the_node_changes():
    world = World()
    world.put(CSRS, make.csr("w1", "serving", dns=(UNPINNED,), ips=()))
    world.at(10, Host(world, member=True).set_node, addresses=["w1", UNPINNED])
    assert world.run(nodes="w1")["nodes"]["w1"]["milestones"]["serving_csr_approved"] == pytest.approx(10, abs=0.1)


@pytest.mark.parametrize(
    ("module", "options", "approved"),
    [("node_wait", {}, []), ("node_gate", {"approve": ["serving"]}, []), ("csr_approve", {}, ["client", "serving"])],
)
def test_who_approves_what(module, options, approved):
    world = World()
    Host(world, ready_after=None)
    result = world.run(module, nodes="w1", timeout=60, **options)
    assert world.approved == [f"csr-{kind}-w1" for kind in approved]
    assert result["passed"] == bool(approved)
